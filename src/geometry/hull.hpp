#pragma once

#include <vector>

#include "fixstep/shapes.hpp"
#include "math/unit.hpp"

namespace fixstep::detail {

struct Corner {
  Vec point;
  Unit normal;  ///< Outward, of the edge to the next corner.
};

/// Any convex shape, as a rounded polygon: a core of corners, counter-clockwise, grown by a radius.
/// One corner is a circle; two are a capsule, or with no radius a chain's segment.
struct Hull {
  int64_t radius = 0;
  int64_t size = 0;   ///< Inner radius, which scales the tolerances. `max_size` for a segment, which has none.
  int64_t swing = 0;  ///< From the origin to the farthest corner: the most that the surface moves per radian.
  std::vector<Corner> corners;
  Vec centroid;
  bool rectangle = false;  ///< Whether its core is exactly one, which halves the work of a manifold.

  [[nodiscard]] bool is_circle() const { return corners.size() == 1; }
  [[nodiscard]] bool is_rounded_polygon() const { return radius != 0 && corners.size() > 2; }
};

struct Pose {
  Vec position;
  Unit rotation;
};

/// The convex children of a geometry placed at `pose`: one for each segment of a chain, or else one.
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

/// A box that holds the core while it rotates from `rotation` by up to the angle `turn`. It is relative to the hull's
/// origin, and good to a few raw steps.
CoreBounds turning_bounds(const Hull& hull, Unit rotation, int64_t turn);

/// The least of dot(corner, direction) over the core, in the hull's own frame.
inline int64_t lowest_along(const Hull& hull, Unit direction) {
  int64_t lowest = INT64_MAX;
  for (const Corner& corner : hull.corners) lowest = std::min(lowest, dot(corner.point, direction));
  return lowest;
}

/// The collision tolerances of a pair of hulls. All scale with the smaller hull, so none depends on the unit of length.
struct Tolerances {
  int64_t size;

  explicit Tolerances(int64_t smaller_size) : size(smaller_size) {}
  Tolerances(const Hull& a, const Hull& b) : size(std::min(a.size, b.size)) {}
  [[nodiscard]] int64_t touch() const { return (size >> 19) + 4; }  ///< Closer than this is touching.
  [[nodiscard]] int64_t slop() const { return size >> 6; }          ///< A lasting contact survives this gap or overlap.
  [[nodiscard]] int64_t margin() const { return size >> 3; }        ///< Speculative distance of the contact solver.
  [[nodiscard]] int64_t crush() const { return size >> 1; }         ///< No load presses a pair deeper than this.
};

}  // namespace fixstep::detail
