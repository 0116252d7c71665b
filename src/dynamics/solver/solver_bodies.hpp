#pragma once

#include <span>
#include <vector>

#include "base/containers/disjoint_sets.hpp"
#include "dynamics/solver/kernels.hpp"
#include "dynamics/step/tick.hpp"

namespace fixstep::detail {

/// A linear and an angular quantity, in Q32.32.
struct Twist {
  Vec linear;
  int64_t angular = 0;
};

/// The bodies of the resting solver, on its lanes. They are numbered as NarrowPhase::solved lists them.
class SolverBodies {
 public:
  /// Each body starts as an island of its own. Join them and state their speeds, then choose the scales.
  void begin(const Tick& tick, std::span<const uint32_t> slots);
  void join(uint32_t a, uint32_t b) { islands_.join(a, b); }
  /// Makes room in a body's island for speeds of this order, with a headroom of sixteen.
  void expect_speed(uint32_t body, int64_t speed) { expect_speed_bits(body, static_cast<uint8_t>(bits_of(speed))); }
  void expect_speed_bits(uint32_t body, uint8_t bits) { speed_bits_[body] = std::max(speed_bits_[body], bits); }
  void choose_scales();

  [[nodiscard]] uint32_t count() const { return static_cast<uint32_t>(members_.size()); }
  [[nodiscard]] uint32_t island_of(uint32_t body) const { return islands_.flat_root(body); }
  [[nodiscard]] int shift_of(uint32_t body) const { return shifts_[body]; }
  [[nodiscard]] int64_t substep_seconds() const { return substep_seconds_; }
  [[nodiscard]] const Twist& start_velocity(uint32_t body) const { return members_[body].start; }
  LaneBody* lanes() { return lanes_.data(); }

  FIXSTEP_HOT static int32_t to_lane(int64_t speed, int shift, int64_t limit = int64_t{1} << 29) {
    return static_cast<int32_t>(clamp_abs(shift_round(speed, shift), limit));
  }
  static int64_t from_lane(int64_t value, int shift) { return value * (int64_t{1} << shift); }

  /// Adds a body that moves as a kinematic one does, at an island's scale, for one contact's own use.
  uint32_t add_driver(const Tick& tick, uint32_t slot, int shift);
  /// Adds a body that stands still, for one lane's own use.
  uint32_t add_fixture();

  /// For joints: a body's velocities now, its motion since the tick began, and a change of its velocities.
  [[nodiscard]] Twist velocity(uint32_t body) const;
  [[nodiscard]] Twist motion(uint32_t body) const;
  void change_velocity(uint32_t body, const Twist& change);

  /// Adds a substep's gravity and forces and, after the first substep, the contacts' warm start.
  void accelerate(const LaneKernels& kernels, bool first);
  void move(const LaneKernels& kernels);
  /// Notes how far each body may go within bounds that clamp.
  void find_room(const Tick& tick);
  /// Takes away the speed that would carry a body past them, so that they bear its load.
  void hold_within_bounds();
  /// Writes velocities and flights back.
  void finish(Tick& tick);
  /// The slots whose new flights may leave their boxes.
  [[nodiscard]] std::span<const uint32_t> strays() const { return strays_; }

 private:
  /// The least and the most that a body's `moved` may come to, by axis.
  struct Room {
    std::array<int32_t, 2> low;
    std::array<int32_t, 2> high;
  };

  struct Member {
    const Archetype* kind;
    Twist start;
    Twist kick;  ///< Over the whole tick.
    uint32_t slot;
  };

  [[nodiscard]] Quad to_lanes(const Twist& twist, const Archetype& kind, int shift) const;
  [[nodiscard]] Twist from_lanes(const Quad& lanes, uint32_t body) const;

  /// For the end of the tick.
  struct Thresholds {
    int64_t speed;
    int64_t displacement;
    int64_t tremor;  ///< Slower changes of velocity than this are the solver's own.
  };

  template <class Work>
  void for_each_chunk(Work work) const {
    workers_.split(count(), workers_.chunks(count(), bodies_per_thread / 2),
                   [&](uint32_t begin, uint32_t end, uint32_t /*chunk*/) { work(begin, end); });
  }
  template <class Work>
  void for_each_body(Work work) const {
    workers_.each(count(), bodies_per_thread / 2, work);
  }
  void describe(const Tick& tick, uint32_t body, uint32_t slot);
  void write_back(Tick& tick, uint32_t body, const Thresholds& thresholds);

  Workers workers_;
  std::vector<Member> members_;
  /// Columns of their own, for the passes that read nothing else.
  std::vector<uint8_t> speed_bits_;
  std::vector<uint8_t> shifts_;
  std::vector<uint8_t> strayed_;
  std::vector<LaneBody> lanes_;
  std::vector<Quad> gains_;  ///< What a substep's forces add; later, the velocity as the last substep began.
  std::vector<Room> rooms_;
  std::vector<uint32_t> drivers_;
  std::vector<uint32_t> strays_;
  DisjointSets islands_;
  int64_t substep_seconds_ = 0;  ///< Q2.62.
  uint32_t substeps_ = 0;
  int32_t speed_limit_ = 0;
};

/// The velocities that a body's flight stands for.
inline Twist mean_velocity(const Tick& tick, uint32_t slot) {
  return {tick.motions[slot].displacement * tick.timing.rate, tick.motions[slot].rotation * tick.timing.rate};
}

inline int64_t speed_of(const Twist& twist, const Archetype& kind) {
  return std::max(max_norm(twist.linear), mul_magnitude(twist.angular, kind.spin_radius));
}

}  // namespace fixstep::detail
