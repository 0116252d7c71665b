// Stated behaviour of the number types, case by case.

#include "fixstep/fixed.hpp"

#include <gtest/gtest.h>

#include <limits>
#include <type_traits>

#include "fixstep/math.hpp"
#include "fixstep/vec2.hpp"
#include "math/samples.hpp"

namespace fixstep::test {
namespace {

using namespace literals;

static_assert(std::is_trivially_copyable_v<Fixed> && sizeof(Fixed) == 8 && Fixed{}.raw() == 0);
static_assert(std::is_convertible_v<int, Fixed> && std::is_convertible_v<std::uint64_t, Fixed>);
static_assert(!std::is_constructible_v<Fixed, bool> && !std::is_constructible_v<Fixed, double>);
static_assert(!std::is_constructible_v<double, Fixed> && !std::is_constructible_v<int, Fixed>);
static_assert(std::is_aggregate_v<Vec2> && std::is_aggregate_v<Aabb> && std::is_aggregate_v<Transform>);
static_assert((0.85_fx).raw() == 3'650'722'202 && 1'000.5_fx == Fixed::ratio(2001, 2) && 25e-2_fx * 4 == 1);

TEST(Fixed, IntegersSaturate) {
  EXPECT_EQ(Fixed{INT32_MAX}.raw(), std::int64_t{INT32_MAX} << 32);
  EXPECT_EQ(Fixed{INT32_MIN}, Fixed::min());
  EXPECT_EQ(Fixed{UINT32_MAX}, Fixed::max());
  EXPECT_EQ(Fixed{INT64_MIN}, Fixed::min());
  EXPECT_EQ(Fixed{UINT64_MAX}, Fixed::max());
  EXPECT_EQ(Fixed::from_raw(INT64_MIN), -Fixed::max());
}

TEST(Fixed, TiesGoAwayFromZero) {
  EXPECT_EQ(steps(5) * 0.5_fx, steps(3));
  EXPECT_EQ(steps(-5) * 0.5_fx, steps(-3));
  EXPECT_EQ(steps(5) / 2, steps(3));
  EXPECT_EQ(steps(5) / -2, steps(-3));
  EXPECT_EQ(round(2.5_fx), 3);
  EXPECT_EQ(round(-2.5_fx), -3);
}

TEST(Fixed, DivisionByZeroSaturates) {
  EXPECT_EQ(steps(1) / 0, Fixed::max());
  EXPECT_EQ(steps(-1) / 0, Fixed::min());
  EXPECT_EQ(Fixed{} / 0, 0);
  EXPECT_EQ(Fixed::ratio(INT64_MIN, -1), Fixed::max());
  EXPECT_EQ(Fixed::ratio(INT64_MIN, INT64_MIN), 1);
}

TEST(Fixed, WholeParts) {
  EXPECT_EQ(floor(-1.25_fx), -2);
  EXPECT_EQ(ceil(-1.25_fx), -1);
  EXPECT_EQ(floor(1.75_fx), 1);
  EXPECT_EQ(ceil(1.25_fx), 2);
  EXPECT_EQ((-1.75_fx).to_int(), -1);
  EXPECT_EQ(Fixed::min().to_int(), -INT32_MAX);
  EXPECT_EQ(ceil(Fixed::max()), Fixed::max());
  EXPECT_EQ(round(Fixed::min()), Fixed::min());
}

TEST(Fixed, CompoundFormsAndLimits) {
  Fixed x = 3;
  EXPECT_EQ(x += 2, 5);
  EXPECT_EQ(x *= 3, 15);
  EXPECT_EQ(x -= 1, 14);
  EXPECT_EQ(x /= 4, 3.5_fx);
  EXPECT_EQ(clamp(x, 0, 2), 2);
  EXPECT_EQ(clamp(-x, 0, 2), 0);
  EXPECT_EQ(clamp(x, 5, 4), 4);
}

TEST(Fixed, Floats) {
  using Limits = std::numeric_limits<double>;
  EXPECT_EQ(Fixed::from_double(-0.85), -0.85_fx);
  EXPECT_EQ(Fixed::from_double(0x1p-33), steps(1));
  EXPECT_EQ(Fixed::from_double(-0x1p-33), steps(-1));
  EXPECT_EQ(Fixed::from_double(0x1.fffffffffffffp-34), 0);
  EXPECT_EQ(Fixed::from_double(0x1.0000000000001p20), steps((std::int64_t{1} << 52) + 1));
  EXPECT_EQ(Fixed::from_double(0x1p31), Fixed::max());
  EXPECT_EQ(Fixed::from_double(-Limits::infinity()), Fixed::min());
  EXPECT_EQ(Fixed::from_double(Limits::quiet_NaN()), 0);
  EXPECT_EQ((-2.75_fx).to_double(), -2.75);
  EXPECT_EQ((-2.75_fx).to_float(), -2.75F);
}

TEST(Functions, ExactWhereTheAnswerIs) {
  EXPECT_EQ(sin(pi), 0);
  EXPECT_EQ(cos(half_pi), 0);
  EXPECT_EQ(cos(pi), -1);
  EXPECT_EQ(atan2(0, -1), pi);
  EXPECT_EQ(exp(0), 1);
  EXPECT_EQ(log(1), 0);
  EXPECT_EQ(pow(10, 9), 1'000'000'000);
  EXPECT_EQ(pow(-3, 19), -1'162'261'467);
  EXPECT_EQ(pow(0.5_fx, -30), 1 << 30);
  EXPECT_EQ(pow(2, -32), steps(1));
  EXPECT_EQ(pow(81, 0.25_fx), 3);
}

TEST(Functions, DefinedOutsideTheirDomains) {
  EXPECT_EQ(sqrt(-1), 0);
  EXPECT_EQ(asin(2), half_pi);
  EXPECT_EQ(acos(Fixed::min()), pi);
  EXPECT_EQ(atan2(0, 0), 0);
  EXPECT_EQ(log(0), Fixed::min());
  EXPECT_EQ(log(-1), Fixed::min());
  EXPECT_EQ(pow(0, 0), 1);
  EXPECT_EQ(pow(0, 0.5_fx), 0);
  EXPECT_EQ(pow(0, -1), Fixed::max());
  EXPECT_EQ(pow(-8, 0.5_fx), 0);
  EXPECT_EQ(pow(-2, 31), Fixed::min());
  EXPECT_EQ(normalize({}), Vec2{});
}

// The other tests show that results are close enough. This one shows that they are the same on every platform and in
// every release, so a new digest means a new simulation number.
TEST(Functions, BitsArePinned) {
  Samples samples;
  std::uint64_t digest = 0;
  for (int i = 0; i < 2000; ++i) {
    const Fixed a = samples.any();
    const Fixed b = samples.any(37);
    for (const Fixed result :
         {a * b, a / b, sqrt(a), sin(a), cos(a), tan(a), tan(half_pi + b), asin(b), acos(b), atan2(a, b), exp(b),
          log(a), pow(a, b), pow(b, floor(b)), length({a, b}), normalize({a, b}).x}) {
      digest = (digest ^ digest >> 29) * 0x100000001B3 + static_cast<std::uint64_t>(result.raw());
    }
  }
  EXPECT_EQ(digest, 2501409313317836927U);
}

TEST(Vec2, Operators) {
  Vec2 v = {3, -4};
  EXPECT_EQ(perp(v), (Vec2{4, 3}));
  EXPECT_EQ(lerp(v, -v, 0.25_fx), (Vec2{1.5_fx, -2}));
  EXPECT_EQ(2 * v, (Vec2{6, -8}));
  EXPECT_EQ((v += {1, 2}), (Vec2{4, -2}));
  EXPECT_EQ((v -= {1, 2}), (Vec2{3, -4}));
  EXPECT_EQ(v *= 3, (Vec2{9, -12}));
  EXPECT_EQ(v /= 2, (Vec2{4.5_fx, -6}));
}

TEST(Vec2, IntermediatesAreNotNarrowed) {
  EXPECT_EQ(distance({1, 1}, {3'000'001, 4'000'001}), 5'000'000);
  EXPECT_EQ(length({steps(3), steps(4)}), steps(5));
  EXPECT_EQ(normalize({steps(3), steps(-4)}), (Vec2{0.6_fx, -0.8_fx}));
  EXPECT_EQ(cross({1'000'000, 1'000'001}, {999'999, 1'000'000}), 1);
}

TEST(Rotation, TurnsCounterClockwise) {
  const Rotation quarter = Rotation::from_angle(half_pi);
  EXPECT_EQ(Rotation::from_angle(0), (Rotation{1, 0}));
  EXPECT_EQ(quarter.rotate({2, 1}), (Vec2{-1, 2}));
  EXPECT_EQ(quarter.unrotate({-1, 2}), (Vec2{2, 1}));
  EXPECT_EQ(quarter * quarter, Rotation::from_angle(pi));
  EXPECT_EQ(quarter.inverse().angle(), -half_pi);
}

TEST(Aabb, EdgesBelongToIt) {
  const Aabb box = {{0, 0}, {2, 1}};
  EXPECT_TRUE(box.overlaps({{2, 1}, {3, 3}}));
  EXPECT_TRUE(box.overlaps({{-1, -1}, {0, 0}}));
  EXPECT_TRUE(box.contains(box));
  EXPECT_FALSE(box.contains(Aabb{{1, 0}, {3, 1}}));
  for (const Vec2 outside : {Vec2{steps(-1), 0}, Vec2{0, steps(-1)}, Vec2{2 + steps(1), 0}, Vec2{0, 1 + steps(1)}}) {
    EXPECT_FALSE(box.contains(outside)) << outside;
  }
}

}  // namespace
}  // namespace fixstep::test
