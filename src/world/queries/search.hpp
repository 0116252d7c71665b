#pragma once

#include <algorithm>
#include <array>
#include <span>
#include <utility>

#include "base/containers/sort.hpp"
#include "base/prefetch.hpp"
#include "broadphase/box_index.hpp"
#include "fixstep/queries.hpp"
#include "geometry/public_input.hpp"
#include "state/bodies/bodies.hpp"

namespace fixstep::detail {

/// No point of any body gets this far from the origin, and nothing is farther than this from a point in range.
inline constexpr Fixed beyond_everything = 4 * limits::coordinate;

/// A convex child that passed a query's filter and its broadphase test.
struct FoundChild {
  uint32_t slot = 0;
  const ConvexChild* child = nullptr;
};

/// A query's filter, and what its answers need to know of a child.
class ChildFilter {
 public:
  enum class Sensors { Skipped, Reported };

  /// `usual` applies if the filter leaves `sensors` out. Throws Error if the filter names a body that is gone.
  ChildFilter(const Engine& engine, const QueryFilter& filter, Sensors usual);

  [[nodiscard]] bool sees(const FoundChild& found) const {
    const ConvexChild& child = *found.child;
    return passes(found.slot, child.category, child.sensor, child.scope) &&
           (!filter_.accept || filter_.accept(ref(found)));
  }
  /// All of the filter but `accept`.
  [[nodiscard]] bool passes(uint32_t slot, uint32_t category, bool sensor, uint32_t scope) const {
    if ((category & filter_.mask) == 0 || (sensor && !sensors_) || slot == ignored_) return false;
    return filter_.scope == 0 || scope == 0 || scope == filter_.scope;
  }
  [[nodiscard]] bool accepts(const ShapeRef& shape) const { return !filter_.accept || filter_.accept(shape); }

  [[nodiscard]] const Bodies& bodies() const { return bodies_; }
  [[nodiscard]] Pose pose(const FoundChild& found) const { return bodies_.pose(found.slot); }
  [[nodiscard]] ShapeRef ref(const FoundChild& found) const {
    return bodies_.shape_ref(found.slot, found.child->shape);
  }
  /// These sort in the order of creation.
  [[nodiscard]] std::pair<uint64_t, uint32_t> shape_rank(const FoundChild& found) const {
    return {bodies_.serial[found.slot], found.child->shape};
  }
  [[nodiscard]] std::pair<uint64_t, uint32_t> child_rank(const FoundChild& found) const {
    return {bodies_.serial[found.slot], found.child->index};
  }

 private:
  const Bodies& bodies_;
  const QueryFilter& filter_;
  uint32_t ignored_ = none;
  bool sensors_;
};

/// The broadphase of one query: finds the convex children, awake or not, that its filter accepts.
class ChildSearch : public ChildFilter {
 public:
  ChildSearch(const World& world, const QueryFilter& filter, Sensors usual)
      : ChildSearch(engine_of(world), filter, usual) {}
  ChildSearch(const Engine& engine, const QueryFilter& filter, Sensors usual);

  /// Calls `visit(candidate)` for the children whose boxes may meet `area`.
  template <class Visit>
  void near(const Aabb& area, Visit visit) const {
    for (const BoxIndex* index : indexes_) {
      index->query(area, [&](uint32_t handle) {
        if (const FoundChild found = candidate(index->payload(handle)); sees(found)) visit(found);
        return true;
      });
    }
  }

  /// Calls `bool visit(candidate)` for those that a beam may meet, until it returns false. It may shorten the beam.
  template <class Visit>
  void along(const Beam& beam, Visit visit) const {
    for (const BoxIndex* index : indexes_) {
      const auto visit_handle = [&](uint32_t handle) {
        const FoundChild found = candidate(index->payload(handle));
        prefetch_body(found.slot);
        return !sees(found) || visit(found);
      };
      if (!index->trace(beam, visit_handle)) return;
    }
  }

  [[nodiscard]] int64_t spacing() const { return std::min(indexes_[0]->spacing(), indexes_[1]->spacing()); }
  [[nodiscard]] bool lies_within(const Aabb& area) const {
    return indexes_[0]->lies_within(area) && indexes_[1]->lies_within(area);
  }

 private:
  /// A hit reads several columns. Prefetching them overlaps the cache misses.
  void prefetch_body(uint32_t slot) const {
    prefetch(&bodies().center[slot]);
    prefetch(&bodies().rotation[slot]);
    prefetch(&bodies().key[slot]);
    prefetch(&bodies().generation[slot]);
  }

  [[nodiscard]] FoundChild candidate(uint64_t payload) const {
    const auto slot = static_cast<uint32_t>(payload >> 32);
    return {slot, &bodies().hot_data()[slot].children[static_cast<uint32_t>(payload)]};
  }

  std::array<const BoxIndex*, 2> indexes_;
};

/// A candidate with its distance or fraction.
struct MeasuredChild {
  FoundChild found;
  int64_t measure = 0;
  Vec point;
  Unit normal;

  [[nodiscard]] bool precedes(const MeasuredChild& other, const ChildFilter& search) const {
    return measure != other.measure ? measure < other.measure
                                    : search.child_rank(found) < search.child_rank(other.found);
  }
};

/// Keeps the first of all those for which `group` gives the same value, and sorts what is left.
template <class Group>
void keep_first_of_each(std::vector<MeasuredChild>& all, const ChildSearch& search, Group group) {
  const auto precedes = [&](const MeasuredChild& a, const MeasuredChild& b) { return a.precedes(b, search); };
  sort_items(all, [&](const MeasuredChild& a, const MeasuredChild& b) {
    return group(a.found) != group(b.found) ? group(a.found) < group(b.found) : precedes(a, b);
  });
  const auto alike = [&](const MeasuredChild& a, const MeasuredChild& b) { return group(a.found) == group(b.found); };
  all.erase(std::unique(all.begin(), all.end(), alike), all.end());
  sort_items(all, precedes);
}

/// Writes as many answers as fit.
template <class Answer, class Item, class Make>
Found deliver(const std::vector<Item>& items, std::span<Answer> out, Make make) {
  const size_t count = std::min(items.size(), out.size());
  for (size_t i = 0; i < count; ++i) out[i] = make(items[i]);
  return {count, items.size()};
}

}  // namespace fixstep::detail
