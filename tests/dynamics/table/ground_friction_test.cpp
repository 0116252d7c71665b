#include "support/scenery.hpp"

namespace fixstep::test {
namespace {

TEST(Presets, AFlickOfTwelveStopsInTwentyUnits) {
  World world{presets::flick()};
  const BodyId body = world.add(moving(ball(0, 0), 7.2, -9.6, 3));
  play(world, 210);
  EXPECT_NEAR(look(world, body).x, 12, 1e-4);
  EXPECT_NEAR(look(world, body).y, -16, 1e-4);
  EXPECT_EQ(look(world, body).speed(), 0);
  EXPECT_EQ(look(world, body).spin, 0);
  EXPECT_TRUE(world.settled());
}

}  // namespace
}  // namespace fixstep::test
