#include <gmock/gmock.h>

#include "io/files/zstd_stream.hpp"
#include "support/recordings.hpp"

namespace fixstep::recordings {
namespace {

using testing::HasSubstr;

/// The pieces that a sink gets, one for each line.
std::vector<std::string> compressed_pieces(int ticks) {
  Game game;
  std::vector<std::string> pieces;
  Recorder recorder{game.world, [&](std::string_view piece) { pieces.emplace_back(piece); }, {.compress = true}};
  for (int tick = 0; tick < ticks; ++tick) {
    game.world.set_velocity(game.a, {tick, 1});
    game.steps(1);
  }
  recorder.finish();
  return pieces;
}

std::string glued(const std::vector<std::string>& pieces) {
  std::string all;
  for (const std::string& piece : pieces) all += piece;
  return all;
}

/// A frame made by hand from RFC 8878: `start` as a raw block, and then blocks of 128 KiB of one byte.
std::string frame_of_runs(const std::string& start, char byte, int blocks, int window_log = 20) {
  const auto header = [](size_t size, size_t type) {
    const size_t bits = size << 3 | type << 1;
    return std::string{static_cast<char>(bits), static_cast<char>(bits >> 8), static_cast<char>(bits >> 16)};
  };
  std::string frame{'\x28', '\xB5', '\x2F', '\xFD', '\0', static_cast<char>((window_log - 10) << 3)};
  frame += header(start.size(), 0) + start;
  while (blocks-- > 0) frame += header(size_t{1} << 17, 1) + byte;
  return frame + std::string{'\1', '\0', '\0'};
}

TEST(CompressedReplay, ReadsAsThePlainOneDoes) {
  const std::string packed = record_ticks(100, {.keyframe_interval = 30, .compress = true});
  EXPECT_TRUE(packed.starts_with("\x28\xB5\x2F\xFD"));
  expect_ok(packed, 100);
  EXPECT_EQ(verify_replay_text(packed).status, ReplayStatus::Ok);
  EXPECT_FALSE(difference_of(packed, record_ticks(100)));
}

TEST(CompressedReplay, ACutAtAnyByteKeepsEachWholeTick) {
  const std::vector<std::string> pieces = compressed_pieces(6);
  std::string kept = pieces[0];
  for (uint64_t tick = 0; tick < 6; ++tick) {
    for (const char byte : pieces[static_cast<size_t>(tick) + 1]) {
      const Verdict verdict = verdict_of(kept);
      ASSERT_EQ(verdict.status, ReplayStatus::Incomplete) << kept.size() << verdict.message;
      ASSERT_EQ(verdict.ticks, tick) << kept.size();
      const Verdict after_power_cut = verdict_of(kept + std::string(500, '\0'));
      ASSERT_EQ(after_power_cut.status, ReplayStatus::Incomplete) << kept.size() << after_power_cut.message;
      ASSERT_GE(after_power_cut.ticks, tick);
      kept += byte;
    }
  }
  const std::string all = glued(pieces);
  for (; kept.size() + detail::zstd_end_mark.size() < all.size(); kept += all[kept.size()])
    ASSERT_EQ(verdict_of(kept).status, ReplayStatus::Incomplete) << kept.size();
}

TEST(CompressedReplay, AFlippedBitIsNeitherADesyncNorACut) {
  const std::string all = glued(compressed_pieces(6));
  size_t unreadable = 0;
  const size_t size = all.size() - detail::zstd_end_mark.size();
  for (size_t at = 0; at < size; ++at) {
    std::string damaged = all;
    damaged[at] = static_cast<char>(damaged[at] ^ 1 << at % 8);
    const Verdict verdict = verdict_of(damaged);
    // A few bits, such as those of the window's size, change no text.
    ASSERT_THAT(verdict.status, testing::AnyOf(ReplayStatus::Unreadable, ReplayStatus::Ok)) << at << verdict.message;
    unreadable += verdict.status == ReplayStatus::Unreadable ? 1 : 0;
  }
  EXPECT_GT(unreadable, size * 9 / 10);
}

TEST(CompressedReplay, SeeksAcrossFrames) {
  std::vector<uint64_t> hashes;
  const auto play = [&](Game& game, Recorder& recorder) {
    for (uint64_t tick = 1; tick <= 24; ++tick) {
      hashes.push_back(game.world.hash());
      recorder.add_input(tick, 0,
                         std::vector<uint8_t>(static_cast<size_t>(tick * tick * 400), 7));  // The window grows.
      game.steps(1);
    }
  };
  std::istringstream in{record(play, {.keyframe_interval = 5, .compress = true})};
  ReplayPlayer player{ReplayReader{in}};
  for (const size_t tick : {23U, 2U, 16U, 11U, 0U, 21U}) {
    ASSERT_TRUE(player.seek(tick));
    EXPECT_EQ(player.world().hash(), hashes[tick]);
  }
}

TEST(CompressedReplay, IsRefusedPastTheLimits) {
  const std::string text = record_ticks(2);
  const std::string header = text.substr(0, text.find('\n') + 1);
  expect_ok(frame_of_runs(text, '\n', 1), 2);
  expect_ok(frame_of_runs(text, '\n', 0, 27), 2);
  EXPECT_THAT(verdict_of(frame_of_runs(text, '\n', 0, 28)).message, HasSubstr("window past the limit"));
  EXPECT_THAT(verdict_of(frame_of_runs(header, '\n', 100'000)).message, HasSubstr("blank lines"));
  EXPECT_THAT(verdict_of(frame_of_runs(header + "{", ' ', 100'000)).message, HasSubstr("4096 times its size"));
}

TEST(ZstdWriter, StaysWithinTheLimitOfItsReaders) {
  const std::string line(size_t{1} << 20, 'a');
  uint64_t text_bytes = detail::most_expanded_bytes(0);
  uint64_t stream_bytes = 0;
  detail::ZstdWriter writer{text_bytes, stream_bytes};
  for (int count = 0; count < 80; ++count) {
    stream_bytes += writer.compress(line, false).size();
    text_bytes += line.size();
    ASSERT_LE(text_bytes, detail::most_expanded_bytes(stream_bytes));
  }
}

}  // namespace
}  // namespace fixstep::recordings
