// A joint's way into its lane, and out of it.

#include "dynamics/joints/lane_joint.hpp"
#include "dynamics/solver/solver_bodies.hpp"

namespace fixstep::detail {
namespace {

/// A rate in Q16.48, for distances at an island's scale.
int32_t lane_rate(int64_t rate, int shift) { return static_cast<int32_t>(shift_round(rate, 32 - shift)); }

int32_t lane_portion(int64_t value, int32_t ratio) { return static_cast<int32_t>(value * ratio >> lane_bits); }

FIXSTEP_HOT int32_t lane_distance(int64_t distance, int shift, const SolverInterval& interval) {
  // Nearly always the product is far from overflow.
  if (abs64(distance) >> 36 != 0) distance = clamp_abs(distance, (int64_t{1} << 61) / interval.per_second);
  return SolverBodies::to_lane(distance * interval.per_second, shift);
}

}  // namespace

FIXSTEP_HOT void LaneJoint::pack_row(const SolverInterval& interval, int shift, std::array<int32_t, 2> turn_shares,
                                     JointBatch& batch, uint32_t lane) const {
  using joint_lane::drive_limit;
  const auto speed = [shift](int64_t value) { return SolverBodies::to_lane(value, shift, drive_limit); };
  // An edit may have taken away what an impulse belonged to.
  const auto impulse = [&](bool used, size_t slot) {
    return used ? speed(interval.from_stored(impulses_[slot].raw())) : 0;
  };
  const auto limit_gap = [&](size_t side) {
    return has_limit_[side] ? lane_distance(limit_gaps_[side], shift, interval) : lane_impulse_limit;
  };
  const bool spring = (summary_.rows & joint_row::spring) != 0;
  const bool motor = (summary_.rows & joint_row::motor) != 0;
  const bool lock = (summary_.rows & joint_row::lock) != 0;
  batch.arms.set(lane, ends_[0].arm, ends_[1].arm);
  batch.spring_damp_and_pull.set(lane, spring ? spring_damp_and_pull_[0] : 0, spring ? spring_damp_and_pull_[1] : 0);
  batch.spring_bias_and_lock_error.set(lane, spring ? speed(row_error_) : 0,
                                       lock ? lane_distance(row_error_, shift, interval) : 0);
  batch.motor_speed_and_strength.set(lane, motor ? speed(motor_speed_) : 0, motor ? speed(motor_strength_) : 0);
  batch.limit_gaps.set(lane, limit_gap(0), limit_gap(1));
  batch.limit_strengths.set(lane, has_limit_[0] ? drive_limit : 0, has_limit_[1] ? drive_limit : 0);
  batch.spring_and_motor_impulses.set(lane, impulse(spring, row_slot()), impulse(motor, impulse_slot::motor));
  batch.limit_impulses.set(lane, impulse(has_limit_[0], impulse_slot::lower),
                           impulse(has_limit_[1], impulse_slot::upper));
  batch.lock_impulse_and_strength.set(lane, impulse(lock, row_slot()), lock ? drive_limit : 0);
  const std::array shared{lane_portion(ends_[0].arm, turn_shares[0]), lane_portion(ends_[1].arm, turn_shares[1])};
  batch.shared_arms.set(lane, shared[0], shared[1]);
  const int64_t free_ease =
      (int64_t{shared[0]} * ends_[0].arm + int64_t{shared[1]} * ends_[1].arm) >> (2 * arm_bits - joint_lane::ease_bits);
  batch.free_ease_and_torque.set(lane, static_cast<int32_t>(free_ease), 0);
}

void LaneJoint::pack(const SolverInterval& interval, int shift, std::array<int32_t, 2> turn_factors, JointBatch& batch,
                     uint32_t lane, bool with_row) const {
  const std::array rates{lane_rate(ends_[0].turn_rate, shift), lane_rate(ends_[1].turn_rate, shift)};
  batch.shares.set(lane, ends_[0].share, ends_[1].share);
  const std::array turn_shares{lane_portion(ends_[0].share, turn_factors[0]),
                               lane_portion(ends_[1].share, turn_factors[1])};
  batch.turn_shares.set(lane, turn_shares[0], turn_shares[1]);
  batch.turn_rates.set(lane, rates[0], rates[1]);
  for (size_t side = 0; side < 2; ++side) {
    batch.anchors[side].set(lane, ends_[side].anchor[0], ends_[side].anchor[1]);
    batch.given[side].set(lane, 0, 0);
  }
  for (Interleaved* sum : {&batch.spins_followed, &batch.given_spins, &batch.reaction}) sum->set(lane, 0, 0);
  std::array<int32_t, 2> gap{};
  if (summary_.line) {
    batch.impulse.set(lane, 0, 0);
    batch.start_direction.set(lane, static_cast<int32_t>(gap_.x), static_cast<int32_t>(gap_.y));
    batch.length_rate_and_shrink.set(lane, lane_rate(length_rate_, shift), 1 << arm_bits);
  } else {
    const auto impulse = [&](size_t slot) {
      return SolverBodies::to_lane(interval.from_stored(impulses_[slot].raw()), shift);
    };
    batch.stretch_rates.set(lane, lane_portion(rates[0], ends_[0].share), lane_portion(rates[1], ends_[1].share));
    gap = {lane_distance(gap_.x, shift, interval), lane_distance(gap_.y, shift, interval)};
    batch.impulse.set(lane, impulse(0), impulse(1));
  }
  batch.gap.set(lane, gap[0], gap[1]);
  batch.swung_gap.set(lane, gap[0], gap[1]);
  if (with_row) pack_row(interval, shift, turn_shares, batch, lane);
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

uint16_t LaneJoint::unpack(const SolverData& data, const ReactionRate& rate, int shift, const JointBatch& batch,
                           uint32_t lane) const {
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
  const bool driving =
      (summary_.rows & joint_row::motor) != 0 && motor_speed_ != 0 && is_driving(data, shift, batch, lane);
  return static_cast<uint16_t>(summary_.flags | (any != 0 ? motion_flag::loaded : 0) |
                               (driving ? motion_flag::kept_awake : 0));
}

}  // namespace fixstep::detail
