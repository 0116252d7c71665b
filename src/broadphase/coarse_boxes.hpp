#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "math/unit.hpp"

// The boxes that the broadphase's grid holds, and the pairs that a search of it finds.
namespace fixstep::detail {

/// A box on a coarse 32-bit lattice. Its edges belong to it.
struct CoarseBox {
  int32_t x0 = 0;
  int32_t y0 = 0;
  int32_t x1 = 0;
  int32_t y1 = 0;

  /// Coordinates stay within this, so that their differences fit 32 bits.
  static constexpr int32_t edge = (1 << 30) - 1;

  [[nodiscard]] bool overlaps(const CoarseBox& other) const {
    return ((other.x1 - x0) | (x1 - other.x0) | (other.y1 - y0) | (y1 - other.y0)) >= 0;
  }
  [[nodiscard]] bool contains(const CoarseBox& other) const {
    return ((other.x0 - x0) | (x1 - other.x1) | (other.y0 - y0) | (y1 - other.y1)) >= 0;
  }
  [[nodiscard]] int32_t extent() const { return std::max(x1 - x0, y1 - y0); }
  [[nodiscard]] CoarseBox joined(const CoarseBox& other) const {
    return {std::min(x0, other.x0), std::min(y0, other.y0), std::max(x1, other.x1), std::max(y1, other.y1)};
  }
};

/// Boxes as columns, with room past the end for a whole vector.
struct BoxColumns {
  static constexpr uint32_t overrun = 8;

  std::vector<int32_t> x0;
  std::vector<int32_t> y0;
  std::vector<int32_t> x1;
  std::vector<int32_t> y1;

  void resize(size_t count);
  CoarseBox operator[](uint32_t i) const { return {x0[i], y0[i], x1[i], y1[i]}; }

  struct Writer {
    int32_t* x0;
    int32_t* y0;
    int32_t* x1;
    int32_t* y1;

    FIXSTEP_HOT void set(size_t i, CoarseBox box) const {
      x0[i] = box.x0;
      y0[i] = box.y0;
      x1[i] = box.x1;
      y1[i] = box.y1;
    }
  };
  Writer writer() { return {x0.data(), y0.data(), x1.data(), y1.data()}; }
};

struct ProxyPair {
  uint32_t a = 0;
  uint32_t b = 0;
};

/// Pairs of box numbers. The arrays are longer than `count`.
struct FoundPairs {
  std::vector<uint32_t> a;
  std::vector<uint32_t> b;
  uint32_t count = 0;

  void make_room(size_t more) {
    if (count + more + BoxColumns::overrun <= a.size()) return;
    a.resize(2 * (count + more) + BoxColumns::overrun);
    b.resize(a.size());
  }
};

/// A range of consecutive numbers, such as those of boxes or of pairs.
struct Run {
  uint32_t begin = 0;
  uint32_t end = 0;
};

}  // namespace fixstep::detail
