#pragma once

#include <span>
#include <vector>

#include "dynamics/joints/joint_rows.hpp"

namespace fixstep::detail {

/// Solves the joints within the resting solver's substeps. Each pass works on 64-bit copies of the velocities and hands
/// back only the net change, so a tension far above the bodies' speeds never has to fit a lane.
class JointSolver {
 public:
  /// Takes the joints that act, oldest first. Joins their bodies' islands and states the speeds that they may cause.
  void begin(Tick& tick, std::span<const uint32_t> joints, SolverBodies& bodies);
  void warm_start(SolverBodies& bodies, uint32_t substep);
  void solve(SolverBodies& bodies, uint32_t substep);
  /// Runs after the bodies have moved.
  void relax(SolverBodies& bodies, uint32_t substep);
  /// Stores impulses and reactions, marks the bodies as loaded, and breaks the joints that are overloaded.
  void finish(Tick& tick);
  /// Until the last pair is listed a broken joint must still keep its bodies from meeting, since when a pair is listed
  /// depends on the grid.
  void remove_broken(Joints& joints);

 private:
  /// A body that joints can move. `end` is its place in `ends_`.
  struct Member {
    uint32_t end;
    uint32_t number;  ///< Among the solver's bodies.
    int64_t start_angle;
    Twist before;  ///< Its velocities as the pass began.
  };
  /// A body that moves along its flight whatever the joints do.
  struct Driver {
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

  uint32_t add_end(const Tick& tick, uint32_t slot);
  void add_joint(Tick& tick, uint32_t slot, SolverBodies& bodies);
  void read_velocities(const SolverBodies& bodies);
  void write_velocities(SolverBodies& bodies) const;
  void follow_motion(const SolverBodies& bodies, uint32_t substeps_done);

  JointClock clock_;
  std::vector<Active> active_;
  std::vector<JointBody> ends_;  ///< The first stands still, for targets.
  std::vector<Member> members_;
  std::vector<Driver> drivers_;
  std::vector<uint32_t> end_of_number_;
};

}  // namespace fixstep::detail
