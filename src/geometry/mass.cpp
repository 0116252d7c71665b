#include "geometry/mass.hpp"

#include <vector>

#include "fixstep/math.hpp"

namespace fixstep::detail {
namespace {

constexpr int64_t quarter_pi = 3'622'009'729'038'561'421;  // Q2.62

Int128 disc_area(int64_t radius) { return mul_wide(portion(radius, quarter_pi), 4 * radius); }

MassData capsule_mass_data(const Hull& hull) {
  const Vec first = hull.corners.front().point;
  const Vec last = hull.corners.back().point;
  const int64_t radius = hull.radius;
  const int64_t span = length(last - first);
  const Int128 caps = disc_area(radius);
  const Int128 area = caps + mul_wide(span, 2 * radius);
  if (area == 0) return {(first + last) / 2, 0, 0};
  // The caps' centroids lie 4r/(3 pi) beyond the ends of the core, which the parallel-axis rule turns into this.
  const int64_t beyond = quotient(radius, 3 * (quarter_pi / 4), unit_bits - 2);
  const Int128 of_caps = square(radius) / 2 + square(span) / 4 + mul_wide(span, beyond);
  const Int128 of_middle = (square(span) + square(2 * radius)) / 12;
  const int64_t caps_fraction = wide_quotient(caps, area, 24);
  return {(first + last) / 2, root(area),
          root((of_caps * caps_fraction + of_middle * ((1 << 24) - caps_fraction)) >> 24)};
}

MassData triangle_mass_data(Vec a, Vec b, Vec c) {
  return {(a + b + c) / 3, root(static_cast<Int128>(magnitude(cross_wide(b - a, c - a))) / 2),
          root((square(b - a) + square(c - b) + square(a - c)) / 36)};
}

/// The rectangle that a radius adds outside the edge from `a` to `b`.
MassData strip_mass_data(Vec a, Vec b, Unit normal, int64_t radius) {
  const int64_t span = length(b - a);
  return {(a + b + along(normal, radius)) / 2, root(mul_wide(span, radius)),
          root((square(span) + square(radius)) / 12)};
}

/// The circular sector that a radius adds at a corner, between the normals of its two edges.
MassData sector_mass_data(Vec corner, Unit from, Unit to, int64_t radius) {
  const Vec2 turn = fixed(unrotate(from, to));
  const int64_t half_angle = atan2(abs(turn.y), turn.x).raw() / 2;
  if (half_angle == 0) return {};
  // The centroid lies 2 r sin(h) / 3 h from the corner. The normals' tips are 2 sin(h) apart.
  const Polar sine = polar(components(to) / 4 - components(from) / 4);
  const int64_t sine_ratio = std::min(quotient(sine.length, half_angle, 33), unit_one);
  const int64_t out = portion(2 * radius / 3, sine_ratio);
  return {corner - along(perp(sine.direction), out), root(mul_wide(mul(radius, half_angle), radius)),
          root(std::max<Int128>(square(radius) / 2 - square(out), 0))};
}

}  // namespace

MassData combine(std::span<const MassData> shapes) {
  if (shapes.size() == 1) return shapes[0].root_area == 0 ? MassData{} : shapes[0];
  Int128 area = 0;
  for (const MassData& shape : shapes) area += square(shape.root_area);
  if (area == 0) return {};
  const auto area_fraction = [&](const MassData& shape) {
    return wide_quotient(square(shape.root_area), area, unit_bits);
  };
  Vec center;
  for (const MassData& shape : shapes) center += portion(shape.center, area_fraction(shape));
  Int128 inertia = 0;
  for (const MassData& shape : shapes) {
    const int64_t about_center = root(square(shape.gyration) + square(shape.center - center));
    inertia += mul_wide(portion(about_center, area_fraction(shape)), about_center);
  }
  return {center, root(area), root(inertia)};
}

MassData combine(std::span<const MassPart> parts) {
  Fixed densest;
  for (const MassPart& part : parts) densest = max(densest, part.density);
  // A lighter part counts as one of the greatest density with less area.
  std::vector<MassData> shapes;
  for (const MassPart& part : parts) {
    MassData& shape = shapes.emplace_back(part.shape);
    if (part.density == densest) continue;
    const int64_t ratio = quotient(part.density.raw(), densest.raw(), unit_bits);
    shape.root_area = portion(shape.root_area, root(mul_wide(ratio, unit_one)));
  }
  return combine(shapes);
}

Fixed total_mass(std::span<const MassPart> parts) {
  Fixed mass;
  // In this order, since an area alone may be too large or too small for a Fixed.
  for (const MassPart& part : parts) mass += fixed(part.shape.root_area) * part.density * fixed(part.shape.root_area);
  return mass;
}

MassData mass_data_of(const Hull& hull) {
  if (hull.corners.size() < 3) return capsule_mass_data(hull);
  // A fan about the mean of the corners keeps a symmetric polygon's center exact.
  Vec hub;
  for (const Corner& corner : hull.corners) hub += corner.point;
  hub = hub / static_cast<int64_t>(hull.corners.size());
  std::vector<MassData> fan;
  for (size_t i = 0; i < hull.corners.size(); ++i) {
    const Corner& own = hull.corners[i];
    const Corner& next = hull.corners[(i + 1) % hull.corners.size()];
    fan.push_back(triangle_mass_data({}, own.point - hub, next.point - hub));
    if (hull.radius == 0) continue;
    fan.push_back(strip_mass_data(own.point - hub, next.point - hub, own.normal, hull.radius));
    fan.push_back(sector_mass_data(next.point - hub, own.normal, next.normal, hull.radius));
  }
  MassData whole = combine(fan);
  whole.center += hub;
  return whole;
}

}  // namespace fixstep::detail
