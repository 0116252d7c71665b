#include "fixstep/geometry.hpp"

#include "support/shape_oracle.hpp"

namespace fixstep {
namespace {

using namespace literals;
using oracle::Dice;
using oracle::dot_at;
using oracle::expect_error;
using oracle::figure;
using oracle::Point;
using oracle::point;

const std::array<double, 3> scales{0.02, 1, 20'000};

/// Each reaches from -1 to 1 along both axes or along x.
std::vector<Geometry> unit_shapes() {
  return {Circle{1}, Box{2, 2}, Capsule{2, 0.5_fx}, Polygon{{{-1, 0}, {0, -1}, {1, 0}, {0, 1}}}};
}

TEST(Separation, MatchesTheOracle) {
  for (const double scale : scales) {
    Dice dice(scale);
    const double tolerance = 5e-9 + scale * 1e-9;  // Wrapping an angle rounds it.
    for (int trial = 0; trial < 500 && !HasFailure(); ++trial) {
      const Geometry a = dice.shape();
      const Geometry b = dice.shape();
      const Transform at_a = dice.transform(2);
      const Transform at_b = dice.transform(2);
      const double expected = oracle::distance(figure(a, at_a), figure(b, at_b));
      const Separation got = separation(a, at_a, b, at_b);
      EXPECT_NEAR(got.distance.to_double(), expected, tolerance);
      EXPECT_EQ(overlaps(a, at_a, b, at_b), expected < 0);
      EXPECT_NEAR(oracle::distance(figure(a, at_a), dot_at(point(got.point_a))), 0, tolerance);
      EXPECT_NEAR(oracle::distance(figure(b, at_b), dot_at(point(got.point_b))), 0, tolerance);
      EXPECT_NEAR(std::abs(point(got.point_b - got.point_a) - point(got.normal) * expected), 0, 5e-9 + scale * 2e-9);
    }
  }
}

TEST(Casts, MatchTheOracle) {
  for (const double scale : scales) {
    Dice dice(scale);
    int hits = 0;
    for (int trial = 0; trial < 600 && !HasFailure(); ++trial) {
      const bool ray = trial % 2 == 0;
      const Geometry shape = dice.shape();
      const Geometry target = dice.shape();
      const Transform from = dice.transform(5);
      const Transform at = dice.transform(1);
      const Vec2 to = dice.place(2) - from.position;
      const oracle::Figure probe = ray ? dot_at(point(from.position)) : figure(shape, from);
      const Point motion = point(to - from.position);
      const double expected = oracle::first_touch(probe, motion, figure(target, at), scale * 1e-11);
      const auto got = ray ? ray_cast({from.position, to}, target, at) : shape_cast(shape, from, to, target, at);
      ASSERT_EQ(got.has_value(), expected <= 1 && !(ray && expected == 0)) << scale << ' ' << trial;
      if (!got) continue;
      EXPECT_NEAR(got->fraction.to_double(), expected, 1e-8 + 2e-8 / scale);
      if (expected == 0) continue;
      ++hits;
      const oracle::Figure arrived = oracle::moved(probe, motion * expected);
      const double tolerance = 1e-7 + scale * 1e-8;
      EXPECT_NEAR(oracle::distance(figure(target, at), dot_at(point(got->point))), 0, tolerance);
      EXPECT_NEAR(oracle::distance(arrived, dot_at(point(got->point))), 0, tolerance);
      if (std::holds_alternative<Chain>(target) || (!ray && std::holds_alternative<Chain>(shape))) continue;
      EXPECT_NEAR(oracle::distance(oracle::moved(arrived, point(got->normal) * scale), figure(target, at)), scale,
                  tolerance);
    }
    EXPECT_GT(hits, 200);
  }
}

TEST(Boundary, TouchingIsNotOverlappingAndBlocksOnlyWhenDrivingIn) {
  for (const Geometry& probe : unit_shapes()) {
    for (const Geometry& target : unit_shapes()) {
      const Transform touching{{2, 0}};
      EXPECT_FALSE(overlaps(target, {}, probe, touching));
      EXPECT_EQ(separation(target, {}, probe, touching).distance, 0);
      EXPECT_TRUE(overlaps(target, {}, probe, {{1.999999_fx, 0}}));
      EXPECT_TRUE(overlaps(target, {}, probe, {}));
      EXPECT_EQ(shape_cast(probe, touching, {-5, 0}, target, {}).value().fraction, 0);
      EXPECT_FALSE(shape_cast(probe, touching, {5, 0}, target, {}));
      EXPECT_FALSE(shape_cast(probe, touching, {2, 5}, target, {}));
      EXPECT_FALSE(shape_cast(probe, touching, {2, 0}, target, {}));
      EXPECT_FALSE(shape_cast(probe, {{2, -5}}, {2, 5}, target, {}));
      EXPECT_EQ(shape_cast(probe, {{1, 0}}, {1, 0}, target, {}).value().fraction, 0);
      EXPECT_EQ(shape_cast(probe, {{1, 0}}, {9, 0}, target, {}).value().fraction, 0);
      EXPECT_EQ(shape_cast(probe, {{10, 0}}, {-10, 0}, target, {}).value().fraction, 0.4_fx);
      EXPECT_EQ(shape_cast(probe, {{10, 0}}, {2, 0}, target, {}).value().fraction, 1);
    }
  }
}

TEST(Boundary, EveryShapeTreatsRaysAndPointsAlike) {
  for (const Geometry& target : unit_shapes()) {
    EXPECT_FALSE(ray_cast({{0, 0}, {9, 0}}, target, {}));
    EXPECT_FALSE(ray_cast({{-1, 0}, {-1, 0}}, target, {}));
    EXPECT_FALSE(ray_cast({{1, 0}, {9, 0}}, target, {}));
    EXPECT_FALSE(ray_cast({{1, -5}, {1, 5}}, target, {}));
    EXPECT_FALSE(ray_cast({{-5, 0}, {-1.000001_fx, 0}}, target, {}));
    EXPECT_EQ(ray_cast({{-1, 0}, {9, 0}}, target, {}).value().fraction, 0);
    EXPECT_EQ(ray_cast({{-5, 0}, {-1, 0}}, target, {}).value().fraction, 1);
    EXPECT_EQ(ray_cast({{-5, 0}, {5, 0}}, target, {}).value().point, (Vec2{-1, 0}));
    EXPECT_FALSE(contains(target, {}, {1, 0}));
    EXPECT_TRUE(contains(target, {}, {0.999999_fx, 0}));
  }
}

TEST(Boundary, RoundingOfDecimalsAndTurnsIsNoOverlap) {
  EXPECT_FALSE(overlaps(Circle{0.1_fx}, {}, Circle{0.2_fx}, {{0.18_fx, 0.24_fx}}));
  // A short slide along a long ramp, and onto the next piece of it.
  const Fixed slope = 0.3_fx;
  const auto on_ramp = [&](double along, double up) {
    return oracle::vec(Point{along, up} * std::polar(1.0, slope.to_double()));
  };
  for (int step = -20; step < 20; ++step) {
    for (const Geometry& slider : {Geometry{Box{1, 1}}, Geometry{Circle{0.5_fx}}}) {
      const Transform from{on_ramp(step * 0.37 - 500, 1), slope};
      EXPECT_FALSE(shape_cast(slider, from, on_ramp(step * 0.37 - 499, 1), Box{1000, 1}, {{}, slope})) << step;
    }
  }
}

TEST(Boundary, ARayLeavesTheSurfaceThatItHit) {
  Dice dice;
  int hits = 0;
  for (int trial = 0; trial < 500; ++trial) {
    const Geometry target = dice.convex();
    const Transform at = dice.transform(1);
    const Ray ray{dice.place(6), at.position};
    const auto hit = ray_cast(ray, target, at);
    if (!hit) continue;
    ++hits;
    EXPECT_FALSE(ray_cast({hit->point, hit->point + hit->normal}, target, at));
    EXPECT_EQ(ray_cast({hit->point, hit->point - hit->normal}, target, at).value().fraction, 0);
  }
  EXPECT_GT(hits, 300);
}

TEST(Chains, LetNoRayThroughAJointAndAreSolidOnBothSides) {
  const Chain wall{{{0, -3}, {0, 0}, {1, 3}}};
  for (int turn = 0; turn < 200; ++turn) {
    const Transform at{{}, Fixed::ratio(turn, 400)};
    EXPECT_EQ(ray_cast({{-4, 1}, {4, -1}}, wall, at).value().fraction, 0.5_fx);
  }
  EXPECT_EQ(ray_cast({{4, -1}, {-4, -1}}, wall, {}), (GeometryHit{0.5_fx, {0, -1}, {1, 0}}));
  EXPECT_EQ(ray_cast({{-4, -1}, {4, -1}}, wall, {}), (GeometryHit{0.5_fx, {0, -1}, {-1, 0}}));
  EXPECT_FALSE(ray_cast({{0, -9}, {0, -1}}, wall, {}));
  EXPECT_FALSE(ray_cast({{0, -1}, {4, -1}}, wall, {}));
  EXPECT_FALSE(shape_cast(Box{1, 1}, {{-3, 0.5_fx}}, {3, 0.5_fx}, Chain{{{-5, 0}, {0, 0}, {1, 0}, {5, 0}}}, {}));
}

TEST(Chains, OfManySegmentsAreMeasuredWithoutTryingEveryPair) {
  Chain zigzag;
  for (int i = 0; i < 20'000; ++i) zigzag.points.push_back({i, i % 2});
  EXPECT_EQ(separation(zigzag, {}, zigzag, {{1, 4}}).distance, 3);
}

TEST(Casts, KeepTheirPrecisionAcrossTheWholeRange) {
  const GeometryHit hit =
      ray_cast({{-10'000'000, 0}, {10'000'000, 0}}, Circle{0.005_fx}, {{9'000'000, 0.003_fx}}).value();
  EXPECT_NEAR((hit.point.x - 9'000'000).to_double(), -0.004, 1e-9);
  EXPECT_NEAR(std::abs(point(hit.normal) - Point(-0.8, -0.6)), 0, 1e-7);
  const Transform corner{{10'000'000, 10'000'000}};
  const Box huge{100'000, 100'000};
  EXPECT_EQ(shape_cast(huge, {-corner.position}, corner.position, huge, corner).value().fraction, 0.995_fx);
  EXPECT_NEAR(separation(huge, {-corner.position}, huge, corner).distance.to_double(), 19'900'000 * std::sqrt(2.0),
              1e-7);
}

TEST(Casts, GiveTheSameBitsWhenMoved) {
  Dice dice;
  const Vec2 offset{9'000'000.37_fx, -123'456.789_fx};
  for (int trial = 0; trial < 300; ++trial) {
    const Geometry shape = dice.shape();
    const Geometry target = dice.shape();
    const Transform from = dice.transform(5);
    const Transform at = dice.transform(1);
    auto expected = shape_cast(shape, from, {}, target, at);
    if (expected) expected->point += offset;
    EXPECT_EQ(shape_cast(shape, {from.position + offset, from.angle}, offset, target, {at.position + offset, at.angle}),
              expected);
  }
}

TEST(Geometry, BoundsAShapeAndRefusesBadInput) {
  EXPECT_EQ(bounding_box(Capsule{4, 1}, {{1, 2}}), (Aabb{{-1, 1}, {3, 3}}));
  EXPECT_EQ(bounding_box(Chain{{{0, 0}, {2, 1}, {-1, 5}}}, {}), (Aabb{{-1, 0}, {2, 5}}));
  expect_error(ErrorCode::OutOfRange, "b.radius", [] { overlaps(Circle{1}, {}, Circle{0}, {}); });
  expect_error(ErrorCode::OutOfRange, "at_a", [] { separation(Circle{1}, {{Fixed::max(), 0}}, Circle{1}, {}); });
  expect_error(ErrorCode::OutOfRange, "to", [] { ray_cast({{}, {0, Fixed::min()}}, Circle{1}, {}); });
}

double area(const std::vector<Vec2>& ring) {
  double twice = 0;
  for (size_t i = 0; i < ring.size(); ++i) twice += oracle::cross(point(ring[i]), point(ring[(i + 1) % ring.size()]));
  return std::abs(twice) / 2;
}

bool encloses(const std::vector<Vec2>& ring, Point at) {
  double turned = 0;
  for (size_t i = 0; i < ring.size(); ++i)
    turned += std::arg((point(ring[(i + 1) % ring.size()]) - at) / (point(ring[i]) - at));
  return std::abs(turned) > 3;
}

size_t check_split(const std::vector<Vec2>& outline, Dice& dice) {
  const std::vector<Polygon> pieces = split_into_convex(outline);
  double total = 0;
  for (const Polygon& piece : pieces) total += area(piece.points);
  EXPECT_NEAR(total, area(outline), 1e-6);
  for (int probe = 0; probe < 20; ++probe) {
    const Vec2 at = dice.place(10);
    const auto holders =
        std::count_if(pieces.begin(), pieces.end(), [&](const Polygon& piece) { return contains(piece, {}, at); });
    EXPECT_EQ(holders, encloses(outline, point(at)) ? 1 : 0);
  }
  return pieces.size();
}

TEST(SplitIntoConvex, CoversTheOutlineExactlyOnce) {
  Dice dice;
  EXPECT_EQ(check_split({{0, 0}, {2, 0}, {4, 0}, {4, 4}, {4, 4}, {0, 4}, {0, 0}}, dice), 1U);
  EXPECT_EQ(check_split({{0, 0}, {0, 8}, {2, 8}, {2, 2}, {8, 2}, {8, 0}}, dice), 2U);
  check_split({{-9, -9},
               {9, -9},
               {9, 9},
               {-6, 9},
               {-6, -3},
               {3, -3},
               {3, 3},
               {0, 3},
               {0, 0},
               {-3, 0},
               {-3, 6},
               {6, 6},
               {6, -6},
               {-9, -6}},
              dice);
  std::vector<Vec2> comb{{10, -9}, {-10, -9}};
  for (int x = -10; x < 10; x += 2) comb.insert(comb.end(), {{x, 9}, {x + 1, 9}, {x + 1, 0}, {x + 2, 0}});
  check_split(comb, dice);
  for (int trial = 0; trial < 60; ++trial) {
    const uint32_t count = 5 + dice.below(trial < 50 ? 40 : 300);
    std::vector<Vec2> star;
    for (uint32_t i = 0; i < count; ++i) {
      const double angle = (trial % 2 == 0 ? 6.283 : -6.283) * (i + dice.between(0, 0.5)) / count;
      star.push_back(oracle::vec(std::polar(trial % 5 == 0 ? 10 : dice.between(3, 10), angle)));
    }
    EXPECT_LE(check_split(star, dice), count - 2);
  }
}

TEST(SplitIntoConvex, RefusesWhatIsNotASimplePolygon) {
  const auto refuses = [](ErrorCode code, const char* field, const std::vector<Vec2>& outline) {
    expect_error(code, field, [&] { split_into_convex(outline); });
  };
  refuses(ErrorCode::InvalidValue, "outline", {{0, 0}, {2, 2}, {2, 0}, {0, 2}});
  refuses(ErrorCode::InvalidValue, "outline", {{0, 0}, {4, 0}, {4, 4}, {2, 0}, {0, 4}});
  refuses(ErrorCode::InvalidValue, "outline", {{0, 0}, {4, 0}, {4, 4}, {9, 9}, {4, 4}, {0, 4}});
  refuses(ErrorCode::InvalidValue, "outline", {{0, 0}, {1, 1}, {2, 2}});
  refuses(ErrorCode::OutOfRange, "outline", {{0, 0}, {1, 1}});
  refuses(ErrorCode::OutOfRange, "outline", {{0, 0}, {1, 0}, {0, 0.0001_fx}});
  refuses(ErrorCode::OutOfRange, "outline[1]", {{0, 0}, {1'000'000, 0}, {0, 1}});
  refuses(ErrorCode::LimitExceeded, "outline", std::vector<Vec2>(1025));
}

}  // namespace
}  // namespace fixstep
