// In a tick the engine turns a ball about one axis. Two quaternions give that axis, and the angle but for a multiple of
// two whole turns, as a quaternion changes its sign with each turn. The ball's angular velocities at both ends of the
// tick say which multiple it is.

#include <cmath>
#include <numbers>
#include <utility>

#include "drivers/orientation.hpp"

namespace fixstep {

void Frame::BallTurn::advance(const Quaternion& next, const std::array<float, 3>& next_spin, float seconds) {
  std::array<double, 3> expected{};
  for (size_t i = 0; i < 3; ++i) expected[i] = (spin.value_or(next_spin)[i] + next_spin[i]) / 2 * seconds;
  const Quaternion last = std::exchange(end, next);
  spin = next_spin;
  turn = {};
  if (next == last) return;

  // The turn is `next` times the inverse of `last`.
  const Quaternion& a = next;
  const Quaternion& b = last;
  std::array<double, 3> axis{(a.x * b.w - a.w * b.x - a.y * b.z + a.z * b.y).to_double(),
                             (a.y * b.w - a.w * b.y - a.z * b.x + a.x * b.z).to_double(),
                             (a.z * b.w - a.w * b.z - a.x * b.y + a.y * b.x).to_double()};
  double size = std::hypot(std::hypot(axis[0], axis[1]), axis[2]);
  double angle = 2 * std::atan2(size, (a.w * b.w + a.x * b.x + a.y * b.y + a.z * b.z).to_double());
  // Very near a whole number of turns, that axis is only rounding.
  if (size < 1e-6) {
    axis = expected;
    size = std::hypot(std::hypot(axis[0], axis[1]), axis[2]);
    if (size == 0) return;
  }
  constexpr double two_turns = 4 * std::numbers::pi;
  const double expected_angle = (axis[0] * expected[0] + axis[1] * expected[1] + axis[2] * expected[2]) / size;
  angle += two_turns * std::round((expected_angle - angle) / two_turns);
  for (size_t i = 0; i < 3; ++i) turn[i] = static_cast<float>(axis[i] / size * angle);
}

// It turns back from the end, so the result is exactly the world's orientation as a tick ends.
Orientation Frame::BallTurn::before_end(float left) const {
  const Orientation b = detail::orientation::of(end);
  const float angle = std::hypot(turn[0], turn[1], turn[2]);
  if (angle == 0 || left == 0) return b;
  const float back = -std::sin(angle * left / 2) / angle;
  const Orientation a{turn[0] * back, turn[1] * back, turn[2] * back, std::cos(angle * left / 2)};
  return detail::orientation::product(a, b);
}

}  // namespace fixstep
