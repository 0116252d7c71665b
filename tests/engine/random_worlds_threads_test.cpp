// Seeded worlds of mixed shapes, sizes, responses and commands, and what must hold in every one of them.
#include <atomic>
#include <cstdlib>
#include <new>

#include "support/scenery.hpp"

namespace {
std::atomic<uint64_t> allocations{0};
}

// NOLINTBEGIN(cppcoreguidelines-no-malloc): this is the allocator.
void* operator new(size_t size) {
  allocations.fetch_add(1, std::memory_order_relaxed);
  if (void* memory = std::malloc(size == 0 ? 1 : size)) return memory;
  throw std::bad_alloc();
}
void* operator new(size_t size, const std::nothrow_t& /*tag*/) noexcept { return std::malloc(size == 0 ? 1 : size); }
[[gnu::noinline]] void operator delete(void* memory) noexcept { std::free(memory); }
[[gnu::noinline]] void operator delete(void* memory, size_t /*size*/) noexcept { std::free(memory); }
// NOLINTEND(cppcoreguidelines-no-malloc)

namespace fixstep::test {
namespace {

constexpr int ticks = 150;

/// FIXSTEP_TEST_SEEDS asks for a longer hunt.
uint64_t seeds() {
  const char* text = std::getenv("FIXSTEP_TEST_SEEDS");  // NOLINT(concurrency-mt-unsafe)
  return text == nullptr ? 12 : std::strtoull(text, nullptr, 10);
}

/// A closed room of bodies, and a player who meddles with it. The choices never depend on the world's state.
class Room {
 public:
  explicit Room(uint64_t seed, int count = 30, Vec2 offset = {}, Setting<Fixed> cell_size = {})
      : world({.gravity = xy(0, seed % 3 == 0 ? 0 : -10), .cell_size = cell_size}),
        random_(seed),
        seed_(seed),
        offset_(offset),
        half_(1.5 * std::sqrt(count)) {
    for (const double side : {-half_ - 0.25, half_ + 0.25}) {
      for (BodyDef def : {wall(side, 0, 0.5, 2 * half_ + 1, 0.3, 0.5), wall(0, side, 2 * half_ + 1, 0.5, 0.3, 0.5)}) {
        def.position = *def.position + offset;
        world.add(def);
      }
    }
    if (seed % 7 >= 4) furnish();
    for (int i = 0; i < count; ++i) pieces.push_back(world.add(piece()));
  }

  void step() {
    if (world.tick() % 100 < 50 && one_in(3)) meddle();
    world.step();
  }

  [[nodiscard]] bool holds(BodyId body) const {
    const Vec2 place = world.columns().center[body.index] - offset_;
    return max(abs(place.x), abs(place.y)) < fx(half_);
  }

  World world;
  std::vector<BodyId> pieces;

 private:
  bool one_in(int64_t chances) { return random_.next_int(1, chances) == 1; }
  Fixed between(double low, double high) { return fx(uniform(random_, low, high)); }
  Vec2 within(double reach) { return {between(-reach, reach), between(-reach, reach)}; }
  Vec2 place() { return within(half_ - 2) + offset_; }

  void furnish() {
    world.add({.type = BodyType::Kinematic, .position = offset_, .angular_velocity = 2, .shape = Box{3, 1}});
    world.add({.type = BodyType::Static, .position = offset_, .shape = Chain{{{-5, -1}, {-4, -3}, {0, -4}, {2, -4}}}});
    world.add({.type = BodyType::Static, .position = offset_ + Vec2{3, 3}, .shape = Box{4, 1}, .one_way = true});
  }

  std::vector<Shape> shapes() {
    const Fixed size = one_in(6) ? between(0.05, 0.2) : between(0.3, 0.9);
    switch (seed_ % 4 == 0 ? 0 : random_.next_int(0, 4)) {
      case 0:
        return {{Circle{size}}};
      case 1:
        return {{Box{size * 2, size * between(0.4, 2)}}};
      case 2:
        return {{Capsule{size * 3, size / 2}}};
      case 3:
        return {{Polygon{{{-size, -size / 2}, {size, -size}, {size / 2, size}}}}};
      default:
        return {{Box{size, size}, {-size / 2, 0}}, {Circle{size / 2}, {size / 2, size / 4}}};
    }
  }

  BodyDef piece() {
    const bool lively = seed_ % 2 == 1;
    return {.position = place(),
            .angle = between(-3, 3),
            .velocity = within(one_in(8) ? 80 : 4),
            .angular_velocity = between(-4, 4),
            .shapes = shapes(),
            .mass = one_in(8) ? between(5, 30) : between(0.5, 2),
            .restitution = lively ? between(0, 1) : 0,
            .friction = between(0, 1),
            .linear_damping = lively ? 0 : 3,
            .angular_damping = lively ? 0 : 3,
            .ground_friction = seed_ % 3 == 0 ? 20 : 0,
            .response = seed_ % 5 >= 3 && one_in(3) ? Response::Push : Response::Impulse};
  }

  void meddle() {
    BodyId& body = pieces[static_cast<size_t>(random_.next_int(0, static_cast<int64_t>(pieces.size()) - 1))];
    switch (random_.next_int(0, 9)) {
      case 0:
        world.remove(body);
        body = world.add(piece());
        return;
      case 1:
        return world.set_velocity(body, within(60));
      case 2:
        return world.apply(ApplyImpulse{body, within(3), world.state(body).position + within(0.1)});
      case 3:
        return world.apply(ApplyForce{body, within(200)});
      case 4:
        return world.apply(Teleport{body, place(), between(-3, 3)});
      case 5:
        return world.apply(SetEnabled{body, one_in(2)});
      case 6:
        return world.set(body, {.mass = between(0.2, 5), .restitution = between(0, 1)});
      case 7:
        return world.schedule(world.tick() + 70, SetVelocity{body, within(20)});
      case 8:
        return world.apply(IgnorePair{body, pieces[0]});
      default:
        return world.set(body, {.position = place(), .shapes = shapes()});
    }
  }

  Random random_;
  uint64_t seed_;
  Vec2 offset_;
  double half_;
};

testing::AssertionResult stay_alike(Room& first, Room& second, int count) {
  for (int tick = 1; tick <= count; ++tick) {
    first.step();
    second.step();
    if (first.world.hash() != second.world.hash()) return testing::AssertionFailure() << "hashes differ at " << tick;
    const auto events = first.world.events();
    if (!std::equal(events.begin(), events.end(), second.world.events().begin(), second.world.events().end()))
      return testing::AssertionFailure() << "events differ at " << tick;
  }
  return testing::AssertionSuccess();
}

/// Checks `property(seed)` for each seed.
template <class Property>
void for_each_seed(Property property, uint64_t times = 1) {
  for (uint64_t seed = 0; seed < times * seeds(); ++seed) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    property(seed);
  }
}

TEST(RandomWorlds, SimdChangesNoBit) {
  for_each_seed([](uint64_t seed) {
    Room vector{seed};
    Room scalar{seed};
    scalar.world.set_simd(false);
    EXPECT_TRUE(stay_alike(vector, scalar, ticks));
  });
}

TEST(RandomWorlds, CellSizeChangesNoBit) {
  for_each_seed([](uint64_t seed) {
    Room automatic{seed, 70};
    Room coarse{seed, 70, {}, fx(seed % 2 == 0 ? 4 : 300)};
    EXPECT_TRUE(stay_alike(automatic, coarse, ticks / 2));
  });
}

TEST(RandomWorlds, ACloneAtEveryTickGoesOnAlike) {
  for_each_seed([](uint64_t seed) {
    Room original{seed};
    Room copied{seed};
    for (int tick = 0; tick < 2 * ticks; ++tick) {
      copied.world = copied.world.clone();
      ASSERT_TRUE(stay_alike(original, copied, 1)) << "tick " << tick;
    }
  });
}

TEST(RandomWorlds, TheHashPassesItsAuditAndEventsArePaired) {
  for_each_seed([](uint64_t seed) {
    Room room{seed};
    ContactLedger ledger;
    for (int tick = 0; tick < 2 * ticks; ++tick) {
      room.step();
      ASSERT_EQ(room.world.hash(), room.world.audit_hash()) << "tick " << tick;
      ASSERT_TRUE(ledger.take(room.world.events())) << "tick " << tick;
    }
    for (const BodyId body : room.pieces) room.world.remove(body);
    room.world.step();
    ASSERT_TRUE(ledger.take(room.world.events()));
    EXPECT_EQ(ledger.open(), 0U);
  });
}

TEST(RandomWorlds, NothingEscapesAClosedRoom) {
  for_each_seed([](uint64_t seed) {
    Room room{seed};
    for (int tick = 0; tick < 2 * ticks; ++tick) {
      room.step();
      for (const BodyId body : room.pieces) ASSERT_TRUE(room.holds(body)) << "tick " << tick << " body " << body.index;
    }
  });
}

TEST(RandomWorlds, AnOffsetChangesNoBit) {
  for_each_seed([](uint64_t seed) {
    const Vec2 offset = seed % 2 == 0 ? xy(9'123'456.789, -7'000'000.123) : xy(-0.3, 41.7);
    Room home{seed};
    Room away{seed, 30, offset};
    for (int tick = 0; tick < ticks; ++tick) {
      home.step();
      away.step();
      for (const BodyId body : home.pieces) {
        BodyState moved = away.world.state(body);
        moved.position -= offset;
        ASSERT_TRUE(moved == home.world.state(body)) << "tick " << tick << " body " << body.index;
      }
    }
  });
}

TEST(RandomWorlds, DistantBodiesChangeNoBit) {
  for_each_seed([](uint64_t seed) {
    Room alone{seed};
    Room watched{seed};
    // Both get the strangers, so that the rooms' own bodies keep their handles and their order of creation.
    std::vector<BodyId> strangers;
    for (Room* room : {&alone, &watched}) {
      BodyDef def = ball(90'000, 0, 300, 1);
      def.response = Response::Push;
      def.enabled = room == &watched;
      strangers = room->world.add_all(std::vector(2, def));
    }
    for (int tick = 0; tick < ticks; ++tick) {
      watched.world.apply(ApplyTorque{strangers[0], 1000});
      alone.step();
      watched.step();
      for (const BodyId body : alone.pieces)
        ASSERT_TRUE(alone.world.state(body) == watched.world.state(body)) << "tick " << tick << " body " << body.index;
    }
  });
}

/// The places of a game of circles, played with its axes scaled by `flip` and created in either order.
std::vector<Vec2> play_circles(uint64_t seed, Vec2 flip, bool backward) {
  Random random{seed};
  const auto flipped = [&](Vec2 v) { return Vec2{v.x * flip.x, v.y * flip.y}; };
  std::vector<BodyDef> defs{wall(-5, 0, 1, 11, 0.9), wall(5, 0, 1, 11, 0.9), wall(0, -5, 11, 1, 0.9),
                            wall(0, 5, 11, 1, 0.9)};
  for (int i = 0; i < 25; ++i) {
    const int row = i / 5;
    defs.push_back(ball(1.6 * (i % 5 - 2), 1.6 * (row - 2), uniform(random, 0.3, 0.7), 0.9, 0.2));
    defs.back().velocity = flipped(random.next_unit_vector() * 12);
    defs.back().mass = random.next_fixed(1, 4);
  }
  for (BodyDef& def : defs) def.position = flipped(*def.position);
  if (backward) std::reverse(defs.begin(), defs.end());
  World world{seed % 2 == 0 ? presets::flick() : presets::crowd()};
  std::vector<BodyId> bodies = world.add_all(defs);
  if (backward) std::reverse(bodies.begin(), bodies.end());
  play(world, ticks);
  std::vector<Vec2> places;
  places.reserve(bodies.size());
  for (const BodyId body : bodies) places.push_back(flipped(world.state(body).position));
  return places;
}

TEST(RandomWorlds, AGameOfCirclesFavorsNoSideAndNoOrder) {
  for_each_seed([](uint64_t seed) {
    const std::vector<Vec2> plain = play_circles(seed, {1, 1}, false);
    EXPECT_TRUE(plain == play_circles(seed, {-1, -1}, false)) << "turned";
    EXPECT_TRUE(plain == play_circles(seed, {-1, 1}, false)) << "mirrored";
    EXPECT_TRUE(plain == play_circles(seed, {1, 1}, true)) << "reordered";
  });
}

TEST(RandomWorlds, TheEndsOfTheRangeStayInsideIt) {
  const auto stays_inside = [](uint64_t seed) {
    Random random{seed};
    const auto pick = [&](Fixed low, Fixed high) { return std::array{low, Fixed{1}, high}[random.next_bits() % 3]; };
    const auto both_ways = [&](Fixed most) { return Vec2{pick(-most, most), pick(-most, most)}; };
    World world{{.tick_rate = seed % 3 == 0   ? 1U
                              : seed % 3 == 1 ? 60U
                                              : limits::tick_rate,
                 .substeps = seed % 4 == 0 ? limits::substeps : 1U,
                 .gravity = both_ways(limits::acceleration)}};
    for (int i = 0; i < 6; ++i) {
      const Fixed size = pick(limits::min_size, limits::max_size);
      const Geometry shape = i % 2 == 0 ? Geometry{Circle{size}} : Box{size, pick(limits::min_size, limits::max_size)};
      world.add({.type = i < 2 ? BodyType::Static : BodyType::Dynamic,
                 .position = both_ways(50'000),
                 .velocity = both_ways(70'000),
                 .angular_velocity = pick(-limits::spin, limits::spin),
                 .shape = shape,
                 .mass = pick(limits::min_mass, limits::max_mass),
                 .restitution = pick(0, 0),
                 .friction = pick(0, limits::friction),
                 .gravity_scale = pick(0, limits::gravity_scale),
                 .response = i == 5 ? Response::Push : Response::Impulse});
    }
    World scalar = world.clone();
    scalar.set_simd(false);
    for (int tick = 0; tick < 5; ++tick) {
      world.step();
      scalar.step();
      ASSERT_EQ(world.hash(), scalar.hash()) << "tick " << tick;
      for (const BodyId body : world.bodies()) {
        ASSERT_LE(look(world, body).speed(), 100'001) << "tick " << tick << " body " << body.index;
        ASSERT_LE(std::abs(look(world, body).spin), 10'000) << "tick " << tick << " body " << body.index;
      }
    }
  };
  for_each_seed(stays_inside, 5);
}

TEST(RandomWorlds, ThreadsChangeNoBit) {
  for (const uint64_t seed : {1U, 4U}) {
    Room alone{seed, 3000};
    Room shared{seed, 3000};
    shared.world.set_threads(3);
    EXPECT_TRUE(stay_alike(alone, shared, 8)) << "seed " << seed;
  }
}

class BackwardTasks final : public TaskSystem {
 public:
  [[nodiscard]] uint32_t concurrency() const override { return 5; }
  void run(uint32_t count, Task task, void* context) override {
    ++runs;
    while (count-- > 0) task(context, count);
  }

  int runs = 0;
};

TEST(RandomWorlds, AHostsTaskSystemIsUsedAndChangesNoBit) {
  BackwardTasks tasks;
  Room alone{8, 3000};
  Room hosted{8, 3000};
  hosted.world.set_task_system(&tasks);
  EXPECT_TRUE(stay_alike(alone, hosted, 8));
  EXPECT_GT(tasks.runs, 0);
  hosted.world.set_task_system(nullptr);
  tasks.runs = 0;
  EXPECT_TRUE(stay_alike(alone, hosted, 1));
  EXPECT_EQ(tasks.runs, 0);
}

TEST(Memory, AWarmStepAllocatesNothing) {
  World world{{.gravity = xy(0, -10), .sleep = false}};
  world.add(ground());
  for (int i = 0; i < 20; ++i) {
    for (int row = 0; row < 3; ++row) world.add(crate(2 * i, row + 0.5));
    BodyDef unit = ball(-5 - 0.9 * i, 0.5);
    unit.response = Response::Push;
    unit.gravity_scale = 0;
    world.add(unit);
    world.add(wall(3 * i, 20, 1, 1, 1));
    world.add(ball(3 * i, 22, 0.5, 1));
  }
  play(world, 600);  // Until the units have spread, and the grid with them.
  const uint64_t before = allocations;
  size_t events = 0;
  for (int tick = 0; tick < 120; ++tick) {
    world.step();
    events += world.events().size();
  }
  EXPECT_EQ(allocations - before, 0U);
  EXPECT_GE(events, 40U);
}

}  // namespace
}  // namespace fixstep::test
