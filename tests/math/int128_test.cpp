#include "fixstep/detail/int128.hpp"

#include <gtest/gtest.h>

#include <array>
#include <cstdint>
#include <utility>

#include "fixstep/detail/portable_int128.hpp"
#include "math/samples.hpp"

namespace fixstep::test {
namespace {

using detail::Int128;
using detail::Portable128;
using detail::UInt128;

static_assert((Portable128<true>{-7} << 100) / (Portable128<true>{2} << 100) == -3);
static_assert(Portable128<true>{-1} < 0 && Portable128<true>{-1} > Portable128<false>{0});

/// Digits of all ones, all zeros and the like reach the corrections in long division, which random digits seldom do.
std::uint64_t awkward_half(Samples& samples) {
  const auto digit = [&] {
    const std::array<std::uint64_t, 8> digits = {0,
                                                 0,
                                                 1,
                                                 0x7FFFFFFF,
                                                 0x80000000,
                                                 0xFFFFFFFF,
                                                 samples.bits() >> 32,
                                                 static_cast<std::uint64_t>(samples.positive(32).raw())};
    return digits[samples.bits() % digits.size()];
  };
  const std::uint64_t high = digit();
  return high << 32 | digit();
}

template <typename Wide>
Wide join(std::uint64_t high, std::uint64_t low) {
  return Wide{high} << 64 | low;
}

#ifdef __SIZEOF_INT128__

template <typename Wide>
std::pair<std::uint64_t, std::uint64_t> split(Wide value) {
  return {static_cast<std::uint64_t>(value >> 64), static_cast<std::uint64_t>(value)};
}

/// Sums and products are taken unsigned, where the built-in type wraps too.
template <typename Wide, typename Unsigned>
auto every_operation(const std::array<std::uint64_t, 4>& halves, int count) {
  const auto a = join<Unsigned>(halves[0], halves[1]);
  const auto b = join<Unsigned>(halves[2], halves[3]);
  const auto x = static_cast<Wide>(a);
  const auto y = static_cast<Wide>(b);
  const Wide divisor = b == 0 || ~b == 0 ? Wide{3} : y;
  Wide mixed = x;
  (((mixed >>= 2) += 5) -= -7) /= -3;
  ((((mixed %= 1'000'003) *= 9U) <<= 70) ^= y) |= 16;
  const auto small = static_cast<std::int32_t>(y);
  const int order =
      (x < y) + 2 * (x <= y) + 4 * (x == y) + 8 * (x > static_cast<Wide>(small)) + 16 * (x >= halves[3]) + 32 * !x;
  return std::array{split(a + b),
                    split(a - b),
                    split(a * b),
                    split(-a),
                    split(x / divisor),
                    split(x % divisor),
                    split(x & y),
                    split(x | y),
                    split(x ^ y),
                    split(~x),
                    split(x << count),
                    split(x >> count),
                    split(mixed &= x),
                    split(static_cast<Wide>(small)),
                    split(static_cast<Wide>(order))};
}

TEST(Portable128, MatchesTheBuiltInTypes) {
  __extension__ using Signed = __int128;
  __extension__ using Unsigned = unsigned __int128;
  Samples samples;
  for (int i = 10 * sample_count(); i > 0; --i) {
    const std::array halves = {awkward_half(samples), awkward_half(samples), i % 3 == 0 ? 0 : awkward_half(samples),
                               awkward_half(samples)};
    ASSERT_EQ((every_operation<Portable128<true>, Portable128<false>>(halves, i % 128)),
              (every_operation<Signed, Unsigned>(halves, i % 128)))
        << testing::PrintToString(halves);
    ASSERT_EQ((every_operation<Portable128<false>, Portable128<false>>(halves, i % 128)),
              (every_operation<Unsigned, Unsigned>(halves, i % 128)))
        << testing::PrintToString(halves);
  }
}

#endif

TEST(Int128, Helpers) {
  const auto lowest = static_cast<Int128>(UInt128{1} << 127);
  EXPECT_EQ(detail::bit_width(0), 0);
  EXPECT_EQ(detail::bit_width(UINT64_MAX), 64);
  EXPECT_EQ(detail::bit_width(detail::magnitude(lowest)), 128);
  EXPECT_EQ(detail::saturate(INT64_MIN), -INT64_MAX);
  EXPECT_EQ(detail::saturate(Int128{1} << 64), INT64_MAX);
  EXPECT_EQ(detail::saturate(detail::round_shift(lowest, 127)), -1);
  EXPECT_EQ(detail::saturate(detail::round_shift(-(Int128{5} << 99), 100)), -3);
  EXPECT_EQ(detail::saturate(detail::round_divide(Int128{5} << 99, -(Int128{1} << 100))), -3);
}

TEST(Int128, RootsChangeExactlyAtTheSquares) {
  EXPECT_EQ(detail::floor_sqrt(0), 0U);
  EXPECT_EQ(detail::round_sqrt(~UInt128{0}), UINT64_MAX);
  Samples samples;
  for (int i = 10 * sample_count(); i > 0; --i) {
    const std::uint64_t root = (i % 2 == 0 ? samples.bits() : awkward_half(samples)) >> (i / 2 % 64);
    if (root == 0 || root == UINT64_MAX) continue;
    const UInt128 square = detail::umul_wide(root, root);
    ASSERT_EQ(detail::floor_sqrt(square - 1), root - 1);
    ASSERT_EQ(detail::floor_sqrt(square), root);
    ASSERT_EQ(detail::round_sqrt(square + root), root);
    ASSERT_EQ(detail::round_sqrt(square + root + 1), root + 1);
  }
}

// The first guess comes from a table, and is at its worst at the ends of each entry's span.
TEST(Int128, RootsAreRightAtTheEndsOfEverySeed) {
  for (std::uint64_t top = 64; top < 256; ++top) {
    for (const UInt128 value : {join<UInt128>(top << 56, 0), join<UInt128>((top + 1) << 56, 0) - 1}) {
      const std::uint64_t root = detail::floor_sqrt(value);
      const UInt128 square = detail::umul_wide(root, root);
      ASSERT_TRUE(square <= value && value - square <= UInt128{root} * 2) << top;
    }
  }
}

}  // namespace
}  // namespace fixstep::test
