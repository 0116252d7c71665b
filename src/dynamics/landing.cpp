#include "dynamics/landing.hpp"

#include "dynamics/bounds.hpp"
#include "dynamics/short_list.hpp"

namespace fixstep::detail {
namespace {

void climb(Tick& tick, uint32_t slot) {
  Bodies& bodies = tick.bodies;
  const int64_t elevation = bodies.elevation[slot].raw() + tick.timing.per_tick(bodies.vertical_velocity[slot].raw());
  bodies.elevation[slot] = fixed(clamp_abs(elevation, limits::coordinate.raw()));
  if (bodies.elevation[slot].raw() != elevation) bodies.vertical_velocity[slot] = {};
  tick.flights[slot].flags |= flight_flag::moved;
}

/// Whether a value is from 0 to `most`.
FIXSTEP_HOT bool is_within(int64_t value, int64_t most) {
  return static_cast<uint64_t>(value) <= static_cast<uint64_t>(most);
}

FIXSTEP_HOT uint8_t kept_flags(uint8_t flags, const Flight& flight) {
  return static_cast<uint8_t>((flags & ~flight_flag::kept) | (flight.flags & flight_flag::kept));
}

/// Most bodies fly a whole tick, within the bounds and too fast to be calm. Moves those, and returns the others.
ShortList fly_on(Tick& tick, std::span<const uint32_t> slots, const Bounds& bounds, ShortList others) {
  // Plain values, because a store to the flags would make the compiler read them again.
  const Flight* const flights = tick.flights.data();
  Vec2* const centers = tick.bodies.center.data();
  const Fixed* const climbs = tick.bodies.vertical_velocity.data();
  uint16_t* const calm_ticks = tick.bodies.calm_ticks.data();
  uint8_t* const flags = tick.bodies.flags.data();
  const Vec low = raw(bounds.min);
  const Vec high = raw(bounds.max);
  const int64_t settle_travel = tick.timing.per_tick(tick.settings.settle_speed.raw());
  ShortList::Room room;
  ShortList turning{room};
  for (const size_t slot : slots) {
    const Flight& flight = flights[slot];
    const Vec end = raw(centers[slot]) + flight.travel;
    if ((flight.clock | climbs[slot].raw()) != 0 || flight.has(flight_flag::taken) || end.x < low.x || end.y < low.y ||
        end.x > high.x || end.y > high.y ||
        (is_within(flight.travel.x + settle_travel, 2 * settle_travel) &&
         is_within(flight.travel.y + settle_travel, 2 * settle_travel))) [[unlikely]] {
      others.add(slot);
      continue;
    }
    centers[slot] = fixed(end);
    calm_ticks[slot] = 0;
    turning.add_if(flight.turn != 0, slot);
    flags[slot] = kept_flags(flags[slot], flight);
  }
  for (const uint32_t slot : turning.items())
    tick.bodies.set_angle(slot, tick.bodies.angle[slot].raw() + flights[slot].turn);
  return others;
}

FIXSTEP_SHORT bool is_calm(const Tick& tick, uint32_t slot) {
  const Bodies& bodies = tick.bodies;
  const Flight& flight = tick.flights[slot];
  const int64_t limit = tick.settings.settle_speed.raw();
  const auto slow = [&](Vec linear, int64_t angular, int64_t most) {
    const int64_t room = most - (angular == 0 ? 0 : mul_magnitude(angular, bodies.kind(slot).reach));
    return room >= 0 && square(linear) <= square(room);
  };
  if (max_norm(flight.travel) > tick.timing.per_tick(limit)) return false;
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

/// Notes what follows from where and how a body has landed.
FIXSTEP_SHORT void LandingStage::judge(Tick& tick, uint32_t slot, Share& share) {
  Bodies& bodies = tick.bodies;
  const Flight& flight = tick.flights[slot];
  if (flight.has(flight_flag::taken)) append(share.taken, slot);
  if (is_calm(tick, slot)) {
    if (2U * bodies.calm_ticks[slot] < tick.timing.rate) ++bodies.calm_ticks[slot];
    if (tick.settings.sleep && may_sleep(tick, slot)) append(share.drowsy, slot);
  } else {
    bodies.calm_ticks[slot] = 0;
  }
  bodies.flags[slot] = kept_flags(bodies.flags[slot], flight);
}

void LandingStage::land_share(Tick& tick, std::span<const uint32_t> slots, Share& share) {
  Bodies& bodies = tick.bodies;
  const Bounds bounds = bounds_of(tick.settings);
  ShortList::Room room;
  for_each_batch(slots, [&](std::span<const uint32_t> batch) {
    for (const uint32_t slot : fly_on(tick, batch, bounds, ShortList{room}).items()) {
      const Flight& flight = tick.flights[slot];
      const Vec start = raw(bodies.center[slot]);
      const Vec end = start + after(flight.travel, whole_tick - flight.clock);
      bodies.center[slot] = fixed(end);
      if (flight.turn != 0)
        bodies.set_angle(slot, bodies.angle[slot].raw() + after(flight.turn, whole_tick - flight.clock));
      if (bodies.vertical_velocity[slot].raw() != 0) climb(tick, slot);
      if (flight.has(flight_flag::taken) || clamped(end, bounds) == end) {
        judge(tick, slot, share);
      } else {
        append(share.outside, {slot, start});
      }
    }
  });
}

void LandingStage::run(Tick& tick) {
  const std::span<const uint32_t> awake = tick.bodies.awake;
  const uint32_t share_count = tick.workers.shares(awake.size(), bodies_per_thread);
  if (shares_.size() < share_count) shares_.resize(share_count);
  tick.workers.split(awake.size(), share_count, [&](uint32_t begin, uint32_t end, uint32_t number) {
    Share& share = shares_[number];
    share.taken.clear();
    share.drowsy.clear();
    share.outside.clear();
    land_share(tick, awake.subspan(begin, end - begin), share);
  });
  Share& all = shares_[0];
  for (const Share& share : std::span{shares_}.first(share_count)) {
    for (const auto& [slot, start] : share.outside) {
      enforce_bounds(tick, slot, start, bounds_of(tick.settings));
      judge(tick, slot, all);
    }
    if (&share == &all) continue;
    all.taken.insert(all.taken.end(), share.taken.begin(), share.taken.end());
    all.drowsy.insert(all.drowsy.end(), share.drowsy.begin(), share.drowsy.end());
  }
  tick.flown = tick.bodies.awake;
}

void LandingStage::disable_taken(Tick& tick) {
  const std::vector<uint32_t>& taken = shares_[0].taken;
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
  end_touches(tick.pairs.touches, EventType::ContactEnd, {whole_tick, UINT32_MAX}, tick.events, gone);
  end_touches(tick.pairs.sensed, EventType::SensorExit, {whole_tick, UINT32_MAX}, tick.events, gone);
}

}  // namespace fixstep::detail
