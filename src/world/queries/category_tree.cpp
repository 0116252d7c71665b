#include "world/queries/category_tree.hpp"

#include "geometry/distance.hpp"

namespace fixstep::detail {
namespace {

constexpr CoreBounds empty_bounds{{INT64_MAX, INT64_MAX}, {INT64_MIN, INT64_MIN}};

FIXSTEP_HOT void grow_to_hold(CoreBounds& box, Vec low, Vec high) {
  box = {{std::min(box.low.x, low.x), std::min(box.low.y, low.y)},
         {std::max(box.high.x, high.x), std::max(box.high.y, high.y)}};
}

}  // namespace

void CategoryTree::build(const Bodies& bodies, uint32_t mask) {
  items_.clear();
  CoreBounds cell = empty_bounds;
  for (uint32_t slot = 0, slots = bodies.slots(); slot < slots; ++slot) {
    if (!bodies.has(slot, body_flag::enabled)) continue;
    for (const ConvexChild& child : bodies.archetype_of(slot).children) {
      if ((child.category & mask) == 0) continue;
      CoreBounds core{raw(bodies.center[slot]), raw(bodies.center[slot])};
      if (!child.disc) {
        const Aabb box = bounding_box(child.hull, bodies.pose(slot), -child.hull.radius);
        core = {raw(box.min), raw(box.max)};
      }
      // The slack covers the rounding of the exact test, so that the tree never decides a tie.
      items_.push_back({core, child.hull.radius + 2 * touch_slack, &child, slot});
      grow_to_hold(cell, core.low, core.low);
    }
  }
  nodes_.resize(1);
  if (!items_.empty()) split(0, items_, cell);
}

// Halving the cell that holds the items' low corners needs no sorting, and bounds the depth by the bits of a position.
void CategoryTree::split(uint32_t node, std::span<Item> items, CoreBounds cell) {
  if (items.size() <= items_per_leaf) {
    Node leaf{empty_bounds, static_cast<uint32_t>(items.data() - items_.data()), static_cast<uint32_t>(items.size())};
    for (const Item& item : items) {
      const Vec rim{item.radius, item.radius};
      grow_to_hold(leaf.box, item.core.low - rim, item.core.high + rim);
      leaf.widest = std::max(leaf.widest, item.radius);
    }
    nodes_[node] = leaf;
    return;
  }
  CoreBounds upper = cell;
  size_t lower_count = 0;
  Node parent;
  while (lower_count == 0 || lower_count == items.size()) {
    upper = cell = lower_count == 0 ? upper : cell;
    const Vec size = cell.high - cell.low;
    if (is_zero(size)) {
      lower_count = items.size() / 2;
      break;
    }
    parent.along_x = size.x >= size.y;
    const auto axis = parent.along_x ? &Vec::x : &Vec::y;
    const int64_t middle = parent.middle = cell.low.*axis + size.*axis / 2;
    const auto is_lower = [&](const Item& item) { return item.core.low.*axis <= middle; };
    lower_count = static_cast<size_t>(std::partition(items.begin(), items.end(), is_lower) - items.begin());
    cell.high.*axis = middle;
    upper.low.*axis = middle + 1;
  }
  const auto first = static_cast<uint32_t>(nodes_.size());
  nodes_.push_back({});
  nodes_.push_back({});
  split(first, items.first(lower_count), cell);
  split(first + 1, items.subspan(lower_count), upper);
  parent.first = first;
  parent.box = nodes_[first].box;
  grow_to_hold(parent.box, nodes_[first + 1].box.low, nodes_[first + 1].box.high);
  nodes_[node] = parent;
}

}  // namespace fixstep::detail
