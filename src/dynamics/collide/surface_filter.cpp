#include "dynamics/collide/surface_filter.hpp"

#include "dynamics/collide/one_way.hpp"

namespace fixstep::detail {
namespace {

/// A kinematic body with more children than this is treated as a chain: only the two on either side are neighbors.
constexpr uint32_t children_worth_scanning = 32;

/// A static or kinematic child, against which `visitor` has a manifold.
class Ground {
 public:
  Ground(const Bodies& bodies, const NonMovingIndex& non_moving, const Proxy& ground, const Pose& pose,
         const ConvexChild& visitor)
      : bodies_(bodies),
        non_moving_(non_moving),
        proxy_(ground),
        hull_(ground.child->hull),
        pose_(pose),
        visitor_(visitor),
        weld_(Tolerances{visitor.hull, visitor.hull}.size >> 10) {}

  /// Whether the manifold's normal, which points out of the ground, comes from a feature that a neighbor hides.
  [[nodiscard]] bool is_seam(const Manifold& manifold, const Pose& visitor_pose) const {
    if (is_surely_exposed(manifold)) return false;
    const Unit normal = unrotate(pose_.rotation, manifold.normal);
    const Corner* leading = hull_.corners.data();
    for (const Corner& corner : hull_.corners) {
      if (max_norm(components(corner.normal) / 2 - components(normal) / 2) < (unit_one >> 40))
        return is_buried(corner, manifold, visitor_pose);
      if (dot(corner.point - leading->point, normal) > 0) leading = &corner;
    }
    // A corner is on the outer surface only where no neighbor that shares it reaches past it.
    const Vec corner = pose_.position + rotate(pose_.rotation, leading->point);
    const bool rounded = hull_.is_rounded_polygon();
    const auto surface = [&] { return corner + along(manifold.normal, hull_.radius); };
    return any_neighbor_at(rounded ? surface() : corner, [&](const Hull& hull, const Pose& pose) {
      const int64_t reach =
          dot(pose.position - corner, manifold.normal) - lowest_along(hull, unrotate(pose.rotation, -manifold.normal));
      // A rounded polygon's core lies below its surface, so there it is the surfaces that must meet.
      if (rounded || hull.is_rounded_polygon())
        return reach + hull.radius - hull_.radius > 16 && depth_in(hull, pose, surface()) >= -weld_;
      return reach > 16 && depth_in(hull, pose, corner) >= -weld_ + hull.radius;
    });
  }

  /// The manifold against the best of the exposed faces that the visitor is in front of.
  [[nodiscard]] Manifold on_exposed_face(const Pose& visitor_pose, int64_t margin) const {
    const Vec centroid = unrotate(
        pose_.rotation, visitor_pose.position + rotate(visitor_pose.rotation, visitor_.hull.centroid) - pose_.position);
    Manifold best{{}, INT64_MIN};
    for (uint32_t face = 0; face < hull_.corners.size(); ++face) {
      const Corner& corner = hull_.corners[face];
      if (dot(centroid - corner.point, corner.normal) <= 0) continue;
      const Manifold manifold = collide_with_face(hull_, pose_, face, visitor_.hull, visitor_pose, margin);
      if (manifold.count != 0 && manifold.gap > best.gap && !is_buried(corner, manifold, visitor_pose)) best = manifold;
    }
    return best;
  }

 private:
  /// A fast path: a circle meets one point of the ground, and most often no other static child is near that point.
  [[nodiscard]] bool is_surely_exposed(const Manifold& manifold) const {
    if (!visitor_.hull.is_circle() || proxy_.child->motion_type != MotionType::Static) return false;
    const Vec point = pose_.position + manifold.points[0].point;
    const int64_t radius = abs64(manifold.points[0].separation) / 2 + hull_.radius + 4 * weld_ + 64;
    return is_only_static_near(bodies_, non_moving_, proxy_, point, radius);
  }

  /// How far inside a hull a point is; negative outside.
  static int64_t depth_in(const Hull& hull, const Pose& pose, Vec point) {
    static const Hull dot_hull = make_circle({}, 0);
    return -collide(hull, pose, dot_hull, {point, {}}, INT64_MIN).gap;
  }

  /// Whether solid neighbors lie against the face both at the manifold and where it is nearest the visitor's centroid.
  /// A tip that has sunk into a floor meets a wall below the floor's surface, and that wall is no seam.
  [[nodiscard]] bool is_buried(const Corner& face, const Manifold& manifold, const Pose& visitor_pose) const {
    const Vec middle =
        manifold.count == 2 ? (manifold.points[0].point + manifold.points[1].point) / 2 : manifold.points[0].point;
    const Unit tangent = perp(face.normal);
    const Corner& next = &face == &hull_.corners.back() ? hull_.corners.front() : *(&face + 1);
    const int64_t length = dot(next.point - face.point, tangent);
    if (!is_covered(face, length, unrotate(pose_.rotation, middle))) return false;
    const Vec centroid = unrotate(
        pose_.rotation, visitor_pose.position + rotate(visitor_pose.rotation, visitor_.hull.centroid) - pose_.position);
    const int64_t offset = std::clamp<int64_t>(dot(centroid - face.point, tangent), 0, length);
    return is_covered(face, length, face.point + along(tangent, offset));
  }

  /// Whether a solid neighbor lies against the face where `place`, in the ground's own frame, projects onto it.
  [[nodiscard]] bool is_covered(const Corner& face, int64_t length, Vec place) const {
    const auto above = [&](Vec point, int64_t lift) {
      const int64_t height = dot(point - face.point, face.normal) - hull_.radius;
      return pose_.position + rotate(pose_.rotation, point + along(face.normal, lift - height));
    };
    const auto holds = [&](const Hull& hull, const Pose& pose, Vec point) {
      return hull.corners.size() > 2 && depth_in(hull, pose, point) >= -weld_ / 2;
    };
    const Vec outside = above(place, 2 * weld_);
    if (any_neighbor_at(outside, [&](const Hull& hull, const Pose& pose) { return holds(hull, pose, outside); }))
      return true;

    // A slope's tile tapers to nothing at the corner of the tile under it, so look for it a little way in too.
    const Unit tangent = perp(face.normal);
    const int64_t offset = dot(place - face.point, tangent);
    const int64_t inset = std::min(64 * weld_, length / 2);
    if (offset >= inset && offset <= length - inset) return false;
    const Vec inner = above(face.point + along(tangent, offset < inset ? inset : length - inset), 2 * weld_);
    const Vec tip = above(face.point + along(tangent, offset < inset ? 0 : length), 0);
    return any_neighbor_at(
        inner, [&](const Hull& hull, const Pose& pose) { return holds(hull, pose, inner) && holds(hull, pose, tip); });
  }

  template <class Test>
  [[nodiscard]] bool any_neighbor_at(Vec point, Test test) const {
    const auto hides = [&](const ConvexChild& child, uint32_t slot, const Pose& pose) {
      const bool itself = slot == proxy_.slot && child.index == proxy_.child->index;
      const bool blocks = !child.sensor && (!child.one_way || proxy_.child->one_way) && filters_pass(child, visitor_);
      return !itself && blocks && test(child.hull, pose);
    };
    if (proxy_.child->motion_type == MotionType::Static) {
      const Vec reach{weld_, weld_};
      return !non_moving_.boxes().query({fixed(point - reach), fixed(point + reach)}, [&](uint32_t entry) {
        const ConvexChild& child = non_moving_.child_of(bodies_, entry);
        const uint32_t slot = non_moving_.slot_of(entry);
        return child.motion_type != MotionType::Static || !hides(child, slot, bodies_.pose(slot));
      });
    }
    const std::vector<ConvexChild>& children = proxy_.child->body->children;
    const auto own = [&](const ConvexChild& child) { return hides(child, proxy_.slot, pose_); };
    if (children.size() <= children_worth_scanning) return std::any_of(children.begin(), children.end(), own);
    const size_t index = proxy_.child->index;
    return own(children[(index + 1) % children.size()]) ||
           own(children[(index + children.size() - 1) % children.size()]);
  }

  const Bodies& bodies_;
  const NonMovingIndex& non_moving_;
  const Proxy& proxy_;
  const Hull& hull_;
  Pose pose_;
  const ConvexChild& visitor_;
  int64_t weld_;  ///< Tiles this close are joined.
};

bool may_have_seams(const ConvexChild& child) {
  if (child.hull.is_circle()) return false;
  return child.motion_type == MotionType::Static ||
         (child.motion_type == MotionType::Kinematic && child.body->children.size() > 1);
}

}  // namespace

bool is_only_static_near(const Bodies& bodies, const NonMovingIndex& non_moving, const Proxy& own, Vec point,
                         int64_t radius) {
  return non_moving.boxes().query({fixed(point - Vec{radius, radius}), fixed(point + Vec{radius, radius})},
                                  [&](uint32_t entry) {
                                    const ConvexChild& child = non_moving.child_of(bodies, entry);
                                    return child.motion_type != MotionType::Static ||
                                           (&child == own.child && non_moving.slot_of(entry) == own.slot);
                                  });
}

bool SurfaceFilter::revise(Manifold& manifold, const Pose& pose_a, const Pose& pose_b) const {
  if (manifold.count == 0) return false;
  const Tolerances tolerances{a_.child->hull, b_.child->hull};
  bool revised = false;
  if (may_have_seams(*a_.child)) {
    const Ground ground{bodies_, non_moving_, a_, pose_a, *b_.child};
    revised = ground.is_seam(manifold, pose_b);
    if (revised) manifold = ground.on_exposed_face(pose_b, tolerances.margin());
  } else if (may_have_seams(*b_.child)) {
    const Ground ground{bodies_, non_moving_, b_, pose_b, *a_.child};
    const Vec offset = pose_b.position - pose_a.position;
    revised = ground.is_seam(reversed(manifold, offset), pose_a);
    if (revised) manifold = reversed(ground.on_exposed_face(pose_a, tolerances.margin()), -offset);
  }
  if (manifold.count == 0) return true;
  const int64_t separation = manifold.least_separation();
  if (lets_through(*a_.child, pose_a, manifold.normal, separation, tolerances) ||
      lets_through(*b_.child, pose_b, -manifold.normal, separation, tolerances)) {
    manifold.count = 0;
    return true;
  }
  return revised;
}

}  // namespace fixstep::detail
