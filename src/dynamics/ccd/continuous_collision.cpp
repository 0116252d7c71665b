#include "dynamics/ccd/continuous_collision.hpp"

#include <tuple>

#include "dynamics/collide/surface_filter.hpp"

namespace fixstep::detail {
namespace {

/// What a body's velocity gains over the whole tick. A motion does not store that, so it is worked out again from the
/// forces, or from how far the end velocity is ahead of the mean one.
Vec acceleration_of(const CcdData& data, uint32_t slot, const Archetype& archetype) {
  const Motion& motion = data.motions[slot];
  if (motion.has(motion_flag::woken_late)) return {};
  const Vec end = raw(data.bodies.velocity[slot]);
  const Vec change = data.forces.velocity_change(slot, archetype);
  // Pushes can give a motion far more than the speed limit.
  const Vec displacement = capped(motion.displacement, data.timing.per_tick(4 * limits::speed.raw()));
  const Vec twice_lead = (end - displacement * data.timing.rate) * 2;
  if (!motion.has(motion_flag::constrained)) {
    const int64_t nearly_capped = data.settings.max_speed.raw() - 16;
    const bool only_forces =
        !archetype.dragged && (sum_norm(end) < nearly_capped || square(end) < square(nearly_capped));
    return only_forces ? change : twice_lead;
  }
  // Its contacts bear some of the force, as on a ramp. A gain of more than the force gives came from a hit, and does
  // not go on.
  const int64_t substeps = data.timing.substeps;
  if (!motion.has(motion_flag::solved) || is_zero(change) || substeps == 1) return {};
  const Polar gain = polar(twice_lead + twice_lead / (substeps - 1));
  return along(gain.direction, std::clamp<int64_t>(dot(change, gain.direction), 0, gain.length));
}

}  // namespace

void ContinuousCollision::pocket_bodies(const CcdData& data) {
  for (const uint32_t number : due_) {
    const ToiEvent& event = queue_.event(number);
    if (!event.pocket) continue;
    const uint32_t slot = data.broadphase[event.pair.b].slot;
    if (data.motions[slot].has(motion_flag::out_of_play)) continue;
    if (!data.bodies.has(slot, body_flag::awake)) data.waker.wake_late(slot, data.motions, data.pair_lists);
    pocket_body(data.bodies, data.motions, slot, now_.time);
    ++queue_.body(event.body[1]).version;
  }
}

/// A body's stored velocity is the one that it will end the tick with, so this subtracts what it has yet to gain.
Vec ContinuousCollision::velocity_now(const CcdData& data, ToiBody& body, const Archetype& archetype) const {
  const Vec end = raw(data.bodies.velocity[body.slot]);
  if (!std::exchange(body.has_acceleration, true)) body.acceleration = acceleration_of(data, body.slot, archetype);
  return is_zero(body.acceleration) ? end : end - after(body.acceleration, whole_tick - now_.time);
}

uint32_t ContinuousCollision::member_of(const CcdData& data, uint32_t number) {
  ToiBody& body = queue_.body(number);
  if (body.member != none) return body.member;
  const Archetype& archetype = data.bodies.archetype_of(body.slot);
  const auto member = static_cast<uint32_t>(members_.size());
  groups_.add();
  if (!yields(archetype.motion_type)) {
    // No impulse passes through it, so each contact gets its own copy and it joins no groups.
    append(members_, {number, body.slot, &archetype, mean_velocity(data.timing, data.motions[body.slot]), true});
    return member;
  }
  if (!data.bodies.has(body.slot, body_flag::awake)) data.waker.wake_late(body.slot, data.motions, data.pair_lists);
  const Twist velocity{velocity_now(data, body, archetype), data.bodies.angular_velocity[body.slot].raw()};
  append(members_, {number, body.slot, &archetype, velocity, false});
  return body.member = member;
}

/// Adds an event's pair to the wave if it touches now. A `due` one is added even if not, so that it is predicted again.
void ContinuousCollision::add_if_touching(const CcdData& data, uint32_t number, bool due) {
  ToiEvent& event = queue_.event(number);
  if (event.pocket || std::exchange(event.wave, wave_number_) == wave_number_) return;
  const Motions& motions = data.motions;
  const Proxy a = data.broadphase[event.pair.a];
  const Proxy b = data.broadphase[event.pair.b];
  if (motions[a.slot].has(motion_flag::out_of_play) || motions[b.slot].has(motion_flag::out_of_play)) return;
  const Tolerances tolerances{a.child->hull, b.child->hull};
  const int64_t reach = event.happened ? tolerances.slop() : 2 * tolerances.touch() - event.depth;
  // A face that lands almost flat gets both of its points, or it would rock from one to the other.
  const int64_t flat = reach + tolerances.slop() / 8;
  Manifold manifold = surface_manifold(data.bodies, data.non_moving, a, motions.pose_at(a, now_.time), b,
                                       motions.pose_at(b, now_.time), flat);
  if (manifold.count != 0 && manifold.least_separation() > reach) manifold.count = 0;
  if (manifold.count == 2) drop_points_beyond(manifold, flat);
  if (manifold.count == 0 && !due) return;
  const uint32_t first = member_of(data, event.body[0]);
  const uint32_t second = member_of(data, event.body[1]);
  groups_.join(first, second);
  append(contacts_, {number, {first, second}, manifold, 0, 0});
}

/// Starts from the due events, and spreads to the other events of their bodies that touch at this instant.
void ContinuousCollision::gather_wave(const CcdData& data) {
  contacts_.clear();
  members_.clear();
  groups_.reset(0);
  for (const uint32_t number : due_) {
    if (queue_.is_current(queue_.event(number))) add_if_touching(data, number, true);
  }
  for (size_t member = 0; member < members_.size(); ++member) {
    if (!yields(members_[member].archetype->motion_type)) continue;
    const uint32_t own = members_[member].body;
    const ToiBody body = queue_.body(own);
    // A jammed body also brings in the pairs that it hit earlier in the tick, so that it stops against all at once.
    const bool jammed = body.budget.is_jammed();
    for (uint32_t number = body.latest; number != none;) {
      const ToiEvent& event = queue_.event(number);
      const size_t side = event.body[0] == own ? 0 : 1;
      if (!jammed && event.version[side] != body.version) break;
      const uint32_t next = event.next[side];
      if (event.happened ? jammed : queue_.is_current(event)) add_if_touching(data, number, false);
      number = next;
    }
  }
  if (contacts_.size() == 1) return;
  for (WaveContact& contact : contacts_) {
    contact.group = groups_.root(contact.members[0]);
    queue_.event(contact.event).happened = false;
  }
  // A pair may have come twice. Sorting puts the two together, and chooses between them by content alone.
  const auto pair_of = [&](const WaveContact& contact) { return queue_.event(contact.event).pair; };
  const auto rank = [&](const WaveContact& contact) {
    const ProxyPair pair = pair_of(contact);
    const PairKey children = children_of(data.broadphase[pair.a], data.broadphase[pair.b]);
    return std::tuple{contact.group, children.slots(), children.items(), -static_cast<int>(contact.manifold.count)};
  };
  const auto same_pair = [&](const WaveContact& x, const WaveContact& y) {
    return pair_of(x).a == pair_of(y).a && pair_of(x).b == pair_of(y).b;
  };
  std::sort(contacts_.begin(), contacts_.end(),
            [&](const WaveContact& x, const WaveContact& y) { return rank(x) < rank(y); });
  contacts_.erase(std::unique(contacts_.begin(), contacts_.end(), same_pair), contacts_.end());
}

void ContinuousCollision::solve_wave(const CcdData& data) {
  gather_wave(data);
  twists_.resize(members_.size());
  for (size_t begin = 0, end = 0; begin < contacts_.size(); begin = end) {
    while (end < contacts_.size() && contacts_[end].group == contacts_[begin].group) ++end;
    solve_group(data, {contacts_.data() + begin, end - begin});
  }
  for (const Member& member : members_) queue_.body(member.body).member = none;
}

void ContinuousCollision::run(const CcdData& data) {
  queue_.begin(data);
  now_ = {never, 0};
  wave_number_ = 0;
  impact_count_ = 0;
  for (int64_t time = queue_.pop_due(due_); time != never; time = queue_.pop_due(due_), ++wave_number_) {
    FIXSTEP_ASSERT(now_.time == never || time >= now_.time);
    now_ = {time, time == now_.time ? now_.wave + 1 : 1};
    queue_.prefetch_next(data);
    pocket_bodies(data);
    std::erase_if(due_, [&](uint32_t number) { return bounce_two_discs(data, number); });
    if (!due_.empty()) solve_wave(data);
    queue_.predict_redirected(data, time);
  }
}

uint64_t ContinuousCollision::count_out_of_budget() const {
  const std::span<const ToiBody> bodies = queue_.bodies();
  return std::count_if(bodies.begin(), bodies.end(), [](const ToiBody& body) { return body.budget.is_jammed(); });
}

}  // namespace fixstep::detail
