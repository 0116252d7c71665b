#pragma once

#include <vector>

#include "dynamics/collide/narrow_phase.hpp"
#include "dynamics/joints/joint_solver.hpp"
#include "dynamics/solver/coloring.hpp"
#include "dynamics/solver/solver_bodies.hpp"

namespace fixstep::detail {

/// Solves resting contacts and joints over a tick's substeps: soft constraints with warm starting and a relax pass.
/// It replaces the flights and the velocities of the bodies that it is given.
class RestingSolver {
 public:
  void run(Tick& tick, NarrowPhase& narrow);
  void remove_broken_joints(Tick& tick) { joints_.remove_broken(tick.joints); }

  /// The bodies and their islands, until the next run.
  [[nodiscard]] const SolverBodies& bodies() const { return bodies_; }

 private:
  /// What packing a contact needs to know of its pair.
  struct Terms {
    int64_t size;  ///< The pair's.
    int64_t swing_a;
    int64_t swing_b;
    uint32_t candidate;
    uint32_t level;  ///< Among the lanes' bodies, the one that does not yield, if there is one.
  };

  void describe(const Tick& tick, uint32_t candidate, uint32_t row);
  void link_contacts(Tick& tick, NarrowPhase& narrow);
  void assign_lanes(const Tick& tick);
  void pack(const Tick& tick, uint32_t place);
  [[nodiscard]] int64_t push_limit(int64_t size) const;
  void run_pass(const Tick& tick, LaneKernels::Pass pass);
  void unpack(Tick& tick, NarrowPhase& narrow, uint32_t place);
  void note_loads(Tick& tick, const NarrowPhase& narrow);
  void begin_touches(Tick& tick);

  SolverBodies bodies_;
  JointSolver joints_;
  Coloring coloring_;
  std::vector<Link> links_;
  std::vector<Terms> terms_;
  std::vector<uint32_t> beginnings_;   ///< Places among the links.
  std::vector<uint8_t> loaded_;        ///< By body, and a spare for those that do not yield.
  std::vector<uint32_t> group_lanes_;  ///< By color, region and class of rows: how many lanes, and then the next one.
  std::vector<Batch> batches_;
  std::vector<BatchRows> batch_rows_;
  /// The batches of each color that is in use. Those before the first hold one leftover each.
  std::vector<Run> colors_;
  uint32_t leftover_batches_ = 0;
  int64_t least_push_limit_ = 0;
  int64_t substeps_per_second_ = 0;
  int64_t largest_separation_ = 0;
};

}  // namespace fixstep::detail
