#include "world/character3d/half_spaces.hpp"

#include <array>

namespace fixstep::detail::character3d {
namespace {

/// Less than the distance within which volumes touch.
constexpr Fixed rounding = Fixed::from_raw(8);
/// The sine of an angle at which two boundaries count as parallel.
constexpr Fixed parallel = Fixed::ratio(1, 65'536);

/// All of space, a plane, a line or a point, with its nearest point to the target.
struct Flat {
  Vec3 nearest;
  std::array<Vec3, 3> normals{};  ///< At right angles to each other. Those that it lacks are zero.
  size_t rank = 0;
};

/// If the best point so far is outside the next half-space, the new best is on its boundary, in one dimension less.
std::optional<Vec3> nearest_on(const Flat& flat, std::span<const HalfSpace> spaces, Fixed reach) {
  std::optional<Vec3> best = flat.nearest;
  for (size_t next = 0; best && next < spaces.size(); ++next) {
    const HalfSpace& space = spaces[next];
    if (space.depth_of(*best) <= rounding) continue;
    Vec3 across = space.normal;
    for (const Vec3& normal : flat.normals) across -= normal * dot(across, normal);
    const Fixed sine = length(across);
    const Fixed depth = space.depth_of(flat.nearest);
    if (flat.rank == flat.normals.size() || sine < parallel || abs(depth) > reach * sine) return {};
    Flat boundary = flat;
    boundary.normals[boundary.rank++] = normalize(across);
    boundary.nearest += normalize(across) * (depth / sine);
    best = nearest_on(boundary, spaces.first(next), reach);
  }
  return best;
}

}  // namespace

std::optional<Vec3> nearest_in(std::span<const HalfSpace> spaces, const Vec3& target, Fixed reach) {
  const std::optional<Vec3> nearest = nearest_on({target}, spaces, reach);
  if (nearest && distance(*nearest, target) > reach) return {};
  return nearest;
}

}  // namespace fixstep::detail::character3d
