#include "rigs.hpp"

namespace fixstep::rig {
namespace {

/// Lengths, and gravity with them, are multiplied by `size`, which leaves every time alone.
struct Units {
  double size;
  double mass;
};

class JointsInUnits : public testing::TestWithParam<Units> {
 protected:
  const double size = GetParam().size;
  const double mass = GetParam().mass;
  const double weight = 10 * size * mass;
  World world{{.gravity = at(0, -10 * size), .sleep = false}};
  const BodyId post = add_post(world);
};

INSTANTIATE_TEST_SUITE_P(Any, JointsInUnits,
                         testing::Values(Units{1, 1}, Units{1, 0.005}, Units{1, 250'000}, Units{0.01, 0.005},
                                         Units{100, 2500}));

TEST_P(JointsInUnits, ARodSwingsWithThePeriodOfAPendulum) {
  const BodyId bob = add_disc(world, at(2 * size * std::sin(0.1), -2 * size * std::cos(0.1)), 0.2 * size, mass);
  world.add_joint({.a = post, .b = bob});
  EXPECT_NEAR(period_of(world, 900, [&] { return x_of(world, bob); }), tau * std::sqrt(0.2) * (1 + 0.01 / 16), 1e-3);
  EXPECT_NEAR(std::hypot(x_of(world, bob), y_of(world, bob)), 2 * size, 2e-4 * size);
}

TEST_P(JointsInUnits, AHingedPlankSwingsAsACompoundPendulum) {
  const BodyId plank = world.add({.position = at(size * std::sin(0.1), -size * std::cos(0.1)),
                                  .angle = fx(0.1),
                                  .shape = Box{fx(0.2 * size), fx(2 * size)},
                                  .mass = fx(mass)});
  world.add_joint({.type = JointType::Revolute, .a = post, .b = plank, .anchor_b = at(0, size)});
  const double inertia = 1 + (4 + 0.04) / 12;
  EXPECT_NEAR(period_of(world, 900, [&] { return angle_of(world, plank); }),
              tau * std::sqrt(inertia / 10) * (1 + 0.01 / 16), 1e-3);
}

TEST_P(JointsInUnits, AWeldBearsTheWeightAndItsMoment) {
  const BodyId sign = add_disc(world, at(3 * size, 0), 0.2 * size, mass);
  const JointId weld = world.add_joint({.type = JointType::Weld, .a = post, .b = sign, .anchor_b = at(-3 * size, 0)});
  run(world, 60);
  const JointReaction reaction = world.reaction(weld);
  EXPECT_NEAR(reaction.force.x.to_double() / weight, 0, 1e-3);
  EXPECT_NEAR(reaction.force.y.to_double() / weight, 1, 1e-3);
  EXPECT_NEAR(reaction.torque.to_double() / (3 * size * weight), 1, 1e-3);
  EXPECT_NEAR(y_of(world, sign) / size, 0, 2e-4);
}

TEST_P(JointsInUnits, AMotorAtFullTorqueGainsSpeedEvenlyAndThenHoldsIt) {
  const BodyId wheel = add_disc(world, {}, 2 * size, mass);
  const double inertia = 2 * size * size * mass;
  world.add_joint(
      {.type = JointType::Revolute, .a = post, .b = wheel, .motor_speed = 5, .max_motor_force = fx(3 * inertia)});
  run(world, 60);
  EXPECT_NEAR(spin_of(world, wheel), 3, 2e-3);
  run(world, 60);
  EXPECT_NEAR(spin_of(world, wheel), 5, 1e-4);
}

TEST_P(JointsInUnits, ASliderRunsDownItsSlopeToTheLimit) {
  const BodyId cart = add_disc(world, {}, 0.5 * size, mass);
  const JointId rail =
      world.add_joint({.type = JointType::Prismatic, .a = post, .b = cart, .axis = {4, -3}, .upper = fx(5 * size)});
  run(world, 60);
  EXPECT_NEAR(world.state(cart).velocity.x.to_double() / size, 6 * 0.8, 1e-3);
  EXPECT_NEAR(world.reaction(rail).force.x.to_double() / weight, 0.8 * 0.6, 1e-3);
  run(world, 60);
  EXPECT_NEAR(x_of(world, cart) / size, 4, 1e-3);
  EXPECT_NEAR(y_of(world, cart) / size, -3, 1e-3);
  EXPECT_NEAR(world.reaction(rail).force.y.to_double() / weight, 1, 1e-3);
}

TEST_P(JointsInUnits, ASpringSagsByGravityOverItsFrequencySquared) {
  const BodyId bob = add_disc(world, at(0, -size), 0.2 * size, mass);
  world.add_joint({.a = post, .b = bob, .frequency = 1, .damping_ratio = 1});
  run(world, 300);
  EXPECT_NEAR(y_of(world, bob) / size, -1 - 10 / (tau * tau), 1e-4);
}

TEST(Spring, KeepsItsFrequencyAndItsEnergyWithoutDamping) {
  World world{space()};
  const BodyId light = add_disc(world, {}, 0.1, 1);
  const BodyId heavy = add_disc(world, {3, 0}, 0.1, 3);
  world.add_joint({.a = light, .b = heavy, .length = 2, .frequency = 1});
  const auto stretch = [&] { return x_of(world, heavy) - x_of(world, light) - 2; };
  EXPECT_NEAR(period_of(world, 600, stretch), 1, 1e-3);
  EXPECT_NEAR(stretch(), 1, 0.03);
  EXPECT_NEAR(x_of(world, light) + 3 * x_of(world, heavy), 9, 1e-3);
}

TEST(Spring, DecaysByItsDampingRatio) {
  World world{space()};
  const BodyId bob = add_disc(world, {3, 0});
  world.add_joint({.a = add_post(world), .b = bob, .length = 2, .frequency = 1, .damping_ratio = fx(0.1)});
  run(world, 120);
  EXPECT_NEAR(x_of(world, bob) - 2, std::exp(-0.1 * tau * 2), 0.01);
}

TEST(Spring, TurnsAHingeOrAWeldAtItsFrequency) {
  for (const JointType type : {JointType::Revolute, JointType::Weld}) {
    World world{space()};
    const BodyId arm = add_disc(world, {2, 0}, 0.1);
    world.add_joint({.type = type, .a = add_post(world), .b = arm, .anchor_b = {-2, 0}, .frequency = 2});
    world.set_velocity(arm, {0, 1});
    EXPECT_NEAR(period_of(world, 300, [&] { return angle_of(world, arm); }), 0.5, 2e-3);
  }
}

TEST(Rope, IsSlackUntilItIsTaut) {
  World world{earth()};
  const BodyId bob = add_disc(world, {0, -1}, 0.1, 2);
  const JointId rope = world.add_joint({.type = JointType::Rope, .a = add_post(world), .b = bob, .length = 4});
  run(world, 30);
  EXPECT_NEAR(world.state(bob).velocity.y.to_double(), -5, 1e-4);
  EXPECT_EQ(world.reaction(rope).force, Vec2{});
  for (int tick = 0; tick < 90; ++tick) {
    world.step();
    ASSERT_GT(y_of(world, bob), -4.001);
  }
  EXPECT_NEAR(y_of(world, bob), -4, 1e-3);
  EXPECT_NEAR(world.reaction(rope).force.y.to_double(), 20, 0.01);
}

TEST(Rope, WithASpringPullsButNeverPushes) {
  World world{earth()};
  const BodyId bob = add_disc(world, {0, -1}, 0.1);
  world.add_joint(
      {.type = JointType::Rope, .a = add_post(world), .b = bob, .length = 4, .frequency = 1, .damping_ratio = 1});
  run(world, 30);
  EXPECT_NEAR(world.state(bob).velocity.y.to_double(), -5, 1e-4);
  run(world, 300);
  EXPECT_NEAR(y_of(world, bob), -4 - 10 / (tau * tau), 1e-3);
}

TEST(Distance, AWhirledWeightKeepsItsSpeedAndPullsWithTheCentripetalForce) {
  World world{space()};
  const BodyId bob = add_disc(world, {2, 0}, 0.1, 3);
  const JointId rod = world.add_joint({.a = add_post(world), .b = bob});
  world.set_velocity(bob, {0, 10});
  run(world, 600);
  const Vec2 velocity = world.state(bob).velocity;
  EXPECT_NEAR(std::hypot(velocity.x.to_double(), velocity.y.to_double()), 10, 0.02);
  const Vec2 force = world.reaction(rod).force;
  EXPECT_NEAR(std::hypot(force.x.to_double(), force.y.to_double()), 3.0 * 100 / 2, 1);
}

TEST(Revolute, ALimitHoldsASmallWeightOnALongArm) {
  World world{earth()};
  const BodyId bob = add_disc(world, {10, 0}, 0.01);
  const JointId hinge = world.add_joint(
      {.type = JointType::Revolute, .a = add_post(world), .b = bob, .anchor_b = {-10, 0}, .lower = fx(-0.5)});
  run(world, 180);
  EXPECT_NEAR(angle_of(world, bob), -0.5, 1e-3);
  EXPECT_NEAR(world.reaction(hinge).torque.to_double(), 100 * std::cos(0.5), 0.1);
}

TEST(Revolute, LimitsCountWholeTurnsAndStopTheStrongestMotor) {
  World world{space()};
  const BodyId winch = add_disc(world, {});
  const JointId hinge = world.add_joint({.type = JointType::Revolute,
                                         .a = add_post(world),
                                         .b = winch,
                                         .lower = -7,
                                         .upper = 20,
                                         .motor_speed = 10,
                                         .max_motor_force = 1'000'000});
  run(world, 115);
  EXPECT_NEAR(spin_of(world, winch), 10, 1e-4);
  run(world, 60);
  EXPECT_NEAR(angle_of(world, winch), 20 - 3 * tau, 1e-4);
  edit(world, hinge, [](JointDef& def) { def.motor_speed = -10; });
  run(world, 240);
  EXPECT_NEAR(angle_of(world, winch), -7 + tau, 1e-4);
}

// The longer lever takes the 64-bit rows.
TEST_P(JointsInUnits, AStrongMotorHoldsAFlipperAtItsLimitAndNotPastIt) {
  for (const double lever : {0.5, 4.0}) {
    const BodyId flipper = world.add(
        {.position = at(lever * size, 0), .shape = Capsule{fx(size), fx(size / 8)}, .mass = fx(mass), .mask = 0});
    const JointId hinge = world.add_joint({.type = JointType::Revolute,
                                           .a = post,
                                           .b = flipper,
                                           .anchor_b = at(-lever * size, 0),
                                           .lower = 0,
                                           .upper = fx(0.9),
                                           .motor_speed = 20,
                                           .max_motor_force = fx(std::min(500 * weight * size, 2e9))});
    run(world, 120);
    EXPECT_NEAR(angle_of(world, flipper), 0.9, 2e-4) << lever;
    const double moment = weight * lever * size * std::cos(0.9);
    EXPECT_NEAR(world.reaction(hinge).torque.to_double() / moment, 1, 0.03) << lever;
  }
}

TEST(Revolute, AMotorBetweenFreeBodiesKeepsTheirAngularMomentum) {
  World world{space()};
  const BodyId light = add_disc(world, {}, 1, 1);
  const BodyId heavy = add_disc(world, {}, 1, 3);
  world.add_joint({.type = JointType::Revolute, .a = light, .b = heavy, .motor_speed = 4, .max_motor_force = 100});
  run(world, 30);
  EXPECT_NEAR(spin_of(world, light), -3, 1e-3);
  EXPECT_NEAR(spin_of(world, heavy), 1, 1e-3);
}

TEST(Revolute, AnAnchorIsMeasuredFromTheOriginNotTheCenterOfMass) {
  World world{earth()};
  const BodyId hammer =
      world.add({.shapes = std::vector<Shape>{{.geometry = Circle{fx(0.5)}, .offset = {2, 0}}}, .linear_damping = 3});
  world.add_joint({.type = JointType::Revolute, .a = add_post(world), .b = hammer});
  run(world, 600);
  EXPECT_NEAR(std::hypot(x_of(world, hammer), y_of(world, hammer)), 0, 1e-3);
  EXPECT_NEAR(angle_of(world, hammer), -tau / 4, 1e-3);
}

TEST(Prismatic, AMotorLiftsOnlyWhatItsForceCanBear) {
  for (const double force : {15.0, 25.0}) {
    World world{earth()};
    const BodyId lift = add_disc(world, {}, 0.5, 2);
    world.add_joint({.type = JointType::Prismatic,
                     .a = add_post(world),
                     .b = lift,
                     .axis = {0, 1},
                     .motor_speed = 1,
                     .max_motor_force = fx(force)});
    run(world, 60);
    EXPECT_NEAR(world.state(lift).velocity.y.to_double(), std::min(force / 2 - 10, 1.0), 1e-3);
  }
}

TEST(Prismatic, ABeadOnATurningRodIsFlungOut) {
  World world{space()};
  const BodyId rod = world.add({.type = BodyType::Kinematic, .angular_velocity = 1});
  const BodyId bead = world.add({.position = {1, 0}, .velocity = {0, 1}, .angular_velocity = 1, .shape = Circle{1}});
  world.add_joint({.type = JointType::Prismatic, .a = rod, .b = bead});
  run(world, 120);
  EXPECT_NEAR(std::hypot(x_of(world, bead), y_of(world, bead)), std::cosh(2.0), 0.02);
  EXPECT_NEAR(std::atan2(y_of(world, bead), x_of(world, bead)), 2, 1e-3);
  EXPECT_NEAR(angle_of(world, bead), 2, 1e-3);
}

TEST(Weld, ACoinRidesOnABargeInEitherOrder) {
  for (const bool coin_first : {false, true}) {
    World world{space()};
    const BodyId barge = world.add({.angular_velocity = 1, .shape = Box{40, 8}, .mass = 250'000});
    const BodyId coin = add_disc(world, {15, 0}, 0.01, 0.005);
    JointDef def{.type = JointType::Weld, .a = barge, .b = coin, .anchor_a = {15, 0}};
    if (coin_first) def = {.type = JointType::Weld, .a = coin, .b = barge, .anchor_b = {15, 0}};
    const JointId weld = world.add_joint(def);
    run(world, 60);
    EXPECT_NEAR(x_of(world, coin), 15 * std::cos(1.0), 1e-3);
    EXPECT_NEAR(angle_of(world, coin), 1, 1e-3);
    const Vec2 force = world.reaction(weld).force;
    EXPECT_NEAR(std::hypot(force.x.to_double(), force.y.to_double()), 0.005 * 15, 1e-3);
  }
}

TEST(Target, PullsNoHarderThanItsLimitAndArrives) {
  World world{space()};
  const BodyId crate = add_disc(world, {}, 0.5, 2);
  const JointId hand = world.add_joint({.type = JointType::Target, .b = crate, .target = {300, 400}, .max_force = 10});
  run(world, 60);
  EXPECT_NEAR(world.state(crate).velocity.x.to_double(), 3, 1e-3);
  EXPECT_NEAR(world.state(crate).velocity.y.to_double(), 4, 1e-3);
  edit(world, hand, [](JointDef& def) {
    def = {.type = def.type, .b = def.b, .anchor_b = at(0.5, 0), .target = {-2, 1}, .frequency = 2, .damping_ratio = 1};
  });
  run(world, 180);
  const double angle = angle_of(world, crate);
  EXPECT_NEAR(x_of(world, crate) + 0.5 * std::cos(angle), -2, 0.05);
  EXPECT_NEAR(y_of(world, crate) + 0.5 * std::sin(angle), 1, 0.05);
}

TEST(Target, WithoutASpringBrakesInTime) {
  World world{space()};
  const BodyId crate = add_disc(world, {});
  world.add_joint({.type = JointType::Target, .b = crate, .target = {5, 0}, .max_force = 10});
  for (int tick = 0; tick < 150; ++tick) {
    world.step();
    ASSERT_LT(x_of(world, crate), 5.005);
  }
  EXPECT_NEAR(x_of(world, crate), 5, 1e-4);
}

TEST(Revolute, AFallingChainHoldsTogether) {
  World world{earth()};
  BodyId last = add_post(world);
  for (int link = 0; link < 20; ++link) {
    const BodyId next = world.add({.position = at(link + 0.5, 0), .shape = Capsule{1, fx(0.1)}});
    const Vec2 end = at(link == 0 ? 0 : 0.5, 0);
    world.add_joint({.type = JointType::Revolute, .a = last, .b = next, .anchor_a = end, .anchor_b = at(-0.5, 0)});
    last = next;
  }
  double lowest = 0;
  for (int tick = 0; tick < 200; ++tick) {
    world.step();
    lowest = std::min(lowest, y_of(world, last));
    ASSERT_LT(std::hypot(x_of(world, last), y_of(world, last)), 19.5 * 1.02);
  }
  EXPECT_LT(lowest, -18);
}

TEST(Wheel, ACarDrivesAtItsWheelsRimSpeed) {
  World world{earth()};
  world.add({.type = BodyType::Static, .position = at(0, -0.5), .shape = Box{200, 1}, .friction = 1});
  const BodyId chassis = world.add({.position = {0, 1}, .shape = Box{3, fx(0.4)}, .mass = 4});
  std::vector<JointId> axles;
  for (const double x : {-1.0, 1.0}) {
    const BodyId wheel = world.add({.position = at(x, 0.4), .shape = Circle{fx(0.4)}, .friction = 1});
    axles.push_back(world.add_joint({.type = JointType::Wheel,
                                     .a = chassis,
                                     .b = wheel,
                                     .anchor_a = at(x, -0.6),
                                     .axis = {0, 1},
                                     .frequency = 4,
                                     .damping_ratio = fx(0.7),
                                     .motor_speed = -10,
                                     .max_motor_force = 4}));
  }
  run(world, 300);
  EXPECT_NEAR(world.state(chassis).velocity.x.to_double(), 4, 0.02);
  EXPECT_NEAR(angle_of(world, chassis), 0, 0.01);
  for (const JointId axle : axles) EXPECT_NEAR(world.reaction(axle).force.y.to_double(), -20, 0.3);
}

TEST(Bridge, ItsEndsBearThePlanksAndTheLoad) {
  World world{earth()};
  constexpr int planks = 11;
  const BodyId bank = add_post(world);
  // It starts as a shallow V, for a straight bridge could bear nothing without stretching.
  const auto pin = [](int number) { return at(number, -0.3 * std::min(number, planks - number)); };
  std::vector<JointId> hinges;
  BodyId previous = bank;
  Vec2 previous_end;
  for (int number = 0; number < planks; ++number) {
    const Vec2 span = pin(number + 1) - pin(number);
    const Vec2 half = at(std::hypot(1, span.y.to_double()) / 2, 0);
    const BodyId plank = world.add({.position = pin(number) + span / 2,
                                    .angle = fx(std::atan(span.y.to_double())),
                                    .shape = Box{1, fx(0.2)},
                                    .friction = 1,
                                    .linear_damping = 1});
    hinges.push_back(world.add_joint(
        {.type = JointType::Revolute, .a = previous, .b = plank, .anchor_a = previous_end, .anchor_b = -half}));
    previous = plank;
    previous_end = half;
  }
  hinges.push_back(world.add_joint(
      {.type = JointType::Revolute, .a = bank, .b = previous, .anchor_a = pin(planks), .anchor_b = previous_end}));
  const BodyId load = world.add({.position = at(5.5, -1), .shape = Box{fx(0.6), fx(0.6)}, .mass = 20, .friction = 1});
  run(world, 900);
  EXPECT_NEAR(y_of(world, load), -1.1, 0.15);
  for (const JointId end : {hinges.front(), hinges.back()})
    EXPECT_NEAR(world.reaction(end).force.y.to_double(), (planks + 20) * 10 / 2.0, 2);
}

}  // namespace
}  // namespace fixstep::rig
