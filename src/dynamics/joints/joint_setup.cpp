// What a joint works out once a tick: its rows, its masses and its results.

#include "dynamics/joints/joint_rows.hpp"
#include "state/contacts/pairs.hpp"

namespace fixstep::detail {

JointTiming::JointTiming(const SolverInterval& interval)
    : substeps(interval.substeps),
      per_second(interval.per_second),
      seconds(interval.seconds),
      stiff{lock_softness.forget, lock_softness.damp, lock_softness.pull * per_second} {
  FIXSTEP_ASSERT(bits_of(lock_softness.pull) + bits_of(per_second) < 64);
}

void JointRows::choose_rows(const JointDef& def) {
  const bool springy = def.frequency > 0;
  const auto set = [this](Layout layout, uint8_t locked, uint8_t angle_row) {
    layout_ = layout;
    locked_ = locked;
    angle_row_ = angle_row;
  };
  switch (def.type) {
    case JointType::Distance:
    case JointType::Rope:
      rest_length_ = def.length.value_or(0).raw();
      pulls_only_ = def.type == JointType::Rope;
      // Anchors that coincide have no line between them.
      if (rest_length_ == 0 && !springy) return set(Layout::Pin, 2, no_row);
      set(Layout::Line, springy || pulls_only_ ? 0 : 1, no_row);
      if (locked_ == 0) spring_row_ = limit_row_ = 0;
      return;
    case JointType::Revolute:
      spring_row_ = motor_row_ = limit_row_ = 2;
      return set(Layout::Pin, 2, 2);
    case JointType::Prismatic:
      spring_row_ = motor_row_ = limit_row_ = 2;
      return set(Layout::Slider, 2, 0);
    case JointType::Weld:
      spring_row_ = 2;
      return set(Layout::Pin, springy ? 2 : 3, 2);
    case JointType::Wheel:
      spring_row_ = limit_row_ = 1;
      motor_row_ = 2;
      return set(Layout::Axle, 1, 2);
    case JointType::Target:
    case JointType::Motor:
      locks_pull_ = true;
      soft_locks_ = springy;
      if (def.type == JointType::Motor && def.max_motor_force > 0) return set(Layout::Pin, 3, 2);
      return set(Layout::Pin, 2, no_row);
  }
}

void JointRows::set_ends(const JointDef& def, const Archetype* archetype_a, const Archetype& archetype_b) {
  const JointMasses masses{archetype_a, archetype_b};
  const auto end_of = [&](Vec2 anchor, const Archetype& archetype, size_t side) {
    End end{raw(anchor) - archetype.local_center, masses.shares[side]};
    if (end.share == 0) return end;
    reach_ = std::max({reach_, archetype.spin_radius, sum_norm(end.anchor)});
    end.inverse_radius = shortened_lever(masses.inverse_radii[side], sum_norm(end.anchor));
    end.longest_stretch = std::max(archetype.spin_radius, sum_norm(end.anchor) / 8);
    return end;
  };
  if (archetype_a != nullptr) a_ = end_of(def.anchor_a, *archetype_a, 0);
  b_ = end_of(def.anchor_b, archetype_b, 1);
  reduced_mass_ = masses.reduced_mass;
  radius_ = joint_radius(a_.inverse_radius, b_.inverse_radius);
}

void JointRows::set_drives(const JointDef& def, const JointTiming& timing) {
  if (def.frequency > 0) {
    spring_ = spring_softness(def, timing.seconds, timing.per_second);
  } else {
    spring_row_ = no_row;
  }

  const bool taut = pulls_only_ && spring_row_ == no_row;
  has_lower_ = limit_row_ != no_row && def.lower && !taut;
  has_upper_ = limit_row_ != no_row && (def.upper || taut);
  lower_ = def.lower.value_or(0).raw();
  upper_ = taut ? rest_length_ : def.upper.value_or(0).raw();
  if (!has_lower_ && !has_upper_) limit_row_ = no_row;

  if (def.max_motor_force == 0) motor_row_ = no_row;
  if (motor_row_ != no_row) {
    motor_speed_ = def.motor_speed.raw();
    const int64_t arm = motor_row_ == angle_row_ ? radius_ : Fixed::raw_one;
    most_impulse_ = impulse_of(def.max_motor_force, reduced_mass_, arm, timing.seconds);
  }
  if (locks_turn()) most_impulse_ = impulse_of(def.max_motor_force, reduced_mass_, radius_, timing.seconds);
  if (locks_pull_) {
    most_pull_ =
        def.max_force ? impulse_of(*def.max_force, reduced_mass_, Fixed::raw_one, timing.seconds) : joint_speed_limit;
  }
}

void JointRows::begin(const Joint& joint, const Archetype* archetype_a, const Archetype& archetype_b, Vec apart,
                      const Motions& motions, const JointTiming& timing, const SolverInterval& interval) {
  choose_rows(joint.def);
  set_ends(joint.def, archetype_a, archetype_b);
  set_drives(joint.def, timing);
  apart_ = apart;
  if (layout_ == Layout::Slider || layout_ == Layout::Axle) axis_ = polar(raw(joint.def.axis)).direction;
  start_angle_ = joint_angle_at(joint, motions, interval.start, angle_row_ < locked_);

  count_ = locked_;
  for (const uint8_t row : {spring_row_, motor_row_, limit_row_}) {
    if (row != no_row) count_ = std::max(count_, static_cast<uint8_t>(row + 1));
  }
  // An edit may have taken away what an impulse belonged to.
  const auto load = [&](size_t slot) {
    impulse_[slot] = clamp_abs(interval.from_stored(joint.impulse[slot].raw()), joint_speed_limit);
  };
  for (uint8_t row = 0; row < locked_; ++row) load(row);
  if (spring_row_ != no_row) load(spring_row_);
  if (motor_row_ != no_row) load(impulse_slot::motor);
  if (has_lower_) load(impulse_slot::lower);
  if (has_upper_) load(impulse_slot::upper);
}

void JointRows::slow_turning(int32_t factor_a, int32_t factor_b) {
  const auto slow = [](End& end, int64_t factor) {
    if (factor != 1 << lane_bits)
      end.inverse_radius = mul(end.inverse_radius, root(mul_wide(factor << (32 - lane_bits), Fixed::raw_one)));
  };
  slow(a_, factor_a);
  slow(b_, factor_b);
}

int64_t JointRows::expected_speed(const JointBody& a, const JointBody& b, const JointTiming& timing) const {
  const auto times = [](int64_t value, int64_t factor) { return joint_speed<32>(mul_wide(abs64(value), factor)); };
  const auto span = [&](uint8_t row, int64_t value) { return row == angle_row_ ? times(value, reach_) : abs64(value); };
  int64_t most = 0;
  const auto expect = [&](int64_t speed) { most = std::max(most, speed); };
  const int64_t strongest = most_impulse_ * timing.substeps;
  for (uint8_t row = 0; row < count_; ++row) {
    const Row& line = rows_[row];
    if (row == angle_row_) {
      expect(times(b.velocity.angular - a.velocity.angular, reach_));
    } else {
      expect(times(a.velocity.angular, abs64(line.arm_a)) + times(b.velocity.angular, abs64(line.arm_b)));
    }
    if (row >= locked_ && row != spring_row_) continue;
    const int64_t pull = row == spring_row_ || soft_locks_ ? spring_.pull : timing.stiff.pull;
    const int64_t mending = weighted(span(row, line.value - rest_length_), pull) * timing.substeps;
    expect(locks_pull_ ? std::min(mending, row == angle_row_ ? strongest : most_pull_ * timing.substeps) : mending);
  }
  if (motor_row_ != no_row) expect(std::min(span(motor_row_, motor_speed_), strongest));
  if (has_lower_)
    expect(weighted(span(limit_row_, std::max<int64_t>(lower_ - rows_[limit_row_].value, 0)), timing.stiff.pull));
  if (has_upper_)
    expect(weighted(span(limit_row_, std::max<int64_t>(rows_[limit_row_].value - upper_, 0)), timing.stiff.pull));
  for (const int64_t impulse : impulse_) expect(abs64(impulse) / 8);
  return std::min(std::max({most, max_norm(a.velocity.linear), max_norm(b.velocity.linear)}), joint_speed_limit);
}

void JointRows::store(Joint& joint, const SolverInterval& interval) const {
  for (size_t slot = 0; slot < impulse_.size(); ++slot)
    joint.impulse[slot] = fixed(interval.to_stored(impulse_[slot], joint_speed_limit));
  joint.angle = fixed(angle_);
  ReactionRate{interval}.store(joint, reaction_, reduced_mass_, radius_);
}

bool JointRows::is_driving(int64_t negligible_speed, const SolverInterval& interval) const {
  // A drive at full strength may gain speed very slowly, so its headway is measured against that strength as well.
  const auto makes_headway = [&](int64_t gained, bool straining, int64_t strength, int64_t mass) {
    const int64_t least =
        straining ? std::min(negligible_speed, quotient(strength, mass, joint_bits) / 4) : negligible_speed;
    return mul_wide(gained, interval.per_second) > mul_wide(least, interval.substeps);
  };
  if (locks_pull_) {
    const bool straining = length({impulse_[0], impulse_[1]}) >= most_pull_ - most_pull_ / 16;
    if (makes_headway(start_distance_ - length({rows_[0].value, rows_[1].value}), straining, most_pull_, joint_one))
      return true;
  }
  if (locks_turn() && mass_[2] != 0) {
    const bool straining = abs64(impulse_[2]) == most_impulse_;
    return makes_headway(as_length(2, abs64(start_value_) - abs64(angle_)), straining, most_impulse_, mass_[2]);
  }
  if (motor_row_ == no_row || motor_speed_ == 0 || mass_[motor_row_] == 0) return false;
  const bool straining = abs64(impulse_[impulse_slot::motor]) == most_impulse_;
  if (!straining && last_goal_ == as_length(motor_row_, motor_speed_)) return true;
  const int64_t gained = as_length(motor_row_, rows_[motor_row_].value - start_value_);
  return makes_headway(motor_speed_ < 0 ? -gained : gained, straining, most_impulse_, mass_[motor_row_]);
}

}  // namespace fixstep::detail
