#include "bench/workload.hpp"

#include <algorithm>
#include <numbers>
#include <stdexcept>
#include <utility>

namespace fixstep::bench {
namespace {

// Both are Box2D's limits.
constexpr size_t most_corners = 8;
constexpr double widest_limit = 0.99 * std::numbers::pi;

// The functions below move each setting that the model supports out of a definition. They give nothing if any is left,
// since the peers could not build the same thing.
template <class T>
T take(Setting<T>& setting, const std::type_identity_t<T>& fallback = {}) {
  return std::exchange(setting, {}).value_or(fallback);
}

template <class T>
T take(T& value) {
  return std::exchange(value, {});
}

std::vector<Point> to_points(std::vector<Vec2> points, bool loop) {
  points.erase(std::unique(points.begin(), points.end()), points.end());
  if (loop && points.size() > 1 && points.back() == points.front()) points.pop_back();
  std::vector<Point> converted(points.size());
  std::transform(points.begin(), points.end(), converted.begin(), to_point);
  return converted;
}

// A chain gives its points.
Outline to_outline(const Geometry& geometry) {
  if (const auto* circle = std::get_if<Circle>(&geometry)) return {{Point{}}, circle->radius.to_double()};
  if (const auto* box = std::get_if<Box>(&geometry)) {
    const auto [x, y] = 0.5 * to_point({box->width, box->height});
    return {{{-x, -y}, {x, -y}, {x, y}, {-x, y}}};
  }
  if (const auto* capsule = std::get_if<Capsule>(&geometry)) {
    const double radius = capsule->radius.to_double();
    const double x = capsule->length.to_double() / 2 - radius;
    return x > 0 ? Outline{{{-x, 0}, {x, 0}}, radius} : Outline{{Point{}}, radius};
  }
  if (const auto* polygon = std::get_if<Polygon>(&geometry)) return {to_points(polygon->points, true)};
  const auto& chain = std::get<Chain>(geometry);
  return {to_points(chain.points, chain.loop)};
}

template <class Def>
Surface take_surface(Def& def, const Surface& inherited) {
  return {def.restitution ? take(def.restitution).to_double() : inherited.restitution,
          def.friction ? take(def.friction).to_double() : inherited.friction, take(def.category, inherited.category),
          take(def.mask, inherited.mask)};
}

bool is_rounded(const Geometry& geometry) {
  if (const auto* box = std::get_if<Box>(&geometry)) return box->corner_radius != 0;
  const auto* polygon = std::get_if<Polygon>(&geometry);
  return polygon != nullptr && polygon->corner_radius != 0;
}

bool take_shapes(BodyDef& def, Response response, ModelBody& body) {
  const Surface body_surface = take_surface(def, {});
  std::vector<Shape> shapes = take(def.shapes);
  if (def.shape) shapes.push_back({take(def.shape)});
  for (Shape& shape : shapes) {
    Surface surface = take_surface(shape, body_surface);
    if (response == Response::Push) surface.restitution = surface.friction = 0;
    const Geometry geometry = take(shape.geometry);
    const Outline outline = to_outline(geometry).placed({to_point(take(shape.offset)), take(shape.angle).to_double()});
    take(shape.tag);
    if (shape != Shape{} || is_rounded(geometry)) return false;
    if (const auto* chain = std::get_if<Chain>(&geometry)) {
      body.chains.push_back({outline.core, chain->loop, surface});
    } else {
      if (outline.core.size() > most_corners) return false;
      body.shapes.push_back({outline, surface});
    }
  }
  return true;
}

// Spreads the mass evenly over the shapes, and moves the body's origin to its center of mass.
void center_on_mass(ModelBody& body) {
  Moments sum;
  for (const ModelShape& shape : body.shapes) sum += moments_of(shape.outline);
  if (sum.area == 0) return;
  body.center = (1 / sum.area) * sum.first;
  body.inertia = body.mass * (sum.second / sum.area - dot(body.center, body.center));
  body.start.position = body.start.placement()(body.center);
  for (ModelShape& shape : body.shapes) shape.outline = shape.outline.placed({-1 * body.center, 0});
}

std::optional<ModelBody> to_model_body(BodyDef def, Response world_response) {
  const BodyType type = take(def.type, BodyType::Dynamic);
  const Response response = take(def.response, world_response);
  if (response == Response::Slide || response == Response::Bounce) return {};

  ModelBody body{.start = {to_point(take(def.position)), take(def.angle).to_double(), to_point(take(def.velocity)),
                           take(def.angular_velocity).to_double()},
                 .mass = take(def.mass, 1).to_double(),
                 .linear_damping = take(def.linear_damping).to_double(),
                 .angular_damping = take(def.angular_damping).to_double(),
                 .ground_friction = take(def.ground_friction).to_double()};
  if (!take_shapes(def, response, body)) return {};
  if (type == BodyType::Dynamic) {
    center_on_mass(body);
  } else {
    body.mobility = type == BodyType::Static ? Mobility::Static : Mobility::Kinematic;
    body.linear_damping = body.angular_damping = body.ground_friction = 0;
    if (type == BodyType::Static) body.start = {body.start.position, body.start.angle};
  }
  if (def.inertia) body.inertia = take(def.inertia).to_double();
  if (response == Response::Push) body.inertia = 0;
  take(def.key);
  if (def != BodyDef{}) return {};
  return body;
}

std::optional<ModelHinge> to_model_hinge(JointDef def, const std::vector<ModelBody>& bodies) {
  if (take(def.type) != JointType::Revolute) return {};
  ModelHinge hinge{.a = take(def.a).index,
                   .b = take(def.b).index,
                   .motor_speed = take(def.motor_speed).to_double(),
                   .max_motor_torque = take(def.max_motor_force).to_double(),
                   .collide_connected = take(def.collide_connected)};
  const ModelBody& a = bodies.at(hinge.a);
  const ModelBody& b = bodies.at(hinge.b);
  hinge.anchor_a = to_point(take(def.anchor_a)) - a.center;
  hinge.anchor_b = to_point(take(def.anchor_b)) - b.center;
  if (def.lower && def.upper) {
    hinge.limits = {take(def.lower).to_double(), take(def.upper).to_double()};
    if (hinge.limits->lower < -widest_limit || hinge.limits->upper > widest_limit) return {};
  }
  // Fixstep drops whole turns to start as near as it can to 0, or to limits that exclude 0. Some peers drop none.
  const double home = hinge.limits ? std::clamp(0.0, hinge.limits->lower, hinge.limits->upper) : 0;
  const double between = b.start.angle - a.start.angle;
  const double reference = def.reference_angle ? take(def.reference_angle).to_double() : between;
  hinge.reference_angle = between - home - std::remainder(between - reference - home, 2 * std::numbers::pi);
  if (def != JointDef{}) return {};
  return hinge;
}

// The peers' rays pass through the backs of their chains, and through shapes that a mask hides from them.
bool rays_would_differ(const Model& model) {
  const std::vector<Surface> surfaces = model.surfaces();
  const auto is_hidden = [](const Surface& surface) { return !surface.meets({}); };
  return model.has_chains() || std::any_of(surfaces.begin(), surfaces.end(), is_hidden);
}

Model to_model(const detail::SceneContents& scene, const std::string& file) {
  const auto refusal = [&](const std::string& what) {
    return std::runtime_error(file + ": the peers cannot be given " + what + "; see docs/building.md");
  };
  const WorldSettings& world = scene.settings;
  if (world.bounds) throw refusal("bounds");
  if (world.restitution_override || world.restitution_mixing != Mixing::Average ||
      world.friction_mixing != Mixing::Average) {
    throw refusal("a mixing rule other than the average");
  }
  if (scene.bodies.empty()) throw std::runtime_error(file + ": the scene has no bodies");

  Model model{.tick_seconds = 1.0 / world.tick_rate,
              .gravity = to_point(world.gravity),
              .sleep = world.sleep,
              .ticks = scene.run.ticks,
              .until_settled = scene.run.until_settled,
              .settle_speed = world.settle_speed.to_double()};
  for (const BodyDef& def : scene.bodies) {
    auto body = to_model_body(def, world.response);
    if (!body) throw refusal("a shape or a setting of bodies[" + std::to_string(model.bodies.size()) + "]");
    model.bodies.push_back(std::move(*body));
  }
  for (size_t i = 0; i < scene.joints.size(); ++i) {
    const auto hinge = to_model_hinge(scene.joints[i], model.bodies);
    if (!hinge) throw refusal("the type or a setting of joints[" + std::to_string(i) + "]");
    // A joint with no dynamic body does nothing, and Chipmunk would divide by zero on it.
    if (model.bodies[hinge->a].is_dynamic() || model.bodies[hinge->b].is_dynamic()) model.hinges.push_back(*hinge);
  }
  for (const auto& entry : scene.commands.entries) {
    const Command command = scene.commands.command(entry);
    const auto* flick = std::get_if<SetVelocity>(&command);
    if (flick == nullptr || flick->body.index >= scene.bodies.size()) throw refusal("commands other than set_velocity");
    model.orders.push_back({entry.tick, flick->body.index, to_point(flick->value)});
  }
  if (!scene.queries.empty() && rays_would_differ(model)) throw refusal("queries among chains or collision filters");
  return model;
}

}  // namespace

Workload load_workload(const std::filesystem::path& file) {
  Workload workload{file.stem().string(), detail::SceneContents::of(load_scene(file))};
  for (BodyDef& body : workload.scene.bodies) body.name.reset();
  for (JointDef& joint : workload.scene.joints) joint.name.clear();
  workload.model = to_model(workload.scene, file.string());
  return workload;
}

}  // namespace fixstep::bench
