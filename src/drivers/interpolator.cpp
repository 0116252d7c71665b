#include <cmath>

#include "drivers/orientation.hpp"
#include "world/state.hpp"

namespace fixstep {
namespace {

using detail::Bodies;

constexpr float float_pi = pi.to_float();

const Bodies& bodies_of(const World& world) { return detail::state_of(world).bodies; }

inline Pose2D center_pose(const Bodies& bodies, size_t slot, Vec2 origin) {
  const Vec2 center = detail::fixed(detail::raw(bodies.center[slot]) - detail::raw(origin));
  return {center.x.to_float(), center.y.to_float(), bodies.angle[slot].to_float(), bodies.elevation[slot].to_float()};
}

/// A ball's angular velocity in space. The type is a parameter so that the check for floats sees it in the name.
template <class Number>
std::array<Number, 3> spin_in_space(const Bodies& bodies, size_t slot) {
  const Vec2 roll = bodies.roll[slot];
  return {roll.x.to_float(), roll.y.to_float(), bodies.angular_velocity[slot].to_float()};
}

/// Moves `from` by a whole turn if that brings it nearer to `to`.
inline void take_short_way(Pose2D& from, const Pose2D& to) {
  const float turn = to.angle - from.angle;
  if (std::abs(turn) > float_pi) from.angle += std::copysign(2 * float_pi, turn);
}

Vec2 checked_origin(Vec2 origin) {
  if (max(abs(origin.x), abs(origin.y)) > limits::coordinate) {
    throw Error(ErrorCode::OutOfRange, "origin", "must be within 10000000 of zero");
  }
  return origin;
}

}  // namespace

Interpolator::Interpolator(World& world, Vec2 origin) : world_(world), origin_(checked_origin(origin)) {
  on_restore(world);
  world.attach(*this);
}

Interpolator::~Interpolator() { world_.detach(*this); }

void Interpolator::set_origin(Vec2 origin) {
  const Vec2 shift = origin_ - checked_origin(origin);
  origin_ = origin;
  for (Pose2D& shown : smoothing_.shown) {
    shown.x += shift.x.to_float();
    shown.y += shift.y.to_float();
  }
  // The latest pose is recomputed from the world, so that the old origin's rounding is not carried over.
  for (uint32_t index = 0; index < frame_.size(); ++index) {
    const Pose2D now = center_pose(bodies_of(world_), index, origin_);
    const Pose2D error = index < smoothing_.errors.size() ? smoothing_.errors[index] : Pose2D{};
    Pose2D& from = frame_.from_[index];
    Pose2D& to = frame_.to_[index];
    from.x = now.x + error.x - (to.x - from.x);
    from.y = now.y + error.y - (to.y - from.y);
    to.x = now.x + error.x;
    to.y = now.y + error.y;
  }
}

Interpolator::Jump Interpolator::jump_of(const Command& command) const {
  if (const auto* teleport = std::get_if<Teleport>(&command)) {
    return {teleport->body, true, teleport->angle.has_value()};
  }
  if (const auto* set = std::get_if<SetBody>(&command)) {
    const BodyDef& value = set->value;
    return {set->body,
            value.position.has_value(),
            value.angle.has_value(),
            value.elevation.has_value(),
            value.orientation.has_value(),
            value.tilt && value.position,
            value.roll || value.angular_velocity};
  }
  if (const auto* strike = std::get_if<Strike>(&command)) return {.body = strike->body, .spin = true};
  // These move nothing, but may change whether the body is there or enabled.
  if (const auto* remove = std::get_if<RemoveBody>(&command)) return {remove->body};
  if (const auto* enable = std::get_if<SetEnabled>(&command)) return {enable->body};
  if (const auto* flick = std::get_if<SetVelocity>(&command)) return {flick->body};
  if (frame_.balls_.empty()) return {};
  if (const auto* push = std::get_if<ApplyImpulse>(&command)) return {.body = push->body, .spin = true};
  if (const auto* twist = std::get_if<ApplyAngularImpulse>(&command)) return {.body = twist->body, .spin = true};
  return {};
}

void Interpolator::on_command(const World& world, const Command& command, std::optional<uint64_t> due) {
  const Jump jump = jump_of(command);
  if (due) {
    if (jump.body && *due <= world.tick()) scheduled_jumps_.push_back(jump);
  } else if (std::holds_alternative<AddBody>(command)) {
    adopt_added();
  } else if (jump.body) {
    refresh(jump.body.index, jump);
  }
}

void Interpolator::on_step(const World& /*world*/) {
  frame_.from_.swap(frame_.to_);
  std::swap(frame_.tilts_from_, frame_.tilts_to_);
  capture();
  fade_errors();
  if (!frame_.balls_.empty()) turn_balls();
  if (bodies_of(world_).next_serial != next_serial_) adopt_scheduled();
  for (const Jump& jump : scheduled_jumps_) {
    if (world_.contains(jump.body)) refresh(jump.body.index, jump);
  }
  measure_errors();
  look_ahead();
}

void Interpolator::on_restore(const World& /*world*/) {
  remember_shown();
  capture();
  frame_.from_ = frame_.to_;
  frame_.tilts_from_ = frame_.tilts_to_;
  // Only commands change these two, so a step need not copy them.
  frame_.keys_ = bodies_of(world_).key;
  frame_.generations_ = bodies_of(world_).generation;
  frame_.local_centers_.clear();
  frame_.balls_.clear();
  for (uint32_t index = 0; index < frame_.size(); ++index) {
    refresh_local_center(index);
    refresh_ball(index, true);
  }
  measure_errors();
  look_ahead();
}

void Interpolator::capture() {
  const Bodies& bodies = bodies_of(world_);
  resize();
  frame_.tick_ = world_.tick();
  frame_.flags_ = bodies.flags;
  const Vec2 origin = origin_;
  Pose2D* from = frame_.from_.data();
  Pose2D* to = frame_.to_.data();
  for (size_t slot = 0, count = bodies.slots(); slot < count; ++slot) {
    const Pose2D pose = center_pose(bodies, slot, origin);
    to[slot] = pose;
    take_short_way(from[slot], pose);
  }
  capture_tilts();
}

void Interpolator::capture_tilts() {
  const std::vector<Quaternion>& tilts = bodies_of(world_).tilt.cells;
  frame_.tilts_to_.turns.resize(tilts.size());
  for (size_t slot = 0; slot < tilts.size(); ++slot)
    frame_.tilts_to_.turns[slot] = detail::orientation::of(tilts[slot]);
}

void Interpolator::resize() {
  const uint32_t size = bodies_of(world_).slots();
  frame_.from_.resize(size);
  frame_.to_.resize(size);
  frame_.keys_.resize(size);
  frame_.generations_.resize(size);
  frame_.flags_.resize(size);
}

// Between steps, a new body takes either the last free slot or a slot past the end.
void Interpolator::adopt_added() {
  const Bodies& bodies = bodies_of(world_);
  const Jump whole{{}, true, true, true, true, true};
  const uint32_t old_size = frame_.size();
  resize();
  for (; free_slots_.size() > bodies.free_slots.size(); free_slots_.pop_back()) refresh(free_slots_.back(), whole);
  for (uint32_t index = old_size; index < frame_.size(); ++index) refresh(index, whole);
  next_serial_ = bodies.next_serial;
}

// A body that a scheduled command added has already moved for a tick. Estimate its first pose from its velocity.
void Interpolator::adopt_scheduled() {
  const Bodies& bodies = bodies_of(world_);
  const auto rate = static_cast<float>(world_.settings().tick_rate);
  for (uint32_t index = 0; index < frame_.size(); ++index) {
    if (bodies.serial[index] < next_serial_) continue;
    refresh(index, {{}, true, true, true, true, true});
    Pose2D& from = frame_.from_[index];
    from.x -= bodies.velocity[index].x.to_float() / rate;
    from.y -= bodies.velocity[index].y.to_float() / rate;
    from.angle -= std::remainder(bodies.angular_velocity[index].to_float() / rate, 2 * float_pi);
    from.elevation -= bodies.vertical_velocity[index].to_float() / rate;
    if (Frame::BallTurn* ball = find_ball(index)) {
      for (size_t axis = 0; axis < 3; ++axis) ball->turn[axis] = (*ball->spin)[axis] / rate;
    }
  }
}

void Interpolator::refresh(uint32_t index, Jump jump) {
  const Bodies& bodies = bodies_of(world_);
  frame_.keys_[index] = bodies.key[index];
  frame_.generations_[index] = bodies.generation[index];
  frame_.flags_[index] = bodies.flags[index];
  const bool reshaped = refresh_local_center(index);
  refresh_ball(index, jump.orientation);
  const bool swung = jump.angle && frame_.body(index) && !is_zero(bodies.archetype_of(index).local_center);
  const Pose2D now = center_pose(bodies, index, origin_);
  jump.position = jump.position || reshaped || swung;
  forget_error(index, jump);
  for (Pose2D* pose : {&frame_.from_[index], &frame_.to_[index]}) {
    if (jump.position) {
      pose->x = now.x;
      pose->y = now.y;
    }
    if (jump.angle) pose->angle = now.angle;
    if (jump.elevation) pose->elevation = now.elevation;
  }
  if (!jump.tilt) return;
  for (Frame::Tilts* tilts : {&frame_.tilts_from_, &frame_.tilts_to_})
    tilts->set(index, detail::orientation::of(bodies.tilt[index]));
}

// Returns whether the center of mass moved within the body, as when its shapes change.
bool Interpolator::refresh_local_center(uint32_t index) {
  Frame::LocalCenter local{index};
  if (frame_.body(index)) {
    const Vec2 center = detail::fixed(bodies_of(world_).archetype_of(index).local_center);
    local = {index, center.x.to_float(), center.y.to_float()};
  }
  auto place = frame_.local_center_from(index);
  const bool had = place != frame_.local_centers_.end() && place->index == index;
  if (local == (had ? *place : Frame::LocalCenter{index})) return false;
  if (had) place = frame_.local_centers_.erase(place);
  if (local != Frame::LocalCenter{index}) frame_.local_centers_.insert(place, local);
  return true;
}

Frame::BallTurn* Interpolator::find_ball(uint32_t index) {
  const size_t ball = frame_.ball_from(index);
  return ball < frame_.balls_.size() && frame_.balls_[ball].index == index ? &frame_.balls_[ball] : nullptr;
}

void Interpolator::refresh_ball(uint32_t index, bool snap) {
  const Bodies& bodies = bodies_of(world_);
  const bool is_ball = frame_.body(index) && bodies.archetype_of(index).traits.ball;
  std::vector<Frame::BallTurn>& balls = frame_.balls_;
  if (!is_ball && balls.empty()) return;
  auto ball = balls.begin() + static_cast<std::ptrdiff_t>(frame_.ball_from(index));
  const bool was_ball = ball != balls.end() && ball->index == index;
  if (!is_ball) {
    if (was_ball) balls.erase(ball);
    return;
  }
  if (!was_ball) ball = balls.emplace(ball);
  if (!was_ball || snap) *ball = {index, bodies.orientation[index]};
  ball->spin = spin_in_space<float>(bodies, index);
}

void Interpolator::turn_balls() {
  const Bodies& bodies = bodies_of(world_);
  // A scheduled command may have removed one.
  std::erase_if(frame_.balls_, [&](const Frame::BallTurn& ball) { return !frame_.body(ball.index); });
  for (const Jump& jump : scheduled_jumps_) {
    if (Frame::BallTurn* ball = jump.spin ? find_ball(jump.body.index) : nullptr) ball->spin.reset();
  }
  const float seconds = 1 / static_cast<float>(world_.settings().tick_rate);
  for (Frame::BallTurn& ball : frame_.balls_)
    ball.advance(bodies.orientation[ball.index], spin_in_space<float>(bodies, ball.index), seconds);
}

void Interpolator::look_ahead() {
  const detail::State& state = detail::state_of(world_);
  free_slots_ = state.bodies.free_slots;
  next_serial_ = state.bodies.next_serial;
  scheduled_jumps_.clear();
  for (const detail::ScheduledCommand& scheduled : state.scheduled) {
    if (scheduled.tick > state.tick) break;
    if (const Jump jump = jump_of(scheduled.command); jump.body) scheduled_jumps_.push_back(jump);
  }
}

}  // namespace fixstep
