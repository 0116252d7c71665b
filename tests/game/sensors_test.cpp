#include <map>
#include <sstream>
#include <stdexcept>

#include "fixstep/checkpoint.hpp"
#include "fixstep/replay.hpp"
#include "game/scenes.hpp"

namespace fixstep::game {
namespace {

constexpr EventType enter = EventType::SensorEnter;
constexpr EventType leave = EventType::SensorExit;

BodyId add_zone(World& world, Vec2 position, const Geometry& shape, BodyType type = BodyType::Static) {
  return world.add({.type = type, .position = position, .shape = shape, .sensor = true});
}

TEST(Sensors, ReportTheTrueTimesAtAnySpeed) {
  // Each sensor reaches from x = -1 to 1 on the line of travel, and each body 0.5 to either side.
  const std::vector<Geometry> zones{Circle{1}, Box{2, 4}, Capsule{2, 0.5_fx}, Polygon{{{-1, 0}, {1, -2}, {1, 2}}}};
  for (const Geometry& shape : zones) {
    for (const Geometry& visitor : {Geometry{ball}, Geometry{Box{1, 1}}, Geometry{Capsule{1, 0.25_fx}}}) {
      for (const int speed : {7, 900, 90'000}) {
        World world;
        const BodyId zone = add_zone(world, {}, shape);
        const BodyId body = world.add({.position = {-5, 0}, .velocity = {speed, 0}, .shape = visitor});
        const std::vector<Event> events = run(world, 60);
        ASSERT_EQ(types(events), (Types{enter, leave}));
        EXPECT_NEAR(real(events[0].time), 3.5 * 60 / speed, 1e-6);
        EXPECT_NEAR(real(events[1].time), 6.5 * 60 / speed, 1e-6);
        EXPECT_EQ(events[0].a.body, zone);
        EXPECT_EQ(events[0].b.body, body);
        EXPECT_EQ(world.state(body).velocity, (Vec2{speed, 0}));
      }
    }
  }
}

TEST(Sensors, AFastSensorReportsWhatItCrossed) {
  for (const BodyType type : {BodyType::Kinematic, BodyType::Dynamic}) {
    World world;
    const BodyId post = add_block(world, {3, 0}, ball);
    const BodyId sleeper = world.add({.position = {6, 0}, .shape = ball});
    const BodyId bullet = add_zone(world, {}, ball, type);
    run(world, 40);
    world.set_velocity(bullet, {600, 0});
    const std::vector<Event> events = run(world, 1);
    ASSERT_EQ(types(events), (Types{enter, leave, enter, leave}));
    EXPECT_EQ(events[0].b.body, post);
    EXPECT_EQ(events[2].b.body, sleeper);
    EXPECT_NEAR(real(events[2].time), 0.5, 1e-6);
    EXPECT_TRUE(world.state(sleeper).asleep);
  }
}

TEST(Sensors, ASpinningBladeReportsEachPass) {
  World world;
  add_block(world, {0, 3}, ball);
  const BodyId blade = add_zone(world, {}, Box{8, 0.2_fx}, BodyType::Kinematic);
  world.set(blade, {.angular_velocity = two_pi * 60});
  const std::vector<Event> events = run(world, 1);
  ASSERT_EQ(types(events), (Types{enter, leave, enter, leave}));
  EXPECT_NEAR(real(events[0].time), std::acos(0.6 / 3) / real(two_pi), 1e-6);
}

TEST(Sensors, FollowAPathThatBendsWithinTheTick) {
  for (const Response response : {Response::Impulse, Response::Bounce}) {
    World world{{.restitution_override = 1}};
    add_block(world, {6, 0}, Box{1, 10});
    add_zone(world, {3, 0}, Box{1, 10});
    add_mover(world, {}, {600, 0}, ball, response);
    const std::vector<Event> events = run(world, 1);
    ASSERT_EQ(types(events), (Types{enter, leave, EventType::ContactBegin, EventType::ContactEnd, enter, leave}));
    EXPECT_NEAR(real(events[4].time), 0.6, 1e-6);
    EXPECT_NEAR(real(events[5].time), 0.8, 1e-6);
  }
}

TEST(Sensors, AChainIsOneOverlap) {
  World world;
  add_zone(world, {}, Chain{{{0, 0}, {1, 0}, {2, 0.1_fx}, {3, 0}, {4, 0}}});
  world.add({.position = {-2, 0}, .velocity = {25, 0}, .shape = ball});
  EXPECT_EQ(types(run(world, 30)), (Types{enter, leave}));
}

TEST(Sensors, TouchingIsNotOverlap) {
  for (const Geometry& shape : {Geometry{ball}, Geometry{Box{1, 1}}, Geometry{Capsule{2, 0.5_fx}}}) {
    World world;
    add_zone(world, {}, Box{2, 0.2_fx});
    world.add({.position = {-4, 0.6_fx}, .velocity = {9, 0}, .shape = shape});
    EXPECT_EQ(types(run(world, 60)), Types{});
  }
}

TEST(Sensors, EveryWayOutGivesOneExitAwakeOrAsleep) {
  for (const int wait : {2, 100}) {
    for (size_t way = 0; way < 10; ++way) {
      World world;
      const BodyId zone = add_zone(world, {}, Box{2, 2});
      const BodyId body = world.add({.shape = ball});
      EXPECT_EQ(types(run(world, wait)), Types{enter});
      EXPECT_EQ(world.state(body).asleep, wait == 100);
      const std::array<Command, 10> ways{
          RemoveBody{body},           RemoveBody{zone},        Teleport{body, {9, 0}},
          Teleport{zone, {9, 0}},     SetEnabled{body, false}, SetEnabled{zone, false},
          SetFilter{body, 1U, 0U},    SetFilter{zone, 1U, 0U}, SetShapeEnabled{zone, 0, false},
          SetVelocity{body, {600, 0}}};
      world.apply(ways[way]);
      const std::vector<Event> events = run(world, 50);
      ASSERT_EQ(types(events), Types{leave}) << way;
      EXPECT_LT(events[0].time, 1);
      EXPECT_EQ(events[0].b.body, body);
    }
  }
}

TEST(Sensors, APocketedBodyEntersAndExits) {
  for (const Response response : {Response::Impulse, Response::Slide}) {
    World world;
    world.add({.type = BodyType::Static, .shape = Circle{1}, .pocket = true});
    const BodyId body = add_mover(world, {-5, 0}, {400, 0}, ball, response);
    EXPECT_EQ(types(run(world, 3)), (Types{enter, leave}));
    EXPECT_FALSE(world.state(body).enabled);
    EXPECT_TRUE(is_near(position(world, body), -1, 0));
  }
}

TEST(Sensors, HitBoxesSwitchPerShapeAndSenseHurtBoxesOnRequest) {
  World world;
  const auto add_fighter = [&](Fixed x, Fixed reach) {
    const Shape hurt{.geometry = Box{1, 2}, .sensor = true, .tag = 1};
    const Shape hit{
        .geometry = ball, .offset = {reach, 0}, .sensor = true, .senses_sensors = true, .enabled = false, .tag = 2};
    return world.add({.type = BodyType::Kinematic, .position = {x, 0}, .shapes = std::vector{hurt, hit}});
  };
  const BodyId left = add_fighter(0, 1.25_fx);
  const BodyId right = add_fighter(0.9_fx, -1.25_fx);
  EXPECT_EQ(types(run(world, 5)), Types{});
  world.apply(SetShapeEnabled{left, 1, true});
  const std::vector<Event> events = run(world, 5);
  ASSERT_EQ(types(events), Types{enter});
  EXPECT_EQ(events[0].a, (ShapeRef{left, 0, 1, 2}));
  EXPECT_EQ(events[0].b, (ShapeRef{right, 0, 0, 1}));
  world.apply(SetShapeEnabled{left, 1, false});
  EXPECT_EQ(types(run(world, 5)), Types{leave});
}

TEST(Sensors, TwoThatSenseSensorsReportEachOther) {
  World world{{.defaults = {.senses_sensors = true}}};
  const BodyId first = add_zone(world, {}, ball, BodyType::Kinematic);
  const BodyId second = add_zone(world, {0.5_fx, 0}, ball, BodyType::Kinematic);
  const std::vector<Event> events = run(world, 5);
  ASSERT_EQ(types(events), (Types{enter, enter}));
  EXPECT_EQ(events[0].a.body, first);
  EXPECT_EQ(events[1].a.body, second);
}

TEST(Sensors, EventsAgreeWithTheQueriesInABusyWorld) {
  std::mt19937 random{7};
  const auto any = [&](int most) { return Fixed::ratio(static_cast<int>(random() % 2001) - 1000, 1000) * most; };
  World world{{.restitution_override = 0.8_fx}};
  add_block(world, {}, Chain{{{-12, -12}, {12, -12}, {12, 12}, {-12, 12}}, true});
  std::vector<BodyId> zones;
  std::vector<BodyId> bodies;
  for (int i = 0; i < 4; ++i) zones.push_back(add_zone(world, {any(6), any(6)}, Box{4, 3}));
  for (int i = 0; i < 20; ++i) {
    bodies.push_back(add_mover(world, {i - 10, any(9)}, {any(40), any(40)}, Circle{0.4_fx}, Response(i % 4)));
    world.set(bodies.back(), {.ground_friction = 15});
  }
  std::map<std::pair<uint32_t, uint32_t>, int> inside;
  int enters = 0;
  for (int tick = 0; tick < 400; ++tick) {
    if (tick % 9 == 0) world.set_velocity(bodies[random() % bodies.size()], {any(60), any(60)});
    for (const Event& event : run(world, 1)) {
      if (event.type != enter && event.type != leave) continue;
      int& count = inside[{event.a.body.index, event.b.body.index}];
      ASSERT_EQ(count, event.type == enter ? 0 : 1);
      count = 1 - count;
      enters += count;
    }
    for (const BodyId zone : zones) {
      for (const BodyId body : bodies) {
        const bool overlap = overlaps(Box{4, 3}, {position(world, zone)}, Circle{0.4_fx}, {position(world, body)});
        ASSERT_EQ((inside[{zone.index, body.index}]), overlap ? 1 : 0) << tick;
      }
    }
  }
  EXPECT_GT(enters, 50);
}

/// Sends a ball at another that stands still, and says whether they met.
bool meet(const BodyDef& first, const BodyDef& second, const PairFilter& filter = {}) {
  World world;
  world.set_pair_filter(filter);
  world.set(world.add({.key = 1, .position = {-3, 0}, .velocity = {6, 0}, .shape = ball}), first);
  world.set(world.add({.key = 2, .shape = ball}), second);
  return !run(world, 60).empty();
}

TEST(Filters, AWorldIsWholeAgainAfterAFilterThrowsAndACheckpointIsRestored) {
  World start{{.gravity = {0, -10}}};
  start.add({.type = BodyType::Static, .position = {0, -1}, .shape = Box{100, 2}});
  const Fixed half = Fixed::ratio(1, 2);
  for (int level = 0; level < 4; ++level) start.add({.position = {0, level + half}, .shape = Box{1, 1}});
  for (int place = 0; place < 4; ++place) start.add({.position = {6 + place, half}, .shape = Circle{half}});
  run(start, 120);
  ASSERT_TRUE(start.settled());
  const BodyId pressed = start.add({.position = {-1, half}, .shape = Box{1, 1}});
  start.add({.position = {4, half}, .velocity = {90, 0}, .shape = Circle{half}, .restitution = 1});
  start.apply(ApplyForce{pressed, {200, 0}});
  const Checkpoint checkpoint{start};
  run(start, 10);

  int throws = 0;
  for (bool threw = true; threw;) {
    World world;
    checkpoint.restore(world);
    int calls_left = throws;
    world.set_pair_filter([&](const BodyRef&, const BodyRef&) {
      if (calls_left-- == 0) throw std::runtime_error("the game's own");
      return true;
    });
    try {
      run(world, 2);
      threw = false;
    } catch (const std::runtime_error&) {
      ++throws;
    }
    world.set_pair_filter({});
    checkpoint.restore(world);
    run(world, 10);
    ASSERT_EQ(world.hash(), start.hash()) << "after a throw in call " << throws;
  }
  EXPECT_GT(throws, 20);
}

TEST(Filters, ApplyToContactsMoversAndSensorsAlike) {
  const BodyDef slider{.response = Response::Slide};
  for (const auto& [one, other] :
       {std::pair{BodyDef{}, BodyDef{}}, std::pair{slider, slider}, std::pair{BodyDef{}, BodyDef{.sensor = true}}}) {
    const auto with = [](BodyDef def, uint32_t group, uint32_t scope) {
      def.group = group;
      def.scope = scope;
      return def;
    };
    EXPECT_FALSE(meet(with(one, 4, 0), with(other, 4, 0)));
    EXPECT_TRUE(meet(with(one, 4, 0), with(other, 5, 0)));
    EXPECT_FALSE(meet(with(one, 0, 1), with(other, 0, 2)));
    EXPECT_TRUE(meet(with(one, 0, 2), with(other, 0, 2)));
    EXPECT_TRUE(meet(with(one, 0, 2), with(other, 0, 0)));
    EXPECT_FALSE(meet(one, other, [](const BodyRef& a, const BodyRef& b) { return a.key != 1 || b.key != 2; }));
    EXPECT_TRUE(meet(one, other, [](const BodyRef&, const BodyRef&) { return true; }));
  }
}

TEST(Filters, MatchesInScopesPlayAsTheyDoAlone) {
  const auto play = [](uint32_t matches) {
    World world{{.restitution_override = 1}};
    add_block(world, {}, Chain{{{-4, -4}, {4, -4}, {4, 4}, {-4, 4}}, true});
    const BodyId watched = world.add({.position = {-2, 0}, .velocity = {9, 2}, .shape = ball, .scope = 1U});
    for (uint32_t scope = 1; scope <= matches; ++scope) world.add({.velocity = {0, 1}, .shape = ball, .scope = scope});
    run(world, 200);
    return world.state(watched);
  };
  EXPECT_EQ(play(1), play(5));
  EXPECT_NE(play(1), play(0));
}

TEST(Filters, ARecordingVerifiesWithoutTheGamesFilterAndForces) {
  const auto play = [](bool filtered, bool forced) {
    World world{{.restitution_override = 1}};
    add_block(world, {}, Chain{{{-7, -4}, {7, -4}, {7, 4}, {-7, 4}}, true});
    world.add({.key = 99, .type = BodyType::Static, .shape = Box{3, 3}, .sensor = true});
    std::vector<BodyId> bodies;
    for (int i = 0; i < 8; ++i) {
      bodies.push_back(add_mover(world, {Fixed{i} * 1.5_fx - 5, i % 3}, {4 - i, i}, ball, Response(i % 4)));
      world.set(bodies.back(), {.key = static_cast<uint64_t>(i + 1)});
    }
    if (filtered)
      world.set_pair_filter([](const BodyRef& a, const BodyRef& b) { return a.key == 0 || (a.key + b.key) % 2 == 0; });
    world.add_force_producer([&](const World& seen, std::vector<Command>& forces) {
      for (size_t i = 0; forced && i < bodies.size(); ++i)
        forces.emplace_back(ApplyForce{bodies[i], -position(seen, bodies[i])});
    });
    std::stringstream file;
    Recorder recorder{world, file};
    run(world, 150);
    recorder.finish();
    const Verdict verdict = verify_replay(file);
    EXPECT_EQ(verdict.status, ReplayStatus::Ok) << verdict.message;
    EXPECT_EQ(verdict.ticks, 150U);
    return world.hash();
  };
  const uint64_t with_both = play(true, true);
  EXPECT_NE(with_both, play(false, true));
  EXPECT_NE(with_both, play(true, false));
}

TEST(Frozen, ABodyGoesOnAsItWas) {
  for (const Response response : {Response::Impulse, Response::Slide}) {
    const auto play = [&](int frozen_ticks) {
      World world{side_view};
      const BodyId body = add_mover(world, {}, {3, 5}, Box{1, 1}, response);
      world.set(body, {.angular_velocity = 2, .vertical_velocity = 1});
      run(world, 10);
      const Vec2 before = position(world, body);
      if (frozen_ticks != 0) world.set(body, {.frozen = true});
      run(world, frozen_ticks);
      EXPECT_EQ(position(world, body), before);
      if (frozen_ticks != 0) world.set(body, {.frozen = false});
      run(world, 10);
      return world.state(body);
    };
    EXPECT_EQ(play(0), play(45));
  }
}

TEST(Frozen, ABodyIsImmovableAndStaysInItsSensor) {
  World world{{.restitution_override = 1}};
  add_zone(world, {}, Box{0.2_fx, 0.2_fx});
  const BodyId victim = world.add({.shape = ball});
  const BodyId thrown = world.add({.position = {-3, 0}, .velocity = {6, 0}, .shape = ball});
  run(world, 1);
  world.set(victim, {.frozen = true});
  EXPECT_EQ(types(run(world, 59)), (Types{EventType::ContactBegin, EventType::ContactEnd}));
  EXPECT_EQ(position(world, victim), Vec2{});
  EXPECT_TRUE(is_near(world.state(thrown).velocity, -6, 0));
}

TEST(MovedBodies, AreThoseThatTheLastStepMovedOrTurned) {
  World world;
  add_block(world, {1, 0}, Box{1, 4});
  add_mover(world, {}, {5, 0});
  world.add({.position = {0, 10}, .shape = ball});
  const BodyId drifter = world.add({.position = {0, 20}, .velocity = {1, 0}, .shape = ball});
  const BodyId spinner = world.add({.position = {0, 30}, .angular_velocity = 1, .shape = Box{1, 1}});
  std::vector<BodyId> moved;
  for (int tick = 0; tick < 50; ++tick) {
    world.step();
    world.moved_bodies(moved);
    ASSERT_EQ(moved, (std::vector{drifter, spinner}));
  }
}

}  // namespace
}  // namespace fixstep::game
