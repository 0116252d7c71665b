#pragma once

#include "geometry3d/minkowski.hpp"

namespace fixstep::detail::space {

/// Where a line enters the difference of two shapes that have no radius, by portal refinement. Its distance, which may
/// be negative, and its point on the target are scaled. None if the line misses or only grazes.
std::optional<Contact3> entry_of_line(const Minkowski3& difference, const Raw3& start, const Unit3& direction);

}  // namespace fixstep::detail::space
