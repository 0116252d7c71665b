#pragma once

#include "broadphase/cell_grid.hpp"

namespace fixstep::detail {

/// The searches among boxes, for one instruction set. All append to `found`.
struct BoxScan {
  /// The overlapping pairs whose first box is numbered from `begin` to `end`.
  void (*pairs_within)(const CellGrid& grid, const BoxColumns& boxes, uint32_t begin, uint32_t end, FoundPairs& found);
  /// The boxes that overlap `box`, each paired with `number`.
  void (*pairs_with)(const CellGrid& grid, const BoxColumns& boxes, const CoarseBox& box, uint32_t number,
                     FoundPairs& found);
  /// Tests each of the first `count` boxes against each of the first `other_count` others.
  void (*pairs_across)(const BoxColumns& boxes, uint32_t count, const BoxColumns& others, uint32_t other_count,
                       FoundPairs& found);
};

BoxScan choose_box_scan(bool simd);

}  // namespace fixstep::detail
