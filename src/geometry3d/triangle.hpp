#pragma once

#include "geometry3d/minkowski.hpp"

namespace fixstep::detail::space {

inline Bounds3 bounds_of(const Corners& triangle) {
  const auto& [a, b, c] = triangle;
  return {min_each(min_each(a, b), c), max_each(max_each(a, b), c)};
}

/// The watertight test of Woop, Benthin and Wald, on integers. It shears space so that the ray runs along an axis. A
/// corner lands on the same spot for every triangle that shares it, and edges are then tested exactly.
class TriangleRay {
 public:
  explicit TriangleRay(const Path& ray);

  /// The edges belong to the triangle, and its back is not there.
  [[nodiscard]] FIXSTEP_HOT std::optional<Contact3> cast(const Corners& triangle) const {
    const Vec a = sheared(triangle[0]);
    const Vec b = sheared(triangle[1]);
    const Vec c = sheared(triangle[2]);
    // The top 30 bits rule out all but a triangle that is hit or missed by a hair.
    const auto size = [](Vec v) { return (v.x ^ (v.x >> 63)) | (v.y ^ (v.y >> 63)); };
    const int down = bits_of((size(a) | size(b) | size(c)) >> 30);
    const auto area = [down](Vec p, Vec q) { return (p.x >> down) * (q.y >> down) - (p.y >> down) * (q.x >> down); };
    constexpr int64_t doubt = touch_slack << 33;
    if (((area(a, b) + doubt) | (area(b, c) + doubt) | (area(c, a) + doubt)) < 0) return {};
    return contact(triangle, a, b, c);
  }

 private:
  [[nodiscard]] FIXSTEP_HOT Vec sheared(const Raw3& point) const {
    const int64_t run = point.*flat_.dropped - start_depth_;
    return flat_(point) - start_ - Vec{odd_portion(run, slope_.x), odd_portion(run, slope_.y)};
  }
  [[nodiscard]] std::optional<Contact3> contact(const Corners& triangle, Vec a, Vec b, Vec c) const;

  const Path& ray_;
  Flattening flat_;
  Vec start_;
  int64_t start_depth_;
  Vec slope_;
};

/// A box about all that a probe sweeps, which is turned along its path. It cheaply rules out the triangles that are
/// only near a slanting path.
class ProbeTunnel {
 public:
  ProbeTunnel(const Probe& probe, const Path& path);

  [[nodiscard]] bool may_meet(const Corners& triangle, int64_t limit) const;

 private:
  struct Walls {
    Unit3 normal;
    int64_t least = 0;
    int64_t most = 0;
  };

  Raw3 start_;
  std::array<Walls, 3> walls_;
};

/// As for a convex target. Both sides of the triangle are solid.
std::optional<Contact3> cast_probe(const Corners& triangle, const Probe& probe, const Path& path, int64_t limit,
                                   Wanted wanted);

/// The way out of an overlap straight off a triangle's plane, to the side that is nearer. None if it has no area.
std::optional<Contact3> way_off_plane(const Corners& triangle, const Probe& probe, const Raw3& position,
                                      const Contact3& overlap);

}  // namespace fixstep::detail::space
