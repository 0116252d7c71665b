#include "cli/render_volumes.hpp"

#include <algorithm>

#include "cli/report.hpp"
#include "fixstep/math.hpp"
#include "fixstep/queries3d.hpp"
#include "geometry3d/solid.hpp"

namespace fixstep::cli {
namespace {

constexpr int32_t outline_directions = 48;

Fixed toward(Fixed direction, Fixed low, Fixed high) { return direction < 0 ? low : high; }

Vec3 corner_toward(const Vec3& direction, const Vec3& low, const Vec3& high) {
  return {toward(direction.x, low.x, high.x), toward(direction.y, low.y, high.y), toward(direction.z, low.z, high.z)};
}

/// A geometry's farthest point in a direction of length 1.
struct Farthest {
  Vec3 direction;

  Vec3 operator()(const Point3D& /*point*/) const { return {}; }
  Vec3 operator()(const Sphere& sphere) const { return direction * sphere.radius; }
  Vec3 operator()(const Box3D& box) const { return corner_toward(direction, -box.size / 2, box.size / 2); }
  Vec3 operator()(const Capsule3D& capsule) const {
    return direction * capsule.radius + along_axis(max(capsule.length / 2 - capsule.radius, Fixed{}));
  }
  Vec3 operator()(const Cylinder& cylinder) const {
    return normalize(Vec3{direction.x, direction.y, 0}) * cylinder.radius + along_axis(cylinder.length / 2);
  }
  Vec3 operator()(const ConvexHull& hull) const {
    return *std::max_element(hull.points.begin(), hull.points.end(),
                             [&](const Vec3& a, const Vec3& b) { return dot(a, direction) < dot(b, direction); });
  }
  Vec3 operator()(const Geometry3D& surface) const {
    namespace space = detail::space;
    const space::Bounds3 box = bounds_of(space::PreparedSolid{surface, space::HullData::Faces::Skipped}.solid, {});
    return corner_toward(direction, space::fixed(box.min), space::fixed(box.max));
  }

  [[nodiscard]] Vec3 along_axis(Fixed half) const { return {0, 0, toward(direction.z, -half, half)}; }
};

std::vector<Vec2> outline_of(const Volume& volume, const Transform3D& body) {
  const Vec3 origin = body.position + body.rotation.rotate(volume.offset);
  const Quaternion rotation = body.rotation * volume.rotation;
  std::vector<Vec2> points;
  for (int32_t step = 0; step < outline_directions; ++step) {
    const Fixed angle = two_pi * step / outline_directions;
    const Farthest farthest{rotation.inverse().rotate({cos(angle), sin(angle), 0})};
    points.push_back((origin + rotation.rotate(std::visit(farthest, volume.geometry))).xy());
  }
  points.erase(std::unique(points.begin(), points.end()), points.end());
  return points;
}

}  // namespace

std::vector<VolumeOutline> volume_outlines(const World& world) {
  std::vector<VolumeOutline> outlines;
  for (const BodyId body : world.bodies()) {
    for (const Volume& volume : volumes_of(world, body)) {
      outlines.push_back({body, detail::layout_of<Geometry3D>().names[volume.geometry.index()],
                          outline_of(volume, transform_3d(world.state(body)))});
    }
  }
  return outlines;
}

}  // namespace fixstep::cli
