#include "fixstep/snapshot.hpp"
#include "support/game_scenes.hpp"

namespace fixstep::game {
namespace {

class MoveAlongTest : public testing::Test {
 protected:
  World world;
  BodyId slider = add_mover(world, {}, {6, 0});
  MoveAlong arch{slider, {{0, 3}, {4, 3}, {4, 0}}};
};

TEST_F(MoveAlongTest, GoesRoundAWallForOneTickAndKeepsItsVelocity) {
  add_block(world, {2, 0}, Box{1, 4});
  add_zone(world, {2, 3}, Box{1, 1});
  world.apply(arch);
  // The path is 10 long, and the ball is in the zone from 4 to 6.
  const std::vector<Event> events = run(world, 1);
  ASSERT_EQ(types(events), (Types{EventType::SensorEnter, EventType::SensorExit}));
  EXPECT_NEAR(real(events[0].time), 0.4, 1e-4);
  EXPECT_TRUE(is_near(position(world, slider), 4, 0, 1e-8));
  world.step();
  EXPECT_TRUE(is_near(position(world, slider), 4.1, 0, 1e-8));
}

TEST_F(MoveAlongTest, ALegThatIsBlockedFallsShortAndTheNextGoesOnFromThere) {
  add_block(world, {0, 3}, Box{20, 1});
  world.apply(arch);
  world.step();
  EXPECT_TRUE(is_near(position(world, slider), 4, -1));
}

TEST_F(MoveAlongTest, ObeysLocksAndBounds) {
  world.set(slider, {.lock_y = true});
  world.apply(SetWorld{{.bounds = Bounds{{-9, -9}, {3, 9}, BoundsMode::Clamp}}});
  world.apply(MoveAlong{slider, {{5, 1}, {2, 2}}});
  world.step();
  EXPECT_TRUE(is_near(position(world, slider), 2, 0));
}

TEST_F(MoveAlongTest, ALaterCommandThatMovesTheBodyCancelsIt) {
  for (const Command& later :
       std::vector<Command>{SetVelocity{slider, {6, 0}}, Teleport{slider}, MoveAlong{slider, {{0.1_fx, 0}}}}) {
    world.apply(Teleport{slider});
    world.apply(arch);
    world.apply(later);
    world.step();
    EXPECT_TRUE(is_near(position(world, slider), 0.1, 0));
  }
  world.apply(arch);
  world.apply(ApplyImpulse{slider, {6, 0}});
  world.step();
  EXPECT_TRUE(is_near(position(world, slider), 0.3, 0));
}

TEST_F(MoveAlongTest, TouchesItsGroundWithoutShovingIt) {
  const BodyId crate = world.add({.position = {0, -1}, .shape = Box{4, 1}});
  for (const Types& expected : {Types{EventType::ContactBegin}, Types{}}) {
    world.apply(MoveAlong{slider, {{0.5_fx, -0.01_fx}}, crate});
    EXPECT_EQ(types(run(world, 1)), expected);
  }
  EXPECT_EQ(position(world, crate), (Vec2{0, -1}));
  EXPECT_EQ(contacts(world, slider).size(), 1U);
  world.apply(Teleport{slider, {0, 5}});
  EXPECT_EQ(types(run(world, 1)), Types{EventType::ContactEnd});
}

TEST_F(MoveAlongTest, IsHashedAndSavedUntilTheStep) {
  const uint64_t before = world.hash();
  world.apply(arch);
  EXPECT_NE(world.hash(), before);
  World loaded = load_snapshot(save_snapshot(world));
  EXPECT_EQ(loaded.hash(), world.hash());
  loaded.step();
  EXPECT_TRUE(is_near(position(loaded, slider), 4, 0));
}

TEST_F(MoveAlongTest, RefusesBadInputAndSkipsARemovedBody) {
  const BodyId crate = world.add({.position = {9, 9}, .shape = ball});
  const uint64_t before = world.hash();
  const auto field_at_fault = [&](const MoveAlong& command) -> std::string {
    try {
      world.apply(command);
    } catch (const Error& error) {
      return error.field();
    }
    return "none";
  };
  EXPECT_EQ(field_at_fault({crate, {{1, 0}}}), "body");
  EXPECT_EQ(field_at_fault({slider, {{1, 0}}, slider}), "ground");
  EXPECT_EQ(field_at_fault({slider, {}}), "points");
  EXPECT_EQ(field_at_fault({slider, std::vector<Vec2>(65)}), "points");
  EXPECT_EQ(field_at_fault({slider, {{}, {200'000, 0}}}), "points[1]");
  EXPECT_EQ(world.hash(), before);
  world.apply(arch);
  world.remove(slider);
  world.step();
}

}  // namespace
}  // namespace fixstep::game
