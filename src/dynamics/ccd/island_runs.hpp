#pragma once

#include <array>
#include <vector>

#include "dynamics/ccd/contact_graph.hpp"
#include "dynamics/ccd/toi_queue.hpp"

namespace fixstep::detail {

/// Runs the solver again, in mid-tick, for the small islands whose last run has ended or that an impact has upset.
/// So joints stay closed after a hit, and a motor regains its speed within the tick.
class IslandRuns {
 public:
  void begin_tick(const CcdData& data);
  /// When the next run is due, or `never`.
  [[nodiscard]] int64_t next_time() const {
    return due_slices_ == 0 ? never : std::countr_zero(due_slices_) * slice_time;
  }
  /// Notes that a body's solved path now ends at `data.paths[slot].until`.
  void schedule(const CcdData& data, uint32_t slot);
  /// Solves the islands that are due at `next_time`. Returns the slots of the bodies that it redirected.
  std::span<const uint32_t> run_due(const CcdData& data, ContactGraph& graph, ToiQueue& queue);

  /// Adds an impact to a joint's reaction. The impulses are those on its body b.
  void add_reaction(const CcdData& data, uint32_t joint, Vec impulse, Fixed angular_impulse);
  /// Completes the joints' reactions, and drops the contacts that the solver no longer has.
  void end_tick(const CcdData& data);

 private:
  /// A joint stores the reaction of its last run. This is what the rest of the tick adds to that.
  struct Reaction {
    Vec2 force;
    Fixed torque;
  };

  void gather(const CcdData& data, ContactGraph& graph, ToiQueue& queue, int64_t time);
  void refresh_contacts(const CcdData& data, const ContactGraph& graph, int64_t time);
  Reaction& reaction_of(const CcdData& data, uint32_t joint);
  void weigh_reactions(const CcdData& data, Fixed weight);

  std::array<std::vector<uint32_t>, tick_slices> due_;  ///< Slots, by slice. Some may be stale.
  uint64_t due_slices_ = 0;                             ///< A bit for each slice that has any.
  bool ran_ = false;                                    ///< In this tick.
  SolverSet set_;
  SlotNumbers reacting_;  ///< Joints.
  std::vector<Reaction> reactions_;
};

/// When the solver next takes a body that is hit at `time`: within about a millisecond, at any tick rate.
constexpr int64_t next_run_time(const Timing& timing, int64_t time) {
  const int64_t step =
      std::min(std::bit_floor(std::max(timing.rate * tick_slices / 960, 1U)), tick_slices) * slice_time;
  return std::min((time / step + 1) * step, whole_tick);
}

}  // namespace fixstep::detail
