#include "capi/caller.hpp"

namespace caller {
namespace {

using ::testing::ElementsAre;

constexpr double tolerance = 1e-6;

TEST(CReading, ADensityGivesTheMass) {
  const OwnedWorld world;
  fxs_body_def disc = body_at(vec(0, 0));
  disc.fields |= FXS_BODY_DENSITY;
  disc.density = FXS_INT(2);
  fxs_fixed mass = 0;
  EXPECT_OK(fxs_body_mass(world, add(world, disc), &mass));
  EXPECT_NEAR(static_cast<double>(mass) / FXS_ONE, 2 * 3.14159265, tolerance);
}

/// Discs of radius 1 at x = 0, 4, 8...: more than the library's first buffer for answers holds.
class Row : public ::testing::Test {
 protected:
  static constexpr uint32_t count = 100;

  Row() {
    std::vector<fxs_body_def> definitions;
    for (uint32_t i = 0; i < count; ++i) {
      fxs_body_def& body = definitions.emplace_back(body_at(vec(4 * i, 0)));
      body.fields |= FXS_BODY_KEY | FXS_BODY_CATEGORY;
      body.key = 1000 + i;
      body.category = i % 2 + 1;
    }
    EXPECT_OK(fxs_world_add_bodies(world, definitions.data(), count, bodies));
  }

  OwnedWorld world;
  fxs_body bodies[count]{};
  uint32_t total = 0;
};

TEST_F(Row, AListTooShortGetsTheFirstAnswersAndTheTotal) {
  fxs_body some[3]{};
  EXPECT_OK(fxs_world_bodies(world, some, 2, &total));
  EXPECT_THAT(some, ElementsAre(bodies[0], bodies[1], 0));
  EXPECT_EQ(total, count);

  const fxs_ray ray{vec(-5, 0), vec(1000, 0)};
  for (const uint32_t capacity : {0U, 2U, 80U, 200U}) {
    std::vector<fxs_hit> hits(201);
    EXPECT_OK(fxs_world_ray_cast_all(world, &ray, nullptr, hits.data(), sizeof hits[0], capacity, &total));
    EXPECT_EQ(total, count);
    for (uint32_t i = 0; i < hits.size(); ++i)
      ASSERT_EQ(hits[i].shape.body, i < std::min(capacity, count) ? bodies[i] : 0);
  }
}

TEST_F(Row, RaysHitOrMissAndObeyTheFilter) {
  const fxs_ray rays[] = {{vec(-5, 0), vec(11, 0)}, {vec(0, 5), vec(9, 5)}};
  fxs_hit hits[2];
  EXPECT_OK(fxs_world_ray_cast_batch(world, rays, 2, nullptr, hits, sizeof hits[0]));
  EXPECT_EQ(hits[0].shape.key, 1000);
  EXPECT_NEAR(fxs_to_double(hits[0].fraction), 0.25, tolerance);
  EXPECT_EQ(hits[0].normal, vec(-1, 0));
  EXPECT_EQ(hits[1].shape.body, 0);

  const auto filter = sized<fxs_query_filter>({.mask = 1, .fields = FXS_QUERY_MASK, .ignore = bodies[0]});
  EXPECT_OK(fxs_world_ray_cast_batch(world, rays, 1, &filter, hits, sizeof hits[0]));
  EXPECT_EQ(hits[0].shape.body, bodies[2]);
  EXPECT_NEAR(fxs_to_double(hits[0].point.x), 7, tolerance);
}

TEST_F(Row, ShapesPointsAndNeighbors) {
  const fxs_transform above{vec(4, 10)};
  const fxs_vec2 center = vec(4, 0);
  fxs_hit hit;
  EXPECT_OK(fxs_world_shape_cast(world, &unit_disc, &above, &center, nullptr, &hit, sizeof hit));
  EXPECT_EQ(hit.shape.body, bodies[1]);
  EXPECT_NEAR(fxs_to_double(hit.fraction), 0.8, tolerance);

  auto post = sized<fxs_shape>({.type = FXS_BOX, .width = FXS_ONE, .height = FXS_INT(4)});
  const fxs_transform lying{vec(6, 0), FXS_PI / 2};
  fxs_shape_ref found[4];
  EXPECT_OK(fxs_world_overlap_shape(world, &post, &lying, nullptr, found, 4, &total));
  EXPECT_EQ(total, 2);
  EXPECT_EQ(found[1].body, bodies[2]);
  post.angle = FXS_ONE;
  EXPECT_REFUSED(fxs_world_overlap_shape(world, &post, &lying, nullptr, found, 4, &total), FXS_INVALID_VALUE, "shape");
  EXPECT_OK(fxs_world_overlap_point(world, &center, nullptr, found, 4, &total));
  EXPECT_EQ(total, 1);
  EXPECT_EQ(found[0].body, bodies[1]);

  const fxs_vec2 left = vec(-3, 0);
  fxs_neighbor near[5];
  EXPECT_OK(fxs_world_nearest(world, &left, FXS_INT(7), nullptr, near, sizeof near[0], 5, &total));
  EXPECT_EQ(total, 2);
  EXPECT_EQ(near[1].shape.body, bodies[1]);
  EXPECT_NEAR(fxs_to_double(near[1].distance), 6, tolerance);
}

TEST_F(Row, ABatchOfSearchesSharesItsAnswersEqually) {
  fxs_nearest_search searches[] = {{vec(-3, 0), FXS_INT(7), 0}, {vec(-3, 0), FXS_INT(7), bodies[0]}};
  fxs_neighbor near[4];
  EXPECT_OK(fxs_world_nearest_batch(world, searches, 2, nullptr, near, sizeof near[0], 2));
  EXPECT_EQ(near[0].shape.body, bodies[0]);
  EXPECT_EQ(near[1].shape.body, bodies[1]);
  EXPECT_NEAR(fxs_to_double(near[2].distance), 6, tolerance);
  EXPECT_EQ(near[3].shape.body, 0U);
  EXPECT_REFUSED(fxs_world_nearest_batch(world, searches, 2, nullptr, near, sizeof near[0], 1U << 31), FXS_OUT_OF_RANGE,
                 "each");
  searches[1].radius = -1;
  EXPECT_REFUSED(fxs_world_nearest_batch(world, searches, 2, nullptr, near, sizeof near[0], 2), FXS_OUT_OF_RANGE,
                 "searches[1].radius");
}

TEST_F(Row, TransformsComeAsBitsAndAsFloats) {
  EXPECT_OK(give(world, {.type = FXS_TELEPORT,
                         .fields = FXS_COMMAND_ANGLE,
                         .body = bodies[1],
                         .vector = vec(4, 9),
                         .angle = FXS_ONE / 2}));
  fxs_transform exact[2];
  float floats[6];
  EXPECT_OK(fxs_world_transforms(world, &bodies[1], 2, exact));
  EXPECT_OK(fxs_world_float_transforms(world, &bodies[1], 2, floats));
  EXPECT_EQ(exact[0].position, vec(4, 9));
  EXPECT_EQ(exact[0].angle, FXS_ONE / 2);
  EXPECT_THAT(floats, ElementsAre(4, 9, 0.5, 8, 0, 0));

  EXPECT_OK(give(world, {.type = FXS_REMOVE_BODY, .body = bodies[4]}));
  EXPECT_REFUSED(fxs_world_float_transforms(world, &bodies[3], 2, floats), FXS_STALE_HANDLE, "bodies[1]");
  EXPECT_EQ(floats[0], 4);
  fxs_bool exists = 1;
  EXPECT_OK(fxs_body_exists(world, bodies[4], &exists));
  EXPECT_FALSE(exists);
}

TEST_F(Row, AnImpactIsPredictedAndThenReported) {
  // The gap of 2 closes at 240 a second: half way through a tick.
  const fxs_vec2 velocity = vec(240, 0);
  fxs_path_point path[8];
  EXPECT_OK(fxs_world_predict_shot(world, bodies[0], &velocity, 1, path, sizeof path[0], 8, &total));
  EXPECT_EQ(path[1].hit, bodies[1]);
  EXPECT_NEAR(fxs_to_double(path[1].position.x), 2, tolerance);
  EXPECT_EQ(ask(fxs_world_tick, world), 0);

  flick(world, bodies[0], velocity);
  step(world);
  fxs_event event;
  EXPECT_OK(fxs_world_events(world, &event, sizeof event, 1, &total));
  EXPECT_EQ(event.type, FXS_EVENT_CONTACT_BEGIN);
  EXPECT_EQ(event.a.body, bodies[0]);
  EXPECT_EQ(event.b.key, 1001);
  EXPECT_EQ(event.normal, vec(1, 0));
  EXPECT_NEAR(fxs_to_double(event.time), 0.5, tolerance);
  EXPECT_NEAR(fxs_to_double(event.point.x), 3, tolerance);
  EXPECT_NEAR(fxs_to_double(event.closing_speed), 240, tolerance);
  EXPECT_NEAR(fxs_to_double(event.impulse), 120, 1e-3);
  EXPECT_NEAR(fxs_to_double(state_of(world, bodies[1]).velocity.x), 120, 1e-3);

  fxs_body moved[2];
  EXPECT_OK(fxs_world_moved_bodies(world, moved, 2, &total));
  EXPECT_THAT(moved, ElementsAre(bodies[0], bodies[1]));
}

TEST(CReading, ABallComesToRestOnALoopAndIsDrawnThere) {
  const OwnedWorld world{FXS_PRESET_RIGID};
  const fxs_vec2 corners[] = {vec(-9, 0), vec(9, 0), vec(0, 20)};
  const auto walls = sized<fxs_shape>({.type = FXS_CHAIN, .points = corners, .point_count = 3, .loop = 1});
  const fxs_body room = add(world, body_at({}, walls, FXS_STATIC));
  const fxs_body ball = add(world, body_at(vec(0, 2)));
  EXPECT_OK(fxs_world_set_threads(world, 2));
  EXPECT_OK(fxs_world_set_simd(world, 0));
  uint64_t ticks = 0;
  fxs_bool settled = 1;
  EXPECT_OK(fxs_world_run_until_settled(world, 3, &ticks, &settled));
  EXPECT_EQ(ticks, 3);
  EXPECT_FALSE(settled);
  EXPECT_OK(fxs_world_run_until_settled(world, 600, nullptr, &settled));
  EXPECT_TRUE(settled && ask(fxs_world_settled, world));
  step(world, 120);

  fxs_contact contact;
  uint32_t count = 0;
  EXPECT_OK(fxs_body_contacts(world, ball, &contact, sizeof contact, 1, &count));
  EXPECT_EQ(count, 1);
  EXPECT_EQ(contact.other.body, room);
  EXPECT_EQ(contact.normal, vec(0, 1));

  const fxs_figure* figures = nullptr;
  const double* points = nullptr;
  EXPECT_OK(fxs_world_draw(world, FXS_DRAW_SHAPES | FXS_DRAW_CONTACTS, sizeof *figures, &figures, &count, &points));
  ASSERT_EQ(count, 3);
  EXPECT_EQ(figures[0].kind, FXS_FIGURE_CHAIN);
  EXPECT_EQ(figures[0].type, FXS_STATIC);
  EXPECT_THAT(std::vector(points, points + 2 * figures[0].point_count), ElementsAre(-9, 0, 9, 0, 0, 20, -9, 0));
  EXPECT_EQ(figures[1].shape.body, ball);
  EXPECT_EQ(figures[1].radius, 1);
  EXPECT_TRUE(figures[1].asleep);
  EXPECT_NEAR(points[2 * figures[1].first_point + 1], 1, 0.01);
  EXPECT_EQ(figures[2].kind, FXS_FIGURE_CONTACT);

  flick(world, ball, vec(1, 0));
  step(world);
  EXPECT_OK(fxs_world_draw(world, FXS_DRAW_GRID, sizeof *figures, &figures, &count, &points));
  ASSERT_GT(count, 0);
  EXPECT_EQ(figures[0].kind, FXS_FIGURE_CELL);
  EXPECT_EQ(fxs_world_draw(world, 64, sizeof *figures, &figures, &count, &points), FXS_UNSUPPORTED_VERSION);
}

}  // namespace
}  // namespace caller
