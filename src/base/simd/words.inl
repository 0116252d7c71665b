// Vectors of 64-bit words, included once for each instruction set. math/lane_roots.hpp has the scalar versions.

namespace hn = hwy::HWY_NAMESPACE;

using Words = hn::CappedTag<uint64_t, 8>;
using SignedWords = hn::RebindToSigned<Words>;
using Word = hn::Vec<Words>;
constexpr size_t word_count = hn::MaxLanes(Words{});

HWY_INLINE Word word(uint64_t value) { return hn::Set(Words{}, value); }
template <int Bits>
HWY_INLINE Word down(Word a) {
  return hn::ShiftRight<Bits>(a);
}
HWY_INLINE Word shifted_up(Word a, Word bits) { return hn::Shl(a, bits); }
HWY_INLINE Word shifted_down(Word a, Word bits) { return hn::Shr(a, bits); }
HWY_INLINE Word low_product(Word a, Word b) {
  const hn::Repartition<uint32_t, Words> halves;
  return hn::MulEven(hn::BitCast(halves, a), hn::BitCast(halves, b));
}
HWY_INLINE Word sign_of(Word a) { return hn::BitCast(Words{}, hn::BroadcastSignBit(hn::BitCast(SignedWords{}, a))); }
HWY_INLINE Word at_least_zero(Word a) { return hn::AndNot(sign_of(a), a); }

HWY_INLINE hn::Mask<SignedWords> is_negative(Word a) {
  return hn::Lt(hn::BitCast(SignedWords{}, a), hn::Zero(SignedWords{}));
}
HWY_INLINE uint64_t top_bits(Word a) {
  std::array<uint8_t, 8> bits{};
  hn::StoreMaskBits(SignedWords{}, is_negative(a), bits.data());
  return bits[0];
}

HWY_INLINE Word with_sign(Word length, Word sign) { return (length ^ sign) - sign; }

/// The shift that brings the highest bit of a word to the second place from the top.
HWY_INLINE Word spare_bits(Word a) {
  Word total = word(0);
  for (uint64_t step = 32; step != 0; step /= 2) {
    const Word shift = sign_of(a - word(uint64_t{1} << (63 - step))) & word(step);
    a = shifted_up(a, shift);
    total = total + shift;
  }
  return total;
}

/// Two words from each of the addresses `at(first)`, `at(first + Step)` and so on.
template <size_t Step, class Tag, class At>
HWY_INLINE hn::Vec<Tag> load_twos(Tag tag, At at, size_t first = 0) {
  if constexpr (hn::MaxLanes(Tag{}) == 2) {
    return hn::LoadU(tag, reinterpret_cast<const uint64_t*>(at(first)));
  } else {
    const hn::Half<Tag> half;
    return hn::Combine(tag, load_twos<Step>(half, at, first + Step * hn::MaxLanes(Tag{}) / 4),
                       load_twos<Step>(half, at, first));
  }
}

/// As bytes: a coarse box is not aligned for words, and 32-bit ARM traps on that.
template <size_t Step, class Tag, class At>
HWY_INLINE void store_twos(Tag /*tag*/, hn::Vec<Tag> words, At at, size_t first = 0) {
  if constexpr (hn::MaxLanes(Tag{}) == 2) {
    const hn::Repartition<uint8_t, Tag> bytes;
    hn::StoreU(hn::BitCast(bytes, words), bytes, reinterpret_cast<uint8_t*>(at(first)));
  } else {
    const hn::Half<Tag> half;
    store_twos<Step>(half, hn::LowerHalf(half, words), at, first);
    store_twos<Step>(half, hn::UpperHalf(half, words), at, first + Step * hn::MaxLanes(Tag{}) / 4);
  }
}

/// A Vec in each lane.
struct Vecs {
  Word x;
  Word y;
};

template <class At>
HWY_INLINE Vecs load_vecs(At at) {
  const Word even = load_twos<2>(Words{}, at, 0);
  const Word odd = load_twos<2>(Words{}, at, 1);
  return {hn::InterleaveLower(Words{}, even, odd), hn::InterleaveUpper(Words{}, even, odd)};
}

template <class At>
HWY_INLINE void store_vecs(const Vecs& vecs, At at) {
  store_twos<2>(Words{}, hn::InterleaveLower(Words{}, vecs.x, vecs.y), at, 0);
  store_twos<2>(Words{}, hn::InterleaveUpper(Words{}, vecs.x, vecs.y), at, 1);
}
