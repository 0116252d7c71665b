// The contact solver's lanes for WebAssembly, included by kernels_vector.cpp. WebAssembly has no multiply of every
// other lane, and its 64-bit one takes three on most processors. It does widen neighboring lanes, so interleaved values
// are parted here.

constexpr uint32_t lane_count = 4;

/// Only `plus`, `minus` and `interleave` give `other` a meaning. The compiler drops it where nothing reads it.
struct Lane {
  v128_t value;
  v128_t other;
};

struct Wide {
  v128_t low;
  v128_t high;
};

struct Gathered {
  Lane linear;
  Lane spin;
};

HWY_INLINE Lane lone(v128_t value) { return {value, value}; }
HWY_INLINE v128_t evens(v128_t a, v128_t b) { return wasm_i32x4_shuffle(a, b, 0, 2, 4, 6); }
HWY_INLINE v128_t odds(v128_t a, v128_t b) { return wasm_i32x4_shuffle(a, b, 1, 3, 5, 7); }
HWY_INLINE v128_t zip_low(v128_t a, v128_t b) { return wasm_i32x4_shuffle(a, b, 0, 4, 1, 5); }
HWY_INLINE v128_t zip_high(v128_t a, v128_t b) { return wasm_i32x4_shuffle(a, b, 2, 6, 3, 7); }
HWY_INLINE v128_t low_halves(v128_t a, v128_t b) { return wasm_i64x2_shuffle(a, b, 0, 2); }
HWY_INLINE v128_t high_halves(v128_t a, v128_t b) { return wasm_i64x2_shuffle(a, b, 1, 3); }

HWY_INLINE Lane constant(int32_t value) { return lone(wasm_i32x4_splat(value)); }
HWY_INLINE Lane load(const Interleaved& array, uint32_t lane) {
  const v128_t low = wasm_v128_load(&array.values[2 * lane]);
  const v128_t high = wasm_v128_load(&array.values[2 * lane + 4]);
  return {evens(low, high), odds(low, high)};
}
HWY_INLINE void store(Interleaved& array, uint32_t lane, Lane a) {
  wasm_v128_store(&array.values[2 * lane], zip_low(a.value, a.other));
  wasm_v128_store(&array.values[2 * lane + 4], zip_high(a.value, a.other));
}
HWY_INLINE Lane second(Lane a) { return lone(a.other); }
HWY_INLINE Lane interleave(Lane a, Lane b) { return {a.value, b.value}; }
HWY_INLINE Lane plus(Lane a, Lane b) { return {wasm_i32x4_add(a.value, b.value), wasm_i32x4_add(a.other, b.other)}; }
HWY_INLINE Lane minus(Lane a, Lane b) { return {wasm_i32x4_sub(a.value, b.value), wasm_i32x4_sub(a.other, b.other)}; }
HWY_INLINE Lane lesser(Lane a, Lane b) { return lone(wasm_i32x4_min(a.value, b.value)); }
HWY_INLINE Lane greater(Lane a, Lane b) { return lone(wasm_i32x4_max(a.value, b.value)); }
HWY_INLINE Lane if_positive(Lane test, Lane yes, Lane no) {
  return lone(wasm_v128_bitselect(yes.value, no.value, wasm_i32x4_gt(test.value, constant(0).value)));
}
HWY_INLINE Wide product(Lane a, Lane b) {
  return {wasm_i64x2_extmul_low_i32x4(a.value, b.value), wasm_i64x2_extmul_high_i32x4(a.value, b.value)};
}
HWY_INLINE Wide plus(Wide a, Wide b) { return {wasm_i64x2_add(a.low, b.low), wasm_i64x2_add(a.high, b.high)}; }
HWY_INLINE Wide minus(Wide a, Wide b) { return {wasm_i64x2_sub(a.low, b.low), wasm_i64x2_sub(a.high, b.high)}; }

template <int Bits>
HWY_INLINE Lane shifted_left(Lane a) {
  return lone(wasm_i32x4_shl(a.value, Bits));
}

template <int Bits>
HWY_INLINE Lane narrowed(Wide a) {
  const v128_t half = wasm_i64x2_splat(int64_t{1} << (Bits - 1));
  const Wide rounded = plus(a, {half, half});
  return lone(evens(wasm_u64x2_shr(rounded.low, Bits), wasm_u64x2_shr(rounded.high, Bits)));
}

HWY_INLINE Gathered gather(const LaneBody* bodies, std::array<int32_t, 4> LaneBody::*member, const uint32_t* index) {
  const auto row = [&](uint32_t lane) { return wasm_v128_load((bodies[index[lane]].*member).data()); };
  const v128_t front = zip_low(row(0), row(1));
  const v128_t back = zip_low(row(2), row(3));
  return {{low_halves(front, back), high_halves(front, back)},
          lone(low_halves(zip_high(row(0), row(1)), zip_high(row(2), row(3))))};
}

HWY_INLINE void scatter(LaneBody* bodies, const uint32_t* index, const Gathered& motion) {
  const auto store_two = [&](const uint32_t* two, v128_t linear, v128_t spin) {
    wasm_v128_store(bodies[two[0]].velocity.data(), low_halves(linear, spin));
    wasm_v128_store(bodies[two[1]].velocity.data(), high_halves(linear, spin));
  };
  const v128_t zero = constant(0).value;
  store_two(index, zip_low(motion.linear.value, motion.linear.other), zip_low(motion.spin.value, zero));
  store_two(index + 2, zip_high(motion.linear.value, motion.linear.other), zip_high(motion.spin.value, zero));
}

#define FIXSTEP_LANE_INLINE HWY_INLINE
#include "dynamics/solver/passes.inl"
#undef FIXSTEP_LANE_INLINE
