#pragma once

#include <optional>
#include <span>

#include "math/unit.hpp"

namespace fixstep::detail {

/// A half-plane: it allows the motions v with dot(v, normal) >= least.
struct Plane {
  Unit normal;
  int64_t least = 0;
};

/// The world's axes along which there may be no motion.
struct Locks {
  bool x = false;
  bool y = false;
};

/// The allowed motion that is nearest to `desired`. There is none if the planes conflict, or if they would squeeze the
/// mover out of a narrow wedge at many times their own speed. The order of the planes affects only rounding.
std::optional<Vec> nearest_allowed(Vec desired, std::span<const Plane> planes, Locks locks = {});

inline Vec reflected(Vec v, Unit normal) { return v - along(normal, 2 * dot(v, normal)); }

}  // namespace fixstep::detail
