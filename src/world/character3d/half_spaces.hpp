#pragma once

#include <optional>
#include <span>

#include "fixstep/vec3.hpp"

namespace fixstep::detail::character3d {

/// The points whose product with `normal` is at least `offset`.
struct HalfSpace {
  Vec3 normal;
  Fixed offset;

  [[nodiscard]] Fixed depth_of(const Vec3& point) const { return offset - dot(normal, point); }
  /// The elevation of its boundary, which must not be upright.
  [[nodiscard]] Fixed height_at(Vec2 place) const { return (offset - dot(normal.xy(), place)) / normal.z; }
};

/// The point nearest to `target` that is in all the half-spaces, if there is one within `reach` of it.
std::optional<Vec3> nearest_in(std::span<const HalfSpace> spaces, const Vec3& target, Fixed reach);

}  // namespace fixstep::detail::character3d
