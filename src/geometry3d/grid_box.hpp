#pragma once

#include "math/space.hpp"

namespace fixstep::detail::space {

/// A box in whole steps of a grid: the least and the greatest coordinate on each axis.
struct GridBox {
  std::array<int32_t, 3> low{INT32_MAX, INT32_MAX, INT32_MAX};
  std::array<int32_t, 3> high{};

  bool operator==(const GridBox&) const = default;

  FIXSTEP_HOT void include(const GridBox& other) {
    for (size_t axis = 0; axis < 3; ++axis) {
      low[axis] = std::min(low[axis], other.low[axis]);
      high[axis] = std::max(high[axis], other.high[axis]);
    }
  }
  [[nodiscard]] Raw3 size() const { return {high[0] - low[0], high[1] - low[1], high[2] - low[2]}; }
};

}  // namespace fixstep::detail::space
