#include <cmath>

#include "drivers/orientation.hpp"

namespace fixstep {
namespace {

using detail::orientation::product;

/// A restore that goes further back is no rollback.
constexpr uint64_t deepest_rollback = 256;
/// After so many half-lives the errors are dropped, at 1/4096 of their size.
constexpr int half_lives_kept = 12;
constexpr float whole_turn = 2 * pi.to_float();

inline void add_error(Pose2D& pose, const Pose2D& error) {
  pose = {pose.x + error.x, pose.y + error.y, pose.angle + error.angle, pose.elevation + error.elevation};
}

inline void zero_parts(Pose2D& error, const auto& jump) {
  if (jump.position) error.x = error.y = 0;
  if (jump.angle) error.angle = 0;
  if (jump.elevation) error.elevation = 0;
}

/// Brings both angles back within a whole turn of zero, and within half a turn of each other.
inline void rewind_angles(Pose2D& from, Pose2D& to) {
  to.angle = std::remainder(to.angle, whole_turn);
  from.angle = to.angle + std::remainder(from.angle - to.angle, whole_turn);
}

}  // namespace

void Interpolator::set_smoothing(Fixed half_life, Fixed max_distance) {
  if (half_life < 0 || half_life > 10) throw Error(ErrorCode::OutOfRange, "half_life", "must be from 0 to 10 seconds");
  if (max_distance < 0) throw Error(ErrorCode::OutOfRange, "max_distance", "must not be negative");
  if (half_life == 0) {
    drop_errors();
    smoothing_ = {};
  }
  smoothing_.half_life = half_life;
  smoothing_.max_distance = max_distance;
}

void Interpolator::remember_shown() {
  if (smoothing_.half_life == 0) return;
  smoothing_.errors.clear();
  smoothing_.tilt_errors = {};
  // Nothing was drawn since an earlier restore whose ticks are still being played again.
  if (!smoothing_.shown_tick) {
    smoothing_.shown_tick = frame_.tick_;
    smoothing_.shown = frame_.to_;
    smoothing_.shown_tilts = frame_.tilts_to_;
    smoothing_.shown_jumps.resize(frame_.size());
    for (uint32_t index = 0; index < frame_.size(); ++index) smoothing_.shown_jumps[index] = {frame_.body(index)};
  }
  if (world_.tick() > *smoothing_.shown_tick || *smoothing_.shown_tick - world_.tick() > deepest_rollback)
    smoothing_.shown_tick.reset();
}

void Interpolator::measure_errors() {
  if (smoothing_.shown_tick != world_.tick()) return;
  smoothing_.shown_tick.reset();
  smoothing_.ticks_left = static_cast<uint32_t>(
      std::ceil((smoothing_.half_life * half_lives_kept * world_.settings().tick_rate).to_float()));
  smoothing_.errors.assign(std::min<size_t>(smoothing_.shown.size(), frame_.size()), {});
  for (uint32_t index = 0; index < smoothing_.errors.size(); ++index) {
    const Pose2D& shown = smoothing_.shown[index];
    Pose2D& to = frame_.to_[index];
    const Jump& jump = smoothing_.shown_jumps[index];
    const bool is_tilted_off = smoothing_.shown_tilts[index] != frame_.tilts_to_[index];
    if ((shown == to && !is_tilted_off) || !jump.body || jump.body != frame_.body(index)) continue;
    Pose2D error{shown.x - to.x, shown.y - to.y, std::remainder(shown.angle - to.angle, whole_turn),
                 shown.elevation - to.elevation};
    zero_parts(error, jump);
    if (std::sqrt(error.x * error.x + error.y * error.y + error.elevation * error.elevation) >
        smoothing_.max_distance.to_float())
      continue;
    smoothing_.errors[index] = error;
    add_error(frame_.from_[index], error);
    add_error(to, error);
    rewind_angles(frame_.from_[index], to);
    if (is_tilted_off && !jump.tilt) measure_tilt_error(index);
  }
}

void Interpolator::measure_tilt_error(uint32_t index) {
  const Orientation shown = smoothing_.shown_tilts[index];
  const Orientation error = product(shown, detail::orientation::inverse(frame_.tilts_to_[index]));
  smoothing_.tilt_errors.set(index, error);
  frame_.tilts_from_.set(index, product(error, frame_.tilts_from_[index]));
  frame_.tilts_to_.set(index, shown);
}

// The previous pose has its error already.
void Interpolator::fade_errors() {
  if (smoothing_.errors.empty()) return;
  if (smoothing_.ticks_left-- == 0) {
    smoothing_.errors.clear();
    smoothing_.tilt_errors = {};
    return;
  }
  const float kept = std::exp2(-1 / (smoothing_.half_life * world_.settings().tick_rate).to_float());
  for (size_t index = 0; index < smoothing_.errors.size(); ++index) {
    Pose2D& error = smoothing_.errors[index];
    if (error == Pose2D{}) continue;
    error = {error.x * kept, error.y * kept, error.angle * kept, error.elevation * kept};
    add_error(frame_.to_[index], error);
    rewind_angles(frame_.from_[index], frame_.to_[index]);
  }
  for (size_t index = 0; index < smoothing_.tilt_errors.turns.size(); ++index) {
    Orientation& error = smoothing_.tilt_errors.turns[index];
    error = detail::orientation::portion(error, kept);
    frame_.tilts_to_.set(index, product(error, frame_.tilts_to_[index]));
  }
}

void Interpolator::drop_errors() {
  for (uint32_t index = 0; index < smoothing_.errors.size(); ++index) {
    if (smoothing_.errors[index] != Pose2D{}) refresh(index, {{}, true, true, true});
    if (smoothing_.tilt_errors[index] != Orientation{}) refresh(index, {.body = {}, .tilt = true});
  }
}

void Interpolator::forget_error(uint32_t index, Jump jump) {
  if (index < smoothing_.errors.size()) zero_parts(smoothing_.errors[index], jump);
  if (jump.tilt) smoothing_.tilt_errors.set(index, {});
  if (index >= smoothing_.shown_jumps.size()) return;
  Jump& replayed = smoothing_.shown_jumps[index];
  replayed.position |= jump.position;
  replayed.angle |= jump.angle;
  replayed.elevation |= jump.elevation;
  replayed.tilt |= jump.tilt;
}

}  // namespace fixstep
