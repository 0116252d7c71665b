#pragma once

#include <unordered_map>

#include "fixstep/import.hpp"

namespace fixstep::detail {

/// Collects a model's faces. It joins equal points, which files repeat along their seams of texture and shading, and
/// leaves out triangles that have one point twice. Its Errors name no place.
class MeshBuilder {
 public:
  explicit MeshBuilder(const MeshOptions& options) : options_(options) {}

  /// Call it before adding them, so that a model past the limit is refused unread.
  void expect_triangles(uint64_t count);
  /// Takes points in the file's axes, and scaled already. A face may be concave.
  void add_face(std::span<const Vec3> corners);
  Mesh finish() &&;

 private:
  struct PointHash {
    size_t operator()(const Vec3& point) const;
  };

  void add_triangle(const Vec3& a, const Vec3& b, const Vec3& c);
  uint32_t index_of(const Vec3& corner);

  const MeshOptions& options_;
  std::vector<Vec3> points_;
  std::vector<MeshTriangle> triangles_;
  std::unordered_map<Vec3, uint32_t, PointHash> indices_;
  uint64_t expected_ = 0;
  uint64_t tests_left_ = 200'000'000;  ///< Of a corner against an ear. A face of n corners takes n^2 to n^3.
};

/// These add the faces of `options.object`, or of everything, and give all the objects' names.
std::vector<std::string> read_obj(const std::string& path, std::string bytes, const MeshOptions& options,
                                  MeshBuilder& mesh);
std::vector<std::string> read_gltf(const std::string& path, std::string bytes, const MeshOptions& options,
                                   MeshBuilder& mesh);

}  // namespace fixstep::detail
