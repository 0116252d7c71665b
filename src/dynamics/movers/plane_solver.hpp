#pragma once

#include <optional>
#include <span>

#include "math/unit.hpp"

namespace fixstep::detail {

/// Allows the motions v with dot(v, normal) >= least.
struct Limit {
  Unit normal;
  int64_t least = 0;
};

/// The allowed motion that is nearest to `wish`. There is none if the limits conflict, or if they would squirt the
/// mover out of a narrow wedge at many times their own speed. The order of the limits affects only rounding.
std::optional<Vec> nearest_allowed(Vec wish, std::span<const Limit> limits);

inline Vec reflected(Vec v, Unit normal) { return v - along(normal, 2 * dot(v, normal)); }

}  // namespace fixstep::detail
