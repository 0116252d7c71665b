#pragma once

#include "dynamics/ccd/continuous_collision.hpp"
#include "dynamics/collide/narrow_phase.hpp"
#include "dynamics/crowd/crowd_stage.hpp"
#include "dynamics/integrate/positions.hpp"
#include "dynamics/integrate/velocities.hpp"
#include "dynamics/islands/sleep.hpp"
#include "dynamics/movers/mover_stage.hpp"
#include "dynamics/sensors/sensor_stage.hpp"
#include "dynamics/solver/solver_stage.hpp"
#include "dynamics/step/profiler.hpp"
#include "dynamics/table/clear_discs.hpp"
#include "dynamics/table/clear_table.hpp"
#include "state/state.hpp"

namespace fixstep::detail {

/// Steps the bodies of one state. `step` is the place to start reading; docs/architecture.md draws it.
///
/// All that it owns is working memory, kept so that a warm step allocates nothing. A new pipeline gives the same bits.
class Pipeline {
 public:
  /// The index must hold the state's static and sleeping bodies.
  Pipeline(State& state, NonMovingIndex& non_moving);
  Pipeline(const Pipeline&) = delete;
  Pipeline& operator=(const Pipeline&) = delete;
  ~Pipeline() = default;

  /// If the game's filter throws, this pipeline must not be used again. `profiler` may be null.
  void step(const Timing& timing, const Workers& workers, const PairFilter& filter, Profiler* profiler);

  /// For a world with no pending force, ignored pair or filter: takes up to `most` ticks in which balls only coast, and
  /// returns how many. They raise no event, and none leaves the world settled. A step must follow.
  uint64_t coast(const Timing& timing, const Workers& workers, uint64_t most);

  /// What the last step left.
  [[nodiscard]] std::span<const Event> events() const { return events_.events(); }
  [[nodiscard]] const Motions& motions() const { return motions_; }
  [[nodiscard]] const Broadphase& broadphase() const { return broadphase_; }
  /// For debug drawing: the cell of each awake convex child.
  [[nodiscard]] std::vector<Aabb> grid_cells() const;
  std::span<const IgnorePair> refused_pairs() { return filters_.refusals(); }
  /// Forgets that step, as when the state is replaced.
  void clear() {
    motions_.clear();
    events_.clear();
    clear_table_.forget();
    clear_discs_.forget();
  }

 private:
  [[nodiscard]] bool has_pairs(PairKind kind) const { return !pair_lists_.of(kind).empty(); }
  [[nodiscard]] bool needs_continuous_collision() const {
    return has_pairs(PairKind::Impulse) || has_pairs(PairKind::Sensor) || solver_.has_unfinished();
  }
  [[nodiscard]] bool may_be_clear(const Workers& workers) const;
  void interact(const Timing& timing, const Workers& workers, Profiler* profiler);
  void count_work(StepProfile& profile, bool continuous) const;

  State& state_;
  NonMovingIndex& non_moving_;
  bool clear_ = false;  ///< Whether the last step skipped the stages in which bodies meet.

  // What passes from stage to stage.
  ExternalForces forces_;
  Motions motions_;
  Broadphase broadphase_;
  PairFilters filters_;
  PairLists pair_lists_;
  PairCache pair_cache_;
  SolverSet solver_set_;
  SolvedPaths solved_paths_;
  ContactReports reports_;
  Waker waker_;
  EventLog events_;

  // The stages. Each keeps its scratch memory to itself.
  TableStage table_;
  ClearTable clear_table_;
  ClearDiscs clear_discs_;
  VelocityStage velocities_;
  MoverStage movers_;
  NarrowPhase narrow_phase_;
  SolverStage solver_;
  CrowdStage crowd_;
  ContinuousCollision continuous_collision_;
  SensorStage sensors_;
  PositionStage positions_;
  SleepStage sleep_;
};

}  // namespace fixstep::detail
