#pragma once

#include "dynamics/crowd/crowd_bodies.hpp"

namespace fixstep::detail {

/// Stops a pusher's move short of the static shapes, so that no speed or crush takes it through one.
/// In each of its walls, `a` is the moving proxy and `b` a static one.
class PushGuard {
 public:
  struct Move {
    uint32_t pusher = 0;
    Vec rest;
    int64_t time = never;
    Vec normals;  ///< The sum of those that block it first.
  };

  void clear() { walls_.clear(); }
  /// Takes the pusher's room away, so that its moves come here, unless it cannot reach the wall within that room.
  void add_wall(const Tick& tick, Pushers& pushers, ProxyPair wall);
  std::vector<Move>& moves() { return moves_; }

  /// Makes each move as far as it is free. Those that were blocked stay, with what is left of them along the obstacle.
  void advance(Tick& tick, Pushers& pushers);
  /// Moves are guarded at the angle that the tick began with. This then cuts short a turn that would swing one part of
  /// a compound through a wall, from behind which it would drag the rest.
  void limit_turns(Tick& tick);

 private:
  Manifold core_against(const Tick& tick, ProxyPair wall, Vec centroid);
  void test(const Tick& tick, Vec center, ProxyPair wall, Move& move);

  std::vector<ProxyPair> walls_;
  std::vector<Move> moves_;
  std::vector<std::pair<uint32_t, int64_t>> turns_;
  Hull core_ = make_circle({}, 0);
  Hull orbiting_core_ = make_circle({}, 0);
};

}  // namespace fixstep::detail
