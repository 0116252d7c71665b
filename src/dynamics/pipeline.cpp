#include "dynamics/pipeline.hpp"

#include "dynamics/joints/breaking.hpp"
#include "dynamics/step/contact_events.hpp"
#include "dynamics/step/hit_events.hpp"

namespace fixstep::detail {

Pipeline::Pipeline(State& state, NonMovingIndex& non_moving)
    : state_(state),
      non_moving_(non_moving),
      motions_(state.bodies),
      broadphase_(state.bodies, non_moving),
      pair_lists_(state.bodies, state.joints, broadphase_, filters_),
      reports_(state.pairs.touches),
      waker_(state.bodies, state.pairs, state.joints, non_moving),
      table_(state.bodies, non_moving, forces_),
      clear_table_(motions_, non_moving),
      clear_discs_(motions_, non_moving) {}

// Each stage is handed the data sets that it needs, and can reach no others. Its `...Data` struct names them, and says
// by `const` which it only reads.
void Pipeline::step(const Timing& timing, const Workers& workers, const PairFilter& filter, Profiler* profiler) {
  const WorldSettings& settings = state_.settings;
  Bodies& bodies = state_.bodies;
  events_.clear();
  motions_.begin_tick();
  filters_.begin(bodies, state_.ignored, filter);
  forces_.sum(settings, timing, bodies, state_.pending_forces);

  const VelocityData velocity_data{settings, timing, forces_, bodies, motions_};
  const bool on_table = TableStage::is_needed(bodies);
  if (on_table) table_.run(velocity_data, waker_, workers.simd);
  std::span<const uint32_t> without_motion = on_table ? table_.left() : std::span{bodies.awake};
  std::span<const uint32_t> with_motion = on_table ? table_.taken() : std::span<const uint32_t>{};
  const bool unforced = forces_.empty() && !filters_.any() && may_be_clear(workers);
  clear_ = unforced && on_table && without_motion.empty() && clear_table_.holds();
  if (unforced && !on_table && clear_discs_.is_worth_trying()) {
    integrate_velocities(velocity_data, workers, std::exchange(without_motion, {}));
    with_motion = bodies.awake;
    clear_ = clear_discs_.holds();
  }
  if (clear_) {
    solver_set_.clear(bodies.slots());
    lap(profiler, &StepProfile::integrate_velocities_ns);
    if (profiler != nullptr) profiler->profile().awake_bodies = bodies.awake.size();
  } else {
    velocities_.run(velocity_data, workers, broadphase_, without_motion, with_motion);
    lap(profiler, &StepProfile::integrate_velocities_ns);
    interact(timing, workers, profiler);
  }

  if (on_table) table_.turn_balls(velocity_data);
  const StoppedBodies& stopped = positions_.run({settings, timing, workers, bodies, motions_, events_});
  lap(profiler, &StepProfile::integrate_positions_ns);

  waker_.finish_late_wakes();
  if (!stopped.out_of_play.empty()) {
    disable_bodies(bodies, stopped.out_of_play);
    end_contacts_of_disabled(bodies, state_.pairs.touches, events_);
    end_overlaps_of_disabled(bodies, state_.pairs.sensed, events_);
  }
  if (!stopped.ready_to_sleep.empty())
    sleep_.run({stopped.ready_to_sleep, solver_set_, bodies, state_.pairs, non_moving_});
  lap(profiler, &StepProfile::sleep_ns);

  events_.finish(bodies, workers);
  lap(profiler, &StepProfile::events_ns);
}

/// Like the SIMD kernels, the short cuts are off when a world asks for the plain path, so that tests can compare the
/// two.
bool Pipeline::may_be_clear(const Workers& workers) const {
  const auto is_idle = [](const auto& table) { return table.first_active() == table.size(); };
  const Pairs& pairs = state_.pairs;
  return workers.simd && state_.joints.slots.empty() && is_idle(pairs.contacts) && is_idle(pairs.touches) &&
         is_idle(pairs.sensed) && state_.bodies.disturbed_statics.empty();
}

uint64_t Pipeline::coast(const Timing& timing, const Workers& workers, uint64_t most) {
  Bodies& bodies = state_.bodies;
  if (!bodies.archetypes.any_that_curves() || bodies.archetypes.any_zone() || state_.settings.gravity != Vec2{} ||
      !may_be_clear(workers))
    return 0;
  motions_.begin_tick();
  motions_.end_tick();
  return table_.coast({state_.settings, timing, forces_, bodies, motions_}, clear_table_, most);
}

/// The stages in which bodies meet.
void Pipeline::interact(const Timing& timing, const Workers& workers, Profiler* profiler) {
  const WorldSettings& settings = state_.settings;
  Bodies& bodies = state_.bodies;
  Joints& joints = state_.joints;
  PairTable<Contact>& contacts = state_.pairs.contacts;
  PairTable<Touch>& touching = state_.pairs.touches;
  PairTable<Touch>& sensed = state_.pairs.sensed;
  reports_.begin_tick();

  pair_lists_.find(settings, workers, motions_);
  lap(profiler, &StepProfile::find_pairs_ns);

  // Movers go first, since the other bodies treat them as kinematic.
  if (has_pairs(PairKind::Mover) || !state_.paths.rows.empty()) {
    movers_.run({settings, timing, forces_, state_.paths, non_moving_, broadphase_, bodies, motions_, reports_, waker_,
                 pair_lists_});
    lap(profiler, &StepProfile::movers_ns);
    if (profiler != nullptr) profiler->profile().out_of_budget += movers_.count_out_of_budget();
  }

  narrow_phase_.run({settings, timing, workers, forces_, joints, non_moving_, broadphase_, contacts, pair_cache_,
                     solver_set_, reports_, waker_, bodies, motions_, pair_lists_});
  lap(profiler, &StepProfile::collide_ns);

  const SolverStageData solver_data{settings,      timing,   workers, forces_,     bodies,   motions_,
                                    solved_paths_, contacts, joints,  pair_cache_, reports_, pair_lists_};
  if (!solver_set_.bodies.empty()) {
    solver_.run(solver_data, solver_set_, 0);
    lap(profiler, &StepProfile::solver_ns);
  }

  if (has_pairs(PairKind::Push)) {
    SolverStage::before_pushes(solver_data, solver_set_);
    crowd_.run({settings, timing, workers, non_moving_, broadphase_, bodies, motions_, reports_, waker_, pair_lists_});
    SolverStage::after_pushes(solver_data, solver_set_);
    lap(profiler, &StepProfile::crowd_ns);
  }

  // Last of those that redirect bodies, so that it guards the rest: no path that they chose can cross a wall.
  const bool continuous = needs_continuous_collision();
  if (continuous) {
    continuous_collision_.run({settings,    timing,        workers,  forces_,     non_moving_, pair_cache_, bodies,
                               motions_,    reports_,      waker_,   broadphase_, pair_lists_, solver_,     solver_data,
                               solver_set_, solved_paths_, contacts, joints,      table_,      events_});
    lap(profiler, &StepProfile::continuous_collision_ns);
  }
  if (!solver_set_.bodies.empty()) solver_.finish(reports_);
  if (profiler != nullptr) count_work(profiler->profile(), continuous);

  if (!solver_set_.joints.empty()) break_overloaded_joints(solver_set_, joints, bodies, motions_, events_);
  if (!joints.slots.empty()) joints.close_unchanged();
  raise_contact_events(reports_, touching, events_);
  if (reports_.has_impulses()) raise_hit_events(reports_, bodies, events_);
  lap(profiler, &StepProfile::events_ns);

  if (has_pairs(PairKind::Sensor) || sensed.first_active() != sensed.size()) {
    sensors_.run({settings, motions_, broadphase_, pair_lists_, sensed, events_});
    lap(profiler, &StepProfile::sensors_ns);
  }
}

std::vector<Aabb> Pipeline::grid_cells() const {
  if (!clear_) return broadphase_.cells();
  // The last step needed no grid, so this sorts the bodies as they stand.
  Motions still{state_.bodies};
  still.begin_tick();
  Broadphase grid{state_.bodies, non_moving_};
  do {
    grid.begin({}, state_.settings.cell_size, 1);
    add_swept_boxes(still, state_.bodies.awake, grid, grid.buffer(0));
  } while (!grid.sort({}));
  return grid.cells();
}

void Pipeline::count_work(StepProfile& profile, bool continuous) const {
  profile.awake_bodies = state_.bodies.awake.size();
  for (const PairKind kind : {PairKind::Impulse, PairKind::Push, PairKind::Mover, PairKind::Sensor})
    profile.pairs += pair_lists_.of(kind).size();
  profile.contacts = state_.pairs.contacts.size() - state_.pairs.contacts.first_active();
  profile.joints = solver_set_.joints.size();
  for (uint32_t body = 0; body < solver_set_.bodies.size(); ++body)
    profile.islands += solver_set_.islands.flat_root(body) == body ? 1 : 0;
  if (!continuous) return;
  profile.impacts = continuous_collision_.impact_count();
  profile.out_of_budget += continuous_collision_.count_out_of_budget();
}

}  // namespace fixstep::detail
