#include "dynamics/narrow_phase.hpp"

#include "dynamics/contact_rows.hpp"
#include "dynamics/integrate.hpp"
#include "dynamics/material.hpp"
#include "dynamics/surface.hpp"
#include "dynamics/waking.hpp"

namespace fixstep::detail {
namespace {

bool under_load(const Tick& tick, uint32_t slot) {
  return tick.bodies.has(slot, body_flag::loaded | body_flag::jammed);
}

/// Brings a contact up to date, or says by `points` that the pair is beyond its margin. Returns the gap.
int64_t measure(const Tick& tick, const Proxy& a, const Proxy& b, Contact& contact) {
  const Bodies& bodies = tick.bodies;
  const bool disturbed = bodies.has(a.slot, body_flag::disturbed) || bodies.has(b.slot, body_flag::disturbed);
  if (contact.slack > 0 && !disturbed) return least_separation(contact);
  if (disturbed) contact.color = uncolored;
  const Pose pose_a = bodies.pose(a.slot);
  const Pose pose_b = bodies.pose(b.slot);
  Manifold manifold =
      collide(a.part->hull, pose_a, b.part->hull, pose_b, Tolerances{a.part->hull, b.part->hull}.margin());
  const int64_t gap = manifold.gap;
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

bool would_bounce(const Tick& tick, const Proxy& a, const Proxy& b, const Contact& contact, bool resting) {
  const int64_t restitution = restitution_of(tick.settings, *a.part, *b.part);
  if (restitution == 0 || tick.bodies.has(a.slot, body_flag::jammed) || tick.bodies.has(b.slot, body_flag::jammed))
    return false;
  return mul(closing_travel(tick, contact), restitution) > bounce_threshold(tick, a, b, resting);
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

void NarrowPhase::look(Tick& tick, uint32_t candidate, Share& share) {
  ProxyPair pair = tick.candidates.of(PairKind::Impulse)[candidate];
  Sighting& sighting = sightings_[candidate];
  const Tolerances tolerances{tick.broadphase[pair.a].part->hull, tick.broadphase[pair.b].part->hull};
  if (const Proxy& a = tick.broadphase[pair.a], &b = tick.broadphase[pair.b]; a.part->disc && b.part->disc) {
    const Vec apart = raw(tick.bodies.center[b.slot]) - raw(tick.bodies.center[a.slot]);
    const bool loaded = under_load(tick, a.slot) || under_load(tick, b.slot);
    sighting = {loaded ? tolerances.margin() : tolerances.slop(), none};
    if (square(apart) > square(a.part->hull.radius + b.part->hull.radius + sighting.gap)) return;
  }
  pair = tick.by_age(pair);
  const Proxy& a = tick.broadphase[pair.a];
  const Proxy& b = tick.broadphase[pair.b];
  Contact fresh{parts_of(a, b)};
  const uint32_t row = tick.pairs.contacts.find(fresh.key);
  Contact& contact = row == none ? fresh : tick.pairs.contacts[row];
  sighting = {measure(tick, a, b, contact), none};
  if (contact.points == 0) return;
  Near near{candidate, pair, sighting.gap <= tolerances.slop(), would_bounce(tick, a, b, contact, row != none), false};
  const bool loaded = under_load(tick, a.slot) || under_load(tick, b.slot);
  if (!near.touching && (near.bouncy || !loaded)) return;
  near.seed = !near.bouncy && (loaded || sighting.gap < -tolerances.slop() || is_pressed(tick, a, b, contact));
  sighting.contact = row;
  append(share.near, near);
  if (row == none && !near.bouncy) append(share.fresh, {candidate, fresh});
}

void NarrowPhase::enroll(Tick& tick, uint32_t slot) {
  if (!tick.bodies.has(slot, body_flag::awake)) return sleepers_.push_back(slot);
  Flight& flight = tick.flights[slot];
  if (flight.has(flight_flag::solved)) return;
  flight.flags |= flight_flag::solved | flight_flag::steered;
  append(solved_, slot);
}

void NarrowPhase::take(Tick& tick, const Near& near) {
  tick.pairs.contacts[sightings_[near.candidate].contact].seen = true;
  for (const uint32_t proxy : {near.pair.a, near.pair.b}) {
    if (yields(tick.broadphase[proxy].part->motion)) enroll(tick, tick.broadphase[proxy].slot);
  }
}

void NarrowPhase::look_at_new_candidates(Tick& tick) {
  const auto first = static_cast<uint32_t>(sightings_.size());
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
      // A touch outlasts a small gap, and so does not flicker.
      if (near.touching || near.seed)
        keep_touch(tick.pairs.touches, shapes_of(tick.broadphase[near.pair.a], tick.broadphase[near.pair.b]));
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
  for (uint32_t place = 0; place < solved_.size(); ++place) tick.flights[solved_[place]].record = place;
  tick.bodies.calm_statics();
}

}  // namespace fixstep::detail
