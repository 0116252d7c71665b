#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <variant>
#include <vector>

#include "fixstep/quaternion.hpp"
#include "fixstep/setting.hpp"

// Shapes in three dimensions, which queries see and contacts do not. See docs/volumes.md.
namespace fixstep {

namespace detail::space {
class MeshData;
class HeightmapData;
}  // namespace detail::space

/// A point at the volume's origin.
struct Point3D {
  bool operator==(const Point3D&) const = default;
};

/// A ball about the volume's origin.
struct Sphere {
  Fixed radius{};  ///< From the center to the surface.
  bool operator==(const Sphere&) const = default;
};

/// A box about the volume's origin.
struct Box3D {
  Vec3 size{};  ///< The whole lengths along x, y and the vertical.
  bool operator==(const Box3D&) const = default;
};

/// An upright cylinder with round caps, about the volume's origin. One that is no longer than it is thick is a sphere.
struct Capsule3D {
  Fixed length{};  ///< The whole length, caps included.
  Fixed radius{};  ///< The radius of the caps.
  bool operator==(const Capsule3D&) const = default;
};

/// An upright cylinder with flat ends, about the volume's origin.
struct Cylinder {
  Fixed length{};  ///< From end to end.
  Fixed radius{};  ///< From the axis to the side.
  bool operator==(const Cylinder&) const = default;
};

/// The convex hull of some points. It may be flat.
struct ConvexHull {
  std::vector<Vec3> points{};  ///< In any order. Points that repeat or lie inside are ignored.
  bool operator==(const ConvexHull&) const = default;
};

/// Three places in a mesh's points, counter-clockwise as seen from outside.
using MeshTriangle = std::array<uint32_t, 3>;

/// A surface of triangles. It never changes, and its copies share its memory and its search tree.
class Mesh {
 public:
  /// An empty one, which no body takes.
  Mesh() = default;
  /// Throws Error for an index or a point that is out of range, and for a mesh that is empty or past the limits.
  Mesh(std::vector<Vec3> points, std::vector<MeshTriangle> triangles);

  [[nodiscard]] std::span<const Vec3> points() const;
  [[nodiscard]] std::span<const MeshTriangle> triangles() const;
  /// Of its points and triangles, and computed once. It is 0 for an empty one.
  [[nodiscard]] uint64_t hash() const;
  bool operator==(const Mesh& other) const;

 private:
  friend detail::space::MeshData;
  std::shared_ptr<const detail::space::MeshData> data_;
};

/// A terrain: heights on a square grid, with the first at the volume's origin. It never changes, and its copies share
/// its memory. Each cell is two triangles, which meet on the diagonal that rises in both x and y.
class Heightmap {
 public:
  /// An empty one, which no body takes.
  Heightmap() = default;
  /// `heights` holds rows along y, each of `columns` samples along x, and `cell` is the distance between samples.
  /// Throws Error for a last row that is not whole, a value that is out of range, and a map past the limits.
  Heightmap(Fixed cell, uint32_t columns, std::vector<Fixed> heights);

  [[nodiscard]] Fixed cell() const;
  [[nodiscard]] uint32_t columns() const;
  [[nodiscard]] uint32_t rows() const;
  [[nodiscard]] std::span<const Fixed> heights() const;
  /// Of its cell and heights, and computed once. It is 0 for an empty one.
  [[nodiscard]] uint64_t hash() const;
  bool operator==(const Heightmap& other) const;

 private:
  friend detail::space::HeightmapData;
  std::shared_ptr<const detail::space::HeightmapData> data_;
};

/// The form of a volume.
using Geometry3D = std::variant<Point3D, Sphere, Box3D, Capsule3D, Cylinder, ConvexHull, Mesh, Heightmap>;

/// A 3D geometry placed on a body.
struct Volume {
  Geometry3D geometry{};         ///< The form and size.
  Vec3 offset{};                 ///< From the body's origin, in the body's frame.
  Quaternion rotation{};         ///< Relative to the body, about the volume's own origin.
  Setting<bool> sensor{};        ///< Whether rays pass through this volume. Left out: the body's.
  Setting<uint32_t> category{};  ///< The volume's own category. Left out: the body's.
  uint32_t tag = 0;              ///< The game's own number, which queries report.
  bool operator==(const Volume&) const = default;
};

}  // namespace fixstep
