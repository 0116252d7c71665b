#include "dynamics/particles/particle_checks.hpp"

#include <set>

namespace fixstep::detail {
namespace {

constexpr Fixed longest_link = 4 * limits::coordinate;

void require(bool holds, const char* field, const char* cause) {
  if (!holds) throw Error(ErrorCode::InvalidValue, field, cause);
}

void check_mass(Fixed mass) { require_range("mass", mass, limits::min_mass, limits::max_mass); }
void check_frequency(Fixed frequency) { require_range("frequency", frequency, 0, limits::tick_rate); }

void check_anchor(BodyId body, const Setting<Vec2>& anchor) {
  if (!anchor) return;
  require(static_cast<bool>(body), "anchor", "needs a body");
  require_within("anchor", *anchor, limits::max_size);
}

void check_attractor(const Attractor& attractor) {
  require_within("position", attractor.position, limits::coordinate);
  require_within("strength", attractor.strength, limits::acceleration);
  if (attractor.radius) require_range("radius", *attractor.radius, limits::min_size, limits::coordinate);
}

void check_rope(const ParticleRope& rope) {
  require_within("from", rope.from, limits::coordinate);
  require_within("to", rope.to, limits::coordinate);
  require_count("segments", rope.segments, 1, limits::particles_per_system - 1);
  if (rope.length) require_range("length", *rope.length, 0, longest_link);
  check_mass(rope.mass);
  check_frequency(rope.frequency);
}

void check_cloth(const ParticleCloth& cloth) {
  require_within("top_left", cloth.top_left, limits::coordinate);
  require_range("width", cloth.width, limits::min_size, limits::max_size);
  require_range("height", cloth.height, limits::min_size, limits::max_size);
  require(cloth.top_left.x + cloth.width <= limits::coordinate, "width", "takes the cloth past the largest coordinate");
  require(cloth.top_left.y - cloth.height >= -limits::coordinate, "height",
          "takes the cloth past the largest coordinate");
  require_count("columns", cloth.columns, 2, limits::particles_per_system / 2);
  require_count("rows", cloth.rows, 2, limits::particles_per_system / cloth.columns);
  check_mass(cloth.mass);
  check_frequency(cloth.frequency);
}

void check_loaded_particle(const Particle& particle) {
  require_within("position", particle.position, limits::coordinate);
  require_within("velocity", particle.velocity, 2 * limits::speed);
  require_within("acceleration", particle.acceleration, limits::acceleration);
  require_within("anchor", particle.anchor, limits::max_size);
  check_mass(particle.mass);
  require(particle.pinned || !particle.body, "body", "holds a particle that is not pinned");
}

void check_loaded_slots(const ParticleSystem& system) {
  std::vector<uint32_t> vacant;
  for (uint32_t slot = 0; slot < system.slots(); ++slot) {
    require(system.particles[slot].id.index == slot, "particles", "one is not in its own slot");
    if (!system.particles[slot].alive) vacant.push_back(slot);
  }
  std::vector<uint32_t> listed = system.free_slots;
  std::sort(listed.begin(), listed.end());
  require(listed == vacant, "free_slots", "are not those of the removed particles");
}

void check_loaded_system(const ParticleSystem& system) {
  require(system.generation != 0, "generation", "is 0");
  require(system.alive || system == ParticleSystem{system.generation}, "", "is free but in use");
  validate(system.settings);
  require_count("particles", system.particles.size(), 0, limits::particles_per_system);
  require_count("links", system.links.size(), 0, limits::links_per_system);
  for_each_named("particles", system.particles, check_loaded_particle);
  check_loaded_slots(system);
  for_each_named("links", system.links, [&](const ParticleLink& link) {
    validate(link);
    require(link.length && system.contains(link.a) && system.contains(link.b), "", "lacks its length or a particle");
  });
  uint32_t pass = 0;
  for_each_named("placements", system.placements, [&](const Placement& placement) {
    require(placement.pass >= std::exchange(pass, placement.pass), "pass", "is out of order");
    require_within("position", placement.position, limits::coordinate);
  });
}

}  // namespace

void validate(const ParticleSettings& settings) {
  require_name(settings.name);
  require_count("iterations", settings.iterations, 1, limits::particle_iterations);
  require_within("gravity_scale", settings.gravity_scale, limits::gravity_scale);
  require_within("acceleration", settings.acceleration, limits::acceleration);
  require_range("linear_damping", settings.linear_damping, 0, limits::damping);
  require_count("attractors", settings.attractors.size(), 0, limits::attractors);
  for_each_named("attractors", settings.attractors, check_attractor);
  require_within("neighbor_strength", settings.neighbor_strength, limits::acceleration);
  require_range("neighbor_radius", settings.neighbor_radius, settings.neighbor_strength == 0 ? 0 : limits::min_size,
                limits::max_size);
  require_range("radius", settings.radius, limits::min_size, limits::max_size);
  require_range("friction", settings.friction, 0, limits::friction);
}

void validate(const ParticleDef& particle) {
  if (particle.position) require_within("position", *particle.position, limits::coordinate);
  if (particle.velocity) require_within("velocity", *particle.velocity, limits::speed);
  if (particle.mass) check_mass(*particle.mass);
  require(!particle.body || particle.pinned.value_or(true), "pinned", "cannot be false for a particle on a body");
  check_anchor(particle.body, particle.anchor);
}

void validate(const ParticleLink& link) {
  require(link.a != link.b, "b", "a link cannot join a particle to itself");
  require(static_cast<size_t>(link.type) < Schema<LinkType>::names.size(), "type", "is none of the choices");
  if (link.length) require_range("length", *link.length, 0, longest_link);
  check_frequency(link.frequency);
}

void validate(const ParticleSystemDef& system) {
  validate(system.settings);
  if (system.rope) within_field([] { return "rope"; }, [&] { check_rope(*system.rope); });
  if (system.cloth) within_field([] { return "cloth"; }, [&] { check_cloth(*system.cloth); });
  require_count("particles", system.particles.size(), 0, limits::particles_per_system);
  require_count("pins", system.pins.size(), 0, limits::particles_per_system);
  require_count("links", system.links.size(), 0, limits::links_per_system);
  for_each_named("particles", system.particles, [](const ParticleDef& particle) { validate(particle); });
  for_each_named("pins", system.pins, [](const Pin& pin) { check_anchor(pin.body, pin.anchor); });
  for_each_named("links", system.links, [](const ParticleLink& link) { validate(link); });
}

void validate(std::string_view field, std::span<const ParticleVector> values, Fixed limit) {
  require_count(field, values.size(), 0, limits::particles_per_system);
  for_each_named(field, values, [&](const ParticleVector& each) { require_within("value", each.value, limit); });
}

void require_room(const Particles& particles, size_t more_particles, size_t more_links) {
  for (const ParticleSystem& system : particles.systems) {
    more_particles += system.particles.size();
    more_links += system.links.size();
  }
  if (more_particles <= limits::particles && more_links <= limits::links) return;
  throw Error(ErrorCode::LimitExceeded, "",
              "a world holds at most " + std::to_string(limits::particles) + " particles and " +
                  std::to_string(limits::links) + " links");
}

void Particles::check_loaded() const {
  require_count("systems", systems.size(), 0, limits::particle_systems);
  require_room(*this, 0, 0);
  std::set<std::string_view> names;
  for_each_named("systems", systems, [&](const ParticleSystem& system) {
    check_loaded_system(system);
    require(system.settings.name.empty() || names.insert(system.settings.name).second, "name", "appears twice");
  });
}

}  // namespace fixstep::detail
