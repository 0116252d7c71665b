#pragma once

#include <array>

#include "geometry/hull.hpp"

namespace fixstep::detail {

struct ContactPoint {
  Vec point;  ///< Midway between the surfaces, from the first hull's position, on the world's axes.
  int64_t separation = 0;
  uint16_t feature = 0;  ///< Identifies the edges that touch, to match points for warm starting.
};

struct Manifold {
  Unit normal;      ///< From the first hull to the second.
  int64_t gap = 0;  ///< Between the hulls along the normal: never more than their distance. Negative in overlap.
  uint32_t count = 0;
  std::array<ContactPoint, 2> points;

  [[nodiscard]] int64_t least_separation() const {
    return count == 2 ? std::min(points[0].separation, points[1].separation) : points[0].separation;
  }
};

/// The direction and the distance from a hull's core to a point: negative inside it. For a circle centered there,
/// `collide` gives the same normal, and this distance minus both radii as the gap.
Polar away_from_core(const Hull& hull, const Pose& pose, Vec point);

/// The contact manifold, by the separating axis test and clipping. Always gives a normal and a gap, and also the points
/// whose separation is at most `margin`.
Manifold collide(const Hull& a, const Pose& pose_a, const Hull& b, const Pose& pose_b, int64_t margin);

/// The same, with the normal of one face of `a`, and only where `b` lies over that face.
Manifold collide_with_face(const Hull& a, const Pose& pose_a, uint32_t face, const Hull& b, const Pose& pose_b,
                           int64_t margin);

/// The manifold with the hulls in the other order; `offset` is the second's position less the first's.
Manifold reversed(Manifold manifold, Vec offset);

}  // namespace fixstep::detail
