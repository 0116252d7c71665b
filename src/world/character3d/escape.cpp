#include "world/character3d/escape.hpp"

#include <algorithm>

#include "world/character3d/half_spaces.hpp"
#include "world/character3d/sliding.hpp"

namespace fixstep::detail::character3d {
namespace {

/// How far its feet are under a surface that faces up and is lower than its head.
std::optional<Fixed> sunken_depth(const Surroundings& around) {
  const Fixed span = 2 * around.half_height() - around.size() / 8;
  const Vec3 feet = around.start() - up * around.half_height();
  const std::optional<GroundHit> surface = around.surface_under(feet + up * span, span - around.skin());
  if (!surface) return {};
  return surface->height - feet.z;
}

/// Leaves what it overlaps, and whatever it meets in doing so, by the shortest way. `met` gains their bodies.
std::optional<Vec3> push_out(const Surroundings& around, Fixed gap, std::vector<BodyId>& met) {
  constexpr int most_rounds = 16;
  const Vec3 from = around.start();
  std::vector<HalfSpace> spaces;
  // The shortest way out of the ground may be down, since a surface has no inside.
  if (const std::optional<Fixed> depth = sunken_depth(around)) spaces.push_back({up, *depth + gap});
  Vec3 way = spaces.empty() ? Vec3{} : up * spaces[0].offset;
  for (int round = 0; round < most_rounds; ++round) {
    const std::vector<Touch> touches = around.overlaps(from + way);
    if (touches.empty()) return from + way;
    for (const Touch& touch : touches) met.push_back(touch.body);
    // Only the deepest counts: the way out of a tile that it barely overlaps leads into the next.
    const Touch& deepest = *std::max_element(touches.begin(), touches.end(), [&](const Touch& a, const Touch& b) {
      return distance(from + way, a.at) < distance(from + way, b.at);
    });
    spaces.push_back({deepest.normal, dot(deepest.normal, deepest.at - from) + gap});
    const std::optional<Vec3> out = nearest_in(spaces, {}, spaces[0].offset + 2 * around.size());
    if (!out || around.crosses_surface(from, *out)) break;
    way = *out;
  }
  return {};
}

/// Rises out of the ground, however many volumes that is made of.
std::optional<Vec3> dig_out(const Surroundings& around) {
  constexpr int most_lifts = 64;
  Vec3 at = around.start();
  if (!sunken_depth(around) && !around.is_in_solid(at)) return {};
  for (int lift = 0; lift < most_lifts; ++lift) {
    at.z += around.size();
    if (around.overlaps(at).empty()) return plunge(around, at, -around.size()).end;
  }
  return {};
}

}  // namespace

Escape escape(Surroundings& around, BodyId ground) {
  const std::vector<Touch> touches = around.overlaps(around.start());
  if (touches.empty()) return {around.start(), {}};
  // Of two characters on one spot, only the first makes way. Both would go the same way.
  for (const Touch& touch : touches) {
    if (touch.body != ground && around.is_leaving(touch.body)) around.pass_through(touch.body);
  }
  BodyId crushed_by;
  while (true) {
    std::vector<BodyId> met;
    for (const Touch& touch : around.overlaps(around.start())) met.push_back(touch.body);
    for (const Fixed gap : {around.skin(), Fixed{}}) {
      if (const std::optional<Vec3> to = push_out(around, gap, met)) return {to, crushed_by};
    }
    // One that moves is to blame before one that could.
    auto blamed = std::find_if(met.begin(), met.end(), [&](BodyId body) { return around.shift_of(body).moves(); });
    if (blamed == met.end())
      blamed = std::find_if(met.begin(), met.end(), [&](BodyId body) { return !around.is_static(body); });
    if (blamed == met.end()) {
      const std::optional<Vec3> to = dig_out(around);
      return {to, to || crushed_by || met.empty() ? crushed_by : met.front()};
    }
    if (!crushed_by) crushed_by = *blamed;
    around.pass_through(*blamed);
  }
}

}  // namespace fixstep::detail::character3d
