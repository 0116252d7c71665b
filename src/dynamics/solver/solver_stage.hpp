#pragma once

#include "dynamics/solver/contact_solver.hpp"
#include "dynamics/solver/island_plans.hpp"

namespace fixstep::detail {

/// Plans the islands of a solver set, and runs the contact solver once for each plan.
///
/// A run may stop short of the end of the tick. Continuous collision then takes those bodies up to its end, and calls
/// `run` again.
class SolverStage {
 public:
  /// Solves from the start of a slice of the tick, which must be the local time of the set's bodies. At any slice but
  /// the first, their velocities must be those of that time.
  void run(const SolverStageData& data, SolverSet& set, uint32_t slice);

  /// Call these round the crowd stage, so that later runs keep what it adds to the paths of the solver's bodies.
  static void before_pushes(const SolverStageData& data, const SolverSet& set);
  static void after_pushes(const SolverStageData& data, const SolverSet& set);

  /// The slots whose runs stopped short. The caller clears it.
  std::vector<uint32_t>& unfinished() { return unfinished_; }
  [[nodiscard]] bool has_unfinished() const { return !unfinished_.empty(); }

  /// Call it once no more runs will come in this tick.
  void finish(ContactReports& reports) { solver_.impulses().flush(reports); }

 private:
  struct Part {
    IslandPlan plan;
    SolverSet set;
  };

  void solve(const SolverStageData& data, const SolverSet& set, uint32_t slice);
  size_t split(const SolverStageData& data, const SolverSet& set);

  IslandPlanner planner_;
  ContactSolver solver_;
  std::vector<Part> parts_;
  std::vector<uint32_t> part_of_;  ///< By body.
  std::vector<uint32_t> unfinished_;
};

}  // namespace fixstep::detail
