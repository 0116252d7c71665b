#pragma once

#include <vector>

#include "dynamics/joints/joint_terms.hpp"
#include "dynamics/solver/solver_data.hpp"

namespace fixstep::detail {

/// Keeps a light body between taut joints from shaking itself apart.
///
/// A tension T at an arm r turns a body back into line, like a spring of stiffness T r: its geometric stiffness. The
/// solver takes that torque from where the last substep left the body, which is stable only while k = h^2 T r / I is
/// small. Past that, a small link of a loaded chain gains energy in every substep, and more iterations do not help.
///
/// So where the sum of k over a body's joints passes 1/4, the joints treat its inertia as 1/2 + 2 k times as great.
/// That slows only a vibration that the substep could not follow, and changes no balance of forces.
class JointInertia {
 public:
  /// One joint's k, with 16 fraction bits. `turn_rate` is h over the radius of gyration, in Q16.48. `shared_lever` is
  /// the arm in those radii times the body's share, with `arm_bits`.
  FIXSTEP_SHORT static uint32_t stiffness(int64_t tension, int64_t turn_rate, int64_t shared_lever) {
    const int64_t turn = std::min(static_cast<int64_t>(mul_wide(tension, turn_rate) >> 64), int64_t{1} << 30);
    return static_cast<uint32_t>(std::min(static_cast<int64_t>(mul_wide(turn, shared_lever) >> arm_bits), most));
  }
  /// The impulse at the anchors that a joint last gave, over a substep of the interval.
  FIXSTEP_HOT static int64_t tension_of(const Joint& joint, const SolverInterval& interval) {
    const Vec own{joint.impulse[0].raw(), joint.impulse[1].raw()};
    const bool line = joint.def.type == JointType::Distance || joint.def.type == JointType::Rope;
    const int64_t limits =
        line ? abs64((joint.impulse[impulse_slot::lower] - joint.impulse[impulse_slot::upper]).raw()) : 0;
    return interval.from_stored(std::min(rough_length(own) + limits, joint_speed_limit));
  }
  /// Within 7% of the length.
  static int64_t rough_length(Vec v) { return max_norm(v) + (sum_norm(v) - max_norm(v)) / 8 * 3; }

  void begin(uint32_t body_count);
  /// `body` may be `none`.
  void add(uint32_t body, uint32_t stiffness) {
    if (body == none) return;
    sums_[body] = std::min(sums_[body] + stiffness, static_cast<uint32_t>(most));
    any_ = any_ || sums_[body] > stable;
  }
  /// The same for both bodies of any joint.
  void add_joint(const SolverData& data, uint32_t slot);
  /// Call it after the last `add`.
  void finish(const SolverData& data);

  /// What is left of a body's response to a torque, with `lane_bits`. A body that is not the solver's keeps it all.
  [[nodiscard]] int32_t turn_factor(uint32_t body) const {
    if (!any_ || body >= sums_.size() || sums_[body] <= stable) return 1 << lane_bits;
    return static_cast<int32_t>((int64_t{1} << (lane_bits + 15)) / (sums_[body] + stable));
  }

 private:
  static constexpr uint32_t stable = 1 << 14;
  static constexpr int64_t most = int64_t{1} << 30;

  std::vector<uint32_t> sums_;  ///< By body.
  bool any_ = false;
};

}  // namespace fixstep::detail
