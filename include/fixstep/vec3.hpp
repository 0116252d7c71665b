#pragma once

#include "fixstep/vec2.hpp"

namespace fixstep {

/// A point or a direction in space. x and y lie in the plane of the simulation, and z is the elevation.
struct Vec3 {
  Fixed x;
  Fixed y;
  Fixed z;

  /// It takes all three parts or none, so that `{x, y}` always means a Vec2.
  constexpr Vec3() = default;
  constexpr Vec3(Fixed along_x, Fixed along_y, Fixed along_z) : x(along_x), y(along_y), z(along_z) {}

  /// The part that lies in the plane.
  [[nodiscard]] constexpr Vec2 xy() const { return {x, y}; }

  friend constexpr bool operator==(const Vec3& a, const Vec3& b) = default;

  constexpr Vec3 operator-() const { return {-x, -y, -z}; }
  friend constexpr Vec3 operator+(const Vec3& a, const Vec3& b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
  friend constexpr Vec3 operator-(const Vec3& a, const Vec3& b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
  friend constexpr Vec3 operator*(const Vec3& v, Fixed scale) { return {v.x * scale, v.y * scale, v.z * scale}; }
  friend constexpr Vec3 operator*(Fixed scale, const Vec3& v) { return v * scale; }
  friend constexpr Vec3 operator/(const Vec3& v, Fixed divisor) {
    return {v.x / divisor, v.y / divisor, v.z / divisor};
  }

  constexpr Vec3& operator+=(const Vec3& other) { return *this = *this + other; }
  constexpr Vec3& operator-=(const Vec3& other) { return *this = *this - other; }
  constexpr Vec3& operator*=(Fixed scale) { return *this = *this * scale; }
  constexpr Vec3& operator/=(Fixed divisor) { return *this = *this / divisor; }
};

/// Rounded once. It saturates, as a product of two `Fixed` does.
Fixed dot(const Vec3& a, const Vec3& b);
/// Right-handed: the cross product of +x and +y is +z.
constexpr Vec3 cross(const Vec3& a, const Vec3& b) {
  return {cross(Vec2{a.y, a.z}, Vec2{b.y, b.z}), cross(Vec2{a.z, a.x}, Vec2{b.z, b.x}), cross(a.xy(), b.xy())};
}
constexpr Vec3 lerp(const Vec3& a, const Vec3& b, Fixed t) {
  return {lerp(a.x, b.x, t), lerp(a.y, b.y, t), lerp(a.z, b.z, t)};
}

/// Correctly rounded, even where the squared length would not fit a `Fixed`.
Fixed length(const Vec3& v);
inline Fixed distance(const Vec3& a, const Vec3& b) { return length(b - a); }
/// The unit vector along `v`, to full precision however short `v` is. Zero for zero.
Vec3 normalize(const Vec3& v);

}  // namespace fixstep
