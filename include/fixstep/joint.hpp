#pragma once

#include <cstdint>
#include <string>

#include "fixstep/body.hpp"

namespace fixstep {

/// A generational handle. The default one names no joint.
struct JointId {
  uint32_t index = 0;
  uint32_t generation = 0;
  explicit operator bool() const { return generation != 0; }
  bool operator==(const JointId&) const = default;
};

/// What a joint holds.
enum class JointType : uint8_t {
  Distance,   ///< Keeps the anchors `length` apart. With `frequency` it is a spring.
  Rope,       ///< Keeps the anchors at most `length` apart.
  Revolute,   ///< A hinge. Limits and motor act on the angle.
  Prismatic,  ///< Slides along `axis`. Limits and motor act on the travel.
  Weld,       ///< Holds position and angle.
  Wheel,      ///< Turns freely on a spring along `axis`. Limits act on the travel, the motor on the angle.
  Target,     ///< Drags `b`'s anchor to the world point `target`. Takes no `a`.
  Motor,      ///< Drives the anchors together with at most `max_force`, and the angle to 0 with `max_motor_force`.
};

/// A joint, which ties a point of body `b` to a point of body `a`.
struct JointDef {
  std::string name{};                    ///< Unique unless empty. Not part of the hash.
  JointType type = JointType::Distance;  ///< What the joint holds.
  BodyId a{};                            ///< The first body. A target joint takes none.
  BodyId b{};                            ///< The second body.
  Vec2 anchor_a{};                       ///< The point of `a`, in its own frame.
  Vec2 anchor_b{};                       ///< The point of `b`, in its own frame.
  /// The length of a distance or rope joint. Left out: the anchors' present distance.
  Setting<Fixed> length{};
  /// The angle of `b` minus that of `a` at which the joint's angle is 0. Left out: the present one.
  Setting<Fixed> reference_angle{};
  /// The direction in which a prismatic or wheel joint slides, in the frame of `a`.
  Vec2 axis{1, 0};
  Vec2 target{};           ///< The world point that a target joint pulls toward.
  Fixed frequency{};       ///< The spring's frequency in hertz; 0 means no spring.
  Fixed damping_ratio{};   ///< The spring's damping; 1 is critical.
  Setting<Fixed> lower{};  ///< The lower limit of the angle, travel or length.
  Setting<Fixed> upper{};  ///< The upper limit of the angle, travel or length.
  /// The speed that the motor aims at. One that turns is limited to 10,000 radians per second.
  Fixed motor_speed{};
  Fixed max_motor_force{};         ///< The motor's greatest force or torque; 0 means no motor.
  Setting<Fixed> max_force{};      ///< The greatest force that a target or motor joint pulls with.
  Setting<Fixed> break_force{};    ///< A greater force removes the joint and raises an event.
  Setting<Fixed> break_torque{};   ///< A greater torque removes the joint and raises an event.
  bool collide_connected = false;  ///< Whether the two bodies still collide with each other.
  bool operator==(const JointDef&) const = default;
};

/// What a joint applied to `b` in the last tick.
struct JointReaction {
  Vec2 force{};    ///< The mean force at the anchor.
  Fixed torque{};  ///< The mean torque about the anchor.
};

}  // namespace fixstep
