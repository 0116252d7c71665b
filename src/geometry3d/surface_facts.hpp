#pragma once

#include "fixstep/limits.hpp"
#include "fixstep/volumes.hpp"

namespace fixstep::detail {

/// What a mesh and a heightmap both have. All are zero for a convex geometry, and for an empty one.
struct SurfaceFacts {
  const void* identity = nullptr;  ///< Equal surfaces have the same.
  uint64_t numbers = 0;            ///< As limits::surface_numbers counts them.
  uint64_t hash = 0;

  static SurfaceFacts of(const Geometry3D& geometry) {
    if (const auto* mesh = std::get_if<Mesh>(&geometry))
      return {mesh->points().data(), 3 * (mesh->points().size() + mesh->triangles().size()), mesh->hash()};
    const auto* map = std::get_if<Heightmap>(&geometry);
    return map != nullptr ? SurfaceFacts{map->heights().data(), map->heights().size(), map->hash()} : SurfaceFacts{};
  }
};

}  // namespace fixstep::detail
