#pragma once

#include <vector>

#include "dynamics/crowd/crowd_data.hpp"
#include "dynamics/crowd/kernels.hpp"

namespace fixstep::detail {

/// The speed that pushes with restitution give a body.
struct Rebound {
  Vec overlaps;  ///< As CrowdBodies::sums, times restitution.
  Vec velocity;
};

/// The bodies in the crowd stage, as columns. Each is kept at the number of its first proxy, so neighbors are near in
/// memory. The columns are padded to a whole block.
struct CrowdBodies {
  static constexpr Vec no_leeway{-1, -1};

  std::vector<Vec> centers;
  /// Over this substep's pairs: overlap times twice the body's share, along the way out.
  std::vector<Vec> sums;
  std::vector<Vec> steps;  ///< How far it goes in a substep.
  /// How much farther it may be pushed along each axis, and still be sure to stay in its box and clear of walls.
  std::vector<Vec> leeways;
  /// Its child, if it is awake and a `pushing_disc`; else null.
  std::vector<const ConvexChild*> discs;
  std::vector<uint8_t> active;    ///< 1 for the first proxy of an awake body, and else 0.
  std::vector<Rebound> rebounds;  ///< Empty until a pair may have restitution.
  uint32_t count = 0;
  uint32_t alike = 0;  ///< At least this many of the first `discs` are the same child.

  /// Starts a tick.
  void clear();
  /// Loads the proxies that are new since the last call.
  void add_new(const CrowdData& data);
  /// For a sleeper that has been woken.
  void activate(const CrowdData& data, uint32_t slot);
  /// Redirects the bodies to where their pushes took them, and adds their rebounds to their velocities.
  void finish(const CrowdData& data) const;

  [[nodiscard]] uint32_t number_of(const CrowdData& data, uint32_t proxy) const {
    const Proxy& own = data.broadphase[proxy];
    return own.child->alone || !data.broadphase.is_awake(proxy) ? proxy : data.broadphase.first_of(own.slot);
  }
  CrowdColumns columns_from(size_t first) { return {&centers[first], &sums[first], &leeways[first], &steps[first]}; }

 private:
  struct Variety {
    bool unlike = false;
    bool any_restitution = false;
  };

  Variety load(const CrowdData& data, Run run);
};

}  // namespace fixstep::detail
