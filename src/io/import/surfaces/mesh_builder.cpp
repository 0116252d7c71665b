#include "io/import/surfaces/mesh_builder.hpp"

#include <algorithm>

#include "base/reflect/digest.hpp"
#include "fixstep/decimal.hpp"
#include "fixstep/limits.hpp"

namespace fixstep::detail {
namespace {

/// Twice the signed area.
Int128 turn_of(Vec2 a, Vec2 b, Vec2 c) {
  return mul_wide((b.x - a.x).raw(), (c.y - a.y).raw()) - mul_wide((b.y - a.y).raw(), (c.x - a.x).raw());
}

/// A face as it is seen along the axis that shows the most of it, from the side where it runs counter-clockwise.
std::vector<Vec2> flattened(std::span<const Vec3> corners) {
  std::vector<Vec2> best;
  Int128 best_area = -1;
  for (const auto& [first, second] : {std::pair{&Vec3::x, &Vec3::y}, {&Vec3::y, &Vec3::z}, {&Vec3::z, &Vec3::x}}) {
    std::vector<Vec2> seen;
    for (const Vec3& corner : corners) seen.push_back({corner.*first, corner.*second});
    Int128 area = 0;
    for (size_t at = 2; at < seen.size(); ++at) area = area + turn_of(seen[0], seen[at - 1], seen[at]);
    if (area < 0) {
      area = -area;
      for (Vec2& point : seen) point.y = -point.y;
    }
    if (area <= best_area) continue;
    best_area = area;
    best = std::move(seen);
  }
  return best;
}

bool is_ear(Vec2 a, Vec2 b, Vec2 c, std::span<const Vec2> outline) {
  const auto inside = [&](Vec2 point) {
    return point != a && point != b && point != c && turn_of(a, b, point) >= 0 && turn_of(b, c, point) >= 0 &&
           turn_of(c, a, point) >= 0;
  };
  return turn_of(a, b, c) > 0 && std::none_of(outline.begin(), outline.end(), inside);
}

}  // namespace

size_t MeshBuilder::PointHash::operator()(const Vec3& point) const { return static_cast<size_t>(Digest::of(point)); }

void MeshBuilder::expect_triangles(uint64_t count) {
  expected_ += count;
  if (expected_ <= limits::mesh_triangles) return;
  throw Error(ErrorCode::LimitExceeded, "",
              "the mesh has more than the limit of " + std::to_string(limits::mesh_triangles) + " triangles");
}

// Clips ears, starting at the second corner, so that a convex face becomes a fan about its first.
void MeshBuilder::add_face(std::span<const Vec3> corners) {
  for (const Vec3& corner : corners) {
    if (max(max(abs(corner.x), abs(corner.y)), abs(corner.z)) <= limits::max_size) continue;
    throw Error(ErrorCode::OutOfRange, "",
                "a point is farther out than the limit of " + to_string(limits::max_size) + "; give a smaller scale");
  }
  if (corners.size() == 3) return add_triangle(corners[0], corners[1], corners[2]);
  std::vector<Vec3> left(corners.begin(), corners.end());
  std::vector<Vec2> outline = flattened(corners);
  for (size_t at = 1, tries = 0; left.size() >= 3; at %= left.size()) {
    if (tests_left_ < left.size()) throw Error(ErrorCode::LimitExceeded, "", "has too many corners: export triangles");
    tests_left_ -= left.size();
    const size_t before = (at + left.size() - 1) % left.size();
    const size_t after = (at + 1) % left.size();
    // A face that crosses itself, or has no area, may have no ear.
    if (!is_ear(outline[before], outline[at], outline[after], outline) && ++tries <= left.size()) {
      ++at;
      continue;
    }
    add_triangle(left[before], left[at], left[after]);
    left.erase(left.begin() + static_cast<ptrdiff_t>(at));
    outline.erase(outline.begin() + static_cast<ptrdiff_t>(at));
    tries = 0;
  }
}

void MeshBuilder::add_triangle(const Vec3& a, const Vec3& b, const Vec3& c) {
  if (a != b && b != c && c != a) triangles_.push_back({index_of(a), index_of(b), index_of(c)});
}

uint32_t MeshBuilder::index_of(const Vec3& corner) {
  const auto [found, is_new] = indices_.try_emplace(corner, static_cast<uint32_t>(points_.size()));
  if (is_new) points_.push_back(options_.z_up ? corner : Vec3{corner.x, -corner.z, corner.y});
  return found->second;
}

Mesh MeshBuilder::finish() && {
  if (triangles_.empty()) throw Error(ErrorCode::BadFile, "", "has no triangles");
  indices_ = {};
  return {std::move(points_), std::move(triangles_)};
}

}  // namespace fixstep::detail
