#include <algorithm>

#include "fixstep/checkpoint.hpp"
#include "support/cloth.hpp"

namespace fixstep::test {
namespace {

BodyDef any_puck(Random& random, size_t place) {
  const size_t row = place / 5;
  BodyDef puck{.position = xy(0.12 * static_cast<double>(place % 5), 0.12 * static_cast<double>(row) - 0.2),
               .velocity = place % 3 == 0 ? xy(uniform(random, -3, 3), uniform(random, -3, 3)) : Vec2{},
               .shape = Circle{fx(place % 4 == 0 ? uniform(random, 0.02, 0.06) : 0.06)}};
  puck.restitution = fx(uniform(random, 0.3, 1));
  puck.friction = fx(place % 2 == 0 ? 0.2 : 0);
  puck.ground_friction = fx(uniform(random, 0.3, 1.5));
  return puck;
}

// With SIMD off, every tick runs all the stages.
TEST(ClearDiscs, SkippingStagesChangesNoBitAndNoEvent) {
  int skipped = 0;
  for (uint64_t seed = 0; seed < 60; ++seed) {
    Random random{seed};
    WorldSettings settings{.tick_rate = seed % 2 == 0 ? 20U : 60U, .sleep = seed % 5 != 0};
    if (seed % 7 < 2)
      settings.bounds = Bounds{xy(-1, -0.5), xy(1, 0.5), seed % 7 == 0 ? BoundsMode::Clamp : BoundsMode::Eject};
    World world{settings};
    world.add_all(cushions());
    world.add({.type = BodyType::Static, .position = xy(1.1, 0.5), .shape = Circle{fx(0.2)}, .pocket = true});
    world.add({.type = BodyType::Static, .position = xy(-0.5, 0.3), .shape = Box{fx(0.2), fx(0.1)}, .sensor = true});
    world.add({.type = BodyType::Static, .position = xy(-0.6, -0.3), .angle = 1, .shape = Box{fx(0.3), fx(0.05)}});
    for (const Response response : {Response::Push, Response::Slide}) {
      const Vec2 place = xy(0.8, response == Response::Push ? -0.2 : 0.1);
      if (seed % 3 == 0) world.add({.position = place, .shape = Circle{fx(0.08)}, .response = response});
    }
    std::vector<BodyId> pucks;
    for (size_t place = 0; place < 2 + seed % 19; ++place) pucks.push_back(world.add(any_puck(random, place)));
    World plain = world.clone();
    plain.set_simd(false);
    world.set_profiling(true);
    for (int tick = 0; tick < 400; ++tick) {
      const Vec2 flick = xy(uniform(random, -4, 4), uniform(random, -2, 2));
      if (tick % 90 == 89) {
        const Checkpoint checkpoint{world};
        for (int other = 0; other < 40; ++other) world.step();
        checkpoint.restore(world);
      }
      for (World* each : {&world, &plain}) {
        if (tick % 70 == 69) each->set_velocity(pucks[tick % pucks.size()], flick);
        if (tick == 150) each->apply(Teleport{pucks[0], each->state(pucks[1]).position + xy(0.07, 0)});
        if (tick == 220) each->apply(SetBody{pucks[1], {.shape = Circle{fx(0.15)}}});
        if (tick == 260) each->apply(SetWorld{{.tick_rate = 45, .sleep = settings.sleep}});
        if (tick == 300) each->add(wall(-0.2, 0, 0.05, 0.8, 0.5));
        each->step();
      }
      ASSERT_EQ(world.hash(), plain.hash()) << "seed " << seed << ", tick " << tick;
      ASSERT_TRUE(std::ranges::equal(world.events(), plain.events())) << "seed " << seed << ", tick " << tick;
      skipped += world.profile().awake_bodies != 0 && world.profile().find_pairs_ns == 0 ? 1 : 0;
    }
  }
  EXPECT_GT(skipped, 4000);
}

}  // namespace
}  // namespace fixstep::test
