// Compares the 128-bit class, as it is built on MSVC's intrinsics, with the compiler's own __int128. The matrix builds
// this with MinGW, and once more with a stand-in for ARM64's <intrin.h>.
#include <cstdint>
#include <cstdio>
#include <random>
#include <vector>

#include "fixstep/detail/int128.hpp"

#if !defined(FIXSTEP_INT128_IS_CLASS) || !defined(FIXSTEP_HAS_INTRINSIC_PRODUCT)
#error "This build does not use the intrinsics."
#endif

namespace fixstep::detail {
namespace {

__extension__ using Signed = __int128;
__extension__ using Unsigned = unsigned __int128;

static_assert(umul_wide(UINT64_MAX, UINT64_MAX) == UInt128{Halves{UINT64_MAX - 1, 1}});
static_assert(mul_wide(INT64_MIN, -2) == Int128{1} << 64 && mul_wide(-3, 5) == -15);
static_assert((UInt128{6} << 64) / 12 == std::uint64_t{1} << 63);

bool is_equal(UInt128 got, Unsigned expected) { return (Unsigned{high_half(got)} << 64 | low_half(got)) == expected; }

std::vector<std::uint64_t> samples() {
  std::vector<std::uint64_t> values{0};
  std::mt19937_64 random{1};
  for (int bit = 0; bit < 64; ++bit) {
    const std::uint64_t power = std::uint64_t{1} << bit;
    values.insert(values.end(), {power, power - 1, 0 - power, ~power, random() >> bit, random()});
  }
  return values;
}

bool agrees(std::uint64_t a, std::uint64_t b, std::uint64_t c) {
  const auto signed_a = static_cast<std::int64_t>(a);
  const auto signed_b = static_cast<std::int64_t>(b);
  const UInt128 left{Halves{a, c}};
  const Unsigned native_left = Unsigned{a} << 64 | c;
  const UInt128 right{Halves{b, a | 1}};
  const Unsigned native_right = Unsigned{b} << 64 | a | 1;
  return is_equal(umul_wide(a, b), Unsigned{a} * b) &&
         is_equal(mul_wide(signed_a, signed_b), static_cast<Unsigned>(Signed{signed_a} * signed_b)) &&
         is_equal(left * right, native_left * native_right) && is_equal(left / right, native_left / native_right) &&
         (b == 0 || is_equal(left / b, native_left / b));
}

}  // namespace
}  // namespace fixstep::detail

int main() {
  const std::vector<std::uint64_t> values = fixstep::detail::samples();
  int pairs = 0;
  int wrong = 0;
  for (const std::uint64_t a : values) {
    for (const std::uint64_t b : values) wrong += fixstep::detail::agrees(a, b, values[pairs++ % 383]) ? 0 : 1;
  }
  std::printf("pairs: %d\nwrong: %d\n", pairs, wrong);
}
