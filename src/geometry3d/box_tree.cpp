#include "geometry3d/box_tree.hpp"

#include "base/prefetch.hpp"

namespace fixstep::detail::space {
namespace {

std::optional<GridBox> on_grid(const Grid& grid, const Bounds3& box) {
  GridBox sides;
  for (size_t axis = 0; axis < 3; ++axis) {
    const int64_t low = (box.min - grid.origin).*axes[axis] >> grid.shifts[axis];
    const int64_t high = ((box.max - grid.origin).*axes[axis] >> grid.shifts[axis]) + 1;
    if (low < 0 || high > Grid::last) return {};
    sides.low[axis] = static_cast<int32_t>(low);
    sides.high[axis] = static_cast<int32_t>(high);
  }
  return sides;
}

}  // namespace

BoxTree::Search::Search(const BoxTree& tree, const BoxSweep& sweep, int64_t limit, ItemMemory memory)
    : tree_(tree), sweep_(sweep), memory_(memory) {
  beam_.aim(tree.subtrees_[0].grid, sweep, limit);
  stack_.push(0);
}

uint32_t BoxTree::Search::next_leaf(int64_t limit) {
  if (stack_.empty()) return absent;
  if (limit != beam_.limit()) beam_.shorten(limit);
  const Node* const nodes = tree_.nodes_.data();
  for (uint32_t next = 0; stack_.pop(beam_, next);) {
    if ((next & leaf) != 0) return next;
    if ((next & regrid) != 0) [[unlikely]] {
      const uint32_t number = next & ~(regrid | resume);
      beam_.aim(tree_.subtrees_[number].grid, sweep_, limit);
      if ((next & resume) == 0) {
        stack_.push(regrid | resume | subtree_);
        stack_.push(tree_.subtrees_[number].root);
      }
      subtree_ = number;
      continue;
    }
    const Node& node = nodes[next];
    if (memory_.size != 0) {
      const uint32_t run = tree_.runs_[next];
      const std::byte* items = memory_.first + (run >> 4) * memory_.size;
      for (size_t offset = 0; offset < (run & 15) * memory_.size; offset += 64) prefetch(items + offset);
    }
    Shorts depths;
    const uint32_t met = beam_.meets(node.boxes, depths);
    stack_.push(met, [&](uint32_t lane) {
      const uint32_t child = node.children[lane];
      const Node& ahead = nodes[(child & (leaf | regrid)) == 0 ? child : next];
      prefetch(&ahead.boxes);
      prefetch(&ahead.children);
      return std::pair{depths[lane], child};
    });
  }
  return absent;
}

bool BoxTree::move(uint32_t place, const Bounds3& box) {
  for (Seat seat = seats_[place]; seat.link != absent; seat = subtrees_[seat.subtree].seat) {
    if (!on_grid(subtrees_[seat.subtree].grid, box)) return false;
  }
  for (Seat seat = seats_[place]; seat.link != absent; seat = subtrees_[seat.subtree].seat) {
    GridBox sides = on_grid(subtrees_[seat.subtree].grid, box).value_or(GridBox{});
    // The box of a subtree only grows, since its items are on another grid.
    if (seat.link != seats_[place].link) sides.include(nodes_[seat.link / 8].box_of(seat.link % 8));
    refit(seat.link, sides);
  }
  return true;
}

void BoxTree::refit(uint32_t link, const GridBox& box) {
  if (nodes_[link / 8].box_of(link % 8) == box) return;
  nodes_[link / 8].set_box(link % 8, box);
  for (uint32_t number = link / 8; parents_[number] != absent; number = link / 8) {
    link = parents_[number];
    const GridBox before = nodes_[link / 8].box_of(link % 8);
    const GridBox after = nodes_[number].whole_box();
    if (after == before) return;
    nodes_[link / 8].set_box(link % 8, after);
    growth_ += bits_of(sum_norm(after.size())) - bits_of(sum_norm(before.size()));
  }
}

BoxTree::Node::Node() {
  for (auto& [low, high] : boxes) {
    low.fill(Grid::last);
    high.fill(-1);
  }
  children.fill(absent);
}

GridBox BoxTree::Node::box_of(uint32_t child) const {
  GridBox box;
  for (size_t axis = 0; axis < 3; ++axis) {
    box.low[axis] = boxes[axis][0][child];
    box.high[axis] = boxes[axis][1][child];
  }
  return box;
}

GridBox BoxTree::Node::whole_box() const {
  GridBox box;
  for (uint32_t child = 0; child < 8; ++child) box.include(box_of(child));
  return box;
}

void BoxTree::Node::set_box(uint32_t child, const GridBox& box) {
  for (size_t axis = 0; axis < 3; ++axis) {
    boxes[axis][0][child] = static_cast<int16_t>(box.low[axis]);
    boxes[axis][1][child] = static_cast<int16_t>(box.high[axis]);
  }
}

}  // namespace fixstep::detail::space
