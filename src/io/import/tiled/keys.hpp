#pragma once

#include "fixstep/body.hpp"
#include "fixstep/import.hpp"
#include "io/binary/layout.hpp"
#include "io/import/tiled/notes.hpp"
#include "io/import/tiled/properties.hpp"

// Which custom properties set a scene's keys, and their values as the scene reader takes them.
namespace fixstep::detail::tiled {

/// Properties, by the keys that they set. Values are read only when they are used, so scenery cannot fail an import.
using Keys = std::map<std::string_view, std::shared_ptr<const Property>>;

/// Puts `nearer` over `keys`.
Keys overridden(Keys keys, const Keys& nearer);
/// In lower case, without spaces, dashes and underscores: "oneWay" and "One way" are both `one_way`.
std::string folded(std::string_view name);
bool is_shape_key(std::string_view key);
/// Whether the keys make a sensor, a pocket, a zone or a one-way platform, which would do nothing without a shape.
bool needs_shape(const Keys& keys);

class KeyReader {
 public:
  KeyReader(const TiledOptions& options, const File* project, Notes& notes)
      : prefix_(options.property_prefix), classes_(project), notes_(notes) {}

  /// The keys that something sets by its own properties, or by its class.
  Keys own_keys(const Node& owner) { return keys_among(properties_of(owner), false); }
  const Keys& class_keys(std::string_view name);
  /// Gives the scene's `world` as JSON, and leaves in `keys` what is for the map's bodies.
  std::string read_map_keys(const Node& map, Keys& keys);

  /// The importer's own key.
  [[nodiscard]] std::optional<bool> solid(const Keys& keys) const;
  /// These two take the keys that their record has, and pass over the rest.
  void set_body(const Keys& keys, BodyDef& body) const { set_record(keys, ref_to(body)); }
  void set_shape(const Keys& keys, Shape& shape) const { set_record(keys, ref_to(shape)); }

 private:
  Keys keys_among(const std::vector<Property>& properties, bool of_map);
  void add_key(Keys& keys, const Property& property, std::string_view name, bool of_map);
  void set_record(const Keys& keys, Ref record) const;
  /// Reads the value as the record's member `key`. Returns that member as JSON.
  std::string set_member(std::string_view key, const Property& value, Ref record) const;
  [[nodiscard]] std::string value_text(const Property& value, const Layout& layout) const;
  [[noreturn]] void refuse(const Property& property, const Error& error) const;

  std::string prefix_;
  Classes classes_;
  Notes& notes_;
  std::map<std::string, Keys, std::less<>> class_keys_;
  std::set<std::string> left_to_game_;
};

}  // namespace fixstep::detail::tiled
