#include "bench/quality.hpp"

#include <gtest/gtest.h>

#include <numbers>

#include "outlines.hpp"

namespace fixstep::bench {
namespace {

constexpr double pi = std::numbers::pi;

ModelBody ball(Point position, Mobility mobility = Mobility::Dynamic) {
  return {mobility, {position}, {{disc({}, 0.5)}}};
}

std::vector<Motion> starts(const Model& model) {
  std::vector<Motion> motions;
  for (const ModelBody& body : model.bodies) motions.push_back(body.start);
  return motions;
}

Quality judged(const Model& model, const std::vector<Motion>& motions) {
  Judge judge(model);
  judge.sample(motions);
  return judge.verdict(motions);
}

Tally overlap_at_start(const Model& model) { return judged(model, starts(model)).overlap; }

TEST(BenchOverlap, MeanIsOverOverlappingPairsThatCanMove) {
  Model model;
  for (const double x : {0.0, 0.9, 1.6, 2.6}) model.bodies.push_back(ball({x, 0}));
  model.bodies.push_back(ball({9, 0}, Mobility::Static));
  model.bodies.push_back(ball({9.1, 0}, Mobility::Kinematic));
  EXPECT_NEAR(overlap_at_start(model).mean(), 0.2, 1e-12);
  EXPECT_NEAR(overlap_at_start(model).max(), 0.3, 1e-12);
}

TEST(BenchOverlap, CompoundCountsItsDeepestShapeAndNeverItself) {
  // Turned upright, its discs lie at heights 2 and 2.2.
  const ModelBody compound{.start = {{}, pi / 2}, .shapes = {{disc({2, 0}, 0.5)}, {disc({2.2, 0}, 0.5)}}};
  EXPECT_NEAR(overlap_at_start({.bodies = {compound, ball({0, 2.9})}}).mean(), 0.3, 1e-12);
}

TEST(BenchOverlap, OnlyALoopHasAClosingSegment) {
  Model model{.bodies = {{.mobility = Mobility::Static, .chains = {{{{-5, 0}, {0, 9}, {5, 0}}}}}, ball({0, 0.4})}};
  EXPECT_TRUE(overlap_at_start(model).empty());
  model.bodies[0].chains[0].loop = true;
  EXPECT_NEAR(overlap_at_start(model).mean(), 0.1, 1e-12);
}

TEST(BenchOverlap, FilteredAndHingedPairsAreLeftOut) {
  Model model{.bodies = {ball({0, 0}), ball({0.6, 0})}, .hinges = {{.a = 1, .b = 0}}};
  EXPECT_TRUE(overlap_at_start(model).empty());
  model.hinges[0].collide_connected = true;
  EXPECT_NEAR(overlap_at_start(model).max(), 0.4, 1e-12);
  model.bodies[1].shapes[0].surface.mask = 2;
  EXPECT_TRUE(overlap_at_start(model).empty());
}

TEST(BenchQuality, HingeErrors) {
  Model model{.bodies = {{}, {}}};
  model.hinges = {{0, 1, {1, 0}, {0, 2}, 0.25, AngleLimits{-0.5, 1}, -4, 10}};
  // The anchors are at (-1, 0) and (-0.7, 0.4), and the hinge's angle is a quarter turn less 0.25.
  const Quality quality = judged(model, {{{}, pi, {}, 1}, {{-2.7, 0.4}, -pi / 2, {}, -2}});
  EXPECT_NEAR(quality.joint_gap.max(), 0.5, 1e-12);
  EXPECT_NEAR(quality.past_limit.max(), pi / 2 - 0.25 - 1, 1e-12);
  EXPECT_NEAR(quality.motor_error.mean(), 0.25, 1e-12);
  EXPECT_EQ(judged(model, starts(model)).past_limit.max(), 0);
}

TEST(BenchQuality, EnergyCountsHeightSpeedAndSpin) {
  Model model{.gravity = {0, -10}, .bodies = {ball({0, 0.5}, Mobility::Static), ball({0, 5})}};
  model.bodies[1].mass = 2;
  model.bodies[1].inertia = 4;
  auto end = starts(model);
  end[1] = {.position = {0, 2}, .velocity = {3, -4}, .spin = 2};  // 40 + 25 + 8 of the 100 at the start.
  const Quality quality = judged(model, end);
  EXPECT_NEAR(quality.energy_drift.value_or(0), -0.27, 1e-12);
  EXPECT_EQ(quality.escapes, 0u);
  EXPECT_FALSE(quality.top_drift) << "the disc started in the air";
}

TEST(BenchQuality, ToppledBodyDriftsAndEscapes) {
  Model model{.gravity = {0, -10}, .bodies = {ball({0, 0}, Mobility::Static), ball({0, 1})}};
  auto end = starts(model);
  end[1].position = {3, -3};
  EXPECT_EQ(judged(model, end).top_drift, 5.0);
  EXPECT_EQ(judged(model, end).escapes, 1u);

  model.bodies[0].shapes[0].surface.mask = 0;
  EXPECT_FALSE(judged(model, end).top_drift) << "nothing held it up";
  EXPECT_FALSE(judged(model, end).escapes) << "nothing held it in";
}

TEST(BenchQuality, TurningDrumAddsEnergyAndKeepsWhatIsInItsCorners) {
  const ModelBody drum{.shapes = {{{{{-3, -3}, {3, -3}, {3, 3}, {-3, 3}}}}}};
  Model motored{.gravity = {0, -10}, .bodies = {drum, ball({}), {Mobility::Static}}};
  Model kinematic = motored;
  motored.hinges = {{.a = 2, .b = 0, .motor_speed = 1, .max_motor_torque = 1}};
  kinematic.bodies[0].mobility = Mobility::Kinematic;
  kinematic.bodies[0].start.spin = 1;
  for (const Model& model : {motored, kinematic}) {
    auto end = starts(model);
    end[1].position = {0, -4.2};  // The corners reach 4.24.
    EXPECT_EQ(judged(model, end).escapes, 0u);
    EXPECT_FALSE(judged(model, end).energy_drift);
    end[1].position = {0, -4.3};
    EXPECT_EQ(judged(model, end).escapes, 1u);
  }
}

}  // namespace
}  // namespace fixstep::bench
