#include "net/speed_limit.hpp"

#include <algorithm>

#include "io/scene/scene_contents.hpp"
#include "world/state.hpp"

namespace fixstep::net {
namespace {

/// A golf drive is about 1,700 diameters a second. Not far above that, the ticks of a crowd become very slow.
constexpr Fixed diameters_per_second = 2000;
/// In meters, this is faster than any ball or car, however small the bodies around it are.
constexpr Fixed lowest_limit = 100;

const detail::Archetype& archetype_of(const World& world, BodyId body) {
  return detail::state_of(world).bodies.archetype_of(body.index);
}

/// Of all bodies, and not only the players': a large paddle passes its speed on to the small discs that it hits.
/// Empty if no body has a solid shape.
Setting<Fixed> median_diameter(const World& world) {
  std::vector<Fixed> diameters;
  for (const BodyId body : world.bodies()) {
    const int64_t radius = archetype_of(world, body).extent;
    if (radius != 0) diameters.push_back(2 * Fixed::from_raw(radius));
  }
  if (diameters.empty()) return {};
  const auto middle = diameters.begin() + std::ssize(diameters) / 2;
  std::nth_element(diameters.begin(), middle, diameters.end());
  return *middle;
}

/// `world` is the scene's, before its first tick.
Fixed highest_speed(const detail::SceneContents& scene, const World& world) {
  const std::vector<BodyId> bodies = world.bodies();
  Fixed highest;
  for (const BodyDef& body : scene.bodies) highest = std::max(highest, length(body.velocity.value_or(Vec2{})));
  for (const auto& entry : scene.commands.entries) {
    const Command command = scene.commands.command(entry);
    if (const auto* flick = std::get_if<SetVelocity>(&command)) highest = std::max(highest, length(flick->value));
    const auto* impulse = std::get_if<ApplyImpulse>(&command);
    // Players own only the bodies that the scene starts with.
    if (impulse == nullptr || impulse->body.index >= bodies.size()) continue;
    const detail::Archetype& body = archetype_of(world, bodies[impulse->body.index]);
    if (body.traits.type == BodyType::Dynamic)
      highest = std::max(highest, length(impulse->value) / Fixed::from_raw(body.mass));
  }
  return highest;
}

}  // namespace

Fixed default_max_speed(const Scene& scene) {
  const World world = make_world(scene);
  const Setting<Fixed> diameter = median_diameter(world);
  if (!diameter) return limits::speed;
  const Fixed limit = std::max(
      {diameters_per_second * *diameter, 2 * highest_speed(detail::SceneContents::of(scene), world), lowest_limit});
  return ceil(std::min(limit, limits::speed));
}

}  // namespace fixstep::net
