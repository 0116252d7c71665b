#include "lockstep/match_playback.hpp"

#include "io/replay/replay_format.hpp"

namespace fixstep::detail::lockstep {

MatchPlayback::MatchPlayback(World& world, GameLink& game, ReplayReader reader)
    : world_(world), game_(game), reader_(std::move(reader)), timeline_(world, game, 2) {
  if (!reader_.match()) refuse(ErrorCode::BadFile, "holds no match: no LockstepHost recorded it");
  if (&reader_.current() != &reader_.start() || reader_.end() != nullptr)
    ReplayAccess::go_to_keyframe(reader_, reader_.start().tick);
  world_.attach(*this);
}

MatchPlayback::~MatchPlayback() {
  if (attached_) world_.detach(*this);
}

Task<bool> MatchPlayback::step() {
  if (!loaded_) co_await load_keyframe();
  const bool played = co_await play_next();
  if (played) co_await game_.tell_events(world_.tick(), world_.events(), Certainty::Confirmed);
  co_return played;
}

Task<bool> MatchPlayback::seek(uint64_t tick) {
  if (tick < reader_.start().tick) co_return false;
  const uint64_t now = loaded_ ? world_.tick() : reader_.current().tick;
  if (tick < now || ReplayAccess::keyframe_before(reader_, tick) > now) {
    loaded_ = false;
    ReplayAccess::go_to_keyframe(reader_, tick);
  }
  if (!loaded_) co_await load_keyframe();
  while (world_.tick() < tick) {
    const bool played = co_await play_next();
    if (!played) co_return false;
  }
  co_return true;
}

Task<ResumePoint> MatchPlayback::resume(uint64_t game_version) {
  const auto require_same = [&](const std::string& what, uint64_t recorded, uint64_t own) {
    if (recorded == own) return;
    refuse(ErrorCode::UnsupportedVersion,
           "was recorded by " + what + std::to_string(recorded) + ", and this is " + std::to_string(own));
  };
  require_same("simulation ", reader_.simulation(), simulation_number);
  require_same("game version ", reader_.match().value_or(RecordedMatch{}).game_version, game_version);

  ReplayAccess::go_to_keyframe(reader_, UINT64_MAX);
  co_await load_keyframe();
  for (bool more = true; more && in_sync();) more = co_await play_next();
  if (!in_sync()) {
    ReplayAccess::check_rest(reader_);
    refuse(ErrorCode::BadFile, std::string(fault_) + " does not come to the recorded hash at tick " +
                                   std::to_string(world_.tick()) +
                                   ": the game's code has changed, or the file is damaged");
  }
  ResumePoint point = ReplayAccess::resume_point(reader_);
  point.internal.reactions = reactions_;
  point.internal.world_hash = world_.hash();
  co_return point;
}

Task<> MatchPlayback::load_keyframe() {
  loaded_ = false;
  const ReplayTick& line = reader_.current();
  if (!line.game) refuse(ErrorCode::BadFile, "the keyframe of tick " + std::to_string(line.tick) + " lacks the game");
  detail::load_keyframe(line, reader_.source(), world_);
  on_step(world_);
  apply_recorded(world_, line.game->commands);
  frame_ = line.frame ? frame_of(line) : Frame{};
  const std::span<const uint8_t> recorded = line.game->bytes;
  co_await game_.ask({.kind = Request::Load, .bytes = recorded});
  Bytes saved;
  co_await game_.ask({.kind = Request::Save, .saved = &saved});
  timeline_.restart(std::move(saved));
  loaded_ = true;
  compare_hashes();
}

Task<bool> MatchPlayback::play_next() {
  // The reader is a tick ahead already if the game threw in that tick.
  if (reader_.current().tick == world_.tick() && !reader_.next()) co_return false;
  if (reader_.current().tick != world_.tick() + 1)
    throw Error(ErrorCode::InvalidState, "world", "was stepped or restored by something other than its match player");
  Frame frame = frame_of(reader_.current());
  co_await timeline_.play(frame);
  frame_ = std::move(frame);
  compare_hashes();
  co_return true;
}

Frame MatchPlayback::frame_of(const ReplayTick& line) const {
  if (!line.frame) {
    if (frame_.inputs.players.empty())
      refuse(ErrorCode::BadFile, "tick " + std::to_string(line.tick) + " lacks a frame");
    return {.inputs = repeat_of(frame_.inputs)};
  }
  Frame frame{.inputs = line.frame->inputs};
  for (const RecordedCommand& each : line.frame->directives) frame.directives.push_back({each.command, each.due});
  return frame;
}

void MatchPlayback::compare_hashes() {
  const ReplayTick& line = reader_.current();
  fault_ = nullptr;
  if (line.game_hash != hash_bytes(timeline_.game_bytes())) fault_ = "the game's own state";
  if (line.hash != stepped_hash_) fault_ = "the world";
  if (fault_ != nullptr) first_bad_tick_ = std::min(first_bad_tick_.value_or(line.tick), line.tick);
}

void MatchPlayback::refuse(ErrorCode code, const std::string& cause) const {
  throw Error(code, reader_.source(), cause);
}

void MatchPlayback::on_step(const World& world) {
  stepped_hash_ = world.hash();
  reactions_.clear();
}

void MatchPlayback::on_command(const World& /*world*/, const Command& command, std::optional<uint64_t> due) {
  reactions_.push_back({command, due});
}

}  // namespace fixstep::detail::lockstep
