#pragma once

#include "fixstep/quaternion.hpp"
#include "math/unit.hpp"

// The arithmetic of unit.hpp in three dimensions. Lengths stay under 2^61, so that a sum of three products fits 128
// bits. A triple product does not fit: it is either taken for its sign alone, or one factor is scaled to a direction.
namespace fixstep::detail::space {

using detail::fixed;
using detail::portion;

/// A vector as plain integers: Q32.32, or that scaled up by a power of two.
struct Raw3 {
  int64_t x = 0;
  int64_t y = 0;
  int64_t z = 0;

  bool operator==(const Raw3&) const = default;
  constexpr Raw3 operator-() const { return {-x, -y, -z}; }
  friend constexpr Raw3 operator+(const Raw3& a, const Raw3& b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
  friend constexpr Raw3 operator-(const Raw3& a, const Raw3& b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
  friend constexpr Raw3 operator/(const Raw3& v, int64_t whole) { return {v.x / whole, v.y / whole, v.z / whole}; }
  friend constexpr Raw3 operator<<(const Raw3& v, int bits) { return {v.x << bits, v.y << bits, v.z << bits}; }
};

using Axis = int64_t Raw3::*;
inline constexpr std::array<Axis, 3> axes{&Raw3::x, &Raw3::y, &Raw3::z};

/// A direction, in Q2.62. The default is up.
struct Unit3 {
  int64_t x = 0;
  int64_t y = 0;
  int64_t z = unit_one;

  bool operator==(const Unit3&) const = default;
  constexpr Unit3 operator-() const { return {-x, -y, -z}; }
};

/// An exact cross product.
struct Wide3 {
  Int128 x;
  Int128 y;
  Int128 z;
};

constexpr Raw3 raw(const Vec3& v) { return {v.x.raw(), v.y.raw(), v.z.raw()}; }
constexpr Vec3 fixed(const Raw3& v) { return {fixed(v.x), fixed(v.y), fixed(v.z)}; }
constexpr Raw3 components(const Unit3& u) { return {u.x, u.y, u.z}; }
constexpr Unit3 as_unit(const Raw3& v) { return {v.x, v.y, v.z}; }
constexpr Raw3 all_of(int64_t part) { return {part, part, part}; }
constexpr Raw3 shift_down(const Raw3& v, int bits) {
  return {shift_round(v.x, bits), shift_round(v.y, bits), shift_round(v.z, bits)};
}
constexpr Vec3 fixed(const Unit3& u) { return fixed(shift_down(components(u), 30)); }

constexpr bool is_zero(const Raw3& v) { return (v.x | v.y | v.z) == 0; }
constexpr Raw3 abs_each(const Raw3& v) { return {abs64(v.x), abs64(v.y), abs64(v.z)}; }
constexpr Raw3 min_each(const Raw3& a, const Raw3& b) {
  return {std::min(a.x, b.x), std::min(a.y, b.y), std::min(a.z, b.z)};
}
constexpr Raw3 max_each(const Raw3& a, const Raw3& b) {
  return {std::max(a.x, b.x), std::max(a.y, b.y), std::max(a.z, b.z)};
}
constexpr int64_t max_norm(const Raw3& v) { return std::max(std::max(abs64(v.x), abs64(v.y)), abs64(v.z)); }
/// Never less than the length.
constexpr int64_t sum_norm(const Raw3& v) { return abs64(v.x) + abs64(v.y) + abs64(v.z); }
/// The place in `axes` of the part that is greatest in size.
constexpr size_t longest_axis(const Raw3& v) {
  const Raw3 size = abs_each(v);
  return size.z >= size.x && size.z >= size.y ? 2 : size.y >= size.x ? 1 : 0;
}

FIXSTEP_SHORT constexpr Int128 dot_wide(const Raw3& a, const Raw3& b) {
  return mul_wide(a.x, b.x) + mul_wide(a.y, b.y) + mul_wide(a.z, b.z);
}
FIXSTEP_SHORT constexpr Wide3 cross_wide(const Raw3& a, const Raw3& b) {
  return {mul_wide(a.y, b.z) - mul_wide(a.z, b.y), mul_wide(a.z, b.x) - mul_wide(a.x, b.z),
          mul_wide(a.x, b.y) - mul_wide(a.y, b.x)};
}
FIXSTEP_SHORT constexpr int64_t dot(const Raw3& v, const Unit3& u) {
  return narrow<unit_bits>(dot_wide(v, components(u)));
}
FIXSTEP_SHORT constexpr int64_t dot(const Unit3& a, const Unit3& b) { return dot(components(a), b); }
FIXSTEP_SHORT constexpr Raw3 portion(const Raw3& v, int64_t ratio) {
  return {portion(v.x, ratio), portion(v.y, ratio), portion(v.z, ratio)};
}
FIXSTEP_SHORT constexpr Raw3 along(const Unit3& u, int64_t length) { return portion(components(u), length); }
constexpr Raw3 cross(const Raw3& v, const Unit3& u) {
  const Wide3 product = cross_wide(v, components(u));
  return {narrow<unit_bits>(product.x), narrow<unit_bits>(product.y), narrow<unit_bits>(product.z)};
}
inline int64_t length(const Raw3& v) { return root(dot_wide(v, v)); }

/// The same direction in 61 bits.
FIXSTEP_SHORT Raw3 shrunk(const Wide3& v) {
  const auto bits = [](Int128 part) { return static_cast<UInt128>(part ^ (part >> 127)); };
  const int down = std::max(bit_width(bits(v.x) | bits(v.y) | bits(v.z)) - 61, 0);
  return {static_cast<int64_t>(v.x >> down), static_cast<int64_t>(v.y >> down), static_cast<int64_t>(v.z >> down)};
}

/// The exact sign of a triple product, from a cross product of under 124 bits.
FIXSTEP_SHORT int dot_sign(const Wide3& a, const Raw3& b) {
  const auto high = [](Int128 part) { return static_cast<int64_t>(part >> unit_bits); };
  const auto low = [](Int128 part) { return static_cast<int64_t>(part) & (unit_one - 1); };
  const Int128 lows = dot_wide({low(a.x), low(a.y), low(a.z)}, b);
  const Int128 highs = dot_wide({high(a.x), high(a.y), high(a.z)}, b) + (lows >> unit_bits);
  return highs < 0 ? -1 : highs != 0 || low(lows) != 0 ? 1 : 0;
}

struct Polar3 {
  Unit3 direction;  ///< Up for the zero vector.
  int64_t length = 0;
};

/// Each part must be under 2^62.
inline Polar3 polar(const Raw3& v) {
  const Raw3 size = abs_each(v);
  if ((v.x | v.y) == 0) return {{0, 0, v.z < 0 ? -unit_one : unit_one}, size.z};
  // Scale up until the squared length, over 2^126, lies in [1/4, 1).
  const int up = 62 - bits_of(size.x | size.y | size.z);
  const uint64_t sum = low_half(static_cast<UInt128>(dot_wide(size << up, size << up)) >> 62);
  const int more = (sum >> 62) == 0 ? 1 : 0;
  const uint64_t squared = sum << (2 * more);
  const uint64_t factor = inverse_root(squared);
  const auto part = [&](int64_t value) {
    return with_sign_of(value, umul_high(static_cast<uint64_t>(abs64(value)) << (up + 1 + more), factor));
  };
  const uint64_t length = std::min(umul_high(squared, factor), (uint64_t{1} << 62) - 1) << 2;
  return {{part(v.x), part(v.y), part(v.z)}, static_cast<int64_t>(halved(length, up + more))};
}

/// Some direction at right angles to `v`.
inline Unit3 perpendicular(const Raw3& v) {
  return polar(abs64(v.x) > abs64(v.z) ? Raw3{-v.y, v.x, 0} : Raw3{0, -v.z, v.y}).direction;
}

/// A rotation, as the directions to which it takes the three axes.
struct Matrix3 {
  Unit3 x{unit_one, 0, 0};
  Unit3 y{0, unit_one, 0};
  Unit3 z{0, 0, unit_one};

  bool operator==(const Matrix3&) const = default;
};

constexpr Matrix3 inverse(const Matrix3& m) {
  return {{m.x.x, m.y.x, m.z.x}, {m.x.y, m.y.y, m.z.y}, {m.x.z, m.y.z, m.z.z}};
}
inline Raw3 unrotate(const Matrix3& m, const Raw3& v) { return {dot(v, m.x), dot(v, m.y), dot(v, m.z)}; }
inline Raw3 rotate(const Matrix3& m, const Raw3& v) {
  return {dot(v, {m.x.x, m.y.x, m.z.x}), dot(v, {m.x.y, m.y.y, m.z.y}), dot(v, {m.x.z, m.y.z, m.z.z})};
}
inline Unit3 unrotate(const Matrix3& m, const Unit3& u) { return as_unit(unrotate(m, components(u))); }
inline Unit3 rotate(const Matrix3& m, const Unit3& u) { return as_unit(rotate(m, components(u))); }
/// The rotation by `b` and then by `a`.
inline Matrix3 operator*(const Matrix3& a, const Matrix3& b) {
  return {rotate(a, b.x), rotate(a, b.y), rotate(a, b.z)};
}

/// Good to 2^-54, whatever the quaternion's length.
Matrix3 matrix_of(const Quaternion& rotation);
inline Matrix3 about_vertical(Unit turn) { return {{turn.x, turn.y, 0}, {-turn.y, turn.x, 0}}; }

/// A pose: local coordinates are turned by `rotation` and then moved to `origin`.
struct Frame {
  Raw3 origin;
  bool turned = false;  ///< False only if `rotation` is none, which saves its products.
  Matrix3 rotation;

  static Frame of(const Raw3& origin, const Matrix3& rotation) { return {origin, rotation != Matrix3{}, rotation}; }

  template <class Vector>
  [[nodiscard]] Vector turn(const Vector& v) const {
    return turned ? rotate(rotation, v) : v;
  }
  template <class Vector>
  [[nodiscard]] Vector turn_back(const Vector& v) const {
    return turned ? unrotate(rotation, v) : v;
  }
  [[nodiscard]] Raw3 to_world(const Raw3& local) const { return origin + turn(local); }
  [[nodiscard]] Raw3 to_local(const Raw3& world) const { return turn_back(world - origin); }
  /// The pose in the world of what has the pose `inner` in this frame.
  [[nodiscard]] Frame operator*(const Frame& inner) const {
    return {to_world(inner.origin), turned || inner.turned,
            !inner.turned ? rotation
            : !turned     ? inner.rotation
                          : rotation * inner.rotation};
  }
};

}  // namespace fixstep::detail::space
