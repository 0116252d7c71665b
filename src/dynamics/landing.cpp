#include "dynamics/landing.hpp"

#include "dynamics/bounds.hpp"

namespace fixstep::detail {
namespace {

void climb(Tick& tick, uint32_t slot) {
  Bodies& bodies = tick.bodies;
  const int64_t elevation = bodies.elevation[slot].raw() + tick.timing.per_tick(bodies.vertical_velocity[slot].raw());
  bodies.elevation[slot] = fixed(clamp_abs(elevation, limits::coordinate.raw()));
  if (bodies.elevation[slot].raw() != elevation) bodies.vertical_velocity[slot] = {};
  tick.flights[slot].flags |= flight_flag::moved;
}

bool is_calm(const Tick& tick, uint32_t slot) {
  const Bodies& bodies = tick.bodies;
  const Flight& flight = tick.flights[slot];
  const int64_t limit = tick.settings.settle_speed.raw();
  const auto slow = [&](Vec linear, int64_t angular, int64_t most) {
    const int64_t room = most - (angular == 0 ? 0 : mul_magnitude(angular, bodies.kind(slot).reach));
    return room >= 0 && square(linear) <= square(room);
  };
  // A blocked mover keeps its velocity, but goes nowhere.
  const Vec velocity = bodies.kind(slot).traits.response == Response::Slide && bodies.kind(slot).motion == Motion::Mover
                           ? Vec{}
                           : raw(bodies.velocity[slot]);
  return slow(velocity, bodies.angular_velocity[slot].raw(), limit) &&
         slow(flight.travel, flight.turn, tick.timing.per_tick(limit)) &&
         abs64(bodies.vertical_velocity[slot].raw()) <= limit;
}

/// Sleep stops a body, so only one that would stop anyway may fall asleep while it still moves.
bool may_sleep(const Tick& tick, uint32_t slot) {
  const Bodies& bodies = tick.bodies;
  const Flight& flight = tick.flights[slot];
  const Archetype& kind = bodies.kind(slot);
  const bool still = bodies.velocity[slot] == Vec2{} && bodies.angular_velocity[slot] == 0;
  if (bodies.vertical_velocity[slot] != 0 || flight.has(flight_flag::sleepless | flight_flag::taken)) return false;
  if (kind.motion == Motion::Kinematic) return still && !flight.moves();
  if (2U * bodies.calm_ticks[slot] < tick.timing.rate) return false;
  return flight.has(flight_flag::solved) ||
         ((still || (kind.dragged && kind.motion != Motion::Mover)) && !flight.has(flight_flag::speeding_up));
}

}  // namespace

void land_all(Tick& tick, std::vector<uint32_t>& taken, std::vector<uint32_t>& drowsy) {
  Bodies& bodies = tick.bodies;
  const Bounds bounds = bounds_of(tick.settings);
  const int64_t settle_travel = tick.timing.per_tick(tick.settings.settle_speed.raw());
  taken.clear();
  drowsy.clear();
  // Plain pointers, because a store to the flags would make the compiler read each vector again.
  Flight* const flights = tick.flights.data();
  Vec2* const centers = bodies.center.data();
  const Fixed* const climbs = bodies.vertical_velocity.data();
  uint16_t* const calm_ticks = bodies.calm_ticks.data();
  uint8_t* const flags = bodies.flags.data();
  const Vec low = raw(bounds.min);
  const Vec high = raw(bounds.max);
  for (const uint32_t slot : bodies.awake) {
    Flight& flight = flights[slot];
    const Vec start = raw(centers[slot]);
    const Vec end = start + (flight.clock == 0 ? flight.travel : after(flight.travel, whole_tick - flight.clock));
    centers[slot] = fixed(end);
    if (flight.turn != 0)
      bodies.set_angle(slot, bodies.angle[slot].raw() + after(flight.turn, whole_tick - flight.clock));
    if (climbs[slot].raw() != 0) climb(tick, slot);
    if (((end.x - low.x) | (end.y - low.y) | (high.x - end.x) | (high.y - end.y)) < 0 &&
        !flight.has(flight_flag::taken)) [[unlikely]] {
      enforce_bounds(tick, slot, start, bounds);
    }
    if (flight.has(flight_flag::taken)) taken.push_back(slot);
    if (max_norm(flight.travel) > settle_travel || !is_calm(tick, slot)) {
      calm_ticks[slot] = 0;
    } else {
      if (2U * calm_ticks[slot] < tick.timing.rate) ++calm_ticks[slot];
      if (tick.settings.sleep && may_sleep(tick, slot)) drowsy.push_back(slot);
    }
    flags[slot] = static_cast<uint8_t>((flags[slot] & ~flight_flag::kept) | (flight.flags & flight_flag::kept));
  }
  tick.flown = bodies.awake;
}

void disable_taken(Tick& tick, std::span<const uint32_t> taken) {
  if (taken.empty()) return;
  Bodies& bodies = tick.bodies;
  for (const uint32_t slot : taken) {
    bodies.open_dormant(slot);
    bodies.flags[slot] = body_flag::alive;
    bodies.close(slot, false);
  }
  const auto gone = [&](const Touch& touch) {
    return !bodies.has(touch.key.a, body_flag::enabled) || !bodies.has(touch.key.b, body_flag::enabled);
  };
  end_touches(tick.pairs.touches, EventType::ContactEnd, {whole_tick, UINT32_MAX}, bodies, tick.events, gone);
  end_touches(tick.pairs.sensed, EventType::SensorExit, {whole_tick, UINT32_MAX}, bodies, tick.events, gone);
}

}  // namespace fixstep::detail
