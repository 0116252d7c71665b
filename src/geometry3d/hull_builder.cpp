#include "geometry3d/hull_builder.hpp"

#include "base/containers/sort.hpp"

namespace fixstep::detail::space {

HullBuilder::HullBuilder(const std::array<Raw3, 4>& tetrahedron) : points_(tetrahedron.begin(), tetrahedron.end()) {
  const auto& [a, b, c, apex] = tetrahedron;
  if (dot_sign(cross_wide(b - a, c - a), apex - a) > 0) std::swap(points_[1], points_[2]);
  add_face(0, 1, 2);
  add_face(1, 0, 3);
  add_face(2, 1, 3);
  add_face(0, 2, 3);
}

void HullBuilder::add_face(uint32_t a, uint32_t b, uint32_t c) {
  const Wide3 area = cross_wide(points_[b] - points_[a], points_[c] - points_[a]);
  const Unit3 normal = polar(shrunk(area)).direction;
  faces_.push_back({{a, b, c}, area, normal, dot(points_[a], normal)});
}

bool HullBuilder::add(const Raw3& point) {
  const auto edge = [](uint32_t from, uint32_t to) { return uint64_t{from} << 32 | to; };
  open_edges_.clear();
  for (size_t place = 0; place < faces_.size();) {
    const Face& face = faces_[place];
    const auto [a, b, c] = face.corners;
    if (dot_sign(face.area, point - points_[a]) <= 0) {
      ++place;
      continue;
    }
    open_edges_.insert(open_edges_.end(), {edge(a, b), edge(b, c), edge(c, a)});
    faces_[place] = faces_.back();
    faces_.pop_back();
  }
  if (open_edges_.empty()) return false;
  const auto added = static_cast<uint32_t>(points_.size());
  points_.push_back(point);
  // The horizon is the edges of just one of the faces that the point sees.
  sort_items(open_edges_);
  for (const uint64_t open : open_edges_) {
    if (std::binary_search(open_edges_.begin(), open_edges_.end(), std::rotl(open, 32))) continue;
    add_face(static_cast<uint32_t>(open >> 32), static_cast<uint32_t>(open), added);
  }
  return true;
}

}  // namespace fixstep::detail::space
