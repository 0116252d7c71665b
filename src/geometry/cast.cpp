#include "geometry/cast.hpp"

#include <utility>

// Casts work with distances along the path and across it. Unlike the quadratic formula, that keeps its precision for a
// long path or a small shape.
namespace fixstep::detail {
namespace {

constexpr uint32_t no_corner = UINT32_MAX;

/// How far each corner lies to the left of the path.
struct Offsets {
  std::array<int64_t, size_t{2} * limits::polygon_points> of;
  int64_t least = INT64_MAX;
  int64_t most = INT64_MIN;

  Offsets(const Convex& shape, const CastPath& path) {
    for (uint32_t i = 0; i < shape.count(); ++i) {
      of[i] = cross(path.from - shape.corners[i].point, path.direction);
      least = std::min(least, of[i]);
      most = std::max(most, of[i]);
    }
  }
};

/// Whether the path's infinite line enters the shape. A graze is a miss, except that a segment counts its end points,
/// so that no ray slips between two segments of a chain.
bool line_enters(const Convex& shape, const Offsets& offsets) {
  const int64_t reach = shape.count() == 2 && shape.radius == 0 ? 0 : shape.radius - touch_slack - 1;
  return offsets.least <= reach && offsets.most >= -reach;
}

/// The edge by which the line enters, or `no_corner`. Corners go counter-clockwise, so such an edge starts to the left
/// of the path and ends to its right.
uint32_t entry_edge(const Convex& shape, const CastPath& path, const Offsets& offsets, int64_t& left_of_path) {
  uint32_t edge = no_corner;
  for (uint32_t i = 0; i < shape.count(); ++i) {
    const int64_t width = offsets.of[i] - offsets.of[shape.next(i)];
    const Unit normal = shape.corners[i].normal;
    const int64_t left =
        offsets.of[i] - (shape.radius == 0 ? 0 : portion(shape.radius, cross(components(normal), path.direction)));
    if ((left | (width - left) | (width - 1)) < 0) continue;
    // At a corner, the edge that faces the path more squarely.
    if (edge != no_corner && dot(shape.corners[edge].normal, path.direction) <= dot(normal, path.direction)) continue;
    edge = i;
    left_of_path = left;
  }
  return edge;
}

SurfacePoint entry_by_edge(const Convex& shape, const CastPath& path, uint32_t edge, int64_t fraction) {
  const Corner& corner = shape.corners[edge];
  const Vec point = corner.point + portion(shape.corners[shape.next(edge)].point - corner.point, fraction);
  const Vec rounding = shape.radius == 0 ? Vec{} : along(corner.normal, shape.radius);
  return {dot(point + rounding - path.from, path.direction), corner.normal, point, edge};
}

/// Where the path's line enters a circle whose center is `offset` to its left.
struct Chord {
  int64_t offset;
  int64_t half;
  int64_t start;

  Chord(const CastPath& path, Vec center, int64_t radius, int64_t center_offset)
      : offset(center_offset),
        half(root(mul_wide(radius - offset, radius + offset))),
        start(dot(center - path.from, path.direction) - half) {}

  [[nodiscard]] Unit normal(const CastPath& path) const {
    return rotate(path.direction, polar({-half, -offset}).direction);
  }
};

SurfacePoint entry_by_corner(const Convex& shape, const CastPath& path, const Offsets& offsets) {
  std::optional<Chord> first;
  uint32_t corner = 0;
  for (uint32_t i = 0; i < shape.count(); ++i) {
    if (abs64(offsets.of[i]) >= shape.radius) continue;
    const Chord chord(path, shape.corners[i].point, shape.radius, offsets.of[i]);
    if (first && first->start <= chord.start) continue;
    first = chord;
    corner = i;
  }
  if (!first) return {INT64_MAX};
  return {first->start, first->normal(path), shape.corners[corner].point, corner};
}

/// Its distance is INT64_MAX if the line misses.
SurfacePoint entry_of_line(const Convex& shape, const CastPath& path) {
  const Offsets offsets(shape, path);
  if (!line_enters(shape, offsets)) return {INT64_MAX};
  int64_t left = 0;
  const uint32_t edge = entry_edge(shape, path, offsets, left);
  if (edge == no_corner) return entry_by_corner(shape, path, offsets);
  return entry_by_edge(shape, path, edge, quotient(left, offsets.of[edge] - offsets.of[shape.next(edge)], unit_bits));
}

/// Whether a path that starts `height` above a plane starts on it, within rounding, and never goes below it.
bool grazes(const CastPath& path, Unit normal, int64_t height) {
  return abs64(height) <= touch_slack && !is_overlap(height + portion(path.length, dot(path.direction, normal)));
}

bool grazes_an_edge(const Convex& shape, const CastPath& path) {
  if (shape.count() == 1) return false;
  for (const Corner& corner : shape.corners) {
    const Int128 height = dot_wide(path.from - corner.point, components(corner.normal));
    // A cheap test on the product's high half rejects nearly every edge.
    if (abs64(static_cast<int64_t>(height >> 64) - shape.radius / 4) > touch_slack) continue;
    if (grazes(path, corner.normal, narrow<unit_bits>(height) - shape.radius)) return true;
  }
  return false;
}

/// Given the point where the infinite line enters, returns whether the finite path hits. If so, `entry` is the hit.
bool clip_to_path(const Convex& shape, const CastPath& path, SurfacePoint& entry) {
  if (entry.distance > path.length + touch_slack || path.length == 0 || grazes_an_edge(shape, path)) return false;
  if (entry.distance > touch_slack) {
    entry.distance = std::min(entry.distance, path.length);
    return true;
  }
  const bool entered_before = entry.distance < 0;
  entry = nearest_on(shape, path.from);
  const int64_t height = std::exchange(entry.distance, 0);
  if (entered_before && abs64(height) > touch_slack) return false;
  return !grazes(path, entry.normal, clamp_abs(height, touch_slack));
}

/// A circle looks the same at any angle, so this skips the change to its local frame.
std::optional<TargetPoint> cast_ray_at_circle(const CastPath& path, Vec center, int64_t radius) {
  const int64_t offset = cross(path.from - center, path.direction);
  if (abs64(offset) >= radius - touch_slack) return {};
  const Chord chord(path, center, radius, offset);
  const Corner core{center, {}};
  SurfacePoint entry{chord.start, chord.normal(path)};
  if (!clip_to_path({{&core, 1}, radius}, path, entry)) return {};
  return TargetPoint{entry.distance, entry.normal, path.at(entry.distance)};
}

}  // namespace

std::optional<TargetPoint> cast_ray(const CastPath& path, const Convex& target, const Pose& pose) {
  if (target.count() == 1) {
    const Vec center = target.corners[0].point;
    return cast_ray_at_circle(path, pose.position + (is_zero(center) ? center : rotate(pose.rotation, center)),
                              target.radius);
  }
  const CastPath local = path.in_frame_of(pose);
  SurfacePoint entry = entry_of_line(target, local);
  if (!clip_to_path(target, local, entry)) return {};
  return TargetPoint{entry.distance, rotate(pose.rotation, entry.normal), path.at(entry.distance)};
}

std::optional<TargetPoint> cast_probe(const Convex& probe, Unit rotation, const CastPath& path, const Convex& target,
                                      const Pose& pose) {
  const Minkowski difference(target, pose, probe, rotation);
  const CastPath local = path.in_frame_of(pose);
  SurfacePoint start = nearest_on(difference.shape(), local.from);
  if (is_overlap(start.distance)) {
    start.distance = 0;
    return difference.contact(start);
  }
  SurfacePoint entry = entry_of_line(difference.shape(), local);
  if (!clip_to_path(difference.shape(), local, entry)) return {};
  return difference.contact(entry);
}

}  // namespace fixstep::detail
