#include "io/import/tiled/figures.hpp"

#include "fixstep/limits.hpp"

namespace fixstep::detail::tiled {
namespace {

Fixed within_half_turn(Fixed degrees) { return degrees - 360 * ceil((degrees - 180) / 360); }

std::vector<Vec2> placed(std::vector<Vec2> points, const Placement& place) {
  for (Vec2& point : points) point = place(point);
  return points;
}

/// Equal but for the rounding of a rotation.
bool is_near(Fixed a, Fixed b) { return abs(a - b) <= max(abs(a), abs(b)) / (1 << 24); }

/// The points of an ellipse with these radii, cut in two and drawn apart by `gap` to make a capsule.
std::vector<Vec2> round_outline(Vec2 center, Vec2 radii, Vec2 gap) {
  constexpr int half = limits::polygon_points / 2;
  const int steps = gap == Vec2{} ? half : half - 1;
  std::vector<Vec2> points;
  for (const int side : {1, -1}) {
    for (int step = 0; step < half; ++step) {
      const Rotation turn = rotation_by(Fixed::ratio(180 * step, steps) - (gap.x != 0 ? 90 : 0));
      points.push_back(center + (gap / 2 + Vec2{radii.x * turn.cos, radii.y * turn.sin}) * side);
    }
  }
  return points;
}

Shape rectangle_shape(Vec2 size, const Placement& place) {
  const std::vector<Vec2> corners = placed({{}, {size.x, 0}, size, {0, size.y}}, place);
  const Vec2 side = corners[1] - corners[0];
  const Vec2 diagonal = corners[2] - corners[0];
  if (side.x != 0 && side.y != 0) return {Polygon{corners}};
  return {Box{abs(diagonal.x), abs(diagonal.y)}, corners[0] + diagonal / 2};
}

Shape round_shape(const Figure& figure, const Placement& place, bool upright) {
  const Vec2 half = figure.size / 2;
  const Fixed cap = min(half.x, half.y);
  const Vec2 radii = figure.kind == Figure::Kind::Capsule ? Vec2{cap, cap} : half;
  const Vec2 gap = (half - radii) * 2;
  const Vec2 center = place(half);
  const Vec2 first = place(half + Vec2{radii.x, 0}) - center;
  const Vec2 second = place(half + Vec2{0, radii.y}) - center;
  const Fixed radius = length(first);
  if (is_near(radius, length(second)) && is_near(length(first + second), length(first - second))) {
    const Vec2 axis = place(half + gap) - center;
    if (gap == Vec2{}) return {Circle{radius}, center};
    const Capsule capsule{length(axis) + 2 * radius, radius};
    if (axis.y == 0) return {capsule, center};
    if (!upright) return {capsule, center, atan2(axis.y, axis.x)};
  }
  return {Polygon{placed(round_outline(half, radii, gap), place)}};
}

}  // namespace

Fixed radians(Fixed degrees) { return pi * within_half_turn(degrees) / 180; }

Rotation rotation_by(Fixed degrees) {
  const Fixed turn = within_half_turn(degrees);
  if (turn == 0 || turn == 180) return {turn == 0 ? 1 : -1, 0};
  return abs(turn) == 90 ? Rotation{0, turn / 90} : Rotation::from_angle(radians(turn));
}

std::vector<Shape> shapes_of(const Figure& figure, const Placement& place, bool upright) {
  if (figure.is_point()) return {};
  if (figure.kind == Figure::Kind::Polygon) {
    std::vector<Shape> pieces;
    for (Polygon& piece : split_into_convex(placed(figure.points, place))) pieces.push_back({std::move(piece)});
    return pieces;
  }
  if (figure.kind == Figure::Kind::Polyline) {
    Chain chain{placed(figure.points, place)};
    chain.loop = chain.points.size() > 3 && chain.points.front() == chain.points.back();
    if (chain.loop) chain.points.pop_back();
    return {{std::move(chain)}};
  }
  if (figure.size.x == 0 || figure.size.y == 0) return {{Chain{placed({{}, figure.size}, place)}}};
  return {figure.kind == Figure::Kind::Rectangle ? rectangle_shape(figure.size, place)
                                                 : round_shape(figure, place, upright)};
}

void turn_over(Shape& shape) {
  shape.angle = pi;
  std::visit(
      [](auto& form) {
        if constexpr (requires { form.points; }) {
          for (Vec2& point : form.points) point = -point;
        }
      },
      shape.geometry);
}

void divide_lengths(Shape& shape, Fixed divisor) {
  shape.offset /= divisor;
  std::visit(
      [&](auto& form) {
        if constexpr (requires { form.points; }) {
          for (Vec2& point : form.points) point /= divisor;
        }
        if constexpr (requires { form.radius; }) form.radius /= divisor;
        if constexpr (requires { form.length; }) form.length /= divisor;
        if constexpr (requires { form.width; }) form = {form.width / divisor, form.height / divisor};
      },
      shape.geometry);
}

}  // namespace fixstep::detail::tiled
