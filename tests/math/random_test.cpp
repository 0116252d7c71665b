#include "fixstep/random.hpp"

#include <gtest/gtest.h>

#include <array>
#include <functional>

#include "fixstep/error.hpp"
#include "fixstep/math.hpp"
#include "math/samples.hpp"

namespace fixstep::test {
namespace {

/// Each of six outcomes must come up within five standard deviations of its share.
void expect_fair_die(const std::function<std::int64_t()>& roll) {
  std::array<int, 6> counts{};
  for (int i = 0; i < 36'000; ++i) ++counts.at(static_cast<std::size_t>(roll()));
  for (const int count : counts) EXPECT_NEAR(count, 6000, 354);
}

TEST(Random, IsSplitMix64) {
  Random random{1'234'567};
  EXPECT_EQ(random.next_bits(), 6457827717110365317U);
  EXPECT_EQ(random.next_bits(), 3203168211198807973U);
  EXPECT_EQ(random.next_bits(), 9817491932198370423U);
}

TEST(Random, ItsStateRollsItBack) {
  Random random{7};
  random.next_bits();
  const std::uint64_t saved = random.state();
  const Vec2 first = random.next_unit_vector();
  EXPECT_NE(random.next_unit_vector(), first);
  random = Random{saved};
  EXPECT_EQ(random.next_unit_vector(), first);
}

TEST(Random, RangesAreEven) {
  Random random;
  expect_fair_die([&] { return random.next_int(-2, 3) + 2; });
  expect_fair_die([&] { return floor(random.next_fixed() * 6).to_int(); });
  expect_fair_die([&] { return random.next_fixed(steps(-3), steps(3)).raw() + 3; });
}

// With 3 * 2^62 values, scaling without rejection favours every third value, and a remainder favours the first third.
TEST(Random, HugeRangesHaveNoBias) {
  Random random;
  const auto draw = [&] { return static_cast<std::uint64_t>(random.next_int(INT64_MIN, INT64_MAX / 2)) ^ 1ULL << 63; };
  expect_fair_die([&] { return static_cast<std::int64_t>(draw() % 6); });
  expect_fair_die([&] { return static_cast<std::int64_t>(draw() >> 61); });
  expect_fair_die([&] { return (random.next_int(INT64_MIN, INT64_MAX) / 2 - INT64_MIN / 2) / (INT64_MAX / 6); });
}

TEST(Random, UnitVectorsPointEveryWay) {
  Random random;
  expect_fair_die([&] {
    const Vec2 v = random.next_unit_vector();
    EXPECT_LE(abs(length(v) - 1), steps(1));
    return ((atan2(v.y, v.x) + pi) * 3 / pi).to_int();
  });
}

TEST(Random, ABackwardRangeIsRefusedAndDrawsNothing) {
  Random random{7};
  EXPECT_THROW(random.next_int(1, 0), Error);
  EXPECT_THROW(random.next_fixed(steps(1), 0), Error);
  EXPECT_EQ(random.state(), 7U);
  EXPECT_EQ(random.next_int(4, 4), 4);
  EXPECT_EQ(random.next_fixed(4, 4), 4);
}

}  // namespace
}  // namespace fixstep::test
