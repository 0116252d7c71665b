#include "dynamics/crowd/crowd_velocities.hpp"

namespace fixstep::detail {
namespace {

/// Drops what rounding has left of a velocity that is all gone, so that the body can sleep.
void set_remaining_velocity(const CrowdData& data, uint32_t slot, Vec velocity) {
  const bool stopped = max_norm(velocity) <= 16 * plane_slack;
  data.bodies.velocity[slot] = fixed(stopped ? Vec{} : velocity);
  if (stopped) data.motions.lower(slot, motion_flag::speeding_up);
}

}  // namespace

/// A body may follow a blocker that retreats. One that advances carries it, but hands over no speed.
bool CrowdVelocities::stop_at(const CrowdData& data, uint32_t slot, std::span<const MoveLimit> limits) {
  const Archetype& body = data.bodies.archetype_of(slot);
  const Vec velocity = raw(data.bodies.velocity[slot]);
  const int64_t per_second = int64_t{data.timing.rate} * data.timing.substeps;
  bool grounded = false;
  planes_.clear();
  for (const MoveLimit& limit : limits) {
    const int64_t retreat =
        std::clamp<int64_t>(-dot(limit.carry, limit.normal), 0, 4 * limits::speed.raw() / per_second);
    append(planes_, {limit.normal, -retreat * per_second});
    grounded = grounded || (limit.steady && opposes_gravity(data, body, components(limit.normal)));
  }
  const Vec left = nearest_within(planes_, velocity, body, sum_norm(velocity) + 4 * plane_slack).value_or(Vec{});
  if (left != velocity) set_remaining_velocity(data, slot, left);
  return grounded;
}

/// A body that others hold up falls no faster than one that covered the same height under gravity could.
void CrowdVelocities::limit_fall(const CrowdData& data, uint32_t slot, const Polar& gravity) const {
  // A pile has no island to sleep with, and nothing would wake one of it if those under it left.
  if (!grounded_.contains(slot)) data.motions.raise(slot, motion_flag::kept_awake);
  const Archetype& body = data.bodies.archetype_of(slot);
  const Fixed gravity_scale = body.traits.gravity_scale;
  const Unit pull = gravity_scale < 0 ? -gravity.direction : gravity.direction;
  const Unit down = body.locked ? polar(body.unlocked_part(components(pull) / 2)).direction : pull;
  const Vec velocity = raw(data.bodies.velocity[slot]);
  const int64_t speed = dot(velocity, down);
  const int64_t fallen = std::max<int64_t>(dot(data.motions[slot].displacement, down), 0);
  if (speed <= 0 || fallen > data.timing.per_tick(speed)) return;
  const int64_t mean = fallen * data.timing.rate;
  const Fixed gain = fixed(data.timing.per_tick(gravity.length)) * abs(gravity_scale);
  const int64_t most = mean + std::min(mean, gain.raw() / 2);
  if (speed <= most) return;
  set_remaining_velocity(data, slot, velocity - along(down, speed - most));
  data.motions.lower(slot, motion_flag::speeding_up);
}

void CrowdVelocities::run(const CrowdData& data, const CrowdBodies& crowd, const BlockerGuard& guard) {
  grounded_.reset(data.bodies.slots());
  for (const BlockerGuard::Stop& stop : guard.stops()) {
    const auto limits = guard.stop_limits().subspan(stop.limits.begin, stop.limits.end - stop.limits.begin);
    if (stop_at(data, stop.slot, limits) && !guard.was_pushed(stop.slot)) grounded_.add(stop.slot);
  }
  const Polar gravity = polar(raw(data.settings.gravity));
  for (uint32_t number = 0; number < crowd.lifted.size(); ++number) {
    if (crowd.lifted[number] != 0) limit_fall(data, data.broadphase[number].slot, gravity);
  }
}

}  // namespace fixstep::detail
