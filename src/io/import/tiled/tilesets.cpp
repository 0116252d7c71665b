#include "io/import/tiled/tilesets.hpp"

#include <algorithm>
#include <array>

namespace fixstep::detail::tiled {
namespace {

constexpr uint32_t flipped_horizontally = 1U << 31;
constexpr uint32_t flipped_vertically = 1U << 30;
constexpr uint32_t flipped_diagonally = 1U << 29;
/// The fourth flag is for hexagonal maps, and is to be ignored in others.
constexpr uint32_t id_bits = (1U << 28) - 1;

size_t choice_of(const Node& node, const char* key, std::initializer_list<std::string_view> names) {
  const std::string_view given = node.find(key).value_or(*names.begin());
  const auto* found = std::find(names.begin(), names.end(), given);
  if (found == names.end()) node.fail(json::quote(key) + " has the unknown value " + json::quote_short(given));
  return static_cast<size_t>(found - names.begin());
}

Vec2 alignment_of(const Node& tileset) {
  const size_t choice = choice_of(
      tileset, "objectalignment",
      {"unspecified", "topleft", "top", "topright", "left", "center", "right", "bottomleft", "bottom", "bottomright"});
  return choice == 0 ? Vec2{0, 1} : Vec2{(choice - 1) % 3, (choice - 1) / 3} / 2;
}

}  // namespace

Tileset::Tileset(const Node& own, KeyReader& reader)
    : node(own),
      keys(overridden(reader.class_keys(own.text("class")), reader.own_keys(own))),
      alignment(alignment_of(own)) {
  bool is_collection = false;
  for (const Node& tile : own.children("tile", "tiles")) {
    tiles.insert_or_assign(static_cast<uint32_t>(tile.integer("id", 0, id_bits)), tile);
    is_collection |= tile.child("image").has_value();
  }
  // Old files do not give the count, and Tiled writes 0 if it cannot load the image.
  const int64_t given = own.integer("tilecount", 0, id_bits, 0);
  count = is_collection ? 0 : given == 0 ? id_bits : given;
}

std::optional<Node> PlacedTile::node() const {
  const auto found = tileset->tiles.find(id);
  return found == tileset->tiles.end() ? std::nullopt : std::optional{found->second};
}

std::string PlacedTile::label() const {
  return "tile " + std::to_string(id) + " of " + json::quote_short(tileset->node.text("name"));
}

std::string_view PlacedTile::class_name() const {
  const std::optional<Node> own = node();
  return own ? own->class_name() : "";
}

Vec2 PlacedTile::size() const {
  const std::optional<Node> own = node();
  const std::optional<Node> image = own ? own->child("image") : std::nullopt;
  Vec2 size = tileset->node.pair("tilewidth", "tileheight");
  if (image) {
    const Vec2 whole = own->is_xml() ? image->pair("width", "height") : own->pair("imagewidth", "imageheight");
    size = {own->number("width", whole.x), own->number("height", whole.y)};
  }
  if (size.x < 1 || size.y < 1)
    (image ? *own : tileset->node).fail(label() + " has no size: save the tileset where Tiled finds its images");
  return size;
}

Placement PlacedTile::placement(Vec2 drawn_size) const {
  const Vec2 native = size();
  // The scale along each axis is `over / under`.
  Vec2 over = drawn_size;
  Vec2 under = native;
  if (choice_of(tileset->node, "fillmode", {"stretch", "preserve-aspect-fit"}) == 1) {
    Fixed Vec2::*tighter = over.x * under.y < over.y * under.x ? &Vec2::x : &Vec2::y;
    over = {over.*tighter, over.*tighter};
    under = {under.*tighter, under.*tighter};
  }
  const auto scaled = [=](Vec2 point) { return Vec2{point.x * over.x / under.x, point.y * over.y / under.y}; };

  const std::optional<Node> offset = tileset->node.child("tileoffset");
  Vec2 center = drawn_size / 2 + scaled(offset ? offset->pair("x", "y") : Vec2{});
  // A tile that is not square keeps its bottom left corner when it is transposed.
  const Fixed overhang = (drawn_size.y - drawn_size.x) / 2;
  if ((flips & flipped_diagonally) != 0) center += {overhang, overhang};

  return [=, bits = flips](Vec2 pixel) {
    Vec2 point = scaled(pixel - native / 2);
    if ((bits & flipped_diagonally) != 0) std::swap(point.x, point.y);
    if ((bits & flipped_horizontally) != 0) point.x = -point.x;
    if ((bits & flipped_vertically) != 0) point.y = -point.y;
    return center + point;
  };
}

const Tilesets::Table& Tilesets::table_of(const File& file) {
  const auto [place, is_new] = tables_.try_emplace(&file);
  if (!is_new) return place->second;
  std::vector<Node> entries = file.root().children("tileset", "tilesets");
  if (const auto only = file.root().child("tileset"); only && entries.empty()) entries.push_back(*only);
  for (const Node& entry : entries) {
    const Tileset*& tileset = place->second[static_cast<uint32_t>(entry.integer("firstgid", 1, id_bits))];
    if (entry.text("source").empty()) {
      tileset = &tilesets_.emplace_back(entry, reader_);
      continue;
    }
    const File& source = files_.referred(entry, "source");
    const Tileset*& shared = external_[&source];
    if (shared == nullptr) shared = &tilesets_.emplace_back(source.root_of("tileset"), reader_);
    tileset = shared;
  }
  return place->second;
}

std::optional<PlacedTile> Tilesets::find(uint32_t global_id, const Node& user, const std::string& label) {
  const uint32_t number = global_id & id_bits;
  if (number == 0) return {};
  const Table& table = table_of(user.file());
  if (auto after = table.upper_bound(number); after != table.begin()) {
    const auto& [first, tileset] = *--after;
    const PlacedTile tile{tileset, number - first, global_id & ~id_bits};
    if (tile.id < tileset->count || tile.node()) return tile;
  }
  user.fail(label + ": no tileset has a tile with the global ID " + std::to_string(number));
}

}  // namespace fixstep::detail::tiled
