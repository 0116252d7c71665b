#pragma once

#include "geometry3d/minkowski.hpp"

namespace fixstep::detail::space {

/// Counter-clockwise from outside.
using Corners = std::array<Raw3, 3>;

inline Bounds3 bounds_of(const Corners& triangle) {
  const auto& [a, b, c] = triangle;
  return {min_each(min_each(a, b), c), max_each(max_each(a, b), c)};
}

/// The watertight test of Woop, Benthin and Wald, on integers. It shears space so that the ray runs along an axis. A
/// corner lands on the same spot for every triangle that shares it, and edges are then tested exactly.
class TriangleRay {
 public:
  explicit TriangleRay(const Path& ray);

  /// The edges belong to the triangle, and its back is not there.
  [[nodiscard]] FIXSTEP_HOT std::optional<Contact3> cast(const Corners& triangle) const {
    const Vec a = sheared(triangle[0]);
    const Vec b = sheared(triangle[1]);
    const Vec c = sheared(triangle[2]);
    const std::array<Int128, 3> areas = areas_about_origin(a, b, c);
    // The slack closes the seam between two meshes that are rounded differently.
    const auto margin = [](Int128 area, Vec edge) { return area + touch_slack * sum_norm(edge); };
    if ((margin(areas[0], c - b) | margin(areas[1], a - c) | margin(areas[2], b - a)) < 0) return {};
    return contact(triangle, areas);
  }

 private:
  [[nodiscard]] FIXSTEP_HOT Vec sheared(const Raw3& point) const {
    return flat_(point) - start_ - portion(slope_, point.*flat_.dropped - ray_.from.*flat_.dropped);
  }
  [[nodiscard]] std::optional<Contact3> contact(const Corners& triangle, const std::array<Int128, 3>& areas) const;

  const Path& ray_;
  Flattening flat_;
  Vec start_;
  Vec slope_;
};

/// As for a convex target. Both sides of the triangle are solid.
std::optional<Contact3> cast_probe(const Corners& triangle, const Probe& probe, const Path& path, int64_t limit,
                                   Wanted wanted);

}  // namespace fixstep::detail::space
