#pragma once

#include "fixstep/replay.hpp"
#include "net/match_folder.hpp"

namespace fixstep::net {

/// The recording of one match. If its file is deleted meanwhile, it can write the file again from the open handle.
/// The world and the folder must outlive it.
class MatchReplay {
 public:
  /// Throws Error if the file cannot be started.
  MatchReplay(World& world, MatchFolder& folder);
  MatchReplay(const MatchReplay&) = delete;
  MatchReplay& operator=(const MatchReplay&) = delete;
  ~MatchReplay() = default;

  /// Writes the ticks up to this one. Until then a rollback may undo them.
  void confirm(uint64_t tick) { recorder_.confirm(tick); }
  /// Writes the last line. Call it once. `close` throws if this or an earlier write failed.
  void end();
  /// Copies the recording to a new file in the folder, and goes on there. After an Error it goes on in the old file.
  void restore();
  /// Throws Error unless the file holds the whole match.
  void close();

  [[nodiscard]] bool failed() const { return recorder_.failed(); }
  [[nodiscard]] const ExclusiveFile& file() const { return file_; }

 private:
  void write(std::string_view line);

  MatchFolder& folder_;
  ExclusiveFile file_;
  std::optional<Error> error_;  ///< The first. The recorder's own would not name the file first.
  Recorder recorder_;
};

}  // namespace fixstep::net
