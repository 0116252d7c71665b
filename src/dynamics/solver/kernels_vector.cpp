// The contact solver's kernels, compiled for each instruction set.

#include "base/simd/simd_targets.hpp"
#include "dynamics/joints/joint_batch.hpp"
#include "dynamics/solver/kernels_scalar.hpp"
#include "state/contacts/pairs.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "dynamics/solver/kernels_vector.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace fixstep::detail::HWY_NAMESPACE {

inline int64_t own_target() { return HWY_TARGET; }

#if !FIXSTEP_SIMD_HAS_LANES

inline SolverKernels solver_kernels() { return scalar_solver_kernels(); }

#elif HWY_TARGET == HWY_WASM

#include "dynamics/solver/kernels_wasm.inl"

#else

namespace hn = hwy::HWY_NAMESPACE;

using Narrow = hn::CappedTag<int32_t, size_t{2} * batch_width>;
using Broad = hn::Repartition<uint64_t, Narrow>;
/// A contact has two 32-bit lanes. Its value is in the first; the second is the value interleaved with it, or junk.
using Lane = hn::Vec<Narrow>;
using Wide = hn::Vec<Broad>;

constexpr auto lane_count = static_cast<uint32_t>(hn::MaxLanes(Broad{}));

struct Gathered {
  Lane linear;
  Lane spin;
};

HWY_INLINE Wide broad(Lane a) { return hn::BitCast(Broad{}, a); }
HWY_INLINE Lane narrow(Wide a) { return hn::BitCast(Narrow{}, a); }

HWY_INLINE Lane constant(int32_t value) { return hn::Set(Narrow{}, value); }
HWY_INLINE Lane load(const Interleaved& array, uint32_t lane) {
  return hn::Load(Narrow{}, &array.values[size_t{2} * lane]);
}
HWY_INLINE void store(Interleaved& array, uint32_t lane, Lane value) {
  hn::Store(value, Narrow{}, &array.values[size_t{2} * lane]);
}
HWY_INLINE Lane second(Lane a) { return hn::DupOdd(a); }
HWY_INLINE Lane interleave(Lane a, Lane b) { return hn::OddEven(hn::DupEven(b), a); }
HWY_INLINE Lane plus(Lane a, Lane b) { return hn::Add(a, b); }
HWY_INLINE Lane minus(Lane a, Lane b) { return hn::Sub(a, b); }
HWY_INLINE Lane lesser(Lane a, Lane b) { return hn::Min(a, b); }
HWY_INLINE Lane greater(Lane a, Lane b) { return hn::Max(a, b); }
HWY_INLINE Lane if_positive(Lane test, Lane yes, Lane no) { return hn::IfThenElse(hn::Gt(test, constant(0)), yes, no); }
HWY_INLINE Wide product(Lane a, Lane b) { return hn::BitCast(Broad{}, hn::MulEven(a, b)); }
HWY_INLINE Wide plus(Wide a, Wide b) { return hn::Add(a, b); }
HWY_INLINE Wide minus(Wide a, Wide b) { return hn::Sub(a, b); }

template <int Bits>
HWY_INLINE Lane shifted_left(Lane a) {
  return narrow(hn::ShiftLeft<Bits>(broad(a)));
}

/// Only the low half is kept, so the shift need not be arithmetic.
template <int Bits>
HWY_INLINE Lane narrowed(Wide a) {
  return narrow(hn::ShiftRight<Bits>(hn::Add(a, hn::Set(Broad{}, uint64_t{1} << (Bits - 1)))));
}

/// Every other body, one to each 128 bits.
template <class Tag>
HWY_INLINE hn::Vec<Tag> load_blocks(Tag tag, const LaneBody* bodies, std::array<int32_t, 4> LaneBody::*member,
                                    const uint32_t* index) {
  if constexpr (hn::MaxLanes(Tag{}) == 4) {
    return hn::Load(tag, (bodies[*index].*member).data());
  } else {
    const hn::Half<Tag> half;
    return hn::Combine(tag, load_blocks(half, bodies, member, index + hn::MaxLanes(Tag{}) / 4),
                       load_blocks(half, bodies, member, index));
  }
}

template <class Tag>
HWY_INLINE void store_blocks(Tag tag, hn::Vec<Tag> blocks, LaneBody* bodies, const uint32_t* index) {
  if constexpr (hn::MaxLanes(Tag{}) == 4) {
    hn::Store(blocks, tag, bodies[*index].velocity.data());
  } else {
    const hn::Half<Tag> half;
    store_blocks(half, hn::LowerHalf(half, blocks), bodies, index);
    store_blocks(half, hn::UpperHalf(half, blocks), bodies, index + hn::MaxLanes(Tag{}) / 4);
  }
}

HWY_INLINE Gathered gather(const LaneBody* bodies, std::array<int32_t, 4> LaneBody::*member, const uint32_t* index) {
  const Wide even = broad(load_blocks(Narrow{}, bodies, member, index));
  const Wide odd = broad(load_blocks(Narrow{}, bodies, member, index + 1));
  return {narrow(hn::InterleaveLower(Broad{}, even, odd)), narrow(hn::InterleaveUpper(Broad{}, even, odd))};
}

HWY_INLINE void scatter(LaneBody* bodies, const uint32_t* index, const Gathered& motion) {
  store_blocks(Narrow{}, narrow(hn::InterleaveLower(Broad{}, broad(motion.linear), broad(motion.spin))), bodies, index);
  store_blocks(Narrow{}, narrow(hn::InterleaveUpper(Broad{}, broad(motion.linear), broad(motion.spin))), bodies,
               index + 1);
}

#define FIXSTEP_LANE_INLINE HWY_INLINE
#include "dynamics/solver/passes.inl"
#undef FIXSTEP_LANE_INLINE

#endif

}  // namespace fixstep::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace fixstep::detail {

int64_t compiled_simd_targets() { return HWY_TARGETS; }
int64_t running_simd_target() { return FIXSTEP_SIMD_DISPATCH(own_target)(); }

SolverKernels choose_solver_kernels(bool simd) {
  return simd ? FIXSTEP_SIMD_DISPATCH(solver_kernels)() : scalar_solver_kernels();
}

}  // namespace fixstep::detail
#endif
