#include "dynamics/impacts.hpp"
#include "dynamics/integrate.hpp"
#include "dynamics/landing.hpp"
#include "dynamics/movers.hpp"
#include "dynamics/push.hpp"
#include "dynamics/resting_solver.hpp"
#include "dynamics/sensors.hpp"
#include "dynamics/sleep.hpp"
#include "dynamics/waking.hpp"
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
  tick.candidates.vetoes().begin(state.bodies, state.ignored, engine.pair_filter);

  launch_all(tick, state.loads);
  tick.candidates.find(tick.workers, tick.flights);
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
  forget_loads(tick, state.loads);
  state.loads.clear();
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
    engine.resting.remove(slot);
    if (bodies.resting(slot)) engine.resting.add(bodies, slot);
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
