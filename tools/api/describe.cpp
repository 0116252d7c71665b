// Prints the field lists as JSON, for generate.py. It needs GCC or Clang, and links only with src/math/decimal.cpp.

#include <algorithm>
#include <array>
#include <cstdio>
#include <set>
#include <string>
#include <vector>

#include "base/reflect/field_constants.hpp"
#include "drivers/turn_fields.hpp"
#include "fixstep/decimal.hpp"
#include "state/bodies/archetype.hpp"
#include "state/fields/results.hpp"
#include "state/fields/tables.hpp"
#include "tiles/tile_fields.hpp"

namespace fixstep::detail {
namespace {

/// The last word of a function's pretty name, which is its template argument: "f() [with T = fixstep::Box]".
std::string last_word(std::string_view pretty) {
  pretty = pretty.substr(0, pretty.find_first_of(";]", pretty.find('[')));
  return std::string(pretty.substr(pretty.find_last_of(": ") + 1));
}

template <class T>
std::string type_name() {
  if constexpr (std::same_as<T, Command>) return "Command";
  if constexpr (std::same_as<T, Geometry>) return "Geometry";
  if constexpr (std::same_as<T, Geometry3D>) return "Geometry3D";
  return last_word(__PRETTY_FUNCTION__);
}

template <auto value>
std::string enumerator_name() {
  return last_word(__PRETTY_FUNCTION__);
}

/// Names and keys are identifiers, so they need no escapes.
std::string quoted(std::string_view text) { return '"' + std::string(text) + '"'; }
std::string flag(bool value) { return value ? "true" : "false"; }
std::string member(std::string_view key, const std::string& json) { return quoted(key) + ": " + json; }

std::string joined(const std::vector<std::string>& items) {
  std::string text;
  for (const std::string& item : items) text += (text.empty() ? "" : ", ") + item;
  return text;
}
std::string object(const std::vector<std::string>& members) { return '{' + joined(members) + '}'; }
std::string list(const std::vector<std::string>& items) { return '[' + joined(items) + ']'; }

template <class T>
concept IsHandle = !Record<T> && requires(T id) {
  id.generation;
};

template <class T>
constexpr bool is_setting = false;
template <class T>
constexpr bool is_setting<Setting<T>> = true;
template <class T>
constexpr bool is_list = false;
template <class T>
constexpr bool is_list<std::vector<T>> = true;

/// A default as a file would hold it. A record, a variant or a handle has its own defaults, and gives null.
template <class T>
std::string default_of(const T& value) {
  if constexpr (std::same_as<T, bool>) {
    return flag(value);
  } else if constexpr (std::is_enum_v<T>) {
    return quoted(Schema<T>::names[static_cast<size_t>(value)]);
  } else if constexpr (std::is_integral_v<T>) {
    return std::to_string(value);
  } else if constexpr (std::same_as<T, Fixed>) {
    return to_string(value);
  } else if constexpr (std::same_as<T, Vec2>) {
    return list({to_string(value.x), to_string(value.y)});
  } else if constexpr (std::same_as<T, Vec3>) {
    return list({to_string(value.x), to_string(value.y), to_string(value.z)});
  } else if constexpr (std::same_as<T, Quaternion>) {
    return list({to_string(value.x), to_string(value.y), to_string(value.z), to_string(value.w)});
  } else if constexpr (std::same_as<T, std::string>) {
    return quoted(value);
  } else if constexpr (is_setting<T>) {
    return value ? default_of(*value) : "null";
  } else {
    return is_list<T> ? "[]" : "null";
  }
}

/// What a new body or particle has for a Setting of its definition that is left out: the default of the field of the
/// same name in the record that stores it.
template <Record... Stores>
std::string stored_default(std::string_view name) {
  std::string found = "null";
  const auto search = [&]<class Store>(const Store& initial) {
    for_each_field<Store>([&](const auto& field) {
      if (field.name == name) found = default_of(initial.*field.member);
    });
  };
  (search(Stores{}), ...);
  return found;
}

/// The members of a field's object that most fields lack.
template <class T, class Value>
void add_rules(const Field<T, Value>& field, std::vector<std::string>& members) {
  const FieldRules& rules = field.rules;
  if (rules.range.bounded())
    members.push_back(member("range", list({to_string(rules.range.low), to_string(rules.range.high)})));
  if (rules.required) members.push_back(member("required", "true"));
  if (rules.inlined) members.push_back(member("inlined", "true"));
  std::string fallback = "null";
  if constexpr (std::same_as<T, BodyDef>) fallback = stored_default<Traits, BodyState>(field.name);
  if constexpr (std::same_as<T, ParticleDef>) fallback = stored_default<Particle>(field.name);
  if (fallback != "null") members.push_back(member("fallback", fallback));
}

/// Collects each named type once, after the types that it refers to.
class Description {
 public:
  /// Adds the type if it has a name, and returns how a field refers to it.
  template <class T>
  std::string add() {
    const auto kind = [](std::string_view name) { return member("kind", quoted(name)); };
    if constexpr (std::same_as<T, bool>) {
      return object({kind("bool")});
    } else if constexpr (std::is_integral_v<T>) {
      return object({kind((std::is_signed_v<T> ? "int" : "uint") + std::to_string(8 * sizeof(T)))});
    } else if constexpr (std::same_as<T, Fixed>) {
      return object({kind("fixed")});
    } else if constexpr (std::same_as<T, Vec2>) {
      return object({kind("vec2")});
    } else if constexpr (std::same_as<T, Vec3>) {
      return object({kind("vec3")});
    } else if constexpr (std::same_as<T, Quaternion>) {
      return object({kind("quaternion")});
    } else if constexpr (std::same_as<T, std::string>) {
      return object({kind("string")});
    } else if constexpr (is_setting<T> || is_list<T>) {
      return object({kind(is_list<T> ? "list" : "setting"), member("of", add<typename T::value_type>())});
    } else {
      if (seen_.insert(type_name<T>()).second) define(static_cast<T*>(nullptr));
      return object({kind(form_of<T>()), name_of<T>()});
    }
  }

  [[nodiscard]] std::string json() const {
    return object({member("handles", list(handles_)), member("enums", list(enums_)), member("records", list(records_)),
                   member("shared", list(shared_)), member("variants", list(variants_))});
  }

 private:
  template <class T>
  static std::string name_of() {
    return member("name", quoted(type_name<T>()));
  }

  template <class T>
  static const char* form_of() {
    if (Shared<T>) return "shared";
    if (IsHandle<T>) return "handle";
    if (Record<T>) return "record";
    return std::is_enum_v<T> ? "enum" : "variant";
  }

  template <Shared T>
  void define(T* /*type*/) {
    shared_.push_back(object({name_of<T>(), member("key", quoted(Schema<T>::name))}));
  }

  template <IsHandle T>
  void define(T* /*type*/) {
    handles_.push_back(object({name_of<T>()}));
  }

  template <class T>
  requires std::is_enum_v<T>
  void define(T* /*type*/) {
    const std::vector<std::string> values = []<size_t... at>(std::index_sequence<at...>) {
      return std::vector<std::string>{object({member("name", quoted(enumerator_name<static_cast<T>(at)>())),
                                              member("key", quoted(Schema<T>::names[at]))})...};
    }
    (std::make_index_sequence<Schema<T>::names.size()>{});
    enums_.push_back(object({name_of<T>(), member("values", list(values))}));
  }

  template <Record T>
  void define(T* /*type*/) {
    static const T initial{};
    std::vector<std::string> fields;
    for_each_field<T>([&]<class Value>(const Field<T, Value>& field) {
      std::vector<std::string> members{member("name", quoted(field.name)), member("type", add<Value>()),
                                       member("default", default_of(initial.*field.member)),
                                       member("hashed", flag(field.hashed == Hashed::Yes))};
      add_rules(field, members);
      fields.push_back(object(members));
    });
    records_.push_back(object({name_of<T>(), member("key", quoted(Schema<T>::name)), member("fields", list(fields))}));
  }

  template <class... T>
  void define(std::variant<T...>* /*type*/) {
    using Variant = std::variant<T...>;
    (add<T>(), ...);
    variants_.push_back(
        object({name_of<Variant>(), member("tag", quoted(std::same_as<Variant, Command> ? "do" : "type")),
                member("alternatives", list({quoted(type_name<T>())...}))}));
  }

  std::set<std::string> seen_;
  std::vector<std::string> handles_;
  std::vector<std::string> enums_;
  std::vector<std::string> records_;
  std::vector<std::string> shared_;
  std::vector<std::string> variants_;
};

/// The public types that no world holds or gives.
using GameTypes = std::tuple<Shot, SettleOptions, SettleOutcome, TableDef, Table, TileGrid, MergedTiles>;

template <class... T, class... More>
std::string describe(std::tuple<T...>* /*types*/, std::tuple<More...>* /*more*/) {
  Description description;
  (description.add<T>(), ...);
  (description.add<More>(), ...);
  return description.json();
}

}  // namespace
}  // namespace fixstep::detail

int main() {
  using namespace fixstep::detail;
  const std::string json = describe(static_cast<PublicTypes*>(nullptr), static_cast<GameTypes*>(nullptr));
  return std::puts(json.c_str()) < 0 ? 1 : 0;
}
