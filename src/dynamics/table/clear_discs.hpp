#pragma once

#include <vector>

#include "broadphase/non_moving_index.hpp"
#include "dynamics/step/motions.hpp"

namespace fixstep::detail {

/// ClearTable's counterpart for a few discs on straight paths: proves that none comes near anything in this tick.
///
/// Each disc claims a box that will hold it for some ticks, and in which it can reach no other claim and no
/// obstacle. A tick is clear if every disc stays in its claim. They are a cache: whether that is so affects no result.
class ClearDiscs {
 public:
  ClearDiscs(const Motions& motions, const NonMovingIndex& non_moving) : motions_(motions), non_moving_(non_moving) {}

  /// Whether the world is of that kind, and not so busy of late that the proof would be wasted.
  bool is_worth_trying();
  /// Call it after that, for a world in which no force acts, no pair touches or overlaps a sensor, and every awake body
  /// has a straight motion.
  bool holds();
  void forget() { slots_.clear(); }

 private:
  struct Claim {
    Aabb box;
    int64_t reach = 0;  ///< How far the box stands out from the hull's core: its radius and pad.
    uint32_t slot = 0;
    uint32_t child = 0;  ///< Not a pointer, since a new tick rate makes new archetypes.
  };

  bool start_afresh();
  void back_off();
  [[nodiscard]] Aabb way_of(const Claim& disc, int64_t ticks) const;
  [[nodiscard]] bool conflict(const Claim& disc, const Claim& other) const;
  bool claim_anew(Claim& disc);

  const Motions& motions_;
  const NonMovingIndex& non_moving_;
  uint64_t edits_ = 0;           ///< Of the index. Any change to a body is one.
  std::vector<uint32_t> slots_;  ///< The awake bodies that the claims are for.
  std::vector<Claim> claims_;    ///< Theirs, and then those of the static and sleeping children.
  uint32_t failures_ = 0;        ///< Of late, less the successes.
  uint32_t pause_ = 0;           ///< Ticks until the next try.
};

}  // namespace fixstep::detail
