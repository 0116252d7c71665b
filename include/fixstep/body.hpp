#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "fixstep/shapes.hpp"

namespace fixstep {

/// A generational handle. The default one names no body.
struct BodyId {
  uint32_t index = 0;
  uint32_t generation = 0;
  explicit operator bool() const { return generation != 0; }
  bool operator==(const BodyId&) const = default;
};

/// A body as the game knows it.
struct BodyRef {
  BodyId body{};
  uint64_t key = 0;
  bool operator==(const BodyRef&) const = default;
};

enum class BodyType : uint8_t { Dynamic, Kinematic, Static };

/// What a dynamic body does when it meets another.
enum class Response : uint8_t {
  Impulse,  ///< Impacts at their true time, and resting contact.
  Push,     ///< Overlapping bodies ease apart, as in a crowd.
  Slide,    ///< Stops at what blocks it and slides along.
  Bounce,   ///< Reflects off what blocks it at full speed.
};

/// Describes a new body, or a change to one. What is left out takes the world's default, or stays as it is.
struct BodyDef {
  Setting<std::string> name{};  ///< Unique unless empty. Not part of the hash.
  Setting<uint64_t> key{};      ///< The game's own; unique unless 0.
  Setting<BodyType> type{};
  Setting<Vec2> position{};  ///< The origin of the shapes.
  Setting<Fixed> angle{};
  Setting<Vec2> velocity{};  ///< Of the center of mass.
  Setting<Fixed> angular_velocity{};
  Setting<Fixed> elevation{};
  Setting<Fixed> vertical_velocity{};
  Setting<Geometry> shape{};  ///< Short for `shapes` with one plain entry.
  Setting<std::vector<Shape>> shapes{};
  Setting<Fixed> mass{};
  Setting<Fixed> inertia{};             ///< 0 locks rotation.
  Setting<Fixed> gyration_radius{};     ///< sqrt(inertia / mass), for an inertia that Fixed cannot hold.
  Setting<bool> inertia_from_shapes{};  ///< True drops an earlier `inertia` or `gyration_radius`.
  Setting<Fixed> restitution{};
  Setting<Fixed> friction{};
  Setting<Fixed> linear_damping{};
  Setting<Fixed> angular_damping{};
  Setting<Fixed> ground_friction{};
  Setting<Fixed> gravity_scale{};
  Setting<Response> response{};
  Setting<bool> enabled{};
  Setting<bool> frozen{};  ///< Holds still and is immovable, then goes on with the velocities it had.
  Setting<bool> sensor{};
  Setting<bool> senses_sensors{};
  Setting<bool> pocket{};   ///< A sensor that stops and disables a dynamic body as its center enters.
  Setting<bool> one_way{};  ///< Blocks only what comes from the side of the shape's +y axis.
  Setting<uint32_t> category{};
  Setting<uint32_t> mask{};
  Setting<uint32_t> group{};  ///< Bodies of one group other than 0 never meet.
  Setting<uint32_t> scope{};  ///< Bodies meet if their scopes are equal, or if either is 0.
  bool operator==(const BodyDef&) const = default;
};

/// What a step changes about a body. The angle is within [-pi, pi].
struct BodyState {
  Vec2 position{};
  Fixed angle{};
  Vec2 velocity{};
  Fixed angular_velocity{};
  Fixed elevation{};
  Fixed vertical_velocity{};
  bool enabled = true;
  bool asleep = false;
  bool operator==(const BodyState&) const = default;
};

/// The world's own arrays, indexed by BodyId::index and valid until it next changes. Unused entries hold zeros.
struct BodyColumns {
  std::span<const Vec2> center;  ///< Of mass: the position, unless the shapes are off-center.
  std::span<const Fixed> angle;
  std::span<const Vec2> velocity;
  std::span<const Fixed> angular_velocity;
  std::span<const Fixed> elevation;
  std::span<const Fixed> vertical_velocity;
};

}  // namespace fixstep
