#include "world/character3d/rig.hpp"

namespace fixstep::walking3d {
namespace {

using Motion3D = Rig;
INSTANTIATE_TEST_SUITE_P(All, Motion3D, testing::ValuesIn(all_conditions()), name_of);

TEST_P(Motion3D, AJumpFollowsTheParabola) {
  floor();
  spawn({});
  play(0.5, {2, 0, 5});
  EXPECT_TRUE(is_at({1, 0, 1.25}));
  play(0.25, {2, 0});
  EXPECT_TRUE(is_at({1.5, 0, 1.25 - 5 * 0.25 * 0.25}));
  EXPECT_NEAR(metres(hero.velocity.z), -2.5, 1e-6);
  EXPECT_NEAR(play(0.5, {2, 0}), 0.25, 1.1 * tick());
  EXPECT_TRUE(is_at({2.5, 0, 0}));
}

TEST_P(Motion3D, ACeilingEndsAJump) {
  floor();
  block({-9, -9, height() + 0.45}, {9, 9, 4});
  spawn({});
  // It gets there in a tenth of a second, and falls back in three.
  EXPECT_NEAR(peak(0.2, {3, 0, 5}), 0.45, close);
  EXPECT_NEAR(play(0.8, {3, 0}), 0.2, 1.1 * tick());
  EXPECT_TRUE(is_at({3, 0, 0}));
}

TEST_P(Motion3D, AWallDoesNotSlowAJumpOrAFall) {
  floor();
  block({radius, -9, 0}, {1, 9, 9});
  spawn({});
  play(0.5, {4, 2, 5});
  EXPECT_TRUE(is_at({0, 1, 1.25}));
  play(0.4, {4, 2});
  EXPECT_TRUE(is_at({0, 1.8, 0.45}));
}

TEST_P(Motion3D, IsThrownAndDoesNotPassThroughThinThings) {
  terrain([](double, double) { return 0; });
  block({5, -9, 0}, {5.01, 9, 9});
  spawn({});
  play(0.1);
  hero.ground = {};
  hero.velocity = vector({1000, 2, 5});
  play(0.5);
  EXPECT_TRUE(is_at({5 - radius, 1, 1.25}, 0.005));
  EXPECT_NEAR(metres(hero.velocity.x), 0, 0.01);
  hero.velocity = vector({0, 0, -1500});
  play(0.1);
  EXPECT_TRUE(is_at({5 - radius, 1, 0}, 0.005));
}

TEST_P(Motion3D, RidesAPlatformThatMovesRisesAndSinks) {
  const BodyId platform = block({-3, -3, -1}, {3, 3, 0}, {.type = BodyType::Kinematic});
  spawn({});
  world.set(platform, {.velocity = vector({6, 0, 0}).xy(), .vertical_velocity = length(4)});
  EXPECT_EQ(play(1, {0, 1}), 0);
  EXPECT_TRUE(is_at({6, 1, 4}));
  world.set(platform, {.vertical_velocity = length(-12)});
  EXPECT_EQ(play(1, {-1, 0}), 0);
  EXPECT_TRUE(is_at({11, 1, -8}));
}

TEST_P(Motion3D, AJumpKeepsThePlatformsVelocity) {
  block({-1, -1, -1}, {1, 1, 0},
        {.type = BodyType::Kinematic, .velocity = vector({6, 0, 0}).xy(), .vertical_velocity = length(2)});
  spawn({});
  play(0.5, {0, 0, 5});
  EXPECT_TRUE(is_at({3, 0, 1 + 1.25}));
  play(1, {}, [&] { EXPECT_FALSE(overlaps(hero)); });
  EXPECT_TRUE(is_at({9, 0, 3}));
}

TEST_P(Motion3D, GoesRoundOnATurntable) {
  add({0, 0, -0.5}, {Cylinder{length(1), length(4)}}, {.type = BodyType::Kinematic, .angular_velocity = 2});
  spawn({3, 0, 0});
  EXPECT_EQ(play(2), 0);
  EXPECT_TRUE(is_at({3 * std::cos(4), 3 * std::sin(4), 0}));
}

TEST_P(Motion3D, AWallSweepsItOffAPlatformAndALiftPicksItUp) {
  floor();
  block({-2, -2, 0}, {2, 2, 1}, {.type = BodyType::Kinematic, .velocity = vector({3, 0, 0}).xy()});
  block({1, -9, 1.05}, {2, 9, 5});
  spawn({0, 0, 1});
  play(2);
  EXPECT_TRUE(is_at({1 - radius, 0, 0}, is_round() ? 0.5 : close));
  const BodyId lift = block({-9, -2, -1}, {-5, 2, -0.1}, {.type = BodyType::Kinematic, .vertical_velocity = length(2)});
  spawn({-7, 0, 0});
  play(1);
  EXPECT_TRUE(is_at({-7, 0, 1.9}));
  EXPECT_EQ(hero.ground, lift);
}

TEST_P(Motion3D, ADoorPushesItButNotThroughAWall) {
  floor();
  block({2, -9, 0}, {2.05, 9, 4});
  const BodyId door =
      block({-1.5, -9, 0}, {-1, 9, 4}, {.type = BodyType::Kinematic, .velocity = vector({2, 0, 0}).xy()});
  spawn({}, 0.3);
  play(1);
  // It gets out in the tick after the door has come in.
  EXPECT_TRUE(is_at({1 + radius - 2 * tick(), 0, 0}));
  EXPECT_FALSE(hero.crushed_by);
  play(0.4);
  EXPECT_EQ(hero.crushed_by, door);
  play(1.6);
  EXPECT_LT(feet().x, 2 - radius);
  EXPECT_FALSE(hero.crushed_by);
  EXPECT_NEAR(feet().z, 0, close);
}

TEST_P(Motion3D, APressDoesNotPushItThroughTheGround) {
  terrain([](double, double) { return 0; });
  const BodyId press = block({-5, -5, 2}, {5, 5, 6}, {.type = BodyType::Kinematic, .vertical_velocity = length(-2)});
  spawn({0.3, 0.6, 0});
  play(1);
  EXPECT_EQ(hero.crushed_by, press);
  EXPECT_TRUE(is_at({0.3, 0.6, 0}));
}

TEST_P(Motion3D, ComesUpOutOfTheGroundThatItIsSpawnedIn) {
  const BodyId land = terrain([](double, double) { return 0; });
  for (const double sunk : {0.1, 0.5, 0.9}) {
    spawn({0.3, 0.1, -sunk * height()});
    play(0.25);
    EXPECT_NEAR(feet().z, 0, close) << sunk;
    EXPECT_LT(std::hypot(feet().x - 0.3, feet().y - 0.1), 0.01) << sunk;
  }
  world.remove(land);
  for (int x = -3; x < 3; ++x) {
    for (int y = -3; y < 3; ++y) {
      for (int z = -5; z < 0; ++z) block({x + 0.0, y + 0.0, z + 0.0}, {x + 1.0, y + 1.0, z + 1.0});
    }
  }
  for (const double sunk : {0.1, 0.6, 3.0}) {
    spawn({0.3, 0.1, -sunk});
    play(0.25);
    EXPECT_TRUE(is_at({0.3, 0.1, 0})) << sunk;
  }
}

TEST_P(Motion3D, TwoCharactersStopEachOtherWithoutOverlapOrJitter) {
  floor();
  spawn({-1, 0, 0}, 0.3);
  Character3D other = character({1.1, 0, 0}, 0.3);
  const auto play_both = [&](double seconds, Place pace, Place others) {
    for (long left = std::lround(seconds / tick()); left > 0; --left) {
      drive_character_3d(world, other, input(others));
      play(tick(), pace);
      ASSERT_FALSE(overlaps(hero));
    }
  };
  play_both(0.5, {4, 0}, {-4, 0});
  const Place met = feet();
  EXPECT_NEAR(place_of(other.body).x - met.x, 2 * radius, close);
  play_both(0.25, {4, 0}, {-4, 0});
  play_both(0.25, {4, 0}, {});
  EXPECT_TRUE(is_at(met));
  play_both(0.5, {4, 0}, {4, 0});
  EXPECT_NEAR(feet().x, met.x + 2, 4 * tick() + close);
}

TEST_P(Motion3D, ACrowdThatPressesTogetherOnASlopeNeverOverlapsOrClimbs) {
  terrain([](double x, double) { return 0.2 * x; });
  std::vector<Character3D> crowd;
  for (int member = 0; member < 9; ++member) {
    const double x = (1.2 + 0.25 * member) * std::cos(2.4 * member);
    crowd.push_back(character({x, (1.2 + 0.25 * member) * std::sin(2.4 * member), 0.2 * x + hover(0.2)}, 0.1));
  }
  for (int count = 0; count < GetParam().rate; ++count) {
    for (Character3D& member : crowd) {
      const Place now = place_of(member.body);
      drive_character_3d(world, member, input({-3 * now.x, -3 * now.y}));
    }
    world.step();
    for (const Character3D& member : crowd) ASSERT_FALSE(overlaps(member)) << "at tick " << count;
  }
  for (const Character3D& member : crowd) {
    const Place now = place_of(member.body);
    EXPECT_LT(std::hypot(now.x, now.y), 2);
    EXPECT_NEAR(now.z, 0.2 * now.x + hover(0.2), close);
  }
}

TEST_P(Motion3D, TwoCharactersOnOneSpotComeApart) {
  floor();
  spawn({});
  Character3D other = character({});
  for (int count = 0; count < GetParam().rate; ++count) {
    drive_character_3d(world, other, {});
    play(tick());
  }
  EXPECT_FALSE(overlaps(hero));
  EXPECT_TRUE(hero.grounded() && other.grounded());
}

TEST_P(Motion3D, PassesThroughSensorsAndWhatTheFiltersLeaveOut) {
  floor();
  const std::array<BodyDef, 6> walls{
      {{.sensor = true}, {.category = 4}, {.mask = 1}, {.group = 7}, {.scope = 2}, {.group = 8, .scope = 1}}};
  double x = 1;
  for (BodyDef wall : walls) {
    wall.type = BodyType::Static;
    block({x, -9, 0}, {x + 0.5, 9, 3}, wall);
    x += 1;
  }
  hero = character({}, 0, {.category = 2, .mask = 3, .group = 7, .scope = 1});
  play(2, {5, 0});
  EXPECT_TRUE(is_at({6 - radius, 0, 0}));
}

}  // namespace
}  // namespace fixstep::walking3d
