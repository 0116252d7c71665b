#include <gmock/gmock.h>

#include <sstream>

#include "fixstep/checkpoint.hpp"
#include "fixstep/replay.hpp"
#include "support/recordings.hpp"

namespace fixstep::recordings {
namespace {

using testing::HasSubstr;

TEST(Replay, HoldsAllThatWentIntoTheWorld) {
  expect_ok(record([](Game& game, Recorder& /*recorder*/) {
              World& world = game.world;
              world.add_force_producer([&](const World& seen, std::vector<Command>& forces) {
                if (seen.tick() % 3 == 0) forces.emplace_back(ApplyForce{game.b, {-1, 0}});
              });
              world.set_pair_filter([](const BodyRef& a, const BodyRef& b) { return a.key + b.key != 77; });
              world.schedule(20, ApplyImpulse{game.a, {1, 0}});
              game.steps(30);
              const std::vector<BodyId> more = world.add_all(std::array{BodyDef{.position = {0, 9}}, BodyDef{}});
              world.set_velocities(more, std::array{Vec2{1, 0}, Vec2{0, 1}});
              world.add_joint({.a = more[0], .b = more[1]});
              EXPECT_THROW(world.set(game.a, {.mass = -1}), Error);
              game.steps(30);
              EXPECT_GT(world.state(game.a).position.x, world.state(game.b).position.x);
              world.remove(more[0]);
            }),
            60);
}

TEST(Replay, MayStartInTheMiddleOfAGame) {
  Game game;
  game.world.schedule(50, SetVelocity{game.b, {0, 1}});
  game.steps(30);
  game.world.apply(ApplyForce{game.a, {0, 8}});
  std::ostringstream out;
  Recorder recorder{game.world, out};
  game.steps(30);
  recorder.finish();
  expect_ok(out.str(), 60);
}

TEST(Recorder, HeldTicksAreTakenBackByARestore) {
  const auto true_game = [](Game& game, Recorder& recorder) {
    game.steps(2);
    recorder.add_input(game.world.tick() + 1, 3, std::array<uint8_t, 2>{0, 255});
    game.world.set_velocity(game.b, {0, 1});
    game.steps(3);
  };
  const std::string plain = record([&](Game& game, Recorder& recorder) {
    game.steps(5);
    true_game(game, recorder);
  });
  const std::string predicted = record(
      [&](Game& game, Recorder& recorder) {
        game.steps(2);
        const Checkpoint early{game.world};
        game.steps(3);
        recorder.confirm(4);
        const Checkpoint agreed{game.world};
        for (const Checkpoint* checkpoint : {&agreed, &early}) {
          recorder.add_input(game.world.tick() + 1, 1, {});
          game.world.remove(game.a);
          game.steps(4);
          game.world.remove(game.b);
          checkpoint->restore(game.world);
        }
        EXPECT_EQ(recorder.written_tick(), 4U);
        game.steps(3);
        true_game(game, recorder);
        recorder.confirm(10);
        game.world.remove(game.a);
        game.steps(2);
      },
      {.hold_until_confirmed = true});
  EXPECT_EQ(predicted, plain);

  std::istringstream in{plain};
  ReplayReader reader{in};
  while (reader.next() && reader.current().inputs.empty()) {
  }
  EXPECT_EQ(reader.current().tick, 8U);
  EXPECT_EQ(reader.current().inputs, (std::vector<RecordedInput>{{3, {0, 255}}}));
}

TEST(Recorder, ARestoreThatItCannotFollowStopsItAndIsReported) {
  for (const bool hold : {false, true}) {
    Game game;
    std::ostringstream out;
    Recorder recorder{game.world, out, {.hold_until_confirmed = hold}};
    game.steps(3);
    recorder.confirm(3);
    if (hold) game.world.set_velocity(game.a, {1, 1});
    Checkpoint{game.world}.restore(game.world);
    game.steps(3);
    recorder.confirm(6);
    EXPECT_TRUE(recorder.failed());
    EXPECT_THAT([&] { recorder.finish(); }, testing::ThrowsMessage<Error>(HasSubstr("stopped after tick 3")));
    EXPECT_EQ(verdict_of(out.str()).status, ReplayStatus::Incomplete);
    EXPECT_EQ(verdict_of(out.str()).ticks, 3U);
  }
}

TEST(Recorder, AFailedWriteDoesNotStopTheGame) {
  Game game;
  std::ostringstream out;
  Recorder recorder{game.world, out};
  game.steps(2);
  out.setstate(std::ios::badbit);
  game.steps(2);
  EXPECT_EQ(game.world.tick(), 4U);
  EXPECT_EQ(recorder.written_tick(), 2U);
  EXPECT_THROW(recorder.finish(), Error);
}

TEST(Recorder, FailsIfItsWorldIsAssignedToMovedOrDestroyed) {
  using Held = std::unique_ptr<World>;
  const std::function<void(Held&)> losses[] = {
      [](Held& world) { *world = load_snapshot(save_snapshot(*world)); },
      [](Held& world) { World{std::move(*world)}.step(); },
      [](Held& world) { world.reset(); },
  };
  for (const auto& lose : losses) {
    Held world = std::make_unique<World>();
    std::ostringstream out;
    Recorder recorder{*world, out};
    world->step();
    lose(world);
    EXPECT_TRUE(recorder.failed());
    EXPECT_THAT([&] { recorder.finish(); },
                testing::ThrowsMessage<Error>(HasSubstr("after tick 1: the world was assigned to")));
    EXPECT_EQ(verdict_of(out.str()).status, ReplayStatus::Incomplete);
  }
}

}  // namespace
}  // namespace fixstep::recordings
