#include "support/scenery.hpp"

namespace fixstep::test {
namespace {

TEST(Sleep, LosingASupportWakesAllThatRestedOnIt) {
  const std::vector<std::function<Command(BodyId)>> ways{[](BodyId body) { return RemoveBody{body}; },
                                                         [](BodyId body) {
                                                           return Teleport{body, {500, 0}};
                                                         },
                                                         [](BodyId body) {
                                                           return SetFilter{body, {}, 0U};
                                                         },
                                                         [](BodyId body) {
                                                           return SetEnabled{body, false};
                                                         },
                                                         [](BodyId body) {
                                                           return SetShapeEnabled{body, 0, false};
                                                         },
                                                         [](BodyId body) {
                                                           return SetBody{body, {.shape = Box{1, fx(0.01)}}};
                                                         }};
  for (size_t way = 0; way < ways.size(); ++way) {
    for (const bool floor_goes : {false, true}) {
      World world = side_view();
      const BodyId floor = world.add(ground());
      const std::vector<BodyId> stack = add_stack(world, 3);
      const BodyId bystander = add_stack(world, 1, 20).back();
      play(world, 200);
      ASSERT_TRUE(look(world, stack.back()).asleep);
      world.apply(ways[way](floor_goes ? floor : stack[0]));
      play(world, 25);
      EXPECT_LT(look(world, stack.back()).y, 2.1) << way << ' ' << floor_goes;
      EXPECT_EQ(look(world, bystander).asleep, !floor_goes);
    }
  }
}

TEST(Sleep, ATurnOfGravityWakesASleeper) {
  World world = side_view();
  world.add(ground());
  const BodyId box = world.add(crate(0, 0.5));
  play(world, 100);
  ASSERT_TRUE(look(world, box).asleep);
  world.apply(SetGravity{{0, 10}});
  play(world, 60);
  EXPECT_NEAR(look(world, box).y, 5.5, 0.1);
}

TEST(Sleep, SparesWhatDriftsOrSpeedsUp) {
  World drifting;
  const BodyId slow = drifting.add(moving(ball(0, 0), 0.001, 0));
  play(drifting, 600);
  EXPECT_NEAR(look(drifting, slow).x, 0.01, 1e-6);
  World falling = side_view(0.001);
  const BodyId feather = falling.add(ball(0, 0));
  play(falling, 300);
  EXPECT_FALSE(falling.settled());
  EXPECT_NEAR(look(falling, feather).y, -0.0125, 1e-5);
}

TEST(Sleep, ASettledWorldIsUnsettledByAForce) {
  World world;
  const BodyId body = world.add(ball(0, 0));
  play(world, 60);
  ASSERT_TRUE(world.settled());
  world.apply(ApplyForce{body, {60, 0}});
  EXPECT_FALSE(world.settled());
  world.step();
  EXPECT_NEAR(look(world, body).vx, 1, 1e-8);
}

}  // namespace
}  // namespace fixstep::test
