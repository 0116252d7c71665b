#include "dynamics/collide/narrow_phase.hpp"

#include <hwy/cache_control.h>

#include "dynamics/collide/contact_rows.hpp"
#include "dynamics/collide/material.hpp"
#include "dynamics/collide/surface_filter.hpp"
#include "dynamics/integrate/velocities.hpp"
#include "dynamics/islands/waking.hpp"
#include "math/lane_roots.hpp"

namespace fixstep::detail {
namespace {

constexpr uint8_t under_load = body_flag::loaded | body_flag::jammed;

/// Brings a contact up to date, or says by `points` that the pair is beyond its margin. Returns the gap.
int64_t measure(const Tick& tick, const Proxy& a, const Proxy& b, Contact& contact) {
  const Bodies& bodies = tick.bodies;
  const Pose pose_a = bodies.pose(a.slot);
  const Pose pose_b = bodies.pose(b.slot);
  Manifold manifold =
      collide(a.child->hull, pose_a, b.child->hull, pose_b, Tolerances{a.child->hull, b.child->hull}.margin());
  const int64_t gap = manifold.gap;
  if (manifold.count != 0 && !(a.child->disc && b.child->disc))
    SurfaceFilter{bodies, tick.non_moving, a, b}.revise(manifold, pose_a, pose_b);
  if (a.child->disc && b.child->disc && pose_a.position == pose_b.position) {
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
  const int64_t restitution = restitution_of(tick.settings, *a.child, *b.child);
  if (restitution == 0 || tick.bodies.has(a.slot, body_flag::jammed) || tick.bodies.has(b.slot, body_flag::jammed))
    return false;
  const int64_t closing = closing_travel(tick, contact);
  if (closing <= (resting ? Tolerances{a.child->hull, b.child->hull}.slop() : 0)) return false;
  return mul(closing, restitution) > bounce_threshold(tick, a, b, resting);
}

/// Whether forces hold a touching pair together, rather than it being on its way apart.
FIXSTEP_SHORT bool is_pressed(const Tick& tick, const Proxy& a, const Proxy& b, const Contact& contact) {
  const Vec pressing = tick.kick_of(a.slot, *a.child->body) - tick.kick_of(b.slot, *b.child->body);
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
      std::max(sum_norm(tick.kick_of(a.slot, *a.child->body)), sum_norm(tick.kick_of(b.slot, *b.child->body)));
  return 2 * tick.timing.per_tick(kick) + (resting ? Tolerances{a.child->hull, b.child->hull}.slop() : 0);
}

FIXSTEP_SHORT void NarrowPhase::look_closely(Tick& tick, uint32_t candidate, Contact& contact, Chunk& chunk) {
  ProxyPair pair = tick.pair_lists.of(PairKind::Impulse)[candidate];
  const bool swapped = tick.broadphase[pair.a].slot != contact.key.a;
  pair = {swapped ? pair.b : pair.a, swapped ? pair.a : pair.b};
  const Proxy& a = tick.broadphase[pair.a];
  const Proxy& b = tick.broadphase[pair.b];
  const int64_t slop = Tolerances{a.child->hull, b.child->hull}.slop();
  const int flags = tick.bodies.flags[a.slot] | tick.bodies.flags[b.slot];
  const bool loaded = (flags & under_load) != 0;
  const bool disturbed = (flags & body_flag::disturbed) != 0;
  const bool resting = contact.points != 0;
  const int64_t radii = a.child->hull.radius + b.child->hull.radius;
  // A sketch is good to 2^-27 of the radii, which for a speck on a giant is more than the slop.
  const bool sketched = !resting && !loaded && a.child->disc && b.child->disc && radii >> 24 < slop &&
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
  sightings_[candidate].taken = seed;
  // No other pair shares the touch of two lone parts, so any thread may keep it.
  const bool lone = a.child->alone && b.child->alone;
  if (lone) keep_touch_of(tick, pair, contact.touch_hint);
  const std::array slots{yields(a.child->motion_type) ? a.slot : b.slot,
                         yields(b.child->motion_type) ? b.slot : a.slot};
  append(chunk.near, {candidate, slots, bouncy, seed, lone});
  if (resting || !seed || sketched) return;
  append(chunk.fresh, contact);
  append(chunk.fresh_candidates, candidate);
}

/// Rules out the discs that are apart, which is most of them. Returns the other pairs.
ShortList NarrowPhase::sift(const Tick& tick, Run candidates, ShortList near) {
  const ProxyPair* const pairs = tick.pair_lists.of(PairKind::Impulse).data();
  const Proxy* const proxies = &tick.broadphase[0];
  const Vec2* const centers = tick.bodies.center.data();
  const uint8_t* const flags = tick.bodies.flags.data();
  const Motion* const motions = tick.motions.data();
  Sighting* const sightings = sightings_.data();
  for (size_t candidate = candidates.begin; candidate < candidates.end; ++candidate) {
    const Proxy& a = proxies[pairs[candidate].a];
    const Proxy& b = proxies[pairs[candidate].b];
    if (!a.child->disc || !b.child->disc) {
      near.add(candidate);
      continue;
    }
    // In a dense world half of them are near, so there is no branch on that.
    const Tolerances tolerances{a.child->hull, b.child->hull};
    const int64_t gap = ((flags[a.slot] | flags[b.slot]) & under_load) != 0 ? tolerances.margin() : tolerances.slop();
    const int64_t reach = a.child->hull.radius + b.child->hull.radius + gap;
    const Vec apart = raw(centers[b.slot]) - raw(centers[a.slot]);
    const Vec relative = motions[b.slot].displacement - motions[a.slot].displacement;
    const Int128 within = mul_wide(reach - apart.x, reach + apart.x) - square(apart.y);
    const uint64_t far = high_half(static_cast<UInt128>(within));
    const uint64_t stays_far = high_half(static_cast<UInt128>(within - dot_wide(apart * 2, relative)));
    sightings[candidate].aloof = (far & stays_far) >> 63 != 0;
    near.add_if(far >> 63 == 0, candidate);
  }
  return near;
}

/// Finding a row waits for memory, and whether there is one is a coin toss. So the pairs are sorted by that first, and
/// their rows are asked for together.
void NarrowPhase::look(Tick& tick, std::span<const uint32_t> candidates, Chunk& chunk) {
  PairTable<Contact>& contacts = tick.pairs.contacts;
  const ProxyPair* const pairs = tick.pair_lists.of(PairKind::Impulse).data();
  const auto key_of = [&](uint32_t candidate) {
    return children_of(tick.broadphase[pairs[candidate].a], tick.broadphase[pairs[candidate].b]);
  };
  std::array<ShortList::Room, 3> rooms;
  ShortList known{rooms[0]};
  ShortList unknown{rooms[1]};
  const PairTable<Contact>::Guesser guesser = contacts.guesser();
  for (const uint32_t candidate : candidates) {
    const uint32_t row = sightings_[candidate].contact = guesser.row_of(key_of(candidate));
    known.add_if(row != none, candidate);
    unknown.add_if(row == none, candidate);
  }
  const PairTable<Touch>& touches = tick.pairs.touches;
  for (const uint32_t candidate : known.items()) {
    hwy::Prefetch(&contacts[sightings_[candidate].contact].key);
    hwy::Prefetch(&contacts[sightings_[candidate].contact].touch_hint);
  }
  ShortList found{rooms[2]};
  for (const uint32_t candidate : known.items()) {
    const PairKey key = key_of(candidate);
    uint32_t& row = sightings_[candidate].contact;
    if (!contacts[row].key.is_either_way(key)) row = contacts.find_either_way(key);
    if (row == none) {
      unknown.add(candidate);
      continue;
    }
    found.add(candidate);
    hwy::Prefetch(touches.rows().data() + std::min(contacts[row].touch_hint, touches.size()));
  }
  for (const uint32_t candidate : found.items())
    look_closely(tick, candidate, contacts[sightings_[candidate].contact], chunk);
  for (const uint32_t candidate : unknown.items()) {
    const PairKey key = key_of(candidate);
    chunk.newcomer = chunk.blank;
    chunk.newcomer.key = tick.bodies.older(key.a, key.b) ? key : key.flipped();
    look_closely(tick, candidate, chunk.newcomer, chunk);
  }
}

FIXSTEP_HOT void NarrowPhase::enroll(const Tick& tick, uint32_t slot) {
  if (enrolled_[slot] != 0) return;
  if (!tick.bodies.has(slot, body_flag::awake)) return sleepers_.push_back(slot);
  enrolled_[slot] = 1;
  append(solved_, slot);
}

/// For a new pair that was only sketched, or not yet known to rest, when it was looked at.
void NarrowPhase::add_contact(Tick& tick, const Near& near) {
  const ProxyPair pair = tick.by_age(tick.pair_lists.of(PairKind::Impulse)[near.candidate]);
  const Proxy& a = tick.broadphase[pair.a];
  const Proxy& b = tick.broadphase[pair.b];
  Contact contact = chunks_[0].blank;
  contact.key = children_of(a, b);
  Sighting& sighting = sightings_[near.candidate];
  sighting.gap = measure(tick, a, b, contact);
  sighting.contact = tick.pairs.contacts.add(contact);
}

FIXSTEP_SHORT void NarrowPhase::take(Tick& tick, const Near& near) {
  if (sightings_[near.candidate].contact == none) add_contact(tick, near);
  for (const uint32_t slot : near.slots) enroll(tick, slot);
}

void NarrowPhase::keep_shared_touch(Tick& tick, const Near& near) {
  const uint32_t row = sightings_[near.candidate].contact;
  uint32_t no_hint = none;
  keep_touch_of(tick, tick.by_age(tick.pair_lists.of(PairKind::Impulse)[near.candidate]),
                row == none ? no_hint : tick.pairs.contacts[row].touch_hint);
}

void NarrowPhase::look_at_new_candidates(Tick& tick) {
  const auto first = static_cast<uint32_t>(sightings_.size());
  const size_t count = tick.pair_lists.of(PairKind::Impulse).size() - first;
  if (count == 0) return;
  fit(sightings_, first + count);
  const uint32_t chunk_count = tick.workers.chunks(count, 512);
  if (chunks_.size() < chunk_count) chunks_.resize(chunk_count);
  tick.workers.split(count, chunk_count, [&](uint32_t begin, uint32_t end, uint32_t number) {
    ShortList::Room room;
    for (uint32_t from = first + begin; from < first + end; from += batch_length) {
      const ShortList near = sift(tick, {from, std::min(from + batch_length, first + end)}, ShortList{room});
      if (!near.items().empty()) look(tick, near.items(), chunks_[number]);
    }
  });
  for (Chunk& chunk : std::span{chunks_.data(), chunk_count}) {
    for (size_t i = 0; i < chunk.fresh.size(); ++i)
      sightings_[chunk.fresh_candidates[i]].contact = tick.pairs.contacts.add(chunk.fresh[i]);
    for (const Near& near : chunk.near) {
      if (!near.touch_kept) keep_shared_touch(tick, near);
      if (near.seed) take(tick, near);
      if (!near.seed && !near.bouncy) append(undecided_, near);
    }
    chunk.near.clear();
    chunk.fresh.clear();
    chunk.fresh_candidates.clear();
  }
}

void NarrowPhase::spread_load(Tick& tick) {
  const auto group_of = [&](uint32_t slot) { return enrolled_[slot] != 0 ? 0 : slot + 1; };
  const auto meets_load = [&](const Near& near) { return (enrolled_[near.slots[0]] | enrolled_[near.slots[1]]) != 0; };
  if (std::none_of(undecided_.begin(), undecided_.end(), meets_load)) return;
  if (groups_.size() <= enrolled_.size()) groups_.reset(enrolled_.size() + 1);
  for (const Near& near : undecided_) groups_.join(group_of(near.slots[0]), group_of(near.slots[1]));
  for (Near& near : undecided_) near.seed = groups_.root(group_of(near.slots[0])) == 0;
  std::erase_if(undecided_, [&](const Near& near) {
    for (const uint32_t slot : near.slots) groups_.isolate(slot + 1);
    if (!near.seed) return false;
    sightings_[near.candidate].taken = true;
    take(tick, near);
    return true;
  });
}

void NarrowPhase::gather_joints(Tick& tick) {
  joints_.clear();
  const Bodies& bodies = tick.bodies;
  for (const uint32_t slot : bodies.awake) {
    const bool yielding = yields(bodies.archetype_of(slot).motion_type);
    if (!yielding && !tick.motions[slot].moves()) continue;
    tick.joints.for_each_of(slot, [&](uint32_t joint, BodyId other) {
      if (other && !bodies.has(other.index, body_flag::enabled)) return;
      if (other && yields(bodies.archetype_of(other.index).motion_type)) enroll(tick, other.index);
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
  for (Sighting& sighting : sightings_) sighting.aloof = false;
  woken_.clear();
  for (const uint32_t slot : sleepers_) wake_island(tick, slot, woken_);
  for (const uint32_t slot : woken_) {
    launch(tick, slot);
    tick.pair_lists.awaken(slot);
  }
  // Enrolling them now adds nothing to this list, as they are awake.
  for (const uint32_t slot : sleepers_) enroll(tick, slot);
  sleepers_.clear();
  return !woken_.empty();
}

void NarrowPhase::drop_untaken_contacts(Tick& tick) {
  PairTable<Contact>& contacts = tick.pairs.contacts;
  const uint32_t first = contacts.first_active();
  fit(owners_, contacts.size() - first + 1);
  std::fill(owners_.begin(), owners_.end(), none);
  for (uint32_t candidate = 0; candidate < sightings_.size(); ++candidate) {
    uint32_t& row = sightings_[candidate].contact;
    row = sightings_[candidate].taken ? row : none;
    owners_[std::min(row, contacts.size()) - first] = candidate;
  }
  for (uint32_t row = contacts.size(); row-- > first;) {
    if (owners_[row - first] != none) continue;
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
  joints_.clear();
  if (enrolled_.size() < tick.bodies.slots()) fit(enrolled_, tick.bodies.slots());
  do {
    look_at_new_candidates(tick);
    if (!tick.joints.empty()) gather_joints(tick);
    if (!solved_.empty()) spread_load(tick);
  } while (!sleepers_.empty() && wake_sleepers(tick));
  if (tick.pairs.contacts.first_active() != tick.pairs.contacts.size()) {
    drop_untaken_contacts(tick);
    if (++runs_ % 16 == 0) order_rows(tick);
  }
  tick.workers.each(solved_.size(), bodies_per_thread / 2, [&](uint32_t place) {
    Motion& motion = tick.motions[solved_[place]];
    motion.flags |= motion_flag::solved | motion_flag::steered;
    motion.record = place;
  });
  for (const uint32_t slot : solved_) enrolled_[slot] = 0;
  if (!tick.bodies.disturbed_statics.empty()) tick.bodies.calm_statics();
}

}  // namespace fixstep::detail
