#include "world/engine.hpp"

#include "dynamics/pipeline.hpp"

namespace fixstep::detail {

Engine::Engine(const WorldSettings& settings)
    : state{settings},
      timing(settings),
      waker(state.bodies, state.pairs, state.joints, non_moving),
      pipeline(std::make_unique<Pipeline>(state, non_moving)) {
  surfaces.admit(state, volumes_of(settings.defaults));
}

Engine::~Engine() = default;

Engine& engine_of(World& world) { return *world.engine_; }
const Engine& engine_of(const World& world) { return *world.engine_; }

void require_idle(const Engine& engine) {
  if (engine.in_callback)
    throw Error(ErrorCode::InvalidState, "", "a world cannot be changed from its own observers, producers or filter");
}

}  // namespace fixstep::detail
