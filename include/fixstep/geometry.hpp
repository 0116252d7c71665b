#pragma once

#include <optional>

#include "fixstep/shapes.hpp"

// Questions about shapes that need no world. Each throws Error for a shape or a position that is out of range.
// docs/queries.md gives the rules at the boundary.
namespace fixstep {

/// A line segment to cast along.
struct Ray {
  Vec2 from{};  ///< The start.
  Vec2 to{};    ///< The end.
  bool operator==(const Ray&) const = default;
};

/// Where a ray or a moving shape first meets a target.
struct GeometryHit {
  Fixed fraction{};  ///< Of the path's length, from 0 to 1.
  Vec2 point{};      ///< On the target's surface.
  Vec2 normal{};     ///< Out of the target.
  bool operator==(const GeometryHit&) const = default;
};

/// The distance between two shapes, and their nearest points.
struct Separation {
  Fixed distance{};  ///< Between their surfaces. If they overlap, minus the penetration depth.
  Vec2 normal{};     ///< From `a` to `b`: the direction in which to move `b` to separate them.
  Vec2 point_a{};    ///< The nearest or deepest point of each.
  Vec2 point_b{};
  bool operator==(const Separation&) const = default;
};

/// For a chain, that of its nearest or deepest segment.
Separation separation(const Geometry& a, const Transform& at_a, const Geometry& b, const Transform& at_b);
/// Shapes that only touch do not overlap.
bool overlaps(const Geometry& a, const Transform& at_a, const Geometry& b, const Transform& at_b);
/// A point on the surface is not inside.
bool contains(const Geometry& shape, const Transform& at, Vec2 point);
Aabb bounding_box(const Geometry& shape, const Transform& at);

/// A ray of no length, or one that starts inside the shape, misses.
std::optional<GeometryHit> ray_cast(const Ray& ray, const Geometry& target, const Transform& at);
/// Moves `shape` from `from` to `to` without turning it. A start in overlap hits at 0; a start that only touches hits
/// only if it moves inward.
std::optional<GeometryHit> shape_cast(const Geometry& shape, const Transform& from, Vec2 to, const Geometry& target,
                                      const Transform& at);

}  // namespace fixstep
