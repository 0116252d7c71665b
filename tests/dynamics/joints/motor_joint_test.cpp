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

TEST(MotorJoint, GivesNoMoreThanItsForceAndPushesBackOnTheOtherBody) {
  // In half a second a force of 8 gives a mass of 2 a speed of 2.
  World world{space()};
  const BodyId a = add_disc(world, {}, 0.5, 2);
  const BodyId b = add_disc(world, at(100, 0), 0.5, 2);
  const JointId joint =
      world.add_joint({.type = JointType::Motor, .a = a, .b = b, .max_motor_force = fx(0.5), .max_force = 8});
  run(world, 30);
  EXPECT_NEAR(world.state(a).velocity.x.to_double(), 2, 1e-3);
  EXPECT_NEAR(world.state(b).velocity.x.to_double(), -2, 1e-3);
  EXPECT_NEAR(world.reaction(joint).force.x.to_double(), -8, 1e-3);
}

TEST(MotorJoint, GivesNoMoreThanItsTorqueAndTurnsTheOtherBodyBack) {
  // In half a second a torque of 0.5 gives an inertia of 1/4 a spin of 1.
  World world{space()};
  const BodyId a = add_disc(world, {}, 0.5, 2);
  const BodyId b = add_disc(world, {}, 0.5, 2);
  const JointId joint = world.add_joint(
      {.type = JointType::Motor, .a = a, .b = b, .reference_angle = 3, .max_motor_force = fx(0.5), .max_force = 8});
  run(world, 30);
  EXPECT_NEAR(spin_of(world, a), -1, 1e-3);
  EXPECT_NEAR(spin_of(world, b), 1, 1e-3);
  EXPECT_NEAR(world.reaction(joint).torque.to_double(), 0.5, 1e-3);
}

TEST(MotorJoint, LeavesAFreePairAtRestOnceItHasArrived) {
  // The pair starts with no angular momentum, so it cannot end up spinning.
  World world{space()};
  const BodyId a = add_disc(world, {}, 0.5, 2);
  const BodyId b = add_disc(world, at(3, 0), 0.5, 2);
  world.add_joint(
      {.type = JointType::Motor, .a = a, .b = b, .anchor_a = at(0, 2), .max_motor_force = 20, .max_force = 20});
  run(world, 600);
  EXPECT_NEAR(std::hypot(x_of(world, b) - x_of(world, a), y_of(world, b) - y_of(world, a)), 2, 0.01);
  EXPECT_NEAR(spin_of(world, a), 0, 0.01);
  EXPECT_NEAR(spin_of(world, b), 0, 0.01);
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

TEST(MotorJoint, BringsALongLeverToItsPoseAndRestsThere) {
  // At rest it bears a weight of 10 on a lever of 2: a force of 10, and a torque of 20 cos 1.
  for (const uint32_t rate : {20, 60}) {
    for (const double force : {30, 1000}) {
      for (const double torque : {40, 500}) {
        World world{{.tick_rate = rate, .gravity = at(0, -10)}};
        const BodyId body = add_disc(world, at(2, 0));
        const JointId joint = world.add_joint({.type = JointType::Motor,
                                               .a = add_post(world),
                                               .b = body,
                                               .anchor_a = at(-3, 1),
                                               .anchor_b = at(-2, 0),
                                               .reference_angle = 1,
                                               .max_motor_force = fx(torque),
                                               .max_force = fx(force)});
        run(world, static_cast<int>(8 * rate));
        SCOPED_TRACE(testing::Message() << rate << " Hz, force " << force << ", torque " << torque);
        EXPECT_NEAR(x_of(world, body), -3 + 2 * std::cos(1), 0.02);
        EXPECT_NEAR(y_of(world, body), 1 + 2 * std::sin(1), 0.02);
        EXPECT_NEAR(world.reaction(joint).force.y.to_double(), 10, 0.1);
        EXPECT_NEAR(world.reaction(joint).torque.to_double(), 20 * std::cos(1), 0.2);
        EXPECT_TRUE(world.state(body).asleep);
      }
    }
  }
}

TEST(MotorJoint, DoesNotOrbitWhenItIsShortOfBothForceAndTorque) {
  World world{sleepy_earth()};
  const BodyId body = world.add({.shape = Box{1, fx(0.5)}});
  world.add_joint({.type = JointType::Motor,
                   .a = add_post(world),
                   .b = body,
                   .anchor_a = at(3.463, -1.288),
                   .anchor_b = at(0.015, -1),
                   .reference_angle = fx(2.773),
                   .max_motor_force = 25,
                   .max_force = 100});
  run(world, 600);
  EXPECT_NEAR(angle_of(world, body), 2.773, 0.01);
  EXPECT_TRUE(world.state(body).asleep);
}

}  // namespace
}  // namespace fixstep::rig
