#pragma once

#include "geometry3d/simplex.hpp"

namespace fixstep::detail::space {

/// A point that moves along a line toward a Minkowski difference, by conservative advancement. It is GJK, in which the
/// point steps up to each separating plane as soon as that is found. All its lengths are scaled.
class Approach {
 public:
  /// Without a direction, the point stays where it is and this only finds the distance.
  Approach(const Minkowski3& difference, const Raw3& start, const Unit3& direction = {0, 0, 0});

  /// Moves on until the point is within `radius` of the cores' difference. Returns false if it passes by, or would have
  /// to go beyond `reach`.
  bool advance(int64_t radius, int64_t reach = 0);

  [[nodiscard]] int64_t travelled() const { return travelled_; }
  [[nodiscard]] int64_t distance() const { return simplex_.distance(); }
  /// Whether the cores are apart, as the next two require.
  [[nodiscard]] bool apart() const { return distance() > Minkowski3::tolerance; }
  [[nodiscard]] const Unit3& normal() const { return simplex_.normal(); }
  [[nodiscard]] Raw3 nearest_on_target() const { return simplex_.nearest_on_target(point_); }

 private:
  const Minkowski3& difference_;
  Raw3 start_;
  Unit3 direction_;
  Raw3 point_;
  int64_t travelled_ = 0;
  Simplex simplex_;
};

}  // namespace fixstep::detail::space
