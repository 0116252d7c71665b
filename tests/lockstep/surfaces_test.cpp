#include "fixstep/lockstep_replay.hpp"
#include "lockstep/match_fixture.hpp"
#include "lockstep/protocol.hpp"
#include "support/sample_surfaces.hpp"

namespace fixstep::test {
namespace {

using sample_surfaces::body_with;

/// Adds the same mesh in every fifth tick, from tick 5 on.
LockstepOptions building_rules() {
  return {.director = [](World& world) {
    if (world.tick() % 5 == 4) world.add(body_with(sample_surfaces::rough_strip(1)));
  }};
}

TEST(LockstepSurfaces, ReachPlayersWhoAreThereAndThoseWhoJoinLater) {
  LockstepOptions rules = building_rules();
  rules.players_to_start = 1;
  Table table{2, rules, drizzle};
  table.join("token0");
  ASSERT_TRUE(table.run_to_tick(12));
  const Player& late = table.join("token1");
  ASSERT_TRUE(table.run_to_tick(40));
  finish_in_step(table);
  EXPECT_GE(late.world.body_count(), 18U);
}

TEST(LockstepSurfaces, ADesyncNamesTheHeightInAMapThatCameAfterTheJoin) {
  const auto add_ground = [](Fixed last_height) {
    std::vector<Fixed> heights = sample_surfaces::rough_heights(1, 10'000);
    heights.back() = last_height;
    return [map = Heightmap{1, 100, heights}](World& world, uint64_t tick) {
      if (tick == 10) world.add(body_with(map));
    };
  };
  Table table{1, {.last_tick = 60}};
  table.game.tamper = add_ground(1);
  table.join("token0").game.tamper = add_ground(2);
  ASSERT_TRUE(table.run_to_end());
  ASSERT_EQ(table.heard(Kind::Desync).size(), 1U);
  EXPECT_THAT(table.heard(Kind::Desync)[0].text, testing::EndsWith("volumes[0].heights[99][99] is 2, not 1"));
  expect_in_step(table, table.players[0]);
}

TEST(LockstepSurfaces, AnInputPaysAByteForEachTriangleOfALargeMesh) {
  const Mesh flat{{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}, std::vector<MeshTriangle>(10'000, {0, 1, 2})};
  const PlayerInput input{{AddBody{body_with(flat)}, AddBody{body_with(Mesh{})}}};
  const Bytes bytes = detail::lockstep::encode_input(input);
  EXPECT_GT(bytes.size(), 9000U);
  EXPECT_EQ(detail::lockstep::decode_input(bytes), input);
  EXPECT_THROW(detail::lockstep::decode_input(std::span{bytes}.first(4096)), Error);
}

TEST(LockstepSurfaces, AResumedReplayHoldsEachOnce) {
  const auto play = [](Table& table, Recorder& recorder, uint64_t tick) {
    table.host.record(&recorder);
    table.join_all(1);
    EXPECT_TRUE(table.run_to_tick(tick));
  };
  for (const bool inputs_only : {false, true}) {
    std::string whole;
    Table first{1, building_rules()};
    Recorder first_recorder{first.world,
                            [&](std::string_view line) { whole += line; },
                            {.keyframe_interval = 4, .inputs_only = inputs_only}};
    play(first, first_recorder, 14);
    // One cut loses the line that gives the mesh, and the other does not.
    for (const size_t size : {whole.find("\"surfaces\"") + 100, whole.size()}) {
      std::string text = whole.substr(0, size);
      Table second{1, {}};
      const ResumePoint point = resume_match(second.world, second.game, ReplayReader::from_text(text), 0);
      text.resize(static_cast<size_t>(point.keep_bytes));
      Recorder recorder{second.world, point, [&](std::string_view line) { text += line; }};
      second.host = LockstepHost{second.world, second.game, with_seats(building_rules(), second.world, 1)};
      play(second, recorder, 22);
      recorder.finish();
      EXPECT_EQ(sample_surfaces::count_of("\"surfaces\"", text), 1U);

      World world;
      TableGame game;
      EXPECT_TRUE(resume_match(world, game, ReplayReader::from_text(text), 0).complete);
      EXPECT_EQ(world.hash(), second.world.hash());
    }
  }
}

}  // namespace
}  // namespace fixstep::test
