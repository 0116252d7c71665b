#pragma once

#include <array>
#include <span>
#include <vector>

#include "broadphase/box_scan.hpp"
#include "broadphase/resting_index.hpp"
#include "broadphase/scratch.hpp"
#include "broadphase/workers.hpp"

namespace fixstep::detail {

/// One part of one body, for the length of a tick.
struct Proxy {
  const Part* part = nullptr;
  uint32_t slot = 0;
  uint32_t next = none;  ///< Of the same awake body.
};

/// Finds the parts whose boxes overlap, of which at least one is awake. It is built anew each tick, and it may report
/// more pairs than touch but never fewer, and never one twice. Proxies that are near in space are near in number.
///
/// Parts in a heap (see heaps.hpp) are not paired with each other.
class Broadphase {
 public:
  Broadphase(const Bodies& bodies, RestingIndex& resting) : bodies_(bodies), resting_(resting) {}

  /// Forgets the last tick. Add every awake part, then sort.
  void begin(const Workers& workers, Setting<Fixed> cell_size);
  FIXSTEP_HOT void add(uint32_t slot, const Part& part, const Aabb& box) {
    append(entries_, {coarse(box), &part, slot, 0});
  }
  void sort();
  /// Sorts again, with these proxies in heaps. Every proxy gets a new number.
  void separate_heaps(std::span<const uint32_t> heaped);
  [[nodiscard]] uint32_t renumbered(uint32_t proxy) const { return entries_[renumbering_[proxy]].bucket; }

  /// Proxies below this were added; later ones were met among the resting.
  [[nodiscard]] uint32_t sorted_count() const { return static_cast<uint32_t>(entries_.size()); }
  [[nodiscard]] uint32_t size() const { return static_cast<uint32_t>(proxies_.size()); }
  const Proxy& operator[](uint32_t proxy) const { return proxies_[proxy]; }
  /// The first proxy of an awake body, or `none` if it has no parts.
  [[nodiscard]] uint32_t first_of(uint32_t slot) const { return first_of_[slot]; }
  [[nodiscard]] bool is_awake(uint32_t proxy) const { return proxy < sorted_count() || homes_[proxy] != dormant; }

  /// Pairs of awake parts, the first from `begin` to `end`. Safe from many threads.
  void find_awake_pairs(uint32_t begin, uint32_t end, FoundPairs& found) const;
  /// Pairs of an awake part and a resting one.
  void find_resting_pairs(FoundPairs& found);
  /// The other proxies that `box` overlaps, each paired with `proxy`.
  void find_near(uint32_t proxy, const Aabb& box, FoundPairs& found);

  [[nodiscard]] bool covers(uint32_t proxy, const Aabb& box) const { return box_of(proxy).contains(coarse(box)); }
  /// Grows an awake proxy to cover `box`. If `found` is given, adds the pairs that are new.
  void widen(uint32_t proxy, const Aabb& box, FoundPairs* found);
  /// Takes a body out of the resting index and makes its proxies awake, adding the pairs that are new.
  void awaken(uint32_t slot, FoundPairs& found);

  /// For debug drawing: the cell that each added part was sorted into.
  [[nodiscard]] std::vector<Aabb> cells() const;

 private:
  struct Entry {
    CoarseBox box;
    const Part* part;
    uint32_t slot;
    uint32_t bucket;  ///< Once sorted, its proxy.
  };
  struct Level {
    CellGrid grid;
    bool heaped = false;
  };
  /// A proxy's home is how far it has grown in its grid, or `late` plus its handle in `late_`, or `dormant`.
  static constexpr uint32_t late = 1U << 31;
  static constexpr uint32_t dormant = UINT32_MAX;

  [[nodiscard]] int32_t coarse(Fixed value) const {
    return static_cast<int32_t>(clamp_abs(value.raw() >> shift_, CoarseBox::edge));
  }
  [[nodiscard]] FIXSTEP_HOT CoarseBox coarse(const Aabb& box) const {
    const int64_t x0 = box.min.x.raw() >> shift_;
    const int64_t y0 = box.min.y.raw() >> shift_;
    const int64_t x1 = box.max.x.raw() >> shift_;
    const int64_t y1 = box.max.y.raw() >> shift_;
    if (((x0 + CoarseBox::edge) | (y0 + CoarseBox::edge) | (CoarseBox::edge - x1) | (CoarseBox::edge - y1)) < 0)
        [[unlikely]] {
      return {coarse(box.min.x), coarse(box.min.y), coarse(box.max.x), coarse(box.max.y)};
    }
    return {static_cast<int32_t>(x0), static_cast<int32_t>(y0), static_cast<int32_t>(x1), static_cast<int32_t>(y1)};
  }
  [[nodiscard]] Aabb lattice_box(const CoarseBox& box) const;
  [[nodiscard]] Aabb fine(const CoarseBox& box) const;
  [[nodiscard]] CoarseBox box_of(uint32_t proxy) const {
    return homes_[proxy] < late ? boxes_[proxy] : coarse(late_[is_heaped(proxy) ? 1 : 0].box(homes_[proxy] - late));
  }
  [[nodiscard]] bool is_heaped(uint32_t proxy) const { return proxy >= first_heaped_ && proxy < sorted_count(); }
  [[nodiscard]] std::span<const Level> levels() const { return {levels_.data(), level_count_}; }

  void sort_entries(uint32_t first, uint32_t end, bool heaped);
  void plan_levels(std::span<const Entry> entries, uint32_t first, const CoarseBox& corners, bool heaped);
  void add_level(uint32_t first, uint32_t count, int32_t extent, const CoarseBox& corners, bool heaped);
  template <class GridOf>
  void place(std::span<Entry> entries, GridOf grid_of);
  void forget_resting();
  uint32_t proxy_of_entry(uint32_t entry);
  void find_resting(uint32_t proxy, const CoarseBox& box, FoundPairs& found);
  void find_near(uint32_t proxy, const CoarseBox& box, FoundPairs& found);

  const Bodies& bodies_;
  RestingIndex& resting_;
  BoxScan scan_{};
  int shift_ = 0;
  int32_t least_cell_ = 0;
  CoarseBox all_;
  std::vector<Entry> entries_;
  std::vector<Level> levels_;
  std::array<uint8_t, 32> level_of_class_{};
  std::vector<uint32_t> renumbering_;
  size_t level_count_ = 0;
  uint32_t first_heaped_ = 0;
  std::vector<Proxy> proxies_;
  BoxColumns boxes_;
  std::vector<uint32_t> homes_;
  std::vector<uint32_t> first_of_;
  std::array<BoxIndex, 2> late_;  ///< Proxies that outgrew their cell or woke in this tick; the second is for heaps.
  std::vector<uint32_t> proxy_of_entry_;
  std::vector<uint32_t> met_entries_;
  std::vector<uint32_t> near_entries_;
};

}  // namespace fixstep::detail
