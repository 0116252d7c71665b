#include "support/scenery.hpp"

namespace fixstep::test {
namespace {

TEST(OneWay, LetsABodyUpAndThenBearsIt) {
  for (const BodyDef& def : {ball(0, -2), crate(0, -2)}) {
    // The slower jump peaks while the body is still inside the platform.
    for (const double jump : {10.0, 6.0}) {
      World world = side_view();
      BodyDef platform = wall(0, -0.1, 6, 0.2);
      platform.one_way = true;
      world.add(platform);
      const BodyId body = world.add(moving(def, 0, jump));
      play(world, 180);
      EXPECT_NEAR(look(world, body).y, jump == 10 ? 0.5 : -2 + 3 * jump - 45, 0.02) << def.shape->index();
    }
  }
}

}  // namespace
}  // namespace fixstep::test
