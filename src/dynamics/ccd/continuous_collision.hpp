#pragma once

#include <vector>

#include "dynamics/ccd/impact_solver.hpp"
#include "dynamics/ccd/toi_queue.hpp"
#include "dynamics/integrate/velocities.hpp"

namespace fixstep::detail {

/// Advances bodies through their impacts in time order. Each body has its own clock, and only those that are hit move.
///
/// The contacts that close in one instant are a wave, and are solved together; those that then close are the next wave.
/// That gives both a Newton's cradle and the even split of a rack.
class ImpactStage {
 public:
  void run(Tick& tick, const NarrowPhase& narrow);

 private:
  /// A pair of the running wave, and its manifold.
  struct Hit {
    uint32_t appointment;
    std::array<uint32_t, 2> members;
    Manifold manifold;
    uint32_t group;
    uint32_t first_row;
  };
  struct Member {
    uint32_t party;
    uint32_t slot;
    const Archetype* kind;
    Twist before;
    bool listed;  ///< Among its group's members, or never to be.
  };

  void take_pocketed(Tick& tick);
  bool bounce_lone_discs(Tick& tick, uint32_t appointment);
  [[nodiscard]] Vec velocity_now(const Tick& tick, Party& party, const Archetype& kind) const;
  void gather(Tick& tick);
  uint32_t member_of(Tick& tick, uint32_t party);
  void consider(Tick& tick, uint32_t appointment, bool due);
  void make_rows(const Tick& tick, std::span<Hit> hits, bool dead);
  void apply_friction(const Tick& tick, std::span<const Hit> hits);
  void change_course(Tick& tick, uint32_t member);
  void glide_on(Tick& tick, Party& party, const Archetype& kind, Vec velocity, Vec kick, const Glide& path) const;
  void halt(Tick& tick, const Member& member);
  bool correct_paths(Tick& tick);
  void report(Tick& tick, const Hit& hit, bool pressed);
  void solve(Tick& tick, std::span<Hit> hits);
  void solve_wave(Tick& tick);

  ImpactQueue queue_;
  GroupSolver solver_;
  Moment now_;
  uint32_t wave_number_ = 0;
  std::vector<uint32_t> due_;
  std::vector<Hit> hits_;
  std::vector<Member> members_;
  std::vector<Twist> velocities_;  ///< Beside the members.
  std::vector<uint32_t> group_members_;
  std::vector<ImpactRow> rows_;
  std::vector<ImpactRow> other_rows_;
  DisjointSets groups_;
};

}  // namespace fixstep::detail
