#pragma once

#include <array>
#include <string_view>
#include <type_traits>
#include <utility>

#include "fixstep/quaternion.hpp"
#include "fixstep/vec2.hpp"

// Field lists: the fields of a struct and the names of an enum, known at compile time. Hashing, validation, files,
// `diff` and the bindings all derive from them.
//
//   FIXSTEP_RECORD(Wheel, "wheel", FIXSTEP_FIELD(radius).between(1, 10).required(), FIXSTEP_UNHASHED(name));
//   FIXSTEP_DERIVED(Wheel, FIXSTEP_FIELD(area));
//
// Code that walks a record does not compile while the struct has a member that is in neither list.
namespace fixstep::detail {

enum class Hashed : bool { No, Yes };

/// The least and the most of a number, of each coordinate of a vector, or of a list's length.
struct FieldRange {
  Fixed low = Fixed::min();
  Fixed high = Fixed::max();

  [[nodiscard]] constexpr bool bounded() const { return low != Fixed::min() || high != Fixed::max(); }
  [[nodiscard]] constexpr bool contains(Fixed value) const { return value >= low && value <= high; }
  [[nodiscard]] constexpr bool contains(Vec2 value) const { return contains(value.x) && contains(value.y); }
  [[nodiscard]] constexpr bool contains(const Vec3& value) const { return contains(value.xy()) && contains(value.z); }
  [[nodiscard]] constexpr bool contains(const Quaternion& value) const {
    return contains(Vec2{value.x, value.y}) && contains(Vec2{value.z, value.w});
  }
};

struct FieldRules {
  FieldRange range;
  bool required = false;  ///< A file must give it. A field that is added after a release cannot be required.
  bool inlined = false;   ///< In JSON and in error messages, its keys stand directly in its owner's object.
  bool column = false;    ///< A vector with one cell for each row of its owner. See columns.hpp.
};

template <class Owner, class Value>
struct Field {
  using Type = Value;

  std::string_view name;
  Value Owner::*member;
  Hashed hashed;
  FieldRules rules;

  [[nodiscard]] constexpr Field between(Fixed low, Fixed high) const { return with(&FieldRules::range, {low, high}); }
  [[nodiscard]] constexpr Field within(Fixed limit) const { return between(-limit, limit); }
  [[nodiscard]] constexpr Field required() const { return with(&FieldRules::required, true); }
  [[nodiscard]] constexpr Field inlined() const { return with(&FieldRules::inlined, true); }

  template <class Rule>
  [[nodiscard]] constexpr Field with(Rule FieldRules::*rule, Rule value) const {
    Field changed = *this;
    changed.rules.*rule = value;
    return changed;
  }
};

template <class Owner, class Value>
constexpr Field<Owner, Value> field(std::string_view name, Value Owner::*member, Hashed hashed = Hashed::Yes) {
  return {name, member, hashed, {}};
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

/// The members of a record that are not its fields: caches, and what a loader rebuilds from other data.
template <class T>
struct DerivedMembers {
  static constexpr FieldList<> fields{};
};

template <class T>
concept Record = requires {
  Schema<T>::fields;
};

/// A large value that never changes, such as a mesh. Its copies share their contents, and its `hash()` stands for them.
template <class T>
concept Shared = Schema<T>::shared;

/// Initializes any one member of an aggregate. It is never evaluated.
template <size_t>
struct AnyValue {
  template <class T>
  operator T() const&;
};

template <class T, size_t... places>
constexpr bool takes_initializers(std::index_sequence<places...> /*places*/) {
  return requires { T{AnyValue<places>{}...}; };
}

/// An aggregate takes as many initializers as it has members, and no more.
template <class T, size_t count = Schema<T>::fields.size + DerivedMembers<T>::fields.size>
inline constexpr bool lists_every_member = takes_initializers<T>(std::make_index_sequence<count>{}) &&
                                           !takes_initializers<T>(std::make_index_sequence<count + 1>{});

template <Record T>
constexpr const auto& fields_of() {
  static_assert(lists_every_member<T>,
                "add the struct's new member to its FIXSTEP_RECORD or, if it is a cache, to its FIXSTEP_DERIVED");
  return Schema<T>::fields;
}

template <Record T, class Visit>
constexpr void for_each_field(Visit&& visit) {
  fields_of<T>().apply([&](const auto&... each) { (visit(each), ...); });
}

/// Whether a value of an enum has an enumerator. GCC and Clang print its name if so, and otherwise a number.
template <auto value>
constexpr bool is_enumerator() {
#ifdef __GNUC__
  const std::string_view function = __PRETTY_FUNCTION__;
  const char first = function[function.find_last_of(":) ") + 1];
  return first < '0' || first > '9';
#else
  return false;
#endif
}

#define FIXSTEP_FIELD(member) field(#member, &Self::member)
/// Saved, but left out of the hash and of `diff`.
#define FIXSTEP_UNHASHED(member) field(#member, &Self::member, Hashed::No)
#define FIXSTEP_COLUMN(member) FIXSTEP_FIELD(member).with(&FieldRules::column, true)
#define FIXSTEP_RECORD(Type, text, ...)                      \
  template <>                                                \
  struct Schema<Type> {                                      \
    using Self = Type;                                       \
    static constexpr std::string_view name = text;           \
    static constexpr auto fields = list_fields(__VA_ARGS__); \
  }
#define FIXSTEP_DERIVED(Type, ...)                           \
  template <>                                                \
  struct DerivedMembers<Type> {                              \
    using Self = Type;                                       \
    static constexpr auto fields = list_fields(__VA_ARGS__); \
  }
#define FIXSTEP_SHARED(Type, text)                 \
  template <>                                      \
  struct Schema<Type> {                            \
    static constexpr std::string_view name = text; \
    static constexpr bool shared = true;           \
  }
#define FIXSTEP_ENUM(Type, ...)                                                                     \
  template <>                                                                                       \
  struct Schema<Type> {                                                                             \
    static constexpr auto names = std::to_array<std::string_view>({__VA_ARGS__});                   \
    static_assert(!is_enumerator<static_cast<Type>(names.size())>(), "an enumerator lacks a name"); \
  }

}  // namespace fixstep::detail
