#include "dynamics/integrate.hpp"

#include "dynamics/bounds.hpp"

namespace fixstep::detail {
namespace {

/// Rounds toward zero, so that damping ends at exactly zero.
int64_t decayed(int64_t value, int64_t decay) {
  const auto magnitude = static_cast<int64_t>(mul_wide(abs64(value), decay) >> unit_bits);
  return value < 0 ? -magnitude : magnitude;
}

Vec decayed(Vec v, int64_t decay) { return {decayed(v.x, decay), decayed(v.y, decay)}; }

void launch_spin(const Tick& tick, uint32_t slot, const Archetype& kind, Fixed& velocity, Flight& flight) {
  const int64_t kick = tick.kicks.empty() ? 0 : tick.kicks[slot].spin;
  const int64_t start = velocity.raw();
  if ((start | kick) == 0) return;
  if (kick == 0 && kind.angular_decay == unit_one && kind.spin_loss == 0 && abs64(start) <= kind.max_spin) {
    flight.turn = tick.timing.per_tick(start);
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
  flight.turn = tick.timing.per_tick(clamp_abs(mean, kind.max_spin));
  if (kick != 0 && end != start) flight.flags |= flight_flag::speeding_up;
}

void sum_loads(Tick& tick, std::span<const Load> loads) {
  if (loads.empty() && tick.kicks.empty()) return;
  if (tick.kicks.size() < tick.bodies.slots()) fit(tick.kicks, tick.bodies.slots());
  for (const Load& load : loads) {
    if (!tick.bodies.contains(load.body)) continue;
    Kick& kick = tick.kicks[load.body.index];
    // Past twice the speed limit a kick does no more, and this keeps any number of them from overflowing.
    const int64_t most = int64_t{1} << 56;
    kick.velocity = {clamp_abs(kick.velocity.x + load.velocity.x.raw(), most),
                     clamp_abs(kick.velocity.y + load.velocity.y.raw(), most)};
    kick.spin = clamp_abs(kick.spin + load.angular_velocity.raw(), most);
  }
}

FIXSTEP_HOT void launch(Tick& tick, uint32_t slot, const Archetype& kind) {
  Bodies& bodies = tick.bodies;
  const Vec start = raw(bodies.velocity[slot]);
  const Vec kick = tick.kick_of(slot, kind);
  const int64_t max_speed = (kind.motion == Motion::Kinematic ? limits::speed : tick.settings.max_speed).raw();
  const Glide path = glide(kind, start, kick, whole_tick, max_speed);
  bodies.velocity[slot] = fixed(path.end);
  Flight& flight = tick.flights[slot];
  flight = {tick.timing.per_tick(path.mean)};
  if (!is_zero(kick) && path.end != start) flight.flags = flight_flag::speeding_up;
  launch_spin(tick, slot, kind, bodies.angular_velocity[slot], flight);
  if (!clamps(tick.settings)) return;
  const FreeFlight free{slot, path.end, flight.travel};
  if (keep_within_bounds(tick, slot)) append(tick.clamped_flights, free);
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
  if (kind.speed_loss == 0 || (is_zero(path.end) && is_zero(path.mean))) return path;
  const int64_t loss = span == whole_tick ? kind.speed_loss : after(kind.speed_loss, span);
  const Polar heading = polar(path.end);
  if (heading.length > loss) {
    const Vec lost = along(heading.direction, loss);
    return {path.end - lost, path.mean - lost / 2};
  }
  // It stops after length / loss of the span, having gone at half its speed on average.
  return {{}, loss == 0 ? Vec{} : portion(velocity, quotient(heading.length, 2 * loss, unit_bits))};
}

void forget_loads(Tick& tick, std::span<const Load> loads) {
  for (const Load& load : loads) {
    if (load.body.index < tick.kicks.size()) tick.kicks[load.body.index] = {};
  }
}

void launch(Tick& tick, uint32_t slot) { launch(tick, slot, tick.bodies.kind(slot)); }

void launch_all(Tick& tick, std::span<const Load> loads) {
  const Bodies& bodies = tick.bodies;
  tick.gravity_kick = tick.timing.per_tick(raw(tick.settings.gravity));
  sum_loads(tick, loads);
  if (tick.flights.size() < bodies.slots()) fit(tick.flights, bodies.slots());
  for (const uint32_t slot : tick.flown) {
    if (!bodies.has(slot, body_flag::awake)) tick.flights[slot] = {};
  }
  tick.legs.clear();
  tick.clamped_flights.clear();
  tick.broadphase.begin(tick.workers, tick.settings.cell_size);
  const bool unforced = is_zero(tick.gravity_kick) && loads.empty() && !clamps(tick.settings);
  const int64_t max_speed = tick.settings.max_speed.raw();
  const Timing timing = tick.timing;
  for (const uint32_t slot : bodies.awake) {
    const Archetype& kind = bodies.kind(slot);
    const Vec velocity = raw(bodies.velocity[slot]);
    Flight& flight = tick.flights[slot];
    if (unforced && !kind.dragged && bodies.angular_velocity[slot].raw() == 0 && sum_norm(velocity) <= max_speed) {
      flight = {timing.per_tick(velocity)};
    } else {
      launch(tick, slot, kind);
    }
    for (const Part& part : kind.parts) {
      const Pose pose{raw(bodies.center[slot]), part.disc ? Unit{} : bodies.rotation[slot]};
      tick.broadphase.add(slot, part, swept_box(part, pose, flight, part.pad));
    }
  }
  tick.broadphase.sort();
}

}  // namespace fixstep::detail
