// Meshes and heightmaps whose bytes pack badly, so that a second copy in a file shows in its size.
#pragma once

#include "fixstep/random.hpp"
#include "fixstep/world.hpp"

namespace fixstep::sample_surfaces {

inline std::vector<Fixed> rough_heights(uint64_t seed, size_t count) {
  Random random{seed};
  std::vector<Fixed> heights(count);
  for (Fixed& height : heights) height = Fixed::from_raw(random.next_int(0, Fixed::raw_one));
  return heights;
}

inline Heightmap rough_ground(uint64_t seed, uint32_t side = 40) {
  return {1, side, rough_heights(seed, size_t{side} * side)};
}

inline Mesh rough_strip(uint64_t seed, uint32_t point_count = 1000) {
  std::vector<Vec3> points;
  std::vector<MeshTriangle> triangles;
  for (const Fixed height : rough_heights(seed, point_count)) {
    const auto place = static_cast<uint32_t>(points.size());
    points.emplace_back(Fixed{place / 2}, Fixed{place % 2}, height);
    if (place >= 2) triangles.push_back({place - 2, place - 1, place});
  }
  return {points, triangles};
}

inline BodyDef body_with(const Geometry3D& geometry, uint32_t tag = 0) {
  return {.type = BodyType::Static, .volumes = std::vector<Volume>{{.geometry = geometry, .tag = tag}}};
}

inline Geometry3D geometry_of(const World& world, BodyId body) {
  return world.definition(body).volumes->at(0).geometry;
}

inline size_t count_of(std::string_view part, std::string_view text) {
  size_t count = 0;
  for (size_t at = text.find(part); at != std::string_view::npos; at = text.find(part, at + 1)) ++count;
  return count;
}

}  // namespace fixstep::sample_surfaces
