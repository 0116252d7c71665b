#pragma once

#include <hwy/cache_control.h>

#include <array>
#include <span>
#include <vector>

#include "base/tasks/workers.hpp"
#include "broadphase/box_scan.hpp"
#include "broadphase/lattice.hpp"
#include "broadphase/non_moving_index.hpp"
#include "broadphase/proxy.hpp"

namespace fixstep::detail {

/// Finds the convex children whose boxes overlap, of which at least one is awake. It is built anew each tick. It may
/// report more pairs than touch, and never one twice. It leaves out only pairs that ProxyGroup rules out.
/// Proxies that are near in space are near in number.
class Broadphase {
 public:
  Broadphase(const Bodies& bodies, NonMovingIndex& non_moving) : bodies_(bodies), non_moving_(non_moving) {}

  /// Forgets the last tick. Add every awake body to the buffers of `chunks` threads, then sort.
  void begin(const Workers& workers, Setting<Fixed> cell_size, uint32_t chunks);
  ProxyBuffer& buffer(uint32_t chunk) { return buffers_[chunk]; }
  [[nodiscard]] Lattice lattice() const { return lattice_; }
  /// Must also be called for each body that has no convex child, or several.
  void add_compound(uint32_t slot, ProxyBuffer& buffer) {
    first_of_[slot] = none;
    buffer.compounds = true;
    for (const ConvexChild& child : bodies_.archetype_of(slot).children)
      buffer.groupable += group_of(child) == ProxyGroup::Ordinary ? 0 : 1;
  }
  /// Returns false if the world has outgrown its lattice, or shrunk within it. Then begin again.
  [[nodiscard]] bool sort(const Workers& workers);
  /// Sorts again, with these proxies in the overcrowded group. Every proxy gets a new number.
  void separate_overcrowded(std::span<const uint32_t> overcrowded);
  [[nodiscard]] uint32_t renumbered(uint32_t proxy) const { return renumbering_[proxy]; }

  /// Proxies below this are in the grid. Later ones stand for static and sleeping children that a search has met.
  [[nodiscard]] uint32_t sorted_count() const { return sorted_count_; }
  [[nodiscard]] uint32_t size() const { return static_cast<uint32_t>(proxies_.size()); }
  const Proxy& operator[](uint32_t proxy) const { return proxies_[proxy]; }
  /// The first proxy of an awake body, or `none` if it has no children.
  [[nodiscard]] uint32_t first_of(uint32_t slot) const { return first_of_[slot]; }
  [[nodiscard]] bool is_awake(uint32_t proxy) const { return proxy < sorted_count() || homes_[proxy] != not_awake; }

  [[nodiscard]] FIXSTEP_SHORT ProxyPair older_first(ProxyPair pair) const {
    return bodies_.older(proxies_[pair.a].slot, proxies_[pair.b].slot) ? pair : ProxyPair{pair.b, pair.a};
  }

  /// Pairs of awake proxies, the first from `begin` to `end`. Safe from many threads.
  void find_awake_pairs(uint32_t begin, uint32_t end, FoundPairs& found) const;
  /// Pairs of an awake proxy and a static or sleeping one.
  void find_non_moving_pairs(FoundPairs& found);
  /// The proxies that `box` overlaps, each paired with `proxy`, which may be among them.
  void find_near(uint32_t proxy, const Aabb& box, FoundPairs& found);

  [[nodiscard]] bool covers(uint32_t proxy, const Aabb& box) const {
    return box_of(proxy).contains(lattice_.coarse(box));
  }
  /// Prefetches what a search near a proxy reads first.
  void prefetch(uint32_t proxy) const {
    if (proxy >= sorted_count_) return;
    hwy::Prefetch(&homes_[proxy]);
    hwy::Prefetch(&first_of_[proxies_[proxy].slot]);
    for (const std::vector<int32_t>* column : {&boxes_.x0, &boxes_.y0, &boxes_.x1, &boxes_.y1})
      hwy::Prefetch(column->data() + proxy);
  }
  /// Grows an awake proxy to cover `box`. If `found` is given, adds the pairs that are new.
  void widen(uint32_t proxy, const Aabb& box, FoundPairs* found);
  /// Takes a body out of the index of non-moving bodies and makes its proxies awake, adding the pairs that are new.
  void awaken(uint32_t slot, FoundPairs& found);

  /// For debug drawing: the cell that each proxy of the grid was sorted into.
  [[nodiscard]] std::vector<Aabb> cells() const;

 private:
  struct Level {
    CellGrid grid;
    ProxyGroup group = ProxyGroup::Ordinary;
  };
  /// A copy of the index of non-moving bodies, while that is so small that testing all of it is the quickest search.
  struct FewNonMoving {
    uint64_t edits = UINT64_MAX;
    CellGrid grid;
    BoxColumns boxes;
    std::vector<uint32_t> entries;
  };
  /// Where a proxy's box is, as `homes_` holds it. Below `late`: in its grid, having grown by that much. From `late`
  /// on: in `late_`, with that handle. `not_awake`: in the index of non-moving bodies.
  static constexpr uint32_t late = 1U << 31;
  static constexpr uint32_t not_awake = UINT32_MAX;

  [[nodiscard]] FIXSTEP_HOT CoarseBox box_of(uint32_t proxy) const {
    return homes_[proxy] < late ? boxes_[proxy] : late_box_of(proxy);
  }
  [[nodiscard]] CoarseBox late_box_of(uint32_t proxy) const;
  [[nodiscard]] bool is_overcrowded(uint32_t proxy) const {
    return proxy >= first_overcrowded_ && proxy < sorted_count();
  }
  [[nodiscard]] std::span<const Level> levels() const { return {levels_.data(), level_count_}; }

  [[nodiscard]] std::span<UnsortedProxy> unsorted_proxies() {
    return {buffers_[0].unsorted_proxies.data(), sorted_count_};
  }

  BoxStats merge_buffers();
  bool refit_lattice(const CoarseBox& corners);
  void sort_groups(const Workers& workers, uint32_t end);
  void sort_proxies(const Workers& workers, Run run, const BoxStats& stats, ProxyGroup group);
  void plan_levels(std::span<const UnsortedProxy> unsorted_proxies, uint32_t first, const CoarseBox& corners,
                   ProxyGroup group);
  CellGrid& add_level(ProxyGroup group);
  template <class Place>
  void number_proxies(Run run, Place place);
  void gather_proxies(const Workers& workers, Run run);
  void keep_in_order(Run run);
  void link_compounds();
  void forget_non_moving();
  uint32_t proxy_of_entry(uint32_t entry);
  bool has_few_non_moving();
  void copy_few_non_moving();
  void few_to_proxies(FoundPairs& found, uint32_t from);
  void find_awake_near(uint32_t entry, FoundPairs& found);
  void find_non_moving(uint32_t proxy, const CoarseBox& box, FoundPairs& found);
  void find_near(uint32_t proxy, const CoarseBox& box, FoundPairs& found);

  const Bodies& bodies_;
  NonMovingIndex& non_moving_;
  BoxScan scan_{};
  Lattice lattice_;
  int32_t least_cell_ = 0;
  CoarseBox all_;
  std::vector<ProxyBuffer> buffers_{1};  ///< The others are merged into the first.
  uint32_t chunk_count_ = 1;
  uint32_t sorted_count_ = 0;
  std::vector<uint32_t> unsorted_of_;  ///< By proxy.
  std::vector<Level> levels_;
  std::array<uint8_t, 32> level_of_class_{};
  std::vector<uint32_t> renumbering_;
  std::vector<uint32_t> old_proxy_of_;  ///< By unsorted proxy, while the overcrowded are sorted apart.
  size_t level_count_ = 0;
  bool grouped_ = false;  ///< A few proxies of other groups are not worth sorting apart, and count as ordinary.
  uint32_t first_overcrowded_ = 0;
  std::vector<Proxy> proxies_;
  BoxColumns boxes_;
  std::vector<uint32_t> homes_;
  std::vector<uint32_t> first_of_;
  /// Proxies that outgrew their cell or woke in this tick. The second index is for the overcrowded.
  std::array<BoxIndex, 2> late_;
  std::vector<uint32_t> proxy_of_entry_;
  std::vector<uint32_t> met_entries_;
  std::vector<uint32_t> near_entries_;
  FewNonMoving few_;
};

}  // namespace fixstep::detail
