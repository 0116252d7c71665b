#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "fixstep/quaternion.hpp"
#include "fixstep/shapes.hpp"
#include "fixstep/volumes.hpp"

namespace fixstep {

/// A generational handle. The default one names no body.
struct BodyId {
  uint32_t index = 0;
  uint32_t generation = 0;
  explicit operator bool() const { return generation != 0; }
  bool operator==(const BodyId&) const = default;
};

/// A body's handle, with the game's key for it.
struct BodyRef {
  BodyId body{};     ///< The handle.
  uint64_t key = 0;  ///< The body's `key`.
  bool operator==(const BodyRef&) const = default;
};

/// How a body moves.
enum class BodyType : uint8_t {
  Dynamic,    ///< Moved by gravity, forces and contacts.
  Kinematic,  ///< Moves at the velocity that it is given, and nothing deflects it.
  Static,     ///< Never moves by itself, and has no velocity.
};

/// What a dynamic body does when it meets another.
enum class Response : uint8_t {
  Impulse,  ///< Bounces and stacks as a rigid body.
  Push,     ///< Overlapping bodies ease apart, as in a crowd.
  Slide,    ///< Stops at what blocks it and slides along.
  Bounce,   ///< Reflects off what blocks it at full speed.
};

/// How a body rubs against the table, through `ground_friction`.
enum class GroundContact : uint8_t {
  Point,  ///< Sliding and spin are each slowed in full, and end at their own times.
  Disc,   ///< It rubs evenly all over, so sliding and spin slow each other less and end together.
};

/// Makes a body with one circle a solid sphere on a table that is seen from above. These are its cloth.
struct Ball {
  Fixed sliding_friction = Fixed::ratio(1, 5);          ///< While it slips, it is slowed by this times `table_gravity`.
  Fixed rolling_friction = Fixed::ratio(1, 100);        ///< While it rolls, it is slowed by this times `table_gravity`.
  Fixed spinning_friction = Fixed::ratio(127, 10'000);  ///< Side spin falls by 5 times this times g / 2R a second.
  /// Between balls, `friction` falls toward `least_friction` as e^(-slip speed / this). 0: it does not fall.
  Fixed friction_falloff{};
  Fixed least_friction{};  ///< The friction between balls at a high slip speed, if `friction_falloff` is given.
  bool operator==(const Ball&) const = default;
};

/// Makes a static or kinematic body a patch of the board. It acts on a body while that body's center is inside.
struct Zone {
  Setting<Fixed> ground_friction{};   ///< Replaces the body's own. It does not act on a ball.
  Setting<Fixed> linear_damping{};    ///< Replaces the body's own.
  Setting<Fixed> sliding_friction{};  ///< Replaces a ball's own.
  Setting<Fixed> rolling_friction{};  ///< Replaces a ball's own.
  Vec2 acceleration{};                ///< Is added, as by a slope. A ball that rolls gains 5/7 of it.
  bool operator==(const Zone&) const = default;
};

/// A new body, or a change to one. A new body takes defaults for what is left out; a change leaves that as it is.
struct BodyDef {
  Setting<std::string> name{};           ///< Unique unless empty. Not part of the hash.
  Setting<uint64_t> key{};               ///< The game's own 64-bit number for the body, unique unless 0.
  Setting<BodyType> type{};              ///< How the body moves.
  Setting<Vec2> position{};              ///< The origin of the shapes.
  Setting<Fixed> angle{};                ///< In radians, counter-clockwise.
  Setting<Vec2> velocity{};              ///< The velocity of the center of mass.
  Setting<Fixed> angular_velocity{};     ///< In radians per second.
  Setting<Fixed> elevation{};            ///< A third axis for 3D games, which contacts ignore.
  Setting<Fixed> vertical_velocity{};    ///< The change of `elevation` per second.
  Setting<Geometry> shape{};             ///< One shape: short for `shapes` with one entry.
  Setting<std::vector<Shape>> shapes{};  ///< Several shapes, in place of `shape`.
  Setting<Fixed> mass{};                 ///< Spread over the shapes that are not sensors. It replaces a `density`.
  Setting<Fixed> inertia{};              ///< The moment of inertia; 0 locks rotation. Left out: from the shapes.
  Setting<Fixed> gyration_radius{};      ///< sqrt(inertia / mass), in place of an `inertia` that is too large to write.
  Setting<bool> inertia_from_shapes{};   ///< True drops an earlier `inertia` or `gyration_radius`.
  Setting<Fixed> restitution{};          ///< The fraction of the closing speed that a bounce gives back.
  Setting<Fixed> friction{};             ///< The coefficient of friction against other bodies.
  Setting<Fixed> linear_damping{};       ///< Per second: speed falls as e^(-c t).
  Setting<Fixed> angular_damping{};      ///< Per second: spin falls as e^(-c t).
  Setting<Fixed> ground_friction{};      ///< A constant deceleration, as of a puck on a table. It slows spin too.
  Setting<Fixed> gravity_scale{};        ///< Multiplies the world's gravity for this body.
  Setting<Response> response{};          ///< What a dynamic body does when it meets another. Left out: the world's.
  Setting<bool> enabled{};               ///< A disabled body holds still, meets nothing and is hidden from queries.
  /// Holds still and cannot be moved. Once unfrozen, it goes on with the velocities it had.
  Setting<bool> frozen{};
  Setting<bool> sensor{};          ///< Reports what enters and leaves it, and blocks nothing.
  Setting<bool> senses_sensors{};  ///< As a sensor, it reports other sensors too.
  /// A sensor that stops and disables a dynamic body when that body's center enters.
  Setting<bool> pocket{};
  Setting<bool> one_way{};       ///< Blocks only what comes from the side of the shape's +y axis.
  Setting<uint32_t> category{};  ///< Bits that say what the body is.
  /// Two bodies meet when each one's `category` shares a bit with the other's `mask`.
  Setting<uint32_t> mask{};
  Setting<uint32_t> group{};  ///< Bodies in the same group never meet, unless the group is 0.
  Setting<uint32_t> scope{};  ///< Bodies meet only if their scopes are equal, or if either is 0.
  Setting<Fixed> density{};   ///< Mass per unit of area, in place of `mass`. The mass then follows the shapes.
  /// A round shape's rolling is resisted by a torque of up to this times its radius times the normal force.
  Setting<Fixed> rolling_resistance{};
  /// Makes it a belt: its surface runs clockwise round each shape at this speed, so a floor's top runs along +x.
  Setting<Fixed> surface_speed{};
  /// A `hit` event is raised in each tick in which one of its contacts takes more normal impulse than this.
  /// Left out: never.
  Setting<Fixed> hit_threshold{};
  Setting<bool> lock_x{};  ///< A dynamic body's center of mass does not move along the world's x axis.
  Setting<bool> lock_y{};  ///< A dynamic body's center of mass does not move along the world's y axis.
  /// Of two `push` bodies, the one with the higher number does not yield: it blocks the other, or moves it aside.
  Setting<int32_t> push_priority{};
  Setting<Fixed> max_speed{};  ///< This body's top speed, in place of the world's. Left out: the world's.
  Setting<bool> scenery{};     ///< Its motion does not keep the world from being settled.
  /// As a pocket, it takes only a body that is slower than this. Left out: any body.
  Setting<Fixed> pocket_speed{};
  Setting<Zone> zone{};                     ///< Makes it a patch of the board, which blocks nothing.
  Setting<GroundContact> ground_contact{};  ///< How `ground_friction` is shared between sliding and spin.
  Setting<Ball> ball{};                     ///< Makes it a sphere that slides, rolls and spins on a cloth.
  /// A ball's angular velocity about x and y. One that rolls along +x at the speed v has [0, v / radius].
  Setting<Vec2> roll{};
  Setting<Quaternion> orientation{};  ///< How a ball is turned in space, to draw its markings. It is normalized.
  /// For a static or kinematic body: where it meets a ball, as a height above the cloth in that ball's radii.
  Setting<Fixed> nose_height{};
  Setting<std::vector<Volume>> volumes{};  ///< Shapes in three dimensions, which queries see and contacts do not.
  /// Turns the volumes about the body's origin, before `angle` turns them about the vertical. It is normalized.
  Setting<Quaternion> tilt{};
  bool operator==(const BodyDef&) const = default;
};

/// The values of a body that a step changes.
struct BodyState {
  Vec2 position{};            ///< The origin of the shapes.
  Fixed angle{};              ///< In radians, within [-pi, pi].
  Vec2 velocity{};            ///< The velocity of the center of mass.
  Fixed angular_velocity{};   ///< In radians per second.
  Fixed elevation{};          ///< The position on the third axis.
  Fixed vertical_velocity{};  ///< The change of `elevation` per second.
  bool enabled = true;        ///< False once the body is disabled, ejected or pocketed.
  bool asleep = false;        ///< Whether steps skip it until something wakes it. False for a static body.
  Vec2 roll{};                ///< A ball's angular velocity about x and y.
  Quaternion orientation{};   ///< How a ball is turned in space, by its roll and its side spin together.
  Quaternion tilt{};          ///< How the volumes are turned before `angle` turns them. Only commands change it.
  bool operator==(const BodyState&) const = default;
};

/// The world's own arrays, indexed by BodyId::index and valid until it next changes. Unused entries hold zeros.
struct BodyColumns {
  std::span<const Vec2> center;  ///< The center of mass: the position, unless the shapes are off-center.
  std::span<const Fixed> angle;
  std::span<const Vec2> velocity;
  std::span<const Fixed> angular_velocity;
  std::span<const Fixed> elevation;
  std::span<const Fixed> vertical_velocity;
};

}  // namespace fixstep
