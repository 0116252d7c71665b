#include "bench/outline.hpp"

#include <algorithm>
#include <limits>
#include <numbers>

namespace fixstep::bench {
namespace {

constexpr double endless = std::numeric_limits<double>::infinity();

// A box between two half discs, whose centers of mass lie 4r / 3pi beyond the ends of the core.
Moments capsule_moments(Point from, Point to, double radius) {
  const Point center = 0.5 * (from + to);
  const double half_core = length(to - from) / 2;
  const double box_area = 4 * half_core * radius;
  const double disc_area = std::numbers::pi * radius * radius;
  const double box = (half_core * half_core + radius * radius) / 3;
  const double disc = radius * radius / 2 + half_core * half_core + 8 * half_core * radius / (3 * std::numbers::pi);
  const double area = box_area + disc_area;
  return {area, area * center, box_area * box + disc_area * disc + area * dot(center, center)};
}

// A fan of triangles from the origin.
Moments polygon_moments(const std::vector<Point>& points) {
  Moments sum;
  Point a = points.back();
  for (const Point b : points) {
    const double area = cross(a, b) / 2;
    sum += {area, (area / 3) * (a + b), area * (dot(a, a) + dot(a, b) + dot(b, b)) / 6};
    a = b;
  }
  const double winding = std::copysign(1.0, sum.area);
  return {winding * sum.area, winding * sum.first, winding * sum.second};
}

double gap_along(Point axis, const Outline& a, const Outline& b) {
  const auto lowest = [](const Outline& outline, Point direction) {
    double low = endless;
    for (const Point point : outline.core) low = std::min(low, dot(point, direction));
    return low;
  };
  return std::max(lowest(b, axis) + lowest(a, -1 * axis), lowest(a, axis) + lowest(b, -1 * axis));
}

// The widest gap between the cores across or along an edge of `a`. Along matters for capsules that lie on one line.
double widest_gap(const Outline& a, const Outline& b) {
  double widest = -endless;
  if (a.core.size() == 1) return widest;
  Point from = a.core.back();
  for (const Point to : a.core) {
    const Point along = (1 / length(to - from)) * (to - from);
    widest = std::max({widest, gap_along(along, a, b), gap_along({-along.y, along.x}, a, b)});
    from = to;
  }
  return widest;
}

double edge_to_corner_distance(const Outline& a, const Outline& b) {
  double nearest = endless;
  Point from = a.core.back();
  for (const Point to : a.core) {
    const Point edge = to - from;
    for (const Point corner : b.core) {
      const double share = a.core.size() == 1 ? 0 : std::clamp(dot(corner - from, edge) / dot(edge, edge), 0.0, 1.0);
      nearest = std::min(nearest, length(corner - from - share * edge));
    }
    from = to;
  }
  return nearest;
}

}  // namespace

double Outline::reach() const {
  double farthest = 0;
  for (const Point point : core) farthest = std::max(farthest, length(point));
  return farthest + radius;
}

Outline Outline::placed(const Placement& placement) const {
  Outline outline = *this;
  for (Point& point : outline.core) point = placement(point);
  return outline;
}

Moments& Moments::operator+=(const Moments& other) {
  return *this = {area + other.area, first + other.first, second + other.second};
}

Moments moments_of(const Outline& outline) {
  if (outline.core.size() > 2) return polygon_moments(outline.core);
  return capsule_moments(outline.core.front(), outline.core.back(), outline.radius);
}

double overlap_depth(const Outline& a, const Outline& b) {
  const double gap = std::max(widest_gap(a, b), widest_gap(b, a));
  const bool cores_cross = gap < 0 && gap > -endless;
  const double distance = cores_cross ? gap : std::min(edge_to_corner_distance(a, b), edge_to_corner_distance(b, a));
  return a.radius + b.radius - distance;
}

}  // namespace fixstep::bench
