#pragma once

#include <array>

#include "dynamics/joints/joint_terms.hpp"

namespace fixstep::detail {

/// One end of a joint while it is solved.
struct JointBody {
  Twist velocity;
  Twist motion;  ///< Since the tick began.
  Unit rotation;
  int64_t spin_limit = 0;  ///< Keeps its spin times its radius in range.
};

/// What all joints of one run of the solver share.
struct JointTiming {
  JointTiming() = default;
  explicit JointTiming(const SolverInterval& interval);

  int64_t substeps = 1;
  int64_t per_second = 1;  ///< Substeps.
  int64_t seconds = 0;     ///< Of a substep, in Q2.62.
  JointSoftness stiff;
};

/// The equations of one joint: up to three rows, each a way in which the two bodies can move against each other.
///
/// The first rows are locked, and are solved together. The rest are free but for a spring, a motor and limits, and an
/// impulse on one of them carries with it those that keep the locked rows still. So a joint on its own is solved
/// exactly, however long its levers are.
///
/// An impulse is kept as the speed that it gives the pair's reduced mass. The angle's row is multiplied by a radius
/// of gyration, which makes it a length like the others. No value then depends on the units of mass.
class JointRows {
 public:
  /// `apart` runs from a's center to b's as the interval begins.
  void begin(const Joint& joint, const Archetype* archetype_a, const Archetype& archetype_b, Vec apart,
             const Motions& motions, const JointTiming& timing, const SolverInterval& interval);
  /// Takes the factors of JointInertia.
  void slow_turning(int32_t factor_a, int32_t factor_b);
  /// Sets the rows up for where the bodies are now.
  void update_rows(const JointBody& a, const JointBody& b);
  /// The order of magnitude of the speeds that the joint may give its bodies in this tick.
  [[nodiscard]] int64_t expected_speed(const JointBody& a, const JointBody& b, const JointTiming& timing) const;

  void warm_start(JointBody& a, JointBody& b) const;
  void solve(JointBody& a, JointBody& b, const JointTiming& timing);
  /// Takes back the speed that correcting position errors added, and adds the substep to the reaction.
  void relax(JointBody& a, JointBody& b, const JointTiming& timing);

  /// Writes the impulses, the angle, and the mean reaction over the interval.
  void store(Joint& joint, const SolverInterval& interval) const;
  /// Whether a motor or a target joint is still making progress, at more than `negligible_speed`.
  [[nodiscard]] bool is_driving(int64_t negligible_speed, const SolverInterval& interval) const;

 private:
  /// Which rows there are, in order.
  enum class Layout : uint8_t {
    Line,    ///< The distance between the anchors.
    Pin,     ///< x, y and the angle.
    Slider,  ///< The angle, across the axis, and along it.
    Axle,    ///< Across the axis, along it, and the angle.
  };
  static constexpr uint8_t no_row = 3;

  /// Its speed is direction . (v_b - v_a) + arm_b w_b - arm_a w_a.
  struct Row {
    Unit direction{0, 0};
    int64_t arm_a = 0;
    int64_t arm_b = 0;
    int64_t lever_a = 0;  ///< The arm in the end's radii, in Q22.42.
    int64_t lever_b = 0;
    int64_t value = 0;  ///< A length, or the angle.
  };
  struct End {
    Vec anchor;                  ///< From the center of mass, in the body's frame.
    int64_t share = 0;           ///< Q2.62.
    int64_t inverse_radius = 0;  ///< The root of the share over the radius of gyration, in Q16.48; 0 if it cannot turn.
    int64_t longest_stretch = 0;  ///< How far from its anchor it may be pushed, along each axis.
  };
  using Impulses = std::array<int64_t, 3>;

  void choose_rows(const JointDef& def);
  void set_ends(const JointDef& def, const Archetype* archetype_a, const Archetype& archetype_b);
  void set_drives(const JointDef& def, const JointTiming& timing);
  void factor();
  [[nodiscard]] static int64_t lever_product(const Row& i, const Row& j);
  /// A motor joint with some torque: the angle is a third lock of limited strength.
  [[nodiscard]] bool locks_turn() const { return locks_pull_ && locked_ == 3; }

  [[nodiscard]] int64_t as_length(uint8_t row, int64_t value) const;
  [[nodiscard]] int64_t speed(uint8_t row, const JointBody& a, const JointBody& b) const;
  [[nodiscard]] int64_t error(uint8_t row) const;
  [[nodiscard]] int64_t gap_to_limit(int64_t sign) const;
  [[nodiscard]] int64_t motor_goal(const JointTiming& timing, bool relaxing) const;
  [[nodiscard]] Impulses totals() const;
  [[nodiscard]] Impulses lock_errors(const JointTiming& timing) const;
  [[nodiscard]] Impulses within_strength(Impulses needed) const;
  [[nodiscard]] Vec step_toward(Vec needed) const;
  void apply(const Impulses& impulses, JointBody& a, JointBody& b) const;
  void substitute_back(Impulses& change) const;
  void push_free_row(uint8_t row, int64_t impulse, JointBody& a, JointBody& b) const;
  void solve_locks(JointBody& a, JointBody& b, const JointSoftness& softness, const Impulses& errors);
  void solve_spring(JointBody& a, JointBody& b);
  void solve_motor(JointBody& a, JointBody& b, const JointTiming& timing, bool relaxing);
  void solve_limits(JointBody& a, JointBody& b, const JointTiming& timing, const JointSoftness& softness);

  std::array<Row, 3> rows_;
  std::array<int64_t, 3> mass_{};                     ///< With the locks before it holding, in Q22.42.
  std::array<std::array<int64_t, 2>, 3> coupling_{};  ///< The L of the rows' L D L^T, in Q22.42.
  std::array<int64_t, 6> impulse_{};
  End a_;
  End b_;
  Vec apart_;
  Unit axis_;
  int64_t start_angle_ = 0;
  int64_t angle_ = 0;
  int64_t radius_ = 0;  ///< Makes a length of the angle.
  int64_t reach_ = 0;   ///< The most speed that a unit of spin gives either body.
  int64_t reduced_mass_ = 0;
  int64_t rest_length_ = 0;
  int64_t lower_ = 0;
  int64_t upper_ = 0;
  int64_t motor_speed_ = 0;
  int64_t most_impulse_ = 0;    ///< Of the motor, or of the lock that turns.
  int64_t start_value_ = 0;     ///< Of that row.
  int64_t most_pull_ = 0;       ///< The greatest impulse of the locks, if they pull.
  int64_t start_distance_ = 0;  ///< Between the anchors, if the locks pull.
  int64_t last_goal_ = 0;       ///< The motor's speed, as its limits last allowed it.
  JointSoftness spring_;
  Twist reaction_;
  Layout layout_ = Layout::Line;
  uint8_t count_ = 0;
  uint8_t locked_ = 0;
  uint8_t angle_row_ = no_row;
  uint8_t spring_row_ = no_row;
  uint8_t motor_row_ = no_row;
  uint8_t limit_row_ = no_row;
  bool has_lower_ = false;
  bool has_upper_ = false;
  bool pulls_only_ = false;  ///< A rope.
  bool locks_pull_ = false;  ///< A target or motor joint: the anchors may be far apart, and the force is limited.
  bool soft_locks_ = false;  ///< The locks pull as a spring.
  bool has_start_value_ = false;
};

}  // namespace fixstep::detail
