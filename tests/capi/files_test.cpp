#include <filesystem>
#include <fstream>
#include <iterator>

#include "capi/caller.hpp"

namespace caller {
namespace {

using ::testing::HasSubstr;

/// A game of 40 ticks with a flick at tick 12, and one more command after its last step.
struct RecordedGame {
  explicit RecordedGame(int speed = 5) {
    const OwnedWorld world{FXS_PRESET_FLICK};
    fxs_body_def definition = body_at({});
    definition.fields |= FXS_BODY_NAME;
    definition.name = "cue";
    cue = add(world, definition);
    const auto options = sized<fxs_recorder_options>({.keyframe_interval = 16});
    Owned recorder;
    EXPECT_OK(fxs_record_to_memory(world, &options, &recorder.handle));
    for (int tick = 0; tick <= 40; ++tick) {
      hashes.push_back(hash_of(world));
      if (tick == 12 || tick == 40) flick(world, cue, vec(speed, tick));
      if (tick < 40) step(world);
    }
    end_hash = hash_of(world);
    unfinished = borrow(fxs_recorder_bytes, recorder);
    EXPECT_OK(fxs_recorder_finish(recorder));
    text = borrow(fxs_recorder_bytes, recorder);
  }

  fxs_body cue = 0;
  std::vector<uint64_t> hashes;
  uint64_t end_hash = 0;
  std::string unfinished;
  std::string text;
};

struct OpenReplay {
  explicit OpenReplay(const std::string& text) {
    EXPECT_OK(fxs_replay_open(text.data(), text.size(), nullptr, &replay.handle, &world.handle));
  }
  [[nodiscard]] fxs_replay_info info() const {
    fxs_replay_info out{};
    EXPECT_OK(fxs_replay_get_info(replay, &out, sizeof out));
    return out;
  }
  [[nodiscard]] bool step() const { return ask(fxs_replay_step, replay) != 0; }

  Owned replay;
  Owned world;
};

struct Saved : Owned {
  explicit Saved(fxs_world world, const std::string& game_bytes = "") {
    EXPECT_OK(fxs_checkpoint_create(&handle));
    EXPECT_OK(fxs_checkpoint_save(handle, world, game_bytes.data(), game_bytes.size()));
  }
};

TEST(CReplays, OneOfAnEarlierSimulationSaysWhereItPartsAndTakesUpItsKeyframes) {
  // A disc 32 wide has the speed e^-t, which falls below its threshold of 0.32 in tick 69.
  std::ifstream file{"tests/released/games-1.0/wide.replay", std::ios::binary};
  const std::string text(std::istreambuf_iterator<char>{file}, {});
  const OpenReplay open{text};
  for (int tick = 1; open.step(); ++tick) {
    EXPECT_EQ(open.info().in_sync != 0, tick < 69 || tick % 50 == 0) << tick;
    EXPECT_EQ(open.info().parted != 0, tick >= 69) << tick;
  }
  EXPECT_EQ(open.info().parted_at, 69);
  fxs_verdict verdict{};
  EXPECT_OK(fxs_verify_replay(text.data(), text.size(), &verdict, sizeof verdict));
  EXPECT_EQ(verdict.status, FXS_REPLAY_OTHER_SIMULATION);
  EXPECT_TRUE(verdict.has_first_bad_tick);
  EXPECT_EQ(verdict.first_bad_tick, 69);
}

TEST(CReplays, PlayAndSeekWithTheRecordedHashBesideTheLiveOne) {
  const RecordedGame game;
  const OpenReplay open{game.text};
  EXPECT_EQ(open.info().last_tick, 40);
  EXPECT_EQ(open.info().simulation, fxs_simulation_number());
  EXPECT_TRUE(open.info().complete);
  while (open.step()) EXPECT_TRUE(open.info().in_sync);
  EXPECT_EQ(hash_of(open.world), game.end_hash);
  EXPECT_EQ(open.info().recorded_hash, game.end_hash);
  for (const uint64_t tick : {40, 0, 13, 14, 35, 16, 15, 40}) {
    EXPECT_OK(fxs_replay_seek(open.replay, tick));
    EXPECT_EQ(hash_of(open.world), game.hashes[tick]) << tick;
    EXPECT_EQ(open.info().recorded_hash, game.hashes[tick]) << tick;
  }
  EXPECT_REFUSED(fxs_replay_seek(open.replay, 41), FXS_OUT_OF_RANGE, "holds ticks 0 to 40, not 41");
}

TEST(CReplays, FollowTheirWorldThroughCheckpoints) {
  const RecordedGame game;
  const OpenReplay open{game.text};
  EXPECT_OK(fxs_replay_seek(open.replay, 10));
  const Saved early{open.world};
  while (open.step()) continue;
  const Saved last{open.world};

  EXPECT_OK(fxs_checkpoint_restore(early, open.world));
  for (int tick = 10; tick < 20; ++tick) EXPECT_TRUE(open.step());
  EXPECT_EQ(hash_of(open.world), game.hashes[20]);
  EXPECT_OK(fxs_checkpoint_restore(last, open.world));
  EXPECT_TRUE(open.info().in_sync);

  EXPECT_OK(fxs_checkpoint_restore(early, open.world));
  EXPECT_OK(give(open.world, {.type = FXS_REMOVE_BODY, .body = game.cue}));
  EXPECT_OK(fxs_replay_seek(open.replay, 13));
  EXPECT_FALSE(open.info().in_sync);
  EXPECT_THAT(open.info().refusal, HasSubstr("set_velocity"));
}

TEST(CReplays, GetAVerdict) {
  const RecordedGame game;
  EXPECT_EQ(verdict_on(game.text).status, FXS_REPLAY_OK);
  EXPECT_EQ(verdict_on(game.unfinished).status, FXS_REPLAY_INCOMPLETE);
  EXPECT_FALSE(OpenReplay{game.unfinished}.info().complete);
  EXPECT_EQ(verdict_on("").status, FXS_REPLAY_UNREADABLE);

  std::string forged = game.text;
  forged.replace(forged.find("[5,12]"), 6, "[6,12]");
  const fxs_verdict verdict = verdict_on(forged);
  EXPECT_EQ(verdict.status, FXS_REPLAY_DESYNC);
  EXPECT_EQ(verdict.first_bad_tick, 13);
  EXPECT_THAT(verdict.message, HasSubstr("the recorded hash"));

  Owned replay;
  Owned world;
  EXPECT_REFUSED(fxs_replay_open("", 0, "lost.replay", &replay.handle, &world.handle), FXS_BAD_FILE, "lost.replay");
  EXPECT_EQ(replay + world, 0);
}

TEST(CReplays, NameTheirFirstDifference) {
  const RecordedGame game;
  const OpenReplay a{game.text};
  const OpenReplay b{RecordedGame{6}.text};
  fxs_difference difference;
  EXPECT_OK(fxs_replay_first_difference(a.replay, a.replay, &difference, sizeof difference));
  EXPECT_FALSE(difference.found);
  EXPECT_STREQ(difference.field, "");
  EXPECT_OK(fxs_replay_first_difference(a.replay, b.replay, &difference, sizeof difference));
  EXPECT_TRUE(difference.found);
  EXPECT_EQ(difference.tick, 13);
  EXPECT_EQ(difference.body, game.cue);
  EXPECT_STREQ(difference.name, "cue");
  EXPECT_THAT(difference.command_b, HasSubstr("[6,12]"));

  EXPECT_OK(fxs_world_first_difference(a.world, a.world, &difference, sizeof difference));
  EXPECT_FALSE(difference.found);
  flick(a.world, game.cue, vec(1, 2));
  EXPECT_OK(fxs_world_first_difference(a.world, b.world, &difference, sizeof difference));
  EXPECT_STREQ(difference.field, "velocity");
  EXPECT_STREQ(difference.value_a, "[1, 2]");
  EXPECT_OK(fxs_world_first_difference(b.world, a.world, &difference, sizeof difference));
  EXPECT_STREQ(difference.value_b, "[1, 2]");
}

TEST(CRecording, KeepsOnlyWhatARollbackConfirms) {
  const OwnedWorld world;
  const fxs_body body = add(world, body_at({}));
  const auto options = sized<fxs_recorder_options>({.hold_until_confirmed = 1});
  Owned recorder;
  EXPECT_OK(fxs_record_to_memory(world, &options, &recorder.handle));
  step(world);
  const Saved saved{world, "score"};
  flick(world, body, vec(77, 0));
  step(world, 3);
  EXPECT_OK(fxs_checkpoint_restore(saved, world));
  EXPECT_EQ(borrow(fxs_checkpoint_game_bytes, saved), "score");
  EXPECT_OK(fxs_recorder_add_input(recorder, 2, 3, "abc", 3));
  EXPECT_OK(fxs_recorder_set_game_hash(recorder, 2, 0xFEED));
  step(world, 5);
  EXPECT_OK(fxs_recorder_confirm(recorder, 4));
  EXPECT_OK(fxs_recorder_finish(recorder));

  const std::string text = borrow(fxs_recorder_bytes, recorder);
  EXPECT_EQ(verdict_on(text).status, FXS_REPLAY_OK);
  EXPECT_EQ(verdict_on(text).ticks, 4);
  EXPECT_THAT(text, AllOf(HasSubstr("YWJj"), HasSubstr("000000000000feed"), Not(HasSubstr("[77,0]"))));
}

TEST(CRecording, SaysAtOnceThatItHasStopped) {
  const OwnedWorld world;
  Owned recorder;
  EXPECT_OK(fxs_record_to_memory(world, nullptr, &recorder.handle));
  const Saved saved{world, ""};
  step(world);
  fxs_bool failed = 1;
  EXPECT_OK(fxs_recorder_failed(recorder, &failed));
  EXPECT_FALSE(failed);
  EXPECT_OK(fxs_checkpoint_restore(saved, world));
  EXPECT_OK(fxs_recorder_failed(recorder, &failed));
  EXPECT_TRUE(failed);
}

TEST(CRecording, TakesAPathInUtf8) {
  const OwnedWorld world;
  const std::string path = ::testing::TempDir() + "fixstep-c-\xC3\xA9.replay";
  Owned recorder;
  EXPECT_REFUSED(fxs_record_to_file(world, (path + ".missing/a").c_str(), nullptr, &recorder.handle), FXS_IO,
                 "missing");
  EXPECT_OK(fxs_record_to_file(world, path.c_str(), nullptr, &recorder.handle));
  const void* bytes = nullptr;
  size_t size = 0;
  EXPECT_REFUSED(fxs_recorder_bytes(recorder, &bytes, &size), FXS_INVALID_STATE, "writes to a file");
  EXPECT_OK(fxs_recorder_finish(recorder));
  EXPECT_TRUE(std::filesystem::remove(std::u8string(path.begin(), path.end())));
}

TEST(CSaving, ClonesAndSnapshotsPlayOnAlike) {
  const OwnedWorld world{FXS_PRESET_RIGID};
  add(world, body_at({}));
  step(world, 5);
  Owned clone;
  EXPECT_OK(fxs_world_clone(world, &clone.handle));
  const OwnedWorld loaded;
  const std::string bytes = borrow(fxs_world_save_snapshot, world);
  EXPECT_EQ(fxs_world_load_snapshot(loaded, bytes.data(), bytes.size() - 1), FXS_BAD_FILE);
  EXPECT_OK(fxs_world_load_snapshot(loaded, bytes.data(), bytes.size()));
  for (const fxs_world each : {world.handle, clone.handle, loaded.handle}) step(each, 5);
  EXPECT_EQ(hash_of(clone), hash_of(world));
  EXPECT_EQ(hash_of(loaded), hash_of(world));

  Owned empty;
  EXPECT_OK(fxs_checkpoint_create(&empty.handle));
  EXPECT_REFUSED(fxs_checkpoint_restore(empty, world), FXS_INVALID_STATE, "nothing was saved");
}

TEST(CScenes, PlayTheirCommandsAlsoAfterARewind) {
  const std::string text = R"({"format": "fixstep-scene", "version": 1, "world": {"tick_rate": 1},
    "bodies": [{"name": "ball"}], "commands": [{"tick": 2, "do": "set_velocity", "body": "ball", "value": [3, 0]}],
    "run": {"ticks": 5}})";
  Owned scene;
  Owned world;
  EXPECT_REFUSED(fxs_scene_open(text.data(), 20, "cut.json", &scene.handle, &world.handle), FXS_BAD_FILE, "cut.json:1");
  EXPECT_OK(fxs_scene_open(text.data(), text.size(), nullptr, &scene.handle, &world.handle));
  fxs_body ball = 0;
  EXPECT_OK(fxs_world_find_by_name(world, "ball", &ball));
  const Saved start{world};
  for (int round = 0; round < 2; ++round) {
    fxs_scene_info info;
    for (int tick = 0; tick <= 5; ++tick) {
      EXPECT_OK(fxs_scene_get_info(scene, &info, sizeof info));
      EXPECT_EQ(info.pending, tick <= 2);
      EXPECT_EQ(info.finished, tick == 5);
      if (tick < 5) {
        EXPECT_OK(fxs_scene_step(scene));
      }
    }
    EXPECT_EQ(info.ticks, 5);
    EXPECT_EQ(state_of(world, ball).position, vec(9, 0));
    EXPECT_OK(fxs_checkpoint_restore(start, world));
  }
}

}  // namespace
}  // namespace caller
