#pragma once

#include "fixstep/lockstep_replay.hpp"
#include "net/server/match_folder.hpp"

namespace fixstep::detail::net {

/// The replay of a match that a killed server left, with the world and the game brought to its last tick.
struct UnfinishedReplay {
  LockedFile file;
  ResumePoint point;
};

/// The recording of one match. If its file is deleted meanwhile, it can write the file again from the open handle.
/// The world and the folder must outlive it.
class MatchReplay {
 public:
  /// Starts a new file, or goes on in an unfinished one, which stays as it is until there is more to write.
  /// Throws Error if the file cannot be started.
  MatchReplay(World& world, MatchFolder& folder, const RecorderOptions& options,
              std::optional<UnfinishedReplay> unfinished);
  MatchReplay(const MatchReplay&) = delete;
  MatchReplay& operator=(const MatchReplay&) = delete;
  ~MatchReplay() = default;

  /// Writes the last line. Call it once. `close` throws if this or an earlier write failed.
  void end();
  /// Copies the recording to a new file in the folder, and goes on there. After an Error it goes on in the old file.
  void restore();
  /// Throws Error unless the file holds the whole match.
  void close();

  [[nodiscard]] Recorder& recorder() { return *recorder_; }
  [[nodiscard]] const LockedFile& file() const { return file_; }

 private:
  void write(std::string_view line);

  MatchFolder& folder_;
  LockedFile file_;
  std::optional<uint64_t> whole_bytes_;  ///< Until the first write: where the old file's last whole tick ends.
  std::optional<Error> error_;           ///< The first. The recorder's own would not name the file first.
  std::optional<Recorder> recorder_;
};

}  // namespace fixstep::detail::net
