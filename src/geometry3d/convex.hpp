#pragma once

#include <span>
#include <vector>

#include "geometry3d/path.hpp"

namespace fixstep::detail::space {

/// A triangle, counter-clockwise from outside.
using Corners = std::array<Raw3, 3>;

struct Plane {
  Unit3 normal;
  int64_t offset = 0;
};

/// A convex shape about its own origin: a core, grown by a radius. A sphere's core is a point, and a capsule's a
/// vertical segment.
struct Convex3 {
  enum class Core : uint8_t { Point, Segment, Box, Cylinder, Points };

  Core core = Core::Point;
  bool flat = false;  ///< It has no inside at all.
  Raw3 half;          ///< Of the core's bounding box.
  int64_t radius = 0;
  int64_t bound = 0;              ///< No point of the shape is farther from the origin.
  std::span<const Raw3> points;   ///< Of the core `Points`.
  std::span<const Plane> planes;  ///< Its faces, if rays are to meet it.
  /// In place of `planes` for a thin hull, whose planes meet at so small an angle that they do not tell where it ends.
  std::span<const Corners> triangles;

  static Convex3 of(Core core, const Raw3& half, int64_t radius = 0) {
    return {.core = core, .half = half, .radius = radius, .bound = length(half) + radius + 1};
  }

  /// The core's farthest point in a direction, scaled up by `up` bits.
  [[nodiscard]] Raw3 support(const Unit3& direction, int up) const;
  /// The tight box of the shape when it is turned, about its origin.
  [[nodiscard]] Bounds3 bounds(const Frame& turn) const;
};

/// Half the size of a box that holds a turned box.
Raw3 turned_half(const Frame& turn, const Raw3& half);

/// What a convex hull's Convex3 points into. It is moved so that its bounding box is about the origin.
class HullData {
 public:
  /// A probe is only asked for its support points, which needs no faces.
  enum class Faces : bool { Skipped, Built };

  HullData(std::span<const Vec3> points, Faces faces);

  [[nodiscard]] const Raw3& center() const { return center_; }
  [[nodiscard]] Convex3 convex() const;

 private:
  void build_faces(std::array<Raw3, 4> tetrahedron);

  Raw3 center_;
  Raw3 half_;
  int64_t thickness_ = 0;
  std::vector<Raw3> points_;
  std::vector<Plane> planes_;
  std::vector<Corners> triangles_;
};

/// A convex shape that is cast or tested against a target, turned into that target's frame.
struct Probe {
  const Convex3& shape;
  Frame turn;  ///< Its origin is unused.

  /// The core's farthest point from the probe's origin, scaled up by `up` bits.
  [[nodiscard]] Raw3 support(const Unit3& direction, int up) const {
    if (shape.core != Convex3::Core::Segment) return turn.turn(shape.support(turn.turn_back(direction), up));
    const Raw3 end = along(turn.rotation.z, shape.half.z << up);
    return dot_wide(components(turn.rotation.z), components(direction)) < 0 ? -end : end;
  }
  /// The box that it sweeps when its origin follows a path.
  [[nodiscard]] BoxSweep sweep(const Path& path) const {
    const Bounds3 box = shape.bounds(turn);
    return {{path.from + box.center(), path.direction, path.length}, box.half()};
  }
};

}  // namespace fixstep::detail::space
