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

/// Tests one box against runs of boxes. Runs are a few boxes long, so most take one vector and no branch on the data.
struct RunScanner {
  const BoxColumns& boxes;
  const CoarseBox& box;
  uint32_t number;
  FoundPairs& found;

  HWY_INLINE void operator()(uint32_t begin, uint32_t end) const {
    const hn::CappedTag<int32_t, BoxColumns::overrun> d;
    found.make_room(end - begin);
    uint32_t count = found.count;
    do {
      const auto numbers = hn::Add(hn::Iota(d, 0), hn::Set(d, static_cast<int32_t>(begin)));
      const auto x = hn::Or(hn::Sub(hn::LoadU(d, &boxes.x1[begin]), hn::Set(d, box.x0)),
                            hn::Sub(hn::Set(d, box.x1), hn::LoadU(d, &boxes.x0[begin])));
      const auto y = hn::Or(hn::Sub(hn::LoadU(d, &boxes.y1[begin]), hn::Set(d, box.y0)),
                            hn::Sub(hn::Set(d, box.y1), hn::LoadU(d, &boxes.y0[begin])));
      const auto in_run = hn::Sub(numbers, hn::Set(d, static_cast<int32_t>(end)));
      const auto hits = hn::Lt(hn::AndNot(hn::Or(x, y), in_run), hn::Zero(d));
      hn::StoreU(hn::Set(d, static_cast<int32_t>(number)), d, reinterpret_cast<int32_t*>(&found.a[count]));
      hn::StoreU(hn::Compress(numbers, hits), d, reinterpret_cast<int32_t*>(&found.b[count]));
      count += static_cast<uint32_t>(hn::CountTrue(d, hits));
      begin += static_cast<uint32_t>(hn::Lanes(d));
    } while (begin < end);
    found.count = count;
  }
};

}  // namespace

HWY_FLATTEN void pairs_within(const CellGrid& grid, const BoxColumns& boxes, uint32_t begin, uint32_t end,
                              FoundPairs& found) {
  for (uint32_t number = begin; number < end; ++number) {
    const CoarseBox box = boxes[number];
    const RunScanner scan{boxes, box, number, found};
    for (const Run& run : grid.runs_after(number, box)) scan(run.begin, run.end);
  }
}

HWY_FLATTEN void pairs_with(const CellGrid& grid, const BoxColumns& boxes, const CoarseBox& box, uint32_t number,
                            FoundPairs& found) {
  const RunScanner scan{boxes, box, number, found};
  for (CellGrid::RunsNear runs{grid, box}; runs.next();) scan(runs.run().begin, runs.run().end);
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
