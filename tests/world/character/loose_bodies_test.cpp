#include "support/character_rig.hpp"

namespace fixstep::game {
namespace {

TEST(CharacterAndLooseBodies, LandsOnACrateStandsThereAndJumpsOff) {
  for (const Fixed mass : {0.1_fx, 1.0_fx, 80.0_fx}) {
    SCOPED_TRACE(real(mass));
    for_each_rig([&](CharacterRig& rig) {
      rig.block(-30, 40, -1, 0);
      const BodyId crate = rig.crate(0, 0, 1, 1);
      rig.spawn(0.1, 3, 0, mass);
      int landings = 0;
      for (int tick = 0; tick < rig.ticks(1); ++tick) {
        rig.walk(0, 1);
        for (const Event& event : rig.world.events())
          landings += event.type == EventType::ContactBegin && event.b.body == rig.hero.body ? 1 : 0;
      }
      EXPECT_GE(landings, 1);
      EXPECT_EQ(rig.walk(0, rig.ticks(2)), 0);
      EXPECT_EQ(rig.hero.ground, crate);
      EXPECT_NEAR(rig.y(), 1, 0.02);
      EXPECT_NEAR(rig.x(), 0.1, 0.02);
      EXPECT_NEAR(rig.x(crate), 0, 0.02);
      EXPECT_TRUE(mass > 1 || rig.world.settled());
      drive_character(rig.world, rig.hero, {.jump = rig.length(5)});
      rig.world.step();
      rig.walk(0, rig.ticks(0.5) - 1);
      EXPECT_NEAR(rig.y(), 1 + 1.25, 0.02);
    });
  }
}

TEST(CharacterAndLooseBodies, WalksOverARowOfCratesAndLeavesThemBe) {
  for_each_rig([](CharacterRig& rig) {
    rig.block(-30, 0.5, -1, 1);
    rig.block(-30, 40, -1, 0);
    std::vector<BodyId> crates;
    for (int place = 1; place <= 5; ++place) crates.push_back(rig.crate(1.01 * place, 0, 1, 1));
    rig.spawn(0, 1);
    EXPECT_EQ(rig.walk(5, rig.ticks(1)), 0);
    EXPECT_NEAR(rig.x(), 5, 0.03);
    for (int place = 1; place <= 5; ++place) EXPECT_NEAR(rig.x(crates[place - 1]), 1.01 * place, 0.02);
  });
}

TEST(CharacterAndLooseBodies, StepsOverAPlankButKicksABall) {
  for_each_rig([](CharacterRig& rig) {
    rig.block(-30, 40, -1, 0);
    const BodyId plank = rig.crate(2.4, 0, 2, 0.2);  // A box's stride ends right at it.
    const BodyId football = rig.world.add({.position = rig.at(5, 0.14), .shape = Circle{rig.length(0.14)}});
    rig.spawn(0, 0, 0.3);
    EXPECT_EQ(rig.walk(4, rig.ticks(2)), 0);
    EXPECT_NEAR(rig.x(), 8, 0.03);
    EXPECT_NEAR(rig.x(plank), 2.4, 0.02);
    EXPECT_GT(rig.x(football), 8);
  });
}

TEST(CharacterAndLooseBodies, PushesCratesAtFullPaceUntilAWallStopsThem) {
  for (const double pace : {2, 8}) {
    SCOPED_TRACE(pace);
    for_each_rig([&](CharacterRig& rig) {
      // So low and so fast a hit would topple the first crate.
      if (rig.build == Build::SmallCircle && pace > 2) return;
      rig.block(-30, 40, -1, 0);
      rig.block(8, 9, 0, 5);
      const BodyId first = rig.crate(2, 0, 1, 0.8, 20);
      const BodyId second = rig.crate(3.5, 0, 1, 0.8);
      rig.spawn(0, 0, 0.3);
      EXPECT_EQ(rig.walk(pace, rig.ticks(4 / pace)), 0);
      EXPECT_NEAR(rig.x(), 4, 0.05);
      EXPECT_EQ(rig.walk(pace, rig.ticks(2)), 0);
      EXPECT_NEAR(rig.x(second), 7.5, 0.03);
      EXPECT_NEAR(rig.x(first), 6.5, 0.03);
      EXPECT_NEAR(rig.x(), 6 - rig.half_width(), 0.03);
      // Nor does it get into them in the air.
      drive_character(rig.world, rig.hero, {.walk = rig.length(pace), .jump = rig.length(2)});
      rig.world.step();
      rig.walk(pace, rig.ticks(1));
      EXPECT_NEAR(rig.x(), 6 - rig.half_width(), 0.03);
      EXPECT_NEAR(rig.y(), 0, 0.001);
    });
  }
}

TEST(CharacterAndLooseBodies, OpensAHingedFlapButNotAWeldedOne) {
  for (const JointType type : {JointType::Revolute, JointType::Weld}) {
    for_each_rig([&](CharacterRig& rig) {
      const BodyId floor = rig.block(-30, 30, -1, 0);
      const BodyId flap = rig.crate(2, 0.05, 0.2, 3);
      rig.world.add_joint(
          {.type = type, .a = floor, .b = flap, .anchor_a = rig.at(2, 3.55), .anchor_b = rig.at(0, 1.5)});
      rig.spawn(0, 0);
      rig.walk(4, rig.ticks(3));
      if (type == JointType::Weld) {
        EXPECT_NEAR(rig.x(), 1.9 - rig.half_width(), 0.02);
      } else {
        EXPECT_GT(rig.x(), 7);
      }
    });
  }
}

TEST(CharacterAndLooseBodies, RidesASlidingCrateAndAFallingOne) {
  for_each_rig([](CharacterRig& rig) {
    rig.block(-30, 40, -1, 0);
    const BodyId sled = rig.crate(0, 5, 3, 0.5);
    rig.world.set(sled, {.velocity = rig.at(2, 0), .friction = 0});
    rig.spawn(0, 5.5);
    EXPECT_EQ(rig.walk(0, rig.ticks(0.8)), 0);
    EXPECT_NEAR(rig.y(sled), 5.25 - 5 * 0.64, 0.45);
    EXPECT_EQ(rig.walk(0, rig.ticks(1.2)), 0);
    EXPECT_NEAR(rig.x(), rig.x(sled), 0.01);
    EXPECT_NEAR(rig.x(sled), 4, 0.1);
    EXPECT_NEAR(rig.y(), 0.5, 0.02);
  });
}

TEST(CharacterAndLooseBodies, ItsWeightHangsFromWhatHoldsTheGround) {
  for_each_rig([](CharacterRig& rig) {
    const BodyId post = rig.block(-1, 1, 9, 10);
    const BodyId swing = rig.crate(0, 0, 2, 0.2, 2);
    rig.world.set(swing, {.inertia = 0});
    const JointId rod = rig.world.add_joint({.type = JointType::Distance, .a = post, .b = swing});
    rig.spawn(0, 0.5, 0, 3);
    rig.walk(0, rig.ticks(2));
    EXPECT_NEAR(real(rig.world.reaction(rod).force.y) / rig.unit, (2 + 3) * 10, 0.5);
  });
}

TEST(CharacterAndLooseBodies, ASeesawTipsToTheHeavierSide) {
  for (const Fixed mass : {1, 6}) {
    SCOPED_TRACE(real(mass));
    for_each_rig([&](CharacterRig& rig) {
      const BodyId floor = rig.block(-30, 30, -1, 0);
      const BodyId plank = rig.crate(0, 0.5, 6, 0.2, 2);
      rig.world.add_joint(
          {.type = JointType::Revolute, .a = floor, .b = plank, .anchor_a = rig.at(0, 1.1), .collide_connected = true});
      rig.crate(-2, 0.7, 0.5, 0.5, 3);
      rig.spawn(2, 0.7, 0, mass);
      EXPECT_EQ(rig.walk(0, rig.ticks(3)), 0);
      // The lower end is on the floor: 3 sin a + 0.1 cos a = 0.6.
      EXPECT_NEAR(real(rig.world.state(plank).angle), mass > 3 ? -0.168 : 0.168, 0.01);
    });
  }
}

TEST(CharacterAndLooseBodies, CrossesARopeBridge) {
  for (const Fixed mass : {1, 80}) {
    SCOPED_TRACE(real(mass));
    for_each_rig([&](CharacterRig& rig) {
      BodyId last = rig.block(-10, 0, -0.2, 0);
      Vec2 anchor = rig.at(5, 0);
      for (int plank = 0; plank <= 8; ++plank) {
        const BodyId next = plank < 8 ? rig.crate(0.5 + plank, -0.2, 1, 0.2) : rig.block(8, 18, -0.2, 0);
        rig.world.add_joint({.type = JointType::Revolute,
                             .a = last,
                             .b = next,
                             .anchor_a = anchor,
                             .anchor_b = rig.at(plank < 8 ? -0.5 : -5, 0)});
        last = next;
        anchor = rig.at(0.5, 0);
      }
      rig.spawn(-3, 0, 0.3, mass);
      EXPECT_EQ(rig.walk(3, rig.ticks(4)), 0);
      EXPECT_NEAR(rig.x(), 9, 0.3);
      EXPECT_NEAR(rig.y(), 0, 0.001);
    });
  }
}

}  // namespace
}  // namespace fixstep::game
