#include "rigs.hpp"

namespace fixstep::rig {
namespace {

TEST(JointBreaking, HappensPastTheForceAndNotBelowIt) {
  World world{sleepy_earth()};
  const BodyId post = add_post(world);
  const BodyId bob = add_disc(world, {0, -1}, 0.1, 2);
  const JointId rod = world.add_joint({.name = "rod", .a = bob, .b = post, .break_force = 25});
  run(world, 120);
  ASSERT_TRUE(world.contains(rod));
  ASSERT_TRUE(asleep(world, bob));
  world.apply(ApplyForce{bob, {0, -10}});
  world.step();
  ASSERT_EQ(world.events().size(), 1U);
  const Event event = world.events()[0];
  EXPECT_EQ(event.type, EventType::JointBreak);
  EXPECT_EQ(event.joint, rod);
  EXPECT_EQ(event.a.body, post);
  EXPECT_EQ(event.b.body, bob);
  EXPECT_FALSE(world.contains(rod));
  EXPECT_FALSE(world.find_joint("rod"));
  EXPECT_EQ(world.hash(), world.audit_hash());
  run(world, 60);
  EXPECT_NEAR(world.state(bob).velocity.y.to_double(), -10, 0.05);
}

TEST(JointBreaking, HappensPastTheTorque) {
  for (const int strength : {25, 35}) {
    World world{earth()};
    const JointId weld = world.add_joint({.type = JointType::Weld,
                                          .a = add_post(world),
                                          .b = add_disc(world, {3, 0}),
                                          .anchor_b = {-3, 0},
                                          .break_torque = strength});
    run(world, 60);
    EXPECT_EQ(world.contains(weld), strength > 30);
  }
}

}  // namespace
}  // namespace fixstep::rig
