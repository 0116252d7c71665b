#pragma once

#include "fixstep/vec3.hpp"

namespace fixstep {

/// A rotation in three dimensions, where z points up from the plane. The default is no rotation. Its length does not
/// matter, and all that is made from it has length 1. These functions take all zeros as no rotation.
struct Quaternion {
  Fixed x{};
  Fixed y{};
  Fixed z{};
  Fixed w = 1;

  /// Counter-clockwise when the axis points at the viewer. An axis of zero gives no rotation.
  static Quaternion from_axis_angle(const Vec3& axis, Fixed angle);
  /// The least rotation that turns one direction to another, such as the vertical to the ground's normal.
  static Quaternion between(const Vec3& from, const Vec3& to);

  [[nodiscard]] Quaternion normalized() const;
  [[nodiscard]] constexpr Quaternion inverse() const { return {-x, -y, -z, w}; }
  [[nodiscard]] Vec3 rotate(const Vec3& v) const;

  bool operator==(const Quaternion&) const = default;
};

/// The rotation by `b` and then by `a`.
Quaternion operator*(const Quaternion& a, const Quaternion& b);
/// Turns from `a` at 0 to `b` at 1, the short way and at a steady rate.
Quaternion slerp(const Quaternion& a, const Quaternion& b, Fixed t);

/// A pose in space.
struct Transform3D {
  Vec3 position{};        ///< Where the origin is.
  Quaternion rotation{};  ///< About the origin.
  bool operator==(const Transform3D&) const = default;
};

}  // namespace fixstep
