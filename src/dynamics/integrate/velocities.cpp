#include "dynamics/integrate/velocities.hpp"

#include "dynamics/integrate/bounds.hpp"
#include "dynamics/integrate/kernels.hpp"
#include "math/lane_roots.hpp"

namespace fixstep::detail {
namespace {

/// Rounds toward zero, so that damping ends at exactly zero.
int64_t decayed(int64_t value, int64_t decay) {
  const auto magnitude = static_cast<int64_t>(mul_wide(abs64(value), decay) >> unit_bits);
  return value < 0 ? -magnitude : magnitude;
}

Vec decayed(Vec v, int64_t decay) { return {decayed(v.x, decay), decayed(v.y, decay)}; }

void launch_spin(const Tick& tick, const Archetype& kind, int64_t kick, Fixed& velocity, Motion& motion) {
  const int64_t start = velocity.raw();
  if (kick == 0 && kind.angular_decay == unit_one && kind.spin_loss == 0 && abs64(start) <= kind.max_spin) {
    motion.rotation = tick.timing.per_tick(start);
    return;
  }
  int64_t end = decayed(start, kind.angular_decay) + portion(kick, kind.mean_angular_decay);
  int64_t mean = portion(start + kick / 2, kind.mean_angular_decay);
  if (kind.spin_loss != 0) {
    const int64_t loss = clamp_abs(end, kind.spin_loss);
    end -= loss;
    mean -= loss / 2;
  }
  velocity = fixed(clamp_abs(end, kind.max_spin));
  motion.rotation = tick.timing.per_tick(clamp_abs(mean, kind.max_spin));
  if (kick != 0 && end != start) motion.flags |= motion_flag::speeding_up;
}

void sum_loads(Tick& tick, std::span<const PendingForce> pending_forces) {
  if (pending_forces.empty() && tick.kicks.empty()) return;
  if (tick.kicks.size() < tick.bodies.slots()) fit(tick.kicks, tick.bodies.slots());
  for (const PendingForce& load : pending_forces) {
    if (!tick.bodies.contains(load.body)) continue;
    Kick& kick = tick.kicks[load.body.index];
    // Past twice the speed limit a kick does no more, and this keeps any number of them from overflowing.
    const int64_t most = int64_t{1} << 56;
    kick.velocity = {clamp_abs(kick.velocity.x + load.velocity.x.raw(), most),
                     clamp_abs(kick.velocity.y + load.velocity.y.raw(), most)};
    kick.spin = clamp_abs(kick.spin + load.angular_velocity.raw(), most);
  }
}

FIXSTEP_SHORT Glide slowed_by_friction(Glide path, Vec start, int64_t loss) {
  if (loss == 0) return path;
  if (sum_norm(path.end) > 2 * loss || square(path.end) > square(loss)) {
    const Vec lost = roughly_resized(path.end, loss);
    return {path.end - lost, path.mean - lost / 2};
  }
  if (is_zero(path.end) && is_zero(path.mean)) return path;
  // It stops after speed / loss of the span, having gone at half its speed on average.
  return {{}, portion(start, quotient(length(path.end), 2 * loss, unit_bits))};
}

void launch_driven(Tick& tick, uint32_t slot, const Archetype& kind, std::vector<FreeFlight>& clamped_flights) {
  Bodies& bodies = tick.bodies;
  const Vec start = raw(bodies.velocity[slot]);
  const Vec kick = tick.kick_of(slot, kind);
  const int64_t max_speed = (kind.motion_type == MotionType::Kinematic ? limits::speed : tick.settings.max_speed).raw();
  const Glide path = glide(kind, start, kick, whole_tick, max_speed);
  bodies.velocity[slot] = fixed(path.end);
  Motion& motion = tick.motions[slot];
  motion = {tick.timing.per_tick(path.mean)};
  if (!is_zero(kick) && path.end != start) motion.flags = motion_flag::speeding_up;
  const int64_t spin_kick = tick.kicks.empty() ? 0 : tick.kicks[slot].spin;
  Fixed& spin = bodies.angular_velocity[slot];
  if ((spin.raw() | spin_kick) != 0) launch_spin(tick, kind, spin_kick, spin, motion);
  if (!clamps(tick.settings)) return;
  const FreeFlight free{slot, path.end, motion.displacement};
  if (keep_within_bounds(tick, slot)) append(clamped_flights, free);
}

FIXSTEP_HOT void spin_unforced(Tick& tick, uint32_t slot) {
  Fixed& spin = tick.bodies.angular_velocity[slot];
  if (abs64(spin.raw()) >> Fixed::fraction_bits < tick.bodies.hot_data()[slot].free_spin) {
    tick.motions[slot].rotation = tick.timing.per_tick(spin.raw());
  } else {
    launch_spin(tick, tick.bodies.archetype_of(slot), 0, spin, tick.motions[slot]);
  }
}

void add_boxes(Tick& tick, std::span<const uint32_t> slots, ProxyBuffer& buffer) {
  const Lattice lattice = tick.broadphase.lattice();
  for (const uint32_t slot : slots) {
    const Archetype& kind = tick.bodies.archetype_of(slot);
    if (kind.children.size() != 1) tick.broadphase.add_compound(slot, buffer);
    for (const ConvexChild& child : kind.children) {
      const Pose pose{raw(tick.bodies.center[slot]), child.disc ? Unit{} : tick.bodies.rotation[slot]};
      buffer.add(slot, child, lattice.coarse(swept_box(child, pose, tick.motions[slot], child.pad)));
    }
  }
}

/// A batch's flights are still in the cache when its boxes are made.
void launch_share(Tick& tick, std::span<const uint32_t> slots, uint32_t chunk, bool unforced) {
  const FlightKernels* const kernels = choose_flight_kernels(tick.workers.simd);
  const FlightColumns columns{tick.bodies, tick.motions};
  ProxyBuffer& buffer = tick.broadphase.buffer(chunk);
  std::array<ShortList::Room, 2> rooms;
  for_each_batch(slots, [&](std::span<const uint32_t> batch) {
    std::span<const uint32_t> driven = batch;
    if (kernels != nullptr && unforced) {
      ShortList others{rooms[0]};
      ShortList spinning{rooms[1]};
      kernels->coast(columns, batch, tick.timing.tick_seconds, tick.settings.max_speed.raw(), others, spinning);
      for (const uint32_t slot : spinning.items()) spin_unforced(tick, slot);
      driven = others.items();
    }
    for (const uint32_t slot : driven)
      launch_driven(tick, slot, tick.bodies.archetype_of(slot), tick.launch_shares[chunk].clamped_flights);
    if (kernels != nullptr) {
      ShortList others{rooms[0]};
      buffer.make_room(batch.size() + kernel_overrun);
      kernels->add_disc_boxes(columns, batch, tick.broadphase.lattice(), buffer, others);
      batch = others.items();
    }
    if (!batch.empty()) add_boxes(tick, batch, buffer);
  });
}

}  // namespace

Glide glide_with_drag(const Archetype& kind, Vec velocity, Vec kick, int64_t span) {
  if (is_zero(velocity) && is_zero(kick)) return {};
  Glide path{velocity + kick, velocity + kick / 2};
  if (kind.linear_decay != unit_one) {
    const int64_t decay = unit_one - after(unit_one - kind.linear_decay, span);
    const int64_t mean_decay = unit_one - after(unit_one - kind.mean_linear_decay, span);
    path = {decayed(velocity, decay) + portion(kick, mean_decay), portion(path.mean, mean_decay)};
  }
  return slowed_by_friction(path, velocity, span == whole_tick ? kind.speed_loss : after(kind.speed_loss, span));
}

void forget_loads(Tick& tick, std::span<const PendingForce> pending_forces) {
  for (const PendingForce& load : pending_forces) {
    if (load.body.index < tick.kicks.size()) tick.kicks[load.body.index] = {};
  }
}

void launch(Tick& tick, uint32_t slot) {
  launch_driven(tick, slot, tick.bodies.archetype_of(slot), tick.launch_shares[0].clamped_flights);
}

void launch_all(Tick& tick, std::span<const PendingForce> pending_forces) {
  const Bodies& bodies = tick.bodies;
  tick.gravity_kick = tick.timing.per_tick(raw(tick.settings.gravity));
  sum_loads(tick, pending_forces);
  if (tick.motions.size() < bodies.slots()) fit(tick.motions, bodies.slots());
  if (tick.flown != bodies.awake) {
    for (const uint32_t slot : tick.flown) {
      if (!bodies.has(slot, body_flag::awake)) tick.motions[slot] = {};
    }
  }
  tick.legs.clear();
  const std::span<const uint32_t> awake = bodies.awake;
  const uint32_t chunks = tick.workers.chunks(awake.size(), bodies_per_thread, 1);
  if (tick.launch_shares.size() < chunks) tick.launch_shares.resize(chunks);
  for (LaunchShare& chunk : tick.launch_shares) chunk.clamped_flights.clear();
  const bool unforced = is_zero(tick.gravity_kick) && pending_forces.empty() && !clamps(tick.settings);
  tick.broadphase.begin(tick.workers, tick.settings.cell_size, chunks);
  tick.workers.split(awake.size(), chunks, [&](uint32_t begin, uint32_t end, uint32_t chunk) {
    launch_share(tick, awake.subspan(begin, end - begin), chunk, unforced);
  });
  while (!tick.broadphase.sort(tick.workers)) {
    tick.broadphase.begin(tick.workers, tick.settings.cell_size, 1);
    add_boxes(tick, awake, tick.broadphase.buffer(0));
  }
}

}  // namespace fixstep::detail
