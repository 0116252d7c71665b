#include "io/binary/layout.hpp"

#include <algorithm>
#include <cstring>

#include "io/binary/first_release.hpp"

namespace fixstep::detail {
namespace {

template <class Signed>
int64_t load_as(const Layout& layout, const void* scalar) {
  Signed number = 0;
  std::memcpy(&number, scalar, sizeof number);
  if (layout.form == Form::Signed) return number;
  return static_cast<int64_t>(static_cast<std::make_unsigned_t<Signed>>(number));
}

template <class Signed>
void store_as(void* scalar, int64_t number) {
  const auto narrow = static_cast<Signed>(number);
  std::memcpy(scalar, &narrow, sizeof narrow);
}

size_t count_original_fields(std::string_view record, std::span<const Layout::Member> members) {
  const auto& table = last_fields_of_first_release;
  for (size_t count = members.size(); count > 0; --count) {
    if (std::find(table.begin(), table.end(), LastField{record, members[count - 1].name}) != table.end()) return count;
  }
  return 0;
}

}  // namespace

int64_t load_integer(const Layout& layout, const void* scalar) {
  if (layout.size == 8) return load_as<int64_t>(layout, scalar);
  if (layout.size == 4) return load_as<int32_t>(layout, scalar);
  return layout.size == 2 ? load_as<int16_t>(layout, scalar) : load_as<int8_t>(layout, scalar);
}

void store_integer(const Layout& layout, void* scalar, int64_t number) {
  if (layout.size == 8) return store_as<int64_t>(scalar, number);
  if (layout.size == 4) return store_as<int32_t>(scalar, number);
  layout.size == 2 ? store_as<int16_t>(scalar, number) : store_as<int8_t>(scalar, number);
}

Geometry3D load_surface(ConstRef value) {
  return value.is<Mesh>() ? Geometry3D{value.as<Mesh>()} : Geometry3D{value.as<Heightmap>()};
}

bool store_surface(Ref value, const Geometry3D& surface) {
  if (load_surface(value).index() != surface.index()) return false;
  if (value.is<Mesh>()) {
    value.as<Mesh>() = std::get<Mesh>(surface);
  } else {
    value.as<Heightmap>() = std::get<Heightmap>(surface);
  }
  return true;
}

bool same_value(ConstRef a, ConstRef b) {
  const Layout& layout = a.layout;
  if (layout.scalar()) return a.integer() == b.integer();
  if (layout.form == Form::Record) {
    return std::all_of(layout.members.begin(), layout.members.end(),
                       [&](const Layout::Member& field) { return same_value(a.member(field), b.member(field)); });
  }
  if (layout.form == Form::Shared) return load_surface(a) == load_surface(b);
  const size_t count = a.count();
  if (count != b.count()) return false;
  if (layout.form == Form::Variant) return same_value(a.held(), b.held());
  for (size_t at = 0; at < count; ++at) {
    if (!same_value(a.item(at), b.item(at))) return false;
  }
  return true;
}

bool has_default_value(ConstRef record, const Layout::Member& field) {
  if (field.column && !field.required) {
    const ConstRef column = record.member(field);
    const std::span bytes{static_cast<const uint8_t*>(column.data()), column.count() * column.layout.item->size};
    return std::all_of(bytes.begin(), bytes.end(), [](uint8_t byte) { return byte == 0; });
  }
  return same_value(record.member(field), ConstRef{record.layout, record.layout.initial}.member(field));
}

Layout with_items(Layout layout, const Layout& item) {
  layout.item = &item;
  if (layout.count == nullptr) {
    layout.words = layout.size / item.size * item.words;
  } else if (layout.form == Form::Optional) {
    layout.words = 1 + item.words;
  } else {
    layout.words = layout.form == Form::List ? 3 : layout.form == Form::Table ? 8 : 4;
  }
  return layout;
}

Layout with_members(Layout layout, std::span<const Layout::Member> members) {
  layout.members = members;
  layout.original_fields = count_original_fields(layout.name, members);
  for (const Layout::Member& member : layout.original_fields == 0 ? members : members.first(layout.original_fields)) {
    const uint64_t words = member.layout->words;
    layout.words = layout.form == Form::Record ? layout.words + words : std::max(layout.words, 1 + words);
  }
  return layout;
}

Layout record_layout(std::string_view name, size_t size, bool trivial, const void* initial,
                     std::span<const FieldEntry> fields, Layout::Member* members) {
  Layout::Member* next = members;
  for (const FieldEntry& field : fields) {
    const auto offset = static_cast<const std::byte*>(field.initial) - static_cast<const std::byte*>(initial);
    *next++ = {field.name,    &field.layout(),       static_cast<size_t>(offset),
               field.hashed,  field_tag(field.name), field.required,
               field.inlined, field.column};
  }
  return with_members({.size = size, .trivial = trivial, .name = name, .initial = initial}, {members, next});
}

template const Layout& layout_of<Command>();
template const Layout& layout_of<BodyDef>();
template const Layout& layout_of<JointDef>();
template const Layout& layout_of<WorldSettings>();

}  // namespace fixstep::detail
