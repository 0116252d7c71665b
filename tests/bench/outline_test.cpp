#include "bench/outline.hpp"

#include <gtest/gtest.h>

#include <numbers>

#include "outlines.hpp"

namespace fixstep::bench {
namespace {

double unit_inertia(const Outline& outline) { return moments_of(outline).second / moments_of(outline).area; }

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
      {{{{-2, 0}, {2, 0}}}, unit_square({0, 0.4}), 0.1},  // A segment of a chain.
      {{{{-2, 0}, {2, 0}}}, disc({1, -0.2}, 0.5), 0.3},
  };
  for (const auto& [a, b, depth] : cases) {
    EXPECT_NEAR(overlap_depth(a, b), depth, 1e-12);
    EXPECT_NEAR(overlap_depth(b, a), depth, 1e-12);
  }
}

TEST(BenchMoments, InertiaOfKnownShapes) {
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

TEST(BenchMoments, OffCenterOutlinesAddUpInEitherWinding) {
  const double pi = std::numbers::pi;
  Moments sum = moments_of(disc({0, 3}, 1));
  sum += moments_of({{{1, 1}, {3, 1}, {3, -1}, {1, -1}}});
  EXPECT_NEAR(sum.area, pi + 4, 1e-12);
  EXPECT_NEAR(sum.first.x, 4 * 2, 1e-12);
  EXPECT_NEAR(sum.first.y, pi * 3, 1e-12);
  EXPECT_NEAR(sum.second, pi * (0.5 + 9) + 4 * (4.0 / 6 + 4), 1e-12);
}

}  // namespace
}  // namespace fixstep::bench
