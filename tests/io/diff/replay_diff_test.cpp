#include <gmock/gmock.h>
#include <sstream>
#include "fixstep/replay.hpp"
#include "support/recordings.hpp"

namespace fixstep::recordings {
namespace {

using testing::HasSubstr;

TEST(ReplayDiff, NamesTheCommandAndItsBodyThoughTheStepSpreadTheChange) {
  const std::string nudged = record([](Game& game, Recorder& /*recorder*/) {
    game.steps(15);
    game.world.set_velocity(game.b, {-8, 0});
    game.steps(5);
  });
  const auto found = difference_of(record_ticks(20), nudged);
  ASSERT_TRUE(found && found->state);
  EXPECT_EQ(found->tick, 16U);
  EXPECT_EQ(found->state->name, "b");
  EXPECT_EQ(found->state->field, "velocity");
  EXPECT_EQ(found->command_a, "");
  EXPECT_EQ(found->command_b, R"({"do":"set_velocity","body":"b","value":[-8,0]})");
}

TEST(ReplayDiff, OnlyADetailedRecordingExplainsAChangeThatNoCommandMade) {
  for (const uint32_t interval : {0, 1}) {
    // With its command cut out of the file, a change looks like one made behind the world's back.
    const std::string honest = record(
        [](Game& game, Recorder& /*recorder*/) {
          game.steps(4);
          game.world.set(game.b, {.elevation = 2});
          game.steps(4);
        },
        {.keyframe_interval = interval});
    const size_t start = honest.find(",\"commands\"");
    const std::string poked = std::string(honest).erase(start, honest.find("}}]") + 3 - start);
    const auto found = difference_of(record_ticks(8), poked);
    ASSERT_TRUE(found);
    EXPECT_EQ(found->tick, 5U);
    EXPECT_EQ(found->state ? found->state->name + "." + found->state->field : "", interval == 1 ? "b.elevation" : "");
    EXPECT_EQ(found->command_b, "");
  }
}

TEST(ReplayDiff, ComparesLengthsAndTheGamesOwnHash) {
  EXPECT_FALSE(difference_of(record_ticks(9), record_ticks(9, {.keyframe_interval = 2})));
  EXPECT_EQ(difference_of(record_ticks(9), record_ticks(6)).value().reason, "right ends after tick 6");
  const auto with_game_hash = [](uint64_t hash) {
    return record([&](Game& game, Recorder& recorder) {
      game.steps(2);
      recorder.set_game_hash(3, hash);
      EXPECT_THROW(recorder.set_game_hash(4, hash), Error);
      game.steps(2);
    });
  };
  const ReplayDifference found = difference_of(with_game_hash(1), with_game_hash(255)).value();
  EXPECT_EQ(found.tick, 3U);
  EXPECT_EQ(found.state.value().value_b, "\"00000000000000ff\"");
}

TEST(ReplayDiff, FindsGamesThatPartedWhereverTheyGaveTheirHash) {
  for (const uint64_t ahead : {0, 1}) {
    const auto with_last_score = [&](uint64_t score) {
      return record([&](Game& game, Recorder& recorder) {
        for (const uint64_t hash : {uint64_t{0}, uint64_t{0}, score}) {
          game.steps(1);
          recorder.set_game_hash(game.world.tick() + ahead, hash);
        }
      });
    };
    EXPECT_FALSE(difference_of(with_last_score(1), with_last_score(1)));
    const auto found = difference_of(with_last_score(1), with_last_score(2));
    ASSERT_TRUE(found && found->state);
    EXPECT_EQ(found->tick, 3U);
    EXPECT_EQ(found->state->field, "game_hash");
  }
}

TEST(ReplayDiff, CommandsThatDifferAreADifferenceWhateverTheHashesSay) {
  // A command that the next one overrides leaves no trace in the hash.
  const auto with_feint = [](int speed, int ticks_after) {
    return record([&](Game& game, Recorder& /*recorder*/) {
      game.steps(4);
      game.world.set_velocity(game.b, {speed, 0});
      game.world.set_velocity(game.b, {0, 1});
      game.steps(ticks_after);
    });
  };
  for (const int ticks_after : {0, 3}) {
    const auto found = difference_of(with_feint(1, ticks_after), with_feint(2, ticks_after));
    ASSERT_TRUE(found);
    EXPECT_EQ(found->tick, ticks_after == 0 ? 4U : 5U);
    EXPECT_THAT(found->reason, HasSubstr("the commands differ"));
    EXPECT_EQ(found->command_b, R"({"do":"set_velocity","body":"b","value":[2,0]})");
  }
  const std::string whole = with_feint(1, 0);
  EXPECT_EQ(difference_of(whole, whole.substr(0, whole.find("{\"end_tick"))).value().reason,
            "right is cut short after tick 4");
}

TEST(ReplayDiff, CommandsBeforeTheLaterStartAreNotCompared) {
  std::ostringstream late;
  const std::string early = record([&](Game& game, Recorder& /*recorder*/) {
    game.world.set_velocity(game.b, {0, 1});
    game.steps(1);
    Recorder second{game.world, late};
    game.steps(2);
    second.finish();
  });
  EXPECT_FALSE(difference_of(early, late.str()));
}

}  // namespace
}  // namespace fixstep::recordings
