#include <gmock/gmock.h>

#include <filesystem>
#include <fstream>
#include <random>

#include "fixstep/lockstep_replay.hpp"
#include "io/files/input_file.hpp"
#include "io/files/zstd_stream.hpp"
#include "lockstep/table.hpp"

namespace fixstep::test {
namespace {

using testing::HasSubstr;

/// Reacts in every tick, so that a lost reaction shows.
void spin_a_ball(const World& world, std::vector<Command>& commands) {
  commands.emplace_back(ApplyImpulse{world.find_by_key(9), {0.1_fx, Fixed{world.tick() % 3} - 1}});
}

struct Viewer {
  Viewer() { game.react = spin_a_ball; }
  World world;
  TableGame game;
};

LockstepOptions directed_rules() {
  const auto director = [](World& world) {
    if (world.tick() % 9 == 4) world.schedule(world.tick() + 3, SetVelocity{world.find_by_key(8), {2, 1}});
  };
  return {.game_version = 7, .director = director};
}

/// A match of two players, whose replay grows in `replay`.
struct RecordedTable : Table {
  explicit RecordedTable(const RecorderOptions& options) : Table(2, directed_rules()) {
    game.react = spin_a_ball;
    recorder.emplace(world, sink(), options);
    begin();
  }

  /// Goes on from what a kill left.
  explicit RecordedTable(const std::string& left) : Table(2, {}) {
    game.react = spin_a_ball;
    point = resume_match(world, game, ReplayReader::from_text(left), 7);
    replay = left.substr(0, static_cast<size_t>(point.keep_bytes));
    recorder.emplace(world, point, sink());
    host = LockstepHost{world, game, with_seats(directed_rules(), world, 2)};
    begin();
  }

  std::function<void(std::string_view)> sink() {
    return [this](std::string_view piece) { sizes[world.tick()] = (replay += piece).size(); };
  }

  void begin() {
    host.record(&*recorder);
    for (uint32_t seat = 0; seat < 2; ++seat) {
      Player& player = join("token" + std::to_string(seat));
      player.session = {player.world, player.game, {.token = "token" + std::to_string(seat), .game_version = 7}};
      player.game.react = spin_a_ball;
      player.edit_input = [](PlayerInput& input) {
        if (!input.commands.empty()) input.orders = {{1, 2}, {}};
      };
    }
  }

  std::string finish_at(uint64_t tick) {
    EXPECT_TRUE(run_to_tick(tick));
    recorder->finish();
    return replay;
  }

  std::string replay;
  std::map<uint64_t, size_t> sizes;  ///< Of the replay after each tick.
  ResumePoint point;
  std::optional<Recorder> recorder;
};

void expect_plays_to(const std::string& replay, const Table& table) {
  Viewer viewer;
  MatchPlayer player{viewer.world, viewer.game, ReplayReader::from_text(replay)};
  EXPECT_EQ(viewer.world.tick(), 0U);
  while (player.step()) {
  }
  EXPECT_EQ(player.first_bad_tick(), std::nullopt);
  EXPECT_EQ(viewer.world.hash(), table.world.hash());
  EXPECT_EQ(viewer.game.score, table.game.score);
  const Verdict verdict = verify_replay_text(replay);
  EXPECT_EQ(verdict.status, player.reader().inputs_only() ? ReplayStatus::NeedsGame : ReplayStatus::Ok)
      << verdict.message;
  EXPECT_EQ(verdict.ticks, table.world.tick());
}

template <class Call>
std::string error_from(Call call) {
  try {
    call();
  } catch (const Error& error) {
    return error.what();
  }
  return "no error";
}

struct MatchReplay : testing::TestWithParam<std::tuple<bool, bool>> {
  static RecorderOptions options(uint32_t keyframe_interval) {
    return {.keyframe_interval = keyframe_interval,
            .compress = std::get<0>(GetParam()),
            .inputs_only = std::get<1>(GetParam())};
  }
};
INSTANTIATE_TEST_SUITE_P(CompressedAndInputsOnly, MatchReplay, testing::Combine(testing::Bool(), testing::Bool()));

TEST_P(MatchReplay, PlaysTheHostsInputsAndSeeks) {
  RecordedTable table{options(25)};
  ASSERT_TRUE(table.run_to_tick(30));
  table.host.send_order(Bytes{5});
  table.players[1].playing = false;
  const std::string replay = table.finish_at(90);
  expect_plays_to(replay, table);

  Viewer viewer;
  MatchPlayer player{viewer.world, viewer.game, ReplayReader::from_text(replay)};
  std::vector<uint64_t> hashes{viewer.world.hash()};
  while (player.step()) hashes.push_back(viewer.world.hash());
  EXPECT_EQ(viewer.game.inputs, table.game.inputs);
  EXPECT_EQ(viewer.game.confirmed, table.game.confirmed);
  EXPECT_TRUE(player.inputs().is_filled_in(1));
  for (const size_t tick : {50U, 3U, 76U, 0U, 25U, 49U}) {
    ASSERT_TRUE(player.seek(tick));
    EXPECT_EQ(viewer.world.hash(), hashes[tick]) << tick;
    EXPECT_TRUE(player.in_sync());
  }
  EXPECT_FALSE(player.seek(1000));
  EXPECT_EQ(viewer.game.confirmed.size(), table.game.confirmed.size());
}

TEST_P(MatchReplay, ResumesAfterEachKillAndLosesNoTick) {
  RecordedTable first{options(4)};
  ASSERT_TRUE(first.run_to_tick(10));
  for (const uint64_t tick : {0U, 3U, 4U, 5U}) {
    const size_t start = first.sizes[tick];
    const size_t end = first.sizes[tick + 1];
    for (const size_t size : {start, start + 1, start + 3, (start + end) / 2, end - 2}) {
      RecordedTable second{first.replay.substr(0, size)};
      ASSERT_EQ(second.world.tick(), tick) << size;
      ASSERT_TRUE(second.run_to_tick(tick + 2));
      RecordedTable third{second.replay + std::string(size % 2 * 40, '\0')};
      ASSERT_EQ(third.world.hash(), second.world.hash());
      expect_plays_to(third.finish_at(tick + 7), third);
    }
  }
}

TEST_P(MatchReplay, ResumingPlaysOnlyFromTheLastKeyframe) {
  RecordedTable table{options(20)};
  const std::string replay = table.finish_at(45);
  Viewer viewer;
  const ResumePoint point = resume_match(viewer.world, viewer.game, ReplayReader::from_text(replay), 7);
  EXPECT_TRUE(point.complete);
  EXPECT_EQ(viewer.world.hash(), table.world.hash());
  EXPECT_EQ(viewer.game.inputs.begin()->first, 40U);
  EXPECT_TRUE(viewer.game.confirmed.empty());
}

TEST_P(MatchReplay, TheGameMayThrowInTheFirstTickAfterResuming) {
  RecordedTable first{options(0)};
  ASSERT_TRUE(first.run_to_tick(6));
  RecordedTable second{first.replay};
  int saves = 0;
  second.game.on_call = [&](std::string_view method) {
    if (method == "save" && saves++ == 0) throw std::runtime_error{"once"};
  };
  EXPECT_THROW(second.run_to_tick(20), std::runtime_error);
  expect_plays_to(second.finish_at(20), second);
}

TEST_P(MatchReplay, AFileIsResumedInPlaceOrLeftAlone) {
  RecordedTable table{options(0)};
  ASSERT_TRUE(table.run_to_tick(12));
  const std::string left = table.replay.substr(0, table.sizes[10] + 9);
  const std::filesystem::path file = testing::TempDir() + "resumed-" + std::to_string(std::random_device{}());
  std::ofstream{file, std::ios::binary} << left;

  Viewer viewer;
  const auto resume = [&](uint64_t version) { return resume_recording(viewer.world, viewer.game, file, version); };
  EXPECT_THAT(error_from([&] { resume(8); }), HasSubstr("was recorded by game version 7, and this is 8"));
  viewer.game.tamper = [&](World&, uint64_t tick) {
    if (tick == 5) viewer.game.score += 5;
  };
  EXPECT_THAT(error_from([&] { resume(7); }), HasSubstr("own state does not come to the recorded hash at tick 6"));
  EXPECT_EQ(detail::read_file(file), left);

  viewer.game.tamper = {};
  resume(7).value().finish();
  EXPECT_EQ(verify_replay(file).ticks, 10U);
  EXPECT_NE(verify_replay(file).status, ReplayStatus::Incomplete);
  EXPECT_FALSE(resume(7));
  std::filesystem::remove(file);
}

TEST_P(MatchReplay, HoldsACommandThatBypassedTheDirector) {
  RecordedTable table{options(0)};
  ASSERT_TRUE(table.run_to_tick(5));
  table.world.set_velocity(table.world.find_by_key(5), {1, 2});
  expect_plays_to(table.finish_at(40), table);
  EXPECT_FALSE(table.heard(Kind::Desync).empty());
}

TEST(MatchRecording, ResumesFromACutAtAnyByteOfACompressedEnd) {
  RecordedTable first{RecorderOptions{.compress = true}};
  ASSERT_TRUE(first.run_to_tick(4));
  const size_t start = first.replay.size();
  const std::string whole = first.finish_at(4);
  for (size_t size = start; size + detail::zstd_end_mark.size() < whole.size(); ++size) {
    RecordedTable second{whole.substr(0, size)};
    expect_plays_to(second.finish_at(second.world.tick()), first);
  }
}

TEST(MatchRecording, ResumesAFileThatWasCompressedLaterUnlessItEndsInMidLine) {
  RecordedTable first{RecorderOptions{}};
  ASSERT_TRUE(first.run_to_tick(5));
  const auto packed = [&](size_t size) {
    return std::string{detail::ZstdWriter{0, 0}.compress(first.replay.substr(0, size), true)};
  };
  for (const size_t size : {first.sizes[4], first.sizes[4] - 1}) {
    RecordedTable second{packed(size)};
    EXPECT_EQ(second.world.tick(), 4U);
    expect_plays_to(second.finish_at(9), second);
  }
  EXPECT_THAT(error_from([&] { RecordedTable{packed(first.sizes[4] + 9)}; }), HasSubstr("unpack it with `zstd -d`"));
}

TEST(MatchPlayer, NamesTheFirstBadTickAndTriesATickAgain) {
  RecordedTable table{RecorderOptions{.inputs_only = true}};
  Viewer viewer;
  MatchPlayer player{viewer.world, viewer.game, ReplayReader::from_text(table.finish_at(20))};
  int faults = 0;
  viewer.game.tamper = [&](World& world, uint64_t tick) {
    if (tick == 5 && faults++ == 0) throw std::runtime_error{"once"};
    if (tick == 11) world.set_velocity(world.find_by_key(5), {1, 0});
  };
  EXPECT_THROW(player.seek(20), std::runtime_error);
  EXPECT_TRUE(player.seek(11) && player.in_sync());
  EXPECT_TRUE(player.seek(20));
  EXPECT_FALSE(player.in_sync());
  EXPECT_EQ(player.first_bad_tick(), 12U);
}

TEST(MatchRecording, AnIdleTickAddsNothingToItsLine) {
  World world = table_world(1);
  LockstepGame game;
  LockstepHost host{world, game, {.seats = {{"a"}}}};
  std::string line;
  Recorder recorder{world, [&](std::string_view piece) { line = piece; }};
  host.record(&recorder);
  World own;
  LockstepSession session{own, game, {.token = "a"}};
  while (world.tick() < 20) {
    session.advance({.bytes = {1}});
    session.update(20ms);
    for (const Packet& packet : session.take_packets()) host.receive(1, packet.bytes);
    host.update(20ms);
    for (const Packet& packet : host.take_packets()) session.receive(packet.bytes);
  }
  EXPECT_THAT(line, testing::MatchesRegex(R"(\{"tick":2.,"hash":"[0-9a-f]{16}"\}.)"));
}

TEST(MatchRecording, ALastLineWithoutItsBreakIsKept) {
  RecordedTable first{RecorderOptions{}};
  ASSERT_TRUE(first.run_to_tick(5));
  RecordedTable second{first.replay.substr(0, first.sizes[4] - 1) + std::string(9, '\0')};
  EXPECT_EQ(second.world.tick(), 4U);
  expect_plays_to(second.finish_at(9), second);
}

TEST(MatchRecording, RefusesTicksThatNoHostPlayed) {
  Table table{2, {}};
  const auto ignore = [](std::string_view) {};
  Recorder inputs{table.world, ignore, {.inputs_only = true}};
  Recorder full{table.world, ignore};
  table.world.step();
  EXPECT_THAT(error_from([&] { inputs.finish(); }), HasSubstr("not by a LockstepHost"));
  EXPECT_THAT(error_from([&] { table.host.record(&full); }), HasSubstr("ticks that the host did not record"));
}

TEST(InputsOnly, ReadersWithoutTheGameDoWhatTheyCan) {
  RecordedTable full{RecorderOptions{}};
  RecordedTable same{RecorderOptions{.keyframe_interval = 10, .inputs_only = true}};
  RecordedTable other{RecorderOptions{.inputs_only = true}};
  other.players[0].edit_input = [](PlayerInput& input) { input.bytes = {2}; };
  for (RecordedTable* table : {&full, &same, &other}) table->finish_at(40);
  const auto reader = [](const RecordedTable& table) { return ReplayReader::from_text(table.replay); };
  EXPECT_FALSE(first_difference(reader(full), reader(same)));
  EXPECT_THAT(first_difference(reader(same), reader(other)).value().reason, HasSubstr("needs the game's code"));

  ReplayPlayer player{reader(same)};
  EXPECT_TRUE(player.seek(20) && player.in_sync());
  EXPECT_THAT(error_from([&] { player.step(); }), HasSubstr("tick 21 needs the game's code"));
  EXPECT_THAT(error_from([&] { player.seek(35); }), HasSubstr("tick 35 needs the game's code"));
  const Verdict cut = verify_replay_text(same.replay.substr(0, same.sizes[15]));
  EXPECT_EQ(cut.status, ReplayStatus::NeedsGame);
  EXPECT_THAT(cut.message, HasSubstr("cut short after tick 15"));
}

}  // namespace
}  // namespace fixstep::test
