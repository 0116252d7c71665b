#include "dynamics/movers/plane_solver.hpp"

#include "fixstep/limits.hpp"

namespace fixstep::detail {
namespace {

constexpr int64_t most_squirt = 16;
/// Less than the closing that time_of_touch takes for rounding, so that an allowed motion never hits again.
constexpr int64_t rounding_slack = 4;

int64_t shortfall(Vec v, const Limit& limit) { return limit.least - dot(v, limit.normal); }
bool breaks(Vec v, const Limit& limit) { return shortfall(v, limit) > rounding_slack; }
bool breaks_any(Vec v, std::span<const Limit> limits) {
  return std::any_of(limits.begin(), limits.end(), [&](const Limit& limit) { return breaks(v, limit); });
}

/// The nearest motion on the edge of one limit that the others allow.
std::optional<Vec> along_edge(Vec wish, const Limit& edge, std::span<const Limit> others, int64_t fastest) {
  const Unit tangent = perp(edge.normal);
  const Vec foot = along(edge.normal, edge.least);
  Vec v = foot + along(tangent, dot(wish, tangent));
  for (const Limit& other : others) {
    if (!breaks(v, other)) continue;
    const int64_t slope = dot(tangent, other.normal);
    if (slope == 0) return {};
    const int64_t place = quotient(shortfall(foot, other), abs64(slope), unit_bits);
    if (place != clamp_abs(place, fastest)) return {};
    v = foot + along(tangent, slope < 0 ? -place : place);
  }
  if (breaks_any(v, others)) return {};
  return v;
}

}  // namespace

// The limits are taken one by one. When the best motion so far breaks the next, the new best lies on that one's edge.
std::optional<Vec> nearest_allowed(Vec wish, std::span<const Limit> limits) {
  int64_t pace = 0;
  for (const Limit& limit : limits) pace = std::max(pace, abs64(limit.least));
  const int64_t fastest =
      std::min(sum_norm(wish) + most_squirt * std::min(pace, 4 * limits::speed.raw()), 4 * limits::speed.raw());
  std::optional<Vec> best = wish;
  for (size_t i = 0; best && i < limits.size(); ++i) {
    if (breaks(*best, limits[i])) best = along_edge(wish, limits[i], limits.first(i), fastest);
  }
  if (best == wish) return best;
  // What rounding leaves of a head-on wish would make a blocked mover creep.
  const bool crumb = !best || sum_norm(*best) <= 16 + (sum_norm(wish) >> 26);
  return crumb && !breaks_any({}, limits) ? Vec{} : best;
}

}  // namespace fixstep::detail
