#include "dynamics/islands/sleep.hpp"

namespace fixstep::detail {
namespace {

void put_to_sleep(Tick& tick, uint32_t slot) {
  Bodies& bodies = tick.bodies;
  bodies.stop(slot);
  bodies.lower(slot, body_flag::speeding_up | body_flag::jammed);
  bodies.close(slot, false);
  tick.non_moving.add(bodies, slot);
}

/// Waking finds parked rows through the resting index, so a row is parked only if its boxes overlap there.
template <class Row, class IsItem>
void park_rows(Tick& tick, PairTable<Row>& table, IsItem is_item) {
  const Bodies& bodies = tick.bodies;
  for (uint32_t row = table.first_active(); row < table.size(); ++row) {
    const PairKey key = table[row].key;
    if (!bodies.is_static_or_sleeping(key.a) || !bodies.is_static_or_sleeping(key.b)) continue;
    // Search from the body with fewer parts, as the other may be a long chain.
    const bool from_a = bodies.archetype_of(key.a).children.size() <= bodies.archetype_of(key.b).children.size();
    const PairKey ends = from_a ? key : key.flipped();
    bool findable = false;
    for (const ConvexChild& child : bodies.archetype_of(ends.a).children) {
      if (!is_item(child, ends.item_a)) continue;
      tick.non_moving.for_each_near(bodies, NonMovingIndex::box_of(bodies, ends.a, child),
                                    [&](uint32_t slot, const ConvexChild& other) {
                                      findable = findable || (slot == ends.b && is_item(other, ends.item_b));
                                    });
    }
    if (findable) table.park(row);
  }
}

}  // namespace

void SleepStage::run(Tick& tick, std::span<const uint32_t> drowsy, std::span<const uint32_t> solved,
                     const SolverBodies& islands) {
  if (drowsy.empty()) return;
  const size_t awake_before = tick.bodies.awake.size();
  for (const uint32_t slot : drowsy) {
    if (tick.motions[slot].has(motion_flag::solved)) {
      tick.motions[slot].flags |= motion_flag::drowsy;
    } else {
      put_to_sleep(tick, slot);
    }
  }
  restless_.assign(solved.size(), 0);
  for (uint32_t body = 0; body < solved.size(); ++body) {
    if (!tick.motions[solved[body]].has(motion_flag::drowsy)) restless_[islands.island_of(body)] = 1;
  }
  for (uint32_t body = 0; body < solved.size(); ++body) {
    if (restless_[islands.island_of(body)] == 0) put_to_sleep(tick, solved[body]);
  }
  if (tick.bodies.awake.size() == awake_before) return;
  const auto is_shape = [](const ConvexChild& child, uint32_t item) { return child.shape == item; };
  park_rows(tick, tick.pairs.contacts, [](const ConvexChild& child, uint32_t item) { return child.index == item; });
  park_rows(tick, tick.pairs.touches, is_shape);
  park_rows(tick, tick.pairs.sensed, is_shape);
}

}  // namespace fixstep::detail
