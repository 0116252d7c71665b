#include "world/character3d/stepping.hpp"

namespace fixstep::detail::character3d {
namespace {

/// The normal of the walkable top of a steep edge or bevel, if that is no higher than `highest`.
std::optional<Vec3> tread_behind(const Surroundings& around, const Touch& touch, Fixed highest) {
  constexpr int samples = 4;
  const Fixed rise = highest - touch.point.z;
  if (rise < 0 || touch.normal.z <= 0) return {};
  const Vec3 inward = -normalize(level(touch.normal.xy()));
  const Fixed run = rise * touch.normal.z / max(length(touch.normal.xy()), Fixed::ratio(1, 4));
  for (int sample = 0; sample <= samples; ++sample) {
    const Vec3 above = touch.point + up * rise + inward * (around.skin() + run * sample / samples);
    const std::optional<GroundHit> top = around.surface_under(above, rise + around.rise_over(around.skin()));
    if (top && around.is_walkable(top->normal)) return top->normal;
  }
  return {};
}

/// Goes down to `lowest`. Between two treads a character rests on a steep edge or bevel, so that is ground too. But it
/// sinks below `before` on one only if there is a tread to come down on: off a cliff, it falls.
Plunge tread(const Surroundings& around, const Vec3& from, Fixed lowest, Fixed before, std::optional<Fixed> highest) {
  const Plunge landing = plunge(around, from, lowest - from.z, [&](const Touch& touch) -> std::optional<Vec3> {
    if (touch.at.z < before - around.skin() / 8) {
      const std::optional<GroundHit> below =
          around.surface_under(touch.at, around.half_height() + around.step_height() + around.size() / 2);
      if (!below || !around.is_walkable(below->normal)) return {};
    }
    return tread_behind(around, touch, highest.value_or(touch.point.z + around.step_height()));
  });
  return landing.stop ? landing : Plunge{from, {}};
}

/// Up, across and down.
std::optional<Plunge> step_up(const Surroundings& around, const Touch& ground, Vec2 way) {
  const Fixed highest = ground.point.z + around.step_height();
  const Vec3 lifted = plunge(around, ground.at, highest - (ground.at.z - around.half_height())).end;
  const Vec2 direction = normalize(way);
  // Less than the skin's width can be gained against any wall, so that counts only if it leads up.
  const auto gets_on = [&](const Vec3& to) {
    const Fixed gain = dot((to - ground.at).xy(), direction);
    return gain > 2 * around.skin() || (gain > length(way) / 2 && to.z > ground.at.z + around.skin() / 16);
  };
  // The second try gets past the skin however slow the walk, and onto a tread that rises too high farther on.
  for (const Fixed run : {length(way), 4 * around.skin()}) {
    const Vec3 across = glide(around, lifted, up, (ground.at - lifted).xy() + direction * run).end;
    if (!gets_on(across)) break;
    const Plunge landing = tread(around, across, ground.at.z - around.step_height(), ground.at.z, highest);
    if (landing.stop && landing.stop->point.z <= highest && gets_on(landing.end)) return landing;
  }
  return {};
}

}  // namespace

Plunge keep_footing(const Surroundings& around, const Vec3& from, Fixed slack) {
  return tread(around, from, from.z - around.step_height() - slack, from.z, {});
}

Plunge stride(const Surroundings& around, const Touch& ground, Vec2 way) {
  if (way == Vec2{}) return {ground.at, ground};
  const Glide ahead = glide(around, ground.at, ground.normal, way);
  const Fixed lowest = ground.at.z - around.rise_over(length(way)) - around.step_height() - around.skin();
  const Plunge landing = tread(around, ahead.end, lowest, ground.at.z, ground.point.z + around.step_height());
  if (!ahead.wall || !landing.stop) return landing;
  return step_up(around, *landing.stop, ground.at.xy() + way - landing.end.xy()).value_or(landing);
}

}  // namespace fixstep::detail::character3d
