#include "fixstep/debug_draw.hpp"
#include "base/containers/sort.hpp"

#include <algorithm>
#include <array>
#include <tuple>

#include "dynamics/pipeline.hpp"
#include "fixstep/math.hpp"
#include "geometry/manifold.hpp"
#include "world/commands/body_edits.hpp"
#include "world/engine.hpp"

namespace fixstep {
namespace {

using detail::Bodies;
using detail::ConvexChild;
using detail::PairKey;

/// A polygon that follows a hull's round corners in steps of at most 0.2 radians, and so to 1/200 of their radius.
std::vector<Vec2> outline_of(const detail::Hull& hull) {
  using namespace detail;
  std::vector<Vec2> points;
  Unit from = hull.corners.back().normal;
  for (const Corner& corner : hull.corners) {
    const Vec2 turn = fixed(unrotate(from, corner.normal));
    const int64_t angle = atan2(abs(turn.y), turn.x).raw();
    const int64_t steps = angle / Fixed::ratio(1, 5).raw() + 1;
    for (int64_t step = 0; step <= steps; ++step)
      points.push_back(fixed(corner.point + along(rotate(rotation_of(angle * step / steps), from), hull.radius)));
    from = corner.normal;
  }
  return points;
}

/// Draws one geometry where its shape stands in the world.
struct ShapePainter {
  DebugDraw& out;
  const DrawnShape& shape;
  Transform at;

  void operator()(const Circle& circle) const { out.circle(at.position, circle.radius, at.angle, shape); }

  void operator()(const Box& box) const {
    if (box.corner_radius != 0) return rounded(box);
    const Fixed x = box.width / 2;
    const Fixed y = box.height / 2;
    out.polygon(placed(std::array<Vec2, 4>{{{-x, -y}, {x, -y}, {x, y}, {-x, y}}}), shape);
  }

  void operator()(const Capsule& capsule) const {
    const Fixed reach = capsule.length / 2 - capsule.radius;
    if (reach <= 0) return (*this)(Circle{capsule.radius});
    const auto ends = placed(std::array<Vec2, 2>{{{-reach, 0}, {reach, 0}}});
    out.capsule(ends[0], ends[1], capsule.radius, shape);
  }

  void operator()(const Polygon& polygon) const {
    if (polygon.corner_radius != 0) return rounded(polygon);
    out.polygon(placed(polygon.points), shape);
  }

  void operator()(const Chain& chain) const { out.chain(placed(chain.points), chain.loop, shape); }

  void rounded(const Geometry& geometry) const {
    const detail::Hull hull = detail::make_hulls(geometry).front();
    if (hull.is_circle()) return (*this)(Circle{detail::fixed(hull.radius)});
    out.polygon(placed(outline_of(hull)), shape);
  }

  template <class Points>
  [[nodiscard]] Points placed(Points points) const {
    const Rotation rotation = Rotation::from_angle(at.angle);
    for (Vec2& point : points) point = at.position + rotation.rotate(point);
    return points;
  }
};

Vec2 to_world(const BodyState& body, Vec2 local) {
  return body.position + Rotation::from_angle(body.angle).rotate(local);
}

void draw_body(const World& world, BodyId body, DebugDraw& out, const DrawOptions& options) {
  const Bodies& bodies = detail::state_of(world).bodies;
  const detail::Traits& traits = bodies.archetype_of(body.index).traits;
  const BodyState state = world.state(body);
  for (uint32_t index = 0; index < traits.shapes.size(); ++index) {
    const Shape& shape = traits.shapes[index];
    const DrawnShape drawn{bodies.shape_ref(body.index, index), traits.type, state.enabled && shape.enabled,
                           state.asleep, shape.sensor.value_or(traits.sensor || traits.pocket || traits.zone)};
    if (!drawn.enabled && !options.disabled) continue;
    std::visit(ShapePainter{out, drawn, {to_world(state, shape.offset), state.angle + shape.angle}}, shape.geometry);
  }
}

void draw_joint(const World& world, JointId id, DebugDraw& out) {
  const JointDef& joint = detail::state_of(world).joints.slots[id.index].def;
  const Vec2 anchor_a = joint.a ? to_world(world.state(joint.a), joint.anchor_a) : joint.target;
  out.joint(id, joint.type, anchor_a, to_world(world.state(joint.b), joint.anchor_b));
}

void draw_particles(const detail::Particles& all, DebugDraw& out) {
  for (uint32_t slot = 0; slot < all.slots(); ++slot) {
    const detail::ParticleSystem& system = all.systems[slot];
    for (const ParticleLink& link : system.links)
      out.link(all.id(slot), system.particles[link.a.index].position, system.particles[link.b.index].position);
    for (const Particle& particle : system.particles) {
      if (particle.alive) out.particle(all.id(slot), particle.position, system.settings.radius, particle.pinned);
    }
  }
}

// The state says which shapes touch but not where, so the points are worked out again.
void draw_touch(const Bodies& bodies, const PairKey& pair, DebugDraw& out) {
  const detail::Pose pose_a = bodies.pose(pair.a);
  const detail::Pose pose_b = bodies.pose(pair.b);
  for (const ConvexChild& a : bodies.archetype_of(pair.a).children) {
    if (a.shape != pair.item_a) continue;
    for (const ConvexChild& b : bodies.archetype_of(pair.b).children) {
      if (b.shape != pair.item_b) continue;
      const detail::Manifold manifold =
          collide(a.hull, pose_a, b.hull, pose_b, detail::Tolerances(a.hull, b.hull).slop());
      for (uint32_t i = 0; i < manifold.count; ++i) {
        out.contact(detail::fixed(pose_a.position + manifold.points[i].point), detail::fixed(manifold.normal),
                    bodies.shape_ref(pair.a, a.shape), bodies.shape_ref(pair.b, b.shape));
      }
    }
  }
}

void draw_contacts(const World& world, DebugDraw& out) {
  const detail::State& state = detail::state_of(world);
  const Bodies& bodies = state.bodies;
  std::vector<PairKey> pairs;
  for (const detail::Touch& touch : state.pairs.touches.rows()) {
    const auto is_on = [&](uint32_t slot) {
      return bodies.has(slot, detail::body_flag::alive) && bodies.has(slot, detail::body_flag::enabled);
    };
    if (is_on(touch.key.a) && is_on(touch.key.b)) pairs.push_back(touch.key);
  }
  // The table's order depends on its history, and one state should give one picture.
  sort_items(pairs, [](const PairKey& a, const PairKey& b) {
    return std::tuple(a.slots(), a.items()) < std::tuple(b.slots(), b.items());
  });
  for (const PairKey& pair : pairs) draw_touch(bodies, pair, out);

  for (const Event& event : world.events()) {
    if (event.type != EventType::ContactBegin) continue;
    const PairKey pair{event.a.body.index, event.b.body.index, event.a.shape, event.b.shape};
    if (state.pairs.touches.find(pair) == detail::none) out.contact(event.point, event.normal, event.a, event.b);
  }
}

void draw_grid(const World& world, DebugDraw& out) {
  std::vector<Aabb> cells = detail::engine_of(world).pipeline->grid_cells();
  const auto before = [](const Aabb& a, const Aabb& b) {
    return std::tie(a.min.y, a.min.x, a.max.y, a.max.x) < std::tie(b.min.y, b.min.x, b.max.y, b.max.x);
  };
  detail::sort_items(cells, before);
  for (auto cell = cells.begin(); cell != cells.end();) {
    const auto next = std::upper_bound(cell, cells.end(), *cell, before);
    out.cell(cell->min, cell->max, static_cast<uint32_t>(next - cell));
    cell = next;
  }
}

}  // namespace

void draw_world(const World& world, DebugDraw& out, const DrawOptions& options) {
  if (world.settings().bounds) out.bounds(*world.settings().bounds);
  if (options.grid) draw_grid(world, out);
  if (options.shapes) {
    for (const BodyId body : world.bodies()) draw_body(world, body, out, options);
  }
  if (options.joints) {
    for (const JointId joint : world.joints()) draw_joint(world, joint, out);
  }
  if (options.particles) draw_particles(detail::state_of(world).particles, out);
  if (options.contacts) draw_contacts(world, out);
}

uint64_t volume_stamp(const World& world, BodyId body) {
  const detail::Bodies& bodies = detail::state_of(world).bodies;
  const detail::Archetype& archetype = bodies.archetype_of(detail::slot_of(bodies, body));
  return archetype.volumes ? archetype.digest | 1 : 0;
}

}  // namespace fixstep
