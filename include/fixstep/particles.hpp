#pragma once

#include <functional>
#include <span>
#include <string_view>
#include <vector>

#include "fixstep/world.hpp"

// Verlet particles for ropes and cloth. The two `add_` functions return handles, and every other change is a command;
// see docs/particles.md.
namespace fixstep {

ParticleSystemId add_particle_system(World& world, const ParticleSystemDef& system);
ParticleId add_particle(World& world, ParticleSystemId system, const ParticleDef& particle);

[[nodiscard]] bool contains(const World& world, ParticleSystemId system);
[[nodiscard]] bool contains(const World& world, ParticleSystemId system, ParticleId particle);
/// By index.
[[nodiscard]] std::vector<ParticleSystemId> particle_systems(const World& world);
/// The null handle if there is no such system.
[[nodiscard]] ParticleSystemId find_particle_system(const World& world, std::string_view name);

/// These three return views of the world's memory, valid until it next changes.
[[nodiscard]] const ParticleSettings& particle_settings(const World& world, ParticleSystemId system);
/// Indexed by ParticleId::index.
[[nodiscard]] std::span<const Particle> particles(const World& world, ParticleSystemId system);
/// In the order of creation, which is the order in which they are solved.
[[nodiscard]] std::span<const ParticleLink> particle_links(const World& world, ParticleSystemId system);

/// Fills `out` with the particles whose centers are within `radius` of `center`, by index.
void particles_near(const World& world, ParticleSystemId system, Vec2 center, Fixed radius,
                    std::vector<ParticleId>& out);

/// The game's own rules. Either may be empty. Each is called for every system, with a span indexed by
/// ParticleId::index, and its results reach the observers as commands, so that they are recorded.
struct ParticleHooks {
  /// At the start of each step. The accelerations start as zeros.
  std::function<void(const World& world, ParticleSystemId system, std::span<Vec2> accelerations)> behavior{};
  /// In each pass, after the links and before collision. It must not use the world, which is in mid-step.
  /// If it throws, the step is finished without it and then `step` throws.
  std::function<void(ParticleSystemId system, std::span<Vec2> positions)> constraint{};
};

void set_particle_hooks(World& world, ParticleHooks hooks);

}  // namespace fixstep
