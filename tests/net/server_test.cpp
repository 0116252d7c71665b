#include <fstream>

#include "fixstep/replay.hpp"
#include "lockstep/protocol.hpp"
#include "net/rig.hpp"
#include "net/transport/dialer.hpp"
#include "net/transport/endpoint.hpp"
#include "net/transport/gateway.hpp"
#include "net/transport/locked_file.hpp"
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

TEST_F(Serving, ASpectatorOfAFullMatchIsToldSoByThatMatch) {
  start_server();
  server->add_match();
  const std::string token = server->add_match().host().token(no_seat);
  EXPECT_EQ(answer_to({encode_message(Hello{protocol_version, simulation_number, 0, token, true})}),
            "there is no room for a spectator");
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

TEST_F(Serving, WhateverTheGameThrowsEndsOnlyItsMatch) {
  rules.seats = {{}};
  start_server();
  join(udp(), server->add_match().host().token(0));
  rules.director = [](World& /*world*/) { throw 42; };
  join(udp(), server->add_match().host().token(0));
  ASSERT_TRUE(play_to_the_end());
  EXPECT_EQ(players[0].session.status(), LockstepSession::Status::Finished);
  EXPECT_THAT(players[1].session.reason(), HasSubstr("no std::exception"));
}

TEST_F(Serving, TheGameMayAddMatchesWhileItIsPlayed) {
  rules.seats = {{}};
  rules.director = [this](World& world) {
    if (world.tick() < 12) server->add_match();
  };
  start_server();
  const RigPlayer& player = join(udp(), server->add_match().host().token(0));
  for (int idle = 0; idle < 3; ++idle) server->add_match();
  ASSERT_TRUE(play_until([&] { return player.client.done(); }));
  EXPECT_EQ(player.session.status(), LockstepSession::Status::Finished);
  EXPECT_EQ(server->matches().size(), 15U);
}

TEST_F(Serving, AKeyFileIsOnlyRead) {
  options.listen.key_file = folder.path / "key";
  const std::string key = Listener{options.listen}.info().key;
  // The lock keeps out even root, whom the permissions do not.
  const auto held = detail::net::LockedFile::open(options.listen.key_file);
  std::filesystem::permissions(options.listen.key_file, std::filesystem::perms::owner_read);
  EXPECT_EQ(Listener{options.listen}.info().key, key);
  std::filesystem::permissions(options.listen.key_file, std::filesystem::perms::owner_all);
}

#ifndef _WIN32
TEST_F(Serving, AnEmptyKeyFileIsKeptFromOtherUsersBeforeItGetsAKey) {
  using std::filesystem::perms;
  options.listen.key_file = folder.path / "key";
  std::ofstream{options.listen.key_file}.close();
  std::filesystem::permissions(options.listen.key_file, perms::all);
  const Listener listener{options.listen};
  EXPECT_EQ(std::filesystem::status(options.listen.key_file).permissions(), perms::owner_read | perms::owner_write);
}
#endif

/// Sends a megabyte to its one connection each time that it is asked, as a host whose frames are all acknowledged.
struct Fountain final : detail::net::HostPort {
  void receive(uint32_t connection, std::span<const uint8_t> /*bytes*/) override { peer = connection; }
  void disconnect(uint32_t /*connection*/) override { peer = 0; }
  std::vector<Packet> take_packets() override { return {{peer, Bytes(size_t{1} << 20)}}; }
  [[nodiscard]] bool expects(std::span<const uint8_t> /*first*/) const override { return true; }
  [[nodiscard]] size_t max_message_bytes() const override { return 1000; }
  [[nodiscard]] bool finished() const override { return false; }

  uint32_t peer = 0;
};

TEST_F(Serving, CutsAConnectionOnlyOnceItStopsTakingWhatItIsSent) {
  using namespace detail::net;
  for (const bool websocket : {false, true}) {
    Gateway gateway{{.port = 0, .websocket_port = 0, .max_players = 1}};
    Fountain host;
    gateway.add(host);
    const Address address{"127.0.0.1", *(websocket ? gateway.info().websocket_port : gateway.info().port),
                          Address::Scheme::Ws};
    const std::unique_ptr<Transport> link =
        websocket ? websocket_opener(address, {})(address.host)
                  : std::make_unique<SecureTransport>(std::make_unique<Endpoint>(address), gateway.info().key);
    int sent = 0;
    int taken = 0;
    ASSERT_TRUE(play_until([&] {
      std::vector<Arrival> arrivals;
      link->poll(0ms, arrivals);
      for (const Arrival& arrival : arrivals) {
        if (arrival.kind == Arrival::Kind::Opened) link->send({arrival.connection, {1}});
        if (arrival.kind == Arrival::Kind::Message) ++taken;
      }
      gateway.receive(0ms);
      if (host.peer != 0 && sent == taken) {
        gateway.send();
        ++sent;
      }
      return taken == 20;
    }));
    // The system's own buffers take some megabytes of TCP.
    for (sent = 0; sent < 100 && host.peer != 0; ++sent) gateway.send();
    EXPECT_THAT(sent, testing::AllOf(testing::Ge(15), testing::Lt(100)));
    EXPECT_THAT(gateway.take_warnings(), testing::Contains(HasSubstr("does not take what it is sent")));
  }
}

TEST_F(Serving, AFinishedMatchDoesNotAnswerForOneInPlay) {
  Listener listener{{.port = 0, .max_players = 4}};
  World world = starting_world();
  Shove game;
  rules.seats = {{"secret"}};
  LockstepHost over{world, game, rules};
  LockstepHost in_play{world, game, rules};
  over.finish();
  listener.add(over);
  listener.add(in_play);
  const RigPlayer& player = join("127.0.0.1:" + std::to_string(*listener.info().port), "guess");
  ASSERT_TRUE(play_until([&] {
    listener.receive();
    listener.send();
    return player.client.done();
  }));
  EXPECT_THAT(player.session.reason(), HasSubstr("no seat has this token"));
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
