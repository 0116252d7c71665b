#pragma once

#include <bit>
#include <cstdint>

// FIXSTEP_NO_INT128 picks the portable classes anyway. Define it for the library and its users alike. Clang for
// Windows has the type, but does not link the routines that divide it.
#if defined(__SIZEOF_INT128__) && !defined(_MSC_VER) && !defined(FIXSTEP_NO_INT128)
namespace fixstep::detail {
__extension__ using Int128 = __int128;
__extension__ using UInt128 = unsigned __int128;
}  // namespace fixstep::detail
#else
#include "fixstep/detail/portable_int128.hpp"
namespace fixstep::detail {
using Int128 = Portable128<true>;
using UInt128 = Portable128<false>;
}  // namespace fixstep::detail
#define FIXSTEP_INT128_IS_CLASS
#endif

#ifdef __wasm__
#include "fixstep/detail/wasm_int128.hpp"
#elif defined(FIXSTEP_INT128_IS_CLASS)
namespace fixstep::detail {
constexpr Int128 mul_wide(std::int64_t a, std::int64_t b) { return Int128{multiply_signed_halves(a, b)}; }
constexpr UInt128 umul_wide(std::uint64_t a, std::uint64_t b) { return UInt128{multiply_halves(a, b)}; }
}  // namespace fixstep::detail
#else
namespace fixstep::detail {
constexpr Int128 mul_wide(std::int64_t a, std::int64_t b) { return Int128{a} * b; }
constexpr UInt128 umul_wide(std::uint64_t a, std::uint64_t b) { return UInt128{a} * b; }
}  // namespace fixstep::detail
#endif

namespace fixstep::detail {

constexpr std::uint64_t high_half(UInt128 value) { return static_cast<std::uint64_t>(value >> 64); }
constexpr std::uint64_t low_half(UInt128 value) { return static_cast<std::uint64_t>(value); }
constexpr std::uint64_t umul_high(std::uint64_t a, std::uint64_t b) { return high_half(umul_wide(a, b)); }

/// The number of bits that `value` needs; 0 for 0.
constexpr int bit_width(UInt128 value) {
  const std::uint64_t high = high_half(value);
  return high != 0 ? 128 - std::countl_zero(high) : 64 - std::countl_zero(low_half(value));
}

constexpr UInt128 magnitude(Int128 value) {
  const auto bits = static_cast<UInt128>(value);
  return value < 0 ? -bits : bits;
}

/// Clamps to plus or minus INT64_MAX, a range in which negation is exact.
constexpr std::int64_t saturate(Int128 value) {
  const auto narrow = static_cast<std::int64_t>(value);
  if (narrow == value && narrow != INT64_MIN) [[likely]] {
    return narrow;
  }
  return value < 0 ? -INT64_MAX : INT64_MAX;
}

/// value / 2^bits to nearest, ties away from zero. Needs 1 <= bits <= 127 and value + 2^(bits-1) < 2^127.
constexpr Int128 round_shift(Int128 value, int bits) {
  // The shift floors, so a negative value takes one less than half to send its ties down.
  const UInt128 bias = (UInt128{1} << (bits - 1)) - (static_cast<UInt128>(value) >> 127);
  return static_cast<Int128>(static_cast<UInt128>(value) + bias) >> bits;
}

/// numerator / denominator to nearest, ties away from zero. The denominator must not be zero.
constexpr Int128 round_divide(Int128 numerator, Int128 denominator) {
  const UInt128 divisor = magnitude(denominator);
  const UInt128 quotient = (magnitude(numerator) + (divisor >> 1)) / divisor;
  return static_cast<Int128>((numerator < 0) != (denominator < 0) ? -quotient : quotient);
}

/// The square root, rounded down.
std::uint64_t floor_sqrt(UInt128 value);
/// The square root to nearest, or UINT64_MAX where that would be 2^64.
std::uint64_t round_sqrt(UInt128 value);

}  // namespace fixstep::detail
