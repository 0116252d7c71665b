#pragma once

#include "fixstep/vec2.hpp"

namespace fixstep::detail {

/// The least box that holds both.
constexpr Aabb merged(const Aabb& a, const Aabb& b) {
  return {{min(a.min.x, b.min.x), min(a.min.y, b.min.y)}, {max(a.max.x, b.max.x), max(a.max.y, b.max.y)}};
}

}  // namespace fixstep::detail
