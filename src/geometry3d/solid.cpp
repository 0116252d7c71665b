#include "geometry3d/solid.hpp"

#include "geometry3d/convex_cast.hpp"
#include "geometry3d/convex_ray.hpp"
#include "geometry3d/heightmap.hpp"
#include "geometry3d/interned.hpp"
#include "geometry3d/mesh.hpp"
#include "geometry3d/surface_cast.hpp"

namespace fixstep::detail::space {
namespace {

using Core = Convex3::Core;

Convex3 convex_of(const Point3D& /*point*/) { return {.flat = true}; }
Convex3 convex_of(const Sphere& sphere) { return Convex3::of(Core::Point, {}, sphere.radius.raw()); }
Convex3 convex_of(const Box3D& box) { return Convex3::of(Core::Box, raw(box.size) / 2); }
Convex3 convex_of(const Capsule3D& capsule) {
  const int64_t half = std::max<int64_t>(capsule.length.raw() / 2 - capsule.radius.raw(), 0);
  return Convex3::of(half == 0 ? Core::Point : Core::Segment, {0, 0, half}, capsule.radius.raw());
}
Convex3 convex_of(const Cylinder& cylinder) {
  return Convex3::of(Core::Cylinder, {cylinder.radius.raw(), cylinder.radius.raw(), cylinder.length.raw() / 2});
}

struct BuiltHull {
  explicit BuiltHull(std::vector<Vec3> given) : points(std::move(given)), data(points, HullData::Faces::Built) {}

  std::vector<Vec3> points;
  HullData data;
};

/// Faces are slow to build, and are asked for again whenever any of a body's traits changes. So equal hulls share them.
std::shared_ptr<const HullData> hull_of(const ConvexHull& hull, HullData::Faces faces) {
  if (faces == HullData::Faces::Skipped) return std::make_shared<const HullData>(hull.points, faces);
  const auto built = Interned<BuiltHull>::of([](const BuiltHull& each) { return std::tie(each.points); }, hull.points);
  return {built, &built->data};
}

/// Calls `use` with a Convex3, a MeshData or a HeightmapData.
template <class Use>
auto with_form(const Solid& solid, Use use) {
  if (const auto* convex = std::get_if<Convex3>(&solid)) return use(*convex);
  if (const auto* mesh = std::get_if<const MeshData*>(&solid)) return use(**mesh);
  return use(**std::get_if<const HeightmapData*>(&solid));
}

}  // namespace

PreparedSolid::PreparedSolid(const Geometry3D& geometry, HullData::Faces faces) {
  const auto share = [this](const auto& data) {
    solid = data.get();
    owner = data;
  };
  const auto prepare = [&]<class Form>(const Form& form) {
    if constexpr (std::same_as<Form, Mesh>) {
      share(MeshData::of(form));
    } else if constexpr (std::same_as<Form, Heightmap>) {
      share(HeightmapData::of(form));
    } else if constexpr (std::same_as<Form, ConvexHull>) {
      const std::shared_ptr<const HullData> hull = hull_of(form, faces);
      solid = hull->convex();
      center = hull->center();
      owner = hull;
    } else {
      solid = convex_of(form);
    }
  };
  std::visit(prepare, geometry);
}

Bounds3 bounds_of(const Solid& solid, const Frame& frame) {
  const Bounds3 turned = with_form(solid, [&]<class Form>(const Form& form) {
    if constexpr (std::same_as<Form, Convex3>) {
      return form.bounds(frame);
    } else {
      return Bounds3::about(frame.turn(form.bounds.center()), turned_half(frame, form.bounds.half()));
    }
  });
  return {frame.origin + turned.min, frame.origin + turned.max};
}

std::optional<Contact3> cast_ray(const Solid& target, const Path& ray, int64_t limit, Grazes grazes, Wanted wanted) {
  return with_form(target, [&]<class Form>(const Form& form) {
    if constexpr (std::same_as<Form, Convex3>) {
      return cast_ray(form, ray, grazes);
    } else {
      return cast_ray_at_surface(form, ray, limit, grazes, wanted);
    }
  });
}

std::optional<Contact3> cast_probe(const Solid& target, const Probe& probe, const Path& path, int64_t limit,
                                   Wanted wanted) {
  return with_form(target, [&]<class Form>(const Form& form) {
    if constexpr (std::same_as<Form, Convex3>) {
      return cast_probe(form, probe, path, limit, wanted);
    } else {
      return cast_probe_at_surface(form, probe, path, limit, wanted);
    }
  });
}

}  // namespace fixstep::detail::space
