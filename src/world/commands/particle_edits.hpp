#pragma once

#include "world/engine.hpp"

// Changes to particles between steps. Commands come already validated; on Error nothing has changed.
namespace fixstep::detail {

/// Throws Error for a stale handle.
const ParticleSystem& system_of(const Particles& particles, ParticleSystemId id);

ParticleSystemId edit_particles(Engine& engine, const AddParticleSystem& command);
ParticleId edit_particles(Engine& engine, const AddParticle& command);
void edit_particles(Engine& engine, const RemoveParticleSystem& command);
void edit_particles(Engine& engine, const SetParticleSystem& command);
void edit_particles(Engine& engine, const RemoveParticle& command);
void edit_particles(Engine& engine, const SetParticle& command);
void edit_particles(Engine& engine, const AddLink& command);
void edit_particles(Engine& engine, const RemoveLink& command);
void edit_particles(Engine& engine, const AccelerateParticles& command);
void edit_particles(Engine& engine, const PlaceParticles& command);

}  // namespace fixstep::detail
