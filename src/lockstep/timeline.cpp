#include "lockstep/timeline.hpp"

#include <algorithm>

#include "io/diff/difference_owner.hpp"
#include "io/snapshot/snapshot_state.hpp"
#include "world/state.hpp"

namespace fixstep {
namespace detail::lockstep {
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

World world_of(const Checkpoint& checkpoint) {
  World world;
  checkpoint.restore(world);
  return world;
}

}  // namespace

uint64_t Timeline::restart() {
  const uint64_t hash = save_and_hash();
  ring_.clear();
  keep();
  return hash;
}

uint64_t Timeline::play(const Frame& frame) {
  uint64_t hash = 0;
  all_or_nothing([&] {
    apply(frame);
    hash = step(frame.inputs);
    keep();
  });
  return hash;
}

void Timeline::apply(const Frame& frame) {
  for (const Directive& directive : frame.directives) apply_if_valid(*world_, directive.command, directive.due);
  for (const PlayerInput& input : frame.inputs.players) {
    for (const Command& command : input.commands) apply_if_valid(*world_, command);
  }
}

uint64_t Timeline::step(const TickInputs& inputs) {
  game_->before_step(*world_, inputs);
  world_->step();
  game_->after_step(*world_);
  return save_and_hash();
}

void Timeline::roll_back(uint64_t tick) {
  const std::span<const uint8_t> bytes = ring_.restore(tick, *world_).game_bytes();
  game_bytes_.assign(bytes.begin(), bytes.end());
  game_needs_load_ = true;
  finish_rollback();
}

void Timeline::finish_rollback() {
  if (game_needs_load_) game_->load(game_bytes_);
  game_needs_load_ = false;
}

void Timeline::undo_to(uint64_t tick) noexcept {
  try {
    announce_failed_tick(*world_);
    roll_back(tick);
  } catch (...) {  // NOLINT(bugprone-empty-catch)
    // The caller gets the first exception. `finish_rollback` calls `load` again before anything more is played.
  }
}

uint64_t Timeline::save_and_hash() {
  game_bytes_.clear();
  game_->save(game_bytes_);
  return world_->hash() + hash_bytes(game_bytes_);
}

Bytes snapshot_of(const Checkpoint& checkpoint) { return save_snapshot(world_of(checkpoint)); }

Desync diagnose(const Checkpoint* expected, Dump actual) {
  Desync desync{.tick = actual.tick, .actual_snapshot = std::move(actual.snapshot)};
  if (expected == nullptr) return desync;
  const World world = world_of(*expected);
  desync.expected_snapshot = save_snapshot(world);
  if (desync.actual_snapshot.empty()) return desync;

  const std::span<const uint8_t> bytes = expected->game_bytes();
  const auto [left, right] =
      std::mismatch(bytes.begin(), bytes.end(), actual.game_bytes.begin(), actual.game_bytes.end());
  if (left != bytes.end() || right != actual.game_bytes.end())
    desync.game_byte = static_cast<size_t>(left - bytes.begin());
  try {
    World dumped;
    load_snapshot_within(desync.actual_snapshot, 2 * vertices_in(state_of(world)) + 4096, dumped);
    desync.difference = first_difference(world, dumped);
  } catch (const Error& error) {
    // The dump does not load, so report the field that failed validation.
    desync.difference = Difference{
        .field = error.field().empty() ? "snapshot" : error.field(), .value_a = "\"valid\"", .value_b = "\"invalid\""};
  }
  return desync;
}

}  // namespace detail::lockstep

std::string to_string(const Desync& desync) {
  std::string text = "tick " + std::to_string(desync.tick) + ": ";
  if (const auto& found = desync.difference) {
    if (!found->name.empty()) {
      text += std::string{detail::owner_kind(*found)} + " \"" + found->name + "\": ";
    } else if (found->key != 0) {
      text += "the body with key " + std::to_string(found->key) + ": ";
    } else if (found->body) {
      text += "body " + std::to_string(found->body.index) + ": ";
    }
    text += found->field + " is " + found->value_b + ", not " + found->value_a + (desync.game_byte ? "; " : "");
  }
  if (desync.game_byte) text += "the game's own bytes differ at byte " + std::to_string(*desync.game_byte);
  if (desync.difference || desync.game_byte) return text;
  const bool compared = !desync.expected_snapshot.empty() && !desync.actual_snapshot.empty();
  return text + (compared ? "the hashes differ, but the saved states do not" : "the hashes differ");
}

}  // namespace fixstep
