#pragma once

#include <cstdint>

#include "fixstep/body.hpp"
#include "fixstep/limits.hpp"

namespace fixstep {

/// How a pair's value follows from its two shapes'.
enum class Mixing : uint8_t { Average, Min, Max, Multiply };

enum class BoundsMode : uint8_t {
  Clamp,  ///< Drops the outward velocity.
  Eject,  ///< Stops and disables the body, and raises BoundsExit.
};

/// Limits on the centers of dynamic and kinematic bodies.
struct Bounds {
  Vec2 min{};
  Vec2 max{};
  BoundsMode mode = BoundsMode::Clamp;
  bool operator==(const Bounds&) const = default;
};

struct WorldSettings {
  uint32_t tick_rate = 60;
  uint32_t substeps = 4;  ///< For pushes, resting contacts and joints. Impacts need none.
  Vec2 gravity{};
  Response response = Response::Impulse;  ///< For bodies that are added without one.
  Fixed push_strength = 15;
  Fixed max_speed = 100'000;
  Fixed settle_speed = Fixed::ratio(1, 100);
  bool sleep = true;
  Setting<Bounds> bounds{};
  Mixing restitution_mixing = Mixing::Average;
  Mixing friction_mixing = Mixing::Average;
  Setting<Fixed> restitution_override{};  ///< Replaces every pair's restitution.
  Setting<Fixed> cell_size{};             ///< A hint for speed. Not part of the hash.
  BodyDef defaults{};                     ///< For what a new body leaves out. Not part of the hash.
  bool operator==(const WorldSettings&) const = default;
};

namespace presets {

WorldSettings crowd();  ///< Strategy-game units that shove past each other.
WorldSettings flick();  ///< Pieces that slide on a board, seen from above.
WorldSettings rigid();  ///< A side view with gravity.

}  // namespace presets

}  // namespace fixstep
