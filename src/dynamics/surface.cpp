#include "dynamics/surface.hpp"

namespace fixstep::detail {
namespace {

/// A kinematic body with more parts than this is taken for a chain, whose seams are with the parts on either side.
constexpr uint32_t parts_worth_scanning = 32;

/// A part of the level, against which `visitor` has a manifold.
class Ground {
 public:
  Ground(const Bodies& bodies, const RestingIndex& resting, const Proxy& ground, const Pose& pose, const Part& visitor)
      : bodies_(bodies),
        resting_(resting),
        proxy_(ground),
        hull_(ground.part->hull),
        pose_(pose),
        visitor_(visitor),
        weld_(Tolerances{visitor.hull, visitor.hull}.size >> 10) {}

  /// Whether the manifold's normal, which points out of the ground, comes from a feature that a neighbor hides.
  [[nodiscard]] bool is_seam(const Manifold& manifold, const Pose& visitor_pose) const {
    if (is_plainly_exposed(manifold)) return false;
    const Unit normal = unrotate(pose_.rotation, manifold.normal);
    const Corner* leading = hull_.corners.data();
    for (const Corner& corner : hull_.corners) {
      if (max_norm(components(corner.normal) / 2 - components(normal) / 2) < (unit_one >> 40))
        return is_buried(corner, manifold, visitor_pose);
      if (dot(corner.point - leading->point, normal) > 0) leading = &corner;
    }
    // A corner is on the outer surface only where no neighbor that shares it reaches past it.
    const Vec corner = pose_.position + rotate(pose_.rotation, leading->point);
    return any_neighbor_at(corner, [&](const Hull& hull, const Pose& pose) {
      const int64_t reach =
          dot(pose.position - corner, manifold.normal) - lowest_along(hull, unrotate(pose.rotation, -manifold.normal));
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
  /// A circle meets one point of the ground, and most often no other static part is near that.
  [[nodiscard]] bool is_plainly_exposed(const Manifold& manifold) const {
    if (!visitor_.hull.is_circle() || proxy_.part->motion != Motion::Static) return false;
    const Vec point = pose_.position + manifold.points[0].point;
    const int64_t room = abs64(manifold.points[0].separation) / 2 + hull_.radius + 4 * weld_ + 64;
    return is_only_static_near(bodies_, resting_, proxy_, point, room);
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
    if (!is_covered(face, unrotate(pose_.rotation, middle))) return false;
    const Corner& next = &face == &hull_.corners.back() ? hull_.corners.front() : *(&face + 1);
    const Unit tangent = perp(face.normal);
    const Vec centroid = unrotate(
        pose_.rotation, visitor_pose.position + rotate(visitor_pose.rotation, visitor_.hull.centroid) - pose_.position);
    const int64_t way =
        std::clamp<int64_t>(dot(centroid - face.point, tangent), 0, dot(next.point - face.point, tangent));
    return is_covered(face, face.point + along(tangent, way));
  }

  /// Whether a solid neighbor lies against the face, level with a place in the ground's own frame.
  [[nodiscard]] bool is_covered(const Corner& face, Vec place) const {
    const int64_t height = dot(place - face.point, face.normal) - hull_.radius;
    const Vec outside = pose_.position + rotate(pose_.rotation, place + along(face.normal, 2 * weld_ - height));
    return any_neighbor_at(outside, [&](const Hull& hull, const Pose& pose) {
      return hull.corners.size() > 2 && depth_in(hull, pose, outside) >= -weld_ / 2;
    });
  }

  template <class Test>
  [[nodiscard]] bool any_neighbor_at(Vec point, Test test) const {
    const auto hides = [&](const Part& part, uint32_t slot, const Pose& pose) {
      const bool itself = slot == proxy_.slot && part.index == proxy_.part->index;
      const bool blocks = !part.sensor && (!part.one_way || proxy_.part->one_way) && filters_pass(part, visitor_);
      return !itself && blocks && test(part.hull, pose);
    };
    if (proxy_.part->motion == Motion::Static) {
      const Vec reach{weld_, weld_};
      return !resting_.boxes().query({fixed(point - reach), fixed(point + reach)}, [&](uint32_t entry) {
        const Part& part = resting_.part_of(bodies_, entry);
        const uint32_t slot = resting_.slot_of(entry);
        return part.motion != Motion::Static || !hides(part, slot, bodies_.pose(slot));
      });
    }
    const std::vector<Part>& parts = proxy_.part->body->parts;
    const auto own = [&](const Part& part) { return hides(part, proxy_.slot, pose_); };
    if (parts.size() <= parts_worth_scanning) return std::any_of(parts.begin(), parts.end(), own);
    const size_t index = proxy_.part->index;
    return own(parts[(index + 1) % parts.size()]) || own(parts[(index + parts.size() - 1) % parts.size()]);
  }

  const Bodies& bodies_;
  const RestingIndex& resting_;
  const Proxy& proxy_;
  const Hull& hull_;
  Pose pose_;
  const Part& visitor_;
  int64_t weld_;  ///< Tiles this close are joined.
};

bool may_have_seams(const Part& part) {
  if (part.hull.is_circle()) return false;
  return part.motion == Motion::Static || (part.motion == Motion::Kinematic && part.body->parts.size() > 1);
}

/// `normal` points out of the part. What is already deep inside is passing through.
bool lets_through(const Part& part, const Pose& pose, Unit normal, int64_t separation, const Tolerances& tolerances) {
  if (!part.one_way) return false;
  return dot(normal, rotate(pose.rotation, part.up)) < unit_one / 4 ||
         separation < -tolerances.crush() - tolerances.margin();
}

}  // namespace

bool is_only_static_near(const Bodies& bodies, const RestingIndex& resting, const Proxy& own, Vec point, int64_t room) {
  return resting.boxes().query({fixed(point - Vec{room, room}), fixed(point + Vec{room, room})}, [&](uint32_t entry) {
    const Part& part = resting.part_of(bodies, entry);
    return part.motion != Motion::Static || (&part == own.part && resting.slot_of(entry) == own.slot);
  });
}

bool SurfaceFilter::revise(Manifold& manifold, const Pose& pose_a, const Pose& pose_b) const {
  if (manifold.count == 0) return false;
  const Tolerances tolerances{a_.part->hull, b_.part->hull};
  bool revised = false;
  if (may_have_seams(*a_.part)) {
    const Ground ground{bodies_, resting_, a_, pose_a, *b_.part};
    revised = ground.is_seam(manifold, pose_b);
    if (revised) manifold = ground.on_exposed_face(pose_b, tolerances.margin());
  } else if (may_have_seams(*b_.part)) {
    const Ground ground{bodies_, resting_, b_, pose_b, *a_.part};
    const Vec offset = pose_b.position - pose_a.position;
    revised = ground.is_seam(reversed(manifold, offset), pose_a);
    if (revised) manifold = reversed(ground.on_exposed_face(pose_a, tolerances.margin()), -offset);
  }
  if (manifold.count == 0) return true;
  const int64_t separation = manifold.least_separation();
  if (lets_through(*a_.part, pose_a, manifold.normal, separation, tolerances) ||
      lets_through(*b_.part, pose_b, -manifold.normal, separation, tolerances)) {
    manifold.count = 0;
    return true;
  }
  return revised;
}

}  // namespace fixstep::detail
