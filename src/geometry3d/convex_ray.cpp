#include "geometry3d/convex_ray.hpp"

#include "geometry3d/convex_cast.hpp"
#include "geometry3d/surface_cast.hpp"

// Rays work with distances along the path and across it. Unlike the quadratic formula, that keeps its precision for a
// long ray or a small shape. Depth is concave along a chord, so a line grazes a shape if the middle of its chord does.
namespace fixstep::detail::space {
namespace {

/// Farther than any ray goes, and small enough to add.
constexpr int64_t far_away = int64_t{1} << 59;

/// How far a ray goes to lose a height at a positive rate.
int64_t distance_to_lose(int64_t height, int64_t rate) {
  return clamp_abs(quotient(height, rate, unit_bits), far_away);
}

int64_t half_chord(int64_t radius, int64_t offset) { return root(mul_wide(radius - offset, radius + offset)); }

/// The middle of the part of a chord that lies ahead.
Raw3 middle_of(const Path& ray, int64_t enter, int64_t leave) {
  return ray.at((std::max<int64_t>(enter, 0) + std::max<int64_t>(leave, 0)) / 2);
}

/// The part of a ray's line that is behind some planes. It compares distances as fractions, and so divides only twice.
class Clipper {
 public:
  Clipper(const Path& ray, Grazes grazes) : ray_(ray), grazes_(grazes) {}

  /// The ray starts `height` above the plane and nears it at `closing`. Returns false once it is sure to miss.
  FIXSTEP_HOT bool add(int64_t height, int64_t closing, uint32_t plane) {
    const int64_t end_height = height - portion(ray_.length, closing);
    if (!is_overlap(std::min(height, end_height))) {
      if (std::max(height, end_height) <= touch_slack) return grazes_ == Grazes::Hit;
      if (height <= touch_slack || end_height > touch_slack) return false;
    }
    if (closing > 0 && !is_overlap(height) &&
        (entered_ == no_plane || mul_wide(height, enter_.rate) > mul_wide(enter_.height, closing))) {
      enter_ = {height, closing};
      entered_ = plane;
    }
    if (closing < 0 && mul_wide(height, leave_.rate) > mul_wide(leave_.height, -closing)) leave_ = {height, -closing};
    return true;
  }

  /// Whether the line is behind all the planes anywhere from the start on, within rounding.
  [[nodiscard]] bool may_enter() const {
    return entered_ != no_plane &&
           mul_wide(enter_.height - touch_slack, leave_.rate) <= mul_wide(-leave_.height, enter_.rate);
  }
  [[nodiscard]] uint32_t entered_plane() const { return entered_; }
  [[nodiscard]] int64_t enter() const { return distance_to_lose(enter_.height, enter_.rate); }
  [[nodiscard]] int64_t leave() const { return -distance_to_lose(leave_.height, leave_.rate); }

 private:
  static constexpr uint32_t no_plane = UINT32_MAX;

  struct Crossing {
    int64_t height = -far_away;
    int64_t rate = unit_one;
  };

  const Path& ray_;
  Grazes grazes_;
  Crossing enter_;
  Crossing leave_;
  uint32_t entered_ = no_plane;
};

std::optional<Contact3> cast_at_box(const Raw3& half, const Path& ray, Grazes grazes) {
  Clipper clipper(ray, grazes);
  const Raw3 direction = components(ray.direction);
  for (uint32_t number = 0; number < 3; ++number) {
    const Axis axis = axes[number];
    const int64_t start = direction.*axis < 0 ? -(ray.from.*axis) : ray.from.*axis;
    const int64_t rate = abs64(direction.*axis);
    if (!clipper.add(-start - half.*axis, rate, number) || !clipper.add(start - half.*axis, -rate, number)) return {};
  }
  if (!clipper.may_enter()) return {};
  const int64_t enter = clipper.enter();
  const Raw3 outside = abs_each(middle_of(ray, enter, clipper.leave())) - half;
  if (grazes == Grazes::Miss && !is_overlap(std::max({outside.x, outside.y, outside.z}))) return {};
  const Axis axis = axes[clipper.entered_plane()];
  Raw3 normal;
  normal.*axis = direction.*axis < 0 ? unit_one : -unit_one;
  return Contact3{enter, as_unit(normal)};
}

std::optional<Contact3> cast_at_hull(const Convex3& hull, const Path& ray, Grazes grazes) {
  Clipper clipper(ray, grazes);
  for (uint32_t number = 0; number < hull.planes.size(); ++number) {
    const Plane& plane = hull.planes[number];
    if (!clipper.add(dot(ray.from, plane.normal) - plane.offset, ray.closing(plane.normal), number)) return {};
  }
  if (!clipper.may_enter()) return {};
  const Contact3 entry{clipper.enter(), hull.planes[clipper.entered_plane()].normal};
  if (grazes == Grazes::Hit) return entry;
  const Raw3 middle = middle_of(ray, entry.distance, clipper.leave());
  for (const Plane& plane : hull.planes) {
    if (is_overlap(dot(middle, plane.normal) - plane.offset)) continue;
    // It gets no deeper where it crosses a blade, however far from the edge. A probe's test tells that from a graze.
    const std::optional<Contact3> hit = cast_probe(hull, {Convex3{}, {}}, ray, ray.reach(), Wanted::Best);
    return hit && hit->distance >= 0 ? hit : std::nullopt;
  }
  return entry;
}

/// A surface of so few triangles that it needs no tree.
struct TriangleList {
  std::span<const Corners> triangles;

  template <class Visit>
  void trace(const BoxSweep& /*sweep*/, const int64_t& /*limit*/, Visit visit) const {
    for (uint32_t number = 0; number < triangles.size(); ++number) {
      if (!visit(triangles[number], number)) return;
    }
  }
};

std::optional<Contact3> cast_at_thin_hull(const Convex3& hull, const Path& ray, Grazes grazes) {
  std::optional<Contact3> hit =
      cast_ray_at_surface(TriangleList{hull.triangles}, ray, ray.reach(), grazes, Wanted::Best);
  if (!hit) return {};
  // As from a chain, a ray that starts on a flat hull leaves freely to either side.
  if (hull.flat && grazes == Grazes::Miss && portion(hit->distance, ray.closing(hit->normal)) <= touch_slack) return {};
  hit->triangle = 0;
  return hit;
}

std::optional<Contact3> cast_at_sphere(int64_t radius, const Raw3& from, const Unit3& direction) {
  const int64_t middle = -dot(from, direction);
  const Raw3 nearest = from + along(direction, middle);
  const Int128 offset_squared = dot_wide(nearest, nearest);
  if (offset_squared >= square(radius - touch_slack)) return {};
  const int64_t half = root(square(radius) - offset_squared);
  return Contact3{middle - half, polar(nearest - along(direction, half)).direction};
}

/// Where a ray's line crosses an endless upright tube.
struct TubeCrossing {
  int64_t enter = -far_away;
  int64_t leave = far_away;
  Unit3 normal;
};

std::optional<TubeCrossing> cross_tube(int64_t radius, const Path& ray) {
  const Vec from{ray.from.x, ray.from.y};
  const Polar flat = polar(Vec{ray.direction.x / 2, ray.direction.y / 2});
  if (flat.length == 0)
    return square(from) < square(radius - touch_slack) ? TubeCrossing{} : std::optional<TubeCrossing>{};
  const int64_t offset = cross(from, flat.direction);
  if (abs64(offset) >= radius - touch_slack) return {};
  const int64_t half = half_chord(radius, offset);
  const int64_t middle = -dot(from, flat.direction);
  const Divisor rate{flat.length};
  const auto distance = [&](int64_t in_plane) { return clamp_abs(rate.into(in_plane, unit_bits - 1), far_away); };
  const Unit normal = rotate(flat.direction, polar(Vec{-half, -offset}).direction);
  return TubeCrossing{distance(middle - half), distance(middle + half), {normal.x, normal.y, 0}};
}

std::optional<Contact3> cast_at_capsule(const Convex3& capsule, const Path& ray) {
  const std::optional<TubeCrossing> tube = cross_tube(capsule.radius, ray);
  if (!tube) return {};
  const int64_t z = ray.from.z + portion(std::max<int64_t>(tube->enter, 0), ray.direction.z);
  if (abs64(z) <= capsule.half.z)
    return tube->enter == -far_away ? std::optional<Contact3>{} : Contact3{tube->enter, tube->normal};
  return cast_at_sphere(capsule.radius, ray.from - (z < 0 ? -capsule.half : capsule.half), ray.direction);
}

std::optional<Contact3> cast_at_cylinder(const Raw3& half, const Path& ray) {
  const std::optional<TubeCrossing> tube = cross_tube(half.x, ray);
  if (!tube) return {};
  Clipper ends(ray, Grazes::Miss);
  const Unit3 up;
  if (!ends.add(ray.from.z - half.z, ray.closing(up), 0) || !ends.add(-ray.from.z - half.z, ray.closing(-up), 1))
    return {};
  Contact3 entry{tube->enter, tube->normal};
  const bool in_tube = entry.distance == -far_away || is_overlap(portion(entry.distance, ray.closing(entry.normal)));
  if (ends.may_enter() && (in_tube || ends.enter() >= entry.distance)) {
    entry = {ends.enter(), ends.entered_plane() == 0 ? up : -up};
  } else if (in_tube) {
    return {};
  }
  const int64_t leave = std::min(tube->leave, ends.leave());
  if (entry.distance > leave) return {};
  const Raw3 middle = middle_of(ray, entry.distance, leave);
  if (!is_overlap(abs64(middle.z) - half.z) || square(Vec{middle.x, middle.y}) >= square(half.x - touch_slack))
    return {};
  return entry;
}

std::optional<Contact3> entry_of_line(const Convex3& shape, const Path& ray, Grazes grazes) {
  switch (shape.core) {
    case Convex3::Core::Point:
      return shape.radius == 0 ? std::nullopt : cast_at_sphere(shape.radius, ray.from, ray.direction);
    case Convex3::Core::Segment:
      return cast_at_capsule(shape, ray);
    case Convex3::Core::Box:
      return cast_at_box(shape.half, ray, grazes);
    case Convex3::Core::Cylinder:
      return cast_at_cylinder(shape.half, ray);
    case Convex3::Core::Points:
      break;
  }
  return cast_at_hull(shape, ray, grazes);
}

}  // namespace

std::optional<Contact3> cast_ray(const Convex3& shape, const Path& ray, Grazes grazes) {
  if (!shape.triangles.empty()) return cast_at_thin_hull(shape, ray, grazes);
  const std::optional<Contact3> entry = entry_of_line(shape, ray, grazes);
  return entry ? clip_to_path(ray, *entry) : entry;
}

}  // namespace fixstep::detail::space
