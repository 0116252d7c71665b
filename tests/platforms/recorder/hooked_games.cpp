// A game with a force producer, a pair filter, particle hooks and commands dated ahead. Its replay needs none of them.
#include "fixstep/particles.hpp"
#include "games.hpp"

namespace fixstep::recorder {
namespace {

using namespace literals;

void pull_to_the_origin(const World& world, std::vector<Command>& forces) {
  if (world.tick() % 8 != 0) return;
  for (const BodyId body : world.bodies()) {
    const Vec2 position = world.state(body).position;
    forces.emplace_back(ApplyForce{body, position * -60, position + Vec2{0, 0.01_fx}});
    if (world.key(body) == 1) forces.emplace_back(ApplyTorque{body, 3});
  }
}

void whirl(const World& world, ParticleSystemId system, std::span<Vec2> accelerations) {
  if (world.tick() % 8 != 0) return;
  for (const Particle& particle : particles(world, system)) accelerations[particle.id.index] = perp(particle.position);
}

void hold_above_a_floor(ParticleSystemId /*system*/, std::span<Vec2> positions) {
  positions.back().y = max(positions.back().y, 2);
}

void record_hooks(const std::filesystem::path& replay) {
  World world;
  std::vector<BodyId> bodies;
  for (uint64_t key = 1; key <= 5; ++key) {
    const Vec2 position = Rotation::from_angle(key).rotate({2, 0});
    bodies.push_back(world.add({.key = key, .position = position, .shape = Circle{0.5_fx}, .restitution = 0.5_fx}));
  }
  add_particle_system(world, {.settings = {.iterations = 2, .acceleration = {0, -4}},
                              .rope = ParticleRope{.from = {-1, 3}, .to = {1, 3}, .segments = 3}});
  world.add_force_producer(pull_to_the_origin);
  world.set_pair_filter([](const BodyRef& a, const BodyRef& b) { return a.key + b.key != 5; });
  set_particle_hooks(world, {.behavior = whirl, .constraint = hold_above_a_floor});
  world.schedule(50, ApplyImpulse{bodies[1], {0, 2}});
  record(world, replay, 64, [&] {
    if (world.tick() != 5) return;
    world.schedule(40, RemoveBody{bodies[4]});
    world.schedule(45, SetVelocity{bodies[4], {1, 1}});  // Its body is gone by then, so it is skipped.
    world.schedule(55, AddBody{{.key = 1}});             // So is this, as the key is taken.
    world.schedule(60, AddBody{{.key = 9, .shape = Capsule{2, 0.5_fx}}});
  });
}

}  // namespace

std::vector<Game> hooked_games() { return {{"hooks", record_hooks}}; }

}  // namespace fixstep::recorder
