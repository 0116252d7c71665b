#include <gtest/gtest.h>

#include "fixstep/replay.hpp"
#include "io/files/input_file.hpp"
#include "support/scenery.hpp"

namespace fixstep::test {
namespace {

std::string kept(const std::string& name) { return "tests/released/games-1.0/" + name; }

TEST(EarlierSimulation, GamesOfDiscsOnATableKeepTheirBits) {
  for (const char* game : {"pool.replay", "carrom.replay", "chapayev.replay"}) {
    ReplayPlayer player{ReplayReader{kept(game)}};
    EXPECT_EQ(player.reader().simulation(), 1U);
    while (player.step()) continue;
    EXPECT_EQ(player.parted_at(), std::nullopt) << game;
    EXPECT_EQ(verify_replay(kept(game)).status, ReplayStatus::Ok) << game;
  }
}

/// In `wide.replay` a disc 32 wide has the speed e^-t. That falls below its threshold of 0.32 at 1.139 s.
constexpr uint64_t wide_disc_is_calm = 69;

TEST(EarlierSimulation, AReplayIsVerifiedAsFarAsItsHashesMatch) {
  const Verdict verdict = verify_replay(kept("wide.replay"));
  EXPECT_EQ(verdict.status, ReplayStatus::OtherSimulation);
  EXPECT_EQ(verdict.first_bad_tick, wide_disc_is_calm);
}

TEST(EarlierSimulation, ThePlayerSaysWhereItPartsAndTakesUpEachKeyframe) {
  ReplayPlayer player{ReplayReader{kept("wide.replay")}};
  while (player.step()) {
    const uint64_t tick = player.world().tick();
    EXPECT_EQ(player.in_sync(), tick < wide_disc_is_calm || tick % 50 == 0) << tick;
    EXPECT_EQ(player.parted_at(), tick < wide_disc_is_calm ? std::nullopt : std::optional{wide_disc_is_calm});
  }
  ReplayPlayer free{ReplayReader{kept("wide.replay")}, {.take_up_keyframes = false}};
  while (free.step()) EXPECT_EQ(free.in_sync(), free.world().tick() < wide_disc_is_calm);
}

TEST(EarlierSimulation, ARigidGameIsTheRecordedOneAtEachKeyframe) {
  ReplayPlayer player{ReplayReader{kept("stack.replay")}};
  EXPECT_TRUE(player.in_sync());
  while (player.step()) EXPECT_TRUE(player.in_sync() || player.world().tick() % 60 != 0);
  const Verdict verdict = verify_replay(kept("stack.replay"));
  EXPECT_EQ(verdict.first_bad_tick, player.parted_at());
  EXPECT_EQ(verdict.status, player.parted_at() ? ReplayStatus::OtherSimulation : ReplayStatus::Ok);
}

TEST(EarlierSimulation, ASnapshotKeepsItsSleepersAndTouchingPairsAndRaisesNoEvents) {
  for (const bool asleep : {false, true}) {
    const std::string bytes = detail::read_file(kept(asleep ? "stack-asleep.snapshot" : "stack-awake.snapshot"));
    World world = load_snapshot({reinterpret_cast<const uint8_t*>(bytes.data()), bytes.size()});
    ReplayReader recorded{kept("stack.replay")};
    while (recorded.current().tick < world.tick()) recorded.next();
    EXPECT_EQ(world.hash(), recorded.current().hash);
    const BodyId crate = world.find_by_name("crate 2-2");
    EXPECT_EQ(world.state(crate).asleep, asleep);
    EXPECT_TRUE(play(world, 90).empty());
    EXPECT_TRUE(world.state(crate).asleep);
    EXPECT_NEAR(look(world, crate).y, 1.5, 0.02);

    world.remove(world.find_by_name("ground"));
    EXPECT_GE(count_of(play(world, 1), EventType::ContactEnd), 5);
    EXPECT_FALSE(world.state(crate).asleep);
  }
}

}  // namespace
}  // namespace fixstep::test
