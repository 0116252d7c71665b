#include "capi/field_readers.hpp"
#include "capi/objects.hpp"
#include "fixstep/character.hpp"

namespace fixstep::detail::capi {
namespace {

/// Lets `update` work on a caller's character, and writes back its ground.
template <class Update>
void update_character(fxs_character* character, Update update) {
  fxs_character c = read_input(character, "character");
  Character cpp{.body = body_id(c.body),
                .step_height = from_c(c.step_height),
                .ground = body_id(c.ground),
                .ground_normal = from_c(c.ground_normal)};
  uint64_t bits = c.fields;
  if (take_bit("max_slope", bits, FXS_CHARACTER_MAX_SLOPE, c.max_slope)) cpp.max_slope = from_c(c.max_slope);
  require_no_bits("fields", bits);
  require_zeros("reserved", c.reserved);
  update(cpp);
  c.ground = to_c(cpp.ground);
  c.ground_normal = to_c(cpp.ground_normal);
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
