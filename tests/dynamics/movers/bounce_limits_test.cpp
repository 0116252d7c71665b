#include <gtest/gtest.h>
#include <algorithm>
#include "support/scenery.hpp"

namespace fixstep::test {
namespace {

TEST(Bouncer, ABouncerInsideSomethingGivesUpAsSoonAsASlider) {
  const auto bounces = [](double floor) {
    World world{{.tick_rate = 1}};
    world.add(wall(-1.5, 0, 1, 10));
    const BodyId right = world.add(wall(1.5, 0, 1, 10));
    world.add(wall(0, floor - 5, 100, 10));
    world.add({.velocity = {1000, 0}, .shape = Circle{fx(0.5)}, .response = Response::Bounce});
    world.step();
    return std::count_if(world.events().begin(), world.events().end(), [&](const Event& event) {
      return event.type == EventType::ContactBegin && event.a.body == right;
    });
  };
  // It crosses a gap of 1 a thousand times, or else 128 times and once more.
  EXPECT_EQ(bounces(-9), 500);
  EXPECT_LE(bounces(-0.25), 65);
}

TEST(Bouncer, ABounceUnderGravityKeepsToTheSpeedCap) {
  World world{{.gravity = {0, -6000}, .max_speed = 10}};
  world.add(wall(1.01, 0, 1, 100));
  const BodyId body = world.add({.velocity = {10, 0}, .shape = Circle{fx(0.5)}, .response = Response::Bounce});
  world.step();
  const Reading after = look(world, body);
  EXPECT_LT(after.vx, 0);
  EXPECT_LE(after.speed(), 10 + 1e-8);
  EXPECT_LE(std::hypot(after.x, after.y), 10.0 / 60 + 1e-8);
}

}  // namespace
}  // namespace fixstep::test
