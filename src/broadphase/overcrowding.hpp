#pragma once

#include <functional>
#include <utility>
#include <vector>

#include "broadphase/broadphase.hpp"
#include "broadphase/nearest_tree.hpp"

namespace fixstep::detail {

/// A solid child is overcrowded when the centroids of this many neighbors lie within its own size.
inline constexpr uint32_t cluster_neighbors = 12;
/// Any child is overcrowded when its swept box overlaps those of this many neighbors that are at least half as large.
/// So one huge body among small ones is not.
inline constexpr uint32_t cluster_overlaps = 128;

/// Bounds the cost of thousands of bodies that are spawned on one point. Within such a cluster a child meets only its
/// nearest neighbors, which are its deepest contacts. All of this goes by exact positions, and not by the grid.
class OvercrowdingFinder {
 public:
  using Meet = std::function<bool(const Proxy&, const Proxy&)>;

  /// `boxes` holds each proxy's swept box. It may be empty if no proxy has `cluster_overlaps` neighbors.
  void find(const Bodies& bodies, const Broadphase& broadphase, std::span<const Aabb> boxes, const Meet& meet);

  [[nodiscard]] std::span<const uint32_t> overcrowded() const { return overcrowded_; }
  /// The pairs to keep among the overcrowded, each once.
  [[nodiscard]] std::span<const std::pair<uint32_t, uint32_t>> pairs() const { return pairs_; }

  static Vec centroid_of(const Bodies& bodies, const Proxy& proxy) {
    const Pose pose = bodies.pose(proxy.slot);
    return proxy.child->disc ? pose.position : pose.position + rotate(pose.rotation, proxy.child->hull.centroid);
  }
  static bool is_comparable(const Aabb& box, const Aabb& own) {
    return 2 * max_norm(raw(box.max) - raw(box.min)) >= max_norm(raw(own.max) - raw(own.min));
  }

 private:
  bool overlaps_too_many(uint32_t proxy, std::span<const Aabb> boxes, const NearestTree::Accept& is_neighbor);

  std::vector<NearestTree::Point> points_;
  NearestTree tree_;
  BoxIndex box_index_;
  std::vector<uint32_t> overcrowded_;
  std::vector<std::pair<uint32_t, uint32_t>> pairs_;
};

}  // namespace fixstep::detail
