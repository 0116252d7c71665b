#include "marshalling.hpp"

#include <algorithm>
#include <cstring>

#include "fixstep/fixstep.h"

namespace fixstep::godot {
namespace {

constexpr size_t largest_block = size_t{1} << 30;

template <class T>
T load(const std::byte* place) {
  T value;
  std::memcpy(&value, place, sizeof value);
  return value;
}

template <class T>
void store(std::byte* place, T value) {
  std::memcpy(place, &value, sizeof value);
}

[[noreturn]] void refuse(std::string_view field, const std::string& cause) {
  throw Refusal(std::string{field}.append(": ").append(cause));
}

void expect(bool holds, const char* wanted, const Variant& value, std::string_view field) {
  if (!holds) refuse(field, std::string{"must be "}.append(wanted).append(", not ").append(value.type_name()));
}

bool is_text(const Variant& value) {
  return value.type() == string_type || value.type() == GDEXTENSION_VARIANT_TYPE_STRING_NAME;
}

bool is_scalar(const Type& type) { return type.kind < Kind::Tuple; }

int64_t read_integer(const Type& type, const Variant& value, std::string_view field) {
  if (!type.choices.empty() && is_text(value)) {
    const std::string name = value.as_text();
    for (const Constant& choice : type.choices) {
      if (name == choice.name) return static_cast<int64_t>(choice.value);
    }
    refuse(field, std::string{"there is no choice named "}.append(name));
  }
  expect(value.type() == int_type, "an int", value, field);
  const int64_t number = value.as_int();
  const bool fits = type.kind == Kind::Int64 || (type.kind == Kind::Int32  ? std::in_range<int32_t>(number)
                                                 : type.kind == Kind::Byte ? std::in_range<uint8_t>(number)
                                                                           : std::in_range<uint32_t>(number));
  if (!fits) refuse(field, std::to_string(number) + " is out of range");
  return number;
}

Word load_scalar(const Type& type, const std::byte* place) {
  switch (type.kind) {
    case Kind::Bool:
    case Kind::Byte:
      return load<uint8_t>(place);
    case Kind::Int32:
      return to_word(load<int32_t>(place));
    case Kind::Uint32:
      return load<uint32_t>(place);
    case Kind::Float:
      return to_word(load<float>(place));
    case Kind::Text:
      return to_word(load<const char*>(place));
    default:
      return load<Word>(place);
  }
}

void store_scalar(const Type& type, std::byte* place, Word word) {
  if (type.kind == Kind::Float) return store(place, from_word<float>(word));
  if (type.kind == Kind::Text) return store(place, from_word<const char*>(word));
  if (type.size == 1) return store(place, from_word<uint8_t>(word));
  if (type.size == 4) return store(place, from_word<uint32_t>(word));
  store(place, word);
}

/// What a definition leaves out is left out of its Dictionary, so that it can be passed back.
bool is_left_out(const Type& owner, const Member& member, const std::byte* place) {
  if (member.bit != 0) return (load<uint64_t>(place + member.bits_offset) & member.bit) == 0;
  const std::byte* value = place + member.offset;
  if (member.form == Form::Pointer) return load<const void*>(value) == nullptr;
  if (owner.kind != Kind::Tagged || !member.type->choices.empty()) return false;
  if (member.form == Form::List) return load<uint32_t>(place + member.count_offset) == 0;
  return std::all_of(value, value + member.type->size, [](std::byte each) { return each == std::byte{}; });
}

Variant member_to_variant(const Member& member, const std::byte* owner) {
  const std::byte* place = owner + member.offset;
  if (member.form == Form::InPlace) return to_variant(*member.type, place);
  if (member.form == Form::Pointer) return to_variant(*member.type, load<const void*>(place));
  return list_to_variant(*member.type, load<const void*>(place), load<uint32_t>(owner + member.count_offset));
}

}  // namespace

void check(int32_t status) {
  if (status != FXS_OK) throw Refusal(fxs_last_error());
}

std::byte* Arena::allocate(size_t size) {
  return reinterpret_cast<std::byte*>(blocks_.emplace_back(size / sizeof(uint64_t) + 1).data());
}

std::byte* Arena::make(const Type& type, size_t count) {
  if (count > largest_block / type.size) refuse("count", std::to_string(count) + " items would take over a gigabyte");
  std::byte* first = allocate(type.size * count);
  if (type.kind >= Kind::Sized) {
    for (size_t i = 0; i < count; ++i) store(first + i * type.size, type.size);
  }
  return first;
}

Word Arena::read_scalar(const Type& type, const Variant& value, std::string_view field) {
  switch (type.kind) {
    case Kind::Bool:
      expect(value.type() == bool_type, "a bool", value, field);
      return value.as_bool() ? 1 : 0;
    case Kind::Float:
    case Kind::Double:
      if (value.type() == int_type) return to_word(static_cast<double>(value.as_int()));
      expect(value.type() == float_type, "a float", value, field);
      return to_word(value.as_float());
    case Kind::Text: {
      expect(is_text(value), "a String", value, field);
      const std::string text = value.as_text();
      return to_word(std::memcpy(allocate(text.size()), text.data(), text.size()));
    }
    default:
      return to_word(read_integer(type, value, field));
  }
}

std::byte* Arena::read(const Type& type, const Variant& value, std::string_view field) {
  std::byte* place = make(type);
  read_into(place, type, value, field);
  return place;
}

std::byte* Arena::read_list(const Type& type, const Variant& list, std::string_view field, size_t& count) {
  expect(list.is_list(), "an Array", list, field);
  count = list.size();
  std::byte* first = make(type, count);
  if (type.kind == Kind::Byte && list.type() == bytes_type) {
    std::ranges::copy(std::as_bytes(list.as_bytes()), first);
  } else {
    for (size_t i = 0; i < count; ++i) read_into(first + i * type.size, type, list.at(i), field);
  }
  return first;
}

void Arena::read_into(std::byte* place, const Type& type, const Variant& value, std::string_view field) {
  if (is_scalar(type)) return store_scalar(type, place, read_scalar(type, value, field));
  if (type.kind == Kind::Tuple) {
    expect(value.is_list(), "an Array of its coordinates", value, field);
    if (value.size() != type.members.size()) refuse(field, std::to_string(type.members.size()) + " numbers are needed");
    for (size_t i = 0; i < type.members.size(); ++i)
      read_into(place + type.members[i].offset, *type.members[i].type, value.at(i), field);
    return;
  }
  expect(value.type() == dictionary_type, "a Dictionary", value, field);
  if (type.kind >= Kind::Sized) store(place, type.size);
  const Variant keys = value.keys();
  for (size_t i = 0, count = keys.size(); i < count; ++i) {
    const Variant key = keys.at(i);
    const std::string name = key.as_text();
    const auto member = std::ranges::find_if(type.members, [&](const Member& each) { return name == each.name; });
    if (member == type.members.end()) refuse(field, std::string{"unknown key "}.append(name));
    if (const Variant item = value.get(key); !item.is_nil()) read_member(place, *member, item);
  }
}

void Arena::read_member(std::byte* owner, const Member& member, const Variant& value) {
  std::byte* place = owner + member.offset;
  if (member.form == Form::InPlace) {
    read_into(place, *member.type, value, member.name);
  } else if (member.form == Form::Pointer) {
    store(place, read(*member.type, value, member.name));
  } else {
    size_t count = 0;
    const std::byte* first = read_list(*member.type, value, member.name, count);
    store(place, count != 0 ? first : nullptr);
    store(owner + member.count_offset, static_cast<uint32_t>(count));
  }
  if (member.bit != 0) store(owner + member.bits_offset, load<uint64_t>(owner + member.bits_offset) | member.bit);
}

VariantType variant_type(const Type& type) {
  if (type.kind == Kind::Bool) return bool_type;
  if (type.kind == Kind::Float || type.kind == Kind::Double) return float_type;
  if (type.kind == Kind::Text) return string_type;
  if (type.kind == Kind::Tuple) return array_type;
  return is_scalar(type) ? int_type : dictionary_type;
}

VariantType list_type(const Type& type) { return type.kind == Kind::Byte ? bytes_type : array_type; }

Variant scalar_to_variant(const Type& type, Word word) {
  for (const Constant& choice : type.choices) {
    if (choice.value == word) return Variant::text(choice.name);
  }
  if (type.kind == Kind::Bool) return Variant::of(word != 0);
  if (type.kind == Kind::Text) return Variant::text(word != 0 ? from_word<const char*>(word) : "");
  return variant_type(type) == float_type ? Variant::of(from_word<double>(word))
                                          : Variant::of(from_word<int64_t>(word));
}

Variant to_variant(const Type& type, const void* place) {
  const auto* bytes = static_cast<const std::byte*>(place);
  if (is_scalar(type)) return scalar_to_variant(type, load_scalar(type, bytes));
  if (type.kind == Kind::Tuple) return list_to_variant(*type.members[0].type, place, type.members.size());
  Variant dictionary = Variant::empty(dictionary_type);
  for (const Member& member : type.members) {
    if (!is_left_out(type, member, bytes)) dictionary.set(Variant::text(member.name), member_to_variant(member, bytes));
  }
  return dictionary;
}

Variant list_to_variant(const Type& type, const void* first, size_t count) {
  if (type.kind == Kind::Byte) return Variant::packed({static_cast<const uint8_t*>(first), count});
  Variant list = Variant::array(count);
  for (size_t i = 0; i < count; ++i)
    list.set_at(i, to_variant(type, static_cast<const std::byte*>(first) + i * type.size));
  return list;
}

}  // namespace fixstep::godot
