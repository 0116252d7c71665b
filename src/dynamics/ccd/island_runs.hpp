#pragma once

#include <vector>

#include "dynamics/ccd/contact_graph.hpp"
#include "dynamics/ccd/toi_queue.hpp"

namespace fixstep::detail {

/// Runs the solver again, in mid-tick, for the small islands whose last run has ended or that an impact has upset.
/// So joints stay closed after a hit, and a motor regains its speed within the tick.
class IslandRuns {
 public:
  void begin_tick(const CcdData& data) {
    FIXSTEP_ASSERT(due_.empty());
    schedule_unfinished(data);
  }
  /// When the next run is due, or `never`.
  [[nodiscard]] int64_t next_time() const { return due_.empty() ? never : due_.front().time; }
  /// Notes that a body's solved path now ends at `data.paths[slot].until`.
  void schedule(const CcdData& data, uint32_t slot);
  /// Solves the islands that are due at `next_time`. Returns the slots of the bodies that it redirected.
  std::span<const uint32_t> run_due(const CcdData& data, ContactGraph& graph, ToiQueue& queue);

  /// Adds an impact to a joint's reaction. The impulses are those on its body b.
  void add_reaction(const CcdData& data, uint32_t joint, Vec impulse, Fixed angular_impulse);
  /// Completes the joints' reactions, and drops the contacts that the solver no longer has.
  void end_tick(const CcdData& data) {
    if (ran_ || !reactions_.empty()) finish(data);
  }

 private:
  /// A joint stores the reaction of its last run. This is what the rest of the tick adds to that.
  struct Reaction {
    Vec2 force;
    Fixed torque;
  };

  struct Due {
    int64_t time;
    uint32_t slot;
    bool operator<(const Due& other) const { return time > other.time; }
  };

  void finish(const CcdData& data);
  void gather(const CcdData& data, ContactGraph& graph, ToiQueue& queue, int64_t time);
  void schedule_unfinished(const CcdData& data) {
    for (const uint32_t slot : data.solver.unfinished()) schedule(data, slot);
    data.solver.unfinished().clear();
  }
  void refresh_contacts(const CcdData& data, const ContactGraph& graph, int64_t time);
  Reaction& reaction_of(const CcdData& data, uint32_t joint);
  void weigh_reactions(const CcdData& data, Fixed weight);

  std::vector<Due> due_;  ///< A heap. Some may be stale.
  bool ran_ = false;      ///< In this tick.
  SolverSet set_;
  SlotNumbers reacting_;  ///< Joints.
  std::vector<Reaction> reactions_;
};

/// When the solver next takes a body that is hit at `time`. That is at once if a motor drives it, and otherwise within
/// about a millisecond at any tick rate, so that one run follows several hits.
constexpr int64_t next_run_time(const Timing& timing, int64_t time, bool driven) {
  const uint32_t slices = driven ? 1 : std::bit_floor(std::clamp(timing.rate * tick_slices / 960, 1U, tick_slices));
  const int64_t next = (time / (slices * slice_time) + 1) * slices * slice_time;
  return next > whole_tick - whole_tick / 64 ? whole_tick : next;
}

}  // namespace fixstep::detail
