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

/// Two slanted rows of small balls, in which each meets its twin head-on within the first tick.
std::vector<BodyId> add_two_volleys(World& world, int count, Response response) {
  std::vector<BodyId> left;
  for (int i = 0; i < count; ++i) {
    for (const double side : {1, -1}) {
      BodyDef def = moving(ball(6 * side + 0.06 * i, 6 * side - 0.06 * i, 0.02, 1), -600 * side, -600 * side);
      def.response = response;
      const BodyId body = world.add(def);
      if (side < 0) left.push_back(body);
    }
  }
  return left;
}

TEST(Overcrowding, EachBallOfAVolleyMeetsItsTwin) {
  for (const Response response : {Response::Impulse, Response::Bounce}) {
    World world;
    const std::vector<BodyId> left = add_two_volleys(world, 150, response);
    world.step();
    for (const BodyId body : left) EXPECT_NEAR(look(world, body).vx, -600, 1e-3);
  }
}

TEST(Overcrowding, ABallThatIsDeflectedWithinAVolleyMeetsItsNeighbors) {
  for (const Response response : {Response::Impulse, Response::Bounce}) {
    World world{{.response = response}};
    const double step = 0.1 / std::sqrt(2);
    // A row that flies diagonally. A peg sends its first ball straight back, into one that follows it.
    const auto add = [&](double x, double y) { return world.add(moving(ball(x, y, 0.02, 1), 900, 900)); };
    for (int i = 0; i < 200; ++i) add(step * i, -step * i);
    const BodyId follower = add(-2, -2);
    BodyDef peg = ball(3, 3, 0.02, 1);
    peg.type = BodyType::Static;
    world.add(peg);
    world.step();
    // Along x it goes 15 in all, and turns back at 2 less one and a half contact distances.
    EXPECT_NEAR(look(world, follower).vx, -900, 1e-2);
    EXPECT_NEAR(look(world, follower).x, -9 - 3 * 0.04 / std::sqrt(2), 1e-3);
  }
}

TEST(Overcrowding, AClusterThatFliesAtAnotherHitsIt) {
  for (const size_t count : {20, 200}) {
    World world;
    const std::vector<BodyId> left = world.add_all(std::vector(count, moving(ball(-5, 0), 600, 0)));
    world.add_all(std::vector(count, moving(ball(5, 0), -600, 0)));
    world.step();
    // With no restitution both stop. Had they passed through each other, it would be 600.
    double sum = 0;
    for (const BodyId body : left) sum += look(world, body).vx;
    EXPECT_LT(sum / static_cast<double>(count), 60) << count;
  }
}

}  // namespace
}  // namespace fixstep::test
