#include "geometry3d/oracle.hpp"

#include <algorithm>

namespace fixstep::test {
namespace {

/// A convex polygon of directions.
using Directions = std::vector<Precise3>;

Directions square_about(const Precise3& center, const Precise3& u, const Precise3& v) {
  return {center + u + v, center - u + v, center - u - v, center + u - v};
}

/// Keeps the directions in which `point` reaches less far than `bound`.
void cut(Directions& polygon, const Precise3& point, const Precise& bound) {
  std::vector<Precise> excess;
  excess.reserve(polygon.size());
  for (const Precise3& corner : polygon) excess.push_back(corner.dot(point) - bound);
  Directions kept;
  kept.reserve(polygon.size() + 1);
  for (size_t here = 0; here < polygon.size(); ++here) {
    const size_t next = (here + 1) % polygon.size();
    const bool inside = excess[here].sign() < 0;
    if (inside) kept.push_back(polygon[here]);
    if (inside == (excess[next].sign() < 0)) continue;
    kept.push_back(polygon[here] + (polygon[next] - polygon[here]) * (excess[here] / (excess[here] - excess[next])));
  }
  polygon = std::move(kept);
}

struct Least {
  Precise value;
  Precise3 direction;
};

/// The least product of a direction with the set's farthest point that way, to within `absolute` plus `relative` of it.
/// Each point of the set rules out the directions in which it alone reaches farther than the best so far.
Least least_support(const ConvexSet& set, std::vector<Directions> polygons, const Precise& absolute,
                    const Precise& relative) {
  Least best;
  for (size_t round = 0; !polygons.empty(); ++round) {
    const Directions& polygon = polygons[round % polygons.size()];
    Precise3 middle;
    for (const Precise3& corner : polygon) middle = middle + corner;
    middle = middle * (Precise{1} / static_cast<int>(polygon.size()));
    const Precise3 point = set.farthest(middle);
    const Precise value = point.dot(middle);
    if (round == 0 || value < best.value) best = {value, middle};
    const Precise bound = best.value - absolute - best.value.apply(mpfr_abs) * relative;
    for (Directions& each : polygons) cut(each, point, bound);
    std::erase_if(polygons, [](const Directions& each) { return each.empty(); });
  }
  return best;
}

/// Tries steps of a shrinking size along `ways(direction)`, and keeps those that shorten the reach.
template <class Ways>
Least climb(const ConvexSet& set, Least best, Ways ways) {
  Precise step = Fixed::ratio(1, 4);
  for (int round = 0; round < 60 && step.size() > 1e-7; ++round) {
    const Least before = best;
    for (const Precise3& way : ways(before.direction)) {
      for (const Precise3& tried : {before.direction + way * step, before.direction - way * step}) {
        if (const Precise value = set.reach(tried); value < best.value) best = {value, tried.unit()};
      }
    }
    if (!(best.value < before.value)) step = step / 4;
  }
  return best;
}

struct PartMaker {
  const PrecisePose& pose;

  [[nodiscard]] std::vector<Precise3> segment(const Vec3& axis, const Precise& length) const {
    const Precise3 half = pose.turn(axis) * (length / 2);
    return {-half, half};
  }
  [[nodiscard]] std::vector<ConvexSet> about_origin(ConvexSet set) const {
    set.polytopes.push_back({pose.origin});
    return {set};
  }

  std::vector<ConvexSet> operator()(const Point3D& /*point*/) const { return about_origin({}); }
  std::vector<ConvexSet> operator()(const Sphere& sphere) const { return about_origin({{}, {}, sphere.radius}); }
  std::vector<ConvexSet> operator()(const Box3D& box) const {
    return about_origin(
        {{segment({1, 0, 0}, box.size.x), segment({0, 1, 0}, box.size.y), segment({0, 0, 1}, box.size.z)}, {}, 0});
  }
  std::vector<ConvexSet> operator()(const Capsule3D& capsule) const {
    return about_origin({{segment({0, 0, 1}, max(capsule.length - 2 * capsule.radius, 0))}, {}, capsule.radius});
  }
  std::vector<ConvexSet> operator()(const Cylinder& cylinder) const {
    const std::array disc{pose.turn(Vec3{cylinder.radius, 0, 0}), pose.turn(Vec3{0, cylinder.radius, 0})};
    return about_origin({{segment({0, 0, 1}, cylinder.length)}, {disc}, 0});
  }
  std::vector<ConvexSet> operator()(const ConvexHull& hull) const {
    std::vector<Precise3> points;
    points.reserve(hull.points.size());
    for (const Vec3& point : hull.points) points.push_back(pose(point));
    return {ConvexSet::hull_of(points)};
  }
  std::vector<ConvexSet> operator()(const Mesh& mesh) const {
    std::vector<ConvexSet> parts;
    const auto corner = [&](uint32_t index) { return pose(mesh.points()[index]); };
    for (const auto& [a, b, c] : mesh.triangles())
      parts.push_back(ConvexSet::hull_of({corner(a), corner(b), corner(c)}));
    return parts;
  }
  std::vector<ConvexSet> operator()(const Heightmap& map) const {
    std::vector<ConvexSet> parts;
    const auto at = [&](uint32_t x, uint32_t y) {
      return pose(Vec3{map.cell() * static_cast<int>(x), map.cell() * static_cast<int>(y),
                       map.heights()[y * map.columns() + x]});
    };
    for (uint32_t y = 0; y + 1 < map.rows(); ++y) {
      for (uint32_t x = 0; x + 1 < map.columns(); ++x) {
        parts.push_back(ConvexSet::hull_of({at(x, y), at(x + 1, y), at(x + 1, y + 1)}));
        parts.push_back(ConvexSet::hull_of({at(x, y), at(x + 1, y + 1), at(x, y + 1)}));
      }
    }
    return parts;
  }
};

/// Every direction that an edge of the set may have, and the axes of its discs.
std::vector<Precise3> edges_of(const ConvexSet& set) {
  std::vector<Precise3> edges;
  for (const std::vector<Precise3>& points : set.polytopes) {
    for (size_t first = 0; first < points.size(); ++first) {
      for (size_t second = 0; second < first; ++second) edges.push_back((points[first] - points[second]).unit());
    }
  }
  for (const auto& [u, v] : set.discs) edges.insert(edges.end(), {u.unit(), v.unit()});
  std::erase_if(edges, [](const Precise3& edge) { return edge.is_zero(); });
  return edges;
}

}  // namespace

ConvexSet operator-(ConvexSet a, const ConvexSet& b) {
  for (std::vector<Precise3> points : b.polytopes) {
    for (Precise3& point : points) point = -point;
    a.polytopes.push_back(std::move(points));
  }
  a.discs.insert(a.discs.end(), b.discs.begin(), b.discs.end());
  a.radius = a.radius + b.radius;
  return a;
}

Precise3 ConvexSet::farthest(const Precise3& direction) const {
  Precise3 sum = radius.sign() == 0 ? Precise3{} : direction.unit() * radius;
  for (const std::vector<Precise3>& points : polytopes) {
    const Precise3* best = points.data();
    Precise most = points.size() == 1 ? Precise{} : best->dot(direction);
    for (size_t place = 1; place < points.size(); ++place) {
      const Precise each = points[place].dot(direction);
      if (!(most < each)) continue;
      most = each;
      best = &points[place];
    }
    sum = sum + *best;
  }
  for (const auto& [u, v] : discs) {
    const Precise3 shares = Precise3{u.dot(direction), v.dot(direction), 0}.unit();
    sum = sum + u * shares.x + v * shares.y;
  }
  return sum;
}

double ConvexSet::size() const {
  const auto width = [this](const Precise3& axis) { return reach(axis) + reach(-axis); };
  return Precise3{width(Vec3{1, 0, 0}), width(Vec3{0, 1, 0}), width(Vec3{0, 0, 1})}.length().size();
}

std::vector<ConvexSet> parts_of(const Geometry3D& geometry, const PrecisePose& pose) {
  return std::visit(PartMaker{pose}, geometry);
}

double depth_of_origin(const ConvexSet& set) {
  const std::array<Precise3, 3> axes{Vec3{1, 0, 0}, Vec3{0, 1, 0}, Vec3{0, 0, 1}};
  std::vector<Directions> cube;
  for (size_t axis = 0; axis < 3; ++axis) {
    for (const Precise3& center : {axes[axis], -axes[axis]})
      cube.push_back(square_about(center, axes[(axis + 1) % 3], axes[(axis + 2) % 3]));
  }
  const Least least = least_support(set, cube, Precise::from_bits(1, -35), Fixed::ratio(1, 32));
  return (least.value / least.direction.length()).steps();
}

Entry entry_of_line(const ConvexSet& set, const Precise3& direction) {
  const auto [u, v] = direction.across();
  constexpr int steepest = 1 << 24;
  const Least least =
      least_support(set, {square_about(-direction, u * steepest, v * steepest)}, Precise::from_bits(1, -72), 0);
  return {-least.value, least.direction.unit()};
}

Precise shortest_way_out(const ConvexSet& set, const Precise3& hint) {
  const Least hinted{set.reach(hint), hint.unit()};
  Least best = hinted;
  const auto lower = [&](Least& least, const Precise3& axis) {
    if (axis.is_zero()) return;
    for (const Precise3& direction : {axis, -axis}) {
      if (const Precise value = set.reach(direction); value < least.value) least = {value, direction.unit()};
    }
  };
  const std::vector<Precise3> edges = edges_of(set);
  for (size_t first = 0; first < edges.size(); ++first) {
    for (size_t second = 0; second < first; ++second) lower(best, edges[first].cross(edges[second]));
  }
  if (set.discs.empty()) return best.value;

  // An edge against a rim has its normal somewhere about the edge, and a rim against a rim anywhere.
  for (const Precise3& edge : edges) {
    const auto [u, v] = edge.across();
    Least about{set.reach(u), u};
    for (const int share : {-5, -2, -1, 0, 1, 2, 5}) lower(about, u * share + v * 2);
    about = climb(set, about, [&](const Precise3& direction) { return std::array{edge.cross(direction)}; });
    if (about.value < best.value) best = about;
  }
  const auto anywhere = [](const Precise3& direction) { return direction.across(); };
  return std::min(climb(set, best, anywhere).value, climb(set, hinted, anywhere).value);
}

}  // namespace fixstep::test
