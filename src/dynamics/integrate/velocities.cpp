#include "dynamics/integrate/velocities.hpp"

#include "dynamics/integrate/bounds.hpp"
#include "dynamics/integrate/damping.hpp"
#include "dynamics/integrate/kernels.hpp"
#include "dynamics/step/pair_lists.hpp"

namespace fixstep::detail {
namespace {

/// `change` is what torques add over the tick.
void integrate_spin(const Timing& timing, const Archetype& archetype, int64_t change, Fixed& spin, Motion& motion) {
  const int64_t start = spin.raw();
  if (change == 0 && archetype.angular_decay == unit_one && archetype.spin_loss == 0 &&
      abs64(start) <= archetype.max_spin) {
    motion.rotation = timing.per_tick(start);
    return;
  }
  int64_t end = decayed(start, archetype.angular_decay) + portion(change, archetype.mean_angular_decay);
  int64_t mean = portion(start + change / 2, archetype.mean_angular_decay);
  if (archetype.spin_loss != 0) {
    const int64_t loss = clamp_abs(end, archetype.spin_loss);
    end -= loss;
    mean -= loss / 2;
  }
  spin = fixed(clamp_abs(end, archetype.max_spin));
  motion.rotation = timing.per_tick(clamp_abs(mean, archetype.max_spin));
  if (change != 0 && end != start) motion.flags |= motion_flag::speeding_up;
}

void integrate_body(const VelocityData& data, uint32_t slot, std::vector<UnclampedMotion>& unclamped) {
  Bodies& bodies = data.bodies;
  FIXSTEP_ASSERT(bodies.has(slot, body_flag::awake));
  const Archetype& archetype = bodies.archetype_of(slot);
  Vec start = raw(bodies.velocity[slot]);
  if (archetype.locked) [[unlikely]]
    start = archetype.unlocked_part(start);
  const Vec change = data.forces.velocity_change(slot, archetype);
  const VelocityStep step =
      integrate_damped(archetype, start, change, whole_tick, max_speed_of(data.settings, archetype));
  bodies.velocity[slot] = fixed(step.end);
  Motion& motion = data.motions.mutable_data()[slot];
  motion = {data.timing.per_tick(step.mean)};
  if (!is_zero(change) && step.end != start) motion.flags = motion_flag::speeding_up;
  const int64_t spin_change = data.forces.spin_change(slot);
  Fixed& spin = bodies.angular_velocity[slot];
  if ((spin.raw() | spin_change) != 0) integrate_spin(data.timing, archetype, spin_change, spin, motion);
  if (clamps(data.settings)) start_within_bounds(data, slot, unclamped);
}

FIXSTEP_HOT void integrate_unforced_spin(const VelocityData& data, uint32_t slot, Motion& motion) {
  Fixed& spin = data.bodies.angular_velocity[slot];
  if (abs64(spin.raw()) >> Fixed::fraction_bits < data.bodies.hot_data()[slot].free_spin) {
    motion.rotation = data.timing.per_tick(spin.raw());
  } else {
    integrate_spin(data.timing, data.bodies.archetype_of(slot), 0, spin, motion);
  }
}

/// A batch goes through the SIMD kernel, and the bodies that it leaves over take the general path.
FIXSTEP_HOT void integrate_batch(const VelocityData& data, const IntegrationKernels* kernels,
                                 std::span<const uint32_t> batch, std::vector<UnclampedMotion>& unclamped) {
  std::array<ShortList::Storage, 2> storage;
  if (kernels != nullptr && data.forces.empty() && !clamps(data.settings)) {
    Motion* const motions = data.motions.mutable_data();
    ShortList others{storage[0]};
    ShortList spinning{storage[1]};
    kernels->integrate_velocities(BodyPointers{data.bodies}, motions, batch, data.timing.tick_seconds,
                                  data.settings.max_speed.raw(), others, spinning);
    for (const uint32_t slot : spinning.items()) integrate_unforced_spin(data, slot, motions[slot]);
    batch = others.items();
  }
  for (const uint32_t slot : batch) integrate_body(data, slot, unclamped);
}

/// Likewise. The kernel knows no curves.
FIXSTEP_HOT void add_boxes_of_batch(const VelocityData& data, const IntegrationKernels* kernels,
                                    std::span<const uint32_t> batch, Broadphase& broadphase, ProxyBuffer& buffer) {
  ShortList::Storage storage;
  if (kernels != nullptr) {
    ShortList others{storage};
    buffer.make_room(batch.size() + kernel_overrun);
    kernels->add_disc_boxes(BodyPointers{data.bodies}, data.motions.data(), batch, broadphase.lattice(), buffer,
                            others);
    batch = others.items();
  }
  if (!batch.empty()) add_swept_boxes(data.motions, batch, broadphase, buffer);
}

}  // namespace

void start_within_bounds(const VelocityData& data, uint32_t slot, std::vector<UnclampedMotion>& unclamped) {
  const UnclampedMotion free{slot, raw(data.bodies.velocity[slot]), data.motions[slot].displacement};
  if (keep_within_bounds(data.settings, data.bodies, data.motions, slot)) append(unclamped, free);
}

void integrate_velocities(const VelocityData& data, const Workers& workers, std::span<const uint32_t> slots) {
  for_each_batch(slots, [&](std::span<const uint32_t> batch) {
    integrate_batch(data, choose_integration_kernels(workers.simd), batch, data.motions.mutable_unclamped());
  });
}

void integrate_velocity(const VelocityData& data, uint32_t slot) {
  integrate_body(data, slot, data.motions.mutable_unclamped());
}

void VelocityStage::run(const VelocityData& data, const Workers& workers, Broadphase& broadphase,
                        std::span<const uint32_t> slots, std::span<const uint32_t> done) {
  const IntegrationKernels* const kernels = choose_integration_kernels(workers.simd);
  const uint32_t chunk_count = workers.chunks(slots.size(), bodies_per_thread, 1);
  if (chunks_.size() < chunk_count - 1) chunks_.resize(chunk_count - 1);
  std::vector<UnclampedMotion>& unclamped = data.motions.mutable_unclamped();
  broadphase.begin(workers, data.settings.cell_size, chunk_count);
  workers.split(slots.size(), chunk_count, [&](uint32_t begin, uint32_t end, uint32_t chunk) {
    for_each_batch(slots.subspan(begin, end - begin), [&](std::span<const uint32_t> batch) {
      integrate_batch(data, kernels, batch, chunk == 0 ? unclamped : chunks_[chunk - 1].unclamped);
      add_boxes_of_batch(data, kernels, batch, broadphase, broadphase.buffer(chunk));
    });
  });
  for_each_batch(done, [&](std::span<const uint32_t> batch) {
    const bool curved = std::any_of(batch.begin(), batch.end(),
                                    [&](uint32_t slot) { return data.motions[slot].has(motion_flag::curved); });
    add_boxes_of_batch(data, curved ? nullptr : kernels, batch, broadphase, broadphase.buffer(0));
  });
  for (Chunk& chunk : chunks_) {
    unclamped.insert(unclamped.end(), chunk.unclamped.begin(), chunk.unclamped.end());
    chunk.unclamped.clear();
  }
}

}  // namespace fixstep::detail
