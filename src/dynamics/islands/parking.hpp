#pragma once

#include "broadphase/non_moving_index.hpp"
#include "state/contacts/pairs.hpp"

namespace fixstep::detail {

/// Whether the items in a table's keys are shapes or convex children.
enum class PairItems : bool { Shapes, Children };

/// A row of a pair table is parked while neither body is awake: it is kept, but no step visits it.
///
/// Whether the boxes of a pair of static or sleeping bodies overlap in the index. Waking finds parked rows that way, so
/// no other row may be parked.
inline bool can_be_parked(const Bodies& bodies, const NonMovingIndex& non_moving, const PairKey& key, PairItems items) {
  const auto item_of = [&](const ConvexChild& child) { return items == PairItems::Shapes ? child.shape : child.index; };
  // Search from the body with fewer children, as the other may be a long chain.
  const bool from_a = bodies.archetype_of(key.a).children.size() <= bodies.archetype_of(key.b).children.size();
  const PairKey ends = from_a ? key : key.flipped();
  bool found = false;
  for (const ConvexChild& child : bodies.archetype_of(ends.a).children) {
    if (item_of(child) != ends.item_a) continue;
    non_moving.for_each_near(bodies, NonMovingIndex::box_of(bodies, ends.a, child),
                             [&](uint32_t slot, const ConvexChild& other) {
                               found = found || (slot == ends.b && item_of(other) == ends.item_b);
                             });
  }
  return found;
}

}  // namespace fixstep::detail
