#pragma once

#include "dynamics/joints/joint_math.hpp"
#include "dynamics/solver/kernels.hpp"
#include "state/contacts/pairs.hpp"

// Joints as the SIMD lanes see them. Speeds, spins and distances are the contact solver's: see kernels.hpp. An impulse
// is the relative speed that it gives the two centers, and an angle is a distance, times the joint's radius.
namespace fixstep::detail {

/// The fraction bits of pure numbers. Levers have `arm_bits`, and the rest `lane_bits`, unless they are named here.
namespace joint_lane {
inline constexpr int angle_bits = 28;  ///< A substep's turn in radians, and `carried`.
inline constexpr int rate_bits = 48;   ///< Of the product of a rate and a distance.
inline constexpr int matrix_bits = 22;
inline constexpr int ease_bits = 25;
inline constexpr int mass_bits = 21;

/// An end's lever, times the root of its share, is at most this many radii of gyration. Stretching adds at most
/// one along each axis. That keeps the matrix and its determinant in their lanes, and a line's ease in its own.
inline constexpr int32_t longest_pin_lever = 8;
inline constexpr int32_t longest_line_lever = 5;

inline constexpr int32_t drive_limit = lane_impulse_limit / 2;  ///< Of a spring's, a motor's or a limit's impulse.

/// A lock's JointSoftness. As a distance is the speed that covers it in a substep, this suits any substep.
inline constexpr auto stiff_pull = static_cast<int32_t>(lock_softness.pull >> (joint_bits - lane_bits));
inline constexpr auto stiff_damp = static_cast<int32_t>(lock_softness.damp >> (joint_bits - lane_bits));
}  // namespace joint_lane

/// Which rows any joint of a batch has. The others are skipped, as they would change nothing.
namespace joint_row {
inline constexpr uint8_t spring = 1;
inline constexpr uint8_t motor = 2;
inline constexpr uint8_t limits = 4;
inline constexpr uint8_t lock = 8;  ///< Of a weld's angle or a rod's length.
}  // namespace joint_row

struct JointBatchShape {
  uint8_t count = 0;  ///< The lanes in use.
  uint8_t rows = 0;
  bool lines = false;
};

/// Joints that share no body. A field holds x and y, the values for a and b, or the two that it names.
///
/// They are all pins or all lines. A pin holds its anchors together, and its *row* is the angle. A line has nothing but
/// its row, which is the distance between the anchors. A spring, a motor, limits and a lock act on the row.
struct JointBatch : JointBatchShape {
  std::array<uint32_t, batch_width> a;
  std::array<uint32_t, batch_width> b;

  Interleaved shares;
  Interleaved turn_shares;    ///< The shares of a torque: see JointInertia.
  Interleaved turn_rates;     ///< Make radians of a distance moved by spin.
  Interleaved stretch_rates;  ///< Make a lever of a pin's gap: the turn rate times the share.

  // These follow the bodies.
  std::array<Interleaved, 2> anchors;        ///< From the center of mass, in spin radii.
  Interleaved spins_followed;                ///< The `moved` spins that `anchors` have been turned by.
  Interleaved swung_gap;                     ///< The gap, had the centers not moved.
  Interleaved gap;                           ///< From a's anchor to b's. A line counts it from where they started.
  std::array<Interleaved, 2> levers;         ///< To the points at which the bodies are pushed.
  std::array<Interleaved, 2> shared_levers;  ///< Times the turn shares.
  Interleaved inverse_diagonal;              ///< Of a pin's matrix K.
  Interleaved inverse_corner_and_travel;     ///< The travel is the change of the row's value so far.

  Interleaved impulse;               ///< That holds a pin's anchors together.
  std::array<Interleaved, 2> given;  ///< The velocity that each body has had from the joint in this substep.
  Interleaved given_spins;
  Interleaved reaction;  ///< The sum of the substeps' impulses.

  // The rest is read only if `rows` is not 0.
  Interleaved arms;  ///< A pin's radius, in spin radii.
  Interleaved shared_arms;
  Interleaved spring_damp_and_pull;
  Interleaved spring_bias_and_lock_error;  ///< With no travel.
  Interleaved motor_speed_and_strength;
  Interleaved limit_gaps;       ///< To the lower and the upper limit, with no travel.
  Interleaved limit_strengths;  ///< 0 where there is no limit.
  Interleaved cross_terms;      ///< How a unit of impulse along x or y changes the speed of a pin's angle.
  Interleaved carried;          ///< The impulse at the anchors that goes with a unit of impulse on the row.
  Interleaved mass_and_ease;    ///< Of the row, with that impulse. Each is 1 over the other.
  Interleaved spring_and_motor_impulses;
  Interleaved limit_impulses;
  Interleaved lock_impulse_and_strength;
  Interleaved free_ease_and_torque;  ///< The angle's ease with the anchors free, and its part of the reaction.

  Interleaved start_direction;  ///< Of a line.
  Interleaved
      length_rate_and_shrink;  ///< The rate divides a distance by the start length; `shrink` is that over the length.
};

}  // namespace fixstep::detail
