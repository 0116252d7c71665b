// Logarithms and exponents are Q64.64 here, and fractions Q0.64: two bits more than the largest result needs.

#include <array>
#include <bit>
#include <cstdint>

#include "fixstep/detail/int128.hpp"
#include "fixstep/math.hpp"
#include "math/tables.hpp"

namespace fixstep {
namespace {

using detail::Int128;
using detail::UInt128;
using detail::umul_high;

constexpr std::uint64_t inverse(std::uint64_t n) { return UINT64_MAX / n; }

std::uint64_t multiply_rounded(std::uint64_t a, std::uint64_t b) {
  return detail::high_half(detail::umul_wide(a, b) + (std::uint64_t{1} << 63));
}

Int128 times_ln2(std::int64_t count) { return detail::round_shift(detail::ln2_q96 * count, 32); }

/// exp(x) - 1 for x below 1/32. The first term left out is below 2^-71.
std::uint64_t small_expm1(std::uint64_t x) {
  constexpr std::array terms = {inverse(40320), inverse(5040), inverse(720), inverse(120),
                                inverse(24),    inverse(6),    inverse(2)};
  std::uint64_t series = inverse(362880);
  for (const std::uint64_t term : terms) series = term + umul_high(x, series);
  return x + multiply_rounded(x, umul_high(x, series));
}

/// ln(1 + x) for x up to about 1/32. The first term left out is below 2^-68.
std::uint64_t small_log1p(std::uint64_t x) {
  constexpr std::array terms = {inverse(11), inverse(10), inverse(9), inverse(8), inverse(7),
                                inverse(6),  inverse(5),  inverse(4), inverse(3), inverse(2)};
  std::uint64_t series = inverse(12);
  for (const std::uint64_t term : terms) series = term - umul_high(x, series);
  return x - multiply_rounded(x, umul_high(x, series));
}

Fixed wide_exp(Int128 x) {
  if (x > Int128{22} << 64) return Fixed::max();
  if (x < -(Int128{23} << 64)) return {};

  // exp(x) = 2^doublings exp(step / 32) exp(rest). The estimate of x / ln 2 errs low, so that what is left is positive.
  constexpr std::int64_t log2e_q24 = 24'204'406;
  constexpr std::int64_t margin_q48 = std::int64_t{1} << 38;
  const std::int64_t doublings = (static_cast<std::int64_t>(x >> 40) * log2e_q24 - margin_q48) >> 48;
  const auto reduced = static_cast<std::uint64_t>(x - times_ln2(doublings));
  const std::uint64_t coarse = detail::exp_table[static_cast<std::size_t>(reduced >> 59)];
  const std::uint64_t fine = small_expm1(reduced << 5 >> 5);

  const Int128 product = (Int128{1} << 64) + coarse + fine + multiply_rounded(coarse, fine);
  return Fixed::from_raw(detail::saturate(detail::round_shift(product, 32 - static_cast<int>(doublings))));
}

/// ln(x) for a positive x.
Int128 wide_log(Fixed x) {
  const auto raw = static_cast<std::uint64_t>(x.raw());
  const int zeros = std::countl_zero(raw);
  const std::uint64_t mantissa_q63 = raw << zeros;
  const auto step = static_cast<std::size_t>((mantissa_q63 >> 58) - 32);
  // The product is just above 1, so its low half is the product minus 1.
  const std::uint64_t excess = detail::low_half(detail::umul_wide(mantissa_q63, detail::log_reciprocals[step]) >> 15);
  return times_ln2(31 - zeros) + detail::log_table[step] + small_log1p(excess);
}

/// mantissa * 2^exponent with the mantissa's top bit set: 64 bits of a positive number of any size.
struct Scaled {
  std::uint64_t mantissa;
  std::int64_t exponent;

  /// Truncates, so that the rounding in `to_fixed` is the only one.
  static Scaled from(UInt128 value, std::int64_t power_of_two) {
    const int width = detail::bit_width(value);
    return {detail::high_half(value << (128 - width)), power_of_two + width - 64};
  }

  Scaled operator*(Scaled other) const {
    return from(detail::umul_wide(mantissa, other.mantissa), exponent + other.exponent);
  }
  Scaled reciprocal() const { return from((UInt128{1} << 127) / mantissa, -127 - exponent); }

  Fixed to_fixed() const {
    const std::int64_t shift = -exponent - Fixed::fraction_bits;
    if (shift < 1) return Fixed::max();
    if (shift > 64) return {};
    return Fixed::from_raw(detail::saturate(detail::round_shift(mantissa, static_cast<int>(shift))));
  }
};

/// Exponentiation by squaring, which is exact whenever the result is representable: pow(10, 9) is 10^9. The base is
/// positive.
Fixed whole_power(Fixed base, std::int32_t exponent) {
  Scaled factor = Scaled::from(static_cast<UInt128>(base.raw()), -Fixed::fraction_bits);
  Scaled power = Scaled::from(1, 0);
  for (std::int32_t rest = exponent; rest != 0; rest /= 2) {
    if (rest % 2 != 0) power = power * factor;
    factor = factor * factor;
  }
  return (exponent < 0 ? power.reciprocal() : power).to_fixed();
}

/// The base is positive.
Fixed fractional_power(Fixed base, Fixed exponent) {
  const Int128 logarithm = wide_log(base);
  // A product too long for 128 bits is far outside the range of exp.
  if (detail::bit_width(detail::magnitude(logarithm)) + detail::bit_width(detail::magnitude(exponent.raw())) > 120) {
    return (logarithm < 0) == (exponent < 0) ? Fixed::max() : Fixed{};
  }
  return wide_exp(detail::round_shift(logarithm * exponent.raw(), Fixed::fraction_bits));
}

}  // namespace

Fixed exp(Fixed x) { return wide_exp(detail::mul_wide(x.raw(), Fixed::raw_one)); }

Fixed log(Fixed x) { return x > 0 ? detail::narrow_product(wide_log(x)) : Fixed::min(); }

Fixed pow(Fixed base, Fixed exponent) {
  if (exponent == 0) return 1;
  if (base == 0) return exponent > 0 ? Fixed{} : Fixed::max();
  const std::int32_t whole = exponent.to_int();
  if (exponent != whole) return base > 0 ? fractional_power(base, exponent) : Fixed{};
  const Fixed size = whole_power(abs(base), whole);
  return base < 0 && whole % 2 != 0 ? -size : size;
}

}  // namespace fixstep
