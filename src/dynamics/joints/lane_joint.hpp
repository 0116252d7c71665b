#pragma once

#include "dynamics/joints/joint_batch.hpp"
#include "dynamics/joints/joint_inertia.hpp"
#include "dynamics/solver/solver_data.hpp"

namespace fixstep::detail {

/// The masses of the last few pairs of archetypes. Most joints of a world are between a few kinds of body.
class JointMassCache {
 public:
  struct Entry {
    std::array<int32_t, 2> shares;
    std::array<int64_t, 2> arms;  ///< The radius in each body's spin radii, with `arm_bits`.
    int64_t radius;
    int64_t reduced_mass;
  };

  const Entry& of(const Bodies& bodies, uint32_t a, uint32_t b);

 private:
  static constexpr size_t size = 32;
  std::array<uint64_t, size> keys_{};
  std::array<Entry, size> entries_;
};

/// What the passes on one thread need to know of a joint on lanes.
struct LaneJointSummary {
  std::array<uint32_t, 2> stiffness{};  ///< On a and b: see JointInertia.
  uint16_t flags = 0;                   ///< Motion flags for its bodies.
  uint8_t rows = 0;                     ///< See joint_row.
  uint8_t speed_bits = 0;               ///< Of the speed that its island must have room for.
  uint8_t rate_bits = 0;                ///< Of its greatest rate.
  bool line = false;

  /// A rate grows with the island's scale, and must fit a lane too.
  [[nodiscard]] bool fits_scale(int shift) const { return rate_bits + shift < 62; }
};

/// One joint on its way into a lane and out again. It is described in 64 bits before its island has a scale, and then
/// packed.
///
/// Hinges, welds, rods, ropes and springs fit, unless a lever is long, a body turns fast about a far anchor, or the
/// joint is torn far open. Only the joint's own state and its island's scale decide that.
class LaneJoint {
 public:
  /// `rotations` are those of the solver's bodies, by number. Returns whether it fits so far.
  bool describe(const SolverData& data, uint32_t slot, const Unit* rotations, JointMassCache& masses);
  /// `with_row` says that some joint of the batch has a row.
  void pack(const SolverInterval& interval, int shift, std::array<int32_t, 2> turn_factors, JointBatch& batch,
            uint32_t lane, bool with_row) const;
  /// Writes the impulses, the angle and the reaction. Returns the motion flags that its bodies get.
  uint16_t unpack(const SolverData& data, const ReactionRate& rate, int shift, const JointBatch& batch,
                  uint32_t lane) const;

  [[nodiscard]] const LaneJointSummary& summary() const { return summary_; }

 private:
  /// All zeros for a body that cannot turn and is not turning.
  struct End {
    std::array<int32_t, 2> anchor;
    int64_t turn_rate;  ///< A substep over the spin radius, in Q16.48.
    int32_t share;
    int32_t arm;
  };
  /// What describing a joint learns on the way.
  struct Survey;

  bool describe_end(const SolverData& data, uint32_t slot, Vec2 anchor, const Unit* rotations, size_t side,
                    Survey& survey);
  bool describe_pin(const SolverData& data, const Joint& joint, const JointMassCache::Entry& masses, Survey& survey);
  bool describe_line(const SolverData& data, const JointDef& def, Survey& survey);
  void describe_spring(const SolverData& data, const JointDef& def, int64_t error, Survey& survey);
  void pack_row(const SolverInterval& interval, int shift, std::array<int32_t, 2> turn_shares, JointBatch& batch,
                uint32_t lane) const;
  [[nodiscard]] bool is_driving(const SolverData& data, int shift, const JointBatch& batch, uint32_t lane) const;
  [[nodiscard]] size_t row_slot() const { return summary_.line ? 0 : 2; }

  uint32_t slot_;
  LaneJointSummary summary_;
  std::array<bool, 2> has_limit_;
  std::array<End, 2> ends_;
  Vec gap_;  ///< Of a line, its direction with `arm_bits`.
  int64_t start_angle_;
  int64_t radius_;
  int64_t reduced_mass_;
  std::array<Fixed, 6> impulses_;  ///< As they were stored.
  int64_t length_rate_;            ///< A substep over a line's length, in Q16.48.

  // Each of these is set only if the joint has its row.
  std::array<int32_t, 2> spring_damp_and_pull_;
  int64_t row_error_;  ///< A lock's, as a distance. For a spring, the speed at which it starts to mend it.
  int64_t motor_speed_;
  int64_t motor_strength_;
  std::array<int64_t, 2> limit_gaps_;
};

}  // namespace fixstep::detail
