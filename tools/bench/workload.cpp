#include "bench/workload.hpp"

#include <stdexcept>
#include <utility>

namespace fixstep::bench {
namespace {

// Box2D's limit.
constexpr size_t most_corners = 8;

bool is_centered(const std::vector<Point>& polygon) {
  Point moment;
  double area = 0;
  Point a = polygon.back();
  for (const Point b : polygon) {
    const double triangle = a.x * b.y - a.y * b.x;
    area += triangle;
    moment = moment + (triangle / 3) * (a + b);
    a = b;
  }
  return length(moment) <= 1e-4 * std::abs(area) * length(a);
}

std::optional<Outline> to_outline(const Geometry& geometry) {
  if (const auto* circle = std::get_if<Circle>(&geometry)) return Outline{{Point{}}, circle->radius.to_double()};
  if (const auto* box = std::get_if<Box>(&geometry)) {
    const auto [x, y] = 0.5 * to_point({box->width, box->height});
    return Outline{{{-x, -y}, {x, -y}, {x, y}, {-x, y}}};
  }
  if (const auto* capsule = std::get_if<Capsule>(&geometry)) {
    const double radius = capsule->radius.to_double();
    const double x = capsule->length.to_double() / 2 - radius;
    return x > 0 ? Outline{{{-x, 0}, {x, 0}}, radius} : Outline{{Point{}}, radius};
  }
  const auto* polygon = std::get_if<Polygon>(&geometry);
  if (polygon == nullptr || polygon->points.size() < 3 || polygon->points.size() > most_corners) return {};
  Outline outline;
  for (const Vec2 point : polygon->points) outline.core.push_back(to_point(point));
  if (!is_centered(outline.core)) return {};
  return outline;
}

template <class T>
T take(Setting<T>& setting, const std::type_identity_t<T>& fallback = {}) {
  return std::exchange(setting, {}).value_or(fallback);
}

// Moves each setting that the model supports out of `def`. Empty if any is left, since the peers could not build the
// same body.
std::optional<ModelBody> to_model_body(BodyDef def, Response world_response) {
  const auto outline = def.shape ? to_outline(take(def.shape)) : std::nullopt;
  const BodyType type = take(def.type, BodyType::Dynamic);
  const Response response = take(def.response, world_response);
  if (!outline || type == BodyType::Kinematic || response == Response::Slide || response == Response::Bounce) return {};

  ModelBody body{.dynamic = type == BodyType::Dynamic,
                 .start = {to_point(take(def.position)), take(def.angle).to_double(), to_point(take(def.velocity)),
                           take(def.angular_velocity).to_double()},
                 .outline = *outline,
                 .mass = take(def.mass, 1).to_double(),
                 .restitution = take(def.restitution).to_double(),
                 .friction = take(def.friction).to_double(),
                 .linear_damping = take(def.linear_damping).to_double(),
                 .angular_damping = take(def.angular_damping).to_double(),
                 .ground_friction = take(def.ground_friction).to_double()};
  body.inertia = def.inertia ? take(def.inertia).to_double() : body.mass * unit_inertia(body.outline);
  if (response == Response::Push) body.inertia = body.restitution = body.friction = 0;
  if (!body.dynamic) body.ground_friction = 0;
  take(def.key);
  if (def != BodyDef{}) return {};
  return body;
}

Model to_model(const detail::SceneContents& scene, const std::string& file) {
  const auto refusal = [&](const std::string& what) {
    return std::runtime_error(file + ": the peers cannot be given " + what + "; see docs/building.md");
  };
  const WorldSettings& world = scene.settings;
  if (!scene.joints.empty()) throw refusal("joints");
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
    if (!body) throw refusal("the shape or a setting of bodies[" + std::to_string(model.bodies.size()) + "]");
    model.bodies.push_back(std::move(*body));
  }
  for (const auto& entry : scene.commands.entries) {
    const Command command = scene.commands.command(entry);
    const auto* flick = std::get_if<SetVelocity>(&command);
    if (flick == nullptr || flick->body.index >= scene.bodies.size()) throw refusal("commands other than set_velocity");
    model.orders.push_back({entry.tick, flick->body.index, to_point(flick->value)});
  }
  return model;
}

}  // namespace

Workload load_workload(const std::filesystem::path& file) {
  Workload workload{file.stem().string(), detail::SceneContents::of(load_scene(file))};
  for (BodyDef& body : workload.scene.bodies) body.name.reset();
  workload.model = to_model(workload.scene, file.string());
  return workload;
}

}  // namespace fixstep::bench
