#pragma once

#include "base/reflect/schema.hpp"
#include "fixstep/limits.hpp"
#include "fixstep/particle_defs.hpp"

// The field lists of fixstep/particle_defs.hpp.
namespace fixstep::detail {

// clang-format off
FIXSTEP_ENUM(LinkType, "distance", "rope", "strut");

FIXSTEP_RECORD(ParticleDef, "particle",
  FIXSTEP_FIELD(position).within(limits::coordinate),
  FIXSTEP_FIELD(velocity).within(limits::speed),
  FIXSTEP_FIELD(mass).between(limits::min_mass, limits::max_mass),
  FIXSTEP_FIELD(pinned),
  FIXSTEP_FIELD(body),
  FIXSTEP_FIELD(anchor).within(limits::max_size));

FIXSTEP_RECORD(Particle, "particle",
  FIXSTEP_FIELD(alive),
  FIXSTEP_FIELD(id),
  FIXSTEP_FIELD(mass).between(limits::min_mass, limits::max_mass),
  FIXSTEP_FIELD(pinned),
  FIXSTEP_FIELD(body),
  FIXSTEP_FIELD(anchor).within(limits::max_size),
  FIXSTEP_FIELD(acceleration).within(limits::acceleration),
  FIXSTEP_FIELD(velocity).within(2 * limits::speed),
  FIXSTEP_FIELD(position).within(limits::coordinate));

FIXSTEP_RECORD(ParticleLink, "link",
  FIXSTEP_FIELD(a),
  FIXSTEP_FIELD(b),
  FIXSTEP_FIELD(type),
  FIXSTEP_FIELD(length).between(0, 4 * limits::coordinate),
  FIXSTEP_FIELD(frequency).between(0, limits::tick_rate));

FIXSTEP_RECORD(Attractor, "attractor",
  FIXSTEP_FIELD(position).within(limits::coordinate),
  FIXSTEP_FIELD(strength).within(limits::acceleration),
  FIXSTEP_FIELD(radius).between(limits::min_size, limits::coordinate));

FIXSTEP_RECORD(ParticleSettings, "particle_settings",
  FIXSTEP_UNHASHED(name),
  FIXSTEP_FIELD(iterations).between(1, limits::particle_iterations),
  FIXSTEP_FIELD(gravity_scale).within(limits::gravity_scale),
  FIXSTEP_FIELD(acceleration).within(limits::acceleration),
  FIXSTEP_FIELD(linear_damping).between(0, limits::damping),
  FIXSTEP_FIELD(attractors).between(0, limits::attractors),
  FIXSTEP_FIELD(neighbor_radius).between(0, limits::max_size),
  FIXSTEP_FIELD(neighbor_strength).within(limits::acceleration),
  FIXSTEP_FIELD(radius).between(limits::min_size, limits::max_size),
  FIXSTEP_FIELD(friction).between(0, limits::friction),
  FIXSTEP_FIELD(category),
  FIXSTEP_FIELD(mask),
  FIXSTEP_FIELD(group),
  FIXSTEP_FIELD(scope));

FIXSTEP_RECORD(ParticleRope, "rope",
  FIXSTEP_FIELD(from).within(limits::coordinate),
  FIXSTEP_FIELD(to).within(limits::coordinate),
  FIXSTEP_FIELD(segments).between(1, limits::particles_per_system - 1),
  FIXSTEP_FIELD(length).between(0, 4 * limits::coordinate),
  FIXSTEP_FIELD(mass).between(limits::min_mass, limits::max_mass),
  FIXSTEP_FIELD(frequency).between(0, limits::tick_rate));

FIXSTEP_RECORD(ParticleCloth, "cloth",
  FIXSTEP_FIELD(top_left).within(limits::coordinate),
  FIXSTEP_FIELD(width).between(limits::min_size, limits::max_size),
  FIXSTEP_FIELD(height).between(limits::min_size, limits::max_size),
  FIXSTEP_FIELD(columns).between(2, limits::particles_per_system / 2),
  FIXSTEP_FIELD(rows).between(2, limits::particles_per_system / 2),
  FIXSTEP_FIELD(diagonals),
  FIXSTEP_FIELD(mass).between(limits::min_mass, limits::max_mass),
  FIXSTEP_FIELD(frequency).between(0, limits::tick_rate));

FIXSTEP_RECORD(Pin, "pin",
  FIXSTEP_FIELD(particle),
  FIXSTEP_FIELD(body),
  FIXSTEP_FIELD(anchor).within(limits::max_size));

FIXSTEP_RECORD(ParticleSystemDef, "particle_system",
  FIXSTEP_FIELD(settings).inlined(),
  FIXSTEP_FIELD(rope),
  FIXSTEP_FIELD(cloth),
  FIXSTEP_FIELD(particles).between(0, limits::particles_per_system),
  FIXSTEP_FIELD(pins).between(0, limits::particles_per_system),
  FIXSTEP_FIELD(links).between(0, limits::links_per_system));

FIXSTEP_RECORD(ParticleVector, "particle_vector", FIXSTEP_FIELD(particle), FIXSTEP_FIELD(value));
// clang-format on

}  // namespace fixstep::detail
