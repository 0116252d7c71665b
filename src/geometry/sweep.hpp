#pragma once

#include "geometry/manifold.hpp"

namespace fixstep::detail {

/// Times within a tick are fractions of it.
inline constexpr int time_bits = 48;
inline constexpr int64_t whole_tick = int64_t{1} << time_bits;
inline constexpr int64_t never = INT64_MAX;

template <class T>
FIXSTEP_SHORT T after(T per_tick, int64_t time) {
  return scale<time_bits>(per_tick, time);
}

/// A hull that moves and turns evenly about its position, from time 0.
struct Sweep {
  const Hull* hull = nullptr;
  Pose start;
  Vec displacement;  ///< In a whole tick.
  int64_t rotation = 0;

  /// The most that turning moves its surface in a whole tick.
  [[nodiscard]] int64_t swing() const { return mul_magnitude(rotation, hull->swing); }

  [[nodiscard]] Pose at(int64_t time) const {
    if (time == 0) return start;
    const bool turns = rotation != 0 && hull->swing != 0;
    return {start.position + after(displacement, time),
            turns ? rotate(start.rotation, rotation_of(after(rotation, time))) : start.rotation};
  }
};

/// Closing by less than this in a tick is rounding.
inline int64_t closing_noise(Vec relative_displacement) { return 8 + (sum_norm(relative_displacement) >> 36); }

/// When circles `apart` from each other, whose radii sum to `reach`, first touch while closing; or `never`.
int64_t time_of_circles(Vec apart, Vec relative_displacement, int64_t reach, int64_t touch, int64_t span);

/// A cheap test that most pairs fail: they draw nearer, and at their present rate close the gap within a tick.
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

/// The first time, up to `span`, when a point of the pair is `depth` deep and closing; or `never`.
/// If the search tires, it gives a time up to which they certainly do not meet.
/// It adds to `iterations` the number of times that it looked at the pair within a tick's reach of each other.
int64_t time_of_touch(const Sweep& a, const Sweep& b, int64_t span, int64_t depth = 0,
                      const ManifoldFilter* filter = nullptr, uint32_t* iterations = nullptr);

}  // namespace fixstep::detail
