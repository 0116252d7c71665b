#include "bench/model.hpp"

#include <algorithm>
#include <numbers>

namespace fixstep::bench {
namespace {

// A box between two half discs, whose centers of mass lie 4r / 3pi beyond the ends of the core.
double capsule_inertia(double half_core, double radius) {
  const double box_area = 4 * half_core * radius;
  const double disc_area = std::numbers::pi * radius * radius;
  const double box = (half_core * half_core + radius * radius) / 3;
  const double disc = radius * radius / 2 + half_core * half_core + 8 * half_core * radius / (3 * std::numbers::pi);
  return (box_area * box + disc_area * disc) / (box_area + disc_area);
}

// A fan of triangles from the origin.
double polygon_inertia(const std::vector<Point>& points) {
  double area = 0;
  double moment = 0;
  Point a = points.back();
  for (const Point b : points) {
    const double triangle = a.x * b.y - a.y * b.x;
    area += triangle;
    moment += triangle * (dot(a, a) + dot(a, b) + dot(b, b)) / 6;
    a = b;
  }
  return moment / area;
}

}  // namespace

bool Model::has_one_material() const {
  return std::all_of(bodies.begin(), bodies.end(), [&](const ModelBody& body) {
    return body.restitution == bodies[0].restitution && body.friction == bodies[0].friction;
  });
}

double Model::length_unit() const {
  std::vector<double> sizes;
  for (const ModelBody& body : bodies) {
    if (body.dynamic) sizes.push_back(2 * body.outline.reach());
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

double unit_inertia(const Outline& outline) {
  if (outline.core.size() > 2) return polygon_inertia(outline.core);
  return capsule_inertia(length(outline.core.back() - outline.core.front()) / 2, outline.radius);
}

void apply_ground_friction(const ModelBody& body, double seconds, Point& velocity, double& spin) {
  const double loss = body.ground_friction * seconds;
  const double speed = length(velocity);
  velocity = speed > loss ? (1 - loss / speed) * velocity : Point{};
  if (spin == 0) return;
  const double spin_loss = loss * std::sqrt(body.mass / body.inertia);
  spin = std::abs(spin) > spin_loss ? spin - std::copysign(spin_loss, spin) : 0;
}

}  // namespace fixstep::bench
