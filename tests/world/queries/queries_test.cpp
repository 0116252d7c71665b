#include <thread>

#include "fixstep/queries.hpp"
#include "fixstep/snapshot.hpp"
#include "support/shape_oracle.hpp"

namespace fixstep {
namespace {

using namespace literals;
using oracle::expect_error;
using oracle::Figure;
using oracle::point;

/// A shape of a world, read back through the public interface.
struct Known {
  ShapeRef ref;
  Figure figure;
  BodyDef body;
  uint32_t category;
  bool sensor;

  [[nodiscard]] bool passes(const QueryFilter& filter, bool usual_sensors) const {
    return (category & filter.mask) != 0 && ref.body != filter.ignore &&
           (!sensor || filter.sensors.value_or(usual_sensors)) &&
           (filter.scope == 0 || *body.scope == 0U || *body.scope == filter.scope) &&
           (!filter.accept || filter.accept(ref));
  }
};

std::vector<Known> shapes_of(const World& world) {
  std::vector<Known> known;
  for (const BodyId id : world.bodies()) {
    BodyDef body = world.definition(id);
    if (!world.state(id).enabled) continue;
    body.scope = body.scope.value_or(0);
    const std::vector<Shape> shapes =
        body.shape ? std::vector<Shape>{{*body.shape}} : body.shapes.value_or(std::vector<Shape>{});
    for (uint32_t i = 0; i < shapes.size(); ++i) {
      const Shape& shape = shapes[i];
      if (!shape.enabled) continue;
      const BodyState state = world.state(id);
      known.push_back({{id, world.key(id), i, shape.tag},
                       oracle::moved(oracle::figure(shape.geometry, {shape.offset, shape.angle}), point(state.position),
                                     state.angle.to_double()),
                       body,
                       shape.category.value_or(body.category.value_or(1)),
                       shape.sensor.value_or(body.sensor.value_or(false))});
    }
  }
  return known;
}

struct Expected {
  ShapeRef ref;
  double measure;
};

template <class Answer, class Measure>
void expect_answers(std::span<const Answer> got, const std::vector<Expected>& expected, Measure measure) {
  ASSERT_LE(got.size(), expected.size());
  for (size_t i = 0; i < got.size(); ++i) {
    EXPECT_EQ(got[i].shape, expected[i].ref);
    EXPECT_NEAR((got[i].*measure).to_double(), expected[i].measure, 1e-7);
  }
}

/// A random world of every kind of body and shape, and each query's answer by brute force.
class RandomWorld : public testing::Test {
 protected:
  static constexpr double reach = 25;

  RandomWorld() {
    for (int i = 0; i < 90; ++i) world_.add(any_body());
  }

  std::vector<Shape> any_shapes(bool chains) {
    std::vector<Shape> shapes(dice_.below(4) == 0 ? 3 : 1);
    for (Shape& shape : shapes) {
      shape = {.geometry = chains ? dice_.shape() : dice_.convex(), .tag = dice_.below(100)};
      if (shapes.size() == 1) continue;
      shape.offset = dice_.place(2);
      shape.angle = dice_.size();
      shape.enabled = dice_.below(5) != 0;
      if (dice_.below(3) == 0) shape.category = 4U;
      if (dice_.below(4) == 0) shape.sensor = true;
    }
    return shapes;
  }

  BodyDef any_body() {
    const auto type = static_cast<BodyType>(dice_.below(3));
    const Transform at = dice_.transform(reach);
    const bool moves = type != BodyType::Static && dice_.below(2) == 0;
    return {.key = ++keys_,
            .type = type,
            .position = at.position,
            .angle = at.angle,
            .velocity = moves ? dice_.place(3) : Vec2{},
            .shapes = any_shapes(type != BodyType::Dynamic),
            .sensor = dice_.below(8) == 0,
            .category = 1U << dice_.below(2),
            .mask = dice_.below(4) == 0 ? 1U : 7U,
            .group = dice_.below(3),
            .scope = dice_.below(3)};
  }

  BodyId any_id() { return world_.bodies()[dice_.below(world_.body_count())]; }

  void edit() {
    const BodyId id = any_id();
    switch (dice_.below(7)) {
      case 0:
        world_.remove(id);
        world_.add(any_body());
        return;
      case 1:
        return world_.apply(SetEnabled{id, dice_.below(3) != 0});
      case 2:
        return world_.set(id, {.shapes = any_shapes(false)});
      case 3:
        return world_.set(id, {.type = BodyType::Kinematic, .velocity = dice_.place(3)});
      case 4:
        return world_.apply(SetShapeEnabled{id, 0, dice_.below(2) == 0});
      default:
        return world_.apply(Teleport{id, dice_.place(reach), dice_.size()});
    }
  }

  QueryFilter any_filter() {
    QueryFilter filter;
    if (dice_.below(4) == 0) filter.mask = 1 + dice_.below(6);
    if (dice_.below(4) == 0) filter.ignore = any_id();
    if (dice_.below(4) == 0) filter.scope = 1;
    if (dice_.below(4) == 0) filter.sensors = dice_.below(2) == 0;
    if (dice_.below(4) == 0) filter.accept = [](const ShapeRef& shape) { return shape.tag % 3 != 0; };
    return filter;
  }

  /// Nearest first, of those that measure at most `limit`.
  template <class Measure>
  std::vector<Expected> brute_force(const QueryFilter& filter, bool sensors, double limit, Measure measure) {
    std::vector<Expected> all;
    for (const Known& shape : known_) {
      const double value = shape.passes(filter, sensors) ? measure(shape.figure) : HUGE_VAL;
      if (value <= limit) all.push_back({shape.ref, value});
    }
    std::stable_sort(all.begin(), all.end(),
                     [](const Expected& a, const Expected& b) { return a.measure < b.measure; });
    answers_ += all.size();
    return all;
  }

  void check_rays(const QueryFilter& filter) {
    const Ray ray{dice_.place(reach), dice_.place(2 * reach)};
    const auto expected = brute_force(filter, false, 1, [&](const Figure& target) {
      const double first =
          oracle::first_touch(oracle::dot_at(point(ray.from)), point(ray.to - ray.from), target, 1e-11);
      return first == 0 ? HUGE_VAL : first;
    });
    std::array<Hit, 64> hits;
    const Found found = ray_cast_all(world_, ray, hits, filter);
    ASSERT_EQ(found, (Found{expected.size(), expected.size()}));
    expect_answers<Hit>({hits.data(), found.count}, expected, &Hit::fraction);
    const auto closest = expected.empty() ? std::nullopt : std::optional(hits[0]);
    EXPECT_EQ(ray_cast(world_, ray, filter), closest);
    EXPECT_EQ(ray_cast_any(world_, ray, filter), !expected.empty());
    std::array<std::optional<Hit>, 2> batch{Hit{}, Hit{}};
    ray_cast_batch(world_, std::array{Ray{}, ray}, batch, filter);
    EXPECT_EQ(batch, (std::array<std::optional<Hit>, 2>{std::nullopt, closest}));
  }

  void check_cast(const QueryFilter& filter) {
    const Geometry shape = dice_.shape();
    const Transform from = dice_.transform(2 * reach);
    const Vec2 to = dice_.place(reach);
    const Figure probe = oracle::figure(shape, from);
    const auto expected = brute_force(filter, true, 1, [&](const Figure& target) {
      return oracle::first_touch(probe, point(to - from.position), target, 1e-11);
    });
    const auto hit = shape_cast(world_, shape, from, to, filter);
    ASSERT_EQ(hit.has_value(), !expected.empty());
    if (hit) expect_answers<Hit>({&*hit, 1}, expected, &Hit::fraction);
  }

  template <class Query>
  void check_overlap(const QueryFilter& filter, const Figure& probe, Query query) {
    const auto expected =
        brute_force(filter, true, 0, [&](const Figure& target) { return oracle::distance(probe, target) < 0 ? 0 : 1; });
    std::array<ShapeRef, 256> shapes;
    ASSERT_EQ(query(shapes).total, expected.size());
    for (size_t i = 0; i < expected.size(); ++i) EXPECT_EQ(shapes[i], expected[i].ref);
  }

  void check_overlaps(const QueryFilter& filter) {
    const Geometry shape = dice_.shape();
    const Transform at = dice_.transform(reach);
    check_overlap(filter, oracle::figure(shape, at),
                  [&](auto& out) { return overlap_shape(world_, shape, at, out, filter); });
    const Vec2 half{4 * dice_.size(), 4 * dice_.size()};
    check_overlap(filter, oracle::figure(Box{2 * half.x, 2 * half.y}, {at.position}), [&](auto& out) {
      return overlap_aabb(world_, {at.position - half, at.position + half}, out, filter);
    });
    const Vec2 spot = world_.state(any_id()).position + dice_.place(0.5);
    check_overlap(filter, oracle::dot_at(point(spot)),
                  [&](auto& out) { return overlap_point(world_, spot, out, filter); });
  }

  void check_neighbors(const QueryFilter& filter) {
    const Vec2 at = dice_.place(dice_.below(4) == 0 ? 10 * reach : reach);
    const Fixed radius = dice_.below(3) == 0 ? Fixed::max() : 5 * dice_.size();
    auto expected = brute_force(filter, true, radius.to_double(), [&](const Figure& target) {
      return std::max(oracle::distance(oracle::dot_at(point(at)), target), 0.0);
    });
    std::vector<bool> seen(keys_ + 1);
    std::erase_if(expected, [&](const Expected& each) {
      const bool repeated = seen[each.ref.key];
      seen[each.ref.key] = true;
      return repeated;
    });
    std::vector<Neighbor> got(1 + dice_.below(12));
    const size_t count = std::min(got.size(), expected.size());
    ASSERT_EQ(within_radius(world_, at, radius, got, filter), (Found{count, expected.size()}));
    expect_answers<Neighbor>({got.data(), count}, expected, &Neighbor::distance);
    got.assign(got.size(), {});
    ASSERT_EQ(nearest(world_, at, radius, got, filter), count);
    expect_answers<Neighbor>({got.data(), count}, expected, &Neighbor::distance);
    if (count != 0) {
      EXPECT_NEAR(std::abs(point(got[0].point - at)), expected[0].measure, 1e-7);
    }
  }

  void check_all() {
    known_ = shapes_of(world_);
    check_rays(any_filter());
    check_cast(any_filter());
    check_overlaps(any_filter());
    check_neighbors(any_filter());
  }

  oracle::Dice dice_;
  World world_;
  std::vector<Known> known_;
  uint64_t keys_ = 0;
  size_t answers_ = 0;
};

TEST_F(RandomWorld, AnswersAsBruteForceDoesAfterEveryEditStepAndRestore) {
  const std::vector<uint8_t> saved = save_snapshot(world_);
  for (int round = 0; round < 80 && !HasFailure(); ++round) {
    SCOPED_TRACE(round);
    if (round % 30 == 29) {
      load_snapshot(saved, world_);
    } else if (round % 10 == 5) {
      for (int tick = 0; tick < 20; ++tick) world_.step();
    } else {
      for (int edits = round % 20 == 7 ? 200 : 2; edits > 0; --edits) edit();
    }
    const uint64_t hash = world_.hash();
    check_all();
    EXPECT_EQ(world_.audit_hash(), hash);
  }
  EXPECT_GT(answers_, 1000U);
}

bool boxes_meet(const Figure& a, const Figure& b) {
  const auto apart = [](const oracle::Piece& first, const oracle::Piece& second, oracle::Point axis) {
    return first.farthest(axis) + second.farthest(-axis) < 0 || first.farthest(-axis) + second.farthest(axis) < 0;
  };
  return std::any_of(a.begin(), a.end(), [&](const auto& first) {
    return std::any_of(b.begin(), b.end(), [&](const auto& second) {
      return !apart(first, second, 1) && !apart(first, second, {0, 1});
    });
  });
}

bool may_meet(const Known& a, const Known& b) {
  return a.ref.body != b.ref.body && (a.body.type != BodyType::Static || b.body.type != BodyType::Static) &&
         (a.category & *b.body.mask) != 0 && (b.category & *a.body.mask) != 0 &&
         (a.body.group.value_or(0) == 0 || a.body.group != b.body.group) &&
         (*a.body.scope == 0U || *b.body.scope == 0U || a.body.scope == b.body.scope);
}

TEST_F(RandomWorld, GivesTheCandidatePairsThatBruteForceDoes) {
  for (int i = 0; i < 150; ++i) world_.add(any_body());
  known_ = shapes_of(world_);
  for (const QueryFilter& filter : {QueryFilter{}, QueryFilter{.mask = 5, .sensors = false}}) {
    std::vector<ShapePair> expected;
    for (auto a = known_.begin(); a != known_.end(); ++a) {
      for (auto b = a + 1; b != known_.end(); ++b) {
        if (!may_meet(*a, *b) || !a->passes(filter, true) || !b->passes(filter, true)) continue;
        if (boxes_meet(a->figure, b->figure)) expected.push_back({a->ref, b->ref});
      }
    }
    std::vector<ShapePair> got(candidate_pairs(world_, {}, filter).total);
    EXPECT_FALSE(candidate_pairs(world_, got, filter).truncated());
    EXPECT_EQ(got, expected);
    EXPECT_GT(got.size(), 10U);
  }
}

TEST_F(RandomWorld, AnswersManyThreadsAlike) {
  std::vector<Ray> rays(200);
  for (Ray& ray : rays) ray = {dice_.place(reach), dice_.place(reach)};
  for (int round = 0; round < 6; ++round) {
    round % 2 == 0 ? world_.step() : edit();
    std::vector<std::vector<std::optional<Hit>>> hits(4, std::vector<std::optional<Hit>>(rays.size()));
    std::vector<std::thread> threads;
    for (size_t i = 1; i < hits.size(); ++i) threads.emplace_back([&, i] { ray_cast_batch(world_, rays, hits[i]); });
    for (std::thread& thread : threads) thread.join();
    ray_cast_batch(world_.clone(), rays, hits[0]);
    for (const auto& each : hits) EXPECT_EQ(each, hits[0]);
  }
}

BodyId add_static(World& world, Vec2 position, const Geometry& shape) {
  return world.add({.type = BodyType::Static, .position = position, .shape = shape});
}

TEST(WorldQueries, GiveTiesToTheOlderBodyWhateverItsSlotOrKind) {
  World world;
  const BodyId gone = add_static(world, {}, Circle{1});
  const BodyId older = world.add({.position = {5, 0}, .shape = Circle{1}, .mask = 0U});
  world.remove(gone);
  world.step();
  add_static(world, {5, 0}, Box{2, 2});
  add_static(world, {54, 0}, Box{100, 100});
  EXPECT_EQ(ray_cast(world, {{}, {10, 0}}).value().shape.body, older);
  EXPECT_EQ(shape_cast(world, Box{1, 1}, {}, {10, 0}).value().shape.body, older);
  std::array<Neighbor, 1> near;
  EXPECT_EQ(within_radius(world, {}, 4, near), (Found{1, 3}));
  EXPECT_EQ(near[0], (Neighbor{{older}, 4, {4, 0}}));
  std::array<ShapeRef, 1> shapes;
  EXPECT_TRUE(overlap_point(world, {5, 0}, shapes).truncated());
  EXPECT_EQ(shapes[0].body, older);
}

TEST(WorldQueries, SlideOverTilesAndStopAtTheWall) {
  World world;
  for (int x = -20; x < 20; ++x) add_static(world, {x * 0.1_fx, -0.05_fx}, Box{0.1_fx, 0.1_fx});
  const BodyId wall = add_static(world, {1.5_fx, 1}, Box{1, 2});
  for (const Geometry& slider : {Geometry{Box{0.6_fx, 0.6_fx}}, Geometry{Circle{0.3_fx}}}) {
    const Transform start{{-1.3_fx, 0.3_fx}};
    const Hit hit = shape_cast(world, slider, start, {2.7_fx, 0.3_fx}).value();
    EXPECT_EQ(hit.shape.body, wall);
    EXPECT_NEAR(hit.fraction.to_double(), 0.5, 1e-9);
    EXPECT_EQ(shape_cast(world, slider, start, {-1.3_fx, -1}).value().fraction, 0);
    EXPECT_EQ(overlap_shape(world, slider, start, {}).total, 0U);
  }
}

TEST(WorldQueries, ReachTheEndsOfTheRange) {
  World world;
  const Vec2 far{9'999'999, -9'999'999};
  const BodyId speck = add_static(world, far, Circle{0.001_fx});
  for (int i = 0; i < 100; ++i) add_static(world, {i, 7 + i}, Circle{0.001_fx});
  EXPECT_EQ(ray_cast(world, {-far, far}).value().shape.body, speck);
  EXPECT_EQ(overlap_aabb(world, {{Fixed::min(), Fixed::min()}, {Fixed::max(), Fixed::max()}}, {}).total, 101U);
  EXPECT_EQ(overlap_aabb(world, {far, far}, {}).total, 1U);
  std::vector<Neighbor> all(200);
  ASSERT_EQ(nearest(world, -far, Fixed::max(), all), 101U);
  EXPECT_EQ(all[100].shape.body, speck);
}

TEST(WorldQueries, RefuseBadInput) {
  World world;
  const BodyId gone = add_static(world, {}, Circle{1});
  world.remove(gone);
  expect_error(ErrorCode::StaleHandle, "filter.ignore", [&] { ray_cast(world, {}, {.ignore = gone}); });
  expect_error(ErrorCode::OutOfRange, "from", [&] { ray_cast_any(world, {{Fixed::max(), 0}, {}}); });
  expect_error(ErrorCode::OutOfRange, "shape.width", [&] { shape_cast(world, Box{-1, 1}, {}, {}); });
  expect_error(ErrorCode::OutOfRange, "radius", [&] { nearest(world, {}, -1, {}); });
  expect_error(ErrorCode::InvalidValue, "box", [&] { overlap_aabb(world, {{1, 1}, {0, 2}}, {}); });
  const std::array<Ray, 2> rays{Ray{}, Ray{{}, {0, Fixed::min()}}};
  std::array<std::optional<Hit>, 2> hits{Hit{}, Hit{}};
  expect_error(ErrorCode::InvalidValue, "out", [&] { ray_cast_batch(world, rays, {}); });
  expect_error(ErrorCode::OutOfRange, "rays[1].to", [&] { ray_cast_batch(world, rays, hits); });
  EXPECT_TRUE(hits[0].has_value());
}

}  // namespace
}  // namespace fixstep
