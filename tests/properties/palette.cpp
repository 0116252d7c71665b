#include "properties/palette.hpp"

#include "support/random_volumes.hpp"

namespace fixstep::test {
namespace {

constexpr uint32_t many_bodies = 1000;
/// Shapes stop at the smallest size, so a smaller body could outreach its unit.
constexpr Fixed least_unit = 4 * limits::min_size;

Fixed sized(Fixed length) { return clamp(length, limits::min_size, limits::max_size); }
Vec2 each_within(Vec2 v, Fixed limit) { return {clamp(v.x, -limit, limit), clamp(v.y, -limit, limit)}; }

}  // namespace

Palette::Palette(uint64_t seed, const Order& order)
    : Dice(seed), plot_(order.plot), body_count_(order.bodies != 0 ? order.bodies : from(2, one_in(8) ? 60 : 14)) {
  choose_features();
  wildness_ = body_count_ >= many_bodies ? among({0U, 3000U}) : among({0U, 0U, 100U, 20U, 8U, 2U});
  spacious_ = passive() || one_in(2);
  tick_rate_ = tick_rate();
  while (columns_ * columns_ < body_count_) ++columns_;
  const Fixed largest = sealed() || one_in(2) ? limits::max_size / (2 * columns_ + 8) : limits::max_size;
  unit_ = one_in(3) ? 1 : anywhere(least_unit, largest);
  const Fixed liveliest = body_count_ >= many_bodies ? Fixed::ratio(1, 4) : 4;
  pace_ = tick_rate_ * log_uniform(Fixed::ratio(1, 256), liveliest);
  mass_ = one_in(2) ? 1 : anywhere(limits::min_mass, limits::max_mass);
  half_ = unit_ * (spacious_ ? columns_ + 1 : columns_ / 2 + 2);
  const Fixed farthest = plot_ == Plot::Anything ? limits::coordinate : 1'000'000;
  if (one_in(2)) center_ = {signed_at_random(anywhere(0, farthest)), signed_at_random(anywhere(0, farthest))};
}

void Palette::choose_features() {
  features_ = one_in(8) ? UINT32_MAX : from(0, UINT32_MAX);
  const auto drop = [this](std::initializer_list<Feature> features) {
    for (const Feature feature : features) features_ &= ~(1U << static_cast<int>(feature));
  };
  if (plot_ >= Plot::Unbounded) drop({Feature::Bounds});
  if (plot_ == Plot::Weightless) drop({Feature::Gravity});
  if (!passive()) return;
  drop({Feature::Kinematics, Feature::Pushes, Feature::Movers, Feature::OneWay, Feature::Joints, Feature::Particles,
        Feature::Overcrowding, Feature::Hooks, Feature::Sensors});
}

uint32_t Palette::tick_rate() {
  return one_in(2) ? 60 : static_cast<uint32_t>(anywhere(1, limits::tick_rate).to_int());
}

Fixed Palette::amount(Fixed usual, Fixed limit) { return wild() ? anywhere(0, limit) : between(0, min(usual, limit)); }

Fixed Palette::size() {
  if (wild()) return anywhere(limits::min_size, sealed() ? unit_ : limits::max_size);
  return sized(one_in(3) ? unit_ : unit_ * log_uniform(Fixed::ratio(1, one_in(4) ? 16 : 2), 1));
}

Fixed Palette::mass() {
  if (wild()) return anywhere(limits::min_mass, limits::max_mass);
  return clamp(one_in(2) ? mass_ : mass_ * log_uniform(Fixed::ratio(1, 8), 8), limits::min_mass, limits::max_mass);
}

Fixed Palette::angle() { return one_in(2) ? half_pi * from(0, 3) : either_way(fixstep::pi, Fixed::max()); }

Vec2 Palette::place() {
  if (spacious_ && placed_ < body_count_) {
    const uint32_t cell = placed_++;
    const Vec2 corner{Fixed{2 * (cell % columns_) + 1} - columns_, Fixed{2 * (cell / columns_) + 1} - columns_};
    return each_within(center_ + corner * (unit_ + unit_ / (64 * columns_)), limits::coordinate);
  }
  if (!sealed() && wild()) {
    const Fixed farthest = plot_ == Plot::Anything ? limits::coordinate : 2'000'000;
    return {signed_at_random(anywhere(0, farthest)), signed_at_random(anywhere(0, farthest))};
  }
  if (sometimes(Feature::Overcrowding, body_count_ >= many_bodies ? 20 : 2)) return center_;
  const Vec2 spot = within(half_ - unit_ - unit_ / 64);
  // Whole units make shapes touch exactly, and line up.
  const Vec2 snapped = Vec2{(spot.x / unit_).to_int(), (spot.y / unit_).to_int()} * unit_;
  return each_within(center_ + (one_in(3) ? snapped : spot), limits::coordinate);
}

Vec2 Palette::velocity() {
  if (one_in(5)) return {};
  const Vec2 any = vector(unit_ * pace_ * (one_in(10) ? 20 : 1), limits::speed);
  return one_in(5) ? Vec2{any.x, 0} : any;
}

Response Palette::response() {
  if (sometimes(Feature::Movers, 3)) return among({Response::Slide, Response::Bounce});
  return sometimes(Feature::Pushes, 2) ? Response::Push : Response::Impulse;
}

WorldSettings Palette::settings() {
  WorldSettings settings{.tick_rate = wild() ? tick_rate() : tick_rate_};
  if (one_in(2)) settings.substeps = wild() ? among({1U, limits::substeps, from(1, limits::substeps)}) : from(1, 8);
  if (has(Feature::Gravity)) settings.gravity = acceleration();
  if (one_in(2)) settings.gravity.x = 0;
  settings.response = response();
  settings.push_strength = amount(30, limits::push_strength);
  settings.firm_pushes = one_in(3);
  if (one_in(6)) settings.max_speed = max(amount(unit_ * pace_, limits::speed), limits::min_size);
  // A high one lets bodies sleep within a short game.
  settings.settle_speed = amount(unit_ * pace_ / among({1, 100}), limits::speed);
  settings.sleep = !one_in(5);
  if (has(Feature::Bounds)) {
    const Vec2 reach{amount(2 * half_, 1'000'000), amount(2 * half_, 1'000'000)};
    settings.bounds = Bounds{each_within(center_ - reach, limits::coordinate),
                             each_within(center_ + reach, limits::coordinate), up_to(BoundsMode::Eject)};
  }
  settings.restitution_mixing = up_to(Mixing::Multiply);
  settings.friction_mixing = up_to(Mixing::Multiply);
  if (one_in(8)) settings.restitution_override = restitution();
  if (one_in(4)) add_material(settings.defaults);
  if (has(Feature::Table)) settings.table_gravity = amount(unit_ * pace_ * pace_, limits::acceleration);
  return settings;
}

std::vector<BodyDef> Palette::room(Aabb& outside) {
  if (2 * half_ + 4 * unit_ > limits::max_size || (!sealed() && one_in(4))) return {};
  const Fixed thickness = anywhere(limits::min_size, unit_);
  const bool chained = one_in(3);
  const Fixed outer = chained ? half_ : half_ + thickness;
  outside = {center_ - Vec2{outer, outer}, center_ + Vec2{outer, outer}};
  BodyDef wall{.type = BodyType::Static, .restitution = restitution(), .friction = friction(), .category = UINT32_MAX};
  if (sometimes(Feature::Table, 2)) wall.nose_height = between(limits::min_nose_height, limits::max_nose_height);
  if (chained) {
    wall.position = center_;
    wall.shape = Chain{{{-half_, -half_}, {half_, -half_}, {half_, half_}, {-half_, half_}}, true};
    return {wall};
  }
  std::vector<BodyDef> walls;
  for (const Vec2 side : {Vec2{1, 0}, Vec2{-1, 0}, Vec2{0, 1}, Vec2{0, -1}}) {
    wall.position = each_within(center_ + side * (half_ + thickness / 2), limits::coordinate);
    wall.shape = side.x == 0 ? Box{2 * outer, thickness} : Box{thickness, 2 * outer};
    walls.push_back(wall);
  }
  return walls;
}

Box Palette::box(Fixed width, Fixed height) {
  Box box{sized(width), sized(height)};
  if (sometimes(Feature::RoundedCorners, 2)) box.corner_radius = anywhere(0, min(box.width, box.height) / 2);
  return box;
}

Geometry Palette::geometry(Fixed reach, bool of_level) {
  const Fixed slender = wild() ? anywhere(0, 1) : between(Fixed::ratio(1, 8), 1);
  const auto outline = [&](Fixed flatness) {
    const uint32_t count = one_in(8) ? limits::polygon_points : from(3, 8);
    std::vector<Vec2> points;
    for (uint32_t i = 0; i < count; ++i) {
      const Fixed turn = two_pi * (i + between(0, Fixed::ratio(1, 4))) / count;
      points.push_back({reach * cos(turn), reach * flatness * sin(turn)});
    }
    return points;
  };
  if (of_level && one_in(3)) {
    Chain chain{outline(slender), one_in(2)};
    if (one_in(2)) chain.materials.resize(chain.points.size() - (chain.loop ? 0 : 1));
    for (SurfaceMaterial& material : chain.materials) {
      if (one_in(2)) material = {restitution(), friction()};
    }
    return chain;
  }
  switch (has(Feature::Polygons) ? from(0, 4) : 0) {
    case 0:
      return Circle{sized(reach)};
    case 1:
      return box(reach, reach);
    case 2:
      return box(reach * Fixed::ratio(7, 5), reach * slender);
    case 3:
      return Capsule{sized(2 * reach), sized(reach * slender)};
    default:
      break;
  }
  // A radius adds to a polygon's reach, which a sealed room has no space for.
  const Fixed most = sealed() ? reach / 2 : wild() ? limits::max_size : reach;
  const Fixed radius = sometimes(Feature::RoundedCorners, 2) ? anywhere(0, most) : 0;
  if (sealed()) reach -= radius;
  return Polygon{outline(min(max(slender, 2 * limits::min_size / reach), 1)), radius};
}

std::vector<Shape> Palette::shapes(Fixed reach, bool of_level) {
  if (!sometimes(Feature::Compounds, 3)) return {{geometry(reach, of_level)}};
  std::vector<Shape> all(from(sealed() ? 1 : 0, 4));
  for (Shape& shape : all) {
    shape = {geometry(sized(reach / 2), of_level), within(reach / 3), angle()};
    shape.tag = from(0, 3);
    if (one_in(3)) shape.restitution = restitution();
    if (one_in(3)) shape.friction = friction();
    if (sometimes(Feature::Densities, 2)) shape.density = density();
    if (!passive() && sometimes(Feature::Friction, 6)) shape.surface_speed = either_way(unit_ * pace_, limits::speed);
    if (sometimes(Feature::Filters, 4) && !passive()) shape.category = from(1, 7);
    if (sometimes(Feature::Filters, 4) && !passive()) shape.mask = from(1, 7);
    if (sealed()) continue;
    if (wild()) shape.offset = vector(unit_, limits::max_size);
    if (sometimes(Feature::Sensors, 3)) shape.sensor = !one_in(4);
    if (sometimes(Feature::Sensors, 3)) shape.senses_sensors = !one_in(4);
    if (sometimes(Feature::OneWay, 4)) shape.one_way = !one_in(4);
    shape.enabled = !one_in(8);
  }
  return all;
}

void Palette::add_material(BodyDef& def) {
  if (sometimes(Feature::Densities, 2)) {
    def.density = density();
  } else {
    def.mass = mass();
  }
  def.restitution = restitution();
  def.friction = friction();
  if (one_in(4)) def.hit_threshold = amount(unit_ * pace_, Fixed::max());
  if (sometimes(Feature::Friction, 4)) def.rolling_resistance = friction();
  if (!passive() && sometimes(Feature::Friction, 8)) def.surface_speed = either_way(unit_ * pace_, limits::speed);
  if (sometimes(Feature::Drag, 2)) def.linear_damping = amount(pace_, limits::damping);
  if (sometimes(Feature::Drag, 2)) def.angular_damping = amount(pace_, limits::damping);
  if (sometimes(Feature::Drag, 2)) def.ground_friction = amount(unit_ * pace_ * pace_, limits::acceleration);
  if (one_in(6)) def.gravity_scale = either_way(2, limits::gravity_scale);
}

void Palette::add_roles(BodyDef& def) {
  if (sometimes(Feature::Filters, 3)) def.group = from(0, 2);
  if (sometimes(Feature::Filters, 3)) def.scope = from(0, 2);
  if (sometimes(Feature::Filters, 3)) def.category = from(sealed() ? 1 : 0, 7);
  if (sometimes(Feature::Filters, 3)) def.mask = from(sealed() ? 1 : 0, 7);
  if (sometimes(Feature::Kinematics, 12)) def.frozen = one_in(2);
  if (sometimes(Feature::Level, 12)) def.lock_x = !one_in(4);
  if (sometimes(Feature::Level, 12)) def.lock_y = !one_in(4);
  if (one_in(4)) def.push_priority = among({-1, 0, 1, 2, INT32_MIN, INT32_MAX});
  if (sealed() && def.type.value_or(BodyType::Dynamic) == BodyType::Dynamic) return;
  if (sometimes(Feature::Sensors, 4)) def.sensor = !one_in(4);
  if (sometimes(Feature::Sensors, 3)) def.senses_sensors = !one_in(4);
  if (sometimes(Feature::Sensors, 12)) def.pocket = !one_in(4);
  if (sometimes(Feature::OneWay, 3)) def.one_way = !one_in(4);
}

BodyDef Palette::plain_body() {
  BodyDef def{.position = place(), .angle = angle(), .velocity = velocity(), .angular_velocity = spin()};
  if (sometimes(Feature::Level, 5)) def.type = BodyType::Static;
  if (sometimes(Feature::Kinematics, 6)) def.type = BodyType::Kinematic;
  const Fixed reach = size();
  def.shapes = shapes(reach, def.type.has_value());
  if (!one_in(4) || passive()) add_material(def);
  add_roles(def);
  if (!one_in(4)) def.response = response();
  if (passive()) {
    // Stated, so that a test can work out the energy.
    def.gyration_radius = one_in(8) ? 0 : max(reach, least_unit) * log_uniform(Fixed::ratio(1, 16), 1);
    if (def.gyration_radius == 0) def.angular_velocity = 0;  // A spin that nothing can slow is a motor.
    def.gravity_scale = def.gravity_scale.value_or(1);
    return def;
  }
  if (one_in(8)) def.gyration_radius = amount(reach, limits::max_size);
  if (one_in(12) && !def.gyration_radius) def.inertia = amount(mass_ * reach * reach, Fixed::max());
  if (one_in(8)) def.elevation = either_way(unit_, limits::coordinate);
  if (one_in(8)) def.vertical_velocity = either_way(unit_, limits::speed);
  if (one_in(6)) def.key = from(0, 4 * body_count_);
  if (one_in(6)) def.name = std::to_string(from(0, 4 * body_count_));
  if (one_in(20)) def.enabled = false;
  return def;
}

/// Volumes change no motion, so they draw from dice of their own and leave the rest of a seed's world as it is.
void Palette::add_volumes(BodyDef& def) const {
  Dice dice(static_cast<uint64_t>((*def.position - center_).x.raw()));
  VolumeDice forms(dice, limits::min_size, limits::max_size);
  if (dice.one_in(8)) def.tilt = forms.rotation();
  if (dice.one_in(8)) def.volumes = std::vector{Volume{forms.any(), forms.point(), forms.rotation()}};
}

BodyDef Palette::body() {
  BodyDef def = plain_body();
  if (has(Feature::Table)) add_table_keys(def);
  add_volumes(def);
  return def;
}

BodyDef Palette::change_of_body() {
  BodyDef def = body();
  if (sealed() && def.type) return {.velocity = def.velocity};
  if (!sealed() && !def.type && one_in(2)) def.type = BodyType::Dynamic;
  if (one_in(4)) def.inertia_from_shapes = true;
  // A body in a sealed room may be near a wall, so it changes its outline only where it is clear of them.
  if (one_in(2)) def.position.reset();
  if (sealed() ? !def.position : one_in(2)) def.angle.reset();
  if ((sealed() && !def.position) || one_in(2)) def.shapes.reset();
  if (one_in(2)) def.velocity.reset();
  if (one_in(2) || (sealed() && !def.position)) def.response.reset();
  return def;
}

Explode Palette::explosion() {
  Explode blast{place(), amount(half_, limits::coordinate), either_way(pace_ * mass_, limits::force)};
  if (one_in(2)) blast.falloff = amount(half_, limits::coordinate);
  if (sometimes(Feature::Filters, 2)) blast.mask = from(0, 7);
  if (sometimes(Feature::Filters, 2)) blast.scope = from(0, 2);
  return blast;
}

JointDef Palette::joint(BodyId a, BodyId b) {
  JointDef def{.type = up_to(JointType::Motor), .a = a, .b = b, .anchor_a = anchor(), .anchor_b = anchor()};
  if (def.type == JointType::Target) def.a = {};
  const bool turns = def.type == JointType::Revolute;
  if (one_in(6)) def.name = std::to_string(from(0, 9));
  if (one_in(3)) def.length = link_length();
  if (one_in(4)) def.reference_angle = either_way(fixstep::pi, limits::max_size);
  if (one_in(2)) def.axis = vector(1, limits::max_size);
  def.target = place();
  def.frequency = frequency();
  def.damping_ratio = amount(1, limits::damping);
  if (one_in(3)) def.lower = -amount(turns ? fixstep::pi : unit_, limits::max_size);
  if (one_in(3)) def.upper = amount(turns ? fixstep::pi : unit_, limits::max_size);
  if (def.lower && !def.upper && one_in(2)) def.lower = -*def.lower;
  def.motor_speed =
      def.type == JointType::Prismatic ? either_way(unit_ * pace_, limits::speed) : either_way(pace_, limits::spin);
  if (one_in(2)) def.max_motor_force = abs(force().x);
  if (one_in(2)) def.max_force = abs(force().x);
  if (one_in(5)) def.break_force = abs(force().x);
  if (one_in(5)) def.break_torque = abs(torque());
  def.collide_connected = one_in(3);
  return def;
}

Fixed Palette::particle_radius() {
  const Fixed whole = size();
  return sized(whole / among({1, 8}));
}

ParticleSettings Palette::particle_settings() {
  ParticleSettings settings{.iterations = one_in(40) ? limits::particle_iterations : from(1, 4),
                            .gravity_scale = either_way(2, limits::gravity_scale),
                            .acceleration = one_in(2) ? Vec2{} : acceleration(),
                            .linear_damping = amount(pace_, limits::damping),
                            .radius = particle_radius(),
                            .friction = friction()};
  if (one_in(4)) settings.name = std::to_string(from(0, 3));
  while (one_in(3) && settings.attractors.size() < limits::attractors) {
    settings.attractors.push_back({place(), acceleration().x});
    if (one_in(2)) settings.attractors.back().radius = max(amount(half_, limits::coordinate), limits::min_size);
  }
  if (one_in(3)) {
    settings.neighbor_radius = sized(amount(half_, limits::max_size));
    settings.neighbor_strength = acceleration().x;
  }
  if (sometimes(Feature::Filters, 2)) settings.mask = from(sealed() ? 1 : 0, 7);
  if (sometimes(Feature::Filters, 2)) settings.group = from(0, 2);
  if (sometimes(Feature::Filters, 2)) settings.scope = from(0, 2);
  return settings;
}

ParticleDef Palette::particle(BodyId body) {
  ParticleDef def{.position = place(), .velocity = velocity(), .mass = mass()};
  if (one_in(5)) def.pinned = !one_in(3);
  if (one_in(5) && !sealed()) def.body = body;
  if (def.body && one_in(2)) def.anchor = anchor();
  return def;
}

ParticleLink Palette::link(ParticleId a, ParticleId b) {
  ParticleLink link{a, b, up_to(LinkType::Strut), {}, frequency()};
  if (one_in(2)) link.length = link_length();
  return link;
}

ParticleSystemDef Palette::particle_system(BodyId body) {
  ParticleSystemDef def{particle_settings()};
  if (one_in(2)) def.rope = ParticleRope{place(), place(), from(1, 6), {}, mass(), frequency()};
  if (def.rope && one_in(2)) def.rope->length = link_length();
  if (one_in(4)) def.cloth = ParticleCloth{place(), size(), size(), from(2, 3), from(2, 3), one_in(2), mass(), 0};
  const uint32_t loose = from(2, 5);
  for (uint32_t i = 0; i < loose; ++i) def.particles.push_back(particle(body));
  if (one_in(2)) def.pins.push_back({{from(0, loose - 1)}, sealed() || one_in(2) ? BodyId{} : body});
  while (one_in(2)) def.links.push_back(link({0}, {from(1, loose - 1)}));
  return def;
}

}  // namespace fixstep::test
