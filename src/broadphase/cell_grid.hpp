#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "broadphase/coarse_boxes.hpp"

namespace fixstep::detail {

/// One level of the spatial hash: boxes of like size, sorted by the cell of their low corner.
///
/// Cell (x, y) is bucket (x + y * pitch) mod buckets. If the boxes fill their bounds the buckets are a plain grid; if
/// not, it wraps, so that memory follows their number. Either way a row of neighbors is one run of boxes.
class CellGrid {
 public:
  /// Plans for `count` boxes of at most `extent` whose low corners lie in `corners`, numbered from `first`.
  void plan(uint32_t first, uint32_t count, int32_t extent, const CoarseBox& corners);
  /// The same for a few boxes in one cell. They need no tally, and keep their order.
  void plan_one_cell(uint32_t first, uint32_t count, int32_t extent, const CoarseBox& corners) {
    first_ = first;
    count_ = count;
    extent_ = extent;
    corners_ = corners;
    growth_ = 0;
    wraps_ = false;
    buckets_ = 1;
    cells_per_step_ = 0;
  }
  /// Counts a box, and returns its bucket.
  uint32_t tally(const CoarseBox& box) {
    const uint32_t bucket = bucket_of(box);
    ++starts_[bucket];
    return bucket;
  }
  void finish_tally();
  /// Counts every entry's `box`, and notes its `bucket()`.
  template <class Entries>
  void tally_all(Entries& entries) {
    if (is_plain()) {
      const Plain grid = plain();
      uint32_t* starts = starts_.data();
      for (auto& entry : entries)
        ++starts[entry.bucket() = static_cast<uint32_t>(grid.start_of(entry.box.x0, entry.box.y0) - starts)];
    } else {
      for (auto& entry : entries) entry.bucket() = tally(entry.box);
    }
    finish_tally();
  }
  /// Gives a counted box its number. When all have theirs the grid is ready.
  uint32_t place(uint32_t bucket) { return --starts_[bucket]; }

  [[nodiscard]] uint32_t first() const { return first_; }
  [[nodiscard]] uint32_t count() const { return count_; }
  [[nodiscard]] bool holds(uint32_t box) const { return box - first_ < count_; }

  /// Lets a box reach `growth` farther than when it was sorted. Returns false if that is too far.
  bool allow_growth(int64_t growth) {
    if (growth > extent_ / 2 && buckets_ > 1) return false;
    growth_ = std::max(growth_, growth);
    return true;
  }

  [[nodiscard]] uint32_t bucket_of(const CoarseBox& box) const {
    return bucket_at(cell_of(box.x0 - corners_.x0), cell_of(box.y0 - corners_.y0));
  }

  /// The later boxes that box `number` may overlap: the rest of its cell and the next, and three cells of the next row.
  template <class Visit>
  void for_each_run_after(uint32_t number, const CoarseBox& box, Visit visit) const {
    if (buckets_ == 1) return visit(Run{number + 1, first_ + count_});
    const uint32_t bucket = bucket_of(box);
    visit(Run{number + 1, starts_[std::min(bucket + 2, buckets_)]});
    if (bucket + 2 > buckets_) visit(Run{first_, starts_[1]});
    const uint32_t above = bucket + pitch_ - 1;
    visit_cells(above < buckets_ ? above : above - buckets_, 3, visit);
  }

  /// The same for a grid that does not wrap, as a plain value that a loop can keep in registers.
  struct Plain {
    const uint32_t* starts;
    uint64_t cells_per_step;
    int32_t x0;
    int32_t y0;
    uint32_t pitch;

    [[nodiscard]] const uint32_t* start_of(int32_t x, int32_t y) const {
      return starts + (static_cast<uint32_t>(x - x0) * cells_per_step >> 32) +
             (static_cast<uint32_t>(y - y0) * cells_per_step >> 32) * pitch;
    }
  };
  [[nodiscard]] bool is_one_cell() const { return buckets_ == 1; }
  [[nodiscard]] bool is_plain() const { return buckets_ > 1 && !wraps_; }
  [[nodiscard]] Plain plain() const { return {starts_.data(), cells_per_step_, corners_.x0, corners_.y0, pitch_}; }

  /// Visits runs that between them hold, once each, the boxes that may overlap a box.
  template <class Visit>
  void for_each_run_near(const CoarseBox& box, Visit visit) const {
    const Run all{first_, first_ + count_};
    if (buckets_ == 1) return visit(all);
    const int64_t left = std::max<int64_t>(int64_t{box.x0} - extent_ - growth_, corners_.x0);
    const int64_t low = std::max<int64_t>(int64_t{box.y0} - extent_ - growth_, corners_.y0);
    const int64_t right = std::min<int64_t>(box.x1 + growth_, corners_.x1);
    const int64_t high = std::min<int64_t>(box.y1 + growth_, corners_.y1);
    if (left > right || low > high) return;
    const uint32_t column = cell_of(left - corners_.x0);
    const uint32_t columns = cell_of(right - corners_.x0) - column + 1;
    const uint32_t first_row = cell_of(low - corners_.y0);
    const uint32_t rows = cell_of(high - corners_.y0) - first_row + 1;
    if (!wraps_) {
      const size_t pitch = pitch_;
      const uint32_t* start = starts_.data() + first_row * pitch + column;
      for (uint32_t row = 0; row < rows; ++row, start += pitch) visit(Run{start[0], start[columns]});
    } else if (columns > pitch_ || uint64_t{rows} * pitch_ > buckets_) {
      visit(all);
    } else {
      for (uint32_t row = 0; row < rows; ++row) visit_cells(bucket_at(column, first_row + row), columns, visit);
    }
  }

  /// About how many vectors a search scans for a box of this extent.
  [[nodiscard]] uint64_t search_cost(int32_t extent) const;
  [[nodiscard]] int32_t extent() const { return extent_; }
  /// The cell that a counted box is in. A few boxes share one cell, which covers them all.
  [[nodiscard]] CoarseBox cell_around(const CoarseBox& box) const;

 private:
  [[nodiscard]] uint32_t cell_of(int64_t offset) const {
    return static_cast<uint32_t>(static_cast<uint64_t>(offset) * cells_per_step_ >> 32);
  }
  [[nodiscard]] uint32_t bucket_at(uint32_t x, uint32_t y) const {
    const uint64_t cell = x + uint64_t{y} * pitch_;
    if (!wraps_) return static_cast<uint32_t>(cell);
    return static_cast<uint32_t>(cell - high_half(umul_wide(cell, inverse_buckets_)) * buckets_);
  }
  template <class Visit>
  void visit_cells(uint32_t bucket, uint32_t count, Visit& visit) const {
    visit(Run{starts_[bucket], starts_[std::min(bucket + count, buckets_)]});
    if (bucket + count > buckets_) visit(Run{first_, starts_[bucket + count - buckets_]});
  }

  std::vector<uint32_t> starts_;
  CoarseBox corners_;
  uint64_t cells_per_step_ = 0;  ///< Q32.
  uint64_t inverse_buckets_ = 0;
  int64_t growth_ = 0;
  int32_t extent_ = 0;
  uint32_t first_ = 0;
  uint32_t count_ = 0;
  uint32_t pitch_ = 0;
  uint32_t buckets_ = 1;
  uint32_t prime_ = 0;
  bool wraps_ = false;
};

/// Up to this many boxes, testing every pair beats sorting.
inline constexpr uint32_t few_boxes = 32;

}  // namespace fixstep::detail
