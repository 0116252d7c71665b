#pragma once

#include <cmath>
#include <cstdint>
#include <span>
#include <vector>

// A scene in floating point and in no engine's terms. The peers are built from it, and every engine is judged by it.
namespace fixstep::bench {

struct Point {
  double x = 0;
  double y = 0;
};

inline Point operator+(Point a, Point b) { return {a.x + b.x, a.y + b.y}; }
inline Point operator-(Point a, Point b) { return {a.x - b.x, a.y - b.y}; }
inline Point operator*(double scale, Point a) { return {scale * a.x, scale * a.y}; }
inline double dot(Point a, Point b) { return a.x * b.x + a.y * b.y; }
inline double length(Point a) { return std::sqrt(dot(a, a)); }

/// All that lies within `radius` of a core: one point for a circle, two for a capsule, or a convex polygon.
struct Outline {
  std::vector<Point> core;
  double radius = 0;

  [[nodiscard]] double reach() const { return length(core[0]) + radius; }
};

struct Motion {
  Point position;
  double angle = 0;
  Point velocity;
  double spin = 0;
};

/// Its outline's center of mass is at its position.
struct ModelBody {
  bool dynamic = true;
  Motion start;
  Outline outline;
  double mass = 1;
  double inertia = 0;  ///< 0 locks rotation.
  double restitution = 0;
  double friction = 0;
  double linear_damping = 0;
  double angular_damping = 0;
  double ground_friction = 0;
};

/// Sets a body's velocity before the step that starts at tick count `tick`.
struct Order {
  uint64_t tick = 0;
  uint32_t body = 0;
  Point velocity;
};

/// A pair's restitution and friction are the averages of its two bodies'.
struct Model {
  double tick_seconds = 1.0 / 60;
  Point gravity;
  bool sleep = true;
  uint64_t ticks = 0;
  bool until_settled = false;
  double settle_speed = 0.01;
  std::vector<ModelBody> bodies;
  std::vector<Order> orders;  ///< By tick.

  [[nodiscard]] bool has_gravity() const { return length(gravity) > 0; }
  [[nodiscard]] bool has_one_material() const;
  /// What a peer should scale its margins by: 1, or the median body's size if that is outside 0.1 to 10.
  [[nodiscard]] double length_unit() const;
  [[nodiscard]] std::span<const Order> orders_at(uint64_t tick) const;
};

/// The inertia of a unit mass that is spread evenly over an outline, about the origin.
double unit_inertia(const Outline& outline);

/// Takes one tick's ground friction off a velocity and a spin, for engines that have no such thing.
void apply_ground_friction(const ModelBody& body, double seconds, Point& velocity, double& spin);

}  // namespace fixstep::bench
