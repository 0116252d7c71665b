#pragma once

#include <concepts>
#include <cstddef>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "base/reflect/sparse_column.hpp"
#include "state/fields.hpp"

// The field lists as run-time tables. The binary codec, JSON and `diff` walk these, so that each is compiled once, and
// not once for every type.
namespace fixstep::detail {

class ByteReader;
class ByteWriter;

enum class Form : uint8_t {
  Flag,
  Unsigned,
  Signed,
  Choice,  ///< An enum.
  Number,  ///< A Fixed.
  Point,   ///< A Vec2: two items.
  Handle,  ///< Two items: the index and the generation.
  Array,
  Text,
  Bytes,     ///< A list of uint8_t.
  Optional,  ///< No item or one.
  List,
  Table,  ///< Rows in no particular order, with a coding of their own.
  Variant,
  Record,
  Shared,  ///< A Mesh or a Heightmap.
};

struct Layout {
  struct Member {
    std::string_view name;
    const Layout* layout = nullptr;
    size_t offset = 0;
    Hashed hashed = Hashed::Yes;
    uint16_t tag = 0;
    bool required = false;  ///< These three are as in FieldRules.
    bool inlined = false;
    bool column = false;
  };

  Form form = Form::Record;
  size_t size = 0;
  /// Its size in 64-bit words, estimated alike on every platform. It decides a snapshot's padding, so the fields that a
  /// record gained after release 1.0 do not count.
  uint64_t words = 1;
  size_t original_fields = 0;               ///< How many of a record's fields release 1.0 had.
  bool trivial = false;                     ///< A record that may be copied as bytes.
  std::string_view name;                    ///< A record's.
  std::span<const std::string_view> names;  ///< An enum's choices, or a variant's alternatives.
  std::span<const Member> members;          ///< A record's fields, or a variant's alternatives.
  const void* initial = nullptr;            ///< A record with its defaults.
  const Layout* item = nullptr;

  /// The number of items, or a variant's index. Null where there are always `size / item->size`.
  size_t (*count)(const void* value) = nullptr;
  /// The first item, or what a variant holds. Null where the items are the value's own bytes.
  const void* (*data)(const void* value) = nullptr;
  /// Makes it `count` default items, or a default alternative of that index.
  void (*reset)(void* value, size_t count) = nullptr;

  void (*write_table)(ByteWriter& out, const void* table) = nullptr;
  void (*read_table)(ByteReader& in, void* table) = nullptr;

  [[nodiscard]] bool scalar() const { return form <= Form::Number; }
};

template <class T>
const Layout& layout_of();

int64_t load_integer(const Layout& layout, const void* scalar);
void store_integer(const Layout& layout, void* scalar, int64_t number);

/// A value with its layout. `Void` is void or const void.
template <class Void>
struct BasicRef {
  template <class T>
  using Like = std::conditional_t<std::is_const_v<Void>, const T, T>;

  const Layout& layout;
  Void* address;

  operator BasicRef<const void>() const requires(!std::is_const_v<Void>) { return {layout, address}; }

  template <class T>
  [[nodiscard]] bool is() const {
    return &layout == &layout_of<T>();
  }
  template <class T>
  [[nodiscard]] Like<T>& as() const {
    return *static_cast<Like<T>*>(address);
  }
  [[nodiscard]] int64_t integer() const { return load_integer(layout, address); }
  [[nodiscard]] size_t count() const {
    return layout.count != nullptr ? layout.count(address) : layout.size / layout.item->size;
  }
  [[nodiscard]] BasicRef item(size_t index) const { return {*layout.item, past(data(), index * layout.item->size)}; }
  [[nodiscard]] BasicRef member(const Layout::Member& field) const {
    return {*field.layout, past(address, field.offset)};
  }
  [[nodiscard]] BasicRef held() const { return {*layout.members[count()].layout, data()}; }
  [[nodiscard]] Void* data() const {
    return layout.data != nullptr ? const_cast<Void*>(layout.data(address)) : address;
  }
  void reset(size_t count) const requires(!std::is_const_v<Void>) { layout.reset(address, count); }

  static Void* past(Void* start, size_t bytes) { return static_cast<Like<std::byte>*>(start) + bytes; }
};

using Ref = BasicRef<void>;
using ConstRef = BasicRef<const void>;

template <class T>
Ref ref_to(T& value) {
  return {layout_of<T>(), &value};
}
template <class T>
ConstRef ref_to(const T& value) {
  return {layout_of<T>(), &value};
}

/// These two take a value of Form::Shared. `store_surface` gives false for a geometry of another kind.
Geometry3D load_surface(ConstRef value);
bool store_surface(Ref value, const Geometry3D& surface);

bool same_value(ConstRef a, ConstRef b);
/// Whether a file may leave the field out: it is as in a new record, or is an optional column of zeros.
bool has_default_value(ConstRef record, const Layout::Member& field);

/// FNV-1a of a field's name, folded into 1..65535. Tag 0 ends a record.
constexpr uint16_t field_tag(std::string_view name) {
  uint32_t hash = 2166136261U;
  for (const char letter : name) hash = (hash ^ static_cast<uint8_t>(letter)) * 16777619U;
  return static_cast<uint16_t>(hash % 65535 + 1);
}

template <class T>
concept Handle = !Record<T> && sizeof(T) == 8 && requires(T id) {
  id.index;
  id.generation;
};

/// These two add the items or the members to a layout whose form, size and functions are set, and compute `words`.
Layout with_items(Layout layout, const Layout& item);
Layout with_members(Layout layout, std::span<const Layout::Member> members);

/// What is known of a field at compile time. A table of these is far smaller than code that fills in each Member.
struct FieldEntry {
  std::string_view name;
  const Layout& (*layout)();
  const void* initial;  ///< The field within its record's `initial`.
  Hashed hashed;
  bool required;
  bool inlined;
  bool column;
};

/// A record's layout. `members` has room for as many as there are fields, and must outlive it.
Layout record_layout(std::string_view name, size_t size, bool trivial, const void* initial,
                     std::span<const FieldEntry> fields, Layout::Member* members);

/// Each specialization has a static function `layout`.
template <class T>
struct Describe {
  static Layout layout() {
    if constexpr (std::is_enum_v<T>) {
      return {.form = Form::Choice, .size = sizeof(T), .names = Schema<T>::names};
    } else if constexpr (std::same_as<T, bool> || std::same_as<T, Fixed>) {
      return {std::same_as<T, bool> ? Form::Flag : Form::Number, sizeof(T)};
    } else if constexpr (std::same_as<T, Vec2>) {
      static_assert(offsetof(T, y) == sizeof(Fixed));
      return with_items({Form::Point, sizeof(T)}, layout_of<Fixed>());
    } else if constexpr (std::same_as<T, Vec3> || std::same_as<T, Quaternion>) {
      static_assert(offsetof(T, z) == 2 * sizeof(Fixed));
      return with_items({Form::Array, sizeof(T)}, layout_of<Fixed>());
    } else if constexpr (Handle<T>) {
      static_assert(offsetof(T, generation) == sizeof(uint32_t));
      return with_items({Form::Handle, sizeof(T)}, layout_of<uint32_t>());
    } else {
      static_assert(std::is_integral_v<T>, "the type has no Schema");
      return {std::is_signed_v<T> ? Form::Signed : Form::Unsigned, sizeof(T)};
    }
  }
};

template <Shared T>
struct Describe<T> {
  static Layout layout() { return {.form = Form::Shared, .size = sizeof(T), .words = 2, .name = Schema<T>::name}; }
};

template <class T, size_t Count>
struct Describe<std::array<T, Count>> {
  static Layout layout() { return with_items({Form::Array, sizeof(std::array<T, Count>)}, layout_of<T>()); }
};

template <class List>
struct DescribeList {
  using Item = std::conditional_t<std::same_as<List, std::string>, uint8_t, typename List::value_type>;

  static Layout layout() {
    constexpr Form bytes = std::same_as<List, std::string> ? Form::Text : Form::Bytes;
    return with_items({.form = std::same_as<Item, uint8_t> ? bytes : Form::List,
                       .size = sizeof(List),
                       .count = count,
                       .data = data,
                       .reset = reset},
                      layout_of<Item>());
  }
  static size_t count(const void* list) { return static_cast<const List*>(list)->size(); }
  static const void* data(const void* list) { return static_cast<const List*>(list)->data(); }
  static void reset(void* list, size_t size) {
    if constexpr (std::same_as<List, std::string>) {
      static_cast<List*>(list)->assign(size, '\0');
    } else {
      List(size).swap(*static_cast<List*>(list));
    }
  }
};

template <class T>
struct Describe<std::vector<T>> : DescribeList<std::vector<T>> {};

template <class T>
struct Describe<SparseColumn<T>> : DescribeList<std::vector<T>> {
  static_assert(sizeof(SparseColumn<T>) == sizeof(std::vector<T>));
};

template <>
struct Describe<std::string> : DescribeList<std::string> {};

template <class T>
struct Describe<Setting<T>> {
  static Layout layout() {
    return with_items(
        {.form = Form::Optional, .size = sizeof(Setting<T>), .count = count, .data = data, .reset = reset},
        layout_of<T>());
  }
  static size_t count(const void* value) { return static_cast<const Setting<T>*>(value)->has_value() ? 1 : 0; }
  static const void* data(const void* value) { return &**static_cast<const Setting<T>*>(value); }
  static void reset(void* value, size_t size) {
    static_cast<Setting<T>*>(value)->reset();
    if (size != 0) static_cast<Setting<T>*>(value)->emplace();
  }
};

template <class... T>
struct Describe<std::variant<T...>> {
  using Variant = std::variant<T...>;

  static Layout layout() {
    static constexpr std::array<std::string_view, sizeof...(T)> names{Schema<T>::name...};
    static const std::array<Layout::Member, sizeof...(T)> members{{{Schema<T>::name, &layout_of<T>()}...}};
    return with_members(
        {.form = Form::Variant, .size = sizeof(Variant), .names = names, .count = count, .data = data, .reset = reset},
        members);
  }
  static size_t count(const void* value) { return static_cast<const Variant*>(value)->index(); }
  static const void* data(const void* value) {
    return std::visit([](const auto& held) -> const void* { return &held; }, *static_cast<const Variant*>(value));
  }
  static void reset(void* value, size_t index) {
    size_t place = 0;
    ((place++ == index ? void(static_cast<Variant*>(value)->template emplace<T>()) : void()), ...);
  }
};

constexpr bool have_distinct_tags(std::initializer_list<std::string_view> names) {
  size_t matches = 0;
  for (const std::string_view a : names) {
    const uint16_t tag = field_tag(a);
    for (const std::string_view b : names) matches += tag == field_tag(b) ? 1 : 0;
  }
  return matches == names.size();
}

template <Record T>
struct Describe<T> {
  static_assert(Schema<T>::fields.apply([](const auto&... each) { return have_distinct_tags({each.name...}); }),
                "two fields share a tag: give the new one another name");

  static Layout layout() {
    static const T initial{};
    static const auto fields = fields_of<T>().apply([]<class... Values>(const Field<T, Values>&... each) {
      return std::array<FieldEntry, sizeof...(Values)>{FieldEntry{each.name, layout_of<Values>, &(initial.*each.member),
                                                                  each.hashed, each.rules.required, each.rules.inlined,
                                                                  each.rules.column}...};
    });
    static std::array<Layout::Member, Schema<T>::fields.size> members;
    return record_layout(Schema<T>::name, sizeof(T), std::is_trivially_copyable_v<T>, &initial, fields, members.data());
  }
};

template <class T>
const Layout& layout_of() {
  static const Layout layout = Describe<T>::layout();
  return layout;
}

// These hold most of the other types, so instantiating them once, in layout.cpp, saves compile time.
extern template const Layout& layout_of<Command>();
extern template const Layout& layout_of<BodyDef>();
extern template const Layout& layout_of<JointDef>();
extern template const Layout& layout_of<WorldSettings>();

}  // namespace fixstep::detail
