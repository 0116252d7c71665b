#include "dynamics/integrate/positions.hpp"

#include "dynamics/integrate/bounds.hpp"
#include "dynamics/integrate/kernels.hpp"

namespace fixstep::detail {
namespace {

void climb(Tick& tick, uint32_t slot) {
  Bodies& bodies = tick.bodies;
  const int64_t elevation = bodies.elevation[slot].raw() + tick.timing.per_tick(bodies.vertical_velocity[slot].raw());
  bodies.elevation[slot] = fixed(clamp_abs(elevation, limits::coordinate.raw()));
  if (bodies.elevation[slot].raw() != elevation) bodies.vertical_velocity[slot] = {};
  tick.motions[slot].flags |= motion_flag::moved;
}

FIXSTEP_SHORT bool is_calm(const Tick& tick, uint32_t slot, int64_t settle_travel) {
  const Bodies& bodies = tick.bodies;
  const Motion& motion = tick.motions[slot];
  if (max_norm(motion.displacement) > settle_travel) return false;
  const int64_t limit = tick.settings.settle_speed.raw();
  const Archetype& kind = bodies.archetype_of(slot);
  const auto slow = [&](Vec linear, int64_t angular, int64_t most) {
    const int64_t room = most - (angular == 0 ? 0 : mul_magnitude(angular, kind.reach));
    return sum_norm(linear) <= room || (room >= 0 && square(linear) <= square(room));
  };
  // A blocked mover keeps its velocity, but goes nowhere.
  const bool slides = kind.motion_type == MotionType::Mover && kind.traits.response == Response::Slide;
  return slow(slides ? Vec{} : raw(bodies.velocity[slot]), bodies.angular_velocity[slot].raw(), limit) &&
         slow(motion.displacement, motion.rotation, settle_travel) &&
         abs64(bodies.vertical_velocity[slot].raw()) <= limit;
}

/// Sleep stops a body, so only one that would stop anyway may fall asleep while it still moves.
bool may_sleep(const Tick& tick, uint32_t slot) {
  const Bodies& bodies = tick.bodies;
  const Motion& motion = tick.motions[slot];
  const Archetype& kind = bodies.archetype_of(slot);
  const bool still = bodies.velocity[slot] == Vec2{} && bodies.angular_velocity[slot] == 0;
  if (bodies.vertical_velocity[slot] != 0 || motion.has(motion_flag::sleepless | motion_flag::taken)) return false;
  if (kind.motion_type == MotionType::Kinematic) return still && !motion.moves();
  if (2U * bodies.calm_ticks[slot] < tick.timing.rate) return false;
  return motion.has(motion_flag::solved) ||
         ((still || (kind.dragged && kind.motion_type != MotionType::Mover)) && !motion.has(motion_flag::speeding_up));
}

}  // namespace

/// Notes what follows from where and how a body has landed.
FIXSTEP_SHORT void LandingStage::judge(Tick& tick, uint32_t slot, Chunk& chunk) const {
  Bodies& bodies = tick.bodies;
  const Motion& motion = tick.motions[slot];
  if (motion.has(motion_flag::taken)) append(chunk.taken, slot);
  if (is_calm(tick, slot, settle_travel_)) {
    if (2U * bodies.calm_ticks[slot] < tick.timing.rate) ++bodies.calm_ticks[slot];
    if (tick.settings.sleep && may_sleep(tick, slot)) append(chunk.drowsy, slot);
  } else {
    bodies.calm_ticks[slot] = 0;
  }
  bodies.flags[slot] = landed_flags(bodies.flags[slot], motion.flags);
}

FIXSTEP_SHORT void LandingStage::land(Tick& tick, uint32_t slot, Chunk& chunk) const {
  Bodies& bodies = tick.bodies;
  const Motion& motion = tick.motions[slot];
  const auto rest_of = [&](auto whole) {
    return motion.local_time == 0 ? whole : after(whole, whole_tick - motion.local_time);
  };
  const Vec start = raw(bodies.center[slot]);
  const Vec end = start + rest_of(motion.displacement);
  bodies.center[slot] = fixed(end);
  if (motion.rotation != 0) bodies.set_angle(slot, bodies.angle[slot].raw() + rest_of(motion.rotation));
  if (bodies.vertical_velocity[slot].raw() != 0) climb(tick, slot);
  const Vec above = end - raw(bounds_.min);
  const Vec below = raw(bounds_.max) - end;
  if ((above.x | above.y | below.x | below.y) >= 0 || motion.has(motion_flag::taken)) {
    judge(tick, slot, chunk);
  } else {
    append(chunk.outside, {slot, start});
  }
}

void LandingStage::land_share(Tick& tick, std::span<const uint32_t> slots, Chunk& chunk) const {
  const FlightKernels* const kernels = choose_flight_kernels(tick.workers.simd);
  std::array<ShortList::Room, 2> rooms;
  for_each_batch(slots, [&](std::span<const uint32_t> batch) {
    if (kernels != nullptr) {
      ShortList others{rooms[0]};
      ShortList turning{rooms[1]};
      kernels->fly_on({tick.bodies, tick.motions}, batch, bounds_, settle_travel_, others, turning);
      for (const uint32_t slot : turning.items())
        tick.bodies.set_angle(slot, tick.bodies.angle[slot].raw() + tick.motions[slot].rotation);
      batch = others.items();
    }
    for (const uint32_t slot : batch) land(tick, slot, chunk);
  });
}

void LandingStage::run(Tick& tick) {
  bounds_ = bounds_of(tick.settings);
  settle_travel_ = tick.timing.per_tick(tick.settings.settle_speed.raw());
  const std::span<const uint32_t> awake = tick.bodies.awake;
  const uint32_t chunk_count = tick.workers.chunks(awake.size(), bodies_per_thread);
  if (chunks_.size() < chunk_count) chunks_.resize(chunk_count);
  tick.workers.split(awake.size(), chunk_count, [&](uint32_t begin, uint32_t end, uint32_t number) {
    Chunk& chunk = chunks_[number];
    chunk.taken.clear();
    chunk.drowsy.clear();
    chunk.outside.clear();
    land_share(tick, awake.subspan(begin, end - begin), chunk);
  });
  Chunk& all = chunks_[0];
  for (const Chunk& chunk : std::span{chunks_}.first(chunk_count)) {
    for (const auto& [slot, start] : chunk.outside) {
      enforce_bounds(tick, slot, start, bounds_);
      judge(tick, slot, all);
    }
    if (&chunk == &all) continue;
    all.taken.insert(all.taken.end(), chunk.taken.begin(), chunk.taken.end());
    all.drowsy.insert(all.drowsy.end(), chunk.drowsy.begin(), chunk.drowsy.end());
  }
  tick.flown = tick.bodies.awake;
}

void LandingStage::disable_taken(Tick& tick) {
  const std::vector<uint32_t>& taken = chunks_[0].taken;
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
