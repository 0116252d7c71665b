#include "dynamics/integrate/bounds.hpp"

namespace fixstep::detail {
namespace {

/// The fraction of a segment that lies outside the bounds, where `whole_tick` is all of it. Its end must be outside.
int64_t fraction_outside(Vec start, Vec end, const Bounds& bounds) {
  if (clamped(start, bounds) != start) return whole_tick;
  const auto of_axis = [](int64_t beyond, int64_t length) {
    return beyond == 0                      ? 0
           : abs64(beyond) >= abs64(length) ? whole_tick
                                            : quotient(abs64(beyond), abs64(length), time_bits);
  };
  const Vec past = end - clamped(end, bounds);
  return std::max(of_axis(past.x, end.x - start.x), of_axis(past.y, end.y - start.y));
}

int64_t time_of_crossing(const Motion& motion, int64_t outside) {
  return whole_tick - after(whole_tick - motion.local_time, outside);
}

}  // namespace

Bounds bounds_of(const WorldSettings& settings) {
  constexpr Vec2 corner{limits::coordinate, limits::coordinate};
  return settings.bounds.value_or(Bounds{-corner, corner, BoundsMode::Eject});
}

int64_t time_of_ejection(const WorldSettings& settings, const Motions& motions, uint32_t slot) {
  if (!is_ejected_at(settings, motions, slot, whole_tick)) return never;
  const Vec start = raw(motions.bodies().center[slot]);
  return time_of_crossing(motions[slot],
                          fraction_outside(start, motions.center_at(slot, whole_tick), bounds_of(settings)));
}

bool keep_within_bounds(const WorldSettings& settings, Bodies& bodies, Motions& motions, uint32_t slot) {
  FIXSTEP_ASSERT(clamps(settings));
  const Bounds& bounds = *settings.bounds;
  const Motion& motion = motions[slot];
  const int64_t span = whole_tick - motion.local_time;
  bool changed = false;
  const auto keep = [&](Fixed center, Fixed low, Fixed high, int64_t displacement, Fixed& velocity) {
    const int64_t to_bound = std::max<int64_t>((displacement < 0 ? center - low : high - center).raw(), 0);
    if (abs64(after(displacement, span)) <= to_bound) return displacement;
    if ((velocity < 0) == (displacement < 0)) velocity = 0;
    changed = true;
    return quotient(displacement < 0 ? -to_bound : to_bound, span, time_bits);
  };
  const Vec2 center = bodies.center[slot];
  Vec2& velocity = bodies.velocity[slot];
  const Vec displacement{keep(center.x, bounds.min.x, bounds.max.x, motion.displacement.x, velocity.x),
                         keep(center.y, bounds.min.y, bounds.max.y, motion.displacement.y, velocity.y)};
  if (changed) {
    motions.redirect(slot, displacement, motion.rotation);
    motions.raise(slot, motion_flag::constrained);
  }
  if (motion.has(motion_flag::constrained) && velocity == Vec2{}) motions.lower(slot, motion_flag::speeding_up);
  return changed;
}

void clamp_to_bounds(const Bounds& bounds, Bodies& bodies, Motions& motions, uint32_t slot) {
  const Vec end = raw(bodies.center[slot]);
  const Vec past = end - clamped(end, bounds);
  Vec velocity = raw(bodies.velocity[slot]);
  if (past.x != 0 && (past.x < 0) == (velocity.x < 0)) velocity.x = 0;
  if (past.y != 0 && (past.y < 0) == (velocity.y < 0)) velocity.y = 0;
  bodies.center[slot] = fixed(end - past);
  bodies.velocity[slot] = fixed(velocity);
  // Whether it may sleep goes by how far it really went.
  const Motion& motion = motions[slot];
  motions.redirect(slot, motion.displacement - past, motion.rotation);
  motions.raise(slot, motion_flag::disturbed);
  if (is_zero(velocity)) motions.lower(slot, motion_flag::speeding_up);
}

int64_t eject(const Bounds& bounds, Bodies& bodies, Motions& motions, uint32_t slot, Vec start) {
  const Vec end = raw(bodies.center[slot]);
  const Vec past = end - clamped(end, bounds);
  const int64_t outside = fraction_outside(start, end, bounds);
  Vec center = clamped(end - after(end - start, outside), bounds);
  // Rounding must not leave it a few raw units inside.
  if (past.x != 0 && abs64(end.x - past.x - center.x) <= 4) center.x = end.x - past.x;
  if (past.y != 0 && abs64(end.y - past.y - center.y) <= 4) center.y = end.y - past.y;
  bodies.center[slot] = fixed(center);
  bodies.stop(slot);
  motions.raise(slot, motion_flag::out_of_play);
  return time_of_crossing(motions[slot], outside);
}

}  // namespace fixstep::detail
