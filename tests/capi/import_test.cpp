#include "fixstep/import.hpp"

#include "capi/caller.hpp"

namespace caller {
namespace {

TEST(CImport, AMapGivesTheTextThatCppGives) {
  fxs_tiled_options options = {.size = sizeof options, .pixels_per_unit = FXS_INT(16)};
  const void* text = nullptr;
  size_t size = 0;
  EXPECT_OK(fxs_import_tiled("examples/tiled/level.tmx", &options, &text, &size));
  const fixstep::ImportedScene twin = fixstep::import_tiled("examples/tiled/level.tmx", {.pixels_per_unit = 16});
  EXPECT_EQ(std::string(static_cast<const char*>(text), size), twin.text);
  EXPECT_EQ(fxs_import_note(0), twin.notes.at(0));
  EXPECT_EQ(fxs_import_note(1), nullptr);
  EXPECT_EQ(fxs_import_tiled(nullptr, nullptr, &text, &size), FXS_NULL_POINTER);
  EXPECT_EQ(fxs_import_note(0), nullptr);
}

TEST(CImport, GivenFilesReplaceTheDiskAndAllMissingOnesAreListed) {
  const std::string_view map = R"(<map orientation="orthogonal"><tileset firstgid="1" source="tiles.tsx"/>
    <objectgroup><object template="../a.tx"/></objectgroup></map>)";
  const fxs_given_file file{.path = "./examples/tiled/b.tmx", .bytes = map.data(), .byte_count = map.size()};
  const fxs_tiled_options options{.size = sizeof options, .file_count = 1, .files = &file};
  const void* text = nullptr;
  size_t size = 0;
  EXPECT_EQ(fxs_import_tiled(file.path, &options, &text, &size), FXS_IO);
  EXPECT_STREQ(fxs_import_missing_file(0), "examples/tiled/tiles.tsx");
  EXPECT_STREQ(fxs_import_missing_file(1), "examples/a.tx");
  EXPECT_EQ(fxs_import_missing_file(2), nullptr);
}

TEST(CImport, MeshesAndHeightmapsAreThoseThatCppGives) {
  const auto take_hash = [](uint64_t handle) {
    uint64_t hash = 0;
    EXPECT_OK(fxs_content_hash(handle, &hash));
    EXPECT_OK(fxs_destroy(handle));
    return hash;
  };
  const char* model = "examples/meshes/rocks.gltf";
  const fxs_mesh_options small{.size = sizeof small, .scale = FXS_INT(3), .object = "small", .z_up = 1};
  fxs_mesh mesh = 0;
  EXPECT_OK(fxs_import_mesh(model, &small, &mesh));
  EXPECT_EQ(take_hash(mesh), fixstep::import_mesh(model, {3, true, "small"}).hash());
  EXPECT_OK(fxs_import_mesh(model, nullptr, &mesh));
  EXPECT_EQ(take_hash(mesh), fixstep::import_mesh(model).hash());

  const char* picture = "examples/meshes/hills.png";
  const fxs_heightmap_options heights{.size = sizeof heights, .low = FXS_INT(2), .high = FXS_INT(12), .y_down = 1};
  fxs_heightmap map = 0;
  EXPECT_OK(fxs_import_heightmap(picture, &heights, &map));
  EXPECT_EQ(take_hash(map), fixstep::import_heightmap(picture, {1, 2, 12, true}).hash());
  EXPECT_EQ(fxs_import_heightmap(picture, nullptr, &map), FXS_NULL_POINTER);
}

TEST(CImport, TilesMerge) {
  auto box = sized<fxs_shape>();
  box.type = FXS_BOX;
  box.width = box.height = FXS_ONE;
  const fxs_tile_def tile{.size = sizeof tile, .shape_count = 1, .shapes = &box};
  const fxs_tile_run runs[] = {{.size = sizeof(fxs_tile_run)}, {.size = sizeof(fxs_tile_run), .x = 1}};
  const fxs_tile_grid grid{.size = sizeof grid,
                           .tile_count = 1,
                           .cell_size = {FXS_ONE, FXS_ONE},
                           .tiles = &tile,
                           .runs = runs,
                           .run_count = 2};
  auto merged = sized<fxs_merged_tiles>();
  EXPECT_OK(fxs_merge_tiles(&grid, &merged));
  ASSERT_EQ(merged.body_count, 1U);
  ASSERT_EQ(merged.bodies->shape_count, 1U);
  EXPECT_EQ(merged.bodies->shapes->width, FXS_INT(2));
}

}  // namespace
}  // namespace caller
