#pragma once

#include <vector>

#include "dynamics/step/event_log.hpp"
#include "dynamics/step/motion.hpp"
#include "dynamics/step/pair_lists.hpp"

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
  Vec displacement;
};

struct alignas(64) LaunchShare {
  std::vector<FreeFlight> clamped_flights;
};

/// What the stages of a step share: the state that they change, and the working data that passes between them.
struct Tick {
  Tick(const WorldSettings& world_settings, Bodies& all_bodies, Pairs& all_pairs, Joints& all_joints,
       NonMovingIndex& index, const Timing& world_timing, const Workers& world_workers)
      : settings(world_settings),
        bodies(all_bodies),
        pairs(all_pairs),
        joints(all_joints),
        non_moving(index),
        workers(world_workers),
        timing(world_timing),
        broadphase(bodies, non_moving),
        pair_lists(bodies, joints, broadphase) {}

  const WorldSettings& settings;
  Bodies& bodies;
  Pairs& pairs;
  Joints& joints;
  NonMovingIndex& non_moving;

  const Workers& workers;
  const Timing& timing;
  Vec gravity_kick;
  std::vector<Kick> kicks;      ///< By slot; empty until the first force, and all zeros between steps.
  std::vector<Motion> motions;  ///< By slot.
  std::vector<uint32_t> flown;  ///< The slots whose flights the last step used.
  std::vector<Leg> legs;        ///< Each body's are in time order.
  std::vector<LaunchShare> launch_shares;
  Broadphase broadphase;
  PairLists pair_lists;
  EventLog events;
  /// Sleepers that were hit or pushed, and their parked pairs. Their islands wake as the tick ends.
  std::vector<PairKey> stirred_pairs;
  std::vector<uint32_t> stirred;

  /// Forgets a step that the game's pair filter cut short.
  void abandon() {
    kicks.clear();
    motions.clear();
    flown.clear();
    stirred_pairs.clear();
    stirred.clear();
    events.clear();
    pair_lists.abandon();
  }

  /// What gravity and forces add to a body's velocity over the whole tick.
  [[nodiscard]] FIXSTEP_SHORT Vec kick_of(uint32_t slot, const Archetype& kind) const {
    if (kind.motion_type < MotionType::Mover) return {};
    const int64_t factor = kind.traits.gravity_scale.raw();
    const Vec gravity = factor == Fixed::raw_one ? gravity_kick : scale<32>(gravity_kick, factor);
    return kicks.empty() ? gravity : gravity + kicks[slot].velocity;
  }

  [[nodiscard]] FIXSTEP_HOT Vec center_at(uint32_t slot, int64_t time) const {
    const Motion& motion = motions[slot];
    const Vec center = raw(bodies.center[slot]);
    return motion.local_time == time ? center : center + after(motion.displacement, time - motion.local_time);
  }

  [[nodiscard]] Sweep sweep(const Proxy& proxy, int64_t time) const {
    return sweep_of(*proxy.child, bodies.pose(proxy.slot), motions[proxy.slot], time);
  }

  /// A disc's rotation is left out, as nothing reads it.
  [[nodiscard]] FIXSTEP_SHORT Pose pose_at(const Proxy& proxy, int64_t time) const {
    return proxy.child->disc ? Pose{center_at(proxy.slot, time), {}} : sweep(proxy, time).start;
  }

  /// The pair with the older body first.
  [[nodiscard]] FIXSTEP_SHORT ProxyPair by_age(ProxyPair pair) const {
    return bodies.older(broadphase[pair.a].slot, broadphase[pair.b].slot) ? pair : ProxyPair{pair.b, pair.a};
  }

  /// Moves a body along its flight to `time`, ahead of a change of course.
  FIXSTEP_SHORT void advance(uint32_t slot, int64_t time) {
    Motion& motion = motions[slot];
    if (motion.local_time == time) return;
    if (bodies.archetypes.any_sensor()) append(legs, {slot, bodies.pose(slot), motion, time});
    bodies.center[slot] = fixed(raw(bodies.center[slot]) + after(motion.displacement, time - motion.local_time));
    if (motion.rotation != 0)
      bodies.set_angle(slot, bodies.angle[slot].raw() + after(motion.rotation, time - motion.local_time));
    if (motion.moves()) motion.flags |= motion_flag::moved;
    motion.local_time = time;
  }

  /// Widens an awake body's proxies to hold the rest of its flight, and lists the pairs that this adds.
  void cover_flight(uint32_t slot) {
    for (uint32_t proxy = broadphase.first_of(slot); proxy != none; proxy = broadphase[proxy].next) {
      const ConvexChild& child = *broadphase[proxy].child;
      const Aabb box = swept_box(child, bodies.pose(slot), motions[slot], child.pad / 8 + 16);
      if (!broadphase.covers(proxy, box)) pair_lists.widen(proxy, box);
    }
  }
};

inline PairKey shapes_of(const Proxy& a, const Proxy& b) { return {a.slot, b.slot, a.child->shape, b.child->shape}; }
inline PairKey children_of(const Proxy& a, const Proxy& b) { return {a.slot, b.slot, a.child->index, b.child->index}; }

}  // namespace fixstep::detail
