#pragma once

#include "io/import/tiled/tilesets.hpp"

namespace fixstep::detail::tiled {

/// An object of a layer or of a tile's collision shapes, with its template applied.
struct MapObject {
  Node node{};
  std::string id{};
  std::string name{};
  std::string class_name{};
  Vec2 position{};
  Fixed degrees{};  ///< Clockwise, about the position.
  Figure figure{};
  std::optional<PlacedTile> tile{};
  Keys keys{};  ///< Its own and its template's.

  /// Such as `object 7 "door"`.
  [[nodiscard]] std::string label() const;
};

class ObjectReader {
 public:
  ObjectReader(const MapFiles& files, Tilesets& tilesets, KeyReader& reader)
      : files_(files), tilesets_(tilesets), reader_(reader) {}

  MapObject read(const Node& node);

 private:
  const MapObject& template_of(const Node& instance);
  void read_over(const Node& node, MapObject& object);

  const MapFiles& files_;
  Tilesets& tilesets_;
  KeyReader& reader_;
  std::map<const File*, MapObject> templates_;
};

}  // namespace fixstep::detail::tiled
