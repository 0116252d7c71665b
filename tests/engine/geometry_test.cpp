// The engine's arithmetic and shapes, against plain floating point.
#include <complex>

#include "geometry/mass.hpp"
#include "geometry/sweep.hpp"
#include "support/scenery.hpp"

namespace fixstep::test {
namespace {

using namespace detail;
using Wide = long double;

/// Where long double is only a double, it is the oracle that limits the precision.
constexpr Wide oracle_noise = 8 * std::numeric_limits<Wide>::epsilon();

Wide wide(int64_t value) { return static_cast<Wide>(value); }

int64_t any_magnitude(Random& random, int most_bits) {
  const int64_t most = (int64_t{1} << random.next_int(1, most_bits)) - 1;
  return random.next_int(-most, most);
}

bool within(int64_t value, Wide exact, Wide steps, Wide relative) {
  return std::abs(wide(value) - exact) <= steps + std::abs(exact) * (relative + oracle_noise);
}

TEST(UnitMath, LengthsDirectionsAndQuotients) {
  Random random{1};
  for (int trial = 0; trial < 20'000; ++trial) {
    const Vec v{any_magnitude(random, 58), any_magnitude(random, 58) | 1};
    const Wide exact = std::hypot(wide(v.x), wide(v.y));
    const Polar found = polar(v);
    ASSERT_TRUE(within(found.length, exact, 0.51L, 0x1p-55L)) << v.x << ' ' << v.y;
    ASSERT_TRUE(within(detail::length(v), exact, 0.51L, 0x1p-55L)) << v.x << ' ' << v.y;
    ASSERT_TRUE(within(found.direction.x, wide(v.x) / exact * 0x1p62L, 1, 0x1p-55L)) << v.x << ' ' << v.y;
    ASSERT_TRUE(polar(-v).direction == -found.direction);
    const auto bits = static_cast<int>(random.next_int(0, 62));
    const Wide ratio = std::clamp(std::ldexp(wide(v.x) / wide(abs64(v.y)), bits), -0x1p63L, 0x1p63L);
    ASSERT_TRUE(within(quotient(v.x, abs64(v.y), bits), ratio, 0.51L, 0x1p-54L)) << v.x << ' ' << v.y << ' ' << bits;
    ASSERT_EQ(portion(-v.x, v.y), -portion(v.x, v.y));
    ASSERT_TRUE(within(portion(v.x, v.y), wide(v.x) * wide(v.y) / 0x1p62L, 0.5L, 0));
  }
}

TEST(UnitMath, Rotations) {
  Random random{2};
  for (int trial = 0; trial < 20'000; ++trial) {
    const int64_t angle = trial == 0 ? half_turn : random.next_int(-half_turn, half_turn);
    const Unit turn = rotation_of(angle);
    const Wide steps = 16 + 0x1p62L * oracle_noise;
    ASSERT_TRUE(within(turn.x, std::cos(wide(angle) / 0x1p32L) * 0x1p62L, steps, 0)) << angle;
    ASSERT_TRUE(within(turn.y, std::sin(wide(angle) / 0x1p32L) * 0x1p62L, steps, 0)) << angle;
    ASSERT_TRUE(rotation_of(-angle) == inverse(turn));
    ASSERT_EQ(wrap_angle(angle + 2 * half_turn * random.next_int(0, 999)), angle);
  }
}

using Point = std::complex<double>;

double real(int64_t value) { return fixed(value).to_double(); }
Point point_of(Vec v) { return {real(v.x), real(v.y)}; }
Point point_of(Unit u) { return point_of(components(u)) / 0x1p30; }
double along_axis(Point p, Point axis) { return p.real() * axis.real() + p.imag() * axis.imag(); }

/// A shape both as the engine has it and as points and a radius.
struct Sample {
  Hull hull;
  std::vector<Point> core;
  double radius = 0;
  double angle = 0;
  Point position;

  [[nodiscard]] Pose pose() const { return {raw(xy(position.real(), position.imag())), rotation_of(fx(angle).raw())}; }
  [[nodiscard]] std::vector<Point> placed() const {
    std::vector<Point> points = core;
    for (Point& point : points) point = position + point * std::polar(1.0, angle);
    return points;
  }
};

constexpr int shape_kinds = 4;

Sample sample(Random& random, int kind) {
  const double u = uniform(random, 0.3, 1.2);
  const double v = uniform(random, 0.3, 1.2);
  Sample shape{{}, {0}, kind < 2 ? v : 0, uniform(random, -3, 3), {uniform(random, -2, 2), uniform(random, -2, 2)}};
  Geometry geometry = Circle{fx(v)};
  if (kind == 1) {
    geometry = Capsule{fx(2 * (u + v)), fx(v)};
    shape.core = {-u, u};
  } else if (kind == 2) {
    geometry = Box{fx(2 * u), fx(2 * v)};
    shape.core = {{u, v}, {-u, v}, {-u, -v}, {u, -v}};
  } else if (kind == 3) {
    geometry = Polygon{{xy(0, v), xy(u, -v), xy(-v, -u)}};
    shape.core = {{0, v}, {u, -v}, {-v, -u}};
  }
  shape.hull = make_hulls(geometry)[0];
  return shape;
}

double gap_along(const Sample& a, const Sample& b, Point axis) {
  double high = -1e9;
  double low = 1e9;
  for (const Point point : a.placed()) high = std::max(high, along_axis(point, axis));
  for (const Point point : b.placed()) low = std::min(low, along_axis(point, axis));
  return low - high - a.radius - b.radius;
}

/// The signed distance is the widest gap along any axis, and that axis joins two corners or is normal to an edge.
double true_gap(const Sample& a, const Sample& b) {
  double widest = -1e9;
  const auto consider = [&](Point axis) {
    if (axis != Point{}) widest = std::max(widest, gap_along(a, b, axis / std::abs(axis)));
  };
  for (const std::vector<Point>& points : {a.placed(), b.placed()}) {
    for (size_t i = 0; i < points.size(); ++i) {
      for (const double side : {-1.0, 1.0}) consider((points[(i + 1) % points.size()] - points[i]) * Point{0, side});
    }
  }
  for (const Point from : a.placed()) {
    for (const Point to : b.placed()) consider(to - from);
  }
  return widest;
}

Sample speck(Point place) { return {{}, {0}, 0, 0, place}; }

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

Sample later(Sample shape, Point travel, double turn, double time) {
  shape.position += travel * time;
  shape.angle += turn * time;
  return shape;
}

TEST(TimesOfTouch, AreNeitherEarlyNorLate) {
  Random random{4};
  int hits = 0;
  for (int trial = 0; trial < 320; ++trial) {
    SCOPED_TRACE(trial);
    const Sample a = sample(random, trial % shape_kinds);
    Sample b = sample(random, trial / shape_kinds % shape_kinds);
    b.position += 9;
    const Point travel{uniform(random, -20, -6), uniform(random, -2, 2)};
    const double turn = trial < 160 ? 0 : uniform(random, -4, 4);
    const Sweep first{&a.hull, a.pose(), {}, fx(turn / 2).raw()};
    const Sweep second{&b.hull, b.pose(), raw(xy(travel.real(), travel.imag())), fx(turn).raw()};
    const Tolerances tolerances{a.hull, b.hull};
    const int64_t found = a.hull.is_circle() && b.hull.is_circle()
                              ? time_of_circles(second.start.position - first.start.position, second.travel,
                                                a.hull.radius + b.hull.radius, tolerances.touch(), whole_tick)
                              : time_of_touch(first, second, whole_tick);
    const auto gap_at = [&](double time) {
      return true_gap(later(a, {}, turn / 2, time), later(b, travel, turn, time));
    };
    const double end = found == never ? 1 : static_cast<double>(found) / whole_tick;
    const double depth = turn == 0 ? 1e-5 : real(tolerances.slop()) + 1e-5;
    for (int look = 0; look <= 20; ++look) ASSERT_GT(gap_at(end * look / 20), -depth);
    if (found == never) continue;
    ++hits;
    ASSERT_LT(gap_at(end), 1e-5);
  }
  EXPECT_GT(hits, 100);
}

TEST(Mass, CenterAndInertiaAgreeWithAGridOfSpecks) {
  Random random{5};
  for (int kind = 0; kind < shape_kinds; ++kind) {
    Sample shape = sample(random, kind);
    shape.position = {};
    shape.angle = 0;
    double area = 0;
    double inertia = 0;
    Point moment;
    for (int cell = 0; cell < 100 * 100; ++cell) {
      const int row = cell / 100;
      const Point place = Point{cell % 100 - 49.5, row - 49.5} * 0.05;
      const double cover = std::clamp(0.5 - true_gap(shape, speck(place)) / 0.05, 0.0, 1.0) * 0.0025;
      area += cover;
      moment += place * cover;
      inertia += std::norm(place) * cover;
    }
    const Spread found = spread_of(shape.hull);
    EXPECT_NEAR(real(found.root_area), std::sqrt(area), 2e-3) << kind;
    EXPECT_NEAR(std::abs(point_of(found.center) - moment / area), 0, 2e-3) << kind;
    EXPECT_NEAR(real(found.gyration), std::sqrt(inertia / area - std::norm(moment / area)), 2e-3) << kind;
  }
}

TEST(Mass, SeveralShapesShareItByArea) {
  // Areas of 1 and 3 at 0 and 4 balance at 3, where the inertia of a unit mass is (1/6 + 9) / 4 + 3 (10/12 + 1) / 4.
  const double inertia = 11.0 / 3;
  for (const double scale : {0.01, 1.0, 1000.0}) {
    World world;
    const BodyId body = world.add({.shapes = std::vector<Shape>{{Box{fx(scale), fx(scale)}},
                                                                {Box{fx(scale), fx(3 * scale)}, xy(4 * scale, 0), 1}}});
    EXPECT_NEAR(world.columns().center[body.index].x.to_double() / scale, 3, 1e-6);
    world.apply(ApplyAngularImpulse{body, fx(scale * scale)});
    EXPECT_NEAR(look(world, body).spin, 1 / inertia, 1e-5);
  }
}

}  // namespace
}  // namespace fixstep::test
