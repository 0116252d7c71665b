#include "fixstep/random.hpp"
#include "rigs.hpp"

// Joints with short levers are solved on SIMD lanes, and the others on 64-bit rows. These laws hold for both.
namespace fixstep::rig {
namespace {

/// A row of discs of random sizes and masses that do not collide, each tied to the last by a random joint. It starts
/// level and at rest, with every joint closed.
class RandomChain {
 public:
  RandomChain(World& world, uint64_t seed, int links, double height = 0) : world_(world) {
    Random random{seed};
    const auto between = [&](int low, int high) { return static_cast<double>(random.next_int(low, high)); };
    BodyId last = add_post(world, at(0, height));
    for (int link = 0; link < links; ++link) {
      const Disc disc{between(4, 50) / 100, between(1, 20)};
      const BodyId next = world.add(
          {.position = at(link + 1, height), .shape = Circle{fx(disc.radius)}, .mass = fx(disc.mass), .mask = 0});
      JointDef def{.type = JointType::Revolute, .a = last, .b = next, .anchor_a = at(0.5, 0), .anchor_b = at(-0.5, 0)};
      switch (random.next_int(0, 6)) {
        case 0:
          def.type = JointType::Weld;
          break;
        case 1:
          def.lower = fx(-0.5);
          def.upper = fx(0.25);
          break;
        case 2:
          def.max_motor_force = 2;
          break;
        case 3:
          def = {.type = JointType::Distance, .a = last, .b = next, .anchor_a = at(0.1, 0)};
          break;
        case 4:
          def = {.type = JointType::Rope, .a = last, .b = next, .anchor_b = at(-0.1, 0)};
          break;
        default:
          break;
      }
      world.add_joint(def);
      discs_.push_back(disc);
      bodies_.push_back(last = next);
      most_energy_ += 10 * disc.mass * (link + 1);
    }
  }

  /// Under a gravity of 10, over the most that it could lose. It starts at 0.
  [[nodiscard]] double energy() const {
    double sum = 0;
    for (size_t link = 0; link < bodies_.size(); ++link) {
      const BodyState state = world_.state(bodies_[link]);
      const double speed = std::hypot(state.velocity.x.to_double(), state.velocity.y.to_double());
      // A substep moves a body at the velocity that it ends with, so the velocity is that of half a substep ago.
      const double height = (state.position.y - state.velocity.y / (120 * world_.settings().substeps)).to_double();
      const double rim_speed = state.angular_velocity.to_double() * discs_[link].radius;
      sum += discs_[link].mass * (speed * speed / 2 + rim_speed * rim_speed / 4 + 10 * height);
    }
    return sum / most_energy_;
  }
  [[nodiscard]] BodyState end() const { return world_.state(bodies_.back()); }

 private:
  struct Disc {
    double radius;
    double mass;
  };

  World& world_;
  std::vector<Disc> discs_;
  std::vector<BodyId> bodies_;
  double most_energy_ = 0;
};

class JointsAtAnySubsteps : public testing::TestWithParam<uint32_t> {
 protected:
  static WorldSettings with_substeps(WorldSettings settings) {
    settings.substeps = GetParam();
    return settings;
  }
};

INSTANTIATE_TEST_SUITE_P(Any, JointsAtAnySubsteps, testing::Values(1, 2, 3, 4, 8, 16, 32));

TEST_P(JointsAtAnySubsteps, AFallingChainGainsNoEnergy) {
  for (uint64_t seed = 0; seed < 24; ++seed) {
    World world{with_substeps(earth())};
    const RandomChain chain{world, seed, 1 + static_cast<int>(seed % 8)};
    double most = 0;
    for (int tick = 0; tick < 300; ++tick) {
      world.step();
      most = std::max(most, chain.energy());
    }
    EXPECT_LT(most, 1e-3 + 4e-3 / GetParam()) << seed;
  }
}

TEST_P(JointsAtAnySubsteps, AFreeHingeKeepsItsAngularMomentum) {
  for (const double radius : {0.5, 0.05}) {
    World world{with_substeps(space())};
    const BodyId bob =
        world.add({.position = {1, 0}, .velocity = {0, 10}, .angular_velocity = 10, .shape = Circle{fx(radius)}});
    world.add_joint({.type = JointType::Revolute, .a = add_post(world), .b = bob, .anchor_b = {-1, 0}});
    run(world, 600);
    // The angular momentum about the hinge, per unit of mass.
    const BodyState state = world.state(bob);
    const double momentum =
        cross(state.position, state.velocity).to_double() + spin_of(world, bob) * radius * radius / 2;
    EXPECT_NEAR(momentum / (10 + 10 * radius * radius / 2), 1, 2e-3) << radius;
  }
}

TEST_P(JointsAtAnySubsteps, AWhirlingPairKeepsItsMomentum) {
  for (const JointType type : {JointType::Revolute, JointType::Weld, JointType::Distance}) {
    World world{with_substeps(space())};
    const BodyId light = world.add({.velocity = {0, 3}, .shape = Circle{fx(0.5)}, .mass = 1});
    const BodyId heavy = world.add({.position = {2, 0}, .velocity = {0, -1}, .shape = Circle{fx(0.5)}, .mass = 3});
    world.add_joint({.type = type,
                     .a = light,
                     .b = heavy,
                     .anchor_a = {type == JointType::Distance ? 0 : 1, 0},
                     .anchor_b = {-1, 0}});
    run(world, 300);
    EXPECT_NEAR(x_of(world, light) + 3 * x_of(world, heavy), 6, 0.02);
    EXPECT_NEAR(y_of(world, light) + 3 * y_of(world, heavy), 0, 0.02);
  }
}

// A spring is a source of energy, so with one in the island nothing but the joints keeps the light links calm.
TEST(Revolute, TinyLinksOfATautChainStayCalm) {
  for (const double radius : {0.1, 0.02}) {
    World world{earth()};
    BodyId last = add_post(world);
    std::vector<BodyId> links;
    for (int link = 0; link < 6; ++link) {
      const BodyId next = add_disc(world, at(0, -0.5 - link), link < 5 ? radius : 0.5, link < 5 ? 1 : 20);
      world.add_joint({.type = JointType::Revolute,
                       .a = last,
                       .b = next,
                       .anchor_a = at(0, link == 0 ? 0 : -0.5),
                       .anchor_b = at(0, 0.5),
                       .frequency = fx(0.01)});
      links.push_back(last = next);
    }
    world.set_velocity(last, at(0.1, 0));
    run(world, 300);
    // The push gives the weight 0.1 of energy. All of that in one link would be a speed of 0.45.
    for (const BodyId link : links) EXPECT_LT(std::abs(spin_of(world, link)) * radius / std::sqrt(2.0), 0.45) << radius;
    EXPECT_NEAR(x_of(world, last), 0, 0.1) << radius;
  }
}

TEST(JointLanes, GiveTheSameBitsWithoutSimdAndOnThreads) {
  const auto hash_with = [](bool simd, uint32_t threads) {
    World world{earth()};
    world.set_simd(simd);
    world.set_threads(threads);
    for (uint64_t seed = 0; seed < 300; ++seed) RandomChain{world, seed, 8, 20.0 * static_cast<double>(seed)};
    run(world, 40);
    return world.hash();
  };
  const uint64_t plain = hash_with(false, 1);
  EXPECT_EQ(hash_with(true, 1), plain);
  EXPECT_EQ(hash_with(true, 3), plain);
}

// A batch skips the rows that none of its joints has, so a joint must not feel which others share its batch.
TEST(JointLanes, AChainChangesNoBitOfAnother) {
  for (uint64_t seed = 0; seed < 20; ++seed) {
    World alone{earth()};
    World crowded{earth()};
    for (uint64_t other = 1; other < 6; ++other)
      RandomChain{crowded, 100 * seed + other, 6, 50.0 * static_cast<double>(other)};
    const RandomChain first{alone, seed, 5};
    const RandomChain second{crowded, seed, 5};
    run(alone, 90);
    run(crowded, 90);
    EXPECT_EQ(first.end().position, second.end().position) << seed;
    EXPECT_EQ(first.end().angular_velocity, second.end().angular_velocity) << seed;
  }
}

TEST(JointLanes, AHubBearsMoreJointsThanThereAreColors) {
  World world{earth()};
  const BodyId hub = add_disc(world, {}, 0.5, 50);
  const JointId weld = world.add_joint({.type = JointType::Weld, .a = add_post(world), .b = hub});
  for (int spoke = 0; spoke < 50; ++spoke) {
    const BodyId bob = world.add({.position = {0, -1 - spoke}, .shape = Circle{fx(0.25)}});
    world.add_joint({.a = hub, .b = bob});
  }
  run(world, 120);
  EXPECT_NEAR(world.reaction(weld).force.y.to_double(), 10 * (50 + 50), 1);
}

}  // namespace
}  // namespace fixstep::rig
