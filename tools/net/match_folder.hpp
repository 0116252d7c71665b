#pragma once

#include <cstdint>
#include <string>

#include "net/exclusive_file.hpp"

namespace fixstep::net {

/// Names and creates a server's replays and desync dumps. Other servers may use the same folder at the same time.
/// Each call makes the folder if it is missing, and throws Error if the file cannot be created.
class MatchFolder {
 public:
  explicit MatchFolder(std::filesystem::path path) : path_(std::move(path)) {}

  /// `match-N.replay`, with the next free N. No number is tried twice, so all the calls together cost one try for each
  /// file in the folder.
  ExclusiveFile create_replay();
  /// Takes the name that a replay had before it was deleted, or the next free one if that is taken.
  ExclusiveFile recreate_replay(const std::filesystem::path& replay);
  /// `STEM.snap`, or `STEM-2.snap` and so on if that is taken.
  ExclusiveFile create_dump(const std::string& stem);

 private:
  void make_folder() const;

  std::filesystem::path path_;
  uint64_t last_number_ = 0;
};

}  // namespace fixstep::net
