#pragma once

#include <type_traits>
#include <utility>

#include "capi/generated/conversions.hpp"
#include "geometry/range_checks.hpp"

// What generated/from_c.cpp reads a caller's struct with. These check its form; the engine checks the values' ranges.
namespace fixstep::detail::capi {

template <class C>
bool is_zero(const C& member) {
  return member == C{};
}
inline bool is_zero(const fxs_vec2& member) { return member.x == 0 && member.y == 0; }
inline bool is_zero(const fxs_vec3& member) { return all_zero(&member, sizeof member); }
inline bool is_zero(const fxs_quaternion& member) { return all_zero(&member, sizeof member); }

/// Gives a member's value and zeroes the member, so that `require_unused` finds only those that nothing has read.
template <class C>
C take(C& member) {
  return std::exchange(member, {});
}

/// Whether a field's bit is set. Clears it, so that `require_no_bits` finds only unknown ones. A value without its bit
/// is refused, since the caller must have forgotten the bit.
template <class... C>
bool take_bit(const char* field, uint64_t& word, uint64_t bit, const C&... members) {
  const bool given = (word & bit) != 0;
  word &= ~bit;
  if (!given && !(is_zero(members) && ...))
    refuse(ErrorCode::InvalidValue, field, "is not zero, but its bit in `fields` is not set");
  return given;
}

/// Whether a setting that can be cleared has a value.
template <class... C>
bool is_present(const char* field, fxs_bool flag, const C&... members) {
  if (flag == 0 && !(is_zero(members) && ...))
    refuse(ErrorCode::InvalidValue, field, "is not zero, but its `has_` member is");
  return flag != 0;
}

template <class... C>
void require_unused(const char* field, const C&... members) {
  if (!(is_zero(members) && ...)) refuse(ErrorCode::InvalidValue, field, "is set, but this type does not read it");
}

inline void require_no_bits(const char* field, uint64_t word) {
  if (word != 0) refuse(ErrorCode::UnsupportedVersion, field, "has a bit that this library does not know");
}

inline void require_zeros(const char* field, std::span<const uint8_t> reserved) {
  if (!all_zero(reserved.data(), reserved.size())) refuse(ErrorCode::UnsupportedVersion, field, "is not zero");
}

[[noreturn]] inline void refuse_choice(const char* field) {
  refuse(ErrorCode::InvalidValue, field, "is none of the choices");
}

template <class Enum>
Enum read_choice(const char* field, uint32_t value) {
  if (value > last_choice(Enum{})) refuse_choice(field);
  return static_cast<Enum>(value);
}

inline const char* text_or_empty(const char* text) { return text != nullptr ? text : ""; }

/// Reads a nested struct. Errors get `field` in front of their own.
template <class C, class T>
void read_record(const char* field, const C* input, T& cpp) {
  within_field([&] { return field; }, [&] { from_c(input, cpp); });
}

/// Reads a call's argument. `field` names it only if it is null, so that errors begin with its own fields' names.
template <class T, class C>
T read_argument(const char* field, const C* input) {
  T cpp;
  from_c(&required(input, field), cpp);
  return cpp;
}

/// Checks `count` before it reads any item.
template <class T, class C>
std::vector<T> read_list(const char* field, const C* first, uint32_t count, size_t most) {
  require_count(field, count, 0, most);
  const std::span<const C> given = items(first, count, field);
  std::vector<T> list(count);
  for (uint32_t i = 0; i < count; ++i) {
    if constexpr (requires { first->size; }) {
      within_field([&] { return item_name(field, i); }, [&] { from_c(input_at(given.data(), i, ""), list[i]); });
    } else if constexpr (GenerationalId<T>) {
      list[i] = id_from_c<T>(given[i]);
    } else if constexpr (std::is_integral_v<T>) {
      list[i] = given[i];
    } else {
      list[i] = from_c(given[i]);
    }
  }
  return list;
}

}  // namespace fixstep::detail::capi
