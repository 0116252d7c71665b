#pragma once

#include "world/character/character_probe.hpp"
#include "world/character/route.hpp"

namespace fixstep::detail {

/// The route of a character that stands on `ground` and walks a level `distance`. The mover stage adds the motion of a
/// kinematic platform. The route's velocity is the one that the character should end the tick with.
Route plan_walk(const CharacterProbe& probe, const Character& character, const Obstacle& ground, int64_t distance);

}  // namespace fixstep::detail
