#include "state/bodies/archetype.hpp"

#include "base/reflect/digest.hpp"
#include "fixstep/decimal.hpp"
#include "geometry/distance.hpp"
#include "geometry/mass.hpp"
#include "geometry/outline.hpp"
#include "geometry/range_checks.hpp"
#include "state/bodies/body_volumes.hpp"

namespace fixstep::detail {
namespace {

/// The contact solver's 32-bit lanes hold a lever arm of up to this many radii of gyration, so a smaller radius is
/// raised.
constexpr int64_t longest_lever = 64;

MotionType motion_type_of(const Traits& traits) {
  if (traits.type == BodyType::Static) return MotionType::Static;
  if (traits.type == BodyType::Kinematic || traits.frozen) return MotionType::Kinematic;
  if (traits.response == Response::Impulse) return MotionType::Impulse;
  return traits.response == Response::Push ? MotionType::Push : MotionType::Mover;
}

void set_segment_materials(const Chain& chain, std::vector<ConvexChild>& segments) {
  if (chain.materials.empty()) return;
  const std::vector<size_t> numbers = chain_segment_numbers(chain.points, chain.loop);
  for (size_t i = 0; i < segments.size(); ++i) {
    const SurfaceMaterial& material = chain.materials[numbers[i]];
    if (material.restitution) segments[i].restitution = material.restitution->raw();
    if (material.friction) segments[i].friction = material.friction->raw();
  }
}

std::vector<ConvexChild> children_of(const Archetype& body, uint32_t number) {
  const Traits& traits = body.traits;
  const Shape& shape = traits.shapes[number];
  if (traits.type == BodyType::Dynamic && std::holds_alternative<Chain>(shape.geometry)) {
    throw Error(ErrorCode::InvalidValue, "", "a chain has no area, so its body must be static or kinematic");
  }
  if (traits.zone && std::holds_alternative<Chain>(shape.geometry) && shape.sensor.value_or(true))
    throw Error(ErrorCode::InvalidValue, "", "a chain has no area, so it cannot be a zone; use polygons");
  const Unit turn = rotation_of(shape.angle.raw());
  ConvexChild child;
  child.body = &body;
  child.restitution = shape.restitution.value_or(traits.restitution).raw();
  child.friction = shape.friction.value_or(traits.friction).raw();
  child.rolling_resistance = shape.rolling_resistance.value_or(traits.rolling_resistance).raw();
  child.surface_speed = shape.surface_speed.value_or(traits.surface_speed).raw();
  child.up = perp(turn);
  child.category = shape.category.value_or(traits.category);
  child.mask = shape.mask.value_or(traits.mask);
  child.group = traits.group;
  child.scope = traits.scope;
  child.shape = number;
  child.motion_type = body.motion_type;
  child.nose_height = shape.nose_height.value_or(traits.nose_height).raw();
  child.sensor = shape.sensor.value_or(traits.sensor || traits.pocket || traits.zone);
  child.zone = traits.zone && child.sensor;
  child.silent = child.zone && !shape.sensor.value_or(traits.sensor || traits.pocket);
  child.pocket = traits.pocket && child.sensor;
  child.senses_sensors = shape.senses_sensors.value_or(traits.senses_sensors);
  child.one_way = shape.one_way.value_or(traits.one_way);
  std::vector<ConvexChild> children;
  for (Hull& hull : make_hulls(shape.geometry, {raw(shape.offset), turn})) {
    child.hull = std::move(hull);
    children.push_back(child);
  }
  if (const auto* chain = std::get_if<Chain>(&shape.geometry)) set_segment_materials(*chain, children);
  return children;
}

/// Sensors weigh nothing, unless the body is all sensors.
std::vector<MassPart> mass_parts_of(const Traits& traits, const std::vector<ConvexChild>& children) {
  const bool any_solid =
      std::any_of(children.begin(), children.end(), [](const ConvexChild& child) { return !child.sensor; });
  std::vector<MassPart> parts;
  for (const ConvexChild& child : children) {
    if (any_solid && child.sensor) continue;
    parts.push_back(
        {mass_data_of(child.hull), traits.shapes[child.shape].density.value_or(traits.density.value_or(1))});
  }
  return parts;
}

/// A body with no parts, such as a static one or one without shapes, has the default mass.
Fixed mass_from_density(std::span<const MassPart> parts) {
  if (parts.empty()) return Traits{}.mass;
  const Fixed mass = total_mass(parts);
  if (mass >= limits::min_mass && mass <= limits::max_mass) return mass;
  throw Error(ErrorCode::OutOfRange, "density",
              "gives the shapes a mass of " + to_string(mass) + (mass == Fixed::max() ? " or more" : "") +
                  ", and a mass must be from " + to_string(limits::min_mass) + " to " + to_string(limits::max_mass));
}

void place_children(Archetype& body, std::vector<ConvexChild> all) {
  for (ConvexChild& child : all) {
    translate(child.hull, -body.local_center);
    if (!child.sensor) body.extent = std::max(body.extent, child.hull.swing + child.hull.radius);
    if (!body.traits.shapes[child.shape].enabled) continue;
    child.index = static_cast<uint32_t>(body.children.size());
    child.disc = child.hull.swing == 0 && !child.one_way;
    child.pad = 16 + (body.traits.type == BodyType::Dynamic ? Tolerances{child.hull, child.hull}.margin() : 0);
    body.reach = std::max(body.reach, child.hull.swing + child.hull.radius);
    if (!child.sensor) body.size = body.size == 0 ? child.hull.size : std::min(body.size, child.hull.size);
    body.oriented = body.oriented || !child.disc;
    body.has_sensor = body.has_sensor || (child.sensor && !child.silent);
    body.has_surface_effect = body.has_surface_effect || (child.rolling_resistance | child.surface_speed) != 0;
    body.children.push_back(std::move(child));
  }
  if (body.children.size() == 1) {
    ConvexChild& only = body.children[0];
    only.alone = true;
    only.pushing_disc = only.disc && only.shape == 0 && yields(only.motion_type) && !body.locked;
  }
  body.oriented = body.oriented || !is_zero(body.local_center);
  if (body.reach == 0) body.reach = Fixed::raw_one;
}

void set_inertia(Archetype& body, int64_t from_shapes) {
  const Traits& traits = body.traits;
  int64_t gyration = traits.gyration_radius.value_or(fixed(from_shapes)).raw();
  if (traits.inertia) gyration = root((static_cast<Int128>(traits.inertia->raw()) << 62) / body.mass * 4);
  const bool turns = gyration != 0 && yields(body.motion_type);
  const int64_t least = std::max(body.extent / longest_lever, limits::min_size.raw() / 8);
  body.gyration = turns ? std::clamp(gyration, least, 100 * limits::max_size.raw()) : 0;
  body.spin_radius = turns ? body.gyration : body.extent != 0 ? body.extent : Fixed::raw_one;
  body.inverse_spin_radius = quotient(Fixed::raw_one, body.spin_radius, 48);
  const int64_t rim = std::max({body.reach, body.extent, body.spin_radius});
  body.max_spin = std::min(limits::spin.raw(), quotient(10 * limits::speed.raw(), rim, 32));
}

int64_t decay_over(Fixed damping, uint32_t per_second) { return exp(-damping / per_second).raw() << 30; }

/// The mean of e^(-c t) over a tick: (1 - e^-x) / x, with x = c / rate. For small x its Taylor series is more precise.
int64_t mean_decay(Fixed damping, uint32_t rate) {
  const Fixed x = damping / rate;
  return (x < Fixed::ratio(1, 64) ? 1 - x / 2 + x * x / 6 - x * x * x / 24 : (1 - exp(-x)) / x).raw() << 30;
}

void set_drag(Archetype& body, const Timing& timing) {
  const Traits& traits = body.traits;
  if (body.motion_type < MotionType::Mover) return;
  body.linear_decay = decay_over(traits.linear_damping, timing.rate);
  body.mean_linear_decay = mean_decay(traits.linear_damping, timing.rate);
  body.substep_decay = decay_over(traits.linear_damping, timing.rate * timing.substeps);
  body.angular_decay = decay_over(traits.angular_damping, timing.rate);
  body.mean_angular_decay = mean_decay(traits.angular_damping, timing.rate);
  body.speed_loss = body.ball ? 0 : timing.per_tick(traits.ground_friction.raw());
  // To slow the spin, ground friction is taken to act at the radius of gyration.
  body.spin_loss = std::min(quotient(body.speed_loss, body.spin_radius, 32), 4 * limits::spin.raw());
  body.dragged = body.linear_decay != unit_one || body.speed_loss != 0 || body.ball;
}

/// The rules between keys that a change may bring together one at a time.
void check_table_keys(const Traits& traits) {
  const auto refuse_if = [](bool wrong, const char* field, const char* cause) {
    if (wrong) throw Error(ErrorCode::InvalidValue, field, cause);
  };
  refuse_if(traits.zone && traits.type == BodyType::Dynamic, "zone",
            "a zone is part of the board, so its body must be static or kinematic");
  if (!traits.ball) return;
  const std::vector<Shape>& shapes = traits.shapes;
  refuse_if(shapes.size() != 1 || !std::holds_alternative<Circle>(shapes[0].geometry) || shapes[0].offset != Vec2{},
            "ball", "a ball must have one shape: a circle with no offset");
  refuse_if(traits.zone.has_value(), "ball", "a ball cannot be a zone");
  refuse_if(traits.inertia || traits.gyration_radius, "ball",
            "a ball is a solid sphere, so it takes no inertia or gyration_radius");
  refuse_if(traits.lock_x || traits.lock_y, "ball", "a ball rolls freely, so it takes no lock_x or lock_y");
  refuse_if(traits.type == BodyType::Dynamic && traits.response != Response::Impulse, "ball",
            "a ball must have the response impulse");
}

/// Returns the radius of gyration, given that of the shapes as flat plates.
int64_t set_ground_contact(Archetype& body, int64_t of_plates) {
  constexpr int64_t root_two_fifths = 2'916'686'334'356'757'942;  // These two are Q2.62.
  constexpr int64_t root_two = 6'521'908'912'666'391'106;
  const Traits& traits = body.traits;
  body.ball = traits.ball && body.motion_type == MotionType::Impulse;
  body.curves = body.ball || (traits.ground_contact == GroundContact::Disc && body.motion_type >= MotionType::Mover);
  body.ground_radius = traits.ball ? std::get<Circle>(traits.shapes[0].geometry).radius.raw()
                                   : std::max(portion(of_plates, root_two), limits::min_size.raw());
  body.inverse_ground_radius = quotient(Fixed::raw_one, body.ground_radius, 52);
  body.max_roll = body.per_ground_radius(limits::speed.raw());
  return traits.ball ? portion(body.ground_radius, root_two_fifths) : of_plates;
}

void set_locks(Archetype& body) {
  if (body.traits.type != BodyType::Dynamic) return;
  body.lock_x = body.traits.lock_x;
  body.lock_y = body.traits.lock_y;
  body.locked = body.lock_x || body.lock_y;
}

void set_settle_speed(Archetype& body) {
  // A segment's `size` is the largest there is, but it has no thickness.
  const auto is_segment = [](const ConvexChild& child) {
    return !child.sensor && child.hull.radius == 0 && child.hull.corners.size() == 2;
  };
  const Fixed width = std::any_of(body.children.begin(), body.children.end(), is_segment) ? 0 : fixed(2 * body.size);
  // The slack keeps a box that is 2 thick from counting as wider through the rounding of its size.
  if (body.motion_type != MotionType::Static && width > 2 + fixed(touch_slack))
    body.scaled_settle_speed = (width / 100).raw();
}

}  // namespace

Archetype::Archetype(Traits given, const Timing& timing)
    : motion_type(motion_type_of(given)), mass(given.mass.raw()), digest(Digest::of(given)), traits(std::move(given)) {
  check_table_keys(traits);
  max_speed = traits.max_speed.value_or(motion_type == MotionType::Kinematic ? limits::speed : 0).raw();
  std::vector<ConvexChild> all;
  for (uint32_t number = 0; number < traits.shapes.size(); ++number) {
    const auto path = [&] { return traits.shapes.size() == 1 ? "shape" : "shapes[" + std::to_string(number) + "]"; };
    for (ConvexChild& child : within_field(path, [&] { return children_of(*this, number); }))
      all.push_back(std::move(child));
    if (all.size() > limits::chain_points) {
      throw Error(ErrorCode::LimitExceeded, "shapes",
                  "a body has at most " + std::to_string(limits::chain_points) + " segments");
    }
  }
  const auto parts = traits.type == BodyType::Dynamic ? mass_parts_of(traits, all) : std::vector<MassPart>{};
  if (traits.density) mass = mass_from_density(parts).raw();
  const MassData mass_data = combine(parts);
  local_center = mass_data.center;
  set_locks(*this);
  place_children(*this, std::move(all));
  set_inertia(*this, set_ground_contact(*this, mass_data.gyration));
  set_drag(*this, timing);
  set_settle_speed(*this);
  if (!traits.volumes.empty()) volumes = std::make_shared<const BodyVolumes>(traits);
}

HotData HotData::of(const Archetype& archetype) {
  const bool one_disc = archetype.children.size() == 1 && archetype.children[0].disc;
  const bool plain = archetype.linear_decay == unit_one && !archetype.locked && !archetype.traits.max_speed;
  const bool spins_on = archetype.angular_decay == unit_one && archetype.spin_loss == 0;
  const std::vector<Shape>& shapes = archetype.traits.shapes;
  return {archetype.children.data(),
          one_disc ? archetype.children[0].hull.radius + archetype.children[0].pad : 0,
          plain ? archetype.speed_loss : -1,
          spins_on ? static_cast<uint32_t>(archetype.max_spin >> Fixed::fraction_bits) : 0,
          archetype.oriented,
          std::any_of(shapes.begin(), shapes.end(), [](const Shape& shape) { return shape.tag != 0; }),
          static_cast<uint8_t>(
              std::bit_width(static_cast<uint64_t>((archetype.scaled_settle_speed - 1) / default_settle_speed.raw())))};
}

uint32_t ArchetypeTable::acquire(const Traits& traits, const Timing& timing) {
  if (latest_ == none || entries_[latest_]->traits != traits) {
    const uint64_t digest = Digest::of(traits);
    uint32_t number = by_digest_.find(spread(digest), [&](uint32_t row) {
      return entries_[row]->digest == digest && entries_[row]->traits == traits;
    });
    if (number == none) number = insert(std::make_shared<const Archetype>(traits, timing));
    latest_ = number;
  }
  ++users_[latest_];
  return latest_;
}

uint32_t ArchetypeTable::insert(std::shared_ptr<const Archetype> archetype) {
  if (free_.empty()) {
    free_.push_back(static_cast<uint32_t>(entries_.size()));
    entries_.emplace_back();
    hot_data_.emplace_back();
    users_.push_back(0);
  }
  const uint32_t number = free_.back();
  free_.pop_back();
  if (const std::vector<ConvexChild>& children = archetype->children;
      archetype->motion_type != MotionType::Static && !children.empty()) {
    if (!first_rules_) first_rules_ = children[0].rules();
    one_set_of_rules_ = one_set_of_rules_ && children.size() == 1 && first_rules_ == children[0].rules();
  }
  hot_data_[number] = HotData::of(*archetype);
  entries_[number] = std::move(archetype);
  count_features(number, 1);
  by_digest_.insert(number, [this](uint32_t row) { return spread(entries_[row]->digest); });
  return number;
}

void ArchetypeTable::count_features(uint32_t number, int change) {
  const Archetype& archetype = *entries_[number];
  with_sensors_ += archetype.has_sensor ? change : 0;
  with_hit_thresholds_ += archetype.traits.hit_threshold ? change : 0;
  with_surface_effects_ += archetype.has_surface_effect ? change : 0;
  with_ground_friction_ += archetype.traits.ground_friction != 0 ? change : 0;
  zones_ += archetype.traits.zone ? change : 0;
  curving_ += archetype.curves ? change : 0;
  wide_ += hot_data_[number].settle_shift != 0 ? change : 0;
}

void ArchetypeTable::release(uint32_t number) {
  if (--users_[number] != 0) return;
  by_digest_.erase(number, [this](uint32_t row) { return spread(entries_[row]->digest); });
  count_features(number, -1);
  entries_[number].reset();
  free_.push_back(number);
  if (latest_ == number) latest_ = none;
}

void ArchetypeTable::retime(const Timing& timing) {
  for (size_t number = 0; number < entries_.size(); ++number) {
    std::shared_ptr<const Archetype>& entry = entries_[number];
    if (!entry || entry->motion_type < MotionType::Mover) continue;
    entry = std::make_shared<const Archetype>(entry->traits, timing);
    hot_data_[number] = HotData::of(*entry);
  }
}

}  // namespace fixstep::detail
