#include "net/transport/dialer.hpp"

#include <gmock/gmock.h>

#include <atomic>

#include "net/transport/endpoint.hpp"
#include "net/transport/secure_transport.hpp"

namespace fixstep::detail::net {
namespace {

using namespace std::chrono_literals;
using testing::HasSubstr;
using testing::ThrowsMessage;

/// Says one byte on each connection, and is lost with it.
struct Greeter final : SessionPort {
  void receive(std::span<const uint8_t> /*bytes*/) override {}
  void disconnect() override { state = LockstepSession::Status::Lost; }
  void reconnect() override {
    state = LockstepSession::Status::Joining;
    packets = {{.bytes = {1}}};
  }
  std::vector<Packet> take_packets() override { return std::exchange(packets, {}); }
  [[nodiscard]] LockstepSession::Status status() const override { return state; }
  [[nodiscard]] std::string token() const override { return "secret"; }

  LockstepSession::Status state = LockstepSession::Status::Joining;
  std::vector<Packet> packets;
};

TEST(Dialer, ReconnectsWhileNamesCannotBeLookedUp) {
  SecureTransport server{std::make_unique<Endpoint>(Address{}, 4), KeyPair::random()};
  const auto look_ups = std::make_shared<std::atomic<int>>();
  Greeter session;
  Dialer dialer{session,
                {.address = "game.invalid:" + std::to_string(server.port()), .patience = 60s},
                [look_ups](const std::string& host) -> std::string {
                  if (++*look_ups > 1) throw Error(ErrorCode::Io, host, "no such name");
                  return "127.0.0.1";
                }};
  for (int hellos = 0; hellos < 3 || *look_ups < 3;) {
    ASSERT_NE(dialer.status(), ClientStatus::Failed);
    dialer.receive(1ms);
    dialer.send();
    std::vector<Arrival> arrivals;
    server.poll(1ms, arrivals);
    for (const Arrival& arrival : arrivals) {
      if (arrival.kind != Arrival::Kind::Message) continue;
      ++hellos;
      server.cut(arrival.connection);
    }
  }
}

TEST(Dialer, IsDestroyedWithoutWaitingForALookUp) {
  const Endpoint deaf{Address{}, 1};
  const auto look_ups = std::make_shared<std::atomic<int>>();
  std::promise<void> answer;
  const std::shared_future<void> answered = answer.get_future();
  Greeter session;
  const auto slow = [look_ups, answered](const std::string& /*host*/) {
    if (++*look_ups == 2 && answered.wait_for(60s) == std::future_status::timeout) ++*look_ups;
    return std::string{"127.0.0.1"};
  };
  {
    Dialer dialer{session, {.address = "game.invalid:" + std::to_string(deaf.port()), .patience = 1h}, slow};
    while (*look_ups < 2) dialer.receive(10ms);
  }
  EXPECT_EQ(*look_ups, 2);
  answer.set_value();
}

TEST(Dialer, ReportsAnUnknownNameAtOnce) {
  Greeter session;
  const auto fail = [](const std::string& host) -> std::string { throw Error(ErrorCode::Io, host, "no such name"); };
  EXPECT_THAT([&] { Dialer(session, {.address = "game.invalid:1"}, fail); },
              ThrowsMessage<Error>(HasSubstr("no such name")));
}

// Neither opens a socket.
TEST(Dialer, SendsNoTokenToAnotherMachineThatIsUnprovedOrInTheClear) {
  Greeter session;
  const auto dial = [&](const char* address) {
    return [&session, address] {
      Dialer(session, {.address = address}, [](const std::string&) { return std::string{"0.0.0.0"}; });
    };
  };
  EXPECT_THAT(dial("game.invalid:1"), ThrowsMessage<Error>(HasSubstr("must prove its key")));
  EXPECT_THAT(dial("ws://game.invalid"), ThrowsMessage<Error>(HasSubstr("in the clear")));
}

}  // namespace
}  // namespace fixstep::detail::net
