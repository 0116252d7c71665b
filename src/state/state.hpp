#pragma once

#include <vector>

#include "base/reflect/assign.hpp"
#include "fixstep/commands.hpp"
#include "state/bodies/bodies.hpp"
#include "state/bodies/moves.hpp"
#include "state/bodies/paths.hpp"
#include "state/contacts/pairs.hpp"
#include "state/forces/pending_force.hpp"
#include "state/joints/joints.hpp"
#include "state/particles/particles.hpp"

namespace fixstep::detail {

struct ScheduledCommand {
  uint64_t tick = 0;
  Command command;
  bool operator==(const ScheduledCommand&) const = default;
};

FIXSTEP_RECORD(ScheduledCommand, "scheduled", FIXSTEP_FIELD(tick), FIXSTEP_FIELD(command));

/// Everything that the future of a world depends on. A checkpoint is a copy of it, and a snapshot saves its fields.
struct State {
  WorldSettings settings;
  uint64_t tick = 0;
  Bodies bodies;
  Pairs pairs;
  Joints joints;
  std::vector<PendingForce> pending_forces;  ///< For the next step. Their order never affects a result.
  std::vector<IgnorePair> ignored;           ///< Also for the next step, and in any order.
  std::vector<ScheduledCommand> scheduled;   ///< By tick, and then in the order of scheduling.
  Particles particles;
  Moves moves;
  SliderPaths paths;
};

FIXSTEP_RECORD(State, "state", FIXSTEP_FIELD(settings), FIXSTEP_FIELD(tick), FIXSTEP_FIELD(bodies),
               FIXSTEP_FIELD(pairs), FIXSTEP_FIELD(joints), field("loads", &Self::pending_forces),
               FIXSTEP_FIELD(ignored), FIXSTEP_FIELD(scheduled), FIXSTEP_FIELD(particles), FIXSTEP_FIELD(moves),
               FIXSTEP_FIELD(paths));

/// Assigns, and is quicker than `=` when the two are states of one game.
inline void copy_state(State& to, const State& from) {
  to.joints.copy_from(from.joints);
  assign_all_but<&State::joints>(to, from);
}

}  // namespace fixstep::detail
