#pragma once

#include "math/unit.hpp"

// The operations of words.inl, for the scalar path.
namespace fixstep::detail {
namespace one_lane {

using Word = uint64_t;

inline Word word(uint64_t value) { return value; }
template <int Bits>
Word down(Word a) {
  return a >> Bits;
}
inline Word shifted_up(Word a, Word bits) { return a << bits; }
inline Word shifted_down(Word a, Word bits) { return a >> bits; }
inline Word low_product(Word a, Word b) { return (a & UINT32_MAX) * (b & UINT32_MAX); }
inline Word sign_of(Word a) { return 0 - (a >> 63); }
inline Word at_least_zero(Word a) { return a & ~sign_of(a); }
inline Word spare_bits(Word a) { return static_cast<Word>(std::countl_zero(a | 1) - 1); }

#define FIXSTEP_LANE_INLINE FIXSTEP_HOT
#include "math/lane_roots.inl"
#undef FIXSTEP_LANE_INLINE

}  // namespace one_lane

/// A vector of this length in the direction of `v`, bit for bit as the SIMD kernels compute it.
FIXSTEP_SHORT Vec roughly_resized(Vec v, int64_t length) {
  const auto [x, y] = one_lane::resized({static_cast<uint64_t>(abs64(v.x)), static_cast<uint64_t>(abs64(v.y))},
                                        static_cast<uint64_t>(length));
  return {with_sign_of(v.x, x), with_sign_of(v.y, y)};
}

}  // namespace fixstep::detail
