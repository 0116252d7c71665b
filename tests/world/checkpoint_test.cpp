#include "fixstep/checkpoint.hpp"

#include <gtest/gtest.h>

#include "fixstep/queries.hpp"
#include "fixstep/snapshot.hpp"
#include "support/allocations.hpp"
#include "support/busy_world.hpp"
#include "support/validation.hpp"

namespace fixstep::test {
namespace {

/// All that a game can see of a tick.
struct Seen {
  uint64_t hash = 0;
  std::vector<BodyId> bodies;
  std::vector<std::string> names;
  std::vector<JointId> joints;
  std::vector<std::pair<BodyId, Fixed>> hits;
  bool operator==(const Seen&) const = default;
};

Seen look_at(const World& world) {
  Seen seen{world.hash(), world.bodies(), {}, world.joints()};
  for (const BodyId body : seen.bodies) seen.names.emplace_back(world.name(body));
  for (const int x : {-20, -10, -6, 0, 1, 8, 15, 25}) {
    if (const auto hit = ray_cast(world, {{x, 20}, {x, -5}})) seen.hits.emplace_back(hit->shape.body, hit->fraction);
  }
  return seen;
}

std::vector<Event> events_of(const World& world) { return {world.events().begin(), world.events().end()}; }

/// One run without a break, with every tick saved both ways.
struct History {
  std::vector<Seen> seen;
  std::vector<std::vector<Event>> events;
  std::vector<Checkpoint> checkpoints;
  std::vector<std::vector<uint8_t>> snapshots;

  History() {
    for (World world = busy_world(); world.tick() <= busy_ticks; advance(world)) {
      seen.push_back(look_at(world));
      events.push_back(events_of(world));
      checkpoints.emplace_back(world);
      snapshots.push_back(save_snapshot(world));
    }
  }

  void expect_same_future(World& world, uint64_t from) const {
    ASSERT_TRUE(look_at(world) == seen[from]) << "at " << from;
    ASSERT_EQ(world.audit_hash(), world.hash()) << "at " << from;
    const uint64_t end = from % 25 == 0 ? busy_ticks : std::min(busy_ticks, from + 12);
    while (world.tick() < end) {
      advance(world);
      ASSERT_TRUE(look_at(world) == seen[world.tick()]) << "from " << from << " at " << world.tick();
      ASSERT_TRUE(events_of(world) == events[world.tick()]) << "from " << from << " at " << world.tick();
    }
    ASSERT_EQ(save_snapshot(world), snapshots[end]) << "from " << from;
  }
};

TEST(Restore, ACheckpointOfAnyTickHasTheSameFuture) {
  const History history;
  World world;
  // 37 is prime to the number of ticks, so this visits each once, jumping both back and forward.
  for (uint64_t visit = 0; visit <= busy_ticks && !HasFailure(); ++visit) {
    const uint64_t tick = visit * 37 % (busy_ticks + 1);
    history.checkpoints[tick].restore(world);
    history.expect_same_future(world, tick);
  }
}

TEST(Restore, ASnapshotOfAnyTickHasTheSameFuture) {
  const History history;
  for (uint64_t tick = 0; tick <= busy_ticks && !HasFailure(); ++tick) {
    World world = load_snapshot(history.snapshots[tick]);
    history.expect_same_future(world, tick);
  }
}

TEST(Restore, BringsBackRemovedBodiesAndTakesAwayNewOnes) {
  World world = busy_world_at(30);
  const BodyId ball = world.find_by_name("ball0");
  const Checkpoint before{world};
  while (world.tick() < 70) advance(world);
  const BodyId late = world.find_by_name("late");
  ASSERT_TRUE(world.contains(late) && !world.contains(ball) && !world.find_joint("rod"));

  before.restore(world);
  EXPECT_TRUE(world.contains(ball) && world.find_joint("rod"));
  EXPECT_FALSE(world.contains(late) || world.find_by_key(9));
}

TEST(Checkpoint, DoesNotAllocateOnceWarm) {
  const Validation off{false};
  World world = busy_world();
  CheckpointRing ring{8};
  const std::vector<uint8_t> game(100, 7);
  const Checkpoint start{world};
  size_t counted = 0;
  for (int lap = 0; lap < 3; ++lap) {
    start.restore(world);
    counted = 0;
    while (world.tick() < 140) {
      advance(world);
      const size_t before = allocations;
      ring.save(world, game);
      if (const uint64_t tick = world.tick(); tick > 4) {
        ring.restore(tick - 4, world);
        ring.restore(tick, world);
      }
      // Until then a command that holds a name is waiting, and is copied.
      if (world.tick() > 50) counted += allocations - before;
    }
    if (lap == 0) {
      EXPECT_GT(counted, 0U);
    }
  }
  EXPECT_EQ(counted, 0U);
}

TEST(Checkpoint, KeepsAndHashesTheGamesBytes) {
  const World world;
  Checkpoint checkpoint{world, std::vector<uint8_t>{1, 2, 3}};
  const uint64_t hash = checkpoint.game_hash();
  checkpoint.save(world, checkpoint.game_bytes());
  EXPECT_EQ(std::vector(checkpoint.game_bytes().begin(), checkpoint.game_bytes().end()),
            (std::vector<uint8_t>{1, 2, 3}));
  checkpoint.save(world, std::vector<uint8_t>{1, 2, 4});
  EXPECT_NE(checkpoint.game_hash(), hash);
  checkpoint.save(world);
  EXPECT_EQ(checkpoint.game_hash(), 0U);
}

TEST(Checkpoint, AnEmptyOneCannotBeRestored) {
  World world;
  EXPECT_THROW(Checkpoint{}.restore(world), Error);
  EXPECT_THROW(CheckpointRing{0}, Error);
}

TEST(CheckpointRing, HoldsTheLastTicksOfOneLineOfPlay) {
  World world;
  CheckpointRing ring{4};
  for (; world.tick() < 10; world.step()) ring.save(world, std::vector{static_cast<uint8_t>(world.tick())});
  EXPECT_EQ(ring.find(5), nullptr);
  EXPECT_EQ(ring.find(10), nullptr);
  EXPECT_THROW(ring.restore(5, world), Error);
  EXPECT_EQ(world.tick(), 10U);

  EXPECT_EQ(ring.restore(6, world).game_bytes()[0], 6);
  world.step();
  ring.save(world);
  EXPECT_EQ(ring.size(), 2U);
  EXPECT_EQ(ring.find(8), nullptr);
  EXPECT_TRUE(ring.find(7)->game_bytes().empty());
}

}  // namespace
}  // namespace fixstep::test
