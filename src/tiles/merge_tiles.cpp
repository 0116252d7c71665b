#include <map>
#include <tuple>

#include "base/containers/sort.hpp"
#include "geometry/hull.hpp"
#include "geometry/range_checks.hpp"
#include "tiles/rectangles.hpp"
#include "tiles/tile_fields.hpp"
#include "world/commands/body_edits.hpp"
#include "world/commands/validate.hpp"

namespace fixstep {
namespace detail {
namespace {

/// No box is longer, and no shape is farther from its body along x or y. Both are limited to limits::max_size.
constexpr int64_t tile_reach = 65'536;

[[noreturn]] void refuse_tile_count(uint32_t most, const char* what) {
  throw Error(ErrorCode::LimitExceeded, "", "the tiles make more than the limit of " + std::to_string(most) + what);
}

void check_grid(const TileGrid& grid) {
  for (const Fixed side : {grid.cell_size.x, grid.cell_size.y})
    require_range("cell_size", side, limits::min_size, limits::max_size);
  require_count("tiles", grid.tiles.size(), 0, limits::bodies);
  require_count("runs", grid.runs.size(), 0, most_tile_runs);
  for_each_named("tiles", grid.tiles, [](const TileDef& tile) {
    validate(BodyDef{.type = BodyType::Static, .shapes = tile.shapes});
    for_each_named("shapes", tile.shapes, [](const Shape& shape) { make_hulls(shape.geometry); });
  });
  for_each_named("runs", grid.runs, [&](const TileRun& run) {
    if (run.tile >= grid.tiles.size()) throw Error(ErrorCode::OutOfRange, "tile", "is past the end of `tiles`");
    if (run.count == 0) throw Error(ErrorCode::OutOfRange, "count", "must be at least 1");
    const Fixed farthest =
        max(max(abs(run.x), abs(int64_t{run.x} + run.count)) * grid.cell_size.x, abs(run.y) * grid.cell_size.y);
    constexpr Fixed limit = limits::coordinate - 3 * limits::max_size;
    if (farthest > limit) throw Error(ErrorCode::OutOfRange, "", "is farther than 9,700,000 from the origin");
  });
}

/// Deals shapes, whose offsets are from the grid's origin, out to as few bodies as can hold them.
class TileBodies {
 public:
  void add(Shape shape) {
    const uint64_t vertices = vertices_in(shape.geometry);
    if (++shapes_ > most_tile_shapes) refuse_tile_count(most_tile_shapes, " shapes");
    if ((vertices_ += vertices) > limits::vertices) refuse_tile_count(limits::vertices, " vertices");

    const auto region = [](Fixed at) { return round(at / (2 * tile_reach)) * (2 * tile_reach); };
    const Vec2 origin{region(shape.offset.x), region(shape.offset.y)};
    Filling& open = open_[{origin.x, origin.y}];
    if (open.shapes == 0 || open.shapes == limits::shapes_per_body || open.vertices + vertices > limits::chain_points) {
      open = {.body = bodies_.size()};
      BodyDef& body = bodies_.emplace_back();
      body.type = BodyType::Static;
      body.position = origin;
      body.shapes.emplace();
    }
    ++open.shapes;
    open.vertices += vertices;
    shape.offset -= origin;
    bodies_[open.body].shapes->push_back(std::move(shape));
  }

  /// `material` has the keys, and says by its geometry whether this is a box or a line.
  void add(const Aabb& box, Shape material) {
    const Vec2 size = box.max - box.min;
    const auto parts = [](Fixed length) { return max(ceil(length / tile_reach), 1).to_int(); };
    const int32_t columns = parts(size.x);
    const int32_t rows = parts(size.y);
    const auto corner = [&](int32_t column, int32_t row) {
      return Vec2{column == columns ? box.max.x : box.min.x + floor(size.x / columns) * column,
                  row == rows ? box.max.y : box.min.y + floor(size.y / rows) * row};
    };
    for (int32_t row = 0; row < rows; ++row) {
      for (int32_t column = 0; column < columns; ++column) {
        const Vec2 part = corner(column + 1, row + 1) - corner(column, row);
        material.offset = corner(column, row) + part / 2;
        const bool line = std::holds_alternative<Chain>(material.geometry);
        material.geometry = line ? Geometry{Chain{{-part / 2, part / 2}}} : Geometry{Box{part.x, part.y}};
        add(material);
      }
    }
  }

  std::vector<BodyDef> take() { return std::move(bodies_); }

 private:
  struct Filling {
    size_t body = 0;
    uint32_t shapes = 0;
    uint64_t vertices = 0;
  };

  std::vector<BodyDef> bodies_;
  std::map<std::pair<Fixed, Fixed>, Filling> open_;
  uint64_t shapes_ = 0;
  uint64_t vertices_ = 0;
};

/// Numbers the different sets of keys that rectangles have.
class TileMaterials {
 public:
  uint32_t number_of(Shape shape) {
    shape.geometry = std::holds_alternative<Chain>(shape.geometry) ? Geometry{Chain{}} : Geometry{Box{}};
    shape.offset = {};
    std::vector<uint32_t>& alike = numbers_[{shape.tag, shape.friction.value_or(0)}];
    for (const uint32_t number : alike) {
      if (materials_[number] == shape) return number;
    }
    materials_.push_back(std::move(shape));
    return alike.emplace_back(static_cast<uint32_t>(materials_.size() - 1));
  }

  const Shape& operator[](uint32_t number) const { return materials_[number]; }

 private:
  std::vector<Shape> materials_;
  std::map<std::pair<uint32_t, Fixed>, std::vector<uint32_t>> numbers_;  ///< By the keys that vary the most.
};

struct SortedTile {
  std::vector<TileRectangle> rectangles;
  std::vector<const Shape*> others;
};

SortedTile sort_shapes(const TileDef& tile, TileMaterials& materials) {
  SortedTile sorted;
  for (const Shape& shape : tile.shapes) {
    if (const std::optional<Aabb> box = as_rectangle(shape)) {
      sorted.rectangles.push_back({*box, materials.number_of(shape), shape.one_way.value_or(false)});
    } else {
      sorted.others.push_back(&shape);
    }
  }
  return sorted;
}

}  // namespace
}  // namespace detail

MergedTiles merge_tiles(const TileGrid& grid) {
  using namespace detail;
  check_grid(grid);
  TileMaterials materials;
  std::vector<SortedTile> tiles;
  for (const TileDef& tile : grid.tiles) tiles.push_back(sort_shapes(tile, materials));
  std::vector<TileRun> runs = grid.runs;
  sort_items(runs, [](const TileRun& a, const TileRun& b) {
    return std::tie(a.y, a.x, a.tile, a.count) < std::tie(b.y, b.x, b.tile, b.count);
  });

  TileBodies bodies;
  std::vector<TileRectangle> rectangles;
  for (const TileRun& run : runs) {
    const auto cell = [&](uint32_t number) {
      return Vec2{grid.cell_size.x * (int64_t{run.x} + number), grid.cell_size.y * run.y};
    };
    for (const TileRectangle& own : tiles[run.tile].rectangles) {
      const bool spans_cell = own.box.max.x - own.box.min.x + tile_weld >= grid.cell_size.x;
      const uint32_t stride = spans_cell ? run.count : 1;
      if (run.count / stride > most_tile_runs - rectangles.size()) refuse_tile_count(most_tile_runs, " rectangles");
      for (uint32_t first = 0; first < run.count; first += stride) {
        const Aabb box{own.box.min + cell(first), own.box.max + cell(first + stride - 1)};
        rectangles.push_back({box, own.material, own.one_way});
      }
    }
    for (const Shape* own : tiles[run.tile].others) {
      for (uint32_t number = 0; number < run.count; ++number) {
        Shape placed = *own;
        placed.offset += cell(number);
        bodies.add(std::move(placed));
      }
    }
  }
  merge_rectangles(rectangles);
  if (rectangles.size() > most_tile_shapes) refuse_tile_count(most_tile_shapes, " shapes");
  for (const TileRectangle& rectangle : rectangles) bodies.add(rectangle.box, materials[rectangle.material]);
  return {bodies.take()};
}

}  // namespace fixstep
