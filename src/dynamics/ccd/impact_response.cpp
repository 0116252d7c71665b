#include "dynamics/ccd/continuous_collision.hpp"
#include "dynamics/collide/material.hpp"
#include "dynamics/integrate/bounds.hpp"
#include "dynamics/integrate/velocities.hpp"

namespace fixstep::detail {
namespace {

/// For an appointment at which nothing turned out to close.
constexpr uint16_t fatigue_of_false_alarm = 32;

bool same_drag(const Archetype& a, const Archetype& b) {
  return !yields(a.motion_type) || !yields(b.motion_type) ||
         (a.speed_loss == b.speed_loss && a.linear_decay == b.linear_decay);
}

}  // namespace

void ImpactStage::make_rows(const Tick& tick, std::span<Hit> hits, bool dead) {
  rows_.clear();
  for (Hit& hit : hits) {
    const ProxyPair pair = queue_.appointment(hit.appointment).pair;
    const Proxy& a = tick.broadphase[pair.a];
    const Proxy& b = tick.broadphase[pair.b];
    const Unit normal = hit.manifold.normal;
    const Vec offset =
        a.child->disc && b.child->disc ? Vec{} : tick.center_at(b.slot, now_.time) - tick.center_at(a.slot, now_.time);
    hit.first_row = static_cast<uint32_t>(rows_.size());
    for (const ContactPoint& point : std::span{hit.manifold.points.data(), hit.manifold.count}) {
      ImpactRow& row = rows_.emplace_back(
          make_row(hit.members[0], *a.child->body, a.child->disc ? 0 : cross(point.point, normal), hit.members[1],
                   *b.child->body, b.child->disc ? 0 : cross(point.point - offset, normal), normal));
      const int64_t restitution = dead || queue_.appointment(hit.appointment).depth != 0
                                      ? 0
                                      : restitution_of(tick.settings, *a.child, *b.child);
      if (restitution == 0 || is_zero(tick.gravity_kick)) {
        row.restitution = restitution;
        continue;
      }
      // Under gravity, a bounce too small to last until the next tick is dropped, and the body comes to rest.
      const int64_t leaving = mul(closing_of(row, velocities_[row.a], velocities_[row.b]), restitution);
      const Vec pressing = tick.kick_of(a.slot, *a.child->body) - tick.kick_of(b.slot, *b.child->body);
      row.restitution = leaving > dot(pressing, normal) ? restitution : 0;
    }
  }
}

void ImpactStage::apply_friction(const Tick& tick, std::span<const Hit> hits) {
  other_rows_.clear();
  for (const Hit& hit : hits) {
    const ProxyPair pair = queue_.appointment(hit.appointment).pair;
    const Proxy& a = tick.broadphase[pair.a];
    const Proxy& b = tick.broadphase[pair.b];
    const int64_t friction = friction_of(tick.settings, *a.child, *b.child);
    if (friction == 0 || hit.manifold.count == 0) continue;
    const Unit normal = hit.manifold.normal;
    const int64_t reach = dot(hit.manifold.points[0].point, normal);
    const Vec offset = tick.center_at(b.slot, now_.time) - tick.center_at(a.slot, now_.time);
    ImpactRow& row = other_rows_.emplace_back(
        make_row(hit.members[0], *a.child->body, a.child->disc ? a.child->hull.radius : reach, hit.members[1],
                 *b.child->body, b.child->disc ? -b.child->hull.radius : reach - dot(offset, normal), perp(normal)));
    for (uint32_t point = 0; point < hit.manifold.count; ++point)
      row.limit += mul(rows_[hit.first_row + point].impulse, friction);
  }
  if (!other_rows_.empty()) solver_.rub(other_rows_, velocities_);
}

/// Gives a member its new velocity, and the flight for the rest of the tick that follows from it.
void ImpactStage::change_course(Tick& tick, uint32_t number) {
  const Member& member = members_[number];
  const Twist& solved = velocities_[number];
  const int64_t max_speed = tick.settings.max_speed.raw();
  const int64_t spin = clamp_abs(solved.angular, member.kind->max_spin);
  tick.advance(member.slot, now_.time);
  Motion& motion = tick.motions[member.slot];
  motion.flags |= motion_flag::disturbed;
  tick.bodies.angular_velocity[member.slot] = fixed(spin);
  if (motion.has(motion_flag::steered)) {
    const Vec velocity = capped(solved.linear, max_speed);
    tick.bodies.velocity[member.slot] =
        fixed(capped(velocity + after(queue_.party(member.party).slope, whole_tick - now_.time), max_speed));
    // Joints answer a blow only in the next tick, so until then it must not carry a body far from them.
    const bool joined = member.slot < tick.joints.first_end.size() && tick.joints.first_end[member.slot] != none;
    const bool torn =
        joined && max_norm(tick.timing.per_tick(velocity - member.before.linear)) > member.kind->extent / 8;
    if (torn || motion.has(motion_flag::halted)) return;
    motion.displacement =
        capped(motion.displacement + tick.timing.per_tick(velocity - member.before.linear), 4 * limits::speed.raw());
    motion.rotation = clamp_abs(motion.rotation + tick.timing.per_tick(spin - member.before.angular),
                                tick.timing.per_tick(member.kind->max_spin));
    return;
  }
  const Vec kick = motion.has(motion_flag::stirred) ? Vec{} : tick.kick_of(member.slot, *member.kind);
  motion.rotation = tick.timing.per_tick(spin);
  glide_on(tick, queue_.party(member.party), *member.kind, solved.linear, kick,
           glide(*member.kind, solved.linear, kick, whole_tick - now_.time, max_speed));
}

/// Sends a body that leaves with `velocity` along its `path` for the rest of the tick.
void ImpactStage::glide_on(Tick& tick, Party& party, const Archetype& kind, Vec velocity, Vec kick,
                           const Glide& path) const {
  const int64_t span = whole_tick - now_.time;
  tick.bodies.velocity[party.slot] = fixed(path.end);
  tick.motions[party.slot].displacement = tick.timing.per_tick(path.mean);
  const Vec gain = path.end - capped(velocity, tick.settings.max_speed.raw());
  if ((!kind.dragged && gain == (is_zero(kick) ? kick : after(kick, span))) || span == 0) {
    party.slope = kick;
  } else {
    const Divisor per_tick{span};
    party.slope = {per_tick.into(gain.x, time_bits), per_tick.into(gain.y, time_bits)};
  }
}

/// Stands a body still for the rest of the tick. Its velocity gives back what gravity and forces would have added along
/// the way, or one that is pinned tick after tick would store up speed.
void ImpactStage::halt(Tick& tick, const Member& member) {
  Motion& motion = tick.motions[member.slot];
  motion.displacement = {};
  motion.rotation = 0;
  if (motion.has(motion_flag::halted)) return;
  motion.flags |= motion_flag::halted | motion_flag::steered | motion_flag::jammed;
  queue_.party(member.party).slope = {};
  if (motion.has(motion_flag::stirred)) return;
  const Polar unearned = polar(after(tick.kick_of(member.slot, *member.kind), whole_tick - now_.time));
  const Vec velocity = raw(tick.bodies.velocity[member.slot]);
  const int64_t returned = std::clamp<int64_t>(dot(velocity, unearned.direction), 0, unearned.length);
  tick.bodies.velocity[member.slot] = fixed(velocity - along(unearned.direction, returned));
}

/// A straight flight stands for a curved path, so a pair can close along its flights though its velocities part it.
/// This bends the flights alone. Returns whether forces keep the group together.
bool ImpactStage::correct_paths(Tick& tick) {
  bool closes = false;
  bool pressed = false;
  for (const ImpactRow& row : rows_) {
    const Member& a = members_[row.a];
    const Member& b = members_[row.b];
    velocities_[row.a] = {tick.motions[a.slot].displacement, tick.motions[a.slot].rotation};
    velocities_[row.b] = {tick.motions[b.slot].displacement, tick.motions[b.slot].rotation};
    if (closing_of(row, velocities_[row.a], velocities_[row.b]) <= 4) continue;
    closes = true;
    const bool steered =
        tick.motions[a.slot].has(motion_flag::steered) || tick.motions[b.slot].has(motion_flag::steered);
    const bool driven = (!yields(a.kind->motion_type) && tick.motions[a.slot].moves()) ||
                        (!yields(b.kind->motion_type) && tick.motions[b.slot].moves());
    pressed = pressed || steered || !same_drag(*a.kind, *b.kind) || (driven && (a.kind->dragged || b.kind->dragged)) ||
              dot(tick.kick_of(a.slot, *a.kind) - tick.kick_of(b.slot, *b.kind), row.direction) > 0;
  }
  if (!closes) return false;
  other_rows_ = rows_;
  for (ImpactRow& row : other_rows_) row.restitution = 0;
  solver_.bounce(other_rows_, velocities_);
  const bool blocked = std::any_of(group_members_.begin(), group_members_.end(), [&](uint32_t member) {
    return tick.motions[members_[member].slot].has(motion_flag::halted);
  });
  for (const uint32_t member : group_members_) {
    Motion& motion = tick.motions[members_[member].slot];
    motion.displacement = capped(velocities_[member].linear, tick.timing.per_tick(2 * limits::speed.raw()));
    motion.rotation = clamp_abs(velocities_[member].angular, tick.timing.per_tick(members_[member].kind->max_spin));
    if (blocked) halt(tick, members_[member]);
    if (pressed) motion.flags |= motion_flag::loaded;
  }
  return pressed;
}

void ImpactStage::report(Tick& tick, const Hit& hit, bool pressed) {
  const std::span<const ImpactRow> rows{rows_.data() + hit.first_row, hit.manifold.count};
  if (rows.empty()) return;
  const int64_t impulse = rows.front().impulse + (rows.size() == 2 ? rows.back().impulse : 0);
  if (impulse == 0 && !pressed) return;
  const ProxyPair pair = queue_.appointment(hit.appointment).pair;
  const PairKey shapes = shapes_of(tick.broadphase[pair.a], tick.broadphase[pair.b]);
  const int64_t closing = std::max(rows.front().closing, rows.back().closing);
  const bool separates = !pressed && mul(closing, std::max(rows.front().restitution, rows.back().restitution)) > 0;
  const uint32_t touch = tick.pairs.touches.find(shapes);
  if (touch == none) {
    const Vec point = (hit.manifold.points[0].point + hit.manifold.points[rows.size() - 1].point) / 2;
    const Vec origin = tick.center_at(shapes.a, now_.time);
    tick.events.add_begin(
        now_, shapes, {origin + point, hit.manifold.normal, closing, (fixed(impulse) * fixed(rows[0].weight)).raw()});
    if (!separates) tick.pairs.touches.add({shapes});
  } else if (separates) {
    tick.pairs.touches.erase(touch);
  }
  if (separates) tick.events.add(EventType::ContactEnd, now_, shapes);
}

void ImpactStage::solve(Tick& tick, std::span<Hit> hits) {
  group_members_.clear();
  bool dead = false;
  for (const Hit& hit : hits) {
    for (const uint32_t member : hit.members) {
      velocities_[member] = members_[member].before;
      if (std::exchange(members_[member].listed, true)) continue;
      append(group_members_, member);
      dead = dead || queue_.party(members_[member].party).fatigue >= jamming_fatigue;
    }
  }
  make_rows(tick, hits, dead);
  uint16_t fatigue = rows_.empty() ? fatigue_of_false_alarm : 1;
  if (!rows_.empty()) solver_.bounce(rows_, velocities_);
  for (const ImpactRow& row : rows_)
    fatigue = std::max(fatigue, row.closing > 0 ? fatigue_of(row.restitution) : uint16_t{1});
  if (std::all_of(rows_.begin(), rows_.end(), [](const ImpactRow& row) { return row.impulse == 0; }))
    fatigue = std::max(fatigue, fatigue_of_false_alarm);
  apply_friction(tick, hits);
  for (const uint32_t member : group_members_) {
    change_course(tick, member);
    if (clamps(tick.settings)) keep_within_bounds(tick, members_[member].slot);
    Party& party = queue_.party(members_[member].party);
    Motion& motion = tick.motions[party.slot];
    party.tire(fatigue);
    if (dead) motion.flags |= motion_flag::jammed;
    if (party.fatigue == halting_fatigue) halt(tick, members_[member]);
    queue_.note_change_of_course(members_[member].party);
  }
  const bool pressed = correct_paths(tick);
  for (const Hit& hit : hits) {
    queue_.appointment(hit.appointment).kept = hit.manifold.count != 0;
    report(tick, hit, pressed);
  }
}

}  // namespace fixstep::detail
