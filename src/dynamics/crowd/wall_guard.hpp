#pragma once

#include "base/containers/slot_numbers.hpp"
#include "dynamics/crowd/crowd_bodies.hpp"

namespace fixstep::detail {

/// Stops a pushed body's move short of the static shapes, so that no speed or crush takes it through one.
/// In each of its walls, `a` is the moving proxy and `b` a static one.
class WallGuard {
 public:
  struct Move {
    uint32_t body = 0;
    Vec rest;              ///< What is left to move.
    int64_t time = never;  ///< The fraction of `rest` that is free, where `whole_tick` is all of it.
    Vec normals;           ///< The sum of those that block it first.
  };

  void clear() { walls_.clear(); }
  /// If the body can reach the wall, takes away its leeway, so that all of its moves are tested here.
  void add_wall(const CrowdData& data, CrowdBodies& crowd, ProxyPair wall);
  std::vector<Move>& moves() { return moves_; }

  /// Makes each move as far as it is free. Those that were blocked stay, with what is left of them along the obstacle.
  void advance(const CrowdData& data, CrowdBodies& crowd);
  /// Moves are guarded at the angle that the tick began with. This then cuts short a rotation that would swing one
  /// child of a compound through a wall. Once behind the wall, that child would drag the rest through.
  void limit_rotations(const CrowdData& data);

 private:
  Manifold core_against(const CrowdData& data, ProxyPair wall, Vec centroid);
  void test(const CrowdData& data, Vec center, ProxyPair wall, Move& move);

  std::vector<ProxyPair> walls_;
  std::vector<Move> moves_;
  SlotNumbers move_numbers_;
  std::vector<std::pair<uint32_t, int64_t>> rotations_;
  Hull core_ = make_circle({}, 0);
  Hull orbiting_core_ = make_circle({}, 0);
};

}  // namespace fixstep::detail
