#include "dynamics/table/clear_table.hpp"

namespace fixstep::detail {
namespace {

constexpr int64_t ticks_ahead = 60;
constexpr int64_t radii_ahead = 20;
/// A box that will hold its ball for fewer ticks than this is not worth a stride.
constexpr int64_t least_ticks_in_box = 6;
/// Past this many, a list costs more than the broadphase.
constexpr size_t most_obstacles = 32;

constexpr Aabb nowhere{{Fixed::max(), Fixed::max()}, {Fixed::min(), Fixed::min()}};

/// This tick, and those after it in which a gap outlasts a speed; up to `most`.
FIXSTEP_HOT int64_t ticks_within(int64_t gap, int64_t speed, int64_t most) {
  return (most - 1) * speed <= gap ? most : 1 + gap / speed;
}

}  // namespace

bool ClearTable::start_afresh() {
  const Bodies& bodies = motions_.bodies();
  slots_.clear();
  if (bodies.awake.size() > most_balls) return false;
  if (neighborhoods_.size() < bodies.awake.size()) neighborhoods_.resize(bodies.awake.size());
  for (size_t ball = 0; ball < bodies.awake.size(); ++ball) {
    const Archetype& body = bodies.archetype_of(bodies.awake[ball]);
    if (!body.ball || body.children.empty() || !body.children[0].disc || body.children[0].sensor) return false;
    neighborhoods_[ball].box = nowhere;
  }
  slots_ = bodies.awake;
  edits_ = non_moving_.edits();
  return true;
}

bool ClearTable::refit(uint32_t ball, const Aabb& path, int64_t wander) {
  Neighborhood& own = neighborhoods_[ball];
  const ConvexChild& self = child_of(ball);
  const int64_t radius = self.hull.radius;
  const Vec step = motions_[slots_[ball]].displacement;
  const int64_t ticks = std::min(ticks_ahead, radii_ahead * radius / (max_norm(step) + 4 * wander + 1));
  const Vec ahead = step * ticks;
  const Vec spare = Vec{1, 1} * (radius / 4 + wander * ticks);
  own.box = {fixed(raw(path.min) + Vec{std::min<int64_t>(ahead.x, 0), std::min<int64_t>(ahead.y, 0)} - spare),
             fixed(raw(path.max) + Vec{std::max<int64_t>(ahead.x, 0), std::max<int64_t>(ahead.y, 0)} + spare)};
  own.balls.clear();
  for (uint32_t other = 0; other < slots_.size(); ++other) {
    if (other != ball && neighborhoods_[other].box.overlaps(own.box) && filters_pass(self, child_of(other)))
      append(own.balls, other);
  }
  own.obstacles.clear();
  const bool few = non_moving_.boxes().query(own.box, [&](uint32_t entry) {
    const ConvexChild& child = non_moving_.child_of(motions_.bodies(), entry);
    if (!child.silent && filters_pass(self, child))
      append(own.obstacles, {{&child, non_moving_.slot_of(entry)}, non_moving_.boxes().box(entry)});
    return own.obstacles.size() <= most_obstacles;
  });
  if (!few) own.box = nowhere;
  return few;
}

/// The gap along any fixed direction is never more than the distance. `wander` is that of both.
FIXSTEP_HOT int64_t ClearTable::ticks_apart(const Proxy& ball, const Proxy& other, int64_t wander, int64_t most) const {
  const Bodies& bodies = motions_.bodies();
  const Hull& hull = other.child->hull;
  const Vec center = raw(bodies.center[ball.slot]);
  const Vec step = motions_[ball.slot].displacement;
  const Vec other_step = motions_[other.slot].displacement;
  const int64_t bulges = motions_.bulge(ball.slot) + motions_.bulge(other.slot);
  const Tolerances tolerances{ball.child->hull, hull};
  // The balls of a rack may touch, as long as nothing moves. A sensor or a crowd acts on any overlap.
  const int64_t room = other.child->sensor || other.child->motion_type == MotionType::Push ? tolerances.slop() + 16
                       : bulges == 0                                                       ? -tolerances.slop() / 2
                                                                                           : 4 * tolerances.touch();
  const int64_t least = ball.child->hull.radius + hull.radius + bulges + room;
  const Vec apart = center - raw(bodies.center[other.slot]);
  if (other.child->disc && square(apart) > square(least + most * (sum_norm(step) + sum_norm(other_step) + wander)))
    return most;
  const Polar away = other.child->disc ? polar(apart) : away_from_core(hull, bodies.pose(other.slot), center);
  const int64_t nearing = -dot(step, away.direction);
  const int64_t other_nearing = dot(other_step, away.direction);
  const int64_t gap = away.length - least - (nearing + other_nearing);
  if (gap <= 0 || away.length <= least) return 0;
  return ticks_within(gap, std::max<int64_t>(nearing, 0) + std::max<int64_t>(other_nearing, 0) + wander, most);
}

FIXSTEP_HOT int64_t ClearTable::ticks_in_box(uint32_t ball, const Aabb& path, int64_t wander, int64_t most) const {
  const Aabb& box = neighborhoods_[ball].box;
  if (!box.contains(path)) return 0;
  if (wander == 0) return most;
  const Vec step = motions_[slots_[ball]].displacement;
  const Vec above = raw(box.max) - raw(path.max);
  const Vec below = raw(path.min) - raw(box.min);
  const auto side = [&](int64_t gap, int64_t speed) {
    most = ticks_within(gap, std::max<int64_t>(speed, 0) + wander, most);
  };
  side(above.x, step.x);
  side(above.y, step.y);
  side(below.x, -step.x);
  side(below.y, -step.y);
  return most;
}

int64_t ClearTable::ticks_clear(int64_t most, std::span<const int64_t> wander) {
  const Bodies& bodies = motions_.bodies();
  if ((edits_ != non_moving_.edits() || slots_ != bodies.awake) && !start_afresh()) return 0;
  const auto wander_of = [&](uint32_t slot) { return most == 1 ? 0 : wander[slot]; };
  for (uint32_t ball = 0; ball < slots_.size(); ++ball) {
    const Proxy self{&child_of(ball), slots_[ball]};
    const Neighborhood& own = neighborhoods_[ball];
    const Aabb path = motions_.box_of(self, self.child->pad);
    if (bodies.has(self.slot, solver_flags)) return 0;
    const int64_t stray = wander_of(self.slot);
    int64_t inside = ticks_in_box(ball, path, stray, most);
    if (inside < std::min(most, least_ticks_in_box)) {
      if (!refit(ball, path, stray)) return 0;
      inside = ticks_in_box(ball, path, stray, most);
    }
    most = inside;
    for (const uint32_t other : own.balls) {
      most = ticks_apart(self, {&child_of(other), slots_[other]}, stray + wander_of(slots_[other]), most);
      if (most == 0) return 0;
    }
    for (const Obstacle& obstacle : own.obstacles) {
      const bool loaded = bodies.has(obstacle.proxy.slot, solver_flags);
      if (loaded) most = 1;
      if ((most == 1 || stray == 0) && !obstacle.box.overlaps(path)) continue;
      most = loaded ? 0 : ticks_apart(self, obstacle.proxy, stray, most);
      if (most == 0) return 0;
    }
  }
  return most;
}

}  // namespace fixstep::detail
