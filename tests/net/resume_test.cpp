#include <fstream>

#include "fixstep/lockstep_replay.hpp"
#include "io/files/input_file.hpp"
#include "net/rig.hpp"

// Destroying a Server leaves its files as a kill does. udp_test.py kills a real one.
namespace fixstep::net {
namespace {

using testing::HasSubstr;

class Resuming : public Rig {
 protected:
  /// Both players give three orders, and the match runs past its first keyframe.
  void play_some() {
    start_server();
    Match& match = server->add_match("rink");
    replay = match.replay();
    for (uint32_t seat = 0; seat < 2; ++seat) join(udp(), match.host().token(seat)).orders_to_give = 3;
    ASSERT_TRUE(play_until([&] { return match.world().tick() >= 110 && players[0].game.orders == 6; }));
    killed_at = match.world().tick();
    killed_with = match.world().hash();
  }

  void expect_resumed() {
    start_server();
    ASSERT_EQ(server->matches().size(), 1U) << (play_frame(), log);
    Match& match = *server->matches()[0];
    EXPECT_EQ(std::tuple(match.label(), match.world().tick(), match.world().hash(), match.replay()),
              std::tuple("rink", killed_at, killed_with, replay));
  }

  void expect_one_ending(int64_t orders) {
    server->matches().at(0)->host().finish();
    ASSERT_TRUE(play_to_the_end());
    for (const RigPlayer& player : players) {
      EXPECT_THAT(final_hashes, testing::ElementsAre(player.world.hash()));
      EXPECT_EQ(player.game.orders, orders);
    }
    const Verdict verdict = verify_replay(replay);
    EXPECT_EQ(verdict.status, ReplayStatus::Ok) << verdict.message;
    EXPECT_EQ(verdict.ticks, players[0].world.tick());
    start_server();
    EXPECT_FALSE(server->busy());
  }

  /// The match is reported, its file stays as it is, and a fitting server can still have it.
  void expect_left_alone(const std::string& reason) {
    const std::string before = detail::read_file(replay);
    start_server();
    EXPECT_FALSE(server->busy());
    play_frame();
    EXPECT_THAT(log, HasSubstr("match-1.replay is unfinished, and is not resumed: "));
    EXPECT_THAT(log, HasSubstr(reason));
    EXPECT_EQ(detail::read_file(replay), before);
  }

  void SetUp() override { rules.last_tick.reset(); }

  std::filesystem::path replay;
  uint64_t killed_at = 0;
  uint64_t killed_with = 0;
};

TEST_F(Resuming, PlayersComeBackByThemselvesAndNoTickIsLost) {
  for (const bool compress : {false, true}) {
    options.compress = compress;
    players.clear();
    final_hashes.clear();
    play_some();
    expect_resumed();
    server.reset();
    // A kill in the middle of a write leaves the start of a line, or of a block.
    std::ofstream{replay, std::ios::app | std::ios::binary} << (compress ? "\x28" : R"({"tick":)");
    expect_resumed();
    ASSERT_TRUE(play_until([&] { return players[1].session.confirmed_tick() > killed_at + 5; }));
    players[1].orders_to_give = 1;
    ASSERT_TRUE(play_until([&] { return players[0].game.orders == 7; }));
    expect_one_ending(7);
  }
}

TEST_F(Resuming, AMatchOfTurnsWaitsThroughARestartWithNobodyThere) {
  rules.turn_based = true;
  rules.timeout = 500ms;
  play_some();
  const std::string token = players[0].session.token();
  players.clear();
  Match& match = *server->matches()[0];
  ASSERT_TRUE(play_until([&] { return match.host().turn() == 0; }));
  killed_at = match.world().tick();
  killed_with = match.world().hash();
  expect_resumed();
  // A match in real time would end after three seconds alone.
  const auto later = std::chrono::steady_clock::now() + 3500ms;
  ASSERT_TRUE(play_until([&] { return std::chrono::steady_clock::now() > later; }));
  join(udp(), token).orders_to_give = 1;
  ASSERT_TRUE(play_until([&] { return players[0].session.turn() == 1; }));
  expect_one_ending(7);
}

TEST_F(Resuming, APauseAndATokenThatWasHandedOverStaySo) {
  play_some();
  const std::string token = server->matches()[0]->host().hand_over(1, make_token(server->info()));
  server->matches()[0]->host().pause();
  server->update(0ms);
  killed_at = server->matches()[0]->world().tick();
  killed_with = server->matches()[0]->world().hash();
  expect_resumed();
  EXPECT_EQ(server->matches()[0]->host().token(1), token);
  EXPECT_TRUE(server->matches()[0]->host().paused());
}

TEST_F(Resuming, ASecondServerInTheFolderTakesNothingFromALiveOne) {
  play_some();
  ServerOptions other = options;
  other.listen.port = 0;
  Server second{other};
  EXPECT_FALSE(second.busy());
  EXPECT_EQ(second.info().key, server->info().key);
  EXPECT_EQ(second.add_match().replay(), folder.path / "match-2.replay");
}

TEST_F(Resuming, AMatchThatDoesNotFitIsLeftAlone) {
  play_some();
  server.reset();
  players.clear();
  rules.game_version = 2;
  expect_left_alone("version");
  rules.game_version = 0;
  rules.seats.emplace_back();
  expect_left_alone("seats");
  rules.seats.pop_back();

  const std::filesystem::path saved = folder.path / ".private" / "match-1.replay.seats";
  const std::string good = detail::read_file(saved);
  std::ofstream{saved, std::ios::binary} << good.substr(0, good.size() - 1) << '\0' << '\0';
  expect_left_alone("match-1.replay.seats: is damaged");
  std::ofstream{saved, std::ios::binary} << good;

  const ListenOptions listen = options.listen;
  options.listen = {.port = std::nullopt,
                    .websocket_port = Listener{{.port = std::nullopt, .websocket_port = 0}}.info().websocket_port};
  expect_left_alone("its players look for it on port " + std::to_string(*listen.port));
  options.listen = listen;
  expect_resumed();
}

TEST_F(Resuming, TheNewestMatchesGetTheRoomAndKeepTheirOrder) {
  start_server();
  for (const char* label : {"a", "b", "c"}) server->add_match(label);
  options.listen.max_players = 4;
  start_server();
  std::string labels;
  for (const Match* match : server->matches()) labels += std::to_string(match->number()) + match->label();
  EXPECT_EQ(labels, "0b1c");
  play_frame();
  EXPECT_THAT(log, HasSubstr("match-1.replay is unfinished, and is not resumed: the server has room for 4"));
}

TEST_F(Resuming, AnOpenMatchThatGoesOnAsAPrivateOneNeedsATokenToWatch) {
  rules.open_seats = true;
  rules.max_spectators = 1;
  start_server();
  EXPECT_EQ(server->add_match().host().token(no_seat), "");
  rules.open_seats = false;
  start_server();
  EXPECT_NE(server->matches().at(0)->host().token(no_seat), "");
}

TEST_F(Resuming, AnOpenSeatsTokenGoesToNoOtherServerOnThatPort) {
  rules.open_seats = true;
  start_server();
  server->add_match();
  const RigPlayer& player = join(udp(), "");
  ASSERT_TRUE(play_until([&] { return !player.session.token().empty(); }));
  options.folder = folder.path / "other";
  start_server();
  ASSERT_TRUE(play_until([&] { return player.client.done(); }));
  EXPECT_THAT(player.client.reason(), HasSubstr("the server's key is not the expected one"));
}

TEST_F(Resuming, DeletedSecretsAreWrittenAgain) {
  start_server();
  server->add_match();
  const std::string key = server->info().key;
  std::filesystem::remove_all(folder.path / ".private");
  ASSERT_TRUE(play_until([&] { return exists(folder.path / ".private" / "match-1.replay.seats"); }));
  start_server();
  EXPECT_EQ(std::tuple(server->matches().size(), server->info().key), std::tuple(1U, key));
}

TEST_F(Resuming, TokensStayOutOfTheReplayAndFromOtherUsers) {
  play_some();
  EXPECT_THAT(detail::read_file(replay), testing::Not(HasSubstr(players[0].session.token().substr(0, 32))));
#ifndef _WIN32
  using std::filesystem::perms;
  EXPECT_EQ(std::filesystem::status(folder.path / ".private").permissions(), perms::owner_all);
  for (const auto& entry : std::filesystem::directory_iterator{folder.path / ".private"})
    EXPECT_EQ(entry.status().permissions(), perms::owner_read | perms::owner_write);
#endif
}

}  // namespace
}  // namespace fixstep::net
