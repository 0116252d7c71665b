#include "geometry3d/box_tree.hpp"

namespace fixstep::detail::space {
namespace {

using Sides = std::array<std::array<int32_t, 3>, 2>;

constexpr Sides empty_box{{{INT32_MAX, INT32_MAX, INT32_MAX}, {0, 0, 0}}};

FIXSTEP_HOT void grow(Sides& box, const Sides& other) {
  for (size_t axis = 0; axis < 3; ++axis) {
    box[0][axis] = std::min(box[0][axis], other[0][axis]);
    box[1][axis] = std::max(box[1][axis], other[1][axis]);
  }
}

Raw3 size_of(const Sides& box) { return {box[1][0] - box[0][0], box[1][1] - box[0][1], box[1][2] - box[0][2]}; }

/// Half the surface, of the box scaled down by `down` bits.
int64_t area_of(const Sides& box, int down) {
  const Raw3 size = size_of(box);
  const Raw3 rough = Raw3{size.x >> down, size.y >> down, size.z >> down} + all_of(1);
  return rough.x * rough.y + rough.y * rough.z + rough.z * rough.x;
}

}  // namespace

class BoxTree::Builder {
 public:
  Builder(BoxTree& tree, std::span<const Bounds3> boxes, uint32_t leaf_size) : tree_(tree), leaf_size_(leaf_size) {
    items_.reserve(boxes.size());
    for (const Bounds3& box : boxes) items_.push_back({tree.on_grid(box), static_cast<uint32_t>(items_.size())});
  }

  void build(std::vector<uint32_t>& order) {
    add_node(run_of(0, static_cast<uint32_t>(items_.size())), absent, 0);
    order.clear();
    for (const Item& item : items_) order.push_back(item.number);
  }

 private:
  struct Item {
    GridBox box;
    uint32_t number;
    [[nodiscard]] int64_t middle(size_t axis) const { return int64_t{box[0][axis]} + box[1][axis]; }
  };

  struct Run {
    uint32_t first = 0;
    uint32_t count = 0;
    GridBox box = empty_box;
  };

  [[nodiscard]] Run run_of(uint32_t first, uint32_t count) const {
    Run run{first, count};
    for (const Item& item : std::span(items_).subspan(first, count)) grow(run.box, item.box);
    return run;
  }

  /// Moves to the front the items on one side of the cheapest of 15 planes, and returns their number. It is 0 if their
  /// centers are all one.
  static uint32_t split_by_area(std::span<Item> items, const GridBox& whole) {
    Bounds3 middles{all_of(INT64_MAX), {}};
    for (const Item& item : items) {
      const Raw3 middle{item.middle(0), item.middle(1), item.middle(2)};
      middles = middles.with({middle, middle});
    }
    const size_t axis = longest_axis(middles.max - middles.min);
    const int64_t least = middles.min.*axes[axis];
    constexpr size_t bin_count = 16;
    const int64_t scale = (int64_t{bin_count} << 40) / (middles.max.*axes[axis] - least + 1);
    const auto bin_of = [&](const Item& item) {
      return static_cast<size_t>((item.middle(axis) - least) * scale >> 40);
    };
    std::array<Run, bin_count> bins;
    for (const Item& item : items) {
      Run& bin = bins[bin_of(item)];
      ++bin.count;
      grow(bin.box, item.box);
    }

    const int down = std::max(bits_of(max_norm(size_of(whole))) - 16, 0);
    const auto cost_with = [down](Run& side, const Run& bin) {
      side.count += bin.count;
      grow(side.box, bin.box);
      return area_of(side.box, down) * side.count;
    };
    std::array<int64_t, bin_count> costs_above{};
    Run above;
    for (size_t bin = bin_count; bin-- > 0;) {
      if (bins[bin].count != 0) costs_above[bin] = cost_with(above, bins[bin]);
    }
    Run below;
    int64_t cost_below = 0;
    int64_t cheapest = INT64_MAX;
    size_t cut = 0;
    for (size_t bin = 0; bin < bin_count; ++bin) {
      if (bins[bin].count == 0) continue;
      if (below.count != 0 && cost_below + costs_above[bin] < cheapest) {
        cheapest = cost_below + costs_above[bin];
        cut = bin;
      }
      cost_below = cost_with(below, bins[bin]);
    }
    const auto is_below = [&](const Item& item) { return bin_of(item) < cut; };
    return static_cast<uint32_t>(std::partition(items.begin(), items.end(), is_below) - items.begin());
  }

  /// Deep in the tree, runs are halved as they lie, which bounds its depth whatever the boxes are.
  std::array<Run, 2> split(const Run& run, size_t depth) {
    const bool halve = run.count == 2 || depth >= BeamStack::deepest - 16;
    uint32_t front = halve ? 0 : split_by_area(std::span(items_).subspan(run.first, run.count), run.box);
    if (front == 0) front = run.count / 2;
    return {run_of(run.first, front), run_of(run.first + front, run.count - front)};
  }

  uint32_t add_node(const Run& whole, uint32_t link, size_t depth) {
    std::array<Run, 4> runs{whole};
    uint32_t count = 1;
    for (; count < 4; ++count) {
      Run* largest = std::max_element(runs.data(), runs.data() + count,
                                      [](const Run& a, const Run& b) { return a.count < b.count; });
      if (largest->count <= leaf_size_) break;
      const std::array<Run, 2> halves = split(*largest, depth);
      *largest = halves[0];
      runs[count] = halves[1];
    }
    const auto number = static_cast<uint32_t>(tree_.nodes_.size());
    tree_.nodes_.emplace_back().link = link;
    for (uint32_t child = 0; child < count; ++child) {
      const Run& run = runs[child];
      const bool is_leaf = run.count <= leaf_size_;
      if (is_leaf && !tree_.links_.empty()) tree_.links_[run.first] = 4 * number + child;
      const uint32_t code =
          is_leaf ? leaf | run.first << 2 | (run.count - 1) : add_node(run, 4 * number + child, depth + 1);
      tree_.nodes_[number].children[child] = code;
      tree_.nodes_[number].set_box(child, run.box);
    }
    return number;
  }

  BoxTree& tree_;
  uint32_t leaf_size_;
  std::vector<Item> items_;
};

BoxTree::BoxTree(std::span<const Bounds3> boxes, Items items, std::vector<uint32_t>& order) {
  Bounds3 region = boxes[0];
  for (const Bounds3& box : boxes) region = region.with(box);
  if (items == Items::Movable) {
    region = Bounds3::about(region.center(), region.half() + all_of(max_norm(region.half())));
    links_.resize(boxes.size());
  }
  grid_ = Grid{region};
  Builder{*this, boxes, items == Items::Movable ? 1U : 4U}.build(order);
  nodes_.shrink_to_fit();
}

BoxTree::GridBox BoxTree::on_grid(const Bounds3& box) const {
  GridBox sides;
  for (size_t number = 0; number < 3; ++number) {
    const Axis axis = axes[number];
    sides[0][number] = static_cast<int32_t>(grid_.floor(axis, box.min.*axis));
    sides[1][number] = static_cast<int32_t>(grid_.floor(axis, box.max.*axis) + 1);
  }
  return sides;
}

bool BoxTree::move(uint32_t place, const Bounds3& box) {
  const Bounds3& region = grid_.region();
  if (min_each(region.min, box.min) != region.min || max_each(region.max, box.max) != region.max) return false;
  uint32_t link = links_[place];
  nodes_[link / 4].set_box(link % 4, on_grid(box));
  for (const Node* node = &nodes_[link / 4]; node->link != absent; node = &nodes_[link / 4]) {
    link = node->link;
    const GridBox before = nodes_[link / 4].box_of(link % 4);
    const GridBox after = node->whole_box();
    if (after == before) break;
    nodes_[link / 4].set_box(link % 4, after);
    growth_ += bits_of(sum_norm(size_of(after))) - bits_of(sum_norm(size_of(before)));
  }
  return growth_ <= static_cast<int64_t>(nodes_.size() / 2);
}

BoxTree::GridBox BoxTree::Node::box_of(uint32_t child) const {
  GridBox box;
  for (size_t axis = 0; axis < 3; ++axis) {
    box[0][axis] = sides[axis][0][child];
    box[1][axis] = sides[axis][1][child];
  }
  return box;
}

BoxTree::GridBox BoxTree::Node::whole_box() const {
  GridBox box = empty_box;
  for (uint32_t child = 0; child < 4 && children[child] != absent; ++child) grow(box, box_of(child));
  return box;
}

void BoxTree::Node::set_box(uint32_t child, const GridBox& box) {
  for (size_t axis = 0; axis < 3; ++axis) {
    sides[axis][0][child] = box[0][axis];
    sides[axis][1][child] = box[1][axis];
  }
}

}  // namespace fixstep::detail::space
