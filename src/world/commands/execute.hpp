#pragma once

#include "world/engine.hpp"

namespace fixstep::detail {

/// What a command made, if anything.
struct Made {
  BodyId body;
  JointId joint;
  ParticleSystemId system;
  ParticleId particle;
};

/// Carries out a validated command. On Error nothing has changed.
Made execute(Engine& engine, const Command& command);

/// The one path by which anything changes a world: validates, executes and tells the observers.
Made submit(World& world, const Command& command);
/// The same for a command that is validated already.
Made submit_valid(World& world, const Command& command);

}  // namespace fixstep::detail
