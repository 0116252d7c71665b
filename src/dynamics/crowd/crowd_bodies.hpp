#pragma once

#include <vector>

#include "dynamics/crowd/crowd_data.hpp"
#include "dynamics/crowd/kernels.hpp"

namespace fixstep::detail {

/// Thousands of huge shapes on one spot can overflow a sum. It wraps, since saturating would depend on order.
FIXSTEP_HOT void add_wrapping(Vec& sum, Vec more) {
  sum = {static_cast<int64_t>(static_cast<uint64_t>(sum.x) + static_cast<uint64_t>(more.x)),
         static_cast<int64_t>(static_cast<uint64_t>(sum.y) + static_cast<uint64_t>(more.y))};
}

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
  /// Where this move began. It is kept up only for bodies that block or are blocked.
  std::vector<Vec> starts;
  /// Over this pass's pairs: overlap times twice the body's share, along the way out. In a firm crowd it starts from
  /// the body's last correction.
  std::vector<Vec> sums;
  std::vector<Vec> steps;  ///< How far it goes in a substep.
  /// How much farther it may be pushed along each axis, and still be sure to stay in its box.
  std::vector<Vec> leeways;
  /// Its child, if it is awake and a `pushing_disc`; else null.
  std::vector<const ConvexChild*> discs;
  std::vector<uint8_t> active;    ///< 1 for the first proxy of an awake body, and else 0.
  std::vector<Rebound> rebounds;  ///< Empty until a pair may have restitution.
  std::vector<uint8_t> lifted;    ///< 1 if it was pushed against gravity in this tick. Empty without gravity.
  uint32_t count = 0;
  uint32_t alike = 0;          ///< At least this many of the first `discs` are the same child.
  bool blockers_move = false;  ///< False only if all that block are static.

  /// Starts a tick.
  void clear();
  /// Loads the proxies that are new since the last call.
  void add_new(const CrowdData& data);
  /// For a sleeper that has been woken.
  void activate(const CrowdData& data, uint32_t slot);
  /// Redirects the bodies to where their pushes took them, and adds their rebounds to their velocities.
  void finish(const CrowdData& data);

  [[nodiscard]] uint32_t number_of(const CrowdData& data, uint32_t proxy) const {
    const Proxy& own = data.broadphase[proxy];
    return own.child->alone || !data.broadphase.is_awake(proxy) ? proxy : data.broadphase.first_of(own.slot);
  }
  /// Returns whether the body is still sure to be in its box after this push.
  bool spend_leeway(uint32_t number, Vec push) {
    Vec& leeway = leeways[number];
    leeway -= Vec{abs64(push.x), abs64(push.y)};
    if ((leeway.x | leeway.y) < 0) leeway = no_leeway;
    return leeway.x >= 0;
  }
  [[nodiscard]] Vec start_of(uint32_t number) const { return active[number] != 0 ? starts[number] : centers[number]; }
  CrowdColumns columns_from(size_t first) { return {&centers[first], &sums[first], &leeways[first], &steps[first]}; }

 private:
  struct Variety {
    bool unlike = false;
    bool any_restitution = false;
    bool blockers_move = false;
  };

  Variety load(const CrowdData& data, Run run);

  bool sums_are_zero_ = true;  ///< As a soft crowd leaves them at the end of a tick.
};

}  // namespace fixstep::detail
