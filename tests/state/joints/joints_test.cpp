#include "state/joints/joints.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <set>

#include "fixstep/random.hpp"

namespace fixstep::detail {
namespace {

JointDef joint_between(uint32_t a, uint32_t b) { return {.a = {a, 1}, .b = {b, 1}}; }

std::multiset<uint32_t> joints_of(const Joints& joints, uint32_t body) {
  std::multiset<uint32_t> slots;
  joints.for_each_of(body, [&](uint32_t slot, BodyId /*other*/) { slots.insert(slot); });
  return slots;
}

// A search of the hub's list would make removing all its joints quadratic. To show that there is none, the list's first
// link is made to lead straight to the joint: a search would take that shortcut, and change the link.
TEST(JointLists, RemovingAJointOfAHubDoesNotSearchItsList) {
  constexpr uint32_t spokes = 100;
  for (uint32_t removed = 1; removed + 2 < spokes; ++removed) {
    Joints joints;
    for (uint32_t spoke = 0; spoke < spokes; ++spoke) joints.add(joint_between(0, spoke + 1));
    const uint32_t head = joints.first_end[0];
    const uint32_t true_link = std::exchange(joints.next_end[head], 2 * removed);
    joints.remove(removed);
    ASSERT_EQ(std::exchange(joints.next_end[head], true_link), 2 * removed);
    EXPECT_EQ(joints_of(joints, 0).size(), spokes - 1);
    EXPECT_EQ(joints_of(joints, 0).count(removed), 0U);
  }
}

TEST(JointLists, FollowAnyOrderOfAddingChangingAndRemoving) {
  constexpr uint32_t bodies = 5;
  Random random{1};
  const auto below = [&](size_t count) { return static_cast<uint32_t>(random.next_bits() % count); };
  Joints joints;
  for (int edit = 0; edit < 2000; ++edit) {
    const uint32_t a = below(bodies);
    const JointDef def = joint_between(a, (a + 1 + below(bodies - 1)) % bodies);
    const uint32_t slot = below(30);
    if (slot >= joints.slots.size() || joints.slots[slot].serial == 0) {
      joints.add(def);
    } else if (below(3) == 0) {
      joints.replace(slot, def);
    } else {
      joints.remove(slot);
    }
    if (edit % 100 == 0) joints.rebuild_derived();

    for (uint32_t body = 0; body < bodies; ++body) {
      std::multiset<uint32_t> expected;
      for (uint32_t each = 0; each < joints.slots.size(); ++each) {
        const JointDef& held = joints.slots[each].def;
        if (held.a == BodyId{body, 1} || held.b == BodyId{body, 1}) expected.insert(each);
      }
      ASSERT_EQ(joints_of(joints, body), expected) << edit;
    }
  }
}

/// Edits, steps and copies at random. Each must leave what a rebuild would give.
TEST(JointCaches, SurviveEditsStepsAndCopies) {
  constexpr uint32_t bodies = 40;
  Random random{2};
  const auto below = [&](size_t count) { return static_cast<uint32_t>(random.next_bits() % count); };
  std::array<Joints, 2> worlds;
  for (int edit = 0; edit < 2000; ++edit) {
    const uint32_t which = below(2);
    Joints& joints = worlds[which];
    const uint32_t a = below(bodies);
    JointDef def = joint_between(a, (a + 1 + below(bodies - 1)) % bodies);
    def.collide_connected = below(4) == 0;
    const uint32_t slot = below(100);
    const uint32_t action = below(8);
    if (action == 0) {
      joints.copy_from(worlds[1 - which]);
      ASSERT_EQ(joints.slots, worlds[1 - which].slots) << edit;
    } else if (action == 1) {
      joints.close_unchanged();
    } else if (slot >= joints.slots.size() || joints.slots[slot].serial == 0) {
      joints.add(def);
    } else if (action == 2) {
      joints.remove(slot);
    } else if (action == 3) {
      joints.replace(slot, def);
    } else {
      joints.open(slot);
      joints.slots[slot].impulse[below(6)] = edit;
    }
    Joints rebuilt = joints;
    rebuilt.rebuild_derived();
    ASSERT_EQ(joints.digest(), rebuilt.digest()) << edit;
    const bool exempt = std::any_of(joints.slots.begin(), joints.slots.end(), [&](const Joint& joint) {
      return joint.serial != 0 && !joint.def.collide_connected &&
             std::minmax(joint.def.a.index, joint.def.b.index) == std::minmax(def.a.index, def.b.index);
    });
    ASSERT_EQ(joints.exempts(def.a.index, def.b.index), exempt) << edit;
  }
}

}  // namespace
}  // namespace fixstep::detail
