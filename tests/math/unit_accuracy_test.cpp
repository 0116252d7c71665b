// Unit vectors and quotients, against long double.
#include <algorithm>
#include <limits>

#include <gtest/gtest.h>
#include <cmath>
#include "fixstep/random.hpp"
#include "math/unit.hpp"

namespace fixstep::unit_accuracy {
namespace {

using namespace detail;
using Wide = long double;

/// Where long double is only a double, it is the oracle that limits the precision.
constexpr Wide oracle_noise = 8 * std::numeric_limits<Wide>::epsilon();

Wide wide(int64_t value) { return static_cast<Wide>(value); }

int64_t any_magnitude(Random& random, int most_bits) {
  const int64_t most = (int64_t{1} << random.next_int(1, most_bits)) - 1;
  return random.next_int(-most, most);
}

bool within(int64_t value, Wide exact, Wide steps, Wide relative) {
  return std::abs(wide(value) - exact) <= steps + std::abs(exact) * (relative + oracle_noise);
}

TEST(UnitMath, LengthsDirectionsAndQuotients) {
  Random random{1};
  for (int trial = 0; trial < 20'000; ++trial) {
    const Vec v{any_magnitude(random, 58), any_magnitude(random, 58) | 1};
    const Wide exact = std::hypot(wide(v.x), wide(v.y));
    const Polar found = polar(v);
    ASSERT_TRUE(within(found.length, exact, 0.51L, 0x1p-55L)) << v.x << ' ' << v.y;
    ASSERT_TRUE(within(detail::length(v), exact, 0.51L, 0x1p-55L)) << v.x << ' ' << v.y;
    ASSERT_TRUE(within(found.direction.x, wide(v.x) / exact * 0x1p62L, 1, 0x1p-55L)) << v.x << ' ' << v.y;
    ASSERT_TRUE(polar(-v).direction == -found.direction);
    const auto bits = static_cast<int>(random.next_int(0, 62));
    const Wide ratio = std::clamp(std::ldexp(wide(v.x) / wide(abs64(v.y)), bits), -0x1p63L, 0x1p63L);
    ASSERT_TRUE(within(quotient(v.x, abs64(v.y), bits), ratio, 0.51L, 0x1p-54L)) << v.x << ' ' << v.y << ' ' << bits;
    ASSERT_EQ(portion(-v.x, v.y), -portion(v.x, v.y));
    ASSERT_TRUE(within(portion(v.x, v.y), wide(v.x) * wide(v.y) / 0x1p62L, 0.5L, 0));
  }
}

TEST(UnitMath, Rotations) {
  Random random{2};
  for (int trial = 0; trial < 20'000; ++trial) {
    const int64_t angle = trial == 0 ? half_turn : random.next_int(-half_turn, half_turn);
    const Unit turn = rotation_of(angle);
    const Wide steps = 16 + 0x1p62L * oracle_noise;
    ASSERT_TRUE(within(turn.x, std::cos(wide(angle) / 0x1p32L) * 0x1p62L, steps, 0)) << angle;
    ASSERT_TRUE(within(turn.y, std::sin(wide(angle) / 0x1p32L) * 0x1p62L, steps, 0)) << angle;
    ASSERT_TRUE(rotation_of(-angle) == inverse(turn));
    ASSERT_EQ(wrap_angle(angle + 2 * half_turn * random.next_int(0, 999)), angle);
  }
}

}  // namespace
}  // namespace fixstep::unit_accuracy
