#include "dynamics/joints/joint_solver.hpp"

namespace fixstep::detail {

void JointSolver::begin(const SolverData& data, SolverBodies& bodies) {
  any_ = !data.solver_set.joints.empty();
  if (!any_) return;
  wide_.clear();
  lanes_.begin(data, bodies, wide_);
}

void JointSolver::pack(const SolverData& data, SolverBodies& bodies) {
  if (any_) lanes_.pack(data, bodies, wide_);
}

void JointSolver::warm_start(SolverBodies& bodies) {
  if (!any_) return;
  lanes_.warm_start(bodies);
  wide_.warm_start(bodies);
}

void JointSolver::solve(SolverBodies& bodies) {
  if (!any_) return;
  lanes_.solve(bodies);
  wide_.solve(bodies);
}

void JointSolver::relax(SolverBodies& bodies, uint32_t substep) {
  if (!any_) return;
  lanes_.relax(bodies);
  wide_.relax(bodies, substep);
}

void JointSolver::finish(const SolverData& data) {
  if (!any_) return;
  for (const uint32_t slot : data.solver_set.joints) data.joints.open(slot);
  lanes_.finish(data);
  wide_.finish(data);
}

}  // namespace fixstep::detail
