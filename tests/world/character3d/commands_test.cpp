#include <sstream>

#include "fixstep/checkpoint.hpp"
#include "fixstep/replay.hpp"
#include "world/character3d/rig.hpp"

namespace fixstep::walking3d {
namespace {

using Commands3D = Rig;
INSTANTIATE_TEST_SUITE_P(Capsule, Commands3D, testing::Values(Conditions{Build::Capsule, 60, 1, 0}), name_of);

TEST(Character3D, WalksUpARampWithDefaultSettings) {
  using namespace literals;
  World world;
  const Heightmap ramp{10, 2, {0, 5, 0, 5}};
  world.add({.type = BodyType::Static, .position = {-2, -5}, .elevation = -1, .volumes = std::vector{Volume{ramp}}});
  const Vec2 stick{1, 0};
  const bool pressed = false;

  const Volume shape{.geometry = Capsule3D{1.8_fx, 0.4_fx}, .offset = {0, 0, 0.9_fx}};  // Its origin is at its feet.
  const BodyId body = world.add({.type = BodyType::Kinematic, .volumes = std::vector{shape}});
  Character3D hero{.body = body, .step_height = 0.3_fx};

  for (int tick = 0; tick < 60; ++tick) {
    drive_character_3d(world, hero, {.walk = stick * 4, .jump = pressed ? 5 : 0});
    world.step();
    find_ground_3d(world, hero);  // Optional: it tells of a landing a tick sooner.
  }

  EXPECT_TRUE(hero.grounded());
  EXPECT_NEAR(world.state(body).position.x.to_double(), 4, 0.03);
  EXPECT_NEAR(world.state(body).elevation.to_double(), 2 + 0.4 * (std::sqrt(1.25) - 1), 0.02);
}

TEST_P(Commands3D, RollsBackAndReplaysWithoutItsController) {
  terrain([](double x, double) { return std::max(0.0, 0.5 * x); });
  spawn({-2, 0, 0});
  play(0.25, {3, 0, 4});
  const Character3D saved_hero = hero;
  const Checkpoint saved{world};
  const auto go_on = [&] {
    play(1, {4, 1});
    play(1, {2, -1, 3});
    return std::pair{world.hash(), hero};
  };
  const auto first = go_on();
  saved.restore(world);
  hero = saved_hero;
  std::stringstream file;
  Recorder recorder{world, file};
  EXPECT_EQ(go_on(), first);
  recorder.finish();
  EXPECT_EQ(verify_replay(file).status, ReplayStatus::Ok);
}

TEST_P(Commands3D, MovesByVelocitiesAloneAndSendsNothingAtRest) {
  struct Counter : Observer {
    void on_command(const World& /*world*/, const Command& command, std::optional<uint64_t> /*due*/) override {
      ++commands;
      if (const auto* set = std::get_if<SetBody>(&command)) {
        EXPECT_EQ(set->value,
                  (BodyDef{.velocity = set->value.velocity, .vertical_velocity = set->value.vertical_velocity}));
      } else {
        EXPECT_TRUE(std::holds_alternative<SetVelocity>(command));
      }
    }
    int commands = 0;
  } counter;
  floor();
  block({1, -9, 0}, {9, 9, 0.2});
  spawn({0, 0, -0.3}, 0.3);
  world.attach(counter);
  play(1, {2, 0});
  play(0.1);
  EXPECT_GT(std::exchange(counter.commands, 0), 2);
  play(1);
  EXPECT_EQ(counter.commands, 0);
  world.detach(counter);
}

TEST_P(Commands3D, ADynamicBodyKeepsItsContactsInThePlaneAndItsTopSpeed) {
  terrain([](double x, double) { return 0.5 * x; });
  world.add({.type = BodyType::Static, .position = {4, 0}, .shape = Box{2, 20}});
  hero = character({0, 0, hover(0.5)}, 0, {.shape = Circle{1}, .response = Response::Slide, .max_speed = 2});
  EXPECT_EQ(play(0.5, {9, 0}), 0);
  EXPECT_TRUE(is_at({1, 0, 0.5 + hover(0.5)}));
  EXPECT_EQ(play(1, {9, 0}), 0);
  play(0.1);
  EXPECT_TRUE(is_at({2, 0, 1 + hover(0.5)}, 0.02));
}

TEST_P(Commands3D, FallsWhenItsGroundIsRemovedAndStopsAtTheEndOfTheRange) {
  const BodyId slab = floor();
  spawn({});
  play(0.1);
  world.remove(slab);
  play(1);
  EXPECT_TRUE(is_at({0, 0, -5}));
  world.set(hero.body, {.elevation = 10 - limits::coordinate});
  hero.gravity = limits::acceleration;
  play(2, {100'000, 100'000});
  EXPECT_EQ(world.state(hero.body).elevation, -limits::coordinate);
}

TEST_P(Commands3D, RefusesBadInputAndLeavesADisabledBodyBe) {
  const BodyId slab = floor();
  spawn({});
  const auto field_at_fault = [&](const Character3D& given, const CharacterInput3D& controls = {}) -> std::string {
    Character3D driven = given;
    try {
      drive_character_3d(world, driven, controls);
    } catch (const Error& error) {
      EXPECT_EQ(driven, given);
      return error.field();
    }
    return "none";
  };
  const BodyId point = add({}, {Point3D{}}, {});
  const BodyId sensor = add({}, {Sphere{1}}, {.sensor = true});
  const Character3D disabled = character({5, 0, 5}, 0, {.enabled = false});
  const uint64_t hash = world.hash();
  for (const BodyId body : {BodyId{}, slab, point, sensor}) EXPECT_EQ(field_at_fault({body}), "body");
  EXPECT_EQ(field_at_fault({.body = hero.body, .max_slope = 2}), "max_slope");
  EXPECT_EQ(field_at_fault({.body = hero.body, .step_height = -1}), "step_height");
  EXPECT_EQ(field_at_fault({.body = hero.body, .gravity = -1}), "gravity");
  EXPECT_EQ(field_at_fault({.body = hero.body, .velocity = {0, 0, 200'000}}), "velocity");
  EXPECT_EQ(field_at_fault(hero, {.walk = {200'000, 0}}), "walk");
  EXPECT_EQ(field_at_fault(hero, {.jump = -1}), "jump");
  EXPECT_EQ(field_at_fault(disabled, {.walk = {1, 0}}), "none");
  EXPECT_EQ(world.hash(), hash);
}

}  // namespace
}  // namespace fixstep::walking3d
