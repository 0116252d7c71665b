#pragma once

#include <algorithm>
#include <limits>
#include <utility>

#include "bodies/fields.hpp"
#include "io/codec_bytes.hpp"

// Binary coding for any value that has a Schema. Values are coded a column at a time: a vector of records becomes one
// column for each field, so that like numbers lie together and pack well. A lone value is a column of one.
// docs/snapshots.md gives the bytes.
namespace fixstep::detail {

template <class T>
using Column = std::vector<T*>;

/// Each specialization has `write`, `read` (into default values) and `words`, about the memory that one value takes.
template <class T>
struct Codec;

/// The column of one part of each value.
template <class T, class Get>
auto project(const Column<T>& values, Get get) {
  Column<std::remove_reference_t<decltype(get(*values[0]))>> parts(values.size());
  for (size_t row = 0; row < values.size(); ++row) parts[row] = &get(*values[row]);
  return parts;
}

template <class T, class Get>
void write_integers(ByteWriter& out, const Column<T>& values, Get get) {
  std::vector<int64_t> numbers(values.size());
  for (size_t row = 0; row < values.size(); ++row) numbers[row] = static_cast<int64_t>(get(*values[row]));
  out.column(numbers);
}

template <class T>
concept Scalar = std::is_integral_v<T> || std::is_enum_v<T> || std::same_as<T, Fixed>;

template <class T>
concept Handle = !Record<T> && sizeof(T) == 8 && requires(T id) {
  id.index;
  id.generation;
};

template <Scalar T>
struct Codec<T> {
  static constexpr uint64_t words = 1;

  static void write(ByteWriter& out, const Column<const T>& values) {
    if constexpr (std::same_as<T, Fixed>) {
      write_integers(out, values, [](Fixed value) { return value.raw(); });
    } else {
      write_integers(out, values, [](T value) { return value; });
    }
  }
  static void read(ByteReader& in, const Column<T>& values) {
    const std::vector<int64_t> numbers = in.column(values.size());
    for (size_t row = 0; row < values.size(); ++row) *values[row] = convert(in, numbers[row]);
  }

 private:
  static T convert(const ByteReader& in, int64_t number) {
    if constexpr (std::same_as<T, Fixed>) {
      if (number == INT64_MIN) in.damaged("a number is out of range");
      return Fixed::from_raw(number);
    } else if constexpr (std::is_enum_v<T>) {
      if (static_cast<uint64_t>(number) >= Schema<T>::names.size()) in.unknown("choice " + std::to_string(number));
      return static_cast<T>(number);
    } else {
      if (static_cast<int64_t>(static_cast<T>(number)) != number) in.damaged("a number is out of range");
      return static_cast<T>(number);
    }
  }
};

/// For a value that is two members for good, and so needs no tags.
template <class T, auto First, auto Second>
struct PairCodec {
  using Part = std::remove_reference_t<decltype(std::declval<T&>().*First)>;
  static constexpr uint64_t words = 2;

  static void write(ByteWriter& out, const Column<const T>& values) {
    for (const auto member : {First, Second}) {
      Codec<Part>::write(out, project(values, [&](const T& value) -> const Part& { return value.*member; }));
    }
  }
  static void read(ByteReader& in, const Column<T>& values) {
    for (const auto member : {First, Second}) {
      Codec<Part>::read(in, project(values, [&](T& value) -> Part& { return value.*member; }));
    }
  }
};

template <>
struct Codec<Vec2> : PairCodec<Vec2, &Vec2::x, &Vec2::y> {};

template <Handle T>
struct Codec<T> : PairCodec<T, &T::index, &T::generation> {};

/// For text and plain bytes: the sizes, and then the bytes as they are.
template <class T>
struct BytesCodec {
  static constexpr uint64_t words = 4;

  static void write(ByteWriter& out, const Column<const T>& values) {
    write_integers(out, values, [](const T& value) { return value.size(); });
    for (const T* value : values) out.raw({reinterpret_cast<const uint8_t*>(value->data()), value->size()});
  }
  static void read(ByteReader& in, const Column<T>& values) {
    const std::vector<int64_t> sizes = in.column(values.size());
    for (size_t row = 0; row < values.size(); ++row) {
      const std::span<const uint8_t> bytes = in.raw(static_cast<uint64_t>(sizes[row]));
      values[row]->assign(bytes.begin(), bytes.end());
    }
  }
};

template <>
struct Codec<std::string> : BytesCodec<std::string> {};

template <>
struct Codec<std::vector<uint8_t>> : BytesCodec<std::vector<uint8_t>> {};

template <class T>
struct Codec<std::vector<T>> {
  static constexpr uint64_t words = 3;

  static void write(ByteWriter& out, const Column<const std::vector<T>>& lists) {
    write_integers(out, lists, [](const std::vector<T>& list) { return list.size(); });
    Column<const T> items;
    for (const std::vector<T>* list : lists) {
      for (const T& item : *list) items.push_back(&item);
    }
    out.charge(items.size() * Codec<T>::words);
    if (!items.empty()) Codec<T>::write(out, items);
  }
  static void read(ByteReader& in, const Column<std::vector<T>>& lists) {
    const std::vector<int64_t> sizes = in.column(lists.size());
    for (const int64_t size : sizes) in.charge(static_cast<uint64_t>(size), Codec<T>::words);
    Column<T> items;
    for (size_t row = 0; row < lists.size(); ++row) {
      lists[row]->resize(static_cast<size_t>(sizes[row]));
      for (T& item : *lists[row]) items.push_back(&item);
    }
    if (!items.empty()) Codec<T>::read(in, items);
  }
};

template <class T, size_t Count>
struct Codec<std::array<T, Count>> {
  using Array = std::array<T, Count>;
  static constexpr uint64_t words = Count * Codec<T>::words;

  static void write(ByteWriter& out, const Column<const Array>& arrays) {
    for (size_t at = 0; at < Count; ++at) {
      Codec<T>::write(out, project(arrays, [&](const Array& array) -> const T& { return array[at]; }));
    }
  }
  static void read(ByteReader& in, const Column<Array>& arrays) {
    for (size_t at = 0; at < Count; ++at) {
      Codec<T>::read(in, project(arrays, [&](Array& array) -> T& { return array[at]; }));
    }
  }
};

template <class T>
struct Codec<Setting<T>> {
  static constexpr uint64_t words = 1 + Codec<T>::words;

  static void write(ByteWriter& out, const Column<const Setting<T>>& settings) {
    write_integers(out, settings, [](const Setting<T>& setting) { return setting.has_value(); });
    Column<const T> present;
    for (const Setting<T>* setting : settings) {
      if (setting->has_value()) present.push_back(&**setting);
    }
    if (!present.empty()) Codec<T>::write(out, present);
  }
  static void read(ByteReader& in, const Column<Setting<T>>& settings) {
    const std::vector<int64_t> flags = in.column(settings.size());
    Column<T> present;
    for (size_t row = 0; row < settings.size(); ++row) {
      if (flags[row] != 0 && flags[row] != 1) in.damaged("a flag is neither 0 nor 1");
      settings[row]->reset();
      if (flags[row] == 1) present.push_back(&settings[row]->emplace());
    }
    if (!present.empty()) Codec<T>::read(in, present);
  }
};

template <class... Choices>
struct Codec<std::variant<Choices...>> {
  using Variant = std::variant<Choices...>;
  static constexpr uint64_t words = 1 + std::max({Codec<Choices>::words...});

  static void write(ByteWriter& out, const Column<const Variant>& values) {
    write_integers(out, values, [](const Variant& value) { return value.index(); });
    (write_choice<Choices>(out, values), ...);
  }
  static void read(ByteReader& in, const Column<Variant>& values) {
    const std::vector<int64_t> indices = in.column(values.size());
    for (const int64_t index : indices) {
      if (static_cast<uint64_t>(index) >= sizeof...(Choices)) in.unknown("kind " + std::to_string(index));
    }
    int64_t index = 0;
    (read_choice<Choices>(in, values, indices, index++), ...);
  }

 private:
  template <class T>
  static void write_choice(ByteWriter& out, const Column<const Variant>& values) {
    Column<const T> chosen;
    for (const Variant* value : values) {
      if (const T* held = std::get_if<T>(value)) chosen.push_back(held);
    }
    if (!chosen.empty()) Codec<T>::write(out, chosen);
  }
  template <class T>
  static void read_choice(ByteReader& in, const Column<Variant>& values, std::span<const int64_t> indices,
                          int64_t index) {
    Column<T> chosen;
    for (size_t row = 0; row < values.size(); ++row) {
      if (indices[row] == index) chosen.push_back(&values[row]->template emplace<T>());
    }
    if (!chosen.empty()) Codec<T>::read(in, chosen);
  }
};

/// FNV-1a of a field's name, folded into 1..65535. Tag 0 ends a record.
constexpr uint16_t field_tag(std::string_view name) {
  uint32_t hash = 2166136261U;
  for (const char letter : name) hash = (hash ^ static_cast<uint8_t>(letter)) * 16777619U;
  return static_cast<uint16_t>(hash % 65535 + 1);
}

template <Record T>
constexpr bool has_distinct_tags() {
  int matches = 0;
  for_each_field<T>([&](const auto& field) {
    for_each_field<T>([&](const auto& other) { matches += field_tag(field.name) == field_tag(other.name) ? 1 : 0; });
    --matches;
  });
  return matches == 0;
}

/// Whether a field may be left out. Containers start empty, and their items need no `==`.
template <class T>
bool equals_default(const T& value, const T& initial) {
  if constexpr (Record<T> && !std::equality_comparable<T>) {
    bool same = true;
    for_each_field<T>([&](const auto& f) { same = same && equals_default(value.*f.member, initial.*f.member); });
    return same;
  } else if constexpr (requires { value.rows(); }) {
    return value.rows().empty();
  } else if constexpr (requires { value.capacity(); }) {
    return value.empty() && initial.empty();
  } else {
    return value == initial;
  }
}

template <Record T>
struct Codec<T> {
  static_assert(has_distinct_tags<T>(), "two fields share a tag: give the new one another name");

  static constexpr uint64_t words = Schema<T>::fields.apply(
      []<class... Values>(const Field<T, Values>&...) { return (uint64_t{1} + ... + Codec<Values>::words); });

  static void write(ByteWriter& out, const Column<const T>& records) {
    for_each_field<T>([&](const auto& field) { write_field(out, records, field); });
    out.little_endian(0, 2);
  }
  static void read(ByteReader& in, const Column<T>& records) {
    std::array<bool, Schema<T>::fields.size> seen{};
    for (uint64_t tag = in.little_endian(2); tag != 0; tag = in.little_endian(2)) {
      const auto place = static_cast<size_t>(std::find(tags.begin(), tags.end(), tag) - tags.begin());
      if (place == tags.size()) in.unknown("field with tag " + std::to_string(tag));
      if (std::exchange(seen[place], true)) in.damaged("a field appears twice");
      size_t at = 0;
      for_each_field<T>([&](const auto& field) {
        if (at++ == place) read_field(in, records, field);
      });
    }
  }

 private:
  static constexpr auto tags = Schema<T>::fields.apply(
      [](const auto&... each) { return std::array<uint16_t, sizeof...(each)>{field_tag(each.name)...}; });

  static const T& initial() {
    static const T value{};
    return value;
  }
  template <class Value>
  static void write_field(ByteWriter& out, const Column<const T>& records, const Field<T, Value>& field) {
    bool needed = false;
    for (const T* record : records) needed = needed || !equals_default(record->*field.member, initial().*field.member);
    if (!needed) return;
    out.little_endian(field_tag(field.name), 2);
    Codec<Value>::write(out, project(records, [&](const T& record) -> const Value& { return record.*field.member; }));
  }
  template <class Value>
  static void read_field(ByteReader& in, const Column<T>& records, const Field<T, Value>& field) {
    in.enter(field.name);
    Codec<Value>::read(in, project(records, [&](T& record) -> Value& { return record.*field.member; }));
    in.leave();
  }
};

template <class... T>
std::vector<uint8_t> encode(const T&... values) {
  ByteWriter out;
  (Codec<T>::write(out, {&values}), ...);
  return std::move(out).finish();
}

/// Reads into default values. Throws Error: UnsupportedVersion for what a newer format added, or else BadFile.
template <class... T>
void decode(std::span<const uint8_t> bytes, T&... values) {
  ByteReader in{bytes};
  (Codec<T>::read(in, {&values}), ...);
  in.finish();
}

}  // namespace fixstep::detail
