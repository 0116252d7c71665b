#include "broadphase/box_scan.hpp"

#include "broadphase/simd_targets.hpp"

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

/// A box and its number, in every lane.
struct Probe {
  hn::Vec<Lanes> x0;
  hn::Vec<Lanes> y0;
  hn::Vec<Lanes> x1;
  hn::Vec<Lanes> y1;
  hn::Vec<Lanes> number;
};

HWY_INLINE Probe probe_of(const CoarseBox& box, uint32_t number) {
  const Lanes d;
  return {hn::Set(d, box.x0), hn::Set(d, box.y0), hn::Set(d, box.x1), hn::Set(d, box.y1),
          hn::Set(d, static_cast<int32_t>(number))};
}

/// Tests a box against runs of boxes. Runs are a few boxes long, so most take one vector and no branch on the data.
/// It copies every pointer, as a vector store makes the compiler read again whatever is behind a reference.
class RunScanner {
 public:
  HWY_INLINE RunScanner(const BoxColumns& boxes, FoundPairs& found)
      : x0_(boxes.x0.data()),
        y0_(boxes.y0.data()),
        x1_(boxes.x1.data()),
        y1_(boxes.y1.data()),
        found_(found),
        count_(found.count) {
    point_at_output();
  }
  HWY_INLINE void finish() { found_.count = static_cast<uint32_t>(count_); }
  [[nodiscard]] HWY_INLINE CoarseBox box(size_t number) const {
    return {x0_[number], y0_[number], x1_[number], y1_[number]};
  }

  /// Where hits are `Rare`, a branch that skips the output is well predicted.
  template <bool Rare = false>
  HWY_INLINE void scan(const Probe& probe, size_t begin, size_t end) {
    for (; HWY_UNLIKELY(end - begin > lane_count); begin += lane_count) scan_vector<Rare>(probe, begin, lane_count);
    scan_vector<Rare>(probe, begin, end - begin);
  }

 private:
  template <bool Rare>
  HWY_INLINE void scan_vector(const Probe& probe, size_t begin, size_t length) {
    const Lanes d;
    if (HWY_UNLIKELY(count_ + lane_count > room_)) {
      finish();
      found_.make_room(lane_count);
      point_at_output();
    }
    const auto x = hn::Or(hn::Sub(hn::LoadU(d, x1_ + begin), probe.x0), hn::Sub(probe.x1, hn::LoadU(d, x0_ + begin)));
    const auto y = hn::Or(hn::Sub(hn::LoadU(d, y1_ + begin), probe.y0), hn::Sub(probe.y1, hn::LoadU(d, y0_ + begin)));
    std::array<uint8_t, 8> bits{};
    hn::StoreMaskBits(d, hn::Lt(hn::Or(x, y), hn::Zero(d)), bits.data());
    const size_t hits = ~size_t{bits[0]} & ((size_t{1} << length) - 1);
    if (Rare && hits == 0) return;
    const auto places = hn::PromoteTo(d, hn::LoadU(hn::Rebind<uint8_t, Lanes>{}, places_of_bits[hits].data()));
    hn::StoreU(probe.number, d, a_ + count_);
    hn::StoreU(hn::Add(places, hn::Set(d, static_cast<int32_t>(begin))), d, b_ + count_);
    count_ += hwy::PopCount(hits);
  }

  HWY_INLINE void point_at_output() {
    a_ = reinterpret_cast<int32_t*>(found_.a.data());
    b_ = reinterpret_cast<int32_t*>(found_.b.data());
    room_ = found_.a.size();
  }

  const int32_t* x0_;
  const int32_t* y0_;
  const int32_t* x1_;
  const int32_t* y1_;
  FoundPairs& found_;
  int32_t* a_ = nullptr;
  int32_t* b_ = nullptr;
  size_t count_;
  size_t room_ = 0;
};

}  // namespace

HWY_FLATTEN void pairs_within(const CellGrid& grid, const BoxColumns& boxes, uint32_t begin, uint32_t end,
                              FoundPairs& found) {
  RunScanner scanner{boxes, found};
  if (grid.is_plain()) {
    const CellGrid::Plain plain = grid.plain();
    for (uint32_t number = begin; number < end; ++number) {
      const CoarseBox box = scanner.box(number);
      const Probe probe = probe_of(box, number);
      const uint32_t* start = plain.start_of(box.x0, box.y0);
      const uint32_t* above = start + plain.pitch;
      scanner.scan(probe, number + 1, start[2]);
      scanner.scan(probe, above[-1], above[2]);
    }
  } else if (grid.is_one_cell()) {
    const uint32_t last = grid.first() + grid.count();
    for (uint32_t number = begin; number < end; ++number)
      scanner.scan<true>(probe_of(scanner.box(number), number), number + 1, last);
  } else {
    for (uint32_t number = begin; number < end; ++number) {
      const CoarseBox box = scanner.box(number);
      const Probe probe = probe_of(box, number);
      grid.for_each_run_after(number, box, [&](Run run) HWY_ATTR { scanner.scan(probe, run.begin, run.end); });
    }
  }
  scanner.finish();
}

HWY_FLATTEN void pairs_with(const CellGrid& grid, const BoxColumns& boxes, const CoarseBox& box, uint32_t number,
                            FoundPairs& found) {
  RunScanner scanner{boxes, found};
  const Probe probe = probe_of(box, number);
  grid.for_each_run_near(box, [&](Run run) HWY_ATTR { scanner.scan(probe, run.begin, run.end); });
  scanner.finish();
}

void pairs_across(const BoxColumns& boxes, uint32_t count, const BoxColumns& others, uint32_t other_count,
                  FoundPairs& found) {
  RunScanner scanner{others, found};
  for (uint32_t number = 0; number < count; ++number)
    scanner.scan<true>(probe_of(boxes[number], number), 0, other_count);
  scanner.finish();
}

BoxScan box_scan() { return {pairs_within, pairs_with, pairs_across}; }

}  // namespace fixstep::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace fixstep::detail {
namespace {

HWY_EXPORT(box_scan);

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
  return simd ? HWY_DYNAMIC_DISPATCH(box_scan)() : BoxScan{scalar_pairs_within, scalar_pairs_with, scalar_pairs_across};
}

}  // namespace fixstep::detail
#endif
