#include "net/server/hosted_match.hpp"

#include <gmock/gmock.h>

#include <fstream>
#include <set>

#include "io/files/input_file.hpp"
#include "lockstep/protocol.hpp"
#include "net/scratch_folder.hpp"

// A server's matches and their files, with no socket and a made-up clock.
namespace fixstep::detail::net {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;
using testing::HasSubstr;
using Happened = ServerEvent::Kind;

class MatchFiles : public testing::Test {
 protected:
  /// The texts of the events of one kind so far, each on a line.
  [[nodiscard]] std::string reported(Happened kind) const {
    std::string texts;
    for (const ServerEvent& event : venue.events) texts += event.kind == kind ? event.notice.text + "\n" : "";
    return texts;
  }

  void play_to(uint64_t tick, const PlayerInput& input = {}) {
    for (int round = 0; round < 1000 && world.tick() < tick; ++round) {
      session.advance(input);
      session.update(20ms);
      for (const Packet& packet : session.take_packets()) match.receive(1, packet.bytes);
      match.update(20ms);
      for (const Packet& packet : match.take_packets()) session.receive(packet.bytes);
    }
  }

  void expect_saved_as(const std::string& name) {
    play_to(200);
    EXPECT_EQ(reported(Happened::WriteFailed) + reported(Happened::Failed), "");
    EXPECT_EQ(match.replay(), path / name);
    EXPECT_EQ(folder.saved_replays().size(), 0U);
    const Verdict verdict = verify_replay(path / name);
    EXPECT_EQ(verdict.status, ReplayStatus::Ok) << verdict.message;
    EXPECT_EQ(verdict.ticks, 200U);
  }

  void block_folder() const {
    fs::remove_all(path);
    std::ofstream{path} << "a file in the folder's place";
  }

  ScratchFolder root;
  fs::path path = root.path / "matches";
  Venue venue{.folder = MatchFolder{path}, .keyframe_seconds = 30};
  MatchFolder& folder = venue.folder;
  HostedMatch match{
      venue, 0, "", {World{}, std::make_unique<LockstepGame>(), {.seats = {{}}, .open_seats = true, .last_tick = 200}}};
  World world;
  LockstepGame game;
  LockstepSession session{world, game};
};

TEST_F(MatchFiles, TwoServersNeverTakeOneName) {
  MatchFolder other{path};
  std::set<fs::path> names;
  for (int count = 0; count < 5; ++count) {
    for (MatchFolder* each : {&folder, &other}) {
      names.insert(each->create_replay().path());
      names.insert(each->create_dump("match-1.host", "snap").path());
    }
  }
  EXPECT_EQ(names.size(), 20U);
  EXPECT_TRUE(names.contains(path / "match-11.replay") && names.contains(path / "match-1.host-10.snap"));
  expect_saved_as("match-1.replay");
}

TEST_F(MatchFiles, NoNumberIsTriedTwice) {
  folder.create_replay();
  fs::remove(path / "match-2.replay");
  EXPECT_EQ(folder.create_replay().path(), path / "match-3.replay");
}

TEST_F(MatchFiles, BytesThatAPlayerHoldsAreWrittenOnce) {
  play_to(150, {.bytes = std::vector<uint8_t>(4000, 7)});
  expect_saved_as("match-1.replay");
  EXPECT_LT(fs::file_size(path / "match-1.replay"), 200U * 100);
}

TEST_F(MatchFiles, ADesyncInTheGamesOwnBytesIsDumpedToo) {
  using namespace lockstep;
  match.receive(1, encode_message(Hello{protocol_version, simulation_number, 0, ""}));
  match.receive(1, encode_message(Dump{1, 0, save_snapshot(World{}), {'h', 'p'}}));
  match.update(20ms);
  EXPECT_EQ(read_file(path / "match-1.seat-0.tick-0.player.state"), "hp");
}

TEST_F(MatchFiles, StrangersWhoTakeTurnsAtASeatCannotFillTheDiskWithDumps) {
  using namespace lockstep;
  for (uint32_t epoch = 1; epoch < 100; epoch += 2) {
    match.receive(epoch, encode_message(Hello{protocol_version, simulation_number, 0, ""}));
    match.receive(epoch, encode_message(Dump{epoch, 0, net::Bytes(100)}));
    match.disconnect(epoch);
    match.update(20ms);
  }
  // The replay, the secrets, and two dumps for each of the four desyncs that one player could have.
  EXPECT_EQ(std::distance(fs::directory_iterator{path}, {}), 2 + 2 * 4);
}

#ifndef _WIN32  // There, an open file cannot be deleted.

TEST_F(MatchFiles, ADeletedReplayIsBackWithinASecond) {
  play_to(20);
  fs::remove_all(root.path);
  play_to(80);
  EXPECT_NE(reported(Happened::ReplayRestored), "");
  EXPECT_THAT(folder.saved_replays(), testing::ElementsAre(path / "match-1.replay"));
  EXPECT_GE(verify_replay(path / "match-1.replay").ticks, 80U);
  expect_saved_as("match-1.replay");
}

TEST_F(MatchFiles, AReplayWhoseNameWasTakenMeanwhileGetsAnother) {
  play_to(190);
  fs::rename(path, root.path / "moved");
  MatchFolder{path}.create_replay().write("another server's");
  expect_saved_as("match-2.replay");
  EXPECT_EQ(detail::read_file(path / "match-1.replay"), "another server's");
}

TEST_F(MatchFiles, AReplayIsSavedIfItsFolderCanBeMadeByTheEnd) {
  block_folder();
  play_to(100);
  EXPECT_THAT(reported(Happened::ReplayAtRisk), HasSubstr("cannot be made a folder"));
  fs::remove(path);
  expect_saved_as("match-1.replay");
}

TEST_F(MatchFiles, AReplayThatCannotBeSavedIsAFailureAndIsNotNamed) {
  block_folder();
  play_to(200);
  EXPECT_EQ(session.status(), LockstepSession::Status::Finished);
  EXPECT_THAT(reported(Happened::WriteFailed),
              HasSubstr("match-1.replay: was deleted or moved, and cannot be written again"));
  EXPECT_EQ(match.replay(), "");
}

#endif

}  // namespace
}  // namespace fixstep::detail::net
