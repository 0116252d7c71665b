#pragma once

#include "broadphase/non_moving_index.hpp"
#include "dynamics/collide/material.hpp"
#include "dynamics/step/external_forces.hpp"
#include "state/contacts/pairs.hpp"

namespace fixstep::detail {

/// How deep a load may press a pair before continuous collision stops it. Within a pile that is only what keeps one
/// body from passing through another: a stop there jolts all the neighbors.
FIXSTEP_HOT int64_t guard_depth(const ConvexChild& a, const ConvexChild& b, bool piled) {
  const Tolerances tolerances{a.hull, b.hull};
  if (!piled || !yields(a.motion_type) || !yields(b.motion_type)) return tolerances.crush();
  return std::min(3 * (a.hull.size + b.hull.size) / 4, 3 * tolerances.size);
}

/// What bringing a contact up to date reads.
struct ContactData {
  const WorldSettings& settings;
  const Motions& motions;
  const NonMovingIndex& non_moving;
};

/// Fills a contact's geometry and coefficients for a time in the tick, keeping the impulses of the points that it had.
/// If the pair is beyond its margin, it sets `points` to 0 instead; with `speculative`, only if their motions do not
/// bring them within it. Returns the gap.
int64_t update_contact(const ContactData& data, const Proxy& a, const Proxy& b, int64_t time, bool speculative,
                       Contact& contact);

inline Unit normal_of(const Contact& contact) {
  constexpr int64_t widen = int64_t{1} << (unit_bits - lane_bits);
  return {contact.normal[0] * widen, contact.normal[1] * widen};
}

inline int64_t least_separation(const Contact& contact) {
  return contact.points == 2 ? std::min(contact.separation[0], contact.separation[1]) : contact.separation[0];
}

inline bool is_loaded(const Contact& contact) { return contact.impulse[0] + contact.impulse[1] != 0; }

/// The normal impulse of a whole tick at the load of the last substep, as the change of relative speed that it makes.
inline int64_t steady_load(const Timing& timing, const Contact& contact) {
  return saturate(mul_wide(contact.impulse[0] + contact.impulse[1], timing.substeps));
}

/// Whether a contact bears a fair part of a body's weight.
inline bool bears_weight(const Timing& timing, const ExternalForces& forces, const Proxy& a, const Proxy& b,
                         const Contact& contact) {
  const int64_t weight = std::max(max_norm(forces.velocity_change(a)), max_norm(forces.velocity_change(b)));
  return weight != 0 && steady_load(timing, contact) > weight / 4;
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

/// A bounce with this much restitution is plain to see.
inline constexpr int64_t lively_restitution = Fixed::raw_one / 4;

/// Whether the solver takes a pair's impacts, as a speculative contact. It does within a pile, where they are too many
/// to take one by one. It does for what comes at a pile too, unless that is fast enough to pass by a body in a tick,
/// or is to bounce off a pile that gravity holds down.
FIXSTEP_HOT bool is_speculative(const WorldSettings& settings, const Motions& motions, const Proxy& a, const Proxy& b) {
  const bool piled = motions.bodies().has(a.slot, body_flag::piled);
  if (piled == motions.bodies().has(b.slot, body_flag::piled)) return piled;
  const bool both_yield = yields(a.child->motion_type) && yields(b.child->motion_type);
  if (both_yield && settings.gravity != Vec2{} && restitution_of(settings, *a.child, *b.child) >= lively_restitution)
    return false;
  const auto [least, most] = std::minmax(a.child->hull.size, b.child->hull.size);
  const Vec relative = motions[a.slot].displacement - motions[b.slot].displacement;
  return max_norm(relative) + swing_of(motions, a, b) <= (both_yield ? 4 * most : 16 * least);
}

/// How a pair's closing is to be met.
enum class Approach : uint8_t {
  Gentle,  ///< The solver's soft constraints can take it.
  Blow,    ///< It has no bounce, but soft constraints would give it one.
  Bounce,
};

/// `existing` says that the pair had a contact before it was last brought up to date.
Approach approach_of(const WorldSettings& settings, const Timing& timing, const ExternalForces& forces,
                     const Motions& motions, const Proxy& a, const Proxy& b, const Contact& contact, bool existing);

}  // namespace fixstep::detail
