#include "capi/polled_game.hpp"
#include "fixstep/replay.hpp"

namespace caller {
namespace lockstep_tests {

using fixstep::test::Weather;
using fixstep::test::Wire;
using testing::HasSubstr;

/// A match through the C API. It runs as fixstep::test::Table does, on the same made-up network.
struct PolledTable {
  struct Seat {
    Seat(const char* token, bool spectate) : session(token, spectate) {}
    PolledSession session;
    Wire up;
    Wire down;
    std::vector<fxs_bytes> orders;
  };

  PolledTable(uint32_t players, const fxs_host_options& options, Weather own_weather = {})
      : host(players, options), weather(own_weather) {
    join("token0");
    if (players > 1) join("token1");
  }
  PolledSession& join(const char* token, bool spectate = false) { return seats.emplace_back(token, spectate).session; }

  void run(int frames) {
    for (; frames > 0; --frames) {
      now += 20;
      for (uint32_t i = 0; i < seats.size(); ++i) {
        run_player(seats[i]);
        while (const auto packet = seats[i].up.receive(now))
          EXPECT_OK(fxs_host_receive(host, i + 1, packet->bytes.data(), packet->bytes.size()));
      }
      note(host.update());
      for (const auto& packet : packets_of(fxs_host_take_packets, host))
        seats[packet.connection - 1].down.send(packet, now, weather, random);
    }
  }

  void run_player(Seat& seat) {
    PolledSession& session = seat.session;
    while (const auto packet = seat.down.receive(now))
      EXPECT_OK(fxs_session_receive(session, packet->bytes.data(), packet->bytes.size()));
    note(session.game.serve(session));
    const fxs_session_info info = session.info();
    const fixstep::PlayerInput plan = fixstep::test::planned_input(info.player, info.input_tick, {});
    auto command = sized<fxs_command>({.type = FXS_SET_VELOCITY, .body = piece_of(session.world, info.player)});
    if (!plan.commands.empty()) {
      const fixstep::Vec2 velocity = std::get<fixstep::SetVelocity>(plan.commands[0]).value;
      command.vector = {velocity.x.raw(), velocity.y.raw()};
    }
    const auto input = sized<fxs_player_input>({.command_count = static_cast<uint32_t>(plan.commands.size()),
                                                .commands = &command,
                                                .bytes = plan.bytes.data(),
                                                .orders = seat.orders.data(),
                                                .byte_count = 1,
                                                .order_count = static_cast<uint32_t>(seat.orders.size())});
    note(session.advance(&input));
    if (session.game.taken) seat.orders.clear();
    EXPECT_OK(fxs_session_update(session, 0.02));
    for (const auto& packet : packets_of(fxs_session_take_packets, session)) seat.up.send(packet, now, weather, random);
  }

  void note(fxs_status status) {
    if (status != FXS_OK) errors.push_back(std::string{fxs_status_name(status)} + ": " + fxs_last_error());
  }

  /// The texts of the host's notices of one kind. It drops the others.
  std::vector<std::string> heard(uint32_t kind) const {
    std::vector<std::string> texts;
    for (const fxs_notice& notice : notices_of(fxs_host_take_notices, host)) {
      if (notice.kind == kind) texts.emplace_back(notice.text);
    }
    return texts;
  }

  void expect_all_end_with(uint64_t hash) {
    EXPECT_EQ(hash_of(host.world), hash);
    for (const Seat& seat : seats) {
      EXPECT_EQ(seat.session.info().status, FXS_SESSION_FINISHED) << seat.session.info().reason;
      EXPECT_EQ(hash_of(seat.session.world), hash);
      EXPECT_EQ(seat.session.game.score, host.game.score);
    }
  }

  PolledHost host;
  std::deque<Seat> seats;
  Weather weather;
  fixstep::Random random{11};
  int64_t now = 0;
  std::vector<std::string> errors;
};

constexpr fxs_host_options short_match{.fields = FXS_HOST_LAST_TICK, .last_tick = 100, .max_prediction = 8};
constexpr Weather bad_weather{.delay_ms = 60, .jitter_ms = 20, .loss_percent = 10};

TEST(CLockstep, AMatchWithRollbacksLossAndADesyncIsItsCppTwin) {
  fixstep::test::Table twin{2, {.max_prediction = 8, .last_tick = 100}, bad_weather};
  twin.join_all(2);
  twin.players[1].game.tamper = [](fixstep::World& world, uint64_t tick) {
    if (tick == 40) world.set_velocity(world.find_by_key(5), {1, 2});
  };
  twin.run_for(std::chrono::seconds{5});
  const auto expected = twin.heard(fixstep::test::Kind::Desync);
  ASSERT_EQ(expected.size(), 1U);

  PolledTable table{2, short_match, bad_weather};
  table.seats[1].session.game.also = [](uint64_t, const fxs_request& request) {
    if (request.kind == FXS_REQUEST_BEFORE_STEP && request.tick == 40)
      flick(request.world, piece_of(request.world, 4), vec(1, 2));
  };
  table.run(250);
  table.expect_all_end_with(twin.world.hash());
  EXPECT_THAT(table.errors, testing::IsEmpty());
  for (size_t i = 0; i < 2; ++i) {
    const fxs_session_info info = table.seats[i].session.info();
    EXPECT_GT(info.rollbacks, 0U);
    EXPECT_EQ(info.rollbacks, twin.players[i].session.rollbacks());
    EXPECT_EQ(info.link.ping_ms, twin.players[i].session.link().ping_ms);
    EXPECT_EQ(table.seats[i].down.bytes, twin.players[i].down.bytes);
    ASSERT_EQ(info.own_body_count, 1U);
    EXPECT_EQ(info.own_bodies[0], piece_of(table.host.world, info.player));
  }

  const auto notices = notices_of(fxs_host_take_notices, table.host);
  const auto found = std::ranges::find(notices, uint32_t{FXS_NOTICE_DESYNC}, &fxs_notice::kind);
  ASSERT_NE(found, notices.end());
  EXPECT_EQ(found->player, 1U);
  EXPECT_EQ(found->desync->tick, 41U);
  EXPECT_EQ(found->desync->text, expected[0].text);
  EXPECT_STREQ(found->desync->difference->name, "ball4");
  EXPECT_EQ(found->desync->actual_snapshot.byte_count, expected[0].desync->actual_snapshot.size());
}

TEST(CLockstep, AGameThatFailsChangesNothing) {
  PolledTable calm{2, short_match};
  calm.run(200);
  for (const uint32_t kind :
       {FXS_REQUEST_BEFORE_STEP, FXS_REQUEST_REACT_TO_STEP, FXS_REQUEST_SAVE, FXS_REQUEST_EVENTS}) {
    PolledTable table{2, short_match};
    const auto fail_once = [kind, failed = false](uint64_t object, const fxs_request& request) mutable {
      if (request.kind != kind || request.tick < 30 || std::exchange(failed, true)) return;
      EXPECT_OK(fxs_answer_failure(object, "oops"));
    };
    table.host.game.also = table.seats[0].session.game.also = fail_once;
    table.run(200);
    table.expect_all_end_with(hash_of(calm.host.world));
    EXPECT_THAT(table.errors, testing::ElementsAre("game_failed: oops", "game_failed: oops"));
  }
}

TEST(CLockstep, TheHostAsksForItsOwnRequestsAndSkipsTheOthers) {
  fxs_host_options options = short_match;
  options.skip = FXS_REQUEST_EVENTS;
  options.ask = FXS_REQUEST_DIRECTOR | FXS_REQUEST_PERMIT | FXS_REQUEST_PERMIT_BYTES | FXS_REQUEST_MAY_PLAY;
  PolledTable table{2, options};
  table.seats[1].orders = {{.bytes = "buy", .byte_count = 3}, {.bytes = "cheat", .byte_count = 5}};
  bool may_play = false;
  const auto react = [](uint64_t object, const fxs_request& request) {
    if (request.kind != FXS_REQUEST_REACT_TO_STEP || request.tick != 100) return;
    const auto stop =
        sized<fxs_command>({.type = FXS_TELEPORT, .body = piece_of(request.world, 8), .vector = vec(40, 0)});
    EXPECT_OK(fxs_answer_command(object, &stop));
  };
  table.host.game.also = [&](uint64_t host, const fxs_request& request) {
    react(host, request);
    if (request.kind == FXS_REQUEST_MAY_PLAY) {
      EXPECT_OK(fxs_answer(host, may_play));
    } else if (request.kind == FXS_REQUEST_DIRECTOR && request.tick == 50) {
      flick(request.world, piece_of(request.world, 4), vec(3, 0));
      EXPECT_OK(fxs_host_send_order(host, "rain", 4));
    } else if (request.kind == FXS_REQUEST_PERMIT_BYTES) {
      EXPECT_OK(request.is_order && request.byte_count == 5 ? fxs_answer_refusal(host, "no cheats")
                                                            : fxs_answer(host, 1));
    } else if (request.kind == FXS_REQUEST_PERMIT) {
      const fxs_command* command = nullptr;
      uint32_t count = 0;
      EXPECT_OK(fxs_request_commands(host, request.player, sizeof(fxs_command), &command, &count));
      EXPECT_OK(fxs_answer(host, count == 1 && command->body == piece_of(request.world, request.player)));
    }
  };
  std::map<uint64_t, std::string> orders;
  std::map<uint64_t, uint32_t> commands;
  uint32_t events = 0;
  table.seats[1].session.game.also = react;
  table.seats[0].session.game.also = [&](uint64_t session, const fxs_request& request) {
    react(session, request);
    uint32_t count = 0;
    if (request.kind == FXS_REQUEST_EVENTS) {
      const fxs_event* lent = nullptr;
      EXPECT_OK(fxs_request_events(session, sizeof(fxs_event), &lent, &count));
      EXPECT_EQ(count, request.event_count);
      if (count > 0 && lent[count - 1].a.body != 0) events += count;
    }
    if (request.kind != FXS_REQUEST_BEFORE_STEP) return;
    const fxs_command* given = nullptr;
    EXPECT_OK(fxs_request_commands(session, 1, sizeof(fxs_command), &given, &count));
    if (count > 0) commands[request.tick] = given->type;
    for (const auto list : {std::span{request.host_orders, request.host_order_count},
                            std::span{request.players[1].orders, request.players[1].order_count}}) {
      for (const fxs_bytes& order : list)
        orders[request.tick].assign(static_cast<const char*>(order.bytes), order.byte_count);
    }
  };
  table.run(8);
  EXPECT_EQ(ask(fxs_world_tick, table.host.world), 0U);
  may_play = true;
  table.run(200);
  table.expect_all_end_with(hash_of(table.host.world));
  EXPECT_THAT(table.heard(FXS_NOTICE_COMMAND_REFUSED), testing::ElementsAre("order: no cheats"));
  EXPECT_EQ(orders, (std::map<uint64_t, std::string>{{3, "buy"}, {50, "rain"}}));
  ASSERT_FALSE(commands.empty());
  EXPECT_EQ(commands.begin()->second, FXS_SET_VELOCITY);
  EXPECT_GT(events, 0U);
  EXPECT_EQ(state_of(table.host.world, piece_of(table.host.world, 8)).position, vec(40, 0));
  EXPECT_EQ(table.host.game.served[FXS_REQUEST_EVENTS], 0);
  EXPECT_EQ(table.host.game.served[FXS_REQUEST_DIRECTOR], 100);
}

TEST(CLockstep, TurnsFollowTheGamesAnswers) {
  PolledTable table{2, {.turn_based = 1}};
  table.host.game.also = [](uint64_t host, const fxs_request& request) {
    if (request.kind != FXS_REQUEST_IS_AT_REST && request.kind != FXS_REQUEST_SEAT_TO_MOVE) return;
    EXPECT_OK(fxs_answer(host, request.kind == FXS_REQUEST_IS_AT_REST ? request.tick % 10 == 0
                               : request.tick < 20                    ? 1
                                                                      : FXS_NO_SEAT));
  };
  table.run(2);
  EXPECT_EQ(table.host.info().turn, 1U);
  table.run(100);
  EXPECT_EQ(ask(fxs_world_tick, table.host.world), 20U);
  EXPECT_EQ(table.seats[1].session.info().turn, FXS_NO_SEAT);
}

TEST(CLockstep, AHostManagesAndSavesItsSeats) {
  PolledTable table{2, {.spectator_token = "ticket", .max_spectators = 1}};
  const PolledSession& spectator = table.join("ticket", true);
  EXPECT_OK(fxs_host_set_input_delay(table.host, 0, 5));
  table.run(20);
  fxs_seat_status seat{};
  fxs_spectator_status watcher{};
  uint32_t total = 0;
  EXPECT_OK(fxs_host_seat(table.host, 0, &seat, sizeof seat));
  EXPECT_OK(fxs_host_spectators(table.host, &watcher, sizeof watcher, 1, &total));
  EXPECT_EQ(std::tuple(seat.connected, seat.connection, seat.input_delay, watcher.connection),
            std::tuple(1, 1U, 5U, 3U));
  EXPECT_EQ(spectator.info().player, FXS_NO_SEAT);

  const uint64_t revision = table.host.info().seats_revision;
  EXPECT_OK(fxs_host_pause(table.host));
  EXPECT_OK(fxs_host_kick_spectator(table.host, 3, "enough"));
  EXPECT_OK(fxs_host_hand_over(table.host, 1, nullptr));
  table.run(5);
  EXPECT_NE(table.host.info().seats_revision, revision);
  EXPECT_TRUE(table.seats[0].session.info().paused);
  EXPECT_STREQ(spectator.info().reason, "enough");
  const char* token = nullptr;
  EXPECT_OK(fxs_host_token(table.host, 1, &token));
  const PolledSession heir{token};
  const std::vector<uint8_t> hello = packets_of(fxs_session_take_packets, heir)[0].bytes;

  const PolledHost next{2, {}};
  const std::string saved = borrow(fxs_host_save_seats, table.host);
  EXPECT_REFUSED(fxs_host_load_seats(next, saved.data(), saved.size() - 1), FXS_BAD_FILE, "damaged");
  for (const int loaded : {0, 1}) {
    fxs_bool expected = 2;
    EXPECT_OK(fxs_host_expects(next, hello.data(), hello.size(), &expected));
    EXPECT_EQ(expected, loaded);
    EXPECT_EQ(next.info().started, loaded);
    EXPECT_EQ(fxs_host_load_seats(next, saved.data(), saved.size()), loaded ? FXS_INVALID_STATE : FXS_OK);
  }
}

TEST(CLockstep, AHostKeepsItsRecorderAndRecordsAMatchThatVerifies) {
  PolledTable table{2, short_match};
  const auto options = sized<fxs_recorder_options>({.hold_until_confirmed = 1});
  Owned foreign;
  Owned dropped;
  Owned recorder;
  EXPECT_OK(fxs_record_to_memory(table.seats[0].session.world, &options, &foreign.handle));
  EXPECT_REFUSED(fxs_host_record(table.host, foreign), FXS_INVALID_VALUE, "another world");
  EXPECT_OK(fxs_record_to_memory(table.host.world, &options, &dropped.handle));
  EXPECT_OK(fxs_host_record(table.host, dropped));
  EXPECT_OK(fxs_destroy(dropped));
  EXPECT_OK(fxs_record_to_memory(table.host.world, &options, &recorder.handle));
  EXPECT_OK(fxs_host_record(table.host, recorder));
  table.run(200);
  EXPECT_OK(fxs_recorder_finish(recorder));
  const fxs_verdict verdict = verdict_on(borrow(fxs_recorder_bytes, recorder));
  EXPECT_EQ(verdict.status, FXS_REPLAY_OK) << verdict.message;
  EXPECT_EQ(verdict.ticks, 100U);
}

TEST(CLockstep, TheHostsStateAndAllAfterItWaitForAPoll) {
  for (const bool refuses : {false, true}) {
    PolledHost host{1, {}};
    PolledSession session{"token0"};
    for (const auto& packet : packets_of(fxs_session_take_packets, session))
      EXPECT_OK(fxs_host_receive(host, 1, packet.bytes.data(), packet.bytes.size()));
    for (const auto& packet : packets_of(fxs_host_take_packets, host))
      EXPECT_OK(fxs_session_receive(session, packet.bytes.data(), packet.bytes.size()));
    EXPECT_OK(fxs_session_disconnect(session));
    EXPECT_EQ(session.info().status, FXS_SESSION_JOINING);
    EXPECT_TRUE(session.info().needs_poll);
    session.game.also = [&](uint64_t object, const fxs_request&) {
      if (!refuses) return;
      EXPECT_OK(fxs_answer_refusal(object, "not my game"));
    };
    EXPECT_OK(session.advance());
    EXPECT_EQ(hash_of(session.world), hash_of(host.world));
    EXPECT_EQ(session.info().status, refuses ? FXS_SESSION_REFUSED : FXS_SESSION_LOST);
    EXPECT_THAT(session.info().reason, HasSubstr(refuses ? "not my game" : "the connection closed"));
  }
}

TEST(CLockstep, TheSyncTestFindsStateThatIsNotSaved) {
  const TableWorld world{1};
  PolledGame game;
  Owned test;
  EXPECT_REFUSED(fxs_sync_test_create(world, 0, 0, &game.score, 1, &test.handle), FXS_OUT_OF_RANGE, "depth");
  EXPECT_OK(fxs_sync_test_create(world, 4, 0, &game.score, 1, &test.handle));
  uint8_t unsaved = 0;
  game.also = [&](uint64_t, const fxs_request& request) {
    if (request.kind == FXS_REQUEST_AFTER_STEP && request.tick == 9) game.score += ++unsaved;
  };
  const auto input = sized<fxs_player_input>({.bytes = "\1", .byte_count = 1});
  const fxs_desync* desync = nullptr;
  for (int tick = 0; tick < 20 && desync == nullptr; ++tick) {
    EXPECT_OK(fxs_sync_test_step(test, &input, 1));
    EXPECT_OK(game.serve(test));
    EXPECT_OK(fxs_sync_test_desync(test, &desync));
  }
  ASSERT_NE(desync, nullptr);
  EXPECT_STREQ(desync->text, "tick 9: the game's own bytes differ at byte 0");
  EXPECT_TRUE(desync->has_game_byte);
  EXPECT_EQ(desync->difference, nullptr);
}

TEST(CLockstep, DestroyingAHostAtAnyRequestLeavesAWholeTick) {
  for (int polls = 0; polls < 6; ++polls) {
    PolledTable table{1, {.ask = FXS_REQUEST_DIRECTOR}};
    table.run(10);
    const uint64_t hash = hash_of(table.host.world);
    const uint64_t tick = ask(fxs_world_tick, table.host.world);
    table.run_player(table.seats[0]);
    while (const auto packet = table.seats[0].up.receive(table.now))
      EXPECT_OK(fxs_host_receive(table.host, 1, packet->bytes.data(), packet->bytes.size()));
    EXPECT_OK(fxs_host_update(table.host, 0.02));
    for (int i = 0; i < polls; ++i) {
      fxs_request request;
      EXPECT_OK(fxs_poll(table.host, &request, sizeof request));
      ASSERT_NE(request.kind, FXS_REQUEST_NONE);
      flick(request.world, piece_of(request.world, 4), vec(7, 0));
      EXPECT_REFUSED(fxs_host_finish(table.host), FXS_INVALID_STATE, "middle of a tick");
    }
    EXPECT_OK(fxs_destroy(table.host));
    EXPECT_EQ(ask(fxs_world_tick, table.host.world), tick);
    EXPECT_EQ(hash_of(table.host.world), hash);
  }
}

TEST(CLockstep, MisuseGivesErrors) {
  PolledTable table{1, {}};
  table.run(10);
  PolledSession& session = table.seats[0].session;
  fxs_request request;
  uint32_t count = 0;
  EXPECT_REFUSED(fxs_poll(session.world, &request, sizeof request), FXS_STALE_HANDLE, "handle of a world");
  EXPECT_REFUSED(fxs_poll(session, nullptr, sizeof request), FXS_NULL_POINTER, "out");
  EXPECT_REFUSED(fxs_host_update(session, 0), FXS_STALE_HANDLE, "handle of a session");
  EXPECT_REFUSED(fxs_answer(session, 1), FXS_INVALID_STATE, "no request");
  EXPECT_REFUSED(fxs_answer_failure(session, "late"), FXS_INVALID_STATE, "no request");
  EXPECT_REFUSED(fxs_session_receive(session, nullptr, 1), FXS_NULL_POINTER, "bytes");
  EXPECT_REFUSED(fxs_session_take_packets(session, nullptr, &count), FXS_NULL_POINTER, "out");
  EXPECT_REFUSED(fxs_host_kick(table.host, 9, "who"), FXS_OUT_OF_RANGE, "no such seat");
  auto input = sized<fxs_player_input>({.command_count = 1});
  EXPECT_REFUSED(fxs_session_advance(session, &input), FXS_NULL_POINTER, "commands");
  const std::vector<uint8_t> long_bytes(5000);
  input = sized<fxs_player_input>({.bytes = long_bytes.data(), .byte_count = 5000});
  EXPECT_REFUSED(session.advance(&input), FXS_LIMIT_EXCEEDED, "the host allows 4096");

  int asked = 0;
  session.game.also = table.host.game.also = [&](uint64_t object, const fxs_request& served) {
    if (served.kind != FXS_REQUEST_BEFORE_STEP) return;
    ++asked;
    const fxs_command* commands = nullptr;
    EXPECT_REFUSED(fxs_answer_bytes(object, "x", 1), FXS_INVALID_STATE, "not for this kind");
    EXPECT_REFUSED(fxs_request_commands(object, 1, sizeof(fxs_command), &commands, &count), FXS_OUT_OF_RANGE, "player");
    EXPECT_REFUSED(object == session ? fxs_session_advance(object, nullptr) : fxs_host_receive(object, 1, "x", 1),
                   FXS_INVALID_STATE, "poll it");
    EXPECT_REFUSED(object == session ? fxs_session_update(object, 0) : fxs_host_update(object, 0), FXS_INVALID_STATE,
                   "poll it");
  };
  table.run(5);
  EXPECT_GT(asked, 5);

  Owned other;
  const auto seat = sized<fxs_seat>({.token = "a"});
  auto options = sized<fxs_host_options>({.seat_count = 1, .seats = &seat, .input_delay = 2});
  EXPECT_REFUSED(fxs_host_create(session.world, &options, nullptr, 0, &other.handle), FXS_INVALID_VALUE, "input_delay");
  options = sized<fxs_host_options>({.seat_count = 1, .seats = &seat, .skip = FXS_REQUEST_PERMIT});
  EXPECT_REFUSED(fxs_host_create(session.world, &options, nullptr, 0, &other.handle), FXS_INVALID_VALUE, "skip");
}

TEST(CLockstep, AHostOutlivesItsWorldsHandle) {
  PolledTable table{1, {.skip = FXS_REQUEST_BEFORE_STEP | FXS_REQUEST_AFTER_STEP}};
  EXPECT_OK(fxs_destroy(table.host.world));
  table.run(10);
  EXPECT_GT(table.host.game.served[FXS_REQUEST_EVENTS], 0);
  EXPECT_THAT(table.errors, testing::IsEmpty());
  Owned other;
  EXPECT_REFUSED(fxs_session_create(table.host.world, nullptr, &other.handle), FXS_STALE_HANDLE, "world");
}

}  // namespace lockstep_tests
}  // namespace caller
