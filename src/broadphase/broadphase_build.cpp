#include "broadphase/broadphase.hpp"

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
    const uint64_t cost = inside * (48 + quarters * quarters / 2) + uint64_t{remaining - inside} * 256;
    if (cost < least_cost) best = last;
    least_cost = std::min(least_cost, cost);
  }
  return best;
}

}  // namespace

void Broadphase::begin(const Workers& workers, Setting<Fixed> cell_size, uint32_t chunks) {
  scan_ = choose_box_scan(workers.simd);
  forget_non_moving();
  chunk_count_ = chunks;
  if (buffers_.size() < chunks) buffers_.resize(chunks);
  for (uint32_t chunk = 0; chunk < chunks; ++chunk) {
    buffers_[chunk].count = 0;
    buffers_[chunk].stats = {};
    buffers_[chunk].compounds = false;
    buffers_[chunk].groupable = 0;
  }
  if (first_of_.size() < bodies_.slots()) fit(first_of_, bodies_.slots());
  least_cell_ = lattice_.coarse(cell_size.value_or(0));
}

void Broadphase::forget_non_moving() {
  for (const uint32_t entry : met_entries_) proxy_of_entry_[entry] = none;
  met_entries_.clear();
  for (BoxIndex& index : late_) {
    if (index.size() != 0) index.clear();
  }
}

FIXSTEP_HOT BoxStats Broadphase::merge_buffers() {
  ProxyBuffer& all = buffers_[0];
  for (const ProxyBuffer& other : std::span{buffers_}.subspan(1, chunk_count_ - 1)) {
    all.make_room(other.count);
    std::copy_n(other.unsorted_proxies.data(), other.count, all.unsorted_proxies.data() + all.count);
    all.count += other.count;
    all.stats.join(other.stats);
    all.compounds = all.compounds || other.compounds;
    all.groupable += other.groupable;
  }
  sorted_count_ = static_cast<uint32_t>(all.count);
  return all.stats;
}

/// Chooses another lattice if the world no longer suits this one. Returns whether it did.
bool Broadphase::refit_lattice(const CoarseBox& corners) {
  const int bits = bits_of(std::max({-corners.x0, -corners.y0, corners.x1, corners.y1, 0}));
  if (bits <= 29 && (bits >= 28 || lattice_.shift == Lattice::finest_shift)) return false;
  int64_t farthest = 0;
  for (const uint32_t slot : bodies_.awake) farthest |= max_norm(raw(bodies_.center[slot]));
  if (Lattice::spanning(farthest).shift == lattice_.shift) return false;
  lattice_ = Lattice::spanning(farthest);
  few_.edits = UINT64_MAX;
  return true;
}

FIXSTEP_HOT CellGrid& Broadphase::add_level(ProxyGroup group) {
  if (level_count_ == levels_.size()) levels_.emplace_back();
  levels_[level_count_].group = group;
  return levels_[level_count_++].grid;
}

void Broadphase::plan_levels(std::span<const UnsortedProxy> unsorted_proxies, uint32_t first, const CoarseBox& corners,
                             ProxyGroup group) {
  SizeClasses classes{};
  for (const UnsortedProxy& unsorted : unsorted_proxies) {
    SizeClass& own = classes[bits_of(unsorted.box.extent())];
    own = {own.count + 1, std::max(own.extent, unsorted.box.extent())};
  }
  auto remaining = static_cast<uint32_t>(unsorted_proxies.size());
  for (size_t from = 0; remaining != 0;) {
    SizeClass level;
    for (const size_t last = last_class_of_level(classes, from, remaining); from <= last; ++from) {
      level_of_class_[from] = static_cast<uint8_t>(level_count_);
      level = {level.count + classes[from].count, std::max(level.extent, classes[from].extent)};
    }
    add_level(group).plan(first, level.count, std::max(level.extent, least_cell_), corners);
    first += level.count;
    remaining -= level.count;
  }
}

/// Gives each unsorted proxy the number that `place` chooses.
template <class Place>
void Broadphase::number_proxies(Run run, Place place) {
  UnsortedProxy* const all = unsorted_proxies().data();
  uint32_t* const unsorted_of = unsorted_of_.data();
  uint32_t* const first_of = first_of_.data();
  for (uint32_t number = run.begin; number < run.end; ++number) {
    const uint32_t proxy = place(all[number]);
    unsorted_of[proxy] = number;
    first_of[all[number].proxy.slot] = proxy;
  }
}

/// Reading at random and writing in order is faster than the other way round, and can be split among threads.
void Broadphase::gather_proxies(const Workers& workers, Run run) {
  const uint32_t count = run.end - run.begin;
  workers.split(count, workers.chunks(count, bodies_per_thread), [&](uint32_t begin, uint32_t end, uint32_t /*chunk*/) {
    const UnsortedProxy* const all = unsorted_proxies().data();
    const uint32_t* const unsorted_of = unsorted_of_.data();
    Proxy* const proxies = proxies_.data();
    const BoxColumns::Writer boxes = boxes_.writer();
    for (size_t proxy = run.begin + begin, last = run.begin + end; proxy < last; ++proxy) {
      const UnsortedProxy& unsorted = all[unsorted_of[proxy]];
      boxes.set(proxy, unsorted.box);
      proxies[proxy] = unsorted.proxy;
      proxies[proxy].next = none;
    }
  });
}

void Broadphase::keep_in_order(Run run) {
  const UnsortedProxy* const all = unsorted_proxies().data();
  const BoxColumns::Writer boxes = boxes_.writer();
  for (uint32_t proxy = run.begin; proxy < run.end; ++proxy) {
    boxes.set(proxy, all[proxy].box);
    proxies_[proxy] = {all[proxy].proxy.child, all[proxy].proxy.slot};
    unsorted_of_[proxy] = first_of_[all[proxy].proxy.slot] = proxy;
  }
}

void Broadphase::link_compounds() {
  if (!buffers_[0].compounds) return;
  for (uint32_t proxy = 0; proxy < sorted_count_; ++proxy) {
    const uint32_t first = first_of_[proxies_[proxy].slot];
    if (first != proxy) proxies_[proxy].next = std::exchange(proxies_[first].next, proxy);
  }
}

void Broadphase::sort_proxies(const Workers& workers, Run run, const BoxStats& stats, ProxyGroup group) {
  const uint32_t count = run.end - run.begin;
  if (count == 0) return;
  const std::span<UnsortedProxy> own = unsorted_proxies().subspan(run.begin, count);
  const CoarseBox& corners = stats.corners;
  const auto beyond = [&](int32_t corner) {
    return static_cast<int32_t>(std::min<int64_t>(int64_t{corner} + stats.most, CoarseBox::edge));
  };
  all_ = all_.joined({corners.x0, corners.y0, beyond(corners.x1), beyond(corners.y1)});
  if (count <= few_boxes) {
    add_level(group).plan_one_cell(run.begin, count, std::max(stats.most, least_cell_), corners);
    return keep_in_order(run);
  }
  if (stats.most / 4 <= stats.least) {
    CellGrid& grid = add_level(group);
    grid.plan(run.begin, count, std::max(stats.most, least_cell_), corners);
    grid.tally_all(own);
    number_proxies(run, [&](UnsortedProxy& unsorted) { return grid.place(unsorted.bucket()); });
  } else {
    const size_t first_level = level_count_;
    plan_levels(own, run.begin, corners, group);
    const auto grid_of = [&](const UnsortedProxy& unsorted) -> CellGrid& {
      return levels_[level_of_class_[bits_of(unsorted.box.extent())]].grid;
    };
    for (UnsortedProxy& unsorted : own) unsorted.bucket() = grid_of(unsorted).tally(unsorted.box);
    for (size_t level = first_level; level < level_count_; ++level) levels_[level].grid.finish_tally();
    number_proxies(run, [&](UnsortedProxy& unsorted) { return grid_of(unsorted).place(unsorted.bucket()); });
  }
  gather_proxies(workers, run);
}

/// Sorts the proxies before `end`, each group into levels of its own. If `grouped_`, they must be in order of group.
void Broadphase::sort_groups(const Workers& workers, uint32_t end) {
  const std::span<UnsortedProxy> all = unsorted_proxies().first(end);
  for (uint32_t begin = 0; begin < end;) {
    const ProxyGroup group = grouped_ ? group_of(*all[begin].proxy.child) : ProxyGroup::Ordinary;
    const auto in_group = [&](const UnsortedProxy& each) { return !grouped_ || group_of(*each.proxy.child) == group; };
    const auto next =
        static_cast<uint32_t>(std::partition_point(all.begin() + begin, all.end(), in_group) - all.begin());
    sort_proxies(workers, {begin, next}, BoxStats::of(all.subspan(begin, next - begin)), group);
    begin = next;
  }
}

bool Broadphase::sort(const Workers& workers) {
  const BoxStats stats = merge_buffers();
  if (refit_lattice(stats.corners)) return false;
  first_overcrowded_ = sorted_count_;
  level_count_ = 0;
  all_ = BoxStats{}.corners;
  fit(proxies_, sorted_count_);
  fit(unsorted_of_, sorted_count_);
  fit(homes_, sorted_count_);
  std::fill(homes_.begin(), homes_.end(), 0);
  boxes_.resize(sorted_count_);
  grouped_ = buffers_[0].groupable > few_boxes;
  if (grouped_) {
    const std::span<UnsortedProxy> all = unsorted_proxies();
    auto rest = all.begin();
    for (const ProxyGroup group : {ProxyGroup::Ordinary, ProxyGroup::Kinematic})
      rest = std::partition(rest, all.end(),
                            [&](const UnsortedProxy& each) { return group_of(*each.proxy.child) == group; });
    sort_groups(workers, sorted_count_);
  } else {
    sort_proxies(workers, {0, sorted_count_}, stats, ProxyGroup::Ordinary);
  }
  link_compounds();
  return true;
}

std::vector<Aabb> Broadphase::cells() const {
  std::vector<Aabb> found;
  for (const Level& level : levels()) {
    for (uint32_t proxy = level.grid.first(); level.grid.holds(proxy); ++proxy)
      found.push_back(lattice_.fine(level.grid.cell_around(buffers_[0].unsorted_proxies[unsorted_of_[proxy]].box)));
  }
  return found;
}

void Broadphase::separate_overcrowded(std::span<const uint32_t> overcrowded) {
  first_overcrowded_ = sorted_count_ - static_cast<uint32_t>(overcrowded.size());
  renumbering_.assign(sorted_count_, none);
  for (uint32_t i = 0; i < overcrowded.size(); ++i) renumbering_[overcrowded[i]] = first_overcrowded_ + i;
  old_proxy_of_.resize(sorted_count_);
  for (uint32_t proxy = 0, next = 0; proxy < sorted_count_; ++proxy) {
    const uint32_t unsorted = renumbering_[proxy] == none ? next++ : renumbering_[proxy];
    unsorted_proxies()[unsorted] = {boxes_[proxy], proxies_[proxy]};
    old_proxy_of_[unsorted] = proxy;
  }
  level_count_ = 0;
  sort_groups({}, first_overcrowded_);
  sort_proxies({}, {first_overcrowded_, sorted_count_}, BoxStats::of(unsorted_proxies().subspan(first_overcrowded_)),
               ProxyGroup::Overcrowded);
  link_compounds();
  for (uint32_t proxy = 0; proxy < sorted_count_; ++proxy) renumbering_[old_proxy_of_[unsorted_of_[proxy]]] = proxy;
}

}  // namespace fixstep::detail
