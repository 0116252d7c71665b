#pragma once

#include <vector>

#include "dynamics/candidates.hpp"
#include "dynamics/event_log.hpp"
#include "dynamics/flight.hpp"

namespace fixstep::detail {

/// What forces other than gravity add to a body's velocities over the tick.
struct Kick {
  Vec velocity;
  int64_t spin = 0;
};

/// What a body's launch would have been, but for bounds that clamp.
struct FreeFlight {
  uint32_t slot = 0;
  Vec velocity;
  Vec travel;
};

struct alignas(64) LaunchShare {
  std::vector<FreeFlight> clamped_flights;
};

/// What the stages of a step share: the state that they change, and the working data that passes between them.
struct Tick {
  Tick(const WorldSettings& world_settings, Bodies& all_bodies, Pairs& all_pairs, Joints& all_joints,
       RestingIndex& index)
      : settings(world_settings),
        bodies(all_bodies),
        pairs(all_pairs),
        joints(all_joints),
        resting(index),
        timing(world_settings),
        broadphase(bodies, resting),
        candidates(bodies, joints, broadphase) {}

  const WorldSettings& settings;
  Bodies& bodies;
  Pairs& pairs;
  Joints& joints;
  RestingIndex& resting;

  Workers workers;
  Timing timing;
  Vec gravity_kick;
  std::vector<Kick> kicks;      ///< By slot; empty until the first force, and all zeros between steps.
  std::vector<Flight> flights;  ///< By slot.
  std::vector<uint32_t> flown;  ///< The slots whose flights the last step used.
  std::vector<Leg> legs;        ///< Each body's are in time order.
  std::vector<LaunchShare> launch_shares;
  Broadphase broadphase;
  Candidates candidates;
  EventLog events;
  /// Sleepers that were hit or pushed, and their parked pairs. Their islands wake as the tick ends.
  std::vector<PairKey> stirred_pairs;
  std::vector<uint32_t> stirred;

  /// Forgets a step that the game's pair filter cut short.
  void abandon() {
    kicks.clear();
    flights.clear();
    flown.clear();
    stirred_pairs.clear();
    stirred.clear();
    events.clear();
    candidates.abandon();
  }

  /// What gravity and forces add to a body's velocity over the whole tick.
  [[nodiscard]] FIXSTEP_SHORT Vec kick_of(uint32_t slot, const Archetype& kind) const {
    if (kind.motion < Motion::Mover) return {};
    const int64_t factor = kind.traits.gravity_scale.raw();
    const Vec gravity = factor == Fixed::raw_one ? gravity_kick : scale<32>(gravity_kick, factor);
    return kicks.empty() ? gravity : gravity + kicks[slot].velocity;
  }

  [[nodiscard]] FIXSTEP_HOT Vec center_at(uint32_t slot, int64_t time) const {
    const Flight& flight = flights[slot];
    const Vec center = raw(bodies.center[slot]);
    return flight.clock == time ? center : center + after(flight.travel, time - flight.clock);
  }

  [[nodiscard]] Sweep sweep(const Proxy& proxy, int64_t time) const {
    return sweep_of(*proxy.part, bodies.pose(proxy.slot), flights[proxy.slot], time);
  }

  /// A disc's rotation is left out, as nothing reads it.
  [[nodiscard]] FIXSTEP_SHORT Pose pose_at(const Proxy& proxy, int64_t time) const {
    return proxy.part->disc ? Pose{center_at(proxy.slot, time), {}} : sweep(proxy, time).start;
  }

  /// The pair with the older body first.
  [[nodiscard]] FIXSTEP_SHORT ProxyPair by_age(ProxyPair pair) const {
    return bodies.older(broadphase[pair.a].slot, broadphase[pair.b].slot) ? pair : ProxyPair{pair.b, pair.a};
  }

  /// Moves a body along its flight to `time`, ahead of a change of course.
  FIXSTEP_SHORT void advance(uint32_t slot, int64_t time) {
    Flight& flight = flights[slot];
    if (flight.clock == time) return;
    if (bodies.archetypes.any_sensor()) append(legs, {slot, bodies.pose(slot), flight, time});
    bodies.center[slot] = fixed(raw(bodies.center[slot]) + after(flight.travel, time - flight.clock));
    if (flight.turn != 0) bodies.set_angle(slot, bodies.angle[slot].raw() + after(flight.turn, time - flight.clock));
    if (flight.moves()) flight.flags |= flight_flag::moved;
    flight.clock = time;
  }

  /// Widens an awake body's proxies to hold the rest of its flight, and lists the pairs that this adds.
  void cover_flight(uint32_t slot) {
    for (uint32_t proxy = broadphase.first_of(slot); proxy != none; proxy = broadphase[proxy].next) {
      const Part& part = *broadphase[proxy].part;
      const Aabb box = swept_box(part, bodies.pose(slot), flights[slot], part.pad / 8 + 16);
      if (!broadphase.covers(proxy, box)) candidates.widen(proxy, box);
    }
  }
};

inline PairKey shapes_of(const Proxy& a, const Proxy& b) { return {a.slot, b.slot, a.part->shape, b.part->shape}; }
inline PairKey parts_of(const Proxy& a, const Proxy& b) { return {a.slot, b.slot, a.part->index, b.part->index}; }

}  // namespace fixstep::detail
