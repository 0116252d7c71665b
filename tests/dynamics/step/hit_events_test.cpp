#include <gtest/gtest.h>

#include "fixstep/contacts.hpp"
#include "support/scenery.hpp"

namespace fixstep::test {
namespace {

BodyDef breakable(BodyDef def, double threshold) {
  def.hit_threshold = fx(threshold);
  return def;
}

std::vector<Event> hits_in(World& world, int ticks) {
  std::vector<Event> events = play(world, ticks);
  std::erase_if(events, [](const Event& event) { return event.type != EventType::Hit; });
  return events;
}

TEST(HitEvents, AreRaisedOnceWhenAnImpactPassesTheLowerThreshold) {
  // Masses 1 and 3 close at 8 with restitution 0.5: 1.5 * 8 * 3/4 = 9. Discs without friction take a fast path.
  for (const double friction : {0.0, 0.5}) {
    for (const double threshold : {8.9, 9.1}) {
      World world;
      world.add(breakable(moving(ball(-1.1, 0, 0.5, 0.5, friction), 8, 0), 100));
      world.add(breakable(weighing(ball(0, 0, 0.5, 0.5), 3), threshold));
      const std::vector<Event> hits = hits_in(world, 5);
      ASSERT_EQ(hits.size(), threshold < 9 ? 1U : 0U);
      if (hits.empty()) continue;
      EXPECT_NEAR(hits[0].impulse.to_double(), 9, 1e-6);
      EXPECT_NEAR(hits[0].closing_speed.to_double(), 8, 1e-6);
      EXPECT_NEAR(hits[0].time.to_double(), 0.75, 1e-4);
      EXPECT_NEAR(hits[0].point.x.to_double(), -0.5, 1e-5);
      EXPECT_NEAR(hits[0].normal.x.to_double(), 1, 1e-6);
    }
  }
}

TEST(HitEvents, SumTheBouncesOfOneTick) {
  // It crosses the gap of 0.4 five times in the tick, and each bounce takes 2 * 120.
  World world;
  const BodyId right = world.add(breakable(wall(1.2, 0, 1, 4, 1), 500));
  world.add(breakable(wall(-1.2, 0, 1, 4, 1), 500));
  world.add(moving(ball(0, 0, 0.5, 1), 120, 0));
  const std::vector<Event> hits = hits_in(world, 1);
  ASSERT_EQ(hits.size(), 1U);
  EXPECT_EQ(hits[0].a.body, right);
  EXPECT_NEAR(hits[0].impulse.to_double(), 3 * 240, 1e-3);
}

TEST(HitEvents, ReportABlowThatPassesThroughAPlankAndChangeNoMotion) {
  // A stone of 100 lands at 10 and is stopped. Meanwhile the weight of stone and plank passes through too.
  for (const double u : {1, 32}) {
    for (const uint32_t rate : {20, 60}) {
      World world{{.tick_rate = rate, .gravity = xy(0, -10 * u)}};
      world.add(ground(u));
      const BodyId under = world.add(weighing(crate(0, 0.35 * u, 0.7 * u, 0.7 * u), 5));
      const BodyId plank = world.add(weighing(crate(0, 0.8 * u, 2 * u, 0.2 * u), 10));
      const BodyId stone = world.add(weighing(crate(0, 6.4 * u, u, u), 100));
      World plain = world.clone();
      for (World* each : {&world, &plain}) each->set(under, {.hit_threshold = each == &world ? 0 : Fixed::max()});
      double sum = 0;
      for (const Event& hit : hits_in(world, static_cast<int>(rate) * 3 / 2))
        sum += hit.b.body == plank ? hit.impulse.to_double() : 0;
      EXPECT_TRUE(hits_in(plain, static_cast<int>(rate) * 3 / 2).empty());
      // By momentum: all of gravity's impulse on the two, less what they still have, and less the plank's while it
      // slept.
      const double left = 100 * look(world, stone).vy + 10 * look(world, plank).vy;
      EXPECT_NEAR((sum - left) / u, 1500 + 125, 30) << u << " at " << rate;
      EXPECT_EQ(world.state(stone), plain.state(stone));
    }
  }
}

TEST(HitEvents, AndTheContactsOfABodyGiveASteadyLoad) {
  World world = side_view();
  world.add(ground());
  const BodyId lower = world.add(breakable(weighing(crate(0, 0.5), 2), 0.6));
  world.add(weighing(crate(0, 1.5), 3));
  play(world, 20);
  // The ground bears 50 / 60 in each tick, and the upper contact 30 / 60.
  const std::vector<Event> hits = hits_in(world, 1);
  ASSERT_EQ(hits.size(), 1U);
  EXPECT_NEAR(hits[0].impulse.to_double(), 50.0 / 60, 0.005);
  play(world, 60);
  ASSERT_TRUE(look(world, lower).asleep);
  std::array<BodyContact, 4> contacts;
  ASSERT_EQ(contacts_of(world, lower, contacts).count, 2U);
  EXPECT_NEAR(contacts[0].impulse.to_double(), 50.0 / 60, 0.005);
  EXPECT_NEAR(contacts[1].impulse.to_double(), 30.0 / 60, 0.005);
}

}  // namespace
}  // namespace fixstep::test
