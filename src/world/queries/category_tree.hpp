#pragma once

#include <array>
#include <span>
#include <vector>

#include "state/bodies/bodies.hpp"

namespace fixstep::detail {

/// A bounding volume hierarchy of the enabled convex children whose category shares a bit with one mask, awake or not.
/// A search for enemies then never looks at a friend.
class CategoryTree {
 public:
  /// Keeps the memory of the last build.
  void build(const Bodies& bodies, uint32_t mask);

  /// Calls `visit(slot, child)` for each child that may be within `reach` of the point, roughly nearest first. `visit`
  /// may lower `reach`.
  template <class Visit>
  void near(Vec point, const int64_t& reach, Visit visit) const {
    if (items_.empty()) return;
    const CoreBounds& all = nodes_[0].box;
    const Gauge gauge{point,
                      std::max(bits_of(std::max(max_norm(all.low - point), max_norm(all.high - point))) - 30, 0)};
    // It goes down to the leaf on the point's own side, and leaves the other sides for when `reach` is lower.
    std::array<const Node*, most_depth> pending;
    const Node** top = pending.data();
    for (*top++ = nodes_.data(); top != pending.data();) {
      const Node* node = *--top;
      if (gauge.gap_to(node->box) > gauge.bound(reach)) continue;
      while (node->count == 0) {
        const uint32_t side = (node->along_x ? point.x : point.y) > node->middle ? 1 : 0;
        *top++ = &nodes_[node->first + 1 - side];
        node = &nodes_[node->first + side];
      }
      visit_leaf(*node, gauge, reach, visit);
    }
  }

 private:
  static constexpr size_t items_per_leaf = 6;
  /// Each level halves a side of a cell, or else a heap of items on one point.
  static constexpr size_t most_depth = 2 * 64 + 32;

  struct Item {
    CoreBounds core;  ///< The child lies within `radius` of this box. For a disc that is exact.
    int64_t radius;
    const ConvexChild* child;
    uint32_t slot;
  };
  struct Node {
    CoreBounds box;
    uint32_t first = 0;  ///< Of its items, or else of its two nodes.
    uint32_t count = 0;  ///< Of its items; 0 unless it is a leaf.
    int64_t middle = 0;  ///< Where its cell is split between the two nodes.
    int64_t widest = 0;  ///< The largest radius among its items.
    bool along_x = false;
  };

  /// Squared distances from a point, on a scale at which all in the tree fit 64 bits. A gap is never too large, and a
  /// bound never too small.
  struct Gauge {
    Vec point;
    int shift;

    [[nodiscard]] FIXSTEP_HOT int64_t gap_to(const CoreBounds& box) const {
      const int64_t x = std::max(std::max(box.low.x - point.x, point.x - box.high.x), int64_t{0}) >> shift;
      const int64_t y = std::max(std::max(box.low.y - point.y, point.y - box.high.y), int64_t{0}) >> shift;
      return x * x + y * y;
    }
    [[nodiscard]] FIXSTEP_HOT int64_t bound(int64_t reach) const {
      const int64_t scaled = std::min<int64_t>(reach >> shift, INT32_MAX) + 1;
      return scaled * scaled;
    }
  };

  /// The nearest item goes first, as it most often rules out the rest.
  template <class Visit>
  FIXSTEP_HOT void visit_leaf(const Node& leaf, Gauge gauge, const int64_t& reach, Visit& visit) const {
    const Item* const items = &items_[leaf.first];
    std::array<int64_t, items_per_leaf> gaps{};
    int64_t bound = gauge.bound(reach + leaf.widest);
    const Item* nearest = nullptr;
    int64_t least = bound + 1;
    for (uint32_t i = 0; i < leaf.count; ++i) {
      gaps[i] = gauge.gap_to(items[i].core);
      if (gaps[i] >= least) continue;
      least = gaps[i];
      nearest = &items[i];
    }
    if (nearest == nullptr) return;
    visit(nearest->slot, *nearest->child);
    bound = gauge.bound(reach + leaf.widest);
    for (uint32_t i = 0; i < leaf.count; ++i) {
      if (gaps[i] <= bound && &items[i] != nearest) visit(items[i].slot, *items[i].child);
    }
  }

  void split(uint32_t node, std::span<Item> items, CoreBounds cell);

  std::vector<Item> items_;
  std::vector<Node> nodes_;
};

}  // namespace fixstep::detail
