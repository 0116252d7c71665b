// The push stage's kernels on Highway's vectors, included by lanes_vector.cpp.

#include "dynamics/disc_overlap.inl"

HWY_INLINE Word load_words(const Vec* from) { return hn::LoadU(Words{}, reinterpret_cast<const uint64_t*>(from)); }
HWY_INLINE void store_words(Word words, void* to) { hn::StoreU(words, Words{}, static_cast<uint64_t*>(to)); }

/// From `a` to `b`, for every other pair.
HWY_INLINE Word load_apart(const Vec* centers, const ProxyPair* pairs) {
  return load_twos<2>(Words{}, [&](size_t i) { return centers + pairs[i].b; }) -
         load_twos<2>(Words{}, [&](size_t i) { return centers + pairs[i].a; });
}

// The root is one long chain of dependent steps. In a loop of its own, the chains of several vectors overlap.
inline void find_overlaps(const DiscPairs& discs, const Vec* centers, DiscOverlaps& found) {
  struct Staged {
    ScaledDiscs scaled;
    Word x_sign;
    Word y_sign;
    Word stretch;
  };
  std::array<Staged, push_block / word_count> staged;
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
    Staged& next = staged[vector];
    const Word x_sign = next.x_sign = sign_of(x);
    const Word y_sign = next.y_sign = sign_of(y);
    const ScaledDiscs scaled = next.scaled =
        scaled_discs(with_sign(x, x_sign), with_sign(y, y_sign), reach_of(vector));
    overlapping = overlapping << word_count | top_bits(scaled.overlaps);
    too_deep = too_deep << word_count | top_bits(is_too_deep(scaled));
  }
  found.overlapping = overlapping;
  found.too_deep = too_deep & overlapping;
  if (overlapping == 0) return;
  for (size_t vector = 0; vector < vectors; ++vector)
    staged[vector].stretch = stretch_of(staged[vector].scaled, reach_of(vector));
  for (size_t vector = 0; vector < vectors; ++vector) {
    const Staged& each = staged[vector];
    const Word reach = reach_of(vector);
    const auto store = [&](std::array<Vec, push_block>& parts, Word portion) HWY_ATTR {
      hn::StoreInterleaved2(part_along(each.scaled.x, each.x_sign, portion, reach),
                            part_along(each.scaled.y, each.y_sign, portion, reach), Words{},
                            reinterpret_cast<uint64_t*>(&parts[vector * word_count]));
    };
    if (own.shares == nullptr) {
      store(found.part_of_a, shared(each.stretch, word(even_share)));
    } else {
      const Word share =
          hn::PromoteTo(Words{}, hn::LoadU(hn::Rebind<uint32_t, Words>{}, own.shares + vector * word_count));
      store(found.part_of_a, shared(each.stretch, share));
      store(found.part_of_b, shared(each.stretch, word(uint64_t{2} * even_share) - share));
    }
  }
}

inline void add_parts(const ProxyPair* pairs, uint64_t chosen, const Vec* of_a, const Vec* of_b, Vec* sums) {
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

inline uint64_t move_pushers(const PusherColumns& block, bool drifts) {
  const PusherColumns own = block;
  const Word drift = word(drifts ? UINT64_MAX : 0);
  uint64_t left = 0;
  for (size_t first = 0; first < push_block; first += word_count / 2) {
    const Word sum = load_words(own.sums + first);
    const Word sign = sign_of(sum);
    Word stray = down<2>(with_sign(sum, sign) + word(2));
    Word move = with_sign(stray, sign) + (load_words(own.steps + first) & drift);
    Word kept = word(0);
    const Word room = load_words(own.rooms + first);
    if (HWY_UNLIKELY(top_bits(room - stray) != 0)) {
      const Word stays = sign_of((room - stray) | hn::Shuffle01(room - stray));
      for (size_t pusher = 0; pusher < word_count / 2; ++pusher)
        left |= (top_bits(stays) >> (2 * pusher) & 1) << (first + pusher);
      stray = hn::AndNot(stays, stray);
      move = hn::AndNot(stays, move);
      kept = sum & stays;
    }
    store_words(load_words(own.centers + first) + move, own.centers + first);
    store_words(kept, own.sums + first);
    store_words(room - stray, own.rooms + first);
  }
  return left;
}

inline PushKernels push_kernels() { return {find_overlaps, add_parts, move_pushers}; }
