#include <BulletCollision/CollisionShapes/btHeightfieldTerrainShape.h>
#include <btBulletCollisionCommon.h>

#include <algorithm>

#include "bench/volumes/scenery.hpp"

namespace fixstep::bench {
namespace {

btVector3 vector_of(const Float3& v) { return {v[0], v[1], v[2]}; }

Answer answer_of(float fraction, const btVector3& normal) { return {fraction, {normal.x(), normal.y(), normal.z()}}; }

std::unique_ptr<btCollisionShape> shape_of(const Primitive& primitive) {
  const Float3& half = primitive.half;
  // A margin would round off the corners.
  const auto sharp = [](std::unique_ptr<btCollisionShape> shape) {
    shape->setMargin(0);
    return shape;
  };
  switch (primitive.form) {
    case Primitive::Form::Sphere:
      return std::make_unique<btSphereShape>(half[0]);
    case Primitive::Form::Box:
      return sharp(std::make_unique<btBoxShape>(vector_of(half)));
    case Primitive::Form::Capsule:
      return std::make_unique<btCapsuleShapeZ>(half[0], 2 * (half[2] - half[0]));
    case Primitive::Form::Cylinder:
      return sharp(std::make_unique<btCylinderShapeZ>(btVector3{half[0], half[0], half[2]}));
    case Primitive::Form::Hull:
      break;
  }
  auto hull = std::make_unique<btConvexHullShape>();
  hull->setMargin(0);
  for (const Float3& point : primitive.points) hull->addPoint(vector_of(point));
  return hull;
}

class BulletSpace : public Space {
 public:
  explicit BulletSpace(const Scenery& scenery) {
    for (const Primitive& primitive : scenery.primitives) {
      const auto [x, y, z, w] = primitive.rotation;
      add(shape_of(primitive), btTransform{btQuaternion{x, y, z, w}, vector_of(primitive.position)});
    }
    if (scenery.terrain_side != 0) add_terrain(scenery);
    if (!scenery.mesh_points.empty()) add_mesh(scenery);
    broadphase_.optimize();
  }

  [[nodiscard]] std::optional<Answer> cast_ray(const Move& move) const override {
    btCollisionWorld::ClosestRayResultCallback hit(vector_of(move.from), vector_of(move.to));
    world_.rayTest(hit.m_rayFromWorld, hit.m_rayToWorld, hit);
    if (!hit.hasHit()) return {};
    return answer_of(hit.m_closestHitFraction, hit.m_hitNormalWorld);
  }

  [[nodiscard]] std::optional<Answer> cast_capsule(const Move& move) const override {
    btCollisionWorld::ClosestConvexResultCallback hit(vector_of(move.from), vector_of(move.to));
    world_.convexSweepTest(&capsule_, placed(hit.m_convexFromWorld), placed(hit.m_convexToWorld), hit);
    if (!hit.hasHit()) return {};
    return answer_of(hit.m_closestHitFraction, hit.m_hitNormalWorld);
  }

 private:
  static btTransform placed(const btVector3& at) { return btTransform{btMatrix3x3::getIdentity(), at}; }

  void add(std::unique_ptr<btCollisionShape> shape, const btTransform& pose) {
    btCollisionObject& object = *objects_.emplace_back(std::make_unique<btCollisionObject>());
    object.setCollisionShape(shapes_.emplace_back(std::move(shape)).get());
    object.setWorldTransform(pose);
    world_.addCollisionObject(&object, btBroadphaseProxy::StaticFilter, btBroadphaseProxy::DefaultFilter);
  }

  void add_terrain(const Scenery& scenery) {
    const auto side = static_cast<int>(scenery.terrain_side);
    const auto [low, high] = std::minmax_element(scenery.heights.begin(), scenery.heights.end());
    auto terrain =
        std::make_unique<btHeightfieldTerrainShape>(side, side, scenery.heights.data(), *low, *high, 2, true);
    terrain->buildAccelerator();
    terrain->setMargin(0);
    const float middle = static_cast<float>(side - 1) / 2;
    add(std::move(terrain), placed({middle, middle, (*low + *high) / 2}));
  }

  void add_mesh(const Scenery& scenery) {
    btIndexedMesh part;
    part.m_numTriangles = static_cast<int>(scenery.mesh_triangles.size());
    part.m_triangleIndexBase = reinterpret_cast<const unsigned char*>(scenery.mesh_triangles.data());
    part.m_triangleIndexStride = sizeof(scenery.mesh_triangles[0]);
    part.m_numVertices = static_cast<int>(scenery.mesh_points.size());
    part.m_vertexBase = reinterpret_cast<const unsigned char*>(scenery.mesh_points.data());
    part.m_vertexStride = sizeof(Float3);
    triangles_.addIndexedMesh(part);
    add(std::make_unique<btBvhTriangleMeshShape>(&triangles_, true), placed({0, 0, 0}));
  }

  btTriangleIndexVertexArray triangles_;
  std::vector<std::unique_ptr<btCollisionShape>> shapes_;
  std::vector<std::unique_ptr<btCollisionObject>> objects_;
  btDefaultCollisionConfiguration configuration_;
  btCollisionDispatcher dispatcher_{&configuration_};
  btDbvtBroadphase broadphase_;
  btCollisionWorld world_{&dispatcher_, &broadphase_, &configuration_};
  btCapsuleShapeZ capsule_{capsule_radius, capsule_length - 2 * capsule_radius};
};

}  // namespace

SpaceEngine bullet_engine() {
  return {"bullet",
          "Bullet " + std::to_string(btGetVersion() / 100) + "." + std::to_string(btGetVersion() % 100) +
              ", in floats, with its broadphase optimized and its heightfield's accelerator",
          [](const Scenery& scenery) -> std::unique_ptr<Space> { return std::make_unique<BulletSpace>(scenery); }};
}

}  // namespace fixstep::bench
