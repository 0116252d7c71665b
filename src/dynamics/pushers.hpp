#pragma once

#include <vector>

#include "dynamics/tick.hpp"

namespace fixstep::detail {

/// A body in the push stage. It is kept at the number of the body's first proxy, so neighbors are near in memory.
struct Pusher {
  Vec center;
  Vec overlaps;  ///< The sum over this substep's pairs of overlap times twice the body's share, along the way out.
  Vec step;      ///< How far it goes in a substep.
  const Part* part = nullptr;
  int32_t room = 0;     ///< How far it may stray from its flight and surely stay in its box, in steps of 2^-16.
  bool active = false;  ///< False for a body's other proxies, and for a resting body.
  bool pushed = false;
  bool guarded = false;  ///< Near a static shape, so its move waits for the guard.
  bool simple = false;   ///< One disc.
};

/// The speed that pushes with restitution give a body. Kept only once a pair has any.
struct Rebound {
  Vec overlaps;  ///< As Pusher::overlaps, times restitution.
  Vec velocity;
};

/// Stops a pusher's move short of the static shapes, so that no speed or crush takes it through one.
class PushGuard {
 public:
  struct Move {
    uint32_t pusher = 0;
    Vec rest;
    int64_t time = never;
    Vec normals;  ///< The sum of those that block it first.
  };

  std::vector<Move>& moves() { return moves_; }

  /// Makes each move as far as it is free. Those that were blocked stay, with what is left of them along the obstacle.
  /// In each of `walls`, `a` is the moving proxy and `b` a static one.
  void advance(Tick& tick, std::vector<Pusher>& pushers, std::span<const ProxyPair> walls);
  /// Moves are guarded at the angle that the tick began with. This then cuts short a turn that would swing one part of
  /// a compound through a wall, from behind which it would drag the rest.
  void limit_turns(Tick& tick, std::span<const ProxyPair> walls);

 private:
  void test(const Tick& tick, const Pusher& pusher, ProxyPair wall, Move& move);

  std::vector<Move> moves_;
  std::vector<std::pair<uint32_t, int64_t>> turns_;
  Hull core_ = make_circle({}, 0);
  Hull orbiting_core_ = make_circle({}, 0);
};

}  // namespace fixstep::detail
