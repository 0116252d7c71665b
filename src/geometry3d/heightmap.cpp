#include "geometry3d/heightmap.hpp"

#include "base/reflect/digest.hpp"
#include "fixstep/decimal.hpp"
#include "fixstep/limits.hpp"
#include "geometry/range_checks.hpp"

namespace fixstep {
namespace detail::space {

static_assert(limits::heightmap_side - 1 <= 1 << 14, "a block's code has 14 bits for each coordinate");

HeightmapData::HeightmapData(Fixed given_cell, uint32_t given_columns, std::vector<Fixed> given_heights)
    : cell(given_cell),
      columns(given_columns),
      rows(static_cast<uint32_t>(given_heights.size() / columns)),
      heights(std::move(given_heights)),
      hash(Digest::of(heights, digest_of(0, cell.raw(), columns))),
      per_cell_(cell.raw()) {
  const auto [lowest, highest] = std::minmax_element(heights.begin(), heights.end());
  bounds = {{0, 0, lowest->raw()}, {(columns - 1) * cell.raw(), (rows - 1) * cell.raw(), highest->raw()}};
  grid_ = Grid{bounds};
  range_shift_ = std::max(bits_of(bounds.max.z - bounds.min.z) - 16, grid_.shift());
  const auto top = static_cast<uint32_t>(std::max(bits_of(std::max(columns, rows) - 2), 1));
  levels_.resize(top + 1);
  for (uint32_t level = 2; level <= top; ++level) {
    levels_[level].blocks_in_row = ((columns - 2) >> level) + 1;
    levels_[level].quarters.resize(size_t{levels_[level].blocks_in_row} * (((rows - 2) >> level) + 1));
  }
  fill_ranges({top, 0, 0});
}

HeightmapData::Range HeightmapData::fill_ranges(const Block& block) {
  Range whole{UINT16_MAX, 0};
  const auto include = [&](const Range& part) { whole = {std::min(whole[0], part[0]), std::max(whole[1], part[1])}; };
  if (!exists(block)) return whole;
  if (block.level == 1) {
    for (uint32_t y = 2 * block.y; y < std::min(2 * block.y + 3, rows); ++y) {
      for (uint32_t x = 2 * block.x; x < std::min(2 * block.x + 3, columns); ++x) {
        const auto height = static_cast<uint16_t>((sample(x, y).z - bounds.min.z) >> range_shift_);
        include({height, height});
      }
    }
    return whole;
  }
  Level& level = levels_[block.level];
  std::array<Range, 4>& quarters = level.quarters[size_t{block.y} * level.blocks_in_row + block.x];
  for (uint32_t number = 0; number < 4; ++number) include(quarters[number] = fill_ranges(block.quarter(number)));
  return whole;
}

HeightmapData::Block HeightmapData::block_under(const BoxSweep& sweep) const {
  const Raw3 to = sweep.path.at(sweep.path.reach());
  const Raw3 half = sweep.half + all_of(2 * BoxSweep::slack);
  const Raw3 low = min_each(sweep.path.from, to) - half;
  const Raw3 high = max_each(sweep.path.from, to) + half;
  // The slack is more than the error of this division, which keeps 32 bits of fraction.
  const auto cell_at = [&](int64_t position, int64_t nudge, uint32_t samples) {
    const int64_t cells = per_cell_.into(std::clamp<int64_t>(position, 0, samples * cell.raw()), 32) + nudge;
    return static_cast<uint32_t>(std::clamp<int64_t>(cells >> 32, 0, samples - 2));
  };
  const uint32_t x = cell_at(low.x, -1, columns);
  const uint32_t y = cell_at(low.y, -1, rows);
  const uint32_t differing = (x ^ cell_at(high.x, 1, columns)) | (y ^ cell_at(high.y, 1, rows));
  const auto level = static_cast<uint32_t>(bits_of(differing | 1));
  return {level, x >> level, y >> level};
}

std::array<uint64_t, 4> HeightmapData::entries(const Block& block, const Beam3& beam, int64_t latest) const {
  struct Times {
    int64_t enter;
    int64_t leave;
  };
  const auto times_in = [&](size_t axis, int64_t low, int64_t high) {
    const Beam3::Slab& slab = beam.slabs[axis];
    return Times{slab.reaches(slab.backward ? high : low), slab.leaves(slab.backward ? low : high)};
  };
  // The three grid lines that bound the quarters on each axis. One past the map's edge is drawn at the edge.
  const auto lines_of = [&](uint32_t at, uint32_t samples) {
    const auto line = [&](uint32_t number) { return std::min((2 * at + number) << (block.level - 1), samples - 1); };
    return std::array{line(0), line(1), line(2)};
  };
  const std::array<uint32_t, 3> xs = lines_of(block.x, columns);
  const std::array<uint32_t, 3> ys = lines_of(block.y, rows);
  const auto strip = [&](size_t axis, uint32_t from, uint32_t to) {
    const Times times = times_in(axis, (from * cell.raw()) >> grid_.shift(), ((to * cell.raw()) >> grid_.shift()) + 1);
    return Times{std::max<int64_t>(times.enter, 0), from == to ? -1 : std::min(times.leave, latest)};
  };
  const std::array<Times, 2> in_x{strip(0, xs[0], xs[1]), strip(0, xs[1], xs[2])};
  const std::array<Times, 2> in_y{strip(1, ys[0], ys[1]), strip(1, ys[1], ys[2])};

  std::array<Times, 4> in_z;
  if (block.level == 1) {
    for (uint32_t number = 0; number < 4; ++number) {
      const auto height = [&](uint32_t right, uint32_t up) {
        return sample(xs[number % 2 + right], ys[number / 2 + up]).z;
      };
      const int64_t low = std::min(std::min(height(0, 0), height(1, 0)), std::min(height(0, 1), height(1, 1)));
      const int64_t high = std::max(std::max(height(0, 0), height(1, 0)), std::max(height(0, 1), height(1, 1)));
      in_z[number] = times_in(2, grid_.floor(&Raw3::z, low), grid_.floor(&Raw3::z, high) + 1);
    }
  } else {
    const Level& level = levels_[block.level];
    const std::array<Range, 4>& ranges = level.quarters[size_t{block.y} * level.blocks_in_row + block.x];
    const int up = range_shift_ - grid_.shift();
    for (uint32_t number = 0; number < 4; ++number)
      in_z[number] = times_in(2, int64_t{ranges[number][0]} << up, (int64_t{ranges[number][1]} + 1) << up);
  }

  std::array<uint64_t, 4> keys;
  for (uint32_t number = 0; number < 4; ++number) {
    const int64_t enter = std::max(std::max(in_x[number % 2].enter, in_y[number / 2].enter), in_z[number].enter);
    const int64_t leave = std::min(std::min(in_x[number % 2].leave, in_y[number / 2].leave), in_z[number].leave);
    keys[number] = beam.key(enter, block.quarter(number).code()) | (0 - static_cast<uint64_t>(enter > leave));
  }
  return keys;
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
  data_ = std::make_shared<const detail::space::HeightmapData>(cell, columns, std::move(heights));
}

Fixed Heightmap::cell() const { return data_ ? data_->cell : Fixed{}; }
uint32_t Heightmap::columns() const { return data_ ? data_->columns : 0; }
uint32_t Heightmap::rows() const { return data_ ? data_->rows : 0; }
std::span<const Fixed> Heightmap::heights() const { return data_ ? data_->heights : std::span<const Fixed>{}; }
uint64_t Heightmap::hash() const { return data_ ? data_->hash : 0; }

bool Heightmap::operator==(const Heightmap& other) const {
  return data_ == other.data_ || (data_ && other.data_ && data_->hash == other.data_->hash && cell() == other.cell() &&
                                  columns() == other.columns() && data_->heights == other.data_->heights);
}

}  // namespace fixstep
