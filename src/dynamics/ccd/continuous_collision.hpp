#pragma once

#include <vector>

#include "dynamics/ccd/impact_solver.hpp"
#include "dynamics/ccd/toi_queue.hpp"
#include "dynamics/integrate/damping.hpp"

namespace fixstep::detail {

/// Advances `impulse` bodies through their impacts in time order, so that nothing tunnels. Each body has a local time,
/// and only those that are hit are advanced.
///
/// The contacts that close in one instant are a wave, and are solved together. Those that close as a result are the
/// next wave. That gives both a Newton's cradle and the even split of a rack.
class ContinuousCollision {
 public:
  void run(const CcdData& data);

  /// These two are of the last run.
  [[nodiscard]] uint64_t impact_count() const { return impact_count_; }
  [[nodiscard]] uint64_t count_out_of_budget() const;

 private:
  /// A pair of the running wave.
  struct WaveContact {
    uint32_t event;
    std::array<uint32_t, 2> members;
    Manifold manifold;
    uint32_t group;  ///< Contacts that are connected through bodies that yield are solved as one group.
    uint32_t first_row;
  };
  /// A body of the running wave.
  struct Member {
    uint32_t body;  ///< Among the TOI bodies.
    uint32_t slot;
    const Archetype* archetype;
    Twist before;  ///< Its velocities as the wave begins.
    bool listed;   ///< Whether it is in `group_members_`. True from the start for a body that does not yield.
  };

  // continuous_collision.cpp: the order of events, and which pairs make up a wave.
  void pocket_bodies(const CcdData& data);
  [[nodiscard]] Vec velocity_now(const CcdData& data, ToiBody& body, const Archetype& archetype) const;
  uint32_t member_of(const CcdData& data, uint32_t number);
  void add_if_touching(const CcdData& data, uint32_t number, bool due);
  void gather_wave(const CcdData& data);
  void solve_wave(const CcdData& data);

  // impact_response.cpp: what an impact does to a group of bodies.
  void solve_group(const CcdData& data, std::span<WaveContact> contacts);
  void make_rows(const CcdData& data, std::span<WaveContact> contacts, bool jammed);
  void apply_friction(const CcdData& data, std::span<const WaveContact> contacts);
  void leave_impact(const CcdData& data, uint32_t number);
  void continue_freely(const CcdData& data, ToiBody& body, const Archetype& archetype, Vec velocity, Vec change,
                       const VelocityStep& step, int64_t rotation) const;
  void halt(const CcdData& data, const Member& member);
  bool stop_paths_closing(const CcdData& data);
  void report(const CcdData& data, const WaveContact& contact, bool pressed);

  // two_disc_bounce.cpp: a fast path.
  bool bounce_two_discs(const CcdData& data, uint32_t number);

  ToiQueue queue_;
  ImpactSolver solver_;
  Moment now_;
  uint32_t wave_number_ = 0;  ///< Counts all the waves of the tick.
  uint64_t impact_count_ = 0;
  std::vector<uint32_t> due_;
  std::vector<WaveContact> contacts_;
  std::vector<Member> members_;
  std::vector<Twist> twists_;  ///< Indexed like the members: what the solver works on.
  std::vector<uint32_t> group_members_;
  std::vector<ImpactRow> rows_;
  std::vector<ImpactRow> other_rows_;
  DisjointSets groups_;
};

}  // namespace fixstep::detail
