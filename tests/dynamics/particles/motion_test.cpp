#include <cmath>
#include <numbers>

#include "support/particle_worlds.hpp"

namespace fixstep::test::particle_worlds {
namespace {

constexpr double h = 1.0 / 60;
constexpr double radius = 0.05;

/// A world with one system, and its particles' numbers as doubles.
struct Rig {
  World world = with_gravity();
  ParticleSystemId id;

  void add(const ParticleSystemDef& def) { id = add_particle_system(world, def); }
  void add_one(Vec2 position, Vec2 velocity = {}, const ParticleSettings& settings = {}) {
    add({.settings = settings, .particles = {{position, velocity}}});
  }
  BodyId add_static(BodyDef body) {
    body.type = BodyType::Static;
    return world.add(body);
  }
  [[nodiscard]] const Particle& at(uint32_t n) const { return particles(world, id)[n]; }
  [[nodiscard]] double x(uint32_t n = 0) const { return at(n).position.x.to_double(); }
  [[nodiscard]] double y(uint32_t n = 0) const { return at(n).position.y.to_double(); }
  [[nodiscard]] double gap(uint32_t a, uint32_t b) const { return std::hypot(x(a) - x(b), y(a) - y(b)); }
};

class ParticleMotion : public testing::Test, public Rig {};
class ParticleCollision : public testing::Test, public Rig {};

TEST_F(ParticleMotion, FallsByVerletsRule) {
  add_one({}, {3, 0}, {.gravity_scale = 2, .acceleration = {0, 5}});
  run(world, 60);
  EXPECT_NEAR(x(), 3, 1e-6);
  EXPECT_NEAR(y(), -15 * h * h * 60 * 61 / 2, 1e-6);
  EXPECT_NEAR(at(0).velocity.y.to_double(), -15, 1e-6);
}

TEST_F(ParticleMotion, DragIsExponentialAndEndsAtZero) {
  add_one({}, {5, 0}, {.gravity_scale = 0, .linear_damping = 2});
  run(world, 60);
  EXPECT_NEAR(at(0).velocity.x.to_double(), 5 * std::exp(-2.0), 1e-6);
  EXPECT_FALSE(world.settled());
  run(world, 600);
  EXPECT_EQ(at(0).velocity, Vec2{});
  EXPECT_TRUE(world.settled());
}

TEST_F(ParticleMotion, AttractorsFadeAndNeighborsRepel) {
  add({.settings = {.gravity_scale = 0, .attractors = {{{1, 0}, 12, 4}}, .neighbor_radius = 2, .neighbor_strength = -6},
       .particles = {{}, {.position = {10, 0}}, {.position = {10, 1}}, {.position = {20, 0}}, {.position = {20, 0}}}});
  world.step();
  EXPECT_NEAR(at(0).velocity.x.to_double(), 12 * 0.75 * h, 1e-7);
  EXPECT_NEAR(at(1).velocity.y.to_double(), -3 * h, 1e-7);
  EXPECT_EQ(at(1).velocity.x, 0);
  EXPECT_EQ(at(2).velocity, -at(1).velocity);
  EXPECT_NEAR(gap(3, 4), 2 * 6 * h * h, 1e-7);
}

TEST_F(ParticleMotion, APendulumKeepsItsLengthAndPeriod) {
  add({.rope = ParticleRope{{}, {0.1_fx, -2}, 1}, .pins = {{{0}}}});
  const double length = std::hypot(0.1, 2);
  int crossings = 0;
  int ticks = 0;
  for (; crossings < 5; ++ticks) {
    const double before = x(1);
    world.step();
    crossings += before * x(1) <= 0 ? 1 : 0;
    ASSERT_NEAR(gap(0, 1), length, 1e-7);
    ASSERT_FALSE(world.settled());
  }
  EXPECT_NEAR(ticks * h, 2.25 * 2 * std::numbers::pi * std::sqrt(length / 10), 2 * h);
}

TEST(ParticleSprings, SagByTheirFrequencyWhateverTheIterations) {
  for (const uint32_t iterations : {1U, 40U}) {
    Rig rig;
    rig.add({.settings = {.iterations = iterations, .linear_damping = 5},
             .rope = ParticleRope{.to = {0, -1}, .segments = 1, .frequency = 2},
             .pins = {{{0}}}});
    run(rig.world, 400);
    EXPECT_NEAR(rig.gap(0, 1), 1 + 10 / std::pow(4 * std::numbers::pi, 2), 1e-5);
  }
}

TEST_F(ParticleMotion, LinksShareByMassAndActOnlyTheirWay) {
  add({.settings = {.gravity_scale = 0},
       .particles = {{.mass = 3}, {.position = {5, 0}}},
       .links = {{{0}, {1}, LinkType::Strut, 2}, {{0}, {1}, LinkType::Rope, 6}}});
  world.step();
  EXPECT_EQ(gap(0, 1), 5);
  world.apply(AddLink{id, {{0}, {1}, LinkType::Rope, 3}});
  world.step();
  EXPECT_NEAR(x(0), 0.5, 1e-8);
  EXPECT_NEAR(x(1), 3.5, 1e-8);
  world.step();
  EXPECT_NEAR(gap(0, 1), 2, 1e-8);
  EXPECT_NEAR(3 * x(0) + x(1), 5, 1e-7);
}

TEST_F(ParticleMotion, ASlackRopeSettlesInACatenary) {
  // y = cosh(x) is 2 sinh(1) long between -1 and 1, and sags by cosh(1) - 1.
  add({.settings = {.iterations = 200, .linear_damping = 4},
       .rope = ParticleRope{{-1, 0}, {1, 0}, 16, 2.3504_fx},
       .pins = {{{0}}, {{16}}}});
  while (!world.settled() && world.tick() < 900) world.step();
  EXPECT_TRUE(world.settled());
  EXPECT_NEAR(y(8), 1 - std::cosh(1), 0.01);
  EXPECT_NEAR(x(8), 0, 0.01);
}

TEST_F(ParticleMotion, AClothHasItsGridAndHangs) {
  add({.settings = {.linear_damping = 3}, .cloth = ParticleCloth{{}, 3, 2, 4, 3, true}, .pins = {{{0}}, {{3}}}});
  EXPECT_EQ(particle_links(world, id).size(), 3 * 3 + 4 * 2 + 2 * 3 * 2);
  EXPECT_EQ(at(11).position, (Vec2{3, -2}));
  run(world, 300);
  EXPECT_TRUE(world.settled());
  EXPECT_NEAR(y(11), -2, 0.01);
}

TEST_F(ParticleMotion, APinFollowsItsBodyUntilThatIsRemoved) {
  const BodyId arm = world.add({.type = BodyType::Kinematic, .velocity = {1, 0}, .angular_velocity = 1});
  add({.particles = {{.position = {2, 0}, .body = arm}}});
  run(world, 60);
  EXPECT_NEAR(x(), 1 + 2 * std::cos(1), 1e-6);
  EXPECT_NEAR(y(), 2 * std::sin(1), 1e-6);
  const Vec2 velocity = at(0).velocity;
  world.remove(arm);
  world.step();
  EXPECT_FALSE(at(0).pinned);
  EXPECT_EQ(at(0).velocity.x, velocity.x);
}

TEST(ParticleFairness, AnOffsetChangesNoBit) {
  const Vec2 offset{1234567.891_fx, -7654321.123_fx};
  World here = busy_world();
  World there = busy_world(offset);
  run(here, 240);
  run(there, 240);
  for (const ParticleSystemId system : particle_systems(here)) {
    for (const Particle& particle : particles(here, system)) {
      EXPECT_EQ(particles(there, system)[particle.id.index].position, particle.position + offset);
    }
  }
}

TEST_F(ParticleCollision, ComesToRestOnAFloorAndIsLiftedOutGently) {
  add_static({.position = {0, -1}, .shape = Box{20, 2}});
  add({.particles = {{.position = {0, 2}}, {.position = {1, -0.3_fx}}}});
  for (int tick = 0; tick < 90; ++tick) {
    world.step();
    ASSERT_NEAR(y(1), radius, 1e-7);
  }
  EXPECT_NEAR(y(0), radius, 1e-7);
  EXPECT_TRUE(world.settled());
}

TEST_F(ParticleCollision, FrictionStopsItWhereCoulombSays) {
  for (int tile = 0; tile < 10; ++tile)
    add_static({.position = {tile, -0.5_fx}, .shape = Box{1, 1}, .friction = 0.8_fx});
  add_one({0, 0.05_fx}, {6, 0}, {.friction = 0.2_fx});
  run(world, 100);
  EXPECT_NEAR(x(), 36 / (2 * 0.5 * 10) - 6 * h / 2, 0.002);
  EXPECT_NEAR(y(), radius, 1e-7);
  EXPECT_TRUE(world.settled());
}

TEST(ParticleSlopes, HoldOnlyWithinTheAngleOfFriction) {
  for (const Fixed friction : {0.45_fx, 0.55_fx}) {
    Rig rig;
    rig.add_static({.shape = Chain{{{-40, -20}, {40, 20}}}, .friction = friction});
    rig.add_one({0, 0.055_fx}, {}, {.friction = friction});
    run(rig.world, 120);
    const double gain = std::max(0.0, 10 * (0.5 - friction.to_double()) / std::hypot(1, 0.5));
    EXPECT_NEAR(length(rig.at(0).velocity).to_double(), 2 * gain, 1e-4);
  }
}

TEST_F(ParticleCollision, NothingLeavesALoopAtAnySpeedOrPull) {
  const std::vector<Vec2> corners{{-3, -2}, {5, -1}, {1, 4}};
  add_static({.shape = Chain{corners, true}});
  ParticleSystemDef def{.settings = {.iterations = 3, .radius = limits::min_size}};
  def.particles.push_back({.position = {30, -7}, .pinned = true});
  for (uint32_t n = 1; n <= 100; ++n) {
    def.particles.emplace_back();
    if (n % 2 == 0) def.links.push_back({{0}, {n}, LinkType::Distance, n / 2});
  }
  add(def);
  for (int tick = 0; tick < 60; ++tick) {
    for (uint32_t n = 1; n <= 100; ++n) {
      const Vec2 velocity = Rotation::from_angle(n * 7 + tick * 3).rotate({n * n * 9, 0});
      world.apply(SetParticle{id, {n}, {.velocity = velocity}});
    }
    world.step();
    for (uint32_t n = 1; n <= 100; ++n) {
      for (size_t side = 0; side < 3; ++side) {
        const Vec2 edge = corners[(side + 1) % 3] - corners[side];
        ASSERT_GT((cross(edge, at(n).position - corners[side]) / length(edge)).to_double(), 0.00099) << n;
      }
    }
  }
}

TEST_F(ParticleCollision, AFastPaddleSweepsItUpButNotThroughAWall) {
  world.add({.type = BodyType::Kinematic, .position = {-1, 0}, .velocity = {120, 0}, .shape = Box{0.02_fx, 4}});
  add_static({.position = {6, 0}, .shape = Box{0.002_fx, 40}});
  add_one({}, {}, {.gravity_scale = 0});
  world.step();
  EXPECT_NEAR(x(), 1.01 + radius, 1e-6);
  run(world, 10);
  EXPECT_NEAR(x(), 5.999 - radius, 1e-6);
}

TEST_F(ParticleCollision, RidesAPlatform) {
  world.add({.type = BodyType::Kinematic, .velocity = {1, 0.5_fx}, .shape = Box{4, 1}, .friction = 1});
  add_one({0, 0.55_fx}, {1, 0.5_fx}, {.acceleration = {2, 0}, .friction = 1});
  run(world, 120);
  EXPECT_NEAR(x(), 2, 1e-5);
  EXPECT_NEAR(y(), 1.55, 1e-6);
}

TEST_F(ParticleCollision, ARopeDrapesOverAPeg) {
  add_static({.shape = Circle{1}, .friction = 1});
  add({.settings = {.linear_damping = 2, .friction = 1}, .rope = ParticleRope{{-3, 1.1_fx}, {3, 1.1_fx}, 30}});
  while (!world.settled() && world.tick() < 1200) world.step();
  EXPECT_TRUE(world.settled());
  EXPECT_NEAR(y(15), 1 + radius, 0.01);
  EXPECT_NEAR(y(0), -(3 - (1 + radius) * std::numbers::pi / 2), 0.1);
}

TEST_F(ParticleCollision, FiltersAndSensorsLetItThrough) {
  const Box slab{4, 0.2_fx};
  add_static({.position = {0, -1}, .shape = slab, .sensor = true});
  add_static({.position = {0, -2}, .shape = slab, .category = 4});
  add_static({.position = {0, -3}, .shape = slab, .mask = 1});
  add_static({.position = {0, -4}, .shape = slab, .group = 7});
  add_static({.position = {0, -5}, .shape = slab, .scope = 1});
  add_static({.position = {0, -6}, .shape = slab, .enabled = false});
  add_static({.position = {0, -7}, .shape = slab});
  add_one({}, {}, {.category = 2, .mask = 3, .group = 7, .scope = 2});
  run(world, 120);
  EXPECT_NEAR(y(), -6.9 + radius, 1e-6);
}

TEST_F(ParticleCollision, JumpsThroughAOneWayLedgeAndLandsOnIt) {
  add_static({.position = {0, 1}, .shape = Box{4, 0.4_fx}, .one_way = true});
  add_one({}, {0, 7});
  run(world, 180);
  EXPECT_NEAR(y(), 1.2 + radius, 1e-6);
}

TEST_F(ParticleCollision, LeavesBodiesAlone) {
  const BodyId ball = world.add({.shape = Circle{1}, .gravity_scale = 0});
  add_one({0, 3}, {0, -50});
  run(world, 20);
  EXPECT_NEAR(y(), 1 + radius, 1e-6);
  EXPECT_EQ(world.state(ball).position, Vec2{});
}

}  // namespace
}  // namespace fixstep::test::particle_worlds
