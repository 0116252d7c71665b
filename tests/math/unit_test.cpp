// The engine's own quick arithmetic, against exact integers and doubles.
#include "math/unit.hpp"

#include <gtest/gtest.h>

#include <cmath>

#include "fixstep/random.hpp"
#include "math/lane_roots.hpp"

namespace fixstep::detail {
namespace {

int64_t of_up_to(Random& random, int bits) {
  return static_cast<int64_t>(random.next_bits()) >> random.next_int(64 - bits, 63);
}

TEST(Unit, NarrowingRoundsToNearestWithTiesAwayFromZero) {
  Random random{1};
  for (int i = 0; i < 10'000; ++i) {
    const int64_t value = of_up_to(random, 46);
    const int64_t factor = i % 2 == 0 ? of_up_to(random, 46) : int64_t{1} << 31;
    ASSERT_EQ(mul(value, factor), saturate(round_divide(mul_wide(value, factor), Int128{1} << 32)));
  }
}

TEST(Unit, AnOddPortionIsTheNearestAndIsOdd) {
  Random random{2};
  for (int i = 0; i < 10'000; ++i) {
    const int64_t value = of_up_to(random, 61);
    const int64_t ratio = (unit_one / random.next_int(1, i % 2 == 0 ? 4 : 10'000)) | 1;
    ASSERT_EQ(odd_portion(value, ratio), saturate(round_divide(mul_wide(value, ratio), unit_one)));
    ASSERT_EQ(odd_portion(-value, ratio), -odd_portion(value, ratio));
  }
}

TEST(Unit, AQuotientKeeps55BitsIsOddAndSaturates) {
  Random random{4};
  for (int i = 0; i < 100'000; ++i) {
    const int64_t value = of_up_to(random, 62);
    const int64_t divisor = i % 8 == 0 ? int64_t{1} << random.next_int(0, 62) : abs64(of_up_to(random, 62)) + 1;
    const int bits = static_cast<int>(random.next_int(0, 62));
    const int64_t exact = saturate(round_divide(mul_wide(value, int64_t{1} << bits), divisor));
    const int64_t found = quotient(value, divisor, bits);
    ASSERT_LE(abs64(found - exact), (abs64(exact) >> 55) + 1) << value << " / " << divisor << " << " << bits;
    ASSERT_EQ(quotient(-value, divisor, bits), -found);
  }
}

TEST(Unit, APolarFormKeeps55BitsAndTurnsExactly) {
  Random random{5};
  for (int i = 0; i < 100'000; ++i) {
    const Vec v{of_up_to(random, 61), of_up_to(random, 61)};
    if (is_zero(v)) continue;
    const Polar form = polar(v);
    const auto exact = static_cast<int64_t>(round_sqrt(static_cast<UInt128>(square(v))));
    ASSERT_LE(abs64(form.length - exact), (exact >> 55) + 1);
    ASSERT_LE(abs64(dot(form.direction, form.direction) - unit_one), unit_one >> 54);
    ASSERT_LE(abs64(cross(v, form.direction)), (exact >> 55) + 1);
    ASSERT_EQ(polar({-v.y, v.x}).direction, perp(form.direction));
  }
}

TEST(Unit, ALengthNextToAPowerOfTwoIsRight) {
  Random random{6};
  for (int i = 0; i < 100'000; ++i) {
    const int64_t radius = int64_t{1} << random.next_int(30, 60);
    const auto x = static_cast<int64_t>(random.next_bits() >> 1) % radius;
    const auto y = static_cast<int64_t>(floor_sqrt(static_cast<UInt128>(square(radius) - square(x))));
    ASSERT_LE(abs64(polar({x, y}).length - radius), (radius >> 55) + 1) << x << ", " << y;
    ASSERT_LE(abs64(length({x, y}) - radius), (radius >> 55) + 1) << x << ", " << y;
  }
}

TEST(Unit, ARoughResizeKeeps27Bits) {
  Random random{3};
  for (int i = 0; i < 10'000; ++i) {
    const Vec v{of_up_to(random, 56), of_up_to(random, 56)};
    const int64_t size = abs64(of_up_to(random, 51));
    if (is_zero(v)) continue;
    const auto real = [](int64_t value) { return static_cast<double>(value); };
    const Vec resized = roughly_resized(v, size);
    const double ratio = real(size) / std::hypot(real(v.x), real(v.y));
    ASSERT_NEAR(real(resized.x), real(v.x) * ratio, real(size) * 0x1p-27 + 2);
    ASSERT_NEAR(real(resized.y), real(v.y) * ratio, real(size) * 0x1p-27 + 2);
    ASSERT_EQ(roughly_resized({-v.y, v.x}, size), (Vec{-resized.y, resized.x}));
  }
}

}  // namespace
}  // namespace fixstep::detail
