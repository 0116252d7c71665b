#pragma once

#include "dynamics/step/motions.hpp"

// The world's bounds, which clamp or eject the centers of bodies. They leave a frozen body where it is.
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

/// Whether a body at `center` has crossed bounds that eject it. It is disabled only as the tick ends, but from the
/// crossing on it must meet nothing, or it could bounce back in.
inline bool is_ejected(const WorldSettings& settings, const Bodies& bodies, uint32_t slot, Vec center) {
  return ejects(settings) && bodies.has(slot, body_flag::awake) && clamped(center, *settings.bounds) != center &&
         !bodies.archetype_of(slot).traits.frozen;
}
inline bool is_ejected_at(const WorldSettings& settings, const Motions& motions, uint32_t slot, int64_t time) {
  return ejects(settings) && is_ejected(settings, motions.bodies(), slot, motions.center_at(slot, time));
}

/// When a body's motion takes it across bounds that eject it; or `never`.
int64_t time_of_ejection(const WorldSettings& settings, const Motions& motions, uint32_t slot);

/// Shortens a motion that would leave bounds which clamp, and drops the outward velocity. Clamping only as the tick
/// ends would let the body go round the end of a wall. Returns whether it changed the motion.
bool keep_within_bounds(const WorldSettings& settings, Bodies& bodies, Motions& motions, uint32_t slot);

/// These two are for a body that has ended the tick outside the bounds.
/// Puts it on the bound and drops its outward velocity.
void clamp_to_bounds(const Bounds& bounds, Bodies& bodies, Motions& motions, uint32_t slot);
/// Stops it where its last segment, from `start`, crossed the bounds, and takes it out of play. Returns that time.
int64_t eject(const Bounds& bounds, Bodies& bodies, Motions& motions, uint32_t slot, Vec start);

}  // namespace fixstep::detail
