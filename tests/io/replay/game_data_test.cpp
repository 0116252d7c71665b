// The inputs and hashes that a game adds to a recording.
#include <gmock/gmock.h>

#include "fixstep/checkpoint.hpp"
#include "fixstep/replay.hpp"
#include "support/recordings.hpp"

namespace fixstep::recordings {
namespace {

using testing::HasSubstr;
using GameHashes = std::vector<std::optional<uint64_t>>;

/// Of the start and of each tick.
GameHashes game_hashes_in(const std::string& text) {
  ReplayReader reader = ReplayReader::from_text(text);
  GameHashes hashes{reader.start().game_hash};
  while (reader.next()) hashes.push_back(reader.current().game_hash);
  return hashes;
}

/// The game's hash is 100 more than the tick count, and its input is the tick count.
void step_then_add(World& world, Recorder& recorder, int ticks) {
  while (ticks-- > 0) {
    world.step();
    recorder.add_input(world.tick(), 1, std::array{static_cast<uint8_t>(world.tick())});
    recorder.set_game_hash(world.tick(), 100 + world.tick());
  }
}

TEST(GameData, IsKeptWhenAddedAfterTheStep) {
  for (const bool hold : {false, true}) {
    const std::string text = record(
        [](Game& game, Recorder& recorder) {
          recorder.set_game_hash(0, 100);
          recorder.add_input(1, 0, {});
          step_then_add(game.world, recorder, 3);
          recorder.confirm(3);
          recorder.set_game_hash(3, 7);
        },
        {.hold_until_confirmed = hold});
    expect_ok(text, 3);
    EXPECT_EQ(game_hashes_in(text), (GameHashes{100, 101, 102, 7}));
    ReplayReader reader = ReplayReader::from_text(text);
    ASSERT_TRUE(reader.next());
    EXPECT_EQ(reader.current().inputs, (std::vector<RecordedInput>{{0, {}}, {1, {1}}}));
  }
}

TEST(GameData, IsWrittenAtOnceSoThatAKilledGameKeepsIt) {
  Game game;
  std::string text;
  Recorder recorder{game.world, [&](std::string_view line) { text += line; }};
  step_then_add(game.world, recorder, 2);
  EXPECT_EQ(game_hashes_in(text), (GameHashes{std::nullopt, 101, 102}));
}

TEST(GameData, FromAnObserverIsKeptWhicheverIsAttachedFirst) {
  struct Hasher : Observer {
    void on_step(const World& world) override { recorder->set_game_hash(world.tick(), 100 + world.tick()); }
    Recorder* recorder = nullptr;
  } hasher;
  for (const bool first : {false, true}) {
    Game game;
    std::ostringstream out;
    if (first) game.world.attach(hasher);
    Recorder recorder{game.world, out};
    hasher.recorder = &recorder;
    if (!first) game.world.attach(hasher);
    game.steps(2);
    game.world.detach(hasher);
    EXPECT_EQ(game_hashes_in(out.str()), (GameHashes{std::nullopt, 101, 102}));
  }
}

TEST(GameData, IsNotDoubledByARollbackPastWrittenTicks) {
  const auto play = [](bool roll_back) {
    return record(
        [&](Game& game, Recorder& recorder) {
          const Checkpoint start{game.world};
          step_then_add(game.world, recorder, 3);
          recorder.confirm(3);
          if (roll_back) start.restore(game.world);
          step_then_add(game.world, recorder, roll_back ? 5 : 2);
          recorder.confirm(5);
        },
        {.hold_until_confirmed = true});
  };
  EXPECT_EQ(play(true), play(false));
}

TEST(GameData, IsKeptWhenOnlyTheSecondTryOfATickGivesIt) {
  const std::string text = record(
      [](Game& game, Recorder& recorder) {
        const Checkpoint start{game.world};
        game.steps(1);
        recorder.confirm(1);
        start.restore(game.world);
        step_then_add(game.world, recorder, 1);
      },
      {.hold_until_confirmed = true});
  ReplayReader reader = ReplayReader::from_text(text);
  ASSERT_TRUE(reader.next());
  EXPECT_EQ(reader.current().game_hash, 101U);
  EXPECT_EQ(reader.current().inputs, (std::vector<RecordedInput>{{1, {1}}}));
}

TEST(GameData, ThatCannotBeKeptIsRefused) {
  Game game;
  std::ostringstream out;
  Recorder recorder{game.world, out};
  game.steps(3);
  EXPECT_THAT([&] { recorder.set_game_hash(2, 1); }, testing::ThrowsMessage<Error>(HasSubstr("up to tick 3")));
  EXPECT_THROW(recorder.add_input(2, 0, {}), Error);
  recorder.finish();
  EXPECT_THAT([&] { recorder.set_game_hash(3, 1); }, testing::ThrowsMessage<Error>(HasSubstr("is finished")));
  recorder.set_game_hash(4, 1);  // The game plays on, unrecorded.
  expect_ok(out.str(), 3);
}

TEST(GameData, FromInsideTheSinkFailsTheRecording) {
  Game game;
  std::optional<Recorder> recorder;
  recorder.emplace(game.world, [&](std::string_view /*line*/) {
    if (game.world.tick() == 1) recorder->set_game_hash(1, 1);
  });
  game.steps(1);
  EXPECT_TRUE(recorder->failed());
}

TEST(GameData, DoesNotUpsetSeeking) {
  ReplayPlayer player{ReplayReader::from_text(record(
      [](Game& game, Recorder& recorder) {
        recorder.set_game_hash(0, 100);
        step_then_add(game.world, recorder, 20);
      },
      {.keyframe_interval = 4}))};
  for (const uint64_t tick : {9, 16, 3, 0, 8, 20, 1}) {
    ASSERT_TRUE(player.seek(tick));
    EXPECT_TRUE(player.in_sync());
    EXPECT_EQ(player.reader().current().game_hash, 100 + tick);
  }
}

}  // namespace
}  // namespace fixstep::recordings
