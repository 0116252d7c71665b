#pragma once

#include <span>

#include "base/containers/short_list.hpp"
#include "broadphase/lattice.hpp"
#include "dynamics/step/motions.hpp"

namespace fixstep::detail {

/// The columns of the bodies that the kernels work on, as plain pointers that a loop can keep in registers.
struct BodyPointers {
  explicit BodyPointers(Bodies& bodies)
      : hot_data(bodies.hot_data()),
        centers(bodies.center.data()),
        velocities(bodies.velocity.data()),
        spins(bodies.angular_velocity.data()),
        vertical_velocities(bodies.vertical_velocity.data()),
        calm_ticks(bodies.calm_ticks.data()),
        flags(bodies.flags.data()) {}

  Bodies::HotDataBySlot hot_data;
  Vec2* centers;
  Vec2* velocities;
  const Fixed* spins;
  const Fixed* vertical_velocities;
  uint16_t* calm_ticks;
  uint8_t* flags;
};

/// `add_disc_boxes` may write this many proxies past its last.
inline constexpr size_t kernel_overrun = 3;

/// SIMD versions of integration for the commonest bodies. They give the bits of the general code.
/// Each is given a batch of slots, and lists in `others` those that it leaves to the general code.
struct IntegrationKernels {
  using Slots = std::span<const uint32_t>;

  /// For a world without forces: the bodies that have no linear damping or lock, and are far from the speed cap and
  /// from stopping. The caller integrates the spin of those that it lists in `spinning`.
  void (*integrate_velocities)(const BodyPointers& bodies, Motion* motions, Slots slots, int64_t tick_seconds,
                               int64_t max_speed, ShortList& others, ShortList& spinning);
  /// Adds the swept boxes of the bodies that are one disc. The buffer must have room for all.
  void (*add_disc_boxes)(const BodyPointers& bodies, const Motion* motions, Slots slots, Lattice lattice,
                         ProxyBuffer& buffer, ShortList& others);
  /// For the bodies that have one segment, stay within the bounds and are too fast to be calm. The caller integrates
  /// the angle of those that it lists in `rotating`.
  void (*integrate_positions)(const BodyPointers& bodies, const Motion* motions, Slots slots, const Bounds& bounds,
                              int64_t settle_displacement, ShortList& others, ShortList& rotating);
  /// The same, where a wide body has a higher settle speed.
  decltype(integrate_positions) integrate_positions_scaled;
};

/// Null if SIMD is off, or the instruction set has no such kernels.
const IntegrationKernels* choose_integration_kernels(bool simd);

}  // namespace fixstep::detail
