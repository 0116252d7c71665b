#pragma once

#include <vector>

#include "broadphase/non_moving_index.hpp"
#include "dynamics/step/motions.hpp"

namespace fixstep::detail {

/// A body with any of these gives pairs to the solver that are not yet touching.
inline constexpr uint8_t solver_flags = body_flag::loaded | body_flag::jammed | body_flag::piled;

/// Proves that no ball comes near anything in this tick, as in most ticks of a shot. The stages between integrating
/// velocities and positions would then change nothing, and are skipped.
///
/// Each ball has a box that holds it for some ticks, and a list of what that box overlaps (a Verlet list).
/// They are a cache: whether the proof succeeds affects no result.
class ClearTable {
 public:
  ClearTable(const Motions& motions, const NonMovingIndex& non_moving) : motions_(motions), non_moving_(non_moving) {}

  /// For a world in which no force acts, no pair touches or overlaps a sensor, and every awake body has its motion.
  bool holds() { return ticks_clear(1, {}) != 0; }
  /// For how many ticks from this one it holds, up to `most`. In each later tick, a ball must move by no more than
  /// some part of this tick's displacement, and its `wander` in any direction. That is by slot.
  int64_t ticks_clear(int64_t most, std::span<const int64_t> wander);
  void forget() { slots_.clear(); }

 private:
  /// Searching all the balls' boxes is quicker than the broadphase only for so few.
  static constexpr size_t most_balls = 64;

  struct Obstacle {
    Proxy proxy;
    Aabb box;
  };
  struct Neighborhood {
    Aabb box;
    std::vector<uint32_t> balls;  ///< Of two balls whose boxes overlap, the one with the newer box lists the other.
    std::vector<Obstacle> obstacles;
  };

  [[nodiscard]] const ConvexChild& child_of(uint32_t ball) const {
    return *motions_.bodies().hot_data()[slots_[ball]].children;
  }
  bool start_afresh();
  bool refit(uint32_t ball, const Aabb& path, int64_t wander);
  [[nodiscard]] int64_t ticks_in_box(uint32_t ball, const Aabb& path, int64_t wander, int64_t most) const;
  [[nodiscard]] int64_t ticks_apart(const Proxy& ball, const Proxy& other, int64_t wander, int64_t most) const;

  const Motions& motions_;
  const NonMovingIndex& non_moving_;
  uint64_t edits_ = 0;           ///< Of the index. Any change to a body is one.
  std::vector<uint32_t> slots_;  ///< The awake bodies that the lists are for.
  std::vector<Neighborhood> neighborhoods_;
};

}  // namespace fixstep::detail
