#pragma once

#include <span>

#include "geometry/hull.hpp"

namespace fixstep::detail {

/// How an even sheet's mass is spread. Lengths stand in for area and inertia, which can leave Q32.32.
struct Spread {
  Vec center;
  int64_t root_area = 0;
  int64_t gyration = 0;  ///< About the center.
};

Spread spread_of(const Hull& hull);

/// The sum of sheets of one density. With no area at all it is zero.
Spread combine(std::span<const Spread> sheets);

}  // namespace fixstep::detail
