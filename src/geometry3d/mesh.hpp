#pragma once

#include "fixstep/volumes.hpp"
#include "geometry3d/box_tree.hpp"
#include "geometry3d/triangle.hpp"

namespace fixstep::detail::space {

/// What the copies of a Mesh share.
class MeshData {
 public:
  /// The input must be valid.
  MeshData(std::vector<Vec3> given_points, std::vector<MeshTriangle> given_triangles);

  static const std::shared_ptr<const MeshData>& of(const Mesh& mesh) { return mesh.data_; }

  /// Calls `bool visit(corners, number)` for triangles as BoxTree::trace does for items.
  template <class Visit>
  void trace(const BoxSweep& sweep, const int64_t& limit, Visit visit) const {
    const auto visit_quad = [&](uint32_t place) {
      const auto& [corners, numbers] = quads_[place];
      return visit(Corners{corners[0], corners[1], corners[2]}, numbers[0]) &&
             (numbers[1] == alone || visit(Corners{corners[0], corners[2], corners[3]}, numbers[1]));
    };
    tree_.trace(sweep, limit, visit_quad, {reinterpret_cast<const std::byte*>(quads_.data()), sizeof(Quad)});
  }

  std::vector<Vec3> points;
  std::vector<MeshTriangle> triangles;
  uint64_t hash = 0;
  Bounds3 bounds;

 private:
  /// Two triangles that share the edge from corner 0 to corner 2. It holds their points, which saves a cache miss.
  struct Quad {
    std::array<Raw3, 4> corners;
    std::array<uint32_t, 2> numbers;

    [[nodiscard]] Bounds3 bounds() const {
      return bounds_of({corners[0], corners[1], corners[2]}).with({corners[3], corners[3]});
    }
  };
  static constexpr uint32_t alone = UINT32_MAX;  ///< The second number of a triangle that found no partner.

  [[nodiscard]] std::vector<Quad> pair_triangles() const;

  BoxTree tree_;
  std::vector<Quad> quads_;  ///< In the tree's order.
};

}  // namespace fixstep::detail::space
