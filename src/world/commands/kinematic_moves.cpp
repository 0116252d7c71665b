#include "world/commands/kinematic_moves.hpp"

#include "world/commands/body_edits.hpp"

namespace fixstep::detail {
namespace {

/// A displacement and a rotation.
struct Stride {
  Vec linear;
  int64_t angular = 0;
};

/// A kinematic body's center of mass is its position.
Stride way_left(const Bodies& bodies, const Move& move) {
  const uint32_t slot = move.body.index;
  return {raw(move.position) - raw(bodies.center[slot]), wrap_angle(move.angle.raw() - bodies.angle[slot].raw())};
}

int64_t longest_step(const Engine& engine) { return limits::speed.raw() / engine.timing.rate; }
int64_t widest_turn(const Engine& engine, uint32_t slot) {
  return engine.state.bodies.archetype_of(slot).max_spin / engine.timing.rate;
}

bool is_paused(const Bodies& bodies, uint32_t slot) {
  return !bodies.has(slot, body_flag::enabled) || bodies.archetype_of(slot).traits.frozen;
}

void set_stride(Engine& engine, uint32_t slot, const Stride& stride) {
  wake_body(engine, slot);
  engine.state.bodies.velocity[slot] = fixed(stride.linear * engine.timing.rate);
  engine.state.bodies.angular_velocity[slot] = fixed(stride.angular * engine.timing.rate);
}

void steer(Engine& engine, const Move& move) {
  const Bodies& bodies = engine.state.bodies;
  const uint32_t slot = move.body.index;
  if (!bodies.contains(move.body) || is_paused(bodies, slot)) return;
  const Stride way = way_left(bodies, move);
  set_stride(engine, slot,
             {capped(way.linear / move.ticks_left, longest_step(engine)),
              clamp_abs(way.angular / move.ticks_left, widest_turn(engine, slot))});
}

/// Counts off the step just taken. Returns whether the move goes on.
bool advance(Engine& engine, Move& move) {
  const Bodies& bodies = engine.state.bodies;
  const uint32_t slot = move.body.index;
  if (!bodies.contains(move.body) || bodies.archetype_of(slot).traits.type != BodyType::Kinematic) return false;
  if (is_paused(bodies, slot)) return true;
  if (--move.ticks_left != 0) {
    steer(engine, move);
    return true;
  }
  if (bodies.velocity[slot] != Vec2{} || bodies.angular_velocity[slot] != 0) set_stride(engine, slot, {});
  return false;
}

}  // namespace

void start_move(Engine& engine, const MoveTo& command) {
  const Bodies& bodies = engine.state.bodies;
  const uint32_t slot = slot_of(bodies, command.body);
  if (bodies.archetype_of(slot).traits.type != BodyType::Kinematic)
    throw Error(ErrorCode::InvalidValue, "body", "must be kinematic; a target joint pulls a dynamic body to a point");
  Move move{command.body, command.position, fixed(wrap_angle(command.angle.value_or(bodies.angle[slot]).raw()))};
  const Stride way = way_left(bodies, move);
  const auto steps = [](int64_t whole, int64_t each) { return (whole + each - 1) / each; };
  move.ticks_left =
      static_cast<uint32_t>(std::max<int64_t>({command.ticks, steps(length(way.linear), longest_step(engine)),
                                               steps(abs64(way.angular), widest_turn(engine, slot))}));
  engine.state.moves.put(move);
  steer(engine, move);
}

void change_moving_body(Engine& engine, BodyId body, BodyDef changes) {
  const uint32_t slot = slot_of(engine.state.bodies, body);
  const bool ends = changes.position || changes.angle || changes.velocity || changes.angular_velocity ||
                    changes.type.value_or(BodyType::Kinematic) != BodyType::Kinematic;
  // Nothing would stop a body that stays kinematic. One that turns dynamic is thrown, and keeps its velocities.
  if (ends && changes.type != BodyType::Dynamic) {
    changes.velocity = changes.velocity.value_or(Vec2{});
    changes.angular_velocity = changes.angular_velocity.value_or(0);
  }
  change_body(engine, slot, changes);
  if (ends) return engine.state.moves.erase(body);
  steer(engine, *engine.state.moves.find(body));
}

void steer_moves(Engine& engine) {
  for (const Move& move : engine.state.moves.rows) steer(engine, move);
}

void advance_moves(Engine& engine) {
  Moves& moves = engine.state.moves;
  for (size_t row = moves.rows.size(); row-- > 0;) {
    if (!advance(engine, moves.rows[row])) moves.erase(moves.rows[row].body);
  }
}

}  // namespace fixstep::detail
