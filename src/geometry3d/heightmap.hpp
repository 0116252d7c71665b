#pragma once

#include "fixstep/volumes.hpp"
#include "geometry3d/beam.hpp"
#include "geometry3d/triangle.hpp"

namespace fixstep::detail::space {

/// What the copies of a Heightmap share. Its tree holds only the least and greatest heights of blocks: one of level 0
/// is a cell, and one of each higher level is four by four of the last.
class HeightmapData {
 public:
  /// The input must be valid.
  HeightmapData(Fixed given_cell, uint32_t given_columns, std::vector<Fixed> given_heights);

  static const std::shared_ptr<const HeightmapData>& of(const Heightmap& heightmap) { return heightmap.data_; }

  /// Calls `bool visit(corners, number)` for triangles as BoxTree::trace does for items.
  template <class Visit>
  void trace(const BoxSweep& sweep, const int64_t& limit, Visit visit) const {
    Search search(*this, sweep, limit);
    for (Block block{}; search.next_cell(limit, block);) {
      const uint32_t number = 2 * (block.y * (columns - 1) + block.x);
      const Raw3 first = sample(block.x, block.y);
      const Raw3 last = sample(block.x + 1, block.y + 1);
      if (!visit(Corners{first, sample(block.x + 1, block.y), last}, number) ||
          !visit(Corners{first, last, sample(block.x, block.y + 1)}, number + 1))
        return;
    }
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

    static Block of(uint32_t code) { return {code >> 28 & 7, code & 0x3FFF, code >> 14 & 0x3FFF}; }
    [[nodiscard]] uint32_t code() const { return level << 28 | y << 14 | x; }
    [[nodiscard]] Block part(uint32_t number) const { return {level - 1, 4 * x + number % 4, 4 * y + number / 4}; }
  };

  /// The low and the high side of each of a block's sixteen parts, eight at a time, as on a beam's grid.
  struct alignas(64) Ranges : std::array<std::array<Shorts, 2>, 2> {};

  struct Level {
    uint32_t blocks_in_row = 0;
    std::vector<Ranges> blocks;
  };

  /// A beam's grid covers one block, its window. In a window so large that its cells would blur, each block of level
  /// `sharpest_window` is a window in turn.
  class Search {
   public:
    Search(const HeightmapData& map, const BoxSweep& sweep, int64_t limit);
    bool next_cell(int64_t limit, Block& block);

   private:
    static constexpr uint32_t sharpest_window = 5;
    static constexpr uint32_t resume = 1U << 31;  ///< Marks the block whose window the search is back in.

    void aim(const Block& window, int64_t limit);
    void push_parts(const Block& block);

    const HeightmapData& map_;
    const BoxSweep& sweep_;
    Block window_;
    bool done_ = false;
    Beam3 beam_;
    BeamStack stack_;
  };

  [[nodiscard]] Raw3 sample(uint32_t x, uint32_t y) const {
    return {x * cell.raw(), y * cell.raw(), heights[size_t{y} * columns + x].raw()};
  }
  /// The smallest block that holds all the cells under a sweep.
  [[nodiscard]] Block block_under(const BoxSweep& sweep) const;
  std::array<int16_t, 2> fill_ranges(const Block& block);

  int cell_bits_;
  int64_t to_cells_;  ///< Scales a length so that a cell is 2^(`cell_bits_` - 1). It is Q2.62.
  int height_shift_ = 0;
  std::vector<Level> levels_;
};

}  // namespace fixstep::detail::space
