#pragma once

#include "fixstep/replay.hpp"
#include "lockstep/protocol.hpp"

namespace fixstep::detail::lockstep {

/// Gives a recorder the host's part of a match.
class MatchRecording {
 public:
  /// The recorder must outlive it.
  MatchRecording(Recorder& recorder, const World& world, uint64_t game_version, const Bytes& game_bytes);

  void begin_tick();
  /// After a tick: its frame, and the game's state that it led to.
  void add(const Frame& frame, const Bytes& game_bytes);

 private:
  Recorder* recorder_;
};

}  // namespace fixstep::detail::lockstep
