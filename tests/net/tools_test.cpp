#include <gmock/gmock.h>

#include "net/bot.hpp"
#include "net/report.hpp"

// The parts of `serve` and `join` that are not in the library.
namespace fixstep::net {
namespace {

using testing::HasSubstr;

TEST(Bots, DealsBodiesByNameOrElseInTurn) {
  World world = make_world(parse_scene(R"({"format": "fixstep-scene", "version": 1, "bodies": [
    {"name": "wall", "type": "static"}, {"name": "a"}, {"name": "b"}, {"name": "c"}]})"));
  const auto id = [&](const char* name) { return world.find_by_name(name); };
  using Hands = std::vector<std::vector<BodyId>>;
  EXPECT_TRUE(deal_bodies(world, 2) == (Hands{{id("a"), id("c")}, {id("b")}}));
  for (const char* name : {"player1_paddle", "player10", "players"}) world.add({.name = name});
  EXPECT_TRUE(deal_bodies(world, 2) == (Hands{{}, {id("player1_paddle")}}));
}

TEST(Reporter, NamesADesyncsOwnerByItsKindAndKeepsEveryDigit) {
  const Difference found{
      .name = "rod", .field = "joints[0].length", .value_a = "9999999.0000000002", .value_b = "null"};
  testing::internal::CaptureStdout();
  net::Reporter{}.notice({.kind = LockstepNotice::Kind::Desync, .tick = 7, .desync = Desync{.difference = found}}, {});
  EXPECT_EQ(testing::internal::GetCapturedStdout(),
            R"({"event":"desync","tick":7,"joint":"rod","field":"joints[0].length",)"
            R"("expected":9999999.0000000002,"actual":null})"
            "\n");
}

TEST(Reporter, EscapesControlCharactersInBothFormats) {
  const std::string name = "a\x1b\x7f\xc2\x9bz";
  const Difference found{.name = name, .field = "mass", .value_a = "\"\xc2\x9b\"", .value_b = "null"};
  for (const Reporter& reporter : {Reporter{}, Reporter{[](std::string_view) {}}}) {
    testing::internal::CaptureStdout();
    reporter.notice({.kind = LockstepNotice::Kind::Desync, .text = name, .desync = Desync{.difference = found}}, {});
    const std::string line = testing::internal::GetCapturedStdout();
    EXPECT_THAT(line, HasSubstr(R"("a\u001b\u007f\u009bz")"));
    EXPECT_EQ(line.find_first_of("\x1b\x7f\x9b"), std::string::npos);
  }
}

}  // namespace
}  // namespace fixstep::net
