#pragma once

#include <cstdint>

#include "fixstep/fixed.hpp"
#include "fixstep/vec2.hpp"

namespace fixstep {

/// A seeded generator (SplitMix64) that gives the same numbers everywhere. Not for secrets.
///
/// It is a plain value: copy it, or save `state()`, to roll it back. It does not plug into <random>, whose
/// distributions differ between standard libraries.
class Random {
 public:
  constexpr Random() = default;
  /// Any seed is good, and the seed is the state: `Random{r.state()}` goes on as `r` would.
  constexpr explicit Random(std::uint64_t seed) : state_(seed) {}

  constexpr std::uint64_t state() const { return state_; }

  constexpr std::uint64_t next_bits() {
    state_ += 0x9E3779B97F4A7C15;
    std::uint64_t bits = (state_ ^ (state_ >> 30)) * 0xBF58476D1CE4E5B9;
    bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EB;
    return bits ^ (bits >> 31);
  }

  /// Each integer of [low, high] with the same chance. Throws `Error` if low > high.
  std::int64_t next_int(std::int64_t low, std::int64_t high);

  /// Each value of [0, 1) with the same chance.
  constexpr Fixed next_fixed() { return Fixed::from_raw(static_cast<std::int64_t>(next_bits() >> 32)); }
  /// Each value of [low, high) with the same chance, or `low` if they are equal. Throws `Error` if low > high.
  Fixed next_fixed(Fixed low, Fixed high);

  /// A vector of length 1 in any direction.
  Vec2 next_unit_vector();

  friend constexpr bool operator==(Random a, Random b) = default;

 private:
  std::uint64_t state_ = 0;
};

}  // namespace fixstep
