#include "dynamics/sensors/sensor_overlap.hpp"

#include "geometry/distance.hpp"

namespace fixstep::detail {
namespace {

constexpr int64_t rotation_per_piece = Fixed::raw_one / 4;
constexpr int64_t most_pieces = 64;
/// A rotating pair that stays close would be searched in ever smaller steps, so it takes at most this many in a piece.
constexpr int64_t most_rotating_steps = 64;
constexpr int most_steps = 96;
/// Events give their times to this precision.
constexpr int64_t time_grain = whole_tick >> Fixed::fraction_bits;

}  // namespace

int64_t OverlapSearch::longest_piece() const {
  if (swing_ == 0) return whole_tick;
  const int64_t rotation = (a_.swing() == 0 ? 0 : abs64(a_.rotation)) + (b_.swing() == 0 ? 0 : abs64(b_.rotation));
  return whole_tick / std::min(1 + rotation / rotation_per_piece, most_pieces) + 1;
}

OverlapSearch::Gap OverlapSearch::gap_at(int64_t time) const {
  if (a_.hull->is_circle() || b_.hull->is_circle()) {
    const Manifold manifold = collide(*a_.hull, a_.at(time), *b_.hull, b_.at(time), INT64_MIN);
    return {manifold.gap, manifold.normal};
  }
  const TargetPoint nearest = nearest_contact(*a_.hull, a_.at(time), *b_.hull, b_.at(time));
  return {nearest.distance, nearest.normal};
}

int64_t OverlapSearch::bisect(int64_t outside, int64_t inside) const {
  while (abs64(inside - outside) > time_grain) {
    const int64_t middle = (outside + inside) / 2;
    (is_overlap(gap_at(middle).distance) ? inside : outside) = middle;
  }
  return inside;
}

// Conservative advancement, aimed a little past the boundary so that it gets there.
int64_t OverlapSearch::approach(int64_t from, int64_t to) const {
  const int64_t direction = to < from ? -1 : 1;
  const int64_t least_step = 1 + (swing_ == 0 ? 0 : abs64(to - from) / most_rotating_steps);
  int64_t time = from;
  int64_t last_outside = from;
  for (int step = 0; step < most_steps; ++step) {
    const Gap gap = gap_at(time);
    if (is_overlap(gap.distance)) return bisect(last_outside, time);
    const int64_t fastest = swing_ - direction * dot(relative_, gap.normal);
    if (fastest <= 0 || time == to) return never;
    const int64_t left = abs64(to - time);
    if (gap.distance > after(fastest, left)) return never;
    const int64_t safe = quotient(gap.distance + 2 * touch_slack, fastest, time_bits);
    last_outside = time;
    time += direction * std::min(std::max(safe, least_step), left);
    if (safe >= least_step) last_outside = time;
  }
  return never;
}

std::optional<Interval> OverlapSearch::within(Interval piece) const {
  const int64_t first = approach(piece.first, piece.last);
  if (first == never) return {};
  if (is_zero(relative_) && swing_ == 0) return piece;
  const int64_t last = approach(piece.last, first);
  return Interval{first, last == never ? first : last};
}

}  // namespace fixstep::detail
