#pragma once

#include <vector>

#include "dynamics/joints/lane_joint.hpp"
#include "dynamics/joints/wide_joints.hpp"

namespace fixstep::detail {

/// The joints that are solved on SIMD lanes, directly on the solver's bodies. They are graph-colored, the oldest first,
/// so that a color can be solved in parallel. Those that do not fit are handed to `wide`.
class LaneJoints {
 public:
  void begin(const SolverData& data, SolverBodies& bodies, WideJoints& wide);
  /// Call it once the bodies have their scales.
  void pack(const SolverData& data, SolverBodies& bodies, WideJoints& wide);
  void warm_start(SolverBodies& bodies) { run_by_color(kernels_.warm_start, bodies); }
  void solve(SolverBodies& bodies) { run_by_color(kernels_.solve, bodies); }
  void relax(SolverBodies& bodies);
  void finish(const SolverData& data);

 private:
  /// The little that the passes on one thread read of a joint.
  struct Place {
    /// The bodies by their numbers in the solver. One that does not yield is `none`, until it gets a stand-in.
    uint32_t a = none;
    uint32_t b = none;
    uint32_t lane = none;  ///< Counted over all batches. Before that, its group. `none` if it does not fit.
    LaneJointSummary summary{};
    uint8_t shift = 0;  ///< Its island's scale.

    [[nodiscard]] uint32_t any_body() const { return std::min(a, b); }
  };

  /// Calls `work(begin, end)` for parts of the items, on threads if there are many.
  template <class Work>
  void split(size_t count, size_t grain, Work work) const;
  void color(const SolverData& data, SolverBodies& bodies, WideJoints& wide);
  void assign_lanes(const SolverData& data, SolverBodies& bodies);
  void run_in_any_order(JointKernels::Pass pass, SolverBodies& bodies);
  void run_by_color(JointKernels::Pass pass, SolverBodies& bodies);

  Workers workers_;
  JointKernels kernels_{};
  JointInertia inertia_;
  std::vector<LaneJoint> joints_;  ///< Beside the solver set's joints, as `places_` is.
  std::vector<Place> places_;
  std::vector<Unit> rotations_;        ///< By body.
  std::vector<uint32_t> used_colors_;  ///< By body, and a spare for those that do not yield.
  std::vector<uint32_t> group_lanes_;  ///< By color and class: how many lanes, and then the next one.
  std::vector<JointBatch> batches_;
  std::vector<JointBatchShape> shapes_;  ///< Of the batches in use. They are worked out here, where they are compact.
  std::vector<Run> colors_;              ///< The batches of each.
};

}  // namespace fixstep::detail
