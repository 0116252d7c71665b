#include <gtest/gtest.h>
#include <algorithm>
#include "support/scenery.hpp"

namespace fixstep::test {
namespace {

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

TEST(GridIndependence, AFastSpinNearAWallDoesNotDependOnTheGrid) {
  World world;
  world.add(wall(0.055, 0.03, 0.01, 1));
  world.add(moving(crate(0.02, 0.03, 0.02, 0.02), 0.01, 0.01, 10'000));
  EXPECT_TRUE(ignores_a_coarse_grid(std::move(world)));
}

TEST(GridIndependence, BodiesWhoseJointBreaksDoNotDependOnTheGrid) {
  World world{{.response = Response::Push}};
  const BodyId a = world.add(ball(0.02, 0.03, 0.004));
  const BodyId b = world.add(ball(0.035, 0.03, 0.004));
  world.add_joint({.a = a, .b = b, .length = fx(0.001), .break_force = 0});
  EXPECT_TRUE(ignores_a_coarse_grid(std::move(world)));
}

TEST(GridIndependence, APocketUnderTheHollowOfACompoundDoesNotDependOnTheGrid) {
  World world;
  world.add({.type = BodyType::Static, .position = xy(0.03, 0.03), .shape = Circle{fx(0.002)}, .pocket = true});
  const std::vector<Shape> dumbbell{{Circle{fx(0.002)}, xy(-0.015, 0)}, {Circle{fx(0.002)}, xy(0.015, 0)}};
  world.add({.position = xy(0.03, 0.03), .shapes = dumbbell});
  EXPECT_TRUE(ignores_a_coarse_grid(std::move(world)));
}

}  // namespace
}  // namespace fixstep::test
