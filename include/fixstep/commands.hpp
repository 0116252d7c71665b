#pragma once

#include <cstdint>
#include <variant>
#include <vector>

#include "fixstep/body.hpp"
#include "fixstep/joint.hpp"
#include "fixstep/settings.hpp"

namespace fixstep {

struct AddBody {
  BodyDef body;
  bool operator==(const AddBody&) const = default;
};

/// Also removes the body's joints.
struct RemoveBody {
  BodyId body;
  bool operator==(const RemoveBody&) const = default;
};

/// Changes what `value` sets.
struct SetBody {
  BodyId body;
  BodyDef value;
  bool operator==(const SetBody&) const = default;
};

/// A flick: also enables a body that was ejected or pocketed.
struct SetVelocity {
  BodyId body;
  Vec2 value;
  bool operator==(const SetVelocity&) const = default;
};

struct ApplyImpulse {
  BodyId body;
  Vec2 value;
  Setting<Vec2> point;  ///< In the world. Left out: the center of mass.
  bool operator==(const ApplyImpulse&) const = default;
};

/// Acts for the whole of the next tick.
struct ApplyForce {
  BodyId body;
  Vec2 value;
  Setting<Vec2> point;
  bool operator==(const ApplyForce&) const = default;
};

struct ApplyAngularImpulse {
  BodyId body;
  Fixed value;
  bool operator==(const ApplyAngularImpulse&) const = default;
};

/// Acts for the whole of the next tick.
struct ApplyTorque {
  BodyId body;
  Fixed value;
  bool operator==(const ApplyTorque&) const = default;
};

struct Teleport {
  BodyId body;
  Vec2 position;
  Setting<Fixed> angle;
  bool operator==(const Teleport&) const = default;
};

struct SetFilter {
  BodyId body;
  Setting<uint32_t> category;
  Setting<uint32_t> mask;
  bool operator==(const SetFilter&) const = default;
};

struct SetEnabled {
  BodyId body;
  bool value = true;
  bool operator==(const SetEnabled&) const = default;
};

struct SetShapeEnabled {
  BodyId body;
  uint32_t shape = 0;
  bool value = true;
  bool operator==(const SetShapeEnabled&) const = default;
};

struct SetGravity {
  Vec2 value;
  bool operator==(const SetGravity&) const = default;
};

struct SetWorld {
  WorldSettings value;
  bool operator==(const SetWorld&) const = default;
};

struct AddJoint {
  JointDef joint;
  bool operator==(const AddJoint&) const = default;
};

struct RemoveJoint {
  JointId joint;
  bool operator==(const RemoveJoint&) const = default;
};

struct SetJoint {
  JointId joint;
  JointDef value;
  bool operator==(const SetJoint&) const = default;
};

/// Two bodies do not meet in the next tick. A pair filter's decisions are recorded as these.
struct IgnorePair {
  BodyId a;
  BodyId b;
  bool operator==(const IgnorePair&) const = default;
};

/// Every change from outside is one of these plain values.
using Command = std::variant<AddBody, RemoveBody, SetBody, SetVelocity, ApplyImpulse, ApplyForce, ApplyAngularImpulse,
                             ApplyTorque, Teleport, SetFilter, SetEnabled, SetShapeEnabled, SetGravity, SetWorld,
                             AddJoint, RemoveJoint, SetJoint, IgnorePair>;

}  // namespace fixstep
