#pragma once

#include "dynamics/joints/joint_math.hpp"
#include "dynamics/solver/interval.hpp"
#include "dynamics/step/motions.hpp"
#include "state/joints/joints.hpp"

// What the joints on lanes and those on 64-bit rows both work out. A joint may change from one to the other at any
// tick, so the two must give its stored impulses the same meaning.
namespace fixstep::detail {

/// Where a Joint keeps its impulses. The first three are the rows' own: of the lock or the spring.
namespace impulse_slot {
inline constexpr size_t motor = 3;
inline constexpr size_t lower = 4;
inline constexpr size_t upper = 5;
}  // namespace impulse_slot

/// How two bodies share an impulse. Each array is for a and b.
struct JointMasses {
  JointMasses() = default;
  /// A target joint has no `a`.
  JointMasses(const Archetype* a, const Archetype& b);

  std::array<int64_t, 2> shares{};  ///< Q2.62.
  /// The root of the share over the radius of gyration, in Q16.48; 0 for a body that the joint cannot turn.
  std::array<int64_t, 2> inverse_radii{};
  int64_t reduced_mass = 0;
};

/// The length that a joint's angle is multiplied by: that of the end that turns more easily.
int64_t joint_radius(int64_t inverse_radius_a, int64_t inverse_radius_b);

/// Of the joint's spring, over a substep of `seconds`. The pull is scaled by `per_second`.
JointSoftness spring_softness(const JointDef& def, int64_t seconds, int64_t per_second);

/// The impulse that a force gives in a substep. `arm` is 1, or the radius at which a torque acts.
int64_t impulse_of(Fixed force, int64_t mass, int64_t arm, int64_t seconds);

/// A joint's angle at a time in the tick. The bodies' angles wrap, so the whole turns come from the last tick. A lock
/// goes back the short way.
FIXSTEP_SHORT int64_t joint_angle_at(const Joint& joint, const Motions& motions, int64_t time, bool locked) {
  const JointDef& def = joint.def;
  const int64_t angle = motions.angle_at(def.b.index, time) - (def.a ? motions.angle_at(def.a.index, time) : 0) -
                        def.reference_angle.value_or(0).raw();
  int64_t before = locked ? 0 : joint.angle.raw();
  // Whole turns far past any limit are dropped, so that a motor can run for ever.
  constexpr int64_t kept = half_turn << 18;
  if (abs64(before) > 2 * kept) before = wrap_angle(before) + (before < 0 ? -kept : kept);
  return before + wrap_angle(angle - before);
}

/// A motor that gains less than this has stalled, and lets its bodies sleep.
inline int64_t negligible_drive_speed(const WorldSettings& settings) { return settings.settle_speed.raw() / 64; }

/// Makes a mean force of the sum of a run's impulses.
class ReactionRate {
 public:
  explicit ReactionRate(const SolverInterval& interval)
      : rate_(fixed((interval.per_second << 32) / interval.substeps)) {}

  FIXSTEP_SHORT void store(Joint& joint, const Twist& sum, int64_t reduced_mass, int64_t radius) const {
    const Fixed mass = fixed(reduced_mass);
    joint.force = fixed(sum.linear) * rate_ * mass;
    // The smaller factor goes first, so that only a torque that is too large saturates.
    joint.torque =
        sum.angular == 0 ? 0 : fixed(sum.angular) * rate_ * min(mass, fixed(radius)) * max(mass, fixed(radius));
  }

 private:
  Fixed rate_;
};

}  // namespace fixstep::detail
