#include <gtest/gtest.h>
#include "support/allocations.hpp"
#include "support/scenery.hpp"
#include "support/validation.hpp"

namespace fixstep::test {
namespace {

TEST(Memory, AWarmStepAllocatesNothing) {
  const Validation off{false};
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
