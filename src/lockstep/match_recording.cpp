#include "lockstep/match_recording.hpp"

#include "io/replay/replay_format.hpp"

namespace fixstep::detail::lockstep {

MatchRecording::MatchRecording(Recorder& recorder, const World& world, uint64_t game_version, const Bytes& game_bytes)
    : recorder_(&recorder) {
  ReplayAccess::begin_match(recorder, world, game_version, game_bytes);
}

void MatchRecording::begin_tick() { ReplayAccess::begin_frame(*recorder_); }

void MatchRecording::add(const Frame& frame, const Bytes& game_bytes) {
  std::vector<RecordedCommand> directives;
  directives.reserve(frame.directives.size());
  for (const Directive& directive : frame.directives) directives.push_back({directive.command, directive.due});
  ReplayAccess::add_frame(*recorder_, directives, frame.inputs, game_bytes);
}

}  // namespace fixstep::detail::lockstep
