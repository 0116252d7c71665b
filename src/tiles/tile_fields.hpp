#pragma once

#include "fixstep/tiles.hpp"
#include "state/fields/settings.hpp"

// The field lists of fixstep/tiles.hpp.
namespace fixstep::detail {

/// The most runs in a grid, and the most rectangles before they are merged.
inline constexpr uint32_t most_tile_runs = limits::vertices;
/// The most shapes after merging.
inline constexpr uint32_t most_tile_shapes = limits::bodies;

// clang-format off
FIXSTEP_RECORD(TileDef, "tile_def",
  FIXSTEP_FIELD(shapes).between(0, limits::shapes_per_body).required());

FIXSTEP_RECORD(TileRun, "tile_run",
  FIXSTEP_FIELD(x).required(),
  FIXSTEP_FIELD(y).required(),
  FIXSTEP_FIELD(tile).required(),
  FIXSTEP_FIELD(count));

FIXSTEP_RECORD(TileGrid, "tile_grid",
  FIXSTEP_FIELD(cell_size).between(limits::min_size, limits::max_size).required(),
  FIXSTEP_FIELD(tiles).between(0, limits::bodies).required(),
  FIXSTEP_FIELD(runs).between(0, most_tile_runs).required());

FIXSTEP_RECORD(MergedTiles, "merged_tiles",
  FIXSTEP_FIELD(bodies).between(0, limits::bodies));
// clang-format on

}  // namespace fixstep::detail
