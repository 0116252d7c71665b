#pragma once

#include <bit>
#include <compare>
#include <concepts>
#include <cstdint>
#include <type_traits>

#include "fixstep/detail/intrinsic_int128.hpp"

// 128-bit integers for compilers without `__int128`, with the same results bit for bit. Products and quotients use the
// compiler's intrinsics where it has them, and 32-bit digits elsewhere and in constant expressions.
namespace fixstep::detail {

/// An unsigned number in two halves.
struct Halves {
  std::uint64_t high = 0;
  std::uint64_t low = 0;
};

inline constexpr std::uint64_t low_32_bits = 0xFFFFFFFF;

constexpr Halves multiply_halves(std::uint64_t a, std::uint64_t b) {
#ifdef FIXSTEP_HAS_INTRINSIC_PRODUCT
  if (!std::is_constant_evaluated()) {
    Halves product;
    product.low = intrinsic_product(a, b, product.high);
    return product;
  }
#endif
  const std::uint64_t bottom = (a & low_32_bits) * (b & low_32_bits);
  const std::uint64_t left = (a >> 32) * (b & low_32_bits) + (bottom >> 32);
  const std::uint64_t right = (a & low_32_bits) * (b >> 32) + (left & low_32_bits);
  return {(a >> 32) * (b >> 32) + (left >> 32) + (right >> 32), right << 32 | (bottom & low_32_bits)};
}

/// The product in two's complement.
constexpr Halves multiply_signed_halves(std::int64_t a, std::int64_t b) {
#ifdef FIXSTEP_HAS_INTRINSIC_PRODUCT
  if (!std::is_constant_evaluated()) {
    Halves product;
    product.low = intrinsic_signed_product(a, b, product.high);
    return product;
  }
#endif
  // Read as unsigned, a negative factor is 2^64 too large, which adds the other factor to the high half.
  const auto a_bits = static_cast<std::uint64_t>(a);
  const auto b_bits = static_cast<std::uint64_t>(b);
  const Halves product = multiply_halves(a_bits, b_bits);
  return {product.high - (a < 0 ? b_bits : 0) - (b < 0 ? a_bits : 0), product.low};
}

/// One step of long division in base 2^32: brings `digit` down into `rest`, and returns the quotient's next digit.
/// The divisor has its top bit set, and is above `rest`.
constexpr std::uint64_t divide_digit(std::uint64_t& rest, std::uint64_t digit, std::uint64_t divisor) {
  // A guess from the divisor's top digit is at most two too large.
  const std::uint64_t top = divisor >> 32;
  std::uint64_t guess = rest / top;
  std::uint64_t spare = rest - guess * top;
  while (spare <= low_32_bits && guess * (divisor & low_32_bits) > (spare << 32 | digit)) {
    --guess;
    spare += top;
  }
  rest = (rest << 32 | digit) - guess * divisor;
  return guess;
}

/// Needs value.high < divisor, so that the quotient fits.
constexpr std::uint64_t divide_halves(Halves value, std::uint64_t divisor) {
#ifdef FIXSTEP_HAS_INTRINSIC_QUOTIENT
  if (!std::is_constant_evaluated()) return intrinsic_quotient(value.high, value.low, divisor);
#endif
  if (value.high == 0) return value.low / divisor;
  const int shift = std::countl_zero(divisor);
  const std::uint64_t low = value.low << shift;
  std::uint64_t rest = value.high << shift | value.low >> 1 >> (63 - shift);
  const std::uint64_t upper = divide_digit(rest, low >> 32, divisor << shift);
  return upper << 32 | divide_digit(rest, low & low_32_bits, divisor << shift);
}

/// Two's complement; overflow wraps. As with built-in types, a signed operand beside an unsigned one turns unsigned.
template <bool Signed>
class Portable128 {
 public:
  constexpr Portable128() = default;

  template <std::integral Integer>
  requires(sizeof(Integer) <=
           sizeof(std::uint64_t)) constexpr Portable128(Integer value)  // NOLINT(google-explicit-constructor)
      : low_(static_cast<std::uint64_t>(value)), high_(std::is_signed_v<Integer> ? sign_fill(low_) : 0) {}

  template <bool OtherSigned>
  requires(OtherSigned != Signed) constexpr explicit(Signed)
      Portable128(Portable128<OtherSigned> other)  // NOLINT(google-explicit-constructor)
      : low_(other.low_), high_(other.high_) {}

  constexpr explicit Portable128(Halves halves) : low_(halves.low), high_(halves.high) {}

  constexpr explicit operator bool() const { return (low_ | high_) != 0; }

  template <std::integral Integer>
  requires(!std::same_as<Integer, bool> && sizeof(Integer) <= sizeof(std::uint64_t)) constexpr explicit
  operator Integer() const {
    return static_cast<Integer>(low_);
  }

  friend constexpr bool operator==(Portable128 a, Portable128 b) { return a.low_ == b.low_ && a.high_ == b.high_; }
  friend constexpr std::strong_ordering operator<=>(Portable128 a, Portable128 b) {
    using High = std::conditional_t<Signed, std::int64_t, std::uint64_t>;
    return a.high_ == b.high_ ? a.low_ <=> b.low_ : static_cast<High>(a.high_) <=> static_cast<High>(b.high_);
  }

  constexpr Portable128 operator+() const { return *this; }
  constexpr Portable128 operator-() const { return Portable128{} - *this; }
  constexpr Portable128 operator~() const { return join(~high_, ~low_); }

  friend constexpr Portable128 operator&(Portable128 a, Portable128 b) {
    return join(a.high_ & b.high_, a.low_ & b.low_);
  }
  friend constexpr Portable128 operator|(Portable128 a, Portable128 b) {
    return join(a.high_ | b.high_, a.low_ | b.low_);
  }
  friend constexpr Portable128 operator^(Portable128 a, Portable128 b) {
    return join(a.high_ ^ b.high_, a.low_ ^ b.low_);
  }

  friend constexpr Portable128 operator+(Portable128 a, Portable128 b) {
    const std::uint64_t low = a.low_ + b.low_;
    return join(a.high_ + b.high_ + (low < a.low_ ? 1 : 0), low);
  }
  friend constexpr Portable128 operator-(Portable128 a, Portable128 b) {
    return join(a.high_ - b.high_ - (a.low_ < b.low_ ? 1 : 0), a.low_ - b.low_);
  }
  friend constexpr Portable128 operator*(Portable128 a, Portable128 b) {
    const Halves product = multiply_halves(a.low_, b.low_);
    return join(product.high + a.low_ * b.high_ + a.high_ * b.low_, product.low);
  }
  friend constexpr Portable128 operator/(Portable128 a, Portable128 b) {
    const Portable128 quotient = divide_unsigned(a.negative() ? -a : a, b.negative() ? -b : b);
    return a.negative() != b.negative() ? -quotient : quotient;
  }
  friend constexpr Portable128 operator%(Portable128 a, Portable128 b) { return a - a / b * b; }

  /// The count is in [0, 128).
  template <std::integral Count>
  constexpr Portable128 operator<<(Count count) const {
    if (count >= 64) return join(low_ << (count - 64), 0);
    return join(high_ << count | low_ >> 1 >> (63 - count), low_ << count);
  }
  template <std::integral Count>
  constexpr Portable128 operator>>(Count count) const {
    if (count >= 64) return join(Signed ? sign_fill(high_) : 0, shifted_high(static_cast<int>(count) - 64));
    return join(shifted_high(static_cast<int>(count)), low_ >> count | high_ << 1 << (63 - count));
  }

  constexpr Portable128& operator+=(Portable128 other) { return *this = *this + other; }
  constexpr Portable128& operator-=(Portable128 other) { return *this = *this - other; }
  constexpr Portable128& operator*=(Portable128 other) { return *this = *this * other; }
  constexpr Portable128& operator/=(Portable128 other) { return *this = *this / other; }
  constexpr Portable128& operator%=(Portable128 other) { return *this = *this % other; }
  constexpr Portable128& operator&=(Portable128 other) { return *this = *this & other; }
  constexpr Portable128& operator|=(Portable128 other) { return *this = *this | other; }
  constexpr Portable128& operator^=(Portable128 other) { return *this = *this ^ other; }
  constexpr Portable128& operator<<=(std::integral auto count) { return *this = *this << count; }
  constexpr Portable128& operator>>=(std::integral auto count) { return *this = *this >> count; }
  constexpr Portable128& operator++() { return *this += 1; }
  constexpr Portable128& operator--() { return *this -= 1; }

 private:
  friend class Portable128<!Signed>;

  static constexpr Portable128 join(std::uint64_t high, std::uint64_t low) {
    Portable128 result;
    result.high_ = high;
    result.low_ = low;
    return result;
  }

  static constexpr std::uint64_t sign_fill(std::uint64_t half) { return 0 - (half >> 63); }
  constexpr bool negative() const { return Signed && (high_ >> 63) != 0; }
  constexpr std::uint64_t shifted_high(int count) const {
    return Signed ? static_cast<std::uint64_t>(static_cast<std::int64_t>(high_) >> count) : high_ >> count;
  }

  static constexpr Portable128 divide_unsigned(Portable128<false> a, Portable128<false> b) {
    if (b.high_ == 0) {
      if (a.high_ < b.low_) return divide_halves({a.high_, a.low_}, b.low_);
      return join(a.high_ / b.low_, divide_halves({a.high_ % b.low_, a.low_}, b.low_));
    }
    // Dividing by the divisor's top 64 bits gives the quotient or one more. Halving `a` makes that division fit.
    const int shift = std::countl_zero(b.high_);
    const Portable128<false> half = a >> 1;
    const std::uint64_t guess = divide_halves({half.high_, half.low_}, (b << shift).high_) >> (63 - shift);
    const std::uint64_t lower = guess == 0 ? 0 : guess - 1;
    return a - b * lower >= b ? lower + 1 : lower;
  }

  std::uint64_t low_ = 0;
  std::uint64_t high_ = 0;
};

}  // namespace fixstep::detail
