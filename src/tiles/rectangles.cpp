#include "tiles/rectangles.hpp"

#include <tuple>

#include "base/containers/sort.hpp"
#include "fixstep/limits.hpp"
#include "geometry/merged_box.hpp"

namespace fixstep::detail {
namespace {

/// The points' bounds, if every step from one point to the next is along an axis.
std::optional<Aabb> bounds_of_steps(const std::vector<Vec2>& points) {
  Aabb box{points.back(), points.back()};
  Vec2 last = points.back();
  for (const Vec2 point : points) {
    if ((point.x == last.x) == (point.y == last.y)) return {};
    box = merged(box, {point, point});
    last = point;
  }
  return box;
}

std::optional<Aabb> local_rectangle(const Geometry& geometry) {
  if (const auto* box = std::get_if<Box>(&geometry); box != nullptr && box->corner_radius == 0) {
    const Vec2 size{box->width, box->height};
    return Aabb{-size / 2, size - size / 2};
  }
  if (const auto* line = std::get_if<Chain>(&geometry); line != nullptr && line->points.size() == 2) {
    return line->materials.empty() ? bounds_of_steps(line->points) : std::nullopt;
  }
  const auto* polygon = std::get_if<Polygon>(&geometry);
  if (polygon == nullptr || polygon->points.size() != 4 || polygon->corner_radius != 0) return {};
  const std::optional<Aabb> box = bounds_of_steps(polygon->points);
  if (!box || min(box->max.x - box->min.x, box->max.y - box->min.y) < limits::min_size) return {};
  return box;
}

void merge_along(std::vector<TileRectangle>& rectangles, Fixed Vec2::*along, Fixed Vec2::*across) {
  const auto lane = [&](const TileRectangle& each) {
    return std::tuple{each.material, each.box.min.*across, each.box.max.*across};
  };
  const auto order = [&](const TileRectangle& each) {
    return std::tuple_cat(lane(each), std::tuple{each.box.min.*along, each.box.max.*along});
  };
  sort_items(rectangles, [&](const TileRectangle& a, const TileRectangle& b) { return order(a) < order(b); });
  size_t kept = 0;
  for (const TileRectangle& next : rectangles) {
    // Each of a stack of one-way platforms can be stood on.
    const bool may_join = kept > 0 && !(next.one_way && along == &Vec2::y) && lane(rectangles[kept - 1]) == lane(next);
    if (may_join && next.box.min.*along <= rectangles[kept - 1].box.max.*along + tile_weld) {
      rectangles[kept - 1].box = merged(rectangles[kept - 1].box, next.box);
    } else {
      rectangles[kept++] = next;
    }
  }
  rectangles.resize(kept);
}

}  // namespace

std::optional<Aabb> as_rectangle(const Shape& shape) {
  const std::optional<Aabb> box = local_rectangle(shape.geometry);
  if (box && shape.angle == 0) return Aabb{shape.offset + box->min, shape.offset + box->max};
  if (box && abs(shape.angle) == pi) return Aabb{shape.offset - box->max, shape.offset - box->min};
  return {};
}

void merge_rectangles(std::vector<TileRectangle>& rectangles) {
  merge_along(rectangles, &Vec2::x, &Vec2::y);
  merge_along(rectangles, &Vec2::y, &Vec2::x);
}

}  // namespace fixstep::detail
