#pragma once

#include <optional>
#include <span>

#include "state/bodies/archetype.hpp"

namespace fixstep::detail {

/// The vectors `v` with dot(v, normal) >= least.
struct HalfPlane {
  Unit normal;
  int64_t least = 0;
};

/// A result may lie this far outside a half-plane, so that rounding does not empty a set that is one line or point.
inline constexpr int64_t plane_slack = 4;

/// The vector nearest `wanted` that is in all the half-planes and obeys the body's locks, as `wanted` must. There is
/// none if it would lie over `farthest` along an edge. The order of the half-planes changes no bit.
std::optional<Vec> nearest_within(std::span<const HalfPlane> planes, Vec wanted, const Archetype& body,
                                  int64_t farthest);

}  // namespace fixstep::detail
