#pragma once

#include "geometry3d/minkowski.hpp"

namespace fixstep::detail::space {

/// The up to four points that GJK keeps. Its directions come from exact cross products of edges, and never from a
/// rounded nearest point, so they stay precise for a probe that is very near a very large face.
class Simplex {
 public:
  explicit Simplex(const Vertex& first) : vertices_{first} {}

  /// There must be room, as there is after a `reduce` that left a distance.
  void add(const Vertex& vertex) { vertices_[count_++] = vertex; }
  /// Keeps only the vertex, edge or face that is nearest to a point.
  void reduce(const Raw3& point);

  /// These three are of the last `reduce`. The distance is 0 from inside, and the other two then mean nothing.
  [[nodiscard]] int64_t distance() const { return distance_; }
  [[nodiscard]] const Unit3& normal() const { return normal_; }
  [[nodiscard]] Raw3 nearest_on_target(const Raw3& point) const;

 private:
  std::array<Vertex, 4> vertices_;
  uint32_t count_ = 1;
  Unit3 normal_;
  int64_t distance_ = 0;
};

}  // namespace fixstep::detail::space
