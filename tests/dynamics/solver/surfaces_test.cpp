// Belts and rolling resistance.
#include <gtest/gtest.h>

#include "fixstep/character.hpp"
#include "support/scenery.hpp"

namespace fixstep::test {
namespace {

/// Metres at 60 and 20 ticks a second, and pixels at 60 and 20.
struct Units {
  double length;
  uint32_t rate;

  [[nodiscard]] World world() const { return World{{.tick_rate = rate, .gravity = xy(0, -10 * length)}}; }
  [[nodiscard]] int ticks(double seconds) const { return static_cast<int>(seconds * rate); }
};
constexpr std::array<Units, 4> all_units{{{1, 60}, {1, 20}, {32, 60}, {32, 20}}};

BodyDef belt(BodyDef def, double speed) {
  def.surface_speed = fx(speed);
  return def;
}

BodyDef resisting(BodyDef def, double coefficient) {
  def.rolling_resistance = fx(coefficient);
  return def;
}

TEST(Belts, BringABoxUpToTheirSpeedAsFastAsFrictionAllows) {
  // It gains 0.6 g = 6 a second up to 2, so in 3 s it goes 6 - 2^2 / 12.
  for (const Units& units : all_units) {
    for (const bool box_is_older : {false, true}) {
      const double u = units.length;
      World world = units.world();
      if (!box_is_older) world.add(belt(ground(u), 2 * u));
      const BodyId box = world.add(crate(0, 0.5 * u, u, u));
      if (box_is_older) world.add(belt(ground(u), 2 * u));
      play(world, units.ticks(3));
      EXPECT_NEAR(look(world, box).x / u, 6 - 1.0 / 3, 0.05) << u << " at " << units.rate;
      EXPECT_NEAR(look(world, box).vx / u, 2, 1e-3);
    }
  }
}

TEST(Belts, RunClockwiseSoATrackedBodyDrivesForward) {
  World world = side_view();
  world.add(ground());
  const BodyId tank = world.add(belt(crate(0, 0.25, 2, 0.5), 1.5));
  play(world, 60);
  EXPECT_NEAR(look(world, tank).vx, 1.5, 1e-3);
}

TEST(Belts, ActInAnImpact) {
  // Friction of 1 is enough to stop the slip. A disc then takes a third of the belt's speed, and spin takes the rest.
  World world;
  world.add(belt(wall(0, -0.5, 20, 1, 1, 1), 3));
  const BodyId disc = world.add(moving(ball(0, 1, 0.5, 1, 1), 0, -10));
  play(world, 10);
  EXPECT_NEAR(look(world, disc).vx, 1, 1e-4);
  EXPECT_NEAR(look(world, disc).spin, 4, 1e-4);
  EXPECT_NEAR(look(world, disc).vy, 10, 1e-4);
}

TEST(Belts, OfOneShapeWakeWhatSleepsOnThemAndMoveItHoweverSlowly) {
  World world = side_view();
  const BodyId floor = world.add(ground());
  const BodyId box = world.add(crate(0, 0.5));
  play(world, 60);
  ASSERT_TRUE(look(world, box).asleep);
  std::vector<Shape> shapes = *world.definition(floor).shapes;
  shapes[0].surface_speed = fx(-0.005);
  world.set(floor, {.shapes = shapes});
  play(world, 600);
  EXPECT_NEAR(look(world, box).x, -0.05, 1e-3);
}

TEST(Belts, CarryACharacterWhoStandsOrWalksOnThem) {
  for (const Units& units : all_units) {
    for (const double walk : {0, -3}) {
      const double u = units.length;
      World world = units.world();
      world.add(belt(ground(u), 2 * u));
      Character hero{world.add({.position = xy(0, u), .shape = Box{fx(u), fx(2 * u)}, .response = Response::Slide})};
      for (int tick = 0; tick < units.ticks(2); ++tick) {
        drive_character(world, hero, {.walk = fx(walk * u)});
        world.step();
      }
      EXPECT_NEAR(look(world, hero.body).x / u, 2 * (2 + walk), 0.02) << u << " at " << units.rate;
    }
  }
}

TEST(RollingResistance, StopsAWheelWhereItsTorqueSays) {
  // A torque of 0.1 r m g slows a rolling disc by 2/3 a second, so from 3 it goes 6.75. The larger coefficient counts.
  for (const Units& units : all_units) {
    for (const bool on_floor : {false, true}) {
      const double u = units.length;
      World world = units.world();
      world.add(resisting(ground(u), on_floor ? 0.1 : 0.03));
      const BodyId wheel =
          world.add(resisting(moving(ball(0, 0.5 * u, 0.5 * u, 0, 0.6), 3 * u, 0, -6), on_floor ? 0 : 0.1));
      play(world, units.ticks(6));
      EXPECT_NEAR(look(world, wheel).x / u, 6.75, 0.05) << u << " at " << units.rate;
      EXPECT_TRUE(look(world, wheel).asleep);
    }
  }
}

TEST(RollingResistance, HoldsAWheelOnASlopeUpToItsCoefficient) {
  // Past that, a disc gains 2/3 (g_x - 0.1 g_y) a second.
  for (const auto& [slope, distance] : {std::pair{0.08, 0.0}, {0.16, 0.4 * 5 * 5 / 2}}) {
    World world{{.gravity = xy(10 * slope, -10), .sleep = false}};
    world.add(ground());
    const BodyId wheel = world.add(resisting(ball(0, 0.5, 0.5, 0, 0.6), 0.1));
    play(world, 300);
    EXPECT_NEAR(look(world, wheel).x, distance, 0.001 + 0.01 * distance);
  }
}

TEST(RollingResistance, LeavesShapesWithoutARadiusAlone) {
  std::array<Vec2, 2> ends;
  for (const size_t resists : {0, 1}) {
    World world = side_view();
    world.add(resisting(ground(), static_cast<double>(resists)));
    const BodyId box = world.add(moving(crate(0, 0.5), 1, 0, -4));
    play(world, 90);
    ends[resists] = world.state(box).position;
  }
  EXPECT_EQ(ends[0], ends[1]);
}

}  // namespace
}  // namespace fixstep::test
