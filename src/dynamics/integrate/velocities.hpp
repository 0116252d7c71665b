#pragma once

#include <span>

#include "dynamics/step/tick.hpp"
#include "state/forces/pending_force.hpp"

namespace fixstep::detail {

/// A velocity at the end of a stretch of time, and its mean over it.
struct Glide {
  Vec end;
  Vec mean;
};

Glide glide_with_drag(const Archetype& kind, Vec velocity, Vec kick, int64_t span);

/// Applies gravity and forces (`kick`, per whole tick), drag and the speed cap over `span` of a tick.
FIXSTEP_HOT Glide glide(const Archetype& kind, Vec velocity, Vec kick, int64_t span, int64_t max_speed) {
  if (span != whole_tick && !is_zero(kick)) kick = after(kick, span);
  const Glide free =
      kind.dragged ? glide_with_drag(kind, velocity, kick, span) : Glide{velocity + kick, velocity + kick / 2};
  return {capped(free.end, max_speed), capped(free.mean, max_speed)};
}

/// Gives an awake body the flight that it would have if it met nothing.
void launch(Tick& tick, uint32_t slot);

/// Clears the sums of a tick's forces, at a cost that follows their number and not the world's size.
void forget_loads(Tick& tick, std::span<const PendingForce> pending_forces);

/// Starts a tick: sums the forces, launches every awake body and fills the broadphase.
void launch_all(Tick& tick, std::span<const PendingForce> pending_forces);

}  // namespace fixstep::detail
