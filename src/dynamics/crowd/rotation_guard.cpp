#include "dynamics/crowd/rotation_guard.hpp"

namespace fixstep::detail {

void RotationGuard::run(const CrowdData& data, std::span<const ProxyPair> pairs) {
  for (const ProxyPair& pair : pairs) {
    const Proxy& own = data.broadphase[pair.a];
    const Proxy& obstacle = data.broadphase[pair.b];
    const int64_t rotation = data.motions[own.slot].rotation;
    const bool centered = max_norm(own.child->hull.centroid) <= own.child->hull.size >> 10;
    if (rotation == 0 || centered || obstacle.child->one_way) continue;
    orbiting_core_.corners[0].point = orbiting_core_.centroid = own.child->hull.centroid;
    orbiting_core_.swing = length(own.child->hull.centroid);
    orbiting_core_.radius = orbiting_core_.size = own.child->hull.size / 4;
    const Pose end{data.motions.center_at(obstacle.slot, whole_tick), data.bodies.rotation[obstacle.slot]};
    const Sweep still{&obstacle.child->hull, end, {}};
    const Sweep orbit{
        &orbiting_core_, {data.motions.center_at(own.slot, whole_tick), data.bodies.rotation[own.slot]}, {}, rotation};
    // A search that runs out of iterations stops the rotation even for a far blocker, which only some grids list.
    const Aabb reach = swept_box(*own.child, orbit.start, {{}, rotation}, 0);
    if (!reach.overlaps(bounding_box(*still.hull, still.start))) continue;
    if (collide(*still.hull, still.start, *orbit.hull, orbit.start, INT64_MIN).gap < -orbiting_core_.radius) continue;
    const int64_t time = time_of_impact(still, orbit, whole_tick);
    if (time != never) rotations_.emplace_back(own.slot, after(rotation, time));
  }
  for (const auto& [slot, rotation] : rotations_) {
    const Motion& motion = data.motions[slot];
    if (abs64(rotation) < abs64(motion.rotation)) data.motions.redirect(slot, motion.displacement, rotation);
  }
  rotations_.clear();
}

}  // namespace fixstep::detail
