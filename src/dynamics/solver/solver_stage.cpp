#include "dynamics/solver/solver_stage.hpp"

namespace fixstep::detail {

/// For a set that has just been planned, and has one plan.
void SolverStage::solve(const SolverStageData& data, const SolverSet& set, uint32_t slice) {
  const IslandPlan plan = planner_.plan_of(0);
  const SolverInterval interval{data.timing, slice, plan.slices, plan.substeps};
  const SolverData run{data, set, interval};
  solver_.run(run, planner_);
  planner_.review(run, solver_.edges());
  for (uint32_t body = 0; body < set.bodies.size(); ++body) {
    if (planner_.is_driven(body)) data.paths[set.bodies.slots()[body]].driven = true;
    if (interval.end != whole_tick) append(unfinished_, set.bodies.slots()[body]);
  }
}

/// Returns the number of parts.
size_t SolverStage::split(const SolverStageData& data, const SolverSet& set) {
  size_t count = 0;
  fit(part_of_, set.bodies.size());
  for (uint32_t body = 0; body < set.bodies.size(); ++body) {
    uint32_t part = 0;
    while (part < count && parts_[part].plan != planner_.plan_of(body)) ++part;
    if (part == count) {
      if (parts_.size() == count++) parts_.emplace_back();
      parts_[part].plan = planner_.plan_of(body);
      parts_[part].set.clear(data.bodies.slots());
    }
    part_of_[body] = part;
    parts_[part].set.bodies.add(set.bodies.slots()[body]);
  }
  const auto part_with = [&](uint32_t slot_a, uint32_t slot_b) -> SolverSet& {
    return parts_[part_of_[std::min(set.bodies[slot_a], set.bodies[slot_b])]].set;
  };
  for (const SolverContact& contact : set.contacts) append(part_with(contact.slot_a, contact.slot_b).contacts, contact);
  for (const uint32_t slot : set.joints) {
    const JointLink& link = data.joints.links[slot];
    append(part_with(link.a != none ? link.a : link.b, link.b).joints, slot);
  }
  return count;
}

void SolverStage::run(const SolverStageData& data, SolverSet& set, uint32_t slice) {
  if (data.paths.size() < data.bodies.slots()) fit(data.paths, data.bodies.slots());
  if (slice != 0) solver_.impulses().cut_short(set, slice * slice_time);
  planner_.plan(data, set, slice);
  if (planner_.has_one_plan()) return solve(data, set, slice);
  const size_t count = split(data, set);
  for (Part& part : std::span{parts_}.first(count)) {
    planner_.plan(data, part.set, slice);
    FIXSTEP_ASSERT(planner_.has_one_plan());
    solve(data, part.set, slice);
  }
}

void SolverStage::before_pushes(const SolverStageData& data, const SolverSet& set) {
  for (const uint32_t slot : set.bodies.slots()) data.paths[slot].pushed = -data.motions[slot].displacement;
}

void SolverStage::after_pushes(const SolverStageData& data, const SolverSet& set) {
  for (const uint32_t slot : set.bodies.slots()) data.paths[slot].pushed += data.motions[slot].displacement;
}

}  // namespace fixstep::detail
