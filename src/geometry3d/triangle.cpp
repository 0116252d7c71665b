#include "geometry3d/triangle.hpp"

#include "geometry3d/convex_cast.hpp"

namespace fixstep::detail::space {
namespace {

/// Whether a point of a triangle's plane is inside, and clear of the edges by a margin.
bool is_inside(const Corners& triangle, const Raw3& normal, const Raw3& point, int64_t margin) {
  const Flattening flat{normal};
  const Vec a = flat(triangle[0] - point);
  const Vec b = flat(triangle[1] - point);
  const Vec c = flat(triangle[2] - point);
  const auto clear = [&](Vec from, Vec to) { return cross_wide(from, to) > mul_wide(margin, sum_norm(to - from)); };
  return clear(a, b) && clear(b, c) && clear(c, a);
}

/// The point of a triangle's edges that is seen nearest the origin, if that is within the slack.
std::optional<Raw3> point_on_edge(const Corners& triangle, const std::array<Vec, 3>& seen) {
  std::optional<Raw3> nearest;
  Int128 least = square(touch_slack + 1);
  for (size_t from = 0; from < 3; ++from) {
    const size_t to = (from + 1) % 3;
    const Vec edge = seen[to] - seen[from];
    const int64_t share = share_of(-dot_wide(seen[from], edge), square(edge));
    const Int128 squared = square(seen[from] + portion(edge, share));
    if (squared >= least) continue;
    least = squared;
    nearest = triangle[from] + portion(triangle[to] - triangle[from], share);
  }
  return nearest;
}

std::optional<Contact3> cast_at_convex(const Corners& triangle, const Probe& probe, const Path& path, int64_t limit,
                                       Wanted wanted) {
  const Bounds3 box = bounds_of(triangle);
  const Raw3 center = box.center();
  const Corners local{triangle[0] - center, triangle[1] - center, triangle[2] - center};
  const Convex3 target{.core = Convex3::Core::Points, .flat = true, .bound = sum_norm(box.half()), .points = local};
  std::optional<Contact3> contact =
      cast_probe(target, probe, {path.from - center, path.direction, path.length}, limit, wanted);
  if (contact) contact->point = contact->point + center;
  return contact;
}

}  // namespace

TriangleRay::TriangleRay(const Path& ray)
    : ray_(ray), flat_(-components(ray.direction)), start_(flat_(ray.from)), start_depth_(ray.from.*flat_.dropped) {
  const Raw3 direction = components(ray.direction);
  const Vec rise = direction.*flat_.dropped < 0 ? -flat_(direction) : flat_(direction);
  if (is_zero(rise)) return;
  const Divisor run{abs64(direction.*flat_.dropped)};
  // As `odd_portion` requires. It is exact for the slope of zero, too.
  slope_ = {run.into(rise.x, unit_bits) | 1, run.into(rise.y, unit_bits) | 1};
}

std::optional<Contact3> TriangleRay::contact(const Corners& triangle, Vec a, Vec b, Vec c) const {
  const std::array<Int128, 3> areas = areas_about_origin(a, b, c);
  if (areas[0] + areas[1] + areas[2] <= 0) return {};
  const bool inside = (areas[0] | areas[1] | areas[2]) >= 0;
  // The slack closes the seam between two meshes that are rounded differently.
  const std::optional<Raw3> on_edge = inside ? std::nullopt : point_on_edge(triangle, {a, b, c});
  if (!inside && !on_edge) return {};
  const Raw3 normal = shrunk(cross_wide(triangle[1] - triangle[0], triangle[2] - triangle[0]));
  const Unit3 facing = polar(normal).direction;
  const int64_t closing = ray_.closing(facing);
  if (is_zero(normal) || closing <= 0) return {};
  const int64_t height = dot(ray_.from - triangle[0], facing);
  // The plane is quicker, but could put a glancing hit far outside the triangle.
  if (inside && closing >= unit_one / 8)
    return clip_to_path(ray_, {quotient(height, closing, unit_bits), facing}, height);
  const Raw3 point = inside ? blend(triangle[0], triangle[1], triangle[2], areas) : *on_edge;
  const int64_t distance = dot(point - ray_.from, ray_.direction);
  // Such a line may also have crossed the triangle, and still be near its plane at a start that is past its edge.
  if (distance < -touch_slack && !is_inside(triangle, normal, ray_.from, -touch_slack)) return {};
  return clip_to_path(ray_, {distance, facing}, height);
}

ProbeTunnel::ProbeTunnel(const Probe& probe, const Path& path) : start_(path.from) {
  // One wall is parallel to the probe's axis, so that it fits a capsule or a cylinder closely.
  const Raw3 across = cross(components(probe.turn.rotation.z) / 2, path.direction);
  const Unit3 side =
      max_norm(across) > unit_one >> 10 ? polar(across).direction : perpendicular(components(path.direction) / 2);
  const std::array<Unit3, 3> normals{side, as_unit(cross(components(side), path.direction)), path.direction};
  for (size_t number = 0; number < 3; ++number) {
    const Unit3& normal = normals[number];
    const int64_t margin = probe.shape.radius + BoxSweep::slack;
    walls_[number] = {normal, dot(probe.support(-normal, 0), normal) - margin,
                      dot(probe.support(normal, 0), normal) + margin};
  }
}

bool ProbeTunnel::may_meet(const Corners& triangle, int64_t limit) const {
  const Corners local{triangle[0] - start_, triangle[1] - start_, triangle[2] - start_};
  const auto spans = [&](const Walls& walls, int64_t more) {
    const auto place = [&](const Raw3& point) {
      return static_cast<int64_t>(dot_wide(point, components(walls.normal)) >> 64) * 4;
    };
    const int64_t a = place(local[0]);
    const int64_t b = place(local[1]);
    const int64_t c = place(local[2]);
    return std::max(std::max(a, b), c) >= walls.least && std::min(std::min(a, b), c) <= walls.most + more;
  };
  return spans(walls_[0], 0) && spans(walls_[1], 0) && spans(walls_[2], limit);
}

std::optional<Contact3> cast_probe(const Corners& triangle, const Probe& probe, const Path& path, int64_t limit,
                                   Wanted wanted) {
  const auto& [a, b, c] = triangle;
  const Raw3 area = shrunk(cross_wide(b - a, c - a));
  if (is_zero(area)) return cast_at_convex(triangle, probe, path, limit, wanted);

  // The plane alone settles most triangles: the probe stays clear of it, or lands well inside.
  const Unit3 normal = polar(dot_wide(path.from - a, area) < 0 ? -area : area).direction;
  const Raw3 lowest = probe.support(-normal, 0);
  const int64_t height = dot(path.from + lowest - a, normal) - probe.shape.radius;
  if (is_overlap(height) || (probe.shape.flat && height <= touch_slack))
    return cast_at_convex(triangle, probe, path, limit, wanted);
  const int64_t closing = path.closing(normal);
  if (closing <= 0 || height - touch_slack > portion(limit, closing) || path.grazes(height, closing)) return {};
  const int64_t distance = std::min(quotient(std::max<int64_t>(height, 0), closing, unit_bits), path.reach() + 1);
  const Raw3 point = path.at(distance) + lowest - along(normal, probe.shape.radius);
  if (is_inside(triangle, area, point, 2 * touch_slack)) return clip_to_path(path, {distance, normal, point}, height);

  std::optional<Contact3> contact = cast_at_convex(triangle, probe, path, limit, wanted);
  // A box that is sunk by a rounding error would else meet the next triangle's inner edge as if it were a wall.
  if (contact && probe.shape.radius == 0 && height - portion(contact->distance, closing) >= -2 * touch_slack)
    contact->normal = normal;
  return contact;
}

std::optional<Contact3> way_off_plane(const Corners& triangle, const Probe& probe, const Raw3& position,
                                      const Contact3& overlap) {
  const auto& [a, b, c] = triangle;
  const Raw3 area = shrunk(cross_wide(b - a, c - a));
  if (is_zero(area)) return {};
  const auto toward = [&](const Unit3& normal) {
    const int64_t height = dot(position + probe.support(-normal, 0) - triangle[0], normal) - probe.shape.radius;
    return Contact3{height, normal, overlap.point, overlap.triangle};
  };
  const Contact3 front = toward(polar(area).direction);
  const Contact3 back = toward(-front.normal);
  return back.distance > front.distance + touch_slack ? back : front;
}

}  // namespace fixstep::detail::space
