#include "geometry/sweep.hpp"

#include "geometry/random_hulls.hpp"

namespace fixstep::test::hulls {
namespace {

using Wide = long double;

Sample later(Sample shape, Point displacement, double rotation, double time) {
  shape.position += displacement * time;
  shape.angle += rotation * time;
  return shape;
}

TEST(TimesOfImpact, AreNeitherEarlyNorLate) {
  Random random{4};
  int hits = 0;
  for (int trial = 0; trial < 320; ++trial) {
    SCOPED_TRACE(trial);
    const Sample a = sample(random, trial % shape_kinds);
    Sample b = sample(random, trial / shape_kinds % shape_kinds);
    b.position += 9;
    const Point displacement{uniform(random, -20, -6), uniform(random, -2, 2)};
    const double rotation = trial < 160 ? 0 : uniform(random, -4, 4);
    const Sweep first{&a.hull, a.pose(), {}, fx(rotation / 2).raw()};
    const Sweep second{&b.hull, b.pose(), raw(xy(displacement.real(), displacement.imag())), fx(rotation).raw()};
    const Tolerances tolerances{a.hull, b.hull};
    const int64_t found = a.hull.is_circle() && b.hull.is_circle()
                              ? time_of_circles(second.start.position - first.start.position, second.displacement,
                                                a.hull.radius + b.hull.radius, tolerances.touch(), whole_tick)
                              : time_of_impact(first, second, whole_tick);
    const auto gap_at = [&](double time) {
      return true_gap(later(a, {}, rotation / 2, time), later(b, displacement, rotation, time));
    };
    const double end = found == never ? 1 : static_cast<double>(found) / whole_tick;
    const double depth = rotation == 0 ? 1e-5 : real(tolerances.slop()) + 1e-5;
    for (int look = 0; look <= 20; ++look) ASSERT_GT(gap_at(end * look / 20), -depth);
    if (found == never) continue;
    ++hits;
    ASSERT_LT(gap_at(end), 1e-5);
  }
  EXPECT_GT(hits, 100);
}

}  // namespace
}  // namespace fixstep::test::hulls
