// What a joint on lanes works out in 64 bits, and whether it fits them.

#include "dynamics/joints/lane_joint.hpp"
#include "dynamics/solver/solver_bodies.hpp"

namespace fixstep::detail {
namespace {

/// In radii, with `arm_bits`. It leaves room in a lane for an anchor to turn and stretch.
constexpr int64_t longest_lane_arm = int64_t{64} << arm_bits;

/// The lanes turn an anchor by a series, which holds for twice this.
bool turns_slowly(int64_t spin, const SolverInterval& interval) {
  return abs64(spin) <= interval.per_second * (Fixed::raw_one / 2);
}

int64_t product_bound(int64_t value, int64_t factor) { return joint_speed<32>(mul_wide(abs64(value), factor)); }

}  // namespace

struct LaneJoint::Survey {
  Vec gap;
  Vec velocity;               ///< Of b's center, less a's.
  int64_t spin = 0;           ///< Likewise.
  int64_t swing_speed = 0;    ///< Of the anchors about their centers.
  int64_t reach = 0;          ///< The most speed that a unit of spin gives a body that yields.
  int64_t longest_lever = 0;  ///< Squared and times the share, with `arm_bits`.
  int64_t tension = 0;
  int64_t speed = 0;  ///< The greatest to expect.

  void expect(int64_t another) { speed = std::max(speed, another); }
  /// A lock mends about a quarter of its error in a substep.
  void expect_mending(int64_t error, const SolverInterval& interval) {
    expect(product_bound(error, interval.per_second * interval.substeps * (Fixed::raw_one / 4)));
  }
  [[nodiscard]] bool has_levers_within(int64_t radii) const { return longest_lever <= radii * radii << arm_bits; }
};

FIXSTEP_HOT const JointMassCache::Entry& JointMassCache::of(const Bodies& bodies, uint32_t a, uint32_t b) {
  const uint64_t key = ~(uint64_t{bodies.archetype[a]} << 32 | bodies.archetype[b]);
  const size_t place = (size_t{bodies.archetype[a]} * 7 + bodies.archetype[b]) % size;
  Entry& entry = entries_[place];
  if (std::exchange(keys_[place], key) == key) return entry;
  const std::array ends{&bodies.archetype_of(a), &bodies.archetype_of(b)};
  const JointMasses masses{ends[0], *ends[1]};
  entry.radius = joint_radius(masses.inverse_radii[0], masses.inverse_radii[1]);
  entry.reduced_mass = masses.reduced_mass;
  for (size_t side = 0; side < 2; ++side) {
    // With a share such as 1/4, many products would be ties. They all round up, so the pair would gain momentum.
    const auto share = static_cast<int32_t>(masses.shares[side] >> (unit_bits - lane_bits));
    entry.shares[side] = share == 0 || share == 1 << lane_bits ? share : share | 1;
    entry.arms[side] = scale<80 - arm_bits>(entry.radius, ends[side]->inverse_spin_radius);
  }
  return entry;
}

FIXSTEP_HOT bool LaneJoint::describe_end(const SolverData& data, uint32_t slot, Vec2 anchor, const Unit* rotations,
                                         size_t side, Survey& survey) {
  const Archetype& body = data.bodies.archetype_of(slot);
  const uint32_t number = data.solver_set.bodies[slot];
  const int64_t now = data.interval.start;
  const Twist velocity = mean_velocity(data.timing, data.motions[slot]);
  Vec arm = raw(anchor) - body.local_center;
  if (!is_zero(arm)) {
    const Unit rotation = number != none ? rotations[number] : rotation_of(data.motions.angle_at(slot, now));
    arm = {dot(arm, inverse(rotation)), dot(arm, Unit{rotation.y, rotation.x})};  // `rotate`, but inlined.
  }
  const int64_t sign = side == 0 ? -1 : 1;
  survey.gap += (data.motions.center_at(slot, now) + arm) * sign;
  survey.velocity += velocity.linear * sign;
  survey.spin += velocity.angular * sign;
  if (number == none && data.motions[slot].moves()) {
    survey.expect(speed_of(velocity, body));
    summary_.flags = motion_flag::kept_awake;
  }
  End& end = ends_[side];
  if (number == none ? velocity.angular == 0 : body.gyration == 0) {
    end = {{}, 0, end.share, 0};
    return velocity.angular == 0;
  }
  const Vec lever = scale<80 - arm_bits>(arm, body.inverse_spin_radius);
  if (max_norm(lever) > longest_lane_arm) return false;
  end.anchor = {static_cast<int32_t>(lever.x), static_cast<int32_t>(lever.y)};
  end.turn_rate = portion(body.inverse_spin_radius, data.interval.seconds);
  const int64_t squared = (lever.x * lever.x + lever.y * lever.y) >> lane_bits;
  survey.longest_lever = std::max(survey.longest_lever, squared * end.share >> arm_bits);
  summary_.stiffness[side] = JointInertia::stiffness(survey.tension, end.turn_rate,
                                                     JointInertia::rough_length(lever) * end.share >> lane_bits);
  survey.swing_speed += product_bound(velocity.angular, sum_norm(arm));
  if (number != none) survey.reach = std::max({survey.reach, body.spin_radius, sum_norm(arm)});
  return is_zero(arm) || turns_slowly(velocity.angular, data.interval);
}

/// `error` is a distance.
void LaneJoint::describe_spring(const SolverData& data, const JointDef& def, int64_t error, Survey& survey) {
  summary_.rows |= joint_row::spring;
  const JointSoftness softness = spring_softness(def, data.interval.seconds, 1);
  spring_damp_and_pull_ = {static_cast<int32_t>(shift_round(softness.damp, joint_bits - lane_bits)),
                           static_cast<int32_t>(shift_round(softness.pull, joint_bits - lane_bits))};
  row_error_ = weighted(error, softness.pull * data.interval.per_second);
  const int64_t gain = abs64(row_error_) * data.interval.substeps;
  survey.expect(summary_.line ? gain : product_bound(gain, quotient(survey.reach, radius_, 32)));
}

FIXSTEP_HOT bool LaneJoint::describe_pin(const SolverData& data, const Joint& joint,
                                         const JointMassCache::Entry& masses, Survey& survey) {
  const JointDef& def = joint.def;
  const SolverInterval& interval = data.interval;
  gap_ = survey.gap;
  survey.expect_mending(max_norm(gap_), interval);
  // The gap is made a lever, which a lane holds up to 128 radii. It may start at 16.
  const int64_t fastest_rate = std::max(ends_[0].turn_rate, ends_[1].turn_rate);
  if (mul_wide(max_norm(gap_), fastest_rate) > static_cast<Int128>(interval.seconds) << (80 - unit_bits + 4))
    return false;
  if (!survey.has_levers_within(joint_lane::longest_pin_lever)) return false;

  const bool hinge = def.type == JointType::Revolute;
  const bool springy = def.frequency > 0;
  const bool locked = def.type == JointType::Weld && !springy;
  const bool has_motor = hinge && def.max_motor_force != 0;
  if (hinge) has_limit_ = {def.lower.has_value(), def.upper.has_value()};
  start_angle_ = joint_angle_at(joint, data.motions, interval.start, locked);
  if (!springy && !locked && !has_motor && !has_limit_[0] && !has_limit_[1]) return true;

  // The row needs an end that it can turn, and arms that a lane holds to one part in 4,000.
  if (survey.reach == 0 || radius_ >= Fixed::raw_one << 18) return false;
  for (size_t side = 0; side < 2; ++side) {
    if (ends_[side].turn_rate == 0) continue;
    if (masses.arms[side] > longest_lane_arm || masses.arms[side] < 1 << 12) return false;
    ends_[side].arm = static_cast<int32_t>(masses.arms[side]);
  }
  survey.reach = std::max(survey.reach, radius_);
  survey.expect(product_bound(survey.spin, survey.reach));
  const auto as_length = [&](int64_t angle) { return joint_speed<32>(mul_wide(angle, radius_)); };
  if (springy) describe_spring(data, def, as_length(start_angle_), survey);
  if (locked) {
    summary_.rows |= joint_row::lock;
    row_error_ = as_length(start_angle_);
    survey.expect_mending(product_bound(start_angle_, survey.reach), interval);
  }
  for (size_t side = 0; side < 2; ++side) {
    if (!has_limit_[side]) continue;
    summary_.rows |= joint_row::limits;
    const int64_t gap = side == 0 ? start_angle_ - def.lower->raw() : def.upper->raw() - start_angle_;
    limit_gaps_[side] = as_length(gap);
    if (gap < 0) survey.expect_mending(product_bound(gap, survey.reach), interval);
  }
  if (!has_motor) return true;
  summary_.rows |= joint_row::motor;
  motor_speed_ = as_length(def.motor_speed.raw());
  motor_strength_ = impulse_of(def.max_motor_force, reduced_mass_, radius_, interval.seconds);
  survey.expect(std::min(product_bound(def.motor_speed.raw(), survey.reach), motor_strength_ * interval.substeps));
  return survey.longest_lever == 0 || turns_slowly(def.motor_speed.raw(), interval);
}

bool LaneJoint::describe_line(const SolverData& data, const JointDef& def, Survey& survey) {
  const SolverInterval& interval = data.interval;
  const bool rope = def.type == JointType::Rope;
  const bool springy = def.frequency > 0;
  const int64_t rest_length = def.length.value_or(0).raw();
  const auto [direction, length] = polar(survey.gap);
  // The lanes follow a line only while it keeps roughly its length.
  const int64_t way = odd_portion(sum_norm(survey.velocity) + survey.swing_speed, interval.seconds);
  if (length < std::max(rest_length / 2, limits::min_size.raw()) || way > length / 2 / interval.substeps) return false;
  if ((rope && springy) || !survey.has_levers_within(joint_lane::longest_line_lever)) return false;
  gap_ = {shift_round(direction.x, unit_bits - arm_bits), shift_round(direction.y, unit_bits - arm_bits)};
  length_rate_ = quotient(interval.seconds, length, 80 - unit_bits);
  start_angle_ = joint_angle_at(data.joints.slots[slot_], data.motions, interval.start, false);
  if (springy) {
    describe_spring(data, def, length - rest_length, survey);
    has_limit_ = {def.lower.has_value(), def.upper.has_value()};
    limit_gaps_ = {length - def.lower.value_or(0).raw(), def.upper.value_or(0).raw() - length};
  } else if (rope) {
    has_limit_[1] = true;
    limit_gaps_[1] = rest_length - length;
  } else {
    summary_.rows |= joint_row::lock;
    row_error_ = length - rest_length;
    survey.expect_mending(row_error_, interval);
  }
  for (size_t side = 0; side < 2; ++side) {
    if (!has_limit_[side]) continue;
    summary_.rows |= joint_row::limits;
    if (limit_gaps_[side] < 0) survey.expect_mending(limit_gaps_[side], interval);
  }
  return true;
}

bool LaneJoint::describe(const SolverData& data, uint32_t slot, const Unit* rotations, JointMassCache& cache) {
  const Joint& joint = data.joints.slots[slot];
  const JointDef& def = joint.def;
  summary_ = {};
  summary_.line = def.type == JointType::Distance || def.type == JointType::Rope;
  if (!summary_.line && def.type != JointType::Revolute && def.type != JointType::Weld) return false;
  // Anchors that coincide have no line between them.
  if (summary_.line && def.length.value_or(0) == 0 && def.frequency == 0) summary_.line = false;
  slot_ = slot;
  has_limit_ = {};
  const JointMassCache::Entry& masses = cache.of(data.bodies, def.a.index, def.b.index);
  radius_ = masses.radius;
  reduced_mass_ = masses.reduced_mass;
  for (size_t side = 0; side < 2; ++side) ends_[side] = {{}, 0, masses.shares[side], 0};
  impulses_ = joint.impulse;
  Survey survey;
  survey.tension = JointInertia::tension_of(joint, data.interval);
  if (!describe_end(data, def.a.index, def.anchor_a, rotations, 0, survey)) return false;
  if (!describe_end(data, def.b.index, def.anchor_b, rotations, 1, survey)) return false;
  if (!(summary_.line ? describe_line(data, def, survey) : describe_pin(data, joint, masses, survey))) return false;
  int64_t impulses = 0;
  for (const Fixed impulse : joint.impulse) impulses |= abs64(impulse.raw());
  survey.expect(std::max(survey.swing_speed, data.interval.from_stored(impulses / 8)));
  summary_.speed_bits = static_cast<uint8_t>(bits_of(std::min(survey.speed, joint_speed_limit)));
  summary_.rate_bits =
      static_cast<uint8_t>(bits_of(ends_[0].turn_rate | ends_[1].turn_rate | (summary_.line ? length_rate_ : 0)));
  return true;
}

}  // namespace fixstep::detail
