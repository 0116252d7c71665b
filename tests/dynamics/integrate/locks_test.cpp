#include "support/scenery.hpp"

namespace fixstep::test {
namespace {

/// It can move only along x.
BodyDef on_rail(BodyDef def, Response response = Response::Impulse) {
  def.lock_y = true;
  def.response = response;
  return def;
}

TEST(Locks, GravityActsOnlyAlongTheFreeAxis) {
  World world{{.gravity = {6, -10}}};
  const BodyId along_x = world.add(on_rail(moving(ball(0, 0), 1, 5)));
  const BodyId along_y = world.add({.position = {0, 50}, .velocity = {5, 1}, .lock_x = true});
  const BodyId pinned = world.add({.position = {0, 90}, .angular_velocity = 2, .lock_x = true, .lock_y = true});
  EXPECT_EQ(world.state(along_x).velocity, xy(1, 0));
  play(world, 60);
  EXPECT_NEAR(look(world, along_x).x, 1 + 6 / 2.0, 1e-6);
  EXPECT_EQ(world.state(along_x).position.y, 0);
  EXPECT_EQ(world.state(along_y).position.x, 0);
  EXPECT_NEAR(look(world, along_y).y, 50 + 1 - 10 / 2.0, 1e-6);
  EXPECT_EQ(world.state(pinned).position, xy(0, 90));
  EXPECT_NEAR(look(world, pinned).angle, 2, 1e-6);
}

TEST(Locks, CommandsLoseTheirLockedPartButKeepItsTorque) {
  World world;
  const BodyId body = world.add(on_rail(weighing(ball(0, 0, 1), 2)));
  world.set_velocity(body, {1, 7});
  EXPECT_EQ(world.state(body).velocity, xy(1, 0));
  // The inertia is m r^2 / 2 = 1.
  world.apply(ApplyImpulse{body, {4, 3}, Vec2{1, 0}});
  EXPECT_EQ(world.state(body).velocity, xy(3, 0));
  EXPECT_NEAR(look(world, body).spin, 3, 1e-6);
  world.apply(ApplyForce{body, {120, 120}});
  world.step();
  EXPECT_EQ(world.state(body).velocity, xy(4, 0));
  EXPECT_EQ(world.state(body).position.y, 0);
}

TEST(Locks, AnExplosionPushesAlongTheFreeAxis) {
  World world;
  const BodyId body = world.add(on_rail(ball(3, 4)));
  world.apply(Explode{.position = {}, .radius = 10, .impulse_per_length = 5});
  EXPECT_NEAR(look(world, body).vx, 3, 1e-6);
  EXPECT_EQ(world.state(body).velocity.y, 0);
}

TEST(Locks, ALockStopsABodyAndItsPendingForceAndUnlockingFreesIt) {
  World world;
  const BodyId body = world.add(moving(ball(0, 0), 1, 2));
  world.apply(ApplyForce{body, {0, 600}});
  world.apply(SetBody{body, {.lock_y = true}});
  world.step();
  EXPECT_EQ(world.state(body).velocity, xy(1, 0));
  EXPECT_EQ(world.state(body).position.y, 0);
  world.apply(SetBody{body, {.velocity = {0, 3}, .lock_y = false}});
  play(world, 60);
  EXPECT_NEAR(look(world, body).y, 3, 1e-6);
}

TEST(Locks, AKinematicBodyIgnoresThem) {
  World world;
  const BodyId body = world.add({.type = BodyType::Kinematic, .velocity = {0, 2}, .lock_y = true});
  play(world, 60);
  EXPECT_NEAR(look(world, body).y, 2, 1e-6);
}

TEST(Locks, APushAcrossALockMovesOnlyTheOtherBody) {
  World world{presets::crowd()};
  const BodyId locked = world.add(on_rail(ball(0, 0), Response::Push));
  const BodyId other = world.add(ball(0, 0.8));
  play(world, 60);
  EXPECT_EQ(world.state(locked).position, Vec2{});
  EXPECT_NEAR(look(world, other).y, 1, 1e-4);
}

TEST(Locks, SlantedPushesPartBodiesAlongTheirRails) {
  World world{presets::crowd()};
  const BodyId lower = world.add(on_rail(ball(-0.1, 0), Response::Push));
  const BodyId upper = world.add(on_rail(ball(0.1, 0.6), Response::Push));
  play(world, 120);
  EXPECT_EQ(world.state(lower).position.y, 0);
  EXPECT_EQ(world.state(upper).position.y, fx(0.6));
  EXPECT_NEAR(look(world, lower).x, -0.4, 1e-3);
  EXPECT_NEAR(look(world, upper).x, 0.4, 1e-3);
}

/// Its face is the line y = x - 5, so a ball of radius 0.5 on the x axis touches it at x = 5 - sqrt(2) / 2.
BodyDef slanted_wall() {
  BodyDef def = wall(5 + std::sqrt(2) / 2, 0, 20, 1);
  def.angle = fx(pi / 4);
  return def;
}

TEST(Locks, ASlantedWallStopsALockedBodyInsteadOfDeflectingIt) {
  for (const Response response : {Response::Push, Response::Slide}) {
    World world;
    world.add(slanted_wall());
    const BodyId body = world.add(on_rail(moving(ball(0, 0), 200, 0), response));
    play(world, 30);
    EXPECT_EQ(world.state(body).position.y, 0);
    world.set_velocity(body, {});
    play(world, 60);
    EXPECT_NEAR(look(world, body).x, 5 - std::sqrt(2) / 2, 1e-3);
  }
}

TEST(Locks, ALockedBouncerTurnsBack) {
  World world;
  world.add(slanted_wall());
  const BodyId body = world.add(on_rail(moving(ball(0, 0), 10, 0), Response::Bounce));
  play(world, 60);
  EXPECT_EQ(world.state(body).velocity, xy(-10, 0));
  EXPECT_EQ(world.state(body).position.y, 0);
  EXPECT_NEAR(look(world, body).x, 2 * (5 - std::sqrt(2) / 2) - 10, 1e-4);
}

TEST(Locks, APlatformCarriesAMoverOnlyAlongItsFreeAxis) {
  World world = side_view();
  world.add({.type = BodyType::Kinematic, .position = xy(0, -0.5), .velocity = {2, 1}, .shape = Box{20, 1}});
  const BodyId rider =
      world.add({.position = xy(0, 0.5), .shape = Box{1, 1}, .response = Response::Slide, .lock_x = true});
  play(world, 60);
  EXPECT_EQ(world.state(rider).position.x, 0);
  EXPECT_NEAR(look(world, rider).y, 1.5, 1e-3);
}

}  // namespace
}  // namespace fixstep::test
