// Not box2d/box2d.h, which may be version 3's.
#include <box2d/b2_body.h>
#include <box2d/b2_circle_shape.h>
#include <box2d/b2_contact.h>
#include <box2d/b2_edge_shape.h>
#include <box2d/b2_fixture.h>
#include <box2d/b2_polygon_shape.h>
#include <box2d/b2_revolute_joint.h>
#include <box2d/b2_world.h>

#include "bench/engine.hpp"

namespace fixstep::bench {
namespace {

// What Box2D's manual suggests.
constexpr int velocity_iterations = 8;
constexpr int position_iterations = 3;

float narrow(double value) { return static_cast<float>(value); }
b2Vec2 narrow(Point point) { return {narrow(point.x), narrow(point.y)}; }
Point widen(b2Vec2 vector) { return {vector.x, vector.y}; }

std::optional<std::string> refusal(const Model& model) {
  for (const Surface& surface : model.surfaces()) {
    if (surface.category > UINT16_MAX) return "its categories have only 16 bits";
  }
  return {};
}

void add_fixture(b2Body& target, b2FixtureDef def, const b2Shape& shape) {
  def.shape = &shape;
  target.CreateFixture(&def);
}

// This version has no capsule, so a box and two circles stand in.
void add_outline(b2Body& target, const b2FixtureDef& def, const Outline& outline) {
  std::vector<b2Vec2> core;
  for (const Point point : outline.core) core.push_back(narrow(point));
  b2PolygonShape polygon;
  if (core.size() > 2) {
    polygon.Set(core.data(), static_cast<int>(core.size()));
    add_fixture(target, def, polygon);
    return;
  }
  b2CircleShape circle;
  circle.m_radius = narrow(outline.radius);
  for (const b2Vec2 center : core) {
    circle.m_p = center;
    add_fixture(target, def, circle);
  }
  if (core.size() == 2) {
    const b2Vec2 half = 0.5F * (core[1] - core[0]);
    polygon.SetAsBox(half.Length(), circle.m_radius, core[0] + half, std::atan2(half.y, half.x));
    add_fixture(target, def, polygon);
  }
}

void add_faces(b2Body& target, const b2FixtureDef& def, const std::vector<ChainFace>& faces) {
  for (const ChainFace& face : faces) {
    b2EdgeShape edge;
    edge.SetOneSided(narrow(face.before), narrow(face.from), narrow(face.to), narrow(face.after));
    add_fixture(target, def, edge);
  }
}

class AverageMaterials final : public b2ContactListener {
  void BeginContact(b2Contact* contact) override {
    const b2Fixture& a = *contact->GetFixtureA();
    const b2Fixture& b = *contact->GetFixtureB();
    contact->SetRestitution((a.GetRestitution() + b.GetRestitution()) / 2);
    contact->SetFriction((a.GetFriction() + b.GetFriction()) / 2);
  }
};

struct ClosestHit final : b2RayCastCallback {
  float ReportFixture(b2Fixture* /*fixture*/, const b2Vec2& /*point*/, const b2Vec2& /*normal*/, float at) override {
    fraction = at;
    return at;  // Shortens the ray.
  }
  std::optional<double> fraction;
};

class Run final : public Simulation {
 public:
  Run(const Model& model, uint32_t /*threads*/) : model_(model), world_(narrow(model.gravity)) {
    world_.SetAllowSleeping(model.sleep);
    if (!model.has_one_material()) world_.SetContactListener(&average_materials_);
    bodies_.reserve(model.bodies.size());
    for (const ModelBody& body : model.bodies) {
      if (body.ground_friction > 0) braked_.push_back(static_cast<uint32_t>(bodies_.size()));
      bodies_.push_back(add_body(body));
    }
    for (const ModelHinge& hinge : model.hinges) add_hinge(hinge);
  }

  void set_velocity(uint32_t body, Point velocity) override { bodies_[body]->SetLinearVelocity(narrow(velocity)); }

  void step() override {
    world_.Step(narrow(model_.tick_seconds), velocity_iterations, position_iterations);
    for (const uint32_t index : braked_) {
      b2Body& body = *bodies_[index];
      if (!body.IsAwake()) continue;
      Point velocity = widen(body.GetLinearVelocity());
      double spin = body.GetAngularVelocity();
      apply_ground_friction(model_.bodies[index], model_.tick_seconds, velocity, spin);
      body.SetLinearVelocity(narrow(velocity));
      body.SetAngularVelocity(narrow(spin));
    }
  }

  [[nodiscard]] Motion motion(uint32_t index) const override {
    const b2Body& body = *bodies_[index];
    return {widen(body.GetPosition()), body.GetAngle(), widen(body.GetLinearVelocity()), body.GetAngularVelocity()};
  }

  [[nodiscard]] std::optional<double> cast_ray(Point from, Point to) const override {
    ClosestHit closest;
    world_.RayCast(&closest, narrow(from), narrow(to));
    return closest.fraction;
  }

 private:
  [[nodiscard]] b2FixtureDef fixture_def(const Surface& surface) const {
    b2FixtureDef def;
    def.restitution = narrow(surface.restitution);
    def.friction = narrow(surface.friction);
    def.filter.categoryBits = static_cast<uint16_t>(surface.category);
    def.filter.maskBits = static_cast<uint16_t>(surface.mask);
    if (!model_.has_gravity()) def.restitutionThreshold = 0;
    return def;
  }

  b2Body* add_body(const ModelBody& body) {
    b2BodyDef def;
    const bool kinematic = body.mobility == Mobility::Kinematic;
    def.type = body.is_dynamic() ? b2_dynamicBody : kinematic ? b2_kinematicBody : b2_staticBody;
    def.position = narrow(body.start.position);
    def.angle = narrow(body.start.angle);
    def.linearVelocity = narrow(body.start.velocity);
    def.angularVelocity = narrow(body.start.spin);
    def.linearDamping = narrow(body.linear_damping);
    def.angularDamping = narrow(body.angular_damping);
    b2Body* made = world_.CreateBody(&def);
    for (const ModelShape& shape : body.shapes) add_outline(*made, fixture_def(shape.surface), shape.outline);
    for (const ModelChain& chain : body.chains) {
      add_faces(*made, fixture_def(chain.surface), faces_of(model_, body, chain));
    }
    const b2MassData mass{narrow(body.mass), {0, 0}, narrow(body.inertia)};
    made->SetMassData(&mass);
    return made;
  }

  void add_hinge(const ModelHinge& hinge) {
    b2RevoluteJointDef def;
    def.bodyA = bodies_[hinge.a];
    def.bodyB = bodies_[hinge.b];
    def.localAnchorA = narrow(hinge.anchor_a);
    def.localAnchorB = narrow(hinge.anchor_b);
    def.referenceAngle = narrow(hinge.reference_angle);
    def.collideConnected = hinge.collide_connected;
    if (hinge.limits) {
      def.enableLimit = true;
      def.lowerAngle = narrow(hinge.limits->lower);
      def.upperAngle = narrow(hinge.limits->upper);
    }
    def.enableMotor = hinge.max_motor_torque > 0;
    def.motorSpeed = narrow(hinge.motor_speed);
    def.maxMotorTorque = narrow(hinge.max_motor_torque);
    world_.CreateJoint(&def);
  }

  const Model& model_;
  AverageMaterials average_materials_;
  b2World world_;
  std::vector<b2Body*> bodies_;
  std::vector<uint32_t> braked_;
};

}  // namespace

Peer box2d2_peer() {
  return {"box2d2", "Box2D 2.4, 8 velocity and 3 position iterations, always one thread" FIXSTEP_PEER_BUILD,
          start_as<Run>, refusal};
}

}  // namespace fixstep::bench
