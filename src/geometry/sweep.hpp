#pragma once

#include "geometry/manifold.hpp"

namespace fixstep::detail {

/// A time within a tick is a fraction of the tick, with 48 fraction bits.
inline constexpr int time_bits = 48;
inline constexpr int64_t whole_tick = int64_t{1} << time_bits;
inline constexpr int64_t never = INT64_MAX;

template <class T>
FIXSTEP_SHORT T after(T per_tick, int64_t time) {
  return scale<time_bits>(per_tick, time);
}

/// A hull that moves, and rotates about its position, at constant rates from time 0.
struct Sweep {
  const Hull* hull = nullptr;
  Pose start;
  Vec displacement;  ///< In a whole tick.
  int64_t rotation = 0;

  /// An upper bound on how far rotation moves its surface in a whole tick.
  [[nodiscard]] int64_t swing() const { return mul_magnitude(rotation, hull->swing); }

  [[nodiscard]] Pose at(int64_t time) const {
    if (time == 0) return start;
    const bool turns = rotation != 0 && hull->swing != 0;
    return {start.position + after(displacement, time),
            turns ? rotate(start.rotation, rotation_of(after(rotation, time))) : start.rotation};
  }
};

/// A pair that approaches by less than this in a tick counts as not approaching: it is rounding error.
inline int64_t closing_noise(Vec relative_displacement) { return 8 + (sum_norm(relative_displacement) >> 36); }

/// The time of impact of two circles, in closed form, or `never` if there is none up to `span`. `apart` goes from one
/// center to the other, `reach` is the sum of the radii, and `touch` is the gap that counts as touching.
int64_t time_of_circles(Vec apart, Vec relative_displacement, int64_t reach, int64_t touch, int64_t span);

/// A cheap early out: whether the circles approach each other fast enough to close the gap within a tick.
FIXSTEP_HOT bool circles_may_meet(Vec apart, Vec relative_displacement, int64_t reach) {
  const Int128 closing = -dot_wide(apart, relative_displacement);
  // The test that nearly always fails comes first, to spare a mispredicted branch.
  return square(apart) - square(reach) <= 2 * closing && closing > 0;
}

/// Lets the caller drop or replace a manifold, as at a seam.
class ManifoldFilter {
 public:
  /// Returns whether it changed the manifold.
  virtual bool revise(Manifold& manifold, const Pose& a, const Pose& b) const = 0;

 protected:
  ManifoldFilter() = default;
  ManifoldFilter(const ManifoldFilter&) = default;
  ManifoldFilter& operator=(const ManifoldFilter&) = default;
  ~ManifoldFilter() = default;
};

/// The time of impact (TOI): the first time, up to `span`, at which a contact point is `depth` deep and approaching; or
/// `never`. If the search runs out of iterations, it returns a safe time, before which the hulls certainly do not meet.
/// For the caller's budget, it adds to `iterations` those in which the hulls were within one tick's motion of each
/// other.
int64_t time_of_impact(const Sweep& a, const Sweep& b, int64_t span, int64_t depth = 0,
                       const ManifoldFilter* filter = nullptr, uint32_t* iterations = nullptr);

}  // namespace fixstep::detail
