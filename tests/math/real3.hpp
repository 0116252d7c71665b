#pragma once

#include <algorithm>
#include <array>

#include "fixstep/quaternion.hpp"
#include "math/real.hpp"

namespace fixstep::test {

/// Twice the bits of a `Fixed`, and the most for which MPFR has its quick paths.
using Precise = RealOf<127>;

struct Precise3 {
  Precise x;
  Precise y;
  Precise z;

  Precise3() = default;
  Precise3(const Precise& along_x, const Precise& along_y, const Precise& along_z)
      : x(along_x), y(along_y), z(along_z) {}
  Precise3(const Vec3& v) : x(v.x), y(v.y), z(v.z) {}

  Precise3 operator-() const { return {-x, -y, -z}; }
  friend Precise3 operator+(const Precise3& a, const Precise3& b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
  friend Precise3 operator-(const Precise3& a, const Precise3& b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
  friend Precise3 operator*(const Precise3& v, const Precise& scale) { return {v.x * scale, v.y * scale, v.z * scale}; }

  Precise dot(const Precise3& v) const { return x * v.x + y * v.y + z * v.z; }
  Precise3 cross(const Precise3& v) const { return {y * v.z - z * v.y, z * v.x - x * v.z, x * v.y - y * v.x}; }
  Precise length() const { return dot(*this).apply(mpfr_sqrt); }
  bool is_zero() const { return x.sign() == 0 && y.sign() == 0 && z.sign() == 0; }
  Precise3 unit() const { return is_zero() ? *this : *this * (1 / length()); }
  /// Two unit vectors at right angles to this and to each other.
  std::array<Precise3, 2> across() const {
    const Precise3 first = cross(x.size() < y.size() ? Vec3{1, 0, 0} : Vec3{0, 1, 0}).unit();
    return {first, cross(first).unit()};
  }

  Vec3 rounded() const { return {x.rounded(), y.rounded(), z.rounded()}; }
  /// The greatest error among the parts.
  double steps_to(const Vec3& v) const { return std::max({x.steps_to(v.x), y.steps_to(v.y), z.steps_to(v.z)}); }
};

/// A quaternion of length 1.
struct PreciseTurn {
  Precise3 axis;
  Precise w = 1;

  static PreciseTurn of(const Quaternion& q) {
    const Precise3 axis{q.x, q.y, q.z};
    const Precise size = (axis.dot(axis) + Precise{q.w} * q.w).apply(mpfr_sqrt);
    return {axis * (1 / size), q.w / size};
  }
  static PreciseTurn about(const Precise3& axis, const Precise& angle) {
    return {axis.unit() * (angle / 2).apply(mpfr_sin), (angle / 2).apply(mpfr_cos)};
  }

  friend PreciseTurn operator*(const PreciseTurn& a, const PreciseTurn& b) {
    return {b.axis * a.w + a.axis * b.w + a.axis.cross(b.axis), a.w * b.w - a.axis.dot(b.axis)};
  }
  PreciseTurn inverse() const { return {-axis, w}; }
  Precise3 operator()(const Precise3& v) const { return v + axis.cross(axis.cross(v) + v * w) * 2; }
};

}  // namespace fixstep::test
