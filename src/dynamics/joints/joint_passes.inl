// The arithmetic of joints on lanes, written once. Like solver/passes.inl, it is included for each instruction set and
// for the scalar path.
//
// An impulse p at a point changes the bodies' relative velocity there by K p, where
//   K = I + the sum over both ends of share * perp(lever) perp(lever)^T.
// The anchors are held together by solving with K's inverse. The angle is a third row. An impulse on it carries with it
// the impulse at the point that keeps the anchors together, so a joint on its own is solved in one pass. These are the
// equations of JointRows, which has the range for the joints that do not fit here.
//
// Under load the anchors part a little. Pushing each body at its own anchor would then put a torque on the pair, and a
// free hinge would lose its spin. So both are pushed at one point, which divides the gap by their shares.
//
// An anchor's place, as a distance, is too large for a lane in a slow island. So the lanes keep only the gap, and add to
// it what each substep's turn moves the anchors by.

struct Pair {
  Lane x;
  Lane y;
};

FIXSTEP_LANE_INLINE Pair pair_of(Lane both) { return {both, second(both)}; }
FIXSTEP_LANE_INLINE Pair load_pair(const Interleaved& array, uint32_t lane) { return pair_of(load(array, lane)); }
FIXSTEP_LANE_INLINE void store(Interleaved& array, uint32_t lane, const Pair& v) {
  store(array, lane, interleave(v.x, v.y));
}
FIXSTEP_LANE_INLINE Pair plus(const Pair& a, const Pair& b) { return {plus(a.x, b.x), plus(a.y, b.y)}; }
FIXSTEP_LANE_INLINE Pair minus(const Pair& a, const Pair& b) { return {minus(a.x, b.x), minus(a.y, b.y)}; }
template <int Bits>
FIXSTEP_LANE_INLINE Pair times(const Pair& v, Lane factor) {
  return {times<Bits>(v.x, factor), times<Bits>(v.y, factor)};
}
FIXSTEP_LANE_INLINE Wide dot_product(const Pair& a, const Pair& b) { return plus(product(a.x, b.x), product(a.y, b.y)); }
FIXSTEP_LANE_INLINE Wide cross_product(const Pair& a, const Pair& b) {
  return minus(product(a.x, b.y), product(a.y, b.x));
}
FIXSTEP_LANE_INLINE Lane negated(Lane a) { return minus(constant(0), a); }
FIXSTEP_LANE_INLINE Lane within(Lane a, Lane limit) { return lesser(greater(a, negated(limit)), limit); }
FIXSTEP_LANE_INLINE Pair within(const Pair& v, Lane limit) { return {within(v.x, limit), within(v.y, limit)}; }

template <int Bits>
FIXSTEP_LANE_INLINE void normalize(Lane& value, Lane& power) {
  const Lane room = minus(constant(1 << (31 - Bits)), value);
  value = if_positive(room, shifted_left<Bits>(value), value);
  power = if_positive(room, shifted_left<Bits>(power), power);
}

/// 2^46 / value, for a value of at least 2^16. A line is within 1/17 of the reciprocal of a number from 1 to 2, and each
/// Newton step squares that error. The result errs low, so an impulse never overshoots.
FIXSTEP_LANE_INLINE Lane reciprocal(Lane value) {
  Lane power = constant(1);
  normalize<8>(value, power);
  normalize<4>(value, power);
  normalize<2>(value, power);
  normalize<1>(value, power);
  constexpr int32_t seventeenth = (1 << lane_bits) / 17;
  Lane guess = minus(constant(24 * seventeenth), times<lane_bits>(value, constant(8 * seventeenth)));
  for (int step = 0; step < 2; ++step)
    guess = plus(guess, times<lane_bits>(guess, minus(constant(1 << lane_bits), times<lane_bits>(value, guess))));
  return times<14>(guess, power);
}

/// One step of Horner's rule for an alternating series: first - squared * rest.
FIXSTEP_LANE_INLINE Lane series(int32_t first, Lane squared, Lane rest) {
  return minus(constant(first), times<joint_lane::angle_bits>(squared, rest));
}

/// Turns an anchor by a substep's spin, and returns the distance that it moves. The series hold up to a radian.
FIXSTEP_LANE_INLINE Pair swing(Pair& anchor, Lane spin, Lane turn_rate) {
  using namespace joint_lane;
  constexpr int32_t one = 1 << angle_bits;
  const Lane angle = within(times<rate_bits - angle_bits>(spin, turn_rate), constant(one));
  const Lane squared = times<angle_bits>(angle, angle);
  // sin(angle) / angle, and (1 - cos(angle)) / angle.
  const Lane across = series(one, squared, series(one / 6, squared, constant(one / 120)));
  const Lane inward = times<angle_bits>(angle, series(one / 2, squared, constant(one / 24)));
  const Pair chord{negated(narrowed<angle_bits>(dot_product(anchor, {inward, across}))),
                   narrowed<angle_bits>(cross_product(anchor, {inward, across}))};
  anchor = plus(anchor, times<angle_bits>(chord, angle));
  return times<arm_bits>(chord, spin);
}

/// Brings the anchors and the gap up to where the bodies are.
FIXSTEP_LANE_INLINE void follow_anchors(JointBatch& batch, uint32_t lane, const LaneBody* bodies) {
  const Gathered a = gather(bodies, &LaneBody::moved, &batch.a[lane]);
  const Gathered b = gather(bodies, &LaneBody::moved, &batch.b[lane]);
  const Pair spins = minus({a.spin, b.spin}, load_pair(batch.spins_followed, lane));
  store(batch.spins_followed, lane, {a.spin, b.spin});
  const Pair turn_rates = load_pair(batch.turn_rates, lane);
  Pair anchor_a = load_pair(batch.anchors[0], lane);
  Pair anchor_b = load_pair(batch.anchors[1], lane);
  const Pair swung = minus(swing(anchor_b, spins.y, turn_rates.y), swing(anchor_a, spins.x, turn_rates.x));
  store(batch.anchors[0], lane, anchor_a);
  store(batch.anchors[1], lane, anchor_b);
  const Lane swung_gap = plus(load(batch.swung_gap, lane), interleave(swung.x, swung.y));
  store(batch.swung_gap, lane, swung_gap);
  store(batch.gap, lane, plus(swung_gap, minus(b.linear, a.linear)));
}

/// A line pushes each body at its own anchor. Returns what the body's turning adds to the line's ease.
FIXSTEP_LANE_INLINE Wide measure_line_end(JointBatch& batch, uint32_t lane, size_t end, Lane share, const Pair& direction) {
  const Pair lever = load_pair(batch.anchors[end], lane);
  const Pair shared = times<lane_bits>(lever, share);
  store(batch.levers[end], lane, lever);
  store(batch.shared_levers[end], lane, shared);
  return product(narrowed<joint_lane::angle_bits>(cross_product(lever, direction)),
                 narrowed<joint_lane::angle_bits>(cross_product(shared, direction)));
}

/// With d the line over its start length, and n its start direction, it has grown by gap . (d + n) / (|d| + 1). That
/// takes no difference of large numbers.
FIXSTEP_LANE_INLINE void measure_line(JointBatch& batch, uint32_t lane) {
  using namespace joint_lane;
  constexpr int32_t one = 1 << arm_bits;
  const Pair gap = load_pair(batch.gap, lane);
  const Pair start = load_pair(batch.start_direction, lane);
  const Pair rate_and_shrink = load_pair(batch.length_rate_and_shrink, lane);
  const Pair line = plus(start, within(times<rate_bits - arm_bits>(gap, rate_and_shrink.x), constant(2 * one)));
  const Lane squared = narrowed<arm_bits>(dot_product(line, line));
  // Newton's steps toward 1 / |d|, from the last substep's. The bounds keep them from running off.
  Lane shrink = rate_and_shrink.y;
  for (int step = 0; step < 2; ++step) {
    const Lane half = times<arm_bits + 1>(times<arm_bits>(squared, shrink), shrink);
    shrink = lesser(times<arm_bits>(shrink, greater(minus(constant(3 * one / 2), half), constant(one / 4))), constant(4 * one));
  }
  store(batch.length_rate_and_shrink, lane, {rate_and_shrink.x, shrink});
  const Lane mean = reciprocal(plus(constant(1 << 16), times<2 * arm_bits - 16>(squared, shrink)));
  const Lane travel = narrowed<arm_bits>(dot_product(gap, times<lane_bits>(plus(line, start), mean)));
  store(batch.inverse_corner_and_travel, lane, {constant(0), travel});

  const Pair direction = times<2 * arm_bits - angle_bits>(line, shrink);
  store(batch.carried, lane, direction);
  const Pair shares = load_pair(batch.turn_shares, lane);
  const Wide turning = plus(measure_line_end(batch, lane, 0, shares.x, direction), measure_line_end(batch, lane, 1, shares.y, direction));
  const Lane ease = plus(constant(1 << ease_bits), narrowed<2 * arm_bits - ease_bits>(turning));
  store(batch.mass_and_ease, lane, {ease, ease});
}

FIXSTEP_LANE_INLINE Lane matrix_entry(const Pair& shared_levers, const Pair& levers) {
  return narrowed<2 * arm_bits - joint_lane::matrix_bits>(dot_product(shared_levers, levers));
}

/// Finds the point at which the bodies are pushed, and its matrix K.
FIXSTEP_LANE_INLINE void measure_pin(JointBatch& batch, uint32_t lane) {
  using namespace joint_lane;
  const Pair anchor_a = load_pair(batch.anchors[0], lane);
  const Pair anchor_b = load_pair(batch.anchors[1], lane);
  const Pair gap = load_pair(batch.gap, lane);
  const Pair stretch_rates = load_pair(batch.stretch_rates, lane);
  const Lane longest = constant(1 << arm_bits);
  const Pair lever_a = plus(anchor_a, within(times<rate_bits - arm_bits>(gap, stretch_rates.x), longest));
  const Pair lever_b = minus(anchor_b, within(times<rate_bits - arm_bits>(gap, stretch_rates.y), longest));
  store(batch.levers[0], lane, lever_a);
  store(batch.levers[1], lane, lever_b);

  const Pair shares = load_pair(batch.turn_shares, lane);
  const Pair shared_a = times<lane_bits>(lever_a, shares.x);
  const Pair shared_b = times<lane_bits>(lever_b, shares.y);
  store(batch.shared_levers[0], lane, shared_a);
  store(batch.shared_levers[1], lane, shared_b);
  // K's adjugate, which `invert_pin` scales.
  const Lane xx = plus(constant(1 << matrix_bits), matrix_entry({shared_a.x, shared_b.x}, {lever_a.x, lever_b.x}));
  const Lane yy = plus(constant(1 << matrix_bits), matrix_entry({shared_a.y, shared_b.y}, {lever_a.y, lever_b.y}));
  const Lane xy = matrix_entry({shared_a.x, shared_b.x}, {lever_a.y, lever_b.y});
  store(batch.inverse_diagonal, lane, {xx, yy});
  if (batch.rows == 0) return store(batch.inverse_corner_and_travel, lane, xy);

  const Pair arms = load_pair(batch.arms, lane);
  const Lane travel = narrowed<arm_bits>(cross_product({arms.y, arms.x}, load_pair(batch.spins_followed, lane)));
  store(batch.inverse_corner_and_travel, lane, {xy, travel});
  store(batch.cross_terms, lane, {negated(narrowed<arm_bits>(dot_product({shared_a.y, shared_b.y}, arms))),
                                  narrowed<arm_bits>(dot_product({shared_a.x, shared_b.x}, arms))});
}

FIXSTEP_LANE_INLINE void invert_pin(JointBatch& batch, uint32_t lane) {
  using namespace joint_lane;
  const Pair adjugate = load_pair(batch.inverse_diagonal, lane);
  const auto [xy, travel] = load_pair(batch.inverse_corner_and_travel, lane);
  const Lane scale = reciprocal(narrowed<2 * matrix_bits - 16>(cross_product({adjugate.x, xy}, {xy, adjugate.y})));
  const Pair diagonal = times<matrix_bits>(adjugate, scale);
  const Lane corner = times<matrix_bits>(xy, scale);
  store(batch.inverse_diagonal, lane, diagonal);
  store(batch.inverse_corner_and_travel, lane, {corner, travel});
  if (batch.rows == 0) return;

  const Pair cross_terms = load_pair(batch.cross_terms, lane);
  constexpr int down = lane_bits + arm_bits - angle_bits;
  const Pair coupling{narrowed<down>(dot_product({diagonal.x, corner}, cross_terms)),
                      narrowed<down>(dot_product({corner, diagonal.y}, cross_terms))};
  const Lane held = narrowed<angle_bits + arm_bits - ease_bits>(dot_product(coupling, cross_terms));
  const Lane ease = greater(minus(load(batch.free_ease_and_torque, lane), held), constant(1 << 16));
  store(batch.carried, lane, {negated(coupling.x), negated(coupling.y)});
  store(batch.mass_and_ease, lane, {ease, ease});
}

/// An impulse at the point, and one on the angle.
struct JointImpulse {
  Pair linear;
  Lane angular;
};

/// All that a joint gives in a substep.
FIXSTEP_LANE_INLINE JointImpulse whole_impulse(const JointBatch& batch, uint32_t lane) {
  const Pair own = load_pair(batch.impulse, lane);
  if (batch.rows == 0) return {own, constant(0)};
  const Pair drives = load_pair(batch.spring_and_motor_impulses, lane);
  const Pair limits = load_pair(batch.limit_impulses, lane);
  const Lane driving = plus(plus(drives.x, drives.y), minus(limits.x, limits.y));
  const Lane on_row = plus(driving, load(batch.lock_impulse_and_strength, lane));
  return {plus(own, times<joint_lane::angle_bits>(load_pair(batch.carried, lane), batch.lines ? on_row : driving)), on_row};
}

/// The speed that a lock is to lose. While relaxing, that is all of it.
template <Pass Kind>
FIXSTEP_LANE_INLINE Lane excess_speed(Lane speed, Lane error) {
  if constexpr (Kind == Pass::Relax) return speed;
  return narrowed<lane_bits>(
      dot_product({speed, error}, {constant(joint_lane::stiff_damp), constant(joint_lane::stiff_pull)}));
}

/// What a lock keeps of its impulse.
template <Pass Kind>
FIXSTEP_LANE_INLINE Lane kept_impulse(Lane impulse) {
  return Kind == Pass::Relax ? impulse : times<lane_bits>(impulse, constant(joint_lane::stiff_damp));
}

/// The row that a spring, a motor and limits act on in turn.
struct FreeRow {
  Lane speed;
  Lane mass;
  Lane ease;
  Lane pushed;  ///< The sum of their changes of impulse.
};

/// The impulse that changes the row's speed by so much, cut down to fit a lane.
FIXSTEP_LANE_INLINE Lane impulse_for(const FreeRow& row, Lane speed) {
  using namespace joint_lane;
  const Lane most = shifted_left<28 - ease_bits>(lesser(row.ease, constant(2 << ease_bits)));
  return times<mass_bits>(within(speed, most), row.mass);
}

FIXSTEP_LANE_INLINE void push(FreeRow& row, Lane impulse) {
  row.speed = plus(row.speed, times<joint_lane::ease_bits>(impulse, row.ease));
  row.pushed = plus(row.pushed, impulse);
}

/// Short of the limit, it allows just the speed that gets there.
///
/// A long lever gives the angle a great mass. A spring tuned to all of it would ring against the neighboring joints, and
/// gain energy. So its stiffness is divided by that mass, or by four at most.
template <Pass Kind>
FIXSTEP_LANE_INLINE Lane limit_impulse(const FreeRow& row, Lane opening, Lane gap, Lane impulse, Lane strength) {
  constexpr int32_t one = 1 << joint_lane::ease_bits;
  const Lane error = times<joint_lane::ease_bits>(gap, lesser(greater(row.ease, constant(one / 4)), constant(one)));
  const Lane excess = if_positive(gap, plus(opening, gap), excess_speed<Kind>(opening, error));
  const Lane kept = if_positive(gap, impulse, kept_impulse<Kind>(impulse));
  return lesser(greater(minus(kept, impulse_for(row, excess)), constant(0)), strength);
}

/// The most speed that a motor may have toward a limit. It stops there of its own accord, since a strong one would force
/// the limit's spring. From past the limit it comes half the way back, or else it would hold the joint there.
template <Pass Kind>
FIXSTEP_LANE_INLINE Lane motor_room(Lane gap) {
  return greater(gap, Kind == Pass::Relax ? constant(0) : times<1>(gap, constant(1)));
}

template <Pass Kind>
FIXSTEP_LANE_INLINE void drive(JointBatch& batch, uint32_t lane, FreeRow& row, Lane travel) {
  Pair drives = load_pair(batch.spring_and_motor_impulses, lane);
  // The speed that a spring gives is real, so relaxing leaves it.
  if (Kind == Pass::Solve && (batch.rows & joint_row::spring) != 0) {
    const Pair softness = load_pair(batch.spring_damp_and_pull, lane);
    const Lane excess =
        plus(load(batch.spring_bias_and_lock_error, lane), narrowed<lane_bits>(dot_product({row.speed, travel}, softness)));
    const Lane next = within(minus(times<lane_bits>(drives.x, softness.x), impulse_for(row, excess)),
                             constant(joint_lane::drive_limit));
    push(row, minus(next, drives.x));
    drives.x = next;
  }
  const Pair start_gaps = load_pair(batch.limit_gaps, lane);
  // A limit's impulse acts on a pin's gap too. If the gap did not act on the limit in turn, the two could pump energy.
  // So the limit goes by the angle that the pin would have with its gap closed.
  if (!batch.lines)
    travel = plus(travel, narrowed<joint_lane::angle_bits>(dot_product(load_pair(batch.carried, lane), load_pair(batch.gap, lane))));
  const Pair gaps{plus(start_gaps.x, travel), minus(start_gaps.y, travel)};
  if ((batch.rows & joint_row::motor) != 0) {
    const Pair motor = load_pair(batch.motor_speed_and_strength, lane);
    const Lane goal = lesser(greater(motor.x, negated(motor_room<Kind>(gaps.x))), motor_room<Kind>(gaps.y));
    const Lane next = within(plus(drives.y, impulse_for(row, minus(goal, row.speed))), motor.y);
    push(row, minus(next, drives.y));
    drives.y = next;
  }
  store(batch.spring_and_motor_impulses, lane, drives);
  if ((batch.rows & joint_row::limits) == 0) return;
  const Pair before = load_pair(batch.limit_impulses, lane);
  const Pair strengths = load_pair(batch.limit_strengths, lane);
  const Lane lower = limit_impulse<Kind>(row, row.speed, gaps.x, before.x, strengths.x);
  push(row, minus(lower, before.x));
  const Lane upper = limit_impulse<Kind>(row, negated(row.speed), gaps.y, before.y, strengths.y);
  push(row, minus(before.y, upper));
  store(batch.limit_impulses, lane, {lower, upper});
}

/// Solves a pin's two locks, and returns the change of their impulse. `excess` is the velocity that they are to lose.
template <Pass Kind>
FIXSTEP_LANE_INLINE Pair hold_anchors(JointBatch& batch, uint32_t lane, const Pair& excess) {
  const Pair diagonal = load_pair(batch.inverse_diagonal, lane);
  const Lane corner = load(batch.inverse_corner_and_travel, lane);
  const Pair before = load_pair(batch.impulse, lane);
  const Pair needed{narrowed<lane_bits>(dot_product({diagonal.x, corner}, excess)),
                    narrowed<lane_bits>(dot_product({corner, diagonal.y}, excess))};
  const Pair next =
      within(minus({kept_impulse<Kind>(before.x), kept_impulse<Kind>(before.y)}, needed), constant(lane_impulse_limit));
  store(batch.impulse, lane, next);
  return minus(next, before);
}

/// Updates the joint's impulses, and returns what that adds to them.
template <Pass Kind>
FIXSTEP_LANE_INLINE JointImpulse solve_joint(JointBatch& batch, uint32_t lane, const Gathered& a, const Gathered& b) {
  using namespace joint_lane;
  const Pair lever_a = load_pair(batch.levers[0], lane);
  const Pair lever_b = load_pair(batch.levers[1], lane);
  const Pair spins{a.spin, b.spin};
  const Pair velocity = plus(pair_of(minus(b.linear, a.linear)),
                             {narrowed<arm_bits>(cross_product(spins, {lever_b.y, lever_a.y})),
                              narrowed<arm_bits>(cross_product({lever_b.x, lever_a.x}, spins))});
  const Lane zero = constant(0);
  Pair excess{zero, zero};
  JointImpulse change{excess, zero};
  if (!batch.lines) {
    const Pair gap = load_pair(batch.gap, lane);
    excess = {excess_speed<Kind>(velocity.x, gap.x), excess_speed<Kind>(velocity.y, gap.y)};
    change.linear = hold_anchors<Kind>(batch, lane, excess);
  }
  if (batch.rows == 0) return change;

  const Pair arms = load_pair(batch.arms, lane);
  const Pair carried = load_pair(batch.carried, lane);
  const Pair mass_and_ease = load_pair(batch.mass_and_ease, lane);
  const Lane travel = second(load(batch.inverse_corner_and_travel, lane));
  const Lane speed = batch.lines ? narrowed<angle_bits>(dot_product(velocity, carried))
                                 : narrowed<arm_bits>(cross_product({arms.y, arms.x}, spins));
  FreeRow row{plus(speed, narrowed<arm_bits>(dot_product(load_pair(batch.cross_terms, lane), change.linear))),
              mass_and_ease.x, mass_and_ease.y, zero};
  drive<Kind>(batch, lane, row, travel);
  if ((batch.rows & joint_row::lock) != 0) {
    const Pair lock = load_pair(batch.lock_impulse_and_strength, lane);
    const Lane error = plus(second(load(batch.spring_bias_and_lock_error, lane)), travel);
    const Lane whole_excess = plus(excess_speed<Kind>(speed, error), narrowed<angle_bits>(dot_product(carried, excess)));
    const Lane added = within(impulse_for(row, negated(whole_excess)), lock.y);
    const Lane next = within(plus(kept_impulse<Kind>(lock.x), added), lock.y);
    store(batch.lock_impulse_and_strength, lane, {next, lock.y});
    if (batch.lines) {
      row.pushed = plus(row.pushed, minus(next, lock.x));
    } else {
      // A weld's three locks are one block, so what the angle's carries is stored among the impulses of the other two.
      const Pair with_it = times<angle_bits>(carried, added);
      store(batch.impulse, lane, plus(load_pair(batch.impulse, lane), with_it));
      change = {plus(change.linear, with_it), minus(next, lock.x)};
    }
  }
  return {plus(change.linear, times<angle_bits>(carried, row.pushed)), plus(change.angular, row.pushed)};
}

FIXSTEP_LANE_INLINE Lane load_end(const Interleaved& both, uint32_t lane, size_t end) {
  return end == 0 ? load(both, lane) : second(load(both, lane));
}

/// What an impulse adds to the velocities of b, or takes from those of a.
FIXSTEP_LANE_INLINE Gathered effect_of(const JointImpulse& impulse, const JointBatch& batch, uint32_t lane, size_t end) {
  const Pair linear = times<lane_bits>(impulse.linear, load_end(batch.shares, lane, end));
  Wide spin = cross_product(load_pair(batch.shared_levers[end], lane), impulse.linear);
  if (batch.rows != 0) spin = plus(spin, product(load_end(batch.shared_arms, lane, end), impulse.angular));
  return {interleave(linear.x, linear.y), narrowed<arm_bits>(spin)};
}

/// Notes what a pass gives a body, and returns the change of its velocities.
///
/// A substep starts by repeating the last one's change of velocity: see SolverBodies::accelerate. A joint has turned since
/// then, so its warm start takes back what it gave, and gives its impulses anew.
template <Pass Kind>
FIXSTEP_LANE_INLINE Lane give(Interleaved& given, uint32_t lane, Lane effect) {
  const Lane before = load(given, lane);
  store(given, lane, Kind == Pass::WarmStart ? effect : plus(before, effect));
  return Kind == Pass::WarmStart ? minus(effect, before) : effect;
}

template <Pass Kind>
FIXSTEP_LANE_INLINE void run_joint_lanes(JointBatch& batch, uint32_t lane, LaneBody* bodies) {
  const Gathered a = gather(bodies, &LaneBody::velocity, &batch.a[lane]);
  const Gathered b = gather(bodies, &LaneBody::velocity, &batch.b[lane]);
  const JointImpulse impulse = Kind == Pass::WarmStart ? whole_impulse(batch, lane) : solve_joint<Kind>(batch, lane, a, b);
  const Gathered on_a = effect_of(impulse, batch, lane, 0);
  const Gathered on_b = effect_of(impulse, batch, lane, 1);
  const Lane spins = give<Kind>(batch.given_spins, lane, interleave(on_a.spin, on_b.spin));
  scatter(bodies, &batch.a[lane], {minus(a.linear, give<Kind>(batch.given[0], lane, on_a.linear)), minus(a.spin, spins)});
  scatter(bodies, &batch.b[lane], {plus(b.linear, give<Kind>(batch.given[1], lane, on_b.linear)), plus(b.spin, second(spins))});
  if constexpr (Kind == Pass::Relax) {
    const JointImpulse whole = whole_impulse(batch, lane);
    const Lane most = constant(2 * lane_impulse_limit);
    store(batch.reaction, lane, within(plus(load_pair(batch.reaction, lane), whole.linear), most));
    if (batch.rows == 0) return;
    const Pair ease_and_torque = load_pair(batch.free_ease_and_torque, lane);
    store(batch.free_ease_and_torque, lane, {ease_and_torque.x, within(plus(ease_and_torque.y, whole.angular), most)});
  }
}

// The arithmetic of one vector is a long chain. Short loops let the processor work on several at once.
inline void measure_joints(JointBatch* batches, uint32_t count, LaneBody* /*bodies*/) {
  for (JointBatch* batch = batches; batch != batches + count; ++batch) {
    for (uint32_t lane = 0; lane < batch->count; lane += lane_count)
      batch->lines ? measure_line(*batch, lane) : measure_pin(*batch, lane);
  }
  for (JointBatch* batch = batches; batch != batches + count; ++batch) {
    for (uint32_t lane = 0; !batch->lines && lane < batch->count; lane += lane_count) invert_pin(*batch, lane);
  }
  for (JointBatch* batch = batches; batch != batches + count; ++batch) {
    for (uint32_t lane = 0; batch->rows != 0 && lane < batch->count; lane += lane_count) {
      const Lane ease = second(load(batch->mass_and_ease, lane));
      store(batch->mass_and_ease, lane, {reciprocal(ease), ease});
    }
  }
}

inline void follow_bodies(JointBatch* batches, uint32_t count, LaneBody* bodies) {
  for (JointBatch* batch = batches; batch != batches + count; ++batch) {
    for (uint32_t lane = 0; lane < batch->count; lane += lane_count) follow_anchors(*batch, lane, bodies);
  }
  measure_joints(batches, count, bodies);
}

template <Pass Kind>
void run_joint_pass(JointBatch* batches, uint32_t count, LaneBody* bodies) {
  for (JointBatch* batch = batches; batch != batches + count; ++batch) {
    for (uint32_t lane = 0; lane < batch->count; lane += lane_count) run_joint_lanes<Kind>(*batch, lane, bodies);
  }
}

inline JointKernels joint_kernels() {
  return {measure_joints, follow_bodies, run_joint_pass<Pass::WarmStart>, run_joint_pass<Pass::Solve>, run_joint_pass<Pass::Relax>};
}
