#include "net/server.hpp"

#include <gmock/gmock.h>

#include <atomic>
#include <future>
#include <random>

#include "fixstep/replay.hpp"
#include "lockstep/protocol.hpp"
#include "net/client.hpp"

namespace fixstep::net {
namespace {

using namespace detail::lockstep;
using namespace std::chrono_literals;
using testing::HasSubstr;

constexpr std::string_view three_pieces = R"({"format": "fixstep-scene", "version": 1, "bodies": [
  {"name": "wall", "type": "static"}, {"name": "a"}, {"name": "b"}, {"name": "c"}]})";

using Clock = std::chrono::steady_clock;
/// For the whole test. Only a failing one waits so long.
constexpr auto patience = 30s;

/// Says these things on a new connection, and returns the reason that the server gives for closing it.
std::string answer_to(uint16_t port, Clock::time_point deadline, const std::vector<Bytes>& messages) {
  Endpoint endpoint{Address{"127.0.0.1", port}};
  while (Clock::now() < deadline) {
    for (const Arrival& arrival : endpoint.poll(5ms)) {
      if (arrival.kind == Arrival::Kind::Opened) {
        for (const Bytes& bytes : messages) endpoint.send({1, bytes});
      } else if (arrival.kind == Arrival::Kind::Message) {
        const Message message = decode_message(arrival.bytes);
        if (const auto* goodbye = std::get_if<Goodbye>(&message)) return goodbye->reason;
      }
    }
  }
  return "no answer";
}

Bytes hello(const std::string& token, uint32_t simulation = simulation_number) {
  return encode_message(Hello{protocol_version, simulation, 0, token});
}

TEST(Server, RefusesBadConnectionsWhileAMatchGoesOn) {
  const Scene scene = parse_scene(three_pieces);
  const auto folder = std::filesystem::path{testing::TempDir()} / ("fixstep-server-" + hex(std::random_device{}()));
  const Reporter reporter;
  std::promise<uint16_t> listening;
  const ServerOptions options{.players = 4,
                              .folder = folder,
                              .rules = {.open_seats = true, .players_to_start = 1, .timeout = 60s},
                              .on_listening = [&](uint16_t port) { listening.set_value(port); }};
  std::atomic<bool> stop = false;
  const auto deadline = Clock::now() + patience;
  const auto stopping = [&] { return stop || Clock::now() > deadline; };
  auto server = std::async(std::launch::async, [&] { return serve_matches(scene, options, reporter, stopping); });
  auto port_known = listening.get_future();
  ASSERT_EQ(port_known.wait_until(deadline), std::future_status::ready);
  const uint16_t port = port_known.get();

  std::atomic<uint64_t> reached = 0;
  const Bot bot = [&](const World& world, std::span<const BodyId> own, uint64_t tick) {
    reached = world.tick();
    return seeded_bot(1, 5)(world, own, tick);
  };
  auto player = std::async(std::launch::async, [&] {
    return play_match({{"127.0.0.1", port}, "", bot, patience}, reporter);
  });
  const auto wait_for_tick = [&](uint64_t tick) {
    while (reached < tick && !stopping() && player.wait_for(5ms) == std::future_status::timeout) {
    }
    return reached >= tick;
  };
  ASSERT_TRUE(wait_for_tick(1));

  EXPECT_THAT(answer_to(port, deadline, {hello("guess")}), HasSubstr("no seat has this token"));
  EXPECT_THAT(answer_to(port, deadline, {hello("", 99)}), HasSubstr("simulation 99"));
  EXPECT_THAT(answer_to(port, deadline, {hello("", 1)}), HasSubstr("simulation 1"));
  EXPECT_THAT(answer_to(port, deadline, {Bytes{0, 7}}), HasSubstr("ends early"));
  EXPECT_THAT(answer_to(port, deadline, {hello(""), Bytes(6000)}), HasSubstr("too long"));
  std::vector<Bytes> flood(20'000, encode_message(Inputs{}));
  flood[0] = hello("");
  EXPECT_THAT(answer_to(port, deadline, flood), HasSubstr("too many messages"));

  EXPECT_TRUE(wait_for_tick(reached + 10));
  stop = true;
  EXPECT_TRUE(player.get());
  EXPECT_TRUE(server.get());
  const Verdict verdict = verify_replay(folder / "match-1.replay");
  EXPECT_EQ(verdict.status, ReplayStatus::Ok);
  EXPECT_GT(verdict.ticks, 10U);
  std::filesystem::remove_all(folder);
}

TEST(Client, ReconnectsWhileNamesCannotBeLookedUp) {
  const Reporter reporter;
  Endpoint server{Address{}, 4};
  int look_ups = 0;
  const ClientOptions options{.server = {"game.invalid", server.port()},
                              .bot = seeded_bot(1, 5),
                              .patience = patience,
                              .resolver = [&](const Address& address) {
                                if (++look_ups > 1) throw Error(ErrorCode::Io, address.host, "no such name");
                                return Address{"127.0.0.1", address.port};
                              }};
  auto client = std::async(std::launch::async, [&] { return play_match(options, reporter); });
  // The server drops the client twice, and then turns it away for good.
  for (int hellos = 0; client.wait_for(0s) == std::future_status::timeout;) {
    for (const Arrival& arrival : server.poll(5ms)) {
      if (arrival.kind != Arrival::Kind::Message) continue;
      server.send({arrival.connection, encode_message(Goodbye{"go home", ++hellos < 3}), true, true});
    }
  }
  EXPECT_THAT([&] { client.get(); }, testing::ThrowsMessage<Error>(HasSubstr("refused: go home")));
  EXPECT_GE(look_ups, 3);
}

TEST(Client, ReportsAnUnknownNameAtOnce) {
  int look_ups = 0;
  const ClientOptions options{.server = {"game.invalid", 1}, .resolver = [&](const Address& address) -> Address {
                                ++look_ups;
                                throw Error(ErrorCode::Io, address.host, "no such name");
                              }};
  EXPECT_THAT([&] { play_match(options, Reporter{}); }, testing::ThrowsMessage<Error>(HasSubstr("no such name")));
  EXPECT_EQ(look_ups, 1);
}

TEST(Server, DealsBodiesByNameOrElseInTurn) {
  World world = make_world(parse_scene(three_pieces));
  const auto id = [&](const char* name) { return world.find_by_name(name); };
  using Hands = std::vector<std::vector<BodyId>>;
  EXPECT_TRUE(deal_bodies(world, 2) == (Hands{{id("a"), id("c")}, {id("b")}}));
  for (const char* name : {"player1_paddle", "player10", "players"}) world.add({.name = name});
  EXPECT_TRUE(deal_bodies(world, 2) == (Hands{{}, {id("player1_paddle")}}));
}

TEST(Address, IsAHostAndAPort) {
  EXPECT_EQ(parse_address("localhost:7777").host, "localhost");
  EXPECT_EQ(parse_address("localhost:7777").port, 7777);
  for (const char* bad : {"localhost", ":1", "a:", "a:0", "a:65536", "a:-1", "a:1x"})
    EXPECT_THROW(parse_address(bad), Error) << bad;
  EXPECT_TRUE(is_loopback({"127.0.0.2"}));
  EXPECT_FALSE(is_loopback({"0.0.0.0"}));
  EXPECT_EQ(look_up({"127.100.100.100", 5}).host, "127.100.100.100");
}

TEST(Reporter, NamesADesyncsOwnerByItsKindAndKeepsEveryDigit) {
  const Difference found{
      .name = "rod", .field = "joints[0].length", .value_a = "9999999.0000000002", .value_b = "null"};
  testing::internal::CaptureStdout();
  net::Reporter{}.notice({.kind = LockstepNotice::Kind::Desync, .tick = 7, .desync = Desync{.difference = found}}, {});
  EXPECT_EQ(testing::internal::GetCapturedStdout(),
            R"({"event":"desync","tick":7,"joint":"rod","field":"joints[0].length",)"
            R"("expected":9999999.0000000002,"actual":null})"
            "\n");
}

TEST(Reporter, EscapesControlCharactersInBothFormats) {
  const std::string name = "a\x1b\x7f\xc2\x9bz";
  const Difference found{.name = name, .field = "mass", .value_a = "\"\xc2\x9b\"", .value_b = "null"};
  for (const Reporter& reporter : {Reporter{}, Reporter{[](std::string_view) {}}}) {
    testing::internal::CaptureStdout();
    reporter.notice({.kind = LockstepNotice::Kind::Desync, .text = name, .desync = Desync{.difference = found}}, {});
    const std::string line = testing::internal::GetCapturedStdout();
    EXPECT_THAT(line, HasSubstr(R"("a\u001b\u007f\u009bz")"));
    EXPECT_EQ(line.find_first_of("\x1b\x7f\x9b"), std::string::npos);
  }
}

}  // namespace
}  // namespace fixstep::net
