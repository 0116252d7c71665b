#include <cmath>

#include "fixstep/checkpoint.hpp"
#include "fixstep/interpolation.hpp"
#include "lockstep/match_fixture.hpp"

namespace fixstep::test {
namespace {

/// A body was predicted to stand still for ten ticks, and in truth moved by 1. Another was predicted rightly.
class Misprediction : public testing::Test {
 protected:
  void roll_back() {
    const Checkpoint start{world};
    step(10);
    start.restore(world);
    world.set_velocity(wrong, {2, 0});
    step(10);
    world.set_velocity(wrong, {});
  }
  void step(int ticks) {
    for (; ticks > 0; --ticks) world.step();
  }
  [[nodiscard]] float drawn(BodyId body) const { return interpolator.frame().pose(body, 1).x; }

  World world{{.tick_rate = 20}};
  BodyId wrong = world.add({});
  BodyId right = world.add({.position = {0, 9}, .velocity = {1, 0}});
  Interpolator interpolator{world};
};

TEST_F(Misprediction, FadesByItsHalfLifeAndThenIsGone) {
  interpolator.set_smoothing(0.1_fx);
  roll_back();
  EXPECT_NEAR(drawn(wrong), 0, 1e-6);
  step(2);
  EXPECT_NEAR(drawn(wrong), 0.5, 1e-5);
  EXPECT_EQ(drawn(right), world.state(right).position.x.to_float());
  step(30);
  EXPECT_EQ(drawn(wrong), world.state(wrong).position.x.to_float());
}

TEST_F(Misprediction, SnapsByDefault) {
  EXPECT_THROW(interpolator.set_smoothing(-1), Error);
  EXPECT_THROW(interpolator.set_smoothing(1, -1), Error);
  roll_back();
  EXPECT_NEAR(drawn(wrong), 1, 1e-6);
}

TEST_F(Misprediction, SnapsIfItIsTooLarge) {
  interpolator.set_smoothing(0.1_fx, 0.9_fx);
  roll_back();
  EXPECT_NEAR(drawn(wrong), 1, 1e-6);
}

TEST_F(Misprediction, IsEndedByATeleport) {
  interpolator.set_smoothing(0.1_fx);
  roll_back();
  world.apply(Teleport{wrong, {5, 0}});
  step(1);
  EXPECT_EQ(drawn(wrong), 5);
}

TEST_F(Misprediction, OutlastsACameraThatMovesTheOrigin) {
  interpolator.set_smoothing(0.1_fx);
  roll_back();
  interpolator.set_origin({10, 0});
  EXPECT_NEAR(drawn(wrong), -10, 1e-5);
  step(2);
  EXPECT_NEAR(drawn(wrong), -9.5, 1e-5);
}

TEST_F(Misprediction, IsSmoothedThoughTheGameSetsTheBodysAngle) {
  interpolator.set_smoothing(0.1_fx);
  const Checkpoint start{world};
  step(10);
  start.restore(world);
  world.set(wrong, {.angle = 1, .velocity = {2, 0}});
  step(10);
  EXPECT_NEAR(drawn(wrong), 0, 1e-6);
  EXPECT_EQ(interpolator.frame().pose(wrong, 1).angle, 1);
}

TEST_F(Misprediction, IsDroppedWithNoFurtherTickWhenSmoothingIsTurnedOff) {
  interpolator.set_smoothing(0.1_fx);
  roll_back();
  interpolator.set_smoothing(0);
  EXPECT_EQ(drawn(wrong), world.state(wrong).position.x.to_float());
}

using Smoothing = AtEachTempo;
INSTANTIATE_TEST_SUITE_P(Lockstep, Smoothing, tempos());

TEST_P(Smoothing, ShortensTheJumpsOfAnotherPlayersPiece) {
  const auto longest_jump = [](Fixed half_life) {
    Table table{2, {.input_delay = 0, .max_prediction = 2 * prediction()}, {100, 10, 5}, tempo()};
    start(table, 2);
    Player& player = table.players[0];
    Interpolator interpolator{player.world};
    interpolator.set_smoothing(half_life);
    const BodyId piece = player.world.find_by_key(2);
    Pose2D last = interpolator.frame().pose(piece, 1);
    float longest = 0;
    player.on_taken = [&](const PlayerInput&) {
      const Pose2D now = interpolator.frame().pose(piece, 1);
      longest = std::max(longest, std::hypot(now.x - last.x, now.y - last.y));
      last = now;
    };
    table.run_for(10s);
    return longest;
  };
  EXPECT_LT(longest_jump(0.1_fx), longest_jump(0) / 2);
}

}  // namespace
}  // namespace fixstep::test
