// Cost follows the job. These count pairs and bytes, which unlike time are the same on every machine.
#include <gtest/gtest.h>

#include "fixstep/particles.hpp"
#include "support/allocations.hpp"
#include "support/scenery.hpp"
#include "world/engine.hpp"

namespace fixstep::test {
namespace {

constexpr size_t throng = 5000;

/// Steps, and returns the most pairs that the stages of one step had to look at.
size_t most_pairs(World& world, int ticks) {
  using detail::PairKind;
  size_t most = 0;
  largest_allocation = 0;
  for (int tick = 0; tick < ticks; ++tick) {
    world.step();
    size_t pairs = 0;
    for (const PairKind kind : {PairKind::Impulse, PairKind::Push, PairKind::Mover, PairKind::Sensor})
      pairs += detail::engine_of(world).tick.pair_lists.of(kind).size();
    most = std::max(most, pairs);
  }
  // Only to list all the pairs of a throng takes 100 MB.
  EXPECT_LT(largest_allocation, 32'000'000U);
  return most;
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
    for (size_t i = 0; i < throng; ++i) world.set_velocity(world.add(kinds[kind]), random.next_unit_vector());
    EXPECT_LE(most_pairs(world, 2), 12 * throng) << "kind " << kind;
    EXPECT_LE(world.events().size(), 2 * 2 * 12 * throng) << "kind " << kind;
  }
}

TEST(Cost, NeedlesThatAllCrossAreAHeapThoughTheirCentersAreApart) {
  World world;
  Random random{1};
  for (size_t i = 0; i < throng; ++i) {
    world.add({.position = {random.next_fixed(), random.next_fixed()},
               .angle = random.next_fixed(0, 3),
               .shape = Box{20, fx(0.002)},
               .response = Response::Slide});
  }
  EXPECT_LE(most_pairs(world, 1), 12 * throng);
}

TEST(Cost, AHeapStaysAwakeSoThatWakingPartOfItCostsNoMore) {
  World world{{.tick_rate = 2}};
  const std::vector<BodyDef> movers(100, {.shape = Circle{1}, .response = Response::Slide});
  const std::vector<BodyId> heap = world.add_all(movers);
  const BodyId apart = world.add({.position = {9, 0}, .shape = Circle{1}, .response = Response::Slide});
  play(world, 3);
  EXPECT_TRUE(world.settled());
  EXPECT_TRUE(world.state(apart).asleep);
  EXPECT_FALSE(world.state(heap[50]).asleep);
}

TEST(Cost, SensorsOverAHeapStillSeeAllOfItAndChangeNothing) {
  World plain;
  const std::vector<BodyId> heap = plain.add_all(std::vector(200, ball(0, 0)));
  World watched = plain.clone();
  watched.add_all(std::vector<BodyDef>(20, {.shape = Circle{5}, .sensor = true}));
  play(plain, 3);
  EXPECT_EQ(count_of(play(watched, 3), EventType::SensorEnter), 20 * 200);
  for (const BodyId body : heap) EXPECT_TRUE(plain.state(body) == watched.state(body));
}

TEST(Cost, AParticleFeelsOnlyItsNearestNeighbors) {
  World world{{.tick_rate = 1}};
  ParticleSystemDef def{{.iterations = 1, .neighbor_radius = 4, .neighbor_strength = 1}};
  def.particles.assign(throng, {.position = Vec2{3, 0}, .pinned = true});
  def.particles[0] = {};
  def.particles[throng - 1].position = Vec2{0, 2};
  const ParticleSystemId system = add_particle_system(world, def);
  world.step();
  // Of the 128, one pulls with 1 - 2/4 and the rest with 1 - 3/4.
  EXPECT_EQ(particles(world, system)[0].velocity, xy(127 * 0.25, 0.5));
}

TEST(Cost, OneHugeBodyMeetsEverySmallOneThatItTouchesAndNoMore) {
  World world;
  world.add(weighing(moving(crate(0, -50'000.5, 100'000, 100'000, 0), 0, 1), 1e8));
  for (size_t i = 0; i < throng; ++i) world.add(ball(2.0 * static_cast<double>(i) - 5000, 0));
  EXPECT_EQ(most_pairs(world, 1), throng);
  EXPECT_EQ(count_of({world.events().begin(), world.events().end()}, EventType::ContactBegin), int{throng});
}

TEST(Cost, BodiesSpreadOverTheWholeRangeNeedMemoryByTheirNumber) {
  World world;
  Random random{1};
  for (size_t i = 0; i < throng; ++i) {
    const Vec2 place{random.next_fixed(-9'999'000, 9'999'000), random.next_fixed(-9'999'000, 9'999'000)};
    world.add({.type = i % 2 == 0 ? BodyType::Static : BodyType::Dynamic,
               .position = place,
               .velocity = {1, 0},
               .shape = Circle{limits::min_size * (1 << i % 16)}});
  }
  EXPECT_EQ(most_pairs(world, 2), 0U);
  EXPECT_LT(largest_allocation, 200 * throng);
}

TEST(Cost, BodiesThatShareAShapeStillCountTowardTheLimitOnVertices) {
  Chain chain;
  for (int i = 0; i < 8000; ++i) chain.points.push_back({i, i % 2});
  const BodyDef fence{.type = BodyType::Static, .shape = chain, .enabled = false};
  World world{{.defaults = fence}};
  const BodyId first = world.add({});
  const BodyId last = world.add({.shapes = std::vector<Shape>{}});
  while (world.body_count() < 1001) world.add({});
  world = world.clone();
  const uint64_t full = world.hash();
  EXPECT_THROW(world.add({.shape = Circle{1}}), Error);
  EXPECT_THROW(world.set(last, {.shape = Circle{1}}), Error);
  EXPECT_EQ(world.hash(), full);
  world.set(first, {.shape = Circle{1}});
  EXPECT_THROW(world.add_all(std::vector<BodyDef>(8000, {.shape = Circle{1}})), Error);
  EXPECT_EQ(world.body_count(), 1001U);
  EXPECT_EQ(world.add_all(std::vector<BodyDef>(7999, {.shape = Circle{1}})).size(), 7999U);
}

TEST(Memory, AWarmStepAllocatesNothing) {
  World world{{.gravity = xy(0, -10), .sleep = false}};
  world.add(ground());
  for (int i = 0; i < 20; ++i) {
    for (int row = 0; row < 3; ++row) world.add(crate(2 * i, row + 0.5));
    BodyDef unit = ball(-5 - 0.9 * i, 0.5);
    unit.response = Response::Push;
    unit.gravity_scale = 0;
    world.add(unit);
    world.add(wall(3 * i, 20, 1, 1, 1));
    world.add(ball(3 * i, 22, 0.5, 1));
  }
  play(world, 600);  // Until the units have spread, and the grid with them.
  const uint64_t before = allocations;
  size_t events = 0;
  for (int tick = 0; tick < 120; ++tick) {
    world.step();
    events += world.events().size();
  }
  EXPECT_EQ(allocations - before, 0U);
  EXPECT_GE(events, 40U);
}

}  // namespace
}  // namespace fixstep::test
