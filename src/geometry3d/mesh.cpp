#include "geometry3d/mesh.hpp"

#include "base/reflect/digest.hpp"
#include "fixstep/limits.hpp"
#include "geometry/range_checks.hpp"
#include "geometry3d/interned.hpp"

namespace fixstep {
namespace detail::space {

MeshData::MeshData(std::vector<Vec3> given_points, std::vector<MeshTriangle> given_triangles)
    : points(std::move(given_points)),
      triangles(std::move(given_triangles)),
      hash(Digest::of(triangles, Digest::of(points))) {
  const std::vector<Quad> quads = pair_triangles();
  std::vector<Bounds3> boxes;
  boxes.reserve(quads.size());
  for (const Quad& quad : quads) boxes.push_back(quad.bounds());
  bounds = boxes[0];
  for (const Bounds3& box : boxes) bounds = bounds.with(box);
  std::vector<uint32_t> order;
  tree_ = BoxTree(boxes, BoxTree::Items::Fixed, order);
  quads_.reserve(order.size());
  for (const uint32_t number : order) quads_.push_back(quads[number]);
}

/// Exporters write neighbors close together, so each triangle looks among the next few for the one that makes the
/// smallest box with it.
std::vector<MeshData::Quad> MeshData::pair_triangles() const {
  constexpr uint32_t look_ahead = 8;
  const auto count = static_cast<uint32_t>(triangles.size());
  const auto point = [&](uint32_t index) { return raw(points[index]); };
  const auto size_of = [](const Quad& quad) { return sum_norm(quad.bounds().half()); };
  std::vector<Quad> quads;
  std::vector<bool> taken(count);
  for (uint32_t first = 0; first < count; ++first) {
    if (taken[first]) continue;
    const MeshTriangle& own = triangles[first];
    Quad best{{point(own[0]), point(own[1]), point(own[2]), point(own[2])}, {first, alone}};
    int64_t least = 2 * size_of(best);
    for (uint32_t second = first + 1; second < std::min(first + 1 + look_ahead, count); ++second) {
      const MeshTriangle& other = triangles[second];
      for (uint32_t turns = 0; turns < 9 && !taken[second]; ++turns) {
        const auto mine = [&](uint32_t corner) { return own[(corner + turns) % 3]; };
        const auto theirs = [&](uint32_t corner) { return other[(corner + turns / 3) % 3]; };
        if (mine(0) != theirs(0) || mine(2) != theirs(1)) continue;
        const Quad quad{{point(mine(0)), point(mine(1)), point(mine(2)), point(theirs(2))}, {first, second}};
        if (size_of(quad) >= least) continue;
        least = size_of(quad);
        best = quad;
      }
    }
    if (best.numbers[1] != alone) taken[best.numbers[1]] = true;
    quads.push_back(best);
  }
  return quads;
}

}  // namespace detail::space

Mesh::Mesh(std::vector<Vec3> points, std::vector<MeshTriangle> triangles) {
  detail::require_count("points", points.size(), 3, limits::mesh_points);
  detail::require_count("triangles", triangles.size(), 1, limits::mesh_triangles);
  detail::for_each_named("points", points,
                         [](const Vec3& point) { detail::require_within("", point, limits::max_size); });
  detail::for_each_named("triangles", triangles, [&](const MeshTriangle& triangle) {
    for (const uint32_t index : triangle) {
      if (index < points.size()) continue;
      throw Error(ErrorCode::OutOfRange, "",
                  "has the index " + std::to_string(index) + ", but the points are numbered from 0 to " +
                      std::to_string(points.size() - 1));
    }
  });
  using detail::space::MeshData;
  const auto parts_of = [](const MeshData& data) { return std::tie(data.points, data.triangles); };
  data_ = detail::space::Interned<MeshData>::of(parts_of, std::move(points), std::move(triangles));
}

std::span<const Vec3> Mesh::points() const { return data_ ? data_->points : std::span<const Vec3>{}; }
std::span<const MeshTriangle> Mesh::triangles() const {
  return data_ ? data_->triangles : std::span<const MeshTriangle>{};
}
uint64_t Mesh::hash() const { return data_ ? data_->hash : 0; }

bool Mesh::operator==(const Mesh& other) const { return data_ == other.data_; }

}  // namespace fixstep
