#include "dynamics/crowd/half_planes.hpp"

namespace fixstep::detail {
namespace {

/// The point of a line that is nearest `origin`, and in all the half-planes.
std::optional<Vec> nearest_on_line(std::span<const HalfPlane> planes, Vec origin, Unit direction, int64_t farthest) {
  constexpr int64_t parallel = unit_one >> 40;
  int64_t low = -farthest;
  int64_t high = farthest;
  for (const HalfPlane& plane : planes) {
    const int64_t shortfall = plane.least - dot(origin, plane.normal) - plane_slack;
    const int64_t slope = dot(direction, plane.normal);
    if (slope > parallel) {
      low = std::max(low, quotient(shortfall, slope, unit_bits));
    } else if (slope < -parallel) {
      high = std::min(high, -quotient(shortfall, -slope, unit_bits));
    } else if (shortfall > 0) {
      return {};
    }
  }
  if (low > high) return {};
  return origin + along(direction, std::clamp<int64_t>(0, low, high));
}

}  // namespace

// If `wanted` is outside the set, the answer lies on the edge of one of the half-planes that it is outside of.
std::optional<Vec> nearest_within(std::span<const HalfPlane> planes, Vec wanted, const Archetype& body,
                                  int64_t farthest) {
  if (body.lock_x && body.lock_y) return wanted;
  if (body.locked) return nearest_on_line(planes, wanted, body.lock_x ? Unit{0, unit_one} : Unit{}, farthest);
  bool outside = false;
  std::optional<Int128> least;
  Vec low;
  Vec high;
  for (const HalfPlane& plane : planes) {
    const int64_t shortfall = plane.least - dot(wanted, plane.normal);
    if (shortfall <= 0) continue;
    outside = true;
    const std::optional<Vec> point =
        nearest_on_line(planes, wanted + along(plane.normal, shortfall), perp(plane.normal), farthest);
    if (!point) continue;
    const Int128 distance = square(*point - wanted);
    if (!least || distance < *least) {
      least = distance;
      low = high = *point;
    } else if (distance == *least) {
      // Two edges give their corner with different rounding. The middle favors neither.
      low = {std::min(low.x, point->x), std::min(low.y, point->y)};
      high = {std::max(high.x, point->x), std::max(high.y, point->y)};
    }
  }
  if (!outside) return wanted;
  if (!least) return {};
  return (low + high) / 2;
}

}  // namespace fixstep::detail
