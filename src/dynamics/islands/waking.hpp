#pragma once

#include <span>
#include <vector>

#include "broadphase/non_moving_index.hpp"
#include "state/contacts/pairs.hpp"
#include "state/joints/joints.hpp"

namespace fixstep::detail {

class Motions;
class PairLists;

/// Wakes sleeping bodies, and unparks their pairs.
///
/// Sleeping islands are not stored. A sleeper has not moved, so the index of non-moving bodies finds its neighbors, and
/// its parked contacts and its joints say which of them are in its island.
/// Each result lists the bodies that woke, and lasts until the next call.
class Waker {
 public:
  Waker(Bodies& bodies, Pairs& pairs, const Joints& joints, NonMovingIndex& non_moving)
      : bodies_(bodies), pairs_(pairs), joints_(joints), non_moving_(non_moving) {}

  /// Between steps: wakes the island of a sleeper. It does nothing to any other body.
  std::span<const uint32_t> wake(uint32_t slot);
  /// Between steps: wakes the sleepers that a body's boxes overlap or that are joined to it, as when it changes.
  std::span<const uint32_t> wake_surroundings(uint32_t slot);

  /// In a step, before the solver: wakes the islands of these sleepers. The caller must pass each body that woke to
  /// PairLists::awaken, which takes it out of the index.
  std::span<const uint32_t> wake_islands(std::span<const uint32_t> slots);

  /// In a step, after the solver: wakes one sleeper that is hit or pushed, with no motion of its own.
  /// It is too late to solve its island, so that sleeps on until `finish_late_wakes`, as the tick ends.
  void wake_late(uint32_t slot, Motions& motions, PairLists& pair_lists);
  /// Whether a sleeper has contacts or joints.
  [[nodiscard]] bool has_island(uint32_t slot) const;
  /// As `wake_late`, but it wakes the island too, and unparks its pairs at once. The caller must keep those.
  std::span<const uint32_t> wake_island_late(uint32_t slot, Motions& motions, PairLists& pair_lists);
  void finish_late_wakes() {
    if (!late_.empty()) flood_fill_from_late();
  }

 private:
  template <class Visit>
  void for_each_non_moving_neighbor(uint32_t slot, Visit visit) const;
  bool unpark(PairKey children);
  void mark_awake(uint32_t slot);
  void add(uint32_t slot);
  void add_if_it_yields(uint32_t slot);
  void add_joined(uint32_t slot);
  void flood_fill(size_t first);
  std::span<const uint32_t> flood_fill_and_unindex();
  void start_late(uint32_t slot, Motions& motions, PairLists& pair_lists) const;
  void flood_fill_from_late();

  Bodies& bodies_;
  Pairs& pairs_;
  const Joints& joints_;
  NonMovingIndex& non_moving_;
  std::vector<uint32_t> woken_;
  std::vector<uint32_t> late_;       ///< The slots that `wake_late` woke.
  std::vector<PairKey> late_pairs_;  ///< Their children, each paired with its neighbors from before it woke.
};

}  // namespace fixstep::detail
