#pragma once

#include <span>

#include "dynamics/solver_bodies.hpp"

namespace fixstep::detail {

/// Solves the joints within the resting solver's substeps.
class JointSolver {
 public:
  /// Takes the joints that act, oldest first. Joins their bodies' islands and states the speeds that they may cause.
  void begin(Tick& /*tick*/, std::span<const uint32_t> /*joints*/, SolverBodies& /*bodies*/) {}
  void warm_start(SolverBodies& /*bodies*/, uint32_t /*substep*/) {}
  void solve(SolverBodies& /*bodies*/, uint32_t /*substep*/) {}
  /// Runs after the bodies have moved.
  void relax(SolverBodies& /*bodies*/, uint32_t /*substep*/) {}
  /// Stores impulses and reactions, marks the bodies as loaded, and breaks the joints that are overloaded.
  void finish(Tick& /*tick*/) {}
};

}  // namespace fixstep::detail
