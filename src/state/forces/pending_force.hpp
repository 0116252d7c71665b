#pragma once

#include "base/reflect/schema.hpp"
#include "fixstep/body.hpp"

namespace fixstep::detail {

/// A force or torque for the coming tick, as the change of velocity that it makes.
struct PendingForce {
  BodyId body;
  Vec2 velocity;
  Fixed angular_velocity;
  bool operator==(const PendingForce&) const = default;
};

FIXSTEP_RECORD(PendingForce, "load", FIXSTEP_FIELD(body), FIXSTEP_FIELD(velocity), FIXSTEP_FIELD(angular_velocity));

}  // namespace fixstep::detail
