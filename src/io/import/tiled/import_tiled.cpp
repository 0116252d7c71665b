#include <algorithm>
#include <unordered_map>

#include "fixstep/limits.hpp"
#include "geometry/range_checks.hpp"
#include "io/files/input_file.hpp"
#include "io/import/scene_text.hpp"
#include "io/import/tiled/layer_data.hpp"
#include "io/import/tiled/shape_maker.hpp"
#include "io/json/json_read.hpp"
#include "tiles/tile_fields.hpp"

// Walks a map's layers, decides what is solid, and makes the bodies.
namespace fixstep {
namespace detail::tiled {
namespace {

/// A layer, with what it inherits from its groups and the map.
struct Layer {
  Node node{};
  std::string name{};
  Vec2 offset{};
  Vec2 parallax{1, 1};
  Keys keys{};
  /// True makes tiles without shapes solid, and false makes nothing solid.
  std::optional<bool> solid{};

  [[nodiscard]] std::string label() const { return "layer " + json::quote_short(name); }
};

bool says_solid(std::string_view name) {
  const std::string word = folded(name.ends_with('s') || name.ends_with('S') ? name.substr(0, name.size() - 1) : name);
  return word == "collision" || word == "collider" || word == "solid" || word == "collisionlayer";
}

bool is_listed(const std::vector<std::string>& names, const std::string& name) {
  return std::find(names.begin(), names.end(), name) != names.end();
}

bool is_layer(const Node& node) {
  const std::string_view kind = node.kind();
  return kind == "layer" || kind == "tilelayer" || kind == "objectgroup" || kind == "imagelayer" || kind == "group";
}

void collect_names(const Node& parent, std::vector<std::string_view>& names) {
  for (const Node& node : parent.children(nullptr, "layers")) {
    if (is_layer(node)) names.push_back(node.text("name"));
    if (node.kind() == "group") collect_names(node, names);
  }
}

void require_layers(const Node& map, const TiledOptions& options) {
  std::vector<std::string_view> names;
  collect_names(map, names);
  for (const auto* list : {&options.solid_layers, &options.skipped_layers}) {
    for (const std::string& name : *list) {
      if (std::find(names.begin(), names.end(), name) != names.end()) continue;
      throw Error(ErrorCode::InvalidValue, map.file().path(),
                  "has no layer named " + json::quote_short(name) + json::suggestion(name, names));
    }
  }
}

class MapImporter {
 public:
  MapImporter(const MapFiles& files, const TiledOptions& options) : files_(files), options_(options) {}

  ImportedScene run() && {
    const Node& map = files_.map();
    require_layers(map, options_);
    Layer all{map};
    const std::string world = reader_.read_map_keys(map, all.keys);
    all.solid = reader_.solid(all.keys);
    all.keys.erase("solid");
    try {
      scene_.emplace(world);
    } catch (const Error& error) {
      map.fail("the map's properties: " + error.field().substr(error.field().rfind(' ') + 1) + ": " + error.cause(),
               error.code());
    }
    add_layers(all);

    ImportedScene scene = std::move(*scene_).finish();
    scene.files = files_.paths();
    scene.notes = notes_.lines();
    if (scene.shapes == 0) {
      scene.notes.emplace_back("nothing in the map is solid: give its tiles collision shapes, or make a layer solid");
    }
    return scene;
  }

 private:
  /// The tiles of a layer that set the same keys of a whole body.
  struct TileGroup {
    BodyDef keys;
    TileGrid grid;
    std::map<std::string, uint32_t> numbers{};  ///< Tiles that differ only in their pictures share one.
  };
  using TileGroups = std::deque<TileGroup>;

  /// What a global ID adds to. It has no group if it is not solid.
  struct TileUse {
    TileGroup* group = nullptr;
    uint32_t tile = 0;
  };

  void add_layers(const Layer& parent) {
    for (const Node& node : parent.node.children(nullptr, "layers")) {
      const std::string_view kind = node.kind();
      if (!is_layer(node)) {
        if (node.is_xml() && (kind == "tileset" || kind == "properties" || kind == "editorsettings")) continue;
        node.fail(json::quote_short(kind) + " is no kind of layer that can be imported");
      }
      if (is_listed(options_.skipped_layers, std::string(node.text("name")))) continue;
      Layer layer = read_layer(node, parent);
      if (kind == "group") {
        add_layers(layer);
      } else if (kind == "imagelayer") {
        if (layer.solid == true && parent.solid != true)
          node.fail(layer.label() + " is an image, which cannot be solid");
        notes_.add("image layers are left out", layer.name);
      } else {
        add_contents(layer);
      }
    }
  }

  Layer read_layer(const Node& node, const Layer& parent) {
    const Vec2 parallax = node.pair("parallaxx", "parallaxy", 1);
    Layer layer{node,
                std::string(node.text("name")),
                parent.offset + node.pair("offsetx", "offsety"),
                {parent.parallax.x * parallax.x, parent.parallax.y * parallax.y}};
    const Keys own = overridden(reader_.class_keys(node.text("class")), reader_.own_keys(node));
    layer.solid = is_listed(options_.solid_layers, layer.name) ? true : reader_.solid(own);
    if (!layer.solid && (says_solid(layer.name) || says_solid(node.text("class")))) layer.solid = true;
    if (!layer.solid) layer.solid = parent.solid;
    layer.keys = overridden(parent.keys, own);
    layer.keys.erase("solid");
    return layer;
  }

  void add_contents(Layer& layer) {
    if (!layer.solid && layer.parallax != Vec2{1, 1}) {
      layer.solid = false;
      notes_.add("layers with parallax are not solid", layer.name);
    }
    if (layer.node.kind() == "objectgroup") {
      for (const Node& node : layer.node.children("object", "objects")) add_object(objects_.read(node), layer);
    } else if (layer.solid != false) {
      add_tiles(layer);
    }
  }

  /// What a body's shapes start from. `one_way` is repeated on them, since it decides how they merge and face.
  Shape material_of(const Keys& body_keys, const Keys& shape_keys) const {
    Keys keys = shape_keys;
    for (const std::string_view key : {"one_way", "tag"}) {
      if (const auto found = body_keys.find(key); found != body_keys.end()) keys.insert(*found);
    }
    Shape material;
    reader_.set_shape(keys, material);
    return material;
  }

  void add_object(const MapObject& object, const Layer& layer) {
    const Keys inherited =
        object.tile ? maker_.keys_of(*object.tile, object.class_name) : reader_.class_keys(object.class_name);
    const Keys own = overridden(inherited, object.keys);
    const Keys keys = overridden(layer.keys, own);
    const bool has_outline = object.tile ? maker_.has_shapes(*object.tile) : !object.figure.is_point();
    const bool implied = has_outline || layer.solid == true || keys.contains("type") || needs_shape(keys);
    const bool solid = layer.solid != false && reader_.solid(keys).value_or(implied);
    const bool is_marker = !object.name.empty() || (!object.tile && object.figure.is_point());
    if (!solid && object.tile && layer.solid != false && !keys.contains("solid"))
      notes_.add("tile objects without collision shapes are not solid, in the layers", layer.name);
    if (!object.tile && !has_outline && (needs_shape(own) || reader_.solid(own) == true))
      notes_.add("points, texts and objects of no size cannot be solid", object.name + "#" + object.id);
    if (!solid && !is_marker) return;

    Vec2 center = object.figure.center();
    std::vector<Shape> shapes;
    if (object.tile) {
      const Vec2 given = object.figure.size;
      const Vec2 size{given.x != 0 ? given.x : object.tile->size().x, given.y != 0 ? given.y : object.tile->size().y};
      const Vec2 alignment = object.tile->tileset->alignment;
      const Vec2 middle = object.tile->placement(size)(object.tile->size() / 2);
      center = middle - Vec2{size.x * alignment.x, size.y * alignment.y};
      if (solid) shapes = maker_.of_tile(*object.tile, size, -middle, material_of(keys, {}));
    } else if (solid) {
      const Shape material = material_of(keys, {});
      const Placement centered = [&](Vec2 point) { return point - center; };
      shapes = object.node.blame(object.label(), [&] { return maker_.of_figure(object.figure, centered, material); });
    }

    BodyDef body{.type = BodyType::Static};
    // A marker must not fall because its layer is dynamic.
    reader_.set_body(shapes.empty() ? own : keys, body);
    body.position = maker_.oriented(layer.offset + object.position + rotation_by(object.degrees).rotate(center));
    if (const Fixed angle = radians(options_.y_down ? object.degrees : -object.degrees); angle != 0) body.angle = angle;
    body.shapes = std::move(shapes);
    body.name = object.name.empty() ? object.class_name : object.name;
    if (object.name.empty() || scene_->has_name(object.name)) body.name->append("#").append(object.id);
    object.node.blame(object.label(), [&] { add_body(std::move(body)); });
  }

  BodyDef tile_body(const Layer& layer, const Keys& tile_keys) const {
    BodyDef body{.name = layer.name.empty() ? "tiles" : layer.name, .type = BodyType::Static};
    reader_.set_body(overridden(layer.keys, tile_keys), body);
    return body;
  }

  TileUse use_of(const CellRun& first, const Layer& layer, Vec2 cell, TileGroups& groups) {
    const std::string label =
        layer.label() + ", column " + std::to_string(first.x) + ", row " + std::to_string(first.y);
    const std::optional<PlacedTile> tile = tilesets_.find(first.global_id, layer.node, label);
    if (!tile) return {};
    const Keys own = maker_.keys_of(*tile, tile->class_name());
    if (!reader_.solid(own).value_or(layer.solid == true || maker_.has_shapes(*tile) || needs_shape(own))) {
      if (!own.contains("solid") && own != tile->tileset->keys) {
        notes_.add("these tiles have keys but no collision shapes, and are not solid",
                   std::string(tile->tileset->node.text("name")) + "#" + std::to_string(tile->id));
      }
      return {};
    }
    const Vec2 size = tile->tileset->node.text("tilerendersize") == "grid" ? cell : tile->size();
    TileDef made{maker_.of_tile(*tile, size, {0, cell.y - size.y}, material_of(layer.keys, own))};
    if (made.shapes.empty()) return {};

    Keys body_keys = own;
    std::erase_if(body_keys, [](const auto& entry) { return entry.first == "solid" || is_shape_key(entry.first); });
    const BodyDef wanted = tile_body(layer, body_keys);
    if (wanted.type != tile_body(layer, {}).type) {
      layer.node.fail(label + ": " + tile->label() +
                      " has another \"type\" than its layer, so place it as a tile object");
    }
    const auto [place, is_new] = group_numbers_.try_emplace(body_text(wanted), groups.size());
    TileGroup& group = is_new ? groups.emplace_back(TileGroup{wanted, {cell}}) : groups[place->second];

    std::string form;
    for (const Shape& shape : made.shapes) form += shape_text(shape);
    const auto [number, is_new_tile] = group.numbers.try_emplace(form, static_cast<uint32_t>(group.grid.tiles.size()));
    if (is_new_tile) group.grid.tiles.push_back(std::move(made));
    return {&group, number->second};
  }

  void add_tiles(const Layer& layer) {
    const auto side = [&](const char* key) { return files_.map().integer(key, 1, limits::max_size.to_int()); };
    const Vec2 cell{side("tilewidth"), side("tileheight")};
    TileGroups groups;
    group_numbers_.clear();
    std::unordered_map<uint32_t, TileUse> uses;
    size_t run_count = 0;
    data_.read(layer.node, layer.label(), [&](const CellRun& cells) {
      const auto [place, is_new] = uses.try_emplace(cells.global_id);
      if (is_new) place->second = use_of(cells, layer, cell, groups);
      if (place->second.group == nullptr) return;
      std::vector<TileRun>& runs = place->second.group->grid.runs;
      const TileRun run{cells.x, options_.y_down ? cells.y : -cells.y, place->second.tile, cells.count};
      if (!runs.empty() && runs.back().y == run.y && runs.back().tile == run.tile &&
          int64_t{runs.back().x} + runs.back().count == run.x) {
        runs.back().count += run.count;
      } else if (++run_count <= most_tile_runs) {
        runs.push_back(run);
      } else {
        layer.node.fail(
            layer.label() + " has more than the limit of " + std::to_string(most_tile_runs) + " separate runs of tiles",
            ErrorCode::LimitExceeded);
      }
    });
    if (groups.empty() && !uses.empty()) notes_.add("no tile is solid in the layers", layer.name);
    for (const TileGroup& group : groups) add_group(group, layer);
  }

  void add_group(const TileGroup& group, const Layer& layer) {
    layer.node.blame(layer.label(), [&] {
      MergedTiles merged = merge_tiles(group.grid);
      if (group.keys.type != BodyType::Static && (merged.bodies.size() > 1 || group_numbers_.size() > 1))
        throw Error(ErrorCode::LimitExceeded, "", "it is not static, but its tiles do not fit in one body");
      for (BodyDef& part : merged.bodies) {
        BodyDef body = group.keys;
        body.position = *part.position + maker_.oriented(layer.offset);
        body.shapes = std::move(part.shapes);
        add_body(std::move(body));
      }
    });
  }

  /// Takes a body in pixels.
  void add_body(BodyDef body) {
    *body.position /= options_.pixels_per_unit;
    for (Shape& shape : *body.shapes) divide_lengths(shape, options_.pixels_per_unit);
    // Tile layers, and the objects of old maps, have no ID to tell namesakes apart.
    const std::string stem = *body.name;
    while (scene_->has_name(*body.name)) body.name = stem + "#" + std::to_string(2 + namesakes_[stem]++);
    scene_->add(body);
  }

  const MapFiles& files_;
  const TiledOptions& options_;
  Notes notes_;
  KeyReader reader_{options_, files_.project(), notes_};
  Tilesets tilesets_{files_, reader_};
  ObjectReader objects_{files_, tilesets_, reader_};
  ShapeMaker maker_{options_.y_down, objects_, reader_, notes_};
  LayerData data_;
  std::optional<SceneText> scene_;
  std::map<std::string, size_t> group_numbers_;  ///< In the layer that is being read, by the groups' keys.
  std::map<std::string, uint64_t> namesakes_;
};

}  // namespace
}  // namespace detail::tiled

ImportedScene import_tiled(const std::filesystem::path& map, const TiledOptions& options) {
  detail::require_range("pixels_per_unit", options.pixels_per_unit, limits::min_size, limits::max_size);
  const detail::tiled::MapFiles files{detail::path_text(map), options};
  return detail::tiled::MapImporter{files, options}.run();
}

}  // namespace fixstep
