#pragma once

#include "fixstep/fixed.hpp"
#include "fixstep/math.hpp"

namespace fixstep {

struct Vec2 {
  Fixed x;
  Fixed y;

  friend constexpr bool operator==(Vec2 a, Vec2 b) = default;

  constexpr Vec2 operator-() const { return {-x, -y}; }
  friend constexpr Vec2 operator+(Vec2 a, Vec2 b) { return {a.x + b.x, a.y + b.y}; }
  friend constexpr Vec2 operator-(Vec2 a, Vec2 b) { return {a.x - b.x, a.y - b.y}; }
  friend constexpr Vec2 operator*(Vec2 v, Fixed scale) { return {v.x * scale, v.y * scale}; }
  friend constexpr Vec2 operator*(Fixed scale, Vec2 v) { return v * scale; }
  friend constexpr Vec2 operator/(Vec2 v, Fixed divisor) { return {v.x / divisor, v.y / divisor}; }

  constexpr Vec2& operator+=(Vec2 other) { return *this = *this + other; }
  constexpr Vec2& operator-=(Vec2 other) { return *this = *this - other; }
  constexpr Vec2& operator*=(Fixed scale) { return *this = *this * scale; }
  constexpr Vec2& operator/=(Fixed divisor) { return *this = *this / divisor; }
};

namespace detail {

/// The exact dot product, in Q64.64.
constexpr Int128 dot_wide(Vec2 a, Vec2 b) { return mul_wide(a.x.raw(), b.x.raw()) + mul_wide(a.y.raw(), b.y.raw()); }
/// The exact cross product, in Q64.64.
constexpr Int128 cross_wide(Vec2 a, Vec2 b) { return mul_wide(a.x.raw(), b.y.raw()) - mul_wide(a.y.raw(), b.x.raw()); }

}  // namespace detail

constexpr Fixed dot(Vec2 a, Vec2 b) { return detail::narrow_product(detail::dot_wide(a, b)); }
/// Positive when `b` is counter-clockwise of `a`.
constexpr Fixed cross(Vec2 a, Vec2 b) { return detail::narrow_product(detail::cross_wide(a, b)); }
/// A quarter turn counter-clockwise.
constexpr Vec2 perp(Vec2 v) { return {-v.y, v.x}; }
constexpr Vec2 lerp(Vec2 a, Vec2 b, Fixed t) { return {lerp(a.x, b.x, t), lerp(a.y, b.y, t)}; }

/// Correctly rounded, even where the squared length would not fit a `Fixed`.
Fixed length(Vec2 v);
inline Fixed distance(Vec2 a, Vec2 b) { return length(b - a); }
/// The unit vector along `v`, to full precision however short `v` is. Zero for zero.
Vec2 normalize(Vec2 v);

/// A counter-clockwise turn, kept as its cosine and sine.
struct Rotation {
  Fixed cos = 1;
  Fixed sin;

  static Rotation from_angle(Fixed angle);
  /// In [-pi, pi].
  Fixed angle() const { return atan2(sin, cos); }

  constexpr Rotation inverse() const { return {cos, -sin}; }
  constexpr Vec2 rotate(Vec2 v) const { return {dot({cos, -sin}, v), dot({sin, cos}, v)}; }
  constexpr Vec2 unrotate(Vec2 v) const { return inverse().rotate(v); }

  /// Composes two rotations. Rounding adds up, so keep an angle instead of a long product.
  friend constexpr Rotation operator*(Rotation a, Rotation b) {
    const Vec2 turned = a.rotate({b.cos, b.sin});
    return {turned.x, turned.y};
  }
  friend constexpr bool operator==(Rotation a, Rotation b) = default;
};

/// An axis-aligned box. Its edges belong to it.
struct Aabb {
  Vec2 min{};
  Vec2 max{};

  constexpr bool overlaps(const Aabb& other) const {
    return min.x <= other.max.x && other.min.x <= max.x && min.y <= other.max.y && other.min.y <= max.y;
  }
  constexpr bool contains(Vec2 point) const { return overlaps({point, point}); }
  constexpr bool contains(const Aabb& other) const { return contains(other.min) && contains(other.max); }

  friend constexpr bool operator==(const Aabb& a, const Aabb& b) = default;
};

struct Transform {
  Vec2 position{};
  Fixed angle{};

  friend constexpr bool operator==(const Transform& a, const Transform& b) = default;
};

}  // namespace fixstep
