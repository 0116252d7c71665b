#pragma once

#include <span>
#include <vector>

#include "geometry3d/beam.hpp"

namespace fixstep::detail::space {

/// A bounding volume hierarchy with four children to a node, split by the surface area heuristic. It lays its items out
/// in an order of its own, and names them by their places in that order.
class BoxTree {
 public:
  /// A tree that stays as it is built has up to four items in a leaf. One whose items may move has one.
  enum class Items : bool { Fixed, Movable };

  BoxTree() = default;
  /// There must be a box. Sets `order` to the number of the box that is at each place.
  BoxTree(std::span<const Bounds3> boxes, Items items, std::vector<uint32_t>& order);

  /// Refits the tree to an item's new box. Returns false if it must be built anew: the box has left the grid, or all
  /// the moves together have made the tree slow.
  bool move(uint32_t place, const Bounds3& box);

  /// Calls `bool visit(place)`, roughly nearest first, for each item that a sweep may meet within `limit`, until that
  /// returns false. It may lower `limit`, though not below 0.
  template <class Visit>
  bool trace(const BoxSweep& sweep, const int64_t& limit, Visit visit) const {
    const Beam3 beam(grid_, sweep);
    int64_t latest = beam.time_of(limit);
    BeamStack stack;
    uint32_t next = 0;
    do {
      if ((next & leaf) == 0) {
        stack.push(nodes_[next].entries(beam, latest));
        continue;
      }
      const uint32_t first = (next & ~leaf) >> 2;
      for (uint32_t place = first; place <= first + (next & 3); ++place) {
        if (!visit(place)) return false;
      }
      latest = beam.time_of(limit);
    } while (latest >= 0 && stack.pop(beam.key(latest, UINT32_MAX), next));
    return true;
  }

 private:
  /// Marks a child that is a run of items: its first place times 4, plus its length less 1.
  static constexpr uint32_t leaf = 1U << 31;
  static constexpr uint32_t absent = UINT32_MAX;

  /// The least and the greatest coordinate on each axis.
  using GridBox = std::array<std::array<int32_t, 3>, 2>;

  struct alignas(64) Node {
    std::array<std::array<std::array<int32_t, 4>, 2>, 3> sides{};  ///< By axis, low or high side, and child.
    std::array<uint32_t, 4> children{absent, absent, absent, absent};
    uint32_t link = absent;  ///< Its parent's number times 4, plus its place there.

    [[nodiscard]] GridBox box_of(uint32_t child) const;
    [[nodiscard]] GridBox whole_box() const;
    void set_box(uint32_t child, const GridBox& box);

    [[nodiscard]] FIXSTEP_HOT std::array<uint64_t, 4> entries(const Beam3& beam, int64_t latest) const {
      std::array<uint64_t, 4> keys;
      for (size_t child = 0; child < 4; ++child) {
        int64_t enter = 0;
        int64_t leave = latest;
        for (size_t axis = 0; axis < 3; ++axis) {
          const Beam3::Slab& slab = beam.slabs[axis];
          enter = std::max(enter, slab.reaches(sides[axis][slab.backward ? 1 : 0][child]));
          leave = std::min(leave, slab.leaves(sides[axis][slab.backward ? 0 : 1][child]));
        }
        const uint64_t miss = static_cast<uint64_t>(enter > leave) | static_cast<uint64_t>(children[child] == absent);
        keys[child] = beam.key(enter, children[child]) | (0 - miss);
      }
      return keys;
    }
  };

  class Builder;

  [[nodiscard]] GridBox on_grid(const Bounds3& box) const;

  Grid grid_;
  std::vector<Node> nodes_;
  std::vector<uint32_t> links_;  ///< Of each movable item, as of a node.
  int64_t growth_ = 0;           ///< How many times the nodes have doubled in size since they were built, in all.
};

}  // namespace fixstep::detail::space
