#pragma once

#include <array>
#include <cstdint>
#include <cstdlib>
#include <random>

#include "fixstep/decimal.hpp"
#include "fixstep/fixed.hpp"

namespace fixstep::test {

constexpr Fixed steps(std::int64_t count) { return Fixed::from_raw(count); }

inline constexpr std::array<Fixed, 15> edge_values = {
    Fixed::min(), Fixed::min() + steps(1), -2,           -1, Fixed::ratio(-1, 2), steps(-1), 0,
    steps(1),     Fixed::ratio(1, 2),      1 - steps(1), 1,  1 + steps(1),        2,         Fixed::max() - steps(1),
    Fixed::max()};

/// How many samples each sweep takes. FIXSTEP_MATH_SAMPLES asks for a longer run.
inline int sample_count() {
  const char* text = std::getenv("FIXSTEP_MATH_SAMPLES");
  return text != nullptr ? parse_fixed(text).to_int() : 4000;
}

/// Seeded arguments, the same on every platform.
class Samples {
 public:
  std::uint64_t bits() { return engine_(); }
  /// Each length from 1 to `max_bits` is as likely, so tiny and huge values both come up.
  Fixed positive(int max_bits = 63) {
    const std::uint64_t value = bits() | std::uint64_t{1} << 63;
    return steps(static_cast<std::int64_t>(value >> (63 - bits() % max_bits)));
  }
  Fixed any(int max_bits = 63) {
    const Fixed size = positive(max_bits);
    return bits() % 2 == 0 ? size : -size;
  }
  Fixed between(Fixed low, Fixed high) {
    return low + steps(static_cast<std::int64_t>(bits() % static_cast<std::uint64_t>((high - low).raw())));
  }

 private:
  std::mt19937_64 engine_{2718};
};

}  // namespace fixstep::test
