#include "bench/model.hpp"

#include <algorithm>

namespace fixstep::bench {
namespace {

// A point is inside if a ray from it along +x crosses the outline an odd number of times.
bool encloses(const std::vector<Point>& loop, Point point) {
  bool inside = false;
  Point a = loop.back();
  for (const Point b : loop) {
    if ((a.y > point.y) != (b.y > point.y) && (cross(b - a, point - a) > 0) == (b.y > a.y)) inside = !inside;
    a = b;
  }
  return inside;
}

bool is_clockwise(const std::vector<Point>& loop) {
  double area = cross(loop.back(), loop.front());
  for (size_t i = 1; i < loop.size(); ++i) area += cross(loop[i - 1], loop[i]);
  return area < 0;
}

void add_faces(std::vector<ChainFace>& faces, const std::vector<Point>& loop) {
  const auto at = [&](size_t index) { return loop[index % loop.size()]; };
  for (size_t i = 0; i < loop.size(); ++i) faces.push_back({at(i + loop.size() - 1), at(i), at(i + 1), at(i + 2)});
}

}  // namespace

std::vector<ModelShape> ModelBody::convex_parts() const {
  std::vector<ModelShape> parts = shapes;
  for (const auto& [points, loop, surface] : chains) {
    for (size_t i = 1; i < points.size(); ++i) parts.push_back({{{points[i - 1], points[i]}}, surface});
    if (loop) parts.push_back({{{points.back(), points.front()}}, surface});
  }
  return parts;
}

double ModelBody::reach() const {
  double farthest = 0;
  for (const ModelShape& part : convex_parts()) farthest = std::max(farthest, part.outline.reach());
  return farthest;
}

bool Model::has_chains() const {
  return std::any_of(bodies.begin(), bodies.end(), [](const ModelBody& body) { return !body.chains.empty(); });
}

bool Model::has_one_material() const {
  const std::vector<Surface> all = surfaces();
  return std::all_of(all.begin(), all.end(), [&](const Surface& surface) {
    return surface.restitution == all[0].restitution && surface.friction == all[0].friction;
  });
}

std::vector<Surface> Model::surfaces() const {
  std::vector<Surface> all;
  for (const ModelBody& body : bodies) {
    for (const ModelShape& shape : body.shapes) all.push_back(shape.surface);
    for (const ModelChain& chain : body.chains) all.push_back(chain.surface);
  }
  return all;
}

double Model::length_unit() const {
  std::vector<double> sizes;
  for (const ModelBody& body : bodies) {
    if (body.is_dynamic() && !body.shapes.empty()) sizes.push_back(2 * body.reach());
  }
  if (sizes.empty()) return 1;
  std::sort(sizes.begin(), sizes.end());
  const double median = sizes[sizes.size() / 2];
  return median < 0.1 || median > 10 ? median : 1;
}

std::span<const Order> Model::orders_at(uint64_t tick) const {
  const auto [first, last] = std::equal_range(orders.begin(), orders.end(), Order{.tick = tick},
                                              [](const Order& a, const Order& b) { return a.tick < b.tick; });
  return {first, last};
}

std::vector<ChainFace> faces_of(const Model& model, const ModelBody& owner, const ModelChain& chain) {
  std::vector<ChainFace> faces;
  std::vector<Point> path = chain.points;
  if (!chain.loop) {
    path.insert(path.end(), chain.points.rbegin() + 1, chain.points.rend() - 1);  // There and back again.
    add_faces(faces, path);
    return faces;
  }

  bool any_inside = false;
  bool any_outside = false;
  const Placement into_owner({}, -owner.start.angle);
  for (const ModelBody& body : model.bodies) {
    if (!body.is_dynamic()) continue;
    (encloses(path, into_owner(body.start.position - owner.start.position)) ? any_inside : any_outside) = true;
  }
  // The right of a clockwise loop is its inside.
  if (!is_clockwise(path)) std::reverse(path.begin(), path.end());
  if (any_inside) add_faces(faces, path);
  std::reverse(path.begin(), path.end());
  if (any_outside) add_faces(faces, path);
  return faces;
}

void apply_ground_friction(const ModelBody& body, double seconds, Point& velocity, double& spin) {
  if (body.ground_friction == 0) return;
  const double loss = body.ground_friction * seconds;
  const double speed = length(velocity);
  velocity = speed > loss ? (1 - loss / speed) * velocity : Point{};
  if (spin == 0) return;
  const double spin_loss = loss * std::sqrt(body.mass / body.inertia);
  spin = std::abs(spin) > spin_loss ? spin - std::copysign(spin_loss, spin) : 0;
}

}  // namespace fixstep::bench
