#pragma once

#include <span>
#include <vector>

#include "base/containers/scratch.hpp"
#include "broadphase/coarse_boxes.hpp"
#include "state/bodies/archetype.hpp"
#include "state/contacts/pair_table.hpp"

namespace fixstep::detail {

/// One convex child of one body, for the length of a tick.
struct Proxy {
  const ConvexChild* child = nullptr;
  uint32_t slot = 0;
  uint32_t next = none;  ///< The next proxy of the same awake body.
};

inline PairKey shapes_of(const Proxy& a, const Proxy& b) { return {a.slot, b.slot, a.child->shape, b.child->shape}; }
inline PairKey children_of(const Proxy& a, const Proxy& b) { return {a.slot, b.slot, a.child->index, b.child->index}; }

/// Groups of awake proxies. The broadphase sorts each group into grids of its own, and searches within a group only if
/// it is Ordinary. Otherwise the segments of a moving chain would find each other by the million.
enum class ProxyGroup : uint8_t {
  Ordinary,
  Kinematic,    ///< Solid, and nothing can move it.
  Sensor,       ///< A sensor that senses no sensors.
  Overcrowded,  ///< See overcrowding.hpp, which chooses the pairs within it.
};

inline ProxyGroup group_of(const ConvexChild& child) {
  if (child.sensor) return child.senses_sensors ? ProxyGroup::Ordinary : ProxyGroup::Sensor;
  return child.motion_type <= MotionType::Kinematic ? ProxyGroup::Kinematic : ProxyGroup::Ordinary;
}

/// A proxy that waits to be sorted into the grid.
struct UnsortedProxy {
  CoarseBox box;
  Proxy proxy;

  /// Until it is sorted, `proxy.next` holds its bucket.
  uint32_t& bucket() { return proxy.next; }
};

/// Where some boxes' low corners lie, and the range of their extents.
struct BoxStats {
  CoarseBox corners{CoarseBox::edge, CoarseBox::edge, -CoarseBox::edge, -CoarseBox::edge};
  int32_t least = INT32_MAX;
  int32_t most = 0;

  static BoxStats of(std::span<const UnsortedProxy> unsorted_proxies) {
    BoxStats all;
    for (const UnsortedProxy& unsorted : unsorted_proxies) all.add(unsorted.box);
    return all;
  }
  FIXSTEP_HOT void add(const CoarseBox& box) { join({{box.x0, box.y0, box.x0, box.y0}, box.extent(), box.extent()}); }
  FIXSTEP_HOT void join(const BoxStats& other) {
    *this = {corners.joined(other.corners), std::min(least, other.least), std::max(most, other.most)};
  }
};

/// The proxies that one thread gives the broadphase.
struct alignas(64) ProxyBuffer {
  std::vector<UnsortedProxy> unsorted_proxies;  ///< Longer than `count`.
  size_t count = 0;
  BoxStats stats;
  bool compounds = false;  ///< Whether any body has no convex child, or several.
  size_t groupable = 0;    ///< How many children of compounds are not in the ordinary group.

  void make_room(size_t more) {
    if (count + more > unsorted_proxies.size()) fit(unsorted_proxies, count + more + count / 16);
  }
  FIXSTEP_SHORT void add(uint32_t slot, const ConvexChild& child, const CoarseBox& box) {
    make_room(1);
    unsorted_proxies[count++] = {box, {&child, slot, 0}};
    stats.add(box);
  }
};

}  // namespace fixstep::detail
