#include "dynamics/crowd/wall_guard.hpp"

#include "dynamics/integrate/bounds.hpp"

namespace fixstep::detail {

/// The guard sweeps a small circle at the part's centroid. While that stays outside, the overlap's normal points the
/// right way.
Manifold PushGuard::core_against(const Tick& tick, ProxyPair wall, Vec centroid) {
  const Proxy& obstacle = tick.broadphase[wall.b];
  core_.radius = core_.size = tick.broadphase[wall.a].child->hull.size / 4;
  return collide(obstacle.child->hull, tick.bodies.pose(obstacle.slot), core_, {centroid, {}}, INT64_MIN);
}

void PushGuard::add_wall(const Tick& tick, Pushers& pushers, ProxyPair wall) {
  walls_.push_back(wall);
  const uint32_t number = pushers.number_of(tick, wall.a);
  Vec& room = pushers.rooms[number];
  if (pushers.discs[number] != nullptr && room.x >= 0) {
    const int64_t farthest = sum_norm(pushers.steps[number]) * tick.timing.substeps + sum_norm(room);
    const int64_t touch = Tolerances{pushers.discs[number]->hull.size}.touch();
    if (core_against(tick, wall, pushers.centers[number]).gap > farthest + 16 * touch) return;
  }
  room = Pushers::no_room;
}

void PushGuard::test(const Tick& tick, Vec center, ProxyPair wall, Move& move) {
  const ConvexChild& child = *tick.broadphase[wall.a].child;
  const Proxy& obstacle = tick.broadphase[wall.b];
  const Pose pose = tick.bodies.pose(obstacle.slot);
  const Vec centroid =
      child.disc ? center : center + rotate(tick.bodies.rotation[tick.broadphase[wall.a].slot], child.hull.centroid);
  const Manifold start = core_against(tick, wall, centroid);
  const bool inside = start.gap < -core_.radius;
  if (inside || start.gap + dot(move.rest, start.normal) > 0) return;
  const int64_t time = time_of_touch({&obstacle.child->hull, pose}, {&core_, {centroid, {}}, move.rest}, whole_tick);
  if (time > move.time || time == never) return;
  if (is_gone(tick, tick.broadphase[wall.a].slot, center + after(move.rest, time))) return;
  const Unit normal = core_against(tick, wall, centroid + after(move.rest, time)).normal;
  if (obstacle.child->one_way && dot(normal, rotate(pose.rotation, obstacle.child->up)) < unit_one / 4) return;
  move.normals = (time < move.time ? Vec{} : move.normals) + components(normal) / (1 << 24);
  move.time = time;
}

void PushGuard::advance(Tick& tick, Pushers& pushers) {
  for (uint32_t place = 0; place < moves_.size(); ++place)
    tick.motions[tick.broadphase[moves_[place].pusher].slot].record = place;
  for (const ProxyPair& wall : walls_) {
    const uint32_t place = tick.motions[tick.broadphase[wall.a].slot].record;
    if (place != none) test(tick, pushers.centers[moves_[place].pusher], wall, moves_[place]);
  }
  for (Move& move : moves_) {
    tick.motions[tick.broadphase[move.pusher].slot].record = none;
    const Vec made = move.time == never ? move.rest : after(move.rest, move.time);
    pushers.centers[move.pusher] += made;
    move.rest -= made;
    if (std::exchange(move.time, never) == never) continue;
    const Unit normal = polar(move.normals).direction;
    move.rest -= along(normal, dot(move.rest, normal));
  }
  std::erase_if(moves_, [](const Move& move) { return is_zero(move.rest); });
}

void PushGuard::limit_turns(Tick& tick) {
  for (const ProxyPair& wall : walls_) {
    const Proxy& own = tick.broadphase[wall.a];
    const Proxy& obstacle = tick.broadphase[wall.b];
    const int64_t turn = tick.motions[own.slot].rotation;
    const bool centered = max_norm(own.child->hull.centroid) <= own.child->hull.size >> 10;
    if (turn == 0 || centered || obstacle.child->one_way) continue;
    orbiting_core_.corners[0].point = orbiting_core_.centroid = own.child->hull.centroid;
    orbiting_core_.swing = length(own.child->hull.centroid);
    orbiting_core_.radius = orbiting_core_.size = own.child->hull.size / 4;
    const Sweep still{&obstacle.child->hull, tick.bodies.pose(obstacle.slot)};
    const Sweep orbit{
        &orbiting_core_, {tick.center_at(own.slot, whole_tick), tick.bodies.rotation[own.slot]}, {}, turn};
    // The candidates depend on the grid, and a search that tires would stop the turn for a wall that is far away.
    const Aabb reach = swept_box(*own.child, orbit.start, {{}, turn}, 0);
    if (!reach.overlaps(bounding_box(*still.hull, still.start))) continue;
    if (collide(*still.hull, still.start, *orbit.hull, orbit.start, INT64_MIN).gap < -orbiting_core_.radius) continue;
    const int64_t time = time_of_touch(still, orbit, whole_tick);
    if (time != never) turns_.emplace_back(own.slot, after(turn, time));
  }
  for (const auto& [slot, turn] : turns_) {
    if (abs64(turn) < abs64(tick.motions[slot].rotation)) tick.motions[slot].rotation = turn;
  }
  turns_.clear();
}

}  // namespace fixstep::detail
