#pragma once

#include "fixstep/volumes.hpp"
#include "geometry3d/beam.hpp"
#include "geometry3d/triangle.hpp"

namespace fixstep::detail::space {

/// What the copies of a Heightmap share. Its tree is a quadtree of the least and greatest heights: a block of level n
/// is 2^n cells wide, and one of level 0 is a cell.
class HeightmapData {
 public:
  /// The input must be valid.
  HeightmapData(Fixed given_cell, uint32_t given_columns, std::vector<Fixed> given_heights);

  static const std::shared_ptr<const HeightmapData>& of(const Heightmap& heightmap) { return heightmap.data_; }

  /// Calls `bool visit(corners, number)` for triangles as BoxTree::trace does for items.
  template <class Visit>
  void trace(const BoxSweep& sweep, const int64_t& limit, Visit visit) const {
    const Beam3 beam(grid_, sweep);
    int64_t latest = beam.time_of(limit);
    BeamStack stack;
    uint32_t next = block_under(sweep).code();
    do {
      const Block block = Block::of(next);
      if (block.level != 0) {
        stack.push(entries(block, beam, latest));
        continue;
      }
      const uint32_t number = 2 * (block.y * (columns - 1) + block.x);
      const Raw3 first = sample(block.x, block.y);
      const Raw3 last = sample(block.x + 1, block.y + 1);
      if (!visit(Corners{first, sample(block.x + 1, block.y), last}, number) ||
          !visit(Corners{first, last, sample(block.x, block.y + 1)}, number + 1))
        return;
      latest = beam.time_of(limit);
    } while (latest >= 0 && stack.pop(beam.key(latest, UINT32_MAX), next));
  }

  Fixed cell;
  uint32_t columns;
  uint32_t rows;
  std::vector<Fixed> heights;
  uint64_t hash = 0;
  Bounds3 bounds;

 private:
  struct Block {
    uint32_t level;
    uint32_t x;
    uint32_t y;

    static Block of(uint32_t code) { return {code >> 28, code & 0x3FFF, code >> 14 & 0x3FFF}; }
    [[nodiscard]] uint32_t code() const { return level << 28 | y << 14 | x; }
    [[nodiscard]] Block quarter(uint32_t number) const { return {level - 1, 2 * x + number % 2, 2 * y + number / 2}; }
  };

  /// The least and the greatest height, in steps of 2^`range_shift_` above the lowest sample, and rounded down.
  using Range = std::array<uint16_t, 2>;

  /// The ranges of each block's four quarters. Blocks of level 1 have none, since the heights are as quick to read.
  struct Level {
    uint32_t blocks_in_row = 0;
    std::vector<std::array<Range, 4>> quarters;
  };

  [[nodiscard]] Raw3 sample(uint32_t x, uint32_t y) const {
    return {x * cell.raw(), y * cell.raw(), heights[size_t{y} * columns + x].raw()};
  }
  [[nodiscard]] bool exists(const Block& block) const {
    return block.x << block.level < columns - 1 && block.y << block.level < rows - 1;
  }
  /// The smallest block, of level 1 or more, that holds all the cells under a sweep.
  [[nodiscard]] Block block_under(const BoxSweep& sweep) const;
  /// The beam's keys for a block's quarters.
  [[nodiscard]] std::array<uint64_t, 4> entries(const Block& block, const Beam3& beam, int64_t latest) const;
  Range fill_ranges(const Block& block);

  Grid grid_;
  Divisor per_cell_;
  int range_shift_ = 0;
  std::vector<Level> levels_;
};

}  // namespace fixstep::detail::space
