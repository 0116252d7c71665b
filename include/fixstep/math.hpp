#pragma once

#include "fixstep/fixed.hpp"

// Elementary functions in integer arithmetic. Each is defined for every argument; docs/math.md gives the errors.
namespace fixstep {

inline constexpr Fixed pi = Fixed::from_raw(13'493'037'705);
inline constexpr Fixed half_pi = Fixed::from_raw(6'746'518'852);
inline constexpr Fixed two_pi = Fixed::from_raw(26'986'075'409);

/// Correctly rounded. Zero for a negative argument.
Fixed sqrt(Fixed x);

/// Angles are in radians, and may be of any size.
Fixed sin(Fixed angle);
Fixed cos(Fixed angle);
Fixed tan(Fixed angle);

/// The argument is clamped to [-1, 1].
Fixed asin(Fixed x);
/// The argument is clamped to [-1, 1].
Fixed acos(Fixed x);
Fixed atan(Fixed x);
/// The angle of the point (x, y), in [-pi, pi]. Zero for the origin.
Fixed atan2(Fixed y, Fixed x);

Fixed exp(Fixed x);
/// The natural logarithm. `Fixed::min()` for zero or less.
Fixed log(Fixed x);
/// pow(x, 0) is 1. A negative base needs a whole exponent, and gives zero otherwise.
Fixed pow(Fixed base, Fixed exponent);

/// a + (b - a) * t, rounded once: exactly `a` at 0 and `b` at 1.
constexpr Fixed lerp(Fixed a, Fixed b, Fixed t) {
  const detail::Int128 step = detail::mul_wide(b.raw(), t.raw()) - detail::mul_wide(a.raw(), t.raw());
  // A step this large saturates whatever the start, and the sum could overflow.
  if (detail::bit_width(detail::magnitude(step)) > 100) return step < 0 ? Fixed::min() : Fixed::max();
  return detail::narrow_product(detail::mul_wide(a.raw(), Fixed::raw_one) + step);
}

}  // namespace fixstep
