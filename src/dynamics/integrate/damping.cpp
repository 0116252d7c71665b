#include "dynamics/integrate/damping.hpp"

namespace fixstep::detail {

VelocityStep integrate_with_drag(const Archetype& archetype, Vec velocity, Vec change, int64_t span) {
  if (is_zero(velocity) && is_zero(change)) return {};
  VelocityStep step{velocity + change, velocity + change / 2};
  if (archetype.linear_decay != unit_one) {
    const int64_t decay = unit_one - after(unit_one - archetype.linear_decay, span);
    const int64_t mean_decay = unit_one - after(unit_one - archetype.mean_linear_decay, span);
    step = {decayed(velocity, decay) + portion(change, mean_decay), portion(step.mean, mean_decay)};
  }
  const int64_t loss = span == whole_tick ? archetype.speed_loss : after(archetype.speed_loss, span);
  return with_ground_friction(step, velocity, loss);
}

}  // namespace fixstep::detail
