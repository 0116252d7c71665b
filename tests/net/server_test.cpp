#include <fstream>

#include "fixstep/replay.hpp"
#include "lockstep/protocol.hpp"
#include "net/rig.hpp"
#include "net/transport/dialer.hpp"
#include "net/transport/endpoint.hpp"
#include "net/transport/secure_transport.hpp"

namespace fixstep::net {
namespace {

using namespace detail::lockstep;
using detail::net::Arrival;
using testing::HasSubstr;
using testing::ThrowsMessage;

class Serving : public Rig {
 protected:
  /// Says these things on a new connection, and returns the reason that the server gives for closing it.
  std::string answer_to(const std::vector<Bytes>& messages) {
    const detail::net::Address address{"127.0.0.1", *options.listen.port};
    detail::net::SecureTransport link{std::make_unique<detail::net::Endpoint>(address), server->info().key};
    std::string reason;
    EXPECT_TRUE(play_until([&] {
      std::vector<Arrival> arrivals;
      link.poll(0ms, arrivals);
      for (const Arrival& arrival : arrivals) {
        if (arrival.kind == Arrival::Kind::Opened) {
          for (const Bytes& bytes : messages) link.send({1, bytes});
        } else if (arrival.kind == Arrival::Kind::Closed && reason.empty()) {
          reason = "closed";
        } else if (arrival.kind == Arrival::Kind::Message) {
          const Message message = decode_message(arrival.bytes);
          if (const auto* goodbye = std::get_if<Goodbye>(&message)) reason = goodbye->reason;
        }
      }
      return !reason.empty();
    }));
    return reason;
  }

  static Bytes hello(const std::string& token, uint32_t simulation = simulation_number) {
    return encode_message(Hello{protocol_version, simulation, 0, token});
  }
};

TEST_F(Serving, PlaysTheGamesRulesWithPlayersOnUdpAndWebSocket) {
  options.listen.websocket_port = 0;
  start_server();
  const Match* first = &server->add_match();
  Match& second = server->add_match("other");
  EXPECT_EQ(std::tuple(first->number(), second.number(), second.label()), std::tuple(0, 1, "other"));
  for (Match* match : server->matches()) {
    join(udp(), match->host().token(0)).orders_to_give = match == first ? 2 : 5;
    join(ws(), match->host().token(1)).orders_to_give = 1;
  }
  ASSERT_TRUE(play_to_the_end());
  for (size_t at = 0; at < 4; ++at) {
    EXPECT_EQ(players[at].session.status(), LockstepSession::Status::Finished);
    EXPECT_EQ(players[at].client.status(), ClientStatus::Closed);
    EXPECT_EQ(players[at].game.orders, at < 2 ? 3 : 6);
    EXPECT_THAT(final_hashes, testing::Contains(players[at].world.hash()));
  }
  EXPECT_EQ(verify_replay(folder.path / "match-2.replay").status, ReplayStatus::Ok);
  EXPECT_THAT(answer_to({hello("")}), HasSubstr("no match is in play"));
}

TEST_F(Serving, RefusesBadConnectionsWhileAMatchGoesOn) {
  rules = {.seats = {{}, {}, {}, {}}, .open_seats = true, .players_to_start = 1, .timeout = 60s};
  start_server();
  Match& match = server->add_match();
  const RigPlayer& player = join(udp(), "");
  ASSERT_TRUE(play_until([&] { return player.world.tick() > 0; }));

  EXPECT_THAT(answer_to({hello("guess")}), HasSubstr("no seat has this token"));
  EXPECT_THAT(answer_to({hello("", 99)}), HasSubstr("simulation 99"));
  EXPECT_THAT(answer_to({hello("", 1)}), HasSubstr("simulation 1"));
  EXPECT_THAT(answer_to({Bytes{0, 7}}), HasSubstr("ends early"));
  EXPECT_THAT(answer_to({hello(""), Bytes(6000)}), HasSubstr("too long"));
  std::vector<Bytes> flood(40'000, encode_message(Inputs{}));
  flood[0] = hello("");
  EXPECT_THAT(answer_to(flood), HasSubstr("too many messages"));

  const uint64_t reached = player.world.tick();
  ASSERT_TRUE(play_until([&] { return player.world.tick() > reached + 10; }));
  match.host().finish();
  ASSERT_TRUE(play_to_the_end());
  EXPECT_THAT(final_hashes, testing::ElementsAre(player.world.hash()));
}

TEST_F(Serving, CutsAConnectionThatAsksForNoSeat) {
  start_server();
  EXPECT_EQ(answer_to({}), "closed");
  EXPECT_THAT(log, HasSubstr("it asked for no seat"));
}

TEST_F(Serving, APlayerWithAnotherServersTokenGivesUpAtOnceAndSendsNothing) {
  start_server();
  server->add_match();
  const RigPlayer& player = join(udp(), make_token({.key = std::string(32, '0')}));
  ASSERT_TRUE(play_until([&] { return player.client.done(); }));
  EXPECT_EQ(player.client.status(), ClientStatus::Failed);
  EXPECT_THAT(player.client.reason(), HasSubstr("the server's key is not the expected one"));
  play_frame();
  EXPECT_THAT(log, testing::Not(HasSubstr("token")));
}

TEST_F(Serving, AMatchThatCannotStartLeavesNothing) {
  start_server();
  EXPECT_THAT([&] { server->add_match("unknown"); }, ThrowsMessage<Error>(HasSubstr("no such match")));
  rules.max_spectators = 15;
  EXPECT_THAT([&] { server->add_match(); }, ThrowsMessage<Error>(HasSubstr("room for 16")));
  rules = {.seats = {{}}, .input_delay = 1000};
  EXPECT_THAT([&] { server->add_match(); }, ThrowsMessage<Error>(HasSubstr("input_delay")));
  EXPECT_FALSE(server->busy());
  EXPECT_FALSE(std::filesystem::exists(folder.path / "match-1.replay"));
}

TEST_F(Serving, UnsafeOrSenselessOptionsAreRefusedBeforeAnythingIsOpened) {
  options.folder = folder.path / "new";
  const auto refusal = [&](const ListenOptions& listen) {
    options.listen = listen;
    try {
      start_server();
    } catch (const Error& error) {
      return std::string{error.what()};
    }
    return std::string{};
  };
  EXPECT_THAT(refusal({.address = "0.0.0.0", .websocket_port = 0}), HasSubstr("in the clear"));
  EXPECT_THAT(refusal({.port = std::nullopt}), HasSubstr("needs a UDP port or"));
  EXPECT_THAT(refusal({.websocket_port = 0, .certificate = "a.pem"}), HasSubstr("go together"));
  EXPECT_THAT(refusal({.websocket_port = 0, .origins = {"https://example.com/"}}), HasSubstr("is not of the form"));
  EXPECT_THAT(refusal({.max_players = 2001}), HasSubstr("from 1 to 2000"));
  EXPECT_FALSE(std::filesystem::exists(options.folder));
}

TEST_F(Serving, AListenerServesAHostThatTheGameRunsItself) {
  Listener listener{{.port = 0, .max_players = 2}};
  options.listen.port = listener.info().port;
  for (LockstepSeat& seat : rules.seats) seat.token = make_token(listener.info());
  World world = starting_world();
  Shove game;
  LockstepHost host{world, game, rules};
  listener.add(host);
  EXPECT_THROW(listener.add(host), Error);
  for (const LockstepSeat& seat : rules.seats) join(udp(), seat.token).orders_to_give = 2;
  detail::net::Stopwatch clock;
  ASSERT_TRUE(play_until([&] {
    listener.receive(1ms);
    host.update(clock.lap());
    listener.send();
    return host.finished() && !listener.delivering() && players[0].client.done() && players[1].client.done();
  }));
  listener.remove(host);
  EXPECT_EQ(game.orders, 4);
  for (const RigPlayer& player : players) EXPECT_EQ(player.world.hash(), world.hash());
}

}  // namespace
}  // namespace fixstep::net
