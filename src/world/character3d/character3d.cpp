#include "fixstep/character3d.hpp"

#include <type_traits>

#include "geometry/range_checks.hpp"
#include "world/character3d/escape.hpp"
#include "world/character3d/stepping.hpp"
#include "world/commands/body_edits.hpp"

namespace fixstep {

static_assert(std::has_unique_object_representations_v<Character3D>);

namespace detail::character3d {
namespace {

/// Throws Error for a bad character. Returns false if its body is disabled or frozen.
bool check(const Bodies& bodies, const Character3D& character) {
  const Traits& traits = bodies.archetype_of(slot_of(bodies, character.body)).traits;
  if (traits.type == BodyType::Static) throw Error(ErrorCode::InvalidValue, "body", "a character cannot be static");
  require_range("max_slope", character.max_slope, 0, Fixed::ratio(13, 10));
  require_range("step_height", character.step_height, 0, limits::max_size);
  require_range("gravity", character.gravity, 0, limits::acceleration);
  require_within("velocity", character.velocity, limits::speed);
  return bodies.has(character.body.index, body_flag::enabled) && !traits.frozen;
}

Vec3 no_faster_than(const Vec3& velocity, Fixed top_speed) {
  const Fixed speed = length(velocity);
  return speed <= top_speed ? velocity : normalize(velocity) * (top_speed - top_speed / (1 << 24));
}

/// A character in the course of one tick. It begins by getting out of any overlap and finding its ground.
class Walker {
 public:
  Walker(const World& world, const Character3D& character)
      : around_(world, character), character_(character), rate_(static_cast<int32_t>(world.settings().tick_rate)) {
    const Escape way_out = escape(around_, character.ground);
    character_.crushed_by = way_out.crushed_by;
    stuck_ = !way_out.to;
    at_ = way_out.to.value_or(around_.start());
    if (stuck_) {
      character_.velocity = {};
    } else if (world.contains(character.ground)) {
      // The ground may have sunk in the step in which the character landed on it.
      arrive(keep_footing(around_, at_, around_.size() / 2 + abs(around_.shift_of(character.ground).travel.z)));
    } else {
      const Plunge down = plunge(around_, at_, -4 * around_.skin());
      if (down.stop && character.velocity.z <= max(around_.shift_of(down.stop->body).travel.z * rate_, 0)) arrive(down);
    }
  }

  void move(const CharacterInput3D& input) {
    if (stuck_) return;
    const bool jumps = ground_ && input.jump > 0;
    const Vec3 start = at_;
    const Fixed travel = (length(input.walk) + length(character_.velocity) + input.jump) / rate_;
    ride(travel, jumps);
    const Vec3 carried = (at_ - start) * rate_;
    if (jumps) {
      ground_.reset();
      character_.velocity = up * input.jump;
    }
    // Short legs make what it can walk on the same at every pace and tick rate.
    constexpr int32_t most_legs = 64;
    const Fixed distance = length(input.walk + character_.velocity.xy()) / rate_;
    const Fixed leg = around_.size() / 2;
    const int32_t legs =
        distance >= leg * most_legs ? most_legs : static_cast<int32_t>((distance / leg).raw() >> 32) + 1;
    for (int32_t done = 0; done < legs; ++done) {
      if (ground_) {
        arrive(stride(around_, *ground_, input.walk / (rate_ * legs)));
      } else {
        fly(input.walk, rate_ * legs);
      }
    }
    if (!ground_) character_.velocity += {carried.x, carried.y, max(carried.z, 0)};
  }

  /// The body goes straight to the end of the route, so that it is drawn smoothly.
  [[nodiscard]] Vec3 body_velocity() const {
    return no_faster_than(no_faster_than(at_ - around_.start(), limits::speed) * rate_, limits::speed);
  }

  [[nodiscard]] Character3D character() const {
    Character3D result = character_;
    result.velocity = no_faster_than(result.velocity, limits::speed);
    result.ground = ground_ ? ground_->body : BodyId{};
    result.ground_normal = ground_ ? ground_->normal : Vec3{};
    return result;
  }

 private:
  void arrive(const Plunge& landing) {
    at_ = landing.end;
    ground_ = landing.stop;
    if (ground_) character_.velocity = {};
  }

  /// Goes with the ground, and from then on meets moving bodies where the step will leave them. A character that is
  /// driven later may yet stop, so each also blocks where it would be if it stood on this ground.
  void ride(Fixed travel, bool jumps) {
    const Shift ground = ground_ ? around_.shift_of(ground_->body) : Shift{};
    Vec3 carry = ground.moves() ? ground.apply(at_) - at_ : Vec3{};
    const std::vector<BodyId> movers = around_.movers_near(at_, 2 * (travel + around_.size()) + length(carry));
    if (ground.moves()) {
      for (const BodyId body : movers) around_.pass_through(body);
      if (jumps) carry.z = max(carry.z, 0);
      at_ = plunge(around_, glide(around_, at_, up, carry.xy()).end, carry.z).end;
    }
    for (const BodyId body : movers) {
      const Shift own = around_.shift_of(body);
      around_.foresee(body, own);
      if (ground.moves() && own != ground) around_.foresee(body, ground);
    }
    if (ground.moves() && !jumps) arrive(keep_footing(around_, at_, around_.skin()));
  }

  /// For one leg, of which there are `rate` in a second.
  void fly(Vec2 walk, Fixed rate) {
    Vec3& velocity = character_.velocity;
    // The mean velocity gives the exact parabola at any rate.
    const Fixed rise = (velocity.z - character_.gravity / rate / 2) / rate;
    velocity.z -= character_.gravity / rate;
    if (rise > 0) {
      const Plunge climb = plunge(around_, at_, rise);
      at_ = climb.end;
      if (climb.stop) velocity.z = min(velocity.z, 0);
    }
    const Glide across = glide(around_, at_, up, (walk + velocity.xy()) / rate);
    at_ = across.end;
    if (across.wall) {
      const Vec3 outward = normalize(level(across.wall->xy()));
      velocity -= outward * min(dot(velocity, outward), 0);
    }
    if (rise < 0) arrive(plunge(around_, at_, rise));
  }

  Surroundings around_;
  Character3D character_;
  Fixed rate_;
  Vec3 at_;
  std::optional<Touch> ground_;
  bool stuck_ = false;
};

/// A command is sent only for a change, so a character at rest sleeps and adds nothing to a replay.
void set_velocities(World& world, BodyId body, const Vec3& velocity) {
  const Bodies& bodies = engine_of(world).state.bodies;
  if (velocity.z != bodies.vertical_velocity[body.index]) {
    world.set(body, {.velocity = velocity.xy(), .vertical_velocity = velocity.z});
  } else if (velocity.xy() != bodies.velocity[body.index]) {
    world.set_velocity(body, velocity.xy());
  }
}

}  // namespace
}  // namespace detail::character3d

void find_ground_3d(const World& world, Character3D& character) {
  if (detail::character3d::check(detail::engine_of(world).state.bodies, character))
    character = detail::character3d::Walker{world, character}.character();
}

void drive_character_3d(World& world, Character3D& character, const CharacterInput3D& input) {
  detail::require_idle(detail::engine_of(world));
  detail::require_within("walk", input.walk, limits::speed);
  detail::require_range("jump", input.jump, 0, limits::speed);
  const detail::Bodies& bodies = detail::engine_of(world).state.bodies;
  if (!detail::character3d::check(bodies, character)) return;
  const int64_t top_speed = detail::max_speed_of(world.settings(), bodies.archetype_of(character.body.index));
  detail::character3d::Walker walker{world, character};
  walker.move({detail::fixed(detail::capped(detail::raw(input.walk), top_speed)), input.jump});
  detail::character3d::set_velocities(world, character.body, walker.body_velocity());
  character = walker.character();
}

}  // namespace fixstep
