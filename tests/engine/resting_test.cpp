#include "support/scenery.hpp"

namespace fixstep::test {
namespace {

std::vector<BodyId> add_stack(World& world, int height, double x = 0, double scale = 1) {
  std::vector<BodyId> boxes;
  boxes.reserve(static_cast<size_t>(height));
  for (int i = 0; i < height; ++i) boxes.push_back(world.add(crate(x, (i + 0.5) * scale, scale, scale)));
  return boxes;
}

TEST(Resting, AStackStandsAndSleepsAtAnyScale) {
  for (const double scale : {0.01, 1.0, 100.0}) {
    World world{{.gravity = xy(0, -10 * scale), .settle_speed = fx(0.01 * scale)}};
    world.add(ground(scale));
    const BodyId top = add_stack(world, 10, 0, scale).back();
    play(world, 400);
    EXPECT_NEAR(look(world, top).x / scale, 0, 0.02) << scale;
    EXPECT_NEAR(look(world, top).y / scale, 9.5, 0.1) << scale;
    EXPECT_TRUE(look(world, top).asleep) << scale;
    EXPECT_TRUE(world.settled());
  }
}

TEST(Resting, ALightBoxBearsAHundredTimesItsMass) {
  World world = side_view();
  world.add(ground());
  world.add(crate(0, 0.5));
  const BodyId heavy = world.add(weighing(crate(0, 1.5), 100));
  play(world, 400);
  EXPECT_NEAR(look(world, heavy).y, 1.5, 0.06);
  EXPECT_NEAR(look(world, heavy).x, 0, 0.02);
  EXPECT_LT(look(world, heavy).speed(), 0.01);
}

World slope(double angle, double friction) {
  World world{{.gravity = xy(10 * std::sin(angle), -10 * std::cos(angle))}};
  world.add(ground(1, friction));
  return world;
}

TEST(Resting, ADiscRollsDownASlopeAtTwoThirdsOfTheFall) {
  World world = slope(0.3, 0.6);
  const BodyId disc = world.add(ball(0, 0.5, 0.5, 0, 0.6));
  play(world, 120);
  EXPECT_NEAR(look(world, disc).vx, 2 * 10 * std::sin(0.3) * 2 / 3, 0.04);
  EXPECT_NEAR(look(world, disc).spin * -0.5, look(world, disc).vx, 0.02);
}

TEST(Resting, ABoxHoldsOrSlidesByCoulombsLaw) {
  for (const double friction : {0.0, 0.2, 0.4, 0.45, 2.0}) {
    World world = slope(0.4, friction);
    const BodyId box = world.add(crate(0, 0.25, 1, 0.5, friction));
    play(world, 120);
    const double acceleration = std::max(0.0, 10 * (std::sin(0.4) - friction * std::cos(0.4)));
    EXPECT_NEAR(look(world, box).x, 2 * acceleration, 0.01 + 0.03 * acceleration) << friction;
  }
}

TEST(Resting, FrictionFollowsTheMixingRule) {
  for (const auto& [rule, friction] :
       {std::pair{Mixing::Average, 0.5}, {Mixing::Min, 0.2}, {Mixing::Max, 0.8}, {Mixing::Multiply, 0.16}}) {
    World world{{.gravity = xy(0, -10), .friction_mixing = rule}};
    world.add(ground(1, 0.2));
    const BodyId box = world.add(moving(crate(0, 0.25, 1, 0.5, 0.8), 4, 0));
    play(world, 200);
    EXPECT_NEAR(look(world, box).x, 16 / (20 * friction), 0.06) << friction;
  }
}

TEST(Resting, BodiesInsideEachOtherPartGently) {
  for (const double overlap : {0.1, 0.6, 0.95}) {
    World world;
    const BodyId a = world.add(crate(0, 0));
    const BodyId b = world.add(crate(1 - overlap, 0));
    play(world, 120);
    EXPECT_GT(look(world, b).x - look(world, a).x, 0.97) << overlap;
    EXPECT_LT(look(world, b).speed(), 1) << overlap;
  }
}

TEST(Resting, ABouncingBallComesToRest) {
  for (const double restitution : {0.3, 0.8, 0.95}) {
    World world = side_view();
    world.add(wall(0, -0.5, 20, 1, restitution));
    const BodyId body = world.add(ball(0, 3, 0.5, restitution));
    play(world, 2400);
    EXPECT_TRUE(look(world, body).asleep) << restitution;
    EXPECT_NEAR(look(world, body).y, 0.5, 0.01);
  }
}

TEST(Resting, AnElasticBallKeepsItsHeightForFiftyBounces) {
  World world = side_view();
  world.add(wall(0, -0.5, 20, 1, 1));
  const BodyId body = world.add(ball(0, 2.5, 0.5, 1));
  EXPECT_GE(count_of(play(world, 3900), EventType::ContactBegin), 50);
  EXPECT_NEAR(look(world, body).y + std::pow(look(world, body).vy, 2) / 20, 2.5, 0.02);
}

TEST(Resting, AShotTopplesASleepingStack) {
  World world = side_view();
  world.add(ground());
  const BodyId top = add_stack(world, 6).back();
  play(world, 200);
  ASSERT_TRUE(look(world, top).asleep);
  const BodyId shot = world.add(weighing(moving(ball(-5, 2.6, 0.3), 80, 0), 3));
  play(world, 6);
  EXPECT_LT(look(world, shot).vx, 65);
  play(world, 240);
  EXPECT_LT(look(world, top).y, 5);
  EXPECT_GT(look(world, top).y, 0.45);
}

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

TEST(OneWay, LetsABodyUpAndThenBearsIt) {
  for (const BodyDef& def : {ball(0, -2), crate(0, -2)}) {
    // The slower jump peaks while the body is still inside the platform.
    for (const double jump : {10.0, 6.0}) {
      World world = side_view();
      BodyDef platform = wall(0, -0.1, 6, 0.2);
      platform.one_way = true;
      world.add(platform);
      const BodyId body = world.add(moving(def, 0, jump));
      play(world, 180);
      EXPECT_NEAR(look(world, body).y, jump == 10 ? 0.5 : -2 + 3 * jump - 45, 0.02) << def.shape->index();
    }
  }
}

TEST(Kinematic, CarriesItsLoadHoweverSlowly) {
  for (const double speed : {1.0, 0.002}) {
    for (const bool lifts : {false, true}) {
      World world = side_view();
      BodyDef deck = ground();
      deck.type = BodyType::Kinematic;
      const BodyId platform = world.add(deck);
      const BodyId top = add_stack(world, 2).back();
      play(world, 120);
      const Reading before = look(world, top);
      ASSERT_TRUE(before.asleep);
      world.set_velocity(platform, lifts ? xy(0, speed) : xy(speed, 0));
      play(world, 600);
      EXPECT_NEAR(lifts ? look(world, top).y - before.y : look(world, top).x - before.x, 10 * speed, 0.3 * speed)
          << speed << ' ' << lifts;
    }
  }
}

TEST(Kinematic, WakesAndPushesWhatItReaches) {
  for (const Response response : {Response::Impulse, Response::Push}) {
    for (const double speed : {2.0, 0.005}) {
      WorldSettings settings = presets::flick();
      settings.response = response;
      World world{settings};
      BodyDef ram = moving(crate(-1 - 2 * speed, 0), speed, 0);
      ram.type = BodyType::Kinematic;
      const BodyId pusher = world.add(ram);
      const BodyId puck = world.add(ball(0, 0));
      play(world, 1200);
      EXPECT_NEAR(look(world, pusher).x, 18 * speed - 1, 1e-5);
      EXPECT_GT(look(world, puck).x, 18 * speed - 0.04) << speed << ' ' << static_cast<int>(response);
    }
  }
}

TEST(Sleep, LosingASupportWakesAllThatRestedOnIt) {
  const std::vector<std::function<Command(BodyId)>> ways{[](BodyId body) { return RemoveBody{body}; },
                                                         [](BodyId body) {
                                                           return Teleport{body, {500, 0}};
                                                         },
                                                         [](BodyId body) {
                                                           return SetFilter{body, {}, 0U};
                                                         },
                                                         [](BodyId body) {
                                                           return SetEnabled{body, false};
                                                         },
                                                         [](BodyId body) {
                                                           return SetShapeEnabled{body, 0, false};
                                                         },
                                                         [](BodyId body) {
                                                           return SetBody{body, {.shape = Box{1, fx(0.01)}}};
                                                         }};
  for (size_t way = 0; way < ways.size(); ++way) {
    for (const bool floor_goes : {false, true}) {
      World world = side_view();
      const BodyId floor = world.add(ground());
      const std::vector<BodyId> stack = add_stack(world, 3);
      const BodyId bystander = add_stack(world, 1, 20).back();
      play(world, 200);
      ASSERT_TRUE(look(world, stack.back()).asleep);
      world.apply(ways[way](floor_goes ? floor : stack[0]));
      play(world, 25);
      EXPECT_LT(look(world, stack.back()).y, 2.1) << way << ' ' << floor_goes;
      EXPECT_EQ(look(world, bystander).asleep, !floor_goes);
    }
  }
}

TEST(Sleep, ATurnOfGravityWakesASleeper) {
  World world = side_view();
  world.add(ground());
  const BodyId box = world.add(crate(0, 0.5));
  play(world, 100);
  ASSERT_TRUE(look(world, box).asleep);
  world.apply(SetGravity{{0, 10}});
  play(world, 60);
  EXPECT_NEAR(look(world, box).y, 5.5, 0.1);
}

TEST(Sleep, SparesWhatDriftsOrSpeedsUp) {
  World drifting;
  const BodyId slow = drifting.add(moving(ball(0, 0), 0.001, 0));
  play(drifting, 600);
  EXPECT_NEAR(look(drifting, slow).x, 0.01, 1e-6);
  World falling = side_view(0.001);
  const BodyId feather = falling.add(ball(0, 0));
  play(falling, 300);
  EXPECT_FALSE(falling.settled());
  EXPECT_NEAR(look(falling, feather).y, -0.0125, 1e-5);
}

TEST(Sleep, ASettledWorldIsUnsettledByAForce) {
  World world;
  const BodyId body = world.add(ball(0, 0));
  play(world, 60);
  ASSERT_TRUE(world.settled());
  world.apply(ApplyForce{body, {60, 0}});
  EXPECT_FALSE(world.settled());
  world.step();
  EXPECT_NEAR(look(world, body).vx, 1, 1e-8);
}

}  // namespace
}  // namespace fixstep::test
