#pragma once

#include "capi/boundary.hpp"

// The fields that have a bit to themselves, each beside its C++ twin. Reading and writing both go by these lists.
namespace fixstep::detail::capi {

template <class C, class Cpp, class Visit>
void each_shape_field(C& c, Cpp& cpp, Visit&& visit) {
  visit("restitution", FXS_SHAPE_RESTITUTION, c.restitution, cpp.restitution);
  visit("friction", FXS_SHAPE_FRICTION, c.friction, cpp.friction);
  visit("category", FXS_SHAPE_CATEGORY, c.category, cpp.category);
  visit("mask", FXS_SHAPE_MASK, c.mask, cpp.mask);
  visit("sensor", FXS_SHAPE_SENSOR, c.sensor, cpp.sensor);
  visit("senses_sensors", FXS_SHAPE_SENSES_SENSORS, c.senses_sensors, cpp.senses_sensors);
  visit("one_way", FXS_SHAPE_ONE_WAY, c.one_way, cpp.one_way);
  visit("enabled", FXS_SHAPE_ENABLED, c.enabled, cpp.enabled);
}

template <class C, class Cpp, class Visit>
void each_body_field(C& c, Cpp& cpp, Visit&& visit) {
  visit("name", FXS_BODY_NAME, c.name, cpp.name);
  visit("key", FXS_BODY_KEY, c.key, cpp.key);
  visit("type", FXS_BODY_TYPE, c.type, cpp.type);
  visit("position", FXS_BODY_POSITION, c.position, cpp.position);
  visit("angle", FXS_BODY_ANGLE, c.angle, cpp.angle);
  visit("velocity", FXS_BODY_VELOCITY, c.velocity, cpp.velocity);
  visit("angular_velocity", FXS_BODY_ANGULAR_VELOCITY, c.angular_velocity, cpp.angular_velocity);
  visit("elevation", FXS_BODY_ELEVATION, c.elevation, cpp.elevation);
  visit("vertical_velocity", FXS_BODY_VERTICAL_VELOCITY, c.vertical_velocity, cpp.vertical_velocity);
  visit("mass", FXS_BODY_MASS, c.mass, cpp.mass);
  visit("inertia", FXS_BODY_INERTIA, c.inertia, cpp.inertia);
  visit("gyration_radius", FXS_BODY_GYRATION_RADIUS, c.gyration_radius, cpp.gyration_radius);
  visit("inertia_from_shapes", FXS_BODY_INERTIA_FROM_SHAPES, c.inertia_from_shapes, cpp.inertia_from_shapes);
  visit("restitution", FXS_BODY_RESTITUTION, c.restitution, cpp.restitution);
  visit("friction", FXS_BODY_FRICTION, c.friction, cpp.friction);
  visit("linear_damping", FXS_BODY_LINEAR_DAMPING, c.linear_damping, cpp.linear_damping);
  visit("angular_damping", FXS_BODY_ANGULAR_DAMPING, c.angular_damping, cpp.angular_damping);
  visit("ground_friction", FXS_BODY_GROUND_FRICTION, c.ground_friction, cpp.ground_friction);
  visit("gravity_scale", FXS_BODY_GRAVITY_SCALE, c.gravity_scale, cpp.gravity_scale);
  visit("response", FXS_BODY_RESPONSE, c.response, cpp.response);
  visit("enabled", FXS_BODY_ENABLED, c.enabled, cpp.enabled);
  visit("frozen", FXS_BODY_FROZEN, c.frozen, cpp.frozen);
  visit("sensor", FXS_BODY_SENSOR, c.sensor, cpp.sensor);
  visit("senses_sensors", FXS_BODY_SENSES_SENSORS, c.senses_sensors, cpp.senses_sensors);
  visit("pocket", FXS_BODY_POCKET, c.pocket, cpp.pocket);
  visit("one_way", FXS_BODY_ONE_WAY, c.one_way, cpp.one_way);
  visit("category", FXS_BODY_CATEGORY, c.category, cpp.category);
  visit("mask", FXS_BODY_MASK, c.mask, cpp.mask);
  visit("group", FXS_BODY_GROUP, c.group, cpp.group);
  visit("scope", FXS_BODY_SCOPE, c.scope, cpp.scope);
}

template <class C, class Cpp, class Visit>
void each_joint_field(C& c, Cpp& cpp, Visit&& visit) {
  visit("length", FXS_JOINT_LENGTH, c.length, cpp.length);
  visit("reference_angle", FXS_JOINT_REFERENCE_ANGLE, c.reference_angle, cpp.reference_angle);
  visit("axis", FXS_JOINT_AXIS, c.axis, cpp.axis);
  visit("lower", FXS_JOINT_LOWER, c.lower, cpp.lower);
  visit("upper", FXS_JOINT_UPPER, c.upper, cpp.upper);
  visit("max_force", FXS_JOINT_MAX_FORCE, c.max_force, cpp.max_force);
  visit("break_force", FXS_JOINT_BREAK_FORCE, c.break_force, cpp.break_force);
  visit("break_torque", FXS_JOINT_BREAK_TORQUE, c.break_torque, cpp.break_torque);
}

template <class C, class Cpp, class Visit>
void each_world_field(C& c, Cpp& cpp, Visit&& visit) {
  visit("tick_rate", FXS_WORLD_TICK_RATE, c.tick_rate, cpp.tick_rate);
  visit("substeps", FXS_WORLD_SUBSTEPS, c.substeps, cpp.substeps);
  visit("gravity", FXS_WORLD_GRAVITY, c.gravity, cpp.gravity);
  visit("response", FXS_WORLD_RESPONSE, c.response, cpp.response);
  visit("push_strength", FXS_WORLD_PUSH_STRENGTH, c.push_strength, cpp.push_strength);
  visit("max_speed", FXS_WORLD_MAX_SPEED, c.max_speed, cpp.max_speed);
  visit("settle_speed", FXS_WORLD_SETTLE_SPEED, c.settle_speed, cpp.settle_speed);
  visit("sleep", FXS_WORLD_SLEEP, c.sleep, cpp.sleep);
  visit("restitution_mixing", FXS_WORLD_RESTITUTION_MIXING, c.restitution_mixing, cpp.restitution_mixing);
  visit("friction_mixing", FXS_WORLD_FRICTION_MIXING, c.friction_mixing, cpp.friction_mixing);
}

}  // namespace fixstep::detail::capi
