#include "dynamics/bounds.hpp"
#include "dynamics/impacts.hpp"
#include "dynamics/integrate.hpp"
#include "dynamics/material.hpp"

namespace fixstep::detail {
namespace {

/// For an appointment at which nothing turned out to close.
constexpr uint16_t fatigue_of_false_alarm = 32;

bool same_drag(const Archetype& a, const Archetype& b) {
  return !yields(a.motion) || !yields(b.motion) || (a.speed_loss == b.speed_loss && a.linear_decay == b.linear_decay);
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
        a.part->disc && b.part->disc ? Vec{} : tick.center_at(b.slot, now_.time) - tick.center_at(a.slot, now_.time);
    hit.first_row = static_cast<uint32_t>(rows_.size());
    for (const ContactPoint& point : std::span{hit.manifold.points.data(), hit.manifold.count}) {
      ImpactRow& row = rows_.emplace_back(
          make_row(hit.members[0], *a.part->body, a.part->disc ? 0 : cross(point.point, normal), hit.members[1],
                   *b.part->body, b.part->disc ? 0 : cross(point.point - offset, normal), normal));
      const int64_t restitution =
          dead || queue_.appointment(hit.appointment).depth != 0 ? 0 : restitution_of(tick.settings, *a.part, *b.part);
      if (restitution == 0 || is_zero(tick.gravity_kick)) {
        row.restitution = restitution;
        continue;
      }
      // Under gravity, a bounce too small to last until the next tick is dropped, and the body comes to rest.
      const int64_t leaving = mul(closing_of(row, motions_[row.a], motions_[row.b]), restitution);
      const Vec pressing = tick.kick_of(a.slot, *a.part->body) - tick.kick_of(b.slot, *b.part->body);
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
    const int64_t friction = friction_of(tick.settings, *a.part, *b.part);
    if (friction == 0 || hit.manifold.count == 0) continue;
    const Unit normal = hit.manifold.normal;
    const int64_t reach = dot(hit.manifold.points[0].point, normal);
    const Vec offset = tick.center_at(b.slot, now_.time) - tick.center_at(a.slot, now_.time);
    ImpactRow& row = other_rows_.emplace_back(
        make_row(hit.members[0], *a.part->body, a.part->disc ? a.part->hull.radius : reach, hit.members[1],
                 *b.part->body, b.part->disc ? -b.part->hull.radius : reach - dot(offset, normal), perp(normal)));
    for (uint32_t point = 0; point < hit.manifold.count; ++point)
      row.limit += mul(rows_[hit.first_row + point].impulse, friction);
  }
  if (!other_rows_.empty()) solver_.rub(other_rows_, motions_);
}

/// Gives a member its new velocity, and the flight for the rest of the tick that follows from it.
void ImpactStage::change_course(Tick& tick, uint32_t number) {
  const Member& member = members_[number];
  const Twist& motion = motions_[number];
  const int64_t max_speed = tick.settings.max_speed.raw();
  const int64_t spin = clamp_abs(motion.angular, member.kind->max_spin);
  tick.advance(member.slot, now_.time);
  Flight& flight = tick.flights[member.slot];
  flight.flags |= flight_flag::disturbed;
  tick.bodies.angular_velocity[member.slot] = fixed(spin);
  if (flight.has(flight_flag::steered)) {
    const Vec velocity = capped(motion.linear, max_speed);
    tick.bodies.velocity[member.slot] =
        fixed(capped(velocity + after(queue_.party(member.party).slope, whole_tick - now_.time), max_speed));
    // Joints answer a blow only in the next tick, so until then it must not carry a body far from them.
    const bool joined = member.slot < tick.joints.first_end.size() && tick.joints.first_end[member.slot] != none;
    const bool torn =
        joined && max_norm(tick.timing.per_tick(velocity - member.before.linear)) > member.kind->extent / 8;
    if (torn || flight.has(flight_flag::halted)) return;
    flight.travel =
        capped(flight.travel + tick.timing.per_tick(velocity - member.before.linear), 4 * limits::speed.raw());
    flight.turn = clamp_abs(flight.turn + tick.timing.per_tick(spin - member.before.angular),
                            tick.timing.per_tick(member.kind->max_spin));
    return;
  }
  const Vec kick = flight.has(flight_flag::stirred) ? Vec{} : tick.kick_of(member.slot, *member.kind);
  flight.turn = tick.timing.per_tick(spin);
  glide_on(tick, queue_.party(member.party), *member.kind, motion.linear, kick,
           glide(*member.kind, motion.linear, kick, whole_tick - now_.time, max_speed));
}

/// Sends a body that leaves with `velocity` along its `path` for the rest of the tick.
void ImpactStage::glide_on(Tick& tick, Party& party, const Archetype& kind, Vec velocity, Vec kick,
                           const Glide& path) const {
  const int64_t span = whole_tick - now_.time;
  tick.bodies.velocity[party.slot] = fixed(path.end);
  tick.flights[party.slot].travel = tick.timing.per_tick(path.mean);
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
  Flight& flight = tick.flights[member.slot];
  flight.travel = {};
  flight.turn = 0;
  if (flight.has(flight_flag::halted)) return;
  flight.flags |= flight_flag::halted | flight_flag::steered | flight_flag::jammed;
  queue_.party(member.party).slope = {};
  if (flight.has(flight_flag::stirred)) return;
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
    motions_[row.a] = {tick.flights[a.slot].travel, tick.flights[a.slot].turn};
    motions_[row.b] = {tick.flights[b.slot].travel, tick.flights[b.slot].turn};
    if (closing_of(row, motions_[row.a], motions_[row.b]) <= 4) continue;
    closes = true;
    const bool steered =
        tick.flights[a.slot].has(flight_flag::steered) || tick.flights[b.slot].has(flight_flag::steered);
    const bool driven = (!yields(a.kind->motion) && tick.flights[a.slot].moves()) ||
                        (!yields(b.kind->motion) && tick.flights[b.slot].moves());
    pressed = pressed || steered || !same_drag(*a.kind, *b.kind) || (driven && (a.kind->dragged || b.kind->dragged)) ||
              dot(tick.kick_of(a.slot, *a.kind) - tick.kick_of(b.slot, *b.kind), row.direction) > 0;
  }
  if (!closes) return false;
  other_rows_ = rows_;
  for (ImpactRow& row : other_rows_) row.restitution = 0;
  solver_.bounce(other_rows_, motions_);
  const bool blocked = std::any_of(group_members_.begin(), group_members_.end(), [&](uint32_t member) {
    return tick.flights[members_[member].slot].has(flight_flag::halted);
  });
  for (const uint32_t member : group_members_) {
    Flight& flight = tick.flights[members_[member].slot];
    flight.travel = capped(motions_[member].linear, tick.timing.per_tick(2 * limits::speed.raw()));
    flight.turn = clamp_abs(motions_[member].angular, tick.timing.per_tick(members_[member].kind->max_spin));
    if (blocked) halt(tick, members_[member]);
    if (pressed) flight.flags |= flight_flag::loaded;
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
  const bool parts = !pressed && mul(closing, std::max(rows.front().restitution, rows.back().restitution)) > 0;
  const uint32_t touch = tick.pairs.touches.find(shapes);
  if (touch == none) {
    const Vec point = (hit.manifold.points[0].point + hit.manifold.points[rows.size() - 1].point) / 2;
    const Vec origin = tick.center_at(shapes.a, now_.time);
    tick.events.add_begin(
        now_, shapes, {origin + point, hit.manifold.normal, closing, (fixed(impulse) * fixed(rows[0].weight)).raw()});
    if (!parts) tick.pairs.touches.add({shapes});
  } else if (parts) {
    tick.pairs.touches.erase(touch);
  }
  if (parts) tick.events.add(EventType::ContactEnd, now_, shapes);
}

void ImpactStage::solve(Tick& tick, std::span<Hit> hits) {
  group_members_.clear();
  bool dead = false;
  for (const Hit& hit : hits) {
    for (const uint32_t member : hit.members) {
      motions_[member] = members_[member].before;
      if (std::exchange(members_[member].listed, true)) continue;
      append(group_members_, member);
      dead = dead || queue_.party(members_[member].party).fatigue >= jamming_fatigue;
    }
  }
  make_rows(tick, hits, dead);
  uint16_t fatigue = rows_.empty() ? fatigue_of_false_alarm : 1;
  if (!rows_.empty()) solver_.bounce(rows_, motions_);
  for (const ImpactRow& row : rows_)
    fatigue = std::max(fatigue, row.closing > 0 ? fatigue_of(row.restitution) : uint16_t{1});
  if (std::all_of(rows_.begin(), rows_.end(), [](const ImpactRow& row) { return row.impulse == 0; }))
    fatigue = std::max(fatigue, fatigue_of_false_alarm);
  apply_friction(tick, hits);
  for (const uint32_t member : group_members_) {
    change_course(tick, member);
    if (clamps(tick.settings)) keep_within_bounds(tick, members_[member].slot);
    Party& party = queue_.party(members_[member].party);
    Flight& flight = tick.flights[party.slot];
    party.tire(fatigue);
    if (dead) flight.flags |= flight_flag::jammed;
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
