#include "fixstep/snapshot.hpp"
#include <gmock/gmock.h>
#include "base/reflect/digest.hpp"
#include "fixstep/random.hpp"
#include "io/binary/codec_pairs.hpp"
#include "io/snapshot/snapshot_state.hpp"
#include "support/busy_world.hpp"

namespace fixstep::test {
namespace {

using namespace detail;
using Bytes = std::vector<uint8_t>;
using testing::HasSubstr;

std::string refusal(const Bytes& bytes) {
  try {
    load_snapshot(bytes);
    return "loaded";
  } catch (const Error& error) {
    return error.what();
  }
}

TEST(Snapshot, KeepsWhatTheHashLeavesOut) {
  World world{{.cell_size = 3, .defaults = {.mass = 5}}};
  const BodyId body = world.add({.name = "é\n"});
  const World loaded = load_snapshot(save_snapshot(world));
  EXPECT_TRUE(loaded.settings() == world.settings());
  EXPECT_EQ(loaded.find_by_name("é\n"), body);
}

TEST(Snapshot, EqualStatesGiveEqualBytes) {
  const auto build = [](bool detour) {
    World world;
    const BodyId a = world.add({.shape = Circle{detour ? 7 : 1}});
    const BodyId b = world.add({.position = {9, 0}, .shape = Circle{2}});
    if (detour) world.set(b, {.name = "for a while"});
    if (detour) world.set(b, {.name = ""});
    world.set(a, {.shape = Circle{1}});
    world.step();
    return save_snapshot(world);
  };
  EXPECT_EQ(build(false), build(true));
}

TEST(Snapshot, AGridOfLikeBodiesTakesAFewBytesEach) {
  World world;
  for (int i = 0; i < 10'000; ++i) world.add({.position = {i % 100, i / 100}, .shape = Circle{0.25_fx}});
  const Bytes bytes = save_snapshot(world);
  EXPECT_LT(bytes.size(), 20'000U);
  EXPECT_EQ(load_snapshot(bytes).hash(), world.hash());
}

TEST(Snapshot, EveryCutAndEveryFlipIsRefusedAndChangesNothing) {
  const Bytes good = save_snapshot(busy_world_at(50));
  World world = busy_world_at(3);
  const uint64_t hash = world.hash();
  for (size_t at = 0; at < good.size(); ++at) {
    Bytes flipped = good;
    flipped[at] ^= static_cast<uint8_t>(1 << at % 8);
    EXPECT_THROW(load_snapshot(flipped, world), Error) << at;
    EXPECT_THAT(refusal({good.begin(), good.begin() + at}), HasSubstr(at == 0 ? "empty" : "cut short"));
  }
  EXPECT_EQ(world.audit_hash(), hash);
  EXPECT_THAT(refusal({'{', '}'}), HasSubstr("not a snapshot"));
}

TEST(Snapshot, ANewerVersionIsRefusedAndAnotherSimulationOpens) {
  const World world = busy_world_at(5);
  Bytes bytes = frame_snapshot(encode_state(state_of(world)), 77);
  EXPECT_EQ(snapshot_simulation(bytes), 77U);
  EXPECT_EQ(load_snapshot(bytes).bodies(), world.bodies());

  bytes[8] = 2;
  const size_t end = bytes.size() - 8;
  const uint64_t checksum = XXH3_64bits(bytes.data(), end);
  for (size_t at = 0; at < 8; ++at) bytes[end + at] = static_cast<uint8_t>(checksum >> (8 * at));
  EXPECT_THAT(refusal(bytes), HasSubstr("newer format, version 2"));
}

TEST(Snapshot, ALaterSimulationsContactsAreSkippedAndAStackStillStands) {
  World world{presets::rigid()};
  const BodyId floor = world.add({.type = BodyType::Static, .position = {0, -1}, .shape = Box{20, 2}});
  BodyId top;
  for (int level = 0; level < 3; ++level) top = world.add({.position = {0, level + 0.5_fx}, .shape = Box{1, 1}});
  for (int step = 0; step < 300; ++step) world.step();
  ASSERT_TRUE(world.state(top).asleep);

  // A field that this build lacks stands for a later solver's record.
  Bytes contents = encode_state(state_of(world));
  const Bytes block = encode(state_of(world).pairs.contacts);
  const auto start = std::search(contents.begin(), contents.end(), block.begin(), block.end());
  ASSERT_NE(start, contents.end());
  std::fill(start + 4, start + std::ssize(block), uint8_t{2});
  EXPECT_THAT(refusal(frame_snapshot(contents)), HasSubstr("unknown field"));

  World loaded = load_snapshot(frame_snapshot(contents, simulation_number + 1));
  EXPECT_EQ(loaded.state(top).position, world.state(top).position);
  EXPECT_EQ(loaded.hash(), loaded.audit_hash());
  EXPECT_EQ(refusal(save_snapshot(loaded)), "loaded");
  World falling = loaded.clone();
  falling.remove(floor);
  for (int step = 0; step < 300; ++step) {
    loaded.step();
    falling.step();
    EXPECT_TRUE(loaded.events().empty()) << step;
  }
  EXPECT_NEAR(loaded.state(top).position.y.to_double(), 2.5, 0.02);
  EXPECT_TRUE(loaded.state(top).asleep);
  EXPECT_NEAR(falling.state(top).velocity.y.to_double(), -10 * 5, 0.5);
}

TEST(Snapshot, AnImpossibleStateIsRefusedByName) {
  const World world = busy_world_at(100);
  const uint32_t box = world.find_by_name("box0").index;
  const auto refused = [&](const char* name, const std::function<void(State&)>& spoil) {
    State state = state_of(world);
    spoil(state);
    EXPECT_THAT(refusal(frame_snapshot(encode_state(state))), HasSubstr(name));
  };
  refused("tick_rate", [](State& s) { s.settings.tick_rate = 0; });
  refused("bodies.angle", [](State& s) { s.bodies.angle.pop_back(); });
  refused("position", [&](State& s) { s.bodies.center[box].x = Fixed::max(); });
  refused("velocity", [&](State& s) { s.bodies.velocity[box].y = Fixed::min(); });
  refused("bodies.key", [&](State& s) { s.bodies.key[0] = s.bodies.key[box]; });
  refused("bodies.serial", [&](State& s) { s.bodies.serial[0] = s.bodies.serial[box]; });
  refused("flags", [](State& s) { s.bodies.raise(0, body_flag::awake); });
  refused("free_slots", [](State& s) { s.bodies.free_slots.push_back(1000); });
  refused("bodies[1]", [](State& s) { s.bodies.free_slots.push_back(1); });
  refused("joints[1].b", [](State& s) { s.joints.slots[1].def.b.index = 1000; });
  refused("joints[1].impulse", [](State& s) { s.joints.slots[1].impulse[5] = 5'000'000; });
  refused("joints[1].angle", [](State& s) { s.joints.slots[1].angle = -300'000'000; });
  refused("impulse", [](State& s) { s.pairs.contacts[0].impulse[0] = INT64_MAX; });
  refused("joints.free_slots", [](State& s) { s.joints.free_slots = {0, 0}; });
  refused("names no body", [](State& s) { s.pairs.touches.add({{0, 1000}}); });
  refused("with itself", [](State& s) { s.pairs.sensed[s.pairs.sensed.add({{1, 0}})].key.b = 1; });
  refused("color", [](State& s) { s.pairs.contacts[0].color = 200; });
  refused("color: is taken", [](State& s) {
    for (uint32_t row = 0; row < s.pairs.contacts.size(); ++row) s.pairs.contacts[row].color = 0;
  });
  refused("are apart", [&](State& s) { s.bodies.center[box].y += 50; });
  const auto park_with_zone = [&](PairTable<Touch>& table) { table.park(table.add({{1, box}})); };
  refused("are apart", [&](State& s) { park_with_zone(s.pairs.touches); });
  refused("are apart", [&](State& s) { park_with_zone(s.pairs.sensed); });
  refused("older body", [&](State& s) { s.pairs.touches.add({{box, 1}}); });
  refused("UTF-8", [&](State& s) { s.bodies.names.set(box, "caf\xE9"); });
  refused("points", [](State& s) { s.pairs.contacts[0].points = 3; });
  refused("scheduled[0]", [](State& s) { s.scheduled[0].tick = 99; });
}

TEST(Snapshot, JointsUnderTheGreatestStrainLoad) {
  Fixed force;
  Fixed torque;
  for (const uint32_t tick_rate : {1U, 60U, limits::tick_rate}) {
    World world{{.tick_rate = tick_rate}};
    const BodyId post = world.add({.type = BodyType::Static});
    for (const JointType type : {JointType::Distance, JointType::Revolute, JointType::Prismatic, JointType::Weld}) {
      const BodyId body = world.add({.angular_velocity = limits::spin, .shape = Circle{1}, .mass = limits::max_mass});
      world.add_joint({.type = type, .a = post, .b = body, .anchor_b = {50, 0}});
      world.set(body, {.position = {90'000, 90'000 - 20'000 * static_cast<int>(type)}});
    }
    for (int step = 0; step < 10; ++step) {
      world.step();
      ASSERT_EQ(refusal(save_snapshot(world)), "loaded") << tick_rate << ' ' << step;
      for (const Joint& joint : state_of(world).joints.slots) {
        force = max(force, abs(joint.force.x));
        torque = max(torque, abs(joint.torque));
      }
    }
  }
  EXPECT_EQ(force.raw(), Fixed::max().raw());
  EXPECT_EQ(torque.raw(), Fixed::max().raw());
}

TEST(Snapshot, SharedShapesCountOnceForEachBody) {
  World world;
  for (int i = 0; i < 10; ++i) world.add({.type = BodyType::Static, .shape = Chain{{{0, 0}, {1, 0}, {1, 1}}}});
  const Bytes bytes = save_snapshot(world);
  EXPECT_EQ(vertices_in(state_of(world)), 30U);
  EXPECT_NO_THROW(load_snapshot_with(bytes, {.most_vertices = 30}, world));
  EXPECT_THROW(load_snapshot_with(bytes, {.most_vertices = 29}, world), Error);
}

TEST(Snapshot, AFewBytesCannotStandForTooManyVertices) {
  Chain chain;
  for (int x = 0; x < 1000; ++x) chain.points.push_back({x, 0});
  const Traits traits{.shapes = {{chain}}, .type = BodyType::Static};
  State state;
  state.bodies.flags.resize(8001);
  const Bytes bytes = frame_snapshot(encode(state, Tables{{traits}, std::vector<uint32_t>(8001, 1)}));
  EXPECT_THAT(refusal(bytes), HasSubstr("the limit of 8000000 vertices"));
}

// The checksum is made right, so only the reader's own checks stand between these and the step.
TEST(Snapshot, ChangedContentsAreRefusedOrPlayOn) {
  const char* asked = std::getenv("FIXSTEP_SNAPSHOT_ROUNDS");
  const int rounds = asked != nullptr ? std::stoi(asked) : 400;
  Random random{7};
  int played = 0;
  for (const uint64_t tick : {20, 60, 110}) {
    const Bytes good = encode_state(state_of(busy_world_at(tick)));
    for (int round = 0; round < rounds; ++round) {
      Bytes bytes = good;
      const auto at = bytes.begin() + random.next_int(0, std::ssize(bytes) - 1);
      // Bytes added to a varint make it vast, and leave the rest in place.
      if (round % 2 == 0) *at ^= static_cast<uint8_t>(1 << random.next_int(0, 6));
      if (round % 2 == 1)
        bytes.insert(at, static_cast<size_t>(random.next_int(1, 8)), static_cast<uint8_t>(random.next_bits() | 0x80));
      World world;
      try {
        load_snapshot(frame_snapshot(bytes), world);
      } catch (const Error&) {
        continue;
      }
      for (int step = 0; step < 3; ++step) world.step();
      ASSERT_EQ(world.hash(), world.audit_hash()) << tick << ' ' << round;
      ASSERT_EQ(refusal(save_snapshot(world)), "loaded") << tick << ' ' << round;
      ++played;
    }
  }
  EXPECT_GT(played, rounds / 4);
}

}  // namespace
}  // namespace fixstep::test
