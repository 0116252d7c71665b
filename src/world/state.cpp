#include "world/state.hpp"

#include "dynamics/pipeline.hpp"
#include "world/engine.hpp"

namespace fixstep::detail {
namespace {

/// Whether a slot's entries in the index of non-moving bodies would be the same in both.
bool same_index_entries(const Bodies& a, const Bodies& b, uint32_t slot) {
  return slot < a.slots() && slot < b.slots() && a.is_static_or_sleeping(slot) && b.is_static_or_sleeping(slot) &&
         a.identity[slot] == b.identity[slot] && a.center[slot] == b.center[slot] && a.angle[slot] == b.angle[slot];
}

}  // namespace

const State& state_of(const World& world) { return engine_of(world).state; }

void restore_state(World& world, const State& state) {
  Engine& engine = engine_of(world);
  require_idle(engine);
  if (engine.has_unfinished_work) drop_unfinished_work(engine);
  const Bodies& old = engine.state.bodies;
  for (uint32_t slot = 0; slot < old.slots(); ++slot) {
    if (old.is_static_or_sleeping(slot) && !same_index_entries(old, state.bodies, slot)) engine.non_moving.remove(slot);
  }
  for (uint32_t slot = 0; slot < state.bodies.slots(); ++slot) {
    if (state.bodies.is_static_or_sleeping(slot) && !same_index_entries(old, state.bodies, slot))
      engine.non_moving.add(state.bodies, slot);
  }
  engine.pipeline->clear();
  copy_state(engine.state, state);
  engine.vertex_ceiling = limits::vertices;
  engine.surfaces.invalidate();
  engine.timing = Timing{state.settings};
  engine.query_cache.invalidate_all();
  engine.volume_cache.invalidate_all();
  engine.particle_queries.invalidate_all();
  notify(engine, [&](Observer& observer) { observer.on_restore(world); });
}

void announce_failed_tick(World& world) {
  notify(engine_of(world), [&](Observer& observer) { observer.on_tick_failed(world); });
}

}  // namespace fixstep::detail
