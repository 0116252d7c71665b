#pragma once

#include "base/reflect/schema.hpp"
#include "fixstep/joint.hpp"
#include "fixstep/limits.hpp"

// The field lists of fixstep/joint.hpp.
namespace fixstep::detail {

// clang-format off
FIXSTEP_ENUM(JointType, "distance", "rope", "revolute", "prismatic", "weld", "wheel", "target", "motor");

FIXSTEP_RECORD(JointDef, "joint",
  FIXSTEP_UNHASHED(name),
  FIXSTEP_FIELD(type),
  FIXSTEP_FIELD(a),
  FIXSTEP_FIELD(b),
  FIXSTEP_FIELD(anchor_a).within(limits::max_size),
  FIXSTEP_FIELD(anchor_b).within(limits::max_size),
  FIXSTEP_FIELD(length).between(0, 4 * limits::coordinate),
  FIXSTEP_FIELD(reference_angle).within(limits::max_size),
  FIXSTEP_FIELD(axis).within(limits::max_size),
  FIXSTEP_FIELD(target).within(limits::coordinate),
  FIXSTEP_FIELD(frequency).between(0, limits::tick_rate),
  FIXSTEP_FIELD(damping_ratio).between(0, limits::damping),
  FIXSTEP_FIELD(lower).within(limits::max_size),
  FIXSTEP_FIELD(upper).within(limits::max_size),
  FIXSTEP_FIELD(motor_speed).within(limits::speed),
  FIXSTEP_FIELD(max_motor_force).between(0, limits::force),
  FIXSTEP_FIELD(max_force).between(0, limits::force),
  FIXSTEP_FIELD(break_force).between(0, limits::force),
  FIXSTEP_FIELD(break_torque).between(0, limits::force),
  FIXSTEP_FIELD(collide_connected));

FIXSTEP_RECORD(JointReaction, "joint_reaction", FIXSTEP_FIELD(force), FIXSTEP_FIELD(torque));
// clang-format on

}  // namespace fixstep::detail
