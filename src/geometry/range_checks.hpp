#pragma once

#include <string>
#include <string_view>

#include "fixstep/error.hpp"
#include "fixstep/quaternion.hpp"

namespace fixstep::detail {

[[noreturn]] void refuse_range(std::string_view field, Fixed value, Fixed low, Fixed high);

inline void require_range(std::string_view field, Fixed value, Fixed low, Fixed high) {
  if (value < low || value > high) refuse_range(field, value, low, high);
}

inline void require_within(std::string_view field, Fixed value, Fixed limit) {
  require_range(field, value, -limit, limit);
}

inline void require_within(std::string_view field, Vec2 value, Fixed limit) {
  require_within(field, value.x, limit);
  require_within(field, value.y, limit);
}

inline void require_within(std::string_view field, const Vec3& value, Fixed limit) {
  require_within(field, value.xy(), limit);
  require_within(field, value.z, limit);
}

/// It may have any length but zero.
void require_rotation(std::string_view field, const Quaternion& rotation);
void require_count(std::string_view field, size_t count, size_t low, size_t high);
bool is_utf8(std::string_view text);
/// Files hold names as JSON text, in which other bytes than UTF-8 would not survive.
void require_name(std::string_view name);

/// Runs a check, and puts `path` in front of the field that its Error names.
template <class Path, class Check>
decltype(auto) within_field(Path path, Check check) {
  try {
    return check();
  } catch (const Error& error) {
    throw Error(error.code(), std::string(path()) + (error.field().empty() ? "" : ".") + error.field(), error.cause());
  }
}

/// Visits a list, and names the item in any Error.
template <class List, class Visit>
void for_each_named(std::string_view name, const List& list, Visit visit) {
  for (size_t number = 0; number < list.size(); ++number) {
    within_field([&] { return std::string(name) + "[" + std::to_string(number) + "]"; }, [&] { visit(list[number]); });
  }
}

}  // namespace fixstep::detail
