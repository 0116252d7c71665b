#include "dynamics/joints/joint_terms.hpp"

#include "dynamics/collide/material.hpp"

namespace fixstep::detail {
namespace {

int64_t weighted_inverse_radius(const Archetype& body, int64_t share) {
  return share == 0 || body.gyration == 0 ? 0 : portion(body.inverse_spin_radius, root(mul_wide(share, unit_one)));
}

}  // namespace

JointMasses::JointMasses(const Archetype* a, const Archetype& b)
    : shares{a != nullptr ? share_of(*a, b) : 0, a != nullptr ? share_of(b, *a) : unit_one},
      inverse_radii{a != nullptr ? weighted_inverse_radius(*a, shares[0]) : 0, weighted_inverse_radius(b, shares[1])},
      reduced_mass(a != nullptr ? detail::reduced_mass(*a, b) : b.mass) {}

int64_t joint_radius(int64_t inverse_radius_a, int64_t inverse_radius_b) {
  const int64_t larger = std::max(inverse_radius_a, inverse_radius_b);
  return larger == 0 ? Fixed::raw_one : std::min(quotient(Fixed::raw_one, larger, 48), Fixed::raw_one << 18);
}

// A spring of angular frequency w and damping ratio z gives, over a substep h and with x = hw, the impulse
//   p = -(x^2 C / h + d v),  d = 2 z x + t x^2,
// where v is the speed that the substep ends with. t = 1 is the implicit step, which is always stable but damps. With
// t = min(x, 1) stiff springs are implicit, and slow ones keep their energy.
JointSoftness spring_softness(const JointDef& def, int64_t seconds, int64_t per_second) {
  constexpr int64_t turn = half_turn << (joint_bits - 31);
  const int64_t x = std::min(portion(mul(def.frequency.raw(), turn), seconds), 256 * joint_one);
  const int64_t implicit = scale<joint_bits>(scale<joint_bits>(x, x), std::min(x, joint_one));
  const int64_t divisor = joint_one + 2 * mul(x, def.damping_ratio.raw()) + implicit;
  const int64_t forget = quotient(joint_one, divisor, joint_bits);
  return {forget, joint_one - forget, scale<joint_bits>(quotient(x, divisor, joint_bits), x * per_second)};
}

int64_t impulse_of(Fixed force, int64_t mass, int64_t arm, int64_t seconds) {
  return std::min(wide_quotient(mul_wide(force.raw(), seconds) >> 30, mul_wide(mass, arm), 32), joint_speed_limit);
}

}  // namespace fixstep::detail
