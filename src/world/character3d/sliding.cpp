#include "world/character3d/sliding.hpp"

#include "world/character3d/half_spaces.hpp"

namespace fixstep::detail::character3d {
namespace {

/// Each cast rules out one more convex volume or triangle. A move that needs more than this is not made.
constexpr int most_casts = 16;

HalfSpace clear_of(const Surroundings& around, const Touch& touch, const Vec3& from) {
  return {touch.normal, dot(touch.normal, touch.at - from) + around.skin()};
}

/// In a passage with no room for the skin, it keeps the gaps that it has.
Vec3 nearest_goal(const Surroundings& around, std::vector<HalfSpace> walls, const Vec3& target) {
  const Fixed reach = length(target) + 8 * around.skin();
  if (const std::optional<Vec3> goal = nearest_in(walls, target, reach)) return *goal;
  for (HalfSpace& wall : walls) wall.offset = min(wall.offset, 0);
  return nearest_in(walls, target, reach).value_or(Vec3{});
}

/// The places at which a character on this floor is clear of the wall.
HalfSpace seen_from_above(const HalfSpace& wall, const HalfSpace& floor) {
  const Fixed share = wall.normal.z / floor.normal.z;
  return {level(wall.normal.xy() - floor.normal.xy() * share), wall.offset - floor.offset * share};
}

Vec3 goal_on(const Surroundings& around, std::span<const HalfSpace> floors, std::span<const HalfSpace> walls,
             Vec2 way) {
  std::vector<HalfSpace> lines;
  for (const HalfSpace& wall : walls) {
    // A higher floor leaves more room beside a steep slope, but less under an overhang.
    for (const HalfSpace& floor : wall.normal.z < 0 ? floors : floors.last(1))
      lines.push_back(seen_from_above(wall, floor));
  }
  Vec3 goal = nearest_goal(around, std::move(lines), level(way));
  goal.z = floors[0].height_at(goal.xy());
  for (const HalfSpace& floor : floors.subspan(1)) goal.z = max(goal.z, floor.height_at(goal.xy()));
  return goal;
}

/// Rounding must not stir a character that is at rest.
Vec3 unless_slight(const Surroundings& around, const Vec3& from, const Vec3& to) {
  return distance(from, to) < around.skin() / 16 ? from : to;
}

/// A skin's width back from a floor or a ceiling, along the vertical so that it does not creep down a slope.
Vec3 rest_at(const Surroundings& around, const Touch& touch, const Vec3& back) {
  return touch.at + back * (around.skin() / max(abs(touch.normal.z), Fixed::ratio(1, 4)));
}

/// The place in a groove that is nearest to straight down, given another place in it and the normal of its line.
Vec3 bottom_of_groove(const Surroundings& around, const std::vector<HalfSpace>& walls, const Vec3& normal,
                      const Vec3& inside) {
  const Vec3 below = up * HalfSpace{normal, dot(normal, inside)}.height_at({});
  return nearest_goal(around, walls, below - normal * (16 * (length(inside) + around.skin())));
}

Plunge stop_at(const Surroundings& around, const Vec3& from, Touch stop, const Vec3& rest) {
  const Vec3 end = unless_slight(around, from, rest);
  const bool passed = end.xy() == from.xy() && abs(end.z - stop.at.z) <= abs(from.z - stop.at.z);
  if (passed || !around.cast(stop.at, end - stop.at)) {
    stop.at = end;
  } else {
    stop.at += normalize(from - stop.at) * min(around.skin(), distance(from, stop.at));
  }
  return {stop.at, stop};
}

}  // namespace

Glide glide(const Surroundings& around, const Vec3& from, const Vec3& floor, Vec2 way) {
  Glide result{from, {}};
  if (way == Vec2{}) return result;
  std::vector<HalfSpace> floors{{floor, 0}};
  std::vector<HalfSpace> walls;
  for (int casts = 0; casts < most_casts; ++casts) {
    const Vec3 goal = goal_on(around, floors, walls, way);
    // Without a look past the goal, a slow walk would wear the skin down and be thrown back, over and over.
    const Vec3 beyond = casts == 0 ? normalize(goal) * (2 * around.skin()) : Vec3{};
    const std::optional<Touch> touch = around.cast(from, goal + beyond);
    if (!touch || (casts == 0 && clear_of(around, *touch, from).depth_of(goal) <= 0)) {
      result.end = walls.empty() ? from + goal : unless_slight(around, from, from + goal);
      break;
    }
    const bool walkable = around.is_walkable(touch->normal);
    (walkable ? floors : walls).push_back(clear_of(around, *touch, from));
    if (!walkable) result.wall = touch->normal;
  }
  return result;
}

Plunge plunge(const Surroundings& around, const Vec3& from, Fixed rise, const Footing& footing) {
  if (rise == 0) return {from, {}};
  const Vec3 back = rise < 0 ? up : -up;
  const auto stops = [&](const Vec3& normal) { return around.is_walkable(normal * back.z); };
  const Vec3 target = up * rise;
  Vec3 goal = target;
  std::vector<HalfSpace> walls;
  Touch last;
  while (const std::optional<Touch> touch = around.cast(from, goal)) {
    last = *touch;
    const Vec3 rest = rest_at(around, last, back);
    if (stops(last.normal)) return stop_at(around, from, last, rest);
    if (const std::optional<Vec3> floor =
            footing ? footing({rest, last.point, last.normal, last.body}) : std::nullopt) {
      last.normal = *floor;
      return stop_at(around, from, last, rest);
    }
    if (walls.size() == most_casts) return {from, {}};
    walls.push_back(clear_of(around, last, from));
    goal = nearest_goal(around, walls, target);
    // The walls together push it the way that one floor would.
    last.normal = normalize(goal - target);
    if (stops(last.normal)) goal = unless_slight(around, {}, bottom_of_groove(around, walls, last.normal, goal));
  }
  last.at = from + goal;
  return {last.at, stops(last.normal) ? std::optional{last} : std::nullopt};
}

}  // namespace fixstep::detail::character3d
