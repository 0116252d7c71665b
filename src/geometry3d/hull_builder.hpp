#pragma once

#include <span>
#include <vector>

#include "math/space.hpp"

namespace fixstep::detail::space {

/// A convex hull that grows a point at a time. Its tests are exact, so flat and thin input cannot break it.
class HullBuilder {
 public:
  struct Face {
    std::array<uint32_t, 3> corners;  ///< Places in `points()`, counter-clockwise from outside.
    Wide3 area;                       ///< The exact normal, at any length.
    Unit3 normal;
    int64_t offset;  ///< The plane's distance from the origin.
  };

  /// The four points must not lie in one plane.
  explicit HullBuilder(const std::array<Raw3, 4>& tetrahedron);

  /// Returns false, and changes nothing, if the point is inside or on the surface.
  bool add(const Raw3& point);

  /// Every point that was added, even if a later one has covered it.
  [[nodiscard]] std::span<const Raw3> points() const { return points_; }
  [[nodiscard]] std::span<const Face> faces() const { return faces_; }

 private:
  void add_face(uint32_t a, uint32_t b, uint32_t c);

  std::vector<Raw3> points_;
  std::vector<Face> faces_;
  std::vector<uint64_t> open_edges_;
};

}  // namespace fixstep::detail::space
