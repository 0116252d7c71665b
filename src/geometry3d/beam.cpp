#include "geometry3d/beam.hpp"

namespace fixstep::detail::space {

Beam3::Beam3(const Grid& grid, const BoxSweep& sweep) : shift_(grid.shift()) {
  const Path& path = sweep.path;
  const Raw3 half = sweep.half + all_of(2 * BoxSweep::slack);
  // Rates have only 15 bits, so times start as near the region as they can.
  const int64_t middle = dot(grid.region().center() - path.from, path.direction);
  const int64_t depth = dot(grid.region().half() + half, as_unit(abs_each(components(path.direction))));
  skipped_ = std::clamp<int64_t>(middle - depth, 0, path.reach());
  farthest_ = std::clamp<int64_t>(middle + depth, skipped_, path.reach());
  const int64_t span = ((farthest_ - skipped_) >> shift_) + 1;
  key_shift_ = std::max(bits_of(span) + time_bits - 31, 0);

  const Raw3 start = skipped_ == 0 ? path.from : path.at(skipped_);
  for (size_t number = 0; number < 3; ++number) {
    const Axis axis = axes[number];
    const int64_t direction = components(path.direction).*axis;
    // A beam that runs along a slab is taken to cross it at a slope of 2^-16, and is made wider by that much.
    const int64_t speed = abs64(direction) >> 30;
    const bool creeps = speed < 1 << 16;
    const int64_t near_rate = (int64_t{1} << (32 + time_bits)) / (std::max<int64_t>(speed, 1 << 16) + 1);
    const int64_t far_rate = near_rate + (near_rate >> 14) + 2;
    const int64_t wider = creeps ? (span >> 16) + 1 : 0;
    const int64_t low = grid.floor(axis, start.*axis - half.*axis) - wider;
    const int64_t high = grid.floor(axis, start.*axis + half.*axis) + 1 + wider;
    const auto slab = [](int64_t reaching, int64_t front, int64_t leaving, int64_t back) {
      const auto offset = [](int64_t rate, int64_t from) {
        return clamp_abs(saturate(mul_wide(-rate, from)), unit_one);
      };
      return Slab{reaching, offset(reaching, front), leaving, offset(leaving, back), reaching < 0};
    };
    const bool backward = direction < 0;
    slabs[number] = slab(backward ? -near_rate : near_rate, backward ? low : high, backward ? -far_rate : far_rate,
                         backward ? high : low);
  }
}

}  // namespace fixstep::detail::space
