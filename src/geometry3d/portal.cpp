#include "geometry3d/portal.hpp"

// Seen along the line, the line is the origin of a plane. A portal is a triangle of support points about that origin.
// Each step moves it nearer, by swapping one corner for the support point in front of it: this is the simplex method.
// Every test is an exact sign of a 2D cross product.
namespace fixstep::detail::space {
namespace {

/// A vertex in the line's frame, in which the line comes down the z axis from the origin.
struct Seen {
  Vertex vertex;
  [[nodiscard]] Vec flat() const { return {vertex.point.x, vertex.point.y}; }
};

using Portal = std::array<Seen, 3>;

class LineView {
 public:
  LineView(const Minkowski3& difference, const Raw3& start, const Unit3& direction)
      : difference_(difference), start_(start) {
    frame_.z = -direction;
    frame_.x = perpendicular(components(direction) / 2);
    frame_.y = as_unit(cross(components(frame_.z), frame_.x));
  }

  [[nodiscard]] Unit3 to_target(const Unit3& direction) const { return rotate(frame_, direction); }
  [[nodiscard]] Seen support(const Unit3& direction) const {
    const Vertex vertex = difference_.support(to_target(direction));
    return {{unrotate(frame_, vertex.point - start_), vertex.on_target}};
  }

 private:
  const Minkowski3& difference_;
  Raw3 start_;
  Matrix3 frame_;
};

/// Whether the origin is to the left of an edge. It is taken to lie at (e, e^2) for a vanishing e, so that it is on no
/// edge: each step then gains, and none is repeated.
bool has_on_left(const Seen& from, const Seen& to) {
  const Int128 area = cross_wide(from.flat(), to.flat());
  const Vec edge = to.flat() - from.flat();
  return area != 0 ? area > 0 : edge.y != 0 ? edge.y < 0 : edge.x > 0;
}

bool surrounds_origin(const Portal& portal) {
  return has_on_left(portal[0], portal[1]) && has_on_left(portal[1], portal[2]) && has_on_left(portal[2], portal[0]);
}

/// Grows a polygon inside the outline until the origin is deeper in it than `slack`, or is shown not to be. It does the
/// same for the greater `depth`, and sets `deep` to the answer.
std::optional<Portal> first_portal(const LineView& view, int64_t slack, int64_t depth, bool& deep) {
  struct Side {
    Seen start;
    Unit normal;
    int64_t depth = 0;
  };
  std::array<Side, 48> sides;
  size_t count = 2;
  const auto measure = [&](size_t place) {
    Side& side = sides[place];
    side.normal = -perp(polar(sides[(place + 1) % count].start.flat() - side.start.flat()).direction);
    side.depth = dot(side.start.flat(), side.normal);
  };
  sides[0].start = view.support({unit_one, 0, 0});
  sides[1].start = view.support({-unit_one, 0, 0});
  if (sides[0].start.flat().x <= slack || sides[1].start.flat().x >= -slack) return {};
  measure(0);
  measure(1);
  for (int64_t at_most = INT64_MAX;;) {
    size_t nearest = 0;
    for (size_t place = 1; place < count; ++place)
      nearest = sides[place].depth < sides[nearest].depth ? place : nearest;
    const Side& side = sides[nearest];
    deep = side.depth > depth;
    if (deep || (side.depth > slack && count == sides.size())) break;
    const Seen beyond = view.support({side.normal.x, side.normal.y, 0});
    at_most = std::min(at_most, dot(beyond.flat(), side.normal));
    if (at_most <= slack + Minkowski3::tolerance || count == sides.size()) return {};
    if (side.depth > slack && at_most <= depth + Minkowski3::tolerance) break;
    for (size_t place = count++; place > nearest + 1; --place) sides[place] = sides[place - 1];
    sides[nearest + 1].start = beyond;
    measure(nearest);
    measure(nearest + 1);
  }
  for (size_t place = 2; place < count; ++place) {
    const Portal portal{sides[0].start, sides[place - 1].start, sides[place].start};
    if (surrounds_origin(portal)) return portal;
  }
  return {};
}

Unit3 normal_of(const Portal& portal) {
  const Raw3& a = portal[0].vertex.point;
  return polar(shrunk(cross_wide(portal[1].vertex.point - a, portal[2].vertex.point - a))).direction;
}

bool swap_in(Portal& portal, const Seen& corner) {
  for (size_t place = 0; place < 3; ++place) {
    Portal changed = portal;
    changed[place] = corner;
    if (!surrounds_origin(changed)) continue;
    portal = changed;
    return true;
  }
  return false;
}

}  // namespace

std::optional<LineEntry> entry_of_line(const Minkowski3& difference, const Raw3& start, const Unit3& direction,
                                       int64_t depth) {
  const LineView view(difference, start, direction);
  bool deep = false;
  std::optional<Portal> portal = first_portal(view, difference.slack(), depth, deep);
  if (!portal) return {};
  Unit3 normal = normal_of(*portal);
  constexpr int most_iterations = 250;
  for (int iteration = 0; iteration < most_iterations; ++iteration) {
    const Seen corner = view.support(normal);
    if (dot(corner.vertex.point - (*portal)[0].vertex.point, normal) <= Minkowski3::tolerance) break;
    if (!swap_in(*portal, corner)) break;
    normal = normal_of(*portal);
  }
  const auto& [a, b, c] = *portal;
  const std::array<Int128, 3> areas = areas_about_origin(a.flat(), b.flat(), c.flat());
  return LineEntry{{-blend(a.vertex.point, b.vertex.point, c.vertex.point, areas).z, view.to_target(normal),
                    blend(a.vertex.on_target, b.vertex.on_target, c.vertex.on_target, areas)},
                   deep};
}

}  // namespace fixstep::detail::space
