#include "lockstep/timeline.hpp"

namespace fixstep::detail::lockstep {
namespace {

void apply_if_valid(World& world, const Command& command, std::optional<uint64_t> due = {}) {
  try {
    if (due) {
      world.schedule(*due, command);
    } else {
      world.apply(command);
    }
  } catch (const Error&) {
    // A predicted command may name a body that a rollback took away.
  }
}

}  // namespace

uint64_t Timeline::restart(Bytes game_bytes) {
  game_bytes_ = std::move(game_bytes);
  reactions_.clear();
  ring_.clear();
  ring_.save(*world_, game_bytes_);
  return hash();
}

Task<uint64_t> Timeline::play(const Frame& frame) {
  return all_or_nothing([this, &frame] {
    apply(frame);
    return step(frame.inputs);
  });
}

void Timeline::apply(const Frame& frame) {
  for (const Directive& directive : frame.directives) apply_if_valid(*world_, directive.command, directive.due);
  for (const PlayerInput& input : frame.inputs.players) {
    for (const Command& command : input.commands) apply_if_valid(*world_, command);
  }
}

Task<uint64_t> Timeline::run_step(const TickInputs& inputs, bool takes_checkpoint) {
  co_await game_->ask({.kind = Request::BeforeStep, .world = world_, .inputs = &inputs});
  world_->step();
  co_await game_->ask({.kind = Request::AfterStep, .world = world_});
  std::vector<Command> reactions;
  co_await game_->ask({.kind = Request::ReactToStep, .world = world_, .reactions = &reactions});
  game_bytes_.clear();
  co_await game_->ask({.kind = Request::Save, .saved = &game_bytes_});
  if (takes_checkpoint) {
    take_checkpoint(std::move(reactions));
  } else {
    for (const Command& command : reactions) apply_if_valid(*world_, command);
  }
  co_return hash();
}

void Timeline::take_checkpoint(std::vector<Command> reactions) {
  const uint64_t tick = world_->tick();
  ring_.save(*world_, game_bytes_);
  std::erase_if(reactions_,
                [&](const auto& kept) { return kept.first >= tick || tick - kept.first >= ring_.capacity(); });
  if (!reactions.empty()) reactions_.emplace(tick, std::move(reactions));
  react(*world_, tick);
}

void Timeline::react(World& world, uint64_t tick) const {
  const auto found = reactions_.find(tick);
  if (found == reactions_.end()) return;
  for (const Command& command : found->second) apply_if_valid(world, command);
}

Task<> Timeline::roll_back(uint64_t tick) {
  const std::span<const uint8_t> bytes = ring_.restore(tick, *world_).game_bytes();
  game_bytes_.assign(bytes.begin(), bytes.end());
  game_needs_load_ = true;
  react(*world_, tick);
  return load_game();
}

Task<> Timeline::load_game() {
  co_await game_->ask({.kind = Request::Load, .bytes = game_bytes_});
  game_needs_load_ = false;
}

Task<> Timeline::undo_to(uint64_t tick) {
  try {
    announce_failed_tick(*world_);
    co_await roll_back(tick);
  } catch (...) {  // NOLINT(bugprone-empty-catch)
    // The caller gets the first exception. `finish_rollback` calls `load` again before anything more is played.
  }
}

std::optional<Dump> Timeline::dump(uint64_t tick) const {
  const Checkpoint* kept = ring_.find(tick);
  if (kept == nullptr) return {};
  World world;
  kept->restore(world);
  react(world, tick);
  return Dump{.tick = tick,
              .snapshot = save_snapshot(world),
              .game_bytes = {kept->game_bytes().begin(), kept->game_bytes().end()}};
}

}  // namespace fixstep::detail::lockstep
