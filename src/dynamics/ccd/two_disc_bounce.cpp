#include "dynamics/ccd/continuous_collision.hpp"
#include "dynamics/collide/material.hpp"
#include "dynamics/integrate/bounds.hpp"

namespace fixstep::detail {
namespace {

FIXSTEP_HOT bool is_free_disc(const Tick& tick, const Proxy& proxy, const Party& party) {
  constexpr uint16_t unfree = motion_flag::steered | motion_flag::stirred | motion_flag::halted | motion_flag::taken;
  const Motion& motion = tick.motions[proxy.slot];
  return proxy.child->disc && proxy.child->motion_type == MotionType::Impulse && !motion.has(unfree) &&
         motion.rotation == 0 && party.fatigue < jamming_fatigue && tick.bodies.has(proxy.slot, body_flag::awake) &&
         tick.bodies.angular_velocity[proxy.slot] == 0 && is_zero(tick.kick_of(proxy.slot, *proxy.child->body));
}

}  // namespace

/// The commonest impact: two smooth discs under no force bounce, and neither is about to meet anything else. It comes
/// out as a wave of one would, with less work. For any other it returns false, and leaves the bodies alone.
bool ImpactStage::bounce_lone_discs(Tick& tick, uint32_t number) {
  Appointment& appointment = queue_.appointment(number);
  const Proxy& a = tick.broadphase[appointment.pair.a];
  const Proxy& b = tick.broadphase[appointment.pair.b];
  Party& party_a = queue_.party(appointment.party[0]);
  Party& party_b = queue_.party(appointment.party[1]);
  if (appointment.pocket || appointment.depth != 0 || !is_free_disc(tick, a, party_a) ||
      !is_free_disc(tick, b, party_b) || friction_of(tick.settings, *a.child, *b.child) != 0 || clamps(tick.settings) ||
      !queue_.is_alone(number))
    return false;

  const Archetype& kind_a = *a.child->body;
  const Archetype& kind_b = *b.child->body;
  const Vec center_b = tick.center_at(b.slot, now_.time);
  const auto [normal, distance] = polar(center_b - tick.center_at(a.slot, now_.time));
  const int64_t separation = distance - a.child->hull.radius - b.child->hull.radius;
  Vec velocity_a = velocity_now(tick, party_a, kind_a);
  Vec velocity_b = velocity_now(tick, party_b, kind_b);
  const int64_t closing = dot(velocity_a - velocity_b, normal);
  const int64_t restitution = restitution_of(tick.settings, *a.child, *b.child);
  const int64_t impulse = closing + mul(closing, restitution);
  const PairKey shapes = shapes_of(a, b);
  if (impulse <= closing || separation > 2 * Tolerances{a.child->hull, b.child->hull}.touch() ||
      tick.pairs.touches.find(shapes) != none)
    return false;

  velocity_a -= along(normal, portion(impulse, share_of(kind_a, kind_b)));
  velocity_b += along(normal, portion(impulse, share_of(kind_b, kind_a)));
  const Glide path_a = glide(kind_a, velocity_a, {}, whole_tick - now_.time, tick.settings.max_speed.raw());
  const Glide path_b = glide(kind_b, velocity_b, {}, whole_tick - now_.time, tick.settings.max_speed.raw());
  // Drag may keep the flights closing though the velocities part.
  if (dot_wide(path_a.mean - path_b.mean, components(normal)) > 0) return false;

  const auto leave = [&](uint32_t side, Party& party, const Archetype& kind, Vec velocity, const Glide& path) {
    tick.advance(party.slot, now_.time);
    tick.motions[party.slot].flags |= motion_flag::disturbed;
    glide_on(tick, party, kind, velocity, {}, path);
    party.tire(fatigue_of(restitution));
    queue_.note_change_of_course(appointment.party[side]);
  };
  leave(0, party_a, kind_a, velocity_a, path_a);
  leave(1, party_b, kind_b, velocity_b, path_b);
  appointment.kept = true;
  appointment.wave = wave_number_;
  tick.events.add_begin(now_, shapes,
                        {center_b - along(normal, b.child->hull.radius + separation / 2), normal, closing,
                         (fixed(impulse) * fixed(reduced_mass(kind_a, kind_b))).raw()});
  tick.events.add(EventType::ContactEnd, now_, shapes);
  return true;
}

}  // namespace fixstep::detail
