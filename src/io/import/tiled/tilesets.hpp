#pragma once

#include "io/import/tiled/figures.hpp"
#include "io/import/tiled/keys.hpp"
#include "io/import/tiled/map_files.hpp"

namespace fixstep::detail::tiled {

struct Tileset {
  Tileset(const Node& own, KeyReader& reader);

  Node node;
  Keys keys;
  std::map<uint32_t, Node> tiles;  ///< Those that have an image, properties or shapes of their own.
  int64_t count;                   ///< Of the tiles that are cut from its one image.
  Vec2 alignment;                  ///< Where an object's position is in its picture, from 0 to 1.
};

/// A tile as a cell or an object uses it.
struct PlacedTile {
  const Tileset* tileset;
  uint32_t id;
  uint32_t flips;

  [[nodiscard]] std::optional<Node> node() const;
  [[nodiscard]] std::string label() const;
  [[nodiscard]] std::string_view class_name() const;
  /// Of its image.
  [[nodiscard]] Vec2 size() const;
  /// From its image's pixels to where they are drawn, when it is drawn at `drawn_size` with its top left at the origin.
  [[nodiscard]] Placement placement(Vec2 drawn_size) const;
};

/// Finds the tiles that the global IDs of a map or a template stand for.
class Tilesets {
 public:
  Tilesets(const MapFiles& files, KeyReader& reader) : files_(files), reader_(reader) {}

  /// Empty for an ID of no tile. `user` is where the ID is written, and `label` names it in errors.
  std::optional<PlacedTile> find(uint32_t global_id, const Node& user, const std::string& label);

 private:
  /// By their first global IDs.
  using Table = std::map<uint32_t, const Tileset*>;

  const Table& table_of(const File& file);

  const MapFiles& files_;
  KeyReader& reader_;
  std::map<const File*, Table> tables_;
  std::map<const File*, const Tileset*> external_;
  std::deque<Tileset> tilesets_;
};

}  // namespace fixstep::detail::tiled
