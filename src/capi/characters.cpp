#include "capi/field_readers.hpp"
#include "capi/objects.hpp"
#include "fixstep/character.hpp"
#include "fixstep/character3d.hpp"

namespace fixstep::detail::capi {
namespace {

/// These read what only one kind of character has, and write back what the controller changes of that.
Character begin_reading(const fxs_character& /*c*/, uint64_t& /*bits*/) { return {}; }

Character3D begin_reading(const fxs_character3& c, uint64_t& bits) {
  Character3D cpp{.velocity = from_c(c.velocity), .crushed_by = body_id(c.crushed_by)};
  if (take_bit("gravity", bits, FXS_CHARACTER_GRAVITY, c.gravity)) cpp.gravity = from_c(c.gravity);
  return cpp;
}

void write_back(const Character& /*cpp*/, fxs_character& /*c*/) {}

void write_back(const Character3D& cpp, fxs_character3& c) {
  c.velocity = to_c(cpp.velocity);
  c.crushed_by = to_c(cpp.crushed_by);
}

/// Lets `update` work on a caller's character, and writes back its state.
template <class Given, class Update>
void update_character(Given* character, Update update) {
  Given c = read_input(character, "character");
  uint64_t bits = c.fields;
  auto cpp = begin_reading(c, bits);
  cpp.body = body_id(c.body);
  cpp.step_height = from_c(c.step_height);
  cpp.ground = body_id(c.ground);
  cpp.ground_normal = from_c(c.ground_normal);
  if (take_bit("max_slope", bits, FXS_CHARACTER_MAX_SLOPE, c.max_slope)) cpp.max_slope = from_c(c.max_slope);
  require_no_bits("fields", bits);
  require_zeros("reserved", c.reserved);
  update(cpp);
  c.ground = to_c(cpp.ground);
  c.ground_normal = to_c(cpp.ground_normal);
  write_back(cpp, c);
  write_sized(character, c, "character");
}

}  // namespace
}  // namespace fixstep::detail::capi

using namespace fixstep;
using namespace fixstep::detail::capi;

fxs_status fxs_world_drive_character(fxs_world world, fxs_character* character, const fxs_character_input* input) {
  return change_world(world, [&](World& own) {
    const auto controls = read_argument<CharacterInput>("input", input);
    update_character(character, [&](Character& driven) { drive_character(own, driven, controls); });
  });
}

fxs_status fxs_world_find_ground(fxs_world world, fxs_character* character) {
  return read_world(world, [&](const World& own) {
    update_character(character, [&](Character& found) { find_ground(own, found); });
  });
}

fxs_status fxs_world_drive_character_3d(fxs_world world, fxs_character3* character, const fxs_character_input3* input) {
  return change_world(world, [&](World& own) {
    const auto controls = read_argument<CharacterInput3D>("input", input);
    update_character(character, [&](Character3D& driven) { drive_character_3d(own, driven, controls); });
  });
}

fxs_status fxs_world_find_ground_3d(fxs_world world, fxs_character3* character) {
  return read_world(world, [&](const World& own) {
    update_character(character, [&](Character3D& found) { find_ground_3d(own, found); });
  });
}
