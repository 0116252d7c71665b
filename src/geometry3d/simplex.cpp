#include "geometry3d/simplex.hpp"

namespace fixstep::detail::space {
namespace {

/// A vertex, an edge or a face of a simplex.
struct Feature {
  uint32_t members = 0;  ///< A bit for each vertex.
  Raw3 away;             ///< From it toward the point, at any length.
};

/// A vertex, as the vector from it to the point.
struct Spoke {
  Raw3 to_point;
  uint32_t bit = 0;

  [[nodiscard]] Feature alone() const { return {bit, to_point}; }
};

Feature edge_feature(const Spoke& a, const Spoke& b) {
  const Raw3 edge = a.to_point - b.to_point;
  return {a.bit | b.bit, shrunk(cross_wide(edge, shrunk(cross_wide(a.to_point, edge))))};
}

Feature nearest_of_segment(const Spoke& a, const Spoke& b) {
  const Raw3 edge = a.to_point - b.to_point;
  if (dot_wide(edge, b.to_point) >= 0) return b.alone();
  return dot_wide(edge, a.to_point) <= 0 ? a.alone() : edge_feature(a, b);
}

/// By Voronoi regions.
Feature nearest_of_triangle(const Spoke& a, const Spoke& b, const Spoke& c) {
  const Raw3 ab = a.to_point - b.to_point;
  const Raw3 bc = b.to_point - c.to_point;
  const Raw3 ca = c.to_point - a.to_point;
  // Whether the point's foot on an edge's line is before the edge's start, or past its end.
  const bool before_ab = dot_wide(ab, a.to_point) <= 0;
  const bool past_ab = dot_wide(ab, b.to_point) >= 0;
  const bool before_bc = dot_wide(bc, b.to_point) <= 0;
  const bool past_bc = dot_wide(bc, c.to_point) >= 0;
  const bool before_ca = dot_wide(ca, c.to_point) <= 0;
  const bool past_ca = dot_wide(ca, a.to_point) >= 0;
  if (past_bc && before_ca) return c.alone();
  if (past_ab && before_bc) return b.alone();
  if (past_ca && before_ab) return a.alone();
  const Raw3 normal = shrunk(cross_wide(ab, bc));
  const auto outside = [&](const Raw3& edge, const Spoke& start) {
    return dot_sign(cross_wide(edge, start.to_point), normal) <= 0;
  };
  if (!before_ca && !past_ca && outside(ca, c)) return edge_feature(c, a);
  if (!before_bc && !past_bc && outside(bc, b)) return edge_feature(b, c);
  if (!before_ab && !past_ab && outside(ab, a)) return edge_feature(a, b);
  return {a.bit | b.bit | c.bit, dot_wide(normal, a.to_point) < 0 ? -normal : normal};
}

struct Gap {
  uint32_t members = 0;
  Unit3 normal;
  int64_t distance = 0;
};

Gap gap_of(const Feature& feature, const std::array<Spoke, 4>& spokes) {
  if (is_zero(feature.away)) return {feature.members};
  const Unit3 normal = polar(feature.away).direction;
  return {feature.members, normal, dot(spokes[std::countr_zero(feature.members)].to_point, normal)};
}

/// The right face is the one whose direction leaves the widest gap to all four vertices. That tells faces apart long
/// after their distances have become equal to the last bit.
Gap nearest_of_tetrahedron(const std::array<Spoke, 4>& spokes) {
  Gap best{0b1111};
  int64_t widest = 0;
  for (size_t omitted = 0; omitted < 4; ++omitted) {
    const auto other = [&](size_t number) { return spokes[number < omitted ? number : number + 1]; };
    const Gap gap = gap_of(nearest_of_triangle(other(0), other(1), other(2)), spokes);
    const int64_t to_omitted = dot(spokes[omitted].to_point, gap.normal);
    if (gap.distance == 0 || to_omitted >= gap.distance) return gap;
    if (to_omitted <= widest) continue;
    widest = to_omitted;
    best = gap;
  }
  return best;
}

}  // namespace

void Simplex::reduce(const Raw3& point) {
  std::array<Spoke, 4> spokes;
  for (uint32_t place = 0; place < count_; ++place) spokes[place] = {point - vertices_[place].point, 1U << place};
  const Gap gap = count_ == 4 ? nearest_of_tetrahedron(spokes)
                              : gap_of(count_ == 1   ? spokes[0].alone()
                                       : count_ == 2 ? nearest_of_segment(spokes[0], spokes[1])
                                                     : nearest_of_triangle(spokes[0], spokes[1], spokes[2]),
                                       spokes);
  normal_ = gap.normal;
  distance_ = gap.distance;
  count_ = 0;
  for (uint32_t members = gap.members; members != 0; members &= members - 1)
    vertices_[count_++] = vertices_[std::countr_zero(members)];
}

Raw3 Simplex::nearest_on_target(const Raw3& point) const {
  const Vertex& a = vertices_[0];
  const Vertex& b = vertices_[1];
  const Vertex& c = vertices_[2];
  if (count_ == 1) return a.on_target;
  const Raw3 ab = b.point - a.point;
  if (count_ == 2)
    return a.on_target + portion(b.on_target - a.on_target, share_of(dot_wide(point - a.point, ab), dot_wide(ab, ab)));
  const Raw3 foot = point - along(normal_, distance_);
  const Flattening flat{shrunk(cross_wide(ab, c.point - a.point))};
  return blend(a.on_target, b.on_target, c.on_target,
               areas_about_origin(flat(a.point - foot), flat(b.point - foot), flat(c.point - foot)));
}

}  // namespace fixstep::detail::space
