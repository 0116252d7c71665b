#pragma once

#include <memory>
#include <utility>
#include <vector>

#include "base/tasks/workers.hpp"
#include "dynamics/islands/waking.hpp"
#include "world/particle_stage.hpp"
#include "world/queries/particle_query_cache.hpp"
#include "world/queries/query_cache.hpp"
#include "world/queries/volume_cache.hpp"
#include "world/state.hpp"
#include "world/surface_tally.hpp"

namespace fixstep::detail {

class Pipeline;
class Profiler;

/// What a World is made of: its state, the caches that follow from it, and the game's hooks.
struct Engine {
  explicit Engine(const WorldSettings& settings);
  Engine(const Engine&) = delete;
  Engine& operator=(const Engine&) = delete;
  ~Engine();

  State state;
  Timing timing;
  Workers workers;
  NonMovingIndex non_moving;
  mutable QueryCache query_cache;
  mutable ParticleQueryCache particle_queries;
  mutable VolumeCache volume_cache;
  Waker waker;  ///< For commands.
  std::unique_ptr<Pipeline> pipeline;
  ParticleStage particle_stage;
  std::unique_ptr<Profiler> profiler;  ///< Null unless the world is being profiled.
  std::vector<Command> produced_forces;
  uint64_t vertex_ceiling = 0;  ///< An upper bound on the bodies' vertices. They are recounted near the limit.
  SurfaceTally surfaces;

  std::vector<Observer*> observers;
  std::vector<std::pair<uint32_t, ForceProducer>> producers;
  uint32_t next_producer = 1;
  PairFilter pair_filter;
  ParticleHooks particle_hooks;
  std::unique_ptr<TaskSystem> own_threads;
  bool in_callback = false;          ///< The game's code is running inside a call, and may not change the world.
  bool has_unfinished_work = false;  ///< `drop_unfinished_work` ran out of memory, so the next restore must repeat it.
};

/// Throws Error if the game's code is calling from inside the world.
void require_idle(const Engine& engine);

/// Marks the game's code as running for as long as it lives.
class Callback {
 public:
  explicit Callback(Engine& engine) : engine_(engine), outer_(std::exchange(engine.in_callback, true)) {}
  Callback(const Callback&) = delete;
  Callback& operator=(const Callback&) = delete;
  ~Callback() { engine_.in_callback = outer_; }

 private:
  Engine& engine_;
  bool outer_;
};

template <class Tell>
void notify(Engine& engine, Tell tell) {
  if (engine.observers.empty()) return;
  const Callback callback{engine};
  // By number, as an observer may detach itself.
  for (size_t number = 0; number < engine.observers.size();) {
    Observer* observer = engine.observers[number];
    tell(*observer);
    if (number < engine.observers.size() && engine.observers[number] == observer) ++number;
  }
}

/// A step that was cut short leaves the pipeline's working memory in any state, and may have woken bodies that are
/// still in the index. This makes both anew, so that the world can be restored and stepped again.
void drop_unfinished_work(Engine& engine);

}  // namespace fixstep::detail
