#include "support/scenery.hpp"

namespace fixstep::test {
namespace {

template <class Call>
void expect_refused(const World& world, ErrorCode code, const std::string& field, Call call) {
  const uint64_t before = world.hash();
  try {
    call();
    ADD_FAILURE() << field << " was accepted";
  } catch (const Error& error) {
    EXPECT_EQ(error.code(), code) << error.what();
    EXPECT_NE(error.field().find(field), std::string::npos) << error.what();
  }
  EXPECT_EQ(world.hash(), before) << field;
  EXPECT_EQ(world.audit_hash(), before) << field;
}

TEST(Commands, BadValuesAreNamedAndChangeNothing) {
  World world;
  const BodyId body = world.add(ball(0, 0));
  world.add({.name = "taken", .key = 7});
  const Vec2 huge{Fixed::max(), 0};
  const auto refuse = [&](ErrorCode code, const std::string& field, const Command& command) {
    expect_refused(world, code, field, [&] { world.apply(command); });
  };
  const auto refuse_body = [&](ErrorCode code, const std::string& field, const BodyDef& def) {
    refuse(code, field, AddBody{def});
    refuse(code, field, SetBody{body, def});
    expect_refused(world, code, field, [&] { world.add_all(std::vector{ball(5, 5), def}); });
  };
  using enum ErrorCode;
  refuse_body(OutOfRange, "mass", {.mass = 0});
  refuse_body(OutOfRange, "position", {.position = huge});
  refuse_body(OutOfRange, "restitution", {.restitution = 2});
  refuse_body(OutOfRange, "radius", {.shape = Circle{-1}});
  refuse_body(OutOfRange, "shapes[1].height", {.shapes = std::vector<Shape>{{Circle{1}}, {Box{1, 0}}}});
  refuse_body(InvalidValue, "points", {.shape = Polygon{{{0, 0}, {1, 1}, {2, 2}}}});
  refuse_body(InvalidValue, "points[2]", {.shape = Polygon{{{0, 0}, {4, 0}, {1, 1}, {0, 4}}}});
  refuse_body(InvalidValue, "", {.shape = Chain{{{0, 0}, {1, 0}}}});
  refuse_body(Duplicate, "name", {.name = "taken"});
  refuse_body(Duplicate, "key", {.key = 7});
  refuse(OutOfRange, "value", SetVelocity{body, huge});
  refuse(OutOfRange, "value", ApplyImpulse{body, huge});
  refuse(OutOfRange, "point", ApplyForce{body, {1, 0}, huge});
  refuse(OutOfRange, "value", ApplyTorque{body, huge.x});
  refuse(OutOfRange, "value", ApplyAngularImpulse{body, -huge.x});
  refuse(OutOfRange, "position", Teleport{body, huge});
  refuse(OutOfRange, "shape", SetShapeEnabled{body, 1});
  refuse(OutOfRange, "value", SetGravity{huge});
  refuse(InvalidValue, "bounds", SetWorld{{.bounds = Bounds{{1, 1}, {0, 0}}}});
}

TEST(Commands, AStaleHandleNeverReachesTheNextBodyInItsPlace) {
  World world;
  const BodyId gone = world.add({.name = "old", .key = 1});
  world.remove(gone);
  world.step();
  const BodyId heir = world.add({.name = "new", .key = 2});
  ASSERT_EQ(heir.index, gone.index);
  for (const BodyId stale : {gone, BodyId{}, BodyId{99, 1}}) {
    EXPECT_FALSE(world.contains(stale));
    for (const Command& command :
         std::vector<Command>{RemoveBody{stale}, SetBody{stale}, SetVelocity{stale}, ApplyImpulse{stale},
                              ApplyForce{stale}, ApplyAngularImpulse{stale}, ApplyTorque{stale}, Teleport{stale},
                              SetFilter{stale}, SetEnabled{stale}, SetShapeEnabled{stale}, IgnorePair{heir, stale}})
      expect_refused(world, ErrorCode::StaleHandle, "", [&] { world.apply(command); });
  }
  EXPECT_FALSE(world.find_by_key(1) || world.find_by_name("old"));
  EXPECT_EQ(world.find_by_key(2), heir);
  EXPECT_EQ(world.find_by_name("new"), heir);
}

TEST(Commands, BodiesAreListedInTheOrderOfCreation) {
  World world;
  const std::vector<BodyId> first = world.add_all(std::vector<BodyDef>(3));
  world.remove(first[0]);
  world.step();
  const BodyId last = world.add({});
  EXPECT_EQ(world.bodies(), (std::vector{first[1], first[2], last}));
  EXPECT_EQ(world.body_count(), 3U);
}

TEST(Commands, BatchesAreAllOrNothing) {
  World world;
  expect_refused(world, ErrorCode::Duplicate, "key", [&] { world.add_all(std::vector(2, BodyDef{.key = 4})); });
  const std::vector<BodyId> bodies = world.add_all(std::vector{ball(0, 0), ball(5, 0)});
  expect_refused(world, ErrorCode::OutOfRange, "bodies[1]", [&] {
    world.set_velocities(bodies, std::vector{xy(1, 0), xy(1e6, 0)});
  });
  EXPECT_THROW(world.set_velocities(bodies, std::vector{xy(1, 0)}), Error);
  world.set_velocities(bodies, std::vector{xy(1, 0), xy(0, 2)});
  EXPECT_EQ(world.columns().velocity[bodies[1].index], xy(0, 2));
}

TEST(Commands, ImpulsesActAtOnceAndForcesForOneTick) {
  World world;
  const BodyId body = world.add({.position = {5, 5}, .mass = 2, .inertia = 4});
  world.apply(ApplyImpulse{body, {6, 0}, xy(5, 3)});
  world.apply(ApplyAngularImpulse{body, -4});
  EXPECT_EQ(world.state(body).velocity, xy(3, 0));
  EXPECT_NEAR(look(world, body).spin, 3 - 1, 1e-8);
  world.apply(ApplyForce{body, {0, 120}, xy(7, 5)});
  world.apply(ApplyForce{body, {0, 240}});
  world.apply(ApplyTorque{body, 480});
  play(world, 3);
  EXPECT_NEAR(look(world, body).vy, 3, 1e-8);
  EXPECT_NEAR(look(world, body).spin, 2 + 1 + 2, 1e-8);
}

TEST(Commands, TheLargestLoadsStopAtTheSpeedLimits) {
  World world;
  const BodyId body = world.add({.shape = Circle{limits::min_size}, .mass = limits::min_mass});
  world.apply(ApplyImpulse{body, {limits::force, 0}, xy(0, -2e7)});
  for (int i = 0; i < 3000; ++i) world.apply(ApplyForce{body, {limits::force, 0}, xy(0, -2e7)});
  world.step();
  EXPECT_NEAR(look(world, body).vx, 100'000, 1e-3);
  EXPECT_EQ(look(world, body).spin, 10'000);
}

TEST(Commands, EveryValueOfABodyIsInTheHashButItsName) {
  const std::vector<BodyDef> defs{{},
                                  {.key = 1},
                                  {.type = BodyType::Static},
                                  {.position = {0, 1}},
                                  {.angle = 1},
                                  {.velocity = {0, 1}},
                                  {.angular_velocity = 1},
                                  {.elevation = 1},
                                  {.vertical_velocity = 1},
                                  {.shape = Circle{1}},
                                  {.mass = 2},
                                  {.inertia = 2},
                                  {.gyration_radius = 2},
                                  {.restitution = 1},
                                  {.friction = 1},
                                  {.linear_damping = 1},
                                  {.angular_damping = 1},
                                  {.ground_friction = 1},
                                  {.gravity_scale = 2},
                                  {.response = Response::Push},
                                  {.enabled = false},
                                  {.frozen = true},
                                  {.one_way = true},
                                  {.category = 2U},
                                  {.mask = 2U},
                                  {.group = 2U},
                                  {.scope = 2U}};
  const auto hash_with = [](const BodyDef& def) {
    World world;
    const BodyId body = world.add(def);
    World twin;
    twin.add(world.definition(body));
    EXPECT_EQ(twin.hash(), world.hash());
    return world.hash();
  };
  std::set<uint64_t> hashes;
  for (const BodyDef& def : defs) hashes.insert(hash_with(def));
  EXPECT_EQ(hashes.size(), defs.size());
  EXPECT_EQ(hash_with({.name = "any"}), hash_with({}));
}

TEST(Commands, TheOrderOfFreeHandlesIsInTheHash) {
  const auto emptied = [](size_t first, size_t second) {
    World world;
    const std::vector<BodyId> bodies = world.add_all(std::vector<BodyDef>(3));
    for (const size_t place : {first, second, size_t{2}}) world.remove(bodies[place]);
    world.step();
    return world.hash();
  };
  EXPECT_NE(emptied(0, 1), emptied(1, 0));
}

TEST(Commands, FiltersDecideWhoMeets) {
  const auto meet = [](const BodyDef& first, const BodyDef& second, bool vetoed = false) {
    World world;
    world.set(world.add(moving(ball(0, 0), 9, 0)), first);
    world.set(world.add(ball(2, 0)), second);
    if (vetoed) world.set_pair_filter([](const BodyRef&, const BodyRef&) { return false; });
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

TEST(Commands, AFrozenBodyIsImmovableAndThenGoesOn) {
  World world;
  const BodyId body = world.add(moving(ball(2, 0, 0.5, 1), 0, 3));
  world.set(body, {.frozen = true});
  const BodyId shot = world.add(moving(ball(0, 0, 0.5, 1), 9, 0));
  play(world, 30);
  EXPECT_NEAR(look(world, shot).vx, -9, 1e-6);
  world.set(body, {.frozen = false});
  play(world, 60);
  EXPECT_NEAR(look(world, body).y, 3, 1e-6);
}

TEST(Schedule, RunsInOrderOnItsTickAndSkipsWhatIsStale) {
  World world;
  const BodyId body = world.add(ball(0, 0));
  const BodyId doomed = world.add(ball(9, 9));
  world.schedule(40, SetVelocity{doomed, {1, 0}});
  world.schedule(40, SetVelocity{body, {1, 0}});
  world.schedule(40, SetVelocity{body, {60, 0}});
  world.schedule(2, RemoveBody{doomed});
  play(world, 40);
  EXPECT_FALSE(world.settled() || world.contains(doomed));
  EXPECT_EQ(look(world, body).x, 0);
  world.step();
  EXPECT_NEAR(look(world, body).x, 1, 1e-8);
  expect_refused(world, ErrorCode::OutOfRange, "tick", [&] { world.schedule(40, RemoveBody{body}); });
}

TEST(ForceProducers, RunEachTickUntilRemoved) {
  World world;
  const BodyId body = world.add(ball(0, 0));
  const uint32_t wind = world.add_force_producer([&](const World&, std::vector<Command>& forces) {
    forces.emplace_back(ApplyForce{body, {3, 0}});
  });
  play(world, 60);
  world.remove_force_producer(wind);
  play(world, 60);
  EXPECT_NEAR(look(world, body).x, 1.5 + 3, 1e-6);
}

TEST(ForceProducers, MayDoNothingElse) {
  World world;
  const BodyId body = world.add(ball(0, 0));
  const uint32_t number = world.add_force_producer([&](const World&, std::vector<Command>& forces) {
    forces = {ApplyForce{body, {3, 0}}, RemoveBody{body}};
  });
  expect_refused(world, ErrorCode::InvalidValue, "forces", [&] { world.step(); });
  world.remove_force_producer(number);
  world.add_force_producer([&](const World&, std::vector<Command>&) { world.remove(body); });
  expect_refused(world, ErrorCode::InvalidState, "", [&] { world.step(); });
}

TEST(Motion, FallsAlongTheTrueParabola) {
  World world = side_view();
  const BodyId body = world.add({.velocity = {3, 4}, .vertical_velocity = 2, .gravity_scale = fx(0.5)});
  play(world, 120);
  EXPECT_NEAR(look(world, body).x, 6, 1e-6);
  EXPECT_NEAR(look(world, body).y, 8 - 10, 1e-6);
  EXPECT_NEAR(world.state(body).elevation.to_double(), 4, 1e-6);
}

TEST(Motion, DampingIsExponentialAndEndsAtZero) {
  World world{{.sleep = false}};
  const BodyId body = world.add(
      {.velocity = {-8, 0}, .angular_velocity = 5, .shape = Circle{1}, .linear_damping = 2, .angular_damping = 3});
  play(world, 60);
  EXPECT_NEAR(look(world, body).vx, -8 * std::exp(-2), 1e-6);
  EXPECT_NEAR(look(world, body).x, -4 * (1 - std::exp(-2)), 1e-5);
  EXPECT_NEAR(look(world, body).spin, 5 * std::exp(-3), 1e-6);
  play(world, 900);
  EXPECT_EQ(look(world, body).speed(), 0);
  EXPECT_EQ(look(world, body).spin, 0);
}

TEST(Presets, AFlickOfTwelveStopsInTwentyUnits) {
  World world{presets::flick()};
  const BodyId body = world.add(moving(ball(0, 0), 7.2, -9.6, 3));
  play(world, 210);
  EXPECT_NEAR(look(world, body).x, 12, 1e-4);
  EXPECT_NEAR(look(world, body).y, -16, 1e-4);
  EXPECT_EQ(look(world, body).speed(), 0);
  EXPECT_EQ(look(world, body).spin, 0);
  EXPECT_TRUE(world.settled());
}

TEST(Presets, ACrowdIsDampedAndCapped) {
  World world{presets::crowd()};
  const BodyId walker = world.add(moving(ball(0, 0), 10, 0));
  const BodyId runner = world.add(moving(ball(0, 9), 0, 500));
  world.step();
  EXPECT_NEAR(look(world, walker).vx, 10 * std::pow(0.92, 3), 1e-6);
  EXPECT_LE(look(world, runner).vy, 15);
  EXPECT_LE(look(world, runner).y, 9 + 15.0 / 20 + 1e-6);
}

TEST(Bounds, ClampDropsOnlyTheOutwardVelocity) {
  World world{{.bounds = Bounds{{-1, -9}, {1, 9}}}};
  const BodyId body = world.add(moving(ball(0, 0), 7, 2));
  EXPECT_TRUE(play(world, 60).empty());
  EXPECT_EQ(look(world, body).x, 1);
  EXPECT_EQ(world.state(body).velocity, xy(0, 2));
}

TEST(Bounds, EjectStopsABodyWhereItCrossedUntilItIsFlicked) {
  World world{{.bounds = Bounds{{-1, -9}, {1, 9}, BoundsMode::Eject}}};
  const BodyId body = world.add(moving(ball(0, 0), 240, 120));
  const std::vector<Event> events = play(world, 3);
  ASSERT_EQ(events.size(), 1U);
  EXPECT_EQ(events[0].type, EventType::BoundsExit);
  EXPECT_NEAR(events[0].time.to_double(), 0.25, 1e-6);
  EXPECT_EQ(look(world, body).x, 1);
  EXPECT_NEAR(look(world, body).y, 0.5, 1e-6);
  EXPECT_FALSE(world.state(body).enabled);
  world.set_velocity(body, {-1, 0});
  EXPECT_TRUE(play(world, 60).empty());
  EXPECT_NEAR(look(world, body).x, 0, 1e-6);
}

TEST(Bounds, AnEjectedBodyHitsNothingBeyondThem) {
  World world{{.bounds = Bounds{{-1, -9}, {1, 9}, BoundsMode::Eject}}};
  world.add(wall(2.5, 0, 1, 9, 1));
  const BodyId body = world.add(moving(ball(0, 0, 0.1, 1), 240, 0));
  const std::vector<Event> events = play(world, 1);
  EXPECT_EQ(count_of(events, EventType::ContactBegin), 0);
  EXPECT_FALSE(world.state(body).enabled);
}

TEST(Bounds, TheEdgeOfTheRangeEjects) {
  World world;
  const BodyId body = world.add(moving(ball(9'999'000, 0), 100'000, 0));
  EXPECT_EQ(count_of(play(world, 2), EventType::BoundsExit), 1);
  EXPECT_EQ(world.state(body).position.x, limits::coordinate);
}

}  // namespace
}  // namespace fixstep::test
