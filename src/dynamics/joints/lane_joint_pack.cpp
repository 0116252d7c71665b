// A joint's way into its lane, and out of it.

#include "dynamics/joints/lane_joint.hpp"
#include "dynamics/solver/solver_bodies.hpp"

namespace fixstep::detail {
namespace {

/// A rate in Q16.48, for distances at an island's scale.
int32_t lane_rate(int64_t rate, int shift) { return static_cast<int32_t>(shift_round(rate, 32 - shift)); }

FIXSTEP_HOT int32_t lane_distance(int64_t distance, int shift, const SolverInterval& interval) {
  // Nearly always the product is far from overflow.
  if (abs64(distance) >> 36 != 0) distance = clamp_abs(distance, (int64_t{1} << 61) / interval.per_second);
  return SolverBodies::to_lane(distance * interval.per_second, shift);
}

}  // namespace

FIXSTEP_HOT void LaneJoint::pack_row(const SolverData& data, int shift, JointBatch& batch, uint32_t lane) const {
  using joint_lane::drive_limit;
  const Joint& joint = data.joints.slots[slot_];
  const auto speed = [shift](int64_t value) { return SolverBodies::to_lane(value, shift, drive_limit); };
  // An edit may have taken away what an impulse belonged to.
  const auto impulse = [&](bool used, size_t slot) {
    return used ? speed(data.interval.from_stored(joint.impulse[slot].raw())) : 0;
  };
  const auto limit_gap = [&](size_t side) {
    return has_limit_[side] ? lane_distance(limit_gaps_[side], shift, data.interval) : lane_impulse_limit;
  };
  const bool spring = (summary_.rows & joint_row::spring) != 0;
  const bool motor = (summary_.rows & joint_row::motor) != 0;
  const bool lock = (summary_.rows & joint_row::lock) != 0;
  batch.arms.set(lane, ends_[0].arm, ends_[1].arm);
  batch.spring_damp_and_pull.set(lane, spring ? spring_damp_and_pull_[0] : 0, spring ? spring_damp_and_pull_[1] : 0);
  batch.spring_bias_and_lock_error.set(lane, spring ? speed(row_error_) : 0,
                                       lock ? lane_distance(row_error_, shift, data.interval) : 0);
  batch.motor_speed_and_strength.set(lane, motor ? speed(motor_speed_) : 0, motor ? speed(motor_strength_) : 0);
  batch.limit_gaps.set(lane, limit_gap(0), limit_gap(1));
  batch.limit_strengths.set(lane, has_limit_[0] ? drive_limit : 0, has_limit_[1] ? drive_limit : 0);
  batch.spring_and_motor_impulses.set(lane, impulse(spring, row_slot()), impulse(motor, impulse_slot::motor));
  batch.limit_impulses.set(lane, impulse(has_limit_[0], impulse_slot::lower),
                           impulse(has_limit_[1], impulse_slot::upper));
  batch.lock_impulse_and_strength.set(lane, impulse(lock, row_slot()), lock ? drive_limit : 0);
  const auto ease = [](const End& end) { return (int64_t{end.arm} * end.share >> lane_bits) * end.arm; };
  const int64_t free_ease = (ease(ends_[0]) + ease(ends_[1])) >> (2 * arm_bits - joint_lane::ease_bits);
  batch.free_ease_and_torque.set(lane, static_cast<int32_t>(free_ease), 0);
}

void LaneJoint::pack(const SolverData& data, int shift, JointBatch& batch, uint32_t lane, bool with_row) const {
  const std::array rates{lane_rate(ends_[0].turn_rate, shift), lane_rate(ends_[1].turn_rate, shift)};
  batch.shares.set(lane, ends_[0].share, ends_[1].share);
  batch.turn_rates.set(lane, rates[0], rates[1]);
  for (size_t side = 0; side < 2; ++side) {
    batch.anchors[side].set(lane, ends_[side].anchor[0], ends_[side].anchor[1]);
    batch.given[side].set(lane, 0, 0);
  }
  for (Interleaved* sum : {&batch.spins_followed, &batch.given_spins, &batch.reaction}) sum->set(lane, 0, 0);
  if (summary_.line) {
    batch.gap.set(lane, 0, 0);
    batch.impulse.set(lane, 0, 0);
    batch.start_direction.set(lane, static_cast<int32_t>(gap_.x), static_cast<int32_t>(gap_.y));
    batch.length_rate_and_shrink.set(lane, lane_rate(length_rate_, shift), 1 << arm_bits);
  } else {
    const auto stretch_rate = [&](size_t side) {
      return static_cast<int32_t>(int64_t{rates[side]} * ends_[side].share >> lane_bits);
    };
    const auto impulse = [&](size_t slot) {
      return SolverBodies::to_lane(data.interval.from_stored(data.joints.slots[slot_].impulse[slot].raw()), shift);
    };
    batch.stretch_rates.set(lane, stretch_rate(0), stretch_rate(1));
    batch.gap.set(lane, lane_distance(gap_.x, shift, data.interval), lane_distance(gap_.y, shift, data.interval));
    batch.impulse.set(lane, impulse(0), impulse(1));
  }
  batch.swung_gap.set(lane, batch.gap.first(lane), batch.gap.second(lane));
  if (with_row) pack_row(data, shift, batch, lane);
}

/// Whether the motor is still making progress. See JointRows::is_driving.
bool LaneJoint::is_driving(const SolverData& data, int shift, const JointBatch& batch, uint32_t lane) const {
  const int64_t speed = batch.motor_speed_and_strength.first(lane);
  const int64_t strength = batch.motor_speed_and_strength.second(lane);
  const int64_t travel = batch.inverse_corner_and_travel.second(lane);
  const bool straining = abs64(batch.spring_and_motor_impulses.second(lane)) == strength;
  const int64_t room =
      motor_speed_ < 0 ? batch.limit_gaps.first(lane) + travel : batch.limit_gaps.second(lane) - travel;
  if (!straining && abs64(speed) < room) return true;
  int64_t least = negligible_drive_speed(data.settings);
  if (straining)
    least = std::min(least, scale<joint_lane::ease_bits + 2>(motor_strength_, batch.mass_and_ease.second(lane)));
  return SolverBodies::from_lane(motor_speed_ < 0 ? -travel : travel, shift) > least * data.interval.substeps;
}

void LaneJoint::unpack(const SolverData& data, const ReactionRate& rate, int shift, const JointBatch& batch,
                       uint32_t lane) {
  Joint& joint = data.joints.slots[slot_];
  const auto speed = [shift](int64_t value) { return SolverBodies::from_lane(value, shift); };
  int32_t any = 0;
  const auto stored = [&](int32_t impulse) {
    any |= impulse;
    return fixed(data.interval.to_stored(clamp_abs(speed(impulse), joint_speed_limit), joint_speed_limit));
  };
  joint.impulse = {stored(batch.impulse.first(lane)), stored(batch.impulse.second(lane))};
  Twist reaction{{speed(batch.reaction.first(lane)), speed(batch.reaction.second(lane))}};
  if (summary_.rows != 0) {
    // A row has a lock or a spring, and never both.
    joint.impulse[row_slot()] =
        stored(batch.spring_and_motor_impulses.first(lane) + batch.lock_impulse_and_strength.first(lane));
    joint.impulse[impulse_slot::motor] = stored(batch.spring_and_motor_impulses.second(lane));
    joint.impulse[impulse_slot::lower] = stored(batch.limit_impulses.first(lane));
    joint.impulse[impulse_slot::upper] = stored(batch.limit_impulses.second(lane));
    if (!summary_.line) reaction.angular = speed(batch.free_ease_and_torque.second(lane));
  }
  rate.store(joint, reaction, reduced_mass_, radius_);
  const int64_t turn = int64_t{batch.spins_followed.second(lane)} * batch.turn_rates.second(lane) -
                       int64_t{batch.spins_followed.first(lane)} * batch.turn_rates.first(lane);
  joint.angle = fixed(start_angle_ + shift_round(turn, joint_lane::rate_bits - 32));
  if (any != 0) summary_.flags |= motion_flag::loaded;
  if ((summary_.rows & joint_row::motor) != 0 && motor_speed_ != 0 && is_driving(data, shift, batch, lane))
    summary_.flags |= motion_flag::kept_awake;
}

}  // namespace fixstep::detail
