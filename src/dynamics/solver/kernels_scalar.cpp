#include "dynamics/solver/kernels_scalar.hpp"

#include <algorithm>

#include "dynamics/joints/joint_batch.hpp"
#include "state/contacts/pairs.hpp"

namespace fixstep::detail {
namespace {

constexpr uint32_t lane_count = 1;

/// Sums wrap, as a vector's do. Only `plus`, `minus` and `interleave` give `other` a meaning.
struct Lane {
  int32_t value = 0;
  int32_t other = 0;
};

struct Wide {
  uint64_t bits;
};

struct Gathered {
  Lane linear;
  Lane spin;
};

int32_t wrapped(int64_t value) { return static_cast<int32_t>(value); }

Lane constant(int32_t value) { return {value}; }
Lane load(const Interleaved& array, uint32_t lane) { return {array.first(lane), array.second(lane)}; }
void store(Interleaved& array, uint32_t lane, Lane value) { array.set(lane, value.value, value.other); }
Lane second(Lane a) { return {a.other}; }
Lane interleave(Lane a, Lane b) { return {a.value, b.value}; }
Lane plus(Lane a, Lane b) { return {wrapped(int64_t{a.value} + b.value), wrapped(int64_t{a.other} + b.other)}; }
Lane minus(Lane a, Lane b) { return {wrapped(int64_t{a.value} - b.value), wrapped(int64_t{a.other} - b.other)}; }
Lane lesser(Lane a, Lane b) { return {std::min(a.value, b.value)}; }
Lane greater(Lane a, Lane b) { return {std::max(a.value, b.value)}; }
Lane if_positive(Lane test, Lane yes, Lane no) { return test.value > 0 ? yes : no; }
Wide product(Lane a, Lane b) { return {static_cast<uint64_t>(int64_t{a.value} * b.value)}; }
Wide plus(Wide a, Wide b) { return {a.bits + b.bits}; }
Wide minus(Wide a, Wide b) { return {a.bits - b.bits}; }

template <int Bits>
Lane shifted_left(Lane a) {
  return {static_cast<int32_t>(static_cast<uint32_t>(a.value) << Bits)};
}

template <int Bits>
Lane narrowed(Wide a) {
  return {static_cast<int32_t>((a.bits + (uint64_t{1} << (Bits - 1))) >> Bits)};
}

Gathered gather(const LaneBody* bodies, std::array<int32_t, 4> LaneBody::*member, const uint32_t* index) {
  const std::array<int32_t, 4>& motion = bodies[*index].*member;
  return {{motion[0], motion[1]}, {motion[2]}};
}

void scatter(LaneBody* bodies, const uint32_t* index, const Gathered& motion) {
  bodies[*index].velocity = {motion.linear.value, motion.linear.other, motion.spin.value, 0};
}

#define FIXSTEP_LANE_INLINE inline
#include "dynamics/solver/passes.inl"
#undef FIXSTEP_LANE_INLINE

}  // namespace

SolverKernels scalar_solver_kernels() { return solver_kernels(); }

}  // namespace fixstep::detail
