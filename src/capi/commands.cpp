#include "capi/definitions.hpp"
#include "capi/field_reader.hpp"
#include "capi/objects.hpp"
#include "fixstep/character.hpp"
#include "geometry/range_checks.hpp"

namespace fixstep::detail::capi {
namespace {

/// Turns one fxs_command into a Command. Each field is zeroed as it is read, so that what is left over shows.
class CommandReader {
 public:
  explicit CommandReader(const fxs_command* command) : c_(read_input(command, "command")), fields_(c_.fields) {
    fields_("point", FXS_COMMAND_POINT, c_.point, point_);
    fields_("angle", FXS_COMMAND_ANGLE, c_.angle, angle_);
    fields_("category", FXS_COMMAND_CATEGORY, c_.category, category_);
    fields_("mask", FXS_COMMAND_MASK, c_.mask, mask_);
    fields_.finish(c_.reserved);
  }

  Command read(const World& world) {
    Command command = take_command(world);
    require_spent("body", c_.body == 0);
    require_spent("other", c_.other == 0);
    require_spent("joint", c_.joint == 0);
    require_spent("vector", c_.vector.x == 0 && c_.vector.y == 0);
    require_spent("scalar", c_.scalar == 0);
    require_spent("body_def", c_.body_def == nullptr);
    require_spent("joint_def", c_.joint_def == nullptr);
    require_spent("settings", c_.settings == nullptr);
    require_spent("shape", c_.shape == 0);
    require_spent("enabled", c_.enabled == 0);
    require_spent("point", !point_);
    require_spent("angle", !angle_);
    require_spent("category", !category_);
    require_spent("mask", !mask_);
    return command;
  }

 private:
  BodyId body() { return body_id(take(c_.body)); }
  JointId joint() { return joint_id(take(c_.joint)); }
  Vec2 vector() { return from_c(take(c_.vector)); }
  Fixed scalar() { return from_c(take(c_.scalar)); }
  bool enabled() { return take(c_.enabled) != 0; }
  BodyDef body_def() {
    return within_field([] { return "body_def"; }, [&] { return read_body(take(c_.body_def), ""); });
  }
  JointDef joint_def() {
    return within_field([] { return "joint_def"; }, [&] { return read_joint(take(c_.joint_def), ""); });
  }

  Command take_command(const World& world) {
    switch (c_.type) {
      case FXS_ADD_BODY:
        return AddBody{body_def()};
      case FXS_REMOVE_BODY:
        return RemoveBody{body()};
      case FXS_SET_BODY:
        return SetBody{body(), body_def()};
      case FXS_SET_VELOCITY:
        return SetVelocity{body(), vector()};
      case FXS_APPLY_IMPULSE:
        return ApplyImpulse{body(), vector(), take(point_)};
      case FXS_APPLY_FORCE:
        return ApplyForce{body(), vector(), take(point_)};
      case FXS_APPLY_ANGULAR_IMPULSE:
        return ApplyAngularImpulse{body(), scalar()};
      case FXS_APPLY_TORQUE:
        return ApplyTorque{body(), scalar()};
      case FXS_TELEPORT:
        return Teleport{body(), vector(), take(angle_)};
      case FXS_SET_FILTER:
        return SetFilter{body(), take(category_), take(mask_)};
      case FXS_SET_ENABLED:
        return SetEnabled{body(), enabled()};
      case FXS_SET_SHAPE_ENABLED:
        return SetShapeEnabled{body(), take(c_.shape), enabled()};
      case FXS_SET_GRAVITY:
        return SetGravity{vector()};
      case FXS_SET_WORLD:
        return SetWorld{read_settings(take(c_.settings), world.settings())};
      case FXS_ADD_JOINT:
        return AddJoint{joint_def()};
      case FXS_REMOVE_JOINT:
        return RemoveJoint{joint()};
      case FXS_SET_JOINT:
        return SetJoint{joint(), joint_def()};
      case FXS_IGNORE_PAIR:
        return IgnorePair{body(), body_id(take(c_.other))};
      default:
        refuse_choice("type");
    }
  }

  fxs_command c_;
  FieldReader fields_;
  Setting<Vec2> point_;
  Setting<Fixed> angle_;
  Setting<uint32_t> category_;
  Setting<uint32_t> mask_;
};

/// Lets `update` work on a caller's character.
template <class Update>
void update_character(fxs_character* character, Update update) {
  fxs_character c = read_input(character, "character");
  Character cpp{.body = body_id(c.body),
                .step_height = from_c(c.step_height),
                .ground = body_id(c.ground),
                .ground_normal = from_c(c.ground_normal)};
  FieldReader fields{c.fields};
  fields("max_slope", FXS_CHARACTER_MAX_SLOPE, c.max_slope, cpp.max_slope);
  fields.finish(c.reserved);
  update(cpp);
  c.ground = to_c(cpp.ground);
  c.ground_normal = to_c(cpp.ground_normal);
  write_sized(character, c, "character");
}

}  // namespace
}  // namespace fixstep::detail::capi

using namespace fixstep;
using namespace fixstep::detail::capi;

fxs_status fxs_world_apply(fxs_world world, const fxs_command* command) {
  return change_world(world, [&](World& own) { own.apply(CommandReader{command}.read(own)); });
}

fxs_status fxs_world_schedule(fxs_world world, uint64_t tick, const fxs_command* command) {
  return change_world(world, [&](World& own) {
    const Command read = CommandReader{command}.read(own);
    // The command holds every setting as it is now, so it would undo whatever changes before its tick.
    if (std::holds_alternative<SetWorld>(read) && command->settings->preset == FXS_PRESET_NONE)
      refuse(ErrorCode::InvalidValue, "settings", "without a preset cannot be scheduled: apply them at that tick");
    own.schedule(tick, read);
  });
}

fxs_status fxs_world_add_body(fxs_world world, const fxs_body_def* body, fxs_body* out) {
  return change_world(world, [&](World& own) {
    const BodyId added = own.add(read_body(body, "body"));
    if (out != nullptr) *out = to_c(added);
  });
}

fxs_status fxs_world_add_bodies(fxs_world world, const fxs_body_def* bodies, uint32_t count, fxs_body* out) {
  return change_world(world, [&](World& own) {
    detail::require_count("bodies", count, 0, limits::bodies);
    items(bodies, count, "bodies");
    std::vector<BodyDef> definitions;
    definitions.reserve(count);
    for (uint32_t i = 0; i < count; ++i) {
      detail::within_field([&] { return item_name("bodies", i); },
                           [&] { definitions.push_back(read_body(input_at(bodies, i, "bodies"), "")); });
    }
    const std::vector<BodyId> added = own.add_all(definitions);
    if (out != nullptr) std::transform(added.begin(), added.end(), out, as_c);
  });
}

fxs_status fxs_world_add_joint(fxs_world world, const fxs_joint_def* joint, fxs_joint* out) {
  return change_world(world, [&](World& own) {
    const JointId added = own.add_joint(read_joint(joint, "joint"));
    if (out != nullptr) *out = to_c(added);
  });
}

fxs_status fxs_world_set_velocities(fxs_world world, const fxs_body* bodies, const fxs_vec2* velocities,
                                    uint32_t count) {
  return change_world(world, [&](World& own) {
    thread_local std::vector<BodyId> ids;
    thread_local std::vector<Vec2> values;
    ids.clear();
    values.clear();
    for (const fxs_body body : items(bodies, count, "bodies")) ids.push_back(body_id(body));
    for (const fxs_vec2& velocity : items(velocities, count, "velocities")) values.push_back(from_c(velocity));
    own.set_velocities(ids, values);
  });
}

fxs_status fxs_world_drive_character(fxs_world world, fxs_character* character, const fxs_character_input* input) {
  return change_world(world, [&](World& own) {
    const fxs_character_input c = read_input(input, "input");
    FieldReader{0}.finish(c.reserved);
    update_character(character, [&](Character& driven) {
      drive_character(own, driven, {from_c(c.walk), from_c(c.jump), c.drop != 0});
    });
  });
}

fxs_status fxs_world_find_ground(fxs_world world, fxs_character* character) {
  return read_world(world, [&](const World& own) {
    update_character(character, [&](Character& found) { find_ground(own, found); });
  });
}
