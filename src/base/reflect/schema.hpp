#pragma once

#include <array>
#include <string_view>
#include <type_traits>
#include <utility>

// Compile-time lists of the fields of a struct and the names of an enum.
namespace fixstep::detail {

enum class Hashed : bool { No, Yes };

template <class Owner, class Value>
struct Field {
  std::string_view name;
  Value Owner::*member;
  Hashed hashed;
};

template <class Owner, class Value>
constexpr Field<Owner, Value> field(std::string_view name, Value Owner::*member, Hashed hashed = Hashed::Yes) {
  return {name, member, hashed};
}

template <size_t number, class Entry>
struct Numbered {
  Entry entry;
};

/// A flat list, since std::tuple's constructors would double the time to compile every file that includes this one.
template <class... Entries>
struct FieldList : Entries... {
  static constexpr size_t size = sizeof...(Entries);

  template <class Use>
  constexpr auto apply(Use&& use) const {
    return use(static_cast<const Entries&>(*this).entry...);
  }
};

template <size_t... numbers, class... Fields>
constexpr auto number_fields(std::index_sequence<numbers...> /*numbers*/, Fields... fields) {
  return FieldList<Numbered<numbers, Fields>...>{{fields}...};
}

template <class... Fields>
constexpr auto list_fields(Fields... fields) {
  return number_fields(std::index_sequence_for<Fields...>{}, fields...);
}

/// A struct's specialization has `name` and a FieldList `fields`; an enum's has an array `names`.
template <class T>
struct Schema;

template <class T>
concept Record = requires {
  Schema<T>::fields;
};

template <Record T, class Visit>
constexpr void for_each_field(Visit&& visit) {
  Schema<T>::fields.apply([&](const auto&... each) { (visit(each), ...); });
}

#define FIXSTEP_FIELD(member) field(#member, &Self::member)
#define FIXSTEP_UNHASHED(member) field(#member, &Self::member, Hashed::No)
#define FIXSTEP_RECORD(Type, text, ...)                      \
  template <>                                                \
  struct Schema<Type> {                                      \
    using Self = Type;                                       \
    static constexpr std::string_view name = text;           \
    static constexpr auto fields = list_fields(__VA_ARGS__); \
  }
#define FIXSTEP_ENUM(Type, ...)                                                   \
  template <>                                                                     \
  struct Schema<Type> {                                                           \
    static constexpr auto names = std::to_array<std::string_view>({__VA_ARGS__}); \
  }

}  // namespace fixstep::detail
