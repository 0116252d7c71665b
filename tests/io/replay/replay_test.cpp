#include "fixstep/replay.hpp"
#include <gmock/gmock.h>
#include <sstream>
#include "fixstep/checkpoint.hpp"
#include "support/recordings.hpp"

namespace fixstep::recordings {
namespace {

using testing::HasSubstr;

Verdict verdict_of(const std::string& text) {
  std::istringstream in{text};
  return verify_replay(in);
}

void expect_ok(const std::string& text, uint64_t ticks) {
  const Verdict verdict = verdict_of(text);
  EXPECT_EQ(verdict.status, ReplayStatus::Ok) << verdict.message;
  EXPECT_EQ(verdict.ticks, ticks);
}

std::string replaced(std::string text, const std::string& old, const std::string& with) {
  return text.replace(text.find(old), old.size(), with);
}

TEST(Replay, HoldsAllThatWentIntoTheWorld) {
  expect_ok(record([](Game& game, Recorder& /*recorder*/) {
              World& world = game.world;
              world.add_force_producer([&](const World& seen, std::vector<Command>& forces) {
                if (seen.tick() % 3 == 0) forces.emplace_back(ApplyForce{game.b, {-1, 0}});
              });
              world.set_pair_filter([](const BodyRef& a, const BodyRef& b) { return a.key + b.key != 77; });
              world.schedule(20, ApplyImpulse{game.a, {1, 0}});
              game.steps(30);
              const std::vector<BodyId> more = world.add_all(std::array{BodyDef{.position = {0, 9}}, BodyDef{}});
              world.set_velocities(more, std::array{Vec2{1, 0}, Vec2{0, 1}});
              world.add_joint({.a = more[0], .b = more[1]});
              EXPECT_THROW(world.set(game.a, {.mass = -1}), Error);
              game.steps(30);
              EXPECT_GT(world.state(game.a).position.x, world.state(game.b).position.x);
              world.remove(more[0]);
            }),
            60);
}

TEST(Replay, MayStartInTheMiddleOfAGame) {
  Game game;
  game.world.schedule(50, SetVelocity{game.b, {0, 1}});
  game.steps(30);
  game.world.apply(ApplyForce{game.a, {0, 8}});
  std::ostringstream out;
  Recorder recorder{game.world, out};
  game.steps(30);
  recorder.finish();
  expect_ok(out.str(), 60);
}

TEST(Replay, ACutAtAnyByteKeepsEachWholeTick) {
  const std::string text = record_ticks(3);
  for (size_t size = 0; size + 1 < text.size(); ++size) {
    const auto whole_lines = static_cast<uint64_t>(std::count(text.data(), text.data() + size + 1, '\n'));
    const Verdict verdict = verdict_of(text.substr(0, size));
    ASSERT_EQ(verdict.status, whole_lines == 0 ? ReplayStatus::Unreadable : ReplayStatus::Incomplete) << size;
    ASSERT_EQ(verdict.ticks, whole_lines == 0 ? 0 : whole_lines - 1) << size;
  }
}

TEST(Replay, TakesBlankLinesAndComments) {
  expect_ok("// a note\r\n" + replaced(record_ticks(3), "{\"tick\":2", " \n// another\n{\"tick\":2"), 3);
}

TEST(Replay, DamageIsNamedWithItsLine) {
  const std::string text = record_ticks(5);
  const auto message = [](const std::string& damaged) {
    const Verdict verdict = verdict_of(damaged);
    return verdict.status == ReplayStatus::Unreadable ? verdict.message : "readable";
  };
  EXPECT_THAT(message(replaced(text, "\"tick\":3", "\"tick\":4")), HasSubstr("replay:4:9: tick: must be 3, not 4"));
  EXPECT_THAT(message(replaced(text, "\"tick\":3,", "\"tick\":3,\n")), HasSubstr("replay:4:"));
  EXPECT_THAT(message(replaced(text, "\"end_tick\":5", "\"end_tick\":6")), HasSubstr("replay:7:"));
  EXPECT_THAT(message(replaced(text, "\"snapshot\":\"", "\"snapshot\":\"AAAA")), HasSubstr("snapshot of tick 0"));
  EXPECT_THAT(message(replaced(text, "\"start_tick\":0", "\"start_tick\":1")), HasSubstr("is of tick 0"));
  EXPECT_THAT(message(text + text), HasSubstr("replay:8: text follows the last line"));
}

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

TEST(Recorder, HeldTicksAreTakenBackByARestore) {
  const auto true_game = [](Game& game, Recorder& recorder) {
    game.steps(2);
    recorder.add_input(game.world.tick() + 1, 3, std::array<uint8_t, 2>{0, 255});
    game.world.set_velocity(game.b, {0, 1});
    game.steps(3);
  };
  const std::string plain = record([&](Game& game, Recorder& recorder) {
    game.steps(5);
    true_game(game, recorder);
  });
  const std::string predicted = record(
      [&](Game& game, Recorder& recorder) {
        game.steps(2);
        const Checkpoint early{game.world};
        game.steps(3);
        recorder.confirm(4);
        const Checkpoint agreed{game.world};
        for (const Checkpoint* checkpoint : {&agreed, &early}) {
          recorder.add_input(game.world.tick() + 1, 1, {});
          game.world.remove(game.a);
          game.steps(4);
          game.world.remove(game.b);
          checkpoint->restore(game.world);
        }
        EXPECT_EQ(recorder.written_tick(), 4U);
        game.steps(3);
        true_game(game, recorder);
        recorder.confirm(10);
        game.world.remove(game.a);
        game.steps(2);
      },
      {.hold_until_confirmed = true});
  EXPECT_EQ(predicted, plain);

  std::istringstream in{plain};
  ReplayReader reader{in};
  while (reader.next() && reader.current().inputs.empty()) {
  }
  EXPECT_EQ(reader.current().tick, 8U);
  EXPECT_EQ(reader.current().inputs, (std::vector<RecordedInput>{{3, {0, 255}}}));
}

TEST(Recorder, ARestoreThatItCannotFollowStopsItAndIsReported) {
  for (const bool hold : {false, true}) {
    Game game;
    std::ostringstream out;
    Recorder recorder{game.world, out, {.hold_until_confirmed = hold}};
    game.steps(3);
    recorder.confirm(3);
    if (hold) game.world.set_velocity(game.a, {1, 1});
    Checkpoint{game.world}.restore(game.world);
    game.steps(3);
    recorder.confirm(6);
    EXPECT_TRUE(recorder.failed());
    EXPECT_THAT([&] { recorder.finish(); }, testing::ThrowsMessage<Error>(HasSubstr("stopped after tick 3")));
    EXPECT_EQ(verdict_of(out.str()).status, ReplayStatus::Incomplete);
    EXPECT_EQ(verdict_of(out.str()).ticks, 3U);
  }
}

TEST(Recorder, AFailedWriteDoesNotStopTheGame) {
  Game game;
  std::ostringstream out;
  Recorder recorder{game.world, out};
  game.steps(2);
  out.setstate(std::ios::badbit);
  game.steps(2);
  EXPECT_EQ(game.world.tick(), 4U);
  EXPECT_EQ(recorder.written_tick(), 2U);
  EXPECT_THROW(recorder.finish(), Error);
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

TEST(Recorder, FailsIfItsWorldIsAssignedToMovedOrDestroyed) {
  using Held = std::unique_ptr<World>;
  const std::function<void(Held&)> losses[] = {
      [](Held& world) { *world = load_snapshot(save_snapshot(*world)); },
      [](Held& world) { World{std::move(*world)}.step(); },
      [](Held& world) { world.reset(); },
  };
  for (const auto& lose : losses) {
    Held world = std::make_unique<World>();
    std::ostringstream out;
    Recorder recorder{*world, out};
    world->step();
    lose(world);
    EXPECT_TRUE(recorder.failed());
    EXPECT_THAT([&] { recorder.finish(); },
                testing::ThrowsMessage<Error>(HasSubstr("after tick 1: the world was assigned to")));
    EXPECT_EQ(verdict_of(out.str()).status, ReplayStatus::Incomplete);
  }
}

TEST(ReplayReader, IgnoresAMetaObjectOnAnyLine) {
  std::string text = record_ticks(3);
  for (const std::string key : {R"("simulation":)", R"("tick":2)", R"("end_tick":)"})
    text = replaced(text, key, R"("meta":{"snapshot":[1],"end_tick":null},)" + key);
  expect_ok(text, 3);
  EXPECT_TRUE(ReplayPlayer{ReplayReader::from_text(text)}.seek(3));
  EXPECT_THAT(verdict_of(replaced(record_ticks(3), R"("tick":2)", R"("meta":1,"tick":2)")).message,
              HasSubstr("meta: must be an object"));
}

}  // namespace
}  // namespace fixstep::recordings
