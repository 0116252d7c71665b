#include <gtest/gtest.h>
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

TEST(Commands, TheLargestForcesStopAtTheSpeedLimits) {
  World world;
  const BodyId body = world.add({.shape = Circle{limits::min_size}, .mass = limits::min_mass});
  world.apply(ApplyImpulse{body, {limits::force, 0}, xy(0, -2e7)});
  for (int i = 0; i < 3000; ++i) world.apply(ApplyForce{body, {limits::force, 0}, xy(0, -2e7)});
  world.step();
  EXPECT_NEAR(look(world, body).vx, 100'000, 1e-3);
  EXPECT_EQ(look(world, body).spin, 10'000);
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

TEST(Commands, BodiesThatShareAShapeStillCountTowardTheLimitOnVertices) {
  Chain chain;
  for (int i = 0; i < 8000; ++i) chain.points.push_back({i, i % 2});
  const BodyDef fence{.type = BodyType::Static, .shape = chain, .enabled = false};
  World world{{.defaults = fence}};
  const BodyId first = world.add({});
  const BodyId last = world.add({.shapes = std::vector<Shape>{}});
  while (world.body_count() < 1001) world.add({});
  world = world.clone();
  const uint64_t full = world.hash();
  EXPECT_THROW(world.add({.shape = Circle{1}}), Error);
  EXPECT_THROW(world.set(last, {.shape = Circle{1}}), Error);
  EXPECT_EQ(world.hash(), full);
  world.set(first, {.shape = Circle{1}});
  EXPECT_THROW(world.add_all(std::vector<BodyDef>(8000, {.shape = Circle{1}})), Error);
  EXPECT_EQ(world.body_count(), 1001U);
  EXPECT_EQ(world.add_all(std::vector<BodyDef>(7999, {.shape = Circle{1}})).size(), 7999U);
}

TEST(Commands, ANameMustSurviveAsJsonText) {
  World world;
  for (const char* name : {"\x80", "caf\xE9", "\xC0\xAF", "\xED\xA0\x80", "\xF4\x90\x80\x80", "\xE2\x82"})
    EXPECT_THROW(world.add({.name = name}), Error) << name;
  for (const char* name : {"caf\xC3\xA9", "\xE2\x82\xAC", "\xF4\x8F\xBF\xBF"})
    EXPECT_EQ(world.name(world.add({.name = name})), name);
}

}  // namespace
}  // namespace fixstep::test
