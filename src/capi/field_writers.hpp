#pragma once

#include <type_traits>

#include "capi/generated/conversions.hpp"

// What generated/to_c.cpp fills a struct with, and how a call hands such structs to its caller.
namespace fixstep::detail::capi {

/// Sets a member's bit and returns true, unless the member lies past the end of the caller's older struct. That caller
/// would get the bit without the value, and passing the struct back would then set the field to zero.
template <class C, class Member>
bool set_bit(const C& c, const Member& member, uint64_t& word, uint64_t bit) {
  const bool fits = reinterpret_cast<const char*>(&member) - reinterpret_cast<const char*>(&c) < int64_t{c.size};
  if (fits) word |= bit;
  return fits;
}

template <class T>
uint32_t count_of(const std::vector<T>& list) {
  return static_cast<uint32_t>(list.size());
}

template <class T>
auto item_to_c(const T& item, [[maybe_unused]] Loans& loans) {
  if constexpr (requires { to_c(item, loans); }) {
    return to_c(item, loans);
  } else if constexpr (std::is_integral_v<T>) {
    return item;
  } else {
    return to_c(item);
  }
}

template <class T>
const auto* lend_items(const T* first, size_t count, Loans& loans) {
  auto* lent = loans.allocate<decltype(item_to_c(*first, loans))>(count);
  for (size_t i = 0; i < count; ++i) lent[i] = item_to_c(first[i], loans);
  return lent;
}

template <class T>
const auto* lend_record(const T& record, Loans& loans) {
  return lend_items(&record, 1, loans);
}

template <class T>
const auto* lend_list(const std::vector<T>& list, Loans& loans) {
  return lend_items(list.data(), list.size(), loans);
}

/// `to_c` as an argument.
inline constexpr auto as_c = [](const auto& value) { return to_c(value); };

/// Fills a caller's struct, whose `size` says how much room it has. It ends the earlier loans.
template <class C, class T>
void write_record(C* out, const T& record, Loans& loans) {
  const uint32_t size = size_of_input(out, "out");
  loans.clear();
  write_sized(out, to_c(record, loans, size));
}

/// Fills a caller's array with handles or results, and tells it how many there are.
template <class C, class List>
void write_list(const Output<C>& out, uint32_t* total, const List& list) {
  uint32_t& result = required(total, "total");
  result = out.fill(list, as_c);
}

/// The same for structs that begin with their `size`.
template <class C, class List>
void write_records(const Output<C>& out, uint32_t* total, const List& list, Loans& loans) {
  uint32_t& result = required(total, "total");
  loans.clear();
  result = out.fill(list, [&](const auto& record) { return to_c(record, loans, out.item_size()); });
}

}  // namespace fixstep::detail::capi
