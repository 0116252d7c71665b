// Square roots and directions that use only 32-bit multiplies, as SIMD has no wider ones. This is written once, and
// included for each instruction set,
// and for the scalar path, after that set's `Word` and its operations.

/// 1 / sqrt(m) in Q30, for m from 1/4 to 1 in Q32. The polynomial is within 0.3%, and each Newton step squares that.
FIXSTEP_LANE_INLINE Word lane_inverse_root(Word m) {
  Word sum = word(3'214'093'319) - down<32>(low_product(m, word(1'021'243'944)));
  sum = word(3'934'639'439) - down<32>(low_product(m, sum));
  sum = word(2'411'781'490) - down<32>(low_product(m, sum));
  Word guess = word(3'755'981'408) - down<30>(low_product(m, sum));
  for (int step = 0; step < 2; ++step) {
    const Word near_one = down<31>(low_product(down<31>(low_product(guess, guess)), m));
    guess = down<31>(low_product(guess, word(uint64_t{3} << 30) - near_one));
  }
  return guess;
}

struct Lengths {
  Word x;
  Word y;
};

/// Scales a vector to `length`. Both `v` and the result are magnitudes of components; a zero vector stays zero.
/// Good to 2^-27, and exact along an axis.
FIXSTEP_LANE_INLINE Lengths resized(const Lengths& v, Word length) {
  const Word up = spare_bits(v.x | v.y);
  const Word x = down<32>(shifted_up(v.x, up));
  const Word y = down<32>(shifted_up(v.y, up));
  const Word squared = low_product(x, x) + low_product(y, y);
  const Word doubled = down<63>(squared - word(uint64_t{1} << 62));
  const Word factor = lane_inverse_root(down<32>(shifted_up(squared, doubled + doubled)));
  const Word x_ratio = down<31>(low_product(shifted_up(x, doubled), factor));
  const Word y_ratio = down<31>(low_product(shifted_up(y, doubled), factor));
  const Word half = word(uint64_t{1} << 30);
  const Word x_high = low_product(down<32>(length), x_ratio);
  const Word y_high = low_product(down<32>(length), y_ratio);
  const Word x_scaled = x_high + x_high + down<31>(low_product(length, x_ratio) + half);
  const Word y_scaled = y_high + y_high + down<31>(low_product(length, y_ratio) + half);
  const Word no_x = sign_of(v.x - word(1));
  const Word no_y = sign_of(v.y - word(1));
  return {x_scaled ^ ((x_scaled ^ length) & no_y & (no_x ^ no_y)),
          y_scaled ^ ((y_scaled ^ length) & no_x & (no_x ^ no_y))};
}
