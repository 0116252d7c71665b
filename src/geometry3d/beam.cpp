#include "geometry3d/beam.hpp"

namespace fixstep::detail::space {
namespace {

FIXSTEP_HOT int16_t to_lane(int64_t value, int64_t least) {
  return static_cast<int16_t>(std::min(std::max(value, least), Grid::last));
}

FIXSTEP_HOT int64_t high_half_of(int64_t a, int64_t b) { return static_cast<int64_t>(mul_wide(a, b) >> 64); }

}  // namespace

void Beam3::aim(const Grid& grid, const BoxSweep& sweep, int64_t limit) {
  constexpr int fraction_bits = 4;
  const int least_shift = std::min(std::min(grid.shifts[0], grid.shifts[1]), grid.shifts[2]);
  // On the grid, and mirrored so that the path runs forward on each axis.
  std::array<int64_t, 3> speeds{};
  std::array<int64_t, 3> fronts{};
  std::array<int64_t, 3> backs{};
  for (size_t number = 0; number < 3; ++number) {
    const Axis axis = axes[number];
    Side& side = sides_[number];
    side.start = sweep.path.from.*axis - grid.origin.*axis;
    side.direction = components(sweep.path.direction).*axis;
    side.half = sweep.half.*axis + 2 * BoxSweep::slack;
    side.shift = grid.shifts[number];
    side.backward = side.direction < 0 ? 1 : 0;
    const int64_t start = with_sign_of(side.direction, static_cast<uint64_t>(side.start));
    speeds[number] = abs64(side.direction) >> (side.shift - least_shift);
    fronts[number] = ((start + side.half) >> (side.shift - fraction_bits)) + 1;
    backs[number] = (start - side.half) >> (side.shift - fraction_bits);
  }
  const auto weight = [](const Side& side, int64_t speed) {
    return static_cast<int16_t>(with_sign_of(side.direction, static_cast<uint64_t>(speed >> 48)));
  };
  const int all_up = 63 - bits_of(speeds[0] | speeds[1] | speeds[2] | 1);
  for (size_t own = 0; own < 3; ++own) {
    const size_t next = (own + 1) % 3;
    Side& side = sides_[own];
    const int up = 63 - bits_of(speeds[own] | speeds[next] | 1);
    const int64_t own_speed = speeds[own] << up;
    const int64_t next_speed = speeds[next] << up;
    // The lanes err by less than 2: by 1 for their products, and by 1/2 for each weight.
    const auto bound = [](int64_t across) {
      return ShortLanes::of(to_lane((across + 2 + (2 << fraction_bits)) >> fraction_bits, INT16_MIN));
    };
    side.own_weight = ShortLanes::of(weight(side, next_speed));
    side.next_weight = ShortLanes::of(weight(sides_[next], own_speed));
    side.ahead = bound(high_half_of(fronts[own], next_speed) - high_half_of(backs[next], own_speed));
    side.behind = bound(high_half_of(fronts[next], own_speed) - high_half_of(backs[own], next_speed));
    side.slope = weight(side, speeds[own] << all_up >> 1);
    side.depth_weight = ShortLanes::of(side.slope);
  }
  shorten(limit);
}

void Beam3::shorten(int64_t limit) {
  limit_ = limit;
  deepest_ = 0;
  for (Side& side : sides_) {
    const int64_t end = side.start + high_half_of(4 * limit, side.direction);
    const int16_t lowest = to_lane((std::min(side.start, end) - side.half) >> side.shift, 0);
    const int16_t highest = to_lane((std::max(side.start, end) + side.half) >> side.shift, -1);
    side.lowest = ShortLanes::of(lowest);
    side.highest = ShortLanes::of(highest);
    deepest_ += std::max(lowest * side.slope, highest * side.slope) >> 16;
  }
}

}  // namespace fixstep::detail::space
