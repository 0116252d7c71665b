#include <thread>

#include "fixstep/random.hpp"
#include "fixstep/tick.hpp"
#include "support/sample_worlds.hpp"

namespace fixstep {
namespace {

using namespace std::chrono_literals;
using namespace literals;
using namespace sample;
using std::chrono::nanoseconds;

TEST(ExternalTicker, RunsOnlyWhatWasGranted) {
  World world;
  ExternalTicker ticker(world);
  EXPECT_EQ(ticker.update(), 0U);
  ticker.grant(3);
  EXPECT_EQ(world.tick(), 0U);
  EXPECT_EQ(ticker.update(), 3U);
  EXPECT_EQ(ticker.step(), 1U);
  EXPECT_EQ(world.tick(), 4U);
}

TEST(ExternalTicker, ATickThatDoesNotStepStaysDue) {
  World world;
  uint64_t inputs = 2;
  ExternalTicker ticker(world, [&](World& ticked) {
    if (ticked.tick() < inputs) ticked.step();
  });
  EXPECT_EQ(ticker.step(5), 2U);
  EXPECT_EQ(ticker.backlog(), 3U);
  inputs = 100;
  EXPECT_EQ(ticker.update(), 3U);
}

TEST(ExternalTicker, RefusesToRunInsideItsOwnTick) {
  World world;
  TickProvider* self = nullptr;
  ExternalTicker ticker(world, [&](World&) { self->update(); });
  self = &ticker;
  EXPECT_EQ(error_of([&] { ticker.step(); }), ErrorCode::InvalidState);
}

TEST(TickProvider, AUserCanWriteOne) {
  struct EveryOtherFrame final : TickProvider {
    explicit EveryOtherFrame(World& ticked) : TickProvider(ticked) {}
    uint64_t update() override { return ++frames % 2 == 0 && run_tick() ? 1 : 0; }
    int frames = 0;
  };
  World world;
  const std::unique_ptr<TickProvider> provider = std::make_unique<EveryOtherFrame>(world);
  for (int frame = 0; frame < 7; ++frame) provider->update();
  EXPECT_EQ(world.tick(), 3U);
}

class FixedRate : public testing::Test {
 protected:
  FixedRateOptions with_clock(FixedRateOptions options = {}) {
    options.clock = [this] { return now; };
    return options;
  }

  nanoseconds now = 1234s;
  World world{{.tick_rate = 50}};
};

TEST_F(FixedRate, TicksEqualElapsedTimeWhateverTheFrames) {
  World sixty({.tick_rate = 60});  // Its tick is no whole number of nanoseconds.
  FixedRateTicker ticker(sixty, with_clock({.catch_up_limit = 1000}));
  const nanoseconds start = now;
  Random random(1);
  uint64_t reported = 0;
  for (int frame = 0; frame < 5000; ++frame) {
    now += nanoseconds{random.next_int(0, 40'000'000)};
    reported += ticker.update();
    const int64_t billionths = (now - start).count() * 60;
    ASSERT_EQ(sixty.tick(), static_cast<uint64_t>(billionths / 1'000'000'000));
    ASSERT_LE(abs(ticker.fraction() - Fixed::ratio(billionths % 1'000'000'000, 1'000'000'000)), Fixed::epsilon());
  }
  EXPECT_EQ(reported, sixty.tick());
}

TEST_F(FixedRate, TheCatchUpLimitDelaysTicksButKeepsThem) {
  FixedRateTicker ticker(world, with_clock({.catch_up_limit = 4}));
  now += 205ms;
  EXPECT_EQ(ticker.update(), 4U);
  EXPECT_EQ(ticker.backlog(), 6U);
  EXPECT_EQ(ticker.fraction(), 1);
  EXPECT_EQ(ticker.update(), 4U);
  EXPECT_EQ(ticker.update(), 2U);
  EXPECT_EQ(ticker.fraction(), 0.25_fx);
}

TEST_F(FixedRate, DropsTheExcessOnlyOnRequest) {
  FixedRateTicker ticker(world, with_clock({.catch_up_limit = 4, .drop_excess = true}));
  now += 205ms;
  EXPECT_EQ(ticker.update(), 4U);
  EXPECT_EQ(ticker.update(), 0U);
  EXPECT_EQ(ticker.fraction(), 0.25_fx);
}

TEST_F(FixedRate, PauseAndScaleActFromTheMomentOfTheCall) {
  FixedRateTicker ticker(world, with_clock());
  now += 10ms;
  ticker.set_paused(true);
  now += 1h;
  EXPECT_EQ(ticker.update(), 0U);
  EXPECT_EQ(ticker.fraction(), 0.5_fx);
  now += 1h;
  ticker.set_paused(false);
  now += 5ms;
  ticker.set_time_scale(0.5_fx);
  now += 50ms;
  EXPECT_EQ(ticker.update(), 2U);  // 10 + 5 + 25 ms.
  EXPECT_EQ(ticker.fraction(), 0);
}

TEST_F(FixedRate, AClockThatGoesBackRepeatsNothing) {
  FixedRateTicker ticker(world, with_clock());
  now += 50ms;
  EXPECT_EQ(ticker.update(), 2U);
  now -= 45ms;
  EXPECT_EQ(ticker.update(), 0U);
  EXPECT_EQ(ticker.fraction(), 0.5_fx);
  now += 55ms;
  EXPECT_EQ(ticker.update(), 1U);
}

TEST_F(FixedRate, TheLongestJumpAtTheHighestRateIsCounted) {
  World fast({.tick_rate = 10'000});
  now = nanoseconds::min();
  FixedRateTicker ticker(fast, with_clock({.time_scale = 1000}));
  now = nanoseconds::max();
  EXPECT_EQ(ticker.update(), 8U);
  EXPECT_EQ(ticker.backlog(), UINT64_MAX / 100 - 8);
}

TEST_F(FixedRate, FollowsAChangeOfTickRate) {
  FixedRateTicker ticker(world, with_clock());
  world.apply(SetWorld{{.tick_rate = 100}});
  now += 50ms;
  EXPECT_EQ(ticker.update(), 5U);
}

TEST_F(FixedRate, AnExceptionNeitherLosesNorRepeatsATick) {
  int calls = 0;
  FixedRateTicker ticker(world, with_clock(), [&](World& ticked) {
    if (++calls == 1) throw std::runtime_error("before the step");
    ticked.step();
    if (calls == 2) throw std::runtime_error("after the step");
  });
  now += 60ms;
  EXPECT_THROW(ticker.update(), std::runtime_error);
  EXPECT_THROW(ticker.update(), std::runtime_error);
  ticker.update();
  EXPECT_EQ(world.tick(), 3U);
}

TEST_F(FixedRate, RefusesBadOptions) {
  EXPECT_EQ(error_of([&] { FixedRateTicker(world, {.time_scale = -1}); }), ErrorCode::OutOfRange);
  EXPECT_EQ(error_of([&] { FixedRateTicker(world, {.catch_up_limit = 0}); }), ErrorCode::OutOfRange);
  FixedRateTicker ticker(world);
  EXPECT_EQ(error_of([&] { ticker.set_time_scale(1001); }), ErrorCode::OutOfRange);
  EXPECT_EQ(ticker.time_scale(), 1);
}

// A flick of 8 against a ground friction of 4 lasts 2 seconds, or 128 ticks, and goes 8 units.
class Autonomous : public testing::Test {
 protected:
  AutonomousTicker::Callback note() {
    return [this](const SettleResult& result) { results.push_back(result); };
  }

  World world{exact_settings()};
  BodyId disc = add_disc(world, {0, 0});
  std::vector<SettleResult> results;
};

TEST_F(Autonomous, RunsToRestAndSaysSoOnce) {
  AutonomousTicker ticker(world);
  ticker.flick(disc, {8, 0}, note());
  const SettleResult result = ticker.finish();
  EXPECT_EQ(result.outcome, SettleOutcome::Settled);
  EXPECT_NEAR(static_cast<double>(result.ticks), 128, 1);
  EXPECT_NEAR(world.state(disc).position.x.to_double(), 8, 0.07);
  EXPECT_EQ(ticker.update(), 0U);
  EXPECT_EQ(results, std::vector{result});
}

TEST_F(Autonomous, SlicesGiveTheSameBitsAsOneRun) {
  add_disc(world, {3, 0.25_fx});
  world.set_velocity(disc, {8, 0});
  World whole = world.clone();
  const SettleResult expected = run_until_settled(whole);
  AutonomousTicker ticker(world);
  ticker.set_slice(7);
  ticker.start(note());
  while (ticker.running()) ASSERT_LE(ticker.update(), 7U);
  EXPECT_EQ(results, std::vector{expected});
  EXPECT_EQ(world.hash(), whole.hash());
}

TEST_F(Autonomous, StopsAtTheLimit) {
  add_drifter(world);
  EXPECT_EQ(run_until_settled(world), (SettleResult{SettleOutcome::LimitReached, 10'000}));
  EXPECT_EQ(run_until_settled(world, {.max_ticks = 5}), (SettleResult{SettleOutcome::LimitReached, 5}));
  EXPECT_EQ(run_until_settled(world, {.max_ticks = 0}), (SettleResult{SettleOutcome::LimitReached, 0}));
}

TEST_F(Autonomous, TakesACustomTest) {
  world.set_velocity(disc, {8, 0});
  const auto result = run_until_settled(world, {.is_settled = [](const World& seen) { return seen.tick() == 200; }});
  EXPECT_EQ(result, (SettleResult{SettleOutcome::Settled, 200}));
}

TEST_F(Autonomous, ACustomSpeedEndsSoonerAndChangesNoBit) {
  world.set_velocity(disc, {8, 0});
  World plain = world.clone();
  const SettleResult result = run_until_settled(world, {.settle_speed = 2});
  EXPECT_NEAR(static_cast<double>(result.ticks), 96, 1);
  ExternalTicker(plain).step(result.ticks);
  EXPECT_EQ(world.hash(), plain.hash());
  EXPECT_EQ(error_of([&] { run_until_settled(world, {.settle_speed = -1}); }), ErrorCode::OutOfRange);
}

TEST_F(Autonomous, ACustomSpeedMayBeStricterThanTheWorlds) {
  World loose({.tick_rate = 64, .settle_speed = 4, .sleep = false});
  loose.set_velocity(add_disc(loose, {0, 0}), {8, 0});
  EXPECT_NEAR(static_cast<double>(run_until_settled(loose, {.settle_speed = 2}).ticks), 96, 1);
}

TEST_F(Autonomous, ACustomSpeedCountsSpinFallingAndPendingCommands) {
  const SettleOptions loose{.max_ticks = 20, .settle_speed = 10};
  World spinning(exact_settings());
  spinning.add({.angular_velocity = 3, .shape = Box{8, 1}});
  EXPECT_EQ(run_until_settled(spinning, loose).outcome, SettleOutcome::LimitReached);

  World falling({.tick_rate = 64, .gravity = {0, -1}});
  falling.add({.shape = Circle{1}});
  EXPECT_EQ(run_until_settled(falling, loose).outcome, SettleOutcome::LimitReached);

  world.schedule(12, SetVelocity{disc, {1, 0}});
  EXPECT_GT(run_until_settled(world, loose).ticks, 12U);
}

TEST_F(Autonomous, CanBeStoppedBetweenSlicesAndThenRunAgain) {
  AutonomousTicker ticker(world);
  ticker.flick(disc, {8, 0}, note());
  ticker.update();
  ticker.stop();
  EXPECT_EQ(ticker.update(), 0U);
  EXPECT_EQ(results, (std::vector<SettleResult>{{SettleOutcome::Stopped, 16}}));
  ticker.stop();
  ticker.start();
  EXPECT_EQ(ticker.finish().outcome, SettleOutcome::Settled);
  EXPECT_EQ(results.size(), 1U);
}

TEST_F(Autonomous, CanBeStoppedFromAnotherThread) {
  AutonomousTicker ticker(world, {.max_ticks = UINT64_MAX, .is_settled = [](const World&) { return false; }});
  ticker.start();
  std::thread other([&] { ticker.stop(); });
  EXPECT_EQ(ticker.finish().outcome, SettleOutcome::Stopped);
  other.join();
}

TEST_F(Autonomous, TheCallbackMayStartTheNextRun) {
  AutonomousTicker ticker(world);
  ticker.flick(disc, {8, 0}, [&](const SettleResult&) { ticker.flick(disc, {-8, 0}, note()); });
  while (ticker.running()) ticker.update();
  EXPECT_EQ(results.size(), 1U);
  EXPECT_EQ(world.state(disc).position.x, 0);
}

TEST_F(Autonomous, MisuseIsRefusedAndChangesNothing) {
  AutonomousTicker ticker(world, {}, [](World&) {});
  EXPECT_EQ(error_of([&] { ticker.finish(); }), ErrorCode::InvalidState);
  EXPECT_EQ(error_of([&] { ticker.flick({}, {1, 0}); }), ErrorCode::StaleHandle);
  EXPECT_EQ(error_of([&] { ticker.set_slice(0); }), ErrorCode::OutOfRange);
  EXPECT_FALSE(ticker.running());
  ticker.start();
  EXPECT_EQ(error_of([&] { ticker.flick(disc, {1, 0}); }), ErrorCode::InvalidState);
  EXPECT_EQ(world.state(disc).velocity, Vec2{});
  EXPECT_EQ(error_of([&] { ticker.finish(); }), ErrorCode::InvalidState);  // Its tick function never steps.
}

}  // namespace
}  // namespace fixstep
