#pragma once

#include "fixstep/world.hpp"

// A character that walks on volumes. Up is the elevation. See docs/character3d.md.
namespace fixstep {

/// The 3D controller's whole state. The world does not save it, so keep a copy for a rollback. Its layout may change:
/// to send or hash it, write out its fields.
struct Character3D {
  /// Not static. Its first volume that is no sensor is the character's shape: a capsule, cylinder, box or sphere.
  BodyId body{};
  Fixed max_slope = Fixed::ratio(4, 5);    ///< The steepest ground, in radians, from 0 to 1.3.
  Fixed step_height{};                     ///< The highest step that it walks up, or down without leaving the ground.
  Fixed gravity = Fixed::ratio(981, 100);  ///< Its downward acceleration in the air. Scale it with your units.
  /// Its velocity in the air, apart from walking. To throw the character, set this and clear `ground`.
  Vec3 velocity{};
  BodyId ground{};       ///< What it stands on.
  Vec3 ground_normal{};  ///< The normal of `ground` where it stands.
  BodyId crushed_by{};   ///< What it overlaps and has no room to get out of.

  [[nodiscard]] bool grounded() const { return static_cast<bool>(ground); }
  bool operator==(const Character3D&) const = default;
};

/// What the player asks of a 3D character in one tick.
struct CharacterInput3D {
  Vec2 walk{};   ///< The velocity in the plane.
  Fixed jump{};  ///< If above 0 and on the ground, the upward speed of a jump.
  bool operator==(const CharacterInput3D&) const = default;
};

/// Sets the body's velocities for the coming step, with commands alone. Call it once before each step, after the
/// platforms have theirs. It does nothing to a frozen or disabled body. Throws Error if the body is gone, is static or
/// has no such volume, and for a value out of range.
void drive_character_3d(World& world, Character3D& character, const CharacterInput3D& input);

/// Brings `ground`, `ground_normal` and `crushed_by` up to date, as after a step. `drive_character_3d` begins with it.
void find_ground_3d(const World& world, Character3D& character);

}  // namespace fixstep
