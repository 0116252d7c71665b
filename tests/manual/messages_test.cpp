// Errors that a newcomer meets must say what to mend.
#include <gmock/gmock.h>

#include <fixstep/fixstep.hpp>

namespace {

using namespace fixstep;

auto says(const char* text) { return testing::ThrowsMessage<Error>(testing::StartsWith(text)); }

TEST(Messages, ANullHandleIsCalledOne) {
  World world;
  EXPECT_THAT([&] { world.remove(world.find_by_name("nobody")); }, says("body: is the null handle"));
  EXPECT_THAT([&] { world.remove(JointId{}); }, says("joint: is the null handle"));
  EXPECT_THAT([&] { world.apply(RemoveParticleSystem{}); }, says("system: is the null handle"));
}

TEST(Messages, AShotNamesItsOwnFields) {
  World world;
  const Shot fast{world.add({}), {200'000, 0}};
  const Shot spun{fast.body, {}, 20'000};
  EXPECT_THAT([&] { apply_shot(world, fast); }, says("velocity"));
  EXPECT_THAT([&] { apply_shot(world, spun); }, says("angular_velocity"));
}

TEST(Messages, ARingGivesTheTicksThatItHolds) {
  World world;
  CheckpointRing ring{3};
  EXPECT_THAT([&] { ring.restore(1, world); }, says("tick: the ring does not hold 1: it is empty"));
  for (; world.tick() < 5; world.step()) ring.save(world);
  EXPECT_THAT([&] { ring.restore(1, world); }, says("tick: the ring does not hold 1: its ticks are from 2 to 4"));
}

}  // namespace
