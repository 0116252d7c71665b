#include "broadphase/box_scan.hpp"

#include "base/simd/simd_targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "broadphase/box_scan.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace fixstep::detail::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

using Lanes = hn::CappedTag<int32_t, BoxColumns::overrun>;
constexpr auto lane_count = static_cast<uint32_t>(hn::MaxLanes(Lanes{}));

/// For each mask, the places of its bits. Highway 1.0's own Compress copies such a table at every call under AVX2.
constexpr auto places_of_bits = [] {
  std::array<std::array<uint8_t, lane_count>, size_t{1} << lane_count> table{};
  for (size_t mask = 0; mask < table.size(); ++mask) {
    size_t count = 0;
    for (uint8_t place = 0; place < lane_count; ++place) {
      if ((mask >> place & 1) != 0) table[mask][count++] = place;
    }
  }
  return table;
}();

/// A box in each lane.
struct Boxes {
  hn::Vec<Lanes> x0;
  hn::Vec<Lanes> y0;
  hn::Vec<Lanes> x1;
  hn::Vec<Lanes> y1;
};

HWY_INLINE Boxes in_every_lane(const CoarseBox& box) {
  const Lanes d;
  return {hn::Set(d, box.x0), hn::Set(d, box.y0), hn::Set(d, box.x1), hn::Set(d, box.y1)};
}

/// A bit for each lane in which they are apart.
HWY_INLINE size_t misses(const Boxes& a, const Boxes& b) {
  const Lanes d;
  const auto x = hn::Or(hn::Sub(a.x1, b.x0), hn::Sub(b.x1, a.x0));
  const auto y = hn::Or(hn::Sub(a.y1, b.y0), hn::Sub(b.y1, a.y0));
  std::array<uint8_t, 8> bits{};
  hn::StoreMaskBits(d, hn::Lt(hn::Or(x, y), hn::Zero(d)), bits.data());
  return bits[0];
}

/// Copies of the pointers, as a vector store makes the compiler read again whatever is behind a reference.
class Columns {
 public:
  HWY_INLINE explicit Columns(const BoxColumns& boxes)
      : x0_(boxes.x0.data()), y0_(boxes.y0.data()), x1_(boxes.x1.data()), y1_(boxes.y1.data()) {}

  HWY_INLINE CoarseBox operator[](size_t number) const { return {x0_[number], y0_[number], x1_[number], y1_[number]}; }
  [[nodiscard]] HWY_INLINE Boxes from(size_t first) const {
    const Lanes d;
    return {hn::LoadU(d, x0_ + first), hn::LoadU(d, y0_ + first), hn::LoadU(d, x1_ + first), hn::LoadU(d, y1_ + first)};
  }

 private:
  const int32_t* x0_;
  const int32_t* y0_;
  const int32_t* x1_;
  const int32_t* y1_;
};

/// The boxes of one vector, to be tested against others one at a time.
struct Block {
  Boxes boxes;
  hn::Vec<Lanes> first;
  size_t lanes;  ///< A bit for each that is in use.

  HWY_INLINE Block(const Columns& columns, uint32_t begin, uint32_t end)
      : boxes(columns.from(begin)),
        first(hn::Set(Lanes{}, static_cast<int32_t>(begin))),
        lanes((size_t{1} << (end - begin)) - 1) {}
};

/// Appends the pairs that overlap. Unless hits are `Rare` a branch on them would be mispredicted, so there is none.
class Scanner {
 public:
  HWY_INLINE Scanner(const BoxColumns& boxes, FoundPairs& found) : columns_(boxes), found_(found), count_(found.count) {
    point_at_output();
  }
  HWY_INLINE void finish() { found_.count = static_cast<uint32_t>(count_); }
  [[nodiscard]] HWY_INLINE const Columns& columns() const { return columns_; }

  /// Runs are a few boxes long, so most take one vector.
  HWY_INLINE void scan(const Boxes& probe, uint32_t number, Run run) {
    const Lanes d;
    size_t begin = run.begin;
    do {
      make_room(1);
      const size_t lanes = (size_t{1} << std::min<size_t>(run.end - begin, lane_count)) - 1;
      const size_t hits = ~misses(probe, columns_.from(begin)) & lanes;
      add(hn::Set(d, static_cast<int32_t>(number)), hn::Add(places_of(hits), hn::Set(d, static_cast<int32_t>(begin))),
          hits);
      begin += lane_count;
    } while (HWY_UNLIKELY(begin < run.end));
  }

  /// The run's first box is tested against the `lanes` of the block, and each later one against a lane more.
  template <bool Rare>
  HWY_INLINE void scan(const Block& block, size_t lanes, Run run) {
    const Lanes d;
    make_room(run.end - run.begin);
    auto number = hn::Set(d, static_cast<int32_t>(run.begin));
    for (size_t other = run.begin; other < run.end; ++other) {
      const size_t hits = ~misses(block.boxes, in_every_lane(columns_[other])) & lanes;
      if (!Rare || hits != 0) add(hn::Add(places_of(hits), block.first), number, hits);
      number = hn::Add(number, hn::Set(d, 1));
      lanes = (2 * lanes + 1) & block.lanes;
    }
  }

 private:
  HWY_INLINE static hn::Vec<Lanes> places_of(size_t hits) {
    return hn::PromoteTo(Lanes{}, hn::LoadU(hn::Rebind<uint8_t, Lanes>{}, places_of_bits[hits].data()));
  }

  HWY_INLINE void add(hn::Vec<Lanes> a, hn::Vec<Lanes> b, size_t hits) {
    hn::StoreU(a, Lanes{}, a_ + count_);
    hn::StoreU(b, Lanes{}, b_ + count_);
    count_ += hwy::PopCount(hits);
  }

  HWY_INLINE void make_room(size_t vectors) {
    if (HWY_LIKELY(count_ + vectors * lane_count <= capacity_)) return;
    finish();
    found_.make_room(vectors * lane_count);
    point_at_output();
  }

  HWY_INLINE void point_at_output() {
    a_ = reinterpret_cast<int32_t*>(found_.a.data());
    b_ = reinterpret_cast<int32_t*>(found_.b.data());
    capacity_ = found_.a.size();
  }

  Columns columns_;
  FoundPairs& found_;
  int32_t* a_ = nullptr;
  int32_t* b_ = nullptr;
  size_t count_;
  size_t capacity_ = 0;
};

}  // namespace

HWY_FLATTEN void pairs_within(const CellGrid& grid, const BoxColumns& boxes, uint32_t begin, uint32_t end,
                              FoundPairs& found) {
  Scanner scanner{boxes, found};
  const Columns& columns = scanner.columns();
  if (grid.is_plain()) {
    // The neighbors of a block are two runs: from itself to the next cell, and the cells a row on from those.
    const CellGrid::Plain plain = grid.plain();
    for (uint32_t first = begin; first < end; first += lane_count) {
      const uint32_t last = std::min(first + lane_count, end) - 1;
      const Block block{columns, first, last + 1};
      const uint32_t* const low = plain.start_of(columns[first].x0, columns[first].y0);
      const uint32_t* const high = plain.start_of(columns[last].x0, columns[last].y0);
      const Run above{std::max(low[plain.pitch - 1], high[2]), high[plain.pitch + 2]};
      scanner.scan<false>(block, 1, {first + 1, high[2]});
      scanner.scan<false>(block, block.lanes, above);
    }
  } else if (grid.is_one_cell()) {
    for (uint32_t first = begin; first < end; first += lane_count)
      scanner.scan<true>({columns, first, std::min(first + lane_count, end)}, 1,
                         {first + 1, grid.first() + grid.count()});
  } else {
    for (uint32_t number = begin; number < end; ++number) {
      const Boxes probe = in_every_lane(columns[number]);
      grid.for_each_run_after(number, columns[number], [&](Run run) HWY_ATTR { scanner.scan(probe, number, run); });
    }
  }
  scanner.finish();
}

HWY_FLATTEN void pairs_with(const CellGrid& grid, const BoxColumns& boxes, const CoarseBox& box, uint32_t number,
                            FoundPairs& found) {
  Scanner scanner{boxes, found};
  const Boxes probe = in_every_lane(box);
  grid.for_each_run_near(box, [&](Run run) HWY_ATTR { scanner.scan(probe, number, run); });
  scanner.finish();
}

void pairs_across(const BoxColumns& boxes, uint32_t count, const BoxColumns& others, uint32_t other_count,
                  FoundPairs& found) {
  Scanner scanner{others, found};
  for (uint32_t first = 0; first < count; first += lane_count) {
    const Block block{Columns{boxes}, first, std::min(first + lane_count, count)};
    scanner.scan<true>(block, block.lanes, {0, other_count});
  }
  scanner.finish();
}

BoxScan box_scan() { return {pairs_within, pairs_with, pairs_across}; }

}  // namespace fixstep::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace fixstep::detail {
namespace {

void scan_run(const BoxColumns& boxes, const Run& run, const CoarseBox& box, uint32_t number, FoundPairs& found) {
  found.make_room(run.end - run.begin);
  for (uint32_t other = run.begin; other < run.end; ++other) {
    found.a[found.count] = number;
    found.b[found.count] = other;
    found.count += box.overlaps(boxes[other]) ? 1 : 0;
  }
}

void scalar_pairs_within(const CellGrid& grid, const BoxColumns& boxes, uint32_t begin, uint32_t end,
                         FoundPairs& found) {
  for (uint32_t number = begin; number < end; ++number) {
    grid.for_each_run_after(number, boxes[number],
                            [&](Run run) { scan_run(boxes, run, boxes[number], number, found); });
  }
}

void scalar_pairs_with(const CellGrid& grid, const BoxColumns& boxes, const CoarseBox& box, uint32_t number,
                       FoundPairs& found) {
  grid.for_each_run_near(box, [&](Run run) { scan_run(boxes, run, box, number, found); });
}

void scalar_pairs_across(const BoxColumns& boxes, uint32_t count, const BoxColumns& others, uint32_t other_count,
                         FoundPairs& found) {
  for (uint32_t number = 0; number < count; ++number) scan_run(others, {0, other_count}, boxes[number], number, found);
}

}  // namespace

BoxScan choose_box_scan(bool simd) {
  return simd ? FIXSTEP_SIMD_DISPATCH(box_scan)()
              : BoxScan{scalar_pairs_within, scalar_pairs_with, scalar_pairs_across};
}

}  // namespace fixstep::detail
#endif
