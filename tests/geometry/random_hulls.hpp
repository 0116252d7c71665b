// Random convex shapes, both as the engine has them and in floating point, which is the oracle.
#pragma once

#include <complex>

#include "geometry/hull.hpp"
#include "support/scenery.hpp"

namespace fixstep::test::hulls {

using namespace detail;

using Point = std::complex<double>;

inline double real(int64_t value) { return fixed(value).to_double(); }
inline Point point_of(Vec v) { return {real(v.x), real(v.y)}; }
inline Point point_of(Unit u) { return point_of(components(u)) / 0x1p30; }
inline double along_axis(Point p, Point axis) { return p.real() * axis.real() + p.imag() * axis.imag(); }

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

inline constexpr int shape_kinds = 6;

inline Sample sample(Random& random, int kind) {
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
  } else if (kind == 4) {
    shape.radius = u / 2;
    geometry = Box{fx(3 * u), fx(2 * v + u), fx(shape.radius)};
    shape.core = {{u, v}, {-u, v}, {-u, -v}, {u, -v}};
  } else if (kind == 5) {
    shape.radius = v / 2;
    geometry = Polygon{{xy(0, v), xy(u, -v), xy(-v, -u)}, fx(shape.radius)};
    shape.core = {{0, v}, {u, -v}, {-v, -u}};
  }
  shape.hull = make_hulls(geometry)[0];
  return shape;
}

inline double gap_along(const Sample& a, const Sample& b, Point axis) {
  double high = -1e9;
  double low = 1e9;
  for (const Point point : a.placed()) high = std::max(high, along_axis(point, axis));
  for (const Point point : b.placed()) low = std::min(low, along_axis(point, axis));
  return low - high - a.radius - b.radius;
}

/// The signed distance is the widest gap along any axis, and that axis joins two corners or is normal to an edge.
inline double true_gap(const Sample& a, const Sample& b) {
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

inline Sample speck(Point place) { return {{}, {0}, 0, 0, place}; }

}  // namespace fixstep::test::hulls
