#include "dynamics/islands/waking.hpp"

namespace fixstep::detail {
namespace {

/// Calls `visit(own proxy, other proxy)` for each resting part near one of the body's.
template <class Visit>
void for_each_non_moving_neighbor(const Tick& tick, uint32_t slot, Visit visit) {
  for (const ConvexChild& child : tick.bodies.archetype_of(slot).children) {
    tick.non_moving.for_each_near(tick.bodies, NonMovingIndex::box_of(tick.bodies, slot, child),
                                  [&](uint32_t other, const ConvexChild& other_child) {
                                    if (other != slot) visit(Proxy{&child, slot}, Proxy{&other_child, other});
                                  });
  }
}

/// Unparks all that is kept about two parts. Returns whether they are in resting contact.
bool unpark(Tick& tick, PairKey children) {
  const Bodies& bodies = tick.bodies;
  if (bodies.older(children.b, children.a)) children = children.flipped();
  const PairKey shapes{children.a, children.b, bodies.archetype_of(children.a).children[children.item_a].shape,
                       bodies.archetype_of(children.b).children[children.item_b].shape};
  tick.pairs.touches.unpark(shapes);
  tick.pairs.sensed.unpark(shapes);
  tick.pairs.sensed.unpark(shapes.flipped());
  tick.pairs.contacts.unpark(children);
  return tick.pairs.contacts.find(children) != none;
}

void rouse(Bodies& bodies, uint32_t slot) {
  bodies.open(slot);
  bodies.close(slot, true);
}

void enlist(Bodies& bodies, uint32_t slot, std::vector<uint32_t>& woken) {
  if (!bodies.is_static_or_sleeping(slot) || bodies.archetype_of(slot).motion_type == MotionType::Static) return;
  rouse(bodies, slot);
  bodies.calm_ticks[slot] = 0;
  woken.push_back(slot);
}

void enlist_if_it_yields(Bodies& bodies, uint32_t slot, std::vector<uint32_t>& woken) {
  if (yields(bodies.archetype_of(slot).motion_type)) enlist(bodies, slot, woken);
}

void enlist_joined(Tick& tick, uint32_t slot, std::vector<uint32_t>& woken) {
  tick.joints.for_each_of(slot, [&](uint32_t /*joint*/, BodyId other) {
    if (other) enlist_if_it_yields(tick.bodies, other.index, woken);
  });
}

/// Spreads from the bodies that are listed from `next` on.
void flood(Tick& tick, size_t next, std::vector<uint32_t>& woken) {
  for (; next < woken.size(); ++next) {
    const uint32_t slot = woken[next];
    for_each_non_moving_neighbor(tick, slot, [&](const Proxy& own, const Proxy& other) {
      if (unpark(tick, children_of(own, other))) enlist_if_it_yields(tick.bodies, other.slot, woken);
    });
    enlist_joined(tick, slot, woken);
  }
}

void flood_between_steps(Tick& tick, size_t first, std::vector<uint32_t>& woken) {
  flood(tick, first, woken);
  for (size_t i = first; i < woken.size(); ++i) tick.non_moving.remove(woken[i]);
}

}  // namespace

void wake_island(Tick& tick, uint32_t slot, std::vector<uint32_t>& woken) {
  const size_t first = woken.size();
  enlist(tick.bodies, slot, woken);
  flood(tick, first, woken);
}

void wake(Tick& tick, uint32_t slot, std::vector<uint32_t>& woken) {
  const size_t first = woken.size();
  enlist(tick.bodies, slot, woken);
  flood_between_steps(tick, first, woken);
}

void wake_surroundings(Tick& tick, uint32_t slot, std::vector<uint32_t>& woken) {
  const size_t first = woken.size();
  for_each_non_moving_neighbor(tick, slot, [&](const Proxy& own, const Proxy& other) {
    unpark(tick, children_of(own, other));
    enlist(tick.bodies, other.slot, woken);
  });
  enlist_joined(tick, slot, woken);
  flood_between_steps(tick, first, woken);
}

void stir(Tick& tick, uint32_t slot) {
  // Unparked now, its touches would end for not having been seen.
  for_each_non_moving_neighbor(
      tick, slot, [&](const Proxy& own, const Proxy& other) { tick.stirred_pairs.push_back(children_of(own, other)); });
  rouse(tick.bodies, slot);
  tick.stirred.push_back(slot);
  const bool loaded = tick.bodies.has(slot, body_flag::loaded);
  tick.motions[slot].flags |= motion_flag::stirred | (loaded ? motion_flag::loaded | motion_flag::steered : 0);
  tick.pair_lists.awaken(slot);
}

void wake_stirred(Tick& tick, std::vector<uint32_t>& woken) {
  if (tick.stirred.empty()) return;
  const size_t first = woken.size();
  for (const PairKey& children : tick.stirred_pairs) {
    if (unpark(tick, children)) enlist_if_it_yields(tick.bodies, children.b, woken);
  }
  for (const uint32_t slot : tick.stirred) enlist_joined(tick, slot, woken);
  tick.stirred_pairs.clear();
  tick.stirred.clear();
  flood_between_steps(tick, first, woken);
}

}  // namespace fixstep::detail
