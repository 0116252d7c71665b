#pragma once

#include "math/unit.hpp"

namespace fixstep::detail {

/// The region that a box covers as it moves along a segment, a little widened. It only ever picks candidates.
///
/// It is kept along its longer axis, `u`, so that the other, `v`, follows with a slope of at most 1.
class Beam {
 public:
  struct Range {
    int64_t low = 0;
    int64_t high = 0;
  };

  /// The whole region must lie within 2^29 units of the origin.
  Beam(Vec center, Vec motion, Vec half_size = {})
      : along_x_(abs64(motion.x) >= abs64(motion.y)),
        from_(swizzle(center)),
        motion_(swizzle(motion)),
        half_(swizzle(half_size) + Vec{slack, slack}) {
    if (motion_.x != 0) slope_ = quotient(forward() ? motion_.y : -motion_.y, abs64(motion_.x), unit_bits);
    end_at(motion_);
  }

  /// Drops what lies past this Q32.32 fraction of the motion, and past all that rounds to it.
  void shorten(int64_t fraction) { end_at(scale<32>(motion_, std::min(fraction + 1, Fixed::raw_one))); }

  /// Converts (x, y) to (u, v), or back.
  [[nodiscard]] Vec swizzle(Vec v) const { return along_x_ ? v : Vec{v.y, v.x}; }
  [[nodiscard]] bool along_x() const { return along_x_; }
  [[nodiscard]] bool forward() const { return motion_.x >= 0; }
  /// The corners of its bounding box, as (u, v).
  [[nodiscard]] Vec low() const { return low_; }
  [[nodiscard]] Vec high() const { return high_; }

  /// How much v changes over a stretch of u.
  [[nodiscard]] int64_t rise(int64_t run) const { return static_cast<int64_t>(mul_wide(run, slope_) >> 64) * 4; }

  /// The values of v that it covers between two of u, were it endless.
  [[nodiscard]] Range across(int64_t low_u, int64_t high_u) const {
    const int64_t first = rise(low_u - half_.x - from_.x);
    const int64_t last = rise(high_u + half_.x - from_.x);
    return {from_.y + std::min(first, last) - half_.y, from_.y + std::max(first, last) + half_.y};
  }

  /// For a box given as (u, v). It has no branch, since none could be predicted.
  [[nodiscard]] bool meets(Vec low, Vec high) const {
    const Range v = across(low.x, high.x);
    return ((high.x - low_.x) | (high_.x - low.x) | (high.y - std::max(v.low, low_.y)) |
            (std::min(v.high, high_.y) - low.y)) >= 0;
  }

 private:
  /// More than the slope's error over the longest run, and than any exact test's rounding.
  static constexpr int64_t slack = 1024;

  void end_at(Vec step) {
    low_ = from_ + Vec{std::min<int64_t>(step.x, 0), std::min<int64_t>(step.y, 0)} - half_;
    high_ = from_ + Vec{std::max<int64_t>(step.x, 0), std::max<int64_t>(step.y, 0)} + half_;
  }

  bool along_x_;
  Vec from_;
  Vec motion_;
  Vec half_;
  int64_t slope_ = 0;
  Vec low_;
  Vec high_;
};

}  // namespace fixstep::detail
