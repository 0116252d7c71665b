#pragma once

#include "state/bodies/archetype.hpp"

namespace fixstep::detail {

inline int64_t mix(Mixing rule, int64_t a, int64_t b) {
  if (rule == Mixing::Average) return (a + b) >> 1;
  if (rule == Mixing::Multiply) return mul(a, b);
  return rule == Mixing::Min ? std::min(a, b) : std::max(a, b);
}

inline int64_t restitution_of(const WorldSettings& settings, const ConvexChild& a, const ConvexChild& b) {
  if (settings.restitution_override) return settings.restitution_override->raw();
  return mix(settings.restitution_mixing, a.restitution, b.restitution);
}

inline int64_t friction_of(const WorldSettings& settings, const ConvexChild& a, const ConvexChild& b) {
  return std::min(mix(settings.friction_mixing, a.friction, b.friction), limits::friction.raw());
}

/// How fast belts move the surface of `b` against that of `a`, along the tangent: the normal from `a` to `b`, turned a
/// quarter counter-clockwise. Each runs clockwise round its own shape, so the two add.
inline int64_t surface_speed_of(const ConvexChild& a, const ConvexChild& b) {
  return a.surface_speed + b.surface_speed;
}

/// The fraction of a change of relative velocity that falls to `self`: m_other / (m_self + m_other), in Q2.62.
inline int64_t share_of(const Archetype& self, const Archetype& other) {
  if (!yields(self.motion_type)) return 0;
  if (!yields(other.motion_type)) return unit_one;
  return self.mass == other.mass ? unit_one / 2 : quotient(other.mass, self.mass + other.mass, unit_bits);
}

/// m_a m_b / (m_a + m_b), or the mass of the one that yields.
inline int64_t reduced_mass(const Archetype& a, const Archetype& b) {
  const bool a_is_lighter = yields(a.motion_type) && (!yields(b.motion_type) || a.mass <= b.mass);
  return a_is_lighter ? portion(a.mass, share_of(a, b)) : portion(b.mass, share_of(b, a));
}

/// The normal of two discs that have the same center. It differs from pair to pair, so that a cluster spreads out.
inline Unit parting_direction(uint64_t older_serial, uint64_t younger_serial) {
  return rotation_of(static_cast<int64_t>(spread(uint64_t{spread(older_serial)} << 32 ^ younger_serial)) * 25 / 4);
}

}  // namespace fixstep::detail
