#include "geometry/manifold.hpp"

#include "geometry/random_hulls.hpp"

namespace fixstep::test::hulls {
namespace {

using Wide = long double;

TEST(Manifolds, TheEndOfACapsuleJustPastACornerTouchesThatCorner) {
  const Hull block = make_hulls(Box{2, 2}).front();
  const Hull capsule = make_hulls(Capsule{4, 1}).front();
  for (int bits = 0; bits < 28; ++bits) {
    // The capsule points at the block's side, with its axis this far above the top.
    const int64_t past = int64_t{1} << bits;
    const Pose pose{{3 * Fixed::raw_one, Fixed::raw_one + past}, {}};
    const Manifold manifold = collide(block, {}, capsule, pose, Fixed::raw_one / 8);
    ASSERT_EQ(manifold.count, 1U) << bits;
    EXPECT_NEAR(real(manifold.points[0].separation), std::hypot(1.0, real(past)) - 1, 1e-6) << bits;
  }
}

TEST(Manifolds, AgreeWithTheOracleInEveryPairing) {
  Random random{3};
  int touching = 0;
  for (int trial = 0; trial < 3200; ++trial) {
    SCOPED_TRACE(trial);
    const Sample a = sample(random, trial % shape_kinds);
    Sample b = sample(random, trial / shape_kinds % shape_kinds);
    const Manifold far = collide(a.hull, a.pose(), b.hull, b.pose(), 0);
    ASSERT_LE(real(far.gap), true_gap(a, b) + 1e-6);
    b.position -= point_of(far.normal) * (real(far.gap) + uniform(random, 0, 0.05));
    const double gap = true_gap(a, b);
    if (gap > 0) continue;
    ++touching;
    const Tolerances tolerances{a.hull, b.hull};
    const Manifold found = collide(a.hull, a.pose(), b.hull, b.pose(), tolerances.margin());
    ASSERT_GE(found.count, 1U);
    ASSERT_NEAR(real(found.gap), gap, real(tolerances.slop()));
    ASSERT_NEAR(real(found.least_separation()), gap, real(tolerances.slop()));
    ASSERT_NEAR(gap_along(a, b, point_of(found.normal)), real(found.gap), 1e-6);
    for (const ContactPoint& contact : std::span{found.points.data(), found.count}) {
      const Sample place = speck(a.position + point_of(contact.point));
      ASSERT_LE(std::max(true_gap(a, place), true_gap(b, place)), std::abs(real(contact.separation)) / 2 + 1e-3);
    }
  }
  EXPECT_GT(touching, 1500);
}

}  // namespace
}  // namespace fixstep::test::hulls
