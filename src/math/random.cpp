#include "fixstep/random.hpp"

#include "fixstep/detail/int128.hpp"
#include "fixstep/error.hpp"
#include "fixstep/math.hpp"

namespace fixstep {

std::int64_t Random::next_int(std::int64_t low, std::int64_t high) {
  if (low > high) throw Error(ErrorCode::InvalidValue, "low", "must not be above the range's high end");
  const std::uint64_t count = static_cast<std::uint64_t>(high) - static_cast<std::uint64_t>(low) + 1;
  if (count == 0) return static_cast<std::int64_t>(next_bits());  // All 2^64 values.

  // Lemire's method: the result is the high half of bits * count. Rejecting the (2^64 mod count) smallest low halves
  // removes the bias, and the first test lets nearly all calls skip the division.
  detail::UInt128 scaled = detail::umul_wide(next_bits(), count);
  if (detail::low_half(scaled) < count) {
    const std::uint64_t surplus = (0 - count) % count;
    while (detail::low_half(scaled) < surplus) scaled = detail::umul_wide(next_bits(), count);
  }
  return static_cast<std::int64_t>(static_cast<std::uint64_t>(low) + detail::high_half(scaled));
}

Fixed Random::next_fixed(Fixed low, Fixed high) {
  return Fixed::from_raw(next_int(low.raw(), low == high ? high.raw() : high.raw() - 1));
}

Vec2 Random::next_unit_vector() {
  const Rotation turn = Rotation::from_angle(next_fixed(0, two_pi));
  return {turn.cos, turn.sin};
}

}  // namespace fixstep
