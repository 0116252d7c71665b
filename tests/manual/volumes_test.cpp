// The examples of docs/volumes.md, each with what the page says of it.
#include <gtest/gtest.h>

#include <cmath>
#include <fixstep/queries3d.hpp>

namespace {

using namespace fixstep;
using namespace fixstep::literals;

TEST(Manual, AHillHidesWhatIsBehindIt) {
  World world;
  const Heightmap hill{10, 3, {0, 6, 0, 0, 6, 0}};  // two rows of three samples, 10 apart
  world.add({.type = BodyType::Static, .volumes = std::vector<Volume>{{hill}}});
  const Volume figure{.geometry = Capsule3D{.length = 2, .radius = 0.4_fx}, .offset = {0, 0, 1}};
  const BodyId scout = world.add({.position = {1, 5}, .shape = Circle{0.4_fx}, .volumes = std::vector{figure}});

  // Stand the scout on the ground, and see whether it can see the far side.
  const auto ground = ground_under(world, {1, 5, 100}, {.ignore = scout});
  world.set(scout, {.elevation = ground->height, .tilt = Quaternion::between({0, 0, 1}, ground->normal)});
  const Vec3 eye{1, 5, ground->height + 1.8_fx};
  const bool hidden = ray_cast_any_3d(world, {eye, {19, 5, 2}}, {.ignore = scout});

  EXPECT_TRUE(hidden);
  EXPECT_FALSE(ray_cast_any_3d(world, {eye, {19, 5, 10}}, {.ignore = scout}));
  EXPECT_NEAR(ground->height.to_double(), 0.6, 1e-9);
  const Vec3 head = transform_3d(world.state(scout)).rotation.rotate({0, 0, 1});
  EXPECT_NEAR(head.x.to_double(), -0.6 / std::hypot(1, 0.6), 1e-8);
}

TEST(Manual, AShellClearsAWallAndLands) {
  World world;
  world.add({.type = BodyType::Static, .elevation = -1, .volumes = std::vector<Volume>{{Box3D{{100, 100, 2}}}}});
  world.add({.type = BodyType::Static, .position = {10, 0}, .volumes = std::vector<Volume>{{Box3D{{1, 9, 8}}}}});
  Vec3 shell{0, 0, 0.1_fx};
  Vec3 velocity{10, 0, 10};
  const Vec3 gravity{0, 0, -10};

  std::optional<Hit3D> impact;
  for (int tick = 0; tick < 600 && !impact; ++tick) {
    const Vec3 next = shell + velocity / 60 + gravity / (2 * 60 * 60);
    impact = shape_cast_3d(world, Sphere{0.1_fx}, {shell}, next);
    shell = impact ? lerp(shell, next, impact->fraction) : next;
    velocity += gravity / 60;
  }

  ASSERT_TRUE(impact);
  EXPECT_NEAR(impact->point.x.to_double(), 2 * 10 * 10 / 10.0, 1e-5);
  EXPECT_EQ(impact->normal, Vec3(0, 0, 1));
}

}  // namespace
