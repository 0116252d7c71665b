#include "dynamics/step/external_forces.hpp"

namespace fixstep::detail {

void ExternalForces::sum_pending(const Bodies& bodies, std::span<const PendingForce> pending) {
  for (const uint32_t slot : forced_) sums_[slot] = {};
  forced_.clear();
  if (sums_.size() < bodies.slots()) fit(sums_, bodies.slots());
  // Keeps any number of forces from overflowing. It is so far past the speed limit that more would change nothing.
  constexpr int64_t most = int64_t{1} << 56;
  for (const PendingForce& force : pending) {
    if (!bodies.contains(force.body)) continue;
    append(forced_, force.body.index);
    Twist& sum = sums_[force.body.index];
    sum = {{clamp_abs(sum.linear.x + force.velocity.x.raw(), most),
            clamp_abs(sum.linear.y + force.velocity.y.raw(), most)},
           clamp_abs(sum.angular + force.angular_velocity.raw(), most)};
  }
}

}  // namespace fixstep::detail
