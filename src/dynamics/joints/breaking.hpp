#pragma once

#include "dynamics/step/event_log.hpp"
#include "dynamics/step/motions.hpp"
#include "dynamics/step/solver_set.hpp"
#include "state/joints/joints.hpp"

namespace fixstep::detail {

/// Removes the solved joints that bore more than their `break_force` or `break_torque`, and raises JointBreak.
///
/// It must run after the last pair of the tick is listed. A joint keeps its bodies from meeting, and the moment at
/// which a pair is listed depends on the grid.
void break_overloaded_joints(const SolverSet& solver_set, Joints& joints, Bodies& bodies, Motions& motions,
                             EventLog& events);

}  // namespace fixstep::detail
