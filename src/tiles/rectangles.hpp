#pragma once

#include <optional>
#include <vector>

#include "fixstep/shapes.hpp"

// Axis-aligned rectangles, and how those that touch are joined. A line along x or y is a rectangle with no area.
namespace fixstep::detail {

/// Edges this close count as touching, so that a cell size such as 0.1, which is rounded, leaves no gaps.
inline constexpr Fixed tile_weld = Fixed::from_raw(16);

struct TileRectangle {
  Aabb box;
  uint32_t material;  ///< Only rectangles with the same number join.
  bool one_way;
};

/// What a shape covers, if it is a rectangle or a line along the axes that faces up or down.
std::optional<Aabb> as_rectangle(const Shape& shape);

/// Joins rectangles into rows, and then rows of the same extent into blocks. So a floor is never cut along its length.
void merge_rectangles(std::vector<TileRectangle>& rectangles);

}  // namespace fixstep::detail
