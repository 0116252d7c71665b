#include "dynamics/ccd/velocity_in_tick.hpp"

namespace fixstep::detail {

// It follows from the forces or, under drag or the speed limit, from how far the end velocity is ahead of the mean one.
Vec acceleration_of(const CcdData& data, uint32_t slot) {
  const Motion& motion = data.motions[slot];
  if (motion.has(motion_flag::woken_late | motion_flag::constrained)) return {};
  const Archetype& archetype = data.bodies.archetype_of(slot);
  const Vec end = raw(data.bodies.velocity[slot]);
  const int64_t nearly_capped = data.settings.max_speed.raw() - 16;
  if (!archetype.dragged && (sum_norm(end) < nearly_capped || square(end) < square(nearly_capped)))
    return archetype.unlocked_part(data.forces.velocity_change(slot, archetype));
  const Vec displacement = capped(motion.displacement, data.timing.per_tick(4 * limits::speed.raw()));
  return (end - displacement * data.timing.rate) * 2;
}

// An island that is solved only once keeps the velocities that the solver gave it, which agree with each other.
Twist solved_velocity_at(const CcdData& data, uint32_t slot, int64_t time) {
  const Twist end{raw(data.bodies.velocity[slot]), data.bodies.angular_velocity[slot].raw()};
  const SolvedPath& path = data.paths[slot];
  if (data.motions[slot].has(motion_flag::solved_whole) || time >= path.until) return end;
  const int64_t left = quotient(path.until - time, path.until - path.from, unit_bits);
  return {end.linear + portion(path.start.linear - end.linear, left),
          end.angular + portion(path.start.angular - end.angular, left)};
}

}  // namespace fixstep::detail
