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

/// Finds the parts whose boxes overlap, of which at least one is awake. It is built anew each tick, and it may report
/// more pairs than touch but never fewer, and never one twice. Proxies that are near in space are near in number.
///
/// Parts in a heap (see heaps.hpp) are not paired with each other.
class Broadphase {
 public:
  Broadphase(const Bodies& bodies, NonMovingIndex& non_moving) : bodies_(bodies), non_moving_(non_moving) {}

  /// Forgets the last tick. Add every awake body to the intakes of `chunks` threads, then sort.
  void begin(const Workers& workers, Setting<Fixed> cell_size, uint32_t chunks);
  ProxyBuffer& buffer(uint32_t chunk) { return buffers_[chunk]; }
  [[nodiscard]] Lattice lattice() const { return lattice_; }
  /// A body that has no part, or several, must also be announced.
  void add_compound(uint32_t slot, ProxyBuffer& buffer) {
    first_of_[slot] = none;
    buffer.compounds = true;
  }
  /// Returns false if the world has outgrown its lattice, or shrunk within it. Then begin again.
  [[nodiscard]] bool sort(const Workers& workers);
  /// Sorts again, with these proxies in heaps. Every proxy gets a new number.
  void separate_overcrowded(std::span<const uint32_t> overcrowded);
  [[nodiscard]] uint32_t renumbered(uint32_t proxy) const { return renumbering_[proxy]; }

  /// Proxies below this were added; later ones were met among the resting.
  [[nodiscard]] uint32_t sorted_count() const { return sorted_count_; }
  [[nodiscard]] uint32_t size() const { return static_cast<uint32_t>(proxies_.size()); }
  const Proxy& operator[](uint32_t proxy) const { return proxies_[proxy]; }
  /// The first proxy of an awake body, or `none` if it has no parts.
  [[nodiscard]] uint32_t first_of(uint32_t slot) const { return first_of_[slot]; }
  [[nodiscard]] bool is_awake(uint32_t proxy) const { return proxy < sorted_count() || homes_[proxy] != dormant; }

  [[nodiscard]] FIXSTEP_SHORT ProxyPair older_first(ProxyPair pair) const {
    return bodies_.older(proxies_[pair.a].slot, proxies_[pair.b].slot) ? pair : ProxyPair{pair.b, pair.a};
  }

  /// Pairs of awake parts, the first from `begin` to `end`. Safe from many threads.
  void find_awake_pairs(uint32_t begin, uint32_t end, FoundPairs& found) const;
  /// Pairs of an awake part and a resting one.
  void find_non_moving_pairs(FoundPairs& found);
  /// The proxies that `box` overlaps, each paired with `proxy`, which may be among them.
  void find_near(uint32_t proxy, const Aabb& box, FoundPairs& found);

  [[nodiscard]] bool covers(uint32_t proxy, const Aabb& box) const {
    return box_of(proxy).contains(lattice_.coarse(box));
  }
  /// Asks for the memory that a search near a proxy will start with.
  void prefetch(uint32_t proxy) const {
    if (proxy >= sorted_count_) return;
    hwy::Prefetch(&homes_[proxy]);
    hwy::Prefetch(&first_of_[proxies_[proxy].slot]);
    for (const std::vector<int32_t>* column : {&boxes_.x0, &boxes_.y0, &boxes_.x1, &boxes_.y1})
      hwy::Prefetch(column->data() + proxy);
  }
  /// Grows an awake proxy to cover `box`. If `found` is given, adds the pairs that are new.
  void widen(uint32_t proxy, const Aabb& box, FoundPairs* found);
  /// Takes a body out of the resting index and makes its proxies awake, adding the pairs that are new.
  void awaken(uint32_t slot, FoundPairs& found);

  /// For debug drawing: the cell that each added part was sorted into.
  [[nodiscard]] std::vector<Aabb> cells() const;

 private:
  struct Level {
    CellGrid grid;
    bool overcrowded = false;
  };
  /// A copy of the resting index while that is so small that testing all of it is the quickest search.
  struct FewNonMoving {
    uint64_t edits = UINT64_MAX;
    CellGrid grid;
    BoxColumns boxes;
    std::vector<uint32_t> entries;
  };
  /// A proxy's home is how far it has grown in its grid, or `late` plus its handle in `late_`, or `dormant`.
  static constexpr uint32_t late = 1U << 31;
  static constexpr uint32_t dormant = UINT32_MAX;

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
  void sort_proxies(const Workers& workers, Run run, const BoxStats& stats, bool overcrowded);
  void plan_levels(std::span<const UnsortedProxy> unsorted_proxies, uint32_t first, const CoarseBox& corners,
                   bool overcrowded);
  CellGrid& add_level(bool overcrowded);
  template <class Place>
  void number_proxies(Run run, Place place);
  void gather_proxies(const Workers& workers, Run run);
  void keep_in_order(Run run);
  void link_compounds();
  void forget_non_moving();
  uint32_t proxy_of_entry(uint32_t entry);
  bool has_few_non_moving();
  void copy_few_non_moving();
  void name_few_non_moving(FoundPairs& found, uint32_t from);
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
  std::vector<uint32_t> old_proxy_of_;  ///< By entrant, while heaps are sorted apart.
  size_t level_count_ = 0;
  uint32_t first_overcrowded_ = 0;
  std::vector<Proxy> proxies_;
  BoxColumns boxes_;
  std::vector<uint32_t> homes_;
  std::vector<uint32_t> first_of_;
  std::array<BoxIndex, 2> late_;  ///< Proxies that outgrew their cell or woke in this tick; the second is for heaps.
  std::vector<uint32_t> proxy_of_entry_;
  std::vector<uint32_t> met_entries_;
  std::vector<uint32_t> near_entries_;
  FewNonMoving few_;
};

}  // namespace fixstep::detail
