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

void Broadphase::begin(const Workers& workers, Setting<Fixed> cell_size, uint32_t shares) {
  scan_ = choose_box_scan(workers.simd);
  forget_resting();
  share_count_ = shares;
  if (intakes_.size() < shares) intakes_.resize(shares);
  for (uint32_t share = 0; share < shares; ++share) {
    intakes_[share].count = 0;
    intakes_[share].survey = {};
    intakes_[share].compounds = false;
  }
  if (first_of_.size() < bodies_.slots()) fit(first_of_, bodies_.slots());
  least_cell_ = lattice_.coarse(cell_size.value_or(0));
}

void Broadphase::forget_resting() {
  for (const uint32_t entry : met_entries_) proxy_of_entry_[entry] = none;
  met_entries_.clear();
  for (BoxIndex& index : late_) {
    if (index.size() != 0) index.clear();
  }
}

FIXSTEP_HOT Survey Broadphase::merge_intakes() {
  Intake& all = intakes_[0];
  for (const Intake& other : std::span{intakes_}.subspan(1, share_count_ - 1)) {
    all.make_room(other.count);
    std::copy_n(other.entrants.data(), other.count, all.entrants.data() + all.count);
    all.count += other.count;
    all.survey.join(other.survey);
    all.compounds = all.compounds || other.compounds;
  }
  sorted_count_ = static_cast<uint32_t>(all.count);
  return all.survey;
}

/// Returns whether it chose another.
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

FIXSTEP_HOT CellGrid& Broadphase::add_level(bool heaped) {
  if (level_count_ == levels_.size()) levels_.emplace_back();
  levels_[level_count_].heaped = heaped;
  return levels_[level_count_++].grid;
}

void Broadphase::plan_levels(std::span<const Entrant> entrants, uint32_t first, const CoarseBox& corners, bool heaped) {
  SizeClasses classes{};
  for (const Entrant& entrant : entrants) {
    SizeClass& own = classes[bits_of(entrant.box.extent())];
    own = {own.count + 1, std::max(own.extent, entrant.box.extent())};
  }
  auto remaining = static_cast<uint32_t>(entrants.size());
  for (size_t from = 0; remaining != 0;) {
    SizeClass level;
    for (const size_t last = last_class_of_level(classes, from, remaining); from <= last; ++from) {
      level_of_class_[from] = static_cast<uint8_t>(level_count_);
      level = {level.count + classes[from].count, std::max(level.extent, classes[from].extent)};
    }
    add_level(heaped).plan(first, level.count, std::max(level.extent, least_cell_), corners);
    first += level.count;
    remaining -= level.count;
  }
}

/// Gives each entrant the proxy that `place` chooses.
template <class Place>
void Broadphase::number_entrants(Run run, Place place) {
  Entrant* const all = entrants().data();
  uint32_t* const entrant_of = entrant_of_.data();
  uint32_t* const first_of = first_of_.data();
  for (uint32_t number = run.begin; number < run.end; ++number) {
    const uint32_t proxy = place(all[number]);
    entrant_of[proxy] = number;
    first_of[all[number].proxy.slot] = proxy;
  }
}

/// Reading at random and writing in order is the quicker way round, and threads can share it.
void Broadphase::gather_entrants(const Workers& workers, Run run) {
  const uint32_t count = run.end - run.begin;
  workers.split(count, workers.shares(count, bodies_per_thread), [&](uint32_t begin, uint32_t end, uint32_t /*share*/) {
    const Entrant* const all = entrants().data();
    const uint32_t* const entrant_of = entrant_of_.data();
    Proxy* const proxies = proxies_.data();
    const BoxColumns::Writer boxes = boxes_.writer();
    for (size_t proxy = run.begin + begin, last = run.begin + end; proxy < last; ++proxy) {
      const Entrant& entrant = all[entrant_of[proxy]];
      boxes.set(proxy, entrant.box);
      proxies[proxy] = entrant.proxy;
      proxies[proxy].next = none;
    }
  });
}

void Broadphase::keep_in_order(Run run) {
  const Entrant* const all = entrants().data();
  const BoxColumns::Writer boxes = boxes_.writer();
  for (uint32_t proxy = run.begin; proxy < run.end; ++proxy) {
    boxes.set(proxy, all[proxy].box);
    proxies_[proxy] = {all[proxy].proxy.part, all[proxy].proxy.slot};
    entrant_of_[proxy] = first_of_[all[proxy].proxy.slot] = proxy;
  }
}

void Broadphase::link_compounds() {
  if (!intakes_[0].compounds) return;
  for (uint32_t proxy = 0; proxy < sorted_count_; ++proxy) {
    const uint32_t first = first_of_[proxies_[proxy].slot];
    if (first != proxy) proxies_[proxy].next = std::exchange(proxies_[first].next, proxy);
  }
}

void Broadphase::sort_entrants(const Workers& workers, Run run, const Survey& survey, bool heaped) {
  const uint32_t count = run.end - run.begin;
  if (count == 0) return;
  const std::span<Entrant> own = entrants().subspan(run.begin, count);
  const CoarseBox& corners = survey.corners;
  const auto beyond = [&](int32_t corner) {
    return static_cast<int32_t>(std::min<int64_t>(int64_t{corner} + survey.most, CoarseBox::edge));
  };
  all_ = all_.joined({corners.x0, corners.y0, beyond(corners.x1), beyond(corners.y1)});
  if (count <= few_boxes) {
    add_level(heaped).plan_one_cell(run.begin, count, std::max(survey.most, least_cell_), corners);
    return keep_in_order(run);
  }
  if (survey.most / 4 <= survey.least) {
    CellGrid& grid = add_level(heaped);
    grid.plan(run.begin, count, std::max(survey.most, least_cell_), corners);
    grid.tally_all(own);
    number_entrants(run, [&](Entrant& entrant) { return grid.place(entrant.bucket()); });
  } else {
    const size_t first_level = level_count_;
    plan_levels(own, run.begin, corners, heaped);
    const auto grid_of = [&](const Entrant& entrant) -> CellGrid& {
      return levels_[level_of_class_[bits_of(entrant.box.extent())]].grid;
    };
    for (Entrant& entrant : own) entrant.bucket() = grid_of(entrant).tally(entrant.box);
    for (size_t level = first_level; level < level_count_; ++level) levels_[level].grid.finish_tally();
    number_entrants(run, [&](Entrant& entrant) { return grid_of(entrant).place(entrant.bucket()); });
  }
  gather_entrants(workers, run);
}

bool Broadphase::sort(const Workers& workers) {
  const Survey survey = merge_intakes();
  if (refit_lattice(survey.corners)) return false;
  first_heaped_ = sorted_count_;
  level_count_ = 0;
  all_ = Survey{}.corners;
  fit(proxies_, sorted_count_);
  fit(entrant_of_, sorted_count_);
  fit(homes_, sorted_count_);
  std::fill(homes_.begin(), homes_.end(), 0);
  boxes_.resize(sorted_count_);
  sort_entrants(workers, {0, sorted_count_}, survey, false);
  link_compounds();
  return true;
}

std::vector<Aabb> Broadphase::cells() const {
  std::vector<Aabb> found;
  for (const Level& level : levels()) {
    for (uint32_t proxy = level.grid.first(); level.grid.holds(proxy); ++proxy)
      found.push_back(lattice_.fine(level.grid.cell_around(intakes_[0].entrants[entrant_of_[proxy]].box)));
  }
  return found;
}

void Broadphase::separate_heaps(std::span<const uint32_t> heaped) {
  first_heaped_ = sorted_count_ - static_cast<uint32_t>(heaped.size());
  renumbering_.assign(sorted_count_, none);
  for (uint32_t i = 0; i < heaped.size(); ++i) renumbering_[heaped[i]] = first_heaped_ + i;
  old_proxy_of_.resize(sorted_count_);
  for (uint32_t proxy = 0, next = 0; proxy < sorted_count_; ++proxy) {
    const uint32_t entrant = renumbering_[proxy] == none ? next++ : renumbering_[proxy];
    entrants()[entrant] = {boxes_[proxy], proxies_[proxy]};
    old_proxy_of_[entrant] = proxy;
  }
  level_count_ = 0;
  sort_entrants({}, {0, first_heaped_}, Survey::of(entrants().first(first_heaped_)), false);
  sort_entrants({}, {first_heaped_, sorted_count_}, Survey::of(entrants().subspan(first_heaped_)), true);
  link_compounds();
  for (uint32_t proxy = 0; proxy < sorted_count_; ++proxy) renumbering_[old_proxy_of_[entrant_of_[proxy]]] = proxy;
}

}  // namespace fixstep::detail
