#pragma once

#include "fixstep/checkpoint.hpp"
#include "lockstep/protocol.hpp"

namespace fixstep::detail::lockstep {

/// A world and a game that step together, with a checkpoint of each of their last ticks.
class Timeline {
 public:
  Timeline(World& world, LockstepGame& game, uint32_t kept_ticks) : world_(&world), game_(&game), ring_(kept_ticks) {}

  /// Forgets the past and keeps the present. Returns its hash.
  uint64_t restart();
  /// Carries out a frame's commands. One that is not valid is skipped, as it is on every other machine.
  void apply(const Frame& frame);
  /// Runs the game and the world for one tick. Returns the hash of both.
  uint64_t step(const TickInputs& inputs);
  /// Keeps the state that `step` left.
  void keep() { ring_.save(*world_, game_bytes_); }
  void roll_back(uint64_t tick) { game_->load(ring_.restore(tick, *world_).game_bytes()); }

  [[nodiscard]] const Checkpoint* find(uint64_t tick) const { return ring_.find(tick); }
  [[nodiscard]] const Bytes& game_bytes() const { return game_bytes_; }

 private:
  uint64_t save_and_hash();

  World* world_;
  LockstepGame* game_;
  CheckpointRing ring_;
  Bytes game_bytes_;
};

Bytes snapshot_of(const Checkpoint& checkpoint);

/// Says how a dump differs from what was expected. Either may be missing, and the snapshot may be any bytes.
Desync diagnose(const Checkpoint* expected, Dump actual);

}  // namespace fixstep::detail::lockstep
