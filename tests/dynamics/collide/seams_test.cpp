#include "support/scenery.hpp"

namespace fixstep::test {
namespace {

enum class Paving : uint8_t { Tiles, TilesOfOneBody, Chain };

/// A smooth way from -20 to 20 along an axis turned by `angle`, under gravity that presses straight on it.
World paved(Paving paving, double angle, double restitution) {
  const Rotation turn = Rotation::from_angle(fx(angle));
  World world{{.gravity = turn.rotate({0, -10})}};
  BodyDef whole{.type = BodyType::Static, .angle = fx(angle), .restitution = fx(restitution)};
  std::vector<Shape> tiles;
  Chain chain;
  for (int i = -20; i <= 20; ++i) {
    tiles.push_back({Box{1, 1}, xy(i, -0.5)});
    chain.points.push_back({i, 0});
  }
  if (paving != Paving::Tiles) {
    whole.shapes = paving == Paving::Chain ? std::vector<Shape>{{chain}} : tiles;
    world.add(whole);
    return world;
  }
  for (const Shape& tile : tiles) {
    whole.position = turn.rotate(tile.offset);
    whole.shape = tile.geometry;
    world.add(whole);
  }
  return world;
}

void cross_the_seams(double height, double restitution) {
  for (const Paving paving : {Paving::Tiles, Paving::TilesOfOneBody, Paving::Chain}) {
    for (const double angle : {0.0, 0.4, pi / 2}) {
      for (const Geometry& shape :
           {Geometry{Circle{fx(0.4)}}, Geometry{Box{fx(0.8), fx(0.8)}}, Geometry{Capsule{2, fx(0.4)}}}) {
        for (const int speed : {2, 15}) {
          const Rotation turn = Rotation::from_angle(fx(angle));
          World world = paved(paving, angle, restitution);
          const BodyId body = world.add({.position = turn.rotate(xy(-15, 0.4 + height)),
                                         .angle = fx(angle),
                                         .velocity = turn.rotate({speed, 0}),
                                         .shape = shape,
                                         .restitution = fx(restitution)});
          play(world, 120);
          SCOPED_TRACE(testing::Message() << "paving " << static_cast<int>(paving) << " angle " << angle << " shape "
                                          << shape.index() << " speed " << speed);
          EXPECT_NEAR(turn.unrotate(world.state(body).velocity).x.to_double(), speed, 0.01);
          EXPECT_NEAR(turn.unrotate(world.state(body).position).y.to_double(), 0.4 + height / 2, 0.02 + height / 2);
        }
      }
    }
  }
}

TEST(Seams, NothingThatSlidesCatches) { cross_the_seams(0, 0); }

TEST(Seams, NothingThatBouncesCatches) { cross_the_seams(0.3, 0.8); }

void slide_into_a_corner(double speed) {
  for (const bool chain : {false, true}) {
    for (const BodyDef& def : {ball(0, 0.5), crate(0, 0.5, 1, 1, 0)}) {
      World world = side_view();
      if (chain) world.add({.type = BodyType::Static, .shape = Chain{{{-5, 0}, {2, 0}, {5, 0}, {5, 1}, {5, 4}}}});
      for (int i = 0; !chain && i < 6; ++i) {
        world.add(wall(i + 0.5, -0.5, 1, 1));
        world.add(wall(5.5, i + 0.5, 1, 1));
      }
      const BodyId body = world.add(moving(def, speed, 0));
      play(world, 60);
      EXPECT_NEAR(look(world, body).x, 4.5, 0.03) << "chain " << chain << " shape " << def.shape->index();
      EXPECT_NEAR(look(world, body).y, 0.5, 0.03) << "chain " << chain << " shape " << def.shape->index();
    }
  }
}

TEST(Seams, AConcaveCornerStillStops) { slide_into_a_corner(29); }

TEST(Seams, AConcaveCornerStopsWhatArrivesAsTheTickEnds) { slide_into_a_corner(30); }

TEST(Seams, AWedgeThatSlidesTipFirstStopsAtAWall) {
  for (const double speed : {3.0, 20.0}) {
    World world = side_view();
    world.add(ground(1, 0));
    world.add(wall(5.25, 2, 0.5, 4));
    const BodyId wedge = world.add({.velocity = xy(speed, 0), .shape = Polygon{{{-1, 0}, {0, 0}, {-1, 1}}}});
    play(world, 180);
    EXPECT_LT(look(world, wedge).x, 5.03) << speed;
  }
}

TEST(Seams, ALoopHoldsFromBothSides) {
  World world;
  world.add({.type = BodyType::Static, .shape = Chain{{{-3, -3}, {3, -3}, {3, 3}, {-3, 3}}, true}, .restitution = 1});
  const BodyId inside = world.add(moving(ball(0, 0, 0.2, 1), 300, 300));
  const BodyId outside = world.add(moving(ball(-9, 0, 0.2, 1), 300, 0));
  play(world, 60);
  EXPECT_LT(std::max(std::abs(look(world, inside).x), std::abs(look(world, inside).y)), 2.81);
  EXPECT_NEAR(look(world, inside).speed(), 300 * std::sqrt(2), 1e-3);
  EXPECT_NEAR(look(world, outside).vx, -300, 1e-5);
}

}  // namespace
}  // namespace fixstep::test
