#include "fixstep/checkpoint.hpp"
#include "support/game_scenes.hpp"

namespace fixstep::game {
namespace {

constexpr EventType begins = EventType::ContactBegin;
constexpr EventType ends = EventType::ContactEnd;

/// Each reaches 0.5 to the right and 0.5 down.
std::vector<Geometry> shapes() { return {ball, Box{1, 1}, Polygon{{{0.5_fx, 0}, {0, 1}, {-1, 0}, {0, -0.5_fx}}}}; }

/// Its face is at x = 5.
BodyId add_wall(World& world) { return add_block(world, {5.5_fx, 0}, Box{1, 40}); }

TEST(Slider, StopsAtTheEdgeDoesNotCreepAndKeepsReporting) {
  for (const Geometry& shape : shapes()) {
    for (const int speed : {30, 90'000}) {
      World world;
      const BodyId wall = add_wall(world);
      const BodyId body = add_mover(world, {}, {speed, 0}, shape);
      const std::vector<Event> events = run(world, 12);
      ASSERT_EQ(types(events), Types{begins});
      EXPECT_NEAR(real(events[0].time), 4.5 * 60 / speed, 1e-5);
      EXPECT_NEAR(real(events[0].closing_speed), speed, 1e-3);
      EXPECT_TRUE(is_near(events[0].normal, -1, 0));
      const Vec2 stop = position(world, body);
      EXPECT_TRUE(is_near(stop, 4.5, 0, 1e-6));
      EXPECT_EQ(types(run(world, 100)), Types{});
      EXPECT_EQ(position(world, body), stop);
      ASSERT_EQ(contacts(world, body).size(), 1U);
      EXPECT_EQ(contacts(world, body)[0].other.body, wall);
      EXPECT_TRUE(is_near(contacts(world, body)[0].normal, -1, 0));
      world.set_velocity(body, {-5, 0});
      EXPECT_EQ(types(run(world, 5)), Types{ends});
      EXPECT_TRUE(contacts(world, body).empty());
    }
  }
}

TEST(Slider, KeepsItsSpeedAlongTilesAndChains) {
  for (const Geometry& shape : shapes()) {
    for (const bool tiled : {true, false}) {
      World world;
      Chain chain;
      for (int x = -2; x < 25; ++x) {
        if (tiled) add_block(world, {x, -0.5_fx}, Box{1, 1});
        chain.points.push_back({x, 0});
      }
      if (!tiled) add_block(world, {}, chain);
      const BodyId body = add_mover(world, {0, 1}, {10, -7}, shape);
      run(world, 120);
      EXPECT_TRUE(is_near(position(world, body), 20, 0.5));
    }
  }
}

TEST(Slider, GoesOnRoundACorner) {
  World world;
  add_block(world, {5.5_fx, 0}, Box{1, 8});
  const BodyId box = add_mover(world, {}, {9, 3}, Box{1, 1});
  run(world, 120);
  // It clears the wall's end, at y = 4.5, after 1.5 seconds.
  EXPECT_TRUE(is_near(position(world, box), 4.5 + 9 * 0.5, 6, 0.16));
  add_block(world, {0, 100}, Circle{2});
  const BodyId round = add_mover(world, {-4, 100.5_fx}, {5, 0});
  world.remove(box);
  const std::vector<Event> events = run(world, 180);
  EXPECT_EQ(types(events), (Types{begins, ends}));
  EXPECT_GT(position(world, round).x, 4);
  EXPECT_NEAR(real(position(world, round).y), 102.5, 0.01);
}

TEST(Slider, ReportsBothSidesWhenWedged) {
  for (const bool one_chain : {true, false}) {
    World world;
    if (one_chain) {
      add_block(world, {}, Chain{{{0, 3}, {4, 0}, {0, -3}}});
    } else {
      add_block(world, {}, Polygon{{{0, 3}, {4, 0}, {4, 3}}});
      add_block(world, {}, Polygon{{{0, -3}, {4, 0}, {4, -3}}});
    }
    const BodyId body = add_mover(world, {0, 1}, {8, 1});
    run(world, 60);
    const Vec2 stop = position(world, body);
    EXPECT_TRUE(is_near(stop, 4 - 0.5 / 0.6, 0));
    EXPECT_EQ(types(run(world, 60)), Types{});
    EXPECT_EQ(position(world, body), stop);
    const std::vector<BodyContact> sides = contacts(world, body);
    ASSERT_EQ(sides.size(), 2U);
    EXPECT_TRUE(is_near(sides[0].normal + sides[1].normal, -1.2, 0));
    EXPECT_EQ(contacts_of(world, body, {}), (Found{0, 2}));
  }
}

TEST(Slider, WalksOutOfWhatItStartsInButNoDeeper) {
  for (const auto& [x, speed, end] : {std::tuple{5.2_fx, -2, 3.2}, {5.5_fx, -2, 3.5}, {5.5_fx, 2, 7.5}, {5, 2, 5.0}}) {
    for (const Geometry& shape : {Geometry{ball}, Geometry{Box{1, 1}}}) {
      World world;
      add_wall(world);
      const BodyId body = add_mover(world, {x, 0}, {speed, 0}, shape);
      run(world, 60);
      EXPECT_TRUE(is_near(position(world, body), end, 0));
    }
  }
}

TEST(Slider, TwoMeetInTheMiddleAndAFastOneFollowsASlowOne) {
  World world;
  const BodyId left = add_mover(world, {-3, 0}, {500, 0});
  const BodyId right = add_mover(world, {3, 0}, {-500, 0});
  const BodyId fast = add_mover(world, {0, 10}, {9, 0});
  const BodyId slow = add_mover(world, {2, 10}, {1, 0});
  EXPECT_EQ(types(run(world, 60)), (Types{begins, begins}));
  EXPECT_TRUE(is_near(position(world, left), -0.5, 0));
  EXPECT_EQ(position(world, right), -position(world, left));
  EXPECT_TRUE(is_near(position(world, slow), 3, 10));
  EXPECT_TRUE(is_near(position(world, fast), 2, 10));
}

TEST(Slider, StandsOnTheGroundSleepsAndFallsWhenItGoes) {
  World world{side_view};
  const BodyId floor = add_floor(world);
  const BodyId lower = add_mover(world, {0, 2}, {}, Box{1, 1});
  const BodyId upper = add_mover(world, {0, 4}, {}, Box{1, 1});
  EXPECT_EQ(types(run(world, 150)), (Types{begins, begins}));
  EXPECT_TRUE(world.settled());
  EXPECT_TRUE(world.state(lower).asleep && world.state(upper).asleep);
  EXPECT_TRUE(is_near(position(world, upper), 0, 1.5));
  EXPECT_EQ(contacts(world, lower).size(), 2U);
  world.remove(floor);
  run(world, 60);
  EXPECT_TRUE(is_near(position(world, lower), 0, -4.5));
  EXPECT_TRUE(is_near(position(world, upper), 0, -3.5, 0.2));
}

TEST(Slider, GravityDoesNotPileUpOnTheGround) {
  World world{side_view};
  add_floor(world);
  add_wall(world);
  const BodyId body = add_mover(world, {0, 2}, {3, 0});
  run(world, 200);
  EXPECT_EQ(world.state(body).velocity, (Vec2{3, 0}));
  EXPECT_TRUE(is_near(position(world, body), 4.5, 0.5));
}

TEST(Slider, JumpsThroughAOneWayPlatformAndLandsOnIt) {
  for (const auto& [speed, end] : {std::pair{8.0_fx, 2.6}, {6.4_fx, 0.5}}) {
    World world{side_view};
    add_floor(world);
    world.set(add_block(world, {0, 2}, Box{4, 0.2_fx}), {.one_way = true});
    const BodyId body = add_mover(world, {0, 0.5_fx}, {0, speed}, Box{1, 1});
    run(world, 120);
    EXPECT_TRUE(is_near(position(world, body), 0, end));
  }
}

TEST(Slider, AKinematicBodyPushesARowOfSleepers) {
  World world;
  const BodyId first = add_mover(world, {2, 0});
  const BodyId second = add_mover(world, {4, 0});
  run(world, 40);
  ASSERT_TRUE(world.state(first).asleep);
  add_kinematic(world, {}, {6, 0}, Box{1, 4});
  EXPECT_EQ(types(run(world, 60)), (Types{begins, begins}));
  EXPECT_TRUE(is_near(position(world, first), 7, 0));
  EXPECT_TRUE(is_near(position(world, second), 8, 0));
}

TEST(Slider, ACrushDoesNotTakeItIntoAWall) {
  World world;
  add_wall(world);
  const BodyId body = add_mover(world, {2, 0});
  add_kinematic(world, {}, {6, 0}, Box{1, 4});
  run(world, 120);
  EXPECT_TRUE(is_near(position(world, body), 4.5, 0));
}

TEST(Slider, APlatformCarriesItEvenOutOfSleep) {
  for (const Vec2 velocity : {Vec2{2, 0}, Vec2{-1, 3}, Vec2{1, -20}}) {
    World world{side_view};
    const BodyId platform = add_kinematic(world, {0, -0.5_fx}, {}, Box{4, 1});
    const BodyId body = add_mover(world, {0, 0.5_fx});
    run(world, 60);
    ASSERT_TRUE(world.state(body).asleep);
    world.set_velocity(platform, velocity);
    EXPECT_EQ(types(run(world, 60)), Types{});
    EXPECT_TRUE(is_near(position(world, body), real(velocity.x), 0.5 + real(velocity.y)));
  }
}

TEST(Slider, ATurningPaddleSweepsItAlong) {
  World world;
  const BodyId paddle = add_kinematic(world, {}, {}, Box{20, 0.4_fx});
  world.set(paddle, {.angular_velocity = 1});
  const BodyId body = add_mover(world, {3, 1});
  for (int tick = 0; tick < 90; ++tick) {
    world.step();
    const Transform at{{}, world.state(paddle).angle};
    ASSERT_GT(real(separation(Box{20, 0.4_fx}, at, ball, {position(world, body)}).distance), -0.005) << tick;
  }
  EXPECT_GT(position(world, body).y, 3);
}

TEST(Slider, DynamicBodiesSeeItAsKinematic) {
  World world{{.restitution_override = 1}};
  const BodyId body = add_mover(world, {}, {3, 0});
  const BodyId struck = world.add({.position = {2, 0}, .shape = ball});
  run(world, 60);
  EXPECT_TRUE(is_near(position(world, body), 3, 0));
  EXPECT_TRUE(is_near(world.state(struck).velocity, 6, 0));
}

TEST(Bouncer, ReflectsAtFullSpeedManyTimesInATick) {
  World world;
  add_block(world, {}, Chain{{{-1.5_fx, -1.5_fx}, {1.5_fx, -1.5_fx}, {1.5_fx, 1.5_fx}, {-1.5_fx, 1.5_fx}}, true});
  // It has 2 units of room each way: 40.5 across is ten round trips and a half unit, and 6.25 up is three bounces.
  const BodyId body = add_mover(world, {}, {2430, 375}, ball, Response::Bounce);
  EXPECT_EQ(run(world, 1).size(), 2U * (20 + 3));
  EXPECT_TRUE(is_near(position(world, body), 0.5, -0.25));
  EXPECT_EQ(world.state(body).velocity, (Vec2{2430, -375}));
}

TEST(Bouncer, TwoReflectOffEachOtherAndOneComesBackOutOfACorner) {
  World world;
  const BodyId left = add_mover(world, {-2, 50}, {3, 0}, ball, Response::Bounce);
  const BodyId right = add_mover(world, {2, 50}, {-3, 0}, ball, Response::Bounce);
  add_wall(world);
  add_floor(world);
  const BodyId cornered = add_mover(world, {3.5_fx, 1.5_fx}, {2, -2}, ball, Response::Bounce);
  run(world, 60);
  EXPECT_TRUE(is_near(position(world, left), -2, 50));
  EXPECT_EQ(world.state(right).velocity, (Vec2{3, 0}));
  EXPECT_TRUE(is_near(position(world, cornered), 3.5, 1.5));
}

TEST(Bouncer, KeepsItsHeightUnderGravity) {
  World world{side_view};
  add_floor(world);
  const BodyId body = add_mover(world, {0, 3.3_fx}, {}, ball, Response::Bounce);
  run(world, 600);
  const BodyState state = world.state(body);
  EXPECT_NEAR(real(state.position.y) + std::pow(real(state.velocity.y), 2) / 20, 3.3, 0.01);
}

/// Sliders and bouncers in a closed room with a pillar. Every second one is a box.
struct Room {
  World world;
  std::vector<BodyId> movers;
  std::mt19937 random{11};

  explicit Room(const WorldSettings& settings = {}, Vec2 offset = {}) : world(settings) {
    add_block(world, offset, Chain{{{-6, -4}, {0, -6}, {6, -4}, {6, 6}, {-6, 6}}, true});
    add_block(world, offset + Vec2{0, -3}, Circle{1});
    for (int i = 0; i < 32; ++i) {
      const Vec2 place{1.25_fx * (i % 8) - 4.5_fx, 1.25_fx * (i / 8)};
      movers.push_back(add_mover(world, offset + place, {}, shape(i), i % 5 == 0 ? Response::Bounce : Response::Slide));
    }
  }

  static Geometry shape(size_t number) { return number % 2 == 0 ? Geometry{ball} : Geometry{Box{0.9_fx, 0.7_fx}}; }

  std::vector<Event> play(int ticks) {
    const auto any = [&] { return Fixed::ratio(static_cast<int>(random() % 2001) - 1000, 40); };
    for (const BodyId body : movers) world.set_velocity(body, {any(), any()});
    return run(world, ticks);
  }
};

TEST(Movers, NeverOverlapOrLeaveTheRoom) {
  for (const WorldSettings& settings : {WorldSettings{}, side_view}) {
    Room room{settings};
    for (int round = 0; round < 12; ++round) {
      room.play(17);
      for (size_t i = 0; i < room.movers.size(); ++i) {
        const Transform at{position(room.world, room.movers[i])};
        ASSERT_TRUE(contains(Polygon{{{-6, -4}, {0, -6}, {6, -4}, {6, 6}, {-6, 6}}}, {}, at.position));
        ASSERT_GT(real(separation(Circle{1}, {{0, -3}}, Room::shape(i), at).distance), -1e-4);
        for (size_t j = 0; j < i; ++j) {
          const Transform other{position(room.world, room.movers[j])};
          ASSERT_GT(real(separation(Room::shape(i), at, Room::shape(j), other).distance), -1e-4) << round;
        }
      }
    }
  }
}

TEST(Movers, PlayTheSameUnderAnOffsetAnyCellSizeAndARestore) {
  const Vec2 offset{123'456.789_fx, -9'000'000};
  Room plain{side_view};
  Room moved{side_view, offset};
  Room coarse{{.gravity = side_view.gravity, .cell_size = 50}};
  for (int round = 0; round < 6; ++round) {
    const Checkpoint saved{plain.world};
    const std::mt19937 random = plain.random;
    const std::vector<Event> events = plain.play(20);
    EXPECT_EQ(types(moved.play(20)), types(events));
    EXPECT_EQ(coarse.play(20), events);
    ASSERT_EQ(coarse.world.hash(), plain.world.hash());
    for (const BodyId body : plain.movers) ASSERT_EQ(position(moved.world, body) - offset, position(plain.world, body));
    plain.world = World{};
    saved.restore(plain.world);
    plain.random = random;
    EXPECT_EQ(plain.play(20), events);
    ASSERT_EQ(plain.world.hash(), coarse.world.hash());
    ASSERT_EQ(plain.world.hash(), plain.world.audit_hash());
  }
}

}  // namespace
}  // namespace fixstep::game
