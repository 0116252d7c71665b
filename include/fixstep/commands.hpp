#pragma once

#include <cstdint>
#include <variant>
#include <vector>

#include "fixstep/body.hpp"
#include "fixstep/joint.hpp"
#include "fixstep/particle_defs.hpp"
#include "fixstep/settings.hpp"

namespace fixstep {

struct AddBody {
  BodyDef body{};
  bool operator==(const AddBody&) const = default;
};

/// Also removes the body's joints.
struct RemoveBody {
  BodyId body{};
  bool operator==(const RemoveBody&) const = default;
};

/// Changes what `value` sets.
struct SetBody {
  BodyId body{};
  BodyDef value{};
  bool operator==(const SetBody&) const = default;
};

/// A flick: also enables a body that was ejected or pocketed.
struct SetVelocity {
  BodyId body{};
  Vec2 value{};
  bool operator==(const SetVelocity&) const = default;
};

struct ApplyImpulse {
  BodyId body{};
  Vec2 value{};
  Setting<Vec2> point{};  ///< In the world. Left out: the center of mass.
  bool operator==(const ApplyImpulse&) const = default;
};

/// Acts for the whole of the next tick.
struct ApplyForce {
  BodyId body{};
  Vec2 value{};
  Setting<Vec2> point{};
  bool operator==(const ApplyForce&) const = default;
};

struct ApplyAngularImpulse {
  BodyId body{};
  Fixed value{};
  bool operator==(const ApplyAngularImpulse&) const = default;
};

/// Acts for the whole of the next tick.
struct ApplyTorque {
  BodyId body{};
  Fixed value{};
  bool operator==(const ApplyTorque&) const = default;
};

struct Teleport {
  BodyId body{};
  Vec2 position{};
  Setting<Fixed> angle{};
  bool operator==(const Teleport&) const = default;
};

struct SetFilter {
  BodyId body{};
  Setting<uint32_t> category{};
  Setting<uint32_t> mask{};
  bool operator==(const SetFilter&) const = default;
};

struct SetEnabled {
  BodyId body{};
  bool value = true;
  bool operator==(const SetEnabled&) const = default;
};

struct SetShapeEnabled {
  BodyId body{};
  uint32_t shape = 0;
  bool value = true;
  bool operator==(const SetShapeEnabled&) const = default;
};

struct SetGravity {
  Vec2 value{};
  bool operator==(const SetGravity&) const = default;
};

/// Replaces every setting: start from `World::settings()`. Scheduled, it also replaces what has changed meanwhile.
struct SetWorld {
  WorldSettings value{};
  bool operator==(const SetWorld&) const = default;
};

struct AddJoint {
  JointDef joint{};
  bool operator==(const AddJoint&) const = default;
};

struct RemoveJoint {
  JointId joint{};
  bool operator==(const RemoveJoint&) const = default;
};

/// Replaces the whole definition: start from `World::definition`.
struct SetJoint {
  JointId joint{};
  JointDef value{};
  bool operator==(const SetJoint&) const = default;
};

/// Two bodies do not meet in the next tick. A pair filter's decisions are recorded as these.
struct IgnorePair {
  BodyId a{};
  BodyId b{};
  bool operator==(const IgnorePair&) const = default;
};

struct AddParticleSystem {
  ParticleSystemDef system{};
  bool operator==(const AddParticleSystem&) const = default;
};

struct RemoveParticleSystem {
  ParticleSystemId system{};
  bool operator==(const RemoveParticleSystem&) const = default;
};

/// Replaces every setting: start from `particle_settings`.
struct SetParticleSystem {
  ParticleSystemId system{};
  ParticleSettings value{};
  bool operator==(const SetParticleSystem&) const = default;
};

struct AddParticle {
  ParticleSystemId system{};
  ParticleDef particle{};
  bool operator==(const AddParticle&) const = default;
};

/// Also removes the particle's links.
struct RemoveParticle {
  ParticleSystemId system{};
  ParticleId particle{};
  bool operator==(const RemoveParticle&) const = default;
};

/// Changes what `value` sets.
struct SetParticle {
  ParticleSystemId system{};
  ParticleId particle{};
  ParticleDef value{};
  bool operator==(const SetParticle&) const = default;
};

struct AddLink {
  ParticleSystemId system{};
  ParticleLink link{};
  bool operator==(const AddLink&) const = default;
};

/// Cuts every link between two particles.
struct RemoveLink {
  ParticleSystemId system{};
  ParticleId a{};
  ParticleId b{};
  bool operator==(const RemoveLink&) const = default;
};

/// Acts for the whole of the next tick. A behavior hook's decisions are recorded as these.
struct AccelerateParticles {
  ParticleSystemId system{};
  std::vector<ParticleVector> values{};
  bool operator==(const AccelerateParticles&) const = default;
};

/// Pulls particles to positions in one pass of the next tick. A constraint hook's decisions are recorded as these.
struct PlaceParticles {
  ParticleSystemId system{};
  uint32_t pass = 0;
  std::vector<ParticleVector> values{};
  bool operator==(const PlaceParticles&) const = default;
};

/// Every change from outside is one of these plain values.
using Command =
    std::variant<AddBody, RemoveBody, SetBody, SetVelocity, ApplyImpulse, ApplyForce, ApplyAngularImpulse, ApplyTorque,
                 Teleport, SetFilter, SetEnabled, SetShapeEnabled, SetGravity, SetWorld, AddJoint, RemoveJoint,
                 SetJoint, IgnorePair, AddParticleSystem, RemoveParticleSystem, SetParticleSystem, AddParticle,
                 RemoveParticle, SetParticle, AddLink, RemoveLink, AccelerateParticles, PlaceParticles>;

}  // namespace fixstep
