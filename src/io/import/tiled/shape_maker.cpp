#include "io/import/tiled/shape_maker.hpp"

#include "fixstep/limits.hpp"
#include "geometry/hull.hpp"
#include "geometry/range_checks.hpp"

namespace fixstep::detail::tiled {

std::vector<Shape> ShapeMaker::of_figure(const Figure& figure, const Placement& place, const Shape& material) const {
  const bool one_way = material.one_way.value_or(false);
  std::vector<Shape> shapes;
  for (Shape& bare : shapes_of(
           figure, [&](Vec2 point) { return oriented(place(point)); }, one_way)) {
    make_hulls(bare.geometry);  // Refuses a bad shape while its object is known.
    require_within("offset", bare.offset, limits::max_size);
    Shape& shape = shapes.emplace_back(material);
    shape.geometry = std::move(bare.geometry);
    shape.offset = bare.offset;
    shape.angle = bare.angle;
    if (one_way && y_down_) turn_over(shape);
  }
  return shapes;
}

const ShapeMaker::TileContents& ShapeMaker::contents_of(const PlacedTile& tile) {
  static const TileContents none;
  const std::optional<Node> node = tile.node();
  if (!node) return none;
  const auto [place, is_new] = tiles_.try_emplace({tile.tileset, tile.id});
  TileContents& contents = place->second;
  if (!is_new) return contents;
  contents.keys = reader_.own_keys(*node);
  const std::optional<Node> group = node->child("objectgroup");
  if (!group) return contents;
  const Keys shared = reader_.own_keys(*group);
  for (const Node& each : group->children("object", "objects")) {
    MapObject object = objects_.read(each);
    object.keys = overridden(overridden(shared, reader_.class_keys(object.class_name)), object.keys);
    if (object.figure.is_point() && !object.tile) {
      notes_.add("points among tiles' collision shapes are left out, in the tilesets", tile.tileset->node.text("name"));
    } else {
      contents.shapes.push_back(std::move(object));
    }
  }
  return contents;
}

Keys ShapeMaker::keys_of(const PlacedTile& tile, std::string_view class_name) {
  return overridden(overridden(tile.tileset->keys, reader_.class_keys(class_name)), contents_of(tile).keys);
}

std::vector<Shape> ShapeMaker::of_tile(const PlacedTile& tile, Vec2 drawn_size, Vec2 top_left, const Shape& material) {
  const std::vector<MapObject>& objects = contents_of(tile).shapes;
  const Placement drawn = tile.placement(drawn_size);
  const Placement place = [&](Vec2 pixel) { return top_left + drawn(pixel); };
  if (objects.empty()) {
    const Figure picture{.size = tile.size()};
    return tile.tileset->node.blame(tile.label(), [&] { return of_figure(picture, place, material); });
  }

  if (const auto grid = tile.tileset->node.child("grid"); grid && grid->text("orientation") == "isometric")
    grid->fail(tile.label() + " has collision shapes on an isometric grid, which cannot be imported");
  std::vector<Shape> shapes;
  for (const MapObject& object : objects) {
    const std::string label = tile.label() + ", " + object.label();
    if (object.tile) object.node.fail(label + ": a tile cannot be a collision shape");
    if (reader_.solid(object.keys) == false) continue;
    for (const auto& [key, property] : object.keys) {
      if (key != "solid" && !is_shape_key(key))
        property->place.fail(label + ": " + json::quote(key) + " is a key of a whole body, so set it on the tile");
    }
    Shape own = material;
    reader_.set_shape(object.keys, own);
    const Rotation turn = rotation_by(object.degrees);
    const Placement within = [&](Vec2 point) { return place(object.position + turn.rotate(point)); };
    object.node.blame(label, [&] {
      for (Shape& shape : of_figure(object.figure, within, own)) shapes.push_back(std::move(shape));
      require_count("shapes", shapes.size(), 0, limits::shapes_per_body);
    });
  }
  return shapes;
}

}  // namespace fixstep::detail::tiled
