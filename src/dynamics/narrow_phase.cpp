#include "dynamics/narrow_phase.hpp"

#include "dynamics/contact_rows.hpp"
#include "dynamics/integrate.hpp"
#include "dynamics/material.hpp"
#include "dynamics/surface.hpp"
#include "dynamics/waking.hpp"

namespace fixstep::detail {
namespace {

constexpr uint8_t under_load = body_flag::loaded | body_flag::jammed;
constexpr uint32_t pairs_per_sifting = 128;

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

/// Enough of a new contact between discs to tell whether it rests. Most that bear no load are only passing.
FIXSTEP_HOT int64_t sketch(Vec apart, int64_t reach, Contact& contact) {
  const Vec normal = roughly_resized(apart, int64_t{1} << lane_bits);
  contact.normal = {static_cast<int32_t>(normal.x), static_cast<int32_t>(normal.y)};
  contact.points = 1;
  return dot(apart, normal_of(contact)) - reach;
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
FIXSTEP_SHORT bool is_pressed(const Tick& tick, const Proxy& a, const Proxy& b, const Contact& contact) {
  const Vec pressing = tick.kick_of(a.slot, *a.part->body) - tick.kick_of(b.slot, *b.part->body);
  return !is_zero(pressing) && dot(pressing, normal_of(contact)) > 0 && closing_travel(tick, contact) > 0;
}

/// A touch outlasts a small gap, and so does not flicker. `hint` is where its row last was.
FIXSTEP_HOT void keep_touch_of(Tick& tick, ProxyPair pair, uint32_t& hint) {
  PairTable<Touch>& touches = tick.pairs.touches;
  const PairKey shapes = shapes_of(tick.broadphase[pair.a], tick.broadphase[pair.b]);
  if (hint >= touches.size() || touches[hint].key != shapes) hint = touches.find(shapes);
  if (hint != none && hint >= touches.first_active()) touches[hint].seen = true;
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
  const bool loaded = (flags & under_load) != 0;
  const bool disturbed = (flags & body_flag::disturbed) != 0;
  const bool resting = contact.points != 0;
  const int64_t radii = a.part->hull.radius + b.part->hull.radius;
  // A sketch is good to 2^-28 of the radii, which for a speck on a giant is more than the slop.
  const bool sketched = !resting && !loaded && a.part->disc && b.part->disc && radii >> 24 < slop &&
                        tick.bodies.center[a.slot] != tick.bodies.center[b.slot];
  if (disturbed) contact.color = uncolored;
  int64_t& gap = sightings_[candidate].gap;
  if (sketched) {
    gap = sketch(raw(tick.bodies.center[b.slot]) - raw(tick.bodies.center[a.slot]), radii, contact);
  } else {
    gap = contact.slack > 0 && !disturbed ? least_separation(contact) : measure(tick, a, b, contact);
  }
  if (contact.points == 0 || (!loaded && gap > slop)) return;
  const bool bouncy = would_bounce(tick, a, b, contact, resting);
  if (bouncy && gap > slop) return;
  const bool seed = !bouncy && (loaded || gap < -slop || is_pressed(tick, a, b, contact));
  contact.seen = seed;
  // No other pair shares the touch of two lone parts, so any thread may keep it.
  const bool lone = a.part->alone && b.part->alone;
  if (lone) keep_touch_of(tick, pair, contact.touch_hint);
  append(share.near, {candidate, pair, bouncy, seed, lone, none});
  if (!resting && seed && !sketched) append(share.fresh, {candidate, contact});
}

/// Rules out the discs that are apart, which is most of them. Lists the other pairs, and returns how many.
uint32_t NarrowPhase::sift(const Tick& tick, Run candidates, uint32_t* near) {
  const ProxyPair* const pairs = tick.candidates.of(PairKind::Impulse).data();
  const Proxy* const proxies = &tick.broadphase[0];
  const Vec2* const centers = tick.bodies.center.data();
  const uint8_t* const flags = tick.bodies.flags.data();
  const Flight* const flights = tick.flights.data();
  Sighting* const sightings = sightings_.data();
  uint32_t count = 0;
  for (uint32_t candidate = candidates.begin; candidate < candidates.end; ++candidate) {
    const Proxy& a = proxies[pairs[candidate].a];
    const Proxy& b = proxies[pairs[candidate].b];
    near[count] = candidate;
    if (!a.part->disc || !b.part->disc) {
      ++count;
      continue;
    }
    // In a dense world half of them are near, so there is no branch on that.
    const Tolerances tolerances{a.part->hull, b.part->hull};
    const int64_t gap = ((flags[a.slot] | flags[b.slot]) & under_load) != 0 ? tolerances.margin() : tolerances.slop();
    const int64_t reach = a.part->hull.radius + b.part->hull.radius + gap;
    const Vec apart = raw(centers[b.slot]) - raw(centers[a.slot]);
    const Vec relative = flights[b.slot].travel - flights[a.slot].travel;
    const Int128 within = mul_wide(reach - apart.x, reach + apart.x) - square(apart.y);
    const uint64_t far = high_half(static_cast<UInt128>(within));
    const uint64_t stays_far = high_half(static_cast<UInt128>(within - dot_wide(apart * 2, relative)));
    sightings[candidate].aloof = (far & stays_far) >> 63 != 0;
    count += static_cast<uint32_t>(~far >> 63);
  }
  return count;
}

FIXSTEP_HOT void NarrowPhase::look(Tick& tick, uint32_t candidate, Share& share) {
  const ProxyPair pair = tick.candidates.of(PairKind::Impulse)[candidate];
  const Proxy& a = tick.broadphase[pair.a];
  const Proxy& b = tick.broadphase[pair.b];
  PairTable<Contact>& contacts = tick.pairs.contacts;
  const PairKey key = parts_of(a, b);
  uint32_t row = share.next_row;
  if (row >= contacts.size() || !contacts[row].key.is_either_way(key)) row = contacts.find_either_way(key);
  if (row == none) {
    share.newcomer = {tick.bodies.older(a.slot, b.slot) ? key : key.flipped()};
  } else {
    share.next_row = row + 1;
    sightings_[candidate].contact = row;
  }
  look_closely(tick, candidate, row == none ? share.newcomer : contacts[row], share);
}

FIXSTEP_HOT void NarrowPhase::enroll(Tick& tick, uint32_t slot) {
  Flight& flight = tick.flights[slot];
  if (flight.has(flight_flag::solved)) return;
  if (!tick.bodies.has(slot, body_flag::awake)) return sleepers_.push_back(slot);
  flight.flags |= flight_flag::solved | flight_flag::steered;
  append(solved_, slot);
}

/// For a new pair that was only sketched, or not yet known to rest, when it was looked at.
void NarrowPhase::add_contact(Tick& tick, const Near& near) {
  const Proxy& a = tick.broadphase[near.pair.a];
  const Proxy& b = tick.broadphase[near.pair.b];
  Contact contact{parts_of(a, b)};
  Sighting& sighting = sightings_[near.candidate];
  sighting.gap = measure(tick, a, b, contact);
  contact.seen = true;
  sighting.contact = tick.pairs.contacts.add(contact);
}

FIXSTEP_HOT void NarrowPhase::take(Tick& tick, const Near& near) {
  if (sightings_[near.candidate].contact == none) {
    add_contact(tick, near);
  } else if (!near.seed) {
    tick.pairs.contacts[sightings_[near.candidate].contact].seen = true;
  }
  if (const Proxy& a = tick.broadphase[near.pair.a]; yields(a.part->motion)) enroll(tick, a.slot);
  if (const Proxy& b = tick.broadphase[near.pair.b]; yields(b.part->motion)) enroll(tick, b.slot);
}

void NarrowPhase::keep_shared_touch(Tick& tick, const Near& near) {
  const uint32_t row = sightings_[near.candidate].contact;
  uint32_t no_hint = none;
  keep_touch_of(tick, near.pair, row == none ? no_hint : tick.pairs.contacts[row].touch_hint);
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
    std::array<uint32_t, pairs_per_sifting> near;
    for (uint32_t from = first + begin; from < first + end; from += pairs_per_sifting) {
      const uint32_t count = sift(tick, {from, std::min(from + pairs_per_sifting, first + end)}, near.data());
      for (const uint32_t candidate : std::span{near.data(), count}) look(tick, candidate, shares_[number]);
    }
  });
  for (const Share& share : std::span{shares_.data(), share_count}) {
    for (const auto& [candidate, contact] : share.fresh)
      sightings_[candidate].contact = tick.pairs.contacts.add(contact);
    for (const Near& near : share.near) {
      if (!near.touch_kept) keep_shared_touch(tick, near);
      if (near.seed) take(tick, near);
      if (!near.seed && !near.bouncy) append(undecided_, near);
    }
  }
}

bool NarrowPhase::may_spread_load(const Tick& tick) const {
  const auto solved = [&](uint32_t proxy) {
    return tick.flights[tick.broadphase[proxy].slot].has(flight_flag::solved);
  };
  return !solved_.empty() && std::any_of(undecided_.begin(), undecided_.end(),
                                         [&](const Near& near) { return solved(near.pair.a) || solved(near.pair.b); });
}

void NarrowPhase::spread_load(Tick& tick) {
  if (!may_spread_load(tick)) return;
  groups_.reset(0);
  group_slots_.clear();
  const auto member = [&](uint32_t proxy, uint32_t partner) {
    const uint32_t slot = tick.broadphase[yields(tick.broadphase[proxy].part->motion) ? proxy : partner].slot;
    uint32_t& record = tick.flights[slot].record;
    if (record == none) {
      record = static_cast<uint32_t>(group_slots_.size());
      append(group_slots_, slot);
      groups_.add();
    }
    return record;
  };
  for (Near& near : undecided_) {
    near.member = member(near.pair.a, near.pair.b);
    groups_.join(near.member, member(near.pair.b, near.pair.a));
  }
  group_loaded_.assign(group_slots_.size(), 0);
  for (uint32_t i = 0; i < group_slots_.size(); ++i) {
    if (tick.flights[group_slots_[i]].has(flight_flag::solved)) group_loaded_[groups_.root(i)] = 1;
  }
  std::erase_if(undecided_, [&](const Near& near) {
    const bool loaded = group_loaded_[groups_.root(near.member)] != 0;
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
      append(joints_, joint);
    });
  }
  std::sort(joints_.begin(), joints_.end(),
            [&](uint32_t a, uint32_t b) { return tick.joints.slots[a].serial < tick.joints.slots[b].serial; });
  joints_.erase(std::unique(joints_.begin(), joints_.end()), joints_.end());
}

bool NarrowPhase::wake_sleepers(Tick& tick) {
  if (sleepers_.empty()) return false;
  for (Sighting& sighting : sightings_) sighting.aloof = false;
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
  if (first == contacts.size()) return;
  fit(owners_, contacts.size() - first);
  for (uint32_t candidate = 0; candidate < sightings_.size(); ++candidate) {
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
