#include "support/scenery.hpp"

namespace fixstep::test {
namespace {

TEST(Kinematic, CarriesItsLoadHoweverSlowly) {
  for (const double speed : {1.0, 0.002}) {
    for (const bool lifts : {false, true}) {
      World world = side_view();
      BodyDef deck = ground();
      deck.type = BodyType::Kinematic;
      const BodyId platform = world.add(deck);
      const BodyId top = add_stack(world, 2).back();
      play(world, 120);
      const Reading before = look(world, top);
      ASSERT_TRUE(before.asleep);
      world.set_velocity(platform, lifts ? xy(0, speed) : xy(speed, 0));
      play(world, 600);
      EXPECT_NEAR(lifts ? look(world, top).y - before.y : look(world, top).x - before.x, 10 * speed, 0.3 * speed)
          << speed << ' ' << lifts;
    }
  }
}

TEST(Kinematic, WakesAndPushesWhatItReaches) {
  for (const Response response : {Response::Impulse, Response::Push}) {
    for (const double speed : {2.0, 0.005}) {
      WorldSettings settings = presets::flick();
      settings.response = response;
      World world{settings};
      BodyDef ram = moving(crate(-1 - 2 * speed, 0), speed, 0);
      ram.type = BodyType::Kinematic;
      const BodyId pusher = world.add(ram);
      const BodyId puck = world.add(ball(0, 0));
      play(world, 1200);
      EXPECT_NEAR(look(world, pusher).x, 18 * speed - 1, 1e-5);
      EXPECT_GT(look(world, puck).x, 18 * speed - 0.04) << speed << ' ' << static_cast<int>(response);
    }
  }
}

}  // namespace
}  // namespace fixstep::test
