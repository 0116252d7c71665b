#include "dynamics/joints/joint_solver.hpp"

namespace fixstep::detail {
namespace {

/// A mover may be part of the way along its flight already; these give where that flight was as the tick began.
Vec start_center(const Tick& tick, uint32_t slot) {
  return raw(tick.bodies.center[slot]) - after(tick.motions[slot].displacement, tick.motions[slot].local_time);
}

int64_t start_angle(const Tick& tick, uint32_t slot) {
  return tick.bodies.angle[slot].raw() - after(tick.motions[slot].rotation, tick.motions[slot].local_time);
}

/// Calls `visit(slot)` for each body that the joint can move.
template <class Visit>
void for_each_member(const Tick& tick, const JointDef& def, Visit visit) {
  for (const BodyId body : {def.a, def.b}) {
    if (body && yields(tick.bodies.archetype_of(body.index).motion_type)) visit(body.index);
  }
}

void raise_flags(Tick& tick, const JointDef& def, uint16_t flags) {
  for_each_member(tick, def, [&](uint32_t slot) { tick.motions[slot].flags |= flags; });
}

bool is_overloaded(const Joint& joint) {
  const JointDef& def = joint.def;
  if (def.break_torque && abs(joint.torque) > *def.break_torque) return true;
  return def.break_force && square(raw(joint.force)) > square(def.break_force->raw());
}

void break_joint(Tick& tick, uint32_t slot) {
  const JointDef& def = tick.joints.slots[slot].def;
  PairKey ends{def.b.index, none};
  if (def.a)
    ends = tick.bodies.older(def.a.index, ends.a) ? PairKey{def.a.index, ends.a} : PairKey{ends.a, def.a.index};
  tick.events.add(EventType::JointBreak, {whole_tick, 0}, ends).joint = tick.joints.id(slot);
  for_each_member(tick, def, [&](uint32_t body) { tick.bodies.calm_ticks[body] = 0; });
  raise_flags(tick, def, motion_flag::sleepless);
}

}  // namespace

uint32_t JointSolver::add_end(const Tick& tick, uint32_t slot) {
  const Archetype& kind = tick.bodies.archetype_of(slot);
  const Motion& motion = tick.motions[slot];
  const auto end = static_cast<uint32_t>(ends_.size());
  const int64_t angle = start_angle(tick, slot);
  if (yields(kind.motion_type)) {
    if (end_of_number_[motion.record] != none) return end_of_number_[motion.record];
    end_of_number_[motion.record] = end;
    append(members_, {end, motion.record, angle, {}});
  } else if (motion.moves()) {
    append(drivers_, {end, angle, {motion.displacement, motion.rotation}});
  }
  const int64_t spin_limit = std::min(kind.inverse_spin_radius, int64_t{1} << 46) << 10;
  append(ends_, {mean_velocity(tick, slot), {}, rotation_of(angle), spin_limit});
  return end;
}

void JointSolver::add_joint(Tick& tick, uint32_t slot, SolverBodies& bodies) {
  const Joint& joint = tick.joints.slots[slot];
  const JointDef& def = joint.def;
  Active& active = active_.emplace_back();
  active.slot = slot;
  active.a = def.a ? add_end(tick, def.a.index) : 0;
  active.b = add_end(tick, def.b.index);
  const Vec apart = start_center(tick, def.b.index) - (def.a ? start_center(tick, def.a.index) : raw(def.target));
  const int64_t angle = start_angle(tick, def.b.index) - (def.a ? start_angle(tick, def.a.index) : 0) -
                        def.reference_angle.value_or(0).raw();
  active.rows.begin(joint, def.a ? &tick.bodies.archetype_of(def.a.index) : nullptr,
                    tick.bodies.archetype_of(def.b.index), apart, angle, clock_);
  active.rows.aim(ends_[active.a], ends_[active.b]);

  const uint32_t a = def.a ? tick.motions[def.a.index].record : none;
  const uint32_t b = tick.motions[def.b.index].record;
  bodies.expect_speed(std::min(a, b), active.rows.expected_speed(ends_[active.a], ends_[active.b], clock_));
  if (a != none && b != none) {
    bodies.join(a, b);
  } else if (def.a && tick.motions[a == none ? def.a.index : def.b.index].moves()) {
    raise_flags(tick, def, motion_flag::sleepless);
  }
}

void JointSolver::begin(Tick& tick, std::span<const uint32_t> joints, SolverBodies& bodies) {
  active_.clear();
  members_.clear();
  drivers_.clear();
  if (joints.empty()) return;
  clock_ = JointClock{tick.timing};
  ends_.assign(1, {});
  end_of_number_.assign(bodies.count(), none);
  for (const uint32_t slot : joints) add_joint(tick, slot, bodies);
}

void JointSolver::read_velocities(const SolverBodies& bodies) {
  for (Member& member : members_) ends_[member.end].velocity = member.before = bodies.velocity(member.number);
}

void JointSolver::write_velocities(SolverBodies& bodies) const {
  for (const Member& member : members_) {
    const Twist& now = ends_[member.end].velocity;
    bodies.change_velocity(member.number, {now.linear - member.before.linear, now.angular - member.before.angular});
  }
}

void JointSolver::follow_motion(const SolverBodies& bodies, uint32_t substeps_done) {
  const auto place = [](JointBody& end, const Twist& motion, int64_t angle) {
    if (motion.angular != end.motion.angular) end.rotation = rotation_of(angle + motion.angular);
    end.motion = motion;
  };
  for (const Member& member : members_) place(ends_[member.end], bodies.motion(member.number), member.start_angle);
  for (const Driver& driver : drivers_) {
    const Twist motion{driver.motion.linear * substeps_done / clock_.substeps,
                       driver.motion.angular * substeps_done / clock_.substeps};
    place(ends_[driver.end], motion, driver.start_angle);
  }
}

void JointSolver::warm_start(SolverBodies& bodies, uint32_t /*substep*/) {
  read_velocities(bodies);
  for (const Active& joint : active_) joint.rows.warm_start(ends_[joint.a], ends_[joint.b]);
  write_velocities(bodies);
}

void JointSolver::solve(SolverBodies& bodies, uint32_t /*substep*/) {
  read_velocities(bodies);
  for (Active& joint : active_) joint.rows.solve(ends_[joint.a], ends_[joint.b], clock_);
  write_velocities(bodies);
}

void JointSolver::relax(SolverBodies& bodies, uint32_t substep) {
  follow_motion(bodies, substep + 1);
  read_velocities(bodies);
  for (Active& joint : active_) {
    joint.rows.aim(ends_[joint.a], ends_[joint.b]);
    joint.rows.relax(ends_[joint.a], ends_[joint.b], clock_);
  }
  write_velocities(bodies);
}

void JointSolver::finish(Tick& tick) {
  const int64_t creep = tick.settings.settle_speed.raw() / 64;
  for (const Active& active : active_) {
    Joint& joint = tick.joints.slots[active.slot];
    active.rows.store(joint, tick.timing.rate);
    if (joint.impulse != decltype(joint.impulse){}) raise_flags(tick, joint.def, motion_flag::loaded);
    if (active.rows.is_driving(creep, tick.timing.rate)) raise_flags(tick, joint.def, motion_flag::sleepless);
    if (is_overloaded(joint)) break_joint(tick, active.slot);
    tick.joints.refresh_digest(active.slot);
  }
}

void JointSolver::remove_broken(Joints& joints) {
  for (const Active& active : active_) {
    if (is_overloaded(joints.slots[active.slot])) joints.remove(active.slot);
  }
  active_.clear();
}

}  // namespace fixstep::detail
