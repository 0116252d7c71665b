#include <gtest/gtest.h>

#include <algorithm>

#include "support/scenery.hpp"

namespace fixstep::test {
namespace {

/// The places of a game of circles, played with its axes scaled by `flip` and created in either order.
std::vector<Vec2> play_circles(uint64_t seed, Vec2 flip, bool backward) {
  Random random{seed};
  const auto flipped = [&](Vec2 v) { return Vec2{v.x * flip.x, v.y * flip.y}; };
  std::vector<BodyDef> defs{wall(-5, 0, 1, 11, 0.9), wall(5, 0, 1, 11, 0.9), wall(0, -5, 11, 1, 0.9),
                            wall(0, 5, 11, 1, 0.9)};
  for (int i = 0; i < 25; ++i) {
    const int row = i / 5;
    defs.push_back(ball(1.6 * (i % 5 - 2), 1.6 * (row - 2), uniform(random, 0.3, 0.7), 0.9, 0.2));
    defs.back().velocity = flipped(random.next_unit_vector() * 12);
    defs.back().mass = random.next_fixed(1, 4);
  }
  for (BodyDef& def : defs) def.position = flipped(*def.position);
  if (backward) std::reverse(defs.begin(), defs.end());
  World world{seed % 2 == 0 ? presets::flick() : presets::crowd()};
  std::vector<BodyId> bodies = world.add_all(defs);
  if (backward) std::reverse(bodies.begin(), bodies.end());
  play(world, 150);
  std::vector<Vec2> places;
  places.reserve(bodies.size());
  for (const BodyId body : bodies) places.push_back(flipped(world.state(body).position));
  return places;
}

TEST(FairPlay, AGameOfCirclesFavorsNoSideAndNoOrder) {
  for (uint64_t seed = 0; seed < 12; ++seed) {
    const std::vector<Vec2> plain = play_circles(seed, {1, 1}, false);
    EXPECT_TRUE(plain == play_circles(seed, {-1, -1}, false)) << "turned, seed " << seed;
    EXPECT_TRUE(plain == play_circles(seed, {-1, 1}, false)) << "mirrored, seed " << seed;
    EXPECT_TRUE(plain == play_circles(seed, {1, 1}, true)) << "reordered, seed " << seed;
  }
}

}  // namespace
}  // namespace fixstep::test
