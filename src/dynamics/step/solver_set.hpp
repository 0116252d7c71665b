#pragma once

#include <vector>

#include "base/containers/disjoint_sets.hpp"
#include "base/containers/slot_numbers.hpp"

// What the narrow phase and the contact solver hand on to later stages.
namespace fixstep::detail {

/// What is known of one pair of `impulse` bodies, so that continuous collision can skip most of them.
struct CachedPair {
  int64_t gap = 0;          ///< As the tick starts. A lower bound.
  uint32_t contact = none;  ///< Its row among the contacts, if the solver has it.
  bool solved = false;      ///< Whether the solver has it.
  /// Set by the solver: it has no impact in this tick, unless a later stage redirects one of the bodies.
  bool clear = false;
  bool separating = false;  ///< Two discs that do not touch along the motions that they began the tick with.
};

/// Indexed like PairLists::of(PairKind::Impulse). Pairs that are listed after the narrow phase have no entry.
using PairCache = std::vector<CachedPair>;

/// What the contact solver works on in this tick, beside the active contacts.
struct SolverSet {
  SlotNumbers bodies;            ///< Only bodies that yield. The solver knows them by these numbers.
  std::vector<uint32_t> joints;  ///< Slots, the oldest joint first.
};

/// The solver's bodies, by their numbers, grouped by the contacts and joints between them.
using Islands = DisjointSets;

}  // namespace fixstep::detail
