#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <type_traits>

#include "base/inlining.hpp"
#include "fixstep/vec2.hpp"

// The step's arithmetic, on raw integers. Unlike `Fixed` it does not saturate, since the operating range rules out
// overflow. Rounding is symmetric about zero, so a mirrored input gives the mirrored bits.
namespace fixstep::detail {

/// A Q32.32 vector as plain integers.
struct Vec {
  int64_t x = 0;
  int64_t y = 0;

  bool operator==(const Vec&) const = default;
  constexpr Vec operator-() const { return {-x, -y}; }
  friend constexpr Vec operator+(Vec a, Vec b) { return {a.x + b.x, a.y + b.y}; }
  friend constexpr Vec operator-(Vec a, Vec b) { return {a.x - b.x, a.y - b.y}; }
  friend constexpr Vec operator*(Vec v, int64_t whole) { return {v.x * whole, v.y * whole}; }
  friend constexpr Vec operator/(Vec v, int64_t whole) { return {v.x / whole, v.y / whole}; }
  constexpr Vec& operator+=(Vec other) { return *this = *this + other; }
  constexpr Vec& operator-=(Vec other) { return *this = *this - other; }
};

/// Ratios, directions and rotations are Q2.62, so that multiplying even the longest length by one keeps its precision.
inline constexpr int unit_bits = 62;
inline constexpr int64_t unit_one = int64_t{1} << unit_bits;

/// A direction, or a rotation as its cosine and sine.
struct Unit {
  int64_t x = unit_one;
  int64_t y = 0;

  bool operator==(const Unit&) const = default;
  constexpr Unit operator-() const { return {-x, -y}; }
};

constexpr Vec raw(Vec2 v) { return {v.x.raw(), v.y.raw()}; }
constexpr Fixed fixed(int64_t value) { return std::bit_cast<Fixed>(value); }
constexpr Vec2 fixed(Vec v) { return {fixed(v.x), fixed(v.y)}; }

constexpr int64_t abs64(int64_t value) { return value < 0 ? -value : value; }
constexpr int bits_of(int64_t magnitude) { return 64 - std::countl_zero(static_cast<uint64_t>(magnitude)); }
constexpr bool is_zero(Vec v) { return (v.x | v.y) == 0; }
constexpr int64_t max_norm(Vec v) { return std::max(abs64(v.x), abs64(v.y)); }
/// Never less than the length.
constexpr int64_t sum_norm(Vec v) { return abs64(v.x) + abs64(v.y); }
constexpr int64_t clamp_abs(int64_t value, int64_t limit) { return std::clamp(value, -limit, limit); }

/// value / 2^bits to nearest, ties away from zero, for bits >= 1.
constexpr int64_t shift_round(int64_t value, int bits) {
  return (value + (int64_t{1} << (bits - 1)) + (value >> 63)) >> bits;
}

#if defined(__x86_64__) && defined(__SIZEOF_INT128__) && !defined(__clang__) && !defined(FIXSTEP_NO_INT128)
/// Assembly, because GCC compiles every C++ form of this to twice as many instructions.
template <int Bits>
FIXSTEP_HOT uint64_t add_and_shift(uint64_t high, uint64_t low, uint64_t added) {
  __asm__("addq %2, %0; adcq $0, %1; shrdq %3, %1, %0" : "+r"(low), "+r"(high) : "r"(added), "J"(Bits) : "cc");
  return low;
}
#define FIXSTEP_HAS_ADD_AND_SHIFT
#endif

template <int Bits>
FIXSTEP_SHORT constexpr int64_t narrow(Int128 value) {
  const uint64_t high = high_half(static_cast<UInt128>(value));
  const uint64_t bias = (uint64_t{1} << (Bits - 1)) - (high >> 63);
#ifdef FIXSTEP_HAS_ADD_AND_SHIFT
  if (!std::is_constant_evaluated())
    return static_cast<int64_t>(add_and_shift<Bits>(high, low_half(static_cast<UInt128>(value)), bias));
#endif
  const uint64_t low = low_half(static_cast<UInt128>(value)) + bias;
  return static_cast<int64_t>((high + (low < bias ? 1 : 0)) << (64 - Bits) | low >> Bits);
}

/// Multiplies by a factor that has `Bits` fraction bits.
template <int Bits>
FIXSTEP_SHORT constexpr int64_t scale(int64_t value, int64_t factor) {
#ifdef __wasm__
  return rounded_product<Bits>(value, factor);
#else
  return narrow<Bits>(mul_wide(value, factor));
#endif
}
template <int Bits>
FIXSTEP_SHORT constexpr Vec scale(Vec v, int64_t factor) {
  return {scale<Bits>(v.x, factor), scale<Bits>(v.y, factor)};
}

FIXSTEP_SHORT constexpr int64_t mul(int64_t a, int64_t b) { return scale<32>(a, b); }
/// |a| * b for b >= 0, rounded down. Faster than `mul`, and enough for a bound.
constexpr int64_t mul_magnitude(int64_t a, int64_t b) { return static_cast<int64_t>(mul_wide(abs64(a), b) >> 32); }
/// Multiplies by a Q2.62 ratio.
FIXSTEP_SHORT constexpr int64_t portion(int64_t value, int64_t ratio) { return scale<unit_bits>(value, ratio); }
FIXSTEP_SHORT constexpr Vec portion(Vec v, int64_t ratio) { return scale<unit_bits>(v, ratio); }

/// A faster `portion`, for a ratio whose lowest bit is set and a value below 2^61. Such a product never lies halfway
/// between two results, so the rounding need not look at the sign.
FIXSTEP_SHORT constexpr int64_t odd_portion(int64_t value, int64_t ratio) {
#ifdef __wasm__
  return portion(value, ratio);
#else
  const auto product = static_cast<UInt128>(mul_wide(4 * value, ratio));
  return static_cast<int64_t>(high_half(product) + (low_half(product) >> 63));
#endif
}
FIXSTEP_SHORT constexpr Vec odd_portion(Vec v, int64_t ratio) {
  return {odd_portion(v.x, ratio), odd_portion(v.y, ratio)};
}

constexpr Int128 dot_wide(Vec a, Vec b) { return mul_wide(a.x, b.x) + mul_wide(a.y, b.y); }
constexpr Int128 cross_wide(Vec a, Vec b) { return mul_wide(a.x, b.y) - mul_wide(a.y, b.x); }
constexpr Int128 square(int64_t value) { return mul_wide(value, value); }
constexpr Int128 square(Vec v) { return dot_wide(v, v); }

constexpr Vec components(Unit u) { return {u.x, u.y}; }
constexpr Unit as_unit(Vec v) { return {v.x, v.y}; }
FIXSTEP_SHORT constexpr int64_t dot(Vec v, Unit u) { return narrow<unit_bits>(dot_wide(v, components(u))); }
constexpr int64_t dot(Unit a, Unit b) { return dot(components(a), b); }
FIXSTEP_SHORT constexpr int64_t cross(Vec v, Unit u) { return narrow<unit_bits>(cross_wide(v, components(u))); }
FIXSTEP_SHORT constexpr Vec along(Unit u, int64_t length) { return portion(components(u), length); }
constexpr Unit perp(Unit u) { return {-u.y, u.x}; }
constexpr Unit inverse(Unit rotation) { return {rotation.x, -rotation.y}; }
constexpr Vec rotate(Unit rotation, Vec v) { return {dot(v, inverse(rotation)), dot(v, Unit{rotation.y, rotation.x})}; }
constexpr Vec unrotate(Unit rotation, Vec v) { return rotate(inverse(rotation), v); }
constexpr Unit rotate(Unit rotation, Unit u) { return as_unit(rotate(rotation, components(u))); }
constexpr Unit unrotate(Unit rotation, Unit u) { return rotate(inverse(rotation), u); }
constexpr Vec2 fixed(Unit u) { return fixed(Vec{shift_round(u.x, 30), shift_round(u.y, 30)}); }

/// 2^31 / sqrt(i / 256), for i from 64 to 256.
extern const std::array<uint32_t, 193> inverse_root_table;

/// For m = value / 2^64 in [1/4, 1): 1 / sqrt(m) in Q2.62, to 57 bits.
FIXSTEP_SHORT uint64_t inverse_root(uint64_t value) {
  const auto row = static_cast<uint32_t>(value >> 56) - 64;
  const uint64_t left = inverse_root_table[row];
  uint64_t guess = (left - (((left - inverse_root_table[row + 1]) * ((value >> 32) & 0xFFFFFF)) >> 24)) << 31;
  for (int step = 0; step < 2; ++step) {
    const uint64_t near_one = umul_high(umul_high(guess, value), guess);
    guess = umul_high(guess, ((uint64_t{3} << 60) - near_one) << 2) << 1;
  }
  return guess;
}

struct Polar {
  Unit direction;  ///< +x for the zero vector.
  int64_t length = 0;
};

constexpr int64_t with_sign_of(int64_t value, uint64_t magnitude) {
  return (static_cast<int64_t>(magnitude) ^ (value >> 63)) - (value >> 63);
}

/// magnitude / 2^(bits + 1) to nearest.
constexpr uint64_t halved(uint64_t magnitude, int bits = 0) { return ((magnitude >> bits) + 1) >> 1; }

inline Polar polar(Vec v) {
  if (v.y == 0) return {{v.x < 0 ? -unit_one : unit_one, 0}, abs64(v.x)};
  if (v.x == 0) return {{0, v.y < 0 ? -unit_one : unit_one}, abs64(v.y)};
  // Scale up until the squared length, over 2^128, lies in [1/4, 1).
  const int up = 63 - bits_of(abs64(v.x) | abs64(v.y));
  const uint64_t x = static_cast<uint64_t>(abs64(v.x)) << up;
  const uint64_t y = static_cast<uint64_t>(abs64(v.y)) << up;
  const uint64_t sum = umul_high(x, x) + umul_high(y, y);
  const int more = (sum >> 62) == 0 ? 1 : 0;
  const uint64_t squared = sum << (2 * more);
  const uint64_t factor = inverse_root(squared);
  // Rounding may carry a length just below a power of two up to it, which would not fit the shift.
  const uint64_t length = std::min(umul_high(squared, factor), (uint64_t{1} << 62) - 1) << 2;
  return {{with_sign_of(v.x, umul_high(x << more, factor)), with_sign_of(v.y, umul_high(y << more, factor))},
          static_cast<int64_t>(halved(length, up + more - 1))};
}

/// The square root of a Q64.64 value, as Q32.32 rounded to nearest.
inline int64_t root(Int128 squared) {
  const int down = (bit_width(static_cast<UInt128>(squared)) + 1) / 2;
  if (down == 0) return 0;
  const uint64_t top = high_half(static_cast<UInt128>(squared) << (128 - 2 * down));
  const uint64_t scaled = high_half(umul_wide(top, inverse_root(top)));
  return down >= 62 ? static_cast<int64_t>(scaled << (down - 62))
                    : shift_round(static_cast<int64_t>(scaled), 62 - down);
}

inline int64_t length(Vec v) { return root(square(v)); }

/// Cuts `v` down to `limit`, keeping its direction.
Vec cut_to_length(Vec v, int64_t limit);
FIXSTEP_HOT Vec capped(Vec v, int64_t limit) { return sum_norm(v) <= limit ? v : cut_to_length(v, limit); }

/// A positive divisor's reciprocal. Dividing by it is good to 55 bits, and quicker than a division.
class Divisor {
 public:
  /// A short division gives 15 bits of 2^127 / d, and each of two Newton steps doubles them. Each estimate errs low.
  FIXSTEP_SHORT explicit Divisor(int64_t divisor) : up_(64 - bits_of(divisor)) {
    const uint64_t d = static_cast<uint64_t>(divisor) << up_;
    const uint64_t first = UINT32_MAX / (static_cast<uint32_t>(d >> 48) + 1);
    const uint64_t second = ((first << 15) + (first * ((uint64_t{1} << 48) - first * ((d >> 32) + 1)) >> 33)) << 32;
    reciprocal_ = second + 2 * umul_high(second, (uint64_t{1} << 63) - umul_high(second, d));
  }

  /// value * 2^bits / divisor, saturating.
  [[nodiscard]] FIXSTEP_SHORT int64_t into(int64_t value, int bits) const {
    const int up = 64 - bits_of(abs64(value) | 1);
    const uint64_t product = umul_high(static_cast<uint64_t>(abs64(value)) << up, reciprocal_);
    const int down = 62 + up - up_ - bits;
    if (down >= 0) return with_sign_of(value, down < 64 ? halved(product, down) : 0);
    return with_sign_of(value, std::countl_zero(product) >= -down ? product << (-down - 1) : INT64_MAX);
  }

 private:
  int up_;
  uint64_t reciprocal_;
};

inline int64_t quotient(int64_t value, int64_t divisor, int bits) { return Divisor{divisor}.into(value, bits); }

/// `quotient` for 128-bit values. Both are shifted down by the same amount until they fit 64 bits.
inline int64_t wide_quotient(Int128 value, Int128 divisor, int bits) {
  const int down = bit_width(magnitude(value) | magnitude(divisor)) - 62;
  if (down <= 0) return quotient(static_cast<int64_t>(value), static_cast<int64_t>(divisor), bits);
  return quotient(static_cast<int64_t>(round_shift(value, down)),
                  std::max<int64_t>(static_cast<int64_t>(round_shift(divisor, down)), 1), bits);
}

/// Pi in Q32.32.
inline constexpr int64_t half_turn = 13'493'037'705;

/// The same angle within [-pi, pi].
int64_t wrap_far_angle(int64_t angle);
inline int64_t wrap_angle(int64_t angle) { return abs64(angle) <= half_turn ? angle : wrap_far_angle(angle); }

/// The cosine and sine, good to 2^-58 for an angle within [-pi, pi].
Unit rotation_of(int64_t angle);

}  // namespace fixstep::detail
