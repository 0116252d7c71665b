#include "net/endpoint.hpp"

#ifndef NOMINMAX
#define NOMINMAX
#endif
#include <enet/enet.h>
#include <gmock/gmock.h>

#include <fstream>

namespace fixstep::net {
namespace {

using namespace std::chrono_literals;

/// Polls both ends until the server gets an arrival of this kind.
bool server_gets(Arrival::Kind kind, Endpoint& server, Endpoint& client) {
  for (int round = 0; round < 5000; ++round) {
    client.poll(0ms);
    for (const Arrival& arrival : server.poll(1ms)) {
      if (arrival.kind == kind) return true;
    }
  }
  return false;
}

TEST(Endpoint, AConnectionOutlastsAnySilence) {
  Endpoint server{Address{}, 1};
  Endpoint client{Address{"127.0.0.1", server.port()}};
  ASSERT_TRUE(server_gets(Arrival::Kind::Opened, server, client));
  for (Endpoint* waiting : {&server, &client}) {
    waiting->send({1, {42}});
    for (int second = 0; second < 3600; second += 60) {
      enet_time_set(enet_time_get() + 60'000);
      waiting->poll(0ms);
    }
    EXPECT_TRUE(waiting->delivering(1));
  }
  EXPECT_TRUE(server_gets(Arrival::Kind::Message, server, client));
}

TEST(Endpoint, GetsAsLargeAReceiveBufferAsLinuxAllows) {
  size_t allowed = 0;
  if (!(std::ifstream{"/proc/sys/net/core/rmem_max"} >> allowed)) GTEST_SKIP() << "the system's limit is unknown";
  const size_t wanted = size_t{4} << 20;
  EXPECT_GE(Endpoint(Address{}, 1).request_buffers(wanted), std::min(wanted, allowed));
}

}  // namespace
}  // namespace fixstep::net
