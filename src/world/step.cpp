#include "dynamics/pipeline.hpp"
#include "world/commands/body_edits.hpp"
#include "world/commands/execute.hpp"
#include "world/commands/kinematic_moves.hpp"
#include "world/commands/validate.hpp"
#include "world/validator.hpp"

namespace fixstep {
namespace detail {
namespace {

void produce_forces(World& world) {
  Engine& engine = engine_of(world);
  std::vector<Command>& forces = engine.produced_forces;
  forces.clear();
  for (const auto& [number, producer] : engine.producers) {
    const Callback callback{engine};
    producer(world, forces);
  }
  for (const Command& command : forces) {
    const auto* force = std::get_if<ApplyForce>(&command);
    const auto* torque = std::get_if<ApplyTorque>(&command);
    if (force == nullptr && torque == nullptr)
      throw Error(ErrorCode::InvalidValue, "forces", "a force producer may give only forces and torques");
    validate(command);
    slot_of(engine.state.bodies, force != nullptr ? force->body : torque->body);
  }
  for (const Command& command : forces) submit_valid(world, command);
}

void run_scheduled(Engine& engine) {
  std::vector<ScheduledCommand>& queue = engine.state.scheduled;
  auto due = queue.begin();
  for (; due != queue.end() && due->tick <= engine.state.tick; ++due) {
    try {
      execute(engine, due->command);
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch)
      // A command that is no longer valid is skipped, on every machine alike.
    }
  }
  queue.erase(queue.begin(), due);
}

/// Advances the state by one tick, once that tick's commands and forces are in.
void simulate(Engine& engine) {
  Profiler* const profiler = engine.profiler.get();
  try {
    engine.pipeline->step(engine.timing, engine.workers, engine.pair_filter, profiler);
    engine.query_cache.invalidate_all();
    engine.volume_cache.invalidate_moving();
    engine.particle_stage.run(engine);
    lap(profiler, &StepProfile::particles_ns);
    if (!engine.state.moves.rows.empty()) advance_moves(engine);
  } catch (...) {
    drop_unfinished_work(engine);
    throw;
  }
  State& state = engine.state;
  state.bodies.free_retired();
  state.pending_forces.clear();
  state.ignored.clear();
  state.paths.rows.clear();
  ++state.tick;
}

}  // namespace

uint64_t coast(World& world, uint64_t most) {
  Engine& engine = engine_of(world);
  State& state = engine.state;
  const bool watched = !engine.observers.empty() || !engine.producers.empty() || engine.pair_filter || engine.profiler;
  if (watched || engine.in_callback || !state.pending_forces.empty() || !state.ignored.empty() ||
      !state.particles.systems.empty() || !state.moves.rows.empty() || !state.paths.rows.empty() ||
      !state.bodies.retired_slots.empty())
    return 0;
  if (!state.scheduled.empty()) most = std::min(most, std::max(state.scheduled.front().tick, state.tick) - state.tick);
  const uint64_t ticks = engine.pipeline->coast(engine.timing, engine.workers, most);
  state.tick += ticks;
  engine.query_cache.invalidate_all();
  engine.volume_cache.invalidate_moving();
  return ticks;
}

FIXSTEP_RARE void drop_unfinished_work(Engine& engine) {
  engine.has_unfinished_work = true;
  engine.pipeline = std::make_unique<Pipeline>(engine.state, engine.non_moving);
  engine.query_cache.invalidate_all();
  engine.volume_cache.invalidate_all();
  engine.non_moving = {};
  const Bodies& bodies = engine.state.bodies;
  for (uint32_t slot = 0; slot < bodies.slots(); ++slot) {
    if (bodies.is_static_or_sleeping(slot)) engine.non_moving.add(bodies, slot);
  }
  engine.has_unfinished_work = false;
}

}  // namespace detail

void World::step() {
  detail::Engine& engine = *engine_;
  detail::require_idle(engine);
  if (engine.profiler) engine.profiler->start();
  detail::ParticleStage& particles = engine.particle_stage;
  const std::span<const Command> accelerations = particles.ask_behavior(*this);
  detail::produce_forces(*this);
  for (const Command& command : accelerations) detail::submit(*this, command);
  detail::run_scheduled(engine);
  detail::lap(engine.profiler.get(), &StepProfile::commands_ns);
  particles.begin(engine);
  detail::lap(engine.profiler.get(), &StepProfile::particles_ns);
  {
    const detail::Callback callback{engine};
    detail::simulate(engine);
  }
  if (detail::validates_steps.load(std::memory_order_relaxed)) detail::validate_after_step(*this);
  detail::notify(engine, [&](Observer& observer) {
    for (const IgnorePair& pair : engine.pipeline->refused_pairs()) observer.on_command(*this, pair, tick() - 1);
    particles.show_constraints(*this, observer);
    observer.on_step(*this);
  });
  particles.rethrow_failure();
}

}  // namespace fixstep
