#pragma once

#include "base/reflect/schema.hpp"
#include "fixstep/commands.hpp"
#include "fixstep/events.hpp"

// The fields of each plain value, listed once. Hashes, files, messages and diffs all derive from these lists, so a name
// is part of the formats and must never change. Enumerators and variant alternatives may only be appended.
namespace fixstep::detail {

FIXSTEP_ENUM(BodyType, "dynamic", "kinematic", "static");
FIXSTEP_ENUM(Response, "impulse", "push", "slide", "bounce");
FIXSTEP_ENUM(Mixing, "average", "min", "max", "multiply");
FIXSTEP_ENUM(BoundsMode, "clamp", "eject");
FIXSTEP_ENUM(JointType, "distance", "rope", "revolute", "prismatic", "weld", "wheel", "target");
FIXSTEP_ENUM(LinkType, "distance", "rope", "strut");
FIXSTEP_ENUM(EventType, "contact_begin", "contact_end", "sensor_enter", "sensor_exit", "bounds_exit", "joint_break");

FIXSTEP_RECORD(Circle, "circle", FIXSTEP_FIELD(radius));
FIXSTEP_RECORD(Box, "box", FIXSTEP_FIELD(width), FIXSTEP_FIELD(height));
FIXSTEP_RECORD(Capsule, "capsule", FIXSTEP_FIELD(length), FIXSTEP_FIELD(radius));
FIXSTEP_RECORD(Polygon, "polygon", FIXSTEP_FIELD(points));
FIXSTEP_RECORD(Chain, "chain", FIXSTEP_FIELD(points), FIXSTEP_FIELD(loop));
FIXSTEP_RECORD(Shape, "shape", FIXSTEP_FIELD(geometry), FIXSTEP_FIELD(offset), FIXSTEP_FIELD(angle),
               FIXSTEP_FIELD(restitution), FIXSTEP_FIELD(friction), FIXSTEP_FIELD(category), FIXSTEP_FIELD(mask),
               FIXSTEP_FIELD(sensor), FIXSTEP_FIELD(senses_sensors), FIXSTEP_FIELD(one_way), FIXSTEP_FIELD(enabled),
               FIXSTEP_FIELD(tag));
FIXSTEP_RECORD(BodyDef, "body", FIXSTEP_UNHASHED(name), FIXSTEP_FIELD(key), FIXSTEP_FIELD(type),
               FIXSTEP_FIELD(position), FIXSTEP_FIELD(angle), FIXSTEP_FIELD(velocity), FIXSTEP_FIELD(angular_velocity),
               FIXSTEP_FIELD(elevation), FIXSTEP_FIELD(vertical_velocity), FIXSTEP_FIELD(shape), FIXSTEP_FIELD(shapes),
               FIXSTEP_FIELD(mass), FIXSTEP_FIELD(inertia), FIXSTEP_FIELD(gyration_radius),
               FIXSTEP_FIELD(inertia_from_shapes), FIXSTEP_FIELD(restitution), FIXSTEP_FIELD(friction),
               FIXSTEP_FIELD(linear_damping), FIXSTEP_FIELD(angular_damping), FIXSTEP_FIELD(ground_friction),
               FIXSTEP_FIELD(gravity_scale), FIXSTEP_FIELD(response), FIXSTEP_FIELD(enabled), FIXSTEP_FIELD(frozen),
               FIXSTEP_FIELD(sensor), FIXSTEP_FIELD(senses_sensors), FIXSTEP_FIELD(pocket), FIXSTEP_FIELD(one_way),
               FIXSTEP_FIELD(category), FIXSTEP_FIELD(mask), FIXSTEP_FIELD(group), FIXSTEP_FIELD(scope));
FIXSTEP_RECORD(JointDef, "joint", FIXSTEP_UNHASHED(name), FIXSTEP_FIELD(type), FIXSTEP_FIELD(a), FIXSTEP_FIELD(b),
               FIXSTEP_FIELD(anchor_a), FIXSTEP_FIELD(anchor_b), FIXSTEP_FIELD(length), FIXSTEP_FIELD(reference_angle),
               FIXSTEP_FIELD(axis), FIXSTEP_FIELD(target), FIXSTEP_FIELD(frequency), FIXSTEP_FIELD(damping_ratio),
               FIXSTEP_FIELD(lower), FIXSTEP_FIELD(upper), FIXSTEP_FIELD(motor_speed), FIXSTEP_FIELD(max_motor_force),
               FIXSTEP_FIELD(max_force), FIXSTEP_FIELD(break_force), FIXSTEP_FIELD(break_torque),
               FIXSTEP_FIELD(collide_connected));
FIXSTEP_RECORD(Bounds, "bounds", FIXSTEP_FIELD(min), FIXSTEP_FIELD(max), FIXSTEP_FIELD(mode));
FIXSTEP_RECORD(WorldSettings, "world", FIXSTEP_FIELD(tick_rate), FIXSTEP_FIELD(substeps), FIXSTEP_FIELD(gravity),
               FIXSTEP_FIELD(response), FIXSTEP_FIELD(push_strength), FIXSTEP_FIELD(max_speed),
               FIXSTEP_FIELD(settle_speed), FIXSTEP_FIELD(sleep), FIXSTEP_FIELD(bounds),
               FIXSTEP_FIELD(restitution_mixing), FIXSTEP_FIELD(friction_mixing), FIXSTEP_FIELD(restitution_override),
               FIXSTEP_UNHASHED(cell_size), FIXSTEP_UNHASHED(defaults));

FIXSTEP_RECORD(ParticleDef, "particle", FIXSTEP_FIELD(position), FIXSTEP_FIELD(velocity), FIXSTEP_FIELD(mass),
               FIXSTEP_FIELD(pinned), FIXSTEP_FIELD(body), FIXSTEP_FIELD(anchor));
FIXSTEP_RECORD(Particle, "particle", FIXSTEP_FIELD(alive), FIXSTEP_FIELD(id), FIXSTEP_FIELD(mass),
               FIXSTEP_FIELD(pinned), FIXSTEP_FIELD(body), FIXSTEP_FIELD(anchor), FIXSTEP_FIELD(acceleration),
               FIXSTEP_FIELD(velocity), FIXSTEP_FIELD(position));
FIXSTEP_RECORD(ParticleLink, "link", FIXSTEP_FIELD(a), FIXSTEP_FIELD(b), FIXSTEP_FIELD(type), FIXSTEP_FIELD(length),
               FIXSTEP_FIELD(frequency));
FIXSTEP_RECORD(Attractor, "attractor", FIXSTEP_FIELD(position), FIXSTEP_FIELD(strength), FIXSTEP_FIELD(radius));
FIXSTEP_RECORD(ParticleSettings, "particle_settings", FIXSTEP_UNHASHED(name), FIXSTEP_FIELD(iterations),
               FIXSTEP_FIELD(gravity_scale), FIXSTEP_FIELD(acceleration), FIXSTEP_FIELD(linear_damping),
               FIXSTEP_FIELD(attractors), FIXSTEP_FIELD(neighbor_radius), FIXSTEP_FIELD(neighbor_strength),
               FIXSTEP_FIELD(radius), FIXSTEP_FIELD(friction), FIXSTEP_FIELD(category), FIXSTEP_FIELD(mask),
               FIXSTEP_FIELD(group), FIXSTEP_FIELD(scope));
FIXSTEP_RECORD(ParticleRope, "rope", FIXSTEP_FIELD(from), FIXSTEP_FIELD(to), FIXSTEP_FIELD(segments),
               FIXSTEP_FIELD(length), FIXSTEP_FIELD(mass), FIXSTEP_FIELD(frequency));
FIXSTEP_RECORD(ParticleCloth, "cloth", FIXSTEP_FIELD(top_left), FIXSTEP_FIELD(width), FIXSTEP_FIELD(height),
               FIXSTEP_FIELD(columns), FIXSTEP_FIELD(rows), FIXSTEP_FIELD(diagonals), FIXSTEP_FIELD(mass),
               FIXSTEP_FIELD(frequency));
FIXSTEP_RECORD(Pin, "pin", FIXSTEP_FIELD(particle), FIXSTEP_FIELD(body), FIXSTEP_FIELD(anchor));
FIXSTEP_RECORD(ParticleSystemDef, "particle_system", FIXSTEP_FIELD(settings), FIXSTEP_FIELD(rope), FIXSTEP_FIELD(cloth),
               FIXSTEP_FIELD(particles), FIXSTEP_FIELD(pins), FIXSTEP_FIELD(links));
FIXSTEP_RECORD(ParticleVector, "particle_vector", FIXSTEP_FIELD(particle), FIXSTEP_FIELD(value));

FIXSTEP_RECORD(AddBody, "add_body", FIXSTEP_FIELD(body));
FIXSTEP_RECORD(RemoveBody, "remove_body", FIXSTEP_FIELD(body));
FIXSTEP_RECORD(SetBody, "set_body", FIXSTEP_FIELD(body), FIXSTEP_FIELD(value));
FIXSTEP_RECORD(SetVelocity, "set_velocity", FIXSTEP_FIELD(body), FIXSTEP_FIELD(value));
FIXSTEP_RECORD(ApplyImpulse, "apply_impulse", FIXSTEP_FIELD(body), FIXSTEP_FIELD(value), FIXSTEP_FIELD(point));
FIXSTEP_RECORD(ApplyForce, "apply_force", FIXSTEP_FIELD(body), FIXSTEP_FIELD(value), FIXSTEP_FIELD(point));
FIXSTEP_RECORD(ApplyAngularImpulse, "apply_angular_impulse", FIXSTEP_FIELD(body), FIXSTEP_FIELD(value));
FIXSTEP_RECORD(ApplyTorque, "apply_torque", FIXSTEP_FIELD(body), FIXSTEP_FIELD(value));
FIXSTEP_RECORD(Teleport, "teleport", FIXSTEP_FIELD(body), FIXSTEP_FIELD(position), FIXSTEP_FIELD(angle));
FIXSTEP_RECORD(SetFilter, "set_filter", FIXSTEP_FIELD(body), FIXSTEP_FIELD(category), FIXSTEP_FIELD(mask));
FIXSTEP_RECORD(SetEnabled, "set_enabled", FIXSTEP_FIELD(body), FIXSTEP_FIELD(value));
FIXSTEP_RECORD(SetShapeEnabled, "set_shape_enabled", FIXSTEP_FIELD(body), FIXSTEP_FIELD(shape), FIXSTEP_FIELD(value));
FIXSTEP_RECORD(SetGravity, "set_gravity", FIXSTEP_FIELD(value));
FIXSTEP_RECORD(SetWorld, "set_world", FIXSTEP_FIELD(value));
FIXSTEP_RECORD(AddJoint, "add_joint", FIXSTEP_FIELD(joint));
FIXSTEP_RECORD(RemoveJoint, "remove_joint", FIXSTEP_FIELD(joint));
FIXSTEP_RECORD(SetJoint, "set_joint", FIXSTEP_FIELD(joint), FIXSTEP_FIELD(value));
FIXSTEP_RECORD(IgnorePair, "ignore_pair", FIXSTEP_FIELD(a), FIXSTEP_FIELD(b));
FIXSTEP_RECORD(AddParticleSystem, "add_particle_system", FIXSTEP_FIELD(system));
FIXSTEP_RECORD(RemoveParticleSystem, "remove_particle_system", FIXSTEP_FIELD(system));
FIXSTEP_RECORD(SetParticleSystem, "set_particle_system", FIXSTEP_FIELD(system), FIXSTEP_FIELD(value));
FIXSTEP_RECORD(AddParticle, "add_particle", FIXSTEP_FIELD(system), FIXSTEP_FIELD(particle));
FIXSTEP_RECORD(RemoveParticle, "remove_particle", FIXSTEP_FIELD(system), FIXSTEP_FIELD(particle));
FIXSTEP_RECORD(SetParticle, "set_particle", FIXSTEP_FIELD(system), FIXSTEP_FIELD(particle), FIXSTEP_FIELD(value));
FIXSTEP_RECORD(AddLink, "add_link", FIXSTEP_FIELD(system), FIXSTEP_FIELD(link));
FIXSTEP_RECORD(RemoveLink, "remove_link", FIXSTEP_FIELD(system), FIXSTEP_FIELD(a), FIXSTEP_FIELD(b));
FIXSTEP_RECORD(AccelerateParticles, "accelerate_particles", FIXSTEP_FIELD(system), FIXSTEP_FIELD(values));
FIXSTEP_RECORD(PlaceParticles, "place_particles", FIXSTEP_FIELD(system), FIXSTEP_FIELD(pass), FIXSTEP_FIELD(values));

}  // namespace fixstep::detail
