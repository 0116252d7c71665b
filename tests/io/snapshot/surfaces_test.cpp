#include <gmock/gmock.h>

#include <thread>

#include "fixstep/snapshot.hpp"
#include "io/binary/codec.hpp"
#include "io/snapshot/snapshot_state.hpp"
#include "support/sample_surfaces.hpp"

namespace fixstep::sample_surfaces {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

TEST(SavedSurfaces, EqualOnesShareMemoryWhicheverThreadMadeThem) {
  std::array<Mesh, 4> meshes;
  std::vector<std::thread> threads;
  for (Mesh& mesh : meshes) threads.emplace_back([&mesh] { mesh = rough_strip(1); });
  for (std::thread& thread : threads) thread.join();
  for (const Mesh& mesh : meshes) EXPECT_EQ(mesh.points().data(), meshes[0].points().data());
  EXPECT_NE(rough_strip(2), meshes[0]);

  const std::vector<Fixed> heights = rough_heights(1, 12);
  const Heightmap map{1, 3, heights};
  EXPECT_EQ(Heightmap(1, 3, heights).heights().data(), map.heights().data());
  EXPECT_NE(Heightmap(1, 4, heights), map);
  EXPECT_NE(Heightmap(2, 3, heights), map);
}

TEST(SavedSurfaces, ASnapshotHoldsEachOnceAndLoadsItWhole) {
  std::vector<uint8_t> bytes;
  uint64_t hash = 0;
  {
    World world;
    world.add(body_with(rough_strip(1)));
    world.add(body_with(rough_ground(2)));
    const size_t once = save_snapshot(world).size();
    for (uint32_t tag = 1; tag < 20; ++tag) world.add(body_with(rough_strip(1), tag));
    world.schedule(5, AddBody{body_with(rough_ground(2))});
    bytes = save_snapshot(world);
    hash = world.hash();
    EXPECT_LT(bytes.size(), once + 500);
  }
  const World loaded = load_snapshot(bytes);
  EXPECT_EQ(loaded.hash(), hash);
  EXPECT_EQ(save_snapshot(loaded), bytes);
  EXPECT_THAT(std::get<Heightmap>(geometry_of(loaded, loaded.bodies()[1])).heights(),
              testing::ElementsAreArray(rough_heights(2, 1600)));
  const World again = load_snapshot(bytes);
  const auto memory_of = [](const World& world) {
    return std::get<Mesh>(geometry_of(world, world.bodies()[0])).points().data();
  };
  EXPECT_EQ(memory_of(again), memory_of(loaded));
}

TEST(SavedSurfaces, OnesThatPackIntoNothingStillLoad) {
  World world;
  world.add(body_with(Heightmap{1, 600, std::vector<Fixed>(360'000)}));
  world.add(body_with(Mesh{{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}, std::vector<MeshTriangle>(20'000, {0, 1, 2})}));
  EXPECT_EQ(load_snapshot(save_snapshot(world)).hash(), world.hash());
}

TEST(SavedSurfaces, BadBytesAreRefused) {
  const auto refusal = [](std::initializer_list<uint64_t> varints, const char* cause) {
    detail::ByteWriter out;
    for (const uint64_t number : varints) out.varint(number);
    Mesh mesh;
    EXPECT_THAT([&] { detail::decode(out.bytes(), mesh); }, ThrowsMessage<Error>(HasSubstr(cause)));
  };
  refusal({3}, "a mesh that does not exist");
  refusal({1, 3, limits::mesh_triangles + 1}, "past the limit");
  refusal({1, 3, limits::mesh_triangles}, "too large for the data's size");
  // Three points at the origin, and the triangle 0, 1, 3.
  refusal({1, 3, 1, 0, 0, 2, 0, 0, 2, 0, 0, 2, 0, 2, 6}, "has the index 3");
}

TEST(SavedSurfaces, ADumpMayNotHoldMoreThanItsReaderAllows) {
  World world;
  world.add(body_with(rough_ground(1)));
  World loaded;
  detail::load_snapshot_with(save_snapshot(world), {.surface_numbers = 1600}, loaded);
  EXPECT_THAT([&] { detail::load_snapshot_with(save_snapshot(world), {.surface_numbers = 1599}, loaded); },
              ThrowsMessage<Error>(HasSubstr("past the limit")));
}

TEST(SavedSurfaces, AWorldTakesNoMoreThanCanBeSaved) {
  // Two of these fit in a world, and three do not.
  const auto large = [](int cell) { return body_with(Heightmap{cell, 2900, std::vector<Fixed>(size_t{2900} * 2900)}); };
  const std::array maps{large(1), large(2), large(3)};
  World world;
  const auto expect_refused = [&](const auto& change) {
    const uint64_t before = world.hash();
    EXPECT_THAT(change, ThrowsMessage<Error>(HasSubstr("25230000 numbers, past the limit of 24000000")));
    EXPECT_EQ(world.hash(), before);
  };
  expect_refused([&] { world.add_all(maps); });
  const BodyId first = world.add(maps[0]);
  const BodyId second = world.add(maps[1]);
  const BodyId twin = world.add(maps[1]);
  expect_refused([&] { world.add(maps[2]); });
  expect_refused([&] { world.schedule(9, SetBody{first, maps[2]}); });
  expect_refused([&] { world.apply(SetWorld{{.defaults = maps[2]}}); });
  expect_refused([&] { world.set(second, maps[2]); });
  expect_refused([&] { world.clone().add(maps[2]); });
  world.set(first, maps[2]);
  world.remove(second);
  world.remove(twin);
  world.step();
  world.add(maps[0]);
  EXPECT_EQ(world.body_count(), 2U);
}

std::string difference_between(const Geometry3D& a, const Geometry3D& b) {
  std::array<World, 2> worlds;
  worlds[0].add(body_with(a));
  worlds[1].add(body_with(b));
  const Difference found = first_difference(worlds[0], worlds[1]).value_or(Difference{});
  return found.field + " " + found.value_a + " " + found.value_b;
}

TEST(SavedSurfaces, DiffNamesThePlace) {
  const Heightmap map{1, 3, {0, 1, 2, 3, 4, 5}};
  EXPECT_EQ(difference_between(map, Heightmap{1, 3, {0, 1, 2, 3, 4, 7}}), "volumes[0].heights[1][2] 5 7");
  EXPECT_EQ(difference_between(map, Heightmap{1, 2, {0, 1, 2, 3, 4, 5}}), "volumes[0].columns 3 2");
  const std::vector<Vec3> points{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}};
  const Mesh mesh{points, {{0, 1, 2}}};
  EXPECT_EQ(difference_between(mesh, Mesh{{{0, 0, 0}, {1, 0, 4}, {0, 1, 0}}, {{0, 1, 2}}}),
            "volumes[0].points[1] [1, 0, 0] [1, 0, 4]");
  EXPECT_EQ(difference_between(mesh, Mesh{points, {{0, 1, 2}, {2, 1, 0}}}), "volumes[0].triangles[1] null [2, 1, 0]");
  EXPECT_EQ(difference_between(mesh, map), R"(volumes[0].type "mesh" "heightmap")");
}

}  // namespace
}  // namespace fixstep::sample_surfaces
