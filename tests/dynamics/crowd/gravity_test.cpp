#include <gtest/gtest.h>
#include "support/scenery.hpp"

namespace fixstep::test {
namespace {

TEST(PushUnderGravity, ABodyLandsOnceAndSleeps) {
  for (const double unit : {1.0, 32.0}) {
    for (const BodyDef& def : {ball(0, 3 * unit, unit / 2, 0.5), crate(0, 3 * unit, unit, unit)}) {
      World world{{.gravity = xy(0, -10 * unit), .response = Response::Push}};
      world.add(ground(unit));
      const BodyId body = world.add(def);
      const std::vector<Event> events = play(world, 120);
      EXPECT_NEAR(look(world, body).y / unit, 0.5, 1e-5);
      EXPECT_TRUE(look(world, body).asleep);
      EXPECT_EQ(count_of(events, EventType::ContactBegin), 1);
      EXPECT_EQ(count_of(events, EventType::ContactEnd), 0);
    }
  }
}

TEST(PushUnderGravity, AStackSettlesAndFallsWhenItsFootLeaves) {
  World world{{.gravity = {0, -10}, .response = Response::Push}};
  world.add(ground());
  const std::vector<BodyId> stack = add_stack(world, 3);
  play(world, 600);
  EXPECT_TRUE(world.settled());
  EXPECT_NEAR(look(world, stack[2]).y, 2.5, 0.02);
  world.set_velocity(stack[0], {30, 0});
  play(world, 120);
  EXPECT_NEAR(look(world, stack[2]).y, 1.5, 0.02);
}

// On a slope of 3 in 4 it gains g sin = 6 each second.
TEST(PushUnderGravity, ABodySlidesDownASlopeWithoutFriction) {
  World world{{.gravity = {0, -10}, .response = Response::Push}};
  world.add({.type = BodyType::Static, .shape = Chain{{{-40, 30}, {40, -30}}}});
  const BodyId body = world.add(ball(0.3, 0.4));
  play(world, 60);
  EXPECT_NEAR(look(world, body).speed(), 6, 1e-3);
}

TEST(PushUnderGravity, ABodyJumpsThroughAOneWayPlatformAndStandsOnIt) {
  World world{{.gravity = {0, -10}, .response = Response::Push}};
  BodyDef platform = wall(0, 1.9, 4, 0.2);
  platform.one_way = true;
  world.add(platform);
  const BodyId body = world.add(moving(ball(0, 0), 0, 9));
  play(world, 150);
  EXPECT_NEAR(look(world, body).y, 2.5, 1e-4);
}

}  // namespace
}  // namespace fixstep::test
