#include "support/game_scenes.hpp"

namespace fixstep::game {
namespace {

TEST(MovedBodies, AreThoseThatTheLastStepMovedOrTurned) {
  World world;
  add_block(world, {1, 0}, Box{1, 4});
  add_mover(world, {}, {5, 0});
  world.add({.position = {0, 10}, .shape = ball});
  const BodyId drifter = world.add({.position = {0, 20}, .velocity = {1, 0}, .shape = ball});
  const BodyId spinner = world.add({.position = {0, 30}, .angular_velocity = 1, .shape = Box{1, 1}});
  std::vector<BodyId> moved;
  for (int tick = 0; tick < 50; ++tick) {
    world.step();
    world.moved_bodies(moved);
    ASSERT_EQ(moved, (std::vector{drifter, spinner}));
  }
}

}  // namespace
}  // namespace fixstep::game
