#pragma once

#include <gtest/gtest.h>

#include "fixstep/decimal.hpp"
#include "fixstep/particles.hpp"

namespace fixstep::test::particle_worlds {

using namespace literals;

inline World with_gravity() { return World{{.gravity = {0, -10}}}; }

inline void run(World& world, int ticks) {
  for (int tick = 0; tick < ticks; ++tick) world.step();
}

/// The first system of `busy_world()`.
inline constexpr ParticleSystemId sheet{0, 1};

/// A cloth that falls on a turning paddle and a bowl, and a rope on a moving body.
inline World busy_world(Vec2 offset = {}) {
  World world = with_gravity();
  world.add({.type = BodyType::Static,
             .position = offset,
             .shape = Chain{{{-6, 2}, {-2, 0}, {2, 0}, {6, 2}}},
             .friction = 0.4_fx});
  world.add({.type = BodyType::Kinematic,
             .position = offset + Vec2{0, 1.5_fx},
             .angular_velocity = 1,
             .shape = Box{2, 0.2_fx}});
  const BodyId crane = world.add({.type = BodyType::Kinematic, .position = offset + Vec2{-3, 4}, .velocity = {1, 0}});
  add_particle_system(world, {.settings = {.name = "sheet",
                                           .iterations = 4,
                                           .attractors = {{offset + Vec2{3, 3}, 5, 6}},
                                           .neighbor_radius = 0.3_fx,
                                           .neighbor_strength = -20},
                              .cloth = ParticleCloth{offset + Vec2{-1, 4}, 2, 1, 6, 4}});
  add_particle_system(world, {.settings = {.name = "line", .iterations = 4, .linear_damping = 0.5_fx},
                              .rope = ParticleRope{offset + Vec2{-3, 4}, offset + Vec2{-5, 4}, 8, {}, 1, 20},
                              .pins = {{{0}, crane}}});
  return world;
}

template <class Call>
void expect_error(ErrorCode code, const std::string& field, Call call) {
  try {
    call();
    ADD_FAILURE() << "nothing was thrown for " << field;
  } catch (const Error& error) {
    EXPECT_EQ(error.code(), code) << error.what();
    EXPECT_EQ(error.field(), field) << error.what();
  }
}

}  // namespace fixstep::test::particle_worlds
