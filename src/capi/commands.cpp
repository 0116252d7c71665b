#include "capi/commands.hpp"

#include "capi/field_readers.hpp"
#include "capi/field_writers.hpp"
#include "capi/objects.hpp"

namespace fixstep::detail::capi {

Command read_command(const fxs_command* input, const World& world) {
  auto command = read_argument<Command>("command", input);
  // In C++ it holds every setting. In C it holds changes, so read them again on top of the world's own.
  if (auto* set_world = std::get_if<SetWorld>(&command))
    read_record("settings", input->settings, set_world->value = world.settings());
  return command;
}

Command read_later_command(const fxs_command* input) {
  auto command = read_argument<Command>("command", input);
  // It would hold every setting as it is now, and so undo whatever changes before its tick.
  if (std::holds_alternative<SetWorld>(command) && input->settings->preset == FXS_PRESET_NONE)
    refuse(ErrorCode::InvalidValue, "settings", "without a preset cannot be scheduled: apply them at that tick");
  return command;
}

}  // namespace fixstep::detail::capi

using namespace fixstep;
using namespace fixstep::detail::capi;

fxs_status fxs_world_apply(fxs_world world, const fxs_command* command) {
  return change_world(world, [&](World& own) { own.apply(read_command(command, own)); });
}

fxs_status fxs_world_schedule(fxs_world world, uint64_t tick, const fxs_command* command) {
  return change_world(world, [&](World& own) { own.schedule(tick, read_later_command(command)); });
}

fxs_status fxs_world_add_body(fxs_world world, const fxs_body_def* body, fxs_body* out) {
  return change_world(world, [&](World& own) {
    const BodyId added = own.add(read_argument<BodyDef>("body", body));
    if (out != nullptr) *out = to_c(added);
  });
}

fxs_status fxs_world_add_bodies(fxs_world world, const fxs_body_def* bodies, uint32_t count, fxs_body* out) {
  return change_world(world, [&](World& own) {
    const std::vector<BodyId> added = own.add_all(read_list<BodyDef>("bodies", bodies, count, limits::bodies));
    if (out != nullptr) std::transform(added.begin(), added.end(), out, as_c);
  });
}

fxs_status fxs_world_add_joint(fxs_world world, const fxs_joint_def* joint, fxs_joint* out) {
  return change_world(world, [&](World& own) {
    const JointId added = own.add_joint(read_argument<JointDef>("joint", joint));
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
