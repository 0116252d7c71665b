#include "net/speed_limit.hpp"

#include <gmock/gmock.h>

namespace fixstep::net {
namespace {

Fixed limit_for(const std::string& bodies, const std::string& commands = "") {
  return default_max_speed(parse_scene(R"({"format": "fixstep-scene", "version": 1, "bodies": [)" + bodies +
                                       R"(], "commands": [)" + commands + "]}"));
}

std::string disc(const std::string& name, const std::string& radius) {
  return R"({"name": ")" + name + R"(", "shape": {"type": "circle", "radius": )" + radius + "}}";
}

TEST(DefaultMaxSpeed, FollowsTheSizeOfTheBodies) {
  EXPECT_EQ(limit_for(disc("meters", "0.03125")), 125);
  EXPECT_EQ(limit_for(disc("pixels", "12")), 48'000);
  EXPECT_EQ(limit_for(disc("a", "0.25") + "," + disc("b", "50") + "," + disc("c", "1")), 4000);
  EXPECT_EQ(limit_for(disc("huge", "1000")), limits::speed);
  EXPECT_EQ(limit_for(R"({"name": "ghost"})"), limits::speed);
  EXPECT_EQ(limit_for(disc("ball", "2") + R"(, {"name": "player0"})"), 8000);
}

TEST(DefaultMaxSpeed, DoesNotDependOnWhichBodiesThePlayersOwn) {
  const std::string others = "," + disc("a", "0.25") + "," + disc("b", "0.25");
  EXPECT_EQ(limit_for(disc("player0", "20") + others), 1000);
  EXPECT_EQ(limit_for(disc("player0", "0.001") + others), 1000);
}

TEST(DefaultMaxSpeed, LetsFastGamesThrough) {
  EXPECT_GE(limit_for(disc("golf ball in meters", "0.0213")), 80);
  EXPECT_GE(limit_for(disc("golf ball in centimeters", "2.13")), 8000);
  EXPECT_GE(limit_for(disc("bullet in pixels", "1")), 3000);
  EXPECT_EQ(limit_for(disc("grain", "0.001")), 100);
}

TEST(DefaultMaxSpeed, LetsTheScenesOwnSpeedsThrough) {
  const std::string shot = disc("shot", "0.01");
  EXPECT_EQ(limit_for(shot + R"(, {"velocity": [0, -70]})"), 140);
  EXPECT_EQ(limit_for(shot, R"({"tick": 9, "do": "set_velocity", "body": "shot", "value": [300, 400]})"), 1000);
  const std::string kick = R"({"tick": 9, "do": "apply_impulse", "body": "kicked", "value": [300, 400]})";
  EXPECT_EQ(limit_for(shot + R"(, {"name": "kicked", "mass": 0.25})", kick), 4000);
  EXPECT_EQ(limit_for(shot + R"(, {"name": "kicked", "type": "static"})", kick), 100);
  EXPECT_EQ(limit_for(shot, R"({"tick": 1, "do": "add_body", "body": {"name": "kicked"}},)" + kick), 100);
}

}  // namespace
}  // namespace fixstep::net
