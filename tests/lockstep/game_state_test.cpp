#include "fixstep/game_state.hpp"

#include "lockstep/match_fixture.hpp"

namespace fixstep::test {
namespace {

enum class Stance : uint8_t { Hold, Charge };

struct Unit {
  int32_t hp = 55;
  Stance stance = Stance::Hold;
  std::optional<Vec2> goal;

  static void fields(auto& io, auto& self) {
    io.field("hp", self.hp);
    io.field("stance", self.stance);
    io.field("goal", self.goal);
  }
  bool operator==(const Unit&) const = default;
};

struct Army {
  std::string name = "red";
  std::vector<Unit> units = std::vector<Unit>(600);
  std::array<uint16_t, 2> gold{};
  std::vector<bool> seen{true, false};
  Fixed morale = 0.5_fx;
  BodyId leader{3, 1};
  Random dice{UINT64_MAX};

  static void fields(auto& io, auto& self) {
    io.field("name", self.name);
    io.field("units", self.units);
    io.field("gold", self.gold);
    io.field("seen", self.seen);
    io.field("morale", self.morale);
    io.field("leader", self.leader);
    io.field("dice", self.dice);
  }
  bool operator==(const Army&) const = default;
};

Bytes saved(const auto& state) {
  Bytes bytes;
  save_state(state, bytes);
  return bytes;
}

std::string difference_after(const std::function<void(Army&)>& change) {
  Army army;
  change(army);
  Army loaded;
  load_state(saved(army), loaded);
  EXPECT_TRUE(loaded == army);
  const auto found = first_state_difference(saved(Army{}), saved(army));
  return found ? found->field + " " + found->value_a + " " + found->value_b : "none";
}

TEST(GameState, EveryTypeComesBackAndIsNamed) {
  EXPECT_EQ(difference_after([](Army&) {}), "none");
  EXPECT_EQ(difference_after([](Army& a) { a.units[417].hp = INT32_MIN; }), "units[417].hp 55 -2147483648");
  EXPECT_EQ(difference_after([](Army& a) { a.units[0].stance = Stance::Charge; }), "units[0].stance 0 1");
  EXPECT_EQ(difference_after([](Army& a) { a.units[1].goal = Vec2{1, -2}; }), "units[1].goal.size 0 1");
  EXPECT_EQ(difference_after([](Army& a) { a.units.clear(); }), "units.size 600 0");
  EXPECT_EQ(difference_after([](Army& a) { a.name = "\"\n"; }), R"(name "red" "\"\n")");
  EXPECT_EQ(difference_after([](Army& a) { a.gold[1] = 9; }), "gold[1] 0 9");
  EXPECT_EQ(difference_after([](Army& a) { a.seen[1] = true; }), "seen[1] false true");
  EXPECT_EQ(difference_after([](Army& a) { a.morale = -0.25_fx; }), "morale 0.5 -0.25");
  EXPECT_EQ(difference_after([](Army& a) { a.leader = {}; }), "leader [3, 1] [0, 0]");
  EXPECT_EQ(difference_after([](Army& a) { a.dice = Random{1}; }), "dice 18446744073709551615 1");
  EXPECT_EQ(first_state_difference(saved(Army{}), saved(Unit{}))->value_b, "\"int hp\"");
}

TEST(GameState, LongTextsAreShownWhereTheyDiffer) {
  const std::string same(200, 'a');
  const auto found = first_state_difference(saved(Army{.name = same + "b"}), saved(Army{.name = same + "c"}));
  EXPECT_EQ(found->value_a, "\"..." + same.substr(0, 32) + "b\"");
  EXPECT_EQ(found->value_b, "\"..." + same.substr(0, 32) + "c\"");
}

TEST(GameState, BecomesJsonWithoutTheGame) {
  Bytes bytes = saved(Army{.units = {{.goal = Vec2{1, -2}}, {}}});
  EXPECT_EQ(state_to_json(bytes),
            R"({"name": "red", "units": [{"hp": 55, "stance": 0, "goal": [[1, -2]]}, )"
            R"({"hp": 55, "stance": 0, "goal": []}], "gold": [0, 0], "seen": [true, false], "morale": 0.5, )"
            R"("leader": [3, 1], "dice": 18446744073709551615})");
  bytes.pop_back();
  EXPECT_THROW(state_to_json(bytes), Error);
}

struct Crane {
  JointId hook;
  static void fields(auto& io, auto& self) { io.field("hook", self.hook); }
};

TEST(GameState, HoldsAnyHandle) {
  Crane crane;
  load_state(saved(Crane{{4, 2}}), crane);
  EXPECT_EQ(crane.hook, (JointId{4, 2}));
}

TEST(GameState, TheBytesAreTheSameEverywhere) {
  EXPECT_EQ(saved(Unit{.hp = -2}), (Bytes{'F', 'X', 'G', 1,   4, 0, 2, 'h', 'p', 3,   4,   1,   6, 's', 't',
                                          'a', 'n', 'c', 'e', 0, 2, 2, 4,   'g', 'o', 'a', 'l', 0, 0}));
}

TEST(GameState, AMismatchIsAnErrorThatNamesTheFieldAndChangesNothing) {
  const auto error_of = [](const std::function<void(StateWriter&)>& write) -> std::string {
    Bytes bytes;
    StateWriter out{bytes};
    write(out);
    Unit unit{.hp = 1};
    try {
      load_state(bytes, unit);
    } catch (const Error& error) {
      EXPECT_EQ(unit.hp, 1);
      return error.what();
    }
    return "none";
  };
  EXPECT_EQ(error_of([](StateWriter& out) { out.write_int("mana", 2); }), "mana: is where \"hp\" should be");
  EXPECT_EQ(error_of([](StateWriter& out) { out.write_bool("hp", true); }), "hp: has another type");
  EXPECT_EQ(error_of([](StateWriter& out) { out.write_int("hp", INT64_MAX); }), "hp: is out of range");
  EXPECT_EQ(error_of([](StateWriter& out) { out.write_int("hp", 2); }), "lacks \"stance\"");
  const auto write_more = [](StateWriter& out) {
    const Unit unit;
    Unit::fields(out, unit);
    out.write_int("more", 2);
  };
  EXPECT_EQ(error_of(write_more), "more: is not read");
}

TEST(GameState, AMisusedWriterThrowsAndAppendsNothing) {
  Bytes bytes;
  StateWriter out{bytes};
  const auto refused = [&](const std::function<void()>& call) {
    const size_t before = bytes.size();
    EXPECT_THROW(call(), Error);
    EXPECT_EQ(bytes.size(), before);
  };
  refused([&] { out.end(); });
  refused([&] { out.write_int("", 1); });
  refused([&] { out.write_int("a\n", 1); });
  out.begin_list("list", 1);
  refused([&] { out.end(); });
  refused([&] { out.write_int("named", 1); });
  out.write_int({}, 1);
  refused([&] { out.write_int({}, 2); });
  out.end();
  for (int depth = 0; depth < 32; ++depth) out.begin_record("inner");
  refused([&] { out.begin_record("inner"); });
}

TEST(GameState, DamagedBytesLoadOrAreRefused) {
  const Bytes good = saved(Army{.units = {{}, {.goal = Vec2{1, 2}}}});
  Random random{5};
  int refused = 0;
  for (int round = 0; round < 3000; ++round) {
    Bytes bytes = good;
    const auto at = static_cast<size_t>(random.next_int(0, std::ssize(bytes) - 1));
    bytes[at] ^= static_cast<uint8_t>(random.next_int(1, 255));
    if (round % 4 == 0) bytes.resize(at);
    const bool named = first_state_difference(good, bytes).has_value();
    try {
      Army army;
      load_state(bytes, army);
      EXPECT_TRUE(named || saved(army) == good);
    } catch (const Error&) {
      ++refused;
    }
  }
  EXPECT_GT(refused, 2000);
}

struct ArmyGame : LockstepGame {
  Army army;
  bool cheats = false;

  void after_step(const World& world) override {
    if (cheats && world.tick() == 9) army.units[417].hp = 40;
  }
  void save(Bytes& bytes) const override { save_state(army, bytes); }
  void load(std::span<const uint8_t> bytes) override { load_state(bytes, army); }
};

TEST(GameState, ADesyncNamesTheFieldAndHoldsBothStates) {
  World host_world;
  World world;
  ArmyGame host_game;
  ArmyGame game;
  game.cheats = true;
  LockstepHost host{host_world, host_game, {.seats = {{"token"}}, .last_tick = 30}};
  LockstepSession session{world, game, {.token = "token"}};
  for (int round = 0; round < 60; ++round) {
    session.advance({});
    session.update(17ms);
    for (const Packet& packet : session.take_packets()) host.receive(1, packet.bytes);
    host.update(17ms);
    for (const Packet& packet : host.take_packets()) session.receive(packet.bytes);
  }
  const LockstepNotice notice = host.take_notices().at(2);
  EXPECT_EQ(notice.text, "tick 9: units[417].hp is 40, not 55");
  EXPECT_EQ(notice.desync.value().expected_game_bytes, saved(Army{}));
  Army dumped;
  load_state(notice.desync->actual_game_bytes, dumped);
  EXPECT_EQ(dumped.units[417].hp, 40);
  EXPECT_EQ(session.status(), Status::Finished);
  EXPECT_TRUE(game.army == host_game.army);
}

TEST(Desyncs, AreNamedThoughTheMatchHasPlayedOnBeforeTheDumpComes) {
  Table table{2, {.max_prediction = 8}};
  table.join_all(2);
  ASSERT_TRUE(table.run_to_tick(20));
  Player& culprit = table.players[1];
  culprit.game.tamper = [&](World&, uint64_t tick) {
    if (tick == 40) ++culprit.game.score;
  };
  culprit.up.hold_reliable_until(table.now + 3000);
  ASSERT_TRUE(table.run_until([&] { return !table.heard(Kind::Desync).empty(); }));
  EXPECT_GT(table.world.tick(), 140U);
  EXPECT_EQ(table.heard(Kind::Desync)[0].text, "tick 41: the game's own bytes differ at byte 0");
}

}  // namespace
}  // namespace fixstep::test
