#pragma once

#include "state/bodies/archetype.hpp"

// One-way platforms. Movers add a stricter test of depth in MoverSurface, and particles have a rule of their own.
namespace fixstep::detail {

/// Whether a normal that points out of a one-way child is too far from its up direction for the child to block.
inline bool is_open_side(const ConvexChild& child, const Pose& pose, Unit normal) {
  return dot(normal, rotate(pose.rotation, child.up)) < unit_one / 4;
}

/// Whether the child is one-way, and ignores this contact. A body that is already deep inside is passing through.
inline bool lets_through(const ConvexChild& child, const Pose& pose, Unit normal, int64_t separation,
                         const Tolerances& tolerances) {
  if (!child.one_way) return false;
  return is_open_side(child, pose, normal) || separation < -tolerances.crush() - tolerances.margin();
}

}  // namespace fixstep::detail
