#include <gtest/gtest.h>

#include "rigs.hpp"

namespace fixstep::rig {
namespace {

TEST(MotorJoint, BringsABodyToItsPoseWithoutOvershootAndThenSleeps) {
  for (const double unit : {1, 32}) {
    for (const uint32_t rate : {20, 60}) {
      World world{{.tick_rate = rate, .gravity = at(0, -10 * unit)}};
      const BodyId body = add_disc(world, {}, unit / 2, 2);
      world.add_joint({.type = JointType::Motor,
                       .a = add_post(world),
                       .b = body,
                       .anchor_a = at(3 * unit, 0),
                       .reference_angle = 2,
                       .max_motor_force = fx(5 * unit * unit),
                       .max_force = fx(100 * unit)});
      for (uint32_t tick = 0; tick < 4 * rate; ++tick) {
        world.step();
        ASSERT_LT(x_of(world, body) / unit, 3.01);
        ASSERT_LT(angle_of(world, body), 2.01);
      }
      EXPECT_NEAR(x_of(world, body) / unit, 3, 0.002);
      EXPECT_NEAR(y_of(world, body) / unit, 0, 0.002);
      EXPECT_NEAR(angle_of(world, body), 2, 0.002);
      EXPECT_TRUE(world.state(body).asleep);
    }
  }
}

TEST(MotorJoint, GivesNoMoreThanItsForceAndTorqueAndPushesBackOnTheOtherBody) {
  // Each disc has mass 2 and inertia 1/4. In half a second a force of 8 gives it 2, and a torque of 0.5 a spin of 1.
  World world{space()};
  const BodyId a = add_disc(world, {}, 0.5, 2);
  const BodyId b = add_disc(world, at(100, 0), 0.5, 2);
  const JointId joint = world.add_joint(
      {.type = JointType::Motor, .a = a, .b = b, .reference_angle = 3, .max_motor_force = fx(0.5), .max_force = 8});
  run(world, 30);
  EXPECT_NEAR(world.state(a).velocity.x.to_double(), 2, 1e-3);
  EXPECT_NEAR(world.state(b).velocity.x.to_double(), -2, 1e-3);
  EXPECT_NEAR(spin_of(world, a), -1, 1e-3);
  EXPECT_NEAR(spin_of(world, b), 1, 1e-3);
  EXPECT_NEAR(world.reaction(joint).force.x.to_double(), -8, 1e-3);
  EXPECT_NEAR(world.reaction(joint).torque.to_double(), 0.5, 1e-3);
}

TEST(MotorJoint, HoldsALoadOnALeverOnlyIfItIsStrongEnough) {
  // The weight of 10 acts 1 from the anchor.
  for (const double torque : {8, 12}) {
    World world{earth()};
    const BodyId body = add_disc(world, at(1, 0));
    world.add_joint({.type = JointType::Motor,
                     .a = add_post(world),
                     .b = body,
                     .anchor_b = at(-1, 0),
                     .max_motor_force = fx(torque),
                     .max_force = 100});
    double lowest = 0;
    for (int tick = 0; tick < 120; ++tick) {
      world.step();
      lowest = std::min(lowest, angle_of(world, body));
    }
    // The weak one gives way until its work matches the fall: 8 x = 10 sin x.
    EXPECT_NEAR(lowest, torque < 10 ? -1.131 : 0, 0.03);
  }
}

}  // namespace
}  // namespace fixstep::rig
