#pragma once

#include <cstdint>
#include <variant>
#include <vector>

#include "fixstep/setting.hpp"

namespace fixstep {

struct Circle {
  Fixed radius{};
  bool operator==(const Circle&) const = default;
};

struct Box {
  Fixed width{};
  Fixed height{};
  bool operator==(const Box&) const = default;
};

/// Lies along x. The length includes the caps; a capsule no longer than it is thick is a circle.
struct Capsule {
  Fixed length{};
  Fixed radius{};
  bool operator==(const Capsule&) const = default;
};

/// Convex, in either winding. Points that repeat or lie on a line are dropped.
struct Polygon {
  std::vector<Vec2> points{};
  bool operator==(const Polygon&) const = default;
};

/// A line of segments, solid on both sides, for static and kinematic bodies.
struct Chain {
  std::vector<Vec2> points{};
  bool loop = false;
  bool operator==(const Chain&) const = default;
};

using Geometry = std::variant<Circle, Box, Capsule, Polygon, Chain>;

/// A geometry placed on a body. Settings that are left out follow the body's.
struct Shape {
  Geometry geometry{};
  Vec2 offset{};
  Fixed angle{};
  Setting<Fixed> restitution{};
  Setting<Fixed> friction{};
  Setting<uint32_t> category{};
  Setting<uint32_t> mask{};
  Setting<bool> sensor{};
  Setting<bool> senses_sensors{};
  Setting<bool> one_way{};
  bool enabled = true;  ///< A shape that is off keeps its share of the mass.
  uint32_t tag = 0;     ///< The game's own; events and queries report it.
  bool operator==(const Shape&) const = default;
};

/// Splits a simple polygon, concave or not, into convex polygons. Throws Error if its outline crosses itself.
std::vector<Polygon> split_into_convex(const std::vector<Vec2>& outline);

}  // namespace fixstep
