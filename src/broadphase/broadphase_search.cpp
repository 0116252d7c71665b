#include "broadphase/broadphase.hpp"

namespace fixstep::detail {
namespace {

void add_pair(FoundPairs& found, uint32_t a, uint32_t b) {
  found.make_room(1);
  found.a[found.count] = a;
  found.b[found.count++] = b;
}

/// Drops the pairs from `from` on whose second proxy fails.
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

/// Overlaps nothing.
constexpr CoarseBox vacated{CoarseBox::edge + 1, 0, -CoarseBox::edge - 1, 0};

}  // namespace

Aabb Broadphase::lattice_box(const CoarseBox& box) const {
  const int64_t step = int64_t{1} << shift_;
  return {fixed(Vec{box.x0, box.y0} * step), fixed(Vec{box.x1, box.y1} * step + Vec{step - 1, step - 1})};
}

/// A box overlaps this exactly when its coarse box overlaps `box`.
Aabb Broadphase::fine(const CoarseBox& box) const {
  Aabb result = lattice_box(box);
  if (box.x0 == -CoarseBox::edge) result.min.x = Fixed::min();
  if (box.y0 == -CoarseBox::edge) result.min.y = Fixed::min();
  if (box.x1 == CoarseBox::edge) result.max.x = Fixed::max();
  if (box.y1 == CoarseBox::edge) result.max.y = Fixed::max();
  return result;
}

void Broadphase::find_awake_pairs(uint32_t begin, uint32_t end, FoundPairs& found) const {
  for (const Level& own : levels()) {
    const uint32_t from = std::max(begin, own.grid.first());
    const uint32_t to = std::min(end, own.grid.first() + own.grid.count());
    if (from >= to) continue;
    if (!own.heaped) scan_.pairs_within(own.grid, boxes_, from, to, found);
    for (const Level& other : levels()) {
      if (&other == &own || (own.heaped && other.heaped)) continue;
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
    met_entries_.push_back(entry);
    append(proxies_, {&resting_.part_of(bodies_, entry), resting_.slot_of(entry), none});
    append(homes_, dormant);
  }
  return proxy_of_entry_[entry];
}

void Broadphase::find_resting(uint32_t proxy, const CoarseBox& box, FoundPairs& found) {
  resting_.boxes().query(fine(box), [&](uint32_t entry) {
    add_pair(found, proxy, proxy_of_entry(entry));
    return true;
  });
}

void Broadphase::find_resting_pairs(FoundPairs& found) {
  if (sorted_count() == 0 || resting_.boxes().size() == 0) return;
  // The smaller side searches the larger: four walls look for their neighbors, not ten thousand balls for a wall.
  near_entries_.clear();
  const bool few_resting = resting_.boxes().query(fine(all_), [&](uint32_t entry) {
    near_entries_.push_back(entry);
    return near_entries_.size() < sorted_count() / 2 + few_boxes;
  });
  if (!few_resting) {
    for (uint32_t proxy = 0; proxy < sorted_count(); ++proxy) find_resting(proxy, boxes_[proxy], found);
    return;
  }
  for (const uint32_t entry : near_entries_) {
    const uint32_t from = found.count;
    const CoarseBox box = coarse(resting_.boxes().box(entry));
    for (const Level& level : levels()) scan_.pairs_with(level.grid, boxes_, box, none, found);
    if (found.count != from) std::fill(found.a.begin() + from, found.a.begin() + found.count, proxy_of_entry(entry));
  }
}

void Broadphase::find_near(uint32_t proxy, const CoarseBox& box, FoundPairs& found) {
  const uint32_t from = found.count;
  const bool heaped = is_heaped(proxy);
  for (const Level& level : levels()) {
    if (!heaped || !level.heaped) scan_.pairs_with(level.grid, boxes_, box, proxy, found);
  }
  for (const BoxIndex& index : std::span{late_.data(), heaped ? 1U : 2U}) {
    if (index.size() == 0) continue;
    index.query(lattice_box(box), [&](uint32_t handle) {
      add_pair(found, proxy, static_cast<uint32_t>(index.payload(handle)));
      return true;
    });
  }
  keep_pairs(found, from, [&](uint32_t other) { return other != proxy; });
  find_resting(proxy, box, found);
}

void Broadphase::find_near(uint32_t proxy, const Aabb& box, FoundPairs& found) { find_near(proxy, coarse(box), found); }

void Broadphase::widen(uint32_t proxy, const Aabb& box, FoundPairs* found) {
  const CoarseBox old = box_of(proxy);
  if (old.contains(coarse(box))) return;
  const CoarseBox grown = old.joined(coarse(box));
  if (found != nullptr) {
    const uint32_t from = found->count;
    find_near(proxy, grown, *found);
    keep_pairs(*found, from, [&](uint32_t other) {
      return !old.overlaps(is_awake(other) ? box_of(other)
                                           : coarse(resting_.boxes().box(met_entries_[other - sorted_count()])));
    });
  }
  BoxIndex& index = late_[is_heaped(proxy) ? 1 : 0];
  if (homes_[proxy] >= late) return index.move(homes_[proxy] - late, lattice_box(grown));
  const int64_t growth =
      int64_t{homes_[proxy]} + std::max({old.x0 - grown.x0, old.y0 - grown.y0, grown.x1 - old.x1, grown.y1 - old.y1});
  const auto level =
      std::find_if(levels_.begin(), levels_.end(), [&](const Level& each) { return each.grid.holds(proxy); });
  const bool stays = growth < late && level->grid.allow_growth(growth);
  boxes_.set(proxy, stays ? grown : vacated);
  homes_[proxy] = stays ? static_cast<uint32_t>(growth) : late + index.insert(lattice_box(grown), proxy);
}

void Broadphase::awaken(uint32_t slot, FoundPairs& found) {
  first_of_[slot] = none;
  resting_.for_each_entry(slot, [&](uint32_t entry) {
    const uint32_t proxy = proxy_of_entry(entry);
    const CoarseBox box = coarse(resting_.boxes().box(entry));
    // The awake parts found it while it rested.
    find_resting(proxy, box, found);
    homes_[proxy] = late + late_[0].insert(lattice_box(box), proxy);
    proxies_[proxy].next = std::exchange(first_of_[slot], proxy);
  });
  resting_.remove(slot);
}

}  // namespace fixstep::detail
