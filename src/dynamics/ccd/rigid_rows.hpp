#pragma once

#include "dynamics/step/motions.hpp"
#include "state/joints/joints.hpp"

namespace fixstep::detail {

/// A way in which a joint cannot give in an impact. Its speed is direction . (v_b - v_a) + lever_b w_b - lever_a w_a.
struct RigidRow {
  Unit direction;  ///< Zero for a row that holds the angle. Both of its levers are then 1 or -1.
  int64_t lever_a = 0;
  int64_t lever_b = 0;
  bool two_way = true;  ///< Or else it is a limit, which only keeps its speed from falling below zero.
};

struct RigidRows {
  std::array<RigidRow, 4> rows;
  uint32_t count = 0;
};

/// A joint's locks, and the limits that it has reached, at a time in the tick. Springs and motors have a finite force,
/// so they give no impulse in an instant, and have no rows.
RigidRows rigid_rows_of(const Joint& joint, const Motions& motions, int64_t time);

}  // namespace fixstep::detail
