#pragma once

#include "io/import/tiled/objects.hpp"

namespace fixstep::detail::tiled {

/// Makes the shapes of objects and tiles, in pixels, along the scene's axes.
class ShapeMaker {
 public:
  ShapeMaker(bool y_down, ObjectReader& objects, KeyReader& reader, Notes& notes)
      : y_down_(y_down), objects_(objects), reader_(reader), notes_(notes) {}

  /// From the map's axes to the scene's.
  [[nodiscard]] Vec2 oriented(Vec2 point) const { return {point.x, y_down_ ? point.y : -point.y}; }

  /// `place` leads to the body's frame, along the map's axes. Each shape has the keys of `material`.
  [[nodiscard]] std::vector<Shape> of_figure(const Figure& figure, const Placement& place, const Shape& material) const;
  /// A tile's collision shapes. If it has none, the box of its picture.
  std::vector<Shape> of_tile(const PlacedTile& tile, Vec2 drawn_size, Vec2 top_left, const Shape& material);
  bool has_shapes(const PlacedTile& tile) { return !contents_of(tile).shapes.empty(); }

  /// The keys that a tile has from its tileset, from a class, and from its properties.
  Keys keys_of(const PlacedTile& tile, std::string_view class_name);

 private:
  struct TileContents {
    Keys keys;
    std::vector<MapObject> shapes;
  };

  const TileContents& contents_of(const PlacedTile& tile);

  bool y_down_;
  ObjectReader& objects_;
  KeyReader& reader_;
  Notes& notes_;
  std::map<std::pair<const Tileset*, uint32_t>, TileContents> tiles_;
};

}  // namespace fixstep::detail::tiled
