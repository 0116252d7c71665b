#include <gtest/gtest.h>

#include "state/fields/results.hpp"
#include "support/scenery.hpp"

namespace fixstep::test {
namespace {

StepProfile profile_of_step(World& world) {
  world.set_profiling(true);
  world.step();
  return world.profile();
}

TEST(Profile, CountsTheContactsJointsAndIslandsOfTheSolver) {
  World world = side_view();
  world.add(ground());
  add_stack(world, 3, -5);
  add_stack(world, 2, 5);
  world.add_joint({.a = world.add(ball(0, 50)), .b = world.add(ball(2, 50))});
  play(world, 5);
  const StepProfile profile = profile_of_step(world);
  EXPECT_EQ(profile.awake_bodies, 7U);
  EXPECT_EQ(profile.pairs, 5U);  // Each box with what it stands on.
  EXPECT_EQ(profile.contacts, 5U);
  EXPECT_EQ(profile.joints, 1U);
  EXPECT_EQ(profile.islands, 3U);
  EXPECT_EQ(profile.impacts + profile.out_of_budget, 0U);
}

TEST(Profile, CountsEachImpactOfACradleAndStartsAnewEachStep) {
  World world;
  world.add(moving(ball(-1.5, 0, 0.5, 1), 60, 0));
  for (int i = 0; i < 4; ++i) world.add(ball(i, 0, 0.5, 1));
  EXPECT_EQ(profile_of_step(world).impacts, 4U);
  EXPECT_EQ(profile_of_step(world).impacts, 0U);
}

TEST(Profile, CountsBodiesThatRunOutOfBudget) {
  // Each has 0.01 of room and goes 100 in a tick: 10,000 bounces, where the budgets allow 1,024 and 2,048.
  for (const Response response : {Response::Impulse, Response::Bounce}) {
    World world;
    for (const double x : {-1.005, 1.005}) world.add(wall(x, 0, 1, 4, 1));
    BodyDef rattle = moving(ball(0, 0, 0.5, 1), 6000, 0);
    rattle.response = response;
    world.add(rattle);
    EXPECT_EQ(profile_of_step(world).out_of_budget, 1U);
  }
}

TEST(Profile, ItsStagesSumToTheTotalAndIdleStagesTakeNothing) {
  World world = side_view();
  world.add(ground());
  add_stack(world, 10);
  const StepProfile profile = profile_of_step(world);
  uint64_t sum = 0;
  detail::for_each_field<StepProfile>([&](const auto& field) {
    if (field.name.ends_with("_ns") && field.name != "total_ns") sum += profile.*field.member;
  });
  EXPECT_EQ(sum, profile.total_ns);
  EXPECT_GT(profile.solver_ns, 0U);
  EXPECT_EQ(profile.movers_ns + profile.crowd_ns + profile.sensors_ns, 0U);
}

TEST(Profile, IsEmptyWhileOffAndChangesNoResult) {
  World world = side_view();
  world.add(ground());
  add_stack(world, 4);
  world.set_profiling(true);
  World plain = world.clone();
  play(world, 20);
  play(plain, 20);
  EXPECT_EQ(world.hash(), plain.hash());
  EXPECT_EQ(plain.profile().total_ns + plain.profile().pairs, 0U);
  world.set_profiling(false);
  EXPECT_EQ(world.profile().total_ns + world.profile().pairs, 0U);
}

}  // namespace
}  // namespace fixstep::test
