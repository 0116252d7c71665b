#pragma once

#include "fixstep/lockstep.hpp"

namespace fixstep {

/// Plays on one machine, and after every tick rolls back and plays again, to catch state that a game does not save.
/// The world and the game must outlive it.
class SyncTest {
 public:
  /// Each rollback goes `depth` ticks back, from 1 to 256.
  SyncTest(World& world, LockstepGame& game, uint32_t depth = 8);
  SyncTest(SyncTest&& other) noexcept;
  SyncTest& operator=(SyncTest&& other) noexcept;
  ~SyncTest();

  /// Plays one tick with an input for each player. Reports the first tick whose hash differs when it is played again.
  /// Either way, the world and the game's saved state are left as they were after the tick was first played.
  /// If the game throws, they are left at a whole tick: this one if it had been played once, or else the one before.
  [[nodiscard]] std::optional<Desync> step(std::span<const PlayerInput> players = {});

 private:
  friend struct detail::lockstep::Suspendable;
  class Impl;
  explicit SyncTest(std::unique_ptr<Impl> impl);
  std::unique_ptr<Impl> impl_;
};

}  // namespace fixstep
