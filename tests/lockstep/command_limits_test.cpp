#include "lockstep/command_limits.hpp"

#include <gmock/gmock.h>

#include "lockstep/table.hpp"

namespace fixstep::test {
namespace {

using testing::HasSubstr;

/// The first body of a new world. Below, it is a disc of radius 2, mass 5 and inertia 10, at 50 ticks a second.
const BodyId disc = World{}.add({});

/// Gives the commands in one tick under a speed limit of 100. Returns a `y` for each that is taken, and an `n` if not.
std::string verdicts(const std::vector<Command>& commands, Vec2 velocity = {}) {
  World world{{.tick_rate = 50}};
  world.add({.position = {7, 0}, .velocity = velocity, .shape = Circle{2}, .mass = 5});
  const LockstepOptions options{.max_speed = 100, .max_commands_per_body = 4};
  detail::lockstep::CommandLimits limits{world, options};
  std::string taken;
  for (const Command& command : commands) {
    try {
      limits.admit(command);
      world.apply(command);
      taken += 'y';
    } catch (const Error&) {
      taken += 'n';
    }
  }
  return taken;
}

TEST(CommandLimits, HoldForEveryWayOfMovingABody) {
  EXPECT_EQ(verdicts({SetVelocity{disc, {60, 81}}, SetVelocity{disc, {60, 80}}}), "ny");
  EXPECT_EQ(verdicts({ApplyImpulse{disc, {505, 0}}, ApplyImpulse{disc, {495, 0}}}), "ny");
  EXPECT_EQ(verdicts({ApplyForce{disc, {0, 505 * 50}}, ApplyForce{disc, {0, 495 * 50}}}), "ny");
  // The rim moves at 100 when the disc turns at 50.
  EXPECT_EQ(verdicts({ApplyAngularImpulse{disc, -505}, ApplyAngularImpulse{disc, -495}}), "ny");
  EXPECT_EQ(verdicts({ApplyTorque{disc, 505 * 50}, ApplyTorque{disc, 495 * 50}}), "ny");
  EXPECT_EQ(verdicts({ApplyImpulse{disc, {0, 1}, {7 + 505, 0}}, ApplyImpulse{disc, {0, 1}, {7 + 495, 0}}}), "ny");
  EXPECT_EQ(verdicts({ApplyImpulse{disc, {limits::force, 0}, {0, limits::coordinate}}}), "n");
}

TEST(CommandLimits, CannotBePassedInSmallSteps) {
  const ApplyImpulse impulse{disc, {200, 0}};
  const ApplyForce force{disc, {200 * 50, 0}};
  const ApplyForce brake{disc, {-400 * 50, 0}};
  EXPECT_EQ(verdicts({impulse, impulse, impulse}), "yyn");
  EXPECT_EQ(verdicts({force, force, force}), "yyn");
  EXPECT_EQ(verdicts({force, force, SetVelocity{disc, {40, 0}}}), "yyn");
  EXPECT_EQ(verdicts({impulse, impulse, brake, impulse}), "yyyn");
  const ApplyForce invalid_brake{disc, brake.value, {Fixed::max(), 0}};
  EXPECT_EQ(verdicts({force, force, invalid_brake, force}), "yynn");
}

TEST(CommandLimits, ABodyThatIsTooFastAlreadyMayBeSlowed) {
  EXPECT_EQ(verdicts({ApplyImpulse{disc, {5, 0}}, ApplyImpulse{disc, {-5, 0}}, ApplyForce{disc, {-5, 0}}}, {300, 0}),
            "nyy");
}

TEST(CommandLimits, CountTheCommandsForOneBody) {
  EXPECT_EQ(verdicts(std::vector<Command>(6, SetVelocity{disc, {1, 0}})), "yyyynn");
}

TEST(CommandLimits, TheHostNamesTheLimitAndStartsAfreshEachTick) {
  Table table{1, {.max_prediction = 4, .last_tick = 20, .max_speed = 30, .max_commands_per_body = 1}};
  Player& player = table.join("token0");
  player.edit_input = [&](PlayerInput& input) {
    input = {{SetVelocity{table.world.find_by_key(1), {player.session.input_tick() == 10 ? 31 : 30, 0}}}};
  };
  ASSERT_TRUE(table.run_to_end());
  ASSERT_EQ(table.heard(Kind::CommandRefused).size(), 1U);
  EXPECT_THAT(table.heard(Kind::CommandRefused)[0].text, HasSubstr("speed limit of 30"));
  EXPECT_EQ(player.world.hash(), table.world.hash());
}

}  // namespace
}  // namespace fixstep::test
