#include "geometry/cast.hpp"

// Everything is measured along the path and across it. Unlike the quadratic formula, that loses nothing to a long path
// or a small shape.
namespace fixstep::detail {
namespace {

/// How far each corner lies to the left of the path.
struct Offsets {
  std::array<int64_t, size_t{2} * limits::polygon_points> of;
  int64_t least = INT64_MAX;
  int64_t most = INT64_MIN;

  Offsets(const Convex& shape, const Path& path) {
    for (uint32_t i = 0; i < shape.count(); ++i) {
      of[i] = cross(path.from - shape.corners[i].point, path.direction);
      least = std::min(least, of[i]);
      most = std::max(most, of[i]);
    }
  }
};

/// A graze is a miss. A bare segment has no inside, and takes its ends so that nothing slips through a chain's joints.
bool line_enters(const Convex& shape, const Offsets& offsets) {
  const int64_t reach = shape.count() == 2 && shape.radius == 0 ? 0 : shape.radius - touch_slack - 1;
  return offsets.least <= reach && offsets.most >= -reach;
}

/// An edge that faces the path runs from its left to its right.
std::optional<SurfacePoint> entry_by_edge(const Convex& shape, const Path& path, const Offsets& offsets) {
  std::optional<SurfacePoint> entry;
  for (uint32_t i = 0; i < shape.count(); ++i) {
    const uint32_t next = shape.next(i);
    const int64_t width = offsets.of[i] - offsets.of[next];
    if (width <= 0) continue;
    const Corner& corner = shape.corners[i];
    const Vec rounding = shape.radius == 0 ? Vec{} : along(corner.normal, shape.radius);
    const int64_t left = offsets.of[i] - (shape.radius == 0 ? 0 : cross(rounding, path.direction));
    if (left < 0 || left > width) continue;
    // At a corner, the edge that faces the path more squarely.
    if (entry && dot(entry->normal, path.direction) <= dot(corner.normal, path.direction)) continue;
    const Vec point =
        corner.point + portion(shape.corners[next].point - corner.point, quotient(left, width, unit_bits));
    entry = {dot(point + rounding - path.from, path.direction), corner.normal, point, i};
  }
  return entry;
}

std::optional<SurfacePoint> entry_by_corner(const Convex& shape, const Path& path, const Offsets& offsets) {
  std::optional<SurfacePoint> entry;
  for (uint32_t i = 0; i < shape.count(); ++i) {
    const int64_t offset = offsets.of[i];
    if (abs64(offset) >= shape.radius) continue;
    const int64_t half_chord = root(mul_wide(shape.radius - offset, shape.radius + offset));
    const int64_t distance = dot(shape.corners[i].point - path.from, path.direction) - half_chord;
    if (entry && entry->distance <= distance) continue;
    const Unit normal = rotate(path.direction, polar({-half_chord, -offset}).direction);
    entry = {distance, normal, shape.corners[i].point, i};
  }
  return entry;
}

/// Whether a path that starts `height` over a plane touches it there, and never gets beneath it.
bool skims(const Path& path, Unit normal, int64_t height) {
  return abs64(height) <= touch_slack && !is_overlap(height + portion(path.length, dot(path.direction, normal)));
}

bool skims_an_edge(const Convex& shape, const Path& path) {
  if (shape.count() == 1) return false;
  return std::any_of(shape.corners.begin(), shape.corners.end(), [&](const Corner& corner) {
    return skims(path, corner.normal, dot(path.from - corner.point, corner.normal) - shape.radius);
  });
}

/// For a path whose line enters the shape at its start or before.
std::optional<SurfacePoint> entry_at_start(const Convex& shape, const Path& path, int64_t line_entry) {
  SurfacePoint start = nearest_on(shape, path.from);
  if (line_entry < 0 && abs64(start.distance) > touch_slack) return {};
  if (skims(path, start.normal, clamp_abs(start.distance, touch_slack))) return {};
  start.distance = 0;
  return start;
}

std::optional<SurfacePoint> enter(const Convex& shape, const Path& path) {
  const Offsets offsets(shape, path);
  if (path.length == 0 || !line_enters(shape, offsets)) return {};
  std::optional<SurfacePoint> entry = entry_by_edge(shape, path, offsets);
  if (!entry) entry = entry_by_corner(shape, path, offsets);
  if (!entry || entry->distance > path.length + touch_slack || skims_an_edge(shape, path)) return {};
  if (entry->distance <= touch_slack) return entry_at_start(shape, path, entry->distance);
  entry->distance = std::min(entry->distance, path.length);
  return entry;
}

}  // namespace

std::optional<Contact> cast_ray(const Path& path, const Convex& target, const Pose& pose) {
  const bool turned = pose.rotation != Unit{};
  const std::optional<SurfacePoint> entry =
      enter(target, turned ? path.in_frame_of(pose) : Path{path.from - pose.position, path.direction, path.length});
  if (!entry) return {};
  return Contact{entry->distance, turned ? rotate(pose.rotation, entry->normal) : entry->normal,
                 path.at(entry->distance)};
}

std::optional<Contact> cast_probe(const Convex& probe, Unit rotation, const Path& path, const Convex& target,
                                  const Pose& pose) {
  const Difference difference(target, pose, probe, rotation);
  const Path local = path.in_frame_of(pose);
  SurfacePoint start = nearest_on(difference.shape(), local.from);
  if (is_overlap(start.distance)) {
    start.distance = 0;
    return difference.contact(start);
  }
  const std::optional<SurfacePoint> entry = enter(difference.shape(), local);
  if (!entry) return {};
  return difference.contact(*entry);
}

}  // namespace fixstep::detail
