// clang-format off
#include <Jolt/Jolt.h>  // It must come before Jolt's other headers.
// clang-format on
#include <Jolt/Core/Factory.h>
#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Collision/BroadPhase/BroadPhaseLayerInterfaceTable.h>
#include <Jolt/Physics/Collision/CastResult.h>
#include <Jolt/Physics/Collision/CollisionCollectorImpl.h>
#include <Jolt/Physics/Collision/RayCast.h>
#include <Jolt/Physics/Collision/Shape/BoxShape.h>
#include <Jolt/Physics/Collision/Shape/CapsuleShape.h>
#include <Jolt/Physics/Collision/Shape/ConvexHullShape.h>
#include <Jolt/Physics/Collision/Shape/CylinderShape.h>
#include <Jolt/Physics/Collision/Shape/HeightFieldShape.h>
#include <Jolt/Physics/Collision/Shape/MeshShape.h>
#include <Jolt/Physics/Collision/Shape/SphereShape.h>
#include <Jolt/Physics/Collision/ShapeCast.h>
#include <Jolt/Physics/PhysicsSystem.h>
#include <Jolt/RegisterTypes.h>

#include <stdexcept>

#include "bench/volumes/scenery.hpp"

// Jolt's y is up, so y and z change places. That is a mirror image, in which windings and rotations are reversed.
namespace fixstep::bench {
namespace {

JPH::Vec3 swapped(const Float3& v) { return {v[0], v[2], v[1]}; }
Float3 swapped(JPH::Vec3Arg v) { return {v.GetX(), v.GetZ(), v.GetY()}; }

JPH::ShapeRefC made(const JPH::ShapeSettings& settings) {
  const JPH::ShapeSettings::ShapeResult result = settings.Create();
  if (result.HasError()) throw std::runtime_error(result.GetError().c_str());
  return result.Get().GetPtr();
}

/// With no convex radius, which would round off the corners.
JPH::ShapeRefC shape_of(const Primitive& primitive) {
  const Float3& half = primitive.half;
  switch (primitive.form) {
    case Primitive::Form::Sphere:
      return made(JPH::SphereShapeSettings(half[0]));
    case Primitive::Form::Box:
      return made(JPH::BoxShapeSettings(swapped(half), 0));
    case Primitive::Form::Capsule:
      return made(JPH::CapsuleShapeSettings(half[2] - half[0], half[0]));
    case Primitive::Form::Cylinder:
      return made(JPH::CylinderShapeSettings(half[2], half[0], 0));
    case Primitive::Form::Hull:
      break;
  }
  JPH::Array<JPH::Vec3> points;
  for (const Float3& point : primitive.points) points.push_back(swapped(point));
  return made(JPH::ConvexHullShapeSettings(points, 0));
}

JPH::ShapeRefC mesh_of(const Scenery& scenery) {
  JPH::VertexList points;
  JPH::IndexedTriangleList triangles;
  for (const auto& [x, y, z] : scenery.mesh_points) points.emplace_back(x, z, y);
  for (const auto& [a, b, c] : scenery.mesh_triangles) triangles.emplace_back(a, c, b, 0);
  return made(JPH::MeshShapeSettings(std::move(points), std::move(triangles)));
}

class JoltSpace : public Space {
 public:
  explicit JoltSpace(const Scenery& scenery) {
    layers_.MapObjectToBroadPhaseLayer(0, JPH::BroadPhaseLayer(0));
    system_.Init(static_cast<JPH::uint>(scenery.primitives.size() + 2), 0, 16, 16, layers_, layer_filter_,
                 pair_filter_);
    for (const Primitive& primitive : scenery.primitives) {
      const auto [x, y, z, w] = primitive.rotation;
      add(shape_of(primitive), swapped(primitive.position), JPH::Quat(-x, -z, -y, w).Normalized());
    }
    if (scenery.terrain_side != 0) {
      add(made(JPH::HeightFieldShapeSettings(scenery.heights.data(), JPH::Vec3::sZero(), JPH::Vec3::sOne(),
                                             scenery.terrain_side)));
    }
    if (!scenery.mesh_points.empty()) add(mesh_of(scenery));
    system_.OptimizeBroadPhase();
  }

  [[nodiscard]] std::optional<Answer> cast_ray(const Move& move) const override {
    const JPH::RRayCast ray(swapped(move.from), swapped(move.to) - swapped(move.from));
    JPH::RayCastResult hit;
    if (!system_.GetNarrowPhaseQueryNoLock().CastRay(ray, hit)) return {};
    const JPH::Body* body = system_.GetBodyLockInterfaceNoLock().TryGetBody(hit.mBodyID);
    return Answer{hit.mFraction,
                  swapped(body->GetWorldSpaceSurfaceNormal(hit.mSubShapeID2, ray.GetPointOnRay(hit.mFraction)))};
  }

  [[nodiscard]] std::optional<Answer> cast_capsule(const Move& move) const override {
    const JPH::Vec3 from = swapped(move.from);
    const JPH::RShapeCast cast(capsule_, JPH::Vec3::sOne(), JPH::RMat44::sTranslation(from), swapped(move.to) - from);
    JPH::ClosestHitCollisionCollector<JPH::CastShapeCollector> closest;
    system_.GetNarrowPhaseQueryNoLock().CastShape(cast, settings_, from, closest);
    if (!closest.HadHit()) return {};
    return Answer{closest.mHit.mFraction, swapped(-closest.mHit.mPenetrationAxis.Normalized())};
  }

 private:
  void add(const JPH::Shape* shape, JPH::Vec3Arg at = JPH::Vec3::sZero(), JPH::QuatArg turn = JPH::Quat::sIdentity()) {
    system_.GetBodyInterface().CreateAndAddBody({shape, at, turn, JPH::EMotionType::Static, 0},
                                                JPH::EActivation::DontActivate);
    // Each body that is added alone takes a node of the broadphase, of which there are few, until the next rebuild.
    if (system_.GetNumBodies() % 1024 == 0) system_.OptimizeBroadPhase();
  }

  static JPH::ShapeCastSettings quickest_settings() {
    JPH::ShapeCastSettings settings;
    settings.mUseShrunkenShapeAndConvexRadius = true;  // The capsule is then a segment with a radius, and still exact.
    return settings;
  }

  JPH::BroadPhaseLayerInterfaceTable layers_{1, 1};
  JPH::ObjectVsBroadPhaseLayerFilter layer_filter_;
  JPH::ObjectLayerPairFilter pair_filter_;
  JPH::PhysicsSystem system_;
  JPH::ShapeRefC capsule_ = made(JPH::CapsuleShapeSettings(capsule_length / 2 - capsule_radius, capsule_radius));
  JPH::ShapeCastSettings settings_ = quickest_settings();
};

}  // namespace

SpaceEngine jolt_engine() {
  JPH::RegisterDefaultAllocator();
  static JPH::Factory factory;
  JPH::Factory::sInstance = &factory;
  JPH::RegisterTypes();
  return {"jolt",
          "Jolt " + std::to_string(JPH_VERSION_MAJOR) + "." + std::to_string(JPH_VERSION_MINOR) +
              ", without locks, with its broadphase optimized",
          [](const Scenery& scenery) -> std::unique_ptr<Space> { return std::make_unique<JoltSpace>(scenery); }};
}

}  // namespace fixstep::bench
