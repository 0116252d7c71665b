#include "broadphase/nearest_tree.hpp"

#include <algorithm>
#include <tuple>

namespace fixstep::detail {
namespace {

std::array<int64_t, 3> place_of(const NearestTree::Point& point) { return {point.at.x, point.at.y, point.age}; }

NearestTree::Nearness nearness(const std::array<int64_t, 3>& from, const std::array<int64_t, 3>& low,
                               const std::array<int64_t, 3>& high) {
  const auto gap = [&](size_t axis) { return std::max({low[axis] - from[axis], from[axis] - high[axis], int64_t{0}}); };
  return {square(Vec{gap(0), gap(1)}), gap(2)};
}

bool is_nearer(const NearestTree::Neighbor& a, const NearestTree::Neighbor& b) {
  return std::tie(a.nearness.squared, a.nearness.ages_apart, a.point->age, a.point->rank) <
         std::tie(b.nearness.squared, b.nearness.ages_apart, b.point->age, b.point->rank);
}

size_t middle_of(size_t begin, size_t end) { return begin + (end - begin) / 2; }

}  // namespace

void NearestTree::build(size_t begin, size_t end) {
  if (begin == end) return;
  const std::span<Node> nodes{nodes_.data() + begin, end - begin};
  Place low = place_of(nodes.front().point);
  Place high = low;
  for (const Node& node : nodes) {
    const Place place = place_of(node.point);
    for (size_t axis = 0; axis < 3; ++axis) {
      low[axis] = std::min(low[axis], place[axis]);
      high[axis] = std::max(high[axis], place[axis]);
    }
  }
  const auto axis = high[1] - low[1] > high[0] - low[0] ? &Vec::y : &Vec::x;
  const size_t middle = middle_of(begin, end);
  std::nth_element(nodes.data(), &nodes_[middle], nodes.data() + nodes.size(), [axis](const Node& a, const Node& b) {
    return std::tie(a.point.at.*axis, a.point.age) < std::tie(b.point.at.*axis, b.point.age);
  });
  nodes_[middle].low = low;
  nodes_[middle].high = high;
  build(begin, middle);
  build(middle + 1, end);
}

void NearestTree::offer(Search& search, const Point& point) {
  const Neighbor offered{nearness(search.from, place_of(point), place_of(point)), &point};
  const bool full = found_.size() == search.count;
  if (search.limit < offered.nearness || (full && !is_nearer(offered, found_.front())) || !search.accept(point.item))
    return;
  const auto order = [](const Neighbor& a, const Neighbor& b) { return is_nearer(a, b); };
  if (full) {
    std::pop_heap(found_.begin(), found_.end(), order);
    found_.pop_back();
  }
  found_.push_back(offered);
  std::push_heap(found_.begin(), found_.end(), order);
  if (found_.size() == search.count) search.limit = found_.front().nearness;
}

NearestTree::Nearness NearestTree::nearness_of_subtree(const Search& search, size_t begin, size_t end) const {
  if (begin == end) return {square(INT64_MAX), INT64_MAX};
  const Node& node = nodes_[middle_of(begin, end)];
  return nearness(search.from, node.low, node.high);
}

void NearestTree::visit(Search& search, size_t begin, size_t end) {
  const size_t middle = middle_of(begin, end);
  const Nearness left = nearness_of_subtree(search, begin, middle);
  const Nearness right = nearness_of_subtree(search, middle + 1, end);
  const bool left_first = left < right;
  const auto visit_side = [&](bool of_left) {
    if (search.limit < (of_left ? left : right)) return;
    visit(search, of_left ? begin : middle + 1, of_left ? middle : end);
  };
  visit_side(left_first);
  offer(search, nodes_[middle].point);
  visit_side(!left_first);
}

std::span<const NearestTree::Neighbor> NearestTree::nearest(const Point& from, size_t count, int64_t radius,
                                                            const Accept& accept) {
  found_.clear();
  Search search{place_of(from), count, {square(radius), INT64_MAX}, accept};
  if (!empty()) visit(search, 0, nodes_.size());
  return found_;
}

}  // namespace fixstep::detail
