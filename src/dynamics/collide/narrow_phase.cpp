#include "dynamics/collide/narrow_phase.hpp"

#include "dynamics/integrate/velocities.hpp"

namespace fixstep::detail {

FIXSTEP_HOT void NarrowPhase::add_body_to_solver(const CollideData& data, uint32_t slot) {
  SlotNumbers& solved = data.solver_set.bodies;
  if (solved.contains(slot)) return;
  FIXSTEP_ASSERT(yields(data.bodies.archetype_of(slot).motion_type));
  if (!data.bodies.has(slot, body_flag::awake)) return sleepers_.push_back(slot);
  solved.add(slot);
}

FIXSTEP_SHORT void NarrowPhase::add_pair_to_solver(const CollideData& data, const NearPair& near) {
  if (data.pair_cache[near.pair].contact == none) add_contact(data, near);
  for (const uint32_t slot : near.slots) add_body_to_solver(data, slot);
}

void NarrowPhase::test_new_pairs(const CollideData& data) {
  const auto first = static_cast<uint32_t>(data.pair_cache.size());
  const size_t count = data.pair_lists.of(PairKind::Impulse).size() - first;
  if (count == 0) return;
  fit(data.pair_cache, first + count);
  const uint32_t chunk_count = data.workers.chunks(count, 512);
  if (chunks_.size() < chunk_count) chunks_.resize(chunk_count);
  data.workers.split(count, chunk_count, [&](uint32_t begin, uint32_t end, uint32_t number) {
    ShortList::Storage storage;
    for (uint32_t from = first + begin; from < first + end; from += batch_length) {
      const ShortList near = cull_discs(data, {from, std::min(from + batch_length, first + end)}, ShortList{storage});
      if (!near.items().empty()) test_pairs(data, near.items(), chunks_[number]);
    }
  });
  for (Chunk& chunk : std::span{chunks_.data(), chunk_count}) {
    for (size_t i = 0; i < chunk.new_contacts.size(); ++i)
      data.pair_cache[chunk.new_contact_pairs[i]].contact = data.contacts.add(chunk.new_contacts[i]);
    for (const NearPair& near : chunk.near) {
      if (!near.kept) keep_touching(data, near);
      if (near.loaded) add_pair_to_solver(data, near);
      if (!near.loaded && !near.hits) append(undecided_, near);
    }
    chunk.near.clear();
    chunk.new_contacts.clear();
    chunk.new_contact_pairs.clear();
  }
}

/// Gives the solver each undecided pair that a chain of such pairs connects to one of its bodies.
void NarrowPhase::spread_load(const CollideData& data) {
  const SlotNumbers& solved = data.solver_set.bodies;
  const auto group_of = [&](uint32_t slot) { return solved.contains(slot) ? 0 : slot + 1; };
  const auto meets_load = [&](const NearPair& near) {
    return solved.contains(near.slots[0]) || solved.contains(near.slots[1]);
  };
  if (std::none_of(undecided_.begin(), undecided_.end(), meets_load)) return;
  if (groups_.size() <= data.bodies.slots()) groups_.reset(size_t{data.bodies.slots()} + 1);
  for (const NearPair& near : undecided_) groups_.join(group_of(near.slots[0]), group_of(near.slots[1]));
  for (NearPair& near : undecided_) near.loaded = groups_.root(group_of(near.slots[0])) == 0;
  std::erase_if(undecided_, [&](const NearPair& near) {
    for (const uint32_t slot : near.slots) groups_.isolate(slot + 1);
    if (!near.loaded) return false;
    data.pair_cache[near.pair].solved = true;
    add_pair_to_solver(data, near);
    return true;
  });
}

void NarrowPhase::add_joints_to_solver(const CollideData& data) {
  joint_gathering_.run(data.joints, data.motions, data.solver_set.joints,
                       [&](uint32_t slot) { add_body_to_solver(data, slot); });
}

/// Returns whether any body woke.
bool NarrowPhase::wake_sleepers(const CollideData& data) {
  // These were worked out while the sleepers had no motion.
  for (CachedPair& cached : data.pair_cache) cached.separating = false;
  const std::span<const uint32_t> woken = data.waker.wake_islands(sleepers_);
  for (const uint32_t slot : woken) {
    integrate_velocity({data.settings, data.timing, data.forces, data.bodies, data.motions}, slot);
    data.pair_lists.awaken(slot);
  }
  for (const uint32_t slot : sleepers_) {
    FIXSTEP_ASSERT(data.bodies.has(slot, body_flag::awake));
    if (!data.solver_set.bodies.contains(slot)) data.solver_set.bodies.add(slot);
  }
  sleepers_.clear();
  return !woken.empty();
}

void NarrowPhase::drop_unsolved_contacts(const CollideData& data) {
  PairTable<Contact>& contacts = data.contacts;
  PairCache& cache = data.pair_cache;
  const uint32_t first = contacts.first_active();
  fit(pair_of_contact_, contacts.size() - first + 1);
  std::fill(pair_of_contact_.begin(), pair_of_contact_.end(), none);
  for (uint32_t pair = 0; pair < cache.size(); ++pair) {
    uint32_t& row = cache[pair].contact;
    row = cache[pair].solved ? row : none;
    pair_of_contact_[std::min(row, contacts.size()) - first] = pair;
  }
  for (uint32_t row = contacts.size(); row-- > first;) {
    if (pair_of_contact_[row - first] != none) continue;
    contacts.erase(row);
    if (row == contacts.size()) continue;
    pair_of_contact_[row - first] = pair_of_contact_[contacts.size() - first];
    cache[pair_of_contact_[row - first]].contact = row;
  }
}

/// Puts the contacts in the order of the pair list, so that the passes over them walk memory forward.
void NarrowPhase::sort_contacts(const CollideData& data) {
  const uint32_t first = data.contacts.first_active();
  uint32_t next = first;
  for (CachedPair& cached : data.pair_cache) {
    if (cached.contact == none) continue;
    data.contacts.swap_rows(next, cached.contact);
    pair_of_contact_[cached.contact - first] = pair_of_contact_[next - first];
    data.pair_cache[pair_of_contact_[next - first]].contact = cached.contact;
    cached.contact = next++;
  }
  FIXSTEP_ASSERT(next == data.contacts.size());
}

void NarrowPhase::list_contacts(const CollideData& data) {
  const ProxyPair* const pairs = data.pair_lists.of(PairKind::Impulse).data();
  SolverContact* next = extend(data.solver_set.contacts, data.contacts.size() - data.contacts.first_active());
  for (uint32_t number = 0; number < data.pair_cache.size(); ++number) {
    const CachedPair cached = data.pair_cache[number];
    if (cached.contact == none) continue;
    const Proxy& a = data.broadphase[cached.swapped ? pairs[number].b : pairs[number].a];
    const Proxy& b = data.broadphase[cached.swapped ? pairs[number].a : pairs[number].b];
    *next++ = {a.child, b.child, a.slot, b.slot, cached.contact, number, cached.bounces};
  }
}

// Waking an island brings new pairs, so this goes in rounds. Within a round no decision affects another.
void NarrowPhase::run(const CollideData& data) {
  data.solver_set.clear(data.bodies.slots());
  data.pair_cache.clear();
  undecided_.clear();
  do {
    test_new_pairs(data);
    if (!data.joints.empty()) add_joints_to_solver(data);
    if (!data.solver_set.bodies.empty()) spread_load(data);
  } while (!sleepers_.empty() && wake_sleepers(data));
  FIXSTEP_ASSERT(data.pair_cache.size() == data.pair_lists.of(PairKind::Impulse).size());
  if (data.contacts.first_active() != data.contacts.size()) {
    drop_unsolved_contacts(data);
    if (++runs_ % 16 == 0) sort_contacts(data);
    list_contacts(data);
  }
  if (!data.bodies.disturbed_statics.empty()) data.bodies.clear_disturbed_statics();
}

}  // namespace fixstep::detail
