#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "bench/outline.hpp"

// A scene in floating point and in no engine's terms. The peers are built from it, and every engine is judged by it.
namespace fixstep::bench {

struct Motion {
  Point position;  ///< A dynamic body's center of mass, and the origin of any other.
  double angle = 0;
  Point velocity;
  double spin = 0;

  [[nodiscard]] Placement placement() const { return {position, angle}; }
};

/// A shape's material and collision filter.
struct Surface {
  double restitution = 0;
  double friction = 0;
  uint32_t category = 1;
  uint32_t mask = UINT32_MAX;

  [[nodiscard]] bool meets(const Surface& other) const {
    return (category & other.mask) != 0 && (other.category & mask) != 0;
  }
};

struct ModelShape {
  Outline outline;
  Surface surface{};
};

/// Segments without thickness, solid on both sides. No two points in a row are equal.
struct ModelChain {
  std::vector<Point> points;
  bool loop = false;
  Surface surface{};
};

enum class Mobility : uint8_t { Dynamic, Kinematic, Static };

/// Its shapes and chains are measured from its Motion's position.
struct ModelBody {
  Mobility mobility = Mobility::Dynamic;
  Motion start{};
  std::vector<ModelShape> shapes{};
  std::vector<ModelChain> chains{};
  double mass = 1;
  double inertia = 0;  ///< 0 locks rotation.
  double linear_damping = 0;
  double angular_damping = 0;
  double ground_friction = 0;
  Point center{};  ///< Where the Motion's position lies in the frame that the scene file uses.

  [[nodiscard]] bool is_dynamic() const { return mobility == Mobility::Dynamic; }
  /// Its shapes, and then each segment of its chains.
  [[nodiscard]] std::vector<ModelShape> convex_parts() const;
  [[nodiscard]] double reach() const;
};

struct AngleLimits {
  double lower = 0;
  double upper = 0;
};

/// A revolute joint, of which at least one body is dynamic. Its angle is b's minus a's minus `reference_angle`.
struct ModelHinge {
  uint32_t a = 0;
  uint32_t b = 0;
  Point anchor_a{};  ///< Measured from the Motion's position, as shapes are.
  Point anchor_b{};
  double reference_angle = 0;
  std::optional<AngleLimits> limits{};  ///< Within half a turn of 0.
  double motor_speed = 0;
  double max_motor_torque = 0;  ///< 0 means no motor.
  bool collide_connected = false;

  /// A motor of speed 0 is only friction.
  [[nodiscard]] bool drives() const { return max_motor_torque > 0 && motor_speed != 0; }
};

/// Sets a body's velocity before the step that starts at tick count `tick`.
struct Order {
  uint64_t tick = 0;
  uint32_t body = 0;
  Point velocity;
};

/// A pair's restitution and friction are the averages of its two surfaces'.
struct Model {
  double tick_seconds = 1.0 / 60;
  Point gravity;
  bool sleep = true;
  uint64_t ticks = 0;
  bool until_settled = false;
  double settle_speed = 0.01;
  std::vector<ModelBody> bodies;
  std::vector<ModelHinge> hinges;
  std::vector<Order> orders;  ///< By tick.

  [[nodiscard]] bool has_gravity() const { return length(gravity) > 0; }
  [[nodiscard]] bool has_chains() const;
  [[nodiscard]] bool has_one_material() const;
  /// That of every shape and chain.
  [[nodiscard]] std::vector<Surface> surfaces() const;
  /// What a peer should scale its margins by: 1, or the median body's size if that is outside 0.1 to 10.
  [[nodiscard]] double length_unit() const;
  [[nodiscard]] std::span<const Order> orders_at(uint64_t tick) const;
};

/// A segment that is solid only on its right, seen from `from` toward `to`, with the points next to it in its chain.
struct ChainFace {
  Point before;
  Point from;
  Point to;
  Point after;
};

/// A body's chain for an engine whose chains have one side. A loop gets only the sides on which a dynamic body starts,
/// so that the engine does not pay for segments that nothing can reach. An open chain gets both.
std::vector<ChainFace> faces_of(const Model& model, const ModelBody& owner, const ModelChain& chain);

/// Takes one tick's ground friction off a velocity and a spin, for engines that have no such thing.
void apply_ground_friction(const ModelBody& body, double seconds, Point& velocity, double& spin);

}  // namespace fixstep::bench
