#pragma once

#include <cmath>

#include "fixstep/interpolation.hpp"

// Arithmetic on the rotations that are drawn.
namespace fixstep::detail::orientation {

inline Orientation of(const Quaternion& q) { return {q.x.to_float(), q.y.to_float(), q.z.to_float(), q.w.to_float()}; }

inline Orientation inverse(const Orientation& q) { return {-q.x, -q.y, -q.z, q.w}; }

/// The rotation by `b` and then by `a`.
inline Orientation product(const Orientation& a, const Orientation& b) {
  return {a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y, a.w * b.y - a.x * b.z + a.y * b.w + a.z * b.x,
          a.w * b.z + a.x * b.y - a.y * b.x + a.z * b.w, a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z};
}

/// A part of a rotation, taken the short way round.
inline Orientation portion(const Orientation& q, float part) {
  const float sine = std::copysign(std::hypot(q.x, q.y, q.z), q.w);
  if (sine == 0) return {};
  const float half_angle = std::atan2(std::abs(sine), std::abs(q.w)) * part;
  const float scale = std::sin(half_angle) / sine;
  return {q.x * scale, q.y * scale, q.z * scale, std::cos(half_angle)};
}

/// It turns back from `to` by the part `left` of the way, so the result is exactly `to` at the end of a tick.
inline Orientation blend(const Orientation& from, const Orientation& to, float left) {
  return from == to ? to : product(portion(product(from, inverse(to)), left), to);
}

/// Swapping y and z is a reflection, which also reverses the sense of a turn.
inline Orientation with_y_up(const Orientation& q) { return {-q.x, -q.z, -q.y, q.w}; }

}  // namespace fixstep::detail::orientation
