#include "dynamics/joints/joint_inertia.hpp"

#include "dynamics/collide/material.hpp"

namespace fixstep::detail {

void JointInertia::begin(uint32_t body_count) {
  sums_.assign(body_count, 0);
  any_ = false;
}

void JointInertia::add_joint(const SolverData& data, uint32_t slot) {
  const Joint& joint = data.joints.slots[slot];
  const JointDef& def = joint.def;
  // Its bodies cannot turn against each other, and its impulses are not all at the anchors.
  if (def.type == JointType::Prismatic) return;
  const auto add_end = [&](BodyId end, Vec2 anchor, BodyId other) {
    const Archetype& body = data.bodies.archetype_of(end.index);
    if (body.gyration == 0) return;
    const int64_t share = other ? share_of(body, data.bodies.archetype_of(other.index)) : unit_one;
    const int64_t lever = scale<80 - arm_bits>(rough_length(raw(anchor) - body.local_center), body.inverse_spin_radius);
    add(data.solver_set.bodies[end.index],
        stiffness(tension_of(joint, data.interval), portion(body.inverse_spin_radius, data.interval.seconds),
                  portion(std::min(lever, int64_t{1} << 48), share)));
  };
  if (def.a) add_end(def.a, def.anchor_a, def.b);
  add_end(def.b, def.anchor_b, def.a);
}

/// Contacts and applied torques use a body's true inertia. Against those, joints that used another would upset the
/// balance.
void JointInertia::finish(const SolverData& data) {
  if (!any_) return;
  const SlotNumbers& numbers = data.solver_set.bodies;
  for (const SolverContact& contact : data.solver_set.contacts) {
    for (const uint32_t slot : {contact.slot_a, contact.slot_b}) {
      if (numbers.contains(slot)) sums_[numbers[slot]] = 0;
    }
  }
  for (uint32_t body = 0; body < sums_.size(); ++body) {
    if (sums_[body] > stable && data.forces.spin_change(numbers.slots()[body]) != 0) sums_[body] = 0;
  }
}

}  // namespace fixstep::detail
