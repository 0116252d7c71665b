#pragma once

#include "broadphase/coarse_boxes.hpp"
#include "fixstep/shapes.hpp"

namespace fixstep::detail {

/// Turns boxes into coarse ones and back. Any step gives right results; one that suits the world gives few pairs.
struct Lattice {
  /// It spans at least 4096 units.
  static constexpr int finest_shift = 14;

  int shift = finest_shift;

  /// The lattice that spans four times a distance.
  static Lattice spanning(int64_t farthest) { return {std::max(bits_of(farthest) - 28, finest_shift)}; }

  [[nodiscard]] int32_t coarse(Fixed value) const {
    return static_cast<int32_t>(clamp_abs(value.raw() >> shift, CoarseBox::edge));
  }
  [[nodiscard]] FIXSTEP_HOT CoarseBox coarse(const Aabb& box) const {
    const int64_t x0 = box.min.x.raw() >> shift;
    const int64_t y0 = box.min.y.raw() >> shift;
    const int64_t x1 = box.max.x.raw() >> shift;
    const int64_t y1 = box.max.y.raw() >> shift;
    if (std::min(x0, y0) < -CoarseBox::edge || std::max(x1, y1) > CoarseBox::edge) [[unlikely]] {
      return {coarse(box.min.x), coarse(box.min.y), coarse(box.max.x), coarse(box.max.y)};
    }
    return {static_cast<int32_t>(x0), static_cast<int32_t>(y0), static_cast<int32_t>(x1), static_cast<int32_t>(y1)};
  }

  /// All that rounds to a point of the box.
  [[nodiscard]] Aabb fine(const CoarseBox& box) const {
    const int64_t step = int64_t{1} << shift;
    return {fixed(Vec{box.x0, box.y0} * step), fixed(Vec{box.x1, box.y1} * step + Vec{step - 1, step - 1})};
  }
  /// As `fine`, but a side on the lattice's edge reaches to infinity, since all beyond it is clamped there.
  /// So a box overlaps the result exactly when its coarse box overlaps `box`.
  [[nodiscard]] Aabb unclamped(const CoarseBox& box) const {
    Aabb result = fine(box);
    if (box.x0 == -CoarseBox::edge) result.min.x = Fixed::min();
    if (box.y0 == -CoarseBox::edge) result.min.y = Fixed::min();
    if (box.x1 == CoarseBox::edge) result.max.x = Fixed::max();
    if (box.y1 == CoarseBox::edge) result.max.y = Fixed::max();
    return result;
  }
};

}  // namespace fixstep::detail
