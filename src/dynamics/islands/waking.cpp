#include "dynamics/islands/waking.hpp"

#include "dynamics/step/pair_lists.hpp"

namespace fixstep::detail {

/// Calls `visit(key)` for each static or sleeping child near one of the body's. The key's `a` is the body.
template <class Visit>
void Waker::for_each_non_moving_neighbor(uint32_t slot, Visit visit) const {
  for (const ConvexChild& child : bodies_.archetype_of(slot).children) {
    non_moving_.for_each_near(bodies_, NonMovingIndex::box_of(bodies_, slot, child),
                              [&](uint32_t other, const ConvexChild& other_child) {
                                if (other != slot) visit(PairKey{slot, other, child.index, other_child.index});
                              });
  }
}

/// Unparks every row about two convex children. Returns whether they have a contact.
bool Waker::unpark(PairKey children) {
  if (bodies_.older(children.b, children.a)) children = children.flipped();
  const PairKey shapes{children.a, children.b, bodies_.archetype_of(children.a).children[children.item_a].shape,
                       bodies_.archetype_of(children.b).children[children.item_b].shape};
  pairs_.touches.unpark(shapes);
  pairs_.sensed.unpark(shapes);
  pairs_.sensed.unpark(shapes.flipped());
  pairs_.contacts.unpark(children);
  return pairs_.contacts.find(children) != none;
}

void Waker::mark_awake(uint32_t slot) {
  FIXSTEP_ASSERT(bodies_.is_static_or_sleeping(slot) && bodies_.archetype_of(slot).motion_type != MotionType::Static);
  bodies_.open(slot);
  bodies_.close(slot, true);
}

void Waker::add(uint32_t slot) {
  if (!bodies_.is_static_or_sleeping(slot) || bodies_.archetype_of(slot).motion_type == MotionType::Static) return;
  mark_awake(slot);
  bodies_.calm_ticks[slot] = 0;
  woken_.push_back(slot);
}

/// An island does not reach through a body that contacts cannot move.
void Waker::add_if_it_yields(uint32_t slot) {
  if (yields(bodies_.archetype_of(slot).motion_type)) add(slot);
}

void Waker::add_joined(uint32_t slot) {
  joints_.for_each_of(slot, [&](uint32_t /*joint*/, BodyId other) {
    if (other) add_if_it_yields(other.index);
  });
}

/// Spreads along contacts and joints, from the woken bodies that are listed from `first` on.
void Waker::flood_fill(size_t first) {
  for (size_t next = first; next < woken_.size(); ++next) {
    const uint32_t slot = woken_[next];
    for_each_non_moving_neighbor(slot, [&](const PairKey& children) {
      if (unpark(children)) add_if_it_yields(children.b);
    });
    add_joined(slot);
  }
}

std::span<const uint32_t> Waker::flood_fill_and_unindex() {
  flood_fill(0);
  for (const uint32_t slot : woken_) non_moving_.remove(slot);
  return woken_;
}

std::span<const uint32_t> Waker::wake(uint32_t slot) {
  woken_.clear();
  add(slot);
  return flood_fill_and_unindex();
}

std::span<const uint32_t> Waker::wake_surroundings(uint32_t slot) {
  woken_.clear();
  for_each_non_moving_neighbor(slot, [&](const PairKey& children) {
    unpark(children);
    add(children.b);
  });
  add_joined(slot);
  return flood_fill_and_unindex();
}

std::span<const uint32_t> Waker::wake_islands(std::span<const uint32_t> slots) {
  woken_.clear();
  for (const uint32_t slot : slots) {
    const size_t first = woken_.size();
    add(slot);
    flood_fill(first);
  }
  return woken_;
}

void Waker::wake_late(uint32_t slot, Motions& motions, PairLists& pair_lists) {
  // Its rows stay parked for now. The narrow phase is over, so no stage would keep them, and its contacts would end.
  for_each_non_moving_neighbor(slot, [&](const PairKey& children) { late_pairs_.push_back(children); });
  mark_awake(slot);
  late_.push_back(slot);
  start_late(slot, motions, pair_lists);
}

void Waker::start_late(uint32_t slot, Motions& motions, PairLists& pair_lists) const {
  motions.raise(slot, motion_flag::woken_late);
  if (bodies_.has(slot, body_flag::loaded)) motions.raise(slot, motion_flag::loaded | motion_flag::constrained);
  pair_lists.awaken(slot);
}

bool Waker::has_island(uint32_t slot) const {
  if (joints_.any_on(slot)) return true;
  if (pairs_.contacts.size() == 0) return false;
  bool found = false;
  for_each_non_moving_neighbor(
      slot, [&](const PairKey& children) { found = found || pairs_.contacts.find_either_way(children) != none; });
  return found;
}

std::span<const uint32_t> Waker::wake_island_late(uint32_t slot, Motions& motions, PairLists& pair_lists) {
  for (const uint32_t woken : wake_islands({&slot, 1})) start_late(woken, motions, pair_lists);
  return woken_;
}

void Waker::flood_fill_from_late() {
  woken_.clear();
  for (const PairKey& children : late_pairs_) {
    if (unpark(children)) add_if_it_yields(children.b);
  }
  for (const uint32_t slot : late_) add_joined(slot);
  late_pairs_.clear();
  late_.clear();
  flood_fill_and_unindex();
}

}  // namespace fixstep::detail
