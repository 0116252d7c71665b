#include "math/orientation.hpp"

namespace fixstep::detail {

quaternion::Parts quaternion::large_turn(Vec about_plane, int64_t about_z) {
  const Polar flat = polar(about_plane);
  const Polar whole = polar({flat.length, about_z});
  const Unit half = rotation_of(wrap_angle(whole.length / 2));
  const Vec axis = along(whole.direction, shift_round(half.y, unit_bits - bits));
  const Vec across = along(flat.direction, axis.x);
  return {across.x, across.y, axis.y, shift_round(half.x, unit_bits - bits)};
}

Quaternion normalized(const Quaternion& rotation) {
  const Vec first{rotation.x.raw(), rotation.y.raw()};
  const Vec second{rotation.z.raw(), rotation.w.raw()};
  const bool is_unit = (max_norm(first) | max_norm(second)) < 2 * Fixed::raw_one &&
                       abs64(root(square(first) + square(second)) - Fixed::raw_one) < 1 << 14;
  return is_unit ? rotation : rotation.normalized();
}

}  // namespace fixstep::detail
