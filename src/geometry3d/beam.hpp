#pragma once

#include "geometry3d/path.hpp"

// Searches by bounding boxes. They round boxes outward to 30 bits, and so may visit too much but never too little.
namespace fixstep::detail::space {

/// Whole coordinates from 0 to 2^30 for the points of a region.
class Grid {
 public:
  Grid() = default;
  explicit Grid(const Bounds3& region)
      : region_(region), shift_(std::max(bits_of(max_norm(region.max - region.min)) - 30, 8)) {}

  [[nodiscard]] const Bounds3& region() const { return region_; }
  /// A step of the grid is 2 to this power raw units.
  [[nodiscard]] int shift() const { return shift_; }
  /// The coordinate at or below a value. The next one is above it.
  [[nodiscard]] int64_t floor(Axis axis, int64_t value) const { return (value - region_.min.*axis) >> shift_; }

 private:
  Bounds3 region_;
  int shift_ = 8;
};

/// A swept box, made ready for slab tests on a grid. Its times are distances, in 2^-15 steps of the grid.
class Beam3 {
 public:
  /// One axis. The times at which the box reaches and leaves a coordinate err early and late.
  struct Slab {
    int64_t near_rate;
    int64_t near_start;
    int64_t far_rate;
    int64_t far_start;
    bool backward;

    [[nodiscard]] int64_t reaches(int64_t coordinate) const { return coordinate * near_rate + near_start; }
    [[nodiscard]] int64_t leaves(int64_t coordinate) const { return coordinate * far_rate + far_start; }
  };

  Beam3(const Grid& grid, const BoxSweep& sweep);

  /// The latest time that matters, if nothing past this distance along the path does. It may be negative.
  [[nodiscard]] int64_t time_of(int64_t distance) const {
    return (((std::min(distance, farthest_) - skipped_) >> shift_) + 1) << time_bits;
  }
  /// An item's number under the time at which the beam enters it, so that these sort nearest first.
  [[nodiscard]] uint64_t key(int64_t time, uint32_t item) const {
    return static_cast<uint64_t>(time >> key_shift_) << 32 | item;
  }

  std::array<Slab, 3> slabs;

 private:
  static constexpr int time_bits = 15;

  int64_t skipped_;
  int64_t farthest_;
  int shift_;
  int key_shift_;
};

/// The parts of a four-way tree that are still to be searched, with the nearest on top.
class BeamStack {
 public:
  static constexpr uint64_t missed = UINT64_MAX;
  static constexpr size_t deepest = 40;

  void push(uint64_t key) {
    keys_[size_] = key;
    size_ += key != missed ? 1 : 0;
  }
  /// A sorting network, which has no branch to mispredict.
  FIXSTEP_HOT void push(std::array<uint64_t, 4> keys) {
    const auto order = [&](size_t low, size_t high) {
      const uint64_t least = std::min(keys[low], keys[high]);
      keys[high] ^= keys[low] ^ least;
      keys[low] = least;
    };
    order(0, 1);
    order(2, 3);
    order(0, 2);
    order(1, 3);
    order(1, 2);
    push(keys[3]);
    push(keys[2]);
    push(keys[1]);
    push(keys[0]);
  }
  /// Takes the next item whose key is at most `last`. Returns false if there is none.
  FIXSTEP_HOT bool pop(uint64_t last, uint32_t& item) {
    while (size_ != 0) {
      const uint64_t key = keys_[--size_];
      item = static_cast<uint32_t>(key);
      if (key <= last) return true;
    }
    return false;
  }

 private:
  std::array<uint64_t, 3 * deepest + 2> keys_;
  size_t size_ = 0;
};

}  // namespace fixstep::detail::space
