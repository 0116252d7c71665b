#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "base/inlining.hpp"

#if defined(__SSE2__) || defined(_M_X64)
#include <emmintrin.h>
#define FIXSTEP_HAS_SSE2
#endif

namespace fixstep::detail {

/// Eight 16-bit numbers in memory.
struct alignas(16) Shorts : std::array<int16_t, 8> {};

/// The same in a register, for work that is too short to pay for a call to a kernel. Every x86-64 has SSE2, which
/// Highway does not target. Elsewhere the compiler makes vectors of the loops.
struct ShortLanes {
#ifdef FIXSTEP_HAS_SSE2
  // NOLINTBEGIN(portability-simd-intrinsics)
  __m128i all;

  FIXSTEP_HOT static ShortLanes of(int16_t each) { return {_mm_set1_epi16(each)}; }
  FIXSTEP_HOT static ShortLanes of(const Shorts& shorts) {
    return {_mm_load_si128(reinterpret_cast<const __m128i*>(&shorts))};
  }
  FIXSTEP_HOT void store(Shorts& shorts) const { _mm_store_si128(reinterpret_cast<__m128i*>(&shorts), all); }
  /// A bit for each lane of a comparison that holds.
  [[nodiscard]] FIXSTEP_HOT uint32_t bits() const {
    return static_cast<uint32_t>(_mm_movemask_epi8(_mm_packs_epi16(all, _mm_setzero_si128())));
  }
#define FIXSTEP_LANEWISE(name, intrinsic, expression) \
  FIXSTEP_HOT friend ShortLanes name(ShortLanes left, ShortLanes right) { return {intrinsic(left.all, right.all)}; }
#else
  Shorts all;

  static ShortLanes of(int16_t each) { return {{{each, each, each, each, each, each, each, each}}}; }
  static ShortLanes of(const Shorts& shorts) { return {shorts}; }
  void store(Shorts& shorts) const { shorts = all; }
  [[nodiscard]] uint32_t bits() const {
    uint32_t holding = 0;
    for (size_t lane = 0; lane < 8; ++lane) holding |= static_cast<uint32_t>(all[lane]) & 1U << lane;
    return holding;
  }
#define FIXSTEP_LANEWISE(name, intrinsic, expression)                                   \
  FIXSTEP_HOT friend ShortLanes name(const ShortLanes& left, const ShortLanes& right) { \
    ShortLanes result;                                                                  \
    for (size_t lane = 0; lane < 8; ++lane) {                                           \
      const int32_t a = left.all[lane];                                                 \
      const int32_t b = right.all[lane];                                                \
      result.all[lane] = static_cast<int16_t>(expression);                              \
    }                                                                                   \
    return result;                                                                      \
  }
#endif

  FIXSTEP_LANEWISE(operator+, _mm_add_epi16, a + b)
  FIXSTEP_LANEWISE(operator-, _mm_sub_epi16, a - b)
  FIXSTEP_LANEWISE(operator*, _mm_mullo_epi16, (a * b))
  FIXSTEP_LANEWISE(high_product, _mm_mulhi_epi16, (a * b) >> 16)
  FIXSTEP_LANEWISE(operator|, _mm_or_si128, a | b)
  FIXSTEP_LANEWISE(operator>, _mm_cmpgt_epi16, a > b ? -1 : 0)
#undef FIXSTEP_LANEWISE
  // NOLINTEND(portability-simd-intrinsics)
};

}  // namespace fixstep::detail
