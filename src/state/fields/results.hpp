#pragma once

#include <tuple>

#include "fixstep/character.hpp"
#include "fixstep/character3d.hpp"
#include "fixstep/contacts.hpp"
#include "fixstep/profile.hpp"
#include "fixstep/queries3d.hpp"
#include "state/fields.hpp"

// The field lists of queries, their answers, the character controller and the profile.
namespace fixstep::detail {

FIXSTEP_RECORD(Ray, "ray", FIXSTEP_FIELD(from), FIXSTEP_FIELD(to));
FIXSTEP_RECORD(Hit, "hit", FIXSTEP_FIELD(shape), FIXSTEP_FIELD(fraction), FIXSTEP_FIELD(point), FIXSTEP_FIELD(normal));
FIXSTEP_RECORD(Hit3D, "hit_3d", FIXSTEP_FIELD(volume), FIXSTEP_FIELD(fraction), FIXSTEP_FIELD(point),
               FIXSTEP_FIELD(normal), FIXSTEP_FIELD(depth), FIXSTEP_FIELD(triangle));
FIXSTEP_RECORD(GroundHit, "ground_hit", FIXSTEP_FIELD(volume), FIXSTEP_FIELD(height), FIXSTEP_FIELD(normal),
               FIXSTEP_FIELD(triangle));
FIXSTEP_RECORD(Neighbor, "neighbor", FIXSTEP_FIELD(shape), FIXSTEP_FIELD(distance), FIXSTEP_FIELD(point));
FIXSTEP_RECORD(ShapePair, "shape_pair", FIXSTEP_FIELD(a), FIXSTEP_FIELD(b));
FIXSTEP_RECORD(BodyContact, "body_contact", FIXSTEP_FIELD(shape), FIXSTEP_FIELD(other), FIXSTEP_FIELD(point),
               FIXSTEP_FIELD(normal), FIXSTEP_FIELD(impulse));
FIXSTEP_RECORD(Character, "character", FIXSTEP_FIELD(body), FIXSTEP_FIELD(max_slope), FIXSTEP_FIELD(step_height),
               FIXSTEP_FIELD(ground), FIXSTEP_FIELD(ground_normal));
FIXSTEP_RECORD(CharacterInput, "character_input", FIXSTEP_FIELD(walk), FIXSTEP_FIELD(jump), FIXSTEP_FIELD(drop));
FIXSTEP_RECORD(CharacterInput3D, "character_input_3d", FIXSTEP_FIELD(walk), FIXSTEP_FIELD(jump));
FIXSTEP_RECORD(StepProfile, "step_profile", FIXSTEP_FIELD(total_ns), FIXSTEP_FIELD(commands_ns),
               FIXSTEP_FIELD(integrate_velocities_ns), FIXSTEP_FIELD(find_pairs_ns), FIXSTEP_FIELD(movers_ns),
               FIXSTEP_FIELD(collide_ns), FIXSTEP_FIELD(solver_ns), FIXSTEP_FIELD(crowd_ns),
               FIXSTEP_FIELD(continuous_collision_ns), FIXSTEP_FIELD(sensors_ns), FIXSTEP_FIELD(integrate_positions_ns),
               FIXSTEP_FIELD(sleep_ns), FIXSTEP_FIELD(events_ns), FIXSTEP_FIELD(particles_ns),
               FIXSTEP_FIELD(awake_bodies), FIXSTEP_FIELD(pairs), FIXSTEP_FIELD(contacts), FIXSTEP_FIELD(joints),
               FIXSTEP_FIELD(islands), FIXSTEP_FIELD(impacts), FIXSTEP_FIELD(out_of_budget));

/// The description of the API (schemas/api.json) holds these types and every type that they refer to.
using PublicTypes =
    std::tuple<Command, Particle, BodyRef, BodyState, JointReaction, Event, Ray, Hit, Neighbor, ShapePair, BodyContact,
               Character, CharacterInput, StepProfile, Hit3D, GroundHit, CharacterInput3D>;

}  // namespace fixstep::detail
