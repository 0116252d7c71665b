#include <gmock/gmock.h>

#include <sstream>

#include "fixstep/replay.hpp"
#include "support/recordings.hpp"

namespace fixstep::recordings {
namespace {

using testing::HasSubstr;

TEST(Replay, AChangedCommandIsADesyncAtItsTick) {
  const std::string text = record([](Game& game, Recorder& /*recorder*/) {
    game.steps(7);
    game.world.set_velocity(game.b, {0, 3});
    game.steps(7);
    game.world.set_velocity(game.b, {0, 5});
  });
  EXPECT_EQ(verdict_of(replaced(text, "[0,3]", "[0,3.0000000002]")).first_bad_tick, 8U);
  EXPECT_EQ(verdict_of(replaced(text, "[0,5]", "[0,6]")).first_bad_tick, 14U);
  const Verdict stale = verdict_of(replaced(text, "\"body\":[", "\"body\":[9"));
  EXPECT_EQ(stale.first_bad_tick, 8U);
  EXPECT_THAT(stale.message, HasSubstr("refused a recorded command, set_velocity"));
}

TEST(ReplayPlayer, SeeksBothWaysAndStepsOnlyFromTheNearestKeyframe) {
  struct StepCounter : Observer {
    void on_step(const World& /*world*/) override { ++steps; }
    int steps = 0;
  } counter;
  std::vector<uint64_t> hashes;
  // Long enough to pass the reader's buffer.
  std::istringstream in{record(
      [&](Game& game, Recorder& /*recorder*/) {
        for (int tick = 0; tick < 3000; ++tick, game.world.step()) hashes.push_back(game.world.hash());
      },
      {.keyframe_interval = 100})};
  ReplayPlayer player{ReplayReader{in}};
  player.world().attach(counter);
  for (const auto& [tick, steps] : {std::pair{2950, 50}, {7, 7}, {9, 2}, {1200, 0}, {1199, 99}, {0, 0}}) {
    counter.steps = 0;
    ASSERT_TRUE(player.seek(tick));
    EXPECT_EQ(player.world().hash(), hashes[tick]);
    EXPECT_EQ(counter.steps, steps) << tick;
  }
  EXPECT_FALSE(player.seek(3001));
  EXPECT_TRUE(player.seek(3000));
  player.world().detach(counter);
}

}  // namespace
}  // namespace fixstep::recordings
