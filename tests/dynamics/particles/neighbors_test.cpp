#include <gtest/gtest.h>
#include "fixstep/particles.hpp"
#include "support/scenery.hpp"

namespace fixstep::test {
namespace {

TEST(ParticleCost, AParticleFeelsOnlyItsNearestNeighbors) {
  constexpr size_t many = 5000;
  World world{{.tick_rate = 1}};
  ParticleSystemDef def{{.iterations = 1, .neighbor_radius = 4, .neighbor_strength = 1}};
  def.particles.assign(many, {.position = Vec2{3, 0}, .pinned = true});
  def.particles[0] = {};
  def.particles[many - 1].position = Vec2{0, 2};
  const ParticleSystemId system = add_particle_system(world, def);
  world.step();
  // Of the 128, one pulls with 1 - 2/4 and the rest with 1 - 3/4.
  EXPECT_EQ(particles(world, system)[0].velocity, xy(127 * 0.25, 0.5));
}

}  // namespace
}  // namespace fixstep::test
