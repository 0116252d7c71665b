// Box2D's own library includes come first, so that they stay out of the namespace below.
#include <assert.h>
#include <float.h>
#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <algorithm>
#include <stdexcept>

#include "bench/checkpoint_peer.hpp"
#include "bench/engine.hpp"

// Box2D 2.4 is in the same program and has other types of the same names. C functions link from any namespace.
namespace fixstep::bench::box2d3 {

#include <box2d/box2d.h>

namespace {

constexpr int substeps = 4;
constexpr float usual_speed_limit = 400;  // A small length unit would lower it.

float narrow(double value) { return static_cast<float>(value); }
b2Vec2 narrow(Point point) { return {narrow(point.x), narrow(point.y)}; }
float average(float a, uint64_t /*material_a*/, float b, uint64_t /*material_b*/) { return (a + b) / 2; }
b2Rot rotation_by(double angle) { return {narrow(std::cos(angle)), narrow(std::sin(angle))}; }

b2ShapeDef shape_def(const Surface& surface) {
  b2ShapeDef def = b2DefaultShapeDef();
  def.material.restitution = narrow(surface.restitution);
  def.material.friction = narrow(surface.friction);
  def.filter.categoryBits = surface.category;
  def.filter.maskBits = surface.mask;
  return def;
}

void add_shape(b2BodyId id, const b2ShapeDef& def, const Outline& outline) {
  std::vector<b2Vec2> core;
  for (const Point point : outline.core) core.push_back(narrow(point));
  const float radius = narrow(outline.radius);
  if (core.size() == 1) {
    const b2Circle circle{core[0], radius};
    b2CreateCircleShape(id, &def, &circle);
  } else if (core.size() == 2) {
    const b2Capsule capsule{core[0], core[1], radius};
    b2CreateCapsuleShape(id, &def, &capsule);
  } else {
    const b2Hull hull = b2ComputeHull(core.data(), static_cast<int>(core.size()));
    const b2Polygon polygon = b2MakePolygon(&hull, radius);
    b2CreatePolygonShape(id, &def, &polygon);
  }
}

void add_faces(b2BodyId id, const b2ShapeDef& def, const std::vector<ChainFace>& faces) {
  for (const ChainFace& face : faces) {
    const b2ChainSegment segment{narrow(face.before), {narrow(face.from), narrow(face.to)}, narrow(face.after)};
    b2CreateChainSegmentShape(id, &def, &segment);
  }
}

b2BodyId add_body(b2WorldId world, const Model& model, const ModelBody& body) {
  const bool kinematic = body.mobility == Mobility::Kinematic;
  b2BodyDef def = b2DefaultBodyDef();
  def.type = body.is_dynamic() ? b2_dynamicBody : kinematic ? b2_kinematicBody : b2_staticBody;
  def.position = narrow(body.start.position);
  def.rotation = rotation_by(body.start.angle);
  def.linearVelocity = narrow(body.start.velocity);
  def.angularVelocity = narrow(body.start.spin);
  def.linearDamping = narrow(body.linear_damping);
  def.angularDamping = narrow(body.angular_damping);
  def.allowFastRotation = body.shapes.size() == 1 && body.shapes[0].outline.core.size() == 1;
  if (kinematic) def.sleepThreshold = 0;  // Sleep would stop a slow one.
  def.userData = const_cast<ModelBody*>(&body);
  const b2BodyId id = b2CreateBody(world, &def);
  for (const ModelShape& shape : body.shapes) add_shape(id, shape_def(shape.surface), shape.outline);
  for (const ModelChain& chain : body.chains) add_faces(id, shape_def(chain.surface), faces_of(model, body, chain));
  if (body.is_dynamic()) b2Body_SetMassData(id, {narrow(body.mass), {0, 0}, narrow(body.inertia)});
  return id;
}

void add_hinge(b2WorldId world, const ModelHinge& hinge, const std::vector<b2BodyId>& bodies) {
  b2RevoluteJointDef def = b2DefaultRevoluteJointDef();
  def.base.bodyIdA = bodies[hinge.a];
  def.base.bodyIdB = bodies[hinge.b];
  def.base.localFrameA = {narrow(hinge.anchor_a), rotation_by(hinge.reference_angle)};
  def.base.localFrameB = {narrow(hinge.anchor_b), rotation_by(0)};
  def.base.collideConnected = hinge.collide_connected;
  if (hinge.limits) {
    def.enableLimit = true;
    def.lowerAngle = narrow(hinge.limits->lower);
    def.upperAngle = narrow(hinge.limits->upper);
  }
  def.enableMotor = hinge.max_motor_torque > 0;
  def.motorSpeed = narrow(hinge.motor_speed);
  def.maxMotorTorque = narrow(hinge.max_motor_torque);
  b2CreateRevoluteJoint(world, &def);
}

class Run final : public Simulation, public Rewindable {
 public:
  Run(const Model& model, uint32_t threads) : seconds_(model.tick_seconds) {
    b2SetLogFcn([](const char* /*message*/) {});  // Its notes would be printed within timed ticks.
    b2SetLengthUnitsPerMeter(narrow(model.length_unit()));
    b2WorldDef def = b2DefaultWorldDef();
    def.maximumLinearSpeed = std::max(def.maximumLinearSpeed, usual_speed_limit);
    def.gravity = narrow(model.gravity);
    def.enableSleep = model.sleep;
    def.workerCount = static_cast<int>(threads);
    def.frictionCallback = average;
    def.restitutionCallback = average;
    if (!model.has_gravity()) def.restitutionThreshold = 0;
    world_ = b2CreateWorld(&def);
    bodies_.reserve(model.bodies.size());
    for (const ModelBody& body : model.bodies) {
      bodies_.push_back(add_body(world_, model, body));
      has_ground_friction_ |= body.ground_friction > 0;
    }
    for (const ModelHinge& hinge : model.hinges) add_hinge(world_, hinge, bodies_);
    b2World_RebuildStaticTree(world_);
  }
  ~Run() override { b2DestroyWorld(world_); }

  void set_velocity(uint32_t body, Point velocity) override {
    b2Body_SetLinearVelocity(bodies_[body], narrow(velocity));
  }

  void step() override {
    b2World_Step(world_, narrow(seconds_), substeps);
    if (has_ground_friction_) brake_awake_bodies();
  }

  [[nodiscard]] Motion motion(uint32_t body) const override {
    const b2BodyId id = bodies_[body];
    const b2Vec2 position = b2Body_GetPosition(id);
    const b2Rot rotation = b2Body_GetRotation(id);
    const b2Vec2 velocity = b2Body_GetLinearVelocity(id);
    return {{position.x, position.y},
            std::atan2(rotation.s, rotation.c),
            {velocity.x, velocity.y},
            b2Body_GetAngularVelocity(id)};
  }

  [[nodiscard]] std::optional<double> cast_ray(Point from, Point to) const override {
    const b2RayResult result = b2World_CastRayClosest(world_, narrow(from), narrow(to - from), b2DefaultQueryFilter());
    return result.hit ? std::optional<double>(result.fraction) : std::nullopt;
  }

  void save() override {
    const auto write = [&] { return b2World_Snapshot(world_, image_.data(), static_cast<int>(image_.size())); };
    image_size_ = write();
    if (image_size_ <= std::ssize(image_)) return;
    image_.resize(2 * static_cast<size_t>(image_size_));
    write();
  }
  void restore() override {
    if (!b2World_Restore(world_, image_.data(), image_size_)) throw std::runtime_error("Box2D refused its snapshot");
  }
  [[nodiscard]] size_t snapshot_bytes() const override { return b2World_Snapshot(world_, nullptr, 0); }

 private:
  // Far cheaper than a friction joint on each body.
  void brake_awake_bodies() {
    const b2BodyEvents events = b2World_GetBodyEvents(world_);
    for (const b2BodyMoveEvent& event : std::span(events.moveEvents, events.moveCount)) {
      const b2Vec2 old_velocity = b2Body_GetLinearVelocity(event.bodyId);
      const float old_spin = b2Body_GetAngularVelocity(event.bodyId);
      if (old_velocity.x == 0 && old_velocity.y == 0 && old_spin == 0) continue;
      Point velocity{old_velocity.x, old_velocity.y};
      double spin = old_spin;
      apply_ground_friction(*static_cast<const ModelBody*>(event.userData), seconds_, velocity, spin);
      b2Body_SetLinearVelocity(event.bodyId, narrow(velocity));
      if (old_spin != 0) b2Body_SetAngularVelocity(event.bodyId, narrow(spin));
    }
  }

  double seconds_;
  b2WorldId world_{};
  std::vector<b2BodyId> bodies_;
  std::vector<uint8_t> image_;
  int image_size_ = 0;
  bool has_ground_friction_ = false;
};

}  // namespace
}  // namespace fixstep::bench::box2d3

namespace fixstep::bench {

Peer box2d3_peer() {
  const box2d3::b2Version version = box2d3::b2GetVersion();
  return {"box2d3",
          "Box2D " + std::to_string(version.major) + "." + std::to_string(version.minor) + "." +
              std::to_string(version.revision) + ", 4 substeps" FIXSTEP_PEER_BUILD,
          start_as<box2d3::Run>};
}

}  // namespace fixstep::bench
