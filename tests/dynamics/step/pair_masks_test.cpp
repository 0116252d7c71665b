#include "support/scenery.hpp"

namespace fixstep::test {
namespace {

TEST(Filters, FiltersDecideWhoMeets) {
  const auto meet = [](const BodyDef& first, const BodyDef& second, bool filtered_out = false) {
    World world;
    world.set(world.add(moving(ball(0, 0), 9, 0)), first);
    world.set(world.add(ball(2, 0)), second);
    if (filtered_out) world.set_pair_filter([](const BodyRef&, const BodyRef&) { return false; });
    return !play(world, 30).empty();
  };
  EXPECT_TRUE(meet({.category = 2U}, {.mask = 6U}));
  EXPECT_FALSE(meet({.category = 2U}, {.mask = 5U}));
  EXPECT_FALSE(meet({.group = 3U}, {.group = 3U}));
  EXPECT_FALSE(meet({.scope = 3U}, {.scope = 4U}));
  EXPECT_TRUE(meet({.scope = 3U}, {}));
  EXPECT_FALSE(meet({}, {.enabled = false}));
  EXPECT_FALSE(meet({}, {}, true));
}

}  // namespace
}  // namespace fixstep::test
