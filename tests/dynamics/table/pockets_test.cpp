#include <gtest/gtest.h>
#include "support/scenery.hpp"

namespace fixstep::test {
namespace {

TEST(Pockets, ASpinningPocketTakesNothingThatStaysOutside) {
  World world;
  world.add({.type = BodyType::Kinematic, .angular_velocity = 10'000, .shape = Box{2, 2}, .pocket = true});
  const BodyId body = world.add(ball(1.6, 0));
  world.step();
  EXPECT_TRUE(world.state(body).enabled);
}

}  // namespace
}  // namespace fixstep::test
