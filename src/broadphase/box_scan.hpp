#pragma once

#include "broadphase/cell_grid.hpp"

namespace fixstep::detail {

/// The two searches of a grid, for one instruction set. Both append to `found`.
struct BoxScan {
  /// The overlapping pairs whose first box is numbered from `begin` to `end`.
  void (*pairs_within)(const CellGrid& grid, const BoxColumns& boxes, uint32_t begin, uint32_t end, FoundPairs& found);
  /// The boxes that overlap `box`, each paired with `number`.
  void (*pairs_with)(const CellGrid& grid, const BoxColumns& boxes, const CoarseBox& box, uint32_t number,
                     FoundPairs& found);
};

BoxScan choose_box_scan(bool simd);

}  // namespace fixstep::detail
