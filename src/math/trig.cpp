// Everything here works on magnitudes in Q2.62 and puts the sign back last, which makes the symmetries exact.

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>

#include "fixstep/detail/int128.hpp"
#include "fixstep/math.hpp"
#include "fixstep/vec2.hpp"
#include "math/tables.hpp"

namespace fixstep {
namespace {

using detail::UInt128;

constexpr std::int64_t one_q62 = std::int64_t{1} << 62;

std::int64_t multiply(std::int64_t a, std::int64_t b) {
  return static_cast<std::int64_t>(detail::mul_wide(a, b) >> 62);
}
Fixed to_fixed(std::int64_t q62) { return Fixed::from_raw((q62 + (1 << 29) + (q62 >> 63)) >> 30); }
std::uint64_t raw_magnitude(Fixed x) { return static_cast<std::uint64_t>(abs(x).raw()); }

/// 1/a - x/b + x^2/c - ... for the divisors a, b, c, ...
template <int Divisor, int... Rest>
std::int64_t alternating_series(std::int64_t x) {
  if constexpr (sizeof...(Rest) == 0) {
    return one_q62 / Divisor;
  } else {
    return one_q62 / Divisor - multiply(x, alternating_series<Rest...>(x));
  }
}

/// Range reduction: the angle as a fraction of a turn, in Q0.64. 128 bits of 1 / (2 pi) keep it accurate for the
/// largest angles too.
std::uint64_t to_turns(std::uint64_t raw_angle) {
  const UInt128 turns_q96 = detail::umul_wide(raw_angle, detail::high_half(detail::turns_per_radian_q128)) +
                            detail::umul_high(raw_angle, detail::low_half(detail::turns_per_radian_q128));
  return detail::low_half(turns_q96 >> 32);
}

struct CosSin {
  std::int64_t cos;
  std::int64_t sin;
};

/// Taylor series. For |x| <= pi / 128 the first terms left out are below 2^-66.
CosSin small_cos_sin(std::int64_t x) {
  const std::int64_t square = multiply(x, x);
  return {alternating_series<1, 2, 24, 720, 40320>(square), multiply(x, alternating_series<1, 6, 120, 5040>(square))};
}

/// The cosine and sine of step / 128 of a turn.
CosSin table_cos_sin(std::uint64_t step) {
  CosSin result = {detail::sine_table[32 - step % 32], detail::sine_table[step % 32]};
  if ((step & 32) != 0) result = {-result.sin, result.cos};
  if ((step & 64) != 0) result = {-result.cos, -result.sin};
  return result;
}

CosSin cos_sin(Fixed angle) {
  const std::uint64_t turns = to_turns(raw_magnitude(angle));
  const std::uint64_t step = (turns + (std::uint64_t{1} << 56)) >> 57;
  const auto rest = static_cast<std::int64_t>(turns - (step << 57));

  // A count of 2^-64 turns, times pi / 2, is a count of 2^-62 radians.
  const CosSin fine = small_cos_sin(multiply(rest, detail::pi_q62 / 2));
  const CosSin coarse = table_cos_sin(step);
  const std::int64_t sine = multiply(coarse.sin, fine.cos) + multiply(coarse.cos, fine.sin);
  return {multiply(coarse.cos, fine.cos) - multiply(coarse.sin, fine.sin), angle < 0 ? -sine : sine};
}

/// atan(rise / run), for rise <= run and run > 0.
std::uint64_t octant_angle(std::uint64_t rise, std::uint64_t run) {
  // 56 bits leave room for the products below.
  const int shift = std::countl_zero(run);
  const auto y = static_cast<std::int64_t>(rise << shift >> 8);
  const auto x = static_cast<std::int64_t>(run << shift >> 8);

  // Turning (x, y) back by atan(step / 32) leaves a slope of at most 1/64, for which four terms give 57 bits.
  const std::int64_t step = (32 * y + x / 2) / x;
  const auto slope = static_cast<std::int64_t>(detail::mul_wide(32 * y - step * x, one_q62) / (32 * x + step * y));
  const std::int64_t series = alternating_series<1, 3, 5, 7>(multiply(slope, slope));
  return static_cast<std::uint64_t>(detail::arctangent_table[static_cast<std::size_t>(step)] + multiply(slope, series));
}

/// The angle in [0, pi] of a point `rise` above the x axis and `run` to the left or right of the origin.
Fixed upper_angle(std::uint64_t rise, std::uint64_t run, bool leftward) {
  if (rise == 0 && run == 0) return {};
  const std::uint64_t octant = octant_angle(std::min(rise, run), std::max(rise, run));
  const std::uint64_t quadrant = rise > run ? detail::pi_q62 / 2 - octant : octant;
  const std::uint64_t angle = leftward ? detail::pi_q62 - quadrant : quadrant;
  return Fixed::from_raw(static_cast<std::int64_t>((angle + (1U << 29)) >> 30));
}

/// The legs of a right triangle whose hypotenuse is 1.
struct Legs {
  std::uint64_t given;
  std::uint64_t other;
};

Legs unit_legs(Fixed leg) {
  const std::uint64_t given = raw_magnitude(clamp(leg, -1, 1)) << 30;
  return {given, detail::floor_sqrt(detail::umul_wide(one_q62, one_q62) - detail::umul_wide(given, given))};
}

}  // namespace

Fixed sin(Fixed angle) { return to_fixed(cos_sin(angle).sin); }
Fixed cos(Fixed angle) { return to_fixed(cos_sin(angle).cos); }

Fixed tan(Fixed angle) {
  const CosSin point = cos_sin(angle);
  return Fixed::ratio(point.sin, point.cos);
}

Rotation Rotation::from_angle(Fixed angle) {
  if (angle == 0) return {};  // Most shapes are not turned.
  const CosSin point = cos_sin(angle);
  return {to_fixed(point.cos), to_fixed(point.sin)};
}

Fixed atan2(Fixed y, Fixed x) {
  const Fixed angle = upper_angle(raw_magnitude(y), raw_magnitude(x), x < 0);
  return y < 0 ? -angle : angle;
}

Fixed atan(Fixed x) { return atan2(x, 1); }

Fixed asin(Fixed x) {
  const Legs legs = unit_legs(x);
  const Fixed angle = upper_angle(legs.given, legs.other, false);
  return x < 0 ? -angle : angle;
}

Fixed acos(Fixed x) {
  const Legs legs = unit_legs(x);
  return upper_angle(legs.other, legs.given, x < 0);
}

}  // namespace fixstep
