#include "world/commands/execute.hpp"

#include "world/commands/body_edits.hpp"
#include "world/commands/explosion.hpp"
#include "world/commands/joint_edits.hpp"
#include "world/commands/kinematic_moves.hpp"
#include "world/commands/particle_edits.hpp"
#include "world/commands/stroke.hpp"

namespace fixstep::detail {
namespace {

/// A change of velocity is capped at this, since any larger one would also end at the speed limit.
constexpr int64_t largest_change = 2 * limits::speed.raw();

Vec velocity_change(Vec impulse, int64_t mass, uint32_t per_second) {
  const Int128 divisor = mul_wide(mass, per_second);
  if (divisor * (largest_change >> 32) <= max_norm(impulse)) return along(polar(impulse / 4).direction, largest_change);
  const auto divided = [&](int64_t value) { return saturate(round_divide(mul_wide(value, Fixed::raw_one), divisor)); };
  return {divided(impulse.x), divided(impulse.y)};
}

/// moment / (mass gyration^2), for a moment that is a product of two Q32.32 values. It divides in steps, since
/// the inertia may not fit in 64 bits.
int64_t spin_change(Int128 moment, const Archetype& archetype) {
  if (archetype.gyration == 0) return 0;
  const int spare = std::min(64, 125 - bit_width(magnitude(moment)));
  const Int128 per_mass = round_divide(moment * (Int128{1} << spare), archetype.mass);
  const int64_t most = 2 * limits::spin.raw();
  const Int128 per_radius = round_divide(per_mass, archetype.gyration);
  if (bit_width(magnitude(per_radius)) + 64 - spare > 124) return moment < 0 ? -most : most;
  return clamp_abs(saturate(round_divide(per_radius * (Int128{1} << (64 - spare)), archetype.gyration)), most);
}

class Executor {
 public:
  explicit Executor(Engine& engine) : engine_(engine), bodies_(engine.state.bodies) {}

  Made made;

  void operator()(const AddBody& command) { made.body = add_body(engine_, command.body); }
  void operator()(const RemoveBody& command) { remove_body(engine_, slot_of(bodies_, command.body)); }
  void operator()(const SetBody& command) { change(command.body, command.value); }
  void operator()(const Teleport& command) {
    change(command.body, {.position = command.position, .angle = command.angle});
  }
  void operator()(const Strike& command) {
    change(command.body, after_stroke(bodies_, slot_of(bodies_, command.body), command.stroke));
  }
  void operator()(const MoveTo& command) { start_move(engine_, command); }
  void operator()(const MoveAlong& command) {
    const uint32_t slot = slot_of(bodies_, command.body);
    const Traits& traits = bodies_.archetype_of(slot).traits;
    if (traits.type != BodyType::Dynamic || traits.response != Response::Slide)
      throw Error(ErrorCode::InvalidValue, "body", "must be dynamic, with the response slide");
    if (command.ground && !yields(bodies_.archetype_of(slot_of(bodies_, command.ground, "ground")).motion_type))
      throw Error(ErrorCode::InvalidValue, "ground",
                  "must be dynamic and not frozen, with the response impulse or push");
    if (!bodies_.has(slot, body_flag::enabled) || traits.frozen) return;
    engine_.state.paths.put({command.body, command.points, command.ground});
    if (command.ground) engine_.state.ignored.push_back({command.body, command.ground});
    wake_body(engine_, slot);
  }
  void operator()(const SetFilter& command) {
    change(command.body, {.category = command.category, .mask = command.mask});
  }
  void operator()(const SetEnabled& command) { change(command.body, {.enabled = command.value}); }

  void operator()(const SetShapeEnabled& command) {
    const Traits& traits = bodies_.archetype_of(slot_of(bodies_, command.body)).traits;
    std::vector<Shape> shapes = traits.shapes;
    if (command.shape >= shapes.size()) {
      throw Error(ErrorCode::OutOfRange, "shape",
                  "the body has " + std::to_string(shapes.size()) + " shapes, counted from 0");
    }
    shapes[command.shape].enabled = command.value;
    // A given mass is restated, since shapes that have densities would replace it.
    change(command.body, {.shapes = std::move(shapes), .mass = traits.density ? Setting<Fixed>{} : traits.mass});
  }

  void operator()(const SetVelocity& command) {
    const uint32_t slot = slot_of(bodies_, command.body);
    if (!bodies_.has(slot, body_flag::enabled) || bodies_.archetype_of(slot).motion_type <= MotionType::Kinematic) {
      const Traits& traits = bodies_.archetype_of(slot).traits;
      if (traits.type == BodyType::Static) return;
      if (traits.frozen || !bodies_.has(slot, body_flag::enabled) || has_move(command.body))
        return change(command.body, {.velocity = command.value, .enabled = true});
    }
    wake_body(engine_, slot);
    cancel_path(command.body);
    bodies_.velocity[slot] = fixed(bodies_.archetype_of(slot).unlocked_part(raw(command.value)));
  }

  void operator()(const ApplyImpulse& command) { apply_now(force_of(command.body, raw(command.value), command.point)); }
  void operator()(const ApplyAngularImpulse& command) { apply_now(force_of(command.body, command.value)); }
  void operator()(const ApplyForce& command) {
    apply_next_tick(force_of(command.body, raw(command.value), command.point, timing().rate));
  }
  void operator()(const ApplyTorque& command) { apply_next_tick(force_of(command.body, command.value, timing().rate)); }

  /// A body's impulses are summed first, so that the speed limits do not depend on the order of its shapes.
  void operator()(const Explode& command) {
    const std::vector<ApplyImpulse> impulses = impulses_of(engine_, command);
    for (auto each = impulses.begin(); each != impulses.end();) {
      PendingForce sum{each->body};
      for (; each != impulses.end() && each->body == sum.body; ++each) {
        const PendingForce part = force_of(each->body, raw(each->value), each->point);
        sum.velocity += part.velocity;
        sum.angular_velocity += part.angular_velocity;
      }
      apply_now(sum);
    }
  }

  void operator()(const SetGravity& command) {
    WorldSettings settings = engine_.state.settings;
    settings.gravity = command.value;
    (*this)(SetWorld{settings});
  }

  void operator()(const SetWorld& command) {
    WorldSettings& settings = engine_.state.settings;
    settings.cell_size = command.value.cell_size;
    settings.defaults = command.value.defaults;
    settings.response = command.value.response;
    if (settings == command.value) return;
    settings = command.value;
    wake_all(engine_);
    for (ParticleSystem& system : engine_.state.particles.systems) {
      if (system.alive) system.wake();
    }
    if (Timing{settings} == timing()) return;
    engine_.timing = Timing{settings};
    bodies_.archetypes.retime(timing());
    engine_.query_cache.invalidate_all();
    steer_moves(engine_);
  }

  void operator()(const AddJoint& command) { made.joint = add_joint(engine_, command.joint); }
  void operator()(const RemoveJoint& command) { remove_joint(engine_, slot_of(engine_.state.joints, command.joint)); }
  void operator()(const SetJoint& command) {
    change_joint(engine_, slot_of(engine_.state.joints, command.joint), command.value);
  }

  void operator()(const IgnorePair& command) {
    slot_of(bodies_, command.a, "a");
    slot_of(bodies_, command.b, "b");
    engine_.state.ignored.push_back(command);
  }

  void operator()(const AddParticleSystem& command) { made.system = edit_particles(engine_, command); }
  void operator()(const AddParticle& command) { made.particle = edit_particles(engine_, command); }
  template <class OfParticles>
  void operator()(const OfParticles& command) {
    edit_particles(engine_, command);
  }

 private:
  [[nodiscard]] const Timing& timing() const { return engine_.timing; }
  /// A later command that moves the body has the last word.
  void cancel_path(BodyId body) {
    if (!engine_.state.paths.rows.empty()) engine_.state.paths.erase(body.index);
  }
  [[nodiscard]] bool has_move(BodyId body) const { return engine_.state.moves.find(body) != nullptr; }
  void change(BodyId body, const BodyDef& changes) {
    if (has_move(body)) return change_moving_body(engine_, body, changes);
    change_body(engine_, slot_of(bodies_, body), changes);
    if (changes.position || changes.velocity) cancel_path(body);
  }

  /// The change of velocity from an impulse or, with the tick rate as `per_second`, from a force over one tick.
  [[nodiscard]] PendingForce force_of(BodyId body, Vec impulse, const Setting<Vec2>& point,
                                      uint32_t per_second = 1) const {
    const uint32_t slot = slot_of(bodies_, body);
    const Archetype& archetype = bodies_.archetype_of(slot);
    const Vec arm = point ? raw(*point) - raw(bodies_.center[slot]) : Vec{};
    return {body, fixed(velocity_change(archetype.unlocked_part(impulse), archetype.mass, per_second)),
            fixed(is_zero(arm) ? 0 : spin_change(cross_wide(arm, impulse) / per_second, archetype))};
  }
  [[nodiscard]] PendingForce force_of(BodyId body, Fixed moment, uint32_t per_second = 1) const {
    return {body,
            {},
            fixed(spin_change(mul_wide(moment.raw(), Fixed::raw_one) / per_second,
                              bodies_.archetype_of(slot_of(bodies_, body))))};
  }

  [[nodiscard]] bool takes(const PendingForce& force) const {
    const uint32_t slot = force.body.index;
    return bodies_.archetype_of(slot).traits.type == BodyType::Dynamic && bodies_.has(slot, body_flag::enabled) &&
           force != PendingForce{force.body};
  }

  void apply_now(const PendingForce& force) {
    if (!takes(force)) return;
    const uint32_t slot = force.body.index;
    const BodyState state = bodies_.state(slot);
    const Vec2 velocity = fixed(capped(raw(state.velocity + force.velocity), limits::speed.raw()));
    const Fixed spin = clamp(state.angular_velocity + force.angular_velocity, -limits::spin, limits::spin);
    if (bodies_.archetype_of(slot).traits.frozen)
      return change(force.body, {.velocity = velocity, .angular_velocity = spin});
    wake_body(engine_, slot);
    cancel_path(force.body);
    bodies_.velocity[slot] = velocity;
    bodies_.angular_velocity[slot] = spin;
  }

  void apply_next_tick(const PendingForce& force) {
    if (!takes(force) || bodies_.archetype_of(force.body.index).traits.frozen) return;
    wake_body(engine_, force.body.index);
    engine_.state.pending_forces.push_back(force);
  }

  Engine& engine_;
  Bodies& bodies_;
};

}  // namespace

Made execute(Engine& engine, const Command& command) {
  engine.surfaces.admit(engine.state, command);
  Executor executor{engine};
  std::visit(executor, command);
  return executor.made;
}

}  // namespace fixstep::detail
