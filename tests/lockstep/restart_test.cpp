#include "fixstep/checkpoint.hpp"
#include "lockstep/match_fixture.hpp"

namespace fixstep::test {
namespace {

using testing::HasSubstr;

/// Replaces the host with a new one that has only the world, the game and the saved seats.
void restart_host(Table& table, const LockstepOptions& options, uint32_t seats) {
  const Bytes saved = table.host.save_seats();
  table.host = LockstepHost{table.world, table.game, with_seats(options, table.world, seats)};
  table.host.load_seats(saved);
  EXPECT_EQ(table.host.save_seats(), saved);
  for (Player& player : table.players) {
    player.session.disconnect();
    EXPECT_EQ(player.session.status(), Status::Lost);
    player.running = false;
  }
}

void come_back(Table& table, Player& player) {
  player.running = true;
  table.reconnect(player);
}

TEST(Restart, WaitsForThoseWhoWereConnectedAndEndsInStep) {
  const LockstepOptions options{.open_seats = true, .players_to_start = 2, .max_prediction = 6};
  Table table{3, options, drizzle};
  Player& first = table.join("");
  Player& second = table.join("");
  ASSERT_TRUE(table.run_to_tick(80));
  table.host.set_input_delay(1, 7);
  table.host.kick(2, "cheating");
  restart_host(table, options, 3);
  const uint64_t tick = table.world.tick();
  EXPECT_TRUE(table.host.started());
  EXPECT_EQ(table.host.seat(1).input_delay, 7U);

  const Player& newcomer = table.join("");
  const Player& cheat = table.join("token2");
  table.run_for(20s);
  EXPECT_THAT(newcomer.session.reason(), HasSubstr("no open seat"));
  EXPECT_THAT(cheat.session.reason(), HasSubstr("cheating"));
  table.players.pop_back();
  table.players.pop_back();

  come_back(table, first);
  table.run_for(3s);
  EXPECT_EQ(table.world.tick(), tick);
  EXPECT_EQ(first.session.status(), Status::Waiting);
  come_back(table, second);
  table.run_for(1s);
  EXPECT_GT(table.world.tick(), tick + 25);
  finish_in_step(table);
}

TEST(Restart, GoesOnWithoutAPlayerWhoStaysAwayForThreeTimeouts) {
  Table table{2, {}};
  table.join_all(2);
  ASSERT_TRUE(table.run_to_tick(20));
  restart_host(table, {}, 2);
  const uint64_t tick = table.world.tick();
  come_back(table, table.players[0]);
  table.run_for(14900ms);
  EXPECT_EQ(table.world.tick(), tick);
  table.run_for(500ms);
  EXPECT_GT(table.world.tick(), tick);
  finish_in_step(table);
}

TEST(Restart, KeepsAPauseAndTheTokens) {
  Table table{1, {.max_spectators = 1, .spectator_token = "ticket"}};
  const std::string token = table.host.hand_over(0);
  Player& player = table.join(token);
  ASSERT_TRUE(table.run_to_tick(20));
  table.host.pause();
  restart_host(table, {.max_spectators = 1, .spectator_token = "other"}, 1);
  const uint64_t tick = table.world.tick();
  EXPECT_EQ(table.host.token(0), token);
  EXPECT_EQ(table.host.token(no_seat), "ticket");
  EXPECT_THROW((void)table.host.token(1), Error);
  come_back(table, player);
  table.join("ticket", true);
  table.run_for(1s);
  EXPECT_TRUE(player.session.paused());
  EXPECT_EQ(table.world.tick(), tick);
  table.host.resume();
  ASSERT_TRUE(table.run_to_tick(tick + 20));
  finish_in_step(table);
}

TEST(Restart, ASessionThatHasHadTheEndPlaysOnWhenItsConnectionCloses) {
  Table table{1, {}};
  Player& player = table.join("token0");
  ASSERT_TRUE(table.run_to_tick(20));
  table.host.finish();
  for (const Packet& packet : table.host.take_packets()) player.session.receive(packet.bytes);
  player.session.disconnect();
  finish_in_step(table);
}

TEST(Restart, TheRevisionChangesJustWhenTheBytesDo) {
  Table table{2, {.open_seats = true}, drizzle};
  Bytes bytes = table.host.save_seats();
  uint64_t revision = table.host.seats_revision();
  const auto changed = [&] {
    const uint64_t before = std::exchange(revision, table.host.seats_revision());
    EXPECT_EQ(revision != before, table.host.save_seats() != bytes);
    bytes = table.host.save_seats();
    return revision != before;
  };
  table.join("");
  table.join("");
  ASSERT_TRUE(table.run_until([&] { return table.host.started(); }));
  EXPECT_TRUE(changed());
  // The first ticks reserve the open seats, which the bytes had allowed for.
  ASSERT_TRUE(table.run_to_tick(50));
  EXPECT_FALSE(changed());
  table.host.hand_over(1);
  EXPECT_TRUE(changed());
  table.host.disconnect(table.players[0].connection);
  EXPECT_TRUE(changed());
}

TEST(Restart, RefusesDamagedOrForeignSeatsAndChangesNothing) {
  Table old{2, {}};
  old.host.kick(1, "rude");
  const Bytes good = old.host.save_seats();
  Table table{2, {}};
  const Bytes before = table.host.save_seats();
  for (size_t at = 0; at < good.size(); ++at) {
    Bytes flipped = good;
    flipped[at] ^= 0x40;
    EXPECT_THROW(table.host.load_seats(flipped), Error);
    EXPECT_THROW(table.host.load_seats(std::span{good}.first(at)), Error);
    // With a right hash, the cut reaches the reader.
    Bytes sealed{good.begin(), good.begin() + static_cast<ptrdiff_t>(std::min(at, good.size() - 9))};
    const uint64_t hash = hash_bytes(sealed);
    for (int shift = 0; shift < 64; shift += 8) sealed.push_back(static_cast<uint8_t>(hash >> shift));
    EXPECT_THROW(table.host.load_seats(sealed), Error);
  }
  EXPECT_THROW(table.host.load_seats(Table(3, {}).host.save_seats()), Error);
  EXPECT_EQ(table.host.save_seats(), before);
  table.join("token0");
  table.run_for(100ms);
  EXPECT_THROW(table.host.load_seats(good), Error);
}

}  // namespace
}  // namespace fixstep::test
