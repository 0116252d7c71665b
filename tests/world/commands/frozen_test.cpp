#include "support/game_scenes.hpp"

namespace fixstep::game {
namespace {

TEST(Frozen, ABodyGoesOnAsItWas) {
  for (const Response response : {Response::Impulse, Response::Slide}) {
    const auto play = [&](int frozen_ticks) {
      World world{side_view};
      const BodyId body = add_mover(world, {}, {3, 5}, Box{1, 1}, response);
      world.set(body, {.angular_velocity = 2, .vertical_velocity = 1});
      run(world, 10);
      const Vec2 before = position(world, body);
      if (frozen_ticks != 0) world.set(body, {.frozen = true});
      run(world, frozen_ticks);
      EXPECT_EQ(position(world, body), before);
      if (frozen_ticks != 0) world.set(body, {.frozen = false});
      run(world, 10);
      return world.state(body);
    };
    EXPECT_EQ(play(0), play(45));
  }
}

TEST(Frozen, ABodyIsImmovableAndStaysInItsSensor) {
  World world{{.restitution_override = 1}};
  add_zone(world, {}, Box{0.2_fx, 0.2_fx});
  const BodyId victim = world.add({.shape = ball});
  const BodyId thrown = world.add({.position = {-3, 0}, .velocity = {6, 0}, .shape = ball});
  run(world, 1);
  world.set(victim, {.frozen = true});
  EXPECT_EQ(types(run(world, 59)), (Types{EventType::ContactBegin, EventType::ContactEnd}));
  EXPECT_EQ(position(world, victim), Vec2{});
  EXPECT_TRUE(is_near(world.state(thrown).velocity, -6, 0));
}

}  // namespace
}  // namespace fixstep::game
