#pragma once

#include <vector>

#include "math/unit.hpp"

namespace fixstep::detail {

/// The corners of a convex polygon, counter-clockwise from the lowest of the leftmost, without the points that repeat
/// or lie on a line. Throws Error if it has no area or is not convex.
std::vector<Vec> convex_outline(const std::vector<Vec2>& points);

/// A chain's points without those that repeat. Throws Error if too few are left.
std::vector<Vec> chain_outline(const std::vector<Vec2>& points, bool loop);

/// For each segment of `chain_outline`, its number among the segments as they were given.
std::vector<size_t> chain_segment_numbers(const std::vector<Vec2>& points, bool loop);

}  // namespace fixstep::detail
