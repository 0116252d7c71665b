#include "geometry3d/box_tree.hpp"

namespace fixstep::detail::space {

/// It works on one fine grid of 30 bits, from which each subtree's grid is cut.
class BoxTree::Builder {
 public:
  Builder(BoxTree& tree, std::span<const Bounds3> boxes, Items items)
      : tree_(tree), movable_(items == Items::Movable), leaf_size_(movable_ ? 1 : 2) {
    Bounds3 region = boxes[0];
    for (const Bounds3& box : boxes) region = region.with(box);
    origin_ = region.min;
    shift_ = std::max(bits_of(max_norm(region.max - region.min)) - 30, Grid::finest);
    items_.reserve(boxes.size());
    for (const Bounds3& box : boxes) {
      Item& item = items_.emplace_back(Item{{}, static_cast<uint32_t>(items_.size())});
      for (size_t axis = 0; axis < 3; ++axis) {
        item.box.low[axis] = static_cast<int32_t>((box.min - origin_).*axes[axis] >> shift_);
        item.box.high[axis] = static_cast<int32_t>((box.max - origin_).*axes[axis] >> shift_) + 1;
      }
    }
  }

  void build(std::vector<uint32_t>& order) {
    if (movable_) tree_.seats_.resize(items_.size());
    const Run all = run_of(0, static_cast<uint32_t>(items_.size()));
    add_subtree(all, window_about(all.box), 0);
    tree_.nodes_.shrink_to_fit();
    order.clear();
    for (const Item& item : items_) order.push_back(item.number);
  }

 private:
  /// Below this depth, runs are halved as they lie. That takes at most 10 more levels, whatever the boxes are.
  static constexpr size_t deepest_by_area = 20;
  static_assert(8 * (deepest_by_area + 11) <= BeamStack::capacity);

  struct Item {
    GridBox box;
    uint32_t number;
    [[nodiscard]] int64_t middle(size_t axis) const { return int64_t{box.low[axis]} + box.high[axis]; }
  };

  struct Run {
    uint32_t first = 0;
    uint32_t count = 0;
    GridBox box;
  };

  /// A subtree's grid, in steps of the fine one.
  struct Window {
    Raw3 origin;
    int down = 0;
    uint32_t subtree = 0;

    [[nodiscard]] GridBox coarse(const GridBox& fine) const {
      GridBox box;
      for (size_t axis = 0; axis < 3; ++axis) {
        box.low[axis] = static_cast<int32_t>((fine.low[axis] - origin.*axes[axis]) >> down);
        box.high[axis] = static_cast<int32_t>(-((origin.*axes[axis] - fine.high[axis]) >> down));
      }
      return box;
    }
  };

  [[nodiscard]] std::span<Item> items_of(const Run& run) { return std::span(items_).subspan(run.first, run.count); }

  [[nodiscard]] Run run_of(uint32_t first, uint32_t count) {
    Run run{first, count};
    for (const Item& item : items_of(run)) run.box.include(item.box);
    return run;
  }

  /// The box lies in its middle. Movable items get room on every side.
  [[nodiscard]] Window window_about(const GridBox& box) const {
    const int64_t width = max_norm(box.size()) * (movable_ ? 3 : 2) / 2;
    const int down = std::max(bits_of(width + (width >> 11)) - 15, 0);
    const Raw3 middle = Raw3{box.low[0], box.low[1], box.low[2]} + box.size() / 2;
    return {middle - all_of(Grid::last / 2 << down), down};
  }

  /// Whether a run's items are so small and so close together that a window's rounding would blur them.
  [[nodiscard]] bool is_blurred(const Run& run, const Window& window) {
    constexpr int64_t least_steps = 16;
    const int64_t least = least_steps << window.down;
    const int64_t spacing = max_norm(run.box.size()) >> (bits_of(run.count) / 2);
    if (run.count <= 16 || spacing >= least || window_about(run.box).down + 2 > window.down) return false;
    const std::span<Item> items = items_of(run);
    const auto is_small = [&](const Item& item) { return max_norm(item.box.size()) < least; };
    return 2 * std::count_if(items.begin(), items.end(), is_small) > std::ssize(items);
  }

  /// Half the surface, of the box scaled down by `down` bits.
  static int64_t area_of(const GridBox& box, int down) {
    const Raw3 size = box.size();
    const Raw3 rough = Raw3{size.x >> down, size.y >> down, size.z >> down} + all_of(1);
    return rough.x * rough.y + rough.y * rough.z + rough.z * rough.x;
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
      bin.box.include(item.box);
    }

    const int down = std::max(bits_of(max_norm(whole.size())) - 16, 0);
    const auto cost_with = [down](Run& side, const Run& bin) {
      side.count += bin.count;
      side.box.include(bin.box);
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

  /// Up to eight runs. In a large run, none is split once it would fill one node, which keeps the last nodes full.
  size_t split(std::array<Run, 8>& runs, size_t depth) {
    const uint32_t one_node = movable_ ? 8 : 10;
    const uint32_t enough = runs[0].count > one_node ? one_node : 1;
    size_t count = 1;
    for (; count < runs.size(); ++count) {
      const auto by_count = [](const Run& a, const Run& b) { return a.count < b.count; };
      Run& largest = *std::max_element(runs.data(), runs.data() + count, by_count);
      if (largest.count <= enough) break;
      const bool halve = largest.count == 2 || depth >= deepest_by_area;
      uint32_t front = halve ? 0 : split_by_area(items_of(largest), largest.box);
      if (front == 0) front = largest.count / 2;
      runs[count] = run_of(largest.first + front, largest.count - front);
      largest = run_of(largest.first, front);
    }
    return count;
  }

  uint32_t add_subtree(const Run& run, Window window, size_t depth) {
    window.subtree = static_cast<uint32_t>(tree_.subtrees_.size());
    const int shift = shift_ + window.down;
    tree_.subtrees_.push_back(
        {{origin_ + (window.origin << shift_), {shift, shift, shift}}, static_cast<uint32_t>(tree_.nodes_.size())});
    add_node(run, window, absent, depth);
    return window.subtree;
  }

  uint32_t add_node(const Run& whole, const Window& window, uint32_t parent, size_t depth) {
    std::array<Run, 8> runs{whole};
    const size_t count = split(runs, depth);
    const auto number = static_cast<uint32_t>(tree_.nodes_.size());
    tree_.nodes_.emplace_back();
    tree_.runs_.push_back(whole.count < 16 ? whole.first << 4 | whole.count : 0);
    if (movable_) tree_.parents_.push_back(parent);
    for (uint32_t child = 0; child < count; ++child) {
      const Run& run = runs[child];
      const uint32_t link = 8 * number + child;
      uint32_t code = leaf | run.first << 2 | (run.count - 1);
      if (run.count > leaf_size_) {
        code = is_blurred(run, window) ? regrid | add_subtree(run, window_about(run.box), depth + 1)
                                       : add_node(run, window, link, depth + 1);
      } else if (movable_) {
        tree_.seats_[run.first] = {link, window.subtree};
      }
      tree_.nodes_[number].children[child] = code;
      tree_.nodes_[number].set_box(child, window.coarse(run.box));
      if (movable_ && (code & (leaf | regrid)) == regrid) tree_.subtrees_[code & ~regrid].seat = {link, window.subtree};
    }
    return number;
  }

  BoxTree& tree_;
  bool movable_;
  uint32_t leaf_size_;
  Raw3 origin_;
  int shift_ = 0;
  std::vector<Item> items_;
};

BoxTree::BoxTree(std::span<const Bounds3> boxes, Items items, std::vector<uint32_t>& order) {
  Builder{*this, boxes, items}.build(order);
}

}  // namespace fixstep::detail::space
