#include "bench/volumes/scenery.hpp"
#include "fixstep/queries3d.hpp"

namespace fixstep::bench {
namespace {

Fixed exact(float value) { return Fixed::from_raw(static_cast<int64_t>(static_cast<double>(value) * Fixed::raw_one)); }
Vec3 exact(const Float3& v) { return {exact(v[0]), exact(v[1]), exact(v[2])}; }

std::vector<Vec3> exact(const std::vector<Float3>& points) {
  std::vector<Vec3> result;
  result.reserve(points.size());
  for (const Float3& point : points) result.push_back(exact(point));
  return result;
}

Geometry3D geometry_of(const Primitive& primitive) {
  const Vec3 half = exact(primitive.half);
  switch (primitive.form) {
    case Primitive::Form::Sphere:
      return Sphere{half.x};
    case Primitive::Form::Box:
      return Box3D{2 * half};
    case Primitive::Form::Capsule:
      return Capsule3D{2 * half.z, half.x};
    case Primitive::Form::Cylinder:
      return Cylinder{2 * half.z, half.x};
    case Primitive::Form::Hull:
      break;
  }
  return ConvexHull{exact(primitive.points)};
}

class FixstepSpace : public Space {
 public:
  explicit FixstepSpace(const Scenery& scenery) {
    for (const Primitive& primitive : scenery.primitives) {
      const auto [x, y, z, w] = primitive.rotation;
      add(geometry_of(primitive), exact(primitive.position), {exact(x), exact(y), exact(z), exact(w)});
    }
    if (scenery.terrain_side != 0) {
      std::vector<Fixed> heights;
      heights.reserve(scenery.heights.size());
      for (const float height : scenery.heights) heights.push_back(exact(height));
      add(Heightmap{1, scenery.terrain_side, std::move(heights)}, {}, {});
    }
    if (!scenery.mesh_points.empty()) add(Mesh{exact(scenery.mesh_points), scenery.mesh_triangles}, {}, {});
    ray_cast_3d(world_, {});  // The first query builds the index.
  }

  [[nodiscard]] std::optional<Answer> cast_ray(const Move& move) const override {
    return answer_of(ray_cast_3d(world_, {exact(move.from), exact(move.to)}));
  }
  [[nodiscard]] std::optional<Answer> cast_capsule(const Move& move) const override {
    return answer_of(shape_cast_3d(world_, capsule_, {exact(move.from)}, exact(move.to)));
  }

 private:
  void add(Geometry3D geometry, const Vec3& at, const Quaternion& tilt) {
    world_.add({.type = BodyType::Static,
                .position = at.xy(),
                .elevation = at.z,
                .volumes = std::vector<Volume>{{std::move(geometry)}},
                .tilt = tilt});
  }

  static std::optional<Answer> answer_of(const std::optional<Hit3D>& hit) {
    if (!hit) return {};
    return Answer{hit->fraction.to_float(),
                  {hit->normal.x.to_float(), hit->normal.y.to_float(), hit->normal.z.to_float()}};
  }

  World world_;
  Geometry3D capsule_ = Capsule3D{exact(capsule_length), exact(capsule_radius)};
};

}  // namespace

SpaceEngine fixstep_engine() {
#ifdef NDEBUG
  const char* build = "one query at a time";
#else
  const char* build = "BUILT WITH ASSERTIONS: time a Release build";
#endif
  return {"fixstep", build,
          [](const Scenery& scenery) -> std::unique_ptr<Space> { return std::make_unique<FixstepSpace>(scenery); }};
}

}  // namespace fixstep::bench
