#pragma once

#include "math/unit.hpp"

// Joints' levers and masses are pure numbers in Q22.42. Their speeds and impulses stop at about 4e6, far past the speed
// limit, so that a few of them can be summed without a check.
namespace fixstep::detail {

inline constexpr int joint_bits = 42;
inline constexpr int64_t joint_one = int64_t{1} << joint_bits;
inline constexpr int64_t joint_speed_limit = int64_t{1} << 54;

/// How a substep changes an impulse p for a speed v and an error C: by -(forget p + damp v + pull C), all in Q22.42.
struct JointSoftness {
  int64_t forget = 0;
  int64_t damp = 0;
  int64_t pull = 0;
};

/// A lock is an implicit spring with a damping ratio of 2, at a quarter of the substep rate. So it is as stiff as is
/// stable at any tick rate. Its pull is for a substep of one second. See `spring_softness`.
inline constexpr JointSoftness lock_softness = [] {
  const Fixed step_angle = fixed(half_turn / 2);
  const Fixed forget = 1 / (1 + step_angle * (4 + step_angle));
  const auto widened = [](Fixed value) { return value.raw() << (joint_bits - 32); };
  return JointSoftness{widened(forget), widened(1 - forget), widened(step_angle * step_angle * forget)};
}();

template <int Bits>
constexpr int64_t joint_speed(Int128 product) {
  if (high_half(static_cast<UInt128>(product)) + (uint64_t{1} << (Bits - 10)) >= uint64_t{1} << (Bits - 9)) [[unlikely]]
    return product < 0 ? -joint_speed_limit : joint_speed_limit;
  return narrow<Bits>(product);
}

/// A speed times a pure number.
constexpr int64_t weighted(int64_t speed, int64_t factor) { return joint_speed<joint_bits>(mul_wide(speed, factor)); }

/// Lowers an inverse radius of gyration (Q16.48) until `arm` is at most 256 radii long, which keeps the rows' matrix
/// well conditioned. The inertia that this adds about the anchor is one part in 30,000 or less.
inline int64_t shortened_lever(int64_t inverse_radius, int64_t arm) {
  constexpr int64_t longest = 256 * Fixed::raw_one;
  return mul_wide(arm, inverse_radius) > static_cast<Int128>(longest) << 48 ? quotient(longest, arm, 48)
                                                                            : inverse_radius;
}

}  // namespace fixstep::detail
