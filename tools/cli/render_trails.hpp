#pragma once

#include <vector>

#include "fixstep/interpolation.hpp"

namespace fixstep::cli {

struct Point {
  double x = 0;
  double y = 0;
  bool operator==(const Point&) const = default;
};

inline Point to_point(Vec2 vector) { return {vector.x.to_double(), vector.y.to_double()}; }

/// An unbroken stretch of one body's way: two points or more.
struct Trail {
  uint32_t index = 0;  ///< The body's.
  std::vector<Point> points;
};

/// Notes where a world's bodies go. A teleport starts a new trail.
class TrailRecorder {
 public:
  explicit TrailRecorder(World& world);

  /// Call it after each step.
  void record();
  [[nodiscard]] const std::vector<Trail>& trails() const { return trails_; }

 private:
  static constexpr size_t no_trail = SIZE_MAX;

  /// The trail that a body is on.
  struct Head {
    BodyId body;
    size_t trail = no_trail;
  };

  void extend(uint32_t index, Point from, Point to);
  void thin_out();

  Vec2 origin_;
  Interpolator interpolator_;  ///< It knows where each body started the tick, after any teleport.
  std::vector<Pose2D> from_;
  std::vector<Pose2D> to_;
  std::vector<Head> heads_;
  std::vector<Trail> trails_;
  size_t added_since_thinning_ = 0;
};

}  // namespace fixstep::cli
