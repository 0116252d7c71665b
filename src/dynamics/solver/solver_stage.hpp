#pragma once

#include "dynamics/solver/contact_solver.hpp"

namespace fixstep::detail {

/// Finds the islands of a solver set, and runs the contact solver on them.
class SolverStage {
 public:
  void run(const SolverStageData& data, SolverSet& set);

 private:
  ContactSolver solver_;
};

}  // namespace fixstep::detail
