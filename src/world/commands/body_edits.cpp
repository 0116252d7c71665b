#include "world/commands/body_edits.hpp"

#include "base/reflect/field_constants.hpp"
#include "dynamics/islands/waking.hpp"
#include "math/orientation.hpp"
#include "state/fields/bodies.hpp"
#include "world/commands/joint_edits.hpp"

namespace fixstep::detail {
namespace {

/// The fields of BodyDef that the code below stores by hand. Every other is copied by name.
using SpecialBodyFields = MemberSet<&BodyDef::name, &BodyDef::key, &BodyDef::shape, &BodyDef::inertia_from_shapes>;

static_assert(all_fields<BodyDef>([](const auto& field) {
                return has_field<Traits>(field.name) || has_field<BodyState>(field.name) ||
                       SpecialBodyFields::contains(field.member);
              }),
              "a field of BodyDef needs one of the same name in Traits or, if a step changes it, in BodyState");

template <class Values>
void copy_to_definition(const Values& values, BodyDef& def) {
  for_each_shared_field(values, def, [](const auto& value, auto& setting) { setting = value; });
}

bool any_has_density(const std::vector<Shape>& shapes) {
  return std::any_of(shapes.begin(), shapes.end(), [](const Shape& shape) { return shape.density.has_value(); });
}

/// A copy of a body as plain values. Changes are made here and then written at once, so a refused one leaves no trace.
struct Draft {
  Traits traits;
  BodyState state;

  void take(const BodyDef& def) {
    const auto overwrite = [](auto& value, const auto& setting) {
      if (setting) value = *setting;
    };
    for_each_shared_field(traits, def, overwrite);
    for_each_shared_field(state, def, overwrite);
    if (def.orientation) state.orientation = normalized(*def.orientation);
    if (def.tilt) state.tilt = normalized(*def.tilt);
    if (def.shape) traits.shapes.assign(1, Shape{*def.shape});
    if (def.inertia || def.gyration_radius || def.inertia_from_shapes.value_or(false)) {
      traits.inertia = def.inertia;
      traits.gyration_radius = def.gyration_radius;
    }
    if (def.mass) {
      drop_density();
    } else if (gives_density(def)) {
      traits.density = traits.density.value_or(1);
      traits.mass = Traits{}.mass;
    }
  }

  /// Shapes that have a density go on saying how the mass is spread, so the others keep the body's as their own.
  void drop_density() {
    if (traits.density && any_has_density(traits.shapes)) {
      for (Shape& shape : traits.shapes) shape.density = shape.density.value_or(*traits.density);
    }
    traits.density.reset();
  }

  /// Zeroes the velocity along locked axes, and all of a static or frozen body's. A frozen one keeps it in its traits.
  void settle_velocities() {
    if (!traits.ball && state.roll != Vec2{}) throw Error(ErrorCode::InvalidValue, "roll", "only a ball has one");
    if (!traits.ball && state.orientation != Quaternion{})
      throw Error(ErrorCode::InvalidValue, "orientation", "only a ball has one");
    if (traits.type == BodyType::Dynamic && traits.lock_x) state.velocity.x = 0;
    if (traits.type == BodyType::Dynamic && traits.lock_y) state.velocity.y = 0;
    const bool holds = traits.frozen && traits.type != BodyType::Static;
    traits.held_velocity = holds ? state.velocity : Vec2{};
    traits.held_angular_velocity = holds ? state.angular_velocity : Fixed{};
    traits.held_vertical_velocity = holds ? state.vertical_velocity : Fixed{};
    traits.held_roll = holds ? state.roll : Vec2{};
    // Nothing rolls a kinematic ball, as when a player holds it.
    if (holds || traits.type != BodyType::Dynamic) state.roll = {};
    if (!holds && traits.type != BodyType::Static) return;
    state.velocity = {};
    state.angular_velocity = {};
    state.vertical_velocity = {};
  }
};

Draft new_draft(const WorldSettings& settings, const BodyDef& def) {
  Draft draft;
  draft.traits.response = settings.response;
  draft.take(settings.defaults);
  draft.take(def);
  draft.settle_velocities();
  return draft;
}

void require_unique(const Bodies& bodies, const BodyDef& def, uint32_t slot) {
  if (def.name && !def.name->empty()) {
    const uint32_t holder = bodies.names.find(*def.name);
    if (holder != none && holder != slot)
      throw Error(ErrorCode::Duplicate, "name", "another body is named \"" + *def.name + "\"");
  }
  if (def.key.value_or(0) != 0) {
    const uint32_t holder = bodies.find_key(*def.key);
    if (holder != none && holder != slot)
      throw Error(ErrorCode::Duplicate, "key", "another body has the key " + std::to_string(*def.key));
  }
}

void require_room(const Bodies& bodies) {
  if (bodies.count() >= limits::bodies || (bodies.free_slots.empty() && bodies.slots() >= 2 * limits::bodies)) {
    throw Error(ErrorCode::LimitExceeded, "", "a world holds at most " + std::to_string(limits::bodies) + " bodies");
  }
}

void note_woken(Engine& engine, std::span<const uint32_t> woken) {
  for (const uint32_t slot : woken) engine.query_cache.invalidate(slot);
}

void invalidate_queries(Engine& engine, uint32_t slot) {
  engine.query_cache.invalidate(slot);
  engine.volume_cache.invalidate(slot, engine.state.bodies.slots());
}

/// Wakes the sleeping bodies near a body. Before the first step nothing sleeps, so building a level skips the search.
void disturb_surroundings(Engine& engine, uint32_t slot) {
  if (!engine.state.bodies.has(slot, body_flag::enabled) || engine.state.tick == 0) return;
  note_woken(engine, engine.waker.wake_surroundings(slot));
}

/// Prepares a body for a change or for removal: wakes its neighbors, takes it out of the indexes and opens its slot.
void lift(Engine& engine, uint32_t slot) {
  wake_body(engine, slot);
  disturb_surroundings(engine, slot);
  engine.state.joints.for_each_of(slot, [&](uint32_t /*joint*/, BodyId other) {
    engine.state.bodies.tug(slot);
    if (other) engine.state.bodies.tug(other.index);
  });
  engine.non_moving.remove(slot);
  engine.state.bodies.open_dormant(slot);
  invalidate_queries(engine, slot);
}

/// The reverse of `lift`: writes the state into an open slot whose archetype is set, closes it and indexes the body.
void put_down(Engine& engine, uint32_t slot, const BodyState& state, uint8_t flags) {
  Bodies& bodies = engine.state.bodies;
  for_each_shared_field(state, bodies, [slot](const auto& value, auto& column) { set_cell(column, slot, value); });
  bodies.set_angle(slot, state.angle.raw());
  bodies.center[slot] =
      fixed(raw(state.position) + rotate(bodies.rotation[slot], bodies.archetype_of(slot).local_center));
  bodies.calm_ticks[slot] = 0;
  bodies.flags[slot] = static_cast<uint8_t>(body_flag::alive | (state.enabled ? body_flag::enabled | flags : 0));
  bodies.refresh_identity(slot);
  const bool is_static = bodies.archetype_of(slot).motion_type == MotionType::Static;
  bodies.close(slot, state.enabled && !is_static);
  if (state.enabled && is_static) engine.non_moving.add(bodies, slot);
  invalidate_queries(engine, slot);
  disturb_surroundings(engine, slot);
}

}  // namespace

uint32_t slot_of(const Bodies& bodies, BodyId id, std::string_view field) {
  if (!bodies.contains(id))
    throw Error(ErrorCode::StaleHandle, std::string(field),
                id ? "there is no such body; it may have been removed" : "is the null handle");
  return id.index;
}

void wake_body(Engine& engine, uint32_t slot) {
  Bodies& bodies = engine.state.bodies;
  if (bodies.has(slot, body_flag::awake)) {
    bodies.calm_ticks[slot] = 0;
    return;
  }
  note_woken(engine, engine.waker.wake(slot));
}

void wake_all(Engine& engine) {
  for (uint32_t slot = 0; slot < engine.state.bodies.slots(); ++slot) {
    wake_body(engine, slot);
    if (engine.state.bodies.has(slot, body_flag::awake)) engine.state.bodies.raise(slot, body_flag::disturbed);
  }
}

bool gives_density(const BodyDef& def) { return def.density || (def.shapes && any_has_density(*def.shapes)); }

uint64_t vertices_in(const Geometry& geometry) {
  if (const auto* chain = std::get_if<Chain>(&geometry)) return chain->points.size();
  const auto* polygon = std::get_if<Polygon>(&geometry);
  return polygon != nullptr ? polygon->points.size() : 1;
}

uint64_t vertices_in(const std::vector<Shape>& shapes) {
  uint64_t count = 0;
  for (const Shape& shape : shapes) count += vertices_in(shape.geometry);
  return count;
}

uint64_t vertices_in(const std::vector<Volume>& volumes) {
  uint64_t count = 0;
  for (const Volume& volume : volumes) {
    const auto* hull = std::get_if<ConvexHull>(&volume.geometry);
    count += hull != nullptr ? hull->points.size() : 1;
  }
  return count;
}

uint64_t vertices_in(const Traits& traits) { return vertices_in(traits.shapes) + vertices_in(traits.volumes); }

void require_room_for_vertices(Engine& engine, uint64_t more) {
  if (more == 0 || engine.vertex_ceiling + more <= limits::vertices) return;
  const Bodies& bodies = engine.state.bodies;
  engine.vertex_ceiling = 0;
  for (uint32_t slot = 0; slot < bodies.slots(); ++slot) {
    if (bodies.archetype[slot] != none) engine.vertex_ceiling += vertices_in(bodies.archetype_of(slot).traits);
  }
  if (engine.vertex_ceiling + more <= limits::vertices) return;
  throw Error(ErrorCode::LimitExceeded, "shapes",
              "a world holds at most " + std::to_string(limits::vertices) + " vertices");
}

uint64_t check_new_body(const Engine& engine, const BodyDef& def) {
  require_unique(engine.state.bodies, def, none);
  const Draft draft = new_draft(engine.state.settings, def);
  // Each shape is valid already. What can still be refused is the mass that a density gives, a ball, a zone, and a
  // chain: on a dynamic body, or for too many segments.
  const auto is_chain = [](const Shape& shape) { return std::holds_alternative<Chain>(shape.geometry); };
  const Traits& traits = draft.traits;
  if (traits.density || traits.ball || traits.zone ||
      std::any_of(traits.shapes.begin(), traits.shapes.end(), is_chain)) {
    [[maybe_unused]] const Archetype trial{traits, engine.timing};
  }
  return vertices_in(traits);
}

BodyId add_body(Engine& engine, const BodyDef& def) {
  Bodies& bodies = engine.state.bodies;
  require_room(bodies);
  require_unique(bodies, def, none);
  const Draft draft = new_draft(engine.state.settings, def);
  const uint64_t vertices = vertices_in(draft.traits);
  require_room_for_vertices(engine, vertices);
  const uint32_t archetype = bodies.archetypes.acquire(draft.traits, engine.timing);
  engine.vertex_ceiling += vertices;
  const uint32_t slot = bodies.allocate();
  bodies.archetype[slot] = archetype;
  if (def.name) bodies.names.set(slot, *def.name);
  bodies.set_key(slot, def.key.value_or(0));
  put_down(engine, slot, draft.state, 0);
  return bodies.id(slot);
}

void change_body(Engine& engine, uint32_t slot, const BodyDef& changes) {
  Bodies& bodies = engine.state.bodies;
  require_unique(bodies, changes, slot);
  Draft draft{bodies.archetype_of(slot).traits, bodies.state(slot)};
  draft.take(changes);
  draft.settle_velocities();
  const uint64_t before = vertices_in(bodies.archetype_of(slot).traits);
  const uint64_t more = std::max(vertices_in(draft.traits), before) - before;
  require_room_for_vertices(engine, more);
  const uint32_t archetype = bodies.archetypes.acquire(draft.traits, engine.timing);
  engine.vertex_ceiling += more;
  if (changes.name) bodies.names.set(slot, *changes.name);
  if (changes == BodyDef{.name = changes.name}) return bodies.archetypes.release(archetype);
  const auto flags = static_cast<uint8_t>(body_flag::disturbed | (bodies.flags[slot] & body_flag::loaded));
  lift(engine, slot);
  bodies.archetypes.release(std::exchange(bodies.archetype[slot], archetype));
  if (changes.key) bodies.set_key(slot, *changes.key);
  put_down(engine, slot, draft.state, yields(bodies.archetype_of(slot).motion_type) ? flags : body_flag::disturbed);
}

void remove_body(Engine& engine, uint32_t slot) {
  remove_joints_of(engine, slot);
  lift(engine, slot);
  engine.state.bodies.retire(slot);
}

BodyDef definition_of(const Traits& traits) {
  BodyDef def{.inertia_from_shapes = !traits.inertia && !traits.gyration_radius};
  copy_to_definition(traits, def);
  if (traits.density) def.mass.reset();
  return def;
}

BodyDef definition_of(const Bodies& bodies, uint32_t slot) {
  BodyDef def = definition_of(bodies.archetype_of(slot).traits);
  def.name = std::string(bodies.names.of(slot));
  def.key = bodies.key[slot];
  copy_to_definition(bodies.state(slot), def);
  return def;
}

}  // namespace fixstep::detail
