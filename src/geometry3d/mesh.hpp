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
    tree_.trace(sweep, limit, [&](uint32_t place) {
      const Face& face = faces_[place];
      return visit(corners_of(face.corners), face.number);
    });
  }

  std::vector<Vec3> points;
  std::vector<MeshTriangle> triangles;
  uint64_t hash = 0;
  Bounds3 bounds;

 private:
  struct Face {
    MeshTriangle corners;
    uint32_t number;
  };

  [[nodiscard]] Corners corners_of(const MeshTriangle& triangle) const {
    return {raw(points[triangle[0]]), raw(points[triangle[1]]), raw(points[triangle[2]])};
  }

  BoxTree tree_;
  std::vector<Face> faces_;  ///< In the tree's order.
};

}  // namespace fixstep::detail::space
