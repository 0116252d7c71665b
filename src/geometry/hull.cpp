#include "geometry/hull.hpp"

#include <span>

#include "fixstep/limits.hpp"
#include "geometry/distance.hpp"
#include "geometry/mass.hpp"
#include "geometry/outline.hpp"
#include "geometry/range_checks.hpp"

namespace fixstep::detail {
namespace {

int64_t checked_size(std::string_view field, Fixed size) {
  require_range(field, size, limits::min_size, limits::max_size);
  return size.raw();
}

int64_t checked_corner_radius(Fixed radius) {
  require_range("corner_radius", radius, 0, limits::max_size);
  return radius.raw();
}

bool is_rectangle(const Hull& hull) {
  const std::vector<Corner>& corners = hull.corners;
  if (corners.size() != 4) return false;
  for (size_t i = 0; i < 4; ++i) {
    if (corners[(i + 1) % 4].normal != perp(corners[i].normal) ||
        corners[i].point + corners[(i + 2) % 4].point != hull.centroid * 2)
      return false;
  }
  return true;
}

/// Normals and size are computed before `pose` is applied, so that its rounding does not affect them.
Hull make_hull(const std::vector<Vec>& points, int64_t radius, const Pose& pose) {
  Hull hull;
  hull.radius = radius;
  for (size_t i = 0; i < points.size(); ++i) {
    hull.corners.push_back({points[i], -perp(polar(points[(i + 1) % points.size()] - points[i]).direction)});
  }
  hull.centroid = mass_data_of(hull).center;
  hull.size = points.size() == 2 && radius > 0 ? radius : limits::max_size.raw();
  for (Corner& corner : hull.corners) {
    if (points.size() > 2) hull.size = std::min(hull.size, dot(corner.point - hull.centroid, corner.normal) + radius);
    corner = {rotate(pose.rotation, corner.point), rotate(pose.rotation, corner.normal)};
  }
  hull.centroid = rotate(pose.rotation, hull.centroid);
  translate(hull, pose.position);
  hull.rectangle = is_rectangle(hull);
  return hull;
}

std::vector<Hull> hulls_of(const Circle& circle, const Pose& pose) {
  return {make_circle(pose.position, checked_size("radius", circle.radius))};
}

std::vector<Hull> hulls_of(const Box& box, const Pose& pose) {
  const int64_t half_width = checked_size("width", box.width) / 2;
  const int64_t half_height = checked_size("height", box.height) / 2;
  const int64_t largest = std::min(half_width, half_height);
  // Half of a decimal may round a step below the decimal that is its half.
  if (checked_corner_radius(box.corner_radius) > largest + 1)
    throw Error(ErrorCode::OutOfRange, "corner_radius", "must be at most half of the width and of the height");
  const int64_t radius = std::min(box.corner_radius.raw(), largest);
  const auto core_of = [&](int64_t half) { return half - radius > touch_slack ? half - radius : 0; };
  const int64_t x = core_of(half_width);
  const int64_t y = core_of(half_height);
  if (x == 0 && y == 0) return {make_circle(pose.position, radius)};
  if (x == 0 || y == 0) return {make_hull({{-x, -y}, {x, y}}, radius, pose)};
  return {make_hull({{-x, -y}, {x, -y}, {x, y}, {-x, y}}, radius, pose)};
}

std::vector<Hull> hulls_of(const Capsule& capsule, const Pose& pose) {
  const int64_t radius = checked_size("radius", capsule.radius);
  const int64_t half_core = checked_size("length", capsule.length) / 2 - radius;
  if (half_core <= 1) return {make_circle(pose.position, radius)};
  return {make_hull({{-half_core, 0}, {half_core, 0}}, radius, pose)};
}

std::vector<Hull> hulls_of(const Polygon& polygon, const Pose& pose) {
  const int64_t radius = checked_corner_radius(polygon.corner_radius);
  Hull hull = make_hull(convex_outline(polygon.points), radius, pose);
  if (hull.size < limits::min_size.raw() / 8) {
    throw Error(ErrorCode::OutOfRange, "points", "the polygon is thinner than the smallest size, 0.001");
  }
  return {std::move(hull)};
}

std::vector<Hull> hulls_of(const Chain& chain, const Pose& pose) {
  const std::vector<Vec> points = chain_outline(chain.points, chain.loop);
  const size_t given = chain.points.size() - (chain.loop ? 0 : 1);
  if (!chain.materials.empty() && chain.materials.size() != given) {
    throw Error(ErrorCode::InvalidValue, "materials",
                "must have one entry for each segment, which makes " + std::to_string(given) + ", not " +
                    std::to_string(chain.materials.size()));
  }
  std::vector<Hull> hulls(chain.loop ? points.size() : points.size() - 1);
  for (size_t i = 0; i < hulls.size(); ++i) hulls[i] = make_hull({points[i], points[(i + 1) % points.size()]}, 0, pose);
  return hulls;
}

}  // namespace

std::vector<Hull> make_hulls(const Geometry& geometry, const Pose& pose) {
  return std::visit([&](const auto& shape) { return hulls_of(shape, pose); }, geometry);
}

Hull make_circle(Vec center, int64_t radius) { return {radius, radius, length(center), {{center, {}}}, center}; }

void translate(Hull& hull, Vec offset) {
  hull.centroid += offset;
  hull.swing = 0;
  for (Corner& corner : hull.corners) {
    corner.point += offset;
    hull.swing = std::max(hull.swing, length(corner.point));
  }
}

CoreBounds turning_bounds(const Hull& hull, Unit rotation, int64_t turn) {
  const auto times = [](int64_t a, int64_t b) { return static_cast<int64_t>(mul_wide(4 * a, b) >> 64); };
  Vec low{INT64_MAX, INT64_MAX};
  Vec high{INT64_MIN, INT64_MIN};
  const bool centered = hull.rectangle && is_zero(hull.centroid);
  for (const Corner& corner : std::span{hull.corners.data(), centered ? 2 : hull.corners.size()}) {
    const Vec point{times(corner.point.x, rotation.x) - times(corner.point.y, rotation.y),
                    times(corner.point.x, rotation.y) + times(corner.point.y, rotation.x)};
    low = {std::min(low.x, point.x), std::min(low.y, point.y)};
    high = {std::max(high.x, point.x), std::max(high.y, point.y)};
  }
  if (centered) {
    high = {std::max(high.x, -low.x), std::max(high.y, -low.y)};
    low = -high;
  }
  const int64_t swing = mul_magnitude(clamp_abs(turn, 2 * Fixed::raw_one), hull.swing);
  return {{std::max(low.x - swing, -hull.swing), std::max(low.y - swing, -hull.swing)},
          {std::min(high.x + swing, hull.swing), std::min(high.y + swing, hull.swing)}};
}

Aabb bounding_box(const Hull& hull, const Pose& pose, int64_t pad) {
  Vec low{INT64_MAX, INT64_MAX};
  Vec high{INT64_MIN, INT64_MIN};
  for (const Corner& corner : hull.corners) {
    const Vec point = rotate(pose.rotation, corner.point);
    low = {std::min(low.x, point.x), std::min(low.y, point.y)};
    high = {std::max(high.x, point.x), std::max(high.y, point.y)};
  }
  const Vec reach{hull.radius + pad, hull.radius + pad};
  return {fixed(pose.position + low - reach), fixed(pose.position + high + reach)};
}

}  // namespace fixstep::detail
