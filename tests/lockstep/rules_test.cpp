#include <sstream>

#include "fixstep/lockstep_replay.hpp"
#include "lockstep/match_fixture.hpp"

namespace fixstep::test {
namespace {

using Rules = AtEachTempo;
INSTANTIATE_TEST_SUITE_P(Lockstep, Rules, tempos());

/// Puts the first piece back in the middle whenever it has strayed.
void respot(const World& world, std::vector<Command>& commands) {
  const BodyId piece = world.find_by_key(1);
  if (abs(world.state(piece).position.x) > 0.5_fx) commands.emplace_back(Teleport{piece, {0, -1.5_fx}});
  commands.emplace_back(RemoveBody{{99, 1}});  // Not valid, so it is skipped.
}

TEST_P(Rules, TheHostRefusesBytesAndSendsItsOwn) {
  LockstepHost* host = nullptr;
  const auto director = [&](World& world) {
    if (world.tick() == 30) host->send_order(Bytes{3, 0});
  };
  const auto permit = [](const World&, uint32_t player, std::span<const uint8_t> bytes, bool is_order) {
    return is_order ? bytes[0] == 1 : player == 0;
  };
  Table table{2, {.max_prediction = prediction(), .director = director, .permit_bytes = permit}, drizzle, tempo()};
  host = &table.host;
  table.join_all(2);
  for (Player& player : table.players) {
    player.edit_input = [](PlayerInput& input) { input = {.bytes = {1}, .orders = {{2}, {1}}}; };
  }
  ASSERT_TRUE(table.run_to_tick(60));
  EXPECT_THROW(table.host.send_order(Bytes(4096)), Error);
  finish_in_step(table);
  std::map<uint64_t, TickInputs>& played = table.players[1].game.inputs;
  EXPECT_EQ(played[40].players, (std::vector<PlayerInput>{{.bytes = {1}, .orders = {{1}}}, {.orders = {{1}}}}));
  EXPECT_EQ(played[30].host_orders, (std::vector<Bytes>{{3, 0}}));
  EXPECT_TRUE(played[31].host_orders.empty());
  EXPECT_EQ(table.heard(Kind::CommandRefused).at(0).text, "order: not permitted");
  EXPECT_EQ(table.heard(Kind::CommandRefused).at(1).text, "bytes: not permitted");
}

TEST_P(Rules, ReactionsActInTheirTickAndARecordingHoldsTheWholeGame) {
  for (const bool hold : {false, true}) {
    Table table{2, {.max_prediction = prediction()}, drizzle, tempo()};
    std::stringstream text;
    Recorder recorder{table.world, text, {.keyframe_interval = 25, .hold_until_confirmed = hold}};
    table.game.react = respot;
    table.host.record(&recorder);
    table.join_all(2);
    for (Player& player : table.players) player.game.react = respot;
    int faults = 0;
    table.game.on_call = [&](std::string_view method) {
      if (method == "on_events") {
        EXPECT_LE(abs(table.world.state(table.world.find_by_key(1)).position.x), 0.5_fx);
      }
      if (method == "before_step" && table.world.tick() == 1 && faults++ == 0) throw std::runtime_error{"once"};
    };
    EXPECT_THROW(table.run_to_tick(110), std::runtime_error);
    ASSERT_TRUE(table.run_to_tick(110));
    finish_in_step(table);
    recorder.finish();
    const Verdict verdict = verify_replay_text(text.str());
    EXPECT_EQ(verdict.status, ReplayStatus::Ok) << verdict.message;

    // The first state and the inputs are enough to play the game again.
    World world;
    TableGame game;
    game.react = respot;
    MatchPlayer again{world, game, ReplayReader::from_text(text.str())};
    while (again.step()) EXPECT_EQ(again.inputs(), table.game.inputs[world.tick() - 1]);
    EXPECT_EQ(again.first_bad_tick(), std::nullopt);
    EXPECT_EQ(world.hash(), table.world.hash());
  }
}

TEST(Reactions, ADesyncInThemIsNamed) {
  Table table{2, {.last_tick = 60}};
  table.join_all(2);
  table.players[0].game.react = [](const World& world, std::vector<Command>& commands) {
    if (world.tick() == 20) commands.emplace_back(SetBody{world.find_by_key(9), {.elevation = 1}});
  };
  ASSERT_TRUE(table.run_to_end());
  EXPECT_EQ(table.heard(Kind::Desync).at(0).text, "tick 20: body \"ball8\": elevation is 1, not 0");
}

}  // namespace
}  // namespace fixstep::test
