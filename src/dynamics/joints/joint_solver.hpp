#pragma once

#include "dynamics/joints/lane_joints.hpp"
#include "dynamics/joints/wide_joints.hpp"

namespace fixstep::detail {

/// Solves the joints within the contact solver's substeps: on SIMD lanes those that fit them, and then the rest.
class JointSolver {
 public:
  /// Sets up the joints of the solver set, and tells `bodies` what speeds they may cause.
  void begin(const SolverData& data, SolverBodies& bodies);
  /// Call it once the bodies have their scales.
  void pack(const SolverData& data, SolverBodies& bodies);
  void warm_start(SolverBodies& bodies);
  void solve(SolverBodies& bodies);
  /// Runs after the bodies have moved.
  void relax(SolverBodies& bodies, uint32_t substep);
  /// Stores impulses and reactions, and flags the bodies as loaded.
  void finish(const SolverData& data);

 private:
  LaneJoints lanes_;
  WideJoints wide_;
  bool any_ = false;
};

}  // namespace fixstep::detail
