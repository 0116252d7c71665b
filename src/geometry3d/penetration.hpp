#pragma once

#include "geometry3d/minkowski.hpp"

namespace fixstep::detail::space {

/// The shortest way out for a probe whose origin is at `position`, if it is deeper than touching. For `Wanted::Any` the
/// contact says only that there is an overlap.
std::optional<Contact3> penetration(const Minkowski3& difference, const Raw3& position, Wanted wanted);

/// The same for shapes that have no radius, and also if they only touch. Its distance is the gap between them.
std::optional<Contact3> touch_or_penetration(const Minkowski3& difference, const Raw3& position);

/// For a point that touches the cores' difference or is inside it, both scaled: the nearest way out.
struct WayOut {
  Unit3 normal;
  int64_t depth = INT64_MAX;
};

/// The expanding polytope algorithm. It may stop as soon as it knows that the depth is over `enough`.
WayOut way_out(const Minkowski3& difference, const Raw3& point, int64_t enough = INT64_MAX);

}  // namespace fixstep::detail::space
