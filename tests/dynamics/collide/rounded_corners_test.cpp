#include <gmock/gmock.h>

#include "fixstep/debug_draw.hpp"
#include "fixstep/geometry.hpp"
#include "fixstep/queries.hpp"
#include "support/scales.hpp"

namespace fixstep::test {
namespace {

BodyDef rounded_crate(const GameScale& game, double x, double y, double radius, double friction = 0.6) {
  return {.position = game.at(x, y),
          .shape = Box{game.length(1), game.length(1), game.length(radius)},
          .friction = fx(friction)};
}

TEST(RoundedCorners, ABoxKeepsItsSizeAndAPolygonGrows) {
  const Aabb box = bounding_box(Box{4, 2, fx(0.5)}, {});
  EXPECT_EQ(box.max, xy(2, 1));
  const Aabb wedge = bounding_box(Polygon{{{0, 0}, {3, 0}, {0, 1}}, fx(0.5)}, {});
  EXPECT_EQ(wedge.min, xy(-0.5, -0.5));
  EXPECT_EQ(wedge.max, xy(3.5, 1.5));
}

TEST(RoundedCorners, QueriesMeetTheArc) {
  // The corner's center is at (0.7, 0.7).
  const Box box{2, 2, fx(0.3)};
  const double on_arc = 0.7 + 0.3 / std::sqrt(2);
  EXPECT_NEAR(ray_cast({{2, 2}, {0, 0}}, box, {}).value().point.x.to_double(), on_arc, 1e-8);
  EXPECT_TRUE(contains(box, {}, xy(0.9, 0.9)));
  EXPECT_FALSE(contains(box, {}, xy(0.92, 0.92)));
  EXPECT_NEAR(separation(box, {}, box, {{2, 2}}).distance.to_double(), 0.6 * std::sqrt(2) - 0.6, 1e-8);
  EXPECT_NEAR(shape_cast(box, {{4, 4}}, {0, 0}, box, {}).value().fraction.to_double(), 1 - on_arc / 2, 1e-8);

  World world;
  world.add({.type = BodyType::Static, .shape = box});
  std::array<Neighbor, 1> found;
  ASSERT_EQ(nearest(world, xy(3.7, 4.7), 10, found), 1U);
  EXPECT_NEAR(found[0].distance.to_double(), 5 - 0.3, 1e-8);
}

TEST(RoundedCorners, TheLargestRadiusMakesACapsuleOrACircle) {
  World world{{.defaults = {.density = 100}}};
  const auto mass = [&](const Geometry& shape) { return world.mass(world.add({.shape = shape})).to_double(); };
  EXPECT_NEAR(mass(Box{fx(0.3), fx(0.3), fx(0.15)}), 2.25 * pi, 1e-5);
  EXPECT_NEAR(mass(Box{fx(0.3), 1, fx(0.15)}), 2.25 * pi + 21, 1e-5);
  EXPECT_THAT(refusal_of(world,
                         [&] {
                           mass(Box{3, 1, fx(0.51)});
                         }),
              testing::HasSubstr("shape.corner_radius: must be at most half"));
}

TEST(RoundedCorners, AreDrawnOnTheSurface) {
  struct Outline final : DebugDraw {
    void polygon(std::span<const Vec2> given, const DrawnShape& /*shape*/) override {
      points.assign(given.begin(), given.end());
    }
    std::vector<Vec2> points;
  } outline;
  World world;
  world.add({.position = {10, 0}, .shape = Box{4, 6, 1}});
  draw_world(world, outline);
  double area = 0;
  Vec2 last = outline.points.at(outline.points.size() - 1);
  for (const Vec2 point : outline.points) {
    const double x = std::max(std::abs(point.x.to_double() - 10) - 1, 0.0);
    EXPECT_NEAR(std::hypot(x, std::max(std::abs(point.y.to_double()) - 2, 0.0)), 1, 1e-6);
    area += cross(std::exchange(last, point), point).to_double() / 2;
  }
  EXPECT_NEAR(area, 24 - 4 + pi, pi / 100);
}

TEST(RoundedCorners, AStackStandsAndSleeps) {
  at_each_scale([](const GameScale& game) {
    for (const double radius : {0.02, 0.1, 0.3}) {
      for (const double stagger : {0.0, 0.0005, 0.02}) {
        World world = game.side_view();
        world.add(ground(game.meter));
        BodyId top;
        for (int i = 0; i < 4; ++i) top = world.add(rounded_crate(game, i % 2 * stagger, 0.5 + 1.01 * i, radius));
        play(world, game.ticks(10));
        SCOPED_TRACE(testing::Message() << "radius " << radius << ", stagger " << stagger);
        EXPECT_NEAR(look(world, top).y / game.meter, 3.5, 0.1);
        EXPECT_NEAR(look(world, top).x / game.meter, stagger, 0.03);
        EXPECT_TRUE(look(world, top).asleep);
      }
    }
  });
}

TEST(RoundedCorners, ABulletBouncesOffTheArc) {
  // It meets the corner where the normal is at 45 degrees, and so turns through a right angle.
  World world;
  world.add({.type = BodyType::Static, .shape = Box{2, 2, fx(0.5)}, .restitution = 1});
  const BodyId bullet = world.add(moving(ball(0.5 + 0.6 / std::sqrt(2), 20, 0.1, 1), 0, -3000));
  world.step();
  EXPECT_NEAR(look(world, bullet).vx, 3000, 0.1);
  EXPECT_NEAR(look(world, bullet).vy, 0, 0.1);
}

TEST(RoundedCorners, AFastSpinningCrateStopsAtAThinWall) {
  at_each_scale([](const GameScale& game) {
    World world = game.side_view();
    world.add(wall(10 * game.meter, 0, 0.01 * game.meter, 1000 * game.meter));
    const BodyId thrown = world.add(moving(rounded_crate(game, 0, 0, 0.2), 500 * game.meter, 0, 30));
    play(world, game.ticks(0.5));
    EXPECT_LT(look(world, thrown).x / game.meter, 9.51);
  });
}

TEST(RoundedCorners, NothingCatchesOnAFlatFloorOfTiles) {
  at_each_scale([](const GameScale& game) {
    for (const auto& [even, odd, own] :
         {std::tuple{0.0, 0.0, 0.2}, {0.2, 0.2, 0.0}, {0.2, 0.0, 0.0}, {0.2, 0.2, 0.1}}) {
      World world = game.side_view();
      for (int i = 0; i < 30; ++i) {
        // Each tile's flat top is 1 long.
        const double radius = i % 2 == 0 ? even : odd;
        world.add({.type = BodyType::Static,
                   .position = game.at(i, -0.5),
                   .shape = Box{game.length(1 + 2 * radius), game.length(1), game.length(radius)}});
      }
      const BodyId slider = world.add(moving(rounded_crate(game, 1, 0.5, own, 0), 5 * game.meter, 0));
      play(world, game.ticks(4));
      EXPECT_NEAR(look(world, slider).vx / game.meter, 5, 0.01) << even << " " << odd << " " << own;
    }
  });
}

TEST(RoundedCorners, AnArcThatStandsOutOfTheFloorIsNoSeam) {
  // The floor is level with the center of the arc, which turns a ball that falls on it at 45 degrees.
  World world;
  world.add(ground());
  world.add({.type = BodyType::Static, .position = xy(0, -0.25), .shape = Box{4, fx(2.5), 1}, .restitution = 1});
  const BodyId body = world.add(moving(ball(1 + 1.1 / std::sqrt(2), 3, 0.1, 1), 0, -10));
  play(world, 20);
  EXPECT_NEAR(look(world, body).vx, 10, 0.01);
}

}  // namespace
}  // namespace fixstep::test
