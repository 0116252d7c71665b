#include "math/space.hpp"

namespace fixstep {
namespace detail::space {
namespace {

/// A quaternion as plain integers, at any scale.
struct RawQuaternion {
  Raw3 axis;
  int64_t w = 0;

  [[nodiscard]] Int128 dot(const RawQuaternion& other) const {
    return dot_wide(axis, other.axis) + mul_wide(w, other.w);
  }
};

/// Scales by a power of two, so that the greatest part has `bits` bits.
int64_t rescaled(int64_t part, int64_t greatest, int bits) {
  const int up = bits - bits_of(greatest);
  return up >= 0 ? part << up : part / (int64_t{1} << -up);
}

Raw3 rescaled(const Raw3& v, int64_t greatest, int bits) {
  return {rescaled(v.x, greatest, bits), rescaled(v.y, greatest, bits), rescaled(v.z, greatest, bits)};
}

Raw3 in_60_bits(const Vec3& v) { return rescaled(raw(v), max_norm(raw(v)), 60); }
Unit3 direction_of(const Vec3& v) { return polar(in_60_bits(v)).direction; }

/// At length 1, in Q2.62.
RawQuaternion unit_of(const RawQuaternion& q) {
  const int64_t greatest = std::max(max_norm(q.axis), abs64(q.w));
  if (greatest == 0) return {{}, unit_one};
  const RawQuaternion scaled{rescaled(q.axis, greatest, 60), rescaled(q.w, greatest, 60)};
  const Divisor size{root(scaled.dot(scaled))};
  const auto part = [&](int64_t value) { return size.into(value, unit_bits); };
  return {{part(scaled.axis.x), part(scaled.axis.y), part(scaled.axis.z)}, part(scaled.w)};
}

RawQuaternion unit_of(const Quaternion& q) { return unit_of({{q.x.raw(), q.y.raw(), q.z.raw()}, q.w.raw()}); }

Quaternion rounded(const RawQuaternion& unit) {
  const Vec3 axis = fixed(as_unit(unit.axis));
  return {axis.x, axis.y, axis.z, fixed(shift_round(unit.w, 30))};
}

RawQuaternion product(const RawQuaternion& a, const RawQuaternion& b) {
  return {portion(b.axis, a.w) + portion(a.axis, b.w) + cross(a.axis, as_unit(b.axis)),
          narrow<unit_bits>(mul_wide(a.w, b.w) - dot_wide(a.axis, b.axis))};
}

RawQuaternion turn_about(const Unit3& axis, int64_t half_angle) {
  const Unit half = rotation_of(half_angle);
  return {along(axis, half.y), half.x};
}

/// A sum of three products, each of which may have 126 bits, in Q32.32.
Fixed narrow_sum(const Raw3& a, const Raw3& b, int bits) {
  const Int128 two = mul_wide(a.x, b.x) + mul_wide(a.y, b.y);
  const Int128 third = mul_wide(a.z, b.z);
  const Int128 estimate = (two >> 64) + (third >> 64);
  if (bit_width(magnitude(estimate)) > 62) return estimate < 0 ? Fixed::min() : Fixed::max();
  return fixed(saturate(round_shift(two + third, bits)));
}

}  // namespace

Matrix3 matrix_of(const Quaternion& rotation) {
  if (rotation.x == 0 && rotation.y == 0 && rotation.z == 0) return {};
  const Raw3 given{rotation.x.raw(), rotation.y.raw(), rotation.z.raw()};
  const int64_t greatest = std::max(max_norm(given), abs64(rotation.w.raw()));
  const Raw3 v = rescaled(given, greatest, 61);
  const int64_t w = rescaled(rotation.w.raw(), greatest, 61);
  // Dividing by the squared length needs no root, and keeps the zeros of a quarter turn exact.
  const Int128 squared = dot_wide(v, v) + square(w);
  const Divisor size{narrow<unit_bits>(squared / 2)};
  const auto entry = [&](Int128 half) { return size.into(narrow<unit_bits>(half), unit_bits); };
  const auto diagonal = [&](int64_t part) { return entry(square(w) + square(part) - squared / 2); };
  const auto other = [&](int64_t a, int64_t b, int64_t c) { return entry(mul_wide(a, b) + mul_wide(w, c)); };
  return {{diagonal(v.x), other(v.x, v.y, v.z), other(v.x, v.z, -v.y)},
          {other(v.x, v.y, -v.z), diagonal(v.y), other(v.y, v.z, v.x)},
          {other(v.x, v.z, v.y), other(v.y, v.z, -v.x), diagonal(v.z)}};
}

}  // namespace detail::space

namespace space = detail::space;

Fixed dot(const Vec3& a, const Vec3& b) {
  return space::narrow_sum(space::raw(a), space::raw(b), Fixed::fraction_bits);
}

Fixed length(const Vec3& v) {
  const auto squared = [](Fixed part) { return static_cast<detail::UInt128>(detail::square(part.raw())); };
  return Fixed::from_raw(detail::saturate(detail::round_sqrt(squared(v.x) + squared(v.y) + squared(v.z))));
}

Vec3 normalize(const Vec3& v) { return v == Vec3{} ? v : space::fixed(space::direction_of(v)); }

Quaternion Quaternion::from_axis_angle(const Vec3& axis, Fixed angle) {
  if (axis == Vec3{}) return {};
  // The engine's own sine takes off whole turns of a rounded pi.
  if (abs(angle) > two_pi) angle = atan2(sin(angle), cos(angle));
  // Half of an odd angle is no Q32.32 number, so it is the direction midway between two that are.
  const detail::Unit low = detail::rotation_of(angle.raw() / 2);
  const detail::Unit high = detail::rotation_of(angle.raw() - angle.raw() / 2);
  return space::rounded({space::along(space::direction_of(axis), low.y / 2 + high.y / 2), low.x / 2 + high.x / 2});
}

Quaternion Quaternion::between(const Vec3& from, const Vec3& to) {
  if (from == Vec3{} || to == Vec3{}) return {};
  const space::Raw3 start = space::components(space::direction_of(from)) / 4;
  const space::Raw3 end = space::components(space::direction_of(to)) / 4;
  const space::Raw3 across = space::shrunk(space::cross_wide(space::in_60_bits(from), space::in_60_bits(to)));
  // Any axis across opposite directions serves.
  const space::Unit3 axis = space::is_zero(across) ? space::perpendicular(start) : space::polar(across).direction;
  // The two chords are as the sine and cosine of half the angle, and keep their precision at any angle.
  return space::rounded(space::unit_of({space::along(axis, space::length(end - start)), space::length(end + start)}));
}

Quaternion Quaternion::normalized() const { return space::rounded(space::unit_of(*this)); }

Vec3 Quaternion::rotate(const Vec3& v) const {
  const space::Matrix3 rows = space::inverse(space::matrix_of(*this));
  const auto part = [&](const space::Unit3& row) {
    return space::narrow_sum(space::raw(v), space::components(row), detail::unit_bits);
  };
  return {part(rows.x), part(rows.y), part(rows.z)};
}

Quaternion operator*(const Quaternion& a, const Quaternion& b) {
  return space::rounded(space::product(space::unit_of(a), space::unit_of(b)));
}

Quaternion slerp(const Quaternion& a, const Quaternion& b, Fixed t) {
  const space::RawQuaternion start = space::unit_of(a);
  space::RawQuaternion whole = space::product({-start.axis, start.w}, space::unit_of(b));
  if (whole.w < 0) whole = {-whole.axis, -whole.w};
  const space::Polar3 axis = space::polar(whole.axis / 2);
  const Fixed half_angle = atan2(detail::fixed(axis.length), detail::fixed(whole.w / 2));
  return space::rounded(space::product(start, space::turn_about(axis.direction, (half_angle * t).raw())));
}

}  // namespace fixstep
