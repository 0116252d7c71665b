#include "capi/caller.hpp"

namespace caller {
namespace {

using ::testing::ElementsAre;

TEST(CParticles, ASystemIsFoundAndReadBack) {
  const OwnedWorld world;
  const auto attractor = sized<fxs_attractor>({.position = vec(1, 2), .strength = FXS_INT(3)});
  const auto given = sized<fxs_particle_settings>({.name = "tow", .attractors = &attractor, .attractor_count = 1});
  const auto rope = sized<fxs_particle_rope>({.segments = 2, .fields = FXS_PARTICLE_ROPE_SEGMENTS, .to = vec(4, 0)});
  const auto definition = sized<fxs_particle_system_def>({.settings = &given, .rope = &rope});
  fxs_particle_system tow = 0;
  EXPECT_OK(fxs_world_add_particle_system(world, &definition, &tow));

  fxs_particle_system found[2]{};
  uint32_t total = 0;
  EXPECT_OK(fxs_world_find_particle_system(world, "tow", &found[0]));
  EXPECT_OK(fxs_world_particle_systems(world, &found[1], 1, &total));
  EXPECT_THAT(found, ElementsAre(tow, tow));

  auto settings = sized<fxs_particle_settings>();
  EXPECT_OK(fxs_particle_system_settings(world, tow, &settings));
  EXPECT_STREQ(settings.name, "tow");
  EXPECT_EQ(settings.iterations, 16U);
  ASSERT_EQ(settings.attractor_count, 1U);
  EXPECT_EQ(settings.attractors->position, vec(1, 2));

  fxs_particle_link links[2];
  EXPECT_OK(fxs_particle_system_links(world, tow, links, sizeof links[0], 2, &total));
  EXPECT_EQ(total, 2U);
  EXPECT_EQ(links[1].b, 2U);
  EXPECT_EQ(links[1].length, FXS_INT(2));

  fxs_particle close[3]{};
  const fxs_vec2 center = vec(4, 0);
  EXPECT_OK(fxs_particle_system_near(world, tow, &center, FXS_INT(3), close, 3, &total));
  EXPECT_THAT(std::vector(close, close + total), ElementsAre(1U, 2U));

  fxs_bool exists = 0;
  EXPECT_OK(give(world, {.type = FXS_REMOVE_PARTICLE_SYSTEM, .particle_system = tow}));
  EXPECT_OK(fxs_particle_system_exists(world, tow, &exists));
  EXPECT_FALSE(exists);
  EXPECT_REFUSED(fxs_particle_system_settings(world, tow, &settings), FXS_STALE_HANDLE, "system");
}

TEST(CParticles, ANewParticleInAFreedPlaceHasANewHandle) {
  const OwnedWorld world;
  const auto empty = sized<fxs_particle_system_def>();
  const auto drop = sized<fxs_particle_def>({.fields = FXS_PARTICLE_VELOCITY, .velocity = vec(60, 0)});
  fxs_particle_system spray = 0;
  fxs_particle old = 9;
  fxs_particle young = 0;
  EXPECT_OK(fxs_world_add_particle_system(world, &empty, &spray));
  EXPECT_OK(fxs_world_add_particle(world, spray, &drop, &old));
  EXPECT_EQ(old, 0U);
  EXPECT_OK(give(world, {.type = FXS_REMOVE_PARTICLE, .particle_system = spray, .particle = old}));
  EXPECT_OK(fxs_world_add_particle(world, spray, &drop, &young));
  step(world);

  fxs_bool exists[2]{};
  EXPECT_OK(fxs_particle_exists(world, spray, old, &exists[0]));
  EXPECT_OK(fxs_particle_exists(world, spray, young, &exists[1]));
  EXPECT_THAT(exists, ElementsAre(0, 1));
  fxs_particle_state state;
  uint32_t total = 0;
  EXPECT_OK(fxs_particle_system_particles(world, spray, &state, sizeof state, 1, &total));
  EXPECT_EQ(total, 1U);
  EXPECT_EQ(state.id, young);
  EXPECT_TRUE(state.alive);
  EXPECT_NEAR(fxs_to_double(state.position.x), 1, 1e-6);
}

}  // namespace
}  // namespace caller
