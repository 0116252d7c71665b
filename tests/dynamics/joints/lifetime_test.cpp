#include <array>

#include "fixstep/checkpoint.hpp"
#include "rigs.hpp"

namespace fixstep::rig {
namespace {

constexpr std::array all_types{JointType::Distance, JointType::Rope,  JointType::Revolute, JointType::Prismatic,
                               JointType::Weld,     JointType::Wheel, JointType::Target};

/// A swinging pair of bodies for each type of joint. Returns the lower ones.
std::vector<BodyId> add_mobile(World& world, Vec2 origin) {
  std::vector<BodyId> ends;
  for (const JointType type : all_types) {
    origin.x += 10;
    const BodyId upper = world.add({.position = origin + Vec2{1, 0}, .shape = Box{2, fx(0.2)}});
    const BodyId lower = add_disc(world, origin + Vec2{3, 0}, 0.3, 2);
    world.add_joint({.type = JointType::Revolute, .a = add_post(world, origin), .b = upper, .anchor_b = {-1, 0}});
    world.add_joint({.type = type,
                     .a = type == JointType::Target ? BodyId{} : upper,
                     .b = lower,
                     .anchor_a = {1, 0},
                     .anchor_b = at(-0.5, 0),
                     .target = origin,
                     .frequency = type == JointType::Wheel ? 3 : 0,
                     .lower = -1,
                     .upper = 1,
                     .motor_speed = 1,
                     .max_motor_force = 2,
                     .max_force = 50});
    ends.push_back(lower);
  }
  return ends;
}

TEST(JointSleep, JoinedBodiesSleepAndWakeTogether) {
  World world{sleepy_earth()};
  const BodyId upper = add_disc(world, {0, -1}, 0.1);
  const BodyId lower = add_disc(world, {0, -2}, 0.1);
  const JointId top = world.add_joint({.a = add_post(world), .b = upper});
  world.add_joint({.a = upper, .b = lower});
  run(world, 90);
  ASSERT_TRUE(asleep(world, upper) && asleep(world, lower));
  EXPECT_NEAR(world.reaction(top).force.y.to_double(), 20, 0.01);
  world.remove(top);
  run(world, 60);
  EXPECT_NEAR(world.state(lower).velocity.y.to_double(), -10, 0.01);
}

TEST(JointSleep, ASlowMotorOrAWeakOneStaysAwake) {
  World world;
  const BodyId post = add_post(world);
  const BodyId slow = add_disc(world, {});
  const BodyId weak = add_disc(world, {5, 0}, 1, 2000);
  world.add_joint({.type = JointType::Revolute, .a = post, .b = slow, .motor_speed = fx(1e-4), .max_motor_force = 1});
  world.add_joint({.type = JointType::Revolute,
                   .a = post,
                   .b = weak,
                   .anchor_a = {5, 0},
                   .motor_speed = 1,
                   .max_motor_force = fx(0.1)});
  run(world, 600);
  EXPECT_NEAR(angle_of(world, slow), 1e-3, 1e-5);
  EXPECT_NEAR(spin_of(world, weak), 1e-3, 2e-5);
}

TEST(JointSleep, AMotorAtItsLimitSleepsUntilItIsReversed) {
  World world{sleepy_earth()};
  const BodyId lift = add_disc(world, {});
  const JointId rail = world.add_joint({.type = JointType::Prismatic,
                                        .a = add_post(world),
                                        .b = lift,
                                        .axis = {0, 1},
                                        .upper = 1,
                                        .motor_speed = 1,
                                        .max_motor_force = 100});
  run(world, 120);
  ASSERT_TRUE(asleep(world, lift));
  edit(world, rail, [](JointDef& def) { def.motor_speed = -1; });
  run(world, 30);
  EXPECT_NEAR(y_of(world, lift), 0.5, 0.005);  // It takes 1 / 110 s to get up to speed.
}

TEST(JointSleep, AWeakTargetStaysAwakeAndOneThatHasArrivedSleeps) {
  World world;
  const BodyId barge = add_disc(world, {}, 1, 1000);
  const BodyId cork = add_disc(world, {0, 5});
  world.add_joint({.type = JointType::Target, .b = barge, .target = {10, 0}, .max_force = fx(0.1)});
  world.add_joint({.type = JointType::Target, .b = cork, .target = {1, 5}, .frequency = 2, .damping_ratio = 1});
  run(world, 600);
  EXPECT_NEAR(x_of(world, barge), 1e-4 * 100 / 2, 1e-4);
  EXPECT_TRUE(asleep(world, cork));
  EXPECT_NEAR(x_of(world, cork), 1, 1e-4);
}

TEST(JointSleep, AKinematicPartnerWakesAndCarriesHoweverSlowly) {
  World world{sleepy_earth()};
  const BodyId crane = world.add({.type = BodyType::Kinematic});
  const BodyId load = add_disc(world, {0, -2});
  world.add_joint({.a = crane, .b = load});
  run(world, 90);
  ASSERT_TRUE(asleep(world, load));
  world.set_velocity(crane, at(0, 0.001));
  run(world, 600);
  EXPECT_NEAR(y_of(world, load), -1.99, 2e-4);
}

TEST(JointEdits, RemovingEitherBodyRemovesTheJointAndWakesTheOther) {
  World world{sleepy_earth()};
  const BodyId post = add_post(world);
  const BodyId upper = add_disc(world, {0, -1}, 0.1);
  const BodyId lower = add_disc(world, {0, -2}, 0.1);
  const JointId top = world.add_joint({.a = post, .b = upper});
  world.add_joint({.a = upper, .b = lower});
  world.remove(lower);
  EXPECT_EQ(world.joints(), std::vector{top});
  run(world, 90);
  ASSERT_TRUE(asleep(world, upper));
  world.remove(post);
  EXPECT_TRUE(world.joints().empty());
  run(world, 60);
  EXPECT_NEAR(world.state(upper).velocity.y.to_double(), -10, 1e-6);
}

TEST(JointEdits, JoinedBodiesMeetOnlyIfAsked) {
  for (const bool collide : {false, true}) {
    World world{space()};
    const BodyId wall = world.add({.type = BodyType::Static, .shape = Circle{1}});
    const BodyId ball = world.add({.position = {-3, 0}, .velocity = {6, 0}, .shape = Circle{1}});
    world.add_joint({.type = JointType::Rope, .a = wall, .b = ball, .length = 10, .collide_connected = collide});
    run(world, 60);
    EXPECT_NEAR(x_of(world, ball), collide ? -2 : 3, 0.02);
  }
}

TEST(JointEdits, AnErrorNamesItsFieldAndChangesNothing) {
  World world{earth()};
  const BodyId a = add_post(world);
  const BodyId b = add_disc(world, {1, 0});
  const BodyId gone = add_disc(world, {5, 0});
  const JointId other = world.add_joint({.a = a, .b = b});
  world.add_joint({.name = "taken", .a = a, .b = b});
  world.remove(gone);
  const uint64_t hash = world.hash();
  const auto field_of = [&](const Command& command) -> std::string {
    try {
      world.apply(command);
    } catch (const Error& error) {
      return error.field().substr(error.field().rfind('.') + 1);
    }
    return "no error";
  };
  const std::vector<std::pair<JointDef, std::string>> faults{
      {{.a = b, .b = b}, "b"},
      {{.a = a, .b = gone}, "b"},
      {{.b = b}, "a"},
      {{.type = JointType::Target, .a = a, .b = b}, "a"},
      {{.name = "taken", .a = a, .b = b}, "name"},
      {{.a = a, .b = b, .length = -1}, "length"},
      {{.a = a, .b = b, .axis = {}}, "axis"},
      {{.a = a, .b = b, .lower = 1, .upper = 0}, "upper"},
  };
  for (const auto& [def, field] : faults) {
    EXPECT_EQ(field_of(AddJoint{def}), field);
    EXPECT_EQ(field_of(SetJoint{other, def}), field);
    EXPECT_EQ(world.hash(), hash);
  }
}

TEST(JointBits, RestoringThreadsAndScalarLanesGiveTheSameHash) {
  World world{earth()};
  add_mobile(world, {});
  run(world, 50);
  const Checkpoint saved{world};
  run(world, 150);
  EXPECT_EQ(world.hash(), world.audit_hash());

  World other;
  other.set_threads(3);
  other.set_simd(false);
  saved.restore(other);
  run(other, 150);
  EXPECT_EQ(other.hash(), world.hash());
}

TEST(JointBits, AnOffsetChangesNone) {
  const Vec2 offset = at(1'000'000.3, -2'000'000.7);
  World near{earth()};
  World far{earth()};
  const std::vector<BodyId> ends = add_mobile(near, {});
  add_mobile(far, offset);
  run(near, 200);
  run(far, 200);
  for (const BodyId body : ends) {
    BodyState moved = near.state(body);
    moved.position += offset;
    EXPECT_TRUE(moved == far.state(body)) << body.index;
  }
}

// Most of these joints are absurd. Under a sanitizer this also shows that none of them overflows.
TEST(JointBits, TheEndsOfTheOperatingRangeStayInsideIt) {
  uint64_t seed = 1;
  const auto pick = [&](std::initializer_list<double> values) {
    seed = seed * 6364136223846793005U + 1442695040888963407U;
    return fx(values.begin()[(seed >> 33) % values.size()]);
  };
  const auto point = [&](double most) { return Vec2{pick({0, 0.001, 1, -most, most}), pick({0, -1, -most, most})}; };
  for (size_t trial = 0; trial < 700; ++trial) {
    World world{{.tick_rate = static_cast<uint32_t>(pick({1, 60, 10'000}).to_int()),
                 .substeps = static_cast<uint32_t>(pick({1, 4, 64}).to_int()),
                 .gravity = point(70'000)}};
    const auto add_body = [&](BodyType type) {
      return world.add({.type = type,
                        .position = point(9'000'000),
                        .velocity = point(70'000),
                        .angular_velocity = pick({0, 1, -10'000}),
                        .shape = Circle{pick({0.001, 1, 50'000})},
                        .mass = pick({1e-4, 1, 1e8}),
                        .mask = 0U});
    };
    const BodyId a = add_body(trial % 5 == 0 ? BodyType::Kinematic : BodyType::Dynamic);
    const BodyId b = add_body(trial % 5 == 1 ? BodyType::Kinematic : BodyType::Dynamic);
    const JointType type = all_types[trial % all_types.size()];
    world.add_joint({.type = type,
                     .a = type == JointType::Target ? BodyId{} : a,
                     .b = b,
                     .anchor_a = point(100'000),
                     .anchor_b = point(100'000),
                     .length = pick({0, 1, 4e7}),
                     .reference_angle = pick({0, 100'000}),
                     .target = point(10'000'000),
                     .frequency = pick({0, 0, 0.001, 10'000}),
                     .damping_ratio = pick({0, 1000}),
                     .lower = pick({-100'000, 0}),
                     .upper = pick({0, 100'000}),
                     .motor_speed = pick({-10'000, 1}),
                     .max_motor_force = pick({0, 1e-6, 2e9}),
                     .max_force = pick({0, 1, 2e9})});
    run(world, 4);
    for (const BodyId body : {a, b}) {
      const BodyState state = world.state(body);
      ASSERT_LE(std::hypot(state.velocity.x.to_double(), state.velocity.y.to_double()), 100'000.001) << trial;
      ASSERT_LE(abs(state.angular_velocity), limits::spin) << trial;
    }
    ASSERT_EQ(world.hash(), world.audit_hash()) << trial;
  }
}

}  // namespace
}  // namespace fixstep::rig
