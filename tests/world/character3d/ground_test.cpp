#include <numbers>

#include "fixstep/random.hpp"
#include "world/character3d/rig.hpp"

namespace fixstep::walking3d {
namespace {

using Ground3D = Rig;
INSTANTIATE_TEST_SUITE_P(All, Ground3D, testing::ValuesIn(all_conditions()), name_of);

TEST_P(Ground3D, CrossesTilesAtFullSpeedWithoutCatching) {
  for (int x = -1; x < 6; ++x) {
    for (int y = -1; y < 5; ++y) block({x + 0.0, y + 0.0, -1}, {x + 1.0, y + 1.0, 0});
  }
  for (int x = -1; x < 6; ++x) block({x + 0.0, 4, 0}, {x + 1.0, 5, 2});
  spawn({});
  EXPECT_EQ(play(1, {4, 3}), 0);
  EXPECT_TRUE(is_at({4, 3, 0}));
  EXPECT_EQ(play(1, {-4, 3}), 0);
  EXPECT_TRUE(is_at({0, 4 - radius, 0}));
}

TEST_P(Ground3D, KeepsItsPaceAndHeadingOverAHill) {
  for (const bool as_mesh : {false, true}) {
    const BodyId hill = terrain([](double x, double) { return std::max(0.0, 3 - std::abs(x)); }, as_mesh);
    spawn({-5, 0, 0});
    EXPECT_EQ(play(0.7, {5, 2}), 0);
    EXPECT_TRUE(is_at({-1.5, 1.4, 1.5 + hover(1)}));
    EXPECT_EQ(hero.ground, hill);
    EXPECT_NEAR(hero.ground_normal.x.to_double(), -std::sqrt(0.5), 1e-4);
    EXPECT_EQ(play(1.3, {5, 2}), 0);
    EXPECT_TRUE(is_at({5, 4, 0}));
    world.remove(hill);
  }
}

TEST_P(Ground3D, StandsStillOnASlopeAndFallsAsleep) {
  terrain([](double x, double) { return 0.9 * x; });
  spawn({0.3, 0.3, 1});
  play(0.5);
  EXPECT_TRUE(is_at({0.3, 0.3, 0.27 + hover(0.9)}));
  EXPECT_EQ(travel(1), 0);
  EXPECT_TRUE(world.state(hero.body).asleep);
}

TEST_P(Ground3D, NeitherWalksNorJumpsUpASteepSlope) {
  terrain([](double x, double) { return std::max(0.0, 1.2 * x); });
  spawn({-1, 0, 0}, 0.3);
  EXPECT_EQ(play(1, {4, 2}), 0);
  EXPECT_TRUE(is_at({-hover(1.2) / 1.2, 2, 0}));
  EXPECT_LT(travel(0.5, {4, 0}), close);
  EXPECT_NEAR(peak(3, {4, 0, 5}), 1.25, 0.01);
}

TEST_P(Ground3D, SlidesDownASteepSlopeAsIfItWereSmooth) {
  terrain([](double x, double) { return 2 * x; });
  spawn({0, 0, hover(2)});
  EXPECT_NEAR(play(1), 1, 1e-9);
  // g sin t^2 / 2 along the slope.
  EXPECT_TRUE(is_at({-2, 0, hover(2) - 4}, 0.01));
}

TEST_P(Ground3D, StandsWalksAndJumpsInAGrooveBetweenSteepSlopes) {
  terrain([](double x, double y) { return 2 * std::abs(x) + 0.25 * y; });
  spawn({0.5, 0, 2.5});
  play(1.5);
  ASSERT_TRUE(hero.grounded());
  EXPECT_LT(travel(0.5), close);
  const Place start = feet();
  EXPECT_NEAR(start.x, 0, close);
  EXPECT_EQ(play(1, {1, 4}), 0);
  EXPECT_TRUE(is_at({0, start.y + 4, start.z + 1}, 0.01));
  EXPECT_NEAR(peak(0.6, {0, 0, 5}), start.z + 2.25, 0.01);
}

TEST_P(Ground3D, TakesAStepOfItsStepHeightAndNoMore) {
  floor();
  block({1, -1, 0}, {9, 1, 0.3});
  block({1, 2, 0}, {9, 4, 0.31});
  for (const double pace : {0.5, 8.0}) {
    spawn({}, 0.3);
    EXPECT_EQ(play(2 / pace, {pace, 0}), 0);
    EXPECT_TRUE(is_at({2, 0, 0.3}));
    EXPECT_EQ(play(2 / pace, {-pace, 0}), 0);
    EXPECT_TRUE(is_at({0, 0, 0}));
    spawn({0, 3, 0}, 0.3);
    play(2 / pace, {pace, 0});
    EXPECT_TRUE(is_at({1 - (is_round() ? std::sqrt(0.16 - 0.09 * 0.09) : radius), 3, 0}));
  }
}

TEST_P(Ground3D, TakesAStepAtACrawlAndAtAGlancingAngle) {
  floor();
  block({0.41, -20, 0}, {9, 20, 0.5});
  spawn({}, 0.5);
  EXPECT_EQ(play(1, {0.04, 0}), 0);
  EXPECT_GT(feet().z, 0.1);
  EXPECT_NEAR(feet().x, 0.04, 0.005);
  spawn({}, 0.5);
  EXPECT_EQ(play(2, {0.25, 5}), 0);
  EXPECT_TRUE(is_at({0.5, 10, 0.5}, 0.005));
}

TEST_P(Ground3D, RunsUpAndDownStairsAtFullSpeed) {
  floor();
  for (int stair = 0; stair < 10; ++stair) block({1 + 0.25 * stair, -9, 0}, {9, 9, 0.2 * (stair + 1)});
  spawn({}, 0.2);
  EXPECT_EQ(play(1, {5, 1}), 0);
  EXPECT_TRUE(is_at({5, 1, 2}, 0.01));
  EXPECT_EQ(play(1, {-5, 1}), 0);
  EXPECT_TRUE(is_at({0, 2, 0}, 0.01));
}

TEST_P(Ground3D, StepsOntoABevelledKerb) {
  floor();
  std::vector<Vec3> points;
  for (const double y : {-5, 5}) {
    for (const Place corner : {Place{0, y, 0}, {0.15, y, 0.28}, {5, y, 0.28}, {5, y, 0}})
      points.push_back(vector(corner));
  }
  add({1, 0, 0}, {ConvexHull{points}});
  spawn({}, 0.3);
  EXPECT_EQ(play(1, {2, 0}), 0);
  EXPECT_TRUE(is_at({2, 0, 0.28}));
  EXPECT_EQ(play(1, {-2, 0}), 0);
  EXPECT_TRUE(is_at({0, 0, 0}));
}

TEST_P(Ground3D, DoesNotStepUpWhereThereIsNoHeadroom) {
  floor();
  block({1, -9, 0}, {9, 9, 0.25});
  block({-9, -9, height() + 0.05}, {9, 9, 3});
  spawn({}, 0.3);
  play(1, {3, 0});
  EXPECT_LT(feet().x, 0.75);
  EXPECT_LT(travel(0.5, {3, 0}), 0.01);
  EXPECT_FALSE(overlaps(hero));
}

TEST_P(Ground3D, FallsOffALedge) {
  floor();
  block({-5, -5, 0}, {0, 5, 5});
  spawn({-1, 0, 5}, 0.3);
  // The fall of 5 takes a second. A round shape begins it by rolling over the edge.
  EXPECT_NEAR(play(2, {4, 0}), 1, 0.07);
  EXPECT_TRUE(is_at({7, 0, 0}, 0.02));
}

TEST_P(Ground3D, ComesToRestInCorners) {
  floor();
  block({3, -20, 0}, {4, 20, 3});
  for (const double opening : {0.4, std::numbers::pi / 2, 2.4}) {
    // The walls meet at (3, 0), and the walk is along the middle of the corner.
    const Volume wall{Box3D{vector({1, 40, 6})}, vector({-0.5, 0, 0})};
    const BodyId other = add({3, 0, 0}, wall, {.type = BodyType::Static, .angle = Fixed::from_double(opening)});
    const Place out{-std::sin(opening / 2), std::cos(opening / 2)};
    spawn({3 + 4 * out.x + 0.1, 4 * out.y, 0}, 0.3);
    play(1.5, {-5 * out.x, -5 * out.y});
    const double reach = GetParam().build == Build::Box ? std::abs(std::cos(opening)) + std::sin(opening) : 1;
    EXPECT_TRUE(is_at({3 - radius, radius * (reach + std::cos(opening)) / std::sin(opening), 0}, 0.005)) << opening;
    EXPECT_EQ(travel(0.25, {-5 * out.x, -5 * out.y}), 0) << opening;
    EXPECT_NEAR(travel(0.25, {4 * out.x, 4 * out.y}), 1, close) << opening;
    world.remove(other);
  }
}

TEST_P(Ground3D, ComesToRestBetweenPillarsAndUnderASlopingRoof) {
  floor();
  for (const double y : {-0.7, 0.7}) add({2, y, 1}, {Cylinder{length(4), length(0.5)}});
  add({-3, 0, 1}, {Box3D{vector({8, 8, 0.2})}, {}, Quaternion::from_axis_angle({0, 1, 0}, Fixed::ratio(-2, 5))});
  for (const double pace : {4, -4}) {
    spawn({0, 0.1, 0}, 0.3);
    EXPECT_EQ(play(1.5, {pace, 0}), 0);
    EXPECT_LT(travel(0.5, {pace, 0}), close);
    EXPECT_NEAR(feet().z, 0, close);
    EXPECT_FALSE(overlaps(hero));
  }
}

TEST_P(Ground3D, WalksAlongAPassageOfItsOwnWidth) {
  floor();
  block({-9, radius, 0}, {9, 1, 3});
  block({-9, -1, 0}, {9, -radius, 3});
  spawn({});
  play(1, {3, 1});
  EXPECT_TRUE(is_at({3, 0, 0}));
}

TEST_P(Ground3D, ARandomWalkOnRoughTerrainNeverSinksOrSticks) {
  Random random{static_cast<uint64_t>(GetParam().rate) + static_cast<uint64_t>(GetParam().build)};
  const auto within = [&](double most) { return (2 * random.next_fixed().to_double() - 1) * most; };
  const BodyId land = terrain(
      [&](double x, double y) { return std::max(std::abs(x), std::abs(y)) > 9 ? 12 : within(x > 0 ? 0.9 : 0.3); },
      GetParam().rate == 60);
  for (int rock = 0; rock < 12; ++rock) {
    const Vec3 axis = vector({within(1), within(1), within(1)});
    const Geometry3D form = rock % 3 == 0 ? Geometry3D{Sphere{length(0.7)}} : Box3D{vector({1.5, 1, 0.8})};
    add({within(8), within(8), 0}, {form, {}, Quaternion::from_axis_angle(axis, 1)});
  }
  const QueryFilter only_land{.accept = [&](const ShapeRef& volume) { return volume.body == land; }};
  const auto check = [&] {
    ASSERT_FALSE(overlaps(hero)) << "at tick " << world.tick();
    const Vec3 center = origin() + vector(feet()) + vector({0, 0, radius});
    ASSERT_TRUE(ground_under(world, center, only_land)) << "at tick " << world.tick();
  };
  spawn({0, 0, 3}, 0.3);
  for (int turn = 0; turn < 40 && !HasFailure(); ++turn) {
    play(0.4, {within(7), within(7), turn % 5 == 0 ? 5.0 : 0}, check);
    if (turn % 4 != 0) continue;
    // Left alone, it finds ground and stays there. From there it can jump.
    for (int waits = 0; waits < 30 && !hero.grounded(); ++waits) play(0.1, {}, check);
    ASSERT_TRUE(hero.grounded()) << "at tick " << world.tick();
    play(0.1);
    EXPECT_LT(travel(0.1), close) << "at tick " << world.tick();
    const double before = feet().z;
    EXPECT_GT(peak(0.1, {0, 0, 3}), before + 0.05) << "at tick " << world.tick();
  }
}

TEST_P(Ground3D, NothingTurnsItAsideOnBumpyWalkableTerrain) {
  Random random{7};
  terrain([&](double, double) { return 0.7 * random.next_fixed().to_double(); });
  spawn({0, 0, 1});
  play(0.5);
  Place expected = feet();
  for (int turn = 0; turn < 24; ++turn) {
    // Some legs run along the lines of the grid.
    const Vec2 heading = turn < 4 ? Vec2{turn % 2, 1 - turn / 2} : random.next_unit_vector();
    const Place pace{4 * heading.x.to_double() - expected.x / 2, 4 * heading.y.to_double() - expected.y / 2};
    ASSERT_EQ(play(0.5, pace), 0) << turn;
    expected = {expected.x + pace.x / 2, expected.y + pace.y / 2, feet().z};
    ASSERT_TRUE(is_at(expected, 0.005)) << turn;
  }
}

}  // namespace
}  // namespace fixstep::walking3d
