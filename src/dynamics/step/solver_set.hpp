#pragma once

#include <vector>

#include "base/containers/disjoint_sets.hpp"
#include "base/containers/slot_numbers.hpp"
#include "dynamics/step/motions.hpp"

// What the narrow phase and the contact solver hand on to later stages.
namespace fixstep::detail {

/// What is known of one pair of `impulse` bodies, so that continuous collision can skip most of them.
struct CachedPair {
  int64_t gap = 0;           ///< As the tick starts. A lower bound.
  uint32_t contact = none;   ///< Its row among the contacts, if the solver has it.
  bool solved : 1 = false;   ///< Whether the solver has it.
  bool swapped : 1 = false;  ///< Whether the pair list has its younger body first.
  bool bounces : 1 = false;
  /// Set by the solver: it has no impact in this tick, unless a later stage redirects one of the bodies.
  bool clear = false;
  bool separating = false;  ///< Two discs that do not touch along the motions that they began the tick with.
};

/// Indexed like PairLists::of(PairKind::Impulse). Pairs that are listed after the narrow phase have no entry.
using PairCache = std::vector<CachedPair>;

/// A contact that the solver is to solve. `a` is the older body.
struct SolverContact {
  const ConvexChild* child_a;
  const ConvexChild* child_b;
  uint32_t slot_a;
  uint32_t slot_b;
  uint32_t row;   ///< Among the contacts.
  uint32_t pair;  ///< In the pair cache, or `none` once the tick is under way.
  bool bounces;   ///< The solver is to give it restitution.

  [[nodiscard]] FIXSTEP_HOT Tolerances tolerances() const { return {child_a->hull, child_b->hull}; }
  [[nodiscard]] Proxy a() const { return {child_a, slot_a}; }
  [[nodiscard]] Proxy b() const { return {child_b, slot_b}; }
};

/// Bodies, by their numbers in a solver set, grouped by the contacts and joints between them.
using Islands = DisjointSets;

/// Some whole islands for the contact solver to work on.
struct SolverSet {
  SlotNumbers bodies;  ///< Only bodies that yield. The solver knows them by these numbers.
  std::vector<SolverContact> contacts;
  std::vector<uint32_t> joints;  ///< Slots, the oldest joint first.
  Islands islands;               ///< The solver stage joins them, and leaves them flat.

  void clear(size_t slot_count) {
    bodies.reset(slot_count);
    contacts.clear();
    joints.clear();
    islands.reset(0);
  }
};

/// The stretch of the tick for which a body's motion from the solver holds. Its velocities go from `start` to those
/// that it has stored.
struct SolvedPath {
  Twist start;
  int64_t from = 0;
  int64_t until = 0;
  Vec pushed;           ///< What the crowd adds to its displacement.
  bool driven = false;  ///< Whether a motor swings its island.
};

/// By slot. It holds for the bodies that are `solved`, and not `solved_whole`.
using SolvedPaths = std::vector<SolvedPath>;

}  // namespace fixstep::detail
