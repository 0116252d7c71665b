#include <gmock/gmock.h>

#include <sstream>

#include "fixstep/lockstep_sync_test.hpp"
#include "fixstep/replay.hpp"
#include "lockstep/table.hpp"

// A tick happens whole or not at all, so a match in which the game throws ends as one in which it does not.
namespace fixstep::test {
namespace {

/// Not a std::exception: a game may throw anything.
struct Fault {};

/// Throws from every seventh call of one method, twelve times in all.
struct Faults {
  std::string_view method;
  int calls = 0;
  int thrown = 0;

  void operator()(std::string_view called) {
    if (called != method || thrown == 12 || ++calls % 7 != 0) return;
    ++thrown;
    throw Fault{};
  }
};

LockstepOptions rules(uint32_t prediction) {
  return {.input_delay = 2, .max_prediction = prediction, .last_tick = 150};
}
constexpr Weather weather{.delay_ms = 60};

/// Returns how many faults reached the caller.
int play_through_faults(Table& table) {
  for (int faults = 0; faults < 100; ++faults) {
    try {
      EXPECT_TRUE(table.run_to_end());
      return faults;
    } catch (const Fault&) {  // NOLINT(bugprone-empty-catch): it is counted.
    }
  }
  return -1;
}

void expect_same_match(const Table& table, const LockstepOptions& options) {
  Table calm{2, options, weather};
  calm.join_all(2);
  ASSERT_TRUE(calm.run_to_end());
  EXPECT_EQ(table.world.hash(), calm.world.hash());
  EXPECT_EQ(table.game.score, calm.game.score);
  EXPECT_TRUE(table.game.confirmed == calm.game.confirmed);
  EXPECT_THAT(table.heard(Kind::Desync), testing::IsEmpty());
  EXPECT_EQ(table.heard(Kind::CommandRefused).size(), calm.heard(Kind::CommandRefused).size());
  for (const Player& player : table.players) {
    EXPECT_EQ(player.session.status(), Status::Finished) << player.session.reason();
    EXPECT_EQ(player.world.hash(), calm.world.hash());
    EXPECT_EQ(player.game.score, calm.game.score);
    EXPECT_TRUE(player.game.confirmed == calm.game.confirmed);
  }
}

TEST(GameException, OnTheHostChangesNeitherTheMatchNorItsReplay) {
  for (const char* method :
       {"director", "permit", "before_step", "producer", "filter", "after_step", "save", "on_events"}) {
    SCOPED_TRACE(method);
    Faults faults{method};
    LockstepOptions options = rules(0);
    options.director = [&](World& world) {
      world.apply(ApplyImpulse{world.find_by_key(5), {0.1_fx, 0}});
      faults("director");
    };
    options.permit = [&](const World&, uint32_t player, const Command&) {
      faults("permit");
      return player == 0;
    };
    Table table{2, options, weather};
    table.game.on_call = std::ref(faults);
    table.world.add_force_producer([&](const World&, std::vector<Command>&) { faults("producer"); });
    table.world.set_pair_filter([&](const BodyRef&, const BodyRef&) {
      faults("filter");
      return true;
    });
    std::stringstream replay;
    Recorder recorder{table.world, replay};
    table.join_all(2);

    const int caught = play_through_faults(table);
    EXPECT_EQ(caught, faults.thrown);
    EXPECT_GT(caught, 0);
    faults.method = {};
    expect_same_match(table, options);
    recorder.finish();
    const Verdict verdict = verify_replay(replay);
    EXPECT_EQ(verdict.status, ReplayStatus::Ok) << verdict.message;
    EXPECT_EQ(verdict.ticks, 150U);
  }
}

TEST(GameException, TheDirectorIsNotAskedAgainForATickThatFailedAfterIt) {
  int orders = 1;
  const auto director = [&](World& world) {
    if (world.tick() == 6 && orders-- > 0) world.add({.name = "prize", .position = {20, 0}});
  };
  Table table{1, {.last_tick = 20, .director = director}};
  Faults faults{"before_step"};
  table.game.on_call = std::ref(faults);
  const Player& player = table.join("token0");
  EXPECT_THROW(table.run_to_end(), Fault);
  EXPECT_EQ(table.world.tick(), 6U);
  EXPECT_FALSE(table.world.find_by_name("prize"));
  play_through_faults(table);
  EXPECT_TRUE(player.world.find_by_name("prize"));
}

TEST(GameException, ALoadThatFailsDuringTheUndoIsTriedAgain) {
  Table table{2, rules(0), weather};
  Faults faults{"after_step"};
  int loads = 0;
  table.game.on_call = [&](std::string_view method) {
    faults(method);
    if (method == "load" && ++loads % 2 == 1) throw std::runtime_error{"not now"};
  };
  table.join_all(2);
  EXPECT_EQ(play_through_faults(table), 12);
  expect_same_match(table, rules(0));
}

TEST(GameException, TheHostGoesOnOnceThePlayerWhoseInputThrowsIsDisconnected) {
  Table table{2, rules(0)};
  table.game.tamper = [&](World&, uint64_t tick) {
    if (tick == 30 && table.game.inputs[tick].is_present(1)) throw Fault{};
  };
  table.join_all(2);
  EXPECT_THROW(table.run_to_end(), Fault);
  table.host.disconnect(table.players[1].connection);
  ASSERT_TRUE(table.run_to_end());
  EXPECT_EQ(table.players[0].world.hash(), table.world.hash());
  EXPECT_THAT(table.heard(Kind::Desync), testing::IsEmpty());
}

TEST(GameException, InASessionChangesNothing) {
  for (const uint32_t prediction : {0U, 8U}) {
    for (const std::string_view method : {"before_step", "after_step", "save", "load", "on_events"}) {
      if (method == "load" && prediction == 0) continue;  // Strict lockstep loads only to join.
      SCOPED_TRACE(std::string{method} + " " + std::to_string(prediction));
      Table table{2, rules(prediction), weather};
      table.join_all(2);
      Faults faults{method};
      table.players[0].game.on_call = std::ref(faults);
      const int caught = play_through_faults(table);
      EXPECT_EQ(caught, faults.thrown);
      EXPECT_GT(caught, 0);
      expect_same_match(table, rules(prediction));
    }
  }
}

TEST(GameException, WhileJoiningLosesTheSessionUntilItReconnects) {
  Table table{1, rules(0)};
  Player& player = table.join("token0");
  Faults faults{.method = "load", .calls = 6};
  player.game.on_call = std::ref(faults);
  EXPECT_THROW(table.run_to_end(), Fault);
  EXPECT_EQ(player.session.status(), Status::Lost);
  table.reconnect(player);
  ASSERT_TRUE(table.run_to_end());
  EXPECT_EQ(player.session.status(), Status::Finished);
}

TEST(GameException, InASyncTestIsNotTakenForADesync) {
  const auto play = [](std::string_view method) {
    World world = table_world(1);
    TableGame game;
    SyncTest test{world, game, 3};
    Faults faults{method};
    game.on_call = std::ref(faults);
    while (world.tick() < 100) {
      try {
        EXPECT_FALSE(test.step(std::vector{planned_input(0, world.tick(), world.find_by_key(1))})) << method;
      } catch (const Fault&) {
        EXPECT_EQ(game.confirmed.size(), world.tick()) << method;
      }
    }
    EXPECT_EQ(faults.thrown, method.empty() ? 0 : 12);
    return std::pair{world.hash(), game.score};
  };
  for (const char* method : {"before_step", "after_step", "save", "load", "on_events"})
    EXPECT_EQ(play(method), play("")) << method;
}

}  // namespace
}  // namespace fixstep::test
