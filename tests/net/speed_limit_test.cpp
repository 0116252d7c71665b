#include "net/speed_limit.hpp"

#include <gmock/gmock.h>

namespace fixstep::net {
namespace {

Fixed limit_for(const std::string& bodies, const std::string& commands = "") {
  return default_max_speed(parse_scene(R"({"format": "fixstep-scene", "version": 1, "bodies": [)" + bodies +
                                       R"(], "commands": [)" + commands + "]}"),
                           2);
}

std::string disc(const std::string& name, const std::string& radius) {
  return R"({"name": ")" + name + R"(", "shape": {"type": "circle", "radius": )" + radius + "}}";
}

TEST(DefaultMaxSpeed, FollowsTheSizeOfThePlayersBodies) {
  EXPECT_EQ(limit_for(disc("metres", "0.03125")), 32);
  EXPECT_EQ(limit_for(disc("pixels", "12")), 12'000);
  EXPECT_EQ(limit_for(disc("a", "0.25") + "," + disc("b", "50") + "," + disc("c", "1")), 1000);
  EXPECT_EQ(limit_for(disc("player0", "1") + "," + disc("moon", "50") + "," + disc("sun", "50")), 1000);
  EXPECT_EQ(limit_for(disc("huge", "1000")), limits::speed);
  EXPECT_EQ(limit_for(R"({"name": "ghost"})"), limits::speed);
  EXPECT_EQ(limit_for(disc("ball", "2") + R"(, {"name": "player0"})"), 2000);
}

TEST(DefaultMaxSpeed, LetsTheDemoBotAndTheScenesOwnSpeedsThrough) {
  EXPECT_EQ(limit_for(disc("grain", "0.001")), 10);
  EXPECT_EQ(
      limit_for(disc("shot", "0.01"), R"({"tick": 9, "do": "set_velocity", "body": "shot", "value": [300, 400]})"),
      1000);
  EXPECT_EQ(limit_for(disc("shot", "0.01") + R"(, {"velocity": [0, -70]})"), 140);
}

}  // namespace
}  // namespace fixstep::net
