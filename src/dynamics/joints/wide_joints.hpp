#pragma once

#include <vector>

#include "dynamics/joints/joint_inertia.hpp"
#include "dynamics/joints/joint_rows.hpp"
#include "dynamics/solver/solver_bodies.hpp"

namespace fixstep::detail {

/// The joints that do not fit the lanes, solved one by one in the order in which they are added. Each pass works on
/// 64-bit copies of the velocities, and hands back only the net change.
class WideJoints {
 public:
  void clear();
  /// Sets a joint up, and tells `bodies` what speeds it may cause.
  void add(const SolverData& data, uint32_t slot, const JointInertia& inertia, SolverBodies& bodies);
  void warm_start(SolverBodies& bodies);
  void solve(SolverBodies& bodies);
  /// Runs after the bodies have moved.
  void relax(SolverBodies& bodies, uint32_t substep);
  /// Stores impulses and reactions, and flags the bodies as loaded.
  void finish(const SolverData& data);

 private:
  /// A body that joints can move. `end` is its place in `ends_`.
  struct Member {
    uint32_t end;
    uint32_t number;  ///< Among the solver's bodies.
    int64_t start_angle;
    Twist before;  ///< Its velocities as the pass began.
  };
  /// A body that follows its own motion whatever the joints do.
  struct Kinematic {
    uint32_t end;
    int64_t start_angle;
    Twist motion;
  };
  struct Active {
    JointRows rows;
    uint32_t slot = 0;
    uint32_t a = 0;
    uint32_t b = 0;
  };

  uint32_t add_end(const SolverData& data, uint32_t slot);
  void read_velocities(const SolverBodies& bodies);
  void write_velocities(SolverBodies& bodies) const;
  void follow_motion(const SolverBodies& bodies, uint32_t substeps_done);

  JointTiming timing_;
  std::vector<Active> active_;
  std::vector<JointBody> ends_;  ///< The first stands still, for targets.
  std::vector<Member> members_;
  std::vector<Kinematic> kinematics_;
  std::vector<uint32_t> end_of_number_;
};

}  // namespace fixstep::detail
