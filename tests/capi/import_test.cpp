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
