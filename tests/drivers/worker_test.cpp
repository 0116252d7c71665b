#include "fixstep/worker.hpp"

#include <algorithm>
#include <future>
#include <thread>

#include "support/sample_worlds.hpp"

namespace fixstep {
namespace {

using namespace literals;
using namespace sample;
using std::chrono::nanoseconds;

constexpr int64_t tick_nanoseconds = 1'000'000'000 / 64;

class Worker : public testing::Test {
 protected:
  WorkerOptions options() {
    return {.pace = {.clock = [this] { return nanoseconds{now.load()}; }}, .keep_events = true};
  }

  /// Updates until `done`. The deadline only turns a hang into a failure.
  template <class Done>
  void pump(WorkerTicker& worker, Done done) {
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::minutes(1);
    do {
      ASSERT_LT(std::chrono::steady_clock::now(), deadline);
      std::this_thread::yield();
      ticks += worker.update();
      events.insert(events.end(), worker.events().begin(), worker.events().end());
      receipts.insert(receipts.end(), worker.receipts().begin(), worker.receipts().end());
    } while (!done());
  }

  void run_to(WorkerTicker& worker, uint64_t tick) {
    now = static_cast<int64_t>(tick) * tick_nanoseconds;
    pump(worker, [&] { return worker.frame().tick() == tick; });
  }

  std::atomic<int64_t> now{0};
  World world{exact_settings()};
  uint64_t ticks = 0;
  std::vector<Event> events;
  std::vector<Receipt> receipts;
};

TEST_F(Worker, FramesAreNeverTornAndNeverGoBack) {
  for (int i = 0; i < 200; ++i) add_drifter(world, {0, i});
  WorkerTicker worker(world, options());
  std::vector<Pose2D> poses;
  float shown = 0;
  pump(worker, [&] {
    now = std::min(now + tick_nanoseconds / 3, 1000 * tick_nanoseconds);
    worker.frame().sample(1, poses);
    const auto x = static_cast<float>(worker.frame().tick());
    EXPECT_TRUE(std::all_of(poses.begin(), poses.end(), [&](const Pose2D& pose) { return pose.x == x; }));
    worker.frame().sample(worker.fraction(), poses);
    EXPECT_GE(poses[0].x, shown);
    shown = poses[0].x;
    return worker.frame().tick() == 1000;
  });
  EXPECT_EQ(ticks, 1000U);
}

TEST_F(Worker, TheFractionFollowsTheClockBetweenTicks) {
  WorkerTicker worker(world, options());
  run_to(worker, 2);
  now += tick_nanoseconds / 4;
  worker.update();
  EXPECT_EQ(worker.fraction(), 0.25_fx);
}

TEST_F(Worker, ATickInProgressDoesNotHoldUpTheRenderer) {
  const BodyId body = add_drifter(world);
  std::promise<void> entered;
  std::promise<void> released;
  WorkerTicker worker(world, options(), [&](World& ticked) {
    entered.set_value();
    released.get_future().wait();
    ticked.step();
  });
  now = tick_nanoseconds;
  entered.get_future().wait();
  EXPECT_EQ(worker.update(), 0U);
  worker.send(SetVelocity{body, {0, 0}});
  EXPECT_EQ(worker.frame().pose(body, 1).x, 0);
  released.set_value();
  worker.stop();
  EXPECT_EQ(world.state(body).velocity, Vec2{});
}

TEST_F(Worker, CommandsAreStampedAndObservedSoTheGameCanBeReplayed) {
  struct Log final : Observer {
    void on_command(const World& seen, const Command& command, std::optional<uint64_t>) override {
      entries.emplace_back(seen.tick(), command);
    }
    std::vector<std::pair<uint64_t, Command>> entries;
  } log;
  const BodyId disc = add_disc(world, {0, 0});
  World replayed = world.clone();
  world.attach(log);
  WorkerTicker worker(world, options());
  const auto send_some = [&] {
    for (int i = 0; i < 50; ++i) {
      worker.send(ApplyImpulse{disc, {Fixed::ratio(i, 50), 0}});
      now += tick_nanoseconds;
      std::this_thread::yield();
    }
  };
  std::thread other(send_some);
  send_some();
  other.join();
  run_to(worker, 101);
  worker.stop();
  pump(worker, [] { return true; });
  world.detach(log);

  ASSERT_EQ(receipts.size(), 100U);
  ASSERT_EQ(log.entries.size(), 100U);
  for (size_t i = 0; i < receipts.size(); ++i) {
    EXPECT_EQ(receipts[i].ticket, i + 1);
    EXPECT_EQ(receipts[i].tick, log.entries[i].first);
    while (replayed.tick() < receipts[i].tick) replayed.step();
    replayed.apply(log.entries[i].second);
  }
  while (replayed.tick() < 101) replayed.step();
  EXPECT_EQ(replayed.hash(), world.hash());
}

TEST_F(Worker, SkippedFramesLoseNoEvents) {
  world.add({.type = BodyType::Static, .position = {-2, 0}, .shape = Box{1, 9}, .restitution = 1});
  world.add({.type = BodyType::Static, .position = {2, 0}, .shape = Box{1, 9}, .restitution = 1});
  world.set_velocity(add_disc(world, {0, 0}, 0), {50, 0});
  std::vector<Event> expected;
  for (World plain = world.clone(); plain.tick() < 300;) {
    plain.step();
    expected.insert(expected.end(), plain.events().begin(), plain.events().end());
  }
  WorkerTicker worker(world, options());
  run_to(worker, 300);
  EXPECT_GT(expected.size(), 200U);
  EXPECT_EQ(events, expected);
}

TEST_F(Worker, WhilePausedItAppliesCommandsButDoesNotStep) {
  WorkerOptions paused = options();
  paused.pace.paused = true;
  WorkerTicker worker(world, paused);
  now = 50 * tick_nanoseconds;
  worker.send(AddBody{{.position = {4, 0}}});
  worker.send(RemoveBody{{77, 1}});
  pump(worker, [&] { return receipts.size() == 2; });
  EXPECT_EQ(worker.frame().tick(), 0U);
  EXPECT_EQ(worker.frame().pose(receipts[0].body, 0).x, 4);
  ASSERT_TRUE(receipts[1].error);
  EXPECT_EQ(receipts[1].error->code(), ErrorCode::StaleHandle);

  worker.set_paused(false);
  pump(worker, [&] {
    now += tick_nanoseconds / 8;
    return worker.frame().tick() > 0;
  });
}

TEST_F(Worker, RunsOnTheRealClock) {
  WorkerTicker worker(world, {.pace = {.time_scale = 0}});
  worker.set_time_scale(20);
  pump(worker, [&] { return worker.frame().tick() >= 10; });
}

TEST_F(Worker, RefusesBadCommandsAtOnceAndAllAfterItStopped) {
  WorkerTicker worker(world, options());
  EXPECT_EQ(error_of([&] { worker.send(SetGravity{{Fixed::max(), 0}}); }), ErrorCode::OutOfRange);
  worker.stop();
  worker.stop();
  EXPECT_EQ(error_of([&] { worker.send(SetGravity{}); }), ErrorCode::InvalidState);
}

TEST_F(Worker, AnExceptionEndsItAndReachesTheRendererOnce) {
  WorkerTicker worker(world, options(), [](World& ticked) {
    if (ticked.tick() == 3) throw std::logic_error("the game is broken");
    ticked.step();
  });
  now = 10 * tick_nanoseconds;
  EXPECT_THROW(pump(worker, [] { return false; }), std::logic_error);
  EXPECT_EQ(worker.update(), 0U);
  EXPECT_EQ(worker.frame().tick(), 3U);
}

}  // namespace
}  // namespace fixstep
