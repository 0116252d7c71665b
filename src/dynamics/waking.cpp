#include "dynamics/waking.hpp"

namespace fixstep::detail {
namespace {

/// Calls `visit(own proxy, other proxy)` for each resting part near one of the body's.
template <class Visit>
void for_each_resting_neighbor(const Tick& tick, uint32_t slot, Visit visit) {
  for (const Part& part : tick.bodies.kind(slot).parts) {
    tick.resting.for_each_near(tick.bodies, RestingIndex::box_of(tick.bodies, slot, part),
                               [&](uint32_t other, const Part& other_part) {
                                 if (other != slot) visit(Proxy{&part, slot}, Proxy{&other_part, other});
                               });
  }
}

/// Unparks all that is kept about two parts. Returns whether they are in resting contact.
bool unpark(Tick& tick, PairKey parts) {
  const Bodies& bodies = tick.bodies;
  if (bodies.older(parts.b, parts.a)) parts = parts.flipped();
  const PairKey shapes{parts.a, parts.b, bodies.kind(parts.a).parts[parts.item_a].shape,
                       bodies.kind(parts.b).parts[parts.item_b].shape};
  tick.pairs.touches.unpark(shapes);
  tick.pairs.sensed.unpark(shapes);
  tick.pairs.sensed.unpark(shapes.flipped());
  tick.pairs.contacts.unpark(parts);
  return tick.pairs.contacts.find(parts) != none;
}

void rouse(Bodies& bodies, uint32_t slot) {
  bodies.open(slot);
  bodies.close(slot, true);
}

void enlist(Bodies& bodies, uint32_t slot, std::vector<uint32_t>& woken) {
  if (!bodies.resting(slot) || bodies.kind(slot).motion == Motion::Static) return;
  rouse(bodies, slot);
  bodies.calm_ticks[slot] = 0;
  woken.push_back(slot);
}

void enlist_if_it_yields(Bodies& bodies, uint32_t slot, std::vector<uint32_t>& woken) {
  if (yields(bodies.kind(slot).motion)) enlist(bodies, slot, woken);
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
    for_each_resting_neighbor(tick, slot, [&](const Proxy& own, const Proxy& other) {
      if (unpark(tick, parts_of(own, other))) enlist_if_it_yields(tick.bodies, other.slot, woken);
    });
    enlist_joined(tick, slot, woken);
  }
}

void flood_between_steps(Tick& tick, size_t first, std::vector<uint32_t>& woken) {
  flood(tick, first, woken);
  for (size_t i = first; i < woken.size(); ++i) tick.resting.remove(woken[i]);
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
  for_each_resting_neighbor(tick, slot, [&](const Proxy& own, const Proxy& other) {
    unpark(tick, parts_of(own, other));
    enlist(tick.bodies, other.slot, woken);
  });
  enlist_joined(tick, slot, woken);
  flood_between_steps(tick, first, woken);
}

void stir(Tick& tick, uint32_t slot) {
  // Unparked now, its touches would end for not having been seen.
  for_each_resting_neighbor(
      tick, slot, [&](const Proxy& own, const Proxy& other) { tick.stirred_pairs.push_back(parts_of(own, other)); });
  rouse(tick.bodies, slot);
  tick.stirred.push_back(slot);
  const bool loaded = tick.bodies.has(slot, body_flag::loaded);
  tick.flights[slot].flags |= flight_flag::stirred | (loaded ? flight_flag::loaded | flight_flag::steered : 0);
  tick.candidates.awaken(slot);
}

void wake_stirred(Tick& tick, std::vector<uint32_t>& woken) {
  if (tick.stirred.empty()) return;
  const size_t first = woken.size();
  for (const PairKey& parts : tick.stirred_pairs) {
    if (unpark(tick, parts)) enlist_if_it_yields(tick.bodies, parts.b, woken);
  }
  for (const uint32_t slot : tick.stirred) enlist_joined(tick, slot, woken);
  tick.stirred_pairs.clear();
  tick.stirred.clear();
  flood_between_steps(tick, first, woken);
}

}  // namespace fixstep::detail
