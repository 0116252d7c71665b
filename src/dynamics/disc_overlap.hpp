#pragma once

#include "math/unit.hpp"

namespace fixstep::detail {

/// The overlap of two circles along the line of their centers, apart * (reach / |apart| - 1), for centers at least a
/// 512th of the reach apart. It is one long chain of dependent steps, so a batch takes it a stage at a time.
struct DiscOverlap {
  int64_t x;
  int64_t y;
  uint64_t reach;
  uint64_t value;  ///< The squared distance, then its inverse root.
  uint32_t pair;
  int zeros;

  /// Scaled by the reach, the square fits one word and keeps at least 40 bits.
  FIXSTEP_HOT void square_up() {
    const int up = 62 - bits_of(static_cast<int64_t>(reach));
    const auto high_square = [up](int64_t length) {
      return high_half(static_cast<UInt128>(square(length * (int64_t{1} << up))));
    };
    value = high_square(x) + high_square(y);
    reach <<= up;
    zeros = std::countl_zero(value | 1) / 2;
  }
  FIXSTEP_HOT void invert() { value = rough_inverse_root((value | 1) << (2 * zeros)); }
  [[nodiscard]] bool too_close() const { return zeros > 9; }
  [[nodiscard]] FIXSTEP_HOT Vec overlap() const {
    const auto ratio = static_cast<int64_t>(high_half(umul_wide(value, reach)) >> (30 - zeros));
    return scale<32>(Vec{x, y}, std::max<int64_t>(ratio - Fixed::raw_one, 0));
  }
};

}  // namespace fixstep::detail
