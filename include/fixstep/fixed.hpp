#pragma once

#include <compare>
#include <concepts>
#include <cstdint>

#include "fixstep/detail/int128.hpp"
#include "fixstep/detail/parse_decimal.hpp"

namespace fixstep {

/// A Q32.32 number: a 64-bit count of steps of 2^-32.
///
/// Every operation rounds to nearest, ties away from zero, and saturates at `min()` and `max()`.
class Fixed {
 public:
  static constexpr int fraction_bits = 32;
  static constexpr std::int64_t raw_one = std::int64_t{1} << fraction_bits;

  constexpr Fixed() = default;

  /// Integers convert implicitly. Floats do not: write `0.5_fx`, or call `from_double`.
  template <std::integral Integer>
  requires(!std::same_as<Integer, bool> &&
           sizeof(Integer) <=
               sizeof(std::int64_t)) constexpr Fixed(Integer value)  // NOLINT(google-explicit-constructor)
      : raw_(detail::saturate(static_cast<detail::Int128>(value) << fraction_bits)) {}

  /// raw / 2^32. INT64_MIN, the one value without a negative, becomes `min()`.
  static constexpr Fixed from_raw(std::int64_t raw) { return {Raw{}, raw == INT64_MIN ? -INT64_MAX : raw}; }

  /// The nearest value. Infinities saturate, and NaN gives zero.
  static constexpr Fixed from_double(double value) {
    // Each step is exact, so neither the rounding mode nor excess precision can change the result.
    const double scaled = value * 0x1p32;
    if (scaled > -0x1p63 && scaled < 0x1p63) {
      const auto whole = static_cast<std::int64_t>(scaled);
      const double rest = scaled - static_cast<double>(whole);
      return from_raw(whole + (rest >= 0.5 ? 1 : 0) - (rest <= -0.5 ? 1 : 0));
    }
    return scaled > 0 ? max() : scaled < 0 ? min() : Fixed{};
  }

  /// The nearest value to numerator / denominator. Dividing by zero saturates, and 0 / 0 is 0.
  static constexpr Fixed ratio(std::int64_t numerator, std::int64_t denominator) {
    if (denominator == 0) return numerator > 0 ? max() : numerator < 0 ? min() : Fixed{};
    return {Raw{}, detail::saturate(detail::round_divide(detail::Int128{numerator} << fraction_bits, denominator))};
  }

  static constexpr Fixed max() { return {Raw{}, INT64_MAX}; }
  /// Equal to `-max()`, so negation is always exact.
  static constexpr Fixed min() { return {Raw{}, -INT64_MAX}; }
  /// The step between neighbouring values, 2^-32.
  static constexpr Fixed epsilon() { return {Raw{}, 1}; }

  constexpr std::int64_t raw() const { return raw_; }
  /// Exact up to a magnitude of 2^21.
  constexpr double to_double() const { return static_cast<double>(raw_) * 0x1p-32; }
  constexpr float to_float() const { return static_cast<float>(raw_) * 0x1p-32F; }
  /// Drops the fraction, as a cast from a float does.
  constexpr std::int32_t to_int() const { return static_cast<std::int32_t>(raw_ / raw_one); }

  friend constexpr bool operator==(Fixed a, Fixed b) = default;
  friend constexpr std::strong_ordering operator<=>(Fixed a, Fixed b) { return a.raw_ <=> b.raw_; }
  // Spelled out because compilers make slower code of the forms derived from <=>.
  friend constexpr bool operator<(Fixed a, Fixed b) { return a.raw_ < b.raw_; }
  friend constexpr bool operator>(Fixed a, Fixed b) { return a.raw_ > b.raw_; }
  friend constexpr bool operator<=(Fixed a, Fixed b) { return a.raw_ <= b.raw_; }
  friend constexpr bool operator>=(Fixed a, Fixed b) { return a.raw_ >= b.raw_; }

  constexpr Fixed operator+() const { return *this; }
  constexpr Fixed operator-() const { return {Raw{}, -raw_}; }

  friend constexpr Fixed operator+(Fixed a, Fixed b) {
    const auto sum = static_cast<std::int64_t>(static_cast<std::uint64_t>(a.raw_) + static_cast<std::uint64_t>(b.raw_));
    if (((a.raw_ ^ sum) & (b.raw_ ^ sum)) < 0) [[unlikely]] {
      return a.raw_ < 0 ? min() : max();
    }
    return from_raw(sum);
  }
  friend constexpr Fixed operator-(Fixed a, Fixed b) { return a + -b; }
  friend constexpr Fixed operator*(Fixed a, Fixed b) {
    return {Raw{}, detail::saturate(detail::round_shift(detail::mul_wide(a.raw_, b.raw_), fraction_bits))};
  }
  friend constexpr Fixed operator/(Fixed a, Fixed b) { return ratio(a.raw_, b.raw_); }

  constexpr Fixed& operator+=(Fixed other) { return *this = *this + other; }
  constexpr Fixed& operator-=(Fixed other) { return *this = *this - other; }
  constexpr Fixed& operator*=(Fixed other) { return *this = *this * other; }
  constexpr Fixed& operator/=(Fixed other) { return *this = *this / other; }

 private:
  struct Raw {};
  constexpr Fixed(Raw /*tag*/, std::int64_t raw) : raw_(raw) {}

  std::int64_t raw_ = 0;
};

constexpr Fixed abs(Fixed x) { return x.raw() < 0 ? -x : x; }
constexpr Fixed min(Fixed a, Fixed b) { return b < a ? b : a; }
constexpr Fixed max(Fixed a, Fixed b) { return a < b ? b : a; }
/// `high` wins if the limits cross.
constexpr Fixed clamp(Fixed x, Fixed low, Fixed high) { return min(max(x, low), high); }

constexpr Fixed floor(Fixed x) { return Fixed::from_raw(x.raw() & -Fixed::raw_one); }
constexpr Fixed ceil(Fixed x) { return -floor(-x); }
/// The nearest integer, ties away from zero.
constexpr Fixed round(Fixed x) { return static_cast<std::int64_t>(detail::round_shift(x.raw(), Fixed::fraction_bits)); }

namespace detail {

/// A product of two raw values (Q64.64), or a sum of two such, rounded once.
constexpr Fixed narrow_product(Int128 product) {
  return Fixed::from_raw(saturate(round_shift(product, Fixed::fraction_bits)));
}

}  // namespace detail

namespace literals {

/// `0.85_fx` is the nearest value to the decimal text, worked out at compile time and never through a float.
template <char... Chars>
constexpr Fixed operator""_fx() {
  // A constexpr variable in place of consteval, which Clang 14 refuses in default arguments.
  constexpr detail::ParsedDecimal parsed = detail::parse_literal<Chars...>();
  static_assert(parsed.status != detail::ParseStatus::Malformed, "a _fx literal must be decimal");
  static_assert(parsed.status != detail::ParseStatus::OutOfRange, "a _fx literal must be below 2147483648");
  return Fixed::from_raw(parsed.raw);
}

}  // namespace literals
}  // namespace fixstep
