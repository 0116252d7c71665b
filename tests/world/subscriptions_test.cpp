#include "fixstep/subscriptions.hpp"

#include <string>

#include "support/sample_worlds.hpp"

namespace fixstep {
namespace {

using namespace sample;

class Subscriptions : public testing::Test {
 protected:
  Subscription log_as(char letter, EventType type = EventType::ContactBegin) {
    return dispatcher.subscribe(type, [this, letter](const Event&) { log += letter; });
  }

  EventDispatcher dispatcher;
  std::string log;
  std::vector<Event> events{{EventType::ContactBegin}, {EventType::BoundsExit}, {EventType::ContactBegin}};
};

TEST_F(Subscriptions, GoByEventAndThenBySubscription) {
  const Subscription exits = log_as('x', EventType::BoundsExit);
  const Subscription first = log_as('a');
  const Subscription second = log_as('b');
  dispatcher.dispatch(events);
  EXPECT_EQ(log, "abxab");
}

TEST_F(Subscriptions, EndWithTheirHandle) {
  { const Subscription scoped = log_as('a'); }
  Subscription replaced = log_as('b');
  replaced = log_as('c');
  const Subscription moved = std::move(replaced);
  dispatcher.dispatch(events);
  EXPECT_EQ(log, "cc");
}

TEST_F(Subscriptions, AHandleMayOutliveItsDispatcher) {
  Subscription orphan = EventDispatcher{}.subscribe(EventType::SensorEnter, [](const Event&) {});
  orphan.unsubscribe();
  EXPECT_FALSE(orphan);
}

TEST_F(Subscriptions, AHandlerMayUnsubscribeItselfAndOthersAndSubscribeMore) {
  Subscription self;
  Subscription later;
  std::vector<Subscription> added;
  self = dispatcher.subscribe(EventType::ContactBegin, [&, text = std::string(40, 's')](const Event&) {
    self.unsubscribe();
    later.unsubscribe();
    for (int i = 0; i < 3; ++i) added.push_back(log_as('n', EventType::BoundsExit));
    log += text[0];
  });
  later = log_as('l');
  dispatcher.dispatch(events);
  EXPECT_EQ(log, "s");
  dispatcher.dispatch(events);
  EXPECT_EQ(log, "snnn");
}

TEST_F(Subscriptions, AHandlerMayChangeAndStepTheWorld) {
  World world({.tick_rate = 64, .bounds = Bounds{{-1, -9}, {1, 9}, BoundsMode::Eject}});
  for (int i = 0; i < 3; ++i)
    world.add({.position = {0, 2 * i}, .velocity = {200, 0}, .shape = Circle{Fixed::ratio(1, 4)}});
  const Subscription exits = dispatcher.subscribe(EventType::BoundsExit, [&](const Event& event) {
    world.remove(event.a.body);
    world.step();
    dispatcher.dispatch(world.events());
  });
  world.step();
  dispatcher.dispatch(world.events());
  EXPECT_EQ(world.body_count(), 0U);
}

TEST_F(Subscriptions, SurviveAHandlerThatThrows) {
  const Subscription first = log_as('a');
  Subscription thrower = dispatcher.subscribe(EventType::BoundsExit, [](const Event&) { throw std::logic_error(""); });
  EXPECT_THROW(dispatcher.dispatch(events), std::logic_error);
  thrower.unsubscribe();
  dispatcher.dispatch(events);
  EXPECT_EQ(log, "aaa");
  EXPECT_EQ(error_of([&] { return dispatcher.subscribe(EventType::BoundsExit, {}); }), ErrorCode::InvalidValue);
}

}  // namespace
}  // namespace fixstep
