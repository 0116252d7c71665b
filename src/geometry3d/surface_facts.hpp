#pragma once

#include "fixstep/volumes.hpp"

namespace fixstep::detail {

/// The limit on a world's distinct meshes and heightmaps together: one for a height, and three for a point or a
/// triangle. A number takes at most 8 bytes in a snapshot, so they fit a message to a joiner and a line of a replay.
inline constexpr uint32_t most_surface_numbers = 24'000'000;

/// What a mesh and a heightmap both have. All are zero for a convex geometry, and for an empty one.
struct SurfaceFacts {
  const void* identity = nullptr;  ///< Equal surfaces have the same.
  uint64_t numbers = 0;            ///< As most_surface_numbers counts them.
  uint64_t hash = 0;

  static SurfaceFacts of(const Geometry3D& geometry) {
    if (const auto* mesh = std::get_if<Mesh>(&geometry))
      return {mesh->points().data(), 3 * (mesh->points().size() + mesh->triangles().size()), mesh->hash()};
    const auto* map = std::get_if<Heightmap>(&geometry);
    return map != nullptr ? SurfaceFacts{map->heights().data(), map->heights().size(), map->hash()} : SurfaceFacts{};
  }
};

}  // namespace fixstep::detail
