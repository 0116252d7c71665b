#include <gmock/gmock.h>

#include "fixstep/fixstep.hpp"

namespace fixstep {
namespace {

using namespace literals;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

const Shape whole{Box{1, 1}, {0.5_fx, 0.5_fx}};

std::vector<Shape> merged_shapes(const TileGrid& grid) {
  const MergedTiles merged = merge_tiles(grid);
  EXPECT_EQ(merged.bodies.size(), 1U);
  return *merged.bodies.at(0).shapes;
}

TEST(MergeTiles, ABlockIsOneBox) {
  const TileGrid grid{.cell_size = {1, 1},
                      .tiles = {{.shapes = {whole}}},
                      .runs = {{.x = 0, .y = 0, .tile = 0, .count = 8}, {.x = 0, .y = 1, .tile = 0, .count = 8}}};
  World world{presets::rigid()};
  world.add_all(merge_tiles(grid).bodies);
  EXPECT_THAT(merged_shapes(grid), ElementsAre(Shape{Box{8, 2}, {4, 1}}));
  EXPECT_EQ(world.body_count(), 1U);
}

TEST(MergeTiles, PolygonsAndLinesAlongTheAxesMergeToo) {
  const Shape square{Polygon{{{1, 1}, {1, 0}, {0, 0}, {0, 1}}}};
  const Shape turned{Polygon{{{0, 0}, {-1, 0}, {-1, -1}, {0, -1}}}, {}, pi};
  const Shape line{Chain{{{0, 1}, {1, 1}}}};
  EXPECT_THAT(merged_shapes({{1, 1}, {{{square}}, {{whole}}}, {{0, 0, 0}, {1, 0, 1}}}),
              ElementsAre(Shape{Box{2, 1}, {1, 0.5_fx}}));
  EXPECT_THAT(merged_shapes({{1, 1}, {{{turned}}}, {{0, 0, 0, 2}}}), ElementsAre(Shape{Box{2, 1}, {1, 0.5_fx}, pi}));
  EXPECT_THAT(merged_shapes({{1, 1}, {{{line}}}, {{0, 0, 0, 4}}}),
              ElementsAre(Shape{Chain{{{-2, 0}, {2, 0}}}, {2, 1}}));
}

TEST(MergeTiles, OtherKeysAndStackedPlatformsStayApart) {
  Shape icy = whole;
  icy.friction = 0;
  Shape platform = whole;
  platform.one_way = true;
  EXPECT_EQ(merged_shapes({{1, 1}, {{{whole}}, {{icy}}}, {{0, 0, 0}, {1, 0, 1}}}).size(), 2U);
  EXPECT_EQ(merged_shapes({{1, 1}, {{{platform}}}, {{0, 0, 0, 5}, {0, 1, 0, 5}}}).size(), 2U);
}

TEST(MergeTiles, ARoundedCellSizeLeavesNoSeams) {
  for (const Fixed size : {0.1_fx, 0.16_fx, 0.3_fx, 0.7_fx}) {
    TileGrid grid{
        {size, size},
        {{{{Polygon{{-Vec2{size, size} / 2, Vec2{size, -size} / 2, Vec2{size, size} / 2, Vec2{-size, size} / 2}}}}}}};
    for (int cell = 0; cell < 100; ++cell) grid.runs.push_back({cell % 10, cell / 10});
    EXPECT_EQ(merged_shapes(grid).size(), 1U) << size;
  }
}

TEST(MergeTiles, CoversWhatItsCellsCoverInAnyOrder) {
  const Shape lower_half{Box{1, 0.5_fx}, {0.5_fx, 0.25_fx}};
  const Shape slope{Polygon{{{0, 0}, {1, 0}, {1, 1}}}};
  const std::vector<Shape> kinds{whole, whole, lower_half, slope};
  Random random{5};
  constexpr int side = 24;
  TileGrid grid{{1, 1}};
  for (const Shape& kind : kinds) grid.tiles.push_back({{kind}});
  std::vector<size_t> cells;
  for (int cell = 0; cell < side * side; ++cell) {
    cells.push_back(random.next_bits() % 5);
    if (cells.back() < 4) grid.runs.push_back({cell % side - 9, cell / side - 9, static_cast<uint32_t>(cells.back())});
  }
  const std::vector<Shape> shapes = merged_shapes(grid);
  EXPECT_LT(shapes.size(), grid.runs.size());
  const auto covers = [](const Shape& shape, Vec2 point) { return contains(shape.geometry, {shape.offset}, point); };
  for (int cell = 0; cell < side * side; cell += 5) {
    for (const Vec2 within : {Vec2{0.1_fx, 0.3_fx}, Vec2{0.9_fx, 0.7_fx}}) {
      const Vec2 point = within + Vec2{cell % side - 9, cell / side - 9};
      const auto count =
          std::count_if(shapes.begin(), shapes.end(), [&](const Shape& each) { return covers(each, point); });
      EXPECT_EQ(count, cells[cell] < 4 && covers(kinds[cells[cell]], within) ? 1 : 0) << point;
    }
  }
  std::reverse(grid.runs.begin(), grid.runs.end());
  EXPECT_EQ(merged_shapes(grid), shapes);
}

TEST(MergeTiles, AHugeGridIsCutToFitTheLimits) {
  TileGrid grid{{1, 1}, {{{whole}}, {{{Circle{0.25_fx}}}}}, {{-1'000'000, 0, 0, 2'000'000}, {0, 5, 1, 3000}}};
  World world;
  Fixed length;
  size_t discs = 0;
  for (const BodyDef& body : merge_tiles(grid).bodies) {
    world.add(body);
    for (const Shape& shape : *body.shapes) {
      const auto* box = std::get_if<Box>(&shape.geometry);
      length += box != nullptr ? box->width : 0;
      discs += box != nullptr ? 0 : 1;
    }
  }
  EXPECT_EQ(length, 2'000'000);
  EXPECT_EQ(discs, 3000U);
  for (const Fixed x : {-999'999.5_fx, 3.3_fx, 999'999.5_fx})
    EXPECT_EQ(ray_cast(world, {{x, 2}, {x, 0}}).value().point.y, 1);
}

TEST(MergeTiles, BadInputIsNamed) {
  const auto refusal = [](const TileGrid& grid, const char* text) {
    EXPECT_THAT([&] { merge_tiles(grid); }, ThrowsMessage<Error>(HasSubstr(text)));
  };
  refusal({}, "cell_size");
  refusal({{1, 1}, {}, {{0, 0, 0}}}, "runs[0].tile");
  refusal({{1, 1}, {{{whole}}}, {{0, 0, 0, 0}}}, "runs[0].count");
  refusal({{1, 1}, {{{whole}}}, {{INT32_MAX, 0, 0, UINT32_MAX}}}, "runs[0]: is farther");
  refusal({{1, 1}, {{{{Polygon{}}}}}}, "tiles[0].shapes[0]");
  refusal({{2, 2}, {{{whole}}}, {{-4'500'000, 0, 0, 9'000'000}}}, "more than the limit");
}

}  // namespace
}  // namespace fixstep
