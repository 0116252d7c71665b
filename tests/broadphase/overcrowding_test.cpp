#include "support/scenery.hpp"

namespace fixstep::test {
namespace {

TEST(Overcrowding, HundredsOnOnePointSpreadOverThePlane) {
  for (const Response response : {Response::Push, Response::Impulse}) {
    WorldSettings settings = presets::crowd();
    settings.response = response;
    World world{settings};
    const std::vector<BodyId> units = world.add_all(std::vector(200, ball(0, 0)));
    World scalar = world.clone();
    scalar.set_simd(false);
    play(world, 200);
    play(scalar, 200);
    EXPECT_EQ(world.hash(), scalar.hash());
    Fixed nearest = 9;
    for (const BodyId a : units) {
      EXPECT_LT(length(world.columns().center[a.index]), 60);
      for (uint32_t b = 0; b < a.index; ++b)
        nearest = min(nearest, distance(world.columns().center[a.index], world.columns().center[b]));
    }
    EXPECT_GT(nearest, fx(0.8)) << static_cast<int>(response);
  }
}

}  // namespace
}  // namespace fixstep::test
