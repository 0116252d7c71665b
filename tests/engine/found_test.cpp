// Faults that the random worlds of tests/properties found, each cut down to its cause.
#include <gtest/gtest.h>

#include <algorithm>

#include "fixstep/replay.hpp"
#include "support/scenery.hpp"

namespace fixstep::test {
namespace {

using namespace literals;

TEST(Found, ASpinningCompoundThatPushesCannotSwingThroughAWall) {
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

TEST(Found, ABouncerInsideSomethingGivesUpAsSoonAsASlider) {
  const auto bounces = [](double floor) {
    World world{{.tick_rate = 1}};
    world.add(wall(-1.5, 0, 1, 10));
    const BodyId right = world.add(wall(1.5, 0, 1, 10));
    world.add(wall(0, floor - 5, 100, 10));
    world.add({.velocity = {1000, 0}, .shape = Circle{fx(0.5)}, .response = Response::Bounce});
    world.step();
    return std::count_if(world.events().begin(), world.events().end(), [&](const Event& event) {
      return event.type == EventType::ContactBegin && event.a.body == right;
    });
  };
  // It crosses a gap of 1 a thousand times, or else 128 times and once more.
  EXPECT_EQ(bounces(-9), 500);
  EXPECT_LE(bounces(-0.25), 65);
}

TEST(Found, ABounceUnderGravityKeepsToTheSpeedCap) {
  World world{{.gravity = {0, -6000}, .max_speed = 10}};
  world.add(wall(1.01, 0, 1, 100));
  const BodyId body = world.add({.velocity = {10, 0}, .shape = Circle{fx(0.5)}, .response = Response::Bounce});
  world.step();
  const Reading after = look(world, body);
  EXPECT_LT(after.vx, 0);
  EXPECT_LE(after.speed(), 10 + 1e-8);
  EXPECT_LE(std::hypot(after.x, after.y), 10.0 / 60 + 1e-8);
}

TEST(Found, GravityPastTheSpeedCapDoesNotLiftARestingBody) {
  World world{{.gravity = {0, -60}, .max_speed = fx(0.25)}};
  world.add(ground());
  const BodyId body = world.add(crate(0, 0.5));
  for (int tick = 0; tick < 20; ++tick) {
    world.step();
    EXPECT_LE(look(world, body).y, 0.5 + 1e-6) << "tick " << tick;
  }
}

TEST(Found, RestitutionFarAwayChangesNoPushAtTheSpeedCap) {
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

/// Whether a world plays the same beside a body so far away that the broadphase works in sixteenths of a unit.
bool ignores_a_coarse_grid(World alone) {
  World watched = alone.clone();
  watched.add(ball(9'900'000, 0));
  play(alone, 3);
  play(watched, 3);
  const std::vector<BodyId> bodies = alone.bodies();
  return std::all_of(bodies.begin(), bodies.end(),
                     [&](BodyId body) { return alone.state(body) == watched.state(body); });
}

TEST(Found, AFastSpinNearAWallDoesNotDependOnTheGrid) {
  World world;
  world.add(wall(0.055, 0.03, 0.01, 1));
  world.add(moving(crate(0.02, 0.03, 0.02, 0.02), 0.01, 0.01, 10'000));
  EXPECT_TRUE(ignores_a_coarse_grid(std::move(world)));
}

TEST(Found, BodiesWhoseJointBreaksDoNotDependOnTheGrid) {
  World world{{.response = Response::Push}};
  const BodyId a = world.add(ball(0.02, 0.03, 0.004));
  const BodyId b = world.add(ball(0.035, 0.03, 0.004));
  world.add_joint({.a = a, .b = b, .length = fx(0.001), .break_force = 0});
  EXPECT_TRUE(ignores_a_coarse_grid(std::move(world)));
}

TEST(Found, APocketUnderTheHollowOfACompoundDoesNotDependOnTheGrid) {
  World world;
  world.add({.type = BodyType::Static, .position = xy(0.03, 0.03), .shape = Circle{fx(0.002)}, .pocket = true});
  const std::vector<Shape> dumbbell{{Circle{fx(0.002)}, xy(-0.015, 0)}, {Circle{fx(0.002)}, xy(0.015, 0)}};
  world.add({.position = xy(0.03, 0.03), .shapes = dumbbell});
  EXPECT_TRUE(ignores_a_coarse_grid(std::move(world)));
}

TEST(Found, ASpinningPocketTakesNothingThatStaysOutside) {
  World world;
  world.add({.type = BodyType::Kinematic, .angular_velocity = 10'000, .shape = Box{2, 2}, .pocket = true});
  const BodyId body = world.add(ball(1.6, 0));
  world.step();
  EXPECT_TRUE(world.state(body).enabled);
}

TEST(Found, TheCoarseLanesOfAFastIslandLetNothingThroughAWall) {
  // Two capsules of radius 0.001, joined and at the speed limit, in a room 0.024 wide. Its hashes are of no account.
  ReplayPlayer player{ReplayReader{"tests/engine/coarse_lanes.replay"}};
  while (player.step()) continue;
  const World& world = player.world();
  ASSERT_EQ(world.tick(), 3U);
  for (const uint32_t index : {7U, 8U}) {
    const Reading capsule = look(world, world.find_by_index(index));
    EXPECT_LT(std::max(std::abs(capsule.x), std::abs(capsule.y)), 0.012) << "body " << index;
  }
}

TEST(Found, ACompoundIsPushedByItsSmallestSizeInASubstep) {
  std::vector<Shape> shapes{{Circle{fx(0.25)}, {0, 1}}, {Circle{1}, {0, -1}}};
  for (int order = 0; order < 2; ++order, std::swap(shapes[0], shapes[1])) {
    World world{{.substeps = 1, .response = Response::Push}};
    world.add({.type = BodyType::Kinematic, .position = {-40, 0}, .shape = Box{100, 100}});
    const BodyId body = world.add({.shapes = shapes});
    world.step();
    EXPECT_EQ(world.state(body).position, xy(0.25, 0)) << "order " << order;
  }
}

TEST(Found, ALightBallThatIsCrushedIntoACornerGainsNoEnergy) {
  World world{{.tick_rate = 10'000, .friction_mixing = Mixing::Min}};
  const Fixed side = 0.015999999_fx;
  world.add({.type = BodyType::Static,
             .shape = Chain{{{-side, -side}, {side, -side}, {side, side}, {-side, side}}, true},
             .friction = 0.48074752_fx});
  BodyDef heavy = moving(crate(-0.008041666, 0, 0.0055999996, 0.0020634339, 0.4830803813), -19.4411468783,
                         85.5831275317, -2684.5823102386);
  BodyDef light = moving(ball(-0.008041666, 0.008041666, 0.0031002988, 0, 0.9245849412), -97.5109790047,
                         -113.5020713212, 1723.968017566);
  heavy.angle = 0.7768486377_fx;
  heavy.gyration_radius = light.gyration_radius = 0.0039999997_fx;
  const std::array<std::pair<BodyId, double>, 2> bodies{
      {{world.add(weighing(heavy, 1e8)), 1e8}, {world.add(light), 1}}};
  const auto energy = [&] {
    double sum = 0;
    for (const auto& [body, mass] : bodies)
      sum += mass * (std::pow(look(world, body).speed(), 2) + std::pow(0.004 * look(world, body).spin, 2)) / 2;
    return sum;
  };
  const double start = energy();
  for (int tick = 0; tick < 12; ++tick) {
    world.step();
    ASSERT_LT(energy(), start * (1 + 1e-6)) << "tick " << tick;
  }
}

TEST(Found, AHeavyBallThatIsPinnedStoresUpNoSpeed) {
  World world{{.tick_rate = 1, .substeps = 1, .gravity = {0, -4}}};
  world.add(wall(0, -5, 100, 10));
  world.add(ball(0, 1, 1));
  const BodyId heavy = world.add(weighing(ball(0, 3, 1), 1e8));
  play(world, 20);
  // Falling all the way to the floor gives sqrt(2 * 4 * 2), and it may show one tick's fall besides.
  EXPECT_LT(look(world, heavy).speed(), 4 + 4);
  EXPECT_GT(look(world, heavy).y, 1);
}

TEST(Found, ABallThatSlidesDownIntoABumperComesBackNoHigher) {
  World world{{.gravity = {3, -10}, .restitution_mixing = Mixing::Max}};
  world.add(wall(0, -5, 1000, 10));
  world.add(wall(5.5, 10, 2, 19, 1));
  const BodyId body = world.add(ball(0, 1, 1));
  for (int tick = 0; tick < 3000; ++tick) {
    world.step();
    ASSERT_GT(look(world, body).x, -0.01) << "tick " << tick;
  }
}

TEST(Found, FrictionHoldsABodyWhoseRotationIsLocked) {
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

TEST(Found, AGiantThatIsPushedFarIntoAWallStopsThere) {
  World world{{.tick_rate = 10'000, .substeps = 64}};
  BodyDef pusher = weighing(ball(-1000, 0, 100'000), 1e8);
  pusher.response = Response::Push;
  world.add(pusher);
  world.add(wall(300'000, 0, 100'000, 100'000));
  const BodyId giant = world.add(ball(0, 0, 100'000));
  world.step();
  EXPECT_NEAR(look(world, giant).x, 150'000, 1);
}

TEST(Found, ANameMustSurviveAsJsonText) {
  World world;
  for (const char* name : {"\x80", "caf\xE9", "\xC0\xAF", "\xED\xA0\x80", "\xF4\x90\x80\x80", "\xE2\x82"})
    EXPECT_THROW(world.add({.name = name}), Error) << name;
  for (const char* name : {"caf\xC3\xA9", "\xE2\x82\xAC", "\xF4\x8F\xBF\xBF"})
    EXPECT_EQ(world.name(world.add({.name = name})), name);
}

}  // namespace
}  // namespace fixstep::test
