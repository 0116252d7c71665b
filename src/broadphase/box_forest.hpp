#pragma once

#include "geometry3d/box_tree.hpp"

namespace fixstep::detail {

/// An index of boxes in space that are added, moved and removed. It is a few trees, each over four times the size of
/// the next (the logarithmic method), so an edit between two queries rebuilds little. Searches need a `refresh` first.
class BoxForest {
 public:
  /// Handles are small numbers. One that was removed is used again.
  uint32_t add(const space::Bounds3& box);
  void move(uint32_t handle, const space::Bounds3& box);
  void remove(uint32_t handle);
  void refresh();

  [[nodiscard]] const space::Bounds3& box(uint32_t handle) const { return boxes_[handle]; }

  /// Calls `bool visit(handle)` as BoxTree::trace does.
  template <class Visit>
  bool trace(const space::BoxSweep& sweep, const int64_t& limit, Visit visit) const {
    return std::all_of(layers_.begin(), layers_.end(), [&](const Layer& layer) {
      // A lone box, such as a terrain's, is not worth aiming a beam at.
      if (layer.handles.size() == 1) return visit(layer.handles[0]);
      return layer.tree.trace(sweep, limit, [&](uint32_t place) {
        const uint32_t handle = layer.handles[place];
        return handle == removed || visit(handle);
      });
    });
  }

 private:
  static constexpr uint32_t removed = UINT32_MAX;

  struct Layer {
    space::BoxTree tree;
    std::vector<uint32_t> handles;  ///< By place in the tree.
    size_t live = 0;
    bool worn = false;  ///< Its tree must be built anew.
  };

  /// Where a handle is. A new one is in the layer after the last, which is `added_`.
  struct Seat {
    uint32_t layer = 0;
    uint32_t place = 0;
  };

  void build(uint32_t number);

  std::vector<Layer> layers_;
  std::vector<uint32_t> added_;
  std::vector<space::Bounds3> boxes_;
  std::vector<Seat> seats_;
  std::vector<uint32_t> free_;
};

}  // namespace fixstep::detail
