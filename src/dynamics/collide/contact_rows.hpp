#pragma once

#include "dynamics/solver/solver_bodies.hpp"

namespace fixstep::detail {

/// Fills a contact's geometry and coefficients from a manifold, keeping the impulses of the points that it had.
void prepare_contact(const Tick& tick, const Proxy& a, const Proxy& b, const Manifold& manifold, Contact& contact);

inline Unit normal_of(const Contact& contact) {
  constexpr int64_t widen = int64_t{1} << (unit_bits - lane_bits);
  return {contact.normal[0] * widen, contact.normal[1] * widen};
}

inline int64_t least_separation(const Contact& contact) {
  return contact.points == 2 ? std::min(contact.separation[0], contact.separation[1]) : contact.separation[0];
}

/// How fast a contact's fastest point closes.
int64_t closing_between(const Bodies& bodies, const Contact& contact, const Twist& a, const Twist& b);

/// How much a contact's fastest point closes along the bodies' flights, in a whole tick.
FIXSTEP_SHORT int64_t closing_travel(const Tick& tick, const Contact& contact) {
  const Motion& a = tick.motions[contact.key.a];
  const Motion& b = tick.motions[contact.key.b];
  if ((a.rotation | b.rotation) == 0) return dot(a.displacement - b.displacement, normal_of(contact));
  return closing_between(tick.bodies, contact, {a.displacement, a.rotation}, {b.displacement, b.rotation});
}

/// What the event of a resting contact's begin reports, after the solver has run.
Blow blow_of(const Tick& tick, const Contact& contact, int64_t closing_speed, int64_t peak_impulse);

}  // namespace fixstep::detail
