#pragma once

#include <span>

#include "base/containers/short_list.hpp"
#include "broadphase/lattice.hpp"
#include "broadphase/proxy.hpp"
#include "dynamics/step/motion.hpp"

namespace fixstep::detail {

/// The columns that launch and landing work on, as plain values that a loop can keep in registers.
struct FlightColumns {
  FlightColumns(Bodies& bodies, std::span<Motion> all_motions)
      : hot_data(bodies.hot_data()),
        centers(bodies.center.data()),
        velocities(bodies.velocity.data()),
        spins(bodies.angular_velocity.data()),
        climbs(bodies.vertical_velocity.data()),
        calm_ticks(bodies.calm_ticks.data()),
        flags(bodies.flags.data()),
        motions(all_motions.data()) {}

  Bodies::HotDataBySlot hot_data;
  Vec2* centers;
  Vec2* velocities;
  const Fixed* spins;
  const Fixed* climbs;
  uint16_t* calm_ticks;
  uint8_t* flags;
  Motion* motions;
};

/// A kernel may write this many entrants past its last.
inline constexpr size_t kernel_overrun = 3;

/// Quick ways through launch and landing for the commonest bodies, with the bits of the general way.
/// Each takes a batch of slots, and lists those that it leaves to the caller as `others`.
struct FlightKernels {
  using Slots = std::span<const uint32_t>;

  /// Launches those that only friction slows and that are far from the speed cap, in a world without forces. It leaves
  /// out the turns of the `spinning`.
  void (*coast)(const FlightColumns& bodies, Slots slots, int64_t tick_seconds, int64_t max_speed, ShortList& others,
                ShortList& spinning);
  /// Adds the swept boxes of those that are one disc to an intake that has room for all.
  void (*add_disc_boxes)(const FlightColumns& bodies, Slots slots, Lattice lattice, ProxyBuffer& buffer,
                         ShortList& others);
  /// Lands those that fly a whole tick, within the bounds and too fast to be calm. It leaves out the angles of the
  /// `turning`.
  void (*fly_on)(const FlightColumns& bodies, Slots slots, const Bounds& bounds, int64_t settle_travel,
                 ShortList& others, ShortList& turning);
};

#ifdef __wasm__
/// WebAssembly cannot shift each lane by its own count.
constexpr const FlightKernels* choose_flight_kernels(bool /*simd*/) { return nullptr; }
#else
/// Null where there are no vectors to gain by.
const FlightKernels* choose_flight_kernels(bool simd);
#endif

}  // namespace fixstep::detail
