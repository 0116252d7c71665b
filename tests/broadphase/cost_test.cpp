// Cost follows the job. These count pairs and bytes, which unlike time are the same on every machine.
#include <gtest/gtest.h>
#include "dynamics/pipeline.hpp"
#include "support/allocations.hpp"
#include "support/scenery.hpp"
#include "world/engine.hpp"

namespace fixstep::test {
namespace {

constexpr size_t many = 5000;

/// Steps, and returns the most pairs that the stages of one step had to look at.
size_t most_pairs(World& world, int ticks) {
  world.set_profiling(true);
  size_t most = 0;
  largest_allocation = 0;
  for (int tick = 0; tick < ticks; ++tick) {
    world.step();
    most = std::max(most, static_cast<size_t>(world.profile().pairs));
  }
  // Merely listing all pairs of so many bodies would take 100 MB.
  EXPECT_LT(largest_allocation, 32'000'000U);
  return most;
}

/// A zigzag along x, whose segments are far shorter than the 1 that it moves in a tick.
BodyDef fine_chain(BodyType type, double y) {
  Chain chain;
  for (size_t i = 0; i <= many; ++i) chain.points.push_back(xy(0.01 * static_cast<double>(i), i % 2 == 0 ? 0 : 0.002));
  return {.type = type, .position = xy(0, y), .velocity = xy(type == BodyType::Static ? 0 : 60, 0), .shape = chain};
}

TEST(Cost, TheSegmentsOfMovingChainsAreNotPairedWithEachOtherOrWithStaticOnes) {
  for (const bool sensor : {false, true}) {
    World world;
    for (const BodyType type : {BodyType::Kinematic, BodyType::Kinematic, BodyType::Static}) {
      BodyDef chain = fine_chain(type, 0);
      chain.sensor = sensor;
      world.add(chain);
    }
    world.step();
    // Each swept box overlaps some 200 others of each chain.
    detail::Broadphase broadphase = detail::engine_of(world).pipeline->broadphase();
    detail::FoundPairs found;
    broadphase.find_awake_pairs(0, broadphase.sorted_count(), found);
    broadphase.find_non_moving_pairs(found);
    EXPECT_EQ(broadphase.sorted_count(), 2 * many);
    EXPECT_EQ(found.count, 0U);
  }
}

TEST(Cost, AMovingChainStillMeetsBodiesAndSensors) {
  World world;
  BodyDef chain = fine_chain(BodyType::Kinematic, 0);
  chain.velocity = xy(0, 60);
  world.add(chain);
  world.add({.type = BodyType::Static, .position = xy(10, 0.5), .shape = Circle{fx(0.1)}, .sensor = true});
  world.add({.type = BodyType::Kinematic, .position = xy(20, 0.5), .shape = Circle{fx(0.1)}, .sensor = true});
  const BodyId struck = world.add(ball(30, 0.5, 0.1));
  EXPECT_EQ(count_of(play(world, 1), EventType::SensorEnter), 2);
  EXPECT_NEAR(world.state(struck).velocity.y.to_double(), 60, 0.1);
}

TEST(Cost, ThousandsOnOnePointMeetOnlyTheirNearest) {
  const Circle disc{1};
  const std::vector<BodyDef> kinds{{.shape = disc},
                                   {.shape = Box{1, 1}},
                                   {.shape = disc, .response = Response::Push},
                                   {.shape = Box{1, 1}, .response = Response::Slide},
                                   {.shape = disc, .response = Response::Bounce},
                                   {.shape = disc, .sensor = true, .senses_sensors = true}};
  for (size_t kind = 0; kind < kinds.size(); ++kind) {
    World world;
    Random random{kind};
    for (size_t i = 0; i < many; ++i) world.set_velocity(world.add(kinds[kind]), random.next_unit_vector());
    EXPECT_LE(most_pairs(world, 2), 12 * many) << "kind " << kind;
    EXPECT_LE(world.events().size(), 2 * 2 * 12 * many) << "kind " << kind;
  }
}

TEST(Cost, NeedlesThatAllCrossAreOvercrowdedThoughTheirCentersAreApart) {
  World world;
  Random random{1};
  for (size_t i = 0; i < many; ++i) {
    world.add({.position = {random.next_fixed(), random.next_fixed()},
               .angle = random.next_fixed(0, 3),
               .shape = Box{20, fx(0.002)},
               .response = Response::Slide});
  }
  EXPECT_LE(most_pairs(world, 1), 12 * many);
}

TEST(Cost, AVolleyListsOnlyThePairsWhosePathsComeNear) {
  for (const Response response : {Response::Impulse, Response::Push, Response::Bounce}) {
    World world{{.response = response}};
    // Each swept box is 100 wide and overlaps all the others.
    for (size_t row = 0; row < 50; ++row) {
      for (size_t i = 0; i < many / 50; ++i)
        world.add(moving(ball(0.1 * static_cast<double>(i), 0.1 * static_cast<double>(row), 0.02), 6000, 6000));
    }
    EXPECT_EQ(most_pairs(world, 2), 0U);
  }
}

TEST(Cost, AnOvercrowdedClusterStaysAwakeSoThatWakingPartOfItCostsNoMore) {
  World world{{.tick_rate = 2}};
  const std::vector<BodyDef> movers(100, {.shape = Circle{1}, .response = Response::Slide});
  const std::vector<BodyId> cluster = world.add_all(movers);
  const BodyId apart = world.add({.position = {9, 0}, .shape = Circle{1}, .response = Response::Slide});
  play(world, 3);
  EXPECT_TRUE(world.settled());
  EXPECT_TRUE(world.state(apart).asleep);
  EXPECT_FALSE(world.state(cluster[50]).asleep);
}

TEST(Cost, SensorsOverAnOvercrowdedClusterStillSeeAllOfItAndChangeNothing) {
  World plain;
  const std::vector<BodyId> cluster = plain.add_all(std::vector(200, ball(0, 0)));
  World watched = plain.clone();
  watched.add_all(std::vector<BodyDef>(20, {.shape = Circle{5}, .sensor = true}));
  play(plain, 3);
  EXPECT_EQ(count_of(play(watched, 3), EventType::SensorEnter), 20 * 200);
  for (const BodyId body : cluster) EXPECT_TRUE(plain.state(body) == watched.state(body));
}

TEST(Cost, OneHugeBodyMeetsEverySmallOneThatItTouchesAndNoMore) {
  World world;
  world.add(weighing(moving(crate(0, -50'000.5, 100'000, 100'000, 0), 0, 1), 1e8));
  for (size_t i = 0; i < many; ++i) world.add(ball(2.0 * static_cast<double>(i) - 5000, 0));
  EXPECT_EQ(most_pairs(world, 1), many);
  EXPECT_EQ(count_of({world.events().begin(), world.events().end()}, EventType::ContactBegin), int{many});
}

TEST(Cost, BodiesSpreadOverTheWholeRangeNeedMemoryByTheirNumber) {
  World world;
  Random random{1};
  for (size_t i = 0; i < many; ++i) {
    const Vec2 place{random.next_fixed(-9'999'000, 9'999'000), random.next_fixed(-9'999'000, 9'999'000)};
    world.add({.type = i % 2 == 0 ? BodyType::Static : BodyType::Dynamic,
               .position = place,
               .velocity = {1, 0},
               .shape = Circle{limits::min_size * (1 << i % 16)}});
  }
  EXPECT_EQ(most_pairs(world, 2), 0U);
  EXPECT_LT(largest_allocation, 200 * many);
}

}  // namespace
}  // namespace fixstep::test
