#include "dynamics/integrate/positions.hpp"

#include "dynamics/integrate/bounds.hpp"
#include "dynamics/integrate/kernels.hpp"
#include "dynamics/islands/sleep_threshold.hpp"

namespace fixstep::detail {
namespace {

void integrate_elevation(const PositionData& data, uint32_t slot) {
  Bodies& bodies = data.bodies;
  const int64_t elevation = bodies.elevation[slot].raw() + data.timing.per_tick(bodies.vertical_velocity[slot].raw());
  bodies.elevation[slot] = fixed(clamp_abs(elevation, limits::coordinate.raw()));
  if (bodies.elevation[slot].raw() != elevation) bodies.vertical_velocity[slot] = {};
  data.motions.raise(slot, motion_flag::moved);
}

}  // namespace

FIXSTEP_SHORT void PositionStage::finish_body(const PositionData& data, uint32_t slot, StoppedBodies& found) const {
  Bodies& bodies = data.bodies;
  const Motion& motion = data.motions[slot];
  if (motion.has(motion_flag::out_of_play)) append(found.out_of_play, slot);
  int64_t settle_speed = data.settings.settle_speed.raw();
  int64_t settle_displacement = settle_displacement_;
  if (scaled_) {
    settle_speed = settle_speed_of(data.settings, bodies.archetype_of(slot));
    settle_displacement = data.timing.per_tick(settle_speed);
  }
  if (is_calm(settle_speed, settle_displacement, bodies, slot, motion)) {
    if (!is_calm_long_enough(data.timing, bodies, slot) || may_yet_move(data.timing, bodies, slot, motion))
      ++bodies.calm_ticks[slot];
    if (data.settings.sleep && is_ready_to_sleep(data.timing, bodies, slot, motion)) append(found.ready_to_sleep, slot);
  } else {
    bodies.calm_ticks[slot] = 0;
  }
  bodies.flags[slot] = flags_after_tick(bodies.flags[slot], motion.flags);
}

FIXSTEP_SHORT void PositionStage::integrate_body(const PositionData& data, uint32_t slot, Chunk& chunk) const {
  Bodies& bodies = data.bodies;
  const Motion& motion = data.motions[slot];
  const auto rest_of = [&](auto whole) {
    return motion.local_time == 0 ? whole : after(whole, whole_tick - motion.local_time);
  };
  const Vec start = raw(bodies.center[slot]);
  const Vec end = start + rest_of(motion.displacement);
  bodies.center[slot] = fixed(end);
  if (motion.rotation != 0) bodies.set_angle(slot, bodies.angle[slot].raw() + rest_of(motion.rotation));
  if (bodies.vertical_velocity[slot].raw() != 0) integrate_elevation(data, slot);
  const Vec above = end - raw(bounds_.min);
  const Vec below = raw(bounds_.max) - end;
  if ((above.x | above.y | below.x | below.y) >= 0 || motion.has(motion_flag::out_of_play) ||
      bodies.archetype_of(slot).traits.frozen) {
    finish_body(data, slot, chunk.found);
  } else {
    append(chunk.outside, {slot, start});
  }
}

void PositionStage::integrate_chunk(const PositionData& data, std::span<const uint32_t> slots, Chunk& chunk) const {
  const IntegrationKernels* const kernels = choose_integration_kernels(data.workers.simd);
  Bodies& bodies = data.bodies;
  const Motion* const motions = data.motions.data();
  std::array<ShortList::Storage, 2> storage;
  for_each_batch(slots, [&](std::span<const uint32_t> batch) {
    if (kernels != nullptr) {
      ShortList others{storage[0]};
      ShortList rotating{storage[1]};
      const auto integrate = scaled_ ? kernels->integrate_positions_scaled : kernels->integrate_positions;
      integrate(BodyPointers{bodies}, motions, batch, bounds_, settle_displacement_, others, rotating);
      for (const uint32_t slot : rotating.items())
        bodies.set_angle(slot, bodies.angle[slot].raw() + motions[slot].rotation);
      batch = others.items();
    }
    for (const uint32_t slot : batch) integrate_body(data, slot, chunk);
  });
}

void PositionStage::enforce_bounds(const PositionData& data, const OutOfBounds& body) const {
  if (bounds_.mode == BoundsMode::Clamp) return clamp_to_bounds(bounds_, data.bodies, data.motions, body.slot);
  const int64_t time = eject(bounds_, data.bodies, data.motions, body.slot, body.start);
  data.events.add(EventType::BoundsExit, {time, UINT32_MAX}, {body.slot, none}).point = data.bodies.center[body.slot];
}

const StoppedBodies& PositionStage::run(const PositionData& data) {
  bounds_ = bounds_of(data.settings);
  settle_displacement_ = data.timing.per_tick(data.settings.settle_speed.raw());
  scaled_ = data.bodies.archetypes.any_wide() && scales_settle_speed(data.settings);
  const std::span<const uint32_t> awake = data.bodies.awake;
  const uint32_t chunk_count = data.workers.chunks(awake.size(), bodies_per_thread);
  if (chunks_.size() < chunk_count) chunks_.resize(chunk_count);
  data.workers.split(awake.size(), chunk_count, [&](uint32_t begin, uint32_t end, uint32_t number) {
    Chunk& chunk = chunks_[number];
    chunk.found.out_of_play.clear();
    chunk.found.ready_to_sleep.clear();
    chunk.outside.clear();
    integrate_chunk(data, awake.subspan(begin, end - begin), chunk);
  });
  StoppedBodies& all = chunks_[0].found;
  for (const Chunk& chunk : std::span{chunks_}.first(chunk_count)) {
    for (const OutOfBounds& body : chunk.outside) {
      enforce_bounds(data, body);
      finish_body(data, body.slot, all);
    }
    const StoppedBodies& own = chunk.found;
    if (&own == &all) continue;
    all.out_of_play.insert(all.out_of_play.end(), own.out_of_play.begin(), own.out_of_play.end());
    all.ready_to_sleep.insert(all.ready_to_sleep.end(), own.ready_to_sleep.begin(), own.ready_to_sleep.end());
  }
  data.motions.end_tick();
  return all;
}

void disable_bodies(Bodies& bodies, std::span<const uint32_t> slots) {
  for (const uint32_t slot : slots) {
    bodies.open_dormant(slot);
    bodies.flags[slot] = body_flag::alive;
    bodies.close(slot, false);
  }
}

}  // namespace fixstep::detail
