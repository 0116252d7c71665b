#include <filesystem>
#include <fstream>
#include <random>

#include "capi/polled_game.hpp"
#include "io/files/input_file.hpp"

namespace caller {
namespace match_player_tests {

/// Plays with one player, who holds the button down.
void play_to(uint64_t tick, fxs_host host, fxs_world world, PolledGame& game) {
  PolledSession session{"token0"};
  const uint8_t button = 1;
  const auto input = sized<fxs_player_input>({.bytes = &button, .byte_count = 1});
  for (int frame = 0; frame < 500 && ask(fxs_world_tick, world) < tick; ++frame) {
    EXPECT_OK(session.advance(&input));
    EXPECT_OK(fxs_session_update(session, 0.02));
    for (const auto& packet : packets_of(fxs_session_take_packets, session))
      EXPECT_OK(fxs_host_receive(host, 1, packet.bytes.data(), packet.bytes.size()));
    EXPECT_OK(fxs_host_update(host, 0.02));
    EXPECT_OK(game.serve(host));
    for (const auto& packet : packets_of(fxs_host_take_packets, host))
      EXPECT_OK(fxs_session_receive(session, packet.bytes.data(), packet.bytes.size()));
    EXPECT_OK(session.game.serve(session));
  }
}

struct OpenedMatch : Owned {
  explicit OpenedMatch(const std::string& replay) {
    EXPECT_OK(fxs_match_player_open(world, replay.data(), replay.size(), nullptr, 0, &handle));
  }
  /// Takes the status of the call that started the work.
  fxs_status work(fxs_status started) { return started != FXS_OK ? started : game.serve(handle); }
  [[nodiscard]] fxs_match_player_info info() const {
    fxs_match_player_info info{};
    EXPECT_OK(fxs_match_player_get_info(handle, &info, sizeof info));
    return info;
  }

  OwnedWorld world;
  PolledGame game;
};

/// A compressed replay of inputs alone, which a kill has cut in the line after tick 30.
std::string killed_match(uint64_t& hash) {
  PolledHost host{1, {.fields = FXS_HOST_LAST_TICK, .last_tick = 30}};
  Owned recorder;
  const auto options = sized<fxs_recorder_options>({.keyframe_interval = 12, .compress = 1, .inputs_only = 1});
  EXPECT_OK(fxs_record_to_memory(host.world, &options, &recorder.handle));
  EXPECT_OK(fxs_host_record(host, recorder));
  play_to(30, host, host.world, host.game);
  hash = hash_of(host.world);
  const std::string replay = borrow(fxs_recorder_take, recorder);
  EXPECT_OK(fxs_recorder_finish(recorder));
  return replay + borrow(fxs_recorder_take, recorder).substr(0, 7);
}

TEST(CMatchPlayer, StepsSeeksAndNamesTheFirstBadTick) {
  uint64_t hash = 0;
  const std::string replay = killed_match(hash);
  EXPECT_EQ(verdict_on(replay).status, FXS_REPLAY_NEEDS_GAME);
  OpenedMatch match{replay};
  do {
    EXPECT_OK(match.work(fxs_match_player_step(match)));
  } while (match.info().reached != 0);
  EXPECT_EQ(hash_of(match.world), hash);
  EXPECT_EQ(match.game.served[FXS_REQUEST_EVENTS], 30);
  EXPECT_TRUE(match.info().inputs_only && !match.info().has_first_bad_tick);

  match.game.also = [&](uint64_t, const fxs_request& request) {
    if (request.kind == FXS_REQUEST_BEFORE_STEP && request.tick == 14) ++match.game.score;
  };
  EXPECT_OK(match.work(fxs_match_player_seek(match, 20)));
  EXPECT_FALSE(match.info().in_sync);
  EXPECT_EQ(match.info().first_bad_tick, 15U);

  Owned plain;
  Owned world;
  fxs_bool stepped = 0;
  EXPECT_OK(fxs_replay_open(replay.data(), replay.size(), nullptr, &plain.handle, &world.handle));
  EXPECT_OK(fxs_replay_seek(plain, 24));
  EXPECT_REFUSED(fxs_replay_step(plain, &stepped), FXS_INVALID_STATE, "tick 25 needs the game's code");
}

TEST(CMatchPlayer, ResumesInTheSameFile) {
  uint64_t hash = 0;
  const std::string left = killed_match(hash);
  const std::string file = testing::TempDir() + "resumed-" + std::to_string(std::random_device{}());
  std::ofstream{file, std::ios::binary} << left;
  OpenedMatch newer{left};
  Owned recorder;
  EXPECT_REFUSED(newer.work(fxs_match_player_resume(newer, 2)), FXS_UNSUPPORTED_VERSION, "game version 0");
  EXPECT_REFUSED(fxs_match_player_record_to_file(newer, file.c_str(), &recorder.handle), FXS_INVALID_STATE, "resumed");

  OpenedMatch match{left};
  EXPECT_OK(match.work(fxs_match_player_resume(match, 0)));
  EXPECT_EQ(hash_of(match.world), hash);
  EXPECT_EQ(match.info().keep_bytes, left.size() - 7);
  EXPECT_OK(fxs_match_player_record_to_file(match, file.c_str(), &recorder.handle));
  const auto seat = sized<fxs_seat>({.token = "token0"});
  const auto options = sized<fxs_host_options>({.seat_count = 1, .seats = &seat});
  Owned host;
  EXPECT_OK(fxs_host_create(match.world, &options, &match.game.score, 1, &host.handle));
  EXPECT_OK(fxs_host_record(host, recorder));
  play_to(50, host, match.world, match.game);
  EXPECT_OK(fxs_recorder_finish(recorder));

  OpenedMatch whole{fixstep::detail::read_file(file)};
  std::filesystem::remove(file);
  EXPECT_OK(whole.work(fxs_match_player_resume(whole, 0)));
  EXPECT_TRUE(whole.info().complete);
  EXPECT_GE(ask(fxs_world_tick, whole.world), 50U);
  EXPECT_EQ(hash_of(whole.world), hash_of(match.world));
}

}  // namespace match_player_tests
}  // namespace caller
