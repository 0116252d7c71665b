#include "geometry/mass.hpp"

#include <vector>

namespace fixstep::detail {
namespace {

constexpr int64_t quarter_pi = 3'622'009'729'038'561'421;  // Q2.62

Int128 disc_area(int64_t radius) { return mul_wide(portion(radius, quarter_pi), 4 * radius); }

Spread rounded_spread(const Hull& hull) {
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
  const int64_t caps_share = wide_quotient(caps, area, 24);
  return {(first + last) / 2, root(area), root((of_caps * caps_share + of_middle * ((1 << 24) - caps_share)) >> 24)};
}

Spread triangle_spread(Vec a, Vec b, Vec c) {
  return {(a + b + c) / 3, root(static_cast<Int128>(magnitude(cross_wide(b - a, c - a))) / 2),
          root((square(b - a) + square(c - b) + square(a - c)) / 36)};
}

}  // namespace

Spread combine(std::span<const Spread> sheets) {
  if (sheets.size() == 1) return sheets[0].root_area == 0 ? Spread{} : sheets[0];
  Int128 area = 0;
  for (const Spread& sheet : sheets) area += square(sheet.root_area);
  if (area == 0) return {};
  const auto share_of = [&](const Spread& sheet) { return wide_quotient(square(sheet.root_area), area, unit_bits); };
  Vec center;
  for (const Spread& sheet : sheets) center += portion(sheet.center, share_of(sheet));
  Int128 inertia = 0;
  for (const Spread& sheet : sheets) {
    const int64_t about_center = root(square(sheet.gyration) + square(sheet.center - center));
    inertia += mul_wide(portion(about_center, share_of(sheet)), about_center);
  }
  return {center, root(area), root(inertia)};
}

Spread spread_of(const Hull& hull) {
  if (hull.corners.size() < 3) return rounded_spread(hull);
  // A fan about the mean of the corners keeps a symmetric polygon's center exact.
  Vec hub;
  for (const Corner& corner : hull.corners) hub += corner.point;
  hub = hub / static_cast<int64_t>(hull.corners.size());
  std::vector<Spread> fan;
  for (size_t i = 0; i < hull.corners.size(); ++i) {
    fan.push_back(
        triangle_spread({}, hull.corners[i].point - hub, hull.corners[(i + 1) % hull.corners.size()].point - hub));
  }
  Spread whole = combine(fan);
  whole.center += hub;
  return whole;
}

}  // namespace fixstep::detail
