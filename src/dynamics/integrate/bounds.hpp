#pragma once

#include "dynamics/step/tick.hpp"

// What the world's bounds mean to the stages of a step.
namespace fixstep::detail {

inline bool clamps(const WorldSettings& settings) {
  return settings.bounds && settings.bounds->mode == BoundsMode::Clamp;
}
inline bool ejects(const WorldSettings& settings) {
  return settings.bounds && settings.bounds->mode == BoundsMode::Eject;
}

/// The world's bounds, or else those of the operating range, which eject.
Bounds bounds_of(const WorldSettings& settings);

FIXSTEP_HOT Vec clamped(Vec point, const Bounds& bounds) {
  return {std::clamp(point.x, bounds.min.x.raw(), bounds.max.x.raw()),
          std::clamp(point.y, bounds.min.y.raw(), bounds.max.y.raw())};
}

/// Whether a body at `center` has crossed bounds that eject it. It is taken only as the tick ends, but from the
/// crossing on it meets nothing, so that it flies straight on and cannot come back.
inline bool is_gone(const Tick& tick, uint32_t slot, Vec center) {
  return ejects(tick.settings) && tick.bodies.has(slot, body_flag::awake) &&
         clamped(center, *tick.settings.bounds) != center;
}
inline bool is_gone_at(const Tick& tick, uint32_t slot, int64_t time) {
  return ejects(tick.settings) && is_gone(tick, slot, tick.center_at(slot, time));
}

/// When a body that ends the tick beyond bounds which eject it crosses them; or `never`.
int64_t time_of_ejection(const Tick& tick, uint32_t slot);

/// Shortens a flight that would leave bounds which clamp, and drops the outward velocity. Clamping only as the tick
/// ends would let the body go round the end of a wall. Returns whether it changed anything.
bool keep_within_bounds(Tick& tick, uint32_t slot);

/// Clamps or ejects a body whose last stretch, from `start`, has taken it out.
void enforce_bounds(Tick& tick, uint32_t slot, Vec start, const Bounds& bounds);

}  // namespace fixstep::detail
