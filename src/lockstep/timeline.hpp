#pragma once

#include "fixstep/checkpoint.hpp"
#include "lockstep/protocol.hpp"

namespace fixstep::detail::lockstep {

/// A world and a game that step together, with a checkpoint of each of their last ticks.
class Timeline {
 public:
  Timeline(World& world, LockstepGame& game, uint32_t kept_ticks) : world_(&world), game_(&game), ring_(kept_ticks) {}

  /// Drops every checkpoint, and takes one of the present state. Returns its hash.
  uint64_t restart();
  /// Applies a frame, steps and takes a checkpoint, all or nothing. Returns the hash.
  uint64_t play(const Frame& frame);
  /// Carries out a frame's commands. One that is not valid is skipped, as it is on every other machine.
  void apply(const Frame& frame);
  /// Runs the game and the world for one tick. Returns the hash of both.
  uint64_t step(const TickInputs& inputs);
  /// Takes a checkpoint of the state that `step` left.
  void keep() { ring_.save(*world_, game_bytes_); }
  void roll_back(uint64_t tick);
  /// Completes a rollback in which the game's `load` threw. Otherwise it does nothing.
  void finish_rollback();

  /// Calls `play`. If that throws, the world and the game go back to the checkpoint of the present tick first.
  template <class Play>
  void all_or_nothing(Play play) {
    finish_rollback();
    const uint64_t tick = world_->tick();
    try {
      play();
    } catch (...) {
      undo_to(tick);
      throw;
    }
  }

  [[nodiscard]] const Checkpoint* find(uint64_t tick) const { return ring_.find(tick); }
  [[nodiscard]] const Bytes& game_bytes() const { return game_bytes_; }

 private:
  uint64_t save_and_hash();
  void undo_to(uint64_t tick) noexcept;

  World* world_;
  LockstepGame* game_;
  CheckpointRing ring_;
  Bytes game_bytes_;
  bool game_needs_load_ = false;
};

Bytes snapshot_of(const Checkpoint& checkpoint);

/// Says how a dump differs from what was expected. Either may be missing, and the dump's snapshot is untrusted.
Desync diagnose(const Checkpoint* expected, Dump actual);

}  // namespace fixstep::detail::lockstep
