#include "geometry/sweep.hpp"

namespace fixstep::detail {
namespace {

constexpr int search_steps = 64;

/// How fast a contact point closes, in lengths per tick.
int64_t closing_at(const Sweep& a, const Sweep& b, Vec offset, const Manifold& manifold, uint32_t point) {
  const Vec arm = manifold.points[point].point;
  int64_t closing = dot(a.displacement - b.displacement, manifold.normal);
  if (a.hull->swing != 0) closing += mul(a.rotation, cross(arm, manifold.normal));
  if (b.hull->swing != 0) closing -= mul(b.rotation, cross(arm - offset, manifold.normal));
  return closing;
}

}  // namespace

int64_t time_of_circles(Vec apart, Vec relative_displacement, int64_t reach, int64_t touch, int64_t span) {
  if (!circles_may_meet(apart, relative_displacement, reach + touch)) return never;
  if (square(apart) <= square(reach + touch)) {
    return -dot(relative_displacement, polar(apart).direction) > closing_noise(relative_displacement) ? 0 : never;
  }
  // Measuring along and across the displacement keeps full precision for a small, fast body.
  const Polar path = polar(relative_displacement);
  const int64_t miss = abs64(cross(apart, path.direction));
  if (miss >= reach) return never;
  const int64_t distance = -dot(apart, path.direction) - root(mul_wide(reach - miss, reach + miss));
  // Count a touch just past the end of the span as at its end, so that simultaneous impacts there are solved together.
  if (distance > after(path.length, span) + touch / 2) return never;
  return std::min(quotient(std::max<int64_t>(distance, 0), path.length, time_bits), span);
}

// Conservative advancement. Along a fixed axis, the gap cannot shrink faster than the approach speed plus the speed
// that rotation gives both surfaces. So it is safe to advance by the gap over that sum. A pair that touches without
// approaching, as when a box pivots on a corner, would never advance, so it may sink by the slop in each iteration.
int64_t time_of_impact(const Sweep& a, const Sweep& b, int64_t span, int64_t depth, const ManifoldFilter* filter,
                       uint32_t* iterations) {
  const Tolerances tolerances{*a.hull, *b.hull};
  const Vec relative = b.displacement - a.displacement;
  const int64_t swing = a.swing() + b.swing();
  const int64_t noise = closing_noise(relative) + (swing >> 28);
  const int64_t near = tolerances.margin() + sum_norm(relative) + (a.rotation == 0 ? 0 : a.hull->swing) +
                       (b.rotation == 0 ? 0 : b.hull->swing);
  int64_t time = 0;
  for (int step = 0; step < search_steps; ++step) {
    const Pose pose_a = a.at(time);
    const Pose pose_b = b.at(time);
    Manifold manifold = collide(*a.hull, pose_a, *b.hull, pose_b, tolerances.margin());
    if (iterations != nullptr && manifold.gap <= near) ++*iterations;
    const int64_t gap = manifold.gap + depth;
    const bool touching = gap <= tolerances.touch();
    const bool revised = touching && filter != nullptr && filter->revise(manifold, pose_a, pose_b);
    const bool passing = revised && manifold.count == 0;
    const int64_t fastest = swing + (passing ? sum_norm(relative) : -dot(relative, manifold.normal));
    if (fastest <= noise) return never;

    const bool may_sink = touching || (swing != 0 && manifold.count != 0);
    const int64_t room = passing ? tolerances.margin() : std::max<int64_t>(gap, 0) + (may_sink ? tolerances.slop() : 0);
    int64_t advance = quotient(room, fastest, time_bits);
    for (uint32_t i = 0; i < manifold.count; ++i) {
      const int64_t closing = closing_at(a, b, pose_b.position - pose_a.position, manifold, i);
      if (closing <= noise) continue;
      const int64_t separation = manifold.points[i].separation + depth;
      if (separation <= tolerances.touch()) return time;
      advance = std::min(advance, quotient(separation, closing, time_bits));
    }
    if (advance > span - time) {
      const bool nearly =
          time < span && advance < 2 * whole_tick && after(fastest, advance - (span - time)) <= tolerances.touch();
      if (!nearly) return never;
      advance = span - time;
    }
    time += std::max<int64_t>(advance, 1);
    if (time > span) return never;
  }
  return time;
}

}  // namespace fixstep::detail
