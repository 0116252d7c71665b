#include "fixstep/geometry.hpp"
#include "geometry/merged_box.hpp"
#include "geometry/public_input.hpp"

namespace fixstep {
namespace detail {

void require_ordered(std::string_view field, const Aabb& box) {
  if (box.min.x <= box.max.x && box.min.y <= box.max.y) return;
  throw Error(ErrorCode::InvalidValue, std::string(field), "min must not be greater than max");
}

PlacedShape::PlacedShape(std::string_view shape_field, const Geometry& geometry, std::string_view place_field,
                         const Transform& at)
    : hulls(within_field([&] { return shape_field; }, [&] { return make_hulls(geometry); })),
      pose{checked_point(place_field, at.position),
           std::holds_alternative<Circle>(geometry) ? Unit{} : rotation_of(wrap_angle(at.angle.raw()))} {}

namespace {

/// A lower bound on the signed distance between any two shapes inside these boxes.
int64_t box_gap(const Aabb& a, const Aabb& b) {
  const Vec ahead = raw(b.min) - raw(a.max);
  const Vec behind = raw(a.min) - raw(b.max);
  return std::max({ahead.x, ahead.y, behind.x, behind.y});
}

/// A bounding volume hierarchy over a shape's hulls, each swept by a motion. It lets two long chains skip nearly all of
/// their pairs of segments.
class Runs {
 public:
  explicit Runs(const PlacedShape& shape, Vec motion = {})
      : leaves_(std::bit_ceil(shape.hulls.size())), boxes_(2 * leaves_) {
    for (size_t i = 0; i < shape.hulls.size(); ++i) {
      const Aabb box = bounding_box(shape.hulls[i], shape.pose, touch_slack);
      boxes_[leaves_ + i] = merged(box, {box.min + fixed(motion), box.max + fixed(motion)});
    }
    for (size_t node = leaves_ - 1; node >= 1; --node) {
      boxes_[node] = boxes_[2 * node + 1] ? merged(*boxes_[2 * node], *boxes_[2 * node + 1]) : boxes_[2 * node];
    }
  }

  /// Calls `visit(mine, theirs)` for the hulls whose boxes are within `reach`, which it may lower.
  template <class Visit>
  void pairs(const Runs& other, const int64_t& reach, const Visit& visit, size_t mine = 1, size_t theirs = 1) const {
    if (gap(other, mine, theirs) > reach) return;
    if (mine >= leaves_ && theirs >= other.leaves_) return visit(mine - leaves_, theirs - other.leaves_);
    const bool split_mine = theirs >= other.leaves_ || (mine < leaves_ && mine <= theirs);
    std::pair first{split_mine ? 2 * mine : mine, split_mine ? theirs : 2 * theirs};
    std::pair second{first.first + (split_mine ? 1 : 0), first.second + (split_mine ? 0 : 1)};
    if (gap(other, second.first, second.second) < gap(other, first.first, first.second)) std::swap(first, second);
    pairs(other, reach, visit, first.first, first.second);
    pairs(other, reach, visit, second.first, second.second);
  }

 private:
  [[nodiscard]] int64_t gap(const Runs& other, size_t mine, size_t theirs) const {
    return boxes_[mine] && other.boxes_[theirs] ? box_gap(*boxes_[mine], *other.boxes_[theirs]) : INT64_MAX;
  }

  size_t leaves_;
  std::vector<std::optional<Aabb>> boxes_;  ///< A binary heap; the leaves past the last hull are empty.
};

/// Its distance is `reach` if nothing is nearer.
TargetPoint nearest_within(const PlacedShape& a, const PlacedShape& b, int64_t reach) {
  TargetPoint best{reach};
  Runs(a).pairs(Runs(b), best.distance, [&](size_t i, size_t j) {
    const TargetPoint contact = nearest_contact(a.hulls[i], a.pose, b.hulls[j], b.pose);
    if (contact.distance < best.distance) best = contact;
  });
  return best;
}

void keep_first(std::optional<GeometryHit>& first, const CastPath& path, const std::optional<TargetPoint>& contact) {
  if (!contact) return;
  const Fixed fraction = fixed(path.fraction(contact->distance));
  if (!first || fraction < first->fraction) first = {fraction, fixed(contact->point), fixed(contact->normal)};
}

}  // namespace
}  // namespace detail

using namespace detail;

Separation separation(const Geometry& a, const Transform& at_a, const Geometry& b, const Transform& at_b) {
  const PlacedShape first("a", a, "at_a", at_a);
  const TargetPoint contact = nearest_within(first, {"b", b, "at_b", at_b}, INT64_MAX - 1);
  return {fixed(abs64(contact.distance) <= touch_slack ? 0 : contact.distance), fixed(contact.normal),
          fixed(contact.point), fixed(contact.point + along(contact.normal, contact.distance))};
}

bool overlaps(const Geometry& a, const Transform& at_a, const Geometry& b, const Transform& at_b) {
  const PlacedShape first("a", a, "at_a", at_a);
  return is_overlap(nearest_within(first, {"b", b, "at_b", at_b}, 0).distance);
}

bool contains(const Geometry& shape, const Transform& at, Vec2 point) {
  const PlacedShape placed("shape", shape, "at", at);
  const Vec local = to_local(placed.pose, checked_point("point", point));
  // The first hull is enough: only a chain has several, and a chain contains no point.
  return is_overlap(nearest_on(placed.hulls.front(), local).distance);
}

Aabb bounding_box(const Geometry& shape, const Transform& at) {
  const PlacedShape placed("shape", shape, "at", at);
  Aabb box = bounding_box(placed.hulls.front(), placed.pose);
  for (const Hull& hull : placed.hulls) box = merged(box, bounding_box(hull, placed.pose));
  return box;
}

std::optional<GeometryHit> ray_cast(const Ray& ray, const Geometry& target, const Transform& at) {
  const CastPath path = checked_path(ray);
  const PlacedShape placed("target", target, "at", at);
  std::optional<GeometryHit> first;
  for (const Hull& hull : placed.hulls) keep_first(first, path, cast_ray(path, hull, placed.pose));
  return first;
}

std::optional<GeometryHit> shape_cast(const Geometry& shape, const Transform& from, Vec2 to, const Geometry& target,
                                      const Transform& at) {
  const PlacedShape probe("shape", shape, "from", from);
  const CastPath path = checked_path({from.position, to});
  const PlacedShape placed("target", target, "at", at);
  std::optional<GeometryHit> first;
  Runs(placed).pairs(Runs(probe, raw(to) - path.from), 0, [&](size_t i, size_t j) {
    keep_first(first, path, cast_probe(probe.hulls[j], probe.pose.rotation, path, placed.hulls[i], placed.pose));
  });
  return first;
}

}  // namespace fixstep
