#pragma once

#include <vector>

#include "dynamics/crowd/kernels.hpp"
#include "dynamics/step/tick.hpp"

namespace fixstep::detail {

/// The speed that pushes with restitution give a body.
struct Rebound {
  Vec overlaps;  ///< As Pushers::sums, times restitution.
  Vec velocity;
};

/// The bodies in the push stage, as columns. Each is kept at the number of its first proxy, so neighbors are near in
/// memory. The columns run on to a whole block.
struct Pushers {
  static constexpr Vec no_room{-1, -1};

  std::vector<Vec> centers;
  /// Over this substep's pairs: overlap times twice the body's share, along the way out.
  std::vector<Vec> sums;
  std::vector<Vec> steps;  ///< How far it goes in a substep.
  /// How far it may yet stray from its flight, along each axis, and surely stay in its box and clear of walls.
  std::vector<Vec> rooms;
  /// Its part, if it is awake and a `pushing_disc`; else null.
  std::vector<const ConvexChild*> discs;
  std::vector<uint8_t> active;    ///< Not for a body's other proxies, nor for a resting body.
  std::vector<Rebound> rebounds;  ///< Empty until a pair may have restitution.
  uint32_t count = 0;
  uint32_t alike = 0;  ///< At least this many of the first `discs` are one and the same part.

  /// Starts a tick.
  void clear();
  /// Takes in the proxies that are new since the last call.
  void add_new(Tick& tick);
  /// For a sleeper that has been woken.
  void activate(Tick& tick, uint32_t slot);
  /// Gives the bodies the flights and the velocities that their pushes come to.
  void finish(Tick& tick) const;

  [[nodiscard]] uint32_t number_of(const Tick& tick, uint32_t proxy) const {
    const Proxy& own = tick.broadphase[proxy];
    return own.child->alone || !tick.broadphase.is_awake(proxy) ? proxy : tick.broadphase.first_of(own.slot);
  }
  PusherColumns columns_from(size_t first) { return {&centers[first], &sums[first], &rooms[first], &steps[first]}; }

 private:
  struct Variety {
    bool unlike = false;
    bool springy = false;
  };

  Variety take_in(Tick& tick, Run run);
};

}  // namespace fixstep::detail
