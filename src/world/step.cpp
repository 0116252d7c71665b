#include "dynamics/ccd/continuous_collision.hpp"
#include "dynamics/crowd/crowd_stage.hpp"
#include "dynamics/integrate/positions.hpp"
#include "dynamics/integrate/velocities.hpp"
#include "dynamics/islands/sleep.hpp"
#include "dynamics/islands/waking.hpp"
#include "dynamics/movers/mover_stage.hpp"
#include "dynamics/sensors/sensor_stage.hpp"
#include "dynamics/solver/contact_solver.hpp"
#include "world/engine.hpp"

namespace fixstep::detail {

struct BodyStages {
  MoverStage movers;
  NarrowPhase narrow_phase;
  RestingSolver resting_solver;
  PushStage push;
  ImpactStage impacts;
  SensorStage sensors;
  LandingStage landing;
  SleepStage sleep;
};

Stages::Stages() : bodies(std::make_unique<BodyStages>()) {}
Stages::~Stages() = default;

namespace {

void run_stages(Engine& engine) {
  State& state = engine.state;
  Tick& tick = engine.tick;
  BodyStages& stages = *engine.stages.bodies;
  tick.events.clear();
  tick.pair_lists.filters().begin(state.bodies, state.ignored, engine.pair_filter);

  launch_all(tick, state.pending_forces);
  tick.pair_lists.find(tick.workers, tick.motions);
  stages.movers.run(tick);
  stages.narrow_phase.run(tick);
  stages.resting_solver.run(tick, stages.narrow_phase);
  stages.push.run(tick);
  end_touches(state.pairs.touches, EventType::ContactEnd, {}, tick.events, unseen);
  stages.impacts.run(tick, stages.narrow_phase);
  stages.sensors.run(tick);
  stages.resting_solver.remove_broken_joints(tick);
  stages.landing.run(tick);
  wake_stirred(tick, engine.stages.woken);
  stages.landing.disable_taken(tick);
  stages.sleep.run(tick, stages.landing.drowsy(), stages.narrow_phase.solved(), stages.resting_solver.bodies());
  tick.events.finish(state.bodies, tick.workers);
  engine.query_cache.invalidate_all();
  engine.stages.particles.run(engine);

  state.bodies.free_retired();
  engine.stages.woken.clear();
  forget_loads(tick, state.pending_forces);
  state.pending_forces.clear();
  state.ignored.clear();
  ++state.tick;
}

/// The stages count on having cleaned up after themselves, and a restore on an index that matches the bodies.
FIXSTEP_RARE void drop_unfinished_work(Engine& engine) {
  engine.tick.abandon();
  engine.stages.woken.clear();
  engine.query_cache.invalidate_all();
  engine.stages.bodies = std::make_unique<BodyStages>();
  const Bodies& bodies = engine.state.bodies;
  for (uint32_t slot = 0; slot < bodies.slots(); ++slot) {
    engine.non_moving.remove(slot);
    if (bodies.is_static_or_sleeping(slot)) engine.non_moving.add(bodies, slot);
  }
}

}  // namespace

void simulate(Engine& engine) {
  try {
    run_stages(engine);
  } catch (...) {
    drop_unfinished_work(engine);
    throw;
  }
}

}  // namespace fixstep::detail
