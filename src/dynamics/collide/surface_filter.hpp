#pragma once

#include "broadphase/non_moving_index.hpp"
#include "broadphase/proxy.hpp"
#include "geometry/sweep.hpp"

namespace fixstep::detail {

/// Corrects a pair's manifold for the scenery around it. The inner seams of tiles and chains give no normals (no ghost
/// collisions), and a one-way platform blocks only from its own side.
class SurfaceFilter final : public ManifoldFilter {
 public:
  SurfaceFilter(const Bodies& bodies, const NonMovingIndex& non_moving, const Proxy& a, const Proxy& b)
      : bodies_(bodies), non_moving_(non_moving), a_(a), b_(b) {}

  bool revise(Manifold& manifold, const Pose& pose_a, const Pose& pose_b) const override;

 private:
  const Bodies& bodies_;
  const NonMovingIndex& non_moving_;
  Proxy a_;
  Proxy b_;
};

/// Whether the box of no other static child is within `radius` of a point. Then there is no seam there.
bool is_only_static_near(const Bodies& bodies, const NonMovingIndex& non_moving, const Proxy& own, Vec point,
                         int64_t radius);

/// Drops the points that are farther apart than `reach`. A revised manifold has points as far out as the margin.
FIXSTEP_HOT void drop_points_beyond(Manifold& manifold, int64_t reach) {
  if (manifold.count == 2 && manifold.points[1].separation > reach) manifold.count = 1;
  if (manifold.count != 0 && manifold.points[0].separation > reach)
    manifold.points[0] = manifold.points[--manifold.count];
}

/// A pair's revised manifold, with the points that are within `margin`.
inline Manifold surface_manifold(const Bodies& bodies, const NonMovingIndex& non_moving, const Proxy& a,
                                 const Pose& pose_a, const Proxy& b, const Pose& pose_b, int64_t margin) {
  Manifold manifold = collide(a.child->hull, pose_a, b.child->hull, pose_b, margin);
  if (manifold.count != 0 && !(a.child->disc && b.child->disc))
    SurfaceFilter{bodies, non_moving, a, b}.revise(manifold, pose_a, pose_b);
  return manifold;
}

}  // namespace fixstep::detail
