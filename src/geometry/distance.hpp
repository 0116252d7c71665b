#pragma once

#include <array>
#include <span>

#include "fixstep/limits.hpp"
#include "geometry/hull.hpp"

namespace fixstep::detail {

/// Surfaces this close, in raw steps, touch and do not overlap. It covers the rounding of decimals and rotations.
inline constexpr int64_t touch_slack = 16;

/// A view of a hull's core and radius. Unlike a hull's, its edges may be collinear or of zero length.
struct Convex {
  std::span<const Corner> corners;
  int64_t radius = 0;

  Convex(std::span<const Corner> core, int64_t rounding) : corners(core), radius(rounding) {}
  Convex(const Hull& hull) : corners(hull.corners), radius(hull.radius) {}  // NOLINT(google-explicit-constructor)

  [[nodiscard]] uint32_t count() const { return static_cast<uint32_t>(corners.size()); }
  [[nodiscard]] uint32_t next(uint32_t i) const { return i + 1 == count() ? 0 : i + 1; }
};

inline Vec to_local(const Pose& frame, Vec point) { return unrotate(frame.rotation, point - frame.position); }

/// A point on a shape's surface, and its distance from the point that was asked about.
struct SurfacePoint {
  int64_t distance = 0;
  Unit normal;
  Vec on_core;          ///< The surface is one radius from here, along the normal.
  uint32_t corner = 0;  ///< It is at this corner, or on the edge that starts there.
};

/// The nearest point on the surface. The distance is negative from inside.
SurfacePoint nearest_on(const Convex& shape, Vec point);

/// A point on a target's surface, in world coordinates.
struct TargetPoint {
  int64_t distance = 0;
  Unit normal;  ///< Out of the target.
  Vec point;
};

/// The Minkowski difference: all the positions at which a probe meets a target, in the target's frame.
/// It turns every question about two shapes into one about a point and a shape.
class Minkowski {
 public:
  Minkowski(const Convex& target, const Pose& target_pose, const Convex& probe, Unit probe_rotation);

  [[nodiscard]] Convex shape() const { return {{store_.corners.data(), count_}, radius_}; }
  /// Maps a point on the difference's surface back to the target's.
  [[nodiscard]] TargetPoint contact(const SurfacePoint& place) const;

 private:
  static constexpr size_t capacity = size_t{2} * limits::polygon_points;

  /// Left uninitialized, because most of it goes unused.
  union Store {
    Store() {}  // NOLINT(modernize-use-equals-default)
    std::array<Corner, capacity> corners;
  };

  void add(uint32_t target_corner, Vec probe_point, Unit normal);

  Convex target_;
  Pose pose_;
  int64_t radius_;
  uint32_t count_ = 0;
  Store store_;
  std::array<uint8_t, capacity> target_corners_{};
};

/// The target's nearest point to the probe, or its deepest if they overlap.
TargetPoint nearest_contact(const Convex& target, const Pose& target_pose, const Convex& probe, const Pose& probe_pose);

inline bool is_overlap(int64_t distance) { return distance < -touch_slack; }

}  // namespace fixstep::detail
