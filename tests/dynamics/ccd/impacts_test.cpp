#include <gtest/gtest.h>
#include <algorithm>
#include "support/scenery.hpp"

namespace fixstep::test {
namespace {

using namespace literals;

double speed_squared_sum(const World& world) {
  double sum = 0;
  for (const Vec2 velocity : world.columns().velocity)
    sum += std::pow(velocity.x.to_double(), 2) + std::pow(velocity.y.to_double(), 2);
  return sum;
}

TEST(Impacts, FollowNewtonAtTheTrueTime) {
  for (const double restitution : {0.0, 0.3, 1.0}) {
    for (const double mass : {0.001, 1.0, 7.0, 1e6}) {
      World world;
      const BodyId a = world.add(moving(ball(0, 0, 0.5, restitution), 7, 0));
      const BodyId b = world.add(weighing(ball(3, 0, 0.5, restitution), mass));
      play(world, 60);
      const double kept = 7 * (1 - restitution * mass) / (1 + mass);
      EXPECT_NEAR(look(world, a).vx, kept, 1e-5) << restitution << ' ' << mass;
      EXPECT_NEAR(look(world, b).vx, 7 * (1 + restitution) / (1 + mass), 1e-5) << restitution << ' ' << mass;
      EXPECT_NEAR(look(world, a).x, 2 + kept * 5 / 7, 1e-4) << restitution << ' ' << mass;
    }
  }
}

TEST(Impacts, ACradlePassesTheHitToItsLastBall) {
  for (const int count : {4, 300}) {
    World world;
    std::vector<BodyId> balls{world.add(moving(ball(-1.2, 0, 0.5, 1), 5, 0))};
    for (int i = 0; i < count; ++i) balls.push_back(world.add(ball(i, 0, 0.5, 1)));
    play(world, 10);
    for (const BodyId body : balls) ASSERT_NEAR(look(world, body).vx, body == balls.back() ? 5 : 0, 1e-6);
  }
}

TEST(Impacts, ARackSplitsEvenlyAtAnyAngle) {
  for (const double angle : {0.0, 0.3, 1.0, 2.2, -2.9}) {
    const double c = std::cos(angle);
    const double s = std::sin(angle);
    World world;
    world.add(moving(ball(-3 * c, -3 * s, 0.5, 1), 20 * c, 20 * s));
    std::vector<std::vector<BodyId>> rows(5);
    for (size_t row = 0; row < rows.size(); ++row) {
      for (size_t place = 0; place <= row; ++place) {
        const double x = static_cast<double>(row) * std::sqrt(0.75);
        const double y = static_cast<double>(place) - static_cast<double>(row) / 2;
        rows[row].push_back(world.add(ball(x * c - y * s, x * s + y * c, 0.5, 1)));
      }
    }
    play(world, 8);
    for (const auto& row : rows) {
      for (size_t place = 0; place < row.size(); ++place) {
        const Reading left = look(world, row[place]);
        const Reading right = look(world, row[row.size() - 1 - place]);
        EXPECT_NEAR(left.vx * c + left.vy * s, right.vx * c + right.vy * s, 1e-3) << angle;
        EXPECT_NEAR(left.vy * c - left.vx * s, right.vx * s - right.vy * c, 1e-3) << angle;
      }
    }
    EXPECT_GT(look(world, rows[4][0]).speed(), 1);
    EXPECT_NEAR(speed_squared_sum(world), 400, 1e-4);
  }
}

// With masses of 1 and 100^n, the number of hits spells the first n + 1 digits of pi.
TEST(Impacts, ALightBallBetweenAWallAndAHeavyOneCountsPi) {
  for (const auto& [mass, hits] : {std::pair{1.0, 3}, {100.0, 31}, {10'000.0, 314}}) {
    World world;
    world.add(wall(-0.5, 0, 1, 10, 1));
    world.add(ball(1.5, 0, 0.5, 1));
    world.add(weighing(moving(ball(3, 0, 0.5, 1), -4, 0), mass));
    EXPECT_EQ(count_of(play(world, 1200), EventType::ContactBegin), hits);
  }
}

TEST(Impacts, TwoBulletsMeetHeadOn) {
  World world;
  const BodyId a = world.add(moving(ball(-1000, 0, 0.001, 1), 90'000, 0));
  world.add(moving(ball(1000, 0, 0.001, 1), -90'000, 0));
  world.step();
  EXPECT_NEAR(look(world, a).vx, -90'000, 1e-3);
  EXPECT_NEAR(look(world, a).x, -500.002, 1e-4);
}

TEST(Impacts, NoShapeAtAnySpeedOrSpinPassesAThinWall) {
  Random random{1};
  for (const Geometry& shape :
       {Geometry{Circle{fx(0.05)}}, Geometry{Box{2, fx(0.1)}}, Geometry{Capsule{2, fx(0.05)}}}) {
    for (const double speed : {30.0, 1000.0, 90'000.0}) {
      for (const double spin : {0.0, 50.0, 3000.0}) {
        World world;
        world.add(wall(0, 0, 0.02, 100'000, 0.5));
        BodyDef shot = moving(ball(-5, 0, 1, 0.5, 0.3), speed, 0, spin);
        shot.shape = shape;
        shot.angle = fx(uniform(random, -3, 3));
        const BodyId body = world.add(shot);
        play(world, 20);
        EXPECT_LT(look(world, body).x, 0) << "shape " << shape.index() << " speed " << speed << " spin " << spin;
      }
    }
  }
}

TEST(Impacts, FrictionTradesSlidingForSpin) {
  // A disc grips after losing a third of its sliding speed, unless friction times the normal impulse of 6 is less.
  for (const auto& [friction, lost] : {std::pair{1.0, 1.0}, {0.05, 0.3}}) {
    World world;
    world.add(wall(0, -0.5, 100, 1, 1, friction));
    const BodyId body = world.add(moving(ball(0, 1, 0.5, 1, friction), 3, -3));
    play(world, 30);
    EXPECT_NEAR(look(world, body).vx, 3 - lost, 1e-5);
    EXPECT_NEAR(look(world, body).vy, 3, 1e-5);
    EXPECT_NEAR(look(world, body).spin, -4 * lost, 1e-4);
  }
}

TEST(Impacts, AnOffCenterHitTurnsABox) {
  World world;
  const BodyId bar = world.add({.shape = Box{4, 1}, .restitution = 1});
  world.add(moving(ball(1.5, -2, 0.5, 1), 0, 7));
  play(world, 9);
  const double inertia = 17.0 / 12;
  const double impulse = 2 * 7 / (2 + 1.5 * 1.5 / inertia);
  EXPECT_NEAR(look(world, bar).vy, impulse, 1e-4);
  EXPECT_NEAR(look(world, bar).spin, impulse * 1.5 / inertia, 1e-4);
}

TEST(Impacts, AGasKeepsItsEnergy) {
  World world;
  Random random{2};
  add_room(world, 8, 1);
  for (int i = 0; i < 100; ++i) {
    const Vec2 velocity = random.next_unit_vector() * 9;
    const int row = i / 10;
    world.set_velocity(world.add(ball(1.5 * (i % 10) - 7, 1.5 * row - 7, 0.5, 1)), velocity);
  }
  EXPECT_GT(count_of(play(world, 300), EventType::ContactBegin), 1000);
  EXPECT_NEAR(speed_squared_sum(world) / 8100, 1, 1e-6);
}

// Bounds that clamp send every impact through the general solver, however far away they are.
TEST(Impacts, LoneDiscsBounceAsAWaveOfOneWould) {
  Random random{5};
  World plain;
  World bounded{{.bounds = Bounds{{-1000, -1000}, {1000, 1000}, BoundsMode::Clamp}}};
  for (int i = 0; i < 100; ++i) {
    const int row = i / 10;
    BodyDef def = ball(2 * (i % 10), 2 * row, uniform(random, 0.3, 0.9), uniform(random, 0, 1));
    def = weighing(moving(def, uniform(random, -9, 9), uniform(random, -9, 9)), uniform(random, 1, 9));
    if (i % 3 == 1) def.ground_friction = 2;
    if (i % 4 == 1) def.linear_damping = 1;
    plain.add(def);
    bounded.add(def);
  }
  const std::vector<Event> events = play(plain, 60);
  EXPECT_GT(count_of(events, EventType::ContactBegin), 100);
  EXPECT_TRUE(play(bounded, 60) == events);
  for (const BodyId body : plain.bodies()) EXPECT_EQ(plain.state(body), bounded.state(body));
}

TEST(Impacts, RoughTumblingBoxesGainNoEnergy) {
  for (const double restitution : {0.5, 1.0}) {
    World world;
    Random random{3};
    add_room(world, 4, restitution, 0.5);
    for (int i = 0; i < 16; ++i) {
      const int row = i / 4;
      BodyDef def = moving(crate(2 * (i % 4) - 3, 2 * row - 3), 0, 0, uniform(random, -9, 9));
      def.velocity = random.next_unit_vector() * 8;
      def.restitution = fx(restitution);
      world.add(def);
    }
    double least = 1e9;
    for (int tick = 0; tick < 300; ++tick) {
      double energy = speed_squared_sum(world);
      for (const Fixed spin : world.columns().angular_velocity) energy += std::pow(spin.to_double(), 2) / 6;
      ASSERT_LT(energy, least * 1.0001 + 1e-4) << "tick " << tick << " restitution " << restitution;
      least = std::min(least, energy);
      world.step();
    }
  }
}

TEST(Impacts, RestitutionFollowsTheMixingRuleOrTheOverride) {
  const auto rebound = [](const WorldSettings& settings) {
    World world{settings};
    world.add(wall(2, 0, 1, 9, 0.2));
    const BodyId body = world.add(moving(ball(0, 0, 0.5, 0.8), 10, 0));
    play(world, 20);
    return -look(world, body).vx / 10;
  };
  EXPECT_NEAR(rebound({}), 0.5, 1e-6);
  EXPECT_NEAR(rebound({.restitution_mixing = Mixing::Min}), 0.2, 1e-6);
  EXPECT_NEAR(rebound({.restitution_mixing = Mixing::Max}), 0.8, 1e-6);
  EXPECT_NEAR(rebound({.restitution_mixing = Mixing::Multiply}), 0.16, 1e-6);
  EXPECT_NEAR(rebound({.restitution_override = fx(0.95)}), 0.95, 1e-6);
}

TEST(Impacts, BodiesAtTheEndsOfTheRangeBounceTrue) {
  for (const double size : {0.001, 1.0, 40'000.0}) {
    for (const double mass : {1e-4, 1e8}) {
      for (const bool boxes : {false, true}) {
        World world;
        BodyDef def = weighing(moving(ball(-size - 700, 0, size, 1), 100'000, 0), mass);
        if (boxes) def.shape = Box{fx(2 * size), fx(2 * size)};
        const BodyId a = world.add(def);
        def.position = xy(size + 700, 0);
        world.add(moving(def, -100'000, 0));
        world.step();
        EXPECT_NEAR(look(world, a).vx, -100'000, 1) << size << ' ' << mass << ' ' << boxes;
      }
    }
  }
}

TEST(Impacts, AHardHitDoesNotStretchAJoint) {
  World world;
  const BodyId anchor = world.add({.type = BodyType::Static});
  const BodyId bob = world.add(ball(2, 0, 0.25, 1));
  world.add_joint({.a = anchor, .b = bob});
  world.add(moving(ball(1, 0, 0.25, 1), 100, 0));
  for (int tick = 0; tick < 10; ++tick) {
    world.step();
    EXPECT_NEAR(look(world, bob).x, 2, 0.05) << tick;
  }
}

TEST(Impacts, ALightBallThatIsCrushedIntoACornerGainsNoEnergy) {
  World world{{.tick_rate = 10'000, .friction_mixing = Mixing::Min}};
  const Fixed side = 0.015999999_fx;
  world.add({.type = BodyType::Static,
             .shape = Chain{{{-side, -side}, {side, -side}, {side, side}, {-side, side}}, true},
             .friction = 0.48074752_fx});
  BodyDef heavy = moving(crate(-0.008041666, 0, 0.0055999996, 0.0020634339, 0.4830803813), -19.4411468783,
                         85.5831275317, -2684.5823102386);
  BodyDef light = moving(ball(-0.008041666, 0.008041666, 0.0031002988, 0, 0.9245849412), -97.5109790047,
                         -113.5020713212, 1723.968017566);
  heavy.angle = 0.7768486377_fx;
  heavy.gyration_radius = light.gyration_radius = 0.0039999997_fx;
  const std::array<std::pair<BodyId, double>, 2> bodies{
      {{world.add(weighing(heavy, 1e8)), 1e8}, {world.add(light), 1}}};
  const auto energy = [&] {
    double sum = 0;
    for (const auto& [body, mass] : bodies)
      sum += mass * (std::pow(look(world, body).speed(), 2) + std::pow(0.004 * look(world, body).spin, 2)) / 2;
    return sum;
  };
  const double start = energy();
  for (int tick = 0; tick < 12; ++tick) {
    world.step();
    ASSERT_LT(energy(), start * (1 + 1e-6)) << "tick " << tick;
  }
}

TEST(Impacts, AHeavyBallThatIsPinnedStoresUpNoSpeed) {
  World world{{.tick_rate = 1, .substeps = 1, .gravity = {0, -4}}};
  world.add(wall(0, -5, 100, 10));
  world.add(ball(0, 1, 1));
  const BodyId heavy = world.add(weighing(ball(0, 3, 1), 1e8));
  play(world, 20);
  // Falling all the way to the floor gives sqrt(2 * 4 * 2), and it may show one tick's fall besides.
  EXPECT_LT(look(world, heavy).speed(), 4 + 4);
  EXPECT_GT(look(world, heavy).y, 1);
}

TEST(Impacts, ABallThatSlidesDownIntoABumperComesBackNoHigher) {
  World world{{.gravity = {3, -10}, .restitution_mixing = Mixing::Max}};
  world.add(wall(0, -5, 1000, 10));
  world.add(wall(5.5, 10, 2, 19, 1));
  const BodyId body = world.add(ball(0, 1, 1));
  for (int tick = 0; tick < 3000; ++tick) {
    world.step();
    ASSERT_GT(look(world, body).x, -0.01) << "tick " << tick;
  }
}

}  // namespace
}  // namespace fixstep::test
