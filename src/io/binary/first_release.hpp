#pragma once

#include <array>
#include <string_view>

namespace fixstep::detail {

struct LastField {
  std::string_view record;
  std::string_view field;
  bool operator==(const LastField&) const = default;
};

/// Where each field list ended in release 1.0. Lists grow only at their ends, so the fields after these are newer, and
/// must add nothing to a file while they are at their defaults. This table never changes.
// clang-format off
inline constexpr auto last_fields_of_first_release = std::to_array<LastField>({
    {"accelerate_particles", "values"}, {"add_body", "body"}, {"add_joint", "joint"}, {"add_link", "link"},
    {"add_particle", "particle"}, {"add_particle_system", "system"}, {"apply_angular_impulse", "value"},
    {"apply_force", "point"}, {"apply_impulse", "point"}, {"apply_torque", "value"}, {"attractor", "radius"},
    {"batch", "items"}, {"bodies", "next_serial"}, {"body", "scope"}, {"body_ref", "key"}, {"body_state", "asleep"},
    {"bounds", "mode"}, {"box", "height"}, {"capsule", "radius"}, {"chain", "loop"}, {"circle", "radius"},
    {"cloth", "frequency"}, {"contact", "embedded"}, {"directive", "due"}, {"dump", "game_bytes"}, {"end", "tick"},
    {"frame", "hash"}, {"frames", "lead"}, {"goodbye", "may_return"}, {"hello", "token"}, {"ignore_pair", "b"},
    {"input", "bytes"}, {"inputs", "hash"}, {"inputs", "present"}, {"joint", "collide_connected"}, {"joint", "torque"},
    {"joint_reaction", "torque"}, {"joints", "next_serial"}, {"link", "frequency"}, {"load", "angular_velocity"},
    {"pair", "item_b"}, {"pairs", "sensed"}, {"particle", "anchor"}, {"particle", "position"},
    {"particle_settings", "scope"}, {"particle_system", "links"}, {"particle_system", "unrest"},
    {"particle_vector", "value"}, {"particles", "systems"}, {"pin", "anchor"}, {"place_particles", "values"},
    {"placement", "position"}, {"polygon", "points"}, {"remove_body", "body"}, {"remove_joint", "joint"},
    {"remove_link", "b"}, {"remove_particle", "particle"}, {"remove_particle_system", "system"}, {"rope", "frequency"},
    {"scheduled", "command"}, {"set_body", "value"}, {"set_enabled", "value"}, {"set_filter", "mask"},
    {"set_gravity", "value"}, {"set_joint", "value"}, {"set_particle", "value"}, {"set_particle_system", "value"},
    {"set_shape_enabled", "value"}, {"set_velocity", "value"}, {"set_world", "value"}, {"shape", "tag"},
    {"state", "particles"}, {"tables", "joint_names"}, {"teleport", "angle"}, {"touch", "key"}, {"traits", "scope"},
    {"welcome", "game_bytes"}, {"world", "defaults"},
});
// clang-format on

}  // namespace fixstep::detail
