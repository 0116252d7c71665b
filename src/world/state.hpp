#pragma once

#include <vector>

#include "bodies/bodies.hpp"
#include "dynamics/joints.hpp"
#include "dynamics/load.hpp"
#include "dynamics/pairs.hpp"
#include "dynamics/particles.hpp"
#include "fixstep/world.hpp"

namespace fixstep::detail {

struct ScheduledCommand {
  uint64_t tick = 0;
  Command command;
  bool operator==(const ScheduledCommand&) const = default;
};

FIXSTEP_RECORD(ScheduledCommand, "scheduled", FIXSTEP_FIELD(tick), FIXSTEP_FIELD(command));

/// Everything that the future of a world depends on. Copying it is a checkpoint; its Schema is a snapshot.
struct State {
  WorldSettings settings;
  uint64_t tick = 0;
  Bodies bodies;
  Pairs pairs;
  Joints joints;
  std::vector<Load> loads;                  ///< For the next step. Their order affects nothing.
  std::vector<IgnorePair> ignored;          ///< Likewise.
  std::vector<ScheduledCommand> scheduled;  ///< By tick, and then in the order of scheduling.
  Particles particles;
};

FIXSTEP_RECORD(State, "state", FIXSTEP_FIELD(settings), FIXSTEP_FIELD(tick), FIXSTEP_FIELD(bodies),
               FIXSTEP_FIELD(pairs), FIXSTEP_FIELD(joints), FIXSTEP_FIELD(loads), FIXSTEP_FIELD(ignored),
               FIXSTEP_FIELD(scheduled), FIXSTEP_FIELD(particles));

const State& state_of(const World& world);

/// Replaces a world's state, brings its caches up to date and tells its observers. Once warm it does not allocate.
void restore_state(World& world, const State& state);

}  // namespace fixstep::detail
