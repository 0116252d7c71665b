#pragma once

#include "fixstep/queries.hpp"
#include "fixstep/volumes.hpp"

// Questions about a world's volumes. They keep the rules of queries.hpp: they change nothing, are safe from many
// threads at once, see every edit at once, and give ties to the older body and then its earlier volume. See
// docs/volumes.md.
namespace fixstep {

/// A line segment in space to cast along.
struct Ray3D {
  Vec3 from{};  ///< The start.
  Vec3 to{};    ///< The end.
  bool operator==(const Ray3D&) const = default;
};

/// Where a ray or a probe meets a volume.
struct Hit3D {
  ShapeRef volume{};      ///< The volume that is hit. Its `shape` is its place among the body's volumes.
  Fixed fraction{};       ///< Of the path's length, from 0 to 1.
  Vec3 point{};           ///< On the volume's surface.
  Vec3 normal{};          ///< Out of the volume.
  Fixed depth{};          ///< For a probe that starts in overlap: how far it must move along `normal` to get out.
  uint32_t triangle = 0;  ///< Which triangle of a mesh or a heightmap. 0 for other volumes.
  bool operator==(const Hit3D&) const = default;
};

/// The surface under a point.
struct GroundHit {
  ShapeRef volume{};      ///< The volume whose surface it is. Its `shape` is its place among the body's volumes.
  Fixed height{};         ///< The elevation of the surface.
  Vec3 normal{};          ///< Out of the volume.
  uint32_t triangle = 0;  ///< Which triangle of a mesh or a heightmap. 0 for other volumes.
  bool operator==(const GroundHit&) const = default;
};

/// The closest hit. A ray passes out of a volume that it starts inside, and one of no length misses.
std::optional<Hit3D> ray_cast_3d(const World& world, const Ray3D& ray, const QueryFilter& filter = {});
/// Whether there is a hit at all, as for a line of sight.
bool ray_cast_any_3d(const World& world, const Ray3D& ray, const QueryFilter& filter = {});
/// The first hit on each volume, nearest first.
Found ray_cast_all_3d(const World& world, const Ray3D& ray, std::span<Hit3D> out, const QueryFilter& filter = {});
/// The closest hit of each ray. `out` must be as long as `rays`.
void ray_cast_batch_3d(const World& world, std::span<const Ray3D> rays, std::span<std::optional<Hit3D>> out,
                       const QueryFilter& filter = {});

/// Moves a convex `volume` from `from` to `to` without turning it, and gives the first hit. A start in overlap hits at
/// 0; a start that only touches hits only if it moves inward. A mesh or a heightmap is refused.
std::optional<Hit3D> shape_cast_3d(const World& world, const Geometry3D& volume, const Transform3D& from,
                                   const Vec3& to, const QueryFilter& filter = {});

/// Each volume that a convex `volume` overlaps, in the order of creation, with the shortest way out of it. Volumes that
/// only touch do not overlap.
Found overlap_3d(const World& world, const Geometry3D& volume, const Transform3D& at, std::span<Hit3D> out,
                 const QueryFilter& filter = {});

/// The highest surface that faces up, at or under `point`. Like a ray, it passes through sensors.
std::optional<GroundHit> ground_under(const World& world, const Vec3& point, const QueryFilter& filter = {});

/// A body's pose in space: its `tilt`, then its `angle` about the vertical, then its position and elevation.
Transform3D transform_3d(const BodyState& state);

}  // namespace fixstep
