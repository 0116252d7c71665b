#include <gtest/gtest.h>
#include <algorithm>
#include "fixstep/replay.hpp"
#include "support/scenery.hpp"

namespace fixstep::test {
namespace {

TEST(ContactSolver, AStackStandsAndSleepsAtAnyScale) {
  for (const double scale : {0.01, 1.0, 100.0}) {
    World world{{.gravity = xy(0, -10 * scale), .settle_speed = fx(0.01 * scale)}};
    world.add(ground(scale));
    const BodyId top = add_stack(world, 10, 0, scale).back();
    play(world, 400);
    EXPECT_NEAR(look(world, top).x / scale, 0, 0.02) << scale;
    EXPECT_NEAR(look(world, top).y / scale, 9.5, 0.1) << scale;
    EXPECT_TRUE(look(world, top).asleep) << scale;
    EXPECT_TRUE(world.settled());
  }
}

TEST(ContactSolver, ALightBoxBearsAHundredTimesItsMass) {
  World world = side_view();
  world.add(ground());
  world.add(crate(0, 0.5));
  const BodyId heavy = world.add(weighing(crate(0, 1.5), 100));
  play(world, 400);
  EXPECT_NEAR(look(world, heavy).y, 1.5, 0.06);
  EXPECT_NEAR(look(world, heavy).x, 0, 0.02);
  EXPECT_LT(look(world, heavy).speed(), 0.01);
}

World slope(double angle, double friction) {
  World world{{.gravity = xy(10 * std::sin(angle), -10 * std::cos(angle))}};
  world.add(ground(1, friction));
  return world;
}

TEST(ContactSolver, ADiscRollsDownASlopeAtTwoThirdsOfTheFall) {
  World world = slope(0.3, 0.6);
  const BodyId disc = world.add(ball(0, 0.5, 0.5, 0, 0.6));
  play(world, 120);
  EXPECT_NEAR(look(world, disc).vx, 2 * 10 * std::sin(0.3) * 2 / 3, 0.04);
  EXPECT_NEAR(look(world, disc).spin * -0.5, look(world, disc).vx, 0.02);
}

TEST(ContactSolver, ABoxHoldsOrSlidesByCoulombsLaw) {
  for (const double friction : {0.0, 0.2, 0.4, 0.45, 2.0}) {
    World world = slope(0.4, friction);
    const BodyId box = world.add(crate(0, 0.25, 1, 0.5, friction));
    play(world, 120);
    const double acceleration = std::max(0.0, 10 * (std::sin(0.4) - friction * std::cos(0.4)));
    EXPECT_NEAR(look(world, box).x, 2 * acceleration, 0.01 + 0.03 * acceleration) << friction;
  }
}

TEST(ContactSolver, FrictionFollowsTheMixingRule) {
  for (const auto& [rule, friction] :
       {std::pair{Mixing::Average, 0.5}, {Mixing::Min, 0.2}, {Mixing::Max, 0.8}, {Mixing::Multiply, 0.16}}) {
    World world{{.gravity = xy(0, -10), .friction_mixing = rule}};
    world.add(ground(1, 0.2));
    const BodyId box = world.add(moving(crate(0, 0.25, 1, 0.5, 0.8), 4, 0));
    play(world, 200);
    EXPECT_NEAR(look(world, box).x, 16 / (20 * friction), 0.06) << friction;
  }
}

TEST(ContactSolver, BodiesInsideEachOtherPartGently) {
  for (const double overlap : {0.1, 0.6, 0.95}) {
    World world;
    const BodyId a = world.add(crate(0, 0));
    const BodyId b = world.add(crate(1 - overlap, 0));
    play(world, 120);
    EXPECT_GT(look(world, b).x - look(world, a).x, 0.97) << overlap;
    EXPECT_LT(look(world, b).speed(), 1) << overlap;
  }
}

TEST(ContactSolver, ABouncingBallComesToRest) {
  for (const double restitution : {0.3, 0.8, 0.95}) {
    World world = side_view();
    world.add(wall(0, -0.5, 20, 1, restitution));
    const BodyId body = world.add(ball(0, 3, 0.5, restitution));
    play(world, 2400);
    EXPECT_TRUE(look(world, body).asleep) << restitution;
    EXPECT_NEAR(look(world, body).y, 0.5, 0.01);
  }
}

TEST(ContactSolver, AnElasticBallKeepsItsHeightForFiftyBounces) {
  World world = side_view();
  world.add(wall(0, -0.5, 20, 1, 1));
  const BodyId body = world.add(ball(0, 2.5, 0.5, 1));
  EXPECT_GE(count_of(play(world, 3900), EventType::ContactBegin), 50);
  EXPECT_NEAR(look(world, body).y + std::pow(look(world, body).vy, 2) / 20, 2.5, 0.02);
}

TEST(ContactSolver, AShotTopplesASleepingStack) {
  World world = side_view();
  world.add(ground());
  const BodyId top = add_stack(world, 6).back();
  play(world, 200);
  ASSERT_TRUE(look(world, top).asleep);
  const BodyId shot = world.add(weighing(moving(ball(-5, 2.6, 0.3), 80, 0), 3));
  play(world, 6);
  EXPECT_LT(look(world, shot).vx, 65);
  play(world, 240);
  EXPECT_LT(look(world, top).y, 5);
  EXPECT_GT(look(world, top).y, 0.45);
}

TEST(ContactSolver, GravityPastTheSpeedCapDoesNotLiftARestingBody) {
  World world{{.gravity = {0, -60}, .max_speed = fx(0.25)}};
  world.add(ground());
  const BodyId body = world.add(crate(0, 0.5));
  for (int tick = 0; tick < 20; ++tick) {
    world.step();
    EXPECT_LE(look(world, body).y, 0.5 + 1e-6) << "tick " << tick;
  }
}

TEST(ContactSolver, TheCoarseLanesOfAFastIslandLetNothingThroughAWall) {
  // Two capsules of radius 0.001, joined and at the speed limit, in a room 0.024 wide. Its hashes are of no account.
  ReplayPlayer player{ReplayReader{"tests/dynamics/solver/coarse_lanes.replay"}};
  while (player.step()) continue;
  const World& world = player.world();
  ASSERT_EQ(world.tick(), 3U);
  for (const uint32_t index : {7U, 8U}) {
    const Reading capsule = look(world, world.find_by_index(index));
    EXPECT_LT(std::max(std::abs(capsule.x), std::abs(capsule.y)), 0.012) << "body " << index;
  }
}

TEST(ContactSolver, FrictionHoldsABodyWhoseRotationIsLocked) {
  for (BodyDef def : {ball(0, 0.5, 0.5, 0, 0.5), crate(0, 0.5, 1, 1, 0.5)}) {
    World world{{.gravity = {3, -10}, .sleep = false}};
    world.add(wall(0, -5, 1000, 10, 0, 0.5));
    def.inertia = 0;
    const BodyId body = world.add(def);
    play(world, 240);
    EXPECT_NEAR(look(world, body).x, 0, 0.005);
    EXPECT_NEAR(look(world, body).vx, 0, 1e-4);
  }
}

}  // namespace
}  // namespace fixstep::test
