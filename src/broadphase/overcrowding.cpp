#include "broadphase/overcrowding.hpp"

#include <algorithm>

namespace fixstep::detail {
namespace {

/// Solid static and kinematic shapes are never overcrowded, so no body loses its contact with one.
bool may_be_overcrowded(const ConvexChild& child) { return child.sensor || child.motion_type >= MotionType::Mover; }

/// A solid child counts only the neighbors that can block it or be blocked by it, so that a sensor changes no motion.
bool competes_with(const ConvexChild& self, const ConvexChild& other) {
  return self.sensor || (!other.sensor && yields(self.motion_type) == yields(other.motion_type));
}

}  // namespace

bool OvercrowdingFinder::overlaps_too_many(uint32_t proxy, std::span<const Aabb> boxes,
                                           const NearestTree::Accept& is_neighbor) {
  if (boxes.empty()) return false;
  if (box_index_.size() == 0) {
    for (const NearestTree::Point& point : points_) box_index_.insert(boxes[point.item], point.item);
  }
  uint32_t count = 0;
  return !box_index_.query(boxes[proxy], [&](uint32_t handle) {
    const auto other = static_cast<uint32_t>(box_index_.payload(handle));
    return !is_comparable(boxes[other], boxes[proxy]) || !is_neighbor(other) || ++count < cluster_overlaps;
  });
}

void OvercrowdingFinder::find(const Bodies& bodies, const Broadphase& broadphase, std::span<const Aabb> boxes,
                              const Meet& meet) {
  points_.clear();
  tree_.clear();
  box_index_.clear();
  overcrowded_.clear();
  pairs_.clear();
  for (uint32_t number = 0; number < broadphase.sorted_count(); ++number) {
    const Proxy& proxy = broadphase[number];
    if (!may_be_overcrowded(*proxy.child)) continue;
    points_.push_back(
        {centroid_of(bodies, proxy), static_cast<int64_t>(bodies.serial[proxy.slot]), proxy.child->index, number});
    tree_.add(points_.back());
  }
  tree_.build();

  const Proxy* self = nullptr;
  const auto test = [&](uint32_t other) {
    return competes_with(*self->child, *broadphase[other].child) && meet(*self, broadphase[other]);
  };
  const NearestTree::Accept is_neighbor = std::cref(test);
  for (const NearestTree::Point& point : points_) {
    self = &broadphase[point.item];
    std::span<const NearestTree::Neighbor> nearest;
    if (!self->child->sensor) nearest = tree_.nearest(point, cluster_neighbors, self->child->hull.size, is_neighbor);
    if (nearest.size() < cluster_neighbors) {
      if (!overlaps_too_many(point.item, boxes, is_neighbor)) continue;
      nearest = tree_.nearest(point, cluster_neighbors, 4 * limits::coordinate.raw(), is_neighbor);
    }
    overcrowded_.push_back(point.item);
    for (const NearestTree::Neighbor& other : nearest) pairs_.emplace_back(std::minmax(point.item, other.point->item));
  }

  std::erase_if(pairs_, [&](const auto& pair) {
    return !std::binary_search(overcrowded_.begin(), overcrowded_.end(), pair.first) ||
           !std::binary_search(overcrowded_.begin(), overcrowded_.end(), pair.second);
  });
  std::sort(pairs_.begin(), pairs_.end());
  pairs_.erase(std::unique(pairs_.begin(), pairs_.end()), pairs_.end());
}

}  // namespace fixstep::detail
