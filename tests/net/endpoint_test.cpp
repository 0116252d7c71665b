#include "net/transport/endpoint.hpp"

#ifndef NOMINMAX
#define NOMINMAX
#endif
#include <enet/enet.h>
#include <gmock/gmock.h>

#include <fstream>

namespace fixstep::detail::net {
namespace {

using namespace std::chrono_literals;

std::vector<Arrival> poll_once(Endpoint& endpoint, milliseconds wait = 0ms) {
  std::vector<Arrival> arrivals;
  endpoint.poll(wait, arrivals);
  return arrivals;
}

/// Polls both ends until the server gets an arrival of this kind.
bool server_gets(Arrival::Kind kind, Endpoint& server, Endpoint& client) {
  for (int round = 0; round < 5000; ++round) {
    poll_once(client);
    for (const Arrival& arrival : poll_once(server, 1ms)) {
      if (arrival.kind == kind) return true;
    }
  }
  return false;
}

/// Moves ENet's clock on by a second at a time.
template <class Each>
void for_seconds(int seconds, Each each) {
  for (int second = 0; second < seconds; ++second) {
    enet_time_set(enet_time_get() + 1000);
    each();
  }
}

TEST(Endpoint, AConnectionWithTrafficOutlastsAnySilence) {
  Endpoint server{Address{}, 1};
  Endpoint client{Address{"127.0.0.1", server.port()}};
  ASSERT_TRUE(server_gets(Arrival::Kind::Opened, server, client));
  client.send({1, {42}});
  for_seconds(300, [&] {
    client.send({1, {7}, false});
    poll_once(client);
  });
  EXPECT_TRUE(client.delivering(1));
  EXPECT_TRUE(server_gets(Arrival::Kind::Message, server, client));
}

TEST(Endpoint, AQuietConnectionLastsWhileItsProbesAreAnswered) {
  Endpoint server{Address{}, 1};
  Endpoint client{Address{"127.0.0.1", server.port()}};
  ASSERT_TRUE(server_gets(Arrival::Kind::Opened, server, client));
  for_seconds(300, [&] {
    poll_once(client);
    poll_once(server);
  });
  EXPECT_TRUE(client.delivering(1) && server.delivering(1));
  for_seconds(40, [&] { poll_once(client); });
  EXPECT_FALSE(client.delivering(1));
}

TEST(Endpoint, AHalfOpenConnectionGivesUpItsPlace) {
  Endpoint server{Address{}, 1};
  Endpoint mute{Address{"127.0.0.1", server.port()}};
  mute.flush();
  for_seconds(7, [&] { poll_once(server, 1ms); });
  // Without the limit ENet would keep the only place for 30 seconds, which is longer than this waits.
  Endpoint client{Address{"127.0.0.1", server.port()}};
  EXPECT_TRUE(server_gets(Arrival::Kind::Opened, server, client));
}

TEST(Endpoint, GetsAsLargeAReceiveBufferAsLinuxAllows) {
  size_t allowed = 0;
  if (!(std::ifstream{"/proc/sys/net/core/rmem_max"} >> allowed)) GTEST_SKIP() << "the system's limit is unknown";
  const size_t wanted = size_t{4} << 20;
  EXPECT_GE(Endpoint(Address{}, 1).request_buffers(wanted), std::min(wanted, allowed));
}

TEST(Address, IsAHostAndAPortOrAWebSocketsUrl) {
  const auto parts = [](const char* text) {
    const Address address = parse_address(text);
    return std::tuple{address.scheme, address.host_and_port(), address.path};
  };
  using enum Address::Scheme;
  EXPECT_EQ(parts("localhost:7777"), std::tuple(Udp, "localhost:7777", "/"));
  EXPECT_EQ(parts("wss://game.example"), std::tuple(Wss, "game.example:443", "/"));
  EXPECT_EQ(parts("ws://127.0.0.1:81/a/b:c?d"), std::tuple(Ws, "127.0.0.1:81", "/a/b:c?d"));
  EXPECT_EQ(parts("ws://a?room=1"), std::tuple(Ws, "a:80", "/?room=1"));
  for (const char* bad : {"localhost", ":1", "a:", "a:0", "a:65536", "a:-1", "a:1x", "a:1/b", "ws://", "wss://a:/",
                          "http://a:1", "ws://a/b\r\nCookie: c"})
    EXPECT_THROW(parse_address(bad), Error) << bad;
  EXPECT_EQ(look_up("127.100.100.100"), "127.100.100.100");
  EXPECT_TRUE(is_loopback(look_up("127.0.0.2")));
  EXPECT_FALSE(is_loopback(look_up("0.0.0.0")));
}

TEST(Address, OnlyThisMachinesPagesAreLocal) {
  for (const char* local : {"http://localhost:5173", "https://127.0.0.1", "http://[::1]:80", "http://game.localhost"})
    EXPECT_TRUE(is_local_origin(local)) << local;
  for (const char* other : {"null", "", "https://example.com", "http://localhost.example.com", "http://127.example.com",
                            "http://127.0.0.1.example.com", "http://notlocalhost"})
    EXPECT_FALSE(is_local_origin(other)) << other;
}

}  // namespace
}  // namespace fixstep::detail::net
