#include "dynamics/pipeline.hpp"
#include "world/engine.hpp"

namespace fixstep::detail {
namespace {

/// A step that was cut short leaves the pipeline's working memory in any state, and may have woken bodies that are
/// still in the index. Both are made anew, so that the world can be restored and stepped again.
FIXSTEP_RARE void drop_unfinished_work(Engine& engine) {
  engine.pipeline = std::make_unique<Pipeline>(engine.state, engine.non_moving);
  engine.query_cache.invalidate_all();
  const Bodies& bodies = engine.state.bodies;
  for (uint32_t slot = 0; slot < bodies.slots(); ++slot) {
    engine.non_moving.remove(slot);
    if (bodies.is_static_or_sleeping(slot)) engine.non_moving.add(bodies, slot);
  }
}

}  // namespace

Engine::Engine(const WorldSettings& settings)
    : state{settings},
      timing(settings),
      waker(state.bodies, state.pairs, state.joints, non_moving),
      pipeline(std::make_unique<Pipeline>(state, non_moving)) {}

Engine::~Engine() = default;

void simulate(Engine& engine) {
  Profiler* const profiler = engine.profiler.get();
  try {
    engine.pipeline->step(engine.timing, engine.workers, engine.pair_filter, profiler);
    engine.query_cache.invalidate_all();
    engine.particle_stage.run(engine);
    lap(profiler, &StepProfile::particles_ns);
  } catch (...) {
    drop_unfinished_work(engine);
    throw;
  }
  State& state = engine.state;
  state.bodies.free_retired();
  state.pending_forces.clear();
  state.ignored.clear();
  ++state.tick;
}

}  // namespace fixstep::detail
