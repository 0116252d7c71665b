#pragma once

#include <cmath>
#include <vector>

// Plane geometry in floating point, which shares no code with any engine.
namespace fixstep::bench {

struct Point {
  double x = 0;
  double y = 0;
};

inline Point operator+(Point a, Point b) { return {a.x + b.x, a.y + b.y}; }
inline Point operator-(Point a, Point b) { return {a.x - b.x, a.y - b.y}; }
inline Point operator*(double scale, Point a) { return {scale * a.x, scale * a.y}; }
inline double dot(Point a, Point b) { return a.x * b.x + a.y * b.y; }
inline double cross(Point a, Point b) { return a.x * b.y - a.y * b.x; }
inline double length(Point a) { return std::sqrt(dot(a, a)); }

/// A turn about the origin, and then a shift.
class Placement {
 public:
  Placement(Point shift, double angle) : shift_(shift), x_axis_{std::cos(angle), std::sin(angle)} {}
  Point operator()(Point point) const { return shift_ + point.x * x_axis_ + point.y * Point{-x_axis_.y, x_axis_.x}; }

 private:
  Point shift_;
  Point x_axis_;
};

/// All that lies within `radius` of a core: one point for a circle, two for a capsule, or a convex polygon.
struct Outline {
  std::vector<Point> core;
  double radius = 0;

  /// The distance from the origin to its farthest point.
  [[nodiscard]] double reach() const;
  [[nodiscard]] Outline placed(const Placement& placement) const;
};

/// Integrals over an area, about the origin. Those of several outlines add up.
struct Moments {
  double area = 0;
  Point first;        ///< Over the area, this is the center of mass.
  double second = 0;  ///< Over the area, this is the inertia of a unit mass.

  Moments& operator+=(const Moments& other);
};

Moments moments_of(const Outline& outline);

/// How far two placed outlines reach into each other: negative for a gap.
double overlap_depth(const Outline& a, const Outline& b);

}  // namespace fixstep::bench
