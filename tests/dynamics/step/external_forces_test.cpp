#include "support/scenery.hpp"

namespace fixstep::test {
namespace {

TEST(ExternalForces, HugeForcesAndTorquesSumToTheSameInAnyOrder) {
  for (const int first : {1, -1}) {
    World world;
    const BodyId body = world.add(ball(0, 0, 1));
    for (const int sign : {first, -first}) {
      for (int i = 0; i < 20'000; ++i) {
        world.apply(ApplyForce{body, {sign * limits::force, -sign * limits::force}});
        world.apply(ApplyTorque{body, sign * limits::force});
      }
    }
    world.apply(ApplyForce{body, {60, 0}});
    world.step();
    EXPECT_EQ(world.state(body).velocity, xy(1, 0));
    EXPECT_EQ(world.state(body).angular_velocity, 0);
  }
}

TEST(ExternalForces, ABodyThatCanNoLongerMoveOrTurnTakesNothingThatWasQueued) {
  for (const BodyDef& change : {BodyDef{.frozen = true}, BodyDef{.type = BodyType::Kinematic},
                                BodyDef{.inertia = 0, .lock_x = true, .lock_y = true}}) {
    World world;
    const BodyId body = world.add(crate(0, 0));
    world.apply(ApplyTorque{body, 10});
    world.apply(ApplyForce{body, {5, 5}, Vec2{1, 0}});
    world.apply(SetBody{body, change});
    play(world, 5);
    EXPECT_EQ(world.state(body).position, Vec2{});
    EXPECT_EQ(world.state(body).angle, 0);
  }
}

TEST(ExternalForces, BoundsLeaveAFrozenBodyAloneUntilItIsUnfrozen) {
  for (const BoundsMode mode : {BoundsMode::Clamp, BoundsMode::Eject}) {
    World world{{.bounds = Bounds{{-5, -5}, {5, 5}, mode}}};
    const BodyId body = world.add({.position = {8, 0}, .shape = Circle{1}, .frozen = true});
    EXPECT_TRUE(play(world, 3).empty());
    EXPECT_EQ(world.state(body).position, xy(8, 0));
    world.apply(SetBody{body, {.frozen = false}});
    world.step();
    EXPECT_EQ(world.state(body).position, xy(5, 0));
  }
}

}  // namespace
}  // namespace fixstep::test
