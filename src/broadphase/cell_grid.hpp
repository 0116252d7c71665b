#pragma once

#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

#include "math/unit.hpp"

namespace fixstep::detail {

/// A box on a coarse 32-bit lattice. Its edges belong to it.
struct CoarseBox {
  int32_t x0 = 0;
  int32_t y0 = 0;
  int32_t x1 = 0;
  int32_t y1 = 0;

  /// Coordinates stay within this, so that their differences fit 32 bits.
  static constexpr int32_t edge = (1 << 30) - 1;

  [[nodiscard]] bool overlaps(const CoarseBox& other) const {
    return ((other.x1 - x0) | (x1 - other.x0) | (other.y1 - y0) | (y1 - other.y0)) >= 0;
  }
  [[nodiscard]] bool contains(const CoarseBox& other) const {
    return ((other.x0 - x0) | (x1 - other.x1) | (other.y0 - y0) | (y1 - other.y1)) >= 0;
  }
  [[nodiscard]] int32_t extent() const { return std::max(x1 - x0, y1 - y0); }
  [[nodiscard]] CoarseBox joined(const CoarseBox& other) const {
    return {std::min(x0, other.x0), std::min(y0, other.y0), std::max(x1, other.x1), std::max(y1, other.y1)};
  }
};

/// Boxes as columns, with room past the end for a whole vector.
struct BoxColumns {
  static constexpr uint32_t overrun = 8;

  std::vector<int32_t> x0;
  std::vector<int32_t> y0;
  std::vector<int32_t> x1;
  std::vector<int32_t> y1;

  void resize(size_t count);
  CoarseBox operator[](uint32_t i) const { return {x0[i], y0[i], x1[i], y1[i]}; }
  void set(uint32_t i, const CoarseBox& box) {
    x0[i] = box.x0;
    y0[i] = box.y0;
    x1[i] = box.x1;
    y1[i] = box.y1;
  }
};

/// Pairs of box numbers. The arrays are longer than `count`.
struct FoundPairs {
  std::vector<uint32_t> a;
  std::vector<uint32_t> b;
  uint32_t count = 0;

  void make_room(size_t more) {
    if (count + more + BoxColumns::overrun <= a.size()) return;
    a.resize(2 * (count + more) + BoxColumns::overrun);
    b.resize(a.size());
  }
};

/// Boxes with consecutive numbers.
struct Run {
  uint32_t begin = 0;
  uint32_t end = 0;
};

struct Runs {
  std::array<Run, 4> runs;
  uint32_t count = 0;

  [[nodiscard]] const Run* begin() const { return runs.data(); }
  [[nodiscard]] const Run* end() const { return runs.data() + count; }
};

/// One level of the spatial hash: boxes of like size, sorted by the cell of their low corner.
///
/// Cell (x, y) is bucket (x + y * pitch) mod buckets. If the boxes fill their bounds the buckets are a plain grid; if
/// not, it wraps, so that memory follows their number. Either way a row of neighbors is one run of boxes.
class CellGrid {
 public:
  /// Plans for `count` boxes of at most `extent` whose low corners lie in `corners`, numbered from `first`.
  void plan(uint32_t first, uint32_t count, int32_t extent, const CoarseBox& corners);
  /// Counts a box, and returns its bucket.
  uint32_t tally(const CoarseBox& box) {
    const uint32_t bucket = bucket_of(box);
    ++starts_[bucket];
    return bucket;
  }
  void finish_tally();
  /// Counts every box, and notes each one's `bucket`.
  template <class Entries>
  void tally_all(Entries& entries) {
    if (is_plain()) {
      const Plain grid = plain();
      uint32_t* starts = starts_.data();
      for (auto& entry : entries)
        ++starts[entry.bucket = static_cast<uint32_t>(grid.start_of(entry.box.x0, entry.box.y0) - starts)];
    } else {
      for (auto& entry : entries) entry.bucket = tally(entry.box);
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
  [[nodiscard]] Runs runs_after(uint32_t number, const CoarseBox& box) const;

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
  [[nodiscard]] bool is_plain() const { return buckets_ > 1 && !wraps_; }
  [[nodiscard]] Plain plain() const { return {starts_.data(), cells_per_step_, corners_.x0, corners_.y0, pitch_}; }

  /// Walks runs that between them hold, once each, the boxes that may overlap a box.
  class RunsNear {
   public:
    RunsNear(const CellGrid& grid, const CoarseBox& box) : grid_(grid), rest_{grid.first_, grid.first_ + grid.count_} {
      if (grid.buckets_ == 1) return;
      const CoarseBox& corners = grid.corners_;
      const int64_t left = std::max<int64_t>(int64_t{box.x0} - grid.extent_ - grid.growth_, corners.x0);
      const int64_t low = std::max<int64_t>(int64_t{box.y0} - grid.extent_ - grid.growth_, corners.y0);
      const int64_t right = std::min<int64_t>(box.x1 + grid.growth_, corners.x1);
      const int64_t high = std::min<int64_t>(box.y1 + grid.growth_, corners.y1);
      if (left <= right && low <= high) {
        column_ = grid.cell_of(left - corners.x0);
        columns_ = grid.cell_of(right - corners.x0) - column_ + 1;
        row_ = grid.cell_of(low - corners.y0);
        rows_ = grid.cell_of(high - corners.y0) - row_ + 1;
      }
      const bool laps = grid.wraps_ && (columns_ > grid.pitch_ || uint64_t{rows_} * grid.pitch_ > grid.buckets_);
      if (laps) rows_ = 0;
      if (!laps) rest_ = {};
    }

    bool next() {
      run_ = std::exchange(rest_, {});
      if (run_.end > run_.begin) return true;
      if (rows_ == 0) return false;
      --rows_;
      const uint32_t bucket = grid_.bucket_at(column_, row_++);
      run_ = grid_.run_of(bucket, columns_);
      rest_ = grid_.wrapped_run_of(bucket, columns_);
      return true;
    }
    [[nodiscard]] const Run& run() const { return run_; }

   private:
    const CellGrid& grid_;
    Run run_;
    Run rest_;
    uint32_t column_ = 0;
    uint32_t columns_ = 0;
    uint32_t row_ = 0;
    uint32_t rows_ = 0;
  };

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
  [[nodiscard]] Run run_of(uint32_t bucket, uint32_t count) const {
    return {starts_[bucket], starts_[std::min(bucket + count, buckets_)]};
  }
  [[nodiscard]] Run wrapped_run_of(uint32_t bucket, uint32_t count) const {
    return bucket + count > buckets_ ? Run{first_, starts_[bucket + count - buckets_]} : Run{};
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
