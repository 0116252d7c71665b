#include <gtest/gtest.h>

#include "math/real3.hpp"
#include "math/samples.hpp"

namespace fixstep::test::space_math {
namespace {

/// Of any size up to the ends of the range, with parts of like or of very different sizes.
Vec3 any_vector(Samples& samples) {
  const auto bits = static_cast<int>(1 + samples.bits() % 63);
  const auto part = [&] {
    const uint64_t kind = samples.bits() % 8;
    return kind == 0 ? edge_values[samples.bits() % edge_values.size()] : samples.any(kind < 4 ? bits : 63);
  };
  return {part(), part(), part()};
}

Quaternion any_quaternion(Samples& samples) {
  const Vec3 axis = any_vector(samples);
  return {axis.x, axis.y, axis.z, samples.any()};
}

/// A quaternion and its negative are the same rotation.
double steps_between(const PreciseTurn& exact, const Quaternion& q) {
  const auto apart = [&](const PreciseTurn& turn) {
    return std::max(turn.axis.steps_to({q.x, q.y, q.z}), turn.w.steps_to(q.w));
  };
  return std::min(apart(exact), apart({-exact.axis, -exact.w}));
}

TEST(Vec3, ProductsAndLengthsAreRoundedOnceAndSaturate) {
  Samples samples;
  for (int count = 0; count < sample_count(); ++count) {
    const Vec3 a = any_vector(samples);
    const Vec3 b = any_vector(samples);
    const auto sum = [](const Vec3& p, const Vec3& q) { return Real{p.x} * q.x + Real{p.y} * q.y + Real{p.z} * q.z; };
    ASSERT_EQ(dot(a, b), sum(a, b).rounded());
    ASSERT_EQ(length(a), sum(a, a).apply(mpfr_sqrt).rounded());
    ASSERT_EQ(cross(a, b), Precise3{a}.cross(b).rounded());
    ASSERT_LE(Precise3{a}.unit().steps_to(normalize(a)), 0.51);
  }
}

TEST(Quaternion, IsRightAtAnyLength) {
  Samples samples;
  for (int count = 0; count < sample_count(); ++count) {
    const Quaternion a = any_quaternion(samples);
    const Quaternion b = any_quaternion(samples);
    const Vec3 v = any_vector(samples);
    ASSERT_LE(steps_between(PreciseTurn::of(a), a.normalized()), 0.51);
    ASSERT_LE(steps_between(PreciseTurn::of(a) * PreciseTurn::of(b), a * b), 0.51);
    ASSERT_LE(PreciseTurn::of(a)(v).steps_to(a.rotate(v)), 0.51 + Precise3{v}.length().size() * 0x1p-22);
  }
}

TEST(Quaternion, TurnsAboutAnAxisByAnyAngle) {
  Samples samples;
  for (int count = 0; count < sample_count(); ++count) {
    const Vec3 axis = any_vector(samples);
    const Fixed angle = samples.any();
    if (axis == Vec3{}) continue;
    ASSERT_LE(steps_between(PreciseTurn::about(axis, angle), Quaternion::from_axis_angle(axis, angle)),
              abs(angle) <= two_pi ? 0.6 : 1.2)
        << to_string(angle);
  }
}

TEST(Quaternion, TurnsOneDirectionToAnotherEvenIfOpposite) {
  Samples samples;
  for (int count = 0; count < sample_count(); ++count) {
    const Vec3 from = any_vector(samples);
    const Vec3 nudge{samples.any(30), 0, 0};
    const Vec3 to = std::array{any_vector(samples), from, -from, nudge - from}[count % 4];
    if (from == Vec3{} || to == Vec3{}) continue;
    const Quaternion turn = Quaternion::between(from, to);
    const Precise3 start = Precise3{from}.unit();
    ASSERT_LE((PreciseTurn::of(turn)(start) - Precise3{to}.unit()).length().steps(), 3) << count;
    // The least rotation has its axis across both.
    ASSERT_LE(std::abs(PreciseTurn::of(turn).axis.dot(start).steps()), 1) << count;
  }
}

TEST(Quaternion, SlerpGoesTheShortWayAtASteadyRate) {
  Samples samples;
  for (int count = 0; count < sample_count(); ++count) {
    const Quaternion a = any_quaternion(samples);
    const Quaternion b = count % 8 == 0 ? a : any_quaternion(samples);
    const Fixed t = std::array<Fixed, 3>{0, 1, samples.between(0, 1)}[count % 3];
    PreciseTurn whole = PreciseTurn::of(a).inverse() * PreciseTurn::of(b);
    if (whole.w.size() < 1e-12) continue;  // Half a turn is as short one way as the other.
    if (whole.w.sign() < 0) whole = {-whole.axis, -whole.w};
    const Precise angle = 2 * whole.axis.length().apply(mpfr_atan2, whole.w);
    ASSERT_LE(steps_between(PreciseTurn::of(a) * PreciseTurn::about(whole.axis, angle * t), slerp(a, b, t)), 2)
        << count;
  }
}

TEST(Quaternion, TakesZerosAsNoRotationAndKeepsQuarterTurnsExact) {
  const Quaternion zero{0, 0, 0, 0};
  EXPECT_EQ(zero.normalized(), Quaternion{});
  EXPECT_EQ(zero * zero, Quaternion{});
  EXPECT_EQ(slerp(zero, zero, 1), Quaternion{});
  EXPECT_EQ(zero.rotate({1, 2, 3}), Vec3(1, 2, 3));
  EXPECT_EQ(Quaternion::from_axis_angle({}, 1), Quaternion{});
  EXPECT_EQ(Quaternion::between({}, {1, 0, 0}), Quaternion{});
  EXPECT_EQ((Quaternion{0, 0, 1, 1}.normalized().rotate({1000, 2000, 3000})), Vec3(-2000, 1000, 3000));
}

}  // namespace
}  // namespace fixstep::test::space_math
