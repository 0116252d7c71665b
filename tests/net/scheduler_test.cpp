#include "net/server/scheduler.hpp"

#include <gmock/gmock.h>

#include <algorithm>

namespace fixstep::detail::net {
namespace {

using namespace std::chrono_literals;
using std::chrono::nanoseconds;
using Costs = std::vector<nanoseconds>;

/// The ticks that each match plays in ten seconds of a made-up clock, given what one of its ticks costs. Players want
/// 60 ticks a second, and can send `window` inputs before they need an answer, which takes a round. `network` is the
/// time between two rounds.
std::vector<int64_t> ticks_played(const Costs& costs, int64_t window = 11, nanoseconds network = 100us) {
  nanoseconds now{};
  Scheduler scheduler{[&] { return now; }};
  for (size_t count = 0; count <= costs.size(); ++count) scheduler.add();
  scheduler.remove(0);
  std::vector<int64_t> played(costs.size());
  while (now < 10s) {
    const int64_t due = now * 60 / 1s;
    size_t turns = 0;
    const bool behind = scheduler.run_round([&](size_t match, const Scheduler::MayPlay& may_play) {
      ++turns;
      for (const int64_t ready = std::min(due, played[match] + window); played[match] < ready && may_play();) {
        now += costs[match];
        ++played[match];
      }
    });
    EXPECT_EQ(turns, costs.size());
    now += behind ? network : network + 2ms;
  }
  return played;
}

TEST(Scheduler, ACheapMatchKeepsItsPaceBesideCostlyOnes) {
  for (const int64_t window : {3, 11}) {
    EXPECT_GT(ticks_played({60ms, 50us}, window).back(), 590);
    EXPECT_GT(ticks_played({400ms, 50us}, window).back(), 540);
    EXPECT_GT(ticks_played({400ms, 400ms, 400ms, 50us}, window).back(), 540);
  }
  Costs many(100, 7ms);
  many.emplace_back(50us);
  EXPECT_GT(ticks_played(many).back(), 590);
}

TEST(Scheduler, CostlyMatchesGetEqualTimeAndNotEqualTicks) {
  const std::vector<int64_t> played = ticks_played({20ms, 100ms});
  EXPECT_NEAR(static_cast<double>(played[0]), 250, 10);
  EXPECT_NEAR(static_cast<double>(played[1]), 50, 2);
}

TEST(Scheduler, ACostlyMatchGetsHalfTheTimeBesideACheapOneAndAllOfItAlone) {
  EXPECT_NEAR(static_cast<double>(ticks_played({100ms, 50us})[0]), 50, 4);
  EXPECT_NEAR(static_cast<double>(ticks_played({100ms})[0]), 100, 1);
}

TEST(Scheduler, NoMatchIsSlowedWhileThereIsTimeForAll) {
  EXPECT_THAT(ticks_played(Costs(200, 60us)), testing::Each(testing::Gt(595)));
  EXPECT_THAT(ticks_played({6ms, 6ms, 50us}), testing::Each(testing::Gt(595)));
}

TEST(Scheduler, ABusyNetworkDoesNotCrowdOutTheTicks) {
  EXPECT_THAT(ticks_played(Costs(200, 50us), 11, 40ms), testing::Each(testing::Gt(585)));
}

TEST(Scheduler, AnOverloadedServerSlowsEqualMatchesEqually) {
  const std::vector<int64_t> played = ticks_played(Costs(50, 1ms));
  EXPECT_THAT(played, testing::Each(testing::AllOf(testing::Gt(180), testing::Lt(215))));
}

}  // namespace
}  // namespace fixstep::detail::net
