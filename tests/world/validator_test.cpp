// Each case breaks one rule behind a world's back, and expects the validator to name it.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "fixstep/snapshot.hpp"
#include "support/scenery.hpp"
#include "support/validation.hpp"
#include "world/engine.hpp"

namespace fixstep::test {
namespace {

/// The ground in slot 0, a sleeping stack of two, and two falling balls that are joined.
World world_to_break() {
  World world = side_view();
  world.add(ground());
  add_stack(world, 2);
  play(world, 120);
  world.add_joint({.a = world.add(ball(9, 50)), .b = world.add(ball(11, 50))});
  world.step();
  return world;
}

TEST(Validator, NamesTheRuleThatIsBroken) {
  using detail::Engine;
  const std::vector<std::pair<const char*, void (*)(Engine&)>> faults{
      {"without being opened", [](Engine& engine) { engine.state.bodies.velocity[1].x = 1; }},
      {"list of awake bodies", [](Engine& engine) { engine.state.bodies.awake.pop_back(); }},
      {"rank", [](Engine& engine) { std::swap(engine.state.bodies.awake[0], engine.state.bodies.awake[1]); }},
      {"rotation",
       [](Engine& engine) {
         engine.state.bodies.rotation[1] = {0, detail::unit_one};
       }},
      {"identity", [](Engine& engine) { ++engine.state.bodies.identity[3]; }},
      {"velocity", [](Engine& engine) { engine.state.bodies.velocity[3].y = Fixed::max(); }},
      {"joint is missing", [](Engine& engine) { engine.state.joints.first_end[3] = detail::none; }},
      {"index of non-moving", [](Engine& engine) { engine.non_moving.remove(2); }},
      {"index of non-moving", [](Engine& engine) { engine.non_moving.add(engine.state.bodies, 3); }},
      {"listed twice", [](Engine& engine) { engine.state.pairs.touches.add(engine.state.pairs.touches[0]); }},
      {"length of a tick", [](Engine& engine) { engine.state.settings.tick_rate = 30; }},
      {"running hash", [](Engine& engine) { ++engine.state.pairs.contacts[0].impulse[0]; }},
  };
  for (const auto& [rule, damage] : faults) {
    World world = world_to_break();
    ASSERT_NO_THROW(detail::validate_world(world));
    damage(detail::engine_of(world));
    EXPECT_THAT([&] { detail::validate_world(world); },
                testing::ThrowsMessage<std::logic_error>(testing::HasSubstr(rule)));
  }
}

TEST(Validator, LetsAWorldCountPastTheLargestCountersThatLoad) {
  constexpr uint64_t largest = (uint64_t{1} << 62) - 1;
  World saved = side_view();
  detail::State& state = detail::engine_of(saved).state;
  state.tick = state.bodies.next_serial = state.joints.next_serial = largest;
  World world = load_snapshot(save_snapshot(saved));
  world.add_joint({.a = world.add(ball(9, 50)), .b = world.add(ball(11, 50))});
  const Validation on{true};
  EXPECT_NO_THROW(world.step());

  for (uint64_t* counter : {&state.tick, &state.bodies.next_serial, &state.joints.next_serial}) {
    ++*counter;
    EXPECT_THROW((void)load_snapshot(save_snapshot(saved)), Error);
    --*counter;
  }
}

TEST(Validator, RunsAfterEachStepOnlyWhileItIsOn) {
  World world = world_to_break();
  detail::engine_of(world).state.bodies.velocity[1].x = 1;
  const Validation off{false};
  EXPECT_NO_THROW(world.step());
  const Validation on{true};
  EXPECT_THROW(world.step(), std::logic_error);
}

}  // namespace
}  // namespace fixstep::test
