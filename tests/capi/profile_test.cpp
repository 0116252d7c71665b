#include "capi/caller.hpp"

namespace caller {
namespace {

TEST(CProfile, CountsAndTimesTheLastStepWhileItIsOn) {
  const OwnedWorld world;
  flick(world, add(world, body_at(vec(0, 0))), vec(120, 0));
  add(world, body_at(vec(3, 0)));
  fxs_step_profile profile;
  EXPECT_OK(fxs_world_set_profiling(world, 1));
  step(world);
  EXPECT_OK(fxs_world_profile(world, &profile, sizeof profile));
  EXPECT_EQ(profile.awake_bodies, 2U);
  EXPECT_EQ(profile.pairs, 1U);
  EXPECT_EQ(profile.impacts, 1U);
  EXPECT_GT(profile.total_ns, 0U);

  EXPECT_OK(fxs_world_set_profiling(world, 0));
  step(world);
  EXPECT_OK(fxs_world_profile(world, &profile, sizeof profile));
  EXPECT_EQ(profile.total_ns + profile.awake_bodies, 0U);
}

}  // namespace
}  // namespace caller
