#include <thread>

#include "fixstep/queries.hpp"
#include "support/game_scenes.hpp"

namespace fixstep::game {
namespace {

/// Bodies of three categories on a lattice, where many distances tie and some bodies coincide.
class NearestBatch : public testing::Test {
 protected:
  NearestBatch() {
    for (uint32_t i = 0; i < 300; ++i) {
      const std::vector<Shape> compound{{ball, {-1, 0}}, {Box{1, 2}, {1, 0}}, {Chain{{{0, 2}, {1, 3}, {2, 2}}}}};
      BodyDef def{.type = i % 2 == 0 ? BodyType::Static : BodyType::Kinematic, .position = spot()};
      def.shapes = i % 7 == 0 ? compound : std::vector<Shape>{i % 5 == 0 ? Shape{Capsule{3, 0.5_fx}} : Shape{ball}};
      def.angle = i % 4 == 0 ? 1 : 0;
      def.category = 1U << (i % 3);
      def.enabled = i % 50 != 0;
      bodies.push_back(world.add(def));
    }
    for (size_t i = 0; i < 60; ++i) {
      const std::array<Fixed, 4> radii{0, 2.5_fx, 6, Fixed::max()};
      searches.push_back({i % 2 == 0 ? position(world, bodies[i]) : spot() * 2, radii[i / 2 % 4], bodies[i]});
    }
  }

  Vec2 spot() { return {static_cast<int>(dice() % 25) - 12, static_cast<int>(dice() % 25) - 12}; }

  /// `within_radius` never uses a tree, and queries_test.cpp checks it by brute force.
  void expect_the_first_within_radius(size_t share, QueryFilter filter) const {
    std::vector<Neighbor> all(searches.size() * share, {.distance = 7});
    nearest_batch(world, searches, all, filter);
    for (size_t i = 0; i < searches.size(); ++i) {
      filter.ignore = searches[i].ignore;
      std::vector<Neighbor> expected(share);
      std::vector<Neighbor> single(share);
      const Found found = within_radius(world, searches[i].point, searches[i].radius, expected, filter);
      EXPECT_EQ(nearest(world, searches[i].point, searches[i].radius, single, filter), found.count);
      EXPECT_TRUE(single == expected) << i;
      EXPECT_TRUE(std::equal(expected.begin(), expected.end(), &all[i * share])) << i;
    }
  }

  std::minstd_rand dice;
  World world;
  std::vector<BodyId> bodies;
  std::vector<NearestSearch> searches;
};

TEST_F(NearestBatch, GivesWhatEachSearchWouldAloneTiesIncluded) {
  for (const size_t share : {1, 4, 70}) {
    for (const uint32_t mask : {1U, 6U, 8U, UINT32_MAX}) expect_the_first_within_radius(share, {.mask = mask});
  }
  expect_the_first_within_radius(3, {.accept = [](const ShapeRef& shape) { return shape.body.index % 4 == 1; }});
  for (uint32_t mask = 8; mask < 48; ++mask) expect_the_first_within_radius(1, {.mask = mask});
}

TEST_F(NearestBatch, SeesEveryChangeAtOnce) {
  for (const Command& change :
       std::vector<Command>{Teleport{bodies[6], searches[1].point}, SetFilter{bodies[2], 1U}, RemoveBody{bodies[99]},
                            SetEnabled{bodies[150]}, SetWorld{{.tick_rate = 30}}, SetVelocity{bodies[3], {90, 0}}}) {
    expect_the_first_within_radius(2, {.mask = 1});
    world.apply(change);
  }
  expect_the_first_within_radius(2, {.mask = 1});
  world.step();
  expect_the_first_within_radius(2, {.mask = 1});
}

TEST_F(NearestBatch, IsSafeFromManyThreads) {
  std::vector<std::thread> threads;
  for (const uint32_t mask : {1U, 1U, 2U, 4U})
    threads.emplace_back([this, mask] { expect_the_first_within_radius(1, {.mask = mask}); });
  for (std::thread& thread : threads) thread.join();
}

TEST_F(NearestBatch, FindsTheOldestOfAHeapOnOnePoint) {
  const BodyId oldest = add_block(world, {9'000'000, 0}, ball);
  for (int i = 0; i < 100; ++i) add_block(world, {9'000'000, 0}, ball);
  const std::vector<NearestSearch> far(50, {{8'999'997, 4}, 5});
  std::vector<Neighbor> found(far.size());
  nearest_batch(world, far, found);
  EXPECT_EQ(found.back().shape.body, oldest);
  EXPECT_EQ(found.back().distance, 4.5_fx);
}

TEST_F(NearestBatch, NamesABadSearchAndWritesNothing) {
  world.remove(bodies[99]);
  const auto field_at_fault = [&](const NearestSearch& second, size_t room) -> std::string {
    std::vector<Neighbor> out(room, {.distance = 7});
    try {
      nearest_batch(world, std::vector{searches[2], second}, out);
    } catch (const Error& error) {
      EXPECT_EQ(out[0].distance, 7);
      return error.field();
    }
    return "none";
  };
  EXPECT_EQ(field_at_fault({}, 3), "out");
  EXPECT_EQ(field_at_fault({{20'000'000, 0}}, 2), "searches[1].point");
  EXPECT_EQ(field_at_fault({{}, -1}, 2), "searches[1].radius");
  EXPECT_EQ(field_at_fault({{}, 1, bodies[99]}, 2), "searches[1].ignore");
  EXPECT_EQ(field_at_fault({}, 0), "none");
  nearest_batch(world, {}, {});
}

}  // namespace
}  // namespace fixstep::game
