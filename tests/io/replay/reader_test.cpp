#include <gmock/gmock.h>

#include <sstream>

#include "fixstep/replay.hpp"
#include "support/recordings.hpp"

namespace fixstep::recordings {
namespace {

using testing::HasSubstr;

TEST(Replay, ACutAtAnyByteKeepsEachWholeTick) {
  const std::string text = record_ticks(3);
  for (size_t size = 0; size + 1 < text.size(); ++size) {
    const auto whole_lines = static_cast<uint64_t>(std::count(text.data(), text.data() + size + 1, '\n'));
    const Verdict verdict = verdict_of(text.substr(0, size));
    ASSERT_EQ(verdict.status, whole_lines == 0 ? ReplayStatus::Unreadable : ReplayStatus::Incomplete) << size;
    ASSERT_EQ(verdict.ticks, whole_lines == 0 ? 0 : whole_lines - 1) << size;
  }
}

TEST(Replay, TakesBlankLinesAndComments) {
  expect_ok("// a note\r\n" + replaced(record_ticks(3), "{\"tick\":2", " \n// another\n{\"tick\":2"), 3);
}

TEST(Replay, DamageIsNamedWithItsLine) {
  const std::string text = record_ticks(5);
  const auto message = [](const std::string& damaged) {
    const Verdict verdict = verdict_of(damaged);
    return verdict.status == ReplayStatus::Unreadable ? verdict.message : "readable";
  };
  EXPECT_THAT(message(replaced(text, "\"tick\":3", "\"tick\":4")), HasSubstr("replay:4:9: tick: must be 3, not 4"));
  EXPECT_THAT(message(replaced(text, "\"tick\":3,", "\"tick\":3,\n")), HasSubstr("replay:4:"));
  EXPECT_THAT(message(replaced(text, "\"end_tick\":5", "\"end_tick\":6")), HasSubstr("replay:7:"));
  EXPECT_THAT(message(replaced(text, "\"snapshot\":\"", "\"snapshot\":\"AAAA")), HasSubstr("snapshot of tick 0"));
  EXPECT_THAT(message(replaced(text, "\"start_tick\":0", "\"start_tick\":1")), HasSubstr("is of tick 0"));
  EXPECT_THAT(message(text + text), HasSubstr("replay:8: text follows the last line"));
}

TEST(ReplayReader, IgnoresAMetaObjectOnAnyLine) {
  std::string text = record_ticks(3);
  for (const std::string key : {R"("simulation":)", R"("tick":2)", R"("end_tick":)"})
    text = replaced(text, key, R"("meta":{"snapshot":[1],"after_tick":1,"end_tick":null},)" + key);
  expect_ok(text, 3);
  EXPECT_TRUE(ReplayPlayer{ReplayReader::from_text(text)}.seek(3));
  EXPECT_THAT(verdict_of(replaced(record_ticks(3), R"("tick":2)", R"("meta":1,"tick":2)")).message,
              HasSubstr("meta: must be an object"));
}

TEST(ReplayReader, ACutInsideAnyKindOfValueIsOnlyACut) {
  const std::string text = record([](Game& game, Recorder& recorder) {
    game.world.add({.name = "\u7403\n}{", .position = {-0.5_fx, 9}, .enabled = false});
    game.steps(1);
    recorder.set_game_hash(1, 5);
  });
  for (size_t size = text.find('\n') + 1; size + 1 < text.size(); ++size) {
    // An editor may end the cut line, and a power cut may leave zeros after it.
    for (const std::string& tail : {std::string{}, std::string{"\r\n"}, std::string(70, '\0')}) {
      ASSERT_EQ(verdict_of(text.substr(0, size) + tail).status, ReplayStatus::Incomplete) << size << tail;
    }
  }
}

TEST(ReplayReader, ADamagedTailIsNotACut) {
  const std::string text = record_ticks(5);
  const std::string head = text.substr(0, text.find("{\"tick\":3"));
  const auto joined_by = [&](const std::string& separator) {
    std::string tail;
    for (const char byte : text.substr(head.size())) tail += byte == '\n' ? separator : std::string(1, byte);
    return tail;
  };
  for (const std::string& tail :
       {joined_by(""), joined_by("\r"), joined_by(" "), joined_by("\\n"), joined_by(std::string(1, '\0')),
        "// a note\r" + joined_by("\r"), "[" + joined_by(","), std::string(9, '\0') + joined_by(""),
        std::string{"<html>Not Found"}, std::string{"\"text"}, std::string{"{\"tick\":3,\xFF"}, std::string(40, '[')}) {
    const Verdict verdict = verdict_of(head + tail);
    EXPECT_EQ(verdict.status, ReplayStatus::Unreadable) << tail;
    EXPECT_THAT(verdict.message, HasSubstr("replay:4:")) << tail;
  }
  EXPECT_THAT(verdict_of(head + joined_by("")).message, HasSubstr("lost its line ends"));
  EXPECT_THAT(verdict_of(head + joined_by("\r")).message, HasSubstr("CR alone"));
}

TEST(ReplayReader, ADamagedLastKeyframeIsNotTakenForTheStart) {
  std::string text = replaced(record_ticks(2, {.keyframe_interval = 2}), R"({"tick":2,)", R"({"tick":2,"x":{)");
  text.erase(text.find(R"({"end_tick")"));
  ReplayPlayer player{ReplayReader::from_text(text)};
  EXPECT_THROW(player.seek(2), Error);
}

TEST(ReplayReader, AnAddendumMustFollowItsOwnTick) {
  const std::string text = replaced(record_ticks(3), "{\"tick\":3", "{\"after_tick\":1}\n{\"tick\":3");
  EXPECT_THAT(verdict_of(text).message, HasSubstr("after_tick: must be 2, not 1"));
}

}  // namespace
}  // namespace fixstep::recordings
