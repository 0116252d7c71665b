#pragma once

#include "fixstep/world.hpp"

// A side-view character on top of a `slide` body. Up is the opposite of the body's gravity. See docs/movers.md.
namespace fixstep {

/// The controller's whole state. The world does not save it, so keep a copy for a rollback. Its layout may change: to
/// send or hash it, write out its fields.
struct Character {
  BodyId body{};                         ///< A body whose response is `slide`.
  Fixed max_slope = Fixed::ratio(4, 5);  ///< The steepest ground, in radians, from 0 to 1.3.
  Fixed step_height{};                   ///< The highest step that it walks up, or down without leaving the ground.
  BodyId ground{};                       ///< What it stands on. Clear it to throw the character with a velocity.
  Vec2 ground_normal{};                  ///< The normal of `ground` where it stands.

  [[nodiscard]] bool grounded() const { return static_cast<bool>(ground); }
  bool operator==(const Character&) const = default;
};

/// What the player asks of a character in one tick.
struct CharacterInput {
  Fixed walk{};       ///< The horizontal speed, positive to the right.
  Fixed jump{};       ///< If above 0 and on the ground, the upward speed of a jump.
  bool drop = false;  ///< Falls through one-way ground.
  bool operator==(const CharacterInput&) const = default;
};

/// Steers the body for the coming step, with commands alone. Call it once before each step. It does nothing to a frozen
/// or disabled body. Throws Error if the body is gone or is not a dynamic `slide` body, and for a value out of range.
void drive_character(World& world, Character& character, const CharacterInput& input);

/// Brings `ground` and `ground_normal` up to date, as after a step. `drive_character` begins with it.
void find_ground(const World& world, Character& character);

}  // namespace fixstep
