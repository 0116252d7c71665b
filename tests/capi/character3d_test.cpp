#include "fixstep/character3d.hpp"

#include "capi/caller.hpp"

namespace caller::walking3d {
namespace {

TEST(CCharacter3, FallsWalksAndJumpsWithTheBitsOfItsTwin) {
  const OwnedWorld world;
  fixstep::World cpp;
  const auto add_ball = [&](int32_t radius, int32_t elevation, fixstep::BodyType type) {
    const auto ball = sized<fxs_volume>({.type = FXS_VOLUME_SPHERE, .radius = FXS_INT(radius)});
    cpp.add({.type = type, .elevation = elevation, .volumes = std::vector{fixstep::Volume{fixstep::Sphere{radius}}}});
    return add(world, sized<fxs_body_def>({.fields = FXS_BODY_TYPE | FXS_BODY_ELEVATION | FXS_BODY_VOLUMES,
                                           .type = type == fixstep::BodyType::Static ? FXS_STATIC : FXS_KINEMATIC,
                                           .elevation = FXS_INT(elevation),
                                           .volumes = &ball,
                                           .volume_count = 1}));
  };
  const fxs_body planet = add_ball(50, -50, fixstep::BodyType::Static);
  const fxs_body body = add_ball(1, 2, fixstep::BodyType::Kinematic);
  auto hero = sized<fxs_character3>({.fields = FXS_CHARACTER_GRAVITY, .body = body, .gravity = FXS_INT(30)});
  fixstep::Character3D twin{.body = cpp.bodies()[1], .gravity = 30};
  for (int tick = 0; tick < 40; ++tick) {
    const int jump = tick == 30 ? 9 : 0;
    const auto input = sized<fxs_character_input3>({.walk = vec(2, 1), .jump = FXS_INT(jump)});
    EXPECT_OK(fxs_world_drive_character_3d(world, &hero, &input));
    EXPECT_OK(fxs_world_step(world));
    EXPECT_OK(fxs_world_find_ground_3d(world, &hero));
    drive_character_3d(cpp, twin, {{2, 1}, jump});
    cpp.step();
    EXPECT_EQ(hero.ground, tick >= 15 && tick < 30 ? planet : 0) << tick;
  }
  EXPECT_NEAR(fxs_to_double(hero.velocity.z), 9 - 30 * 10 / 60.0, 1e-6);
  uint64_t hash = 0;
  EXPECT_OK(fxs_world_hash(world, &hash));
  EXPECT_EQ(hash, cpp.hash());

  hero.fields = 0;
  EXPECT_EQ(fxs_world_find_ground_3d(world, &hero), FXS_INVALID_VALUE);
  EXPECT_EQ(fxs_world_find_ground_3d(world, nullptr), FXS_NULL_POINTER);
}

}  // namespace
}  // namespace caller::walking3d
