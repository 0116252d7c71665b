#pragma once

#include <functional>
#include <utility>
#include <vector>

#include "broadphase/broadphase.hpp"

namespace fixstep::detail {

/// A part is in a heap when the centroids of this many others that it meets lie within its own size.
inline constexpr uint32_t heap_neighbors = 12;

/// Bounds the cost of thousands of bodies spawned on one point. Within a heap a part meets only its nearest neighbors,
/// which are its deepest contacts. They come from a k-d tree of exact positions, so the grid has no say in them.
class HeapFinder {
 public:
  using Meet = std::function<bool(const Proxy&, const Proxy&)>;

  void find(const Bodies& bodies, const Broadphase& broadphase, const Meet& meet);

  [[nodiscard]] std::span<const uint32_t> heaped() const { return heaped_; }
  /// Each once, and both in a heap.
  [[nodiscard]] std::span<const std::pair<uint32_t, uint32_t>> pairs() const { return pairs_; }

  static Vec centroid_of(const Bodies& bodies, const Proxy& proxy) {
    const Pose pose = bodies.pose(proxy.slot);
    return proxy.part->disc ? pose.position : pose.position + rotate(pose.rotation, proxy.part->hull.centroid);
  }

 private:
  /// Equal distances go to the body nearest in the order of creation, which is the tree's third axis.
  using Place = std::array<int64_t, 3>;
  struct Node {
    Place place;
    Place low;  ///< The bounds of the subtree.
    Place high;
    uint32_t proxy;
  };
  struct Search;

  void build(uint32_t begin, uint32_t end);
  void visit(Search& search, uint32_t begin, uint32_t end) const;

  std::vector<Node> nodes_;
  std::vector<uint32_t> heaped_;
  std::vector<std::pair<uint32_t, uint32_t>> pairs_;
};

}  // namespace fixstep::detail
