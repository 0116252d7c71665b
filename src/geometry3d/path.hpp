#pragma once

#include <optional>

#include "geometry/distance.hpp"
#include "math/space.hpp"

// What every cast in space takes and gives, and the rules at the two ends of its path.
namespace fixstep::detail::space {

/// An axis-aligned box. Its faces belong to it.
struct Bounds3 {
  Raw3 min;
  Raw3 max;

  static Bounds3 about(const Raw3& center, const Raw3& half) { return {center - half, center + half}; }
  [[nodiscard]] Raw3 center() const { return min + (max - min) / 2; }
  [[nodiscard]] Raw3 half() const { return max - center(); }
  [[nodiscard]] Bounds3 with(const Bounds3& other) const {
    return {min_each(min, other.min), max_each(max, other.max)};
  }
  [[nodiscard]] bool overlaps(const Bounds3& other) const {
    const Raw3 gap = min_each(max, other.max) - max_each(min, other.min);
    return (gap.x | gap.y | gap.z) >= 0;
  }
};

/// A line segment to cast along.
struct Path {
  Raw3 from;
  Unit3 direction;
  int64_t length = 0;

  static Path between(const Raw3& from, const Raw3& to) {
    const Polar3 way = polar(to - from);
    return {from, way.direction, way.length};
  }
  [[nodiscard]] Raw3 at(int64_t distance) const { return from + along(direction, distance); }
  [[nodiscard]] Path in_frame_of(const Frame& frame) const {
    return {frame.to_local(from), frame.turn_back(direction), length};
  }
  /// How fast it nears a plane that has this normal, from -1 to 1.
  [[nodiscard]] int64_t closing(const Unit3& normal) const { return -dot(direction, normal); }
  /// How far along it an exact test must look.
  [[nodiscard]] int64_t reach() const { return length + touch_slack; }

  /// Whether it starts on a plane, within rounding, and never goes below it. It starts `height` above the plane.
  [[nodiscard]] bool grazes(int64_t height, int64_t closing) const {
    return abs64(height) <= touch_slack && !is_overlap(height - portion(length, closing));
  }
};

/// Where a ray or a probe meets a target.
struct Contact3 {
  int64_t distance = 0;  ///< Along the path. For a probe that starts in overlap, it is minus the depth.
  Unit3 normal;
  Raw3 point;  ///< On the target. A ray leaves it out, since it is on the path.
  uint32_t triangle = 0;
};

/// Whether a ray that runs along a surface goes by it, as is the rule, or counts it as met.
enum class Grazes : bool { Miss, Hit };

/// Whether any contact will do, or only the first or deepest one.
enum class Wanted : bool { Any, Best };

/// Given where the infinite line enters a target, and the start's height above the tangent plane there, returns the hit
/// of the finite path.
inline std::optional<Contact3> clip_to_path(const Path& path, Contact3 entry, int64_t height) {
  if (entry.distance > path.reach() || is_overlap(height) || path.grazes(height, path.closing(entry.normal))) return {};
  entry.distance = entry.distance <= touch_slack ? 0 : std::min(entry.distance, path.length);
  return entry;
}

inline std::optional<Contact3> clip_to_path(const Path& path, const Contact3& entry) {
  return clip_to_path(path, entry, portion(entry.distance, path.closing(entry.normal)));
}

/// The bounding box of a ray's tip or of a probe, moved along a path.
struct BoxSweep {
  /// A contact may lie this far outside either box, through rounding.
  static constexpr int64_t slack = 16 * touch_slack;

  Path path;
  Raw3 half;

  /// A search visits every box for which this holds, and perhaps others. So a contact counts only if it does: then no
  /// answer depends on the tree that was searched.
  [[nodiscard]] bool meets(const Bounds3& box, int64_t distance) const {
    return box.overlaps(Bounds3::about(path.at(std::max<int64_t>(distance, 0)), half + all_of(slack)));
  }
};

/// A ratio of two products, where the first is at most the second, in Q2.62.
inline int64_t share_of(Int128 part, Int128 whole) {
  return part <= 0 ? 0 : std::min(wide_quotient(part, whole, unit_bits), unit_one);
}

}  // namespace fixstep::detail::space
