#pragma once

#include "fixstep/commands.hpp"
#include "fixstep/tables.hpp"

// Checks that need no world. Each throws Error, naming the field, for a value that is impossible or out of range.
namespace fixstep::detail {

void validate(const WorldSettings& settings);
void validate(const BodyDef& body);
void validate(const Geometry3D& geometry);
void validate(const TableDef& table);
void validate(const JointDef& joint);
void validate(const ParticleSystemDef& system);
void validate(const ParticleSettings& settings);
void validate(const ParticleDef& particle);
void validate(const Particle& particle);
void validate(const ParticleLink& link);
void validate(const Command& command);

}  // namespace fixstep::detail
