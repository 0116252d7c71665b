#pragma once

#include "world/character/character_probe.hpp"

// To a loose body a character is kinematic: in the step it would shove one through a wall or a floor. So the controller
// works out beforehand how far such a body can give way, and hands it the character's weight as a force.
namespace fixstep::detail {

/// The velocity of an obstacle's surface at its point.
Vec surface_velocity(const Bodies& bodies, const Obstacle& obstacle);

/// How far, up to `distance`, the character can go on from a hit on a loose body by pushing it along `way`. It is
/// a little below zero while the body is pressed into something.
int64_t room_to_push(const CharacterProbe& probe, const Obstacle& hit, Unit way, int64_t distance);

/// How far loose ground will take the point under the character in the next tick.
Vec carry_of(const CharacterProbe& probe, const Obstacle& ground);

/// The downward force on loose ground in the next tick. `closing` is how much faster the ground rises than the
/// character, and `fall` is what gravity adds to a speed in a tick.
Fixed weight_on(const CharacterProbe& probe, const Obstacle& ground, Fixed mass, Fixed closing, Fixed fall);

}  // namespace fixstep::detail
