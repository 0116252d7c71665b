#include <algorithm>
#include <cmath>

#include "drivers/orientation.hpp"
#include "state/bodies/bodies.hpp"

namespace fixstep {
namespace {

/// `left` is 1 minus the fraction, so the result is exactly `to` at the end of a tick. The clamp keeps rounding from
/// passing either end.
inline float blend(float from, float to, float left) {
  const float low = from < to ? from : to;
  const float high = from > to ? from : to;
  const float value = to - (to - from) * left;
  const float raised = value > low ? value : low;
  return raised < high ? raised : high;
}

inline Pose2D blend(const Pose2D& from, const Pose2D& to, float left) {
  return {blend(from.x, to.x, left), blend(from.y, to.y, left), blend(from.angle, to.angle, left),
          blend(from.elevation, to.elevation, left)};
}

float way_left(Fixed fraction) { return (1 - clamp(fraction, 0, 1)).to_float(); }

}  // namespace

Pose2D Frame::LocalCenter::origin_of(Pose2D center) const {
  const float cos = std::cos(center.angle);
  const float sin = std::sin(center.angle);
  return {center.x - (cos * x - sin * y), center.y - (sin * x + cos * y), center.angle, center.elevation};
}

Orientation Frame::Tilts::operator[](size_t index) const { return index < turns.size() ? turns[index] : Orientation{}; }

void Frame::Tilts::set(size_t index, const Orientation& turn) {
  if (turn == (*this)[index]) return;
  if (index >= turns.size()) turns.resize(index + 1);
  turns[index] = turn;
  while (!turns.empty() && turns.back() == Orientation{}) turns.pop_back();
}

BodyId Frame::body(uint32_t index) const {
  const bool alive = index < size() && (flags_[index] & detail::body_flag::alive) != 0;
  return alive ? BodyId{index, generations_[index]} : BodyId{};
}

uint64_t Frame::key(uint32_t index) const { return body(index) ? keys_[index] : 0; }

bool Frame::enabled(uint32_t index) const { return body(index) && (flags_[index] & detail::body_flag::enabled) != 0; }

std::vector<Frame::LocalCenter>::const_iterator Frame::local_center_from(uint32_t index) const {
  return std::partition_point(local_centers_.begin(), local_centers_.end(),
                              [&](const LocalCenter& local) { return local.index < index; });
}

size_t Frame::ball_from(uint32_t index) const {
  const auto before = [&](const BallTurn& ball) { return ball.index < index; };
  return static_cast<size_t>(std::partition_point(balls_.begin(), balls_.end(), before) - balls_.begin());
}

template <class Pose, class Convert>
void Frame::sample_into(Fixed fraction, std::span<Pose> out, Convert convert) const {
  const size_t count = size();
  if (out.size() < count) {
    throw Error(ErrorCode::InvalidValue, "out", "needs room for " + std::to_string(count) + " poses");
  }
  const float left = way_left(fraction);
  const Pose2D* from = from_.data();
  const Pose2D* to = to_.data();
  for (size_t i = 0; i < count; ++i) out[i] = convert(i, blend(from[i], to[i], left));
  for (const LocalCenter& local : local_centers_) {
    out[local.index] = convert(local.index, local.origin_of(blend(from[local.index], to[local.index], left)));
  }
}

void Frame::sample(Fixed fraction, std::span<Pose2D> out) const {
  sample_into(fraction, out, [](size_t /*index*/, Pose2D flat) { return flat; });
}

void Frame::sample(Fixed fraction, std::span<Pose3D> out) const {
  sample_into(fraction, out, [](size_t /*index*/, Pose2D flat) {
    return Pose3D{flat.x, flat.elevation, flat.y, -flat.angle};
  });
}

void Frame::sample(Fixed fraction, UpAxis up, std::span<FullPose> out) const {
  const float left = way_left(fraction);
  sample_into(fraction, out, [&](size_t index, Pose2D flat) { return in_space(index, flat, left, up); });
}

void Frame::sample(Fixed fraction, std::vector<Pose2D>& out) const {
  out.resize(size());
  sample(fraction, std::span(out));
}

void Frame::sample(Fixed fraction, std::vector<Pose3D>& out) const {
  out.resize(size());
  sample(fraction, std::span(out));
}

void Frame::sample(Fixed fraction, UpAxis up, std::vector<FullPose>& out) const {
  out.resize(size());
  sample(fraction, up, std::span(out));
}

Pose2D Frame::pose(BodyId body, Fixed fraction) const {
  if (!body || this->body(body.index) != body) throw Error(ErrorCode::StaleHandle, "body", "is not in this frame");
  const Pose2D center = blend(from_[body.index], to_[body.index], way_left(fraction));
  const auto local = local_center_from(body.index);
  return local != local_centers_.end() && local->index == body.index ? local->origin_of(center) : center;
}

FullPose Frame::in_space(size_t index, const Pose2D& flat, float left, UpAxis up) const {
  const Orientation yaw{0, 0, std::sin(flat.angle / 2), std::cos(flat.angle / 2)};
  const Orientation turn =
      detail::orientation::product(yaw, detail::orientation::blend(tilts_from_[index], tilts_to_[index], left));
  if (up == UpAxis::Z) return {flat.x, flat.y, flat.elevation, turn};
  return {flat.x, flat.elevation, flat.y, detail::orientation::with_y_up(turn)};
}

FullPose Frame::full_pose(BodyId body, Fixed fraction, UpAxis up) const {
  return in_space(body.index, pose(body, fraction), way_left(fraction), up);
}

Orientation Frame::orientation(BodyId body, Fixed fraction) const {
  const FullPose whole = full_pose(body, fraction, UpAxis::Z);
  const size_t ball = ball_from(body.index);
  if (ball < balls_.size() && balls_[ball].index == body.index) return balls_[ball].before_end(way_left(fraction));
  return whole.rotation;
}

Orientation Frame::orientation_3d(BodyId body, Fixed fraction) const {
  return detail::orientation::with_y_up(orientation(body, fraction));
}

}  // namespace fixstep
