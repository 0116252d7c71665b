#include <gmock/gmock.h>

#include "fixstep/checkpoint.hpp"
#include "support/recordings.hpp"
#include "support/sample_surfaces.hpp"

namespace fixstep::recordings {
namespace {

using sample_surfaces::body_with;
using sample_surfaces::count_of;
using sample_surfaces::rough_ground;
using sample_surfaces::rough_strip;

/// The ground is there from the start. A mesh comes in tick 4, and again in each later tick.
std::string record_building(uint64_t mesh_seed, const RecorderOptions& options, int ticks = 12) {
  World world;
  world.add(body_with(rough_ground(1)));
  std::string text;
  Recorder recorder{world, [&](std::string_view line) { text += line; }, options};
  for (int tick = 1; tick <= ticks; ++tick) {
    if (tick >= 4) world.add(body_with(rough_strip(mesh_seed), tick));
    world.step();
  }
  recorder.finish();
  return text;
}

TEST(RecordedSurfaces, EachIsInTheFileOnce) {
  const std::string once = record_building(2, {}, 4);
  const std::string text = record_building(2, {.keyframe_interval = 3});
  expect_ok(text, 12);
  EXPECT_EQ(count_of("\"surfaces\"", text), 2U);
  EXPECT_LT(text.size(), once.size() + 5000);
  EXPECT_GT(once.size(), 15'000U);
}

TEST(RecordedSurfaces, ASeekFindsOnesFromLinesThatItSkips) {
  for (const bool compress : {false, true}) {
    ReplayPlayer player{ReplayReader::from_text(record_building(2, {.keyframe_interval = 3, .compress = compress}))};
    const Vec3* memory = nullptr;
    for (const uint64_t tick : {10U, 2U, 6U, 12U}) {
      ASSERT_TRUE(player.seek(tick));
      EXPECT_TRUE(player.in_sync()) << tick;
      if (tick < 4) continue;
      const Geometry3D mesh = sample_surfaces::geometry_of(player.world(), player.world().bodies()[1]);
      if (memory == nullptr) memory = std::get<Mesh>(mesh).points().data();
      EXPECT_EQ(std::get<Mesh>(mesh).points().data(), memory);
    }
  }
}

TEST(RecordedSurfaces, AKeyframeOpensAfterItsReaderIsGone) {
  const ReplayTick start = ReplayReader::from_text(record_building(2, {})).start();
  EXPECT_EQ(load_keyframe(start).hash(), start.hash);
  EXPECT_THAT([&] { load_snapshot(start.snapshot); },
              testing::ThrowsMessage<Error>(testing::HasSubstr("load_keyframe")));
}

TEST(RecordedSurfaces, OneThatARollbackUndidCanComeAgain) {
  const auto play = [](Game& game, Recorder& recorder) {
    game.steps(1);
    recorder.confirm(1);
    Checkpoint checkpoint;
    checkpoint.save(game.world);
    game.world.add(body_with(rough_strip(2)));
    game.steps(1);
    checkpoint.restore(game.world);
    game.steps(2);
    game.world.add(body_with(rough_strip(2)));
    game.steps(1);
    recorder.confirm(4);
    game.world.add(body_with(rough_ground(3)));
  };
  expect_ok(record(play, {.keyframe_interval = 2, .hold_until_confirmed = true}), 4);
}

TEST(RecordedSurfaces, OneThatIsMissingOrDamagedMakesTheReplayUnreadable) {
  const std::string text = record_building(2, {});
  for (const size_t given : {text.find("\"surfaces\""), text.rfind("\"surfaces\"")}) {
    const Verdict missing = verdict_of(std::string(text).replace(given, 10, "\"meta\""));
    EXPECT_EQ(missing.status, ReplayStatus::Unreadable);
    EXPECT_THAT(missing.message, testing::HasSubstr("that the replay has not given"));
    std::string changed = text;
    changed[given + 200] = changed[given + 200] == 'A' ? 'B' : 'A';
    const Verdict damaged = verdict_of(changed);
    EXPECT_EQ(damaged.status, ReplayStatus::Unreadable);
    EXPECT_THAT(damaged.message, testing::HasSubstr("checksum"));
  }
}

TEST(RecordedSurfaces, DiffNamesThePointAndAShortCommand) {
  const std::optional<ReplayDifference> found = difference_of(record_building(2, {}), record_building(3, {}));
  ASSERT_TRUE(found && found->state);
  EXPECT_EQ(found->tick, 4U);
  EXPECT_EQ(found->state->field, "volumes[0].points[0]");
  EXPECT_THAT(found->command_a, testing::HasSubstr(R"("type":"mesh","use":")"));
}

}  // namespace
}  // namespace fixstep::recordings
