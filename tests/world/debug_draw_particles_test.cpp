#include "fixstep/debug_draw.hpp"
#include "io/snapshot/snapshot_state.hpp"
#include "support/particle_worlds.hpp"

namespace fixstep::test::particle_worlds {
namespace {

TEST(ParticleDrawing, ShowsEveryLinkAndLiveParticle) {
  struct Counter : DebugDraw {
    int links = 0;
    int points = 0;
    int pins = 0;
    void link(ParticleSystemId /*system*/, Vec2 /*a*/, Vec2 /*b*/) override { ++links; }
    void particle(ParticleSystemId /*system*/, Vec2 /*center*/, Fixed /*radius*/, bool pinned) override {
      ++(pinned ? pins : points);
    }
  } counter;
  World world = busy_world();
  world.apply(RemoveParticle{sheet, {0}});
  draw_world(world, counter);
  EXPECT_EQ(counter.links, 38 - 2 + 8);
  EXPECT_EQ(counter.points, 23 + 8);
  EXPECT_EQ(counter.pins, 1);
}

}  // namespace
}  // namespace fixstep::test::particle_worlds
