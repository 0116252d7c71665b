#include <thread>

#include "fixstep/checkpoint.hpp"
#include "state/bodies/body_volumes.hpp"
#include "support/random_volumes.hpp"
#include "support/seeds.hpp"
#include "support/volume_printing.hpp"
#include "support/volume_scenery.hpp"
#include "world/state.hpp"

namespace fixstep::test::volume_index {
namespace {

struct Question {
  Ray3D ray;
  Geometry3D probe;

  /// Every volume along the ray and about its end, and what the probe meets first.
  [[nodiscard]] std::vector<Hit3D> ask(const World& world, const QueryFilter& filter = {}) const {
    std::vector<Hit3D> hits = all_hits(world, ray, filter);
    for (const Hit3D& hit : all_overlaps(world, probe, {ray.to}, filter)) hits.push_back(hit);
    if (const auto hit = shape_cast_3d(world, probe, {ray.from}, ray.to, filter)) hits.push_back(*hit);
    return hits;
  }
};

/// A world whose bodies bump, fall asleep, come and go.
class Yard {
 public:
  explicit Yard(uint64_t seed) : dice(seed), forms(dice, Fixed::ratio(1, 2), 4) {
    for (uint32_t count = dice.from(0, 60); count > 0; --count) world.add(body());
    saved.save(world);
  }

  Vec3 place() { return forms.within(Vec3{15, 15, 3} * (dice.one_in(40) ? 100'000 : 1)); }

  BodyDef body() {
    const Transform3D pose{place(), forms.rotation()};
    BodyDef def = standing({}, pose.position, pose.rotation);
    def.type = dice.up_to(BodyType::Dynamic);
    def.shapes = std::vector{Shape{.geometry = Circle{1}, .offset = dice.within(1)}};
    def.linear_damping = 30;
    def.volumes->resize(dice.from(0, 3));
    for (Volume& volume : *def.volumes) volume = {forms.any(), forms.point(), forms.rotation()};
    if (def.type == BodyType::Static || dice.one_in(2)) return def;
    def.velocity = dice.within(60);
    def.angular_velocity = dice.among<Fixed>({0, 3});
    def.vertical_velocity = dice.among<Fixed>({0, 0, 9});
    return def;
  }

  void change() {
    const BodyId some = dice.among(world.bodies());
    switch (dice.from(0, 13)) {
      case 0:
        for (uint32_t count = dice.among({1U, 1U, 12U}); count > 0; --count) world.add(body());
        return;
      case 1:
        return saved.save(world);
      case 2:
        return saved.restore(world);
      case 3:
      case 4:
        for (uint32_t ticks = dice.among({1U, 1U, 50U}); ticks > 0; --ticks) world.step();
        return;
      case 5: {
        WorldSettings settings = world.settings();
        settings.tick_rate = dice.among({20U, 60U});
        return world.apply(SetWorld{settings});
      }
      default:
        if (world.contains(some)) edit(some);
    }
  }

  Question question() {
    const BodyId near = dice.among(world.bodies());
    const Vec3 aim = world.contains(near) ? transform_3d(world.state(near)).position : Vec3{};
    return {{place(), aim + forms.point()}, forms.convex()};
  }

  Dice dice;
  VolumeDice forms;
  World world;
  Checkpoint saved;

 private:
  void edit(BodyId some) {
    const BodyDef other = body();
    switch (dice.from(0, 10)) {
      case 0:
        return world.remove(some);
      case 1:
        world.remove(some);
        world.add(other);
        return;
      case 2:
        return world.set(some, {.position = other.position});
      case 3:
        return world.set(some, {.angle = dice.between(-3, 3)});
      case 4:
        return world.set(some, {.elevation = other.elevation});
      case 5:
        return world.set(some, {.tilt = other.tilt});
      case 6:
        return world.set(some, {.volumes = other.volumes});
      case 7:
        return world.set(some, {.type = other.type});
      case 8:
        return world.set(some, {.shapes = other.shapes, .sensor = dice.one_in(2)});
      case 9:
        return world.apply(SetFilter{some, dice.from(1, 2)});
      default:
        return world.apply(SetEnabled{some, dice.one_in(2)});
    }
  }
};

/// What a body answers in a world of its own, where no index can hide it.
void expect_found_as_alone(const World& world, BodyId body, const Question& question) {
  World alone;
  BodyDef def = world.definition(body);
  const BodyState state = world.state(body);
  def.position = state.position;
  def.angle = state.angle;
  def.elevation = state.elevation;
  alone.add(def);
  const std::vector<Hit3D> expected = question.ask(alone);
  const std::vector<Hit3D> found =
      question.ask(world, {.accept = [&](const ShapeRef& volume) { return volume.body == body; }});
  ASSERT_EQ(found.size(), expected.size());
  for (size_t place = 0; place < found.size(); ++place) {
    EXPECT_EQ(found[place].volume.shape, expected[place].volume.shape);
    EXPECT_NEAR(found[place].fraction.to_double(), expected[place].fraction.to_double(), 1e-5);
    EXPECT_NEAR(found[place].depth.to_double(), expected[place].depth.to_double(), 1e-5);
  }
}

TEST(VolumeIndex, AnswersAsAFreshOneAndAsASearchOfEveryBody) {
  size_t answers = 0;
  for_each_seed(20, [&](const Seed& seed) {
    Yard yard(seed.salted);
    for (int round = 0; round < 60; ++round) {
      for (uint32_t count = yard.dice.among({1U, 1U, 2U, 20U}); count > 0; --count) yard.change();
      const uint64_t hash = yard.world.hash();
      const World fresh = yard.world.clone();
      for (const uint32_t mask : {1U, 2U, 3U}) {
        const Question question = yard.question();
        const std::vector<Hit3D> found = question.ask(yard.world, {mask});
        ASSERT_EQ(found, question.ask(fresh, {mask})) << "round " << round;
        answers += found.size();
        if (round % 20 != 19) continue;
        for (const BodyId body : yard.world.bodies()) expect_found_as_alone(yard.world, body, question);
      }
      EXPECT_EQ(yard.world.audit_hash(), hash);
    }
  });
  EXPECT_GT(answers, 0U);
}

TEST(VolumeIndex, IsBroughtUpToDateOnceByManyThreads) {
  Yard yard(1);
  for (int round = 0; round < 20; ++round) {
    yard.world.add(yard.body());
    yard.world.step();
    yard.change();
    const Question question = yard.question();
    std::array<std::vector<Hit3D>, 4> found;
    std::vector<std::thread> threads;
    threads.reserve(found.size());
    for (std::vector<Hit3D>& hits : found) threads.emplace_back([&] { hits = question.ask(yard.world); });
    for (std::thread& thread : threads) thread.join();
    for (const std::vector<Hit3D>& hits : found) EXPECT_EQ(hits, question.ask(yard.world.clone()));
  }
}

TEST(VolumeIndex, SharesALargeMeshWithCheckpointsAndClones) {
  std::vector<Fixed> heights(size_t{200} * 200);
  const auto world_of = [&] {
    World world;
    world.add(standing({mesh_of(Heightmap{1, 200, heights})}));
    return world;
  };
  const auto points_in = [](const World& world) {
    return std::get<Mesh>(world.definition(world.bodies()[0]).volumes->front().geometry).points().data();
  };
  World world = world_of();
  const Checkpoint saved{world};
  const uint64_t hash = world.hash();
  const Vec3* points = points_in(world);
  EXPECT_EQ(world_of().hash(), hash);
  EXPECT_EQ(points_in(world.clone()), points);

  heights[100 * 200 + 100] = Fixed::epsilon();
  const World changed = world_of();
  EXPECT_NE(changed.hash(), hash);
  EXPECT_EQ(ground_under(world, {100, 100, 5}).value().height, 0);
  Checkpoint{changed}.restore(world);
  EXPECT_EQ(ground_under(world, {100, 100, 5}).value().height, Fixed::epsilon());
  saved.restore(world);
  EXPECT_EQ(ground_under(world, {100, 100, 5}).value().height, 0);
  EXPECT_EQ(world.hash(), hash);
  EXPECT_EQ(points_in(world), points);
}

TEST(VolumeIndex, BuildsAHullOnceForAllBodiesAndAllTheirChanges) {
  World world;
  const auto spike = [&](Fixed height, Fixed x) {
    return world.add(standing({ConvexHull{{{-1, -1, 0}, {1, -1, 0}, {0, 1, 0}, {0, 0, height}}}}, {x, 0, 0}));
  };
  const auto faces_of = [&](BodyId body) {
    return detail::state_of(world).bodies.archetype_of(body.index).volumes->children[0].prepared.owner;
  };
  const BodyId first = spike(2, 0);
  const auto faces = faces_of(first);
  world.set(first, {.category = 2});
  EXPECT_EQ(faces_of(first), faces);
  EXPECT_EQ(faces_of(spike(2, 10)), faces);
  EXPECT_NE(faces_of(spike(4, 20)), faces);
  // Halfway from the tip to the base's edge.
  for (const auto& [x, height] : {std::pair{0, 1}, {10, 1}, {20, 2}})
    EXPECT_NEAR(ground_under(world, {x, Fixed::ratio(-1, 2), 9}).value().height.to_double(), height, 1e-8);
}

}  // namespace
}  // namespace fixstep::test::volume_index
