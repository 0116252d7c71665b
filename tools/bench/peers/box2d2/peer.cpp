// Not box2d/box2d.h, which may be version 3's.
#include <box2d/b2_body.h>
#include <box2d/b2_circle_shape.h>
#include <box2d/b2_contact.h>
#include <box2d/b2_fixture.h>
#include <box2d/b2_polygon_shape.h>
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

// This version has no capsule, so a box and two circles stand in.
void add_fixtures(b2Body& target, const ModelBody& body, bool keep_slow_bounces) {
  const auto add = [&](const b2Shape& shape) {
    b2FixtureDef def;
    def.shape = &shape;
    def.restitution = narrow(body.restitution);
    def.friction = narrow(body.friction);
    if (keep_slow_bounces) def.restitutionThreshold = 0;
    target.CreateFixture(&def);
  };
  std::vector<b2Vec2> core;
  for (const Point point : body.outline.core) core.push_back(narrow(point));
  b2PolygonShape polygon;
  if (core.size() > 2) {
    polygon.Set(core.data(), static_cast<int>(core.size()));
    add(polygon);
    return;
  }
  b2CircleShape circle;
  circle.m_radius = narrow(body.outline.radius);
  for (const b2Vec2 center : core) {
    circle.m_p = center;
    add(circle);
  }
  if (core.size() == 2) {
    polygon.SetAsBox(std::abs(core[0].x), circle.m_radius);
    add(polygon);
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
  b2Body* add_body(const ModelBody& body) {
    b2BodyDef def;
    def.type = body.dynamic ? b2_dynamicBody : b2_staticBody;
    def.position = narrow(body.start.position);
    def.angle = narrow(body.start.angle);
    def.linearVelocity = narrow(body.start.velocity);
    def.angularVelocity = narrow(body.start.spin);
    def.linearDamping = narrow(body.linear_damping);
    def.angularDamping = narrow(body.angular_damping);
    b2Body* made = world_.CreateBody(&def);
    add_fixtures(*made, body, !model_.has_gravity());
    const b2MassData mass{narrow(body.mass), {0, 0}, narrow(body.inertia)};
    made->SetMassData(&mass);
    return made;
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
          start_as<Run>};
}

}  // namespace fixstep::bench
