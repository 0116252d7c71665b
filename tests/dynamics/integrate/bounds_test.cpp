#include <gtest/gtest.h>
#include "support/scenery.hpp"

namespace fixstep::test {
namespace {

/// A tick is a second, so that a body goes far past the edge at x = 10 within one.
World table() { return World{{.tick_rate = 1, .bounds = Bounds{{-10, -10}, {10, 10}, BoundsMode::Eject}}}; }

BodyDef leaving(Response response) {
  BodyDef def = moving(ball(0, 0, 0.5, 1), 40, 0);
  def.response = response;
  return def;
}

TEST(Ejection, NothingBeyondTheBoundsMeetsABody) {
  for (const Response response : {Response::Impulse, Response::Push, Response::Slide, Response::Bounce}) {
    World world = table();
    const BodyId body = world.add(leaving(response));
    world.add(wall(20, 0, 1, 10, 1));
    world.add({.type = BodyType::Static, .position = {15, 0}, .shape = Box{1, 4}, .sensor = true});
    const std::vector<Event> events = play(world, 1);
    ASSERT_EQ(events.size(), 1U) << "response " << static_cast<int>(response);
    EXPECT_EQ(events[0].type, EventType::BoundsExit);
    EXPECT_NEAR(events[0].time.to_double(), 0.25, 1e-8);
    EXPECT_EQ(world.state(body).position, xy(10, 0));
  }
}

TEST(Ejection, ASensorOnTheEdgeHoldsABodyUntilTheTickEnds) {
  World world = table();
  world.add(leaving(Response::Impulse));
  world.add({.type = BodyType::Static, .position = {10, 0}, .shape = Box{3, 4}, .sensor = true});
  const std::vector<Event> events = play(world, 1);
  ASSERT_EQ(events.size(), 3U);
  EXPECT_NEAR(events[0].time.to_double(), 8.0 / 40, 1e-8);
  EXPECT_EQ(events[1].type, EventType::BoundsExit);
  EXPECT_EQ(events[2].type, EventType::SensorExit);
  EXPECT_EQ(events[2].time, 1);
}

TEST(Ejection, ABodyThatHasLeftPushesNobody) {
  World world = table();
  // After the first of four substeps it is at 10.4, and overlaps the other.
  BodyDef runner = moving(ball(8, 0), 9.6, 0);
  runner.response = Response::Push;
  world.add(runner);
  const BodyId stander = world.add(ball(9.9, 0.1));
  EXPECT_EQ(count_of(play(world, 1), EventType::ContactBegin), 0);
  EXPECT_EQ(world.state(stander).position, xy(9.9, 0.1));
}

TEST(Clamping, AStackOnABoundSettles) {
  World world{{.gravity = {0, -10}, .bounds = Bounds{{-10, 0}, {10, 20}}}};
  std::vector<BodyId> stack;
  for (int row = 0; row < 4; ++row) stack.push_back(world.add(ball(0, 0.2 + 1.1 * row)));
  play(world, 300);
  EXPECT_TRUE(world.settled());
  EXPECT_GE(look(world, stack[0]).y, 0);
  for (size_t row = 0; row < stack.size(); ++row) {
    // Each contact may sink by its slop, a 64th of the radius.
    EXPECT_NEAR(look(world, stack[row]).y, static_cast<double>(row), 3 * 0.5 / 64);
    EXPECT_TRUE(look(world, stack[row]).asleep);
  }
}

TEST(Bounds, ClampDropsOnlyTheOutwardVelocity) {
  World world{{.bounds = Bounds{{-1, -9}, {1, 9}}}};
  const BodyId body = world.add(moving(ball(0, 0), 7, 2));
  EXPECT_TRUE(play(world, 60).empty());
  EXPECT_EQ(look(world, body).x, 1);
  EXPECT_EQ(world.state(body).velocity, xy(0, 2));
}

TEST(Bounds, EjectStopsABodyWhereItCrossedUntilItIsFlicked) {
  World world{{.bounds = Bounds{{-1, -9}, {1, 9}, BoundsMode::Eject}}};
  const BodyId body = world.add(moving(ball(0, 0), 240, 120));
  const std::vector<Event> events = play(world, 3);
  ASSERT_EQ(events.size(), 1U);
  EXPECT_EQ(events[0].type, EventType::BoundsExit);
  EXPECT_NEAR(events[0].time.to_double(), 0.25, 1e-6);
  EXPECT_EQ(look(world, body).x, 1);
  EXPECT_NEAR(look(world, body).y, 0.5, 1e-6);
  EXPECT_FALSE(world.state(body).enabled);
  world.set_velocity(body, {-1, 0});
  EXPECT_TRUE(play(world, 60).empty());
  EXPECT_NEAR(look(world, body).x, 0, 1e-6);
}

TEST(Bounds, AnEjectedBodyHitsNothingBeyondThem) {
  World world{{.bounds = Bounds{{-1, -9}, {1, 9}, BoundsMode::Eject}}};
  world.add(wall(2.5, 0, 1, 9, 1));
  const BodyId body = world.add(moving(ball(0, 0, 0.1, 1), 240, 0));
  const std::vector<Event> events = play(world, 1);
  EXPECT_EQ(count_of(events, EventType::ContactBegin), 0);
  EXPECT_FALSE(world.state(body).enabled);
}

TEST(Bounds, TheEdgeOfTheRangeEjects) {
  World world;
  const BodyId body = world.add(moving(ball(9'999'000, 0), 100'000, 0));
  EXPECT_EQ(count_of(play(world, 2), EventType::BoundsExit), 1);
  EXPECT_EQ(world.state(body).position.x, limits::coordinate);
}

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

}  // namespace
}  // namespace fixstep::test
