#include "world/validator.hpp"

#include <stdexcept>
#include <string>

#include "world/engine.hpp"
#include "world/state_check.hpp"

namespace fixstep::detail {
namespace {

void expect(bool holds, const char* rule) {
  if (!holds) throw Error(ErrorCode::InvalidState, "", rule);
}

void validate_derived_columns(const Bodies& bodies) {
  Bodies rebuilt = bodies;
  rebuilt.rebuild_derived();
  expect(bodies.awake.size() == rebuilt.awake.size(), "the list of awake bodies does not match their flags");
  for (const uint32_t slot : rebuilt.awake) {
    const uint32_t rank = bodies.awake_rank[slot];
    expect(rank < bodies.awake.size() && bodies.awake[rank] == slot, "an awake body is not where its rank says");
  }
  expect(bodies.dormant_digest == rebuilt.dormant_digest, "a body that is not awake was changed without being opened");
  for (uint32_t slot = 0; slot < bodies.slots(); ++slot) {
    if (!bodies.has(slot, body_flag::alive)) continue;
    expect(bodies.rotation[slot] == rebuilt.rotation[slot], "a body's rotation does not match its angle");
    expect(bodies.identity[slot] == rebuilt.identity[slot], "a body's identity digest is stale");
    expect(bodies.key[slot] == 0 || bodies.find_key(bodies.key[slot]) == slot, "a body is not found by its key");
    expect(bodies.hot_data()[slot].children == bodies.archetype_of(slot).children.data(), "a body's hot data is stale");
  }
}

void validate_joint_lists(const Joints& joints, const Bodies& bodies) {
  size_t listed = 0;
  for (uint32_t body = 0; body < bodies.slots(); ++body) {
    joints.for_each_of(body, [&](uint32_t slot, BodyId /*other*/) {
      const Joint& joint = joints.slots[slot];
      expect(joint.serial != 0 && (joint.def.a == bodies.id(body) || joint.def.b == bodies.id(body)),
             "a body lists a joint that is not on it");
      ++listed;
    });
  }
  size_t ends = 0;
  for (const Joint& joint : joints.slots) ends += joint.serial == 0 ? 0 : joint.def.a ? 2 : 1;
  expect(listed == ends, "a joint is missing from the list of one of its bodies");
  for (uint32_t slot = 0; slot < joints.slots.size(); ++slot) {
    const JointDef& def = joints.slots[slot].def;
    const JointLink& link = joints.links[slot];
    expect(link.serial == joints.slots[slot].serial && link.type == def.type, "a joint's link is stale");
    expect(!def.a || def.collide_connected ||
               (joints.exempts(def.a.index, def.b.index) && joints.exempts(def.b.index, def.a.index)),
           "a joint does not keep its bodies from colliding");
  }
}

template <class Row>
void validate_table_index(const PairTable<Row>& table) {
  for (uint32_t row = 0; row < table.size(); ++row)
    expect(table.find(table[row].key) == row, "a pair is listed twice, or is not found by its key");
}

void validate_non_moving_index(const NonMovingIndex& index, const Bodies& bodies) {
  for (uint32_t slot = 0; slot < bodies.slots(); ++slot) {
    size_t entries = 0;
    const size_t children = bodies.is_static_or_sleeping(slot) ? bodies.archetype_of(slot).children.size() : 0;
    index.for_each_entry(slot, [&](uint32_t /*entry*/) { ++entries; });
    expect(entries == children, "the index of non-moving bodies does not hold just the static and sleeping ones");
    index.for_each_entry(slot, [&](uint32_t entry) {
      const Aabb box = NonMovingIndex::box_of(bodies, slot, index.child_of(bodies, entry));
      expect(index.boxes().box(entry) == box, "a static or sleeping body has moved from its box in the index");
    });
  }
}

}  // namespace

#ifdef FIXSTEP_VALIDATE
std::atomic<bool> validates_steps = true;
#else
std::atomic<bool> validates_steps = false;
#endif

void validate_world(const World& world) {
  const Engine& engine = engine_of(world);
  const State& state = engine.state;
  try {
    check_state(state);
    validate_derived_columns(state.bodies);
    validate_joint_lists(state.joints, state.bodies);
    validate_table_index(state.pairs.contacts);
    validate_table_index(state.pairs.touches);
    validate_table_index(state.pairs.sensed);
    validate_non_moving_index(engine.non_moving, state.bodies);
    check_parked_pairs(state, engine.non_moving);
    expect(engine.timing == Timing{state.settings}, "the length of a tick does not match the settings");
    expect(world.hash() == world.audit_hash(), "the running hash does not match the state");
  } catch (const Error& error) {
    throw std::logic_error("Fixstep's state is broken at tick " + std::to_string(state.tick) + ": " + error.what());
  }
}

void validate_after_step(const World& world) {
  const State& state = engine_of(world).state;
  if (state.tick % (1 + state.bodies.slots() / 256) == 0) validate_world(world);
}

}  // namespace fixstep::detail
