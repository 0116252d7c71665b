#include "broadphase/heaps.hpp"

#include <algorithm>

namespace fixstep::detail {
namespace {

/// What nothing can stop is never left out.
bool may_be_heaped(const Part& part) { return part.sensor || part.motion >= Motion::Mover; }

/// Only what can block a solid part or be blocked by it counts, so that a sensor changes no motion.
bool competes_with(const Part& self, const Part& other) {
  return self.sensor || (!other.sensor && yields(self.motion) == yields(other.motion));
}

}  // namespace

bool HeapFinder::is_overrun(uint32_t proxy, std::span<const Aabb> boxes, const NearestTree::Accept& is_rival) {
  if (boxes.empty()) return false;
  if (box_index_.size() == 0) {
    for (const NearestTree::Point& point : points_) box_index_.insert(boxes[point.item], point.item);
  }
  uint32_t count = 0;
  return !box_index_.query(boxes[proxy], [&](uint32_t handle) {
    const auto other = static_cast<uint32_t>(box_index_.payload(handle));
    return !is_comparable(boxes[other], boxes[proxy]) || !is_rival(other) || ++count < heap_overlaps;
  });
}

void HeapFinder::find(const Bodies& bodies, const Broadphase& broadphase, std::span<const Aabb> boxes,
                      const Meet& meet) {
  points_.clear();
  tree_.clear();
  box_index_.clear();
  heaped_.clear();
  pairs_.clear();
  for (uint32_t number = 0; number < broadphase.sorted_count(); ++number) {
    const Proxy& proxy = broadphase[number];
    if (!may_be_heaped(*proxy.part)) continue;
    points_.push_back(
        {centroid_of(bodies, proxy), static_cast<int64_t>(bodies.serial[proxy.slot]), proxy.part->index, number});
    tree_.add(points_.back());
  }
  tree_.build();

  const Proxy* self = nullptr;
  const auto test = [&](uint32_t other) {
    return competes_with(*self->part, *broadphase[other].part) && meet(*self, broadphase[other]);
  };
  const NearestTree::Accept is_rival = std::cref(test);
  for (const NearestTree::Point& point : points_) {
    self = &broadphase[point.item];
    std::span<const NearestTree::Neighbor> nearest;
    if (!self->part->sensor) nearest = tree_.nearest(point, heap_neighbors, self->part->hull.size, is_rival);
    if (nearest.size() < heap_neighbors) {
      if (!is_overrun(point.item, boxes, is_rival)) continue;
      nearest = tree_.nearest(point, heap_neighbors, 4 * limits::coordinate.raw(), is_rival);
    }
    heaped_.push_back(point.item);
    for (const NearestTree::Neighbor& other : nearest) pairs_.emplace_back(std::minmax(point.item, other.point->item));
  }

  std::erase_if(pairs_, [&](const auto& pair) {
    return !std::binary_search(heaped_.begin(), heaped_.end(), pair.first) ||
           !std::binary_search(heaped_.begin(), heaped_.end(), pair.second);
  });
  std::sort(pairs_.begin(), pairs_.end());
  pairs_.erase(std::unique(pairs_.begin(), pairs_.end()), pairs_.end());
}

}  // namespace fixstep::detail
