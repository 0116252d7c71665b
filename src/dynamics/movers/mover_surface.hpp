#pragma once

#include "dynamics/collide/surface_filter.hpp"

namespace fixstep::detail {

/// SurfaceFilter as movers need it. A mover is never pressed into anything, so one that is in a one-way shape
/// at all is passing through.
class MoverSurface final : public ManifoldFilter {
 public:
  MoverSurface(const Bodies& bodies, const NonMovingIndex& non_moving, const Proxy& a, const Proxy& b)
      : surface_(bodies, non_moving, a, b), a_(*a.child), b_(*b.child) {}

  bool revise(Manifold& manifold, const Pose& pose_a, const Pose& pose_b) const override {
    const bool revised = surface_.revise(manifold, pose_a, pose_b);
    if (manifold.count == 0 || !(a_.one_way || b_.one_way)) return revised;
    if (manifold.least_separation() >= -Tolerances{a_.hull, b_.hull}.slop()) return revised;
    manifold.count = 0;
    return true;
  }

  /// The revised manifold, with only the points that are within `reach`.
  [[nodiscard]] Manifold within(const Pose& pose_a, const Pose& pose_b, int64_t reach) const {
    // Seams are judged at the middle of the points, so look as far as time_of_impact does, to agree with it.
    Manifold manifold = collide(a_.hull, pose_a, b_.hull, pose_b, Tolerances{a_.hull, b_.hull}.margin());
    if (manifold.gap > reach) manifold.count = 0;
    revise(manifold, pose_a, pose_b);
    drop_points_beyond(manifold, reach);
    return manifold;
  }

 private:
  SurfaceFilter surface_;
  const ConvexChild& a_;
  const ConvexChild& b_;
};

}  // namespace fixstep::detail
