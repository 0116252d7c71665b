#pragma once

#include <functional>
#include <utility>
#include <vector>

#include "broadphase/broadphase.hpp"
#include "broadphase/nearest_tree.hpp"

namespace fixstep::detail {

/// A solid child is overcrowded when the centroids of this many neighbors lie within its own size.
inline constexpr uint32_t cluster_neighbors = 12;
/// Any child is overcrowded when, as the tick starts, its box overlaps those of this many neighbors that are at least
/// half as large. So one huge body among small ones is not. If only their swept boxes overlap so, it is in a volley.
inline constexpr uint32_t cluster_overlaps = 128;

/// A convex child's exact path in this tick, before any contact.
struct ProxyPath {
  Vec center;  ///< Of its body.
  Vec displacement;
  int64_t reach = 0;  ///< Of a circle about `center` that holds the padded child at any angle.
  Aabb start_box;
  Aabb swept_box;
};

/// False only if two children stay clear of each other on these paths. The separating axes are x, y and the normal of
/// their relative motion.
FIXSTEP_HOT bool paths_may_meet(const ProxyPath& a, const ProxyPath& b) {
  const Vec start = b.center - a.center;
  const Vec relative = b.displacement - a.displacement;
  const Vec end = start + relative;
  const int64_t reach = a.reach + b.reach;
  return std::max({std::min(start.x, end.x), -std::max(start.x, end.x), std::min(start.y, end.y),
                   -std::max(start.y, end.y)}) <= reach &&
         magnitude(cross_wide(start, relative)) <= magnitude(mul_wide(reach, sum_norm(relative)));
}

/// Bounds the cost of thousands of bodies that are spawned on one point. Within such a cluster a child meets only its
/// nearest neighbors, which are its deepest contacts. All of this goes by exact positions, and not by the grid.
class OvercrowdingFinder {
 public:
  using Meet = std::function<bool(const Proxy&, const Proxy&)>;
  using WhichBox = Aabb ProxyPath::*;

  /// `paths` is by proxy. `dense` may be false if no proxy has `cluster_overlaps` comparable neighbors.
  void find(const Bodies& bodies, const Broadphase& broadphase, std::span<const ProxyPath> paths, bool dense,
            const Meet& meet);

  [[nodiscard]] std::span<const uint32_t> overcrowded() const { return overcrowded_; }
  /// The pairs to keep among the overcrowded, each once.
  [[nodiscard]] std::span<const std::pair<uint32_t, uint32_t>> pairs() const { return pairs_; }
  /// These are not overcrowded, and keep all their contacts. But their swept boxes make too many pairs to list.
  [[nodiscard]] std::span<const uint32_t> in_volleys() const { return in_volleys_; }

  static Vec centroid_of(const Bodies& bodies, const Proxy& proxy) {
    const Pose pose = bodies.pose(proxy.slot);
    return is_zero(proxy.child->hull.centroid) ? pose.position
                                               : pose.position + rotate(pose.rotation, proxy.child->hull.centroid);
  }
  static bool is_comparable(const Aabb& box, const Aabb& own) {
    return 2 * max_norm(raw(box.max) - raw(box.min)) >= max_norm(raw(own.max) - raw(own.min));
  }

 private:
  using Point = NearestTree::Point;
  /// Overcrowded children of one kind, within a box that overlaps that of no other such cluster as the tick starts.
  using Cluster = std::vector<Point>;

  bool overlaps_too_many(uint32_t proxy, std::span<const ProxyPath> paths, WhichBox which, BoxIndex& index,
                         const NearestTree::Accept& is_neighbor) const;
  void add_clusters(std::span<const Point> members, std::span<const ProxyPath> paths);
  void pair_clusters(std::span<const ProxyPath> paths);
  void pair_opposites(Cluster own, Cluster other, std::span<const ProxyPath> paths);

  std::vector<Point> points_;
  NearestTree tree_;
  BoxIndex start_boxes_;
  BoxIndex swept_boxes_;
  std::vector<uint32_t> overcrowded_;
  std::vector<uint32_t> in_volleys_;
  std::vector<Cluster> clusters_;
  std::vector<std::pair<uint32_t, uint32_t>> pairs_;
};

}  // namespace fixstep::detail
