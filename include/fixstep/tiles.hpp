#pragma once

#include <cstdint>
#include <vector>

#include "fixstep/body.hpp"

// Turns a grid of tiles into few shapes. docs/tiled.md describes it.
namespace fixstep {

/// One kind of tile.
struct TileDef {
  std::vector<Shape> shapes{};  ///< As they lie in the cell (0, 0).
  bool operator==(const TileDef&) const = default;
};

/// Cells side by side along x that hold the same tile.
struct TileRun {
  int32_t x = 0;       ///< The column of the first cell.
  int32_t y = 0;       ///< The row.
  uint32_t tile = 0;   ///< A place in the grid's `tiles`.
  uint32_t count = 1;  ///< The number of cells.
  bool operator==(const TileRun&) const = default;
};

/// Tiles on a grid. The cell (x, y) has its tile's shapes, moved by x cell widths and y cell heights.
struct TileGrid {
  Vec2 cell_size{};              ///< The width and the height of a cell.
  std::vector<TileDef> tiles{};  ///< The kinds of tile.
  std::vector<TileRun> runs{};   ///< The cells that are not empty, in any order.
  bool operator==(const TileGrid&) const = default;
};

/// A grid's tiles, ready to add to a world.
struct MergedTiles {
  /// Static bodies that have only a position and shapes. There are several only if one cannot hold all the shapes.
  std::vector<BodyDef> bodies{};
  bool operator==(const MergedTiles&) const = default;
};

/// Joins rectangles that touch and have the same keys into large boxes, and likewise straight lines along x or y.
/// One-way shapes join only along x. Every other shape is placed as it is. The cost follows the number of runs.
MergedTiles merge_tiles(const TileGrid& grid);

}  // namespace fixstep
