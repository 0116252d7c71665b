#include "world/character/loose_bodies.hpp"

#include "world/engine.hpp"

namespace fixstep::detail {
namespace {

/// A push is traced through at most this many bodies. Any beyond are taken to give way.
constexpr int most_pushed = 16;
/// A body slides or rolls along a surface that opposes a push by less than this.
constexpr int64_t head_on = unit_one / 4 * 3;
/// The weight is that of at most this many times the ground's own mass. More would shake a light body to pieces.
constexpr int most_mass_ratio = 8;

bool is_tethered(const Engine& engine, uint32_t slot) {
  return engine.state.joints.any_on(slot) || engine.state.bodies.archetype_of(slot).locked;
}

/// Whether it is welded to what does not yield. A push could then only bend the weld, unless that can break or is soft.
bool is_bolted(const Engine& engine, uint32_t slot) {
  const Joints& joints = engine.state.joints;
  bool bolted = false;
  joints.for_each_of(slot, [&](uint32_t joint, BodyId other) {
    const JointDef& def = joints.slots[joint].def;
    const bool rigid = def.type == JointType::Weld && def.frequency == 0 && !def.break_force && !def.break_torque;
    bolted = bolted || (rigid && (!other || !yields(engine.state.bodies.archetype_of(other.index).motion_type)));
  });
  return bolted;
}

int64_t give_of(const CharacterProbe& probe, const Obstacle& hit, Unit way, int64_t distance, int& budget);

/// How far a free body can go, up to `distance`, with the loose bodies that it meets pushed ahead of it.
int64_t free_run(const CharacterProbe& probe, uint32_t slot, Unit way, int64_t distance, int& budget) {
  if (--budget < 0) return distance;
  for (const Obstacle& hit : probe.of(slot).cast_all({}, along(way, distance))) {
    const int64_t gap = dot(hit.offset, way);
    if (dot(hit.normal, way) > -head_on || gap >= distance) continue;
    distance = gap + (hit.loose ? give_of(probe, hit, way, distance - gap, budget) : -hit.depth);
  }
  return distance;
}

/// Negative where the bodies overlap by more than the obstacle can give.
int64_t give_of(const CharacterProbe& probe, const Obstacle& hit, Unit way, int64_t distance, int& budget) {
  const Engine& engine = probe.engine();
  const Bodies& bodies = engine.state.bodies;
  if (is_bolted(engine, hit.slot)) return -hit.depth;
  // It must be more than gravity takes back in a tick.
  const Vec fall = engine.timing.per_tick(engine.timing.per_tick(raw(engine.state.settings.gravity)));
  const int64_t bite = probe.play() / 4 + std::min(2 * sum_norm(fall), probe.play());
  const bool tethered = is_tethered(engine, hit.slot);
  int64_t run = distance + hit.depth;
  // No cast shows what holds a jointed body, or one that has failed to give way. It is pushed only a little faster than
  // it already goes, so it speeds up if it can, and is never pressed deeper than that little.
  if (tethered || (hit.depth > bite && bodies.archetype_of(hit.slot).motion_type == MotionType::Impulse)) {
    const int64_t receding =
        std::max<int64_t>(-engine.timing.per_tick(dot(surface_velocity(bodies, hit), hit.normal)), 0);
    const int64_t squareness = std::max(-dot(hit.normal, way), unit_one / 16);
    run = std::min(run, hit.depth + quotient(receding + bite - hit.depth, squareness, unit_bits));
    if (run <= 0) return run - hit.depth;
  }
  return (tethered ? run : free_run(probe, hit.slot, way, run, budget)) - hit.depth;
}

}  // namespace

Vec surface_velocity(const Bodies& bodies, const Obstacle& obstacle) {
  const Vec arm = obstacle.point - raw(bodies.center[obstacle.slot]);
  const Vec turning = scale<32>(Vec{-arm.y, arm.x}, bodies.angular_velocity[obstacle.slot].raw());
  return capped(raw(bodies.velocity[obstacle.slot]) + turning, limits::speed.raw());
}

int64_t room_to_push(const CharacterProbe& probe, const Obstacle& hit, Unit way, int64_t distance) {
  int budget = most_pushed;
  // Against a jammed body it leans in by its skin, so that the contact lasts.
  return std::clamp<int64_t>(give_of(probe, hit, way, distance, budget) + probe.skin(), -probe.play() / 4, distance);
}

Vec carry_of(const CharacterProbe& probe, const Obstacle& ground) {
  const Engine& engine = probe.engine();
  Vec carry = engine.timing.per_tick(surface_velocity(engine.state.bodies, ground));
  if (is_tethered(engine, ground.slot)) return carry;
  // Ground that is about to hit something stops there, and the character must not go on into it.
  for (const Unit axis : {probe.up(), -probe.up(), probe.right(), -probe.right()}) {
    const int64_t drift = engine.timing.per_tick(dot(raw(engine.state.bodies.velocity[ground.slot]), axis));
    int budget = most_pushed;
    if (drift > probe.skin())
      carry -= along(axis, drift - std::max<int64_t>(free_run(probe, ground.slot, axis, drift, budget), 0));
  }
  return carry;
}

Fixed weight_on(const CharacterProbe& probe, const Obstacle& ground, Fixed mass, Fixed closing, Fixed fall) {
  const Engine& engine = probe.engine();
  const Archetype& archetype = engine.state.bodies.archetype_of(ground.slot);
  const bool held = engine.state.bodies.has(ground.slot, body_flag::loaded);
  const bool falls_freely = !held && closing <= fall / 8 - fall;
  if (archetype.motion_type != MotionType::Impulse || falls_freely) return {};
  // To answer each quiver of a stiff contact a tick late would keep it quivering.
  if (held && closing < 2 * fall) closing = 0;
  Fixed yielding_mass = fixed(archetype.mass);
  mass = min(mass, most_mass_ratio * yielding_mass);
  if (archetype.gyration != 0) {
    const Vec arm = ground.point - raw(engine.state.bodies.center[ground.slot]);
    const Fixed lever = fixed(cross(arm, probe.up())) / fixed(archetype.gyration);
    yielding_mass /= 1 + lever * lever;
  }
  // The weight, and the inelastic impact that would bring the two to one speed.
  const Fixed impulse = mass * fall + mass / (mass + yielding_mass) * yielding_mass * closing;
  return clamp(impulse * static_cast<int32_t>(engine.timing.rate), 0, limits::force);
}

}  // namespace fixstep::detail
