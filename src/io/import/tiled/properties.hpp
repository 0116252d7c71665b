#pragma once

#include <map>

#include "io/import/tiled/node.hpp"

// Tiled's custom properties, as they are written.
namespace fixstep::detail::tiled {

struct Property {
  enum class Kind : uint8_t { Plain, Class, List };

  std::string name{};
  Node place{};
  Kind kind = Kind::Plain;
  std::string text{};  ///< A plain value, or the name of a class.
  std::vector<Property> parts{};
  bool can_be_key = true;  ///< No key takes a color, a file or a reference to an object.
};

/// Those of a map, a layer, a tileset, a tile or an object.
std::vector<Property> properties_of(const Node& owner);
Property property_from_json(std::string name, const Node& place, json::Value value);

/// A project's classes. A map holds only the values that differ from theirs.
class Classes {
 public:
  /// The file is a project or a list of exported types, and may be null.
  explicit Classes(const File* project);

  /// The members of a value of a class, with the defaults for those that it leaves out.
  [[nodiscard]] std::vector<Property> members_of(const Property& value) const;
  [[nodiscard]] bool empty() const { return members_.empty(); }
  [[nodiscard]] bool has(const std::string& name) const { return members_.contains(name); }

 private:
  std::map<std::string, std::vector<Property>> members_;
};

}  // namespace fixstep::detail::tiled
