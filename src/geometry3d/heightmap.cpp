#include "geometry3d/heightmap.hpp"

#include <utility>

#include "base/prefetch.hpp"
#include "base/reflect/digest.hpp"
#include "fixstep/decimal.hpp"
#include "fixstep/limits.hpp"
#include "geometry/range_checks.hpp"
#include "geometry3d/interned.hpp"

namespace fixstep {
namespace detail::space {

static_assert(limits::heightmap_side - 1 <= 1 << 14, "a block's code has 14 bits for each coordinate");

HeightmapData::HeightmapData(Fixed given_cell, uint32_t given_columns, std::vector<Fixed> given_heights)
    : cell(given_cell),
      columns(given_columns),
      rows(static_cast<uint32_t>(given_heights.size() / columns)),
      heights(std::move(given_heights)),
      hash(Digest::of(heights, digest_of(0, cell.raw(), columns))),
      cell_bits_(bits_of(cell.raw())),
      to_cells_(static_cast<int64_t>(round_divide(Int128{1} << (cell_bits_ - 1 + unit_bits), cell.raw()))) {
  const auto [lowest, highest] = std::minmax_element(heights.begin(), heights.end());
  bounds = {{0, 0, lowest->raw()}, {(columns - 1) * cell.raw(), (rows - 1) * cell.raw(), highest->raw()}};
  height_shift_ = Grid::shift_for(bounds.max.z - bounds.min.z);
  const auto top = static_cast<uint32_t>(bits_of(std::max(columns, rows) - 2) + 1) / 2;
  levels_.resize(top + 1);
  for (uint32_t level = 1; level <= top; ++level) {
    levels_[level].blocks_in_row = ((columns - 2) >> 2 * level) + 1;
    levels_[level].blocks.resize(size_t{levels_[level].blocks_in_row} * (((rows - 2) >> 2 * level) + 1));
  }
  fill_ranges({top, 0, 0});
}

std::array<int16_t, 2> HeightmapData::fill_ranges(const Block& block) {
  std::array<int16_t, 2> whole{Grid::last, -1};
  if (block.x << 2 * block.level >= columns - 1 || block.y << 2 * block.level >= rows - 1) return whole;
  const auto include = [&](int16_t low, int16_t high) { whole = {std::min(whole[0], low), std::max(whole[1], high)}; };
  if (block.level == 0) {
    for (uint32_t corner = 0; corner < 4; ++corner) {
      const int64_t height = (sample(block.x + corner % 2, block.y + corner / 2).z - bounds.min.z) >> height_shift_;
      include(static_cast<int16_t>(height), static_cast<int16_t>(height + 1));
    }
    return whole;
  }
  Level& level = levels_[block.level];
  Ranges& ranges = level.blocks[size_t{block.y} * level.blocks_in_row + block.x];
  for (uint32_t number = 0; number < 16; ++number) {
    const auto [low, high] = fill_ranges(block.part(number));
    ranges[number / 8][0][number % 8] = low;
    ranges[number / 8][1][number % 8] = high;
    include(low, high);
  }
  return whole;
}

HeightmapData::Block HeightmapData::block_under(const BoxSweep& sweep) const {
  const auto cells_on = [&](Axis axis, uint32_t samples) {
    const auto cell_at = [&](int64_t position) {
      return static_cast<uint32_t>(
          std::clamp<int64_t>(portion(position, to_cells_) >> (cell_bits_ - 1), 0, samples - 2));
    };
    const int64_t from = sweep.path.from.*axis;
    const int64_t to = from + portion(sweep.path.reach(), components(sweep.path.direction).*axis);
    const int64_t half = sweep.half.*axis + 2 * BoxSweep::slack;
    return std::pair{cell_at(std::min(from, to) - half), cell_at(std::max(from, to) + half)};
  };
  const auto [first_x, last_x] = cells_on(&Raw3::x, columns);
  const auto [first_y, last_y] = cells_on(&Raw3::y, rows);
  const auto level = static_cast<uint32_t>(bits_of((first_x ^ last_x) | (first_y ^ last_y)) + 1) / 2;
  return {level, first_x >> 2 * level, first_y >> 2 * level};
}

HeightmapData::Search::Search(const HeightmapData& map, const BoxSweep& sweep, int64_t limit)
    : map_(map), sweep_(sweep), window_(map.block_under(sweep)) {
  if (window_.level == 0) return;
  aim(window_, limit);
  stack_.push(window_.code());
}

/// A window is 31/32 of the grid wide, which leaves room for its far side.
void HeightmapData::Search::aim(const Block& window, int64_t limit) {
  window_ = window;
  const int64_t factor = map_.to_cells_ - map_.to_cells_ / 32;
  const auto scaled = [factor](const Raw3& v) { return Raw3{portion(v.x, factor), portion(v.y, factor), v.z}; };
  const int bits = 2 * static_cast<int>(window.level);
  const Raw3 corner{(window.x << bits) * map_.cell.raw(), (window.y << bits) * map_.cell.raw(), map_.bounds.min.z};
  const Path& path = sweep_.path;
  const int shift = map_.cell_bits_ - 1 + bits - 15;
  beam_.aim({{}, {shift, shift, map_.height_shift_}},
            {{scaled(path.from - corner), as_unit(scaled(components(path.direction)))}, scaled(sweep_.half)}, limit);
}

void HeightmapData::Search::push_parts(const Block& block) {
  for (uint32_t row = 0; block.level == 1 && row < 5; ++row) {
    const Fixed* samples = &map_.heights[size_t{std::min(4 * block.y + row, map_.rows - 1)} * map_.columns];
    prefetch(samples + size_t{4} * block.x);
    prefetch(samples + std::min(4 * block.x + 4, map_.columns - 1));
  }
  const uint32_t blocks_across = 1U << 2 * (window_.level - block.level);
  const auto width = static_cast<int16_t>((31 << 8) >> 2 * (window_.level - block.level));
  const auto start = [&](uint32_t at) {
    return static_cast<int16_t>(4 * width * static_cast<int>(at & (blocks_across - 1)));
  };
  const Level& level = map_.levels_[block.level];
  const Ranges& ranges = level.blocks[size_t{block.y} * level.blocks_in_row + block.x];
  const ShortLanes step = ShortLanes::of(width);
  EightBoxes boxes;
  const auto set_sides = [&](size_t axis, ShortLanes low) {
    low.store(boxes[axis][0]);
    (low + step).store(boxes[axis][1]);
  };
  set_sides(0, ShortLanes::of(start(block.x)) + step * ShortLanes::of({{0, 1, 2, 3, 0, 1, 2, 3}}));
  std::array<Shorts, 2> depths;
  const auto half_met = [&](size_t half, const Shorts& part_rows) {
    set_sides(1, ShortLanes::of(start(block.y)) + step * ShortLanes::of(part_rows));
    boxes[2] = ranges[half];
    return beam_.meets(boxes, depths[half]) << 8 * half;
  };
  uint32_t met = half_met(0, {{0, 0, 0, 0, 1, 1, 1, 1}});
  met |= half_met(1, {{2, 2, 2, 2, 3, 3, 3, 3}});
  const uint32_t first = block.part(0).code();
  stack_.push(met, [&](uint32_t number) {
    return std::pair{depths[number / 8][number % 8], first + Block{0, number % 4, number / 4}.code()};
  });
}

bool HeightmapData::Search::next_cell(int64_t limit, Block& block) {
  if (window_.level == 0) {
    block = window_;
    return !std::exchange(done_, true);
  }
  if (stack_.empty()) return false;
  if (limit != beam_.limit()) beam_.shorten(limit);
  for (uint32_t next = 0; stack_.pop(beam_, next);) {
    block = Block::of(next);
    if (block.level == 0) return true;
    if ((next & resume) != 0) {
      aim(block, limit);
      continue;
    }
    if (block.level == sharpest_window && window_.level > sharpest_window) {
      stack_.push(resume | window_.code());
      aim(block, limit);
    }
    push_parts(block);
  }
  return false;
}

}  // namespace detail::space

Heightmap::Heightmap(Fixed cell, uint32_t columns, std::vector<Fixed> heights) {
  const auto refuse_if = [](bool wrong, ErrorCode code, const std::string& cause) {
    if (wrong) throw Error(code, "heights", cause);
  };
  detail::require_range("cell", cell, limits::min_size, limits::max_size);
  refuse_if(columns < 2 || heights.size() / columns < 2, ErrorCode::OutOfRange,
            "must have at least 2 rows of 2 samples");
  const size_t side = std::max<size_t>(columns, heights.size() / columns);
  refuse_if(side > limits::heightmap_side || heights.size() > limits::heightmap_samples, ErrorCode::LimitExceeded,
            "a heightmap has at most " + std::to_string(limits::heightmap_side) + " samples on a side, and " +
                std::to_string(limits::heightmap_samples) + " in all");
  refuse_if(heights.size() % columns != 0, ErrorCode::InvalidValue,
            "the last row has " + std::to_string(heights.size() % columns) + " samples, and the others " +
                std::to_string(columns));
  const Fixed width = cell * static_cast<int32_t>(side - 1);
  if (width > limits::heightmap_width) {
    throw Error(ErrorCode::OutOfRange, "cell",
                "makes the map " + to_string(width) + " wide, past the limit of " + to_string(limits::heightmap_width));
  }
  for (size_t place = 0; place < heights.size(); ++place) {
    if (abs(heights[place]) <= limits::max_size) continue;
    detail::require_within("heights[" + std::to_string(place / columns) + "][" + std::to_string(place % columns) + "]",
                           heights[place], limits::max_size);
  }
  using detail::space::HeightmapData;
  const auto parts_of = [](const HeightmapData& data) { return std::tie(data.cell, data.columns, data.heights); };
  data_ = detail::space::Interned<HeightmapData>::of(parts_of, cell, columns, std::move(heights));
}

Fixed Heightmap::cell() const { return data_ ? data_->cell : Fixed{}; }
uint32_t Heightmap::columns() const { return data_ ? data_->columns : 0; }
uint32_t Heightmap::rows() const { return data_ ? data_->rows : 0; }
std::span<const Fixed> Heightmap::heights() const { return data_ ? data_->heights : std::span<const Fixed>{}; }
uint64_t Heightmap::hash() const { return data_ ? data_->hash : 0; }

bool Heightmap::operator==(const Heightmap& other) const { return data_ == other.data_; }

}  // namespace fixstep
