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

/// A new particle, or a change to one. A new one takes defaults for what is left out; a change leaves that as it is.
struct ParticleDef {
  Setting<Vec2> position{};  ///< In the world.
  Setting<Vec2> velocity{};  ///< In units per second.
  Setting<Fixed> mass{};     ///< A link moves its lighter end more.
  Setting<bool> pinned{};    ///< True holds it where it is, or on `body`. False releases it.
  BodyId body{};             ///< Pins it to this body.
  Setting<Vec2> anchor{};    ///< Where on `body`, in the body's own frame. Left out: where the particle is.
  bool operator==(const ParticleDef&) const = default;
};

/// One slot of a particle system.
struct Particle {
  ParticleId id{};      ///< The particle's handle.
  bool alive = true;    ///< False in the slot of a removed particle.
  bool pinned = false;  ///< Whether it is held to the world or to `body`.
  Vec2 velocity{};      ///< In units per second.
  Vec2 position{};      ///< In the world.
  Vec2 acceleration{};  ///< What AccelerateParticles has given for the next tick.
  Fixed mass = 1;       ///< A link moves its lighter end more.
  BodyId body{};        ///< The body that it is pinned to, if any.
  Vec2 anchor{};        ///< Where on `body`, in the body's own frame.
  bool operator==(const Particle&) const = default;
};

/// What a link holds.
enum class LinkType : uint8_t {
  Distance,  ///< Keeps two particles `length` apart.
  Rope,      ///< Keeps them at most `length` apart.
  Strut,     ///< Keeps them at least `length` apart.
};

/// A constraint on the distance between two particles.
struct ParticleLink {
  ParticleId a{};                      ///< One particle.
  ParticleId b{};                      ///< The other particle.
  LinkType type = LinkType::Distance;  ///< Whether the distance is exactly, at most or at least `length`.
  Setting<Fixed> length{};             ///< The distance to keep. Left out: the present distance.
  Fixed frequency{};                   ///< Makes it a spring of this many hertz; 0 means rigid.
  bool operator==(const ParticleLink&) const = default;
};

/// Pulls particles toward a point.
struct Attractor {
  Vec2 position{};          ///< The point.
  Fixed strength{};         ///< The acceleration. A negative one repels.
  Setting<Fixed> radius{};  ///< The pull fades linearly to 0 at this distance. Left out: no fading.
  bool operator==(const Attractor&) const = default;
};

/// What the particles of a system share.
struct ParticleSettings {
  std::string name{};                   ///< Unique unless empty. Not part of the hash.
  uint32_t iterations = 16;             ///< Passes over the links and constraints in each tick.
  Fixed gravity_scale = 1;              ///< Multiplies the world's gravity for this system.
  Vec2 acceleration{};                  ///< Added to gravity, as for wind.
  Fixed linear_damping{};               ///< Per second: speed falls as e^(-c t), and reaches exactly 0.
  std::vector<Attractor> attractors{};  ///< Points that pull or repel the particles.
  /// The distance within which particles pull each other. Each feels at most its 128 nearest.
  Fixed neighbor_radius{};
  Fixed neighbor_strength{};           ///< The acceleration of that pull, as an attractor's `strength`.
  Fixed radius = Fixed::ratio(1, 20);  ///< The radius of each particle when it meets a shape.
  Fixed friction{};                    ///< Combined with a shape's by the world's `friction_mixing`.
  uint32_t category = 1;               ///< As a body's `category`.
  uint32_t mask = UINT32_MAX;          ///< As a body's `mask`; 0 meets no shape.
  uint32_t group = 0;                  ///< As a body's `group`.
  uint32_t scope = 0;                  ///< As a body's `scope`.
  bool operator==(const ParticleSettings&) const = default;
};

/// A row of `segments` + 1 linked particles, numbered from `from`.
struct ParticleRope {
  Vec2 from{};              ///< The first particle's position.
  Vec2 to{};                ///< The last particle's position.
  uint32_t segments = 16;   ///< The number of links.
  Setting<Fixed> length{};  ///< The length of the whole rope. Left out: from end to end.
  Fixed mass = 1;           ///< The mass of each particle.
  Fixed frequency{};        ///< Makes each link a spring of this many hertz; 0 means rigid.
  bool operator==(const ParticleRope&) const = default;
};

/// A grid of linked particles, numbered row by row from the top left.
struct ParticleCloth {
  Vec2 top_left{};         ///< The first particle's position.
  Fixed width = 1;         ///< The size along x.
  Fixed height = 1;        ///< The size along y.
  uint32_t columns = 8;    ///< The particles in each row.
  uint32_t rows = 8;       ///< The particles in each column.
  bool diagonals = false;  ///< Braces each cell against shear.
  Fixed mass = 1;          ///< The mass of each particle.
  Fixed frequency{};       ///< Makes each link a spring of this many hertz; 0 means rigid.
  bool operator==(const ParticleCloth&) const = default;
};

/// Holds a particle to the world or to a body.
struct Pin {
  ParticleId particle{};   ///< The particle to hold.
  BodyId body{};           ///< The body that holds it. Left out: the world.
  Setting<Vec2> anchor{};  ///< Where on `body`, in the body's own frame. Left out: where the particle is.
  bool operator==(const Pin&) const = default;
};

/// A new particle system. The rope's particles are numbered first, then the cloth's, then those of `particles`.
struct ParticleSystemDef {
  ParticleSettings settings{};           ///< What all its particles share.
  Setting<ParticleRope> rope{};          ///< A row of linked particles.
  Setting<ParticleCloth> cloth{};        ///< A grid of linked particles.
  std::vector<ParticleDef> particles{};  ///< Single particles.
  std::vector<Pin> pins{};               ///< Pins for any of the system's particles.
  std::vector<ParticleLink> links{};     ///< Links between any of the system's particles.
  bool operator==(const ParticleSystemDef&) const = default;
};

/// An acceleration or a position for one particle.
struct ParticleVector {
  ParticleId particle{};  ///< The particle.
  Vec2 value{};           ///< The acceleration or the position.
  bool operator==(const ParticleVector&) const = default;
};

}  // namespace fixstep
