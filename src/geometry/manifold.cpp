#include "geometry/manifold.hpp"

#include <span>

#include "fixstep/limits.hpp"

namespace fixstep::detail {
namespace {

/// A hull's corners in the frame that the work is done in.
struct Core {
  std::span<const Corner> corners;
  int64_t radius;
  bool rectangle;

  static Core of(const Hull& hull) { return {hull.corners, hull.radius, hull.rectangle}; }
  [[nodiscard]] uint32_t count() const { return static_cast<uint32_t>(corners.size()); }
  [[nodiscard]] uint32_t next(uint32_t i) const { return i + 1 == count() ? 0 : i + 1; }
  [[nodiscard]] uint32_t previous(uint32_t i) const { return (i == 0 ? count() : i) - 1; }
  [[nodiscard]] Vec point(uint32_t i) const { return corners[i].point; }
  [[nodiscard]] bool is_rounded_polygon() const { return radius != 0 && count() > 2; }
};

/// Room for a hull's corners, left uninitialized because most of it goes unused.
union CornerBuffer {
  CornerBuffer() {}  // NOLINT(modernize-use-equals-default)
  std::array<Corner, limits::polygon_points> corners;
};

Core in_frame_of(const Pose& frame, const Hull& hull, const Pose& pose, CornerBuffer& buffer) {
  const Vec offset = unrotate(frame.rotation, pose.position - frame.position);
  const Unit turn = unrotate(frame.rotation, pose.rotation);
  if (hull.rectangle) {
    const Vec center = is_zero(hull.centroid) ? offset : offset + rotate(turn, hull.centroid);
    const Vec first = rotate(turn, hull.corners[0].point - hull.centroid);
    const Vec second = rotate(turn, hull.corners[1].point - hull.centroid);
    const Unit normal = hull.corners[1].normal == Unit{} ? turn : rotate(turn, hull.corners[1].normal);
    buffer.corners[0] = {center + first, -perp(normal)};
    buffer.corners[1] = {center + second, normal};
    buffer.corners[2] = {center - first, perp(normal)};
    buffer.corners[3] = {center - second, -normal};
  } else {
    for (size_t i = 0; i < hull.corners.size(); ++i)
      buffer.corners[i] = {offset + rotate(turn, hull.corners[i].point), rotate(turn, hull.corners[i].normal)};
  }
  return {{buffer.corners.data(), hull.corners.size()}, hull.radius, hull.rectangle};
}

FIXSTEP_SHORT Manifold to_world(Manifold manifold, Unit rotation) {
  if (rotation == Unit{}) return manifold;
  manifold.normal = rotate(rotation, manifold.normal);
  for (uint32_t i = 0; i < manifold.count; ++i) manifold.points[i].point = rotate(rotation, manifold.points[i].point);
  return manifold;
}

/// Adds the contact at a point of the second core that is `distance` from the first along the normal.
FIXSTEP_SHORT void add_point(Manifold& manifold, Vec on_second, int64_t distance, int64_t first_radius,
                             int64_t second_radius, uint32_t feature, int64_t margin) {
  const int64_t separation = distance - first_radius - second_radius;
  if (separation > margin) return;
  manifold.points[manifold.count++] = {on_second - along(manifold.normal, second_radius + separation / 2), separation,
                                       static_cast<uint16_t>(feature)};
}

FIXSTEP_SHORT Manifold single_point(Unit normal, Vec on_second, int64_t distance, int64_t first_radius,
                                    int64_t second_radius, int64_t margin) {
  Manifold manifold{normal, distance - first_radius - second_radius};
  add_point(manifold, on_second, distance, first_radius, second_radius, 0, margin);
  return manifold;
}

/// Where a point lies along a face: below zero before its start, above zero past its end, and zero over it.
FIXSTEP_SHORT int side_of_face(const Core& core, uint32_t face, Vec point) {
  const Vec tangent = components(perp(core.corners[face].normal));
  if (dot_wide(point - core.point(face), tangent) < 0) return -1;
  return dot_wide(point - core.point(core.next(face)), tangent) > 0 ? 1 : 0;
}

/// From the core to a point. Inside a polygon, the length is negative.
FIXSTEP_SHORT Polar away_from(const Core& core, Vec point) {
  const Corner* face = core.corners.data();
  int64_t distance = INT64_MIN;
  for (const Corner& corner : core.corners) {
    const int64_t height = dot(point - corner.point, corner.normal);
    face = height > distance ? &corner : face;
    distance = std::max(distance, height);
  }
  const auto number = static_cast<uint32_t>(face - core.corners.data());
  const int side = distance < 0 && core.count() > 2 ? 0 : side_of_face(core, number, point);
  if (side == 0) return {face->normal, distance};
  return polar(point - core.point(side < 0 ? number : core.next(number)));
}

struct Axis {
  int64_t distance = INT64_MIN;
  uint32_t face = 0;
  uint32_t deepest = 0;  ///< The other core's corner.
};

/// Only the high half of each product is kept. The factor of 16 makes its unit a quarter of a raw step.
FIXSTEP_HOT int64_t quarter_height(Vec point, Unit normal) {
  return static_cast<int64_t>(mul_wide(16 * point.x, normal.x) >> 64) +
         static_cast<int64_t>(mul_wide(16 * point.y, normal.y) >> 64);
}

Axis axis_of_face(const Corner& face, uint32_t number, const Core& other) {
  const auto height_of = [normal = face.normal](Vec point) { return quarter_height(point, normal); };
  int64_t lowest = INT64_MAX;
  const Corner* deepest = other.corners.data();
  for (const Corner& corner : other.corners) {
    const int64_t height = height_of(corner.point);
    deepest = height < lowest ? &corner : deepest;
    lowest = std::min(lowest, height);
  }
  return {(lowest - height_of(face.point)) >> 2, number, static_cast<uint32_t>(deepest - other.corners.data())};
}

/// Of a rectangle's two faces along one axis, the one that another rectangle is farther in front of.
FIXSTEP_HOT Axis axis_of_rectangles(const Core& core, uint32_t face, const Core& other) {
  const Unit normal = core.corners[face].normal;
  const int64_t corner = quarter_height(other.point(0) - core.point(face), normal);
  const int64_t first = quarter_height(other.point(1) - other.point(0), normal);
  const int64_t last = quarter_height(other.point(3) - other.point(0), normal);
  const int64_t lowest = corner + std::min<int64_t>(first, 0) + std::min<int64_t>(last, 0);
  const int64_t behind =
      quarter_height(core.point(face + 2) - core.point(face), normal) - (2 * corner + first + last - lowest);
  const uint32_t deepest = static_cast<uint32_t>(first < 0) ^ (last < 0 ? 3U : 0U);
  const uint32_t turn = behind > lowest ? 2 : 0;
  return {std::max(lowest, behind) >> 2, face + turn, deepest ^ turn};
}

Axis best_axis(const Core& core, const Core& other) {
  if (core.rectangle && other.rectangle) {
    const Axis first = axis_of_rectangles(core, 0, other);
    const Axis second = axis_of_rectangles(core, 1, other);
    return second.distance > first.distance ? second : first;
  }
  Axis best;
  for (uint32_t i = 0; i < core.count(); ++i) {
    const Axis axis = axis_of_face(core.corners[i], i, other);
    if (axis.distance > best.distance) best = axis;
  }
  return best;
}

/// Of the two edges at the deepest corner, the one that faces the normal more squarely.
uint32_t incident_face(const Core& core, uint32_t deepest, Unit normal) {
  const uint32_t before = core.previous(deepest);
  return dot(core.corners[before].normal, normal) < dot(core.corners[deepest].normal, normal) ? before : deepest;
}

/// Clips the incident edge to the reference face. The two run in opposite directions, so the edge's end is the first
/// point.
Manifold clip(const Core& reference, const Axis& axis, const Core& incident, int64_t margin) {
  const Unit normal = reference.corners[axis.face].normal;
  const Unit tangent = perp(normal);
  const uint32_t edge = incident_face(incident, axis.deepest, normal);
  const Vec start = reference.point(axis.face);
  const int64_t span = dot(reference.point(reference.next(axis.face)) - start, tangent);
  const Vec low = incident.point(incident.next(edge)) - start;
  const Vec high = incident.point(edge) - start;
  const int64_t from = dot(low, tangent);
  const int64_t to = dot(high, tangent);
  Manifold manifold{normal, axis.distance - reference.radius - incident.radius};
  if (std::max(from, to) < 0 || std::min(from, to) > span) return manifold;
  const auto at = [&](int64_t place) {
    return low + portion(high - low, quotient(place - from, to - from, unit_bits));
  };
  const Vec first = from < 0 && to > from ? at(0) : low;
  const Vec second = to > span && to > from ? at(span) : high;
  const uint32_t feature = axis.face << 8 | edge << 1;
  add_point(manifold, start + first, dot(first, normal), reference.radius, incident.radius, feature, margin);
  add_point(manifold, start + second, dot(second, normal), reference.radius, incident.radius, feature | 1, margin);
  return manifold;
}

/// Where two corners are the nearest features no face gives the normal. Fills `manifold` and returns true if so.
bool corner_to_corner(const Core& reference, const Axis& axis, const Core& incident, int64_t tolerance, int64_t margin,
                      Manifold& manifold) {
  const int side = side_of_face(reference, axis.face, incident.point(axis.deepest));
  if (side == 0) return false;
  const Vec corner = reference.point(side < 0 ? axis.face : reference.next(axis.face));
  uint32_t nearest = axis.deepest;
  for (uint32_t j = 0; j < incident.count(); ++j) {
    if (square(incident.point(j) - corner) < square(incident.point(nearest) - corner)) nearest = j;
  }
  const Unit normal = polar(incident.point(nearest) - corner).direction;
  const int64_t distance =
      axis_of_face({corner, normal}, 0, incident).distance + axis_of_face({corner, -normal}, 0, reference).distance;
  if (distance <= axis.distance + tolerance) return false;
  manifold = single_point(normal, incident.point(nearest), distance, reference.radius, incident.radius, margin);
  manifold.points[0].feature = 0x7FFF;
  return true;
}

/// Two rounded faces that lie end to end touch corner to corner at the slightest tilt. This adds their other end to
/// that manifold, since a stack would rock on one point.
void add_far_end(const Core& reference, const Axis& axis, const Core& incident, int64_t margin, Manifold& manifold) {
  constexpr int64_t nearly_parallel = unit_one - unit_one / 128;  // The cosine of 7 degrees.
  if (manifold.count == 0 || dot(manifold.normal, reference.corners[axis.face].normal) < nearly_parallel) return;
  Manifold faces = clip(reference, axis, incident, margin);
  if (faces.count != 2) return;
  ContactPoint& near_end = faces.points[faces.points[0].separation <= faces.points[1].separation ? 0 : 1];
  near_end = {manifold.points[0].point, manifold.points[0].separation, near_end.feature};
  manifold.points = faces.points;
  manifold.count = 2;
}

Manifold between_cores(const Core& a, const Core& b, const Tolerances& tolerances, int64_t margin) {
  const int64_t radii = a.radius + b.radius;
  const Axis of_a = best_axis(a, b);
  if (of_a.distance - radii > margin) return {a.corners[of_a.face].normal, of_a.distance - radii};
  const Axis of_b = best_axis(b, a);
  if (of_b.distance - radii > margin) return {-b.corners[of_b.face].normal, of_b.distance - radii};
  // The tolerance keeps the choice, and so the features, from flickering when the faces are parallel.
  const int64_t tolerance = tolerances.touch() / 2;
  const bool flipped = of_b.distance > of_a.distance + tolerance;
  const Core& reference = flipped ? b : a;
  const Core& incident = flipped ? a : b;
  const Axis& axis = flipped ? of_b : of_a;
  Manifold manifold;
  if (axis.distance < -tolerance || !corner_to_corner(reference, axis, incident, tolerance, margin, manifold)) {
    manifold = clip(reference, axis, incident, margin);
    // A round end that is only just past the face's corner is within the tolerance of the face, but clipping loses it.
    if (radii != 0 && axis.distance > tolerance &&
        (manifold.count == 0 || manifold.least_separation() > manifold.gap + tolerances.touch()))
      corner_to_corner(reference, axis, incident, -tolerance, margin, manifold);
  } else if (a.is_rounded_polygon() || b.is_rounded_polygon()) {
    add_far_end(reference, axis, incident, margin, manifold);
  }
  if (!flipped) return manifold;
  // Number the features as if `a` were the reference, so that warm starting survives a change of reference face.
  for (ContactPoint& point : manifold.points) {
    const uint32_t feature = point.feature;
    if (feature != 0x7FFF)
      point.feature = static_cast<uint16_t>((feature & 0xFE) << 7 | (feature >> 8) << 1 | (~feature & 1));
  }
  manifold.normal = -manifold.normal;
  return manifold;
}

FIXSTEP_SHORT Vec offset_of_circle(const Hull& circle, const Pose& pose) {
  return circle.swing == 0 ? Vec{} : rotate(pose.rotation, circle.centroid);
}

}  // namespace

Manifold reversed(Manifold manifold, Vec offset) {
  manifold.normal = -manifold.normal;
  for (uint32_t i = 0; i < manifold.count; ++i) manifold.points[i].point -= offset;
  return manifold;
}

Polar away_from_core(const Hull& hull, const Pose& pose, Vec point) {
  const Vec offset = point - pose.position;
  if (hull.is_circle()) return polar(offset - offset_of_circle(hull, pose));
  const bool upright = pose.rotation == Unit{};
  const Polar away = away_from(Core::of(hull), upright ? offset : unrotate(pose.rotation, offset));
  return {upright ? away.direction : rotate(pose.rotation, away.direction), away.length};
}

Manifold collide(const Hull& a, const Pose& pose_a, const Hull& b, const Pose& pose_b, int64_t margin) {
  if (b.is_circle()) {
    const Vec center = pose_b.position + offset_of_circle(b, pose_b);
    const Polar away = away_from_core(a, pose_a, center);
    return single_point(away.direction, center - pose_a.position, away.length, a.radius, b.radius, margin);
  }
  if (a.is_circle()) return reversed(collide(b, pose_b, a, pose_a, margin), pose_a.position - pose_b.position);
  const Core core = Core::of(a);
  CornerBuffer buffer;
  return to_world(between_cores(core, in_frame_of(pose_a, b, pose_b, buffer), {a, b}, margin), pose_a.rotation);
}

Manifold collide_with_face(const Hull& a, const Pose& pose_a, uint32_t face, const Hull& b, const Pose& pose_b,
                           int64_t margin) {
  const Core reference = Core::of(a);
  CornerBuffer buffer;
  const Core incident = in_frame_of(pose_a, b, pose_b, buffer);
  const Axis axis = axis_of_face(a.corners[face], face, incident);
  if (!b.is_circle()) return to_world(clip(reference, axis, incident, margin), pose_a.rotation);
  Manifold manifold =
      single_point(a.corners[face].normal, incident.point(0), axis.distance, a.radius, b.radius, margin);
  if (side_of_face(reference, face, incident.point(0)) != 0) manifold.count = 0;
  return to_world(manifold, pose_a.rotation);
}

}  // namespace fixstep::detail
