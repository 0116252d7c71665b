#include <array>
#include <bit>
#include <cmath>
#include <cstring>
#include <thread>

#include "capi/caller.hpp"
#include "fixstep/quaternion.hpp"
#include "fixstep/random.hpp"

namespace caller::in_space {
namespace {

using ::testing::ElementsAre;

constexpr fxs_vec3 at(int64_t x, int64_t y, int64_t z) { return {FXS_INT(x), FXS_INT(y), FXS_INT(z)}; }
constexpr fxs_quaternion unturned{0, 0, 0, FXS_ONE};
constexpr fxs_quaternion quarter_about_x{FXS_ONE, 0, 0, FXS_ONE};

void expect_at(const fxs_vec3& got, double x, double y, double z) {
  EXPECT_NEAR(fxs_to_double(got.x), x, 1e-6);
  EXPECT_NEAR(fxs_to_double(got.y), y, 1e-6);
  EXPECT_NEAR(fxs_to_double(got.z), z, 1e-6);
}

void check(fxs_status status) { EXPECT_OK(status); }

fxs_body_def holding(const fxs_volume& volume, fxs_vec2 position = {}) {
  return sized<fxs_body_def>({.fields = FXS_BODY_TYPE | FXS_BODY_POSITION | FXS_BODY_VOLUMES,
                              .type = FXS_STATIC,
                              .position = position,
                              .volumes = &volume,
                              .volume_count = 1});
}

/// A triangle at a height of 2.
fxs_mesh make_roof() {
  const fxs_vec3 points[] = {at(0, 0, 2), at(4, 0, 2), at(0, 4, 2)};
  const uint32_t indices[] = {0, 1, 2};
  fxs_mesh roof = 0;
  EXPECT_OK(fxs_mesh_create(points, 3, indices, 3, &roof));
  return roof;
}

fxs_fixed height_under(fxs_world world, fxs_vec3 point) {
  fxs_ground_hit ground{};
  EXPECT_OK(fxs_world_ground_under(world, &point, 1, nullptr, &ground, sizeof ground));
  return ground.height;
}

TEST(CVolumes, AHillHidesOneUnitFromAnother) {
  const OwnedWorld world;
  // NOLINTBEGIN(modernize-use-nullptr): the manual shows this as C.
  const fxs_fixed heights[] = {0, FXS_INT(4), 0, 0, FXS_INT(4), 0};
  fxs_volume hill = {.size = sizeof hill, .type = FXS_VOLUME_HEIGHTMAP};
  check(fxs_heightmap_create(FXS_INT(10), 3, heights, 6, &hill.heightmap));
  const fxs_body_def terrain = {.size = sizeof terrain,
                                .fields = FXS_BODY_TYPE | FXS_BODY_VOLUMES,
                                .type = FXS_STATIC,
                                .volumes = &hill,
                                .volume_count = 1};
  check(fxs_world_add_body(world, &terrain, NULL));
  check(fxs_destroy(hill.heightmap)); /* The body keeps the heights. */

  const fxs_ray3 sight = {{0, FXS_INT(5), FXS_INT(2)}, {FXS_INT(20), FXS_INT(5), FXS_INT(2)}};
  fxs_bool hidden;
  check(fxs_world_ray_cast_any_3d(world, &sight, 1, NULL, &hidden));
  // NOLINTEND(modernize-use-nullptr)
  EXPECT_TRUE(hidden);

  const fxs_vec3 points[] = {at(5, 1, 9), at(30, 1, 9)};
  fxs_ground_hit ground[2];
  EXPECT_OK(fxs_world_ground_under(world, points, 2, nullptr, ground, sizeof ground[0]));
  EXPECT_NEAR(fxs_to_double(ground[0].height), 2, 1e-6);
  expect_at(ground[0].normal, -0.4 / std::sqrt(1.16), 0, 1 / std::sqrt(1.16));
  EXPECT_EQ(ground[1].volume.body, 0U);
}

class CVolumeQueries : public testing::Test {
 protected:
  const OwnedWorld world;
  const fxs_volume sphere = sized<fxs_volume>({.type = FXS_VOLUME_SPHERE, .radius = FXS_ONE, .tag = 7});
  const fxs_volume box = sized<fxs_volume>(
      {.type = FXS_VOLUME_BOX, .fields = FXS_VOLUME_CATEGORY, .box_size = at(2, 4, 6), .category = 2});
  const fxs_body ball = add(world, holding(sphere, vec(5, 0)));
  const fxs_body crate = add(world, holding(box, vec(9, 0)));
  const fxs_ray3 rays[2] = {{at(0, 0, 0), at(16, 0, 0)}, {at(0, 0, 5), at(16, 0, 5)}};
  fxs_hit3 hits[2]{};
  uint32_t total = 0;
};

TEST_F(CVolumeQueries, RaysTakeFiltersAndSmallBuffers) {
  EXPECT_OK(fxs_world_ray_cast_batch_3d(world, rays, 2, nullptr, hits, sizeof hits[0]));
  EXPECT_EQ(hits[0].volume.body, ball);
  EXPECT_EQ(hits[0].volume.tag, 7U);
  EXPECT_EQ(hits[0].fraction, FXS_ONE / 4);
  expect_at(hits[0].normal, -1, 0, 0);
  EXPECT_EQ(hits[1].volume.body, 0U);

  const auto crates = sized<fxs_query_filter>({.mask = 2, .fields = FXS_QUERY_MASK});
  EXPECT_OK(fxs_world_ray_cast_batch_3d(world, rays, 1, &crates, hits, sizeof hits[0]));
  expect_at(hits[0].point, 8, 0, 0);

  EXPECT_OK(fxs_world_ray_cast_all_3d(world, rays, nullptr, hits, sizeof hits[0], 1, &total));
  EXPECT_EQ(total, 2U);
  EXPECT_EQ(hits[0].volume.body, ball);
  EXPECT_EQ(hits[1].volume.body, 0U);

  fxs_bool any[2]{};
  EXPECT_OK(fxs_world_ray_cast_any_3d(world, rays, 2, nullptr, any));
  EXPECT_THAT(any, ElementsAre(1, 0));
}

TEST_F(CVolumeQueries, ProbesTakeTheirPose) {
  const auto rod = sized<fxs_volume>({.type = FXS_VOLUME_CAPSULE, .radius = FXS_ONE / 2, .length = FXS_INT(4)});
  const fxs_vec3 to = at(9, 0, 0);
  for (const auto& [rotation, fraction] : {std::pair{unturned, 0.5}, {quarter_about_x, 0.65}}) {
    const fxs_transform3 from{at(9, 0, 10), rotation};
    EXPECT_OK(fxs_world_shape_cast_3d(world, &rod, &from, &to, nullptr, hits, sizeof hits[0]));
    EXPECT_NEAR(fxs_to_double(hits[0].fraction), fraction, 1e-6);
  }
  const fxs_transform3 sunk{{FXS_INT(9), 0, fxs_ratio(7, 2)}, unturned};
  EXPECT_OK(fxs_world_overlap_3d(world, &sphere, &sunk, nullptr, hits, sizeof hits[0], 2, &total));
  EXPECT_EQ(total, 1U);
  EXPECT_NEAR(fxs_to_double(hits[0].depth), 0.5, 1e-6);
  expect_at(hits[0].normal, 0, 0, 1);
}

TEST_F(CVolumeQueries, ATiltTurnsTheVolumesAndIsDrawn) {
  Owned interpolator;
  EXPECT_OK(fxs_interpolator_create(world, &interpolator.handle));
  const auto tip = sized<fxs_body_def>({.fields = FXS_BODY_TILT, .tilt = quarter_about_x});
  EXPECT_OK(give(world, {.type = FXS_SET_BODY, .body = crate, .body_def = &tip}));
  EXPECT_NEAR(fxs_to_double(height_under(world, at(9, 0, 9))), 2, 1e-6);
  EXPECT_NEAR(fxs_to_double(state_of(world, crate).tilt.x), std::sqrt(0.5), 1e-6);
  fxs_transform3 pose{};
  EXPECT_OK(fxs_world_transforms_3d(world, &crate, 1, &pose));
  const std::array bodies{crate, add(world, sized<fxs_body_def>({}))};
  std::array<uint64_t, 2> stamps{};
  EXPECT_OK(fxs_world_volume_stamps(world, bodies.data(), 2, stamps.data()));
  EXPECT_THAT(stamps, ElementsAre(::testing::Ne(0U), 0U));
  expect_at(pose.position, 9, 0, 0);
  EXPECT_NEAR(fxs_to_double(pose.rotation.x), std::sqrt(0.5), 1e-6);

  step(world);
  fxs_full_pose drawn[2]{};
  EXPECT_OK(fxs_interpolator_sample_full(interpolator, FXS_ONE / 2, FXS_UP_Y, drawn, 2, &total));
  EXPECT_NEAR(drawn[1].rotation.x, -std::sin(std::atan(1) / 2), 1e-6);
  EXPECT_OK(fxs_interpolator_full_pose(interpolator, crate, FXS_ONE / 2, FXS_UP_Z, drawn));
  EXPECT_EQ(drawn[0].rotation.x, -drawn[1].rotation.x);
  EXPECT_REFUSED(fxs_interpolator_full_pose(interpolator, crate, 0, 2, drawn), FXS_INVALID_VALUE, "up");
}

TEST_F(CVolumeQueries, BadInputIsRefusedByNameAndWritesNothing) {
  const fxs_ray3 far[] = {rays[0], {at(0, 0, 0), at(0, 0, 20'000'000)}};
  fxs_bool any[2] = {9, 9};
  EXPECT_REFUSED(fxs_world_ray_cast_any_3d(world, far, 2, nullptr, any), FXS_OUT_OF_RANGE, "rays[1].to");
  EXPECT_THAT(any, ElementsAre(9, 9));
  EXPECT_REFUSED(fxs_world_ray_cast_any_3d(world, nullptr, 2, nullptr, any), FXS_NULL_POINTER, "rays: ");

  const auto overlap = [&](const fxs_volume& probe, fxs_quaternion rotation) {
    const fxs_transform3 pose{{}, rotation};
    return fxs_world_overlap_3d(world, &probe, &pose, nullptr, hits, sizeof hits[0], 2, &total);
  };
  const auto roof = sized<fxs_volume>({.type = FXS_VOLUME_MESH, .mesh = make_roof()});
  EXPECT_REFUSED(overlap(roof, unturned), FXS_INVALID_VALUE, "convex");
  EXPECT_REFUSED(overlap(sphere, {}), FXS_INVALID_VALUE, "rotation");
  EXPECT_REFUSED(overlap(sized<fxs_volume>({.offset = at(1, 0, 0)}), unturned), FXS_INVALID_VALUE, "no offset");
  EXPECT_REFUSED(overlap(sized<fxs_volume>({.type = FXS_VOLUME_HEIGHTMAP, .heightmap = roof.mesh}), unturned),
                 FXS_STALE_HANDLE, "is the handle of a mesh");
  EXPECT_OK(fxs_destroy(roof.mesh));
  const fxs_body_def late = holding(roof);
  EXPECT_REFUSED(fxs_world_add_body(world, &late, nullptr), FXS_STALE_HANDLE, "volumes[0].mesh: was destroyed");
}

TEST(CVolumes, BadArraysMakeNoObject) {
  const fxs_vec3 points[3]{};
  const uint32_t indices[] = {0, 1, 3};
  const fxs_fixed heights[5]{};
  uint64_t made = 0;
  EXPECT_REFUSED(fxs_mesh_create(points, 3, indices, 3, &made), FXS_OUT_OF_RANGE, "triangles[0]: has the index 3");
  EXPECT_REFUSED(fxs_mesh_create(points, 3, indices, 2, &made), FXS_INVALID_VALUE, "three for each");
  EXPECT_NE(fxs_mesh_create(points, 3, indices, UINT32_MAX, &made), FXS_OK);
  EXPECT_NE(fxs_mesh_create(points, UINT32_MAX, indices, 3, &made), FXS_OK);
  EXPECT_NE(fxs_heightmap_create(FXS_ONE, 2, heights, 5, &made), FXS_OK);
  EXPECT_NE(fxs_heightmap_create(FXS_ONE, 0, heights, 4, &made), FXS_OK);
  EXPECT_REFUSED(fxs_share(OwnedWorld{}, &made), FXS_STALE_HANDLE, "is the handle of a world");
  EXPECT_EQ(made, 0U);
}

TEST(CVolumes, AHandleThatIsReadBackIsLentUntilItIsShared) {
  const OwnedWorld world;
  const auto roof = sized<fxs_volume>({.type = FXS_VOLUME_MESH, .mesh = make_roof()});
  const uint64_t hash = ask(fxs_content_hash, roof.mesh);
  const fxs_body house = add(world, holding(roof));
  EXPECT_OK(fxs_destroy(roof.mesh));
  const auto borrow_mesh = [&] {
    auto definition = sized<fxs_body_def>();
    EXPECT_OK(fxs_body_definition(world, house, &definition));
    return definition.volumes->mesh;
  };

  const fxs_mesh first = borrow_mesh();
  Owned kept;
  EXPECT_OK(fxs_share(first, &kept.handle));
  EXPECT_OK(fxs_destroy(borrow_mesh()));
  EXPECT_EQ(fxs_destroy(first), FXS_STALE_HANDLE);
  fxs_mesh of_thread = 0;
  std::thread([&] { of_thread = borrow_mesh(); }).join();
  EXPECT_EQ(fxs_destroy(of_thread), FXS_STALE_HANDLE);

  EXPECT_OK(give(world, {.type = FXS_REMOVE_BODY, .body = house}));
  EXPECT_EQ(ask(fxs_content_hash, kept), hash);
  fxs_vec3 points[2]{};
  uint32_t indices[3]{};
  uint32_t total = 0;
  EXPECT_OK(fxs_mesh_points(kept, points, 2, &total));
  EXPECT_EQ(total, 3U);
  expect_at(points[1], 4, 0, 2);
  EXPECT_OK(fxs_mesh_indices(kept, indices, 2, &total));
  EXPECT_THAT(indices, ElementsAre(0, 1, 0));
}

TEST(CVolumes, AReplaysCommandOutlivesTheReplay) {
  const OwnedWorld world;
  Owned recorder;
  Owned replay;
  Owned played;
  EXPECT_OK(fxs_record_to_memory(world, nullptr, &recorder.handle));
  const auto roof = sized<fxs_volume>({.type = FXS_VOLUME_MESH, .mesh = make_roof()});
  add(world, holding(roof));
  EXPECT_OK(fxs_destroy(roof.mesh));
  step(world);
  EXPECT_OK(fxs_recorder_finish(recorder));
  const std::string bytes = borrow(fxs_recorder_bytes, recorder);
  EXPECT_OK(fxs_replay_open(bytes.data(), bytes.size(), nullptr, &replay.handle, &played.handle));
  fxs_command command{};
  uint32_t total = 0;
  EXPECT_OK(fxs_replay_commands(replay, 0, nullptr, &command, sizeof command, 1, &total));
  EXPECT_OK(fxs_destroy(replay));
  EXPECT_OK(fxs_world_apply(played, &command));
  EXPECT_EQ(height_under(played, at(1, 1, 9)), FXS_INT(2));
}

TEST(CMath, VectorsAndRotationsInSpaceHaveTheBitsOfCpp) {
  using fixstep::Fixed, fixstep::Quaternion, fixstep::Vec3;
  fixstep::Random random{3};
  const auto any = [&] { return random.next_fixed(-100, 100); };
  for (int round = 0; round < 100; ++round) {
    const Vec3 a{any(), any(), any()};
    const Vec3 b{any(), any(), any()};
    const Quaternion p{any(), any(), any(), any()};
    const Quaternion q{any(), any(), any(), any()};
    const Fixed t = any() / 100;
    const auto [ca, cb] = std::bit_cast<std::array<fxs_vec3, 2>>(std::array{a, b});
    const auto [cp, cq] = std::bit_cast<std::array<fxs_quaternion, 2>>(std::array{p, q});
    fxs_fixed number = 0;
    fxs_vec3 vector{};
    fxs_quaternion turn{};
    const auto expect = [](fxs_status status, const auto& got, const auto& expected) {
      EXPECT_OK(status);
      EXPECT_EQ(std::memcmp(&got, &expected, sizeof expected), 0);
    };
    expect(fxs_dot_3d(&ca, &cb, &number), number, dot(a, b));
    expect(fxs_length_3d(&ca, &number), number, length(a));
    expect(fxs_cross_3d(&ca, &cb, &vector), vector, cross(a, b));
    expect(fxs_normalize_3d(&ca, &vector), vector, normalize(a));
    expect(fxs_quaternion_rotate(&cp, &ca, &vector), vector, p.rotate(a));
    expect(fxs_quaternion_from_axis_angle(&ca, t.raw(), &turn), turn, Quaternion::from_axis_angle(a, t));
    expect(fxs_quaternion_between(&ca, &cb, &turn), turn, Quaternion::between(a, b));
    expect(fxs_quaternion_normalize(&cp, &turn), turn, p.normalized());
    expect(fxs_quaternion_mul(&cp, &cq, &turn), turn, p * q);
    expect(fxs_quaternion_slerp(&cp, &cq, t.raw(), &turn), turn, slerp(p, q, t));
  }
}

}  // namespace
}  // namespace caller::in_space
