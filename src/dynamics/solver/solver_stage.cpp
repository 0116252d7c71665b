#include "dynamics/solver/solver_stage.hpp"

namespace fixstep::detail {
namespace {

void join_islands(const Joints& joints, SolverSet& set) {
  set.islands.reset(set.bodies.size());
  const auto join = [&](uint32_t slot_a, uint32_t slot_b) {
    const uint32_t a = set.bodies[slot_a];
    const uint32_t b = set.bodies[slot_b];
    if (a != none && b != none) set.islands.join(a, b);
  };
  for (const SolverContact& contact : set.contacts) join(contact.slot_a, contact.slot_b);
  for (const uint32_t slot : set.joints) {
    if (const JointDef& def = joints.slots[slot].def; def.a) join(def.a.index, def.b.index);
  }
  set.islands.flatten();
}

}  // namespace

void SolverStage::run(const SolverStageData& data, SolverSet& set) {
  join_islands(data.joints, set);
  solver_.run({data, set, {data.timing, 0, tick_slices, data.timing.substeps}});
}

}  // namespace fixstep::detail
