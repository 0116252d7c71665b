#include "capi/field_writers.hpp"
#include "capi/objects.hpp"
#include "fixstep/debug_draw.hpp"

namespace fixstep::detail::capi {
namespace {

/// Calls `write(number, body)` for each body, once all are known to exist.
template <class Write>
void for_each_given(const World& world, const fxs_body* bodies, uint32_t count, Write write) {
  const std::span<const fxs_body> given = items(bodies, count, "bodies");
  for (size_t i = 0; i < given.size(); ++i) {
    if (!world.contains(body_id(given[i]))) throw Error(ErrorCode::StaleHandle, item_name("bodies", i), "is no body");
  }
  for (size_t i = 0; i < given.size(); ++i) write(i, body_id(given[i]));
}

}  // namespace
}  // namespace fixstep::detail::capi

using namespace fixstep;
using namespace fixstep::detail::capi;

fxs_status fxs_world_bodies(fxs_world world, fxs_body* out, uint32_t capacity, uint32_t* total) {
  return read_world(world, [&](const World& own) {
    if (capacity == 0) {
      required(total, "total") = own.body_count();
    } else {
      write_list(Output{out, sizeof *out, capacity}, total, own.bodies());
    }
  });
}

fxs_status fxs_world_joints(fxs_world world, fxs_joint* out, uint32_t capacity, uint32_t* total) {
  return read_world(world, [&](const World& own) {
    write_list(Output{out, sizeof *out, capacity}, total, own.joints());
  });
}

fxs_status fxs_world_moved_bodies(fxs_world world, fxs_body* out, uint32_t capacity, uint32_t* total) {
  return read_world(world, [&](const World& own) {
    thread_local std::vector<BodyId> moved;
    own.moved_bodies(moved);
    write_list(Output{out, sizeof *out, capacity}, total, moved);
  });
}

fxs_status fxs_world_find_by_index(fxs_world world, uint32_t index, fxs_body* out) {
  return read_world(world, [&](const World& own) { required(out, "out") = to_c(own.find_by_index(index)); });
}

fxs_status fxs_world_find_by_key(fxs_world world, uint64_t key, fxs_body* out) {
  return read_world(world, [&](const World& own) { required(out, "out") = to_c(own.find_by_key(key)); });
}

fxs_status fxs_world_find_by_name(fxs_world world, const char* name, fxs_body* out) {
  return read_world(world,
                    [&](const World& own) { required(out, "out") = to_c(own.find_by_name(&required(name, "name"))); });
}

fxs_status fxs_world_find_joint(fxs_world world, const char* name, fxs_joint* out) {
  return read_world(world,
                    [&](const World& own) { required(out, "out") = to_c(own.find_joint(&required(name, "name"))); });
}

fxs_status fxs_world_states(fxs_world world, const fxs_body* bodies, uint32_t count, fxs_body_state* out,
                            uint32_t out_size) {
  return read_world(world, [&](const World& own) {
    const Output states{out, out_size, count};
    for_each_given(own, bodies, count, [&](size_t i, BodyId body) {
      fxs_body_state state = to_c(own.state(body));
      state.key = own.key(body);
      states.write(state, i);
    });
  });
}

fxs_status fxs_world_transforms(fxs_world world, const fxs_body* bodies, uint32_t count, fxs_transform* out) {
  return read_world(world, [&](const World& own) {
    items(out, count, "out");
    for_each_given(own, bodies, count, [&](size_t i, BodyId body) {
      const BodyState state = own.state(body);
      out[i] = {to_c(state.position), to_c(state.angle)};
    });
  });
}

fxs_status fxs_world_transforms_3d(fxs_world world, const fxs_body* bodies, uint32_t count, fxs_transform3* out) {
  return read_world(world, [&](const World& own) {
    items(out, count, "out");
    for_each_given(own, bodies, count, [&](size_t i, BodyId body) {
      const Transform3D pose = transform_3d(own.state(body));
      out[i] = {to_c(pose.position), to_c(pose.rotation)};
    });
  });
}

fxs_status fxs_world_volume_stamps(fxs_world world, const fxs_body* bodies, uint32_t count, uint64_t* out) {
  return read_world(world, [&](const World& own) {
    items(out, count, "out");
    for_each_given(own, bodies, count, [&](size_t i, BodyId body) { out[i] = volume_stamp(own, body); });
  });
}

fxs_status fxs_world_float_transforms(fxs_world world, const fxs_body* bodies, uint32_t count, float* out) {
  return read_world(world, [&](const World& own) {
    items(out, count, "out");
    for_each_given(own, bodies, count, [&](size_t i, BodyId body) {
      const BodyState state = own.state(body);
      out[3 * i] = state.position.x.to_float();
      out[3 * i + 1] = state.position.y.to_float();
      out[3 * i + 2] = state.angle.to_float();
    });
  });
}

fxs_status fxs_body_exists(fxs_world world, fxs_body body, fxs_bool* out) {
  return read_world(world, [&](const World& own) { required(out, "out") = own.contains(body_id(body)); });
}

fxs_status fxs_body_name(fxs_world world, fxs_body body, const char** name, size_t* size) {
  return read_world(world, [&](const World& own) {
    thread_local std::string lent;
    const char*& text = required(name, "name");
    lent = own.name(body_id(body));
    text = lent.c_str();
    if (size != nullptr) *size = lent.size();
  });
}

fxs_status fxs_body_mass(fxs_world world, fxs_body body, fxs_fixed* out) {
  return read_world(world, [&](const World& own) { required(out, "out") = to_c(own.mass(body_id(body))); });
}

fxs_status fxs_body_definition(fxs_world world, fxs_body body, fxs_body_def* out) {
  return read_world(world, [&](const World& own) {
    thread_local Loans loans;
    BodyDef definition = own.definition(body_id(body));
    definition.shapes.reset();
    write_record(out, definition, loans);
  });
}

fxs_status fxs_body_shapes(fxs_world world, fxs_body body, fxs_shape* out, uint32_t out_size, uint32_t capacity,
                           uint32_t* total) {
  return read_world(world, [&](const World& own) {
    thread_local Loans loans;
    write_records(Output{out, out_size, capacity}, total, own.definition(body_id(body)).shapes.value(), loans);
  });
}

fxs_status fxs_joint_exists(fxs_world world, fxs_joint joint, fxs_bool* out) {
  return read_world(world, [&](const World& own) { required(out, "out") = own.contains(joint_id(joint)); });
}

fxs_status fxs_joint_definition(fxs_world world, fxs_joint joint, fxs_joint_def* out) {
  return read_world(world, [&](const World& own) {
    thread_local Loans loans;
    write_record(out, own.definition(joint_id(joint)), loans);
  });
}

fxs_status fxs_joint_reaction(fxs_world world, fxs_joint joint, fxs_vec2* force, fxs_fixed* torque) {
  return read_world(world, [&](const World& own) {
    const JointReaction reaction = own.reaction(joint_id(joint));
    required(torque, "torque");
    required(force, "force") = to_c(reaction.force);
    *torque = to_c(reaction.torque);
  });
}
