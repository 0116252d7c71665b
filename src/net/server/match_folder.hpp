#pragma once

#include "net/server/saved_match.hpp"
#include "net/transport/keys.hpp"
#include "net/transport/locked_file.hpp"

namespace fixstep::detail::net {

/// Names and creates a server's files. Other servers may use the same folder at the same time. Secrets go into the
/// subfolder `.private`. Each call that writes makes the folder if it is missing, and throws Error if it fails.
class MatchFolder {
 public:
  explicit MatchFolder(std::filesystem::path path, bool compress = false)
      : path_(std::move(path)), compress_(compress) {}

  /// `match-N.replay` or `match-N.replay.zst`, with the next free N. No number is tried twice, so all the calls
  /// together cost one try for each file in the folder.
  LockedFile create_replay() { return create_numbered(compress_); }
  /// Takes the name that a replay had before it was deleted, or the next free one if that is taken.
  LockedFile recreate_replay(const std::filesystem::path& replay);
  /// `STEM.EXTENSION`, or `STEM-2.EXTENSION` and so on if that is taken.
  LockedFile create_dump(const std::string& stem, const std::string& extension);

  /// Where the server's key is kept, unless it has a file of its own.
  std::filesystem::path key_file();
  /// From now on the key is saved again whenever the folder has to be made again.
  void remember_key(const KeyPair& key) { key_ = key; }

  /// Replaces, in one step, what is saved beside a replay.
  void save(const std::filesystem::path& replay, const SavedMatch& match);
  [[nodiscard]] SavedMatch load(const std::filesystem::path& replay) const;
  [[nodiscard]] bool has_saved(const std::filesystem::path& replay) const;
  void forget(const std::filesystem::path& replay) const;
  /// The replays that have something saved beside them, oldest first.
  [[nodiscard]] std::vector<std::filesystem::path> saved_replays() const;

 private:
  LockedFile create_numbered(bool compressed);
  void make_folder();
  [[nodiscard]] std::filesystem::path secrets() const { return path_ / ".private"; }
  [[nodiscard]] std::filesystem::path seats_file(const std::filesystem::path& replay) const;

  std::filesystem::path path_;
  bool compress_;
  std::optional<KeyPair> key_;
  uint64_t last_number_ = 0;
};

/// "match-N", of either kind of replay.
std::string stem_of(const std::filesystem::path& replay);

}  // namespace fixstep::detail::net
