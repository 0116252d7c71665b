#include "net/speed_limit.hpp"

#include <algorithm>

#include "io/scene/scene_contents.hpp"
#include "net/bot.hpp"
#include "world/state.hpp"

namespace fixstep::net {
namespace {

/// A hard break at pool is about 200 diameters a second.
constexpr Fixed diameters_per_second = 500;
/// Twice the demo bot's default speed.
constexpr Fixed lowest_limit = 10;

/// Empty if none of the bodies has a solid shape.
Setting<Fixed> median_diameter(const World& world, const std::vector<BodyId>& bodies) {
  std::vector<Fixed> diameters;
  for (const BodyId body : bodies) {
    const int64_t radius = detail::state_of(world).bodies.archetype_of(body.index).extent;
    if (radius != 0) diameters.push_back(2 * Fixed::from_raw(radius));
  }
  if (diameters.empty()) return {};
  const auto middle = diameters.begin() + std::ssize(diameters) / 2;
  std::nth_element(diameters.begin(), middle, diameters.end());
  return *middle;
}

Fixed highest_speed(const detail::SceneContents& scene) {
  Fixed highest;
  for (const BodyDef& body : scene.bodies) highest = std::max(highest, length(body.velocity.value_or(Vec2{})));
  for (const auto& entry : scene.commands.entries) {
    const Command command = scene.commands.command(entry);
    if (const auto* flick = std::get_if<SetVelocity>(&command)) highest = std::max(highest, length(flick->value));
  }
  return highest;
}

}  // namespace

Fixed default_max_speed(const Scene& scene, uint32_t players) {
  const World world = make_world(scene);
  std::vector<BodyId> owned;
  for (const auto& bodies : deal_bodies(world, players)) owned.insert(owned.end(), bodies.begin(), bodies.end());
  Setting<Fixed> diameter = median_diameter(world, owned);
  // A body without a shape can still drag others along by a joint.
  if (!diameter) diameter = median_diameter(world, world.bodies());
  if (!diameter) return limits::speed;
  const Fixed limit =
      std::max({diameters_per_second * *diameter, 2 * highest_speed(detail::SceneContents::of(scene)), lowest_limit});
  return std::min(ceil(limit), limits::speed);
}

}  // namespace fixstep::net
