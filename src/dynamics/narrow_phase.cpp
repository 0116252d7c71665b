#include "dynamics/narrow_phase.hpp"

#include "dynamics/contact_rows.hpp"
#include "dynamics/integrate.hpp"
#include "dynamics/material.hpp"
#include "dynamics/surface.hpp"
#include "dynamics/waking.hpp"

namespace fixstep::detail {
namespace {

FIXSTEP_HOT bool under_load(const Tick& tick, uint32_t slot) {
  return tick.bodies.has(slot, body_flag::loaded | body_flag::jammed);
}

/// Brings a contact up to date, or says by `points` that the pair is beyond its margin. Returns the gap.
int64_t measure(const Tick& tick, const Proxy& a, const Proxy& b, Contact& contact) {
  const Bodies& bodies = tick.bodies;

  const Pose pose_a = bodies.pose(a.slot);
  const Pose pose_b = bodies.pose(b.slot);
  Manifold manifold =
      collide(a.part->hull, pose_a, b.part->hull, pose_b, Tolerances{a.part->hull, b.part->hull}.margin());
  const int64_t gap = manifold.gap;
  if (manifold.count != 0 && !(a.part->disc && b.part->disc))
    SurfaceFilter{bodies, tick.resting, a, b}.revise(manifold, pose_a, pose_b);
  if (a.part->disc && b.part->disc && pose_a.position == pose_b.position) {
    manifold.normal = parting_direction(bodies.serial[a.slot], bodies.serial[b.slot]);
  }
  if (manifold.count == 0) {
    contact.points = 0;
    return gap;
  }
  prepare_contact(tick, a, b, manifold, contact);
  return least_separation(contact);
}

FIXSTEP_HOT bool would_bounce(const Tick& tick, const Proxy& a, const Proxy& b, const Contact& contact, bool resting) {
  const int64_t restitution = restitution_of(tick.settings, *a.part, *b.part);
  if (restitution == 0 || tick.bodies.has(a.slot, body_flag::jammed) || tick.bodies.has(b.slot, body_flag::jammed))
    return false;
  const int64_t closing = closing_travel(tick, contact);
  if (closing <= (resting ? Tolerances{a.part->hull, b.part->hull}.slop() : 0)) return false;
  return mul(closing, restitution) > bounce_threshold(tick, a, b, resting);
}

/// Whether forces hold a touching pair together, rather than it being on its way apart.
bool is_pressed(const Tick& tick, const Proxy& a, const Proxy& b, const Contact& contact) {
  const Vec pressing = tick.kick_of(a.slot, *a.part->body) - tick.kick_of(b.slot, *b.part->body);
  return dot(pressing, normal_of(contact)) > 0 && closing_travel(tick, contact) > 0;
}

}  // namespace

int64_t bounce_threshold(const Tick& tick, const Proxy& a, const Proxy& b, bool resting) {
  const int64_t kick =
      std::max(sum_norm(tick.kick_of(a.slot, *a.part->body)), sum_norm(tick.kick_of(b.slot, *b.part->body)));
  return 2 * tick.timing.per_tick(kick) + (resting ? Tolerances{a.part->hull, b.part->hull}.slop() : 0);
}

FIXSTEP_HOT void NarrowPhase::look_closely(Tick& tick, uint32_t candidate, Contact& contact, Share& share) {
  ProxyPair pair = tick.candidates.of(PairKind::Impulse)[candidate];
  const bool swapped = tick.broadphase[pair.a].slot != contact.key.a;
  pair = {swapped ? pair.b : pair.a, swapped ? pair.a : pair.b};
  const Proxy& a = tick.broadphase[pair.a];
  const Proxy& b = tick.broadphase[pair.b];
  const int64_t slop = Tolerances{a.part->hull, b.part->hull}.slop();
  const int flags = tick.bodies.flags[a.slot] | tick.bodies.flags[b.slot];
  const bool loaded = (flags & (body_flag::loaded | body_flag::jammed)) != 0;
  const bool disturbed = (flags & body_flag::disturbed) != 0;
  const bool resting = contact.points != 0;
  if (disturbed) contact.color = uncolored;
  const int64_t gap = contact.slack > 0 && !disturbed ? least_separation(contact) : measure(tick, a, b, contact);
  sightings_[candidate].gap = gap;
  if (contact.points == 0 || (!loaded && gap > slop)) return;
  const bool bouncy = would_bounce(tick, a, b, contact, resting);
  if (bouncy && gap > slop) return;
  const bool seed = !bouncy && (loaded || gap < -slop || is_pressed(tick, a, b, contact));
  contact.seen = seed;
  append(share.near, {candidate, pair, gap <= slop, bouncy, seed, contact.touch_hint});
  if (!resting && !bouncy) append(share.fresh, {candidate, contact});
}

FIXSTEP_HOT void NarrowPhase::look(Tick& tick, uint32_t candidate, Share& share) {
  const ProxyPair pair = tick.candidates.of(PairKind::Impulse)[candidate];
  const Proxy& a = tick.broadphase[pair.a];
  const Proxy& b = tick.broadphase[pair.b];
  if (a.part->disc && b.part->disc) {
    const Tolerances tolerances{a.part->hull, b.part->hull};
    const Vec apart = raw(tick.bodies.center[b.slot]) - raw(tick.bodies.center[a.slot]);
    const int64_t gap = under_load(tick, a.slot) || under_load(tick, b.slot) ? tolerances.margin() : tolerances.slop();
    sightings_[candidate].gap = gap;
    if (square(apart) > square(a.part->hull.radius + b.part->hull.radius + gap)) return;
  }
  PairTable<Contact>& contacts = tick.pairs.contacts;
  const PairKey key = parts_of(a, b);
  uint32_t row = share.next_row;
  if (row >= contacts.size() || (contacts[row].key != key && contacts[row].key != key.flipped()))
    row = contacts.find_either_way(key);
  if (row == none) {
    Contact fresh{tick.bodies.older(a.slot, b.slot) ? key : key.flipped()};
    return look_closely(tick, candidate, fresh, share);
  }
  share.next_row = row + 1;
  sightings_[candidate].contact = row;
  look_closely(tick, candidate, contacts[row], share);
}

FIXSTEP_HOT void NarrowPhase::enroll(Tick& tick, uint32_t slot) {
  Flight& flight = tick.flights[slot];
  if (flight.has(flight_flag::solved)) return;
  if (!tick.bodies.has(slot, body_flag::awake)) return sleepers_.push_back(slot);
  flight.flags |= flight_flag::solved | flight_flag::steered;
  append(solved_, slot);
}

FIXSTEP_HOT void NarrowPhase::take(Tick& tick, const Near& near) {
  if (!near.seed) tick.pairs.contacts[sightings_[near.candidate].contact].seen = true;
  if (const Proxy& a = tick.broadphase[near.pair.a]; yields(a.part->motion)) enroll(tick, a.slot);
  if (const Proxy& b = tick.broadphase[near.pair.b]; yields(b.part->motion)) enroll(tick, b.slot);
}

/// A touch outlasts a small gap, and so does not flicker.
FIXSTEP_HOT void NarrowPhase::keep_touch_of(Tick& tick, const Near& near) {
  PairTable<Touch>& touches = tick.pairs.touches;
  const PairKey shapes = shapes_of(tick.broadphase[near.pair.a], tick.broadphase[near.pair.b]);
  uint32_t row = near.touch_hint;
  if (row >= touches.size() || touches[row].key != shapes) {
    row = touches.find(shapes);
    if (const uint32_t contact = sightings_[near.candidate].contact; contact != none && row != none)
      tick.pairs.contacts[contact].touch_hint = row;
  }
  if (row != none && row >= touches.first_active()) touches[row].seen = true;
}

void NarrowPhase::look_at_new_candidates(Tick& tick) {
  const auto first = static_cast<uint32_t>(sightings_.size());
  if (first == tick.candidates.of(PairKind::Impulse).size()) return;
  fit(sightings_, tick.candidates.of(PairKind::Impulse).size());
  const uint32_t share_count = tick.workers.shares(sightings_.size() - first, 512);
  if (shares_.size() < share_count) shares_.resize(share_count);
  tick.workers.split(sightings_.size() - first, share_count, [&](uint32_t begin, uint32_t end, uint32_t number) {
    shares_[number].near.clear();
    shares_[number].fresh.clear();
    for (uint32_t candidate = first + begin; candidate < first + end; ++candidate)
      look(tick, candidate, shares_[number]);
  });
  for (const Share& share : std::span{shares_.data(), share_count}) {
    for (const auto& [candidate, contact] : share.fresh)
      sightings_[candidate].contact = tick.pairs.contacts.add(contact);
    for (const Near& near : share.near) {
      keep_touch_of(tick, near);
      if (near.seed) take(tick, near);
      if (!near.seed && !near.bouncy) undecided_.push_back(near);
    }
  }
}

void NarrowPhase::spread_load(Tick& tick) {
  if (undecided_.empty() || (solved_.empty() && sleepers_.empty())) return;
  groups_.reset(0);
  group_slots_.clear();
  const auto member = [&](uint32_t proxy, uint32_t partner) {
    const uint32_t slot = tick.broadphase[yields(tick.broadphase[proxy].part->motion) ? proxy : partner].slot;
    uint32_t& record = tick.flights[slot].record;
    if (record == none) {
      record = static_cast<uint32_t>(group_slots_.size());
      group_slots_.push_back(slot);
      groups_.add();
    }
    return record;
  };
  for (const Near& near : undecided_) {
    const uint32_t first = member(near.pair.a, near.pair.b);
    groups_.join(first, member(near.pair.b, near.pair.a));
  }
  group_loaded_.assign(group_slots_.size(), 0);
  for (uint32_t i = 0; i < group_slots_.size(); ++i) {
    if (tick.flights[group_slots_[i]].has(flight_flag::solved)) group_loaded_[groups_.root(i)] = 1;
  }
  std::erase_if(undecided_, [&](const Near& near) {
    const bool loaded = group_loaded_[groups_.root(member(near.pair.a, near.pair.b))] != 0;
    if (loaded) take(tick, near);
    return loaded;
  });
  for (const uint32_t slot : group_slots_) tick.flights[slot].record = none;
}

void NarrowPhase::gather_joints(Tick& tick) {
  joints_.clear();
  if (tick.joints.empty()) return;
  const Bodies& bodies = tick.bodies;
  for (const uint32_t slot : bodies.awake) {
    const bool yielding = yields(bodies.kind(slot).motion);
    if (!yielding && !tick.flights[slot].moves()) continue;
    tick.joints.for_each_of(slot, [&](uint32_t joint, BodyId other) {
      if (other && !bodies.has(other.index, body_flag::enabled)) return;
      if (other && yields(bodies.kind(other.index).motion)) enroll(tick, other.index);
      if (!yielding) return;
      enroll(tick, slot);
      joints_.push_back(joint);
    });
  }
  std::sort(joints_.begin(), joints_.end(),
            [&](uint32_t a, uint32_t b) { return tick.joints.slots[a].serial < tick.joints.slots[b].serial; });
  joints_.erase(std::unique(joints_.begin(), joints_.end()), joints_.end());
}

bool NarrowPhase::wake_sleepers(Tick& tick) {
  woken_.clear();
  for (const uint32_t slot : sleepers_) wake_island(tick, slot, woken_);
  for (const uint32_t slot : woken_) {
    launch(tick, slot);
    tick.candidates.awaken(slot);
  }
  // Enrolling them now adds nothing to this list, as they are awake.
  for (const uint32_t slot : sleepers_) enroll(tick, slot);
  sleepers_.clear();
  return !woken_.empty();
}

void NarrowPhase::drop_unseen_contacts(Tick& tick) {
  PairTable<Contact>& contacts = tick.pairs.contacts;
  const uint32_t first = contacts.first_active();
  fit(owners_, contacts.size() - first);
  for (uint32_t candidate = 0; first != contacts.size() && candidate < sightings_.size(); ++candidate) {
    uint32_t& row = sightings_[candidate].contact;
    if (row != none && !contacts[row].seen) row = none;
    if (row != none) owners_[row - first] = candidate;
  }
  for (uint32_t row = contacts.size(); row-- > first;) {
    if (std::exchange(contacts[row].seen, false)) continue;
    contacts.erase(row);
    if (row == contacts.size()) continue;
    owners_[row - first] = owners_[contacts.size() - first];
    sightings_[owners_[row - first]].contact = row;
  }
}

/// Puts the rows in the order of the candidates, so that the passes over them walk memory forward.
void NarrowPhase::order_rows(Tick& tick) {
  PairTable<Contact>& contacts = tick.pairs.contacts;
  const uint32_t first = contacts.first_active();
  uint32_t next = first;
  for (Sighting& sighting : sightings_) {
    if (sighting.contact == none) continue;
    contacts.swap_rows(next, sighting.contact);
    owners_[sighting.contact - first] = owners_[next - first];
    sightings_[owners_[next - first]].contact = sighting.contact;
    sighting.contact = next++;
  }
}

// Waking an island brings new pairs, so this goes in rounds. Within a round no decision affects another.
void NarrowPhase::run(Tick& tick) {
  sightings_.clear();
  undecided_.clear();
  solved_.clear();
  do {
    look_at_new_candidates(tick);
    gather_joints(tick);
    spread_load(tick);
  } while (wake_sleepers(tick));
  drop_unseen_contacts(tick);
  if (++runs_ % 16 == 0) order_rows(tick);
  for (uint32_t place = 0; place < solved_.size(); ++place) tick.flights[solved_[place]].record = place;
  tick.bodies.calm_statics();
}

}  // namespace fixstep::detail
