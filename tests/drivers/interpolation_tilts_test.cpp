#include <gtest/gtest.h>

#include <cmath>
#include <numbers>

#include "fixstep/checkpoint.hpp"
#include "fixstep/interpolation.hpp"
#include "fixstep/queries3d.hpp"

namespace fixstep::tilt_interpolation {
namespace {

using namespace literals;

Quaternion about_x(Fixed angle) { return Quaternion::from_axis_angle({1, 0, 0}, angle); }

/// Where a pose's rotation takes a point.
Vec3 turned(const FullPose& pose, const Vec3& point) {
  const auto [x, y, z, w] = pose.rotation;
  const auto exact = Fixed::from_double;
  return Quaternion{exact(x), exact(y), exact(z), exact(w)}.rotate(point);
}

void expect_near(const Vec3& got, const Vec3& expected) { EXPECT_LT(distance(got, expected).to_double(), 1e-5); }

class TiltInterpolation : public testing::Test {
 protected:
  /// The angle about x at which a body is drawn.
  [[nodiscard]] double lean(Fixed fraction) const { return lean(tank, fraction); }
  [[nodiscard]] double lean(BodyId body, Fixed fraction) const {
    const Orientation turn = frame.full_pose(body, fraction, UpAxis::Z).rotation;
    return std::remainder(2 * std::atan2(turn.x, turn.w), 2 * std::numbers::pi);
  }

  /// Draws a tick in which the tank leans by 1, and then plays it again with `truth`.
  void mispredict(const BodyDef& truth) {
    Checkpoint saved;
    saved.save(world);
    world.set(tank, {.tilt = about_x(1)});
    world.step();
    saved.restore(world);
    world.set(tank, truth);
    world.step();
  }

  World world{{.tick_rate = 20}};
  BodyId tank = world.add({.mask = 0});
  Interpolator interpolator{world};
  const Frame& frame = interpolator.frame();
};

TEST_F(TiltInterpolation, ANewTiltIsBlendedInOverTheNextTick) {
  world.set(tank, {.elevation = 3, .tilt = about_x(1)});
  EXPECT_EQ(lean(1), 0);
  world.step();
  for (const Fixed fraction : {0_fx, 0.25_fx, 0.5_fx, 1_fx}) EXPECT_NEAR(lean(fraction), fraction.to_double(), 1e-6);
  world.step();
  EXPECT_NEAR(lean(0), 1, 1e-6);
  world.schedule(world.tick(), SetBody{tank, {.tilt = Quaternion{}}});
  world.step();
  EXPECT_NEAR(lean(0.25_fx), 0.75, 1e-6);
  EXPECT_EQ(frame.orientation(tank, 1), Orientation{});
}

TEST_F(TiltInterpolation, ItTakesTheShortWay) {
  for (const Fixed angle : {3, -3}) {
    world.set(tank, {.tilt = about_x(angle)});
    world.step();
  }
  EXPECT_NEAR(lean(0.25_fx), 3 + (2 * std::numbers::pi - 6) / 4, 1e-5);
  const Quaternion same = about_x(-3);
  world.set(tank, {.tilt = Quaternion{-same.x, -same.y, -same.z, -same.w}});
  world.step();
  EXPECT_NEAR(lean(0.5_fx), -3, 1e-5);
}

TEST_F(TiltInterpolation, TheTiltComesBeforeTheAngleInBothAxes) {
  world.set(tank, {.position = {1, 2}, .angle = half_pi, .elevation = 3, .tilt = about_x(half_pi)});
  const FullPose z_up = frame.full_pose(tank, 0.5_fx, UpAxis::Z);
  const FullPose y_up = frame.full_pose(tank, 0.5_fx, UpAxis::Y);
  EXPECT_EQ(z_up, (FullPose{1, 2, 3, frame.orientation(tank, 0.5_fx)}));
  EXPECT_EQ(y_up, (FullPose{1, 3, 2, frame.orientation_3d(tank, 0.5_fx)}));
  // The tilt takes (4, 5, 6) to (4, -6, 5), and the angle takes that to (6, 4, 5).
  expect_near(turned(z_up, {4, 5, 6}), {6, 4, 5});
  expect_near(turned(y_up, {4, 6, 5}), {6, 5, 4});
  expect_near(transform_3d(world.state(tank)).rotation.rotate({4, 5, 6}), {6, 4, 5});
}

TEST_F(TiltInterpolation, SamplingAllGivesWhatEachGivesAlone) {
  const BodyId lopsided = world.add({.angular_velocity = 9, .shapes = std::vector<Shape>{{Circle{1}, {10, 0}}}});
  const BodyId last = world.add({.velocity = {20, 0}, .mask = 0});
  world.set(lopsided, {.tilt = about_x(1)});
  world.step();
  std::vector<FullPose> poses;
  frame.sample(0.5_fx, UpAxis::Y, poses);
  ASSERT_EQ(poses.size(), 3U);
  for (const BodyId body : {tank, lopsided, last})
    EXPECT_EQ(poses[body.index], frame.full_pose(body, 0.5_fx, UpAxis::Y));
  EXPECT_EQ(poses[last.index], (FullPose{0.5F, 0, 0}));
  EXPECT_THROW(frame.sample(0, UpAxis::Z, std::span(poses).first(2)), Error);
}

TEST_F(TiltInterpolation, ARespawnANewBodyAndARestoreSnap) {
  Checkpoint upright;
  upright.save(world);
  world.schedule(0, SetBody{tank, {.position = {9, 9}, .tilt = about_x(1)}});
  world.schedule(0, AddBody{{.key = 7, .tilt = about_x(2)}});
  world.step();
  EXPECT_NEAR(lean(0), 1, 1e-6);
  EXPECT_NEAR(lean(world.find_by_key(7), 0), 2, 1e-6);

  world.remove(tank);
  world.step();
  const BodyId heir = world.add({});
  ASSERT_EQ(heir.index, tank.index);
  EXPECT_EQ(lean(heir, 0), 0);

  upright.restore(world);
  EXPECT_EQ(lean(0), 0);
}

TEST_F(TiltInterpolation, ARollbacksErrorHalvesInEachHalfLifeAndThenEnds) {
  interpolator.set_smoothing(0.05_fx);
  mispredict({.tilt = about_x(0.2_fx)});
  EXPECT_NEAR(lean(1), 1, 1e-6);
  for (const double error : {0.4, 0.2, 0.1}) {
    world.step();
    EXPECT_NEAR(lean(0), 0.2 + 2 * error, 1e-5);
    EXPECT_NEAR(lean(1), 0.2 + error, 1e-5);
  }
  for (int tick = 0; tick < 12; ++tick) world.step();
  EXPECT_NEAR(lean(0), 0.2, 1e-6);
}

TEST_F(TiltInterpolation, SmoothingLeavesARespawnSharpAndCanBeDropped) {
  interpolator.set_smoothing(1);
  mispredict({.position = {5, 0}, .tilt = about_x(0.2_fx)});
  EXPECT_NEAR(lean(1), 0.2, 1e-6);
  mispredict({.tilt = Quaternion{}});
  EXPECT_NEAR(lean(1), 1, 1e-6);
  interpolator.set_smoothing(0);
  EXPECT_EQ(lean(0), 0);
}

}  // namespace
}  // namespace fixstep::tilt_interpolation
