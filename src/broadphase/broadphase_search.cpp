#include "broadphase/broadphase.hpp"

namespace fixstep::detail {
namespace {

void add_pair(FoundPairs& found, uint32_t a, uint32_t b) {
  found.make_room(1);
  found.a[found.count] = a;
  found.b[found.count++] = b;
}

/// From `from` on, drops each pair for whose second proxy `keep` is false. These pairs must all have the same first.
template <class Keep>
void keep_pairs(FoundPairs& found, uint32_t from, Keep keep) {
  const uint32_t end = std::exchange(found.count, from);
  for (uint32_t i = from; i < end; ++i) {
    found.b[found.count] = found.b[i];
    found.count += keep(found.b[i]) ? 1 : 0;
  }
}

/// Whether the larger boxes should search the grid of the smaller, or the other way round.
bool larger_searches(const CellGrid& larger, const CellGrid& smaller) {
  return larger.count() * smaller.search_cost(larger.extent()) <=
         smaller.count() * larger.search_cost(smaller.extent());
}

/// A box that overlaps nothing. It fills the place in the grid of a proxy that has left it.
constexpr CoarseBox vacated{CoarseBox::edge + 1, 0, -CoarseBox::edge - 1, 0};

}  // namespace

CoarseBox Broadphase::late_box_of(uint32_t proxy) const {
  return lattice_.coarse(late_[is_overcrowded(proxy) ? 1 : 0].box(homes_[proxy] - late));
}

void Broadphase::find_awake_pairs(uint32_t begin, uint32_t end, FoundPairs& found) const {
  for (const Level& own : levels()) {
    const uint32_t from = std::max(begin, own.grid.first());
    const uint32_t to = std::min(end, own.grid.first() + own.grid.count());
    if (from >= to) continue;
    if (own.group == ProxyGroup::Ordinary) scan_.pairs_within(own.grid, boxes_, from, to, found);
    for (const Level& other : levels()) {
      if (&other == &own || (own.group == other.group && own.group != ProxyGroup::Ordinary)) continue;
      if (&own > &other ? !larger_searches(own.grid, other.grid) : larger_searches(other.grid, own.grid)) continue;
      for (uint32_t proxy = from; proxy < to; ++proxy)
        scan_.pairs_with(other.grid, boxes_, boxes_[proxy], proxy, found);
    }
  }
}

uint32_t Broadphase::proxy_of_entry(uint32_t entry) {
  if (entry >= proxy_of_entry_.size()) proxy_of_entry_.resize(entry + 1, none);
  if (proxy_of_entry_[entry] == none) {
    proxy_of_entry_[entry] = size();
    append(met_entries_, entry);
    append(proxies_, {&non_moving_.child_of(bodies_, entry), non_moving_.slot_of(entry), none});
    append(homes_, not_awake);
  }
  return proxy_of_entry_[entry];
}

FIXSTEP_HOT bool Broadphase::has_few_non_moving() {
  if (non_moving_.boxes().size() > few_boxes) return false;
  if (few_.edits != non_moving_.edits()) copy_few_non_moving();
  return true;
}

void Broadphase::copy_few_non_moving() {
  const BoxIndex& index = non_moving_.boxes();
  few_.edits = non_moving_.edits();
  few_.entries.clear();
  few_.boxes.resize(few_boxes);
  few_.grid.plan_one_cell(0, index.size(), 0, {});
  index.for_each([&](uint32_t entry) {
    few_.boxes.writer().set(few_.entries.size(), lattice_.coarse(index.box(entry)));
    append(few_.entries, entry);
  });
}

/// Replaces numbers in `few_` with proxies.
FIXSTEP_HOT void Broadphase::few_to_proxies(FoundPairs& found, uint32_t from) {
  for (uint32_t i = from; i < found.count; ++i) found.b[i] = proxy_of_entry(few_.entries[found.b[i]]);
}

void Broadphase::find_non_moving(uint32_t proxy, const CoarseBox& box, FoundPairs& found) {
  if (has_few_non_moving()) {
    const uint32_t from = found.count;
    scan_.pairs_with(few_.grid, few_.boxes, box, proxy, found);
    return few_to_proxies(found, from);
  }
  non_moving_.boxes().query(lattice_.unclamped(box), [&](uint32_t entry) {
    add_pair(found, proxy, proxy_of_entry(entry));
    return true;
  });
}

void Broadphase::find_awake_near(uint32_t entry, FoundPairs& found) {
  const uint32_t from = found.count;
  const CoarseBox box = lattice_.coarse(non_moving_.boxes().box(entry));
  const ProxyGroup own = grouped_ ? group_of(non_moving_.child_of(bodies_, entry)) : ProxyGroup::Ordinary;
  for (const Level& level : levels()) {
    if (own == ProxyGroup::Ordinary || level.group != own) scan_.pairs_with(level.grid, boxes_, box, none, found);
  }
  if (found.count != from) std::fill(found.a.begin() + from, found.a.begin() + found.count, proxy_of_entry(entry));
}

void Broadphase::find_non_moving_pairs(FoundPairs& found) {
  if (sorted_count() == 0 || non_moving_.boxes().size() == 0) return;
  if (sorted_count() <= few_boxes && has_few_non_moving()) {
    const uint32_t from = found.count;
    scan_.pairs_across(boxes_, sorted_count(), few_.boxes, few_.grid.count(), found);
    return few_to_proxies(found, from);
  }
  // The smaller side searches the larger, so that four walls cost four searches however many balls they hold.
  // A search from the non-moving side can pass over its own group, so that side is preferred if there are groups.
  const size_t most_entries = sorted_count() / 2 + few_boxes + (grouped_ ? 4 * buffers_[0].groupable : 0);
  near_entries_.clear();
  const bool fewer_non_moving = non_moving_.boxes().query(lattice_.unclamped(all_), [&](uint32_t entry) {
    append(near_entries_, entry);
    return near_entries_.size() < most_entries;
  });
  if (fewer_non_moving) {
    for (const uint32_t entry : near_entries_) find_awake_near(entry, found);
  } else {
    for (uint32_t proxy = 0; proxy < sorted_count(); ++proxy) find_non_moving(proxy, boxes_[proxy], found);
  }
}

void Broadphase::find_near(uint32_t proxy, const CoarseBox& box, FoundPairs& found) {
  const bool overcrowded = is_overcrowded(proxy);
  for (const Level& level : levels()) {
    if (!overcrowded || level.group != ProxyGroup::Overcrowded) scan_.pairs_with(level.grid, boxes_, box, proxy, found);
  }
  for (const BoxIndex& index : std::span{late_.data(), overcrowded ? 1U : 2U}) {
    if (index.size() == 0) continue;
    index.query(lattice_.fine(box), [&](uint32_t handle) {
      add_pair(found, proxy, static_cast<uint32_t>(index.payload(handle)));
      return true;
    });
  }
  find_non_moving(proxy, box, found);
}

void Broadphase::find_near(uint32_t proxy, const Aabb& box, FoundPairs& found) {
  find_near(proxy, lattice_.coarse(box), found);
}

void Broadphase::widen(uint32_t proxy, const Aabb& box, FoundPairs* found) {
  FIXSTEP_ASSERT(is_awake(proxy));
  const CoarseBox old = box_of(proxy);
  const CoarseBox wanted = lattice_.coarse(box);
  if (old.contains(wanted)) return;
  const CoarseBox grown = old.joined(wanted);
  if (found != nullptr) {
    const uint32_t from = found->count;
    find_near(proxy, grown, *found);
    keep_pairs(*found, from, [&](uint32_t other) {
      return !old.overlaps(is_awake(other)
                               ? box_of(other)
                               : lattice_.coarse(non_moving_.boxes().box(met_entries_[other - sorted_count()])));
    });
  }
  BoxIndex& index = late_[is_overcrowded(proxy) ? 1 : 0];
  if (homes_[proxy] >= late) return index.move(homes_[proxy] - late, lattice_.fine(grown));
  const int64_t growth =
      int64_t{homes_[proxy]} + std::max({old.x0 - grown.x0, old.y0 - grown.y0, grown.x1 - old.x1, grown.y1 - old.y1});
  Level* level = levels_.data();
  FIXSTEP_ASSERT(proxy < sorted_count());
  while (!level->grid.holds(proxy)) ++level;
  const bool stays = growth < late && level->grid.allow_growth(growth);
  boxes_.writer().set(proxy, stays ? grown : vacated);
  homes_[proxy] = stays ? static_cast<uint32_t>(growth) : late + index.insert(lattice_.fine(grown), proxy);
}

void Broadphase::awaken(uint32_t slot, FoundPairs& found) {
  first_of_[slot] = none;
  non_moving_.for_each_entry(slot, [&](uint32_t entry) {
    const uint32_t proxy = proxy_of_entry(entry);
    FIXSTEP_ASSERT(!is_awake(proxy));
    const CoarseBox box = lattice_.coarse(non_moving_.boxes().box(entry));
    // The awake proxies found it while it slept.
    find_non_moving(proxy, box, found);
    homes_[proxy] = late + late_[0].insert(lattice_.fine(box), proxy);
    proxies_[proxy].next = std::exchange(first_of_[slot], proxy);
  });
  non_moving_.remove(slot);
}

}  // namespace fixstep::detail
