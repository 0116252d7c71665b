#pragma once

#include <vector>

#include "fixstep/shapes.hpp"
#include "math/unit.hpp"

namespace fixstep::detail {

struct Corner {
  Vec point;
  Unit normal;  ///< Outward, of the edge to the next corner.
};

/// Every convex shape: a core of corners, counter-clockwise, grown by a radius.
/// One corner is a circle; two are a capsule, or with no radius a chain's segment.
struct Hull {
  int64_t radius = 0;
  int64_t size = 0;   ///< The radius that fits inside; margins scale with it. A segment, having none, has the largest.
  int64_t swing = 0;  ///< From the origin to the farthest corner: how fast a turn can move the surface.
  std::vector<Corner> corners;
  Vec centroid;

  [[nodiscard]] bool is_circle() const { return corners.size() == 1; }
};

struct Pose {
  Vec position;
  Unit rotation;
};

/// The convex pieces of a geometry placed at `pose`: one for each segment of a chain, or else one.
/// Throws Error, naming the field, if the geometry is impossible or out of range.
std::vector<Hull> make_hulls(const Geometry& geometry, const Pose& pose = {});

Hull make_circle(Vec center, int64_t radius);

/// Moves the hull within its own frame.
void translate(Hull& hull, Vec offset);

/// The tight box of a hull at a pose, grown by `pad`.
Aabb bounding_box(const Hull& hull, const Pose& pose, int64_t pad = 0);

struct CoreBounds {
  Vec low;
  Vec high;
};

/// Bounds on the core, from the hull's origin and to within a few steps, as it turns by up to `turn` from `rotation`.
CoreBounds turning_bounds(const Hull& hull, Unit rotation, int64_t turn);

/// The least of dot(corner, direction) over the core, in the hull's own frame.
inline int64_t lowest_along(const Hull& hull, Unit direction) {
  int64_t lowest = INT64_MAX;
  for (const Corner& corner : hull.corners) lowest = std::min(lowest, dot(corner.point, direction));
  return lowest;
}

/// The lengths by which a pair of hulls is judged, all in proportion to the smaller one.
struct Tolerances {
  int64_t size;

  explicit Tolerances(int64_t smaller_size) : size(smaller_size) {}
  Tolerances(const Hull& a, const Hull& b) : size(std::min(a.size, b.size)) {}
  [[nodiscard]] int64_t touch() const { return (size >> 19) + 4; }  ///< Closer than this is touching.
  [[nodiscard]] int64_t slop() const { return size >> 6; }          ///< A lasting contact survives this gap or overlap.
  [[nodiscard]] int64_t margin() const { return size >> 3; }        ///< The resting solver looks this far ahead.
  [[nodiscard]] int64_t crush() const { return size >> 1; }         ///< No load presses a pair deeper than this.
};

}  // namespace fixstep::detail
