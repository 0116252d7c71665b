#pragma once

#include "world/engine.hpp"

namespace fixstep::detail {

/// What a command made, if anything.
struct Made {
  BodyId body;
  JointId joint;
};

/// Carries out a validated command. On Error nothing has changed.
Made execute(Engine& engine, const Command& command);

}  // namespace fixstep::detail
