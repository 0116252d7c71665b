#include "dynamics/crowd/wall_guard.hpp"

#include "dynamics/collide/one_way.hpp"
#include "dynamics/integrate/bounds.hpp"

namespace fixstep::detail {

/// The guard sweeps a core: a small circle at the child's centroid.
/// While the core stays outside a wall, the overlap pushes the child back to the side that it came from.
Manifold WallGuard::core_against(const CrowdData& data, ProxyPair wall, Vec centroid) {
  const Proxy& obstacle = data.broadphase[wall.b];
  core_.radius = core_.size = data.broadphase[wall.a].child->hull.size / 4;
  return collide(obstacle.child->hull, data.bodies.pose(obstacle.slot), core_, {centroid, {}}, INT64_MIN);
}

void WallGuard::add_wall(const CrowdData& data, CrowdBodies& crowd, ProxyPair wall) {
  walls_.push_back(wall);
  const uint32_t number = crowd.number_of(data, wall.a);
  Vec& leeway = crowd.leeways[number];
  if (crowd.discs[number] != nullptr && leeway.x >= 0) {
    const int64_t farthest = sum_norm(crowd.steps[number]) * data.timing.substeps + sum_norm(leeway);
    const int64_t touch = Tolerances{crowd.discs[number]->hull.size}.touch();
    if (core_against(data, wall, crowd.centers[number]).gap > farthest + 16 * touch) return;
  }
  leeway = CrowdBodies::no_leeway;
}

void WallGuard::test(const CrowdData& data, Vec center, ProxyPair wall, Move& move) {
  const ConvexChild& child = *data.broadphase[wall.a].child;
  const Proxy& obstacle = data.broadphase[wall.b];
  const Pose pose = data.bodies.pose(obstacle.slot);
  const Vec centroid =
      child.disc ? center : center + rotate(data.bodies.rotation[data.broadphase[wall.a].slot], child.hull.centroid);
  const Manifold start = core_against(data, wall, centroid);
  const bool inside = start.gap < -core_.radius;
  if (inside || start.gap + dot(move.rest, start.normal) > 0) return;
  const int64_t time = time_of_impact({&obstacle.child->hull, pose}, {&core_, {centroid, {}}, move.rest}, whole_tick);
  if (time > move.time || time == never) return;
  if (is_ejected(data.settings, data.bodies, data.broadphase[wall.a].slot, center + after(move.rest, time))) return;
  const Unit normal = core_against(data, wall, centroid + after(move.rest, time)).normal;
  if (obstacle.child->one_way && is_open_side(*obstacle.child, pose, normal)) return;
  move.normals = (time < move.time ? Vec{} : move.normals) + components(normal) / (1 << 24);
  move.time = time;
}

void WallGuard::advance(const CrowdData& data, CrowdBodies& crowd) {
  move_numbers_.reset(data.bodies.slots());
  for (const Move& move : moves_) move_numbers_.add(data.broadphase[move.body].slot);
  for (const ProxyPair& wall : walls_) {
    const uint32_t place = move_numbers_[data.broadphase[wall.a].slot];
    if (place != none) test(data, crowd.centers[moves_[place].body], wall, moves_[place]);
  }
  for (Move& move : moves_) {
    const Vec made = move.time == never ? move.rest : after(move.rest, move.time);
    crowd.centers[move.body] += made;
    move.rest -= made;
    if (std::exchange(move.time, never) == never) continue;
    const Unit normal = polar(move.normals).direction;
    // A slide would take a locked body off its line.
    move.rest =
        data.broadphase[move.body].child->body->locked ? Vec{} : move.rest - along(normal, dot(move.rest, normal));
  }
  std::erase_if(moves_, [](const Move& move) { return is_zero(move.rest); });
}

void WallGuard::limit_rotations(const CrowdData& data) {
  for (const ProxyPair& wall : walls_) {
    const Proxy& own = data.broadphase[wall.a];
    const Proxy& obstacle = data.broadphase[wall.b];
    const int64_t rotation = data.motions[own.slot].rotation;
    const bool centered = max_norm(own.child->hull.centroid) <= own.child->hull.size >> 10;
    if (rotation == 0 || centered || obstacle.child->one_way) continue;
    orbiting_core_.corners[0].point = orbiting_core_.centroid = own.child->hull.centroid;
    orbiting_core_.swing = length(own.child->hull.centroid);
    orbiting_core_.radius = orbiting_core_.size = own.child->hull.size / 4;
    const Sweep still{&obstacle.child->hull, data.bodies.pose(obstacle.slot)};
    const Sweep orbit{
        &orbiting_core_, {data.motions.center_at(own.slot, whole_tick), data.bodies.rotation[own.slot]}, {}, rotation};
    // A search that runs out of iterations stops the rotation even for a far wall, which only some grids list.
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
