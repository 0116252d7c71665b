#include "support/scales.hpp"

namespace fixstep::test {
namespace {

TEST(Explode, TheImpulseFollowsTheWidthAndFallsOff) {
  // The balls' surfaces are 2, 3.5, 5 and 6 from the blast.
  World world;
  const BodyId near = world.add(weighing(ball(1.5, 2), 2));
  const BodyId halfway = world.add(ball(-4.5, 0, 1));
  const BodyId edge = world.add(ball(0, -5.5));
  const BodyId far = world.add(ball(0, 6.5));
  world.apply(Explode{.radius = 2, .impulse_per_length = 10, .falloff = 3});
  EXPECT_NEAR(look(world, near).vx, 3, 1e-7);
  EXPECT_NEAR(look(world, near).vy, 4, 1e-7);
  EXPECT_NEAR(look(world, near).spin, 0, 1e-7);
  EXPECT_NEAR(look(world, halfway).vx, -10, 1e-7);
  EXPECT_EQ(look(world, edge).speed(), 0);
  EXPECT_EQ(look(world, far).speed(), 0);
  world.apply(Explode{.radius = 6, .impulse_per_length = -1});
  EXPECT_NEAR(look(world, far).vy, -1, 1e-7);
}

TEST(Explode, APlankThatIsHitNearOneEndSpins) {
  // An impulse of 3 x 4 acts 1.5 from the center of an inertia of 6 (16 + 1) / 12.
  World world;
  BodyDef plank = weighing(crate(0, 0, 1, 4), 6);
  plank.angle = half_pi;
  const BodyId body = world.add(plank);
  world.apply(Explode{xy(1.5, -1), 1, 3});
  EXPECT_NEAR(look(world, body).vy, 2, 1e-6);
  EXPECT_NEAR(look(world, body).spin, 12 * 1.5 / 8.5, 1e-6);
}

TEST(Explode, InsideAShapeItPushesTheCentroid) {
  World world;
  const BodyId bomb = world.add(ball(0, 0));
  const BodyId around = world.add(crate(0, 1, 4, 4));
  world.apply(Explode{.impulse_per_length = 2});
  EXPECT_EQ(look(world, bomb).speed(), 0);
  EXPECT_NEAR(look(world, around).vy, 8, 1e-7);
  EXPECT_EQ(look(world, around).spin, 0);
}

TEST(Explode, PassesOverWhatItsFilterOrItsKindExcludes) {
  World world{{.defaults = {.position = {2, 0}, .shape = Circle{1}}}};
  const std::vector<BodyDef> spared{
      {.type = BodyType::Kinematic}, {.enabled = false}, {.sensor = true}, {.category = 2U}, {.scope = 3U}};
  const std::vector<BodyId> bodies = world.add_all(spared);
  const BodyId hit = world.add({.scope = 4U});
  world.apply(Explode{.radius = 5, .impulse_per_length = 1, .mask = 1, .scope = 4});
  for (const BodyId body : bodies) EXPECT_EQ(look(world, body).speed(), 0) << body.index;
  EXPECT_EQ(look(world, hit).vx, 2);
}

TEST(Explode, NeitherTheGridNorTheOrderOfCreationChangesABit) {
  Random random{3};
  std::vector<BodyDef> bodies;
  for (uint64_t key = 1; key <= 200; ++key) {
    const Vec2 place{random.next_fixed(-20, 20), random.next_fixed(-20, 20)};
    const std::vector<Shape> shapes{{Box{2, 1}}, {Circle{1}, {1, 1}}};
    bodies.push_back({.key = key, .position = place, .angle = random.next_fixed(-3, 3), .shapes = shapes});
  }
  World forward{{.cell_size = 1}};
  forward.add_all(bodies);
  std::reverse(bodies.begin(), bodies.end());
  World backward{{.cell_size = 50}};
  backward.add_all(bodies);
  for (World* world : {&forward, &backward}) world->apply(Explode{{1, 2}, 5, 7, 10});
  int moved = 0;
  for (uint64_t key = 1; key <= 200; ++key) {
    const BodyState state = forward.state(forward.find_by_key(key));
    EXPECT_TRUE(state == backward.state(backward.find_by_key(key))) << key;
    moved += state.velocity == Vec2{} ? 0 : 1;
  }
  EXPECT_GT(moved, 50);
}

TEST(Explode, TheLargestBlastStopsAtTheSpeedLimit) {
  World world;
  const std::vector<Shape> shapes(limits::shapes_per_body, {Circle{limits::max_size}});
  const BodyId body = world.add({.position = {limits::coordinate, 0}, .shapes = shapes, .mass = limits::min_mass});
  world.apply(Explode{{-limits::coordinate, 0}, limits::coordinate, limits::force, limits::coordinate});
  EXPECT_NEAR(look(world, body).vx, 100'000, 1e-3);
}

TEST(Explode, WakesACrateAndThrowsItAsHighAsItsSpeedSays) {
  // It leaves at 10, and so rises 10^2 / (2 x 10) in a second.
  at_each_scale([](const GameScale& game) {
    World world = game.side_view();
    world.add(ground(game.meter));
    const BodyId thrown = add_stack(world, 1, 0, game.meter)[0];
    const BodyId distant = add_stack(world, 1, 10 * game.meter, game.meter)[0];
    play(world, game.ticks(2));
    ASSERT_TRUE(look(world, thrown).asleep);
    world.schedule(world.tick(), Explode{game.at(0, -0.5), game.length(1), 10, game.length(2)});
    play(world, game.ticks(1));
    EXPECT_NEAR(look(world, thrown).y / game.meter, 5.5, 0.05);
    EXPECT_TRUE(look(world, distant).asleep);
  });
}

}  // namespace
}  // namespace fixstep::test
