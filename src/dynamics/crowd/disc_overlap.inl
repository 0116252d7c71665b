// The overlap of two discs, apart * (reach / |apart| - 1), good to 2^-27 of the reach. It is written once, and included
// for each instruction set, and for the scalar path, after that set's `Word` and its operations. It works on
// magnitudes, so a mirrored pair gives the mirrored bits.

/// Distances along the axes, scaled as the reach is to 30 bits.
struct ScaledDiscs {
  Word x;
  Word y;
  Word squared;
  Word overlaps;  ///< Only the top bit has a meaning.
};

FIXSTEP_LANE_INLINE ScaledDiscs scaled_discs(Word x_length, Word y_length, Word reach) {
  const Word up = down<32>(reach);
  const Word x = down<32>(shifted_up(x_length, up));
  const Word y = down<32>(shifted_up(y_length, up));
  const Word squared = low_product(x, x) + low_product(y, y);
  const Word near = shifted_down(x_length | y_length, word(62) - up) - word(1);
  return {x, y, squared, (squared - low_product(reach, reach)) & near};
}

/// In the top bit.
FIXSTEP_LANE_INLINE Word is_too_deep(Word squared) { return squared - word(uint64_t{1} << 56); }

/// reach / |apart| - 1 in Q30.
FIXSTEP_LANE_INLINE Word stretch_of(Word squared, Word reach) {
  const Word doubled = down<63>(squared - word(uint64_t{1} << 58));
  const Word m = down<28>(shifted_up(squared, doubled + doubled));
  const Word ratio = shifted_down(low_product(reach, lane_inverse_root(m)), word(30) - doubled);
  return at_least_zero(ratio - word(uint64_t{1} << 30));
}

/// One axis of a body's correction, where `portion` is the stretch times its share.
FIXSTEP_LANE_INLINE Word correction_along(Word length, Word sign, Word portion, Word reach) {
  return (shifted_down(low_product(length, portion), down<32>(reach) - word(3)) ^ sign) - sign;
}

FIXSTEP_LANE_INLINE Word times_share(Word stretch, Word share) { return down<31>(low_product(stretch, share)); }
