#pragma once

#include "fixstep/replay.hpp"
#include "io/binary/surface_names.hpp"

namespace fixstep::detail {

/// Adds a match's members to the lines of a replay. It leaves out what a reader can take from the tick before, so an
/// idle tick adds nothing. `commands` are those given since the line's snapshot, as JSON without brackets.
class MatchWriter {
 public:
  /// Takes the last game hash that the replay holds.
  MatchWriter(uint64_t game_hash, SurfaceNames& surfaces) : game_hash_(game_hash), surfaces_(surfaces) {}

  void append_start(std::string& line, const RecordedMatch& match, std::span<const uint8_t> game_bytes,
                    const std::string& commands);
  /// `commands` is null unless the line is a keyframe, which leaves nothing out.
  void append_tick(std::string& line, std::span<const RecordedCommand> directives, const TickInputs& inputs,
                   std::span<const uint8_t> game_bytes, const std::string* commands);

  [[nodiscard]] uint64_t game_hash() const { return game_hash_; }

 private:
  [[nodiscard]] bool repeats(const TickInputs& inputs) const;
  void remember(const TickInputs& inputs);
  void append_game(std::string& line, std::span<const uint8_t> game_bytes, const std::string* commands);

  uint64_t game_hash_;
  SurfaceNames& surfaces_;
  TickInputs repeated_;  ///< What a tick without a frame has. It has no players until a frame is written.
};

}  // namespace fixstep::detail
