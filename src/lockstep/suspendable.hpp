#pragma once

#include "fixstep/lockstep_sync_test.hpp"
#include "lockstep/game_link.hpp"

namespace fixstep::detail::lockstep {

/// The public classes' calls that need the game, as tasks. An object made here has no LockstepGame, so use these in
/// place of its methods of the same names. A task's arguments must outlive it.
struct Suspendable {
  static LockstepSession session(World& world, std::unique_ptr<GameLink> game, LockstepSessionOptions options);
  static Task<> receive(LockstepSession& session, std::span<const uint8_t> bytes);
  static Task<bool> advance(LockstepSession& session, const PlayerInput& input);

  /// `game_bytes` are the game's present state.
  static LockstepHost host(World& world, std::unique_ptr<GameLink> game, LockstepOptions options,
                           std::vector<uint8_t> game_bytes);
  static Task<> update(LockstepHost& host, ElapsedTime elapsed);

  static SyncTest sync_test(World& world, std::unique_ptr<GameLink> game, uint32_t depth,
                            std::vector<uint8_t> game_bytes);
  static Task<std::optional<Desync>> step(SyncTest& test, std::span<const PlayerInput> players);
};

}  // namespace fixstep::detail::lockstep
