#pragma once

#include <optional>

#include "geometry/distance.hpp"

namespace fixstep::detail {

/// The line segment that a ray or a cast shape follows.
struct CastPath {
  Vec from;
  Unit direction;
  int64_t length = 0;

  static CastPath between(Vec start, Vec end) {
    const Polar line = polar(end - start);
    return {start, line.direction, line.length};
  }

  [[nodiscard]] CastPath in_frame_of(const Pose& frame) const {
    return {to_local(frame, from), unrotate(frame.rotation, direction), length};
  }
  [[nodiscard]] Vec at(int64_t distance) const { return from + along(direction, distance); }
  /// A distance along the path as a Q32.32 fraction of its length.
  [[nodiscard]] int64_t fraction(int64_t distance) const {
    return distance == 0 ? 0 : quotient(distance, length, Fixed::fraction_bits);
  }
};

/// Where a ray enters a target. The contact's distance is along the path.
std::optional<TargetPoint> cast_ray(const CastPath& path, const Convex& target, const Pose& pose);

/// The same for a shape, `probe`, that moves along the path without rotating. If it starts in overlap, it hits at 0.
std::optional<TargetPoint> cast_probe(const Convex& probe, Unit rotation, const CastPath& path, const Convex& target,
                                      const Pose& pose);

}  // namespace fixstep::detail
