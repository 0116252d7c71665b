#include <gmock/gmock.h>
#include "fixstep/snapshot.hpp"
#include "io/snapshot/snapshot_state.hpp"
#include "support/busy_world.hpp"

namespace fixstep::test {
namespace {

using namespace detail;
using testing::HasSubstr;

/// "name: field a b" for a world against a changed copy.
std::string difference_after(const std::function<void(World&)>& change, int steps = 0) {
  World a = busy_world();
  World b = busy_world();
  change(b);
  for (int step = 0; step < steps; ++step) {
    a.step();
    b.step();
  }
  const auto found = first_difference(a, b);
  EXPECT_EQ(found.has_value(), a.hash() != b.hash());
  return found ? found->name + ": " + found->field + " " + found->value_a + " " + found->value_b : "same";
}

std::string difference_of(const char* name, const BodyDef& change, int steps = 0) {
  return difference_after([&](World& world) { world.set(world.find_by_name(name), change); }, steps);
}

TEST(Difference, NamesTheBodyAndTheFieldAsASceneDoes) {
  EXPECT_EQ(difference_of("ball5", {.elevation = 0.5_fx}), "ball5: elevation 0 0.5");
  EXPECT_EQ(difference_of("mover", {.position = {30, 7}}), "mover: position [25, 3] [30, 7]");
  EXPECT_EQ(difference_of("ball5", {.mass = 2}), "ball5: mass 1 2");
  EXPECT_EQ(difference_of("ball5", {.shape = Circle{2}}), "ball5: shapes[0].radius 0.4 2");
  EXPECT_EQ(difference_of("ball5", {.shape = Box{1, 1}}), "ball5: shapes[0].type \"circle\" \"box\"");
  EXPECT_EQ(difference_of("ball5", {.inertia = 3}), "ball5: inertia null 3");
  EXPECT_EQ(difference_of("ball5", {.enabled = false}), "ball5: enabled true false");
  EXPECT_EQ(difference_of("ball5", {.name = "other"}), "same");
  EXPECT_EQ(difference_after([](World& w) { w.remove(w.find_by_key(102)); }), "box2: exists true false");
  EXPECT_EQ(difference_after([](World& w) { w.add({.name = "extra"}); }), "extra: exists false true");
}

TEST(Difference, PrefersTheCauseAndTheOlderBody) {
  EXPECT_THAT(difference_of("ball5", {.velocity = {1, 0}}, 1), HasSubstr("ball5: velocity [0, "));
  EXPECT_THAT(difference_of("ball5", {.gravity_scale = 2}, 1), HasSubstr("ball5: gravity_scale"));
  EXPECT_THAT(difference_after([](World& world) {
                world.set(world.find_by_name("ball5"), {.mass = 2});
                world.set(world.find_by_name("box1"), {.elevation = 2});
              }),
              HasSubstr("box1: elevation"));
}

TEST(Difference, ReachesJointsSettingsAndWhatIsWaiting) {
  EXPECT_EQ(difference_after([](World& world) {
              JointDef rod = world.definition(world.find_joint("rod"));
              rod.frequency = 2;
              world.apply(SetJoint{world.find_joint("rod"), rod});
            }),
            "rod: joints[0].frequency 0 2");
  EXPECT_EQ(difference_after([](World& w) { w.apply(SetGravity{{0, -9}}); }), ": world.gravity [0, -10] [0, -9]");
  EXPECT_EQ(difference_after([](World& w) {
              w.schedule(900, SetGravity{{1, 0}});
            }),
            R"(: scheduled[2] null {"tick": 900, "command": {"type": "set_gravity", "value": [1, 0]}})");
  EXPECT_THAT(difference_after([](World& w) {
                w.apply(ApplyForce{w.find_by_key(100), {1, 0}});
              }),
              HasSubstr("loads[0]"));
}

TEST(Difference, NamesTheBodyOfAPairThatDiffers) {
  const World a = busy_world_at(100);
  State state = state_of(a);
  const uint32_t row = state.pairs.contacts.size() - 1;
  ++state.pairs.contacts[row].impulse[0];
  World b;
  restore_state(b, state);
  const auto found = first_difference(a, b);
  ASSERT_TRUE(found);
  EXPECT_EQ(found->body.index, state.pairs.contacts[row].key.a);
  EXPECT_THAT(found->field, testing::AllOf(testing::StartsWith("contacts["), testing::EndsWith("].impulse[0]")));
}

}  // namespace
}  // namespace fixstep::test
