#include <gmock/gmock.h>

#include <limits>

#include "lockstep/table.hpp"

namespace fixstep::test {
namespace {

using std::chrono::duration;

/// A host and one player on a perfect network.
struct Pair {
  explicit Pair(LockstepOptions options) : host(host_world, game, with_seat(std::move(options))) {}

  static LockstepOptions with_seat(LockstepOptions options) {
    options.seats = {{"token"}};
    return options;
  }
  void exchange() {
    for (const Packet& packet : session.take_packets()) host.receive(1, packet.bytes);
    for (const Packet& packet : host.take_packets()) session.receive(packet.bytes);
  }
  /// Gets to the start of play, and no time passes.
  void join() {
    for (int round = 0; round < 4; ++round) {
      exchange();
      session.update({});
      host.update({});
    }
    ASSERT_EQ(session.status(), Status::Playing);
  }

  World host_world;
  World world;
  LockstepGame game;
  LockstepHost host;
  LockstepSession session{world, game, {.token = "token"}};
};

/// The ticks that a host plays in so many frames, when only its pace holds it back.
template <class Duration>
uint64_t ticks_in(int frames, Duration frame, uint32_t rate = 60) {
  Pair pair{{.input_delay = 100, .timeout = 1s, .max_ticks_per_second = rate}};
  pair.join();
  for (int count = 0; count < frames; ++count) {
    while (pair.session.advance({})) {
    }
    pair.session.update(frame);
    pair.exchange();
    pair.host.update(frame);
    pair.exchange();
  }
  return pair.host_world.tick();
}

TEST(Elapsed, AnyDurationCountsInFull) {
  EXPECT_EQ(ticks_in(250, 20ms), 300U);
  EXPECT_EQ(ticks_in(720, duration<int, std::ratio<1, 144>>{1}), 300U);
  EXPECT_EQ(ticks_in(720, duration<double>{1.0 / 144}), 300U);
  EXPECT_EQ(ticks_in(640, duration<float>{1.0F / 128}), 300U);
  EXPECT_EQ(ticks_in(5000, 900us), 270U);
  EXPECT_EQ(ticks_in(5000, 0.9ms), 270U);
  EXPECT_EQ(ticks_in(10, 500ms), 300U);
  EXPECT_EQ(ticks_in(100, 300ms, 1), 30U);
}

TEST(Elapsed, NonsenseCountsAsNoTimeOrAsOneLongPause) {
  EXPECT_EQ(ticks_in(3, -1s), 0U);
  EXPECT_EQ(ticks_in(3, duration<double>{std::numeric_limits<double>::quiet_NaN()}), 0U);
  EXPECT_EQ(ticks_in(1, duration<double>{std::numeric_limits<double>::infinity()}), 60U);
  EXPECT_EQ(ticks_in(1, std::chrono::hours::max()), 60U);
}

TEST(Elapsed, BothEndsTimeOutOnTimeInAFastLoop) {
  Pair pair{{.timeout = 45s}};
  pair.join();
  const auto stay_silent = [&](int frames) {
    for (int count = 0; count < frames; ++count) {
      pair.session.update(900us);
      pair.host.update(900us);
    }
  };
  stay_silent(50'000);
  EXPECT_EQ(pair.session.status(), Status::Playing);
  EXPECT_EQ(pair.host.connected_players(), 1U);
  stay_silent(1);
  EXPECT_EQ(pair.session.status(), Status::Lost);
  EXPECT_EQ(pair.host.connected_players(), 0U);
}

TEST(Host, PlaysOnlyTheTicksThatItMay) {
  Pair pair{{.input_delay = 10, .max_ticks_per_second = 60}};
  pair.join();
  int allowed = 4;
  pair.host.update(1s, [&] { return allowed-- > 0; });
  EXPECT_EQ(pair.host_world.tick(), 4U);
  pair.host.update({});
  EXPECT_EQ(pair.host_world.tick(), 10U);
}

TEST(Session, CatchesUp128TicksInOneAdvance) {
  Table table{2, {.players_to_start = 1, .timeout = 60s}};
  table.join_all(1);
  World world;
  TableGame game;
  LockstepSession late{world, game, {.token = "token1"}};
  Player& stand_in = table.join("token1");
  stand_in.running = false;
  table.host.receive(stand_in.connection, late.take_packets().at(0).bytes);
  ASSERT_TRUE(table.run_to_tick(300));
  while (const auto packet = stand_in.down.receive(table.now)) late.receive(packet->bytes);
  for (const uint64_t tick : {128U, 256U, 300U}) {
    late.advance({});
    EXPECT_EQ(world.tick(), tick);
  }
}

}  // namespace
}  // namespace fixstep::test
