#include <gtest/gtest.h>
#include "support/scenery.hpp"

namespace fixstep::test {
namespace {

TEST(Push, NoSpeedOrCrushTakesAUnitThroughAWall) {
  World world{{.gravity = {500, 0}, .response = Response::Push}};
  world.add(wall(0, 0, 0.02, 10'000));
  std::vector<BodyId> units;
  for (int i = 0; i < 60; ++i) units.push_back(world.add(moving(weighing(ball(-1 - i, 0), 1 + i * i), 100 * i, 0)));
  play(world, 100);
  for (const BodyId unit : units) EXPECT_LT(look(world, unit).x, 0);
}

TEST(Push, ASpinningCompoundThatPushesCannotSwingThroughAWall) {
  for (int spin = 20; spin <= 200; spin += 20) {
    World world;
    world.add({.type = BodyType::Static, .shape = Chain{{{-100, 0}, {100, 0}}}});
    const std::vector<Shape> dumbbell{{Circle{fx(0.2)}, {-1, 0}}, {Circle{fx(0.2)}, {1, 0}}};
    const BodyId body = world.add({.position = xy(0, 0.5),
                                   .velocity = {0, -30},
                                   .angular_velocity = spin,
                                   .shapes = dumbbell,
                                   .response = Response::Push});
    play(world, 60);
    EXPECT_GT(look(world, body).y, 0) << "spin " << spin;
  }
}

TEST(Push, AGiantThatIsPushedFarIntoAWallStopsThere) {
  World world{{.tick_rate = 10'000, .substeps = 64}};
  BodyDef pusher = weighing(ball(-1000, 0, 100'000), 1e8);
  pusher.response = Response::Push;
  world.add(pusher);
  world.add(wall(300'000, 0, 100'000, 100'000));
  const BodyId giant = world.add(ball(0, 0, 100'000));
  world.step();
  EXPECT_NEAR(look(world, giant).x, 150'000, 1);
}

}  // namespace
}  // namespace fixstep::test
