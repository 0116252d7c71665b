#include <array>
#include <bit>
#include <cstdint>

#include "fixstep/detail/int128.hpp"
#include "fixstep/math.hpp"
#include "fixstep/vec2.hpp"

namespace fixstep {
namespace detail {
namespace {

/// 1 / sqrt(x) in Q1.15 at the middle of each 1/256 of [1/4, 1).
constexpr std::array<std::uint16_t, 192> inverse_root_seeds = [] {
  std::array<std::uint16_t, 192> table{};
  for (std::uint32_t i = 0; i < table.size(); ++i) {
    const std::uint64_t square = (std::uint64_t{1} << 39) / (2 * (i + 64) + 1);
    std::uint64_t root = 1U << 16;
    for (int step = 0; step < 5; ++step) root = (root + square / root) / 2;
    table[i] = static_cast<std::uint16_t>(root);
  }
  return table;
}();

/// 1 / sqrt(x) in Q2.62 for x in [1/4, 1) as Q0.64: good to 30 bits, and never too large.
std::uint64_t precise_inverse_root(std::uint64_t x) {
  std::uint64_t y = std::uint64_t{inverse_root_seeds[static_cast<std::size_t>(x >> 56) - 64]} << 47;
  // Newton's step y (3 - x y^2) / 2 doubles the correct bits, and never overshoots except by rounding.
  for (int step = 0; step < 2; ++step) y = umul_high(y, (std::uint64_t{3} << 60) - umul_high(x, umul_high(y, y))) << 3;
  constexpr std::uint64_t rounding_margin = 64;
  return y - rounding_margin;
}

struct Root {
  std::uint64_t floor = 0;
  UInt128 remainder = 0;
};

Root exact_root(UInt128 value) {
  if (value == 0) return {};
  const int half_shift = (128 - bit_width(value)) / 2;
  const UInt128 scaled = value << (2 * half_shift);
  const std::uint64_t inverse = precise_inverse_root(high_half(scaled));

  // sqrt(n) - s = (n - s^2) / (sqrt(n) + s), so adding (n - s^2) / (2 sqrt(n)) leaves s low, with 60 bits right.
  std::uint64_t estimate = umul_high(high_half(scaled), inverse) << 2;
  estimate += umul_high(low_half((scaled - umul_wide(estimate, estimate)) >> 40), inverse) >> 23;

  std::uint64_t root = estimate >> half_shift;
  UInt128 remainder = value - umul_wide(root, root);
  for (; remainder > UInt128{root} << 1; ++root) remainder -= (UInt128{root} << 1) + 1;
  return {root, remainder};
}

}  // namespace

std::uint64_t floor_sqrt(UInt128 value) { return exact_root(value).floor; }

std::uint64_t round_sqrt(UInt128 value) {
  // (r + 1/2)^2 = r^2 + r + 1/4 is no integer, so there are no ties.
  const Root root = exact_root(value);
  return root.floor + (root.remainder > root.floor && root.floor != UINT64_MAX ? 1 : 0);
}

}  // namespace detail

namespace {

std::uint64_t raw_length(Vec2 v) { return detail::round_sqrt(static_cast<detail::UInt128>(detail::dot_wide(v, v))); }

}  // namespace

Fixed sqrt(Fixed x) {
  if (x <= 0) return {};
  const auto square = static_cast<detail::UInt128>(x.raw()) << Fixed::fraction_bits;
  return Fixed::from_raw(static_cast<std::int64_t>(detail::round_sqrt(square)));
}

Fixed length(Vec2 v) { return Fixed::from_raw(detail::saturate(raw_length(v))); }

Vec2 normalize(Vec2 v) {
  const auto bits = static_cast<std::uint64_t>(abs(v.x).raw() | abs(v.y).raw());
  if (bits == 0) return {};
  // Scaling up first keeps the rounding of a short vector's length out of its direction.
  const int shift = std::countl_zero(bits) - 1;
  const Vec2 scaled = {Fixed::from_raw(v.x.raw() << shift), Fixed::from_raw(v.y.raw() << shift)};
  const detail::Int128 size = raw_length(scaled);
  const auto divided = [size](Fixed part) {
    return Fixed::from_raw(
        static_cast<std::int64_t>(detail::round_divide(detail::mul_wide(part.raw(), Fixed::raw_one), size)));
  };
  return {divided(scaled.x), divided(scaled.y)};
}

}  // namespace fixstep
