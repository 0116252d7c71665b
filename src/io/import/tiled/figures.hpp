#pragma once

#include <functional>
#include <vector>

#include "fixstep/shapes.hpp"

// What Tiled draws, as the engine's shapes. Lengths are still in pixels.
namespace fixstep::detail::tiled {

/// An object's outline in its own frame, where y is down and a rectangle starts at the origin.
struct Figure {
  enum class Kind : uint8_t { Rectangle, Ellipse, Capsule, Polygon, Polyline, Point };

  Kind kind = Kind::Rectangle;
  Vec2 size{};
  std::vector<Vec2> points{};

  [[nodiscard]] bool has_points() const { return kind == Kind::Polygon || kind == Kind::Polyline; }
  /// Tiled had rectangles of no size before it had points.
  [[nodiscard]] bool is_point() const { return kind == Kind::Point || (!has_points() && size == Vec2{}); }
  [[nodiscard]] Vec2 center() const { return has_points() || is_point() ? Vec2{} : size / 2; }
};

/// An affine map into a body's frame. It is a function, not a matrix, so that it can multiply before it divides, and
/// a tile that is stretched to 100 pixels is exactly 100 wide.
using Placement = std::function<Vec2(Vec2)>;

/// Within [-pi, pi].
Fixed radians(Fixed degrees);
/// Exact for quarter turns.
Rotation rotation_by(Fixed degrees);

/// With `upright`, no shape has an angle: that of a one-way shape says which side blocks. Throws the engine's Error.
std::vector<Shape> shapes_of(const Figure& figure, const Placement& place, bool upright);

/// Leaves what a shape covers as it is, and makes its +y side face the other way.
void turn_over(Shape& shape);
void divide_lengths(Shape& shape, Fixed divisor);

}  // namespace fixstep::detail::tiled
