// The manual's examples of game loops and flicks, each with what its page says of it.
#include <gtest/gtest.h>

#include <fixstep/fixstep.hpp>

namespace {

using namespace fixstep;
using namespace fixstep::literals;

/// A board on which a flick of 12 would slide 20 units.
struct ManualBoard : testing::Test {
  World world{presets::flick()};
  BodyId striker = world.add({.key = 1, .shape = Circle{0.5_fx}});
};

TEST_F(ManualBoard, AFlickSettles) {
  world.set_velocity(striker, {0, 12});
  fixstep::SettleResult result = fixstep::run_until_settled(world);
  EXPECT_EQ(result.outcome, SettleOutcome::Settled);
  EXPECT_NEAR(world.state(striker).position.y.to_double(), 20, 0.01);
}

TEST_F(ManualBoard, TheBestShotIsTaken) {
  const Vec2 goal{1.5_fx, 17};
  std::vector<fixstep::Shot> candidates = {{striker, {0, 12}}, {striker, {1, 11}, /* spin */ 20}};
  auto score = [&](const fixstep::ShotOutcome& outcome) {
    return -distance(outcome.world.state(striker).position, goal);
  };
  fixstep::ShotScores found = fixstep::search_shots(world, candidates, score, {.threads = 4});
  fixstep::apply_shot(world, candidates[found.best]);
  EXPECT_EQ(world.state(striker).velocity, (Vec2{1, 11}));
}

TEST_F(ManualBoard, AnAimingLineEndsAtTheFirstContact) {
  world.add({.position = {0, 5}, .shape = Circle{0.5_fx}});
  const Vec2 aim{0, 12};
  Vec2 pen;
  const auto line_to = [&](Vec2 point) { pen = point; };
  fixstep::ShotPath path = fixstep::predict_shot(world, {striker, aim});
  for (const fixstep::PathPoint& point : path.points) {
    line_to(point.position);
    if (point.hit) break;  // only as far as the first contact
  }
  EXPECT_NEAR(pen.y.to_double(), 4, 1e-4);
}

TEST_F(ManualBoard, AnHonestClaimIsTaken) {
  World board = world.clone();
  const BodyId piece = striker;
  world.set_velocity(piece, {3, 0});
  run_until_settled(world);
  const struct {
    Vec2 velocity;
    uint64_t hash;
  } claim{{3, 0}, world.hash()};
  fixstep::World trial = board.clone();
  trial.set_velocity(piece, claim.velocity);
  fixstep::run_until_settled(trial);
  if (trial.hash() == claim.hash) {
    board.set_velocity(piece, claim.velocity);
    fixstep::run_until_settled(board);
  }
  EXPECT_EQ(board.tick(), world.tick());
}

TEST_F(ManualBoard, AnAutonomousTickerEndsTheTurn) {
  int turns = 0;
  const auto end_turn = [&](const SettleResult& /*result*/) { ++turns; };
  fixstep::AutonomousTicker ticker(world);
  ticker.flick(striker, {0, 12}, [&](const fixstep::SettleResult& result) { end_turn(result); });
  ticker.update();  // one slice of 16 ticks, or set_slice(n)
  ticker.finish();  // all the rest
  EXPECT_EQ(turns, 1);
  EXPECT_TRUE(world.settled());
}

TEST_F(ManualBoard, AHandlerRemovesWhatEntersASensor) {
  world.add({.type = BodyType::Static, .shape = Box{2, 2}, .sensor = true});
  fixstep::EventDispatcher dispatcher;
  fixstep::Subscription goals = dispatcher.subscribe(fixstep::EventType::SensorEnter, [&](const fixstep::Event& event) {
    if (world.contains(event.b.body)) world.remove(event.b.body);
  });
  world.step();
  dispatcher.dispatch(world.events());
  EXPECT_FALSE(world.contains(striker));
}

TEST_F(ManualBoard, AFixedRateTickerRunsTheGamesTick) {
  EventDispatcher dispatcher;
  uint64_t orders = 0;
  const auto give_orders = [&](World& /*stepped*/) { ++orders; };
  bool playing = true;
  const auto draw = [&](Fixed /*fraction*/) { playing = world.tick() < 2; };
  fixstep::FixedRateTicker ticker(world, {}, [&](fixstep::World&) {
    give_orders(world);
    world.step();
    dispatcher.dispatch(world.events());
  });
  while (playing) {
    ticker.update();
    draw(ticker.fraction());
  }
  EXPECT_EQ(orders, world.tick());
}

TEST_F(ManualBoard, AnInterpolatorGivesPoses) {
  ExternalTicker ticker(world);
  world.set_velocity(striker, {0, 12});
  ticker.grant();
  bool playing = true;
  Pose2D drawn;
  const auto draw = [&](uint64_t /*key*/, Pose2D pose) {
    drawn = pose;
    playing = false;
  };
  fixstep::Interpolator interpolator(world);
  std::vector<fixstep::Pose2D> poses;  // or Pose3D
  while (playing) {
    ticker.update();
    const fixstep::Frame& frame = interpolator.frame();
    frame.sample(ticker.fraction(), poses);
    for (uint32_t i = 0; i < frame.size(); ++i) {
      if (frame.enabled(i)) draw(frame.key(i), poses[i]);
    }
  }
  EXPECT_NEAR(drawn.y, 12.0 / 60 - 3.6 / 2 / 3600, 1e-5);
}

TEST_F(ManualBoard, AWorkerPlaysUntilASound) {
  world.add({.position = {0, 1.01_fx}, .shape = Circle{0.5_fx}});
  const BodyId ship = striker;
  const Vec2 thrust{0, 1};
  const bool fire = true;
  bool playing = true;
  std::vector<Pose2D> poses;
  const auto play_sound = [&](const Event& /*event*/) { playing = false; };
  fixstep::WorkerTicker worker(world, {.keep_events = true});
  while (playing) {
    if (fire) worker.send(fixstep::ApplyImpulse{ship, thrust});
    worker.update();
    worker.frame().sample(worker.fraction(), poses);
    for (const fixstep::Event& event : worker.events()) play_sound(event);
  }
  worker.stop();  // the world is this thread's again
  EXPECT_EQ(poses.size(), 2U);
  EXPECT_GT(world.state(ship).position.y, 0);
}

}  // namespace
