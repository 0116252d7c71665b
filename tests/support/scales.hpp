#pragma once

#include "support/scenery.hpp"

namespace fixstep::test {

/// A game's unit of length and its tick rate.
struct GameScale {
  double meter;
  uint32_t rate;

  [[nodiscard]] World side_view() const { return World{{.tick_rate = rate, .gravity = xy(0, -10 * meter)}}; }
  [[nodiscard]] Vec2 at(double x, double y) const { return xy(x * meter, y * meter); }
  [[nodiscard]] Fixed length(double meters) const { return fx(meters * meter); }
  [[nodiscard]] int ticks(double seconds) const { return static_cast<int>(std::lround(seconds * rate)); }
};

/// Runs a check in meters and in pixels, at 20 and at 60 ticks a second.
template <class Check>
void at_each_scale(Check check) {
  for (const GameScale scale : {GameScale{1, 20}, GameScale{1, 60}, GameScale{50, 20}, GameScale{50, 60}}) {
    SCOPED_TRACE(testing::Message() << scale.meter << " units a meter, " << scale.rate << " ticks a second");
    check(scale);
  }
}

/// The text of the Error that an action throws. The world must be as it was.
template <class Action>
std::string refusal_of(const World& world, Action action) {
  const uint64_t before = world.hash();
  try {
    action();
  } catch (const Error& error) {
    EXPECT_EQ(world.hash(), before);
    return error.what();
  }
  return "accepted";
}

}  // namespace fixstep::test
