#include "geometry3d/convex.hpp"

#include <tuple>

#include "base/containers/sort.hpp"
#include "fixstep/limits.hpp"
#include "geometry3d/hull_builder.hpp"

namespace fixstep::detail::space {
namespace {

/// The first of the points for which `measure` is greatest.
template <class Measure>
const Raw3& farthest(std::span<const Raw3> points, Measure measure) {
  const Raw3* best = points.data();
  auto most = measure(*best);
  for (const Raw3& point : points.subspan(1)) {
    const auto each = measure(point);
    best = each > most ? &point : best;
    most = each > most ? each : most;
  }
  return *best;
}

int64_t toward(int64_t direction, int64_t half) { return direction < 0 ? -half : half; }

}  // namespace

Raw3 Convex3::support(const Unit3& direction, int up) const {
  if (core == Core::Points)
    return farthest(points, [&](const Raw3& point) { return dot_wide(point, components(direction)); }) << up;
  const Raw3 corner = Raw3{toward(direction.x, half.x), toward(direction.y, half.y), toward(direction.z, half.z)} << up;
  if (core != Core::Cylinder) return corner;
  const Vec rim = along(polar(Vec{direction.x, direction.y}).direction, half.x << up);
  return {rim.x, rim.y, corner.z};
}

Raw3 turned_half(const Frame& turn, const Raw3& half) {
  if (!turn.turned) return half;
  const auto sizes = [](const Unit3& axis) { return as_unit(abs_each(components(axis))); };
  return rotate({sizes(turn.rotation.x), sizes(turn.rotation.y), sizes(turn.rotation.z)}, half);
}

Bounds3 Convex3::bounds(const Frame& turn) const {
  if (!turn.turned || core <= Core::Box) return Bounds3::about({}, turned_half(turn, half) + all_of(radius));
  const Matrix3 rows = inverse(turn.rotation);
  const auto reach = [&](const Unit3& row) { return dot(support(row, 0), row); };
  const Raw3 most{reach(rows.x), reach(rows.y), reach(rows.z)};
  return {core == Core::Cylinder ? -most : -Raw3{reach(-rows.x), reach(-rows.y), reach(-rows.z)}, most};
}

HullData::HullData(std::span<const Vec3> points, Faces faces) {
  Bounds3 box{raw(points[0]), raw(points[0])};
  for (const Vec3& point : points) box = box.with({raw(point), raw(point)});
  center_ = box.center();
  half_ = box.half();
  points_.reserve(points.size());
  for (const Vec3& point : points) points_.push_back(raw(point) - center_);

  // A large tetrahedron of the points, whose height is within a small factor of their least width.
  const Raw3 a = farthest(points_, [](const Raw3& point) { return sum_norm(point); });
  const Raw3 b = farthest(points_, [&](const Raw3& point) { return sum_norm(point - a); });
  const Raw3 c = farthest(points_, [&](const Raw3& point) {
    const Wide3 area = cross_wide(b - a, point - a);
    return magnitude(area.x) + magnitude(area.y) + magnitude(area.z);
  });
  const Raw3 normal = shrunk(cross_wide(b - a, c - a));
  if (is_zero(normal)) return;  // A point or a line, which no ray meets.
  const Raw3 apex = farthest(points_, [&](const Raw3& point) { return magnitude(dot_wide(point - a, normal)); });
  thickness_ = abs64(dot(apex - a, polar(normal).direction));
  if (faces == Faces::Built) build_faces({a, b, c, apex});
}

/// Flat points get an apex that is not theirs, and keep both sides of that pyramid's base.
void HullData::build_faces(std::array<Raw3, 4> tetrahedron) {
  auto& [a, b, c, apex] = tetrahedron;
  const bool coplanar = thickness_ == 0;
  if (coplanar)
    apex = (a + b + c) / 3 + along(polar(shrunk(cross_wide(b - a, c - a))).direction, sum_norm(half_) + touch_slack);
  HullBuilder hull(tetrahedron);
  for (const Raw3& point : points_) hull.add(point);

  constexpr uint32_t apex_place = 3;
  const std::span<const Raw3> added = hull.points();
  std::vector<bool> on_hull(added.size());
  for (const HullBuilder::Face& face : hull.faces()) {
    for (const uint32_t corner : face.corners) on_hull[corner] = !coplanar || corner != apex_place;
    const auto [first, second, third] = face.corners;
    if (thickness_ >= limits::min_size.raw() / 2) {
      planes_.push_back({face.normal, face.offset});
    } else if (on_hull[first] && on_hull[second] && on_hull[third]) {
      triangles_.push_back({added[first], added[second], added[third]});
      if (coplanar) triangles_.push_back({added[first], added[third], added[second]});
    }
  }
  points_.clear();
  for (size_t place = 0; place < on_hull.size(); ++place) {
    if (on_hull[place]) points_.push_back(added[place]);
  }

  // The triangles of one face have normals that differ only by rounding.
  const auto key = [](const Plane& plane) { return shift_down(components(plane.normal), 10); };
  const auto order = [&](const Plane& plane) {
    const Raw3 rough = key(plane);
    return std::tuple{rough.x, rough.y, rough.z, plane.normal.x, plane.normal.y, plane.normal.z, plane.offset};
  };
  sort_items(planes_, [&](const Plane& p, const Plane& q) { return order(p) < order(q); });
  const auto alike = [&](const Plane& p, const Plane& q) { return key(p) == key(q); };
  planes_.erase(std::unique(planes_.begin(), planes_.end(), alike), planes_.end());
}

Convex3 HullData::convex() const {
  Convex3 shape = Convex3::of(Convex3::Core::Points, half_);
  shape.flat = thickness_ <= 2 * touch_slack;
  shape.points = points_;
  shape.planes = planes_;
  shape.triangles = triangles_;
  return shape;
}

}  // namespace fixstep::detail::space
