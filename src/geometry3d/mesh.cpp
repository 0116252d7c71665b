#include "geometry3d/mesh.hpp"

#include "base/reflect/digest.hpp"
#include "fixstep/limits.hpp"
#include "geometry/range_checks.hpp"

namespace fixstep {
namespace detail::space {

MeshData::MeshData(std::vector<Vec3> given_points, std::vector<MeshTriangle> given_triangles)
    : points(std::move(given_points)),
      triangles(std::move(given_triangles)),
      hash(Digest::of(triangles, Digest::of(points))) {
  std::vector<Bounds3> boxes;
  boxes.reserve(triangles.size());
  for (const MeshTriangle& triangle : triangles) boxes.push_back(bounds_of(corners_of(triangle)));
  bounds = boxes[0];
  for (const Bounds3& box : boxes) bounds = bounds.with(box);
  std::vector<uint32_t> order;
  tree_ = BoxTree(boxes, BoxTree::Items::Fixed, order);
  faces_.reserve(order.size());
  for (const uint32_t number : order) faces_.push_back({triangles[number], number});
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
  data_ = std::make_shared<const detail::space::MeshData>(std::move(points), std::move(triangles));
}

std::span<const Vec3> Mesh::points() const { return data_ ? data_->points : std::span<const Vec3>{}; }
std::span<const MeshTriangle> Mesh::triangles() const {
  return data_ ? data_->triangles : std::span<const MeshTriangle>{};
}
uint64_t Mesh::hash() const { return data_ ? data_->hash : 0; }

bool Mesh::operator==(const Mesh& other) const {
  return data_ == other.data_ || (data_ && other.data_ && data_->hash == other.data_->hash &&
                                  data_->points == other.data_->points && data_->triangles == other.data_->triangles);
}

}  // namespace fixstep
