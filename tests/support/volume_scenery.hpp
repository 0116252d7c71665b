#pragma once

#include "fixstep/queries3d.hpp"
#include "fixstep/world.hpp"

namespace fixstep::test {

inline BodyDef standing(const Volume& volume, const Vec3& at = {}, const Quaternion& tilt = {}) {
  return {
      .type = BodyType::Static, .position = at.xy(), .elevation = at.z, .volumes = std::vector{volume}, .tilt = tilt};
}

/// The same triangles, as a mesh.
inline Mesh mesh_of(const Heightmap& map) {
  std::vector<Vec3> points;
  std::vector<MeshTriangle> triangles;
  const uint32_t row = map.columns();
  for (uint32_t place = 0; place < map.heights().size(); ++place) {
    const uint32_t x = place % row;
    const uint32_t y = place / row;
    points.emplace_back(map.cell() * static_cast<int>(x), map.cell() * static_cast<int>(y), map.heights()[place]);
    if (x + 1 == row || y + 1 == map.rows()) continue;
    triangles.insert(triangles.end(), {{place, place + 1, place + row + 1}, {place, place + row + 1, place + row}});
  }
  return {points, triangles};
}

inline std::vector<Hit3D> all_hits(const World& world, const Ray3D& ray, const QueryFilter& filter = {}) {
  std::vector<Hit3D> hits(ray_cast_all_3d(world, ray, {}, filter).total);
  ray_cast_all_3d(world, ray, hits, filter);
  return hits;
}

inline std::vector<Hit3D> all_overlaps(const World& world, const Geometry3D& probe, const Transform3D& at,
                                       const QueryFilter& filter = {}) {
  std::vector<Hit3D> hits(overlap_3d(world, probe, at, {}, filter).total);
  overlap_3d(world, probe, at, hits, filter);
  return hits;
}

}  // namespace fixstep::test
