#include "dynamics/integrate/bounds.hpp"

namespace fixstep::detail {
namespace {

/// The part of a stretch that is past the bounds, which its end is.
int64_t part_outside(Vec start, Vec end, const Bounds& bounds) {
  if (clamped(start, bounds) != start) return whole_tick;
  const auto of_axis = [](int64_t beyond, int64_t length) {
    return beyond == 0                      ? 0
           : abs64(beyond) >= abs64(length) ? whole_tick
                                            : quotient(abs64(beyond), abs64(length), time_bits);
  };
  const Vec past = end - clamped(end, bounds);
  return std::max(of_axis(past.x, end.x - start.x), of_axis(past.y, end.y - start.y));
}

/// Puts a body where its last stretch crossed the bounds, and stops it.
void eject(Tick& tick, uint32_t slot, Vec start, const Bounds& bounds) {
  Motion& motion = tick.motions[slot];
  const Vec end = raw(tick.bodies.center[slot]);
  const Vec past = end - clamped(end, bounds);
  const Vec path = end - start;
  const int64_t outside = part_outside(start, end, bounds);
  Vec center = clamped(end - after(path, outside), bounds);
  // Rounding must not leave it a hair inside.
  if (past.x != 0 && abs64(end.x - past.x - center.x) <= 4) center.x = end.x - past.x;
  if (past.y != 0 && abs64(end.y - past.y - center.y) <= 4) center.y = end.y - past.y;
  tick.bodies.center[slot] = fixed(center);
  tick.bodies.stop(slot);
  motion.flags |= motion_flag::taken;
  const int64_t time = whole_tick - after(whole_tick - motion.local_time, outside);
  tick.events.add(EventType::BoundsExit, {time, UINT32_MAX}, {slot, none}).point = fixed(center);
}

void clamp(Tick& tick, uint32_t slot, const Bounds& bounds) {
  const Vec end = raw(tick.bodies.center[slot]);
  const Vec past = end - clamped(end, bounds);
  Vec velocity = raw(tick.bodies.velocity[slot]);
  if (past.x != 0 && (past.x < 0) == (velocity.x < 0)) velocity.x = 0;
  if (past.y != 0 && (past.y < 0) == (velocity.y < 0)) velocity.y = 0;
  tick.bodies.center[slot] = fixed(end - past);
  tick.bodies.velocity[slot] = fixed(velocity);
  Motion& motion = tick.motions[slot];
  motion.displacement -= past;
  motion.flags |= motion_flag::disturbed;
  if (is_zero(velocity)) motion.flags &= static_cast<uint16_t>(~motion_flag::speeding_up);
}

}  // namespace

Bounds bounds_of(const WorldSettings& settings) {
  constexpr Vec2 corner{limits::coordinate, limits::coordinate};
  return settings.bounds.value_or(Bounds{-corner, corner, BoundsMode::Eject});
}

int64_t time_of_ejection(const Tick& tick, uint32_t slot) {
  if (!is_gone_at(tick, slot, whole_tick)) return never;
  const int64_t outside =
      part_outside(raw(tick.bodies.center[slot]), tick.center_at(slot, whole_tick), bounds_of(tick.settings));
  return whole_tick - after(whole_tick - tick.motions[slot].local_time, outside);
}

bool keep_within_bounds(Tick& tick, uint32_t slot) {
  if (!clamps(tick.settings)) return false;
  const Bounds& bounds = *tick.settings.bounds;
  Motion& motion = tick.motions[slot];
  const int64_t span = whole_tick - motion.local_time;
  bool changed = false;
  const auto keep = [&](Fixed center, Fixed low, Fixed high, int64_t& displacement, Fixed& velocity) {
    const int64_t room =
        displacement < 0 ? std::max<int64_t>((center - low).raw(), 0) : std::max<int64_t>((high - center).raw(), 0);
    if (abs64(after(displacement, span)) <= room) return;
    if ((velocity < 0) == (displacement < 0)) velocity = 0;
    displacement = quotient(displacement < 0 ? -room : room, span, time_bits);
    motion.flags |= motion_flag::steered;
    changed = true;
  };
  const Vec2 center = tick.bodies.center[slot];
  Vec2& velocity = tick.bodies.velocity[slot];
  keep(center.x, bounds.min.x, bounds.max.x, motion.displacement.x, velocity.x);
  keep(center.y, bounds.min.y, bounds.max.y, motion.displacement.y, velocity.y);
  if (motion.has(motion_flag::steered) && velocity == Vec2{})
    motion.flags &= static_cast<uint16_t>(~motion_flag::speeding_up);
  return changed;
}

void enforce_bounds(Tick& tick, uint32_t slot, Vec start, const Bounds& bounds) {
  bounds.mode == BoundsMode::Clamp ? clamp(tick, slot, bounds) : eject(tick, slot, start, bounds);
}

}  // namespace fixstep::detail
