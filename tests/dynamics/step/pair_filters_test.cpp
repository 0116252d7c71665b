#include <sstream>
#include <stdexcept>
#include "fixstep/checkpoint.hpp"
#include "fixstep/replay.hpp"
#include "support/game_scenes.hpp"

namespace fixstep::game {
namespace {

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

}  // namespace
}  // namespace fixstep::game
