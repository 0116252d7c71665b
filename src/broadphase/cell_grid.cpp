#include "broadphase/cell_grid.hpp"

#include "base/containers/scratch.hpp"

namespace fixstep::detail {
namespace {

uint32_t prime_from(uint32_t least) {
  for (uint32_t candidate = least | 1;; candidate += 2) {
    uint32_t divisor = 3;
    while (divisor * divisor <= candidate && candidate % divisor != 0) divisor += 2;
    if (divisor * divisor > candidate) return candidate;
  }
}

}  // namespace

void BoxColumns::resize(size_t count) {
  if (count + overrun <= x0.size()) return;
  for (std::vector<int32_t>* column : {&x0, &y0, &x1, &y1}) fit(*column, count + overrun);
}

void CellGrid::plan(uint32_t first, uint32_t count, int32_t extent, const CoarseBox& corners) {
  plan_one_cell(first, count, extent, corners);
  if (count > few_boxes) {
    cells_per_step_ = UINT32_MAX / (static_cast<uint32_t>(extent) + 1);
    // A spare column and row keep one row's neighbors out of the next.
    pitch_ = cell_of(corners.x1 - corners.x0) + 3;
    const uint64_t cells = uint64_t{pitch_} * (cell_of(corners.y1 - corners.y0) + 2) + 2;
    wraps_ = cells > 5 * uint64_t{count} + 1024;
    buckets_ = static_cast<uint32_t>(cells);
  }
  if (wraps_) {
    // With a prime count, no lattice of positions falls into few buckets.
    if (prime_ < 2 * count || prime_ > 5 * count) prime_ = prime_from(3 * count);
    buckets_ = prime_;
    inverse_buckets_ = UINT64_MAX / buckets_ + 1;
    pitch_ = static_cast<uint32_t>(root(Int128{buckets_})) + 2;
  }
  fit(starts_, buckets_ + 1);
  std::fill(starts_.begin(), starts_.end(), 0);
}

void CellGrid::finish_tally() {
  uint32_t end = first_;
  for (uint32_t& start : starts_) start = end += start;
}

CoarseBox CellGrid::cell_around(const CoarseBox& box) const {
  const auto held = [](int64_t value) { return static_cast<int32_t>(std::min<int64_t>(value, CoarseBox::edge)); };
  if (buckets_ == 1)
    return {corners_.x0, corners_.y0, held(int64_t{corners_.x1} + extent_), held(int64_t{corners_.y1} + extent_)};
  const auto start = [&](uint64_t cell) {
    return static_cast<int64_t>(((cell << 32) + cells_per_step_ - 1) / cells_per_step_);
  };
  const uint64_t x = cell_of(box.x0 - corners_.x0);
  const uint64_t y = cell_of(box.y0 - corners_.y0);
  return {held(corners_.x0 + start(x)), held(corners_.y0 + start(y)), held(corners_.x0 + start(x + 1) - 1),
          held(corners_.y0 + start(y + 1) - 1)};
}

uint64_t CellGrid::search_cost(int32_t extent) const {
  const uint64_t all = count_ / 8 + 1;
  const uint64_t across = cell_of(extent) + 2;
  if (buckets_ == 1 || across * pitch_ > buckets_) return all;
  return across + across * across * count_ / buckets_ / 8;
}

}  // namespace fixstep::detail
