#pragma once

#include <array>
#include <bit>

#include "broadphase/coarse_boxes.hpp"

// The crowd stage's loops over discs, which run on vectors. Every product has factors of 32 bits.
namespace fixstep::detail {

/// Pairs and bodies are handled this many at a time, so that one word has a bit for each.
inline constexpr uint32_t crowd_block = 64;

/// Calls `visit(place)` for each bit that is set, lowest first.
template <class Visit>
FIXSTEP_HOT void for_each_bit(uint64_t bits, Visit visit) {
  for (; bits != 0; bits &= bits - 1) visit(static_cast<uint32_t>(std::countr_zero(bits)));
}

/// A share of one half, in Q31.
inline constexpr uint32_t even_share = 1U << 30;

/// The sum of two radii as the kernels read it: the low half holds its leading 30 bits, and the high half the shift.
inline uint64_t lane_reach(int64_t reach) {
  const int up = 62 - bits_of(reach);
  return static_cast<uint64_t>(up) << 32 | static_cast<uint64_t>(reach) << up >> 32;
}

/// Half of each overlap, from the sum of a body's corrections.
FIXSTEP_HOT Vec correction_of(Vec sum) { return {shift_round(sum.x / 2, 1), shift_round(sum.y / 2, 1)}; }

/// The same for a firm crowd: three quarters of each overlap. The correction then starts the next sum, so that three
/// eighths of it are made again. This is Jacobi with momentum (the heavy ball method), stable up to the densest
/// packing.
FIXSTEP_HOT Vec firm_correction_of(Vec sum) { return sum / 4 + sum / 8; }

struct DiscPairs {
  const ProxyPair* pairs;
  const uint64_t* reaches;
  const uint32_t* shares;  ///< The fraction of each overlap that falls to `a`, in Q31; null if all are even.
  uint32_t count;          ///< A multiple of 8, up to a block.
};

/// A body's correction is the overlap times twice its share, from `a` to `b`.
struct alignas(64) DiscOverlaps {
  std::array<Vec, crowd_block> correction_a;
  std::array<Vec, crowd_block> correction_b;  ///< Not filled in if the shares are even.
  uint64_t overlapping;
  uint64_t too_deep;  ///< Overlapping pairs whose centers are too close for the lanes, within about half the reach.
};

/// The columns of some bodies; see CrowdBodies.
struct CrowdColumns {
  Vec* centers;
  Vec* sums;
  Vec* leeways;
  Vec* steps;
};

struct CrowdKernels {
  void (*find_overlaps)(const DiscPairs& discs, const Vec* centers, DiscOverlaps& found);
  /// Adds the corrections of the `chosen` pairs to their bodies' sums.
  void (*add_corrections)(const ProxyPair* pairs, uint64_t chosen, const Vec* of_a, const Vec* of_b, Vec* sums);
  /// Moves those of a whole block of bodies whose corrections fit in their leeways, and returns the others.
  uint64_t (*move)(const CrowdColumns& block, bool drifts, bool firm);
  /// The same, and faster, while all the sums are zero.
  uint64_t (*drift)(const CrowdColumns& block);
};

CrowdKernels choose_crowd_kernels(bool simd);

}  // namespace fixstep::detail
