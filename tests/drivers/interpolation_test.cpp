#include "fixstep/interpolation.hpp"

#include <cmath>

#include "fixstep/random.hpp"
#include "support/sample_worlds.hpp"
#include "world/state.hpp"

namespace fixstep {
namespace {

using namespace literals;
using namespace sample;

class Interpolation : public testing::Test {
 protected:
  [[nodiscard]] Pose2D at(BodyId body, Fixed fraction) const {
    std::vector<Pose2D> poses;
    frame.sample(fraction, poses);
    EXPECT_EQ(poses.at(body.index), frame.pose(body, fraction));
    return poses.at(body.index);
  }

  World world{exact_settings()};
  BodyId drifter = add_drifter(world);
  Interpolator interpolator{world};
  const Frame& frame = interpolator.frame();
};

TEST_F(Interpolation, BlendsTheLastTwoTicksAndNeverExtrapolates) {
  EXPECT_EQ(at(drifter, 0.5_fx), Pose2D{});
  for (int i = 0; i < 3; ++i) world.step();
  EXPECT_EQ(frame.tick(), 3U);
  EXPECT_EQ(at(drifter, 0.25_fx).x, 2.25F);
  EXPECT_EQ(at(drifter, -5).x, 2);
  EXPECT_EQ(at(drifter, Fixed::max()).x, 3);
}

TEST_F(Interpolation, RoundingNeverTakesABodyBackwards) {
  Random random(3);
  std::vector<BodyId> bodies(50);
  for (BodyId& body : bodies) {
    body = world.add({.position = {random.next_fixed(-9, 9), 0}, .velocity = {random.next_fixed(0, 900), 0}});
  }
  std::vector<Pose2D> last;
  std::vector<Pose2D> poses;
  frame.sample(1, last);
  for (int tick = 0; tick < 20; ++tick) {
    world.step();
    for (const Fixed fraction : {0_fx, 1e-9_fx, 0.3_fx, 0.9999999_fx, 1_fx}) {
      frame.sample(fraction, poses);
      for (const BodyId body : bodies) ASSERT_GE(poses[body.index].x, last[body.index].x);
      last = poses;
    }
  }
}

TEST_F(Interpolation, PutsThePlaneOnXZWithElevationUp) {
  const BodyId body = world.add({.position = {1, 2}, .angle = 0.5_fx, .elevation = 3, .vertical_velocity = 64});
  world.step();
  std::vector<Pose3D> poses;
  frame.sample(0.5_fx, poses);
  EXPECT_EQ(poses.at(body.index), (Pose3D{1, 3.5F, 2, -0.5F}));
}

TEST_F(Interpolation, TurnsTheShortWayRound) {
  for (const int sign : {1, -1}) {
    const BodyId body =
        world.add({.position = {0, 9 * sign}, .angle = 3 * sign, .angular_velocity = 32 * sign, .shape = Box{1, 1}});
    world.step();
    EXPECT_NEAR(std::remainder(at(body, 0.5_fx).angle - 3.25 * sign, two_pi.to_double()), 0, 1e-5);
  }
}

TEST_F(Interpolation, ATeleportSnapsAtOnceAndMotionGoesOnFromThere) {
  world.step();
  world.apply(Teleport{drifter, {100, 0}});
  EXPECT_EQ(at(drifter, 0.5_fx).x, 100);
  world.step();
  EXPECT_EQ(at(drifter, 0.5_fx).x, 100.5F);
  world.set(drifter, {.position = {-7, 0}});
  EXPECT_EQ(at(drifter, 0).x, -7);
}

TEST_F(Interpolation, SettingTheAngleAloneLeavesThePositionSmooth) {
  world.step();
  world.set(drifter, {.angle = 1});
  EXPECT_EQ(at(drifter, 0.5_fx), (Pose2D{0.5F, 0, 1}));
}

TEST_F(Interpolation, AScheduledTeleportSnapsToo) {
  for (const uint64_t ahead : {0, 3}) {
    const Fixed x = 100 + 100 * ahead;
    world.schedule(world.tick() + ahead, Teleport{drifter, {x, 0}});
    for (uint64_t i = 0; i <= ahead; ++i) world.step();
    EXPECT_GE(at(drifter, 0).x, x.to_float());
  }
}

TEST_F(Interpolation, ASpawnStartsFromWhereItWasMadeEvenInAReusedSlot) {
  world.step();
  world.remove(drifter);
  EXPECT_FALSE(frame.body(drifter.index));
  EXPECT_EQ(error_of([&] { return frame.pose(drifter, 0); }), ErrorCode::StaleHandle);
  world.step();
  const std::vector<BodyDef> shots{{.key = 5, .position = {50, 0}, .velocity = {64, 0}}, {.position = {70, 0}}};
  const std::vector<BodyId> added = world.add_all(shots);
  ASSERT_EQ(added[0].index, drifter.index);
  EXPECT_EQ(frame.key(added[0].index), 5U);
  EXPECT_EQ(at(added[0], 0).x, 50);
  EXPECT_EQ(at(added[1], 0).x, 70);
  world.step();
  EXPECT_EQ(at(added[0], 0.5_fx).x, 50.5F);
}

TEST_F(Interpolation, AScheduledSpawnStartsSmoothly) {
  world.schedule(1, AddBody{{.key = 9, .position = {50, 0}, .velocity = {64, 0}}});
  world.step();
  world.step();
  EXPECT_EQ(at(world.find_by_key(9), 0.5_fx).x, 50.5F);
}

TEST_F(Interpolation, ARestoreSnapsAndForgetsLaterBodies) {
  const detail::State saved = detail::state_of(world);
  const BodyId later = add_drifter(world);
  for (int i = 0; i < 5; ++i) world.step();
  detail::restore_state(world, saved);
  EXPECT_EQ(at(drifter, 0.5_fx).x, 0);
  EXPECT_FALSE(frame.body(later.index));
  world.step();
  EXPECT_EQ(at(drifter, 0.5_fx).x, 0.5F);
}

TEST_F(Interpolation, AnOriginSwingsRoundTheCenterOfMass) {
  const BodyId body = world.add({.angular_velocity = 64, .shapes = std::vector<Shape>{{Circle{1}, {10, 0}}}});
  world.step();
  const Pose2D pose = at(body, 0.5_fx);
  EXPECT_NEAR(pose.x, 10 - 10 * std::cos(0.5), 1e-5);
  EXPECT_NEAR(pose.y, -10 * std::sin(0.5), 1e-5);

  world.set(body, {.shape = Circle{1}});
  EXPECT_EQ(at(body, 0.5_fx).x, world.state(body).position.x.to_float());
}

TEST_F(Interpolation, ShowsWhetherABodyIsEnabled) {
  EXPECT_TRUE(frame.enabled(drifter.index));
  world.apply(SetEnabled{drifter, false});
  EXPECT_FALSE(frame.enabled(drifter.index));
  EXPECT_FALSE(frame.enabled(1000));
}

TEST_F(Interpolation, AnOriginKeepsPrecisionFarOut) {
  const BodyId far = world.add({.position = {9'000'000, 0}, .velocity = {1, 0}});
  interpolator.set_origin({9'000'000, 0});
  world.step();
  EXPECT_EQ(at(far, 0.5_fx).x, 1.0F / 128);
  interpolator.set_origin({9'000'001, 0});
  EXPECT_EQ(at(far, 0.5_fx).x, 1.0F / 128 - 1);
  EXPECT_EQ(error_of([&] { interpolator.set_origin({Fixed::max(), 0}); }), ErrorCode::OutOfRange);
}

TEST_F(Interpolation, RefusesAShortBuffer) {
  EXPECT_EQ(error_of([&] { frame.sample(0, std::span<Pose2D>{}); }), ErrorCode::InvalidValue);
}

}  // namespace
}  // namespace fixstep
