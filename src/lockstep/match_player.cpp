#include "fixstep/lockstep_replay.hpp"
#include "lockstep/match_playback.hpp"

namespace fixstep {

using detail::lockstep::GameLink;
using detail::lockstep::MatchPlayback;

class MatchPlayer::Impl {
 public:
  Impl(World& world, LockstepGame& game, ReplayReader reader) : link(game), playback(world, link, std::move(reader)) {}

  GameLink link;
  MatchPlayback playback;
};

MatchPlayer::MatchPlayer(World& world, LockstepGame& game, ReplayReader reader)
    : impl_(std::make_unique<Impl>(world, game, std::move(reader))) {
  seek(this->reader().start().tick);
}
MatchPlayer::MatchPlayer(MatchPlayer&& other) noexcept = default;
MatchPlayer& MatchPlayer::operator=(MatchPlayer&& other) noexcept = default;
MatchPlayer::~MatchPlayer() = default;

bool MatchPlayer::step() { return impl_->playback.step().get(); }
bool MatchPlayer::seek(uint64_t tick) { return impl_->playback.seek(tick).get(); }
World& MatchPlayer::world() const { return impl_->playback.world(); }
const ReplayReader& MatchPlayer::reader() const { return impl_->playback.reader(); }
bool MatchPlayer::in_sync() const { return impl_->playback.in_sync(); }
std::optional<uint64_t> MatchPlayer::first_bad_tick() const { return impl_->playback.first_bad_tick(); }
const TickInputs& MatchPlayer::inputs() const { return impl_->playback.inputs(); }

ResumePoint resume_match(World& world, LockstepGame& game, ReplayReader reader, uint64_t game_version) {
  GameLink link{game};
  MatchPlayback playback{world, link, std::move(reader)};
  return playback.resume(game_version).get();
}

std::optional<Recorder> resume_recording(World& world, LockstepGame& game, const std::filesystem::path& file,
                                         uint64_t game_version) {
  const ResumePoint point = resume_match(world, game, ReplayReader{file}, game_version);
  if (point.complete) return {};
  return Recorder{world, point, file};
}

}  // namespace fixstep
