#include "cli/render_trails.hpp"

#include <cmath>

namespace fixstep::cli {
namespace {

/// Each time this many points have been added, all trails lose every other one. So there are never twice as many.
constexpr size_t thinning_interval = 2'000'000;

Vec2 somewhere_in(const World& world) {
  const std::vector<BodyId> bodies = world.bodies();
  if (bodies.empty()) return {};
  return world.columns().center[bodies.back().index];
}

/// Whether the way from `a` through `b` to `c` is so straight that `b` adds nothing.
bool goes_straight_on(Point a, Point b, Point c) {
  const Point first{b.x - a.x, b.y - a.y};
  const Point second{c.x - b.x, c.y - b.y};
  return std::abs(first.x * second.y - first.y * second.x) < 0.002 * (first.x * second.x + first.y * second.y);
}

}  // namespace

TrailRecorder::TrailRecorder(World& world) : origin_(somewhere_in(world)), interpolator_(world, origin_) {}

void TrailRecorder::record() {
  const Frame& frame = interpolator_.frame();
  frame.sample(0, from_);
  frame.sample(1, to_);
  heads_.resize(frame.size());
  const Point origin = to_point(origin_);
  const auto place = [&](const Pose2D& pose) { return Point{origin.x + pose.x, origin.y + pose.y}; };
  for (uint32_t index = 0; index < frame.size(); ++index) {
    if (heads_[index].body != frame.body(index)) heads_[index] = {frame.body(index)};
    const Point from = place(from_[index]);
    const Point to = place(to_[index]);
    if (frame.body(index) && from != to) extend(index, from, to);
  }
  if (added_since_thinning_ > thinning_interval) thin_out();
}

void TrailRecorder::extend(uint32_t index, Point from, Point to) {
  size_t& trail = heads_[index].trail;
  const auto joins = [&](Point end) {
    // The two ends come from floats, which may round a little differently.
    return std::hypot(end.x - from.x, end.y - from.y) <= 0.01 * std::hypot(to.x - from.x, to.y - from.y);
  };
  if (trail == no_trail || !joins(trails_[trail].points.back())) {
    trail = trails_.size();
    trails_.push_back({index, {from, to}});
    added_since_thinning_ += 2;
    return;
  }
  std::vector<Point>& points = trails_[trail].points;
  if (goes_straight_on(points[points.size() - 2], points.back(), to)) {
    points.back() = to;
  } else {
    points.push_back(to);
    ++added_since_thinning_;
  }
}

void TrailRecorder::thin_out() {
  for (Trail& trail : trails_) {
    std::vector<Point> kept;
    for (size_t i = 0; i + 1 < trail.points.size(); i += 2) kept.push_back(trail.points[i]);
    kept.push_back(trail.points.back());
    trail.points = std::move(kept);
  }
  added_since_thinning_ = 0;
}

}  // namespace fixstep::cli
