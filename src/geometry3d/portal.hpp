#pragma once

#include "geometry3d/minkowski.hpp"

namespace fixstep::detail::space {

struct LineEntry {
  Contact3 contact;  ///< Its distance, which may be negative, and its point on the target are scaled.
  bool deep;         ///< Whether the line is sure to go as deep as was asked.
};

/// Where a line enters the difference of two shapes that have no radius, by portal refinement. None if the line misses
/// or only grazes.
std::optional<LineEntry> entry_of_line(const Minkowski3& difference, const Raw3& start, const Unit3& direction,
                                       int64_t depth);

}  // namespace fixstep::detail::space
