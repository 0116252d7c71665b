// The contact solver's arithmetic, written once. It is included for each instruction set, and for the scalar path,
// after that set's `Lane`, `Wide` and their operations, so all of them give the same bits.
//
// A row's impulse j is the relative speed that it gives the two centers along its direction. Body a takes its share of
// that, b the rest, and each one's spin changes by its arm times its part. The row's own relative speed then changes by
// j / mass.

template <int Bits>
FIXSTEP_LANE_INLINE Lane times(Lane a, Lane b) {
  return narrowed<Bits>(product(a, b));
}

/// Two bodies' motion as one contact sees it, and what its rows have changed so far.
struct Relative {
  Lane along_normal;
  Lane along_tangent;
  Lane spin_a;
  Lane spin_b;
  Lane normal_a;
  Lane normal_b;
  Lane tangent_a;
  Lane tangent_b;
};

FIXSTEP_LANE_INLINE Relative relative_motion(const Gathered& a, const Gathered& b, Lane normal) {
  const Lane apart = minus(b.linear, a.linear);
  const Lane zero = constant(0);
  return {narrowed<lane_bits>(plus(product(apart, normal), product(second(apart), second(normal)))),
          narrowed<lane_bits>(minus(product(second(apart), normal), product(apart, second(normal)))),
          a.spin,
          b.spin,
          zero,
          zero,
          zero,
          zero};
}

FIXSTEP_LANE_INLINE Lane row_speed(const Relative& motion, Lane linear, Lane arms) {
  return plus(linear, narrowed<arm_bits>(minus(product(second(arms), motion.spin_b), product(arms, motion.spin_a))));
}

FIXSTEP_LANE_INLINE void apply_row(Relative& motion, Lane& to_a, Lane& to_b, Lane impulse, Lane arms, Lane share) {
  const Lane part_a = times<lane_bits>(impulse, share);
  const Lane part_b = minus(impulse, part_a);
  motion.spin_a = minus(motion.spin_a, times<arm_bits>(part_a, arms));
  motion.spin_b = plus(motion.spin_b, times<arm_bits>(part_b, second(arms)));
  to_a = plus(to_a, part_a);
  to_b = plus(to_b, part_b);
}

FIXSTEP_LANE_INLINE Lane on_axes(Lane along_normal, Lane along_tangent, Lane normal, bool has_tangent) {
  const Wide x = product(along_normal, normal);
  const Wide y = product(along_normal, second(normal));
  if (!has_tangent) return interleave(narrowed<lane_bits>(x), narrowed<lane_bits>(y));
  return interleave(narrowed<lane_bits>(minus(x, product(along_tangent, second(normal)))),
              narrowed<lane_bits>(plus(y, product(along_tangent, normal))));
}

enum class Pass { WarmStart, Solve, Relax };

/// A gap may close within the substep. An overlap is undone softly while solving, and left alone while relaxing.
template <Pass Kind>
FIXSTEP_LANE_INLINE Lane normal_impulse(const Batch& batch, uint32_t lane, Lane speed, Lane separation, Lane mass,
                                        Lane impulse) {
  const Lane zero = constant(0);
  Lane bias = greater(separation, zero);
  if constexpr (Kind == Pass::Solve) {
    const Lane push = times<lane_bits>(separation, load(batch.softness, lane));
    const Lane fastest_push = minus(zero, load(batch.push_limit_and_surface_speed, lane));
    bias = if_positive(separation, separation, greater(push, fastest_push));
  }
  Lane wanted = minus(impulse, times<lane_bits>(plus(speed, bias), mass));
  if constexpr (Kind == Pass::Solve) {
    wanted = if_positive(separation, wanted, times<lane_bits>(wanted, second(load(batch.softness, lane))));
  }
  return lesser(greater(wanted, zero), constant(lane_impulse_limit));
}

FIXSTEP_LANE_INLINE void update_separations(Batch& batch, uint32_t lane, bool second_point, const LaneBody* bodies) {
  const Relative moved = relative_motion(gather(bodies, &LaneBody::moved, &batch.a[lane]),
                                         gather(bodies, &LaneBody::moved, &batch.b[lane]), load(batch.normal, lane));
  const Lane first = row_speed(moved, moved.along_normal, load(batch.arms[0], lane));
  const Lane other = second_point ? row_speed(moved, moved.along_normal, load(batch.arms[1], lane)) : first;
  store(batch.separations, lane, plus(load(batch.start_separations, lane), interleave(first, other)));
}

template <Pass Kind>
FIXSTEP_LANE_INLINE void run_lanes(Batch& batch, uint32_t lane, BatchRows rows, LaneBody* bodies) {
  if constexpr (Kind == Pass::Relax) update_separations(batch, lane, rows.second_point, bodies);
  const Gathered a = gather(bodies, &LaneBody::velocity, &batch.a[lane]);
  const Gathered b = gather(bodies, &LaneBody::velocity, &batch.b[lane]);
  const Lane normal = load(batch.normal, lane);
  const Lane share = load(batch.share_and_friction, lane);
  const Lane separations = load(batch.separations, lane);
  const Lane masses = load(batch.masses, lane);
  const Lane before = load(batch.impulses, lane);
  Relative motion = relative_motion(a, b, normal);

  Lane first = before;
  Lane other = second(before);
  const Lane first_arms = load(batch.arms[0], lane);
  if constexpr (Kind != Pass::WarmStart) {
    first = normal_impulse<Kind>(batch, lane, row_speed(motion, motion.along_normal, first_arms), separations, masses,
                                 first);
  }
  const Lane first_change = Kind == Pass::WarmStart ? first : minus(first, before);
  apply_row(motion, motion.normal_a, motion.normal_b, first_change, first_arms, share);
  if (rows.second_point) {
    const Lane arms = load(batch.arms[1], lane);
    if constexpr (Kind != Pass::WarmStart) {
      const Lane speed = row_speed(motion, plus(motion.along_normal, first_change), arms);
      other = normal_impulse<Kind>(batch, lane, speed, second(separations), second(masses), other);
    }
    apply_row(motion, motion.normal_a, motion.normal_b, Kind == Pass::WarmStart ? other : minus(other, second(before)),
              arms, share);
  }

  const Lane old_friction = load(batch.friction_impulse_and_peak, lane);
  const bool has_friction = rows.friction && Kind != Pass::Solve;
  Lane friction = old_friction;
  if (has_friction) {
    const Lane arms = load(batch.arms[2], lane);
    if constexpr (Kind == Pass::Relax) {
      const Lane limit =
          times<arm_bits>(lesser(plus(first, other), second(load(batch.friction_mass_and_limit, lane))), second(share));
      const Lane surface_speed = second(load(batch.push_limit_and_surface_speed, lane));
      const Lane speed = row_speed(motion, plus(motion.along_tangent, surface_speed), arms);
      friction = minus(friction, times<lane_bits>(speed, load(batch.friction_mass_and_limit, lane)));
      friction = lesser(greater(friction, minus(constant(0), limit)), limit);
    }
    const Lane change = Kind == Pass::WarmStart ? friction : minus(friction, old_friction);
    apply_row(motion, motion.tangent_a, motion.tangent_b, change, arms, share);
  }
  if constexpr (Kind != Pass::WarmStart) {
    store(batch.impulses, lane, interleave(first, other));
    store(batch.friction_impulse_and_peak, lane, interleave(friction, greater(second(old_friction), plus(first, other))));
  }
  scatter(bodies, &batch.a[lane],
          {minus(a.linear, on_axes(motion.normal_a, motion.tangent_a, normal, has_friction)), motion.spin_a});
  scatter(bodies, &batch.b[lane],
          {plus(b.linear, on_axes(motion.normal_b, motion.tangent_b, normal, has_friction)), motion.spin_b});
}

template <Pass Kind>
void run_pass(Batch* batches, const BatchRows* rows, uint32_t count, LaneBody* bodies) {
  for (uint32_t batch = 0; batch < count; ++batch) {
    for (uint32_t lane = 0; lane < batch_width; lane += lane_count)
      run_lanes<Kind>(batches[batch], lane, rows[batch], bodies);
  }
}

// The compiler makes vectors of these two, with the instruction set that it is given here. Sums wrap.
inline void accelerate_bodies(LaneBody* bodies, Quad* gains, uint32_t count, bool first) {
  for (uint32_t body = 0; body < count; ++body) {
    const Quad now = bodies[body].velocity;
    const Quad gain = gains[body];
    Quad next{};
    for (size_t axis = 0; axis < 4; ++axis) {
      const auto speed = static_cast<uint32_t>(now[axis]);
      const auto other = static_cast<uint32_t>(gain[axis]);
      next[axis] = static_cast<int32_t>(first ? speed + other : 2 * speed - other);
    }
    bodies[body].velocity = next;
    gains[body] = now;
  }
}

inline void move_bodies(LaneBody* bodies, uint32_t count, int32_t speed_limit) {
  for (uint32_t body = 0; body < count; ++body) {
    LaneBody next = bodies[body];
    for (size_t axis = 0; axis < 4; ++axis) {
      next.velocity[axis] = std::max(std::min(next.velocity[axis], speed_limit), -speed_limit);
      next.moved[axis] += next.velocity[axis];
    }
    bodies[body] = next;
  }
}

#include "dynamics/joints/joint_passes.inl"

inline SolverKernels solver_kernels() {
  return {run_pass<Pass::WarmStart>, run_pass<Pass::Solve>, run_pass<Pass::Relax>, accelerate_bodies, move_bodies,
          joint_kernels()};
}
