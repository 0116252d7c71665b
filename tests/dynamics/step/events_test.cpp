#include "support/scenery.hpp"

namespace fixstep::test {
namespace {

TEST(Events, ABounceNamesItsShapesTimePlaceAndForce) {
  World world;
  const BodyId target = world.add({.key = 11,
                                   .type = BodyType::Static,
                                   .shapes = std::vector<Shape>{{Circle{1}, {0, 9}}, {.geometry = Box{2, 2}, .tag = 5}},
                                   .restitution = fx(0.5)});
  BodyDef shot = weighing(moving(ball(1.75, 0.25, 0.5, 0.5), -60, 0), 2);
  shot.key = 22;
  const BodyId body = world.add(shot);
  const std::vector<Event> events = play(world, 1);
  ASSERT_EQ(events.size(), 2U);
  EXPECT_EQ(events[0].type, EventType::ContactBegin);
  EXPECT_EQ(events[1].type, EventType::ContactEnd);
  EXPECT_EQ(events[0].a, (ShapeRef{target, 11, 1, 5}));
  EXPECT_EQ(events[0].b, (ShapeRef{body, 22, 0, 0}));
  EXPECT_NEAR(events[0].time.to_double(), 0.25, 1e-5);
  EXPECT_LT(distance(events[0].point, xy(1, 0.25)), fx(1e-5));
  EXPECT_EQ(events[0].normal, xy(1, 0));
  EXPECT_NEAR(events[0].closing_speed.to_double(), 60, 1e-5);
  EXPECT_NEAR(events[0].impulse.to_double(), 2 * 60 * 1.5, 1e-4);
  EXPECT_TRUE(play(world, 1).empty());
}

TEST(Events, EachBounceWithinATickIsReportedInOrder) {
  World world;
  add_room(world, 1, 1);
  world.add(moving(ball(0, 0, 0.5, 1), 600, 0));
  const std::vector<Event> events = play(world, 1);
  ASSERT_EQ(events.size(), 20U);
  EXPECT_TRUE(ContactLedger{}.take(events));
  for (size_t i = 0; i < events.size(); i += 2)
    EXPECT_NEAR(events[i].time.to_double(), 0.05 * static_cast<double>(i + 1), 1e-5);
}

TEST(Events, ALandingIsOneContactThatOutlastsSleep) {
  World world = side_view();
  world.add(ground());
  const BodyId box = world.add(crate(0, 1.5));
  const std::vector<Event> events = play(world, 200);
  EXPECT_TRUE(look(world, box).asleep);
  ASSERT_EQ(events.size(), 1U);
  EXPECT_NEAR(events[0].closing_speed.to_double(), std::sqrt(20), 0.1);
  world.set_velocity(box, {1, 0});
  EXPECT_TRUE(play(world, 200).empty());
  world.remove(box);
  EXPECT_EQ(count_of(play(world, 1), EventType::ContactEnd), 1);
}

}  // namespace
}  // namespace fixstep::test
