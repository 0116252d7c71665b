#pragma once

#include <vector>

#include "base/containers/disjoint_sets.hpp"
#include "base/containers/short_list.hpp"
#include "dynamics/step/tick.hpp"

namespace fixstep::detail {

/// What is known of an impulse pair as the tick starts. The list runs beside Candidates::of(PairKind::Impulse).
struct Sighting {
  int64_t gap = 0;  ///< A lower bound.
  uint32_t contact = none;
  bool taken = false;  ///< By the resting solver.
  bool clear = false;  ///< It has no impact in this tick, unless a body leaves the flight that it now has.
  bool aloof = false;  ///< Two discs that will not touch along the flights that they were launched with.
};

/// Decides which impulse pairs the resting solver takes, and brings their Contact rows up to date.
///
/// A pair rests if it is within its margin, would not bounce, and one of its bodies is under load. Load starts where a
/// pair is pressed together or overlaps, and it spreads through whatever touches.
class NarrowPhase {
 public:
  void run(Tick& tick);

  [[nodiscard]] std::vector<Sighting>& sightings() { return sightings_; }
  [[nodiscard]] const std::vector<Sighting>& sightings() const { return sightings_; }
  /// The bodies for the resting solver. Each one's Flight::record is its place here.
  [[nodiscard]] const std::vector<uint32_t>& solved() const { return solved_; }
  /// The joints that act in this tick, oldest first.
  [[nodiscard]] const std::vector<uint32_t>& joints() const { return joints_; }

 private:
  /// A pair within its margin.
  struct Near {
    uint32_t candidate;
    std::array<uint32_t, 2> slots;  ///< If only one yields, its slot twice.
    bool bouncy;
    bool seed;
    bool touch_kept;
  };

  struct alignas(64) Chunk {
    std::vector<Near> near;
    std::vector<Contact> fresh;
    std::vector<uint32_t> fresh_candidates;
    Contact newcomer;  ///< Stands in for a pair that has no row.
    Contact blank;     ///< GCC clears a row with an instruction that is slow to start; a copy is quicker.
  };

  ShortList sift(const Tick& tick, Run candidates, ShortList near);
  void look(Tick& tick, std::span<const uint32_t> candidates, Chunk& chunk);
  void look_closely(Tick& tick, uint32_t candidate, Contact& contact, Chunk& chunk);
  void keep_shared_touch(Tick& tick, const Near& near);
  void order_rows(Tick& tick);
  void look_at_new_candidates(Tick& tick);
  void spread_load(Tick& tick);
  void add_contact(Tick& tick, const Near& near);
  void take(Tick& tick, const Near& near);
  void enroll(const Tick& tick, uint32_t slot);
  void gather_joints(Tick& tick);
  bool wake_sleepers(Tick& tick);
  void drop_untaken_contacts(Tick& tick);

  std::vector<Sighting> sightings_;
  std::vector<Chunk> chunks_;
  std::vector<Near> undecided_;
  std::vector<uint32_t> solved_;
  std::vector<uint32_t> joints_;
  std::vector<uint32_t> sleepers_;
  std::vector<uint32_t> woken_;
  std::vector<uint32_t> owners_;  ///< The candidate of each active Contact row, and a spare.
  uint32_t runs_ = 0;
  std::vector<uint8_t> enrolled_;  ///< By slot: whether it is among the solved. All zeros between steps.
  DisjointSets groups_;            ///< The solved bodies as 0, then each slot. All apart between uses.
};

/// Below this much closing travel, times the restitution, a pair is too slow to get clear and does not bounce.
int64_t bounce_threshold(const Tick& tick, const Proxy& a, const Proxy& b, bool resting);

}  // namespace fixstep::detail
