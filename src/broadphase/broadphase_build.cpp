#include "broadphase/broadphase.hpp"
#include "broadphase/scratch.hpp"

namespace fixstep::detail {
namespace {

/// The boxes whose extent has one bit width.
struct SizeClass {
  uint32_t count = 0;
  int32_t extent = 0;
};

using SizeClasses = std::array<SizeClass, 32>;

/// The last class of the level that starts at `from`. Larger cells crowd the small boxes, and each box that is left
/// to a later level costs a search of this one.
size_t last_class_of_level(const SizeClasses& classes, size_t from, uint32_t remaining) {
  size_t typical = from;
  uint32_t inside = classes[from].count;
  while (inside < remaining && inside < std::max(few_boxes + 1, remaining / 16)) inside += classes[++typical].count;
  const uint64_t base = static_cast<uint64_t>(classes[typical].extent) + 1;
  size_t best = typical;
  uint64_t least_cost = UINT64_MAX;
  for (size_t last = typical; last < std::min(typical + 4, classes.size()); ++last) {
    if (last != typical) inside += classes[last].count;
    if (classes[last].count == 0) continue;
    const uint64_t quarters = 4 * static_cast<uint64_t>(classes[last].extent) / base;
    const uint64_t cost = inside * (48 + quarters * quarters) + uint64_t{remaining - inside} * 256;
    if (cost < least_cost) best = last;
    least_cost = std::min(least_cost, cost);
  }
  return best;
}

constexpr CoarseBox no_box{CoarseBox::edge, CoarseBox::edge, -CoarseBox::edge, -CoarseBox::edge};

}  // namespace

void Broadphase::begin(const Workers& workers, Setting<Fixed> cell_size) {
  scan_ = choose_box_scan(workers.simd);
  forget_resting();
  entries_.clear();
  if (first_of_.size() < bodies_.slots()) fit(first_of_, bodies_.slots());
  // The lattice spans four times the farthest center, and at least 4096 units.
  int64_t farthest = int64_t{1} << 41;
  for (const uint32_t slot : bodies_.awake) {
    farthest |= abs64(bodies_.center[slot].x.raw()) | abs64(bodies_.center[slot].y.raw());
    first_of_[slot] = none;
  }
  shift_ = bits_of(farthest) - 28;
  least_cell_ = coarse(cell_size.value_or(0));
}

void Broadphase::forget_resting() {
  for (const uint32_t entry : met_entries_) proxy_of_entry_[entry] = none;
  met_entries_.clear();
  for (BoxIndex& index : late_) {
    if (index.size() != 0) index.clear();
  }
}

void Broadphase::add_level(uint32_t first, uint32_t count, int32_t extent, const CoarseBox& corners, bool heaped) {
  if (level_count_ == levels_.size()) levels_.emplace_back();
  levels_[level_count_].heaped = heaped;
  levels_[level_count_++].grid.plan(first, count, std::max(extent, least_cell_), corners);
}

void Broadphase::plan_levels(std::span<const Entry> entries, uint32_t first, const CoarseBox& corners, bool heaped) {
  SizeClasses classes{};
  for (const Entry& entry : entries) {
    SizeClass& own = classes[bits_of(entry.box.extent())];
    own = {own.count + 1, std::max(own.extent, entry.box.extent())};
  }
  auto remaining = static_cast<uint32_t>(entries.size());
  for (size_t from = 0; remaining != 0;) {
    SizeClass level;
    for (const size_t last = last_class_of_level(classes, from, remaining); from <= last; ++from) {
      level_of_class_[from] = static_cast<uint8_t>(level_count_);
      level = {level.count + classes[from].count, std::max(level.extent, classes[from].extent)};
    }
    add_level(first, level.count, level.extent, corners, heaped);
    first += level.count;
    remaining -= level.count;
  }
}

template <class GridOf>
void Broadphase::place(std::span<Entry> entries, GridOf grid_of) {
  for (Entry& entry : entries) {
    const uint32_t proxy = grid_of(entry).place(entry.bucket);
    entry.bucket = proxy;
    boxes_.set(proxy, entry.box);
    proxies_[proxy] = {entry.part, entry.slot, std::exchange(first_of_[entry.slot], proxy)};
  }
}

void Broadphase::sort_entries(uint32_t first, uint32_t end, bool heaped) {
  const std::span<Entry> entries{entries_.data() + first, end - first};
  if (entries.empty()) return;
  CoarseBox corners = no_box;
  int32_t least = INT32_MAX;
  int32_t most = 0;
  for (const Entry& entry : entries) {
    corners = corners.joined({entry.box.x0, entry.box.y0, entry.box.x0, entry.box.y0});
    least = std::min(least, entry.box.extent());
    most = std::max(most, entry.box.extent());
  }
  const auto beyond = [&](int32_t corner) {
    return static_cast<int32_t>(std::min<int64_t>(int64_t{corner} + most, CoarseBox::edge));
  };
  all_ = all_.joined({corners.x0, corners.y0, beyond(corners.x1), beyond(corners.y1)});
  const size_t first_level = level_count_;
  if (entries.size() <= few_boxes || most / 2 <= least) {
    add_level(first, end - first, most, corners, heaped);
    CellGrid& grid = levels_[first_level].grid;
    grid.tally_all(entries);
    return place(entries, [&](const Entry& /*entry*/) -> CellGrid& { return grid; });
  }
  plan_levels(entries, first, corners, heaped);
  const auto grid_of = [&](const Entry& entry) -> CellGrid& {
    return levels_[level_of_class_[bits_of(entry.box.extent())]].grid;
  };
  for (Entry& entry : entries) entry.bucket = grid_of(entry).tally(entry.box);
  for (size_t level = first_level; level < level_count_; ++level) levels_[level].grid.finish_tally();
  place(entries, grid_of);
}

void Broadphase::sort() {
  first_heaped_ = sorted_count();
  level_count_ = 0;
  all_ = no_box;
  fit(proxies_, sorted_count());
  homes_.clear();
  fit(homes_, sorted_count());
  boxes_.resize(sorted_count());
  sort_entries(0, sorted_count(), false);
}

std::vector<Aabb> Broadphase::cells() const {
  std::vector<Aabb> found;
  for (const Level& level : levels()) {
    for (const Entry& entry : entries_) {
      if (level.grid.holds(entry.bucket)) found.push_back(lattice_box(level.grid.cell_around(entry.box)));
    }
  }
  return found;
}

void Broadphase::separate_heaps(std::span<const uint32_t> heaped) {
  first_heaped_ = sorted_count() - static_cast<uint32_t>(heaped.size());
  renumbering_.assign(sorted_count(), none);
  for (uint32_t i = 0; i < heaped.size(); ++i) renumbering_[heaped[i]] = first_heaped_ + i;
  for (uint32_t proxy = 0, next = 0; proxy < sorted_count(); ++proxy) {
    if (renumbering_[proxy] == none) renumbering_[proxy] = next++;
    entries_[renumbering_[proxy]] = {boxes_[proxy], proxies_[proxy].part, proxies_[proxy].slot, 0};
    first_of_[proxies_[proxy].slot] = none;
  }
  level_count_ = 0;
  sort_entries(0, first_heaped_, false);
  sort_entries(first_heaped_, sorted_count(), true);
}

}  // namespace fixstep::detail
