#include "fixstep/shots.hpp"

#include <algorithm>

#include "base/tasks/thread_pool.hpp"
#include "fixstep/random.hpp"
#include "support/sample_worlds.hpp"

namespace fixstep {
namespace {

using namespace literals;
using namespace sample;

class Shots : public testing::Test {
 protected:
  /// Any bit that differs changes it.
  static Fixed fingerprint(const World& ended, size_t events) {
    return Fixed::from_raw(static_cast<int64_t>((ended.hash() >> 2) + events));
  }

  World world{exact_settings()};
  BodyId striker = add_disc(world, {0, 0});
};

TEST_F(Shots, AnyThreadCountScoresAsPlayingEachShotDoes) {
  for (int i = 0; i < 6; ++i) add_disc(world, {2 + i % 2 * 1.25_fx, i / 2 * 1.25_fx - 1});
  Random random(5);
  std::vector<Shot> shots;
  std::vector<Fixed> expected;
  for (int i = 0; i < 40; ++i) {
    shots.push_back({striker, {random.next_fixed(2, 9), random.next_fixed(-3, 3)}, i % 3});
    World played = world.clone();
    apply_shot(played, shots.back());
    size_t events = 0;
    do {
      played.step();
      events += played.events().size();
    } while (!played.settled());
    expected.push_back(fingerprint(played, events));
  }
  const uint64_t before = world.hash();
  const ShotScorer score = [](const ShotOutcome& outcome) { return fingerprint(outcome.world, outcome.events.size()); };
  for (const uint32_t threads : {1U, 2U, 7U, 64U}) {
    EXPECT_EQ(search_shots(world, shots, score, {.threads = threads}).scores, expected);
  }
  detail::ThreadPool host(3);
  EXPECT_EQ(search_shots(world, shots, score, {.tasks = &host}).scores, expected);
  EXPECT_EQ(world.hash(), before);
}

TEST_F(Shots, FindsTheFirstOfTheBest) {
  // A flick of v goes v * v / 8, so 8 is the one that stops at 8.
  const std::vector<Shot> shots{{striker, {4, 0}}, {striker, {8, 0}}, {striker, {12, 0}}, {striker, {8, 0}}};
  const auto nearness = [&](const ShotOutcome& outcome) { return -abs(outcome.world.state(striker).position.x - 8); };
  EXPECT_EQ(search_shots(world, shots, nearness, {.threads = 3}).best, 1U);
}

TEST_F(Shots, UsesTheWorldsForcesAndTheCallersTickAndLimit) {
  world.add_force_producer([&](const World&, std::vector<Command>& forces) {
    forces.emplace_back(ApplyForce{striker, {0, 100}});
  });
  const std::vector<Shot> shots{{striker, {1, 0}}};
  int ticks = 0;
  const ShotOptions options{.settle = {.max_ticks = 10}, .tick = [&](World& ticked) {
                              ticked.step();
                              ++ticks;
                            }};
  const auto height = [&](const ShotOutcome& outcome) {
    EXPECT_EQ(outcome.result, (SettleResult{SettleOutcome::LimitReached, 10}));
    return outcome.world.state(striker).position.y;
  };
  EXPECT_GT(search_shots(world, shots, height, options).scores[0], 1);
  EXPECT_EQ(ticks, 10);
}

TEST_F(Shots, NamesTheFirstBadCandidateOnAnyThreadCount) {
  std::vector<Shot> shots(30, {striker, {1, 0}});
  shots[11].velocity.x = Fixed::max();
  shots[12].body = {};
  const ShotScorer score = [](const ShotOutcome&) { return 0; };
  for (const uint32_t threads : {1U, 5U}) {
    try {
      search_shots(world, shots, score, {.threads = threads});
      FAIL();
    } catch (const Error& error) {
      EXPECT_EQ(error.field().rfind("candidates[11]", 0), 0U) << error.what();
    }
  }
  EXPECT_EQ(error_of([&] { search_shots(world, {}, score); }), ErrorCode::InvalidValue);
  EXPECT_EQ(error_of([&] { search_shots(world, shots, score, {.threads = 0}); }), ErrorCode::OutOfRange);
}

TEST_F(Shots, ABadSpinLeavesTheWorldAlone) {
  EXPECT_EQ(error_of([&] { apply_shot(world, {striker, {1, 0}, Fixed::max()}); }), ErrorCode::OutOfRange);
  EXPECT_EQ(world.state(striker).velocity, Vec2{});
}

TEST_F(Shots, ThePredictedPathTurnsWhereTheDiscTouchesAndEndsWhereTheShotDoes) {
  const BodyId wall = world.add({.type = BodyType::Static, .position = {4, 0}, .shape = Box{1, 40}, .restitution = 1});
  const Shot shot{striker, {8, 4}};
  const ShotPath path = predict_shot(world, shot);
  EXPECT_EQ(world.tick(), 0U);

  const auto is_hit = [](const PathPoint& point) { return static_cast<bool>(point.hit); };
  ASSERT_EQ(std::count_if(path.points.begin(), path.points.end(), is_hit), 1);
  const PathPoint& corner = *std::find_if(path.points.begin(), path.points.end(), is_hit);
  EXPECT_EQ(corner.hit, wall);
  EXPECT_NEAR(corner.position.x.to_double(), 3, 1e-5);
  EXPECT_NEAR(corner.position.y.to_double(), 1.5, 1e-5);
  EXPECT_TRUE(std::is_sorted(path.points.begin(), path.points.end(),
                             [](const PathPoint& a, const PathPoint& b) { return a.time < b.time; }));

  apply_shot(world, shot);
  EXPECT_EQ(path.result, run_until_settled(world));
  EXPECT_EQ(path.points.front().position, Vec2{});
  EXPECT_EQ(path.points.back().position, world.state(striker).position);
}

}  // namespace
}  // namespace fixstep
