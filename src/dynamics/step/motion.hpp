#pragma once

#include "geometry/sweep.hpp"
#include "state/bodies/bodies.hpp"

namespace fixstep::detail {

namespace motion_flag {
/// These four share their bits with body_flag, and become the body's flags as the tick ends.
inline constexpr uint16_t loaded = body_flag::loaded;
inline constexpr uint16_t jammed = body_flag::jammed;
inline constexpr uint16_t disturbed = body_flag::disturbed;
inline constexpr uint16_t speeding_up = body_flag::speeding_up;
inline constexpr uint16_t kept = loaded | jammed | disturbed | speeding_up;

inline constexpr uint16_t solved = 1 << 8;    ///< In the resting solver.
inline constexpr uint16_t steered = 1 << 9;   ///< Its path no longer follows from its velocity and its own forces.
inline constexpr uint16_t stirred = 1 << 10;  ///< Woken in mid-tick, so it has had no gravity.
inline constexpr uint16_t halted = 1 << 11;   ///< Stands still for the rest of the tick.
inline constexpr uint16_t taken = 1 << 12;    ///< Pocketed or ejected; disabled as the tick ends.
/// However calm, it stays awake: a moving body or a motor drives it, its joint has just broken, or it is in a heap.
inline constexpr uint16_t sleepless = 1 << 13;
inline constexpr uint16_t moved = 1 << 14;
inline constexpr uint16_t drowsy = 1 << 15;
}  // namespace motion_flag

/// A body's flags as the tick ends.
constexpr uint8_t landed_flags(uint32_t body_flags, uint32_t motion_flags) {
  return static_cast<uint8_t>(body_flags ^ ((body_flags ^ motion_flags) & motion_flag::kept));
}

/// A body's straight path through the rest of the tick. Meanwhile its `center` and `angle` are those at `clock`, and
/// its velocities are those that it will end the tick with. A resting body's flight is all zeros.
struct Motion {
  Vec displacement;  ///< Per whole tick.
  int64_t rotation = 0;
  int64_t local_time = 0;
  uint32_t record = none;  ///< The running stage's own number for the body. Each stage puts `none` back.
  uint16_t flags = 0;

  [[nodiscard]] bool has(uint16_t flag) const { return (flags & flag) != 0; }
  [[nodiscard]] bool moves() const { return (displacement.x | displacement.y | rotation) != 0; }
};

/// A finished stretch of a body's path, from `flight.clock` to `end`. Kept only in a world with sensors.
struct Leg {
  uint32_t slot = 0;
  Pose start;
  Motion motion;
  int64_t end = 0;
};

/// A part's motion from `time` on.
inline Sweep sweep_of(const ConvexChild& child, const Pose& pose, const Motion& motion, int64_t time) {
  Sweep sweep{&child.hull, pose, motion.displacement, motion.rotation};
  sweep.start = sweep.at(time - motion.local_time);
  return sweep;
}

/// Holds a part for the rest of its flight.
FIXSTEP_HOT Aabb swept_box(const ConvexChild& child, const Pose& pose, const Motion& motion, int64_t pad) {
  const Vec displacement =
      motion.local_time == 0 ? motion.displacement : after(motion.displacement, whole_tick - motion.local_time);
  const int64_t reach = child.hull.radius + pad;
  const Vec back{std::min<int64_t>(displacement.x, 0) - reach, std::min<int64_t>(displacement.y, 0) - reach};
  const CoreBounds core = child.disc ? CoreBounds{} : turning_bounds(child.hull, pose.rotation, motion.rotation);
  return {fixed(pose.position + back + core.low), fixed(pose.position + displacement - back + core.high)};
}

}  // namespace fixstep::detail
