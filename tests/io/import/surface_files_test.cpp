// tests/cli/import_surfaces_test.py has what the files may hold.
#include <gmock/gmock.h>

#include "fixstep/decimal.hpp"
#include "fixstep/import.hpp"
#include "io/files/input_file.hpp"

namespace {

TEST(SurfaceFiles, TheSamplesAreRead) {
  const fixstep::Mesh hut = fixstep::import_mesh("examples/meshes/hut.obj");
  const fixstep::Heightmap hills = fixstep::import_heightmap("examples/meshes/hills.png", {.cell = 2, .high = 12});
  EXPECT_THAT(hut.points(), testing::Contains(fixstep::Vec3{2, 0, fixstep::parse_fixed("3.1")}));
  EXPECT_EQ(hut.triangles().size(), 14U);
  EXPECT_EQ(hills.columns(), 17U);
  EXPECT_EQ(hills.rows(), 9U);
  EXPECT_THROW(fixstep::import_heightmap("examples/meshes/hills.png", {}), fixstep::Error);
  EXPECT_THROW(fixstep::import_mesh("examples/meshes/hut.obj", {.scale = -1}), fixstep::Error);
}

TEST(SurfaceFiles, ACallersReaderReplacesTheDisk) {
  std::vector<std::string> asked;
  const auto read = [&](const std::string& path) {
    return fixstep::detail::read_file("examples" / std::filesystem::path{asked.emplace_back(path)});
  };
  EXPECT_EQ(fixstep::import_mesh("./meshes/rocks.gltf", {.read_file = read}),
            fixstep::import_mesh("examples/meshes/rocks.gltf"));
  EXPECT_THAT(asked, testing::ElementsAre("meshes/rocks.gltf", "meshes/rocks.bin"));
}

}  // namespace
