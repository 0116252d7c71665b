#pragma once

#include "state/bodies/archetype.hpp"

// Which child of a `push` pair blocks the other, and how deep the two may rest.
namespace fixstep::detail {

inline int32_t priority_of(const ConvexChild& child) { return child.body->traits.push_priority; }

inline bool is_pinned(const ConvexChild& child) { return child.body->lock_x && child.body->lock_y; }

/// Whether `other` gives way to `blocker` in full. If neither of a pair blocks, they share their pushes.
inline bool blocks(const ConvexChild& blocker, const ConvexChild& other) {
  if (!yields(blocker.motion_type)) return true;
  if (other.motion_type != MotionType::Push || is_pinned(other)) return false;
  return is_pinned(blocker) || (blocker.motion_type == MotionType::Push && priority_of(blocker) > priority_of(other));
}

/// A blocked body stops up to this far inside its blocker, so that the two stay in contact. Twice as deep is an
/// overlap.
inline int64_t resting_depth(const ConvexChild& a, const ConvexChild& b) {
  return Tolerances{a.hull, b.hull}.touch() + 32;
}

}  // namespace fixstep::detail
