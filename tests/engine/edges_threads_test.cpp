#include "support/scenery.hpp"

namespace fixstep::test {
namespace {

TEST(Bounds, ClampingLetsNobodyRoundTheEndOfAWall) {
  for (const Response response : {Response::Impulse, Response::Push, Response::Slide}) {
    World world{{.tick_rate = 20, .response = response, .bounds = Bounds{{-5, -5}, {5, 5}}}};
    world.add(wall(2, 0, 0.1, 10.4));
    const BodyId body = world.add(moving(ball(1.5, 5, 0.1), 15, 15));
    play(world, 5);
    EXPECT_LT(look(world, body).x, 1.95) << static_cast<int>(response);
    EXPECT_NEAR(look(world, body).y, 5, 1e-6);
  }
}

TEST(Impacts, AHardBlowDoesNotStretchAJoint) {
  World world;
  const BodyId anchor = world.add({.type = BodyType::Static});
  const BodyId bob = world.add(ball(2, 0, 0.25, 1));
  world.add_joint({.a = anchor, .b = bob});
  world.add(moving(ball(1, 0, 0.25, 1), 100, 0));
  for (int tick = 0; tick < 10; ++tick) {
    world.step();
    EXPECT_NEAR(look(world, bob).x, 2, 0.05) << tick;
  }
}

TEST(Forces, AnEarlierTicksForceIsGone) {
  World world{{.tick_rate = 64}};
  const BodyId first = world.add(ball(0, 0));
  world.apply(ApplyForce{first, {64, 0}});
  world.step();
  const BodyId second = world.add(ball(0, 9));
  world.apply(ApplyForce{second, {0, 128}});
  play(world, 3);
  EXPECT_EQ(world.state(first).velocity, (Vec2{1, 0}));
  EXPECT_EQ(world.state(second).velocity, (Vec2{0, 2}));
}

// The count of pushers decides how many threads share them, and a sleeper that wakes adds to it in mid-tick.
TEST(Push, ThreadsAgreeWhenWakingAddsAShare) {
  const auto hash_on = [](uint32_t threads) {
    World world{{.tick_rate = 10, .response = Response::Push}};
    for (int row = 0, count = 0; count < 4093; ++row) {
      for (int column = 0; column < 64 && count < 4093; ++column, ++count) {
        world.add(moving(ball(count == 1 ? 1.01 : 3.0 * column, 3.0 * row), 0.1, 0));
      }
    }
    world.add(ball(-16.2, 0));
    world.add(wall(-15.2, 0, 1, 1));
    world.set_threads(threads);
    play(world, 8);
    world.add(moving(ball(-17.4, 0), 1, 0));
    play(world, 6);
    return world.hash();
  };
  EXPECT_EQ(hash_on(2), hash_on(1));
}

}  // namespace
}  // namespace fixstep::test
