#include "bench/quality.hpp"

#include <gtest/gtest.h>

#include <numbers>

namespace fixstep::bench {
namespace {

Outline disc(Point center, double radius) { return {{center}, radius}; }

Outline unit_square(Point center) {
  return {{center + Point{-0.5, -0.5}, center + Point{0.5, -0.5}, center + Point{0.5, 0.5}, center + Point{-0.5, 0.5}}};
}

std::vector<Motion> starts(const Model& model) {
  std::vector<Motion> motions;
  for (const ModelBody& body : model.bodies) motions.push_back(body.start);
  return motions;
}

TEST(BenchOverlap, DepthOfEveryPairing) {
  const Outline flat_capsule{{{-1, 0}, {1, 0}}, 0.25};
  const struct {
    Outline a, b;
    double depth;
  } cases[] = {
      {disc({0, 0}, 3), disc({3, 4}, 2.5), 0.5},
      {disc({0, 0}, 1), disc({0, 0}, 1), 2},
      {unit_square({0, 0}), disc({0.8, 0.9}, 0.6), 0.1},  // At a corner.
      {unit_square({0, 0}), disc({0.3, 0}, 0.1), 0.3},    // With its center inside.
      {unit_square({0, 0}), unit_square({0.9, 0.2}), 0.1},
      {unit_square({0, 0}), unit_square({1.3, 1.4}), -0.5},
      {unit_square({0, 0.7}), flat_capsule, 0.05},
      {flat_capsule, {{{1.4, 0}, {3, 0}}, 0.25}, 0.1},   // End to end.
      {flat_capsule, {{{0, -0.2}, {0, 2}}, 0.25}, 0.7},  // Crossed.
      {flat_capsule, disc({0.5, 0.4}, 0.25), 0.1},
  };
  for (const auto& [a, b, depth] : cases) {
    EXPECT_NEAR(overlap_depth(a, b), depth, 1e-12);
    EXPECT_NEAR(overlap_depth(b, a), depth, 1e-12);
  }
}

TEST(BenchOverlap, MeanIsOverOverlappingPairsThatCanMove) {
  Model model;
  for (const double x : {0.0, 0.9, 1.6, 2.6}) model.bodies.push_back({.start = {{x, 0}}, .outline = disc({}, 0.5)});
  for (const double x : {9.0, 9.1}) model.bodies.push_back({false, {{x, 0}}, disc({}, 0.5)});
  Judge judge(model);
  judge.sample_overlaps(starts(model));
  const Quality quality = judge.verdict(starts(model));
  EXPECT_NEAR(quality.mean_overlap, 0.2, 1e-12);
  EXPECT_NEAR(quality.max_overlap, 0.3, 1e-12);
}

TEST(BenchQuality, EnergyCountsHeightSpeedAndSpin) {
  Model model{.gravity = {0, -10}};
  model.bodies = {{false, {{0, 0.5}}, unit_square({})}, {true, {{0, 5}}, disc({}, 0.5), 2, 4}};
  auto end = starts(model);
  end[1] = {.position = {0, 2}, .velocity = {3, -4}, .spin = 2};  // 40 + 25 + 8 of the 100 at the start.
  const Quality quality = Judge(model).verdict(end);
  EXPECT_NEAR(quality.energy_drift.value_or(0), -0.27, 1e-12);
  EXPECT_EQ(quality.escapes, 0u);
  EXPECT_FALSE(quality.top_drift) << "the disc started in the air";
}

TEST(BenchQuality, ToppledBoxDriftsAndEscapes) {
  Model model{.gravity = {0, -10}};
  model.bodies = {{false, {{0, 0}}, unit_square({})}, {true, {{0, 1}}, unit_square({})}};
  auto end = starts(model);
  end[1].position = {3, -3};
  const Quality quality = Judge(model).verdict(end);
  EXPECT_EQ(quality.top_drift, 5.0);
  EXPECT_EQ(quality.escapes, 1u);
}

TEST(BenchModel, InertiaOfKnownShapes) {
  EXPECT_NEAR(unit_inertia(disc({}, 2)), 2, 1e-12);
  EXPECT_NEAR(unit_inertia(unit_square({})), 1.0 / 6, 1e-12);
  EXPECT_NEAR(unit_inertia({{{-3, 0}, {3, 0}}, 1e-9}), 3, 1e-6);  // A rod: length squared over 12.

  Outline many_sided;
  for (int i = 0; i < 2000; ++i) {
    const double angle = (i + 0.5) * std::numbers::pi / 1000;
    many_sided.core.push_back({std::cos(angle) + std::copysign(2.0, std::cos(angle)), std::sin(angle)});
  }
  EXPECT_NEAR(unit_inertia({{{-2, 0}, {2, 0}}, 1}), unit_inertia(many_sided), 1e-4);
}

}  // namespace
}  // namespace fixstep::bench
