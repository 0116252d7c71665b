#include "broadphase/heaps.hpp"

#include <tuple>

namespace fixstep::detail {
namespace {

struct Nearness {
  Int128 squared;
  int64_t serials_apart;

  bool operator<(const Nearness& other) const {
    return squared != other.squared ? squared < other.squared : serials_apart < other.serials_apart;
  }
};

Nearness nearness(const std::array<int64_t, 3>& from, const std::array<int64_t, 3>& low,
                  const std::array<int64_t, 3>& high) {
  const auto gap = [&](size_t axis) { return std::max({low[axis] - from[axis], from[axis] - high[axis], int64_t{0}}); };
  return {square(Vec{gap(0), gap(1)}), gap(2)};
}

}  // namespace

struct HeapFinder::Search {
  struct Neighbor {
    Nearness nearness;
    int64_t serial;
    uint32_t part;
    uint32_t proxy;

    bool operator<(const Neighbor& other) const {
      return std::tie(nearness, serial, part) < std::tie(other.nearness, other.serial, other.part);
    }
  };

  const Broadphase& broadphase;
  const Meet& meet;
  const Node& self;
  Nearness limit;
  std::array<Neighbor, heap_neighbors> nearest{};
  uint32_t count = 0;

  void offer(const Node& node) {
    const Proxy& mine = broadphase[self.proxy];
    const Proxy& other = broadphase[node.proxy];
    const Neighbor offered{nearness(self.place, node.place, node.place), node.place[2], other.part->index, node.proxy};
    if (limit < offered.nearness || !meet(mine, other)) return;
    if (count == heap_neighbors && !(offered < nearest.back())) return;
    uint32_t at = count < heap_neighbors ? count++ : count - 1;
    for (; at > 0 && offered < nearest[at - 1]; --at) nearest[at] = nearest[at - 1];
    nearest[at] = offered;
    if (count == heap_neighbors) limit = nearest.back().nearness;
  }
};

void HeapFinder::build(uint32_t begin, uint32_t end) {
  if (begin == end) return;
  Place low = nodes_[begin].place;
  Place high = low;
  for (uint32_t i = begin; i < end; ++i) {
    for (size_t axis = 0; axis < 3; ++axis) {
      low[axis] = std::min(low[axis], nodes_[i].place[axis]);
      high[axis] = std::max(high[axis], nodes_[i].place[axis]);
    }
  }
  const size_t axis = high[1] - low[1] > high[0] - low[0] ? 1 : 0;
  const uint32_t middle = begin + (end - begin) / 2;
  std::nth_element(nodes_.begin() + begin, nodes_.begin() + middle, nodes_.begin() + end,
                   [axis](const Node& a, const Node& b) {
                     return std::tie(a.place[axis], a.place[2]) < std::tie(b.place[axis], b.place[2]);
                   });
  nodes_[middle].low = low;
  nodes_[middle].high = high;
  build(begin, middle);
  build(middle + 1, end);
}

void HeapFinder::visit(Search& search, uint32_t begin, uint32_t end) const {
  if (begin == end) return;
  const uint32_t middle = begin + (end - begin) / 2;
  const Node& node = nodes_[middle];
  if (search.limit < nearness(search.self.place, node.low, node.high)) return;
  // Starting on the side where the node itself is stored finds near neighbors early.
  const bool left_first = &search.self < &node;
  visit(search, left_first ? begin : middle + 1, left_first ? middle : end);
  search.offer(node);
  visit(search, left_first ? middle + 1 : begin, left_first ? end : middle);
}

void HeapFinder::find(const Bodies& bodies, const Broadphase& broadphase, const Meet& meet) {
  nodes_.clear();
  heaped_.clear();
  pairs_.clear();
  for (uint32_t proxy = 0; proxy < broadphase.sorted_count(); ++proxy) {
    if (!yields(broadphase[proxy].part->motion) || broadphase[proxy].part->sensor) continue;
    const Vec centroid = centroid_of(bodies, broadphase[proxy]);
    nodes_.push_back(
        {{centroid.x, centroid.y, static_cast<int64_t>(bodies.serial[broadphase[proxy].slot])}, {}, {}, proxy});
  }
  const auto count = static_cast<uint32_t>(nodes_.size());
  build(0, count);
  for (const Node& node : nodes_) {
    Search search{broadphase, meet, node, {square(broadphase[node.proxy].part->hull.size), INT64_MAX}};
    visit(search, 0, count);
    if (search.count < heap_neighbors) continue;
    heaped_.push_back(node.proxy);
    for (const auto& other : search.nearest) pairs_.emplace_back(std::minmax(node.proxy, other.proxy));
  }
  std::sort(heaped_.begin(), heaped_.end());
  std::erase_if(pairs_, [&](const auto& pair) {
    return !std::binary_search(heaped_.begin(), heaped_.end(), pair.first) ||
           !std::binary_search(heaped_.begin(), heaped_.end(), pair.second);
  });
  std::sort(pairs_.begin(), pairs_.end());
  pairs_.erase(std::unique(pairs_.begin(), pairs_.end()), pairs_.end());
}

}  // namespace fixstep::detail
