#pragma once

#include <span>
#include <vector>

#include "geometry3d/beam.hpp"
#include "geometry3d/grid_box.hpp"

namespace fixstep::detail::space {

/// A bounding volume hierarchy with eight children to a node, split by the surface area heuristic. Its boxes lie on a
/// grid, and a subtree that is too fine for that grid has one of its own. It lays its items out in an order of its own,
/// and names them by their places in that order.
class BoxTree {
 public:
  /// A tree that stays as it is built has up to two items in a leaf. One whose items may move has one.
  enum class Items : bool { Fixed, Movable };

  /// Where the items are, if they are in the tree's order, so that a search can fetch them ahead.
  struct ItemMemory {
    const std::byte* first;
    size_t size;
  };

  BoxTree() = default;
  /// There must be a box. Sets `order` to the number of the box that is at each place.
  BoxTree(std::span<const Bounds3> boxes, Items items, std::vector<uint32_t>& order);

  /// Refits the tree to an item's new box. Returns false, and changes nothing, if the box has left its grid, or one
  /// round that.
  bool move(uint32_t place, const Bounds3& box);
  /// Whether moves have made it slow.
  [[nodiscard]] bool worn() const { return growth_ > static_cast<int64_t>(nodes_.size() / 2); }

  /// Calls `bool visit(place)`, roughly nearest first, for each item that a sweep may meet within `limit`, until that
  /// returns false. It may lower `limit`, though not below 0.
  template <class Visit>
  bool trace(const BoxSweep& sweep, const int64_t& limit, Visit visit, ItemMemory memory = {}) const {
    Search search(*this, sweep, limit, memory);
    for (uint32_t run = search.next_leaf(limit); run != absent; run = search.next_leaf(limit)) {
      const uint32_t first = (run & ~leaf) >> 2;
      for (uint32_t place = first; place <= first + (run & 3); ++place) {
        if (!visit(place)) return false;
      }
    }
    return true;
  }

 private:
  // A child is a node's number, or else has one of these marks.
  static constexpr uint32_t leaf = 1U << 31;    ///< On the first place of its items times 4, plus their count less 1.
  static constexpr uint32_t regrid = 1U << 30;  ///< On a subtree's number.
  static constexpr uint32_t resume = 1U << 29;  ///< With `regrid`, in a search: it is back in that subtree.
  static constexpr uint32_t absent = UINT32_MAX;

  struct alignas(64) Node {
    EightBoxes boxes;
    std::array<uint32_t, 8> children;

    Node();
    [[nodiscard]] GridBox box_of(uint32_t child) const;
    [[nodiscard]] GridBox whole_box() const;
    void set_box(uint32_t child, const GridBox& box);
  };

  /// Where a movable item or a subtree of them is. A link is a node's number times 8, plus a place among its children.
  struct Seat {
    uint32_t link = absent;
    uint32_t subtree = 0;
  };

  struct Subtree {
    Grid grid;
    uint32_t root = 0;
    Seat seat{};
  };

  class Builder;

  class Search {
   public:
    Search(const BoxTree& tree, const BoxSweep& sweep, int64_t limit, ItemMemory memory);
    uint32_t next_leaf(int64_t limit);

   private:
    const BoxTree& tree_;
    const BoxSweep& sweep_;
    ItemMemory memory_;
    uint32_t subtree_ = 0;
    Beam3 beam_;
    BeamStack stack_;
  };

  void refit(uint32_t link, const GridBox& box);

  std::vector<Subtree> subtrees_;
  std::vector<Node> nodes_;
  /// For each node of under 16 items, its first place times 16 plus their count, and else 0. This small list lets a
  /// search fetch those items while it waits for the node.
  std::vector<uint32_t> runs_;
  std::vector<Seat> seats_;        ///< These two are only for movable items.
  std::vector<uint32_t> parents_;  ///< A link for each node, or `absent` for the root of a subtree.
  int64_t growth_ = 0;             ///< How many times the nodes have doubled in size since they were built, in all.
};

}  // namespace fixstep::detail::space
