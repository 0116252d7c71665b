#include "dynamics/joints/breaking.hpp"

namespace fixstep::detail {
namespace {

bool is_overloaded(const Joint& joint) {
  const JointDef& def = joint.def;
  if (def.break_torque && abs(joint.torque) > *def.break_torque) return true;
  return def.break_force && square(raw(joint.force)) > square(def.break_force->raw());
}

}  // namespace

void break_overloaded_joints(const SolverSet& solver_set, Joints& joints, Bodies& bodies, Motions& motions,
                             EventLog& events) {
  for (const uint32_t slot : solver_set.joints) {
    if (!joints.links[slot].breakable || !is_overloaded(joints.slots[slot])) continue;
    const JointDef& def = joints.slots[slot].def;
    PairKey ends{def.b.index, def.a ? def.a.index : none};
    if (def.a && bodies.older(ends.b, ends.a)) ends = ends.flipped();
    events.add(EventType::JointBreak, {whole_tick, 0}, ends).joint = joints.id(slot);
    for (const uint32_t body : {ends.a, ends.b}) {
      if (body == none || !solver_set.bodies.contains(body)) continue;
      bodies.calm_ticks[body] = 0;
      motions.raise(body, motion_flag::kept_awake);
    }
    joints.remove(slot);
  }
}

}  // namespace fixstep::detail
