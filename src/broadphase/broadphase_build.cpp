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
  fit(first_of_, bodies_.slots());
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

void Broadphase::plan_levels(bool heaped, uint32_t first) {
  SizeClasses classes{};
  CoarseBox corners = no_box;
  uint32_t remaining = 0;
  for (Entry& entry : entries_) {
    if (entry.heaped != heaped) continue;
    const int32_t extent = entry.box.extent();
    entry.level = static_cast<uint8_t>(bits_of(extent));
    classes[entry.level] = {classes[entry.level].count + 1, std::max(classes[entry.level].extent, extent)};
    corners = corners.joined({entry.box.x0, entry.box.y0, entry.box.x0, entry.box.y0});
    all_ = all_.joined(entry.box);
    ++remaining;
  }
  std::array<uint8_t, 32> level_of{};
  for (size_t from = 0; remaining != 0; ++level_count_) {
    SizeClass level;
    for (const size_t last = last_class_of_level(classes, from, remaining); from <= last; ++from) {
      level_of[from] = static_cast<uint8_t>(level_count_);
      level = {level.count + classes[from].count, std::max(level.extent, classes[from].extent)};
    }
    if (level_count_ == levels_.size()) levels_.emplace_back();
    levels_[level_count_].heaped = heaped;
    levels_[level_count_].grid.plan(first, level.count, std::max(level.extent, least_cell_), corners);
    first += level.count;
    remaining -= level.count;
  }
  for (Entry& entry : entries_) {
    if (entry.heaped != heaped) continue;
    entry.level = level_of[entry.level];
    entry.bucket = levels_[entry.level].grid.tally(entry.box);
  }
}

void Broadphase::sort() {
  first_heaped_ = sorted_count();
  level_count_ = 0;
  all_ = no_box;
  plan_levels(false, 0);
  place_entries();
}

void Broadphase::separate_heaps(std::span<const uint32_t> heaped) {
  forget_resting();
  for (uint32_t proxy = 0; proxy < sorted_count(); ++proxy) {
    const Proxy& old = proxies_[proxy];
    entries_[proxy] = {boxes_[proxy], old.slot, static_cast<uint16_t>(old.part->index), 0, false, 0};
    first_of_[old.slot] = none;
  }
  for (const uint32_t proxy : heaped) entries_[proxy].heaped = true;
  first_heaped_ = sorted_count() - static_cast<uint32_t>(heaped.size());
  level_count_ = 0;
  plan_levels(false, 0);
  plan_levels(true, first_heaped_);
  place_entries();
}

void Broadphase::place_entries() {
  fit(proxies_, sorted_count());
  fit(homes_, sorted_count());
  std::fill(homes_.begin(), homes_.end(), 0);
  boxes_.resize(sorted_count());
  for (size_t level = 0; level < level_count_; ++level) levels_[level].grid.finish_tally();
  for (Entry& entry : entries_) {
    const uint32_t proxy = levels_[entry.level].grid.place(entry.bucket);
    entry.bucket = proxy;
    boxes_.set(proxy, entry.box);
    proxies_[proxy] = {&bodies_.kind(entry.slot).parts[entry.part], entry.slot, first_of_[entry.slot]};
    first_of_[entry.slot] = proxy;
  }
}

}  // namespace fixstep::detail
