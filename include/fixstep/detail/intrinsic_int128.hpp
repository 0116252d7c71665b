#pragma once

#include <cstdint>

// Part of portable_int128.hpp: the processor's 128-bit product and quotient, on 64-bit Windows. None is constexpr.
// MinGW gets here only with FIXSTEP_NO_INT128, which is how the platform matrix tests this file.

#if defined(_MSC_VER) && (defined(_M_ARM64) || defined(_M_ARM64EC))
#include <intrin.h>
#define FIXSTEP_HAS_INTRINSIC_PRODUCT  // ARM64 has no 128-bit division.

namespace fixstep::detail {

inline std::uint64_t intrinsic_product(std::uint64_t a, std::uint64_t b, std::uint64_t& high) {
  high = __umulh(a, b);
  return a * b;
}

inline std::uint64_t intrinsic_signed_product(std::int64_t a, std::int64_t b, std::uint64_t& high) {
  high = static_cast<std::uint64_t>(__mulh(a, b));
  return static_cast<std::uint64_t>(a) * static_cast<std::uint64_t>(b);
}

}  // namespace fixstep::detail

#elif defined(_WIN64) && defined(_M_X64)
#include <intrin.h>
#define FIXSTEP_HAS_INTRINSIC_PRODUCT
#define FIXSTEP_HAS_INTRINSIC_QUOTIENT

namespace fixstep::detail {

inline std::uint64_t intrinsic_product(std::uint64_t a, std::uint64_t b, std::uint64_t& high) {
  return _umul128(a, b, &high);
}

inline std::uint64_t intrinsic_signed_product(std::int64_t a, std::int64_t b, std::uint64_t& high) {
  std::int64_t signed_high = 0;
  const std::int64_t low = _mul128(a, b, &signed_high);
  high = static_cast<std::uint64_t>(signed_high);
  return static_cast<std::uint64_t>(low);
}

/// Needs high < divisor, or the processor traps.
inline std::uint64_t intrinsic_quotient(std::uint64_t high, std::uint64_t low, std::uint64_t divisor) {
#if defined(__GNUC__) || defined(__clang__)  // They lack _udiv128, which is this instruction.
  __asm__ volatile("divq %2" : "+a"(low), "+d"(high) : "r"(divisor) : "cc");
  return low;
#else
  std::uint64_t remainder = 0;
  return _udiv128(high, low, divisor, &remainder);
#endif
}

}  // namespace fixstep::detail
#endif
