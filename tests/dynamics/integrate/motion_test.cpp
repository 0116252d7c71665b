#include "support/scenery.hpp"

namespace fixstep::test {
namespace {

TEST(Motion, FallsAlongTheTrueParabola) {
  World world = side_view();
  const BodyId body = world.add({.velocity = {3, 4}, .vertical_velocity = 2, .gravity_scale = fx(0.5)});
  play(world, 120);
  EXPECT_NEAR(look(world, body).x, 6, 1e-6);
  EXPECT_NEAR(look(world, body).y, 8 - 10, 1e-6);
  EXPECT_NEAR(world.state(body).elevation.to_double(), 4, 1e-6);
}

TEST(Motion, DampingIsExponentialAndEndsAtZero) {
  World world{{.sleep = false}};
  const BodyId body = world.add(
      {.velocity = {-8, 0}, .angular_velocity = 5, .shape = Circle{1}, .linear_damping = 2, .angular_damping = 3});
  play(world, 60);
  EXPECT_NEAR(look(world, body).vx, -8 * std::exp(-2), 1e-6);
  EXPECT_NEAR(look(world, body).x, -4 * (1 - std::exp(-2)), 1e-5);
  EXPECT_NEAR(look(world, body).spin, 5 * std::exp(-3), 1e-6);
  play(world, 900);
  EXPECT_EQ(look(world, body).speed(), 0);
  EXPECT_EQ(look(world, body).spin, 0);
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

}  // namespace
}  // namespace fixstep::test
