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
  HWY_INLINE void finish() { found_.count = count_; }
  [[nodiscard]] HWY_INLINE CoarseBox box(uint32_t number) const {
    return {x0_[number], y0_[number], x1_[number], y1_[number]};
  }

  HWY_INLINE void scan(const CoarseBox& box, uint32_t number, uint32_t begin, uint32_t end) {
    const hn::CappedTag<int32_t, BoxColumns::overrun> d;
    if (HWY_UNLIKELY(count_ + (end - begin) + BoxColumns::overrun > room_)) {
      finish();
      found_.make_room(end - begin);
      point_at_output();
    }
    do {
      const auto numbers = hn::Add(hn::Iota(d, 0), hn::Set(d, static_cast<int32_t>(begin)));
      const auto x = hn::Or(hn::Sub(hn::LoadU(d, x1_ + begin), hn::Set(d, box.x0)),
                            hn::Sub(hn::Set(d, box.x1), hn::LoadU(d, x0_ + begin)));
      const auto y = hn::Or(hn::Sub(hn::LoadU(d, y1_ + begin), hn::Set(d, box.y0)),
                            hn::Sub(hn::Set(d, box.y1), hn::LoadU(d, y0_ + begin)));
      const auto in_run = hn::Sub(numbers, hn::Set(d, static_cast<int32_t>(end)));
      const auto hits = hn::Lt(hn::AndNot(hn::Or(x, y), in_run), hn::Zero(d));
      hn::StoreU(hn::Set(d, static_cast<int32_t>(number)), d, a_ + count_);
      hn::StoreU(hn::Compress(numbers, hits), d, b_ + count_);
      count_ += static_cast<uint32_t>(hn::CountTrue(d, hits));
      begin += static_cast<uint32_t>(hn::Lanes(d));
    } while (begin < end);
  }

 private:
  HWY_INLINE void point_at_output() {
    a_ = reinterpret_cast<int32_t*>(found_.a.data());
    b_ = reinterpret_cast<int32_t*>(found_.b.data());
    room_ = static_cast<uint32_t>(found_.a.size());
  }

  const int32_t* x0_;
  const int32_t* y0_;
  const int32_t* x1_;
  const int32_t* y1_;
  FoundPairs& found_;
  int32_t* a_ = nullptr;
  int32_t* b_ = nullptr;
  uint32_t count_;
  uint32_t room_ = 0;
};

}  // namespace

void pairs_within(const CellGrid& grid, const BoxColumns& boxes, uint32_t begin, uint32_t end, FoundPairs& found) {
  RunScanner scanner{boxes, found};
  const CellGrid::Plain plain = grid.plain();
  const bool is_plain = grid.is_plain();
  for (uint32_t number = begin; is_plain && number < end; ++number) {
    const CoarseBox box = scanner.box(number);
    const uint32_t* start = plain.start_of(box.x0, box.y0);
    scanner.scan(box, number, number + 1, start[2]);
    scanner.scan(box, number, start[plain.pitch - 1], start[plain.pitch + 2]);
  }
  for (uint32_t number = begin; !is_plain && number < end; ++number) {
    const CoarseBox box = scanner.box(number);
    for (const Run& run : grid.runs_after(number, box)) scanner.scan(box, number, run.begin, run.end);
  }
  scanner.finish();
}

HWY_FLATTEN void pairs_with(const CellGrid& grid, const BoxColumns& boxes, const CoarseBox& box, uint32_t number,
                            FoundPairs& found) {
  RunScanner scanner{boxes, found};
  const CoarseBox own = box;
  for (CellGrid::RunsNear runs{grid, own}; runs.next();) scanner.scan(own, number, runs.run().begin, runs.run().end);
  scanner.finish();
}

BoxScan box_scan() { return {pairs_within, pairs_with}; }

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
    for (const Run& run : grid.runs_after(number, boxes[number])) scan_run(boxes, run, boxes[number], number, found);
  }
}

void scalar_pairs_with(const CellGrid& grid, const BoxColumns& boxes, const CoarseBox& box, uint32_t number,
                       FoundPairs& found) {
  for (CellGrid::RunsNear runs{grid, box}; runs.next();) scan_run(boxes, runs.run(), box, number, found);
}

}  // namespace

BoxScan choose_box_scan(bool simd) {
  return simd ? HWY_DYNAMIC_DISPATCH(box_scan)() : BoxScan{scalar_pairs_within, scalar_pairs_with};
}

}  // namespace fixstep::detail
#endif
