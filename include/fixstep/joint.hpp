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

enum class JointType : uint8_t {
  Distance,   ///< Keeps the anchors `length` apart. With `frequency` it is a spring.
  Rope,       ///< Keeps the anchors at most `length` apart.
  Revolute,   ///< A hinge. Limits and motor act on the angle.
  Prismatic,  ///< Slides along `axis`. Limits and motor act on the travel.
  Weld,       ///< Holds position and angle.
  Wheel,      ///< Turns freely on a spring along `axis`. Limits act on the travel, the motor on the angle.
  Target,     ///< Drags `b`'s anchor to the world point `target`. Takes no `a`.
};

struct JointDef {
  std::string name{};  ///< Unique unless empty. Not part of the hash.
  JointType type = JointType::Distance;
  BodyId a{};
  BodyId b{};
  Vec2 anchor_a{};  ///< In the body's own frame.
  Vec2 anchor_b{};
  Setting<Fixed> length{};  ///< Left out: as the anchors stand.
  Setting<Fixed>
      reference_angle{};  ///< The angle of `b` less that of `a` which counts as zero. Left out: as they stand.
  Vec2 axis{1, 0};        ///< In the frame of `a`.
  Vec2 target{};
  Fixed frequency{};  ///< Of the spring, in hertz. 0 means none.
  Fixed damping_ratio{};
  Setting<Fixed> lower{};
  Setting<Fixed> upper{};
  Fixed motor_speed{};
  Fixed max_motor_force{};       ///< A torque where the motor turns. 0 means no motor.
  Setting<Fixed> max_force{};    ///< The most that a target joint pulls with.
  Setting<Fixed> break_force{};  ///< Past this the joint is removed, with a JointBreak event.
  Setting<Fixed> break_torque{};
  bool collide_connected = false;
  bool operator==(const JointDef&) const = default;
};

/// What a joint applied to `b` in the last tick.
struct JointReaction {
  Vec2 force{};
  Fixed torque{};
};

}  // namespace fixstep
