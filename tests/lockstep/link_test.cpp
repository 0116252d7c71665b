#include "lockstep/link_meter.hpp"
#include "lockstep/match_fixture.hpp"

namespace fixstep::test {
namespace {

using Link = AtEachTempo;
INSTANTIATE_TEST_SUITE_P(Lockstep, Link, tempos());

TEST_P(Link, BothEndsMeasurePingAndLoss) {
  Table table{2, {.max_prediction = 2 * prediction()}, {.delay_ms = 20}, tempo()};
  start(table, 2);
  table.players[1].weather = Weather{.delay_ms = 70, .jitter_ms = 20, .loss_percent = 15};
  table.run_for(15s);
  for (const LinkStats& clear : {table.host.seat(0).link, table.players[0].session.link()}) {
    EXPECT_NEAR(clear.ping_ms, 40, 6);
    EXPECT_LT(clear.jitter_ms, 2);
    EXPECT_EQ(clear.loss_in + clear.loss_out, 0);
  }
  for (const LinkStats& lossy : {table.host.seat(1).link, table.players[1].session.link()}) {
    EXPECT_NEAR(lossy.ping_ms, 165, 15);
    EXPECT_GT(lossy.jitter_ms, 1);
    EXPECT_NEAR(lossy.loss_in, 0.15, 0.07);
    EXPECT_NEAR(lossy.loss_out, 0.15, 0.07);
  }
}

TEST(LinkMeter, SequenceNumbersWrapAndFalseEchoesAreIgnored) {
  detail::lockstep::LinkMeter near;
  detail::lockstep::LinkMeter far;
  near.hear({.sequence = 65'535, .echo = 7});
  near.pass(1s);
  EXPECT_EQ(near.stats().ping_ms, 0);
  for (int round = 0; round < 70'000; ++round) {
    far.hear(near.next_probe());
    far.pass(10ms);
    near.hear(far.next_probe());
    near.pass(10ms);
  }
  EXPECT_EQ(near.stats().ping_ms, 10);
  EXPECT_EQ(near.stats().loss_in, 0);
}

TEST_P(Link, EachPlayerHasAnInputDelayThatChangesInPlay) {
  Table table{2, {.input_delay = 2, .max_prediction = prediction()}, drizzle, tempo()};
  start(table, 2);
  Player& player = table.players[1];
  uint64_t delay_seen = 0;
  player.on_taken = [&](const PlayerInput&) { delay_seen = player.session.input_tick() - player.world.tick(); };
  for (const uint32_t delay : {12U, 0U, 5U}) {
    table.host.set_input_delay(1, delay);
    table.run_for(4s);
    EXPECT_EQ(player.session.input_delay(), delay);
    EXPECT_NEAR(static_cast<double>(delay_seen), delay, 1);
    EXPECT_EQ(table.players[0].session.input_delay(), 2U);
  }
  EXPECT_THROW(table.host.set_input_delay(1, 257), Error);
  EXPECT_THROW(table.host.set_input_delay(2, 1), Error);
  finish_in_step(table);
}

TEST_P(Link, AFarPlayerIsGivenTheDelayThatItsPingNeeds) {
  Table table{2, {}, {}, tempo()};
  start(table, 2);
  Player& far = table.players[1];
  far.weather = Weather{.delay_ms = 150, .jitter_ms = 10};
  table.run_for(6s);
  const uint64_t filled = table.host.seat(1).filled_in;
  EXPECT_NEAR(speed_of(table.players[0].world, table, 10s), 1, 0.02);
  EXPECT_LE(table.host.seat(1).filled_in - filled, rate() / 5);
  EXPECT_NEAR(far.session.input_delay(), 0.33 * rate() + 1, 3);
  EXPECT_EQ(table.players[0].session.input_delay(), 3U);
  far.weather.reset();
  table.run_for(20s);
  EXPECT_EQ(far.session.input_delay(), 3U);
  finish_in_step(table);
}

TEST_P(Link, TheClockKeepsPlayersInStep) {
  Table table{2, {.input_delay = 2, .max_prediction = 2 * prediction()}, drizzle, tempo()};
  start(table, 2);
  table.players[0].clock_speed = 1.03;
  table.players[1].clock_speed = 0.97;
  table.run_for(5s);
  EXPECT_NEAR(speed_of(table.world, table, 20s), 1, 0.02);
  for (uint32_t seat = 0; seat < 2; ++seat) {
    const LockstepSession& session = table.players[seat].session;
    EXPECT_LE(session.lead(), 5U);
    EXPECT_LE(table.host.seat(seat).filled_in, table.world.tick() / 100);
    EXPECT_TRUE(session.tick_fraction() >= 0 && session.tick_fraction() < 1);
  }
}

TEST_P(Link, WhatIsDrawnNeverGoesBackWhileTheMatchIsPaused) {
  Table table{1, {.max_spectators = 1}, drizzle, tempo()};
  table.join("", true);
  start(table, 1);
  std::array<Fixed, 2> drawn{};
  for (int frame = 0; frame < 600; ++frame) {
    if (frame == 100) table.host.pause();
    if (frame == 400) table.host.resume();
    table.run_for(1ms);
    for (size_t i = 0; i < drawn.size(); ++i) {
      const Player& player = table.players[i];
      const Fixed time = Fixed{static_cast<int32_t>(player.world.tick())} + player.session.tick_fraction();
      ASSERT_GE(time, std::exchange(drawn[i], time)) << "player " << i << " in frame " << frame;
    }
  }
  EXPECT_GT(min(drawn[0], drawn[1]), Fixed{rate()} * 2);
}

TEST_P(Link, TrueClocksKeepRealTime) {
  Table table{4, {.max_prediction = prediction()}, drizzle, tempo()};
  start(table, 4);
  for (Player& player : table.players) player.edit_input = [](PlayerInput& input) { input = {}; };
  EXPECT_NEAR(speed_of(table.world, table, 30s), 1, 0.01);
}

TEST(Traffic, AnIdlePlayerAt20TicksCostsAboutAKilobyteASecond) {
  for (const auto& [prediction, link] :
       {std::pair{0U, Weather{.delay_ms = 15}}, {8U, Weather{}}, {8U, Weather{75, 10, 5}}}) {
    Table table{4, {.max_prediction = prediction}, link, {20, 5}};
    table.join_all(4);
    for (Player& player : table.players) {
      player.keeps_in_step = true;
      player.edit_input = [](PlayerInput& input) { input = {.bytes = {1, 2, 3, 4}}; };
    }
    ASSERT_TRUE(table.run_to_tick(200));
    Player& player = table.players[0];
    player.up.bytes = player.down.bytes = 0;
    const uint64_t tick = player.world.tick();
    table.run_for(20s);
    EXPECT_NEAR(static_cast<double>(player.world.tick() - tick), 400, 4);
    EXPECT_LT(player.up.bytes / 20, 1000);
    // Each datagram down also repeats the ticks of one round trip, at five bytes each.
    EXPECT_LT(player.down.bytes / 20, 1000 + 10 * 5 * (2 * link.delay_ms / 50));
    std::cout << "bytes a second at a ping of " << 2 * link.delay_ms << " ms: " << player.up.bytes / 20 << " up, "
              << player.down.bytes / 20 << " down\n";
    finish_in_step(table);
  }
}

}  // namespace
}  // namespace fixstep::test
