#include "dynamics/candidates.hpp"

namespace fixstep::detail {
namespace {

/// The search stops to look for heaps when it has this many pairs a part.
constexpr size_t pairs_per_part = 48;
constexpr uint32_t parts_per_batch = 64;

size_t count_of(std::span<const std::vector<ProxyPair>> lists) {
  size_t count = 0;
  for (const std::vector<ProxyPair>& list : lists) count += list.size();
  return count;
}

}  // namespace

FIXSTEP_HOT PairKind Candidates::kind_by_rules(const Proxy& a, const Proxy& b) const {
  const Part& first = *a.part;
  const Part& second = *b.part;
  if (a.slot == b.slot || !filters_pass(first, second)) return PairKind::None;
  if (first.sensor || second.sensor)
    return senses(first, second) || senses(second, first) ? PairKind::Sensor : PairKind::None;
  const Motion lesser = std::min(first.motion, second.motion);
  const Motion greater = std::max(first.motion, second.motion);
  if (greater <= Motion::Kinematic || (!joints_.empty() && joints_.exempts(a.slot, b.slot))) return PairKind::None;
  if (greater == Motion::Mover) return PairKind::Mover;
  return lesser == Motion::Push || greater == Motion::Push ? PairKind::Push : PairKind::Impulse;
}

PairKind Candidates::kind_of(uint32_t a, uint32_t b) {
  const PairKind kind = kind_by_rules(broadphase_[a], broadphase_[b]);
  const bool vetoed =
      kind != PairKind::None && vetoes_.any() && vetoes_.vetoes(bodies_, broadphase_[a].slot, broadphase_[b].slot);
  return vetoed ? PairKind::None : kind;
}

/// The kind of every pair of awake parts, if they all go by the same rules, as the units of a crowd do.
std::optional<PairKind> Candidates::common_kind() const {
  if (!joints_.empty() || broadphase_.sorted_count() < 2) return {};
  const Part& first = *broadphase_[0].part;
  if (!first.alone) return {};
  const uint32_t doubtful = bodies_.archetypes.has_one_set_of_rules() ? 0 : broadphase_.sorted_count();
  for (uint32_t proxy = 1; proxy < doubtful; ++proxy) {
    const Part& part = *broadphase_[proxy].part;
    if (&part != &first && (!part.alone || part.rules() != first.rules())) return {};
  }
  return kind_by_rules(broadphase_[0], broadphase_[1]);
}

void Candidates::sort_into(Lists& lists, FoundPairs& found, std::optional<PairKind> common) const {
  if (common) {
    const uint32_t count = std::exchange(found.count, 0);
    if (*common == PairKind::None || count == 0) return;
    ProxyPair* const added = extend(lists[static_cast<size_t>(*common)], count);
    for (size_t i = 0; i < count; ++i) added[i] = {found.a[i], found.b[i]};
    return;
  }
  // Most pairs are of the same two parts as the pair before, and then of the same kind.
  const Part* last_a = nullptr;
  const Part* last_b = nullptr;
  std::vector<ProxyPair>* list = nullptr;
  const bool by_parts_alone = joints_.empty();
  for (uint32_t i = 0, count = std::exchange(found.count, 0); i < count; ++i) {
    const ProxyPair pair{found.a[i], found.b[i]};
    const Proxy& a = broadphase_[pair.a];
    const Proxy& b = broadphase_[pair.b];
    if (a.slot == b.slot) continue;
    if (a.part != last_a || b.part != last_b) {
      const PairKind kind = kind_by_rules(a, b);
      list = kind == PairKind::None ? nullptr : &lists[static_cast<size_t>(kind)];
      last_a = by_parts_alone ? a.part : nullptr;
      last_b = b.part;
    }
    if (list != nullptr) append(*list, pair);
  }
}

void Candidates::list_found() {
  for (uint32_t i = 0; i < found_.count; ++i) {
    const PairKind kind = kind_of(found_.a[i], found_.b[i]);
    if (kind != PairKind::None) append(lists_[static_cast<size_t>(kind)], {found_.a[i], found_.b[i]});
  }
  found_.count = 0;
}

bool Candidates::find_awake_pairs(const Workers& workers, bool bounded) {
  const uint32_t share_count = workers.shares(broadphase_.sorted_count(), 1024, 1);
  if (shares_.size() < share_count) shares_.resize(share_count);
  const std::optional<PairKind> common = common_kind();
  workers.split(broadphase_.sorted_count(), share_count, [&](uint32_t begin, uint32_t end, uint32_t number) {
    Share& share = shares_[number];
    Lists& lists = number == 0 ? lists_ : share.lists;
    for (auto& list : lists) list.clear();
    share.overflowed = false;
    for (uint32_t batch = begin; batch < end && !share.overflowed; batch += parts_per_batch) {
      broadphase_.find_awake_pairs(batch, std::min(batch + parts_per_batch, end), share.found);
      if (share.found.count == 0) continue;
      sort_into(lists, share.found, common);
      share.overflowed = bounded && count_of(lists) > pairs_per_part * (end - begin);
    }
  });
  for (uint32_t number = 0; number < share_count; ++number) {
    if (shares_[number].overflowed) return false;
    for (size_t kind = 0; number != 0 && kind < lists_.size(); ++kind) {
      lists_[kind].insert(lists_[kind].end(), shares_[number].lists[kind].begin(), shares_[number].lists[kind].end());
    }
  }
  return true;
}

/// The most pairs that `counts` for any one part.
template <class Counts>
uint32_t Candidates::most_neighbors(Counts counts) {
  fit(neighbor_counts_, broadphase_.sorted_count());
  std::fill(neighbor_counts_.begin(), neighbor_counts_.end(), 0);
  uint32_t* neighbors = neighbor_counts_.data();
  for (const std::vector<ProxyPair>& list : lists_) {
    for (const ProxyPair pair : list) {
      if (counts(pair.a, pair.b)) ++neighbors[pair.a];
      if (counts(pair.b, pair.a)) ++neighbors[pair.b];
    }
  }
  int32_t most = 0;
  for (const uint32_t count : neighbor_counts_) most = std::max(most, static_cast<int32_t>(count));
  return static_cast<uint32_t>(most);
}

void Candidates::note_boxes(std::span<const Flight> flights) {
  fit(boxes_, broadphase_.sorted_count());
  for (uint32_t number = 0; number < boxes_.size(); ++number) {
    const Proxy& proxy = broadphase_[number];
    boxes_[number] = swept_box(*proxy.part, bodies_.pose(proxy.slot), flights[proxy.slot], proxy.part->pad);
  }
}

/// The lists hold every pair that the exact tests would count, so where this says no there is no heap.
bool Candidates::may_hold_heaps(std::span<const Flight> flights) {
  const uint32_t most = most_neighbors([](uint32_t /*self*/, uint32_t /*other*/) { return true; });
  if (most >= heap_overlaps) {
    note_boxes(flights);
    const auto comparable = [&](uint32_t self, uint32_t other) {
      return HeapFinder::is_comparable(boxes_[other], boxes_[self]);
    };
    if (most_neighbors(comparable) >= heap_overlaps) return true;
    boxes_.clear();
  }
  const auto inside = [&](uint32_t self, uint32_t other) {
    const Proxy& own = broadphase_[self];
    const Vec apart = HeapFinder::centroid_of(bodies_, own) - HeapFinder::centroid_of(bodies_, broadphase_[other]);
    return max_norm(apart) <= own.part->hull.size && !own.part->sensor && own.part->motion != Motion::Kinematic;
  };
  return most >= heap_neighbors && most_neighbors(inside) >= heap_neighbors;
}

void Candidates::find(const Workers& workers, std::span<Flight> flights) {
  const bool whole = find_awake_pairs(workers, true);
  boxes_.clear();
  if (!whole) note_boxes(flights);
  if (!whole || (count_of(lists_) >= heap_neighbors && may_hold_heaps(flights))) {
    heaps_.find(bodies_, broadphase_, boxes_,
                [this](const Proxy& a, const Proxy& b) { return kind_by_rules(a, b) != PairKind::None; });
    // A sleeper is in no heap, so whatever woke among thousands of them would meet them all.
    for (const uint32_t proxy : heaps_.heaped()) flights[broadphase_[proxy].slot].flags |= flight_flag::sleepless;
    if (!heaps_.heaped().empty()) broadphase_.separate_heaps(heaps_.heaped());
    if (!whole || !heaps_.heaped().empty()) find_awake_pairs(workers, false);
    found_.make_room(heaps_.pairs().size());
    for (const auto& [a, b] : heaps_.pairs()) {
      found_.a[found_.count] = broadphase_.renumbered(a);
      found_.b[found_.count++] = broadphase_.renumbered(b);
    }
  }
  // The game's filter runs on this thread alone.
  for (size_t kind = 0; vetoes_.any() && kind < lists_.size(); ++kind) {
    std::erase_if(lists_[kind], [&](ProxyPair pair) {
      return vetoes_.vetoes(bodies_, broadphase_[pair.a].slot, broadphase_[pair.b].slot);
    });
  }
  broadphase_.find_resting_pairs(found_);
  list_found();
}

void Candidates::widen(uint32_t proxy, const Aabb& box) {
  broadphase_.widen(proxy, box, &found_);
  list_found();
}

void Candidates::awaken(uint32_t slot) {
  broadphase_.awaken(slot, found_);
  list_found();
}

}  // namespace fixstep::detail
