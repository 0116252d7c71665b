#include "geometry/range_checks.hpp"
#include "world/engine.hpp"

namespace fixstep::detail {
namespace {

/// The command at a place in a pool of one kind, with whatever it held before.
template <class Kind>
Kind& reused(std::vector<Command>& pool, size_t place) {
  if (place == pool.size()) pool.emplace_back(Kind{});
  return std::get<Kind>(pool[place]);
}

void check_proposed(const char* list, const Particle& particle, Vec2 value, Fixed limit) {
  within_field([&] { return list + ("[" + std::to_string(particle.id.index)) + "]"; },
               [&] { require_within("", value, limit); });
}

}  // namespace

std::span<const Command> ParticleStage::ask_behavior(World& world) {
  Engine& engine = engine_of(world);
  if (!engine.particle_hooks.behavior) return {};
  const Callback callback{engine};
  const Particles& all = engine.state.particles;
  size_t count = 0;
  for (uint32_t slot = 0; slot < all.slots(); ++slot) {
    const ParticleSystem& system = all.systems[slot];
    if (!system.alive) continue;
    proposed_.assign(system.slots(), {});
    engine.particle_hooks.behavior(world, all.id(slot), proposed_);
    auto& command = reused<AccelerateParticles>(accelerations_, count);
    command.system = all.id(slot);
    command.values.clear();
    for (const Particle& particle : system.particles) {
      const Vec2 value = proposed_[particle.id.index];
      if (!is_free(particle) || value == Vec2{}) continue;
      check_proposed("accelerations", particle, value, limits::acceleration);
      command.values.push_back({particle.id, value});
    }
    if (!command.values.empty()) ++count;
  }
  return std::span{accelerations_}.first(count);
}

void ParticleStage::begin(Engine& engine) {
  constraint_count_ = 0;
  failure_ = nullptr;
  const std::vector<ParticleSystem>& systems = engine.state.particles.systems;
  if (std::none_of(systems.begin(), systems.end(), [](const ParticleSystem& system) { return system.alive; }))
    return solver_.reset();
  if (!solver_) solver_.emplace(engine.state.settings, engine.timing, engine.state.bodies, engine.non_moving);
  solver_->collider().note_starts();
}

void ParticleStage::run(Engine& engine) {
  if (!solver_) return;
  ParticleSolver& solver = *solver_;
  solver.collider().note_ends();
  Particles& all = engine.state.particles;
  for (uint32_t slot = 0; slot < all.slots(); ++slot) {
    ParticleSystem& system = all.systems[slot];
    if (!system.alive) continue;
    solver.integrate(system);
    for (uint32_t pass = 0; pass < system.settings.iterations; ++pass) {
      solver.relax(system, pass);
      if (engine.particle_hooks.constraint && !failure_) constrain(engine, slot, pass);
      solver.collide(system);
    }
    solver.finish(system);
  }
  engine.particle_queries.invalidate_all();
}

void ParticleStage::constrain(const Engine& engine, uint32_t slot, uint32_t pass) {
  const std::span<Vec2> positions = solver_.value().positions();
  auto& command = reused<PlaceParticles>(constraints_, constraint_count_);
  command.system = engine.state.particles.id(slot);
  command.pass = pass;
  command.values.clear();
  proposed_.assign(positions.begin(), positions.end());
  try {
    engine.particle_hooks.constraint(command.system, proposed_);
    for (const Particle& particle : engine.state.particles.systems[slot].particles) {
      const Vec2 position = proposed_[particle.id.index];
      if (!is_free(particle) || position == positions[particle.id.index]) continue;
      check_proposed("positions", particle, position, limits::coordinate);
      command.values.push_back({particle.id, position});
    }
  } catch (...) {
    // The bodies have moved already, so the step has to be finished.
    failure_ = std::current_exception();
    return;
  }
  for (const ParticleVector& placed : command.values) positions[placed.particle.index] = placed.value;
  if (!command.values.empty()) ++constraint_count_;
}

// They are recorded as scheduled for that step.
// A replay then applies them after any scheduled command that made their particles.
void ParticleStage::show_constraints(const World& world, Observer& observer) {
  for (size_t place = 0; place < constraint_count_; ++place)
    observer.on_command(world, constraints_[place], world.tick() - 1);
}

void ParticleStage::rethrow_failure() {
  if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
}

}  // namespace fixstep::detail
