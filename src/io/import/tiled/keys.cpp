#include "io/import/tiled/keys.hpp"

#include <algorithm>
#include <charconv>

#include "io/json/json_records.hpp"
#include "io/json/json_write.hpp"
#include "world/commands/validate.hpp"

namespace fixstep::detail::tiled {
namespace {

constexpr const char* unknown_classes = "no project gives default values for these classes";

bool is_one_of(std::string_view name, std::initializer_list<std::string_view> names) {
  return std::find(names.begin(), names.end(), name) != names.end();
}

const Layout* member_layout(const Layout& record, std::string_view key) {
  for (const Layout::Member& field : record.members) {
    if (field.name == key) return field.layout;
  }
  return nullptr;
}

bool is_world_key(std::string_view key) {
  return key == "preset" || member_layout(layout_of<WorldSettings>(), key) != nullptr;
}

/// The keys that properties can set, by their folded names.
struct KeyNames {
  std::map<std::string, std::string_view> by_folded{
      {"bodytype", "type"}, {"issensor", "sensor"}, {"collides", "solid"}};
  std::vector<std::string_view> names{"solid"};

  explicit KeyNames(bool of_map) {
    std::vector<const Layout*> records{&layout_of<BodyDef>(), &layout_of<Shape>()};
    if (of_map) records.push_back(&layout_of<WorldSettings>());
    if (of_map) names.emplace_back("preset");
    for (const Layout* record : records) {
      for (const Layout::Member& field : record->members) {
        // Names and geometry come from what is drawn.
        if (!is_one_of(field.name,
                       {"name", "position", "angle", "shape", "shapes", "volumes", "geometry", "offset", "defaults"}))
          names.push_back(field.name);
      }
    }
    for (const std::string_view name : names) by_folded[folded(name)] = name;
  }
};

const KeyNames& key_names(bool of_map) {
  static const KeyNames for_map{true};
  static const KeyNames for_others{false};
  return of_map ? for_map : for_others;
}

/// Such a class property holds keys, and keeps them apart from the game's own properties.
bool holds_keys(const Property& property, std::string_view name) {
  const auto is_mark = [](std::string_view each) { return is_one_of(folded(each), {"body", "physics", "fixstep"}); };
  return property.kind == Property::Kind::Class && (is_mark(name) || is_mark(property.text));
}

std::string scalar_text(const std::string& text, const Layout& layout) {
  if (layout.form == Form::Choice || layout.form == Form::Text) return json::quote(text);
  if (is_one_of(folded(text), {"true", "false"})) return folded(text);
  if (text.empty() || text.find_first_not_of("0123456789+-.eE") != std::string::npos) return json::quote(text);
  // Tiled's integers are signed, so a mask with its top bit set is negative there.
  int32_t bits = 0;
  const char* end = text.data() + text.size();
  if (layout.form == Form::Unsigned && layout.size == sizeof bits &&
      std::from_chars(text.data(), end, bits).ptr == end && bits < 0)
    return std::to_string(static_cast<uint32_t>(bits));
  return text;
}

class KeyRecordReader : public json::RecordReader {
 public:
  void read_into(const std::string& text, Ref record) {
    json::Document document{""};
    const json::Value object = document.parse(text);
    if (record.is<BodyDef>()) read(object, record.as<BodyDef>());
    if (record.is<Shape>()) read_shape_keys(object, record.as<Shape>());
    if (record.is<WorldSettings>()) read(object, record.as<WorldSettings>());
  }

 private:
  /// A shape's text must give its geometry too, so it is read with a stand-in.
  void read_shape_keys(json::Value object, Shape& shape) {
    Geometry own = std::move(shape.geometry);
    read(object, shape);
    validate(BodyDef{.shapes = std::vector{shape}});
    shape.geometry = std::move(own);
  }
};

}  // namespace

Keys overridden(Keys keys, const Keys& nearer) {
  if (nearer.contains("mass")) keys.erase("density");
  if (nearer.contains("density")) keys.erase("mass");
  if (nearer.contains("inertia")) keys.erase("gyration_radius");
  if (nearer.contains("gyration_radius")) keys.erase("inertia");
  for (const auto& [key, property] : nearer) keys[key] = property;
  return keys;
}

std::string folded(std::string_view name) {
  std::string letters;
  for (const char each : name) {
    if (each != ' ' && each != '_' && each != '-')
      letters += each >= 'A' && each <= 'Z' ? static_cast<char>(each | 32) : each;
  }
  return letters;
}

bool is_shape_key(std::string_view key) { return member_layout(layout_of<Shape>(), key) != nullptr; }

bool needs_shape(const Keys& keys) {
  return std::any_of(keys.begin(), keys.end(), [](const auto& entry) {
    const auto& [key, value] = entry;
    if (key == "zone") return value->kind == Property::Kind::Class || value->text.starts_with('{');
    return is_one_of(key, {"sensor", "pocket", "one_way"}) && folded(value->text) == "true";
  });
}

const Keys& KeyReader::class_keys(std::string_view name) {
  auto found = class_keys_.find(name);
  if (found != class_keys_.end()) return found->second;
  if (!name.empty() && classes_.empty()) notes_.add(unknown_classes, name);
  const Property value{.kind = Property::Kind::Class, .text = std::string(name)};
  return class_keys_[value.text] = keys_among(classes_.members_of(value), false);
}

Keys KeyReader::keys_among(const std::vector<Property>& properties, bool of_map) {
  Keys held;
  Keys direct;
  for (const Property& property : properties) {
    if (!property.name.starts_with(prefix_)) continue;
    const std::string_view name = std::string_view{property.name}.substr(prefix_.size());
    if (!holds_keys(property, name)) {
      add_key(direct, property, name, of_map);
      continue;
    }
    if (!classes_.has(property.text)) notes_.add(unknown_classes, property.text);
    for (const Property& member : classes_.members_of(property)) add_key(held, member, member.name, of_map);
  }
  return overridden(std::move(held), direct);
}

void KeyReader::add_key(Keys& keys, const Property& property, std::string_view name, bool of_map) {
  const KeyNames& known = key_names(of_map);
  if (const auto found = known.by_folded.find(folded(name)); found != known.by_folded.end() && property.can_be_key) {
    if (!keys.emplace(found->second, std::make_shared<const Property>(property)).second)
      property.place.fail("two properties set " + json::quote(found->second), ErrorCode::Duplicate);
    return;
  }
  // A guess is slow, and a game's properties are on thousands of objects.
  if (!left_to_game_.insert(property.name).second) return;
  const std::string guess = property.can_be_key ? json::suggestion(name, known.names) : "";
  if (!prefix_.empty())
    property.place.fail("the property " + json::quote_short(property.name) + " is no key" + guess,
                        ErrorCode::InvalidValue);
  notes_.add(guess.empty() ? "these properties are no keys, and are left to the game"
                           : "this is no key (" + guess.substr(2) + ")",
             property.name);
}

std::string KeyReader::read_map_keys(const Node& map, Keys& keys) {
  const Property all{
      .kind = Property::Kind::Class, .text = std::string(map.text("class")), .parts = properties_of(map)};
  std::string world;
  for (const auto& [key, property] : keys_among(classes_.members_of(all), true)) {
    if (!is_world_key(key)) {
      keys[key] = property;
      continue;
    }
    world += world.empty() ? "" : ",";
    WorldSettings settings;
    world +=
        key == "preset" ? "\"preset\":" + json::quote(property->text) : set_member(key, *property, ref_to(settings));
  }
  return world.insert(0, "{").append("}");
}

std::optional<bool> KeyReader::solid(const Keys& keys) const {
  const auto found = keys.find("solid");
  if (found == keys.end()) return {};
  const std::string text = folded(found->second->text);
  if (!is_one_of(text, {"true", "false", "1", "0"}))
    refuse(*found->second, {ErrorCode::InvalidValue, "", "must be true or false"});
  return text == "true" || text == "1";
}

void KeyReader::set_record(const Keys& keys, Ref record) const {
  for (const auto& [key, property] : keys) {
    if (member_layout(record.layout, key) != nullptr) set_member(key, *property, record);
  }
}

std::string KeyReader::set_member(std::string_view key, const Property& value, Ref record) const {
  try {
    std::string member = json::quote(key) + ":" + value_text(value, *member_layout(record.layout, key));
    const std::string start = record.is<Shape>() ? R"({"type":"circle","radius":1,)" : "{";
    KeyRecordReader{}.read_into(start + member + "}", record);
    return member;
  } catch (const Error& error) {
    refuse(value, error);
  }
}

std::string KeyReader::value_text(const Property& value, const Layout& layout) const {
  if (layout.form == Form::Optional) return value_text(value, *layout.item);
  const bool is_plain = layout.scalar() || layout.form == Form::Text;
  if (value.kind == Property::Kind::Plain && is_plain) return scalar_text(value.text, layout);
  if (value.kind == Property::Kind::Plain) {
    if (value.text.find_first_of("[{") == std::string::npos) return json::quote(value.text);
    json::Document document{""};
    const Property parsed = property_from_json({}, value.place, document.parse(value.text));
    return parsed.kind == Property::Kind::Plain ? json::quote(value.text) : value_text(parsed, layout);
  }
  if (is_plain) return value.kind == Property::Kind::List ? "[]" : "{}";

  json::Writer out;
  if (value.kind == Property::Kind::List) {
    out.open('[');
    for (const Property& item : value.parts) out.raw(value_text(item, layout.item ? *layout.item : layout_of<Fixed>()));
    return out.close(']').take();
  }
  if (layout.form == Form::Point) {
    std::map<std::string, std::string> parts{{"x", "0"}, {"y", "0"}};
    for (const Property& part : classes_.members_of(value)) parts[folded(part.name)] = value_text(part, *layout.item);
    if (parts.size() > 2) throw Error(ErrorCode::InvalidValue, "", "a vector has only the members x and y");
    return out.open('[').raw(parts["x"]).raw(parts["y"]).close(']').take();
  }
  out.open('{');
  for (const Property& part : classes_.members_of(value)) {
    const auto field = std::find_if(layout.members.begin(), layout.members.end(),
                                    [&](const Layout::Member& each) { return folded(each.name) == folded(part.name); });
    if (field == layout.members.end()) {
      throw Error(ErrorCode::InvalidValue, "", "it has no member " + json::quote_short(part.name));
    }
    out.key(field->name).raw(value_text(part, *field->layout));
  }
  return out.close('}').take();
}

void KeyReader::refuse(const Property& property, const Error& error) const {
  const char* hint = prefix_.empty() ? " (if it is the game's own, rename it, or import with a property prefix)" : "";
  property.place.fail("the property " + json::quote_short(property.name) + ": " + error.cause() + hint, error.code());
}

}  // namespace fixstep::detail::tiled
