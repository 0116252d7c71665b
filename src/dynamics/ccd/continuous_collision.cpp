#include <tuple>

#include "dynamics/ccd/continuous_collision.hpp"
#include "dynamics/collide/surface_filter.hpp"
#include "dynamics/islands/waking.hpp"

namespace fixstep::detail {
namespace {

/// What a body's velocity gains over the whole tick, as far as its flight shows it.
Vec slope_of(const Tick& tick, uint32_t slot, const Archetype& kind) {
  const Motion& motion = tick.motions[slot];
  if (motion.has(motion_flag::stirred)) return {};
  const Vec end = raw(tick.bodies.velocity[slot]);
  const Vec kick = tick.kick_of(slot, kind);
  // Pushes can give a flight far more than the speed limit.
  const Vec displacement = capped(motion.displacement, tick.timing.per_tick(4 * limits::speed.raw()));
  const Vec twice_lead = (end - displacement * tick.timing.rate) * 2;
  if (!motion.has(motion_flag::steered)) {
    const int64_t nearly_capped = tick.settings.max_speed.raw() - 16;
    return !kind.dragged && (sum_norm(end) < nearly_capped || square(end) < square(nearly_capped)) ? kick : twice_lead;
  }
  // Its supports leave it a part of the kick, as on a ramp. Any more than that part was a blow, and does not go on.
  const int64_t substeps = tick.timing.substeps;
  if (!motion.has(motion_flag::solved) || is_zero(kick) || substeps == 1) return {};
  const Polar gain = polar(twice_lead + twice_lead / (substeps - 1));
  return along(gain.direction, std::clamp<int64_t>(dot(kick, gain.direction), 0, gain.length));
}

}  // namespace

void ImpactStage::take_pocketed(Tick& tick) {
  for (const uint32_t number : due_) {
    const Appointment& appointment = queue_.appointment(number);
    const uint32_t slot = tick.broadphase[appointment.pair.b].slot;
    if (!appointment.pocket || tick.motions[slot].has(motion_flag::taken)) continue;
    if (!tick.bodies.has(slot, body_flag::awake)) stir(tick, slot);
    tick.advance(slot, now_.time);
    tick.bodies.stop(slot);
    Motion& motion = tick.motions[slot];
    motion = {{}, 0, motion.local_time, motion.record, static_cast<uint16_t>(motion.flags | motion_flag::taken)};
    ++queue_.party(appointment.party[1]).course;
  }
}

/// A body's stored velocity is the one that it will end the tick with.
Vec ImpactStage::velocity_now(const Tick& tick, Party& party, const Archetype& kind) const {
  const Vec end = raw(tick.bodies.velocity[party.slot]);
  if (!std::exchange(party.has_slope, true)) party.slope = slope_of(tick, party.slot, kind);
  return is_zero(party.slope) ? end : end - after(party.slope, whole_tick - now_.time);
}

uint32_t ImpactStage::member_of(Tick& tick, uint32_t number) {
  Party& party = queue_.party(number);
  const Archetype& kind = tick.bodies.archetype_of(party.slot);
  if (party.member != none) return party.member;
  const auto member = static_cast<uint32_t>(members_.size());
  groups_.add();
  if (!yields(kind.motion_type)) {
    // It passes nothing on, so each contact gets its own copy and it joins no groups.
    append(members_, {number, party.slot, &kind, mean_velocity(tick, party.slot), true});
    return member;
  }
  if (!tick.bodies.has(party.slot, body_flag::awake)) stir(tick, party.slot);
  const Vec velocity = velocity_now(tick, party, kind);
  append(members_, {number, party.slot, &kind, {velocity, tick.bodies.angular_velocity[party.slot].raw()}, false});
  return party.member = member;
}

/// Adds a pair to the wave if it touches now. One that is due joins even if it does not, so that it is predicted again.
void ImpactStage::consider(Tick& tick, uint32_t number, bool due) {
  Appointment& appointment = queue_.appointment(number);
  if (appointment.pocket || std::exchange(appointment.wave, wave_number_) == wave_number_) return;
  const Proxy a = tick.broadphase[appointment.pair.a];
  const Proxy b = tick.broadphase[appointment.pair.b];
  if (tick.motions[a.slot].has(motion_flag::taken) || tick.motions[b.slot].has(motion_flag::taken)) return;
  const Tolerances tolerances{a.child->hull, b.child->hull};
  const int64_t reach = appointment.kept ? tolerances.slop() : 2 * tolerances.touch() - appointment.depth;
  // A face that lands all but flat lands on both its ends, or it would rock from one to the other.
  const int64_t flat = reach + tolerances.slop() / 8;
  Manifold manifold = surface_manifold(tick.bodies, tick.non_moving, a, tick.pose_at(a, now_.time), b,
                                       tick.pose_at(b, now_.time), flat);
  if (manifold.count != 0 && manifold.least_separation() > reach) manifold.count = 0;
  // A revised manifold looks as far as the margin.
  if (manifold.count == 2 && manifold.points[1].separation > flat) manifold.count = 1;
  if (manifold.count == 2 && manifold.points[0].separation > flat)
    manifold.points[0] = manifold.points[--manifold.count];
  if (manifold.count == 0 && !due) return;
  const uint32_t first = member_of(tick, appointment.party[0]);
  const uint32_t second = member_of(tick, appointment.party[1]);
  groups_.join(first, second);
  append(hits_, {number, {first, second}, manifold, 0, 0});
}

void ImpactStage::gather(Tick& tick) {
  hits_.clear();
  members_.clear();
  groups_.reset(0);
  for (const uint32_t number : due_) {
    if (queue_.stands(queue_.appointment(number))) consider(tick, number, true);
  }
  for (size_t member = 0; member < members_.size(); ++member) {
    if (!yields(members_[member].kind->motion_type)) continue;
    const uint32_t own = members_[member].party;
    const Party party = queue_.party(own);
    // A body that jams takes up again what it has been rattling between, to stop against all of it at once.
    const bool jams = party.fatigue >= jamming_fatigue;
    for (uint32_t number = party.latest; number != none;) {
      const Appointment& appointment = queue_.appointment(number);
      const size_t side = appointment.party[0] == own ? 0 : 1;
      if (!jams && appointment.course[side] != party.course) break;
      const uint32_t next = appointment.next[side];
      if (appointment.kept ? jams : queue_.stands(appointment)) consider(tick, number, false);
      number = next;
    }
  }
  if (hits_.size() == 1) return;
  // Sorting also puts a pair that came twice together, and chooses between the two by nothing but their content.
  const auto rank = [&](const Hit& hit) {
    const Appointment& appointment = queue_.appointment(hit.appointment);
    const PairKey children = children_of(tick.broadphase[appointment.pair.a], tick.broadphase[appointment.pair.b]);
    return std::tuple{hit.group, children.slots(), children.items(), -static_cast<int>(hit.manifold.count)};
  };
  for (Hit& hit : hits_) {
    hit.group = groups_.root(hit.members[0]);
    Appointment& appointment = queue_.appointment(hit.appointment);
    appointment.kept = false;
  }
  std::sort(hits_.begin(), hits_.end(), [&](const Hit& a, const Hit& b) { return rank(a) < rank(b); });
  hits_.erase(std::unique(hits_.begin(), hits_.end(),
                          [&](const Hit& a, const Hit& b) {
                            const ProxyPair first = queue_.appointment(a.appointment).pair;
                            const ProxyPair second = queue_.appointment(b.appointment).pair;
                            return first.a == second.a && first.b == second.b;
                          }),
              hits_.end());
}

void ImpactStage::solve_wave(Tick& tick) {
  gather(tick);
  velocities_.resize(members_.size());
  for (size_t begin = 0, end = 0; begin < hits_.size(); begin = end) {
    while (end < hits_.size() && hits_[end].group == hits_[begin].group) ++end;
    solve(tick, {hits_.data() + begin, end - begin});
  }
  for (const Member& member : members_) queue_.party(member.party).member = none;
}

void ImpactStage::run(Tick& tick, const NarrowPhase& narrow) {
  if (tick.pair_lists.of(PairKind::Impulse).empty() && tick.pair_lists.of(PairKind::Sensor).empty()) return;
  queue_.begin(tick, narrow);
  now_ = {never, 0};
  wave_number_ = 0;
  for (int64_t time = queue_.take_next(due_); time != never; time = queue_.take_next(due_), ++wave_number_) {
    now_ = {time, time == now_.time ? now_.wave + 1 : 1};
    queue_.prefetch_next(tick);
    take_pocketed(tick);
    std::erase_if(due_, [&](uint32_t number) { return bounce_lone_discs(tick, number); });
    if (!due_.empty()) solve_wave(tick);
    queue_.predict_anew(tick, time);
  }
  queue_.end(tick);
}

}  // namespace fixstep::detail
