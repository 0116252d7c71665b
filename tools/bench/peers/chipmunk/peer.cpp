#include <chipmunk/chipmunk.h>

#include "bench/engine.hpp"

namespace fixstep::bench {
namespace {

// Chipmunk's defaults suit pixels, and leave sleep off. These are Box2D's figures.
constexpr double collision_slop = 0.005;
constexpr double idle_speed = 0.05;
constexpr double seconds_to_sleep = 0.5;

cpVect vect(Point point) { return {point.x, point.y}; }
Point point(cpVect vector) { return {vector.x, vector.y}; }
const ModelBody& model_of(const cpBody* body) { return *static_cast<const ModelBody*>(cpBodyGetUserData(body)); }
const Surface& surface_of(const cpShape* shape) { return *static_cast<const Surface*>(cpShapeGetUserData(shape)); }

std::optional<std::string> refusal(const Model& model) {
  if (model.has_chains()) return "it has no continuous collision, so bodies would pass through a chain";
  return {};
}

void update_velocity_with_drag(cpBody* body, cpVect gravity, cpFloat damping, cpFloat seconds) {
  cpBodyUpdateVelocity(body, gravity, damping, seconds);
  const ModelBody& model = model_of(body);
  Point velocity = (1 / (1 + model.linear_damping * seconds)) * point(cpBodyGetVelocity(body));
  double spin = cpBodyGetAngularVelocity(body) / (1 + model.angular_damping * seconds);
  if (length(velocity) == 0 && spin == 0) return;  // Setting a velocity would keep the body awake.
  apply_ground_friction(model, seconds, velocity, spin);
  cpBodySetVelocity(body, vect(velocity));
  cpBodySetAngularVelocity(body, spin);
}

cpBool average_materials(cpArbiter* arbiter, cpSpace* /*space*/, cpDataPointer /*data*/) {
  cpShape* a = nullptr;
  cpShape* b = nullptr;
  cpArbiterGetShapes(arbiter, &a, &b);
  cpArbiterSetRestitution(arbiter, (surface_of(a).restitution + surface_of(b).restitution) / 2);
  cpArbiterSetFriction(arbiter, (surface_of(a).friction + surface_of(b).friction) / 2);
  return cpTrue;
}

cpBody* make_body(const ModelBody& model) {
  cpBody* body = model.is_dynamic() ? cpBodyNew(model.mass, model.inertia > 0 ? model.inertia : INFINITY)
                 : model.mobility == Mobility::Kinematic ? cpBodyNewKinematic()
                                                         : cpBodyNewStatic();
  cpBodySetUserData(body, const_cast<ModelBody*>(&model));
  cpBodySetPosition(body, vect(model.start.position));
  cpBodySetAngle(body, model.start.angle);
  cpBodySetVelocity(body, vect(model.start.velocity));
  cpBodySetAngularVelocity(body, model.start.spin);
  if (model.ground_friction > 0 || model.linear_damping > 0 || model.angular_damping > 0) {
    cpBodySetVelocityUpdateFunc(body, update_velocity_with_drag);
  }
  return body;
}

cpShape* make_shape(cpBody* body, const ModelShape& model) {
  std::vector<cpVect> core;
  for (const Point corner : model.outline.core) core.push_back(vect(corner));
  const double radius = model.outline.radius;
  cpShape* shape = core.size() == 1 ? cpCircleShapeNew(body, radius, core[0])
                   : core.size() == 2
                       ? cpSegmentShapeNew(body, core[0], core[1], radius)
                       : cpPolyShapeNew(body, static_cast<int>(core.size()), core.data(), cpTransformIdentity, radius);
  // Chipmunk multiplies a pair's two values, so in a scene of one material their square roots give the right result
  // without a callback.
  cpShapeSetElasticity(shape, std::sqrt(model.surface.restitution));
  cpShapeSetFriction(shape, std::sqrt(model.surface.friction));
  cpShapeSetFilter(shape, cpShapeFilterNew(CP_NO_GROUP, model.surface.category, model.surface.mask));
  cpShapeSetUserData(shape, const_cast<Surface*>(&model.surface));
  return shape;
}

class Run final : public Simulation {
 public:
  Run(const Model& model, uint32_t /*threads*/) : seconds_(model.tick_seconds), space_(cpSpaceNew()) {
    cpSpaceSetGravity(space_, vect(model.gravity));
    cpSpaceSetCollisionSlop(space_, collision_slop * model.length_unit());
    if (model.sleep) {
      cpSpaceSetIdleSpeedThreshold(space_, idle_speed * model.length_unit());
      cpSpaceSetSleepTimeThreshold(space_, seconds_to_sleep);
    }
    if (!model.has_one_material()) cpSpaceAddDefaultCollisionHandler(space_)->preSolveFunc = average_materials;
    bodies_.reserve(model.bodies.size());
    shapes_.reserve(model.bodies.size());
    for (const ModelBody& body : model.bodies) {
      bodies_.push_back(cpSpaceAddBody(space_, make_body(body)));
      for (const ModelShape& shape : body.shapes) {
        shapes_.push_back(cpSpaceAddShape(space_, make_shape(bodies_.back(), shape)));
      }
    }
    for (const ModelHinge& hinge : model.hinges) add_hinge(hinge);
  }
  ~Run() override {
    cpSpaceFree(space_);
    for (cpConstraint* constraint : constraints_) cpConstraintFree(constraint);
    for (cpShape* shape : shapes_) cpShapeFree(shape);
    for (cpBody* body : bodies_) cpBodyFree(body);
  }

  void set_velocity(uint32_t body, Point velocity) override { cpBodySetVelocity(bodies_[body], vect(velocity)); }
  void step() override { cpSpaceStep(space_, seconds_); }

  [[nodiscard]] Motion motion(uint32_t index) const override {
    const cpBody* body = bodies_[index];
    Motion motion{point(cpBodyGetPosition(body)), cpBodyGetAngle(body)};
    if (cpBodyIsSleeping(body)) return motion;
    motion.velocity = point(cpBodyGetVelocity(body));
    motion.spin = cpBodyGetAngularVelocity(body);
    return motion;
  }

  [[nodiscard]] std::optional<double> cast_ray(Point from, Point to) const override {
    cpSegmentQueryInfo hit{};
    if (cpSpaceSegmentQueryFirst(space_, vect(from), vect(to), 0, CP_SHAPE_FILTER_ALL, &hit) == nullptr) return {};
    return hit.alpha;
  }

 private:
  // The pivot, the limits and the motor are a constraint each.
  void add_hinge(const ModelHinge& hinge) {
    cpBody* a = bodies_[hinge.a];
    cpBody* b = bodies_[hinge.b];
    const auto add = [&](cpConstraint* constraint) {
      cpConstraintSetCollideBodies(constraint, hinge.collide_connected ? cpTrue : cpFalse);
      constraints_.push_back(cpSpaceAddConstraint(space_, constraint));
    };
    add(cpPivotJointNew2(a, b, vect(hinge.anchor_a), vect(hinge.anchor_b)));
    // With nothing to turn, the other two would divide by zero.
    if (std::isinf(cpBodyGetMoment(a)) && std::isinf(cpBodyGetMoment(b))) return;
    if (hinge.max_motor_torque > 0) {
      cpConstraint* motor = cpSimpleMotorNew(a, b, -hinge.motor_speed);  // Its rate is a's spin minus b's.
      cpConstraintSetMaxForce(motor, hinge.max_motor_torque);
      add(motor);
    }
    if (hinge.limits) {
      const double zero = hinge.reference_angle;
      add(cpRotaryLimitJointNew(a, b, zero + hinge.limits->lower, zero + hinge.limits->upper));
    }
  }

  double seconds_;
  cpSpace* space_;
  std::vector<cpBody*> bodies_;
  std::vector<cpShape*> shapes_;
  std::vector<cpConstraint*> constraints_;
};

}  // namespace

Peer chipmunk_peer() {
  return {"chipmunk",
          std::string("Chipmunk ") + cpVersionString + ", 10 iterations, always one thread" FIXSTEP_PEER_BUILD,
          start_as<Run>, refusal};
}

}  // namespace fixstep::bench
