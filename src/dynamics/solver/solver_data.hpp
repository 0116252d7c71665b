#pragma once

#include "dynamics/solver/interval.hpp"
#include "dynamics/step/contact_reports.hpp"
#include "dynamics/step/external_forces.hpp"
#include "dynamics/step/pair_lists.hpp"
#include "dynamics/step/solver_set.hpp"

namespace fixstep::detail {

/// What the solver stage reads (const) and writes.
struct SolverStageData {
  const WorldSettings& settings;
  const Timing& timing;
  const Workers& workers;
  const ExternalForces& forces;
  Bodies& bodies;  ///< Their velocities and refinement.
  Motions& motions;
  SolvedPaths& paths;
  PairTable<Contact>& contacts;  ///< Their colors, impulses, separations and slack.
  Joints& joints;                ///< Their impulses and reactions.
  PairCache& pair_cache;         ///< Only `clear`.
  ContactReports& reports;
  PairLists& pair_lists;  ///< They grow where a new motion leaves its box.
};

/// One run of the solver: some islands, over a part of the tick. Their local time is its start. Bodies that do not
/// yield may have an earlier one.
struct SolverData : SolverStageData {
  const SolverSet& solver_set;
  const SolverInterval& interval;
};

}  // namespace fixstep::detail
