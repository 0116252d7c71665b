#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "fixstep/body.hpp"

// The plain values that describe particles. fixstep/particles.hpp has the functions.
namespace fixstep {

/// A generational handle. The default one names no system.
struct ParticleSystemId {
  uint32_t index = 0;
  uint32_t generation = 0;
  explicit operator bool() const { return generation != 0; }
  bool operator==(const ParticleSystemId&) const = default;
};

/// A generational handle within one system. Particle n of a system's definition is `{n}`.
struct ParticleId {
  uint32_t index = 0;
  uint32_t generation = 0;
  bool operator==(const ParticleId&) const = default;
};

/// Describes a new particle, or a change to one. What is left out takes its default, or stays as it is.
struct ParticleDef {
  Setting<Vec2> position{};
  Setting<Vec2> velocity{};
  Setting<Fixed> mass{};
  Setting<bool> pinned{};  ///< True holds it where it is, or on `body`. False lets it go.
  BodyId body{};           ///< Pins it to this body.
  Setting<Vec2> anchor{};  ///< In the body's own frame. Left out: as the particle stands.
  bool operator==(const ParticleDef&) const = default;
};

/// A slot of a system.
struct Particle {
  ParticleId id{};
  bool alive = true;  ///< False in the slot of a removed particle.
  bool pinned = false;
  Vec2 velocity{};
  Vec2 position{};
  Vec2 acceleration{};  ///< What AccelerateParticles has given for the next tick.
  Fixed mass = 1;
  BodyId body{};  ///< What it is pinned to, if not to the world.
  Vec2 anchor{};
  bool operator==(const Particle&) const = default;
};

enum class LinkType : uint8_t {
  Distance,  ///< Keeps two particles `length` apart.
  Rope,      ///< At most that.
  Strut,     ///< At least that.
};

struct ParticleLink {
  ParticleId a{};
  ParticleId b{};
  LinkType type = LinkType::Distance;
  Setting<Fixed> length{};  ///< Left out: as the particles stand.
  Fixed frequency{};        ///< In hertz; makes it a spring. 0 means rigid.
  bool operator==(const ParticleLink&) const = default;
};

/// Pulls particles toward a point.
struct Attractor {
  Vec2 position{};
  Fixed strength{};         ///< An acceleration. A negative one repels.
  Setting<Fixed> radius{};  ///< The pull fades evenly to nothing here. Left out: it is the same everywhere.
  bool operator==(const Attractor&) const = default;
};

/// What the particles of a system share.
struct ParticleSettings {
  std::string name{};        ///< Unique unless empty. Not part of the hash.
  uint32_t iterations = 16;  ///< Passes over the links and constraints in each tick.
  Fixed gravity_scale = 1;
  Vec2 acceleration{};     ///< Added to gravity, as for wind.
  Fixed linear_damping{};  ///< Per second: speed falls as e^(-linear_damping t).
  std::vector<Attractor> attractors{};
  Fixed neighbor_radius{};             ///< Each particle is an attractor for the system's others, with this radius
  Fixed neighbor_strength{};           ///< and this strength.
  Fixed radius = Fixed::ratio(1, 20);  ///< Of each particle, against shapes.
  Fixed friction{};
  uint32_t category = 1;  ///< These four filter as a body's do.
  uint32_t mask = UINT32_MAX;
  uint32_t group = 0;
  uint32_t scope = 0;
  bool operator==(const ParticleSettings&) const = default;
};

/// A row of `segments` + 1 linked particles, numbered from `from`.
struct ParticleRope {
  Vec2 from{};
  Vec2 to{};
  uint32_t segments = 16;
  Setting<Fixed> length{};  ///< Of the whole. Left out: from end to end.
  Fixed mass = 1;           ///< Of each particle.
  Fixed frequency{};        ///< Of each link.
  bool operator==(const ParticleRope&) const = default;
};

/// A grid of linked particles, numbered row by row from the top left.
struct ParticleCloth {
  Vec2 top_left{};
  Fixed width = 1;
  Fixed height = 1;
  uint32_t columns = 8;
  uint32_t rows = 8;
  bool diagonals = false;  ///< Braces each cell against shear.
  Fixed mass = 1;
  Fixed frequency{};
  bool operator==(const ParticleCloth&) const = default;
};

struct Pin {
  ParticleId particle{};
  BodyId body{};           ///< Left out: it is pinned to the world.
  Setting<Vec2> anchor{};  ///< In the body's own frame. Left out: as the particle stands.
  bool operator==(const Pin&) const = default;
};

/// The rope's particles are numbered first, then the cloth's, then those of `particles`.
struct ParticleSystemDef {
  ParticleSettings settings{};
  Setting<ParticleRope> rope{};
  Setting<ParticleCloth> cloth{};
  std::vector<ParticleDef> particles{};
  std::vector<Pin> pins{};
  std::vector<ParticleLink> links{};
  bool operator==(const ParticleSystemDef&) const = default;
};

struct ParticleVector {
  ParticleId particle{};
  Vec2 value{};
  bool operator==(const ParticleVector&) const = default;
};

}  // namespace fixstep
