#include "dynamics/movers/plane_solver.hpp"

#include "fixstep/limits.hpp"

namespace fixstep::detail {
namespace {

constexpr int64_t most_wedge_gain = 16;
/// Less than the closing that time_of_impact ignores as rounding, so that an allowed motion never hits again.
constexpr int64_t rounding_slack = 4;

int64_t shortfall(Vec v, const Plane& plane) { return plane.least - dot(v, plane.normal); }
bool violates(Vec v, const Plane& plane) { return shortfall(v, plane) > rounding_slack; }
bool violates_any(Vec v, std::span<const Plane> planes) {
  return std::any_of(planes.begin(), planes.end(), [&](const Plane& plane) { return violates(v, plane); });
}

/// The nearest motion on the edge of one plane that the others allow.
std::optional<Vec> along_edge(Vec desired, const Plane& edge, std::span<const Plane> others, int64_t fastest) {
  const Unit tangent = perp(edge.normal);
  const Vec foot = along(edge.normal, edge.least);
  Vec v = foot + along(tangent, dot(desired, tangent));
  for (const Plane& other : others) {
    if (!violates(v, other)) continue;
    const int64_t slope = dot(tangent, other.normal);
    if (slope == 0) return {};
    const int64_t place = quotient(shortfall(foot, other), abs64(slope), unit_bits);
    if (place != clamp_abs(place, fastest)) return {};
    v = foot + along(tangent, slope < 0 ? -place : place);
  }
  if (violates_any(v, others)) return {};
  return v;
}

std::optional<Vec> on_free_axis(Vec desired, std::span<const Plane> planes, Locks locks, int64_t fastest) {
  if (locks.x && locks.y) return violates_any({}, planes) ? std::nullopt : std::optional{Vec{}};
  return along_edge(desired, {locks.x ? Unit{unit_one, 0} : Unit{0, unit_one}}, planes, fastest);
}

}  // namespace

// Incremental, as in Seidel's linear programming: if the best motion so far violates the next plane, the new best lies
// on that plane's edge.
std::optional<Vec> nearest_allowed(Vec desired, std::span<const Plane> planes, Locks locks) {
  int64_t fastest_plane = 0;
  for (const Plane& plane : planes) fastest_plane = std::max(fastest_plane, abs64(plane.least));
  const int64_t fastest = std::min(
      sum_norm(desired) + most_wedge_gain * std::min(fastest_plane, 4 * limits::speed.raw()), 4 * limits::speed.raw());
  if (locks.x || locks.y) return on_free_axis(desired, planes, locks, fastest);
  std::optional<Vec> best = desired;
  for (size_t i = 0; best && i < planes.size(); ++i) {
    if (violates(*best, planes[i])) best = along_edge(desired, planes[i], planes.first(i), fastest);
  }
  if (best == desired) return best;
  // Head on, rounding leaves a few raw units of motion, which would make a blocked mover creep.
  const bool negligible = !best || sum_norm(*best) <= 16 + (sum_norm(desired) >> 26);
  return negligible && !violates_any({}, planes) ? Vec{} : best;
}

}  // namespace fixstep::detail
