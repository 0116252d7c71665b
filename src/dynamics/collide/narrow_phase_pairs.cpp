// The narrow phase's test of one pair.

#include <hwy/cache_control.h>

#include "dynamics/collide/contact_rows.hpp"
#include "dynamics/collide/material.hpp"
#include "dynamics/collide/narrow_phase.hpp"
#include "dynamics/collide/surface_filter.hpp"
#include "math/lane_roots.hpp"

namespace fixstep::detail {
namespace {

constexpr uint8_t under_load = body_flag::loaded | body_flag::jammed;

/// Gives a new contact between discs only a rough normal, and returns the gap. That is enough to tell whether the
/// solver needs it, and most such pairs are only passing each other.
FIXSTEP_HOT int64_t estimate_contact(Vec apart, int64_t radii, Contact& contact) {
  const Vec normal = roughly_resized(apart, int64_t{1} << lane_bits);
  contact.normal = {static_cast<int32_t>(normal.x), static_cast<int32_t>(normal.y)};
  contact.points = 1;
  return dot(apart, normal_of(contact)) - radii;
}

/// `existing` says that the pair had a contact in the last tick.
FIXSTEP_HOT Approach approach_in(const CollideData& data, const Proxy& a, const Proxy& b, const Contact& contact,
                                 bool existing, bool speculative) {
  if (data.bodies.has(a.slot, body_flag::jammed) || data.bodies.has(b.slot, body_flag::jammed)) return Approach::Gentle;
  if ((speculative || is_loaded(contact)) && restitution_of(data.settings, *a.child, *b.child) == 0)
    return Approach::Gentle;
  return approach_of(data.settings, data.timing, data.forces, data.motions, a, b, contact, existing);
}

/// Whether forces press a touching pair together, and it is not on its way apart.
FIXSTEP_SHORT bool is_pressed(const CollideData& data, const Proxy& a, const Proxy& b, const Contact& contact) {
  const Vec pressing = data.forces.velocity_change(a) - data.forces.velocity_change(b);
  return !is_zero(pressing) && dot(pressing, normal_of(contact)) > 0 && closing_displacement(data.motions, contact) > 0;
}

/// A touching pair is kept across a small gap, so that its events do not flicker. `hint` is where its row last was.
FIXSTEP_HOT void keep_by_hint(ContactReports& reports, const PairKey& shapes, uint32_t& hint) {
  const PairTable<Touch>& touching = reports.touching();
  if (hint >= touching.size() || touching[hint].key != shapes) hint = touching.find(shapes);
  if (hint != none) reports.keep_row(hint);
}

}  // namespace

FIXSTEP_SHORT void NarrowPhase::test_pair(const CollideData& data, uint32_t number, Contact& contact, Chunk& chunk) {
  const Bodies& bodies = data.bodies;
  const ProxyPair pair = data.pair_lists.of(PairKind::Impulse)[number];
  const bool swapped = data.broadphase[pair.a].slot != contact.key.a;
  const Proxy& a = data.broadphase[swapped ? pair.b : pair.a];
  const Proxy& b = data.broadphase[swapped ? pair.a : pair.b];
  FIXSTEP_ASSERT(contact.key == children_of(a, b) && bodies.older(a.slot, b.slot));
  const Tolerances tolerances{a.child->hull, b.child->hull};
  const int64_t slop = tolerances.slop();
  const int flags = bodies.flags[a.slot] | bodies.flags[b.slot];
  const bool body_loaded = (flags & under_load) != 0;
  const bool disturbed = (flags & body_flag::disturbed) != 0;
  const bool existing = contact.points != 0;
  const int64_t radii = a.child->hull.radius + b.child->hull.radius;
  // An estimate is good to 2^-27 of the radii, which is more than the slop if one disc is far smaller.
  const bool estimated = !existing && !body_loaded && (flags & body_flag::piled) == 0 && a.child->disc &&
                         b.child->disc && radii >> 24 < slop && bodies.center[a.slot] != bodies.center[b.slot];
  const bool speculative = is_speculative(data.settings, data.motions, a, b);
  if (disturbed) contact.color = uncolored;
  CachedPair& cached = data.pair_cache[number];
  cached.swapped = swapped;
  if (estimated) {
    cached.gap = estimate_contact(raw(bodies.center[b.slot]) - raw(bodies.center[a.slot]), radii, contact);
  } else {
    cached.gap = contact.slack > 0 && !disturbed
                     ? least_separation(contact)
                     : update_contact({data.settings, data.motions, data.non_moving}, a, b, 0, speculative, contact);
  }
  if (contact.points == 0) return;
  const bool meets = speculative && !body_loaded && closing_displacement(data.motions, contact) > cached.gap + slop;
  if (!body_loaded && !meets && cached.gap > slop) return;
  const Approach approach = approach_in(data, a, b, contact, existing, speculative);
  // Bodies that are made deep inside each other have no moment of impact.
  const bool hits = approach != Approach::Gentle && !speculative && (existing || cached.gap >= -tolerances.margin());
  if (hits && cached.gap > slop) return;
  const bool loaded = !hits && (body_loaded || meets || cached.gap < -slop || is_pressed(data, a, b, contact));
  cached.bounces = loaded && approach == Approach::Bounce;
  cached.solved = loaded;
  // If each body has one child, no other pair has the same two shapes, so any thread may keep their row.
  const bool lone = a.child->alone && b.child->alone;
  if (lone) keep_by_hint(data.reports, shapes_of(a, b), contact.touch_hint);
  const std::array slots{yields(a.child->motion_type) ? a.slot : b.slot,
                         yields(b.child->motion_type) ? b.slot : a.slot};
  append(chunk.near, {number, slots, hits, loaded, lone});
  if (existing || !loaded || estimated) return;
  append(chunk.new_contacts, contact);
  append(chunk.new_contact_pairs, number);
}

/// The commonest pair in a stack: it bears a load, cannot bounce, and has hardly moved since its manifold was made.
/// This does what `test_pair` would with less work. For any other pair it returns false.
FIXSTEP_HOT bool NarrowPhase::keep_steady_pair(const CollideData& data, uint32_t number, const Proxy& first,
                                               const Proxy& second, Contact& contact, Chunk& chunk) {
  const int flags = data.bodies.flags[first.slot] | data.bodies.flags[second.slot];
  if (contact.slack <= 0 || (flags & (body_flag::disturbed | body_flag::loaded)) != body_flag::loaded ||
      !is_loaded(contact) || !first.child->alone || !second.child->alone ||
      (first.child->restitution | second.child->restitution) != 0 || data.settings.restitution_override)
    return false;
  CachedPair& cached = data.pair_cache[number];
  cached.gap = least_separation(contact);
  cached.solved = true;
  cached.swapped = first.slot != contact.key.a;
  const PairKey shapes = shapes_of(first, second);
  keep_by_hint(data.reports, first.slot != contact.key.a ? shapes.flipped() : shapes, contact.touch_hint);
  const std::array slots{yields(first.child->motion_type) ? first.slot : second.slot,
                         yields(second.child->motion_type) ? second.slot : first.slot};
  append(chunk.near, {number, slots, false, true, true});
  return true;
}

/// Rules out the pairs of discs that are apart, which is most of them. Returns the other pairs.
ShortList NarrowPhase::cull_discs(const CollideData& data, Run pairs, ShortList near) {
  const ProxyPair* const listed = data.pair_lists.of(PairKind::Impulse).data();
  const Proxy* const proxies = &data.broadphase[0];
  const Vec2* const centers = data.bodies.center.data();
  const uint8_t* const flags = data.bodies.flags.data();
  const Motion* const motions = data.motions.data();
  CachedPair* const cache = data.pair_cache.data();
  for (size_t number = pairs.begin; number < pairs.end; ++number) {
    const Proxy& a = proxies[listed[number].a];
    const Proxy& b = proxies[listed[number].b];
    if (!a.child->disc || !b.child->disc) {
      near.add(number);
      continue;
    }
    // In a dense world half of them are near, so the signs are combined without a branch.
    const Tolerances tolerances{a.child->hull, b.child->hull};
    const Vec apart = raw(centers[b.slot]) - raw(centers[a.slot]);
    const Vec relative = motions[b.slot].displacement - motions[a.slot].displacement;
    const int both = flags[a.slot] | flags[b.slot];
    int64_t gap = (both & under_load) != 0 ? tolerances.margin() : tolerances.slop();
    if ((both & body_flag::piled) != 0) [[unlikely]]
      gap = tolerances.margin() + sum_norm(relative);
    const int64_t reach = a.child->hull.radius + b.child->hull.radius + gap;
    const Int128 within = mul_wide(reach - apart.x, reach + apart.x) - square(apart.y);
    const uint64_t far = high_half(static_cast<UInt128>(within));
    const uint64_t stays_far = high_half(static_cast<UInt128>(within - dot_wide(apart * 2, relative)));
    cache[number].separating = (far & stays_far) >> 63 != 0;
    near.add_if(far >> 63 == 0, number);
  }
  return near;
}

/// Looking up a contact misses the cache, and whether there is one cannot be predicted. So the pairs are first split by
/// that, and the contacts are prefetched together.
void NarrowPhase::test_pairs(const CollideData& data, std::span<const uint32_t> numbers, Chunk& chunk) {
  PairTable<Contact>& contacts = data.contacts;
  const ProxyPair* const pairs = data.pair_lists.of(PairKind::Impulse).data();
  const Proxy* const proxies = &data.broadphase[0];
  CachedPair* const cache = data.pair_cache.data();
  const auto key_of = [&](uint32_t number) { return children_of(proxies[pairs[number].a], proxies[pairs[number].b]); };
  std::array<ShortList::Storage, 3> storage;
  ShortList likely{storage[0]};
  ShortList missing{storage[1]};
  const PairTable<Contact>::Guesser guesser = contacts.guesser();
  for (const uint32_t number : numbers) {
    const uint32_t row = cache[number].contact = guesser.row_of(key_of(number));
    likely.add_if(row != none, number);
    missing.add_if(row == none, number);
  }
  const PairTable<Touch>& touching = data.reports.touching();
  for (const uint32_t number : likely.items()) {
    hwy::Prefetch(&contacts[cache[number].contact].key);
    hwy::Prefetch(&contacts[cache[number].contact].touch_hint);
  }
  ShortList found{storage[2]};
  for (const uint32_t number : likely.items()) {
    const PairKey key = key_of(number);
    uint32_t& row = cache[number].contact;
    if (!contacts[row].key.is_either_way(key)) row = contacts.find_either_way(key);
    if (row == none) {
      missing.add(number);
      continue;
    }
    FIXSTEP_ASSERT(row >= contacts.first_active());
    found.add(number);
    hwy::Prefetch(touching.rows().data() + std::min(contacts[row].touch_hint, touching.size()));
  }
  for (const uint32_t number : found.items()) {
    Contact& contact = contacts[cache[number].contact];
    if (!keep_steady_pair(data, number, proxies[pairs[number].a], proxies[pairs[number].b], contact, chunk))
      test_pair(data, number, contact, chunk);
  }
  for (const uint32_t number : missing.items()) {
    const PairKey key = key_of(number);
    chunk.trial = chunk.blank;
    chunk.trial.key = data.bodies.older(key.a, key.b) ? key : key.flipped();
    test_pair(data, number, chunk.trial, chunk);
  }
}

/// For a pair of compounds, on one thread: several pairs of children may be about the same two shapes.
void NarrowPhase::keep_touching(const CollideData& data, const NearPair& near) {
  const uint32_t row = data.pair_cache[near.pair].contact;
  const ProxyPair pair = data.broadphase.older_first(data.pair_lists.of(PairKind::Impulse)[near.pair]);
  uint32_t no_hint = none;
  keep_by_hint(data.reports, shapes_of(data.broadphase[pair.a], data.broadphase[pair.b]),
               row == none ? no_hint : data.contacts[row].touch_hint);
}

/// For a new pair that had only an estimate, or no load yet, when it was tested.
void NarrowPhase::add_contact(const CollideData& data, const NearPair& near) {
  const ProxyPair pair = data.broadphase.older_first(data.pair_lists.of(PairKind::Impulse)[near.pair]);
  const Proxy& a = data.broadphase[pair.a];
  const Proxy& b = data.broadphase[pair.b];
  Contact contact = chunks_[0].blank;
  contact.key = children_of(a, b);
  CachedPair& cached = data.pair_cache[near.pair];
  cached.gap = update_contact({data.settings, data.motions, data.non_moving}, a, b, 0,
                              is_speculative(data.settings, data.motions, a, b), contact);
  FIXSTEP_ASSERT(contact.points != 0);
  cached.contact = data.contacts.add(contact);
}

}  // namespace fixstep::detail
