#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <complex>
#include <random>
#include <string>
#include <vector>

#include "fixstep/error.hpp"
#include "fixstep/geometry.hpp"

// Shapes in floating point, measured by other methods than the library's, and random ones to try it on.
namespace fixstep::oracle {

using Point = std::complex<double>;

inline Point point(Vec2 v) { return {v.x.to_double(), v.y.to_double()}; }
inline Vec2 vec(Point p) { return {Fixed::from_double(p.real()), Fixed::from_double(p.imag())}; }
inline double dot(Point a, Point b) { return (std::conj(a) * b).real(); }
inline double cross(Point a, Point b) { return (std::conj(a) * b).imag(); }

struct Piece {
  std::vector<Point> core;
  double radius = 0;

  [[nodiscard]] Point after(size_t i) const { return core[(i + 1) % core.size()]; }
  [[nodiscard]] double farthest(Point direction) const {
    double most = -HUGE_VAL;
    for (const Point corner : core) most = std::max(most, dot(corner, direction));
    return most + radius;
  }
};

using Figure = std::vector<Piece>;

inline Figure pieces(const Circle& circle) { return {{{0}, circle.radius.to_double()}}; }
inline Figure pieces(const Box& box) {
  const Point corner = point({box.width, box.height}) / 2.0;
  return {{{corner, -std::conj(corner), -corner, std::conj(corner)}}};
}
inline Figure pieces(const Capsule& capsule) {
  const double half = std::max(capsule.length.to_double() / 2 - capsule.radius.to_double(), 0.0);
  return {{{-half, half}, capsule.radius.to_double()}};
}
inline Figure pieces(const Polygon& polygon) {
  Piece piece;
  for (const Vec2 corner : polygon.points) piece.core.push_back(point(corner));
  return {piece};
}
inline Figure pieces(const Chain& chain) {
  Figure figure;
  for (size_t i = 0; i + (chain.loop ? 0 : 1) < chain.points.size(); ++i) {
    figure.push_back({{point(chain.points[i]), point(chain.points[(i + 1) % chain.points.size()])}});
  }
  return figure;
}

inline Figure moved(Figure figure, Point offset, double angle = 0) {
  for (Piece& piece : figure) {
    for (Point& corner : piece.core) corner = corner * std::polar(1.0, angle) + offset;
  }
  return figure;
}

inline Figure figure(const Geometry& shape, const Transform& at) {
  return moved(std::visit([](const auto& each) { return pieces(each); }, shape), point(at.position),
               at.angle.to_double());
}

inline Figure dot_at(Point at) { return {{{at}}}; }

/// The signed distance is the widest gap along any axis, and the best axis is normal to an edge or joins two corners.
inline double distance(const Piece& a, const Piece& b) {
  double best = -HUGE_VAL;
  const auto try_axis = [&](Point axis) {
    if (std::abs(axis) == 0) return;
    axis /= std::abs(axis);
    best = std::max({best, -a.farthest(axis) - b.farthest(-axis), -a.farthest(-axis) - b.farthest(axis)});
  };
  try_axis(1);
  for (const Piece* piece : {&a, &b}) {
    for (size_t i = 0; i < piece->core.size(); ++i) try_axis((piece->after(i) - piece->core[i]) * Point(0, 1));
  }
  for (const Point from : a.core) {
    for (const Point to : b.core) try_axis(to - from);
  }
  return best;
}

inline double distance(const Figure& a, const Figure& b) {
  double least = HUGE_VAL;
  for (const Piece& first : a) {
    for (const Piece& second : b) least = std::min(least, distance(first, second));
  }
  return least;
}

/// The fraction at which `probe` first touches, or more than 1. The distance is convex in time, so secant steps from
/// outside never pass the first touch.
inline double first_touch(const Figure& probe, Point motion, const Figure& target, double tolerance) {
  double first = 2;
  for (const Piece& moving : probe) {
    for (const Piece& still : target) {
      const auto gap_at = [&](double time) { return distance(moved({moving}, motion * time).front(), still); };
      double last_time = -0.01;
      double last_gap = gap_at(last_time);
      for (double time = 0; time <= 1;) {
        const double gap = gap_at(time);
        if (gap <= tolerance) first = std::min(first, time);
        if (gap <= tolerance || gap >= last_gap) break;
        const double step = gap * (time - last_time) / (last_gap - gap);
        last_time = time;
        last_gap = gap;
        time += step;
      }
    }
  }
  return first;
}

class Dice {
 public:
  explicit Dice(double scale = 1) : scale_(scale) {}

  double between(double low, double high) {
    return low + (high - low) * static_cast<double>(random_() >> 11) * 0x1p-53;
  }
  uint32_t below(size_t count) { return static_cast<uint32_t>(random_() % count); }
  Fixed size() { return Fixed::from_double(between(0.2, 2) * scale_); }
  Vec2 place(double reach) { return vec(Point{between(-reach, reach), between(-reach, reach)} * scale_); }
  Transform transform(double reach) { return {place(reach), below(4) == 0 ? 0 : Fixed::from_double(between(-7, 7))}; }

  Geometry convex() {
    switch (below(4)) {
      case 0:
        return Circle{size()};
      case 1:
        return Box{size(), size()};
      case 2:
        return Capsule{2 * size(), size() / 2};
      default:
        return polygon();
    }
  }
  Geometry shape() {
    if (below(5) != 0) return convex();
    return Chain{{place(2), place(2), place(2), place(2)}, below(2) == 0};
  }

 private:
  Polygon polygon() {
    Polygon polygon;
    const uint32_t count = 3 + below(4);
    const Point center = point(place(0.5));
    const double radius = size().to_double();
    const double step = (below(2) == 0 ? 6.283 : -6.283) / count;
    for (uint32_t i = 0; i < count; ++i)
      polygon.points.push_back(vec(center + std::polar(radius, step * (i + between(0, 0.4)))));
    return polygon;
  }

  std::mt19937_64 random_{11};
  double scale_;
};

template <class Call>
void expect_error(ErrorCode code, const std::string& field, Call call) {
  try {
    call();
    ADD_FAILURE() << "no error for " << field;
  } catch (const Error& error) {
    EXPECT_EQ(error.code(), code) << error.what();
    EXPECT_EQ(error.field(), field) << error.what();
  }
}

}  // namespace fixstep::oracle
