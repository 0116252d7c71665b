// What a joint works out in each substep.

#include "dynamics/joints/joint_rows.hpp"

#include "dynamics/joints/joint_math.hpp"

namespace fixstep::detail {
namespace {

constexpr JointSoftness rigid{0, joint_one, 0};
/// A row that is harder to move than this is given too little mass, which makes it soft and never unstable.
constexpr int64_t least_pivot = joint_one >> 20;
constexpr int64_t body_speed_limit = int64_t{1} << 58;

int64_t bounded(int64_t speed) { return clamp_abs(speed, joint_speed_limit); }

/// The change of a row's speed that a softness asks for.
int64_t demand(const JointSoftness& softness, int64_t speed, int64_t error) {
  return -joint_speed<joint_bits>(mul_wide(speed, softness.damp) + mul_wide(error, softness.pull));
}

/// The speed that closes a gap in one substep.
int64_t closing_speed(int64_t gap, const JointTiming& timing) {
  return joint_speed<32>(mul_wide(gap, timing.per_second * Fixed::raw_one));
}

void change_velocity(JointBody& body, Vec velocity, int64_t angular, int64_t inverse_radius) {
  const Vec sum = body.velocity.linear + velocity;
  body.velocity.linear = {clamp_abs(sum.x, body_speed_limit), clamp_abs(sum.y, body_speed_limit)};
  body.velocity.angular =
      clamp_abs(body.velocity.angular + joint_speed<48>(mul_wide(angular, inverse_radius)), body.spin_limit);
}

}  // namespace

void JointRows::update_rows(const JointBody& a, const JointBody& b) {
  Vec arm_a = rotate(a.rotation, a_.anchor);
  Vec arm_b = rotate(b.rotation, b_.anchor);
  const Vec gap = apart_ + b.motion.linear - a.motion.linear + arm_b - arm_a;
  angle_ = start_angle_ + b.motion.angular - a.motion.angular;
  const Row angle_row{{0, 0}, radius_, radius_, 0, 0, angle_};
  const auto toward = [&](Unit direction) {
    return Row{direction, cross(arm_a, direction), cross(arm_b, direction), 0, 0, dot(gap, direction)};
  };
  // Where the anchors may be apart, a is pushed at the point where b's is. That keeps the pair's angular momentum.
  if (locks_pull_ || layout_ == Layout::Slider || layout_ == Layout::Axle) {
    arm_a += gap;
    a_.inverse_radius = shortened_lever(a_.inverse_radius, sum_norm(arm_a));
  } else if (layout_ == Layout::Pin) {
    // A pin's anchors part under load. It divides the gap by the shares, as joint_passes.inl explains.
    const auto stretch = [&](const End& end) {
      const Vec part = portion(gap, end.share);
      return Vec{clamp_abs(part.x, end.longest_stretch), clamp_abs(part.y, end.longest_stretch)};
    };
    arm_a += stretch(a_);
    arm_b -= stretch(b_);
  }
  if (layout_ == Layout::Line) {
    rows_[0] = toward(polar(gap).direction);
  } else if (layout_ == Layout::Pin) {
    rows_ = {Row{{unit_one, 0}, -arm_a.y, -arm_b.y, 0, 0, gap.x}, Row{{0, unit_one}, arm_a.x, arm_b.x, 0, 0, gap.y},
             angle_row};
  } else {
    const Unit axis = rotate(a.rotation, axis_);
    rows_ = layout_ == Layout::Slider ? std::array{angle_row, toward(perp(axis)), toward(axis)}
                                      : std::array{toward(perp(axis)), toward(axis), angle_row};
  }
  factor();
  if (std::exchange(has_start_value_, true)) return;
  if (motor_row_ != no_row) start_value_ = rows_[motor_row_].value;
  if (locks_pull_) start_distance_ = length(gap);
  if (locks_turn()) start_value_ = angle_;
}

int64_t JointRows::lever_product(const Row& i, const Row& j) {
  return narrow<joint_bits>(mul_wide(i.lever_a, j.lever_a) + mul_wide(i.lever_b, j.lever_b));
}

// A unit impulse on row j changes the speed of row i by K_ij = n_i . n_j + the products of their levers on a and on b,
// since the two shares sum to 1. Eliminating the locked rows leaves, on the diagonal, how easily each row then moves.
void JointRows::factor() {
  std::array<std::array<int64_t, 3>, 3> k{};
  for (uint8_t i = 0; i < count_; ++i) {
    Row& row = rows_[i];
    row.lever_a = scale<80 - joint_bits>(row.arm_a, a_.inverse_radius);
    row.lever_b = scale<80 - joint_bits>(row.arm_b, b_.inverse_radius);
    for (uint8_t j = 0; j <= i; ++j) k[i][j] = lever_product(row, rows_[j]);
    if (i != angle_row_) k[i][i] += joint_one;
  }
  const bool can_turn = (a_.inverse_radius | b_.inverse_radius) != 0;
  for (uint8_t j = 0; j < count_; ++j) {
    const int64_t pivot = std::max(k[j][j], least_pivot);
    mass_[j] = j == angle_row_ && !can_turn ? 0 : quotient(joint_one, pivot, joint_bits);
    for (auto i = static_cast<uint8_t>(j + 1); j < locked_ && i < count_; ++i) {
      coupling_[i][j] = k[i][j] == 0 ? 0 : quotient(k[i][j], pivot, joint_bits);
      for (auto m = static_cast<uint8_t>(j + 1); m <= i; ++m) k[i][m] -= scale<joint_bits>(coupling_[i][j], k[m][j]);
    }
  }
}

int64_t JointRows::as_length(uint8_t row, int64_t value) const {
  return row == angle_row_ ? joint_speed<32>(mul_wide(value, radius_)) : value;
}

int64_t JointRows::speed(uint8_t row, const JointBody& a, const JointBody& b) const {
  const Row& line = rows_[row];
  const Int128 turning = mul_wide(line.arm_b, b.velocity.angular) - mul_wide(line.arm_a, a.velocity.angular);
  return dot(b.velocity.linear - a.velocity.linear, line.direction) + joint_speed<32>(turning);
}

int64_t JointRows::error(uint8_t row) const { return as_length(row, rows_[row].value - rest_length_); }

// An impulse on a free row needs impulses on the locked rows to keep them still. Those are worked out here and not
// stored. The locks are soft, so they would give way to stored ones, and a torque on a long lever would twist the body.
JointRows::Impulses JointRows::totals() const {
  Impulses sum{};
  if (count_ > locked_) {
    if (spring_row_ != no_row) sum[spring_row_] = impulse_[spring_row_];
    if (motor_row_ != no_row) sum[motor_row_] += impulse_[impulse_slot::motor];
    if (limit_row_ != no_row) sum[limit_row_] += impulse_[impulse_slot::lower] - impulse_[impulse_slot::upper];
    substitute_back(sum);
  }
  for (uint8_t row = 0; row < count_; ++row) sum[row] = bounded(sum[row] + (row < locked_ ? impulse_[row] : 0));
  return sum;
}

void JointRows::apply(const Impulses& impulses, JointBody& a, JointBody& b) const {
  Vec linear;
  Int128 angular_a = 0;
  Int128 angular_b = 0;
  for (uint8_t row = 0; row < count_; ++row) {
    linear += along(rows_[row].direction, impulses[row]);
    angular_a = angular_a + mul_wide(impulses[row], rows_[row].lever_a);
    angular_b = angular_b + mul_wide(impulses[row], rows_[row].lever_b);
  }
  if (a_.share != 0)
    change_velocity(a, -portion(linear, a_.share), -joint_speed<joint_bits>(angular_a), a_.inverse_radius);
  if (b_.share != 0)
    change_velocity(b, portion(linear, b_.share), joint_speed<joint_bits>(angular_b), b_.inverse_radius);
}

void JointRows::substitute_back(Impulses& change) const {
  for (uint8_t j = locked_; j-- > 0;) {
    for (auto i = static_cast<uint8_t>(j + 1); i < count_; ++i) change[j] -= weighted(change[i], coupling_[i][j]);
  }
}

void JointRows::push_free_row(uint8_t row, int64_t impulse, JointBody& a, JointBody& b) const {
  if (impulse == 0) return;
  Impulses change{};
  change[row] = impulse;
  substitute_back(change);
  apply(change, a, b);
}

/// Without a spring, a joint that pulls or turns approaches no faster than half of its strength can stop, or it would
/// overshoot.
JointRows::Impulses JointRows::lock_errors(const JointTiming& timing) const {
  Impulses errors{};
  for (uint8_t row = 0; row < locked_; ++row) errors[row] = error(row);
  if (!locks_pull_ || soft_locks_) return errors;
  const auto largest_error = [&](int64_t braking, int64_t way) {
    const int64_t fastest = root(mul_wide(saturate(mul_wide(braking, timing.per_second)), way));
    return quotient(fastest, timing.stiff.pull, joint_bits);
  };
  const Vec gap{errors[0], errors[1]};
  const Vec near = capped(gap, largest_error(most_pull_, length(gap)));
  if (!locks_turn() || mass_[2] == 0) return {near.x, near.y, 0};
  const int64_t braking = bounded(quotient(most_impulse_, mass_[2], joint_bits));
  return {near.x, near.y, clamp_abs(errors[2], largest_error(braking, abs64(errors[2])))};
}

/// Cuts the impulses that would hold every lock down to the joint's strength. The pull and the torque act on each other
/// through the levers, so when one is cut, the other is solved again for what is left of it.
JointRows::Impulses JointRows::within_strength(Impulses needed) const {
  Vec pull = capped({needed[0], needed[1]}, most_pull_);
  if (!locks_turn()) return {pull.x, pull.y, 0};
  const int64_t pivot = std::max(lever_product(rows_[2], rows_[2]), least_pivot);
  const auto torque_with = [&](Vec given) {
    const auto make_up = [&](uint8_t row, int64_t part) {
      return weighted(needed[row] - part, quotient(lever_product(rows_[2], rows_[row]), pivot, joint_bits));
    };
    return needed[2] + make_up(0, given.x) + make_up(1, given.y);
  };
  const int64_t torque = torque_with(pull);
  if (abs64(torque) <= most_impulse_) return {pull.x, pull.y, torque};
  Impulses change{0, 0, clamp_abs(torque, most_impulse_) - needed[2]};
  substitute_back(change);
  pull = {bounded(needed[0] + change[0]), bounded(needed[1] + change[1])};
  if (length(pull) > most_pull_) pull = capped(step_toward(pull), most_pull_);
  return {pull.x, pull.y, clamp_abs(torque_with(pull), most_impulse_)};
}

/// Moves the pull toward one that is out of reach, along the speed that the anchors lack. Scaling that pull down would
/// leave it skewed by the levers, and a skew that turns with the body feeds an orbit.
Vec JointRows::step_toward(Vec needed) const {
  const int64_t xx = lever_product(rows_[0], rows_[0]);
  const int64_t xy = lever_product(rows_[0], rows_[1]);
  const int64_t yy = lever_product(rows_[1], rows_[1]);
  // No direction yields more easily than this, so the step never goes too far.
  const int64_t easiest = joint_one + xx + yy;
  const auto part = [&](int64_t impulse, int64_t k) { return weighted(impulse, quotient(k, easiest, joint_bits)); };
  const Vec lack = needed - Vec{impulse_[0], impulse_[1]};
  return {impulse_[0] + part(lack.x, joint_one + xx) + part(lack.y, xy),
          impulse_[1] + part(lack.x, xy) + part(lack.y, joint_one + yy)};
}

void JointRows::solve_locks(JointBody& a, JointBody& b, const JointSoftness& softness, const Impulses& errors) {
  if (locked_ == 0) return;
  Impulses wanted{};
  Impulses change{};
  for (uint8_t i = 0; i < locked_; ++i) {
    wanted[i] = demand(softness, speed(i, a, b), errors[i]);
    for (uint8_t j = 0; j < i; ++j) wanted[i] -= weighted(wanted[j], coupling_[i][j]);
    change[i] = weighted(wanted[i], mass_[i]);
  }
  substitute_back(change);
  Impulses next{};
  for (uint8_t i = 0; i < locked_; ++i)
    next[i] = bounded(impulse_[i] + change[i] - scale<joint_bits>(impulse_[i], softness.forget));
  if (locks_pull_) next = within_strength(next);
  for (uint8_t i = 0; i < locked_; ++i) change[i] = next[i] - std::exchange(impulse_[i], next[i]);
  apply(change, a, b);
}

void JointRows::solve_spring(JointBody& a, JointBody& b) {
  const uint8_t row = spring_row_;
  const int64_t before = impulse_[row];
  const int64_t stretch = error(row);
  int64_t next = bounded(before - scale<joint_bits>(before, spring_.forget) +
                         weighted(demand(spring_, speed(row, a, b), stretch), mass_[row]));
  if (pulls_only_ && (next > 0 || stretch < 0)) next = 0;
  impulse_[row] = next;
  push_free_row(row, next - before, a, b);
}

/// `sign` is 1 for the lower limit and -1 for the upper. A pin goes by the angle that it would have with its gap
/// closed, as in joint_passes.inl.
int64_t JointRows::gap_to_limit(int64_t sign) const {
  const int64_t gap = as_length(limit_row_, rows_[limit_row_].value - (sign > 0 ? lower_ : upper_));
  if (layout_ != Layout::Pin) return sign * gap;
  const int64_t x = bounded(rows_[0].value);
  const int64_t y = bounded(rows_[1].value) - weighted(x, coupling_[1][0]);
  return sign * (gap - weighted(x, coupling_[2][0]) - weighted(y, coupling_[2][1]));
}

/// A motor stops at a limit, and comes back from past it: see `motor_room` in joint_passes.inl.
int64_t JointRows::motor_goal(const JointTiming& timing, bool relaxing) const {
  const uint8_t row = motor_row_;
  int64_t goal = as_length(row, motor_speed_);
  if (row != limit_row_) return goal;
  const auto room = [&](int64_t sign) {
    const int64_t gap = gap_to_limit(sign);
    return gap >= 0 ? closing_speed(gap, timing) : relaxing ? 0 : -closing_speed(-gap / 2, timing);
  };
  if (has_lower_) goal = std::max(goal, -room(1));
  return has_upper_ ? std::min(goal, room(-1)) : goal;
}

void JointRows::solve_motor(JointBody& a, JointBody& b, const JointTiming& timing, bool relaxing) {
  last_goal_ = motor_goal(timing, relaxing);
  const int64_t before = impulse_[impulse_slot::motor];
  impulse_[impulse_slot::motor] =
      clamp_abs(before + weighted(last_goal_ - speed(motor_row_, a, b), mass_[motor_row_]), most_impulse_);
  push_free_row(motor_row_, impulse_[impulse_slot::motor] - before, a, b);
}

void JointRows::solve_limits(JointBody& a, JointBody& b, const JointTiming& timing, const JointSoftness& softness) {
  const uint8_t row = limit_row_;
  const auto hold = [&](int64_t& impulse, int64_t sign) {
    int64_t gap = gap_to_limit(sign);
    // Softer for a long lever, as in joint_passes.inl.
    if (gap < 0 && layout_ == Layout::Pin && mass_[row] > joint_one)
      gap = quotient(gap, std::min(mass_[row], 4 * joint_one), joint_bits);
    const int64_t opening = sign * speed(row, a, b);
    // Short of the limit, it allows just the speed that gets there.
    const int64_t change =
        gap > 0 ? -weighted(opening + closing_speed(gap, timing), mass_[row])
                : weighted(demand(softness, opening, gap), mass_[row]) - scale<joint_bits>(impulse, softness.forget);
    const int64_t next = std::clamp<int64_t>(impulse + change, 0, joint_speed_limit);
    push_free_row(row, sign * (next - std::exchange(impulse, next)), a, b);
  };
  if (has_lower_) hold(impulse_[impulse_slot::lower], 1);
  if (has_upper_) hold(impulse_[impulse_slot::upper], -1);
}

void JointRows::warm_start(JointBody& a, JointBody& b) const { apply(totals(), a, b); }

void JointRows::solve(JointBody& a, JointBody& b, const JointTiming& timing) {
  solve_locks(a, b, soft_locks_ ? spring_ : timing.stiff, lock_errors(timing));
  if (spring_row_ != no_row) solve_spring(a, b);
  if (motor_row_ != no_row) solve_motor(a, b, timing, false);
  if (limit_row_ != no_row) solve_limits(a, b, timing, timing.stiff);
}

void JointRows::relax(JointBody& a, JointBody& b, const JointTiming& timing) {
  // The speed that a spring or a target gives is real, and stays.
  if (!locks_pull_) solve_locks(a, b, rigid, {});
  if (motor_row_ != no_row) solve_motor(a, b, timing, true);
  if (limit_row_ != no_row) solve_limits(a, b, timing, rigid);
  const Impulses sum = totals();
  for (uint8_t row = 0; row < count_; ++row) reaction_.linear += along(rows_[row].direction, sum[row]);
  if (angle_row_ < count_) reaction_.angular += sum[angle_row_];
}

}  // namespace fixstep::detail
