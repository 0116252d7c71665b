#include "world/commands/particle_edits.hpp"

#include "world/commands/body_edits.hpp"
#include "world/commands/particle_checks.hpp"

namespace fixstep::detail {
namespace {

uint32_t next_generation(uint32_t generation) { return generation == UINT32_MAX ? 1 : generation + 1; }

const Particle& particle_of(const ParticleSystem& system, ParticleId id, const char* field = "particle") {
  if (!system.contains(id)) {
    throw Error(ErrorCode::StaleHandle, field,
                "the system has no particle " + std::to_string(id.index) + "; it may have been removed");
  }
  return system.particles[id.index];
}

/// Wakes a system and returns it for writing. Call it only after every check has passed.
ParticleSystem& edited(Engine& engine, ParticleSystemId id) {
  ParticleSystem& system = engine.state.particles.systems[id.index];
  system.wake();
  engine.particle_queries.invalidate(id.index);
  return system;
}

void require_free_name(const Particles& particles, const std::string& name, ParticleSystemId self) {
  if (const ParticleSystemId holder = particles.find(name); holder && holder != self)
    throw Error(ErrorCode::Duplicate, "name", "another particle system is named \"" + name + "\"");
}

Particle changed(const Bodies& bodies, Particle particle, const ParticleDef& def) {
  particle.position = def.position.value_or(particle.position);
  particle.velocity = def.velocity.value_or(particle.velocity);
  particle.mass = def.mass.value_or(particle.mass);
  if (def.body || def.pinned) {
    particle.pinned = def.pinned.value_or(true);
    particle.body = def.body;
    particle.anchor = {};
  }
  if (def.body || (def.position && bodies.contains(particle.body))) {
    const uint32_t slot = slot_of(bodies, particle.body);
    particle.anchor = def.anchor.value_or(fixed(world_to_anchor(bodies, slot, particle.position)));
    require_within("anchor", particle.anchor, limits::max_size);
    if (def.anchor) particle.position = fixed(anchor_to_world(bodies, slot, particle.anchor));
  }
  return particle;
}

ParticleLink completed(const ParticleSystem& system, ParticleLink link) {
  const Vec2 a = particle_of(system, link.a, "a").position;
  const Vec2 b = particle_of(system, link.b, "b").position;
  if (!link.length) link.length = fixed(length(raw(b) - raw(a)));
  return link;
}

/// whole * step / steps, rounded once.
int64_t fraction_of(Fixed whole, uint32_t step, uint32_t steps) {
  return saturate(round_divide(mul_wide(whole.raw(), step), steps));
}

ParticleId place(ParticleSystem& system, Vec position, Fixed mass) {
  return system.particles.emplace_back(Particle{.id = {system.slots()}, .position = fixed(position), .mass = mass}).id;
}

void lay_rope(ParticleSystem& system, const ParticleRope& rope) {
  const Vec2 span = rope.to - rope.from;
  ParticleLink link{.frequency = rope.frequency};
  if (rope.length) link.length = *rope.length / rope.segments;
  for (uint32_t step = 0; step <= rope.segments; ++step) {
    const Vec offset{fraction_of(span.x, step, rope.segments), fraction_of(span.y, step, rope.segments)};
    link.a = std::exchange(link.b, place(system, raw(rope.from) + offset, rope.mass));
    if (step != 0) system.links.push_back(completed(system, link));
  }
}

void lay_cloth(ParticleSystem& system, const ParticleCloth& cloth) {
  const auto join = [&](uint32_t a, uint32_t b) {
    system.links.push_back(completed(system, {.a = {a}, .b = {b}, .frequency = cloth.frequency}));
  };
  for (uint32_t row = 0; row < cloth.rows; ++row) {
    for (uint32_t column = 0; column < cloth.columns; ++column) {
      const Vec offset{fraction_of(cloth.width, column, cloth.columns - 1),
                       -fraction_of(cloth.height, row, cloth.rows - 1)};
      const uint32_t here = place(system, raw(cloth.top_left) + offset, cloth.mass).index;
      if (column != 0) join(here - 1, here);
      if (row != 0) join(here - cloth.columns, here);
      if (!cloth.diagonals || row == 0 || column == 0) continue;
      join(here - cloth.columns - 1, here);
      join(here - cloth.columns, here - 1);
    }
  }
}

ParticleSystem built(const State& state, const ParticleSystemDef& def) {
  require_free_name(state.particles, def.settings.name, {});
  ParticleSystem system{.alive = true, .settings = def.settings};
  if (def.rope) lay_rope(system, *def.rope);
  if (def.cloth) lay_cloth(system, *def.cloth);
  require_count("particles", system.slots() + def.particles.size(), 0, limits::particles_per_system);
  require_count("links", system.links.size() + def.links.size(), 0, limits::links_per_system);
  for_each_named("particles", def.particles, [&](const ParticleDef& particle) {
    system.particles.push_back(changed(state.bodies, {.id = {system.slots()}}, particle));
  });
  for_each_named("pins", def.pins, [&](const Pin& pin) {
    const Particle& particle = particle_of(system, pin.particle);
    system.particles[pin.particle.index] =
        changed(state.bodies, particle, {.pinned = true, .body = pin.body, .anchor = pin.anchor});
  });
  for_each_named("links", def.links,
                 [&](const ParticleLink& link) { system.links.push_back(completed(system, link)); });
  return system;
}

void require_particles(const ParticleSystem& system, const std::vector<ParticleVector>& values) {
  for_each_named("values", values, [&](const ParticleVector& each) { particle_of(system, each.particle); });
}

}  // namespace

const ParticleSystem& system_of(const Particles& particles, ParticleSystemId id) {
  if (!particles.contains(id))
    throw Error(ErrorCode::StaleHandle, "system",
                id ? "there is no such particle system; it may have been removed" : "is the null handle");
  return particles.systems[id.index];
}

ParticleSystemId edit_particles(Engine& engine, const AddParticleSystem& command) {
  Particles& all = engine.state.particles;
  uint32_t slot = 0;
  while (slot < all.slots() && all.systems[slot].alive) ++slot;
  require_count("particle systems", slot + 1, 0, limits::particle_systems);
  ParticleSystem system = built(engine.state, command.system);
  require_room(all, system.particles.size(), system.links.size());
  if (slot == all.slots()) all.systems.emplace_back();
  system.generation = next_generation(all.systems[slot].generation);
  all.systems[slot] = std::move(system);
  edited(engine, all.id(slot));
  return all.id(slot);
}

void edit_particles(Engine& engine, const RemoveParticleSystem& command) {
  system_of(engine.state.particles, command.system);
  edited(engine, command.system) = {command.system.generation};
}

void edit_particles(Engine& engine, const SetParticleSystem& command) {
  system_of(engine.state.particles, command.system);
  require_free_name(engine.state.particles, command.value.name, command.system);
  ParticleSettings& settings = engine.state.particles.systems[command.system.index].settings;
  // A name is no part of the hash, so changing it alone must not wake the system.
  settings.name = command.value.name;
  if (settings != command.value) edited(engine, command.system).settings = command.value;
}

ParticleId edit_particles(Engine& engine, const AddParticle& command) {
  const ParticleSystem& before = system_of(engine.state.particles, command.system);
  const bool grows = before.free_slots.empty();
  if (grows) {
    require_count("particles", before.slots() + 1, 0, limits::particles_per_system);
    require_room(engine.state.particles, 1, 0);
  }
  const ParticleId id = grows ? ParticleId{before.slots()} : before.particles[before.free_slots.back()].id;
  const Particle particle = changed(engine.state.bodies, {.id = id}, command.particle);
  ParticleSystem& system = edited(engine, command.system);
  if (grows) return system.particles.emplace_back(particle).id;
  system.free_slots.pop_back();
  system.particles[id.index] = particle;
  return id;
}

void edit_particles(Engine& engine, const RemoveParticle& command) {
  const ParticleId id = particle_of(system_of(engine.state.particles, command.system), command.particle).id;
  ParticleSystem& system = edited(engine, command.system);
  system.free_slots.push_back(id.index);
  system.particles[id.index] = {.id = {id.index, next_generation(id.generation)}, .alive = false};
  std::erase_if(system.links, [&](const ParticleLink& link) { return link.a == id || link.b == id; });
}

void edit_particles(Engine& engine, const SetParticle& command) {
  const Particle& before = particle_of(system_of(engine.state.particles, command.system), command.particle);
  const Particle after = changed(engine.state.bodies, before, command.value);
  edited(engine, command.system).particles[after.id.index] = after;
}

void edit_particles(Engine& engine, const AddLink& command) {
  const ParticleSystem& system = system_of(engine.state.particles, command.system);
  require_count("links", system.links.size() + 1, 0, limits::links_per_system);
  require_room(engine.state.particles, 0, 1);
  const ParticleLink link = completed(system, command.link);
  edited(engine, command.system).links.push_back(link);
}

void edit_particles(Engine& engine, const RemoveLink& command) {
  const ParticleSystem& system = system_of(engine.state.particles, command.system);
  particle_of(system, command.a, "a");
  particle_of(system, command.b, "b");
  const auto joins = [&](const ParticleLink& link) {
    return (link.a == command.a && link.b == command.b) || (link.a == command.b && link.b == command.a);
  };
  if (std::none_of(system.links.begin(), system.links.end(), joins))
    throw Error(ErrorCode::InvalidValue, "b", "no link joins these two particles");
  std::erase_if(edited(engine, command.system).links, joins);
}

void edit_particles(Engine& engine, const AccelerateParticles& command) {
  require_particles(system_of(engine.state.particles, command.system), command.values);
  ParticleSystem& system = edited(engine, command.system);
  for (const ParticleVector& each : command.values) {
    Vec2& sum = system.particles[each.particle.index].acceleration;
    sum = fixed(clamp_each(raw(sum + each.value), limits::acceleration));
  }
}

void edit_particles(Engine& engine, const PlaceParticles& command) {
  const ParticleSystem& system = system_of(engine.state.particles, command.system);
  require_count("pass", command.pass, 0, system.settings.iterations - 1);
  require_particles(system, command.values);
  std::vector<Placement>& placements = edited(engine, command.system).placements;
  auto at = std::partition_point(placements.begin(), placements.end(),
                                 [&](const Placement& placement) { return placement.pass <= command.pass; });
  at = placements.insert(at, command.values.size(), {});
  for (const ParticleVector& each : command.values) *at++ = {command.pass, each.particle, each.value};
}

}  // namespace fixstep::detail
