#include "dynamics/crowd/kernels_scalar.hpp"

#include "math/lane_roots.hpp"

namespace fixstep::detail {
namespace one_lane {
namespace {

#define FIXSTEP_LANE_INLINE FIXSTEP_HOT
#include "dynamics/crowd/disc_overlap.inl"
#undef FIXSTEP_LANE_INLINE

void find_overlaps(const DiscPairs& discs, const Vec* centers, DiscOverlaps& found) {
  struct Overlap {
    ScaledDiscs scaled;
    Word x_sign;
    Word y_sign;
    uint32_t pair;
  };
  // About half of the pairs overlap, so they are picked out without a branch.
  std::array<Overlap, crowd_block> overlaps;
  uint32_t count = 0;
  for (uint32_t pair = 0; pair < discs.count; ++pair) {
    const Vec apart = centers[discs.pairs[pair].b] - centers[discs.pairs[pair].a];
    const ScaledDiscs scaled = scaled_discs(abs64(apart.x), abs64(apart.y), discs.reaches[pair]);
    overlaps[count] = {scaled, sign_of(apart.x), sign_of(apart.y), pair};
    count += static_cast<uint32_t>(scaled.overlaps >> 63);
  }
  found.overlapping = found.too_deep = 0;
  for (uint32_t i = 0; i < count; ++i) {
    const Overlap& overlap = overlaps[i];
    const Word reach = discs.reaches[overlap.pair];
    found.overlapping |= uint64_t{1} << overlap.pair;
    found.too_deep |= is_too_deep(overlap.scaled.squared) >> 63 << overlap.pair;
    const Word stretch = stretch_of(overlap.scaled.squared, reach);
    const auto correction = [&](Word share) {
      return Vec{
          static_cast<int64_t>(correction_along(overlap.scaled.x, overlap.x_sign, times_share(stretch, share), reach)),
          static_cast<int64_t>(correction_along(overlap.scaled.y, overlap.y_sign, times_share(stretch, share), reach))};
    };
    found.correction_a[overlap.pair] = correction(discs.shares == nullptr ? even_share : discs.shares[overlap.pair]);
    if (discs.shares != nullptr)
      found.correction_b[overlap.pair] = correction(2 * even_share - discs.shares[overlap.pair]);
  }
}

void add_corrections(const ProxyPair* pairs, uint64_t chosen, const Vec* of_a, const Vec* of_b, Vec* sums) {
  for_each_bit(chosen, [&](uint32_t i) {
    sums[pairs[i].a] -= of_a[i];
    sums[pairs[i].b] += of_b[i];
  });
}

uint64_t move(const CrowdColumns& block, bool drifts, bool firm) {
  uint64_t left = 0;
  for (uint32_t i = 0; i < crowd_block; ++i) {
    const Vec offset = firm ? firm_correction_of(block.sums[i]) : correction_of(block.sums[i]);
    const Vec leeway = block.leeways[i] - Vec{abs64(offset.x), abs64(offset.y)};
    if ((leeway.x | leeway.y) < 0) {
      left |= uint64_t{1} << i;
      continue;
    }
    block.centers[i] += drifts ? offset + block.steps[i] : offset;
    block.sums[i] = firm ? offset : Vec{};
    block.leeways[i] = leeway;
  }
  return left;
}

uint64_t drift(const CrowdColumns& block) { return move(block, true, false); }

}  // namespace
}  // namespace one_lane

CrowdKernels scalar_crowd_kernels() {
  return {one_lane::find_overlaps, one_lane::add_corrections, one_lane::move, one_lane::drift};
}

}  // namespace fixstep::detail
