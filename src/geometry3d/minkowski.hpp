#pragma once

#include "geometry3d/convex.hpp"

namespace fixstep::detail::space {

/// A point of a Minkowski difference, and the point of the target's core that it came from.
struct Vertex {
  Raw3 point;
  Raw3 on_target;
};

/// The places of a probe's origin at which its core meets a target's. It lies in the target's frame, scaled up so that
/// the pair fills 57 bits: a pebble and a mountain then have the same precision.
class Minkowski3 {
 public:
  /// Searches stop this close to the answer. It is 2^-50 of the pair's size, and well above the rounding.
  static constexpr int64_t tolerance = 64;

  Minkowski3(const Convex3& target, const Probe& probe)
      : target_(target),
        probe_(probe),
        bound_(target.bound + probe.shape.bound + 4 * touch_slack),
        up_(57 - bits_of(bound_)) {}

  [[nodiscard]] Vertex support(const Unit3& direction) const {
    const Raw3 on_target = target_.support(direction, up_);
    return {on_target - probe_.support(-direction, up_), on_target};
  }

  /// Not scaled: the pair can touch only while the probe's origin is this near the target's.
  [[nodiscard]] int64_t bound() const { return bound_; }
  /// The sum of the two radii, scaled.
  [[nodiscard]] int64_t radius() const { return scaled(target_.radius + probe_.shape.radius); }
  [[nodiscard]] bool may_be_flat() const { return target_.flat && probe_.shape.flat; }
  [[nodiscard]] int64_t slack() const { return scaled(touch_slack); }

  template <class T>
  [[nodiscard]] T scaled(const T& value) const {
    return value << up_;
  }
  [[nodiscard]] int64_t unscaled(int64_t value) const { return shift_round(value, up_); }
  /// A point of a path, scaled before it is rounded.
  [[nodiscard]] Raw3 scaled_at(const Path& path, int64_t distance) const {
    const auto part = [&](int64_t from, int64_t direction) {
      return static_cast<int64_t>(
          round_shift(mul_wide(from, unit_one) + mul_wide(direction, distance), unit_bits - up_));
    };
    return {part(path.from.x, path.direction.x), part(path.from.y, path.direction.y),
            part(path.from.z, path.direction.z)};
  }
  /// The point of the target's surface that has this normal and lies over a scaled point of its core.
  [[nodiscard]] Raw3 surface_point(const Raw3& on_core, const Unit3& normal) const {
    return shift_down(on_core + along(normal, scaled(target_.radius)), up_);
  }

 private:
  const Convex3& target_;
  const Probe& probe_;
  int64_t bound_;
  int up_;
};

/// The point of the triangle abc whose barycentric coordinates are in the ratio of three areas.
inline Raw3 blend(const Raw3& a, const Raw3& b, const Raw3& c, std::array<Int128, 3> areas) {
  for (Int128& area : areas) area = std::max<Int128>(area, 0);
  const Int128 whole = areas[0] + areas[1] + areas[2];
  return a + portion(b - a, share_of(areas[1], whole)) + portion(c - a, share_of(areas[2], whole));
}

/// Twice the signed areas of the triangles that the origin makes with the edges opposite a, b and c.
FIXSTEP_HOT std::array<Int128, 3> areas_about_origin(Vec a, Vec b, Vec c) {
  return {cross_wide(b, c), cross_wide(c, a), cross_wide(a, b)};
}

/// Flattens a plane by dropping the axis that is nearest its normal. Counter-clockwise about the normal stays so.
struct Flattening {
  Axis first;
  Axis second;
  Axis dropped;

  explicit Flattening(const Raw3& normal) {
    const size_t longest = longest_axis(normal);
    dropped = axes[longest];
    first = axes[(longest + (normal.*dropped < 0 ? 2 : 1)) % 3];
    second = axes[(longest + (normal.*dropped < 0 ? 1 : 2)) % 3];
  }
  Vec operator()(const Raw3& v) const { return {v.*first, v.*second}; }
};

}  // namespace fixstep::detail::space
