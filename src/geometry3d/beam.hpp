#pragma once

#include "base/simd/short_lanes.hpp"
#include "geometry3d/path.hpp"

// Searches by bounding boxes, eight at a time on 16-bit lanes. They round outward, and so may visit too much but never
// too little.
namespace fixstep::detail::space {

/// Whole coordinates from 0 to `last` for the points of a region.
struct Grid {
  static constexpr int64_t last = INT16_MAX;
  /// No step is finer than 2 to this power raw units.
  static constexpr int finest = 8;

  Raw3 origin;
  std::array<int, 3> shifts{};  ///< A step along each axis is 2 to this power raw units.

  /// The least shift for which a length ends before the last step.
  static int shift_for(int64_t length) { return std::max(bits_of(length + (length >> 13)) - 15, finest); }
};

/// The low and the high sides of eight boxes, on each axis of a grid. One whose high side is -1 is absent.
using EightBoxes = std::array<std::array<Shorts, 2>, 3>;

/// A swept box on a grid. It meets a box unless a plane of the grid parts them, or one that runs along the path and an
/// axis (the separating axis test). Unlike the slab test, that divides by nothing, so it fits narrow lanes.
class Beam3 {
 public:
  /// The path's direction may be scaled differently on each axis. Nothing matters past `limit` along it.
  void aim(const Grid& grid, const BoxSweep& sweep, int64_t limit);
  void shorten(int64_t limit);

  [[nodiscard]] int64_t limit() const { return limit_; }
  /// No box that the beam meets has a greater depth.
  [[nodiscard]] int32_t deepest() const { return deepest_; }

  /// Returns a bit for each box that it may meet, and gives each box's depth along the beam.
  FIXSTEP_HOT uint32_t meets(const EightBoxes& boxes, Shorts& depths) const {
    ShortLanes apart{};
    ShortLanes depth{};
    const auto test = [&](size_t axis, size_t next) {
      const Side& side = sides_[axis];
      const ShortLanes near = ShortLanes::of(boxes[axis][side.backward]);
      const ShortLanes far = ShortLanes::of(boxes[axis][1 - side.backward]);
      const ShortLanes next_near = ShortLanes::of(boxes[next][sides_[next].backward]);
      const ShortLanes next_far = ShortLanes::of(boxes[next][1 - sides_[next].backward]);
      apart = apart | (ShortLanes::of(boxes[axis][0]) > side.highest) | (side.lowest > ShortLanes::of(boxes[axis][1])) |
              (high_product(near, side.own_weight) - high_product(next_far, side.next_weight) > side.ahead) |
              (high_product(next_near, side.next_weight) - high_product(far, side.own_weight) > side.behind);
      depth = depth + high_product(near, side.depth_weight);
    };
    test(0, 1);
    test(1, 2);
    test(2, 0);
    depth.store(depths);
    return ~apart.bits() & 0xFF;
  }

 private:
  /// One axis, and the plane that it spans with the next axis.
  struct Side {
    ShortLanes lowest;  ///< These two bound the whole sweep.
    ShortLanes highest;
    ShortLanes
        own_weight;  ///< These two measure across the path, in that plane, and the next two bound the sweep that way.
    ShortLanes next_weight;
    ShortLanes ahead;
    ShortLanes behind;
    ShortLanes depth_weight;
    size_t backward;  ///< 1 or 0.
    int64_t start;    ///< From the grid's origin, and not scaled, like the next two.
    int64_t direction;
    int64_t half;
    int shift;
    int16_t slope;  ///< Each lane of `depth_weight`.
  };

  std::array<Side, 3> sides_;
  int64_t limit_;
  int32_t deepest_;
};

/// The parts of a tree that are still to be searched, with the nearest on top.
class BeamStack {
 public:
  static constexpr size_t capacity = 256;

  [[nodiscard]] bool empty() const { return size_ == 0; }

  /// An item that is taken whatever the beam's length.
  void push(uint32_t item) { entries_[size_++] = item; }

  /// Pushes an item for each bit of `met`. `item_of(place)` gives its depth and itself.
  template <class ItemOf>
  FIXSTEP_HOT void push(uint32_t met, ItemOf item_of) {
    const size_t first = size_;
    for (; met != 0; met &= met - 1) {
      const auto [depth, item] = item_of(static_cast<uint32_t>(std::countr_zero(met)));
      const uint64_t entry = entry_of(depth, item);
      size_t at = size_++;
      for (; at > first && entries_[at - 1] < entry; --at) entries_[at] = entries_[at - 1];
      entries_[at] = entry;
    }
  }

  /// Takes the next item that the beam still reaches. Returns false if there is none.
  FIXSTEP_HOT bool pop(const Beam3& beam, uint32_t& item) {
    const uint64_t last = entry_of(beam.deepest(), UINT32_MAX);
    while (size_ != 0) {
      const uint64_t entry = entries_[--size_];
      item = static_cast<uint32_t>(entry);
      if (entry <= last) return true;
    }
    return false;
  }

 private:
  static uint64_t entry_of(int32_t depth, uint32_t item) {
    return static_cast<uint64_t>(depth - INT16_MIN) << 32 | item;
  }

  std::array<uint64_t, capacity> entries_;
  size_t size_ = 0;
};

}  // namespace fixstep::detail::space
