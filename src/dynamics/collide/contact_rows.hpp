#pragma once

#include "dynamics/step/external_forces.hpp"
#include "state/contacts/pairs.hpp"

namespace fixstep::detail {

/// Fills a contact's geometry and coefficients from a manifold, keeping the impulses of the points that it had.
void prepare_contact(const WorldSettings& settings, const Bodies& bodies, const Proxy& a, const Proxy& b,
                     const Manifold& manifold, Contact& contact);

inline Unit normal_of(const Contact& contact) {
  constexpr int64_t widen = int64_t{1} << (unit_bits - lane_bits);
  return {contact.normal[0] * widen, contact.normal[1] * widen};
}

inline int64_t least_separation(const Contact& contact) {
  return contact.points == 2 ? std::min(contact.separation[0], contact.separation[1]) : contact.separation[0];
}

/// The normal impulse of a whole tick at the load of the last substep, as the change of relative speed that it makes.
inline int64_t steady_load(const Timing& timing, const Contact& contact) {
  return saturate(mul_wide(contact.impulse[0] + contact.impulse[1], timing.substeps));
}

/// How fast a contact's fastest point closes.
int64_t closing_between(const Bodies& bodies, const Contact& contact, const Twist& a, const Twist& b);

/// How much a contact's fastest point closes along the bodies' motions, in a whole tick.
FIXSTEP_SHORT int64_t closing_displacement(const Motions& motions, const Contact& contact) {
  const Motion& a = motions[contact.key.a];
  const Motion& b = motions[contact.key.b];
  if ((a.rotation | b.rotation) == 0) return dot(a.displacement - b.displacement, normal_of(contact));
  return closing_between(motions.bodies(), contact, {a.displacement, a.rotation}, {b.displacement, b.rotation});
}

/// A pair bounces only if its closing displacement, times its restitution, is more than this. A slower one would not
/// get clear before forces brought it back. `existing` says that it has a contact.
int64_t bounce_threshold(const Timing& timing, const ExternalForces& forces, const Proxy& a, const Proxy& b,
                         bool existing);

}  // namespace fixstep::detail
