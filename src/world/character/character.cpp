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
/// How far a drop moves the body down, in skin widths: deep enough that a one-way shape no longer blocks it.
constexpr int64_t drop_depth = 32;

/// Plans one tick's displacement for a character on the ground. The mover stage carries it out, and adds the motion of
/// any platform.
class Walker {
 public:
  Walker(const CharacterProbe& probe, const Character& character, const Obstacle& ground)
      : probe_(probe),
        step_height_(character.step_height.raw()),
        steepness_(tan(character.max_slope).raw()),
        ground_(ground) {}

  [[nodiscard]] Vec displacement(int64_t distance) const {
    const Stride flat = stride(ground_.offset, ground_.walkable ? ground_.normal : probe_.up(), distance);
    if (flat.wall && step_height_ != 0) {
      if (const std::optional<Vec> over = step_up(flat, distance)) return *over;
    }
    // Aim slightly into the ground and the wall, so that the contacts with them last. Do so for a wall only when
    // already against it, or the mover would slide up it.
    const Vec lean = flat.wall && flat.offset == ground_.offset ? along(flat.wall->normal, -probe_.skin()) : Vec{};
    // Snap to the ground. Past a crest, it can be lower by twice the steepest slope times the distance.
    const int64_t fall = step_height_ + probe_.skin() + (flat.wall ? 0 : fall_over(distance));
    const std::optional<Obstacle> below = probe_.cast(flat.offset, along(probe_.up(), -fall));
    if (!below || !below->footing) return flat.offset + lean;
    return below->offset + lean + along(below->normal, -probe_.skin());
  }

 private:
  struct Stride {
    Vec offset;
    std::optional<Obstacle> wall;
  };

  [[nodiscard]] int64_t fall_over(int64_t distance) const { return 2 * mul(abs64(distance), steepness_); }

  /// Follows walkable ground for a horizontal `distance`, or until it hits something that is not walkable.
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

  /// Climbs a step by casting up, forward and down. Empty unless that gains ground and ends on a footing no higher than
  /// `step_height`.
  [[nodiscard]] std::optional<Vec> step_up(const Stride& flat, int64_t distance) const {
    const Unit up = probe_.up();
    const Vec lift = along(up, step_height_ + probe_.skin());
    const std::optional<Obstacle> ceiling = probe_.cast(flat.offset, lift);
    const Vec raised = ceiling ? ceiling->offset : flat.offset + lift;
    const Vec ahead = stride(raised, up, distance).offset;
    if (abs64(dot(ahead - flat.offset, probe_.right())) <= probe_.skin() / 16) return {};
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

/// Throws Error for a bad character. Returns false if its body is disabled or frozen.
bool check(const Bodies& bodies, const Character& character) {
  const Traits& traits = bodies.archetype_of(slot_of(bodies, character.body)).traits;
  if (traits.type != BodyType::Dynamic || traits.response != Response::Slide)
    throw Error(ErrorCode::InvalidValue, "body", "a character's body must be dynamic, with the response slide");
  require_range("max_slope", character.max_slope, 0, steepest_limit);
  require_range("step_height", character.step_height, 0, limits::max_size);
  return bodies.has(character.body.index, body_flag::enabled) && !traits.frozen;
}

/// A character that was grounded stays so over a step down or on an edge. One in the air needs walkable ground right
/// under it, and must not be moving away from it.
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

/// The velocity of a character that is not grounded. It cannot walk up a slope that is too steep, nor hold its place
/// while sliding down one.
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
    const Vec from_gravity = scale<32>(timing.per_tick(raw(engine.state.settings.gravity)), gravity_scale.raw());
    velocity = capped(displacement, timing.per_tick(limits::speed.raw())) * timing.rate - from_gravity / 2;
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
