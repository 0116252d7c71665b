#pragma once

#include "fixstep/body.hpp"
#include "state/fields/shapes.hpp"
#include "state/fields/volumes.hpp"

// The field lists of fixstep/body.hpp. A field of BodyDef is copied to and from the field of the same name in Traits
// (state/bodies/archetype.hpp) or in BodyState, and a field of BodyState to and from that column of Bodies.
namespace fixstep::detail {

// clang-format off
FIXSTEP_ENUM(BodyType, "dynamic", "kinematic", "static");
FIXSTEP_ENUM(Response, "impulse", "push", "slide", "bounce");
FIXSTEP_ENUM(GroundContact, "point", "disc");

FIXSTEP_RECORD(Ball, "ball",
  FIXSTEP_FIELD(sliding_friction).between(0, limits::friction),
  FIXSTEP_FIELD(rolling_friction).between(0, limits::friction),
  FIXSTEP_FIELD(spinning_friction).between(0, limits::friction),
  FIXSTEP_FIELD(friction_falloff).between(0, limits::speed),
  FIXSTEP_FIELD(least_friction).between(0, limits::friction));

FIXSTEP_RECORD(Zone, "zone",
  FIXSTEP_FIELD(ground_friction).between(0, limits::acceleration),
  FIXSTEP_FIELD(linear_damping).between(0, limits::damping),
  FIXSTEP_FIELD(sliding_friction).between(0, limits::friction),
  FIXSTEP_FIELD(rolling_friction).between(0, limits::friction),
  FIXSTEP_FIELD(acceleration).within(limits::acceleration));

FIXSTEP_RECORD(BodyDef, "body",
  FIXSTEP_UNHASHED(name),
  FIXSTEP_FIELD(key),
  FIXSTEP_FIELD(type),
  FIXSTEP_FIELD(position).within(limits::coordinate),
  FIXSTEP_FIELD(angle),
  FIXSTEP_FIELD(velocity).within(limits::speed),
  FIXSTEP_FIELD(angular_velocity).within(limits::spin),
  FIXSTEP_FIELD(elevation).within(limits::coordinate),
  FIXSTEP_FIELD(vertical_velocity).within(limits::speed),
  FIXSTEP_FIELD(shape),
  FIXSTEP_FIELD(shapes).between(0, limits::shapes_per_body),
  FIXSTEP_FIELD(mass).between(limits::min_mass, limits::max_mass),
  FIXSTEP_FIELD(inertia).between(0, Fixed::max()),
  FIXSTEP_FIELD(gyration_radius).between(0, limits::max_size),
  FIXSTEP_FIELD(inertia_from_shapes),
  FIXSTEP_FIELD(restitution).between(0, 1),
  FIXSTEP_FIELD(friction).between(0, limits::friction),
  FIXSTEP_FIELD(linear_damping).between(0, limits::damping),
  FIXSTEP_FIELD(angular_damping).between(0, limits::damping),
  FIXSTEP_FIELD(ground_friction).between(0, limits::acceleration),
  FIXSTEP_FIELD(gravity_scale).within(limits::gravity_scale),
  FIXSTEP_FIELD(response),
  FIXSTEP_FIELD(enabled),
  FIXSTEP_FIELD(frozen),
  FIXSTEP_FIELD(sensor),
  FIXSTEP_FIELD(senses_sensors),
  FIXSTEP_FIELD(pocket),
  FIXSTEP_FIELD(one_way),
  FIXSTEP_FIELD(category),
  FIXSTEP_FIELD(mask),
  FIXSTEP_FIELD(group),
  FIXSTEP_FIELD(scope),
  FIXSTEP_FIELD(density).between(0, limits::density),
  FIXSTEP_FIELD(rolling_resistance).between(0, limits::friction),
  FIXSTEP_FIELD(surface_speed).within(limits::speed),
  FIXSTEP_FIELD(hit_threshold).between(0, Fixed::max()),
  FIXSTEP_FIELD(lock_x),
  FIXSTEP_FIELD(lock_y),
  FIXSTEP_FIELD(push_priority),
  FIXSTEP_FIELD(max_speed).between(limits::min_size, limits::speed),
  FIXSTEP_FIELD(scenery),
  FIXSTEP_FIELD(pocket_speed).between(0, limits::speed),
  FIXSTEP_FIELD(zone),
  FIXSTEP_FIELD(ground_contact),
  FIXSTEP_FIELD(ball),
  FIXSTEP_FIELD(roll).within(limits::roll),
  FIXSTEP_FIELD(orientation),
  FIXSTEP_FIELD(nose_height).between(limits::min_nose_height, limits::max_nose_height),
  FIXSTEP_FIELD(volumes).between(0, limits::volumes_per_body),
  FIXSTEP_FIELD(tilt));

FIXSTEP_RECORD(BodyState, "body_state",
  FIXSTEP_FIELD(position),
  FIXSTEP_FIELD(angle),
  FIXSTEP_FIELD(velocity),
  FIXSTEP_FIELD(angular_velocity),
  FIXSTEP_FIELD(elevation),
  FIXSTEP_FIELD(vertical_velocity),
  FIXSTEP_FIELD(enabled),
  FIXSTEP_FIELD(asleep),
  FIXSTEP_FIELD(roll),
  FIXSTEP_FIELD(orientation),
  FIXSTEP_FIELD(tilt));

FIXSTEP_RECORD(BodyRef, "body_ref", FIXSTEP_FIELD(body), FIXSTEP_FIELD(key));
// clang-format on

}  // namespace fixstep::detail
