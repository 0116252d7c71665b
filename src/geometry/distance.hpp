#pragma once

#include <array>
#include <span>

#include "fixstep/limits.hpp"
#include "geometry/hull.hpp"

namespace fixstep::detail {

/// Surfaces this close, in raw steps, touch and do not overlap. It covers the rounding of decimal input and of turns.
inline constexpr int64_t touch_slack = 16;

/// A view of a hull's core and radius. Unlike a hull's, its edges may be in line or of no length.
struct Convex {
  std::span<const Corner> corners;
  int64_t radius = 0;

  Convex(std::span<const Corner> core, int64_t rounding) : corners(core), radius(rounding) {}
  Convex(const Hull& hull) : corners(hull.corners), radius(hull.radius) {}  // NOLINT(google-explicit-constructor)

  [[nodiscard]] uint32_t count() const { return static_cast<uint32_t>(corners.size()); }
  [[nodiscard]] uint32_t next(uint32_t i) const { return i + 1 == count() ? 0 : i + 1; }
};

inline Vec to_local(const Pose& frame, Vec point) { return unrotate(frame.rotation, point - frame.position); }

/// A place on a surface, and how far off it is.
struct SurfacePoint {
  int64_t distance = 0;
  Unit normal;
  Vec on_core;          ///< The radius lies between it and the surface.
  uint32_t corner = 0;  ///< It is at this corner, or on the edge that starts there.
};

/// The nearest place on the surface. The distance is negative from inside.
SurfacePoint nearest_on(const Convex& shape, Vec point);

/// A place on a target's surface, in the world.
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
  /// The place on the target that a place on the difference stands for.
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

/// The target's nearest place to the probe, or its deepest.
TargetPoint nearest_contact(const Convex& target, const Pose& target_pose, const Convex& probe, const Pose& probe_pose);

inline bool is_overlap(int64_t distance) { return distance < -touch_slack; }

}  // namespace fixstep::detail
