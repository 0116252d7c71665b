// What an impact does to a group of bodies: restitution, friction, and their new motions.

#include "dynamics/ccd/continuous_collision.hpp"
#include "dynamics/collide/material.hpp"
#include "dynamics/integrate/bounds.hpp"
#include "dynamics/step/hit_events.hpp"

namespace fixstep::detail {
namespace {

bool same_drag(const Archetype& a, const Archetype& b) {
  return !yields(a.motion_type) || !yields(b.motion_type) ||
         (a.speed_loss == b.speed_loss && a.linear_decay == b.linear_decay);
}

}  // namespace

void ContinuousCollision::make_rows(const CcdData& data, std::span<WaveContact> contacts, bool jammed) {
  rows_.clear();
  for (WaveContact& contact : contacts) {
    const ToiEvent& event = queue_.event(contact.event);
    const Proxy& a = data.broadphase[event.pair.a];
    const Proxy& b = data.broadphase[event.pair.b];
    const Unit normal = contact.manifold.normal;
    const Vec offset = a.child->disc && b.child->disc
                           ? Vec{}
                           : data.motions.center_at(b.slot, now_.time) - data.motions.center_at(a.slot, now_.time);
    const int64_t restitution = jammed || event.depth != 0 ? 0 : restitution_of(data.settings, *a.child, *b.child);
    contact.first_row = static_cast<uint32_t>(rows_.size());
    for (const ContactPoint& point : std::span{contact.manifold.points.data(), contact.manifold.count}) {
      ImpactRow& row = rows_.emplace_back(make_row(
          contact.members[0], *a.child->body, a.child->disc ? 0 : cross(point.point, normal), contact.members[1],
          *b.child->body, b.child->disc ? 0 : cross(point.point - offset, normal), normal));
      row.restitution = restitution;
      if (restitution == 0 || is_zero(data.forces.gravity())) continue;
      // Under gravity, a bounce too small to last until the next tick is dropped, and the body comes to rest.
      const int64_t leaving = mul(closing_of(row, twists_[row.a], twists_[row.b]), restitution);
      const Vec pressing = data.forces.velocity_change(a) - data.forces.velocity_change(b);
      if (leaving <= dot(pressing, normal)) row.restitution = 0;
    }
  }
}

/// Each contact gets one friction row, which the normal impulses of its points limit.
void ContinuousCollision::apply_friction(const CcdData& data, std::span<const WaveContact> contacts) {
  other_rows_.clear();
  for (const WaveContact& contact : contacts) {
    const ProxyPair pair = queue_.event(contact.event).pair;
    const Proxy& a = data.broadphase[pair.a];
    const Proxy& b = data.broadphase[pair.b];
    const int64_t friction = friction_of(data.settings, *a.child, *b.child);
    if (friction == 0 || contact.manifold.count == 0) continue;
    const Unit normal = contact.manifold.normal;
    const int64_t reach = dot(contact.manifold.points[0].point, normal);
    const Vec offset = data.motions.center_at(b.slot, now_.time) - data.motions.center_at(a.slot, now_.time);
    ImpactRow& row = other_rows_.emplace_back(
        make_row(contact.members[0], *a.child->body, a.child->disc ? a.child->hull.radius : reach, contact.members[1],
                 *b.child->body, b.child->disc ? -b.child->hull.radius : reach - dot(offset, normal), perp(normal)));
    row.surface_speed = surface_speed_of(*a.child, *b.child);
    for (uint32_t point = 0; point < contact.manifold.count; ++point)
      row.limit += mul(rows_[contact.first_row + point].impulse, friction);
  }
  if (!other_rows_.empty()) solver_.solve_friction(other_rows_, twists_);
}

/// Gives a member the velocity that the solver found, and the motion for the rest of the tick that follows from it.
void ContinuousCollision::leave_impact(const CcdData& data, uint32_t number) {
  const Member& member = members_[number];
  const Archetype& archetype = *member.archetype;
  const Timing& timing = data.timing;
  const Motion& motion = data.motions[member.slot];
  ToiBody& body = queue_.body(member.body);
  const int64_t max_speed = data.settings.max_speed.raw();
  const int64_t spin = clamp_abs(twists_[number].angular, archetype.max_spin);
  data.motions.raise(member.slot, motion_flag::disturbed);
  data.bodies.angular_velocity[member.slot] = fixed(spin);
  if (!motion.has(motion_flag::constrained)) {
    const Vec velocity = twists_[number].linear;
    const Vec change =
        motion.has(motion_flag::woken_late) ? Vec{} : data.forces.velocity_change(member.slot, archetype);
    return continue_freely(data, body, archetype, velocity, change,
                           integrate_damped(archetype, velocity, change, whole_tick - now_.time, max_speed),
                           timing.per_tick(spin));
  }

  // An earlier stage shaped its path, so the impact's change of velocity is added to that path.
  const Vec velocity = capped(twists_[number].linear, max_speed);
  data.bodies.velocity[member.slot] =
      fixed(capped(velocity + after(body.acceleration, whole_tick - now_.time), max_speed));
  const Vec added = timing.per_tick(velocity - member.before.linear);
  // Joints answer a hit only in the next tick, so until then it must not carry a body far from them.
  const bool would_tear = data.joints.any_on(member.slot) && max_norm(added) > archetype.extent / 8;
  Twist path{motion.displacement, motion.rotation};
  if (!would_tear && !motion.has(motion_flag::halted)) {
    path = {
        capped(path.linear + added, 4 * limits::speed.raw()),
        clamp_abs(path.angular + timing.per_tick(spin - member.before.angular), timing.per_tick(archetype.max_spin))};
  }
  data.motions.redirect_at(member.slot, now_.time, path.linear, path.angular);
}

/// For a body that leaves an impact at `velocity`. `step` is what forces (`change`) and drag make of that.
void ContinuousCollision::continue_freely(const CcdData& data, ToiBody& body, const Archetype& archetype, Vec velocity,
                                          Vec change, const VelocityStep& step, int64_t rotation) const {
  const int64_t span = whole_tick - now_.time;
  data.bodies.velocity[body.slot] = fixed(step.end);
  data.motions.redirect_at(body.slot, now_.time, data.timing.per_tick(step.mean), rotation);
  const Vec gain = step.end - capped(velocity, data.settings.max_speed.raw());
  if ((!archetype.dragged && gain == (is_zero(change) ? change : after(change, span))) || span == 0) {
    body.acceleration = change;
  } else {
    const Divisor per_tick{span};
    body.acceleration = {per_tick.into(gain.x, time_bits), per_tick.into(gain.y, time_bits)};
  }
}

/// Stands a body still for the rest of the tick. Its velocity loses what gravity and forces would have added in that
/// time, or a body that is pinned tick after tick would store up speed.
void ContinuousCollision::halt(const CcdData& data, const Member& member) {
  const Motion& motion = data.motions[member.slot];
  data.motions.redirect_at(member.slot, now_.time, {}, 0);
  if (motion.has(motion_flag::halted)) return;
  data.motions.raise(member.slot, motion_flag::halted | motion_flag::constrained | motion_flag::jammed);
  queue_.body(member.body).acceleration = {};
  if (motion.has(motion_flag::woken_late)) return;
  const Polar to_come =
      polar(after(data.forces.velocity_change(member.slot, *member.archetype), whole_tick - now_.time));
  const Vec velocity = raw(data.bodies.velocity[member.slot]);
  const int64_t lost = std::clamp<int64_t>(dot(velocity, to_come.direction), 0, to_come.length);
  data.bodies.velocity[member.slot] = fixed(velocity - along(to_come.direction, lost));
}

/// A motion is the chord of a curved path, so two motions can still close when the velocities part. This solves the
/// same rows again for the motions alone, without restitution. Returns whether forces keep the group together.
bool ContinuousCollision::stop_paths_closing(const CcdData& data) {
  Motions& motions = data.motions;
  bool closes = false;
  bool pressed = false;
  for (const ImpactRow& row : rows_) {
    const Member& a = members_[row.a];
    const Member& b = members_[row.b];
    const Motion& motion_a = motions[a.slot];
    const Motion& motion_b = motions[b.slot];
    twists_[row.a] = {motion_a.displacement, motion_a.rotation};
    twists_[row.b] = {motion_b.displacement, motion_b.rotation};
    if (closing_of(row, twists_[row.a], twists_[row.b]) <= 4) continue;
    closes = true;
    const bool constrained = motion_a.has(motion_flag::constrained) || motion_b.has(motion_flag::constrained);
    const bool driven = (!yields(a.archetype->motion_type) && motion_a.moves()) ||
                        (!yields(b.archetype->motion_type) && motion_b.moves());
    pressed = pressed || constrained || !same_drag(*a.archetype, *b.archetype) ||
              (driven && (a.archetype->dragged || b.archetype->dragged)) ||
              dot(data.forces.velocity_change(a.slot, *a.archetype) - data.forces.velocity_change(b.slot, *b.archetype),
                  row.direction) > 0;
  }
  if (!closes) return false;
  other_rows_ = rows_;
  for (ImpactRow& row : other_rows_) row.restitution = 0;
  solver_.solve_normals(other_rows_, twists_);
  const bool blocked = std::any_of(group_members_.begin(), group_members_.end(), [&](uint32_t member) {
    return motions[members_[member].slot].has(motion_flag::halted);
  });
  for (const uint32_t number : group_members_) {
    const Member& member = members_[number];
    motions.redirect_at(member.slot, now_.time,
                        capped(twists_[number].linear, data.timing.per_tick(2 * limits::speed.raw())),
                        clamp_abs(twists_[number].angular, data.timing.per_tick(member.archetype->max_spin)));
    if (blocked) halt(data, member);
    if (pressed) motions.raise(member.slot, motion_flag::loaded);
  }
  return pressed;
}

void ContinuousCollision::report(const CcdData& data, const WaveContact& contact, bool pressed) {
  const std::span<const ImpactRow> rows{rows_.data() + contact.first_row, contact.manifold.count};
  if (rows.empty()) return;
  const int64_t impulse = rows.front().impulse + (rows.size() == 2 ? rows.back().impulse : 0);
  if (impulse == 0 && !pressed) return;
  ++impact_count_;
  const ProxyPair pair = queue_.event(contact.event).pair;
  const PairKey shapes = shapes_of(data.broadphase[pair.a], data.broadphase[pair.b]);
  const int64_t closing = std::max(rows.front().closing, rows.back().closing);
  const bool separates = !pressed && mul(closing, std::max(rows.front().restitution, rows.back().restitution)) > 0;
  const Vec point = (contact.manifold.points[0].point + contact.manifold.points[rows.size() - 1].point) / 2;
  const ContactHit hit{data.motions.center_at(shapes.a, now_.time) + point, contact.manifold.normal, closing,
                       (fixed(impulse) * fixed(rows[0].pair_mass)).raw()};
  data.reports.add({shapes, now_, hit, separates});
  if (has_hit_threshold(*members_[contact.members[0]].archetype, *members_[contact.members[1]].archetype))
    data.reports.add_impulse({shapes, now_, hit});
}

void ContinuousCollision::solve_group(const CcdData& data, std::span<WaveContact> contacts) {
  group_members_.clear();
  bool jammed = false;
  for (const WaveContact& contact : contacts) {
    for (const uint32_t member : contact.members) {
      twists_[member] = members_[member].before;
      if (std::exchange(members_[member].listed, true)) continue;
      append(group_members_, member);
      jammed = jammed || queue_.body(members_[member].body).budget.is_jammed();
    }
  }
  make_rows(data, contacts, jammed);
  if (!rows_.empty()) solver_.solve_normals(rows_, twists_);
  const bool any_impulse =
      std::any_of(rows_.begin(), rows_.end(), [](const ImpactRow& row) { return row.impulse != 0; });
  uint16_t cost = any_impulse ? 1 : ToiBudget::false_alarm_cost;
  for (const ImpactRow& row : rows_) {
    if (row.closing > 0) cost = std::max(cost, ToiBudget::impact_cost(row.restitution));
  }
  apply_friction(data, contacts);
  for (const uint32_t number : group_members_) {
    const Member& member = members_[number];
    leave_impact(data, number);
    if (clamps(data.settings)) keep_within_bounds(data.settings, data.bodies, data.motions, member.slot);
    ToiBudget& budget = queue_.body(member.body).budget;
    budget.spend(cost);
    if (jammed) data.motions.raise(member.slot, motion_flag::jammed);
    if (budget.is_halted()) halt(data, member);
    queue_.note_redirected(member.body);
  }
  const bool pressed = stop_paths_closing(data);
  for (const WaveContact& contact : contacts) {
    queue_.event(contact.event).happened = contact.manifold.count != 0;
    report(data, contact, pressed);
  }
}

}  // namespace fixstep::detail
