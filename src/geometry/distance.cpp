#include "geometry/distance.hpp"

namespace fixstep::detail {
namespace {

SurfacePoint on_edge(const Convex& shape, uint32_t edge, int64_t height, Vec point) {
  const Unit normal = shape.corners[edge].normal;
  return {height - shape.radius, normal, point - along(normal, height), edge};
}

SurfacePoint on_nearest_corner(const Convex& shape, Vec point) {
  uint32_t nearest = 0;
  for (uint32_t i = 1; i < shape.count(); ++i) {
    if (square(point - shape.corners[i].point) < square(point - shape.corners[nearest].point)) nearest = i;
  }
  const Polar away = polar(point - shape.corners[nearest].point);
  return {away.length - shape.radius, away.direction, shape.corners[nearest].point, nearest};
}

bool lies_over(const Convex& shape, uint32_t edge, Vec point) {
  const Vec tangent = components(perp(shape.corners[edge].normal));
  return dot_wide(point - shape.corners[edge].point, tangent) >= 0 &&
         dot_wide(point - shape.corners[shape.next(edge)].point, tangent) <= 0;
}

/// Orders directions by their angle from +x, counter-clockwise.
bool angle_less(Unit a, Unit b) {
  const auto in_lower_half = [](Unit u) { return u.y < 0 || (u.y == 0 && u.x < 0); };
  if (in_lower_half(a) != in_lower_half(b)) return in_lower_half(b);
  return cross_wide(components(a), components(b)) > 0;
}

/// Goes once round a core's edges, from the one whose normal has the least angle.
class EdgeWalk {
 public:
  explicit EdgeWalk(const Convex& shape) : shape_(shape), left_(shape.count() == 1 ? 0 : shape.count()) {
    for (uint32_t i = 1; i < left_; ++i) {
      if (angle_less(shape.corners[i].normal, corner().normal)) at_ = i;
    }
  }

  [[nodiscard]] bool done() const { return left_ == 0; }
  [[nodiscard]] uint32_t at() const { return at_; }
  [[nodiscard]] const Corner& corner() const { return shape_.corners[at_]; }
  void advance() {
    at_ = shape_.next(at_);
    --left_;
  }

 private:
  Convex shape_;
  uint32_t left_;
  uint32_t at_ = 0;
};

}  // namespace

SurfacePoint nearest_on(const Convex& shape, Vec point) {
  if (shape.count() == 1) return on_nearest_corner(shape, point);
  struct Best {
    int64_t height = INT64_MIN;
    uint32_t edge = 0;
  };
  Best any;
  Best beneath;
  for (uint32_t i = 0; i < shape.count(); ++i) {
    const int64_t height = dot(point - shape.corners[i].point, shape.corners[i].normal);
    if (height > any.height) any = {height, i};
    if (height > beneath.height && lies_over(shape, i, point)) beneath = {height, i};
  }
  // Collinear edges tie but for rounding. Prefer the one that the point lies over, as only it holds the nearest point.
  if (beneath.height >= any.height - touch_slack / 4) return on_edge(shape, beneath.edge, beneath.height, point);
  if (any.height < -touch_slack / 4) return on_edge(shape, any.edge, any.height, point);
  SurfacePoint place = on_nearest_corner(shape, point);
  // The point is all but on the corner, so the direction to it is rounding noise. Use the edge's normal.
  if (place.distance + shape.radius <= touch_slack) place.normal = shape.corners[any.edge].normal;
  return place;
}

// The edges of a sum of convex polygons are those of both, in the order of their angles.
Minkowski::Minkowski(const Convex& target, const Pose& target_pose, const Convex& probe, Unit probe_rotation)
    : target_(target), pose_(target_pose), radius_(target.radius + probe.radius) {
  const Unit half_turned = -unrotate(target_pose.rotation, probe_rotation);
  Store turned;
  for (uint32_t i = 0; i < probe.count(); ++i) {
    turned.corners[i] = {rotate(half_turned, probe.corners[i].point), rotate(half_turned, probe.corners[i].normal)};
  }
  EdgeWalk first(target);
  EdgeWalk second(Convex({turned.corners.data(), probe.count()}, 0));
  do {
    const bool from_probe =
        first.done() || (!second.done() && angle_less(second.corner().normal, first.corner().normal));
    EdgeWalk& walk = from_probe ? second : first;
    add(first.at(), second.corner().point, walk.corner().normal);
    if (!walk.done()) walk.advance();
  } while (!first.done() || !second.done());
}

void Minkowski::add(uint32_t target_corner, Vec probe_point, Unit normal) {
  target_corners_[count_] = static_cast<uint8_t>(target_corner);
  store_.corners[count_++] = {target_.corners[target_corner].point + probe_point, normal};
}

TargetPoint Minkowski::contact(const SurfacePoint& place) const {
  const uint32_t corner = target_corners_[place.corner];
  Vec point = target_.corners[corner].point + along(place.normal, target_.radius);
  const bool on_target_edge = target_corners_[shape().next(place.corner)] != corner;
  if (on_target_edge) point += place.on_core - store_.corners[place.corner].point;
  return {place.distance, rotate(pose_.rotation, place.normal), pose_.position + rotate(pose_.rotation, point)};
}

TargetPoint nearest_contact(const Convex& target, const Pose& target_pose, const Convex& probe,
                            const Pose& probe_pose) {
  const Minkowski difference(target, target_pose, probe, probe_pose.rotation);
  return difference.contact(nearest_on(difference.shape(), to_local(target_pose, probe_pose.position)));
}

}  // namespace fixstep::detail
