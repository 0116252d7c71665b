#include "fixstep/character.hpp"

#include <type_traits>

#include "fixstep/math.hpp"
#include "geometry/range_checks.hpp"
#include "world/character/character_probe.hpp"
#include "world/commands/body_edits.hpp"

namespace fixstep {

static_assert(std::has_unique_object_representations_v<Character>);

namespace detail {
namespace {

constexpr Fixed steepest_limit = Fixed::ratio(13, 10);
constexpr int bends_per_stride = 4;
/// In skins: deeper than a one-way part holds a mover.
constexpr int64_t drop_depth = 32;

/// Plans one tick's travel for a character on the ground. The mover stage carries it out, and adds a platform's.
class Walker {
 public:
  Walker(const CharacterProbe& probe, const Character& character, const Obstacle& ground)
      : probe_(probe),
        step_height_(character.step_height.raw()),
        steepness_(tan(character.max_slope).raw()),
        ground_(ground) {}

  [[nodiscard]] Vec displacement(int64_t distance) const {
    const Stride level = stride(ground_.offset, ground_.walkable ? ground_.normal : probe_.up(), distance);
    if (level.wall && step_height_ != 0) {
      if (const std::optional<Vec> over = step_up(level, distance)) return *over;
    }
    // Leaning on the ground and on a wall keeps the contacts with them. Leaning before it is there would run it up.
    const Vec lean = level.wall && level.offset == ground_.offset ? along(level.wall->normal, -probe_.skin()) : Vec{};
    // Over a crest the ground falls away by twice the steepest slope.
    const int64_t fall = step_height_ + probe_.skin() + (level.wall ? 0 : fall_over(distance));
    const std::optional<Obstacle> below = probe_.cast(level.offset, along(probe_.up(), -fall));
    if (!below || !below->footing) return level.offset + lean;
    return below->offset + lean + along(below->normal, -probe_.skin());
  }

 private:
  struct Stride {
    Vec offset;
    std::optional<Obstacle> wall;
  };

  [[nodiscard]] int64_t fall_over(int64_t distance) const { return 2 * mul(abs64(distance), steepness_); }

  /// Follows walkable ground until it has gone `distance` on the level, or meets something else.
  [[nodiscard]] Stride stride(Vec offset, Unit normal, int64_t distance) const {
    for (int bend = 0; bend < bends_per_stride; ++bend) {
      const int64_t left = distance - dot(offset, probe_.right());
      const Vec way = along(-perp(normal), quotient(left, dot(normal, probe_.up()), unit_bits));
      const std::optional<Obstacle> hit = distance == 0 ? std::nullopt : probe_.cast(offset, way);
      if (!hit) return {offset + way};
      if (!hit->walkable) return {hit->offset, hit};
      offset = hit->offset;
      normal = hit->normal;
    }
    return {offset};
  }

  /// Up, forward and down again, if that gets farther and ends on a footing that is low enough.
  [[nodiscard]] std::optional<Vec> step_up(const Stride& level, int64_t distance) const {
    const Unit up = probe_.up();
    const Vec lift = along(up, step_height_ + probe_.skin());
    const std::optional<Obstacle> ceiling = probe_.cast(level.offset, lift);
    const Vec raised = ceiling ? ceiling->offset : level.offset + lift;
    const Vec ahead = stride(raised, up, distance).offset;
    if (abs64(dot(ahead - level.offset, probe_.right())) <= probe_.skin() / 16) return {};
    const std::optional<Obstacle> tread = probe_.cast(ahead, -lift);
    if (!tread || !tread->footing || dot(tread->point - ground_.point, up) > step_height_ + probe_.skin()) return {};
    // The mover slides up the riser, and must end just clear of it.
    return tread->offset + along(up, probe_.skin());
  }

  const CharacterProbe& probe_;
  int64_t step_height_;
  int64_t steepness_;
  Obstacle ground_;
};

/// Returns whether the body is in play.
bool check(const Bodies& bodies, const Character& character) {
  const Traits& traits = bodies.archetype_of(slot_of(bodies, character.body)).traits;
  if (traits.type != BodyType::Dynamic || traits.response != Response::Slide)
    throw Error(ErrorCode::InvalidValue, "body", "a character's body must be dynamic, with the response slide");
  require_range("max_slope", character.max_slope, 0, steepest_limit);
  require_range("step_height", character.step_height, 0, limits::max_size);
  return bodies.has(character.body.index, body_flag::enabled) && !traits.frozen;
}

/// One that was on the ground keeps to it over a step down and an edge. One in the air must land on it.
std::optional<Obstacle> update_ground(const Bodies& bodies, const CharacterProbe& probe, Character& character) {
  const int64_t reach = 4 * probe.skin() + (character.grounded() ? character.step_height.raw() : 0);
  std::optional<Obstacle> ground = probe.cast({}, along(probe.up(), -reach));
  const bool holds =
      ground && (character.grounded() ? ground->footing
                                      : ground->walkable && dot(raw(bodies.velocity[character.body.index]),
                                                                ground->normal) <= probe.skin());
  character.ground = holds ? bodies.id(ground->slot) : BodyId{};
  character.ground_normal = holds ? fixed(ground->normal) : Vec2{};
  return holds ? ground : std::nullopt;
}

/// A slope that is too steep to stand on is not climbed, and it carries the character off as it slides down.
Vec air_velocity(const CharacterProbe& probe, const Timing& timing, Vec velocity, int64_t walk) {
  const auto is_steep = [&](const std::optional<Obstacle>& hit) {
    return hit && !hit->walkable && dot(hit->normal, probe.up()) > unit_one / 64;
  };
  const int64_t rise = dot(velocity, probe.up());
  if (const auto ahead = probe.cast({}, along(probe.right(), timing.per_tick(walk))); is_steep(ahead))
    walk = dot(ahead->offset, probe.right()) * timing.rate;
  if (const auto below = probe.cast({}, along(probe.up(), -probe.skin())); is_steep(below)) {
    const int64_t drift = dot(velocity, probe.right());
    walk = dot(below->normal, probe.right()) > 0 ? std::max(walk, drift) : std::min(walk, drift);
  }
  return along(probe.right(), walk) + along(probe.up(), rise);
}

/// Moves the body just into one-way ground, which then lets it pass. Returns false if anything solid is under it.
bool drop_through(World& world, const CharacterProbe& probe, BodyId body, const Obstacle& ground) {
  const Vec way = ground.offset + along(probe.up(), -drop_depth * probe.skin());
  if (probe.cast({}, way, CharacterProbe::OneWay::Ignored)) return false;
  world.apply(Teleport{body, world.state(body).position + fixed(way)});
  return true;
}

void drive(World& world, Character& character, const CharacterInput& input) {
  const Engine& engine = engine_of(world);
  const Bodies& bodies = engine.state.bodies;
  const Timing& timing = engine.timing;
  const CharacterProbe probe{world, character};
  const std::optional<Obstacle> ground = update_ground(bodies, probe, character);
  Vec velocity = raw(bodies.velocity[character.body.index]);
  if (ground && input.drop && drop_through(world, probe, character.body, *ground)) {
    character = {character.body, character.max_slope, character.step_height};
    velocity = {};
  } else if (ground && input.jump > 0) {
    character = {character.body, character.max_slope, character.step_height};
    const int64_t lift = std::max<int64_t>(dot(raw(bodies.velocity[ground->slot]), probe.up()), 0);
    velocity = along(probe.up(), input.jump.raw() + lift);
  }
  if (character.grounded()) {
    const Vec displacement = Walker{probe, character, *ground}.displacement(timing.per_tick(input.walk.raw()));
    // The step adds half of the tick's gravity to the mean velocity, which would slide the body down a slope.
    const Fixed gravity_scale = bodies.archetype_of(character.body.index).traits.gravity_scale;
    const Vec kick = scale<32>(timing.per_tick(raw(engine.state.settings.gravity)), gravity_scale.raw());
    velocity = capped(displacement, timing.per_tick(limits::speed.raw())) * timing.rate - kick / 2;
  } else {
    velocity = air_velocity(probe, timing, velocity, input.walk.raw());
  }
  world.set_velocity(character.body, fixed(capped(velocity, limits::speed.raw() - 16)));
}

}  // namespace
}  // namespace detail

void find_ground(const World& world, Character& character) {
  const detail::Bodies& bodies = detail::engine_of(world).state.bodies;
  if (detail::check(bodies, character))
    detail::update_ground(bodies, detail::CharacterProbe{world, character}, character);
}

void drive_character(World& world, Character& character, const CharacterInput& input) {
  detail::require_idle(detail::engine_of(world));
  detail::require_within("walk", input.walk, limits::speed);
  detail::require_range("jump", input.jump, 0, limits::speed);
  if (detail::check(detail::engine_of(world).state.bodies, character)) detail::drive(world, character, input);
}

}  // namespace fixstep
