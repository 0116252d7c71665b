#include "geometry3d/penetration.hpp"

#include "geometry3d/approach.hpp"
#include "geometry3d/hull_builder.hpp"

namespace fixstep::detail::space {
namespace {

/// Asks for support points, relative to one point, and keeps the direction in which they are nearest.
class Sounding {
 public:
  Sounding(const Minkowski3& difference, const Raw3& point) : difference_(difference), point_(point) {}

  Raw3 toward(const Unit3& direction) {
    const Raw3 vertex = difference_.support(direction).point - point_;
    const int64_t depth = dot(vertex, direction);
    if (depth < best.depth - Minkowski3::tolerance) best = {direction, depth};
    return vertex;
  }

  /// Of the two support points across a plane through `base`, the farther from it. None if there is no width that way.
  std::optional<Raw3> across(const Unit3& normal, const Raw3& base) {
    const Raw3 front = toward(normal);
    const Raw3 back = toward(-normal);
    if (dot(front - back, normal) <= Minkowski3::tolerance) return {};
    return dot(front - base, normal) >= dot(base - back, normal) ? front : back;
  }

  /// None if the difference is flat. The way out is then straight off it, and has been found.
  std::optional<std::array<Raw3, 4>> tetrahedron() {
    const Raw3 a = toward({});
    const std::optional<Raw3> b = across({}, a);
    const std::optional<Raw3> c = b ? across(perpendicular(*b - a), a) : b;
    if (!b || !c) return {};
    const std::optional<Raw3> d = across(polar(shrunk(cross_wide(*b - a, *c - a))).direction, a);
    if (!d) return {};
    return std::array{a, *b, *c, *d};
  }

  WayOut best;

 private:
  const Minkowski3& difference_;
  Raw3 point_;
};

/// The contact that a way out of the cores' difference gives. `cores` has found how far `point` is from that.
Contact3 contact_of(const Minkowski3& difference, const Raw3& point, const Approach& cores, const WayOut& out) {
  const int64_t depth = difference.unscaled(out.depth + difference.radius());
  if (out.depth < -Minkowski3::tolerance && cores.apart())
    return {-depth, out.normal, difference.surface_point(cores.nearest_on_target(), out.normal)};
  // From any place straight out along the normal, the nearest point is the deepest one.
  const int64_t bound = difference.scaled(difference.bound());
  Approach outside(difference, point + along(out.normal, out.depth + (bound >> 16)));
  outside.advance(bound);
  return {-depth, out.normal, difference.surface_point(outside.nearest_on_target(), out.normal)};
}

}  // namespace

WayOut way_out(const Minkowski3& difference, const Raw3& point, int64_t enough) {
  Sounding sounding(difference, point);
  const std::optional<std::array<Raw3, 4>> start = sounding.tetrahedron();
  if (!start) return sounding.best;
  HullBuilder inner(*start);
  // Only a point near a cylinder's axis takes them all, and then each way out is nearly as good as the best.
  constexpr int most_iterations = 200;
  for (int iteration = 0; iteration < most_iterations; ++iteration) {
    const std::span<const HullBuilder::Face> faces = inner.faces();
    const HullBuilder::Face& nearest =
        *std::min_element(faces.begin(), faces.end(), [](const auto& a, const auto& b) { return a.offset < b.offset; });
    if (nearest.offset > enough) break;
    const Raw3 vertex = sounding.toward(nearest.normal);
    if (sounding.best.depth - nearest.offset <= 2 * Minkowski3::tolerance || !inner.add(vertex)) break;
  }
  return sounding.best;
}

std::optional<Contact3> penetration(const Minkowski3& difference, const Raw3& position, Wanted wanted) {
  if (max_norm(position) > difference.bound()) return {};
  const Raw3 point = difference.scaled(position);
  const int64_t radius = difference.radius();
  const int64_t slack = difference.slack();
  Approach cores(difference, point);
  if (!cores.advance(std::max<int64_t>(radius - slack, 0))) return {};
  const Contact3 some{-2 * touch_slack};
  if (wanted == Wanted::Any && radius != 0) return some;

  const WayOut out = cores.apart() && radius != 0
                         ? WayOut{cores.normal(), -cores.distance()}
                         : way_out(difference, point, wanted == Wanted::Any ? slack : INT64_MAX);
  if (radius == 0 && out.depth <= slack) return {};
  return wanted == Wanted::Any ? some : contact_of(difference, point, cores, out);
}

std::optional<Contact3> touch_or_penetration(const Minkowski3& difference, const Raw3& position) {
  if (max_norm(position) > difference.bound()) return {};
  const Raw3 point = difference.scaled(position);
  Approach cores(difference, point);
  if (!cores.advance(difference.slack())) return {};
  return contact_of(difference, point, cores,
                    cores.apart() ? WayOut{cores.normal(), -cores.distance()} : way_out(difference, point));
}

}  // namespace fixstep::detail::space
