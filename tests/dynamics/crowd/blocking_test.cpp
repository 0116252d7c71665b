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

enum class Holding : uint8_t { Static, Frozen, Kinematic, Mover, Locked, Priority };

BodyDef holding(BodyDef def, Holding way) {
  if (way == Holding::Static) def.type = BodyType::Static;
  if (way == Holding::Frozen) def.frozen = true;
  if (way == Holding::Kinematic) def.type = BodyType::Kinematic;
  if (way == Holding::Mover) def.response = Response::Slide;
  if (way == Holding::Locked) def.lock_x = def.lock_y = true;
  if (way == Holding::Priority) def.push_priority = 1;
  return def;
}

void march(World& world, const std::vector<BodyId>& units, Vec2 velocity, int ticks) {
  for (int tick = 0; tick < ticks; ++tick) {
    for (const BodyId unit : units) world.set_velocity(unit, velocity);
    world.step();
  }
}

// Holders of radius 0.4 touch at y = 0, so a unit of radius 0.25 gets no nearer than sqrt(0.65^2 - 0.4^2).
TEST(Blocking, ALineHoldsAtAnySpeedAndScale) {
  for (const Holding way :
       {Holding::Static, Holding::Frozen, Holding::Kinematic, Holding::Mover, Holding::Locked, Holding::Priority}) {
    for (const auto& [unit, rate, speed] : {std::tuple{1.0, 20U, 4.0}, {32.0, 60U, 4.0}, {1.0, 20U, 300.0}}) {
      World world{{.tick_rate = rate, .response = Response::Push, .firm_pushes = rate == 60}};
      for (const double side : {-2.1, 2.1}) world.add(wall(0, side * unit, 200 * unit, unit));
      std::vector<BodyId> line;
      std::vector<BodyId> army;
      for (int i = 0; i < 4; ++i) line.push_back(world.add(holding(ball(0, (0.8 * i - 1.2) * unit, 0.4 * unit), way)));
      for (int rank = 0; rank < 6; ++rank) {
        for (int file = 0; file < 5; ++file)
          army.push_back(world.add(ball((-1 - 0.6 * rank) * unit, (0.6 * file - 1.19) * unit, 0.25 * unit)));
      }
      march(world, army, xy(speed * unit, 0), 60);
      SCOPED_TRACE(testing::Message() << static_cast<int>(way) << ' ' << unit << ' ' << speed);
      for (const BodyId body : army) EXPECT_LT(look(world, body).x / unit, 1e-4 - std::sqrt(0.65 * 0.65 - 0.4 * 0.4));
      for (const BodyId body : line) EXPECT_NEAR(look(world, body).x, 0, 1e-6);
    }
  }
}

TEST(Blocking, AGapLetsThroughOnlyWhatFits) {
  const auto end_of = [](const BodyDef& def) {
    World world{presets::crowd()};
    for (const double side : {-10.5, 10.5}) world.add(wall(0, side, 1, 20));
    const BodyId unit = world.add(def);
    march(world, {unit}, {4, 0}, 60);
    return look(world, unit).x;
  };
  EXPECT_NEAR(end_of(ball(-3, 0.2, 0.6)), -0.5 - std::sqrt(0.6 * 0.6 - 0.5 * 0.5), 1e-4);
  EXPECT_NEAR(end_of(crate(-3, 0, 1.2, 1.2)), -0.5 - 0.6, 1e-4);
  EXPECT_GT(end_of(ball(-3, 0.1, 0.5)), 3);
  EXPECT_GT(end_of(crate(-3, 0)), 3);
}

TEST(Blocking, ABodySlidesOverTilesAtFullSpeed) {
  for (const BodyDef& def : {ball(0, 0.5), crate(0, 0.5)}) {
    World world{{.gravity = {0, -10}, .response = Response::Push}};
    for (int i = -1; i < 12; ++i) world.add(wall(i, -0.5, 1, 1));
    const BodyId body = world.add(moving(def, 3, 0));
    play(world, 180);
    EXPECT_NEAR(look(world, body).x, 3 * 3, 1e-3);
    EXPECT_NEAR(look(world, body).y, 0.5, 1e-4);
  }
}

// The slope's face is the line y = x, which a disc of radius 0.5 on y = 0 meets at x = -0.5 sqrt(2).
TEST(Blocking, ALockedBodyStopsOnItsLine) {
  World world{{.response = Response::Push}};
  world.add({.type = BodyType::Static, .shape = Chain{{{-5, -5}, {5, 5}}}});
  BodyDef def = moving(ball(-3, 0), 500, 0);
  def.lock_y = true;
  const BodyId body = world.add(def);
  play(world, 5);
  EXPECT_NEAR(look(world, body).x, -std::sqrt(0.5), 1e-4);
  EXPECT_EQ(look(world, body).y, 0);
  EXPECT_EQ(look(world, body).speed(), 0);
}

TEST(Blocking, AFastRamCarriesASleeperAndGivesItNoSpeed) {
  for (const Holding way : {Holding::Kinematic, Holding::Priority}) {
    World world{{.tick_rate = 20, .response = Response::Push}};
    const BodyId unit = world.add(ball(0, 0));
    play(world, 20);
    ASSERT_TRUE(look(world, unit).asleep);
    world.add(holding(moving(crate(-3.3, 0, 0.2, 4), 200, 0), way));
    play(world, 20);
    EXPECT_NEAR(look(world, unit).x, -3.3 + 200 + 0.1 + 0.5, 1e-4);
    EXPECT_EQ(look(world, unit).speed(), 0);
  }
}

TEST(Blocking, ARamCannotPressAUnitIntoAWall) {
  World world{{.response = Response::Push}};
  world.add(wall(1, 0, 0.02, 10));
  const BodyId unit = world.add(ball(0, 0));
  world.add(holding(moving(crate(-1.5, 0), 2, 0), Holding::Kinematic));
  for (int tick = 0; tick < 120; ++tick) {
    world.step();
    EXPECT_LT(look(world, unit).x, 0.99 - 0.5 + 1e-4);
  }
}

TEST(Blocking, ACrushInACornerMirrorsExactly) {
  const auto end_of = [](int side) {
    World world{{.tick_rate = 20, .response = Response::Push}};
    add_room(world, 4, 0);
    Random random{5};
    std::vector<BodyId> units;
    units.reserve(10);
    for (int i = 0; i < 10; ++i) {
      const double x = uniform(random, -3, 3);
      units.push_back(world.add(ball(side * x, uniform(random, -3, 3))));
    }
    march(world, units, {side * 90, 70}, 20);
    play(world, 20);
    std::vector<Vec2> places;
    places.reserve(units.size());
    for (const BodyId unit : units)
      places.push_back({world.state(unit).position.x * side, world.state(unit).position.y});
    return places;
  };
  EXPECT_EQ(end_of(1), end_of(-1));
}

TEST(PushPriority, AWalkerKeepsItsCourseThroughIdleUnits) {
  World world{{.response = Response::Push}};
  BodyDef idle = weighing(ball(2, 0.25), 1000);
  idle.push_priority = -1;
  const BodyId friendly = world.add(idle);
  const BodyId walker = world.add(moving(ball(0, 0), 2, 0));
  play(world, 150);
  EXPECT_NEAR(look(world, walker).x, 2 * 2.5, 1e-6);
  EXPECT_EQ(look(world, walker).y, 0);
  EXPECT_NEAR(look(world, friendly).y, 1, 1e-3);
}

TEST(PushPriority, RanksPushOneAnotherInTheSameTick) {
  World world{{.response = Response::Push}};
  std::vector<BodyId> row;
  for (int i = 0; i < 5; ++i) {
    BodyDef def = moving(ball(-i, 0), i == 4 ? 120 : 0, 0);
    def.push_priority = i;
    row.push_back(world.add(def));
  }
  world.step();
  for (size_t i = 0; i < row.size(); ++i) EXPECT_NEAR(look(world, row[i]).x, 2 - static_cast<double>(i), 1e-4);
}

}  // namespace
}  // namespace fixstep::test
