#include "fixstep/character.hpp"

#include <sstream>

#include "fixstep/checkpoint.hpp"
#include "fixstep/replay.hpp"
#include "support/game_scenes.hpp"

namespace fixstep::game {
namespace {

/// A box or an upright capsule, 0.8 wide and 1.6 high, with its origin at its feet.
class Hero : public testing::TestWithParam<bool> {
 protected:
  void spawn(Vec2 feet) {
    const Shape shape =
        GetParam() ? Shape{Capsule{1.6_fx, 0.4_fx}, {0, 0.8_fx}, half_pi} : Shape{Box{0.8_fx, 1.6_fx}, {0, 0.8_fx}};
    hero = {.body = world.add({.position = feet, .shapes = std::vector{shape}, .response = Response::Slide}),
            .step_height = 0.3_fx};
  }

  /// Returns the number of ticks that ended in the air.
  int play(int ticks, const CharacterInput& input = {}) {
    int airborne = 0;
    for (int tick = 0; tick < ticks; ++tick) {
      drive_character(world, hero, input);
      world.step();
      find_ground(world, hero);
      airborne += hero.grounded() ? 0 : 1;
    }
    return airborne;
  }

  [[nodiscard]] Vec2 feet() const { return position(world, hero.body); }

  World world{side_view};
  Character hero;
};

INSTANTIATE_TEST_SUITE_P(BoxAndCapsule, Hero, testing::Bool());

TEST_P(Hero, LandsWalksAndJumps) {
  const BodyId floor = add_floor(world);
  spawn({0, 1.1_fx});
  // The fall takes sqrt(0.22) seconds, which is 28.1 ticks.
  EXPECT_EQ(play(40), 28);
  EXPECT_EQ(hero.ground, floor);
  EXPECT_EQ(hero.ground_normal, (Vec2{0, 1}));
  EXPECT_EQ(play(60, {.walk = 3}), 0);
  EXPECT_TRUE(is_near(feet(), 3, 0));
  EXPECT_EQ(play(30, {.walk = -2, .jump = 5}), 30);
  EXPECT_TRUE(is_near(feet(), 2, 1.25));
  play(32);
  EXPECT_TRUE(hero.grounded());
}

TEST_P(Hero, KeepsToAHillAndStandsStillOnIt) {
  add_block(world, {}, Chain{{{-5, 0}, {1, 0}, {5, 3}, {9, 0}, {20, 0}}});
  spawn({});
  play(1);
  EXPECT_EQ(play(45, {.walk = 4}), 0);
  EXPECT_NEAR(real(feet().x), 3, 0.05);
  EXPECT_TRUE(is_near(hero.ground_normal, -0.6, 0.8));
  play(2);
  const Vec2 stop = feet();
  EXPECT_EQ(play(100), 0);
  EXPECT_EQ(feet(), stop);
  EXPECT_EQ(play(120, {.walk = 4}), 0);
  EXPECT_NEAR(real(feet().x), 11, 0.15);
  EXPECT_NEAR(real(feet().y), 0, 1e-4);
}

TEST_P(Hero, CannotClimbASteepSlopeAndSlidesDownIt) {
  add_floor(world);
  add_block(world, {}, Polygon{{{2, 0}, {8, 8}, {8, 0}}});
  spawn({});
  EXPECT_EQ(play(120, {.walk = 4}), 0);
  EXPECT_TRUE(is_near(feet(), GetParam() ? 1.8 : 1.6, 0));
  EXPECT_EQ(contacts(world, hero.body).size(), 2U);
  world.apply(Teleport{hero.body, {5, 5}});
  EXPECT_GT(play(120, {.walk = 4}), 30);
  EXPECT_TRUE(is_near(feet(), GetParam() ? 1.8 : 1.6, 0));
}

TEST_P(Hero, WalksUpAndDownStairsButNotUpAHighStep) {
  for (const Fixed speed : {0.5_fx, 3.0_fx, 12.0_fx}) {
    for (const bool chained : {false, true}) {
      world = World{side_view};
      Chain stairs{{{-50, 0}}};
      for (int step = 0; step < 4; ++step) {
        const Fixed top = step < 3 ? 0.3_fx * (step + 1) : 1.25_fx;
        stairs.points.push_back({step + 1, stairs.points.back().y});
        stairs.points.push_back({step + 1, top});
        if (!chained) add_block(world, {1.5_fx + step, top / 2}, Box{1, top});
      }
      stairs.points.push_back({9, 1.25_fx});
      chained ? add_block(world, {}, stairs) : add_floor(world);
      spawn({});
      const auto ticks = static_cast<int>(400 / real(speed));
      EXPECT_EQ(play(ticks, {.walk = speed}), 0);
      EXPECT_TRUE(is_near(feet(), 3.6, 0.9, 0.004)) << real(speed) << chained;
      EXPECT_EQ(play(ticks, {.walk = -speed}), 0);
      EXPECT_LT(feet().x, -2);
      EXPECT_NEAR(real(feet().y), 0, 1e-4);
    }
  }
}

TEST_P(Hero, FallsOffALedge) {
  add_block(world, {0, -0.5_fx}, Box{2, 1});
  spawn({});
  play(90, {.walk = 3});
  EXPECT_FALSE(hero.grounded());
  EXPECT_LT(feet().y, -3);
}

TEST_P(Hero, RidesAPlatformAndWalksOnIt) {
  for (const Vec2 velocity : {Vec2{2, 3}, Vec2{-2, -8}}) {
    world = World{side_view};
    const BodyId lift = add_kinematic(world, {0, -0.5_fx}, velocity, Box{8, 1});
    spawn({});
    EXPECT_EQ(play(60), 0);
    EXPECT_EQ(play(60, {.walk = 1}), 0);
    EXPECT_EQ(hero.ground, lift);
    EXPECT_TRUE(is_near(feet() - velocity * 2, 1, 0));
  }
}

TEST_P(Hero, JumpsOntoAOneWayPlatformAndDropsThroughIt) {
  const BodyId floor = add_floor(world);
  const BodyId ledge = add_block(world, {0, 2}, Box{4, 0.2_fx});
  world.set(ledge, {.one_way = true});
  spawn({});
  play(1, {.jump = 7});
  play(90);
  EXPECT_EQ(hero.ground, ledge);
  EXPECT_TRUE(is_near(feet(), 0, 2.1));
  play(90, {.drop = true});
  EXPECT_EQ(hero.ground, floor);
  EXPECT_TRUE(is_near(feet(), 0, 0));
}

TEST_P(Hero, RollsBackAndReplaysWithoutItsController) {
  add_block(world, {}, Chain{{{-5, 0}, {1, 0}, {1, 0.2_fx}, {3, 0.2_fx}, {6, 2}, {20, 2}}});
  spawn({});
  play(25, {.walk = 3});
  const Character saved_hero = hero;
  const Checkpoint saved{world};
  const auto go_on = [&] {
    play(50, {.walk = 4});
    play(70, {.walk = 2, .jump = 3});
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

TEST_P(Hero, RefusesBadInputAndLeavesADisabledBodyBe) {
  spawn({});
  const auto field_at_fault = [&](Character character, const CharacterInput& input) -> std::string {
    try {
      drive_character(world, character, input);
    } catch (const Error& error) {
      return error.field();
    }
    return "none";
  };
  const BodyId crate = world.add({.shape = ball});
  world.apply(SetEnabled{hero.body, false});
  const uint64_t hash = world.hash();
  EXPECT_EQ(field_at_fault({}, {}), "body");
  EXPECT_EQ(field_at_fault({crate}, {}), "body");
  EXPECT_EQ(field_at_fault({hero.body, 2}, {}), "max_slope");
  EXPECT_EQ(field_at_fault({hero.body, 1, -1}, {}), "step_height");
  EXPECT_EQ(field_at_fault(hero, {.walk = 200'000}), "walk");
  EXPECT_EQ(field_at_fault(hero, {.jump = -1}), "jump");
  EXPECT_EQ(field_at_fault(hero, {.walk = 1}), "none");
  EXPECT_EQ(world.hash(), hash);
}

}  // namespace
}  // namespace fixstep::game
