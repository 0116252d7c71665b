#include <gtest/gtest.h>
#include <algorithm>
#include "support/scenery.hpp"

namespace fixstep::test {
namespace {

World crowd() { return World{{.substeps = 1, .response = Response::Push}}; }

TEST(Push, PartsAPairByOverlapAndShare) {
  World world = crowd();
  const BodyId light = world.add(ball(0, 0, 0.5, 0.5));
  const BodyId heavy = world.add(weighing(ball(0.8, 0, 0.5, 0.5), 3));
  world.step();
  EXPECT_NEAR(look(world, light).vx, -0.2 * 15 * 0.5 * 0.75, 1e-5);
  EXPECT_NEAR(look(world, heavy).vx, 0.2 * 15 * 0.5 * 0.25, 1e-5);
  World dead = crowd();
  const BodyId body = dead.add(ball(0, 0));
  dead.add(weighing(ball(0.8, 0), 3));
  dead.step();
  EXPECT_NEAR(look(dead, body).x, -0.5 * 0.2 * 0.75, 1e-6);
  EXPECT_FALSE(dead.settled());
}

TEST(Push, HandsOverNoMomentumAndNoSpin) {
  World world = crowd();
  const BodyId runner = world.add(moving(ball(0, 0.3, 0.5, 0, 1), 2, 0));
  const BodyId box = world.add(crate(1.5, 0));
  play(world, 60);
  EXPECT_EQ(world.state(runner).velocity, xy(2, 0));
  EXPECT_EQ(look(world, box).speed(), 0);
  EXPECT_EQ(look(world, box).angle, 0);
  EXPECT_GT(look(world, box).x, 2);
}

TEST(Push, DiscsOfAnySizeMassAndDepthPartAsArithmeticGives) {
  struct Pair {
    BodyId a;
    BodyId b;
    double reach;
    double share;  // Of `a`.
  };
  Random random{9};
  World world = crowd();
  std::vector<Pair> pairs;
  for (int i = 0; i < 300; ++i) {
    const double radius = std::exp(uniform(random, -6, 9));
    const double other = radius * uniform(random, 0.6, 1.6);
    const double mass = i < 100 ? 1 : std::exp(uniform(random, -5, 5));
    const double apart = (radius + other) * uniform(random, 0.3, 1.05);
    const double angle = i % 10 == 0 ? 0 : uniform(random, -pi, pi);
    const double y = 60'000.0 * (i - 150);
    pairs.push_back({world.add(ball(0, y, radius)),
                     world.add(weighing(ball(apart * std::cos(angle), y + apart * std::sin(angle), other), mass)),
                     radius + other, mass / (1 + mass)});
  }
  const World before = world.clone();
  World scalar = world.clone();
  scalar.set_simd(false);
  world.step();
  scalar.step();
  EXPECT_EQ(world.hash(), scalar.hash());
  for (const Pair& pair : pairs) {
    const Vec2 apart = before.state(pair.b).position - before.state(pair.a).position;
    const double stretch = std::max(pair.reach / std::hypot(apart.x.to_double(), apart.y.to_double()) - 1, 0.0);
    for (const auto& [body, share] : {std::pair{pair.a, -pair.share}, {pair.b, 1 - pair.share}}) {
      const Vec2 moved = world.state(body).position - before.state(body).position;
      const double tolerance = pair.reach * 0x1p-27 + 0x1p-30;
      EXPECT_NEAR(moved.x.to_double(), apart.x.to_double() * stretch * share / 2, tolerance);
      EXPECT_NEAR(moved.y.to_double(), apart.y.to_double() * stretch * share / 2, tolerance);
    }
  }
}

TEST(Presets, ACrowdIsDampedAndCapped) {
  World world{presets::crowd()};
  const BodyId walker = world.add(moving(ball(0, 0), 10, 0));
  const BodyId runner = world.add(moving(ball(0, 9), 0, 500));
  world.step();
  EXPECT_NEAR(look(world, walker).vx, 10 * std::pow(0.92, 3), 1e-6);
  EXPECT_LE(look(world, runner).vy, 15);
  EXPECT_LE(look(world, runner).y, 9 + 15.0 / 20 + 1e-6);
}

// The number of push bodies decides how many chunks the threads get, and a sleeper that wakes in mid-tick changes it.
TEST(Push, ThreadsAgreeWhenWakingAddsAChunk) {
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

TEST(Push, RestitutionFarAwayChangesNoPushAtTheSpeedCap) {
  for (int heading = 1; heading <= 60; ++heading) {
    World alone{{.response = Response::Push, .max_speed = 3}};
    const BodyId body = alone.add(moving(ball(0, 0), 7, heading));
    alone.add(moving(ball(0.5, 0), 7, heading));
    World watched = alone.clone();
    watched.add_all(std::vector(2, ball(1000, 0, 0.5, 1)));
    alone.step();
    watched.step();
    EXPECT_TRUE(alone.state(body) == watched.state(body)) << "heading " << heading;
  }
}

TEST(Push, ACompoundIsPushedByItsSmallestSizeInASubstep) {
  std::vector<Shape> shapes{{Circle{fx(0.25)}, {0, 1}}, {Circle{1}, {0, -1}}};
  for (int order = 0; order < 2; ++order, std::swap(shapes[0], shapes[1])) {
    World world{{.substeps = 1, .response = Response::Push}};
    world.add({.type = BodyType::Kinematic, .position = {-40, 0}, .shape = Box{100, 100}});
    const BodyId body = world.add({.shapes = shapes});
    world.step();
    EXPECT_EQ(world.state(body).position, xy(0.25, 0)) << "order " << order;
  }
}

// Of an overlap of 1, the four passes ease 3/4, then 3/4 of the last 1/4 and 3/8 of the 3/4 again. That parts them,
// and the last two passes each repeat 3/8 of the one before.
TEST(Push, AFirmPairPartsWithinATick) {
  World world{{.substeps = 1, .response = Response::Push, .firm_pushes = true}};
  const BodyId left = world.add(ball(-0.45, 0));
  world.add(ball(0.45, 0));
  world.step();
  const double second = 0.75 * 0.25 + 0.375 * 0.75;
  EXPECT_NEAR(look(world, left).x, -0.45 - 0.05 * (0.75 + second * (1 + 0.375 + 0.375 * 0.375)), 1e-6);
  EXPECT_EQ(look(world, left).speed(), 0);
}

TEST(Push, AFirmHeapComesToRest) {
  World world{{.response = Response::Push, .firm_pushes = true}};
  world.add_all(std::vector(50, ball(0, 0)));
  play(world, 200);
  EXPECT_TRUE(world.settled());
}

}  // namespace
}  // namespace fixstep::test
