// Each island takes the substeps that its loads call for, and gives back no energy that they wind into it.
#include "support/scales.hpp"
#include "support/scenery.hpp"

namespace fixstep::test {
namespace {

TEST(Loads, TowersOfSmallBoxesAndOfThinPlanksStand) {
  struct Tower {
    int count;
    double width, height;
  };
  at_each_scale([](const GameScale& scale) {
    for (const Tower tower : {Tower{10, 0.1, 0.1}, Tower{20, 2, 0.1}, Tower{25, 1, 1}}) {
      const double u = scale.meter;
      World world = scale.side_view();
      world.add(ground(u));
      BodyId top;
      for (int i = 0; i < tower.count; ++i)
        top = world.add(crate(0, (i + 0.5) * tower.height * u, tower.width * u, tower.height * u));
      play(world, scale.ticks(5));
      EXPECT_NEAR(look(world, top).x / u / tower.width, 0, 0.05) << tower.count;
      EXPECT_NEAR(look(world, top).y / u / tower.height, tower.count - 0.5, 0.05) << tower.count;
      EXPECT_TRUE(look(world, top).asleep) << tower.count;
    }
  });
}

TEST(Loads, ALightBoxBearsTenThousandTimesItsMass) {
  at_each_scale([](const GameScale& scale) {
    const double u = scale.meter;
    World world = scale.side_view();
    world.add(ground(u));
    add_stack(world, 1, 0, u);
    const BodyId heavy = world.add(weighing(crate(0.1 * u, 1.5 * u, u, u), 10'000));
    play(world, scale.ticks(5));
    EXPECT_NEAR(look(world, heavy).x / u, 0.1, 0.03);
    EXPECT_NEAR(look(world, heavy).y / u, 1.5, 0.02);
  });
}

TEST(Loads, AChainHoldsABallOfFiveHundredLinks) {
  // Ten links of 0.5 and the ball's radius reach 5.5.
  at_each_scale([](const GameScale& scale) {
    const double u = scale.meter;
    World world = scale.side_view();
    BodyId last = world.add({.type = BodyType::Static, .position = scale.at(-0.25, 0)});
    for (int i = 0; i <= 10; ++i) {
      BodyDef def =
          i < 10 ? crate((0.25 + 0.5 * i) * u, 0, 0.5 * u, 0.1 * u) : weighing(ball(5.5 * u, 0, 0.5 * u), 500);
      def.mask = 0;
      const BodyId next = world.add(def);
      world.add_joint({.type = JointType::Revolute,
                       .a = last,
                       .b = next,
                       .anchor_a = scale.at(0.25, 0),
                       .anchor_b = scale.at(i < 10 ? -0.25 : -0.5, 0)});
      last = next;
    }
    double longest = 0;
    for (int tick = 0; tick < scale.ticks(4); ++tick) {
      world.step();
      longest = std::max(longest, std::hypot(look(world, last).x, look(world, last).y) / u);
    }
    EXPECT_NEAR(longest, 5.5, 0.1);
  });
}

TEST(Loads, AHeavyIslandChangesNoBitOfALightOne) {
  World alone = side_view();
  alone.add(ground());
  const BodyId top = add_stack(alone, 3).back();
  World shared = alone.clone();
  add_stack(shared, 1, 50);
  shared.add(weighing(crate(50, 3, 1, 1), 1000));
  for (int tick = 0; tick < 60; ++tick) {
    alone.step();
    shared.step();
    ASSERT_EQ(alone.state(top), shared.state(top)) << tick;
  }
}

TEST(Loads, ACrushedCrateStoresNoSpeed) {
  // The ram reaches the wall with the crate after a second, and is then taken away or backs off.
  at_each_scale([](const GameScale& scale) {
    for (const double seconds : {1.1, 1.5, 1.8}) {
      for (const bool removed : {true, false}) {
        const double u = scale.meter;
        World world = scale.side_view();
        world.add(ground(u));
        world.add(wall(3.5 * u, 3 * u, u, 6 * u, 0, 0.6));
        const BodyId squeezed = world.add(crate(2 * u, 0.5 * u, u, u));
        BodyDef def = moving(crate(0, 1.02 * u, 2 * u, 2 * u), u, 0);
        def.type = BodyType::Kinematic;
        const BodyId ram = world.add(def);
        play(world, scale.ticks(seconds));
        world.apply(removed ? Command{RemoveBody{ram}} : SetVelocity{ram, scale.at(-3, 0)});
        play(world, scale.ticks(2));
        EXPECT_NEAR(look(world, squeezed).x / u, 2.5, 0.25) << seconds << (removed ? " removed" : " backs off");
      }
    }
  });
}

TEST(Loads, DebrisThatIsMadeInOverlapGainsNoEnergy) {
  World world;
  Random random{1};
  for (int i = 0; i < 200; ++i) {
    const double x = uniform(random, -2, 2);
    BodyDef def = moving(crate(x, uniform(random, -2, 2), 0.5, 0.5), i % 2 == 0 ? 1 : -1, 0);
    def.restitution = fx(0.5);
    world.add(def);
  }
  for (int tick = 0; tick < 60; ++tick) {
    world.step();
    double twice_energy = 0;
    for (const BodyId body : world.bodies()) twice_energy += std::pow(look(world, body).speed(), 2);
    ASSERT_LT(twice_energy, 200) << tick;
  }
}

TEST(Loads, ReelingInARopeKeepsTheAngularMomentum) {
  // From 2 at a radius of 4, it has 4 at a radius of 2.
  World world;
  const BodyId bob = world.add(moving(ball(4, 0), 0, 2));
  const JointId rope = world.add_joint({.type = JointType::Rope, .a = world.add({.type = BodyType::Static}), .b = bob});
  for (int tick = 1; tick <= 240; ++tick) {
    JointDef def = world.definition(rope);
    def.length = fx(4 - tick / 120.0);
    world.apply(SetJoint{rope, def});
    world.step();
  }
  EXPECT_NEAR(look(world, bob).speed(), 4, 0.1);
}

TEST(Loads, AWheelWithALockedSpinDrivesItself) {
  World world = side_view();
  world.add(ground());
  BodyDef def = moving(ball(0, 0.5, 0.5, 0, 0.6), 0, 0, -4);
  def.inertia = 0;
  const BodyId wheel = world.add(def);
  play(world, 60);
  EXPECT_NEAR(look(world, wheel).vx, 2, 0.01);
}

TEST(Loads, ABoxThatRisesOutOfTheFloorKeepsSliding) {
  World world = side_view();
  world.add(ground(1, 0));
  const BodyId box = world.add(moving(crate(0, 0.4, 1, 1, 0), 2, 0));
  play(world, 60);
  EXPECT_NEAR(look(world, box).y, 0.5, 0.01);
  EXPECT_NEAR(look(world, box).vx, 2, 0.01);
}

TEST(Loads, AWheelThatTurnsBackOnASlightSlopeDoesNotSleep) {
  // It slows by 2/3 g sin(0.002), so from 0.1 it is at 3 - 6 after 30 seconds.
  at_each_scale([](const GameScale& scale) {
    const double u = scale.meter;
    World world{{.tick_rate = scale.rate, .gravity = scale.at(-10 * std::sin(0.002), -10)}};
    world.add(ground(u));
    const BodyId wheel = world.add(moving(ball(0, 0.5 * u, 0.5 * u, 0, 0.6), 0.1 * u, 0, -0.2));
    play(world, scale.ticks(30));
    EXPECT_NEAR(look(world, wheel).x / u, -3, 0.1);
  });
}

TEST(Loads, ADrumFullOfBoxesKeepsItsSpeed) {
  World world = side_view();
  BodyDef def{.shapes = std::vector<Shape>{}, .mass = 1000, .friction = fx(0.6)};
  for (const double side : {-3, 3}) {
    def.shapes->push_back({.geometry = Box{fx(0.5), 6}, .offset = xy(side, 0)});
    def.shapes->push_back({.geometry = Box{6, fx(0.5)}, .offset = xy(0, side)});
  }
  const BodyId drum = world.add(def);
  world.add_joint({.type = JointType::Revolute,
                   .a = world.add({.type = BodyType::Static}),
                   .b = drum,
                   .motor_speed = 1,
                   .max_motor_force = 100'000'000});
  for (int row = 0; row < 12; ++row) {
    for (int i = 0; i < 12; ++i) world.add(weighing(crate(0.4 * i - 2.2, 0.4 * row - 2.2, 0.25, 0.25), 0.06));
  }
  play(world, 180);
  EXPECT_NEAR(look(world, drum).angle, 3, 1e-3);
  for (const BodyId body : world.bodies())
    EXPECT_LT(std::hypot(look(world, body).x, look(world, body).y), 2.75 * std::sqrt(2));
}

}  // namespace
}  // namespace fixstep::test
