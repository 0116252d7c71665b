#pragma once

#include <concepts>

#include "base/reflect/schema.hpp"

// Walks over field lists in which each field is a constant, so that `if constexpr` and `static_assert` can test it and
// a field that is passed over costs nothing.
namespace fixstep::detail {

template <size_t number, class Entry>
constexpr Entry entry_at(const Numbered<number, Entry>& list) {
  return list.entry;
}

/// `List` is a Schema or a DerivedMembers.
template <class List, size_t number>
struct FieldConstant {
  static constexpr auto field = entry_at<number>(List::fields);
};

template <class List, class Visit, size_t... numbers>
constexpr void visit_constants([[maybe_unused]] Visit& visit, std::index_sequence<numbers...> /*numbers*/) {
  (visit(FieldConstant<List, numbers>{}), ...);
}

/// Calls `visit(Each{})` for each field, which is `Each::field`.
template <Record T, class Visit>
constexpr void for_each_constant(Visit visit) {
  visit_constants<Schema<T>>(visit, std::make_index_sequence<fields_of<T>().size>{});
}

template <Record T, class Visit>
constexpr void for_each_derived_constant(Visit visit) {
  visit_constants<DerivedMembers<T>>(visit, std::make_index_sequence<DerivedMembers<T>::fields.size>{});
}

template <class A, class B>
constexpr bool same_member([[maybe_unused]] A a, [[maybe_unused]] B b) {
  if constexpr (std::same_as<A, B>) {
    return a == b;
  } else {
    return false;
  }
}

/// Some members of a struct, as in `MemberSet<&Box::width, &Box::height>`.
template <auto... members>
struct MemberSet {
  template <class Member>
  static constexpr bool contains([[maybe_unused]] Member member) {
    return (same_member(members, member) || ...);
  }
};

/// The place in the list of the field with this name, or the size of the list if it has none.
template <Record T>
constexpr size_t field_number(std::string_view name) {
  size_t number = 0;
  bool found = false;
  for_each_field<T>([&](const auto& each) {
    found = found || each.name == name;
    if (!found) ++number;
  });
  return number;
}

template <Record T>
constexpr bool has_field(std::string_view name) {
  return field_number<T>(name) < Schema<T>::fields.size;
}

template <Record T, class Test>
constexpr bool all_fields(Test test) {
  return fields_of<T>().apply([&](const auto&... each) { return (test(each) && ...); });
}

/// Calls `visit(a.x, b.x)` for each name x that is a field of both records.
template <class A, class B, class Visit>
constexpr void for_each_shared_field(A& a, B& b, Visit visit) {
  using Other = std::remove_const_t<B>;
  for_each_constant<std::remove_const_t<A>>([&]<class Each>(Each /*each*/) {
    if constexpr (has_field<Other>(Each::field.name)) {
      using Match = FieldConstant<Schema<Other>, field_number<Other>(Each::field.name)>;
      visit(a.*Each::field.member, b.*Match::field.member);
    }
  });
}

}  // namespace fixstep::detail
