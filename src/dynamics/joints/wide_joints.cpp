#include "dynamics/joints/wide_joints.hpp"

namespace fixstep::detail {
namespace {

/// Calls `visit(slot)` for each body that the joint can move.
template <class Visit>
void for_each_member(const SolverData& data, const JointDef& def, Visit visit) {
  for (const BodyId body : {def.a, def.b}) {
    if (body && yields(data.bodies.archetype_of(body.index).motion_type)) visit(body.index);
  }
}

void raise_flags(const SolverData& data, const JointDef& def, uint16_t flags) {
  for_each_member(data, def, [&](uint32_t slot) { data.motions.raise(slot, flags); });
}

}  // namespace

uint32_t WideJoints::add_end(const SolverData& data, uint32_t slot) {
  const Archetype& archetype = data.bodies.archetype_of(slot);
  const Motion& motion = data.motions[slot];
  const auto end = static_cast<uint32_t>(ends_.size());
  const int64_t angle = data.motions.angle_at(slot, data.interval.start);
  if (yields(archetype.motion_type)) {
    const uint32_t number = data.solver_set.bodies[slot];
    FIXSTEP_ASSERT(number != none);
    if (end_of_number_[number] != none) return end_of_number_[number];
    end_of_number_[number] = end;
    append(members_, {end, number, angle, {}});
  } else if (motion.moves()) {
    const int64_t span = data.interval.end - data.interval.start;
    append(kinematics_, {end, angle, {after(motion.displacement, span), after(motion.rotation, span)}});
  }
  const int64_t spin_limit = std::min(archetype.inverse_spin_radius, int64_t{1} << 46) << 10;
  append(ends_, {mean_velocity(data.timing, data.motions[slot]), {}, rotation_of(angle), spin_limit});
  return end;
}

void WideJoints::add(const SolverData& data, uint32_t slot, const JointInertia& inertia, SolverBodies& bodies) {
  if (active_.empty()) {
    timing_ = JointTiming{data.interval};
    ends_.assign(1, {});
    end_of_number_.assign(bodies.count(), none);
  }
  const Joint& joint = data.joints.slots[slot];
  const JointDef& def = joint.def;
  Active& active = active_.emplace_back();
  active.slot = slot;
  active.a = def.a ? add_end(data, def.a.index) : 0;
  active.b = add_end(data, def.b.index);
  const Motions& motions = data.motions;
  const int64_t now = data.interval.start;
  const Vec apart =
      motions.center_at(def.b.index, now) - (def.a ? motions.center_at(def.a.index, now) : raw(def.target));
  active.rows.begin(joint, def.a ? &data.bodies.archetype_of(def.a.index) : nullptr,
                    data.bodies.archetype_of(def.b.index), apart, motions, timing_, data.interval);
  const uint32_t a = def.a ? data.solver_set.bodies[def.a.index] : none;
  const uint32_t b = data.solver_set.bodies[def.b.index];
  active.rows.slow_turning(inertia.turn_factor(a), inertia.turn_factor(b));
  active.rows.update_rows(ends_[active.a], ends_[active.b]);
  bodies.expect_speed(std::min(a, b), active.rows.expected_speed(ends_[active.a], ends_[active.b], timing_));
  if ((a == none || b == none) && def.a && motions[a == none ? def.a.index : def.b.index].moves())
    raise_flags(data, def, motion_flag::kept_awake);
}

void WideJoints::clear() {
  active_.clear();
  members_.clear();
  kinematics_.clear();
}

void WideJoints::read_velocities(const SolverBodies& bodies) {
  for (Member& member : members_) ends_[member.end].velocity = member.before = bodies.velocity(member.number);
}

void WideJoints::write_velocities(SolverBodies& bodies) const {
  for (const Member& member : members_) {
    const Twist& now = ends_[member.end].velocity;
    bodies.change_velocity(member.number, {now.linear - member.before.linear, now.angular - member.before.angular});
  }
}

void WideJoints::follow_motion(const SolverBodies& bodies, uint32_t substeps_done) {
  const auto place = [](JointBody& end, const Twist& motion, int64_t angle) {
    if (motion.angular != end.motion.angular) end.rotation = rotation_of(angle + motion.angular);
    end.motion = motion;
  };
  for (const Member& member : members_) place(ends_[member.end], bodies.motion(member.number), member.start_angle);
  for (const Kinematic& kinematic : kinematics_) {
    const Twist motion{kinematic.motion.linear * substeps_done / timing_.substeps,
                       kinematic.motion.angular * substeps_done / timing_.substeps};
    place(ends_[kinematic.end], motion, kinematic.start_angle);
  }
}

void WideJoints::warm_start(SolverBodies& bodies) {
  read_velocities(bodies);
  for (const Active& joint : active_) joint.rows.warm_start(ends_[joint.a], ends_[joint.b]);
  write_velocities(bodies);
}

void WideJoints::solve(SolverBodies& bodies) {
  read_velocities(bodies);
  for (Active& joint : active_) joint.rows.solve(ends_[joint.a], ends_[joint.b], timing_);
  write_velocities(bodies);
}

void WideJoints::relax(SolverBodies& bodies, uint32_t substep) {
  follow_motion(bodies, substep + 1);
  read_velocities(bodies);
  for (Active& joint : active_) {
    joint.rows.update_rows(ends_[joint.a], ends_[joint.b]);
    joint.rows.relax(ends_[joint.a], ends_[joint.b], timing_);
  }
  write_velocities(bodies);
}

void WideJoints::finish(const SolverData& data) {
  const int64_t negligible_speed = negligible_drive_speed(data.settings);
  for (const Active& active : active_) {
    Joint& joint = data.joints.slots[active.slot];
    active.rows.store(joint, data.interval);
    if (joint.impulse != decltype(joint.impulse){}) raise_flags(data, joint.def, motion_flag::loaded);
    if (active.rows.is_driving(negligible_speed, data.interval)) raise_flags(data, joint.def, motion_flag::kept_awake);
  }
}

}  // namespace fixstep::detail
