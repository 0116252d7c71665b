#include "dynamics/step/motions.hpp"

namespace fixstep::detail {

void Motions::begin_tick() {
  if (motions_.size() < bodies_.slots()) fit(motions_, bodies_.slots());
  if (in_last_step_ != bodies_.awake) {
    for (const uint32_t slot : in_last_step_) {
      if (!bodies_.has(slot, body_flag::awake)) motions_[slot] = {};
    }
  }
  segments_.clear();
  unclamped_.clear();
}

void Motions::clear() {
  for (const uint32_t slot : in_last_step_) motions_[slot] = {};
  in_last_step_.clear();
}

void Motions::straighten(uint32_t slot, const Pose& start, Fixed start_angle, int64_t total_rotation) {
  redirect_at(slot, whole_tick, center_at(slot, whole_tick) - start.position, total_rotation);
  motions_[slot].local_time = 0;
  lower(slot, motion_flag::moved);
  bodies_.center[slot] = fixed(start.position);
  bodies_.angle[slot] = start_angle;
  bodies_.rotation[slot] = start.rotation;
}

}  // namespace fixstep::detail
