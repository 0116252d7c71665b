// The crowd stage's kernels, compiled for each instruction set.

#include "base/simd/simd_targets.hpp"
#include "dynamics/crowd/kernels_scalar.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "dynamics/crowd/kernels_vector.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace fixstep::detail::HWY_NAMESPACE {
namespace {

#if FIXSTEP_SIMD_HAS_WORDS

#define FIXSTEP_LANE_INLINE HWY_INLINE
#include "base/simd/words.inl"
// Each of these uses the one before.
#include "math/lane_roots.inl"

#include "dynamics/crowd/disc_overlap.inl"
#undef FIXSTEP_LANE_INLINE

HWY_INLINE Word load_words(const Vec* from) { return hn::LoadU(Words{}, reinterpret_cast<const uint64_t*>(from)); }
HWY_INLINE void store_words(Word words, void* to) { hn::StoreU(words, Words{}, static_cast<uint64_t*>(to)); }

/// From `a` to `b`, for every other pair.
HWY_INLINE Word load_apart(const Vec* centers, const ProxyPair* pairs) {
  return load_twos<2>(Words{}, [&](size_t i) { return centers + pairs[i].b; }) -
         load_twos<2>(Words{}, [&](size_t i) { return centers + pairs[i].a; });
}

/// A word for each pair of a block. An array of Highway's vectors would not compile on ARM64: its constructor lacks the
/// attributes of the instruction set, and SVE's vectors have no size.
struct StagedWords {
  alignas(word_count * sizeof(uint64_t)) std::array<uint64_t, crowd_block> words;

  HWY_INLINE Word operator[](size_t vector) const { return hn::Load(Words{}, &words[vector * word_count]); }
  HWY_INLINE void set(size_t vector, Word value) { hn::Store(value, Words{}, &words[vector * word_count]); }
};

// The root is one long chain of dependent steps. In a loop of its own, the chains of several vectors overlap.
HWY_FLATTEN inline void find_overlaps(const DiscPairs& discs, const Vec* centers, DiscOverlaps& found) {
  StagedWords xs;
  StagedWords ys;
  StagedWords x_signs;
  StagedWords y_signs;
  StagedWords stretches;
  const DiscPairs own = discs;
  const size_t vectors = own.count / word_count;
  const auto reach_of = [&](size_t vector) HWY_ATTR { return hn::LoadU(Words{}, own.reaches + vector * word_count); };
  uint64_t overlapping = 0;
  uint64_t too_deep = 0;
  for (size_t vector = vectors; vector-- > 0;) {
    const Word even = load_apart(centers, own.pairs + vector * word_count);
    const Word odd = load_apart(centers, own.pairs + vector * word_count + 1);
    const Word x = hn::InterleaveLower(Words{}, even, odd);
    const Word y = hn::InterleaveUpper(Words{}, even, odd);
    x_signs.set(vector, sign_of(x));
    y_signs.set(vector, sign_of(y));
    ScaledDiscs scaled = scaled_discs(with_sign(x, sign_of(x)), with_sign(y, sign_of(y)), reach_of(vector));
    xs.set(vector, scaled.x);
    ys.set(vector, scaled.y);
    stretches.set(vector, scaled.squared);
    overlapping = overlapping << word_count | top_bits(scaled.overlaps);
    too_deep = too_deep << word_count | top_bits(is_too_deep(scaled.squared));
  }
  found.overlapping = overlapping;
  found.too_deep = too_deep & overlapping;
  if (overlapping == 0) return;
  for (size_t vector = 0; vector < vectors; ++vector)
    stretches.set(vector, stretch_of(stretches[vector], reach_of(vector)));
  const auto store = [&](std::array<Vec, crowd_block>& corrections, size_t vector, Word share) HWY_ATTR {
    const Word portion = times_share(stretches[vector], share);
    store_vecs({correction_along(xs[vector], x_signs[vector], portion, reach_of(vector)),
                correction_along(ys[vector], y_signs[vector], portion, reach_of(vector))},
               [&](size_t i) { return &corrections[vector * word_count + i]; });
  };
  if (own.shares == nullptr) {
    for (size_t vector = 0; vector < vectors; ++vector) store(found.correction_a, vector, word(even_share));
    return;
  }
  for (size_t vector = 0; vector < vectors; ++vector) {
    const Word share =
        hn::PromoteTo(Words{}, hn::LoadU(hn::Rebind<uint32_t, Words>{}, own.shares + vector * word_count));
    store(found.correction_a, vector, share);
    store(found.correction_b, vector, word(uint64_t{2} * even_share) - share);
  }
}

inline void add_corrections(const ProxyPair* pairs, uint64_t chosen, const Vec* of_a, const Vec* of_b, Vec* sums) {
  const hn::Full128<int64_t> one;
  const auto at = [one](const Vec* from) HWY_ATTR { return hn::LoadU(one, reinterpret_cast<const int64_t*>(from)); };
  for (; chosen != 0; chosen &= chosen - 1) {
    const size_t i = hwy::Num0BitsBelowLS1Bit_Nonzero64(chosen);
    Vec* const a = sums + pairs[i].a;
    Vec* const b = sums + pairs[i].b;
    hn::StoreU(at(a) - at(of_a + i), one, reinterpret_cast<int64_t*>(a));
    hn::StoreU(at(b) + at(of_b + i), one, reinterpret_cast<int64_t*>(b));
  }
}

template <bool Firm>
HWY_INLINE uint64_t move_block(const CrowdColumns& block, bool drifts) {
  const CrowdColumns own = block;
  const Word drift = word(drifts ? UINT64_MAX : 0);
  uint64_t left = 0;
  for (size_t first = 0; first < crowd_block; first += word_count / 2) {
    const Word sum = load_words(own.sums + first);
    const Word sign = sign_of(sum);
    const Word size = with_sign(sum, sign);
    Word offset = Firm ? down<2>(size) + down<3>(size) : down<2>(size + word(2));
    Word move = with_sign(offset, sign) + (load_words(own.steps + first) & drift);
    Word kept = Firm ? with_sign(offset, sign) : word(0);
    const Word leeway = load_words(own.leeways + first);
    if (HWY_UNLIKELY(top_bits(leeway - offset) != 0)) {
      const Word stays = sign_of((leeway - offset) | hn::Shuffle01(leeway - offset));
      for (size_t body = 0; body < word_count / 2; ++body)
        left |= (top_bits(stays) >> (2 * body) & 1) << (first + body);
      offset = hn::AndNot(stays, offset);
      move = hn::AndNot(stays, move);
      kept = (sum & stays) | hn::AndNot(stays, kept);
    }
    store_words(load_words(own.centers + first) + move, own.centers + first);
    store_words(kept, own.sums + first);
    store_words(leeway - offset, own.leeways + first);
  }
  return left;
}

inline uint64_t drift_bodies(const CrowdColumns& block) {
  const CrowdColumns own = block;
  Word any = word(0);
  for (size_t first = 0; first < crowd_block; first += word_count / 2) any = any | load_words(own.leeways + first);
  if (top_bits(any) != 0) return move_block<false>(own, true);
  for (size_t first = 0; first < crowd_block; first += word_count / 2)
    store_words(load_words(own.centers + first) + load_words(own.steps + first), own.centers + first);
  return 0;
}

inline uint64_t move_bodies(const CrowdColumns& block, bool drifts, bool firm) {
  return firm ? move_block<true>(block, drifts) : move_block<false>(block, drifts);
}

inline CrowdKernels crowd_kernels() { return {find_overlaps, add_corrections, move_bodies, drift_bodies}; }

#else

inline CrowdKernels crowd_kernels() { return scalar_crowd_kernels(); }

#endif

}  // namespace
}  // namespace fixstep::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace fixstep::detail {

CrowdKernels choose_crowd_kernels(bool simd) {
  return simd ? FIXSTEP_SIMD_DISPATCH(crowd_kernels)() : scalar_crowd_kernels();
}

}  // namespace fixstep::detail
#endif
