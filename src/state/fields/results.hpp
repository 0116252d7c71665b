#pragma once

#include <tuple>

#include "fixstep/character.hpp"
#include "fixstep/contacts.hpp"
#include "fixstep/queries.hpp"
#include "state/fields.hpp"

// The fields of the public values that are in no command: what a game reads from a world, and what it asks with.
namespace fixstep::detail {

FIXSTEP_RECORD(BodyRef, "body_ref", FIXSTEP_FIELD(body), FIXSTEP_FIELD(key));
FIXSTEP_RECORD(BodyState, "body_state", FIXSTEP_FIELD(position), FIXSTEP_FIELD(angle), FIXSTEP_FIELD(velocity),
               FIXSTEP_FIELD(angular_velocity), FIXSTEP_FIELD(elevation), FIXSTEP_FIELD(vertical_velocity),
               FIXSTEP_FIELD(enabled), FIXSTEP_FIELD(asleep));
FIXSTEP_RECORD(JointReaction, "joint_reaction", FIXSTEP_FIELD(force), FIXSTEP_FIELD(torque));
FIXSTEP_RECORD(ShapeRef, "shape_ref", FIXSTEP_FIELD(body), FIXSTEP_FIELD(key), FIXSTEP_FIELD(shape),
               FIXSTEP_FIELD(tag));
FIXSTEP_RECORD(Event, "event", FIXSTEP_FIELD(type), FIXSTEP_FIELD(time), FIXSTEP_FIELD(a), FIXSTEP_FIELD(b),
               FIXSTEP_FIELD(joint), FIXSTEP_FIELD(point), FIXSTEP_FIELD(normal), FIXSTEP_FIELD(closing_speed),
               FIXSTEP_FIELD(impulse));
FIXSTEP_RECORD(Ray, "ray", FIXSTEP_FIELD(from), FIXSTEP_FIELD(to));
FIXSTEP_RECORD(Hit, "hit", FIXSTEP_FIELD(shape), FIXSTEP_FIELD(fraction), FIXSTEP_FIELD(point), FIXSTEP_FIELD(normal));
FIXSTEP_RECORD(Neighbor, "neighbor", FIXSTEP_FIELD(shape), FIXSTEP_FIELD(distance), FIXSTEP_FIELD(point));
FIXSTEP_RECORD(ShapePair, "shape_pair", FIXSTEP_FIELD(a), FIXSTEP_FIELD(b));
FIXSTEP_RECORD(BodyContact, "body_contact", FIXSTEP_FIELD(shape), FIXSTEP_FIELD(other), FIXSTEP_FIELD(point),
               FIXSTEP_FIELD(normal));
FIXSTEP_RECORD(Character, "character", FIXSTEP_FIELD(body), FIXSTEP_FIELD(max_slope), FIXSTEP_FIELD(step_height),
               FIXSTEP_FIELD(ground), FIXSTEP_FIELD(ground_normal));
FIXSTEP_RECORD(CharacterInput, "character_input", FIXSTEP_FIELD(walk), FIXSTEP_FIELD(jump), FIXSTEP_FIELD(drop));

/// The description of the API (schemas/api.json) holds these types and every type that they refer to.
using PublicTypes = std::tuple<Command, Particle, BodyRef, BodyState, JointReaction, Event, Ray, Hit, Neighbor,
                               ShapePair, BodyContact, Character, CharacterInput>;

}  // namespace fixstep::detail
