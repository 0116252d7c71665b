#include <gmock/gmock.h>

#include "fixstep/snapshot.hpp"
#include "support/scales.hpp"

namespace fixstep::test {
namespace {

BodyId add_paddle(World& world) { return world.add({.type = BodyType::Kinematic, .shape = Box{2, 1}}); }

TEST(MoveTo, ArrivesToTheBitAndStays) {
  Random random{9};
  for (const uint32_t rate : {1U, 20U, 60U, 144U, 10'000U}) {
    World world{{.tick_rate = rate, .gravity = {0, -10}, .max_speed = 1}};
    const BodyId body = add_paddle(world);
    for (const uint32_t ticks : {1U, 1U, 7U, 100U}) {
      const Vec2 position{random.next_fixed(-3, 3), random.next_fixed(-3, 3)};
      const Fixed angle = random.next_fixed(0, fx(0.9));
      world.apply(MoveTo{body, position, angle, ticks});
      play(world, static_cast<int>(ticks));
      EXPECT_TRUE(world.state(body) == (BodyState{position, angle})) << rate << " " << ticks;
      play(world, 3);
      EXPECT_EQ(world.state(body).position, position);
      EXPECT_TRUE(world.settled());
    }
  }
}

TEST(MoveTo, GoesSteadilyAndTurnsTheShortWay) {
  World world;
  const BodyId body = add_paddle(world);
  world.set(body, {.angle = 3});
  world.apply(MoveTo{body, {6, 0}, -3, 120});
  for (int tick = 0; tick < 120; ++tick) {
    EXPECT_NEAR(look(world, body).vx, 3, 1e-7);
    EXPECT_NEAR(look(world, body).spin, (2 * pi - 6) / 2, 1e-7);
    EXPECT_FALSE(world.settled());
    world.step();
  }
  EXPECT_NEAR(look(world, body).angle, -3, 1e-9);
}

TEST(MoveTo, TakesLongerThanAskedAtTheSpeedLimit) {
  World world{{.tick_rate = 100}};
  const BodyId body = add_paddle(world);
  world.apply(MoveTo{body, {3500, 0}});
  play(world, 3);
  EXPECT_NEAR(look(world, body).x, 3500 * 0.75, 1e-6);
  world.step();
  EXPECT_EQ(look(world, body).x, 3500);
}

TEST(MoveTo, OutlastsASnapshotAFreezeAndANewTickRate) {
  World first;
  const BodyId body = add_paddle(first);
  first.apply(MoveTo{body, {10, 0}, {}, 10});
  play(first, 4);
  World world = load_snapshot(save_snapshot(first));
  EXPECT_EQ(world.hash(), first.hash());
  world.set(body, {.frozen = true});
  play(world, 20);
  world.apply(SetWorld{{.tick_rate = 20}});
  world.set(body, {.frozen = false});
  play(world, 2);
  world.apply(SetWorld{{.tick_rate = 30}});
  world.step();
  EXPECT_NEAR(look(world, body).x, 7, 1e-8);
  play(world, 3);
  EXPECT_TRUE(world.state(body) == (BodyState{{10, 0}}));
}

TEST(MoveTo, ALaterCommandEndsOnlyItsOwnBodysMove) {
  World world{{.defaults = {.mask = 0U}}};
  std::array<BodyId, 6> bodies;
  for (BodyId& body : bodies) {
    body = add_paddle(world);
    world.apply(MoveTo{body, {60, 0}, {}, 60});
  }
  play(world, 10);
  world.apply(SetVelocity{bodies[0], {-6, 0}});
  world.apply(Teleport{bodies[1], {5, 0}});
  world.set(bodies[2], {.type = BodyType::Dynamic});
  world.apply(MoveTo{bodies[3], {-1, 0}});
  world.remove(bodies[4]);
  world.set(bodies[5], {.friction = 1});
  world.step();
  const BodyId heir = add_paddle(world);
  play(world, 59);
  EXPECT_NEAR(look(world, bodies[0]).x, 4, 1e-6);
  EXPECT_EQ(look(world, bodies[1]).x, 5);
  EXPECT_NEAR(look(world, bodies[2]).x, 70, 1e-6);
  EXPECT_EQ(look(world, bodies[3]).x, -1);
  EXPECT_EQ(look(world, heir).x, 0);
  EXPECT_EQ(look(world, bodies[5]).x, 60);
}

TEST(MoveTo, RefusesABodyThatIsNotKinematic) {
  World world;
  const BodyId body = world.add(ball(0, 0));
  EXPECT_THAT(refusal_of(world, [&] { world.apply(MoveTo{body}); }), testing::HasSubstr("body: must be kinematic"));
}

TEST(MoveTo, APlatformThatFollowsACurveCarriesACrate) {
  // It never accelerates by more than 2, which friction of 0.6 can hold.
  at_each_scale([](const GameScale& game) {
    World world = game.side_view();
    BodyDef deck = crate(0, -0.5 * game.meter, 4 * game.meter, game.meter);
    deck.type = BodyType::Kinematic;
    const BodyId platform = world.add(deck);
    const BodyId load = add_stack(world, 1, 0, game.meter)[0];
    play(world, game.ticks(2));
    for (int tick = 1; tick <= game.ticks(3); ++tick) {
      const double way = 1 - std::cos(static_cast<double>(tick) / game.rate);
      const Vec2 next = game.at(2 * way, way - 0.5);
      world.apply(MoveTo{platform, next});
      world.step();
      ASSERT_EQ(world.state(platform).position, next);
    }
    EXPECT_NEAR(look(world, load).x / game.meter, 2 * (1 - std::cos(3)), 0.03);
    EXPECT_NEAR(look(world, load).y / game.meter, 0.5 + 1 - std::cos(3), 0.03);
  });
}

TEST(MoveTo, APaddleStrikesWhatLiesOnItsWay) {
  // A paddle at 600 sends an elastic ball off at twice that.
  World world{{.defaults = {.restitution = 1}}};
  const BodyId paddle = add_paddle(world);
  const BodyId puck = world.add(ball(5, 0, 0.5, 1));
  world.apply(MoveTo{paddle, {10, 0}});
  world.step();
  EXPECT_NEAR(look(world, puck).vx, 1200, 1e-3);
  EXPECT_EQ(look(world, paddle).x, 10);
}

}  // namespace
}  // namespace fixstep::test
